//! What a GM and the players can do in a fight.
//!
//! Each change reads and writes the fight and its party in one transaction, so two changes at once
//! both count. A repeated press changes nothing, but still returns the fight as it is. The first
//! press may have gone unanswered, and the fight's buttons work again only once they show its new
//! version.

use super::battlefield::Battlefield;
use super::fight_access::{FightAccess, check_right};
use super::naming::pick_own_room;
use super::refusal::unless_refused;
use super::{Board, Caller, DungeonQuery, FightQuery, Refusal, Result, RoomQuery, Tracker};
use crate::fight::{BadMove, Battle, Command, Fight, MOST_FIGHTERS, Refuge, read_initiative};
use crate::model::dungeon::RoomNumber;
use crate::model::run::{self, Event, StoryEvent};
use crate::store::{ChannelId, Db, DungeonId, Extent, FightRow, Listing, Post, UserId};
use crate::util::text;

/// A call for help carries through this many passages.
const EARSHOT: usize = 3;

/// A fight after a change, for everyone who is to be shown it.
pub struct FightUpdate {
    pub board: Board,
    /// The GM's side of the fight, or `None` if a player made the change.
    pub tracker: Option<Tracker>,
    /// Whether the change began a round.
    pub is_new_round: bool,
    /// The old board that tells the story of a round which the change has reopened.
    pub untrue_story: Option<Post>,
    /// The room that the change revealed, which [`Caller::describe_revealed`] is to post.
    pub revealed_room: Option<RoomNumber>,
    /// The player whose turn the change began, if they have asked to be mentioned.
    pub mention: Option<TurnMention>,
}

/// A player who is to be told that it is their character's turn.
pub struct TurnMention {
    pub user: UserId,
    pub character: String,
}

/// A fight that has just ended.
pub struct EndedFight {
    pub listing: Listing,
    /// The room in which the party is left.
    pub room: RoomNumber,
    pub fight: Fight,
    /// The names of the characters who are still dying.
    pub dying: Vec<String>,
    /// The XP that it has earned the whole party.
    pub xp: u32,
    pub board: Board,
}

impl Caller {
    /// Starts a fight in a room, or brings back the one that is under way. It reveals the room and
    /// whoever is in plain sight there. `wanderers` adds the creatures of one entry of the wandering
    /// table, to a new fight or a running one.
    ///
    /// A fight that is begun in private is that channel's own, and leaves the table free for another.
    pub async fn begin_fight(
        &self,
        which: &DungeonQuery,
        room: Option<RoomQuery>,
        wanderers: Option<u8>,
    ) -> Result<FightUpdate> {
        let mut db = self.store.write().await?;
        let listing = self.find_own_dungeon(&mut db, which).await?;
        if self.is_repeated_press(&mut db).await? {
            return Err(Refusal::RepeatedPress.into());
        }
        let number = match &room {
            Some(room) => Some(pick_own_room(&mut db, &listing, room).await?),
            None => None,
        };
        let run = self.run_here(&mut db, listing.id).await?.run;
        let only_in = self.private_channel(&mut db, listing.id, run).await?;
        let only_in = only_in.unwrap_or(ChannelId::EVERY);
        let under_way = db.fight_in(run, only_in).await?;
        let is_meant = |row: &FightRow| number.is_none_or(|room| row.fight.rooms().contains(&room));
        let (mut row, is_new) = match under_way {
            Some(row) if is_meant(&row) => (row, false),
            Some(row) if row.only_in == only_in => {
                let room = row.fight.room;
                return Err(Refusal::FightStillOn { room }.into());
            }
            _ => (
                self.open_fight(&mut db, listing.id, number, only_in)
                    .await?,
                true,
            ),
        };
        // A GM who asks for the table's fight in private leaves its board at the table.
        let is_shown_here = row.only_in == only_in;
        if is_shown_here {
            let shown = Event::room_shown(row.fight.room);
            self.show_to_players(&mut db, listing.id, &[shown]).await?;
            // A fight in somebody's private thread must not reach the characters of another's game.
            if self.is_gm_of_table(&mut db).await? {
                row.party = Some(self.channel.table());
            }
        }

        let access = FightAccess::of_gm(row, listing);
        let start = |battle: &mut Battle| {
            if is_new {
                return Ok(battle.begin(wanderers, &mut self.die())?);
            }
            battle.catch_up(&mut self.die());
            if let Some(face) = wanderers {
                if battle.fight.fighters.len() >= MOST_FIGHTERS {
                    return Err(BadMove::TooManyFighters.into());
                }
                battle.add_wanderers(face, &mut self.die());
            }
            Ok(())
        };
        let field = self.read_battlefield(&mut db, &access.row, None).await?;
        let mut update = self.save_battle(db, access, field, start).await?;
        update.board.is_moving_here = is_shown_here;
        Ok(update)
    }

