//! Who runs a campaign: invitations, leaving, and being forgotten.

use super::{Caller, Result, refuse};
use crate::store::{Campaign, CampaignId, Db, InvitationId, UserId};

const MAX_GMS: usize = 20;

impl Caller {
    pub async fn invite(&self, user: UserId) -> Result<(Campaign, InvitationId)> {
        let mut db = self.store.write().await?;
        let campaign = self.required_campaign(&mut db).await?;
        self.must_own(&campaign, "add a GM")?;
        if db.gms_of(campaign.id).await?.contains(&user) {
            return refuse(format!("They are already a GM of {}.", campaign.name));
        }
        require_space(&mut db, campaign.id).await?;
        let invitation = db.invite(campaign.id, user).await?;
        db.commit().await?;
        Ok((campaign, invitation))
    }

    /// Gives the campaign if they joined it. A campaign that they had open stays open.
    pub async fn answer_invitation(
        &self,
        invitation: InvitationId,
        accept: bool,
    ) -> Result<Option<Campaign>> {
        let mut db = self.store.write().await?;
        let Some(id) = db.take_invitation(invitation, self.user).await? else {
            return refuse("That invitation is for someone else, or is no longer open.");
        };
        let mut joined = None;
        if accept {
            require_space(&mut db, id).await?;
            if let Some(open) = self.open_campaign(&mut db).await? {
                db.use_campaign(self.user, open.id).await?;
            }
            db.add_gm(id, self.user).await?;
            joined = Some(self.campaign_by_id(&mut db, id).await?);
        }
        db.commit().await?;
        Ok(joined)
    }

    /// The owner removes anyone else; a co-GM removes only themselves.
    pub async fn remove_gm(&self, user: UserId) -> Result<Campaign> {
        let mut db = self.store.write().await?;
        let campaign = self.required_campaign(&mut db).await?;
        if user == campaign.owner {
            return refuse(format!(
                "The owner cannot leave {}. /campaign delete ends it.",
                campaign.name
            ));
        } else if user != self.user {
            self.must_own(&campaign, "remove another GM")?;
        }
        if !db.remove_gm(campaign.id, user).await? {
            return refuse(format!("They are not a GM of {}.", campaign.name));
        }
        db.commit().await?;
        Ok(campaign)
    }

    /// `whom` is the user that the confirming button was made for.
    pub async fn forget(&self, whom: UserId) -> Result<()> {
        if whom != self.user {
            return refuse("That button is someone else's. /forget-me erases your own data.");
        }
        let mut db = self.store.write().await?;
        db.forget(self.user).await?;
        db.commit().await?;
        self.store.scrub().await;
        Ok(())
    }
}

async fn require_space(db: &mut Db, id: CampaignId) -> Result<()> {
    if db.gms_of(id).await?.len() >= MAX_GMS {
        return refuse(format!(
            "A campaign can have {MAX_GMS} GMs, and this one has."
        ));
    }
    Ok(())
}
