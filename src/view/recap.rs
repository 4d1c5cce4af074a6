//! The story so far, for the GM or for the players.

use super::handouts::{self, Handout};
use crate::content::Content;
use crate::content::headcount::{appearances, headcounts};
use crate::model::dungeon::{Dungeon, RoomNumber};
use crate::model::run::{Run, Secret, clock_step};

pub struct Recap {
    pub name: String,
    pub party: Option<(RoomNumber, String)>,
    pub rooms_seen: usize,
    pub minutes: u32,
    /// For the GM: the steps of the story's clock that have come.
    pub clock: Vec<String>,
    pub met: Vec<String>,
    pub beaten: String,
    /// Things and clues.
    pub learnt: Vec<Handout>,
    pub loot: Vec<String>,
    pub xp: u32,
    pub gold: u32,
    pub characters: u32,
}

impl Recap {
    /// The players' counts only what they were shown. The GM's adds what was only marked.
    pub fn new(content: &Content, dungeon: &Dungeon, run: &Run, is_gm: bool) -> Self {
        let monsters = dungeon.rooms().flat_map(|room| &room.monsters);
        let dead = monsters
            .filter(|one| run.has_spent(one.id) && (is_gm || run.shows(Secret::Creature(one.id))));
        let dead: Vec<&String> = dead
            .map(|one| &one.stat_block)
            .chain(run.beaten.iter().filter_map(|one| one.stat_block(dungeon)))
            .collect();
        let treasure = dungeon
            .rooms()
            .flat_map(|room| &room.treasure)
            .filter(|one| one.reads.is_empty());
        let loot = treasure
            .filter(|one| run.shows(Secret::Loot(one.id)) || is_gm && run.has_spent(one.id));
        let loot: Vec<String> = loot.map(|one| one.item.clone()).collect();
        let shown = handouts::of_story(dungeon, run)
            .into_iter()
            .map(|(_, handout)| handout);
        let (met, learnt): (Vec<Handout>, Vec<Handout>) =
            shown.partition(|handout| matches!(handout.secrets[0], Secret::Person(_)));
        let party = run
            .party
            .filter(|&room| is_gm || run.has_seen(room))
            .and_then(|room| dungeon.room(room));
        Self {
            name: dungeon.name.clone(),
            party: party.map(|room| (room.number, room.name.clone())),
            rooms_seen: run.seen_rooms().count(),
            minutes: run.minutes,
            clock: dungeon
                .story()
                .clock
                .iter()
                .take(if is_gm { clock_step(run.minutes) } else { 0 })
                .cloned()
                .collect(),
            met: met.into_iter().map(|handout| handout.title).collect(),
            xp: dead
                .iter()
                .filter_map(|name| content.stat_block(dungeon, name))
                .fold(0, |sum, block| sum.saturating_add(block.xp)),
            beaten: if is_gm {
                headcounts(content, dungeon, dead)
            } else {
                appearances(content, dungeon, dead)
            },
            learnt,
            gold: loot
                .iter()
                .filter_map(|item| worth(item))
                .fold(0, u32::saturating_add),
            loot,
            characters: dungeon.options.party_size.into(),
        }
    }
}

/// Of "40 gp", or "a horn cup (25 gp)".
fn worth(item: &str) -> Option<u32> {
    item.trim_end_matches(')')
        .strip_suffix(" gp")?
        .rsplit([' ', '('])
        .next()?
        .parse()
        .ok()
}
