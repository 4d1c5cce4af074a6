//! A campaign's own monsters.

use std::sync::Arc;

use super::refusal::unless_refused;
use super::saved::read_dungeon;
use super::{Caller, Refusal, Result};
use crate::content::Content;
use crate::import::{Bestiary, MAX_MONSTERS};
use crate::model::dungeon::{Dungeon, StatBlock};
use crate::store::{Campaign, CampaignId, Db, Extent, MonsterId};

/// All of a campaign's own monsters.
pub struct MonsterList {
    pub campaign: Campaign,
    /// The id and name of each, in alphabetical order.
    pub monsters: Vec<(MonsterId, String)>,
}

/// One of a campaign's own monsters.
pub struct OwnMonster {
    pub campaign: Campaign,
    pub name: String,
    pub block: StatBlock,
}

/// The monsters that have just been added to a campaign.
pub struct Added {
    pub campaign: Campaign,
    /// The id of each in the order that they were read, and whether it replaced one of that name.
    pub monsters: Vec<(MonsterId, bool)>,
}

/// A monster that has just been removed, and those that its campaign still has.
pub struct RemovedMonster {
    pub name: String,
    pub left: MonsterList,
}

/// All that a caller can look up.
pub struct Rulebook {
    /// The content, with the monsters of their open campaign.
    pub content: Arc<Content>,
    /// Their usual dungeon without its floors, for the creatures that only it has. It is blank for
    /// a caller who has none, so that a player learns nothing of their GM's.
    pub dungeon: Dungeon,
}

impl Caller {
    /// Returns the content with the open campaign's monsters added.
    pub async fn own_content(&self) -> Result<Arc<Content>> {
        let mut db = self.store.read().await?;
        self.content_of_open_campaign(&mut db).await
    }

    /// Returns the rules and creatures that the caller may look up.
    pub async fn rulebook(&self) -> Result<Rulebook> {
        let mut db = self.store.read().await?;
        let content = self.content_of_open_campaign(&mut db).await?;
        let mut dungeon = match unless_refused(self.usual_dungeon(&mut db).await)? {
            Some(usual) => read_dungeon(&mut db, usual.listing.id, Extent::Head).await?,
            None => Dungeon::default(),
        };
        // Where the campaign has its own version of a creature, that wins over the dungeon's copy.
        dungeon
            .stat_blocks
            .retain(|name, _| content.bestiary.get(name) == content.srd.get(name));
        Ok(Rulebook { content, dungeon })
    }

    /// Returns the monsters of a campaign. If `id` is `None` they are those of the open campaign,
    /// which is made if need be so that there is one to paste into.
    pub async fn monsters(&self, id: Option<CampaignId>) -> Result<MonsterList> {
        let mut db = match id {
            Some(_) => self.store.read().await?,
            None => self.store.write().await?,
        };
        let campaign = self.campaign_to_fill(&mut db, id).await?;
        let monsters = db.monster_names(campaign.id).await?;
        db.commit().await?;
        Ok(MonsterList { campaign, monsters })
    }

    /// Returns one monster of a campaign of which the caller is a GM.
    pub async fn monster(&self, campaign: CampaignId, id: MonsterId) -> Result<OwnMonster> {
        let mut db = self.store.read().await?;
        self.find_monster(&mut db, campaign, id).await
    }

    /// Adds monsters to a campaign, or to the open one if `id` is `None`. If they would make too
    /// many, none is added.
    pub async fn add_monsters(&self, id: Option<CampaignId>, bestiary: &Bestiary) -> Result<Added> {
        let mut db = self.store.write().await?;
        let campaign = self.campaign_to_fill(&mut db, id).await?;
        let before = db.monster_names(campaign.id).await?;
        let mut total = before.len();
        let mut monsters = Vec::new();
        for reading in &bestiary.read {
            let id = db
                .save_monster(campaign.id, &reading.name, &reading.block)
                .await?;
            let replaces = before.iter().any(|(other, _)| *other == id);
            if !replaces {
                total += 1;
            }
            monsters.push((id, replaces));
        }
        if total > MAX_MONSTERS {
            return Err(Refusal::TooManyMonsters { total }.into());
        }
        db.commit().await?;
        Ok(Added { campaign, monsters })
    }

    /// Deletes one of a campaign's own monsters.
    pub async fn remove_monster(
        &self,
        campaign: CampaignId,
        id: MonsterId,
    ) -> Result<RemovedMonster> {
        let mut db = self.store.write().await?;
        let OwnMonster { campaign, name, .. } = self.find_monster(&mut db, campaign, id).await?;
        db.delete_monster(id).await?;
        let monsters = db.monster_names(campaign.id).await?;
        db.commit().await?;
        self.store.scrub().await;
        let left = MonsterList { campaign, monsters };
        Ok(RemovedMonster { name, left })
    }

    /// Returns a monster, and refuses a caller who is not a GM of its campaign.
    async fn find_monster(
        &self,
        db: &mut Db,
        campaign: CampaignId,
        id: MonsterId,
    ) -> Result<OwnMonster> {
        let campaign = self.campaign_by_id(db, campaign).await?;
        let found = db.monster(campaign.id, id).await?;
        let (name, block) = found.ok_or(Refusal::MonsterGone)?;
        Ok(OwnMonster {
            campaign,
            name,
            block,
        })
    }

    /// Returns the content with a campaign's own monsters added.
    pub(super) async fn content_of(
        &self,
        db: &mut Db,
        campaign: CampaignId,
    ) -> Result<Arc<Content>> {
        let own = db.monsters(campaign).await?;
        if own.is_empty() {
            return Ok(Arc::clone(&self.content));
        }
        Ok(Arc::new(self.content.with(own)))
    }

    /// Returns the content with the open campaign's monsters, if the caller has a campaign.
    async fn content_of_open_campaign(&self, db: &mut Db) -> Result<Arc<Content>> {
        match self.open_campaign(db).await? {
            Some(campaign) => self.content_of(db, campaign.id).await,
            None => Ok(Arc::clone(&self.content)),
        }
    }
}
