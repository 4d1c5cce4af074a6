//! The row by which each dungeon is listed and searched for.

use sqlx::{query, query_as, query_scalar};

use super::{Campaign, CampaignId, Db, DungeonId, DungeonRows, Result, UserId};
use crate::model::dungeon::{Dungeon, Options};
use crate::util::text;

#[derive(Debug, Clone, PartialEq, sqlx::FromRow)]
pub struct Listing {
    pub id: DungeonId,
    #[sqlx(flatten)]
    pub campaign: Campaign,
    pub name: String,
    pub seed: String,
    #[sqlx(try_from = "String")]
    pub options: Options,
    pub floors: u8,
    pub rooms: u16,
    /// Rooms that any party has seen in the open.
    pub revealed: u16,
    /// When it was last made, recalled or revealed.
    pub used: i64,
    #[sqlx(flatten)]
    pub draft: Draft,
}

impl Listing {
    /// How it is offered in a list. Discord sometimes sends this back in place of the offer's value.
    pub fn label(&self) -> String {
        const LONGEST_NAME: usize = 42;
        const LONGEST_OTHER: usize = 26;
        let [campaign, seed] =
            [&self.campaign.name, &self.seed].map(|other| text::clip(other, LONGEST_OTHER));
        format!(
            "{} · {campaign} · {seed}",
            text::clip(&self.name, LONGEST_NAME)
        )
    }
}

impl TryFrom<String> for Options {
    type Error = serde_json::Error;

    fn try_from(json: String) -> Result<Self, Self::Error> {
        serde_json::from_str(&json)
    }
}

/// What "Try another" needs to know.
#[derive(Debug, Clone, Copy, Default, PartialEq, sqlx::FromRow)]
pub struct Draft {
    /// Who made it, until anyone changes it.
    pub draft_of: Option<UserId>,
    pub chose_name: bool,
    pub chose_faction: bool,
    pub chose_plot: bool,
    pub chose_tone: bool,
}

macro_rules! listings {
    ($rest:literal) => {
        concat!(
            "SELECT d.id, d.campaign, c.owner, c.name AS campaign_name, c.party_level, c.party_size,
                    d.name, d.seed, d.options, d.floors, d.rooms, d.revealed, d.used,
                    d.draft_of, d.chose_name, d.chose_faction, d.chose_plot, d.chose_tone
             FROM dungeons d JOIN campaigns c ON c.id = d.campaign ",
            $rest
        )
    };
}

impl Db {
    pub async fn listing(&mut self, id: DungeonId) -> Result<Option<Listing>> {
        Ok(query_as(listings!("WHERE d.id = ?"))
            .bind(id)
            .fetch_optional(self.sql())
            .await?)
    }

    /// Some of a campaign's dungeons, the latest used first.
    pub async fn dungeons_in(
        &mut self,
        id: CampaignId,
        skip: u32,
        limit: u32,
    ) -> Result<Vec<Listing>> {
        let sql = listings!("WHERE d.campaign = ? ORDER BY d.used DESC LIMIT ? OFFSET ?");
        Ok(query_as(sql)
            .bind(id)
            .bind(limit)
            .bind(skip)
            .fetch_all(self.sql())
            .await?)
    }

    /// A GM's dungeons whose name, seed or campaign holds every word typed: exact names and seeds
    /// first, then the latest used.
    pub async fn search(&mut self, user: UserId, typed: &str, limit: u32) -> Result<Vec<Listing>> {
        let sql = listings!(
            "JOIN gms g ON g.campaign = c.id AND g.user = ?1
             WHERE NOT EXISTS (SELECT 1 FROM json_each(?2)
                               WHERE instr(d.folded || ' ' || d.seed || ' ' || c.folded, value ->> 0) = 0
                                 AND instr(d.seed, value ->> 1) = 0)
             ORDER BY ?3 IN (d.folded, d.seed) DESC, d.used DESC LIMIT ?4"
        );
        let folded = text::fold(typed);
        // What is typed may be a whole label. A seed keeps its accents.
        let words = typed
            .split_whitespace()
            .map(|word| word.trim_end_matches(['…', '·']));
        let words =
            serde_json::Value::from_iter(words.map(|word| [text::fold(word), text::lowered(word)]))
                .to_string();
        Ok(query_as(sql)
            .bind(user)
            .bind(words)
            .bind(&folded)
            .bind(limit)
            .fetch_all(self.sql())
            .await?)
    }

    pub async fn count_in(&mut self, id: CampaignId) -> Result<u32> {
        Ok(
            query_scalar("SELECT count(*) FROM dungeons WHERE campaign = ?")
                .bind(id)
                .fetch_one(self.sql())
                .await?,
        )
    }

    pub async fn count_owned_by(&mut self, owner: UserId) -> Result<u32> {
        let sql = "SELECT count(*) FROM campaigns c JOIN dungeons d ON d.campaign = c.id WHERE c.owner = ?";
        Ok(query_scalar(sql).bind(owner).fetch_one(self.sql()).await?)
    }

    pub async fn insert_dungeon(
        &mut self,
        campaign: CampaignId,
        dungeon: &Dungeon,
        rows: DungeonRows,
        draft: Draft,
    ) -> Result<DungeonId> {
        let sql = "INSERT INTO dungeons (campaign, name, folded, seed, options, generator, floors, rooms, revealed,
                                         used, draft_of, chose_name, chose_faction, chose_plot, chose_tone)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0, ?, ?, ?, ?, ?, ?) RETURNING id";
        let id = query_scalar(sql)
            .bind(campaign)
            .bind(dungeon.name.as_str())
            .bind(text::fold(&dungeon.name))
            .bind(text::lowered(&dungeon.seed))
            .bind(serde_json::json!(dungeon.options).to_string())
            .bind(dungeon.generator)
            .bind(dungeon.floors.len() as u32)
            .bind(dungeon.room_count() as u32)
            .bind(self.tick())
            .bind(draft.draft_of)
            .bind(draft.chose_name)
            .bind(draft.chose_faction)
            .bind(draft.chose_plot)
            .bind(draft.chose_tone)
            .fetch_one(self.sql())
            .await?;
        self.insert_rows(id, rows).await?;
        Ok(id)
    }

    /// Makes a dungeon its campaign's open one, and gives that campaign.
    pub async fn use_dungeon(&mut self, id: DungeonId) -> Result<CampaignId> {
        let sql = "UPDATE dungeons SET used = ? WHERE id = ? RETURNING campaign";
        Ok(query_scalar(sql)
            .bind(self.tick())
            .bind(id)
            .fetch_one(self.sql())
            .await?)
    }

    pub async fn keep_map(&mut self, id: DungeonId, json: &str) -> Result<()> {
        query("INSERT INTO maps VALUES (?, ?)")
            .bind(id)
            .bind(json)
            .execute(self.sql())
            .await?;
        Ok(())
    }

    pub async fn map(&mut self, id: DungeonId) -> Result<Option<String>> {
        Ok(query_scalar("SELECT json FROM maps WHERE dungeon = ?")
            .bind(id)
            .fetch_optional(self.sql())
            .await?)
    }

    pub async fn end_draft(&mut self, id: DungeonId) -> Result<()> {
        query("UPDATE dungeons SET draft_of = NULL WHERE id = ?")
            .bind(id)
            .execute(self.sql())
            .await?;
        Ok(())
    }

    pub async fn delete_dungeon(&mut self, id: DungeonId) -> Result<()> {
        query("DELETE FROM dungeons WHERE id = ?")
            .bind(id)
            .execute(self.sql())
            .await?;
        Ok(())
    }
}
