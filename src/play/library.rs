//! Dungeons coming into a campaign and leaving it.

use std::sync::Arc;

use super::channel::Use;
use super::{Caller, DungeonQuery, Result, Saved, blocking, refuse};
use crate::content::Content;
use crate::generate::{DungeonRequest, Map, Recipe};
use crate::import;
use crate::model::dungeon::{Dungeon, Options};
use crate::model::run::Run;
use crate::store::{CampaignId, Db, Draft, DungeonId, DungeonRows, Listing};

/// For each owner: far above a lifetime of weekly games.
const MAX_DUNGEONS: u32 = 5000;
/// A new dungeon tries to differ from so many of its campaign's latest.
const REMEMBERED: u32 = 40;

/// A request that has been checked, and where its dungeon will go.
pub struct NewDungeon {
    pub recipe: Recipe,
    /// With the campaign's monsters.
    pub content: Arc<Content>,
    destination: Destination,
}

#[derive(Default)]
struct Destination {
    /// The open campaign if none.
    campaign: Option<CampaignId>,
    /// As typed: the first values given become the campaign's.
    party_level: Option<u8>,
    party_size: Option<u8>,
    draft: Draft,
    replaces: Option<DungeonId>,
    map: Option<Arc<Map>>,
}

impl NewDungeon {
    pub fn replaces(&self) -> bool {
        self.destination.replaces.is_some()
    }
}

async fn had(db: &mut Db, campaign: CampaignId) -> Result<Vec<Options>> {
    Ok(db
        .dungeons_in(campaign, 0, REMEMBERED)
        .await?
        .into_iter()
        .map(|listing| listing.options)
        .collect())
}

impl Caller {
    pub async fn request(
        &self,
        mut request: DungeonRequest,
        campaign: Option<&str>,
    ) -> Result<NewDungeon> {
        let db = &mut self.store.read().await?;
        let campaign = match campaign {
            Some(typed) => Some(self.campaign_named(db, typed).await?),
            None => self.open_campaign(db).await?,
        };
        let (typed_level, typed_size) = (request.party_level, request.party_size);
        if let Some(campaign) = &campaign {
            request.party_level = request.party_level.or(campaign.party_level.map(i64::from));
            request.party_size = request.party_size.or(campaign.party_size.map(i64::from));
            // A seed must give the same dungeon in any campaign.
            if request
                .seed
                .as_deref()
                .is_none_or(|seed| seed.trim().is_empty())
            {
                request.had = had(db, campaign.id).await?;
            }
        }
        let content = self
            .content_of(db, campaign.as_ref().map(|campaign| campaign.id))
            .await?;
        let recipe = request.resolve(&content)?;
        let draft = Draft {
            draft_of: Some(self.user),
            chose_name: request.name.is_some(),
            chose_faction: request.faction.is_some(),
            chose_plot: request.plot.is_some(),
            chose_tone: request.tone.is_some(),
        };
        let destination = Destination {
            campaign: campaign.map(|campaign| campaign.id),
            party_level: typed_level.and(Some(recipe.options.party_level)),
            party_size: typed_size.and(Some(recipe.options.party_size)),
            draft,
            ..Destination::default()
        };
        Ok(NewDungeon {
            recipe,
            content,
            destination,
        })
    }

    /// The same options with a new seed. It replaces the first only if the caller made that and nobody has touched it.
    pub async fn request_another(&self, id: DungeonId) -> Result<NewDungeon> {
        let Listing {
            campaign,
            name,
            options,
            draft,
            ..
        } = self.as_gm(&DungeonQuery::Id(id)).await?;
        let db = &mut self.store.read().await?;
        let content = self.content_of(db, Some(campaign.id)).await?;
        let map = db
            .map(id)
            .await?
            .and_then(|json| import::map(&content, json.as_bytes()).ok())
            .map(Arc::new);
        let request = DungeonRequest {
            rooms: map.is_none().then_some(options.rooms.into()),
            floors: map.is_none().then_some(options.floors.into()),
            theme: Some(options.theme),
            layout: map.is_none().then(|| options.layout.to_string()),
            plot: options.plot.filter(|_| draft.chose_plot),
            tone: options.tone.filter(|_| draft.chose_tone),
            had: had(db, campaign.id).await?,
            faction: draft.chose_faction.then_some(options.faction),
            party_level: Some(options.party_level.into()),
            party_size: Some(options.party_size.into()),
            difficulty: Some(options.difficulty),
            seed: None,
            name: draft.chose_name.then_some(name),
            leader: options.wishes.leader,
            monster: options.wishes.monster,
            objective: options.wishes.objective,
            without: Some(options.wishes.without.join(",")),
            map,
        };
        let replaces = (draft.draft_of == Some(self.user)).then_some(id);
        let draft = Draft {
            draft_of: Some(self.user),
            ..draft
        };
        Ok(NewDungeon {
            recipe: request.resolve(&content)?,
            content,
            destination: Destination {
                campaign: Some(campaign.id),
                draft,
                replaces,
                ..Destination::default()
            },
        })
    }

