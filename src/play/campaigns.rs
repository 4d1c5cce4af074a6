//! Making, finding, changing and deleting campaigns.

use super::channel::Use;
use super::{Caller, OrRefuse, Result, refuse};
use crate::generate::{checked_name, within};
use crate::model::dungeon::MAX_NAME;
use crate::model::rules::{PARTY_LEVELS, PARTY_SIZES};
use crate::store::{Campaign, CampaignId, Db, Listing, UserId};
use crate::util::text;

pub const DUNGEONS_PER_PAGE: u32 = 15;
/// For each owner.
const MAX_CAMPAIGNS: usize = 100;
const FIRST_CAMPAIGN: &str = "My campaign";
const NO_CAMPAIGN: &str = "You have no campaign yet. /dungeon or /campaign create makes one.";

pub struct CampaignPage {
    pub campaign: Campaign,
    pub gms: Vec<UserId>,
    pub total: u32,
    /// From 0.
    pub page: u32,
    pub dungeons: Vec<Listing>,
}

impl Campaign {
    /// How it is offered to one of its GMs.
    pub fn label(&self, gm: UserId) -> String {
        format!(
            "{}{}",
            self.name,
            if self.owner == gm { "" } else { " (co-GM)" }
        )
    }

    /// The value of a suggestion, which picks one campaign among namesakes.
    pub fn token(&self) -> String {
        format!("id:{}", self.id.0)
    }
}

impl Caller {
    pub(super) fn must_own(&self, campaign: &Campaign, to: &str) -> Result<()> {
        if campaign.owner == self.user {
            Ok(())
        } else {
            refuse(format!("Only the owner of {} can {to}.", campaign.name))
        }
    }

    pub(super) async fn campaign_by_id(&self, db: &mut Db, id: CampaignId) -> Result<Campaign> {
        let found = db
            .campaigns_of(self.user)
            .await?
            .into_iter()
            .find(|campaign| campaign.id == id);
        found.or_refuse("That campaign has been deleted, or you are not one of its GMs.")
    }

    /// The caller's own campaigns come first, so that nobody can draw their prep away with a namesake.
    pub(super) async fn campaign_named(&self, db: &mut Db, typed: &str) -> Result<Campaign> {
        let (campaigns, wanted) = (db.campaigns_of(self.user).await?, text::fold(typed));
        let rank = |campaign: &Campaign| match text::fold(&campaign.name) {
            _ if campaign.token() == wanted => Some(0),
            _ if campaign.owner == self.user
                && text::lowered(&campaign.name) == text::lowered(typed) =>
            {
                Some(1)
            }
            name if campaign.owner == self.user && name == wanted => Some(2),
            name if campaign.owner == self.user => name.contains(&wanted).then_some(3),
            name => {
                (name == wanted || text::fold(&campaign.label(self.user)) == wanted).then_some(3)
            }
        };
        let best = campaigns.iter().filter_map(rank).min();
        let shown = text::excerpt(typed, MAX_NAME);
        match campaigns
            .iter()
            .filter(|campaign| best.is_some() && rank(campaign) == best)
            .collect::<Vec<_>>()[..]
        {
            [campaign] => Ok(campaign.clone()),
            [] => refuse(format!(
                "You have no campaign called \"{shown}\". /campaign list shows yours, and /campaign create makes one."
            )),
            _ => refuse(format!(
                "Several of your campaigns match \"{shown}\". Pick one from the suggestions."
            )),
        }
    }

    pub(super) async fn required_campaign(&self, db: &mut Db) -> Result<Campaign> {
        self.open_campaign(db).await?.or_refuse(NO_CAMPAIGN)
    }

    pub(super) async fn open_or_first_campaign(&self, db: &mut Db) -> Result<Campaign> {
        match self.open_campaign(db).await? {
            Some(campaign) => Ok(campaign),
            None => Ok(db.create_campaign(self.user, FIRST_CAMPAIGN).await?),
        }
    }

    /// The caller's campaigns, the latest used first, and which is open here.
    pub async fn campaigns(&self) -> Result<(Vec<Campaign>, Option<CampaignId>)> {
        let db = &mut self.store.read().await?;
        Ok((
            db.campaigns_of(self.user).await?,
            self.open_campaign(db).await?.map(|campaign| campaign.id),
        ))
    }

