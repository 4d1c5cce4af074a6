//! A campaign's own monsters.

use std::sync::Arc;

use super::{Caller, OrRefuse, Result, refuse};
use crate::content::Content;
use crate::import::{Bestiary, MAX_MONSTERS};
use crate::model::dungeon::StatBlock;
use crate::store::{Campaign, CampaignId, Db, MonsterId};

const GONE: &str = "That monster has been removed from the campaign.";

pub struct Added {
    pub campaign: Campaign,
    /// In the order that they were read, each with whether it took the place of one of the campaign's.
    pub monsters: Vec<(MonsterId, bool)>,
}

impl Caller {
    /// The content, with a campaign's monsters.
    pub(super) async fn content_of(
        &self,
        db: &mut Db,
        campaign: Option<CampaignId>,
    ) -> Result<Arc<Content>> {
        let Some(campaign) = campaign else {
            return Ok(self.content.clone());
        };
        let own = db.monsters(campaign).await?;
        Ok(if own.is_empty() {
            self.content.clone()
        } else {
            Arc::new(self.content.with(own))
        })
    }

    /// With the open campaign's monsters.
    pub async fn own_content(&self) -> Result<Arc<Content>> {
        let db = &mut self.store.read().await?;
        let campaign = self.open_campaign(db).await?;
        self.content_of(db, campaign.map(|campaign| campaign.id))
            .await
    }

    /// The open campaign, if none is named.
    pub async fn monsters(
        &self,
        id: Option<CampaignId>,
    ) -> Result<(Campaign, Vec<(MonsterId, String)>)> {
        let campaign = match id {
            Some(id) => {
                self.campaign_by_id(&mut self.store.read().await?, id)
                    .await?
            }
            None => {
                let mut db = self.store.write().await?;
                let campaign = self.open_or_first_campaign(&mut db).await?;
                db.commit().await?;
                campaign
            }
        };
        let names = self.store.read().await?.monster_names(campaign.id).await?;
        Ok((campaign, names))
    }

    pub async fn monster(
        &self,
        campaign: CampaignId,
        id: MonsterId,
    ) -> Result<(Campaign, String, StatBlock)> {
        let db = &mut self.store.read().await?;
        let campaign = self.campaign_by_id(db, campaign).await?;
        let (name, block) = db.monster(campaign.id, id).await?.or_refuse(GONE)?;
        Ok((campaign, name, block))
    }

    /// All of them, or none.
    pub async fn add_monsters(&self, id: Option<CampaignId>, bestiary: &Bestiary) -> Result<Added> {
        let mut db = self.store.write().await?;
        let campaign = match id {
            Some(id) => self.campaign_by_id(&mut db, id).await?,
            None => self.open_or_first_campaign(&mut db).await?,
        };
        let (had, mut monsters) = (db.monster_names(campaign.id).await?, Vec::new());
        for reading in &bestiary.read {
            let id = db
                .save_monster(campaign.id, &reading.name, &reading.block)
                .await?;
            monsters.push((id, had.iter().any(|&(other, _)| other == id)));
        }
        let total = had.len() + monsters.iter().filter(|(_, replaces)| !replaces).count();
        if total > MAX_MONSTERS {
            return refuse(format!(
                "A campaign keeps up to {MAX_MONSTERS} monsters, and that would make {total}. Nothing was added."
            ));
        }
        db.commit().await?;
        Ok(Added { campaign, monsters })
    }

    /// Gives its name.
    pub async fn remove_monster(&self, campaign: CampaignId, id: MonsterId) -> Result<String> {
        let (_, removed, _) = self.monster(campaign, id).await?;
        let mut db = self.store.write().await?;
        self.campaign_by_id(&mut db, campaign).await?;
        db.delete_monster(id).await?;
        db.commit().await?;
        self.store.scrub().await;
        Ok(removed)
    }
}
