//! Campaigns, their GMs and invitations.

use sqlx::{query, query_as, query_scalar};

use super::{CampaignId, Db, InvitationId, Result, UserId};
use crate::util::text;

#[derive(Debug, Clone, PartialEq, sqlx::FromRow)]
pub struct Campaign {
    #[sqlx(rename = "campaign")]
    pub id: CampaignId,
    pub owner: UserId,
    #[sqlx(rename = "campaign_name")]
    pub name: String,
    pub party_level: Option<u8>,
    pub party_size: Option<u8>,
}

impl Db {
    /// Those in which a user is a GM, the latest used first.
    pub async fn campaigns_of(&mut self, user: UserId) -> Result<Vec<Campaign>> {
        let sql = "SELECT campaign, owner, name AS campaign_name, party_level, party_size
                   FROM gms JOIN campaigns ON id = campaign WHERE user = ? ORDER BY used DESC, id DESC";
        Ok(query_as(sql).bind(user).fetch_all(self.sql()).await?)
    }

    pub async fn create_campaign(&mut self, owner: UserId, name: &str) -> Result<Campaign> {
        let sql = "INSERT INTO campaigns (owner, name, folded) VALUES (?, ?, ?) RETURNING id";
        let id = query_scalar(sql)
            .bind(owner)
            .bind(name)
            .bind(text::fold(name))
            .fetch_one(self.sql())
            .await?;
        self.add_gm(id, owner).await?;
        Ok(Campaign {
            id,
            owner,
            name: name.to_owned(),
            party_level: None,
            party_size: None,
        })
    }

    pub async fn save_campaign(&mut self, campaign: &Campaign) -> Result<()> {
        // Two of an owner's campaigns from schema 1 may differ only in accents.
        let sql =
            "UPDATE campaigns SET name = ?1, folded = iif(name = ?1, folded, ?2), party_level = ?3, party_size = ?4
                   WHERE id = ?5";
        let update = query(sql)
            .bind(&campaign.name)
            .bind(text::fold(&campaign.name))
            .bind(campaign.party_level)
            .bind(campaign.party_size);
        update.bind(campaign.id).execute(self.sql()).await?;
        Ok(())
    }

    pub async fn delete_campaign(&mut self, id: CampaignId) -> Result<()> {
        query("DELETE FROM campaigns WHERE id = ?")
            .bind(id)
            .execute(self.sql())
            .await?;
        Ok(())
    }

    pub async fn gms_of(&mut self, id: CampaignId) -> Result<Vec<UserId>> {
        Ok(
            query_scalar("SELECT user FROM gms WHERE campaign = ? ORDER BY user")
                .bind(id)
                .fetch_all(self.sql())
                .await?,
        )
    }

    /// The campaign counts as never used by them, until they use it.
    pub async fn add_gm(&mut self, id: CampaignId, user: UserId) -> Result<()> {
        query("INSERT OR IGNORE INTO gms VALUES (?, ?, 0)")
            .bind(user)
            .bind(id)
            .execute(self.sql())
            .await?;
        Ok(())
    }

    /// Makes it their latest.
    pub async fn use_campaign(&mut self, user: UserId, id: CampaignId) -> Result<()> {
        let update = query("UPDATE gms SET used = ? WHERE user = ? AND campaign = ?");
        update
            .bind(self.tick())
            .bind(user)
            .bind(id)
            .execute(self.sql())
            .await?;
        Ok(())
    }

    /// Withdraws an invitation too. Says whether there was either to remove.
    pub async fn remove_gm(&mut self, id: CampaignId, user: UserId) -> Result<bool> {
        let mut removed = 0;
        for sql in [
            "DELETE FROM gms WHERE campaign = ? AND user = ?",
            "DELETE FROM invitations WHERE campaign = ? AND user = ?",
        ] {
            removed += query(sql)
                .bind(id)
                .bind(user)
                .execute(self.sql())
                .await?
                .rows_affected();
        }
        Ok(removed > 0)
    }

    pub async fn invite(&mut self, id: CampaignId, user: UserId) -> Result<InvitationId> {
        let sql = "INSERT INTO invitations (campaign, user) VALUES (?, ?) ON CONFLICT DO UPDATE SET user = user RETURNING id";
        Ok(query_scalar(sql)
            .bind(id)
            .bind(user)
            .fetch_one(self.sql())
            .await?)
    }

    /// Uses up an invitation, if it is to this user.
    pub async fn take_invitation(
        &mut self,
        id: InvitationId,
        user: UserId,
    ) -> Result<Option<CampaignId>> {
        let sql = "DELETE FROM invitations WHERE id = ? AND user = ? RETURNING campaign";
        Ok(query_scalar(sql)
            .bind(id)
            .bind(user)
            .fetch_optional(self.sql())
            .await?)
    }

    /// Deletes a user's campaigns, and their id and characters from everyone else's.
    pub async fn forget(&mut self, user: UserId) -> Result<()> {
        for sql in [
            "DELETE FROM campaigns WHERE owner = ?",
            "DELETE FROM gms WHERE user = ?",
            "DELETE FROM invitations WHERE user = ?",
            "DELETE FROM seats WHERE user = ?",
            "DELETE FROM characters WHERE user = ?",
            "UPDATE dungeons SET draft_of = NULL WHERE draft_of = ?",
        ] {
            query(sql).bind(user).execute(self.sql()).await?;
        }
        self.forget_in_fights(user).await
    }
}
