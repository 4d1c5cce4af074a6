//! A campaign's own stat blocks.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;
use sqlx::{query, query_as, query_scalar};

use super::{CampaignId, Db, DungeonId, MonsterId, Result};
use crate::model::dungeon::{Dungeon, StatBlock};
use crate::util::text;

fn blocks(rows: Vec<(String, String)>) -> Result<BTreeMap<String, StatBlock>> {
    rows.into_iter()
        .map(|(name, json)| Ok((name, serde_json::from_str(&json)?)))
        .collect()
}

impl Db {
    pub async fn monsters(&mut self, campaign: CampaignId) -> Result<BTreeMap<String, StatBlock>> {
        blocks(
            query_as("SELECT name, json FROM monsters WHERE campaign = ?")
                .bind(campaign)
                .fetch_all(self.sql())
                .await?,
        )
    }

    pub async fn monster_names(
        &mut self,
        campaign: CampaignId,
    ) -> Result<Vec<(MonsterId, String)>> {
        let select = query_as("SELECT id, name FROM monsters WHERE campaign = ? ORDER BY folded");
        Ok(select.bind(campaign).fetch_all(self.sql()).await?)
    }

    pub async fn monster(
        &mut self,
        campaign: CampaignId,
        id: MonsterId,
    ) -> Result<Option<(String, StatBlock)>> {
        let select = query_as("SELECT name, json FROM monsters WHERE campaign = ? AND id = ?");
        Ok(blocks(select.bind(campaign).bind(id).fetch_all(self.sql()).await?)?.pop_first())
    }

    /// One that is there already keeps its spelling, by which dungeons know it.
    pub async fn save_monster(
        &mut self,
        campaign: CampaignId,
        name: &str,
        block: &StatBlock,
    ) -> Result<MonsterId> {
        let sql = "INSERT INTO monsters (campaign, name, folded, json) VALUES (?, ?, ?, ?)
                   ON CONFLICT DO UPDATE SET json = excluded.json RETURNING id";
        let insert = query_scalar(sql)
            .bind(campaign)
            .bind(name)
            .bind(text::fold(name))
            .bind(json!(block).to_string());
        Ok(insert.fetch_one(self.sql()).await?)
    }

    pub async fn delete_monster(&mut self, id: MonsterId) -> Result<()> {
        query("DELETE FROM monsters WHERE id = ?")
            .bind(id)
            .execute(self.sql())
            .await?;
        Ok(())
    }

    /// Its campaign's figures for the creatures in as much of a dungeon as has been read.
    pub(super) async fn lend_monsters(
        &mut self,
        id: DungeonId,
        dungeon: &mut Dungeon,
    ) -> Result<()> {
        let names: BTreeSet<String> = dungeon
            .creature_names()
            .map(|name| text::fold(name))
            .collect();
        let sql = "SELECT name, json FROM monsters WHERE campaign = (SELECT campaign FROM dungeons WHERE id = ?)
                   AND folded IN (SELECT value FROM json_each(?))";
        dungeon.lent_blocks = blocks(
            query_as(sql)
                .bind(id)
                .bind(json!(names).to_string())
                .fetch_all(self.sql())
                .await?,
        )?;
        Ok(())
    }
}
