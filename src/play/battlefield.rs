//! Reads all that a fight is played with, and writes back what playing it has changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::saved::{read_dungeon, read_run_of};
use super::{Caller, Result};
use crate::content::Content;
use crate::fight::{Battle, Fight};
use crate::model::character::Character;
use crate::model::dungeon::{Dungeon, Id, RoomNumber};
use crate::model::run::{Event, Gain, Run, Witness};
use crate::store::{ChannelId, Db, Extent, FightRow};
use crate::view::{FightView, View, ViewMode};

/// The surroundings of a fight, and its party.
pub(super) struct Battlefield {
    content: Arc<Content>,
    // These are boxed because a battlefield is held across many awaits, and each would copy them.
    as_made: Box<Dungeon>,
    /// The dungeon as the story has changed it and the party has left it.
    as_left: Box<Dungeon>,
    /// The run as the fight's own channel knows it.
    run: Run,
    party: Vec<Character>,
    doors_with_keys: BTreeSet<Id>,
    /// Whether the fight has since changed the run, or spread to rooms that were not read.
    pub is_stale: bool,
    /// The room that the fight has since revealed, if it has revealed one.
    pub revealed_room: Option<RoomNumber>,
}

/// A fight with all its figures. Only a GM is given one.
pub struct Tracker {
    pub row: FightRow,
    field: Box<Battlefield>,
}

impl Tracker {
    pub(super) fn new(row: FightRow, field: Battlefield) -> Self {
        Self {
            row,
            field: Box::new(field),
        }
    }

    /// Returns the fight on its ground, to be asked what each fighter can do. Changing it saves
    /// nothing.
    pub fn battle(&self) -> Result<Battle<'_>> {
        self.field.battle(self.row.fight.clone())
    }
}

impl Battlefield {
    fn battle(&self, fight: Fight) -> Result<Battle<'_>> {
        let dungeon = &self.as_left;
        let party = self.party.clone();
        let mut battle = Battle::new(&self.content, dungeon, &self.run, fight, party)?;
        battle.as_made = &self.as_made;
        battle.doors_with_keys.clone_from(&self.doors_with_keys);
        Ok(battle)
    }

    /// Returns the XP that the run has earned for the foes of these rooms, and for wanderers.
    pub fn xp_for_foes(&self) -> u32 {
        let mut total = 0_u32;
        for earning in self.run.ledger.earnings() {
            if let Gain::Foe { xp, .. } = earning.gain {
                total = total.saturating_add(xp);
            }
        }
        total
    }

    /// Finds out which of the locked doors here the party has keys to. That takes a read of each key's
    /// room, so it is done only when somebody moves.
    pub async fn look_for_keys(&mut self, db: &mut Db, row: &FightRow) -> Result<()> {
        for door in self.as_left.floors.iter().flat_map(|floor| &floor.doors) {
            let Some(room) = door.key_room else {
                continue;
            };
            let key_room = read_dungeon(db, row.dungeon, Extent::Room(room)).await?;
            let run = db.read_run(row.run_in_channel(), vec![room]).await?;
            if run.has_key_to(&key_room, door) {
                self.doors_with_keys.insert(door.id);
            }
        }
        Ok(())
    }

    /// Returns the players' view of a fight here, or `None` if its room is hidden from them.
    pub fn view_of(&self, fight: Fight) -> Result<Option<FightView>> {
        let view = View::new(&self.content, &self.as_made, ViewMode::Players(&self.run));
        Ok(FightView::new(view, &self.battle(fight)?))
    }
}

impl Caller {
    /// Reads the surroundings of a fight's rooms, or the wider `extent` if one is given. It checks no
    /// right.
    pub(super) async fn read_battlefield(
        &self,
        db: &mut Db,
        row: &FightRow,
        extent: Option<Extent>,
    ) -> Result<Battlefield> {
        let extent = extent.unwrap_or_else(|| Extent::Around(row.fight.rooms()));
        let as_made = read_dungeon(db, row.dungeon, extent).await?;
        let run = read_run_of(db, &as_made, row.run_in_channel()).await?;
        let changed = self.content.dungeon_as_changed(&as_made, &run, Witness::Gm);
        let as_left = run.dungeon_as_left(&changed).into_owned();
        let party = match row.party {
            Some(table) => db.party(table).await?,
            None => Vec::new(),
        };
        Ok(Battlefield {
            content: Arc::clone(&self.content),
            as_made: Box::new(as_made),
            as_left: Box::new(as_left),
            run,
            party,
            doors_with_keys: BTreeSet::new(),
            is_stale: false,
            revealed_room: None,
        })
    }

    /// Plays a `change` on the fight in `row`, and writes what it did to the party and to the run.
    /// The changed fight is left in `row`, for the caller to save or delete.
    pub(super) async fn play_battle<T>(
        &self,
        db: &mut Db,
        row: &mut FightRow,
        field: &mut Battlefield,
        change: impl FnOnce(&mut Battle) -> Result<T>,
    ) -> Result<T> {
        let rooms = row.fight.rooms();
        let mut battle = field.battle(std::mem::take(&mut row.fight))?;
        let outcome = change(&mut battle)?;
        let Battle {
            fight,
            party,
            events,
            ..
        } = battle;

        for (character, before) in party.iter().zip(&field.party) {
            if character != before {
                db.save_character(character).await?;
            }
        }
        field.party = party;
        field.is_stale = !events.is_empty() || fight.rooms() != rooms;
        field.revealed_room = events
            .iter()
            .filter_map(Event::room)
            .find(|&room| events.contains(&Event::room_shown(room)));
        row.fight = fight;

        // What is seen in a private fight stays there, but its deeds are true everywhere.
        let is_sight = |event: &Event| matches!(event, Event::Shown { .. } | Event::Moved(_));
        let (sights, deeds): (Vec<Event>, Vec<Event>) = events.into_iter().partition(is_sight);
        let only_in = Some(row.only_in).filter(|&channel| channel != ChannelId::EVERY);
        self.append_deeds(db, row.dungeon, row.run, only_in, &sights)
            .await?;
        self.append_deeds(db, row.dungeon, row.run, None, &deeds)
            .await?;
        Ok(outcome)
    }
}
