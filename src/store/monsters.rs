//! Stores the stat blocks that GMs have added to their campaigns.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;
use sqlx::{query, query_as, query_scalar};

use super::{CampaignId, Db, DungeonId, MonsterId, Result};
use crate::model::dungeon::{Dungeon, StatBlock};
use crate::util::text;

#[derive(sqlx::FromRow)]
struct MonsterRow {
    name: String,
    json: String,
}

/// Parses stored monsters, and returns their stat blocks by name.
fn parse_stat_blocks(rows: Vec<MonsterRow>) -> Result<BTreeMap<String, StatBlock>> {
    let mut blocks = BTreeMap::new();
    for row in rows {
        blocks.insert(row.name, serde_json::from_str(&row.json)?);
    }
    Ok(blocks)
}

impl Db {
    /// Returns the stat blocks of all of a campaign's own monsters, by name.
    pub async fn monsters(&mut self, campaign: CampaignId) -> Result<BTreeMap<String, StatBlock>> {
        let select = query_as("SELECT name, json FROM monsters WHERE campaign = ?").bind(campaign);
        parse_stat_blocks(select.fetch_all(self.sql()).await?)
    }

    /// Returns the id and name of each of a campaign's own monsters, in alphabetical order.
    pub async fn monster_names(
        &mut self,
        campaign: CampaignId,
    ) -> Result<Vec<(MonsterId, String)>> {
        let sql = "SELECT id, name FROM monsters WHERE campaign = ? ORDER BY folded";
        Ok(query_as(sql).bind(campaign).fetch_all(self.sql()).await?)
    }

    /// Returns a monster's name and stat block, or `None` if this campaign has no such monster.
    pub async fn monster(
        &mut self,
        campaign: CampaignId,
        id: MonsterId,
    ) -> Result<Option<(String, StatBlock)>> {
        let sql = "SELECT name, json FROM monsters WHERE campaign = ? AND id = ?";
        let select = query_as(sql).bind(campaign).bind(id);
        let mut blocks = parse_stat_blocks(select.fetch_all(self.sql()).await?)?;
        Ok(blocks.pop_first())
    }

    /// Adds a monster to a campaign, or replaces the stat block of the one with that name. A
    /// replaced monster keeps its id and the spelling of its name, by which dungeons know it.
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

    /// Deletes one of a campaign's monsters. Each dungeon that has a copy of it falls back on that,
    /// so the copies are first brought up to date.
    pub async fn delete_monster(&mut self, id: MonsterId) -> Result<()> {
        // A patch merges objects, so the first one takes the old copy out.
        let sql = "UPDATE heads SET json = json_patch(
                       json_patch(heads.json, json_object('stat_blocks', json_object(m.name, NULL))),
                       json_object('stat_blocks', json_object(m.name, json(m.json))))
                   FROM monsters m JOIN dungeons d ON d.campaign = m.campaign
                   WHERE m.id = ? AND heads.dungeon = d.id
                   AND m.name IN (SELECT key FROM json_each(heads.json, '$.stat_blocks'))";
        query(sql).bind(id).execute(self.sql()).await?;

        let delete = query("DELETE FROM monsters WHERE id = ?").bind(id);
        delete.execute(self.sql()).await?;
        Ok(())
    }

    /// Gives a dungeon that has just been read its campaign's stat blocks for the creatures in it.
    /// They are not stored with the dungeon, so that replacing a monster reaches every dungeon.
    pub(super) async fn lend_monsters(
        &mut self,
        id: DungeonId,
        dungeon: &mut Dungeon,
    ) -> Result<()> {
        let names: BTreeSet<String> = dungeon
            .creature_names()
            .map(|name| text::fold(name))
            .collect();
        let sql = "SELECT name, json FROM monsters
                   WHERE campaign = (SELECT campaign FROM dungeons WHERE id = ?)
                   AND folded IN (SELECT value FROM json_each(?))";
        let select = query_as(sql).bind(id).bind(json!(names).to_string());
        dungeon.lent_blocks = parse_stat_blocks(select.fetch_all(self.sql()).await?)?;
        Ok(())
    }
}