    /// Saves a fight with nobody in it, in a room or else the party's, and walks the party in.
    async fn open_fight(
        &self,
        db: &mut Db,
        id: DungeonId,
        room: Option<RoomNumber>,
        only_in: ChannelId,
    ) -> Result<FightRow> {
        let players = self.run_here(db, id).await?;
        let party_room = db.read_run(players, Vec::new()).await?.party;
        let number = room.or(party_room).ok_or(Refusal::PartyInNoRoom)?;
        let saved = self
            .read_own_room(db, &DungeonQuery::Id(id), &number.into())
            .await?
            .saved;
        let as_left = saved.run.dungeon_as_left(&saved.dungeon);
        let room = as_left.room(number).ok_or(Refusal::NoSuchRoom)?;
        let mut events = run::entering_events(&as_left, room);
        events.retain(|event| party_room != Some(number) || *event != Event::Moved(number));
        let alarm = saved.run.next_alarm_stage(saved.dungeon.story());
        events.extend(alarm.map(|stage| Event::from(StoryEvent::Alarm(stage))));
        self.show_to_players(db, id, &events).await?;
        let came_from = db.room_before(players, number).await?;
        let fight = Fight::in_room(number, came_from);
        Ok(db.insert_fight(players, only_in, &fight).await?)
    }

    /// Performs a command in a fight. The GM may give any. A player may give only those that are
    /// about their own characters, and that the rules allow.
    pub async fn perform(&self, query: FightQuery, command: Command) -> Result<FightUpdate> {
        let mut db = self.store.write().await?;
        let access = self.find_fight(&mut db, query).await?;
        self.perform_in(db, access, command).await
    }

    /// Passes the turn on. With `turn_serial`, it does so only if that turn is still under way, so
    /// that a message which has fallen behind cannot end somebody else's.
    pub async fn next_turn(
        &self,
        query: FightQuery,
        turn_serial: Option<u32>,
    ) -> Result<FightUpdate> {
        let mut db = self.store.write().await?;
        let access = self.find_fight(&mut db, query).await?;
        if turn_serial.is_some_and(|serial| serial != access.row.fight.turn_serial) {
            return self.unchanged_fight(&mut db, access).await;
        }
        self.perform_in(db, access, Command::NextTurn).await
    }

    /// Performs a command in a fight that has been found, and commits.
    pub(super) async fn perform_in(
        &self,
        mut db: Db,
        access: FightAccess,
        command: Command,
    ) -> Result<FightUpdate> {
        if self.is_repeated_press(&mut db).await? {
            return self.unchanged_fight(&mut db, access).await;
        }
        let extent = match command {
            Command::CallForHelp { from } => Some(earshot_of(&mut db, &access.row, from).await?),
            // A creature that plays its own turn may call for help.
            Command::PlayTurn { .. } => Some(earshot_of(&mut db, &access.row, None).await?),
            _ => None,
        };
        let mut field = self.read_battlefield(&mut db, &access.row, extent).await?;
        if matches!(command, Command::Move { .. }) {
            field.look_for_keys(&mut db, &access.row).await?;
        }
        let player = access.player;
        let change = |battle: &mut Battle| {
            battle.catch_up(&mut self.die());
            check_right(battle, player, &command)?;
            Ok(battle.perform(&command, &mut self.die())?)
        };
        self.save_battle(db, access, field, change).await
    }