    /// Saves and opens the dungeon that was generated for a request.
    pub async fn save_new(&self, new: NewDungeon, dungeon: Dungeon) -> Result<Saved> {
        self.save(
            dungeon,
            Run::default(),
            Destination {
                map: new.recipe.map,
                ..new.destination
            },
        )
        .await
    }

    pub async fn import(&self, dungeon: Dungeon, run: Run) -> Result<Saved> {
        self.save(dungeon, run, Destination::default()).await
    }

    async fn save(&self, dungeon: Dungeon, run: Run, destination: Destination) -> Result<Saved> {
        let (rows, events, run, dungeon) = blocking(|| {
            (
                DungeonRows::of(&dungeon),
                run.events(&dungeon),
                run,
                dungeon,
            )
        })
        .await;
        let mut db = self.store.write().await?;
        let mut campaign = match destination.campaign {
            Some(id) => self.campaign_by_id(&mut db, id).await?,
            None => self.open_or_first_campaign(&mut db).await?,
        };
        if let Some(old) = destination.replaces
            && db
                .listing(old)
                .await?
                .is_some_and(|old| old.draft.draft_of == Some(self.user))
        {
            db.delete_dungeon(old).await?;
        }
        if db.count_owned_by(campaign.owner).await? >= MAX_DUNGEONS {
            return refuse(format!(
                "One user can keep {MAX_DUNGEONS} dungeons, and this campaign's owner has that many. /delete makes \
                 space."
            ));
        }
        let party = (
            campaign.party_level.or(destination.party_level),
            campaign.party_size.or(destination.party_size),
        );
        if party != (campaign.party_level, campaign.party_size) {
            (campaign.party_level, campaign.party_size) = party;
            db.save_campaign(&campaign).await?;
        }
        let id = db
            .insert_dungeon(campaign.id, &dungeon, rows, destination.draft)
            .await?;
        if let Some(map) = &destination.map {
            db.keep_map(id, &map.source).await?;
        }
        let run_id = db.start_run(id).await?;
        db.append(id, run_id, None, &events).await?;
        self.record_use(&mut db, id, run_id, Use::Opened).await?;
        let listing = self.find(&mut db, &DungeonQuery::Id(id)).await?;
        db.commit().await?;
        Ok(Saved {
            listing,
            dungeon,
            run,
            run_id,
            runs: Vec::new(),
            undoable: None,
        })
    }

    /// A dungeon that has been exported or posted is in use, and "Try another" must leave it be.
    pub async fn keep(&self, listing: &Listing) -> Result<()> {
        if listing.draft.draft_of.is_some() {
            let mut db = self.store.write().await?;
            db.end_draft(listing.id).await?;
            db.commit().await?;
        }
        Ok(())
    }

    /// The dungeon, if the caller may delete it.
    pub async fn deletable(&self, which: &DungeonQuery) -> Result<Listing> {
        let listing = self.as_gm(which).await?;
        self.must_own(&listing.campaign, "delete its dungeons")?;
        Ok(listing)
    }

    pub async fn delete(&self, id: DungeonId) -> Result<Listing> {
        let listing = self.deletable(&DungeonQuery::Id(id)).await?;
        let mut db = self.store.write().await?;
        db.delete_dungeon(id).await?;
        db.commit().await?;
        self.store.scrub().await;
        Ok(listing)
    }
}
