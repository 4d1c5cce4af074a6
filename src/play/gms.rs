//! Who runs a campaign: invitations, leaving, and being forgotten.

use super::{Caller, OwnersRight, Refusal, Result};
use crate::store::{Campaign, CampaignId, Db, InvitationId, UserId};

/// The most GMs of one campaign, its owner among them.
pub const MAX_GMS: usize = 20;

/// Someone who is asked to be a co-GM.
pub struct Invitee {
    pub id: UserId,
    pub is_bot: bool,
}

/// An invitation that waits for its answer.
pub struct Invitation {
    pub id: InvitationId,
    pub campaign: Campaign,
}

/// A campaign of which the caller has just become a GM.
pub struct JoinedCampaign {
    pub campaign: Campaign,
    /// Whether it is their open campaign. It is if they had no other.
    pub is_open: bool,
}

impl Caller {
    /// Invites someone to be a co-GM of the open campaign, which the caller must own.
    pub async fn invite(&self, invitee: Invitee) -> Result<Invitation> {
        if invitee.is_bot {
            return Err(Refusal::BotAsGm.into());
        }
        let mut db = self.store.write().await?;
        let campaign = self.require_open_campaign(&mut db).await?;
        self.require_owner(&campaign, OwnersRight::AddGm)?;
        if db.gms_of(campaign.id).await?.contains(&invitee.id) {
            return Err(Refusal::AlreadyGm {
                campaign: campaign.name,
            }
            .into());
        }
        require_space_for_gm(&mut db, campaign.id).await?;
        let id = db.invite(campaign.id, invitee.id).await?;
        db.commit().await?;
        Ok(Invitation { id, campaign })
    }

    /// Makes the caller a GM of the campaign to which they were invited.
    pub async fn accept_invitation(&self, invitation: InvitationId) -> Result<JoinedCampaign> {
        let mut db = self.store.write().await?;
        let id = db.take_invitation(invitation, self.user).await?;
        let id = id.ok_or(Refusal::InvitationClosed)?;
        require_space_for_gm(&mut db, id).await?;
        // Their own campaign stays open, or their next dungeon would go where others can see it.
        if let Some(open) = self.open_campaign(&mut db).await? {
            db.mark_campaign_used(self.user, open.id).await?;
        }
        db.add_gm(id, self.user).await?;
        let campaign = self.campaign_by_id(&mut db, id).await?;
        let is_open = self.require_open_campaign(&mut db).await?.id == id;
        db.commit().await?;
        Ok(JoinedCampaign { campaign, is_open })
    }

    /// Closes an invitation to the caller, without joining its campaign.
    pub async fn decline_invitation(&self, invitation: InvitationId) -> Result<()> {
        let mut db = self.store.write().await?;
        if db.take_invitation(invitation, self.user).await?.is_none() {
            return Err(Refusal::InvitationClosed.into());
        }
        Ok(db.commit().await?)
    }

    /// Removes a GM from the open campaign, and returns the campaign. The owner may remove anyone
    /// else, and a co-GM only themselves.
    pub async fn remove_gm(&self, user: UserId) -> Result<Campaign> {
        let mut db = self.store.write().await?;
        let campaign = self.require_open_campaign(&mut db).await?;
        if user == campaign.owner {
            return Err(Refusal::OwnerCannotLeave {
                campaign: campaign.name,
            }
            .into());
        }
        if user != self.user {
            self.require_owner(&campaign, OwnersRight::RemoveGm)?;
        }
        if !db.remove_gm(campaign.id, user).await? {
            return Err(Refusal::NotAGm {
                campaign: campaign.name,
            }
            .into());
        }
        db.commit().await?;
        Ok(campaign)
    }

    /// Erases all that is stored about the caller. `whom` is the user who was asked to confirm it,
    /// so that pressing someone else's button erases nothing.
    pub async fn forget(&self, whom: UserId) -> Result<()> {
        if whom != self.user {
            return Err(Refusal::NotYourData.into());
        }
        let mut db = self.store.write().await?;
        db.erase_user(self.user).await?;
        db.commit().await?;
        self.store.scrub().await;
        Ok(())
    }
}

/// Refuses if a campaign has as many GMs as it may.
async fn require_space_for_gm(db: &mut Db, id: CampaignId) -> Result<()> {
    if db.gms_of(id).await?.len() >= MAX_GMS {
        return Err(Refusal::TooManyGms.into());
    }
    Ok(())
}