    /// Brings this table's fight up to date with a change to its dungeon or its party. Returns `None`
    /// if the caller has no fight here.
    pub async fn catch_up_fight(&self) -> Result<Option<FightUpdate>> {
        let mut db = self.store.read().await?;
        let Some(found) = unless_refused(self.find_fight(&mut db, FightQuery::Here).await)? else {
            return Ok(None);
        };
        drop(db);
        // This follows another call, which has counted the press.
        let caller = Self {
            press: None,
            ..self.clone()
        };
        let mut db = self.store.write().await?;
        let access = self
            .find_fight(&mut db, FightQuery::Id(found.row.id))
            .await?;
        let field = self.read_battlefield(&mut db, &access.row, None).await?;
        let catch_up = |battle: &mut Battle| {
            battle.catch_up(&mut self.die());
            Ok(())
        };
        let update = caller.save_battle(db, access, field, catch_up).await?;
        Ok(Some(update))
    }

    /// Returns the GM's side of a fight.
    pub async fn tracker(&self, query: FightQuery) -> Result<Tracker> {
        let mut db = self.store.read().await?;
        let access = self.find_fight(&mut db, query).await?;
        access.require_gm()?;
        let field = self.read_battlefield(&mut db, &access.row, None).await?;
        Ok(Tracker::new(access.row, field))
    }

    /// Returns the name to offer in the form for joining: that of the caller's character in this
    /// fight, or else the one under which they last joined a fight in this campaign.
    pub async fn last_character_name(&self, query: FightQuery) -> Result<Option<String>> {
        let mut db = self.store.read().await?;
        let access = self.find_fight(&mut db, query).await?;
        let mut fighters = access.row.fight.fighters.iter();
        if let Some(own) = fighters.find(|fighter| fighter.player == Some(self.user.0)) {
            return Ok(Some(own.name.clone()));
        }
        Ok(db.character_name(self.user, access.row.dungeon).await?)
    }

    /// Adds a player's character to a fight, or any character if the caller is the GM. One that is in
    /// it already takes the new initiative.
    pub async fn join_fight(
        &self,
        query: FightQuery,
        name: &str,
        initiative: &str,
    ) -> Result<FightUpdate> {
        let mut db = self.store.write().await?;
        let access = self.find_fight(&mut db, query).await?;
        let initiative = read_initiative(initiative, &mut self.die())?;
        let player = access.player;
        if player.is_some() {
            let name = text::tidy_line(name);
            db.save_character_name(self.user, access.row.dungeon, &name)
                .await?;
        }
        let field = self.read_battlefield(&mut db, &access.row, None).await?;
        let join = |battle: &mut Battle| {
            battle.catch_up(&mut self.die());
            Ok(battle.join(player, name, initiative)?)
        };
        self.save_battle(db, access, field, join).await
    }

    /// Starts or stops mentioning the caller when their turn comes at a fight's table. Returns
    /// whether they will now be mentioned.
    pub async fn toggle_turn_mention(&self, query: FightQuery) -> Result<bool> {
        let mut db = self.store.write().await?;
        let access = self.find_fight(&mut db, query).await?;
        self.count_press(&mut db).await?;
        let table = db.table_of(access.row.channel).await?;
        let is_wanted = !db.wants_turn_mention(self.user, table).await?;
        db.save_turn_mention(self.user, table, is_wanted).await?;
        db.commit().await?;
        Ok(is_wanted)
    }

    /// Ends a fight, and logs the creatures that were overcome. Only the GM may.
    pub async fn end_fight(&self, query: FightQuery) -> Result<EndedFight> {
        let end = |battle: &mut Battle| {
            battle.end();
            Ok(battle.party_room().map(|room| room.number))
        };
        self.close_fight(query, end).await
    }

    /// Ends a fight as [`Self::end_fight`] does, with the whole party in flight.
    pub async fn flee_fight(&self, query: FightQuery) -> Result<EndedFight> {
        let flee = |battle: &mut Battle| match battle.end_in_flight()? {
            Refuge::Room(room) => Ok(Some(room)),
            Refuge::Outside => Ok(None),
        };
        self.close_fight(query, flee).await
    }