    pub async fn create_campaign(&self, name: &str) -> Result<Campaign> {
        let name = checked_name(name)?;
        let mut db = self.store.write().await?;
        let owned = owned_by(&mut db, self.user).await?;
        require_free_name(&name, &owned)?;
        if owned.len() >= MAX_CAMPAIGNS {
            return refuse(format!(
                "One user can own {MAX_CAMPAIGNS} campaigns. /campaign delete makes space."
            ));
        }
        let campaign = db.create_campaign(self.user, &name).await?;
        self.record_campaign(&mut db, campaign.id).await?;
        db.commit().await?;
        Ok(campaign)
    }

    /// Gives its open dungeon too.
    pub async fn use_campaign(&self, typed: &str) -> Result<(Campaign, Option<Listing>)> {
        let mut db = self.store.write().await?;
        let campaign = self.campaign_named(&mut db, typed).await?;
        self.record_campaign(&mut db, campaign.id).await?;
        let open = db.dungeons_in(campaign.id, 0, 1).await?.pop();
        if let Some(open) = &open {
            let run = self.run_in_channel(&mut db, open.id).await?.run;
            self.record_use(&mut db, open.id, run, Use::Opened).await?;
        }
        db.commit().await?;
        Ok((campaign, open))
    }

    pub async fn campaign_page(&self, id: Option<CampaignId>, page: u32) -> Result<CampaignPage> {
        let db = &mut self.store.read().await?;
        let campaign = match id {
            Some(id) => self.campaign_by_id(db, id).await?,
            None => self.required_campaign(db).await?,
        };
        let total = db.count_in(campaign.id).await?;
        let page = page.min(total.saturating_sub(1) / DUNGEONS_PER_PAGE);
        let dungeons = db
            .dungeons_in(campaign.id, page * DUNGEONS_PER_PAGE, DUNGEONS_PER_PAGE)
            .await?;
        Ok(CampaignPage {
            gms: db.gms_of(campaign.id).await?,
            campaign,
            total,
            page,
            dungeons,
        })
    }

    pub async fn rename_campaign(&self, name: &str) -> Result<Campaign> {
        let mut db = self.store.write().await?;
        let campaign = Campaign {
            name: checked_name(name)?,
            ..self.required_campaign(&mut db).await?
        };
        let owned = owned_by(&mut db, campaign.owner).await?;
        require_free_name(
            &campaign.name,
            owned.iter().filter(|other| other.id != campaign.id),
        )?;
        db.save_campaign(&campaign).await?;
        db.commit().await?;
        Ok(campaign)
    }

    pub async fn set_party(&self, level: Option<i64>, size: Option<i64>) -> Result<Campaign> {
        let (level, size) = (
            within("level", level, PARTY_LEVELS)?,
            within("size", size, PARTY_SIZES)?,
        );
        let mut db = self.store.write().await?;
        let old = self.open_or_first_campaign(&mut db).await?;
        let campaign = Campaign {
            party_level: level.or(old.party_level),
            party_size: size.or(old.party_size),
            ..old
        };
        db.save_campaign(&campaign).await?;
        db.commit().await?;
        Ok(campaign)
    }

    /// The campaign and the number of its dungeons, if the caller may delete it.
    pub async fn deletable_campaign(&self, typed: &str) -> Result<(Campaign, u32)> {
        let db = &mut self.store.read().await?;
        let campaign = self.campaign_named(db, typed).await?;
        self.must_own(&campaign, "delete it")?;
        let count = db.count_in(campaign.id).await?;
        Ok((campaign, count))
    }

    pub async fn delete_campaign(&self, id: CampaignId) -> Result<Campaign> {
        let mut db = self.store.write().await?;
        let campaign = self.campaign_by_id(&mut db, id).await?;
        self.must_own(&campaign, "delete it")?;
        db.delete_campaign(id).await?;
        db.commit().await?;
        self.store.scrub().await;
        Ok(campaign)
    }
}

async fn owned_by(db: &mut Db, owner: UserId) -> Result<Vec<Campaign>> {
    Ok(db
        .campaigns_of(owner)
        .await?
        .into_iter()
        .filter(|campaign| campaign.owner == owner)
        .collect())
}

fn require_free_name<'a>(name: &str, others: impl IntoIterator<Item = &'a Campaign>) -> Result<()> {
    if others
        .into_iter()
        .any(|campaign| text::fold(&campaign.name) == text::fold(name))
    {
        return refuse(format!(
            "There is already a campaign called {name}. Pick another name, or open it with /campaign use."
        ));
    }
    Ok(())
}