    /// Deletes a fight after playing its `ending`, which returns the party's room if it knows one.
    async fn close_fight(
        &self,
        query: FightQuery,
        ending: impl FnOnce(&mut Battle) -> Result<Option<RoomNumber>>,
    ) -> Result<EndedFight> {
        let mut db = self.store.write().await?;
        let access = self.find_fight(&mut db, query).await?;
        let listing = access.require_gm()?.clone();
        let mut row = access.row;
        let mut field = self.read_battlefield(&mut db, &row, None).await?;
        let end = |battle: &mut Battle| {
            let room = ending(battle)?;
            let dying = battle.everyone().filter(|&index| battle.is_dying(index));
            let names = dying.map(|index| battle.fighter(index).name.clone());
            Ok((room, names.collect()))
        };
        let (party_room, dying) = self.play_battle(&mut db, &mut row, &mut field, end).await?;
        let afterwards = self.read_battlefield(&mut db, &row, None).await?;
        db.delete_fight(row.id).await?;
        db.commit().await?;
        row.version += 1;
        Ok(EndedFight {
            listing,
            room: party_room.unwrap_or(row.fight.room),
            fight: row.fight.clone(),
            dying,
            xp: afterwards.xp_for_foes().saturating_sub(field.xp_for_foes()),
            board: Board::of(row),
        })
    }

    /// Plays a `change` on a fight, saves it along with the press that asked for it, and commits.
    /// Returns what everyone is to be shown.
    pub(super) async fn save_battle(
        &self,
        mut db: Db,
        access: FightAccess,
        mut field: Battlefield,
        change: impl FnOnce(&mut Battle) -> Result<()>,
    ) -> Result<FightUpdate> {
        let mut row = access.row;
        let (round, turn_serial) = (row.fight.round, row.fight.turn_serial);
        self.play_battle(&mut db, &mut row, &mut field, change)
            .await?;
        let mut untrue_story = None;
        if row.fight.round > round {
            row.fight.last_rounds_board = row.message;
        } else if row.fight.round < round
            && let Some(old_board) = row.fight.last_rounds_board.take()
            && Some(old_board) != row.message
        {
            untrue_story = db.post(old_board).await?;
        }
        self.count_press(&mut db).await?;
        db.save_fight(&mut row).await?;

        let revealed_room = field.revealed_room;
        let mut mention = None;
        if row.fight.turn_serial != turn_serial {
            mention = turn_mention(&mut db, &row).await?;
        }
        let mut tracker = None;
        if access.listing.is_some() {
            if field.is_stale {
                field = self.read_battlefield(&mut db, &row, None).await?;
            }
            tracker = Some(Tracker::new(row.clone(), field));
        }
        db.commit().await?;
        Ok(FightUpdate {
            is_new_round: row.fight.round > round,
            untrue_story,
            revealed_room,
            board: Board::of(row),
            tracker,
            mention,
        })
    }

    /// Returns a fight as it is, for a press that changes nothing.
    async fn unchanged_fight(&self, db: &mut Db, access: FightAccess) -> Result<FightUpdate> {
        let mut tracker = None;
        if access.listing.is_some() {
            let field = self.read_battlefield(db, &access.row, None).await?;
            tracker = Some(Tracker::new(access.row.clone(), field));
        }
        Ok(FightUpdate {
            board: Board::of(access.row),
            tracker,
            is_new_round: false,
            untrue_story: None,
            revealed_room: None,
            mention: None,
        })
    }
}

/// Returns the part of a dungeon in which a fight's call for help is heard. It always has the room
/// `from`.
async fn earshot_of(db: &mut Db, row: &FightRow, from: Option<RoomNumber>) -> Result<Extent> {
    // The last step is taken by the extent, which has the rooms next to those that it names.
    let near = db.rooms_within(row.dungeon, row.fight.rooms(), EARSHOT - 1);
    let mut rooms = near.await?;
    rooms.extend(from);
    Ok(Extent::Around(rooms))
}

/// Returns the player whose turn it is, if they have asked to be mentioned.
async fn turn_mention(db: &mut Db, row: &FightRow) -> Result<Option<TurnMention>> {
    let Some(fighter) = row.fight.acting() else {
        return Ok(None);
    };
    let Some(user) = fighter.player.map(UserId) else {
        return Ok(None);
    };
    let table = db.table_of(row.channel).await?;
    let is_wanted = db.wants_turn_mention(user, table).await?;
    Ok(is_wanted.then(|| TurnMention {
        user,
        character: fighter.name.clone(),
    }))
}
