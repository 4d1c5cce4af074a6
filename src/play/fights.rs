//! Who may do what in a fight. Each change reads and writes it in one transaction, so two at once both count.

use super::channel::Use;
use super::saved::read;
use super::{
    Access, Caller, DungeonQuery, OrRefuse, PlayError, Result, RoomQuery, blocking, refuse,
};
use crate::fight::{BadMove, Fight, Fighter};
use crate::model::dungeon::Dungeon;
use crate::model::roll::fair_die;
use crate::model::run::{Event, Secret};
use crate::store::{Db, ExpectedPost, Extent, FightId, FightRow, Listing, Post, Subject};
use crate::view::{FightView, View, ViewMode};

/// The same words whether it has ended, or is at another table.
const OVER: &str = "That fight is over.";
const NONE_HERE: &str = "There is no fight here. The GM starts one with /fight, and moves things for good with /move room:.";
const FOR_THE_GM: &str =
    "That is for the GM. Players can Join, end their own turn, and /move their own token.";

/// A fight, and a caller's right to it.
pub struct FightAccess {
    pub row: FightRow,
    /// None for a player.
    pub listing: Option<Listing>,
}

impl FightAccess {
    pub fn as_gm(&self) -> Result<&Listing> {
        self.listing.as_ref().or_refuse(FOR_THE_GM)
    }
}

/// None for a second press of one button, which changes nothing.
pub type Changed<T> = Option<T>;

impl Caller {
    /// Shows the room and its creatures, and moves the party there. If that room's fight is under way, gives that.
    pub async fn begin_fight(
        &self,
        which: &DungeonQuery,
        room: Option<RoomQuery>,
        wanderers: Option<u8>,
    ) -> Result<FightAccess> {
        let head = self.open_as_gm(which, Extent::Head).await?;
        let (id, under_way) = (
            head.listing.id,
            self.store.read().await?.fight_in(head.run_id).await?,
        );
        let usual = under_way
            .map(|row| row.fight.room)
            .or(head.run.party)
            .map(RoomQuery::from);
        let room = room
            .or(usual)
            .or_refuse("The party is in no room yet. Reveal one, or name it: /fight room:3.")?;
        let (saved, number, _) = self.open_part(&DungeonQuery::Id(id), &room, None).await?;
        let standing = saved.run.standing(&saved.dungeon);
        let room = standing
            .room(number)
            .or_refuse("This dungeon has no such room.")?;

        let mut db = self.store.write().await?;
        let (listing, run_in_channel) = (
            self.find(&mut db, &DungeonQuery::Id(id)).await?,
            self.run_in_channel(&mut db, id).await?,
        );
        let row = match db.fight_in(run_in_channel.run).await? {
            Some(row) if row.fight.room == number => row,
            Some(row) => {
                return refuse(format!(
                    "The fight in room {} is still on. /fight brings it back, to end it.",
                    row.fight.room
                ));
            }
            None => {
                db.begin_fight(
                    run_in_channel,
                    &Fight::begin(&self.content, &standing, room, wanderers, &mut fair_die)?,
                )
                .await?
            }
        };
        let shown = room.monsters.iter().map(|monster| Event::Shown {
            room: number,
            secret: Secret::Creature(monster.id),
        });
        let events = Vec::from_iter(shown.chain([Event::room_shown(number), Event::Moved(number)]));
        let side_room = self.side_room(&mut db, id, run_in_channel.run).await?;
        self.append_deeds(&mut db, id, run_in_channel.run, side_room, &events)
            .await?;
        db.end_draft(id).await?;
        self.record_use(&mut db, id, run_in_channel.run, Use::Shown)
            .await?;
        db.commit().await?;
        Ok(FightAccess {
            row,
            listing: Some(listing),
        })
    }

    /// The fight that a button names, or else this table's.
    pub async fn fight(&self, id: Option<FightId>) -> Result<FightAccess> {
        let row = match id {
            Some(id) => self.store.read().await?.fight(id).await?.or_refuse(OVER)?,
            None => {
                let dungeon = self.access(&DungeonQuery::Usual).await?.id();
                let db = &mut self.store.read().await?;
                let run = self.run_in_channel(db, dungeon).await?.run;
                db.fight_in(run).await?.or_refuse(NONE_HERE)?
            }
        };
        match self.access(&DungeonQuery::Id(row.dungeon)).await {
            Ok(Access::Gm(listing)) => Ok(FightAccess {
                row,
                listing: Some(listing),
            }),
            Ok(Access::Player { .. })
                if self
                    .channel
                    .path()
                    .iter()
                    .any(|scope| scope.channel == row.channel) =>
            {
                Ok(FightAccess { row, listing: None })
            }
            Err(error @ PlayError::Store(_)) => Err(error),
            _ => refuse(if id.is_some() { OVER } else { NONE_HERE }),
        }
    }

    pub async fn has_ended(&self, id: FightId) -> Result<bool> {
        Ok(self.store.read().await?.fight(id).await?.is_none())
    }

    /// The fight's room, with its creatures' figures.
    pub async fn ground(&self, row: &FightRow, with_surroundings: bool) -> Result<Dungeon> {
        let extent = if with_surroundings {
            Extent::around(row.fight.room)
        } else {
            Extent::Room(row.fight.room)
        };
        self.store
            .read()
            .await?
            .excerpt(row.dungeon, extent)
            .await?
            .or_refuse(OVER)
    }

    /// `button` is the id of one that was pressed. `fight_access` is left holding the fight as it now is.
    pub async fn change_fight<T>(
        &self,
        fight_access: &mut FightAccess,
        button: Option<&str>,
        change: impl FnOnce(&mut Fight) -> Result<T, BadMove>,
    ) -> Result<Changed<T>> {
        let mut db = self.store.write().await?;
        let outcome = change_in(&mut db, &mut fight_access.row, button, change).await?;
        db.commit().await?;
        Ok(outcome)
    }

    /// The GM may end anyone's turn, and a player their own.
    pub async fn next_turn(
        &self,
        fight_access: &mut FightAccess,
        button: &str,
    ) -> Result<Changed<()>> {
        let player = self.as_player(fight_access);
        let next = |fight: &mut Fight| {
            if player.is_some() && fight.acting().is_none_or(|acting| acting.player != player) {
                return Err(BadMove(
                    "Only the GM, or whoever's turn it is, can end a turn.".into(),
                ));
            }
            fight.next_turn();
            Ok(())
        };
        self.change_fight(fight_access, Some(button), next).await
    }

    pub async fn move_token(
        &self,
        fight_access: &mut FightAccess,
        token: &str,
        to: &str,
    ) -> Result<()> {
        let (dungeon, player) = (
            self.ground(&fight_access.row, true).await?,
            self.as_player(fight_access),
        );
        self.change_fight(fight_access, None, |fight| {
            fight.move_token(&dungeon, player, token, to)
        })
        .await
        .map(drop)
    }

    fn as_player(&self, fight_access: &FightAccess) -> Option<i64> {
        fight_access.listing.is_none().then_some(self.user.0)
    }

    /// The name that the caller last joined under.
    pub async fn character(&self, row: &FightRow) -> Result<String> {
        Ok(self
            .store
            .read()
            .await?
            .character(self.user, row.dungeon)
            .await?
            .unwrap_or_default())
    }

    pub async fn join(
        &self,
        fight_access: &mut FightAccess,
        name: &str,
        initiative: &str,
    ) -> Result<Fighter> {
        let (dungeon, player) = (
            self.ground(&fight_access.row, true).await?,
            self.as_player(fight_access),
        );
        let mut db = self.store.write().await?;
        let join =
            |fight: &mut Fight| fight.join(&dungeon, player, name, initiative, &mut fair_die);
        let fighter = change_in(&mut db, &mut fight_access.row, None, join)
            .await?
            .or_refuse(OVER)?;
        if player.is_some() {
            db.remember_character(self.user, fight_access.row.dungeon, &fighter.name)
                .await?;
        }
        db.commit().await?;
        Ok(fighter)
    }

    /// Records who died, and leaves `fight_access` holding the fight as it ended.
    pub async fn end_fight(&self, fight_access: &mut FightAccess) -> Result<()> {
        fight_access.as_gm()?;
        let mut db = self.store.write().await?;
        let row = db.fight(fight_access.row.id).await?.or_refuse(OVER)?;
        self.append_deeds(&mut db, row.dungeon, row.run, None, &row.fight.outcome())
            .await?;
        db.end_fight(row.id).await?;
        fight_access.row = row;
        Ok(db.commit().await?)
    }

    /// The fight as it is now, unless it has ended, with its post if that is known.
    pub async fn latest(&self, row: FightRow) -> Result<(FightRow, Option<Post>)> {
        let db = &mut self.store.read().await?;
        let row = db.fight(row.id).await?.unwrap_or(row);
        let post = match row.message {
            Some(message) => db.post(message).await?,
            None => None,
        };
        Ok((row, post))
    }

    /// As its own channel knows it, whoever asks.
    pub async fn fight_view(&self, row: &FightRow) -> Result<FightView> {
        let (dungeon, run) = read(
            &mut self.store.read().await?,
            row.dungeon,
            row.run_in_channel(),
            Extent::around(row.fight.room),
        )
        .await?;
        let (content, fight) = (self.content.clone(), row.fight.clone());
        let fight_view = blocking(move || {
            FightView::new(
                View::new(&content, &dungeon, ViewMode::Players(&run)),
                &fight,
            )
        })
        .await;
        fight_view.or_refuse("That fight's room is hidden from the players. /fight shows it again.")
    }

    /// A fight shows its room, so unrevealing the room takes its posts down too.
    pub async fn expect_fight_post(&self, row: &FightRow) -> Result<ExpectedPost> {
        let mut db = self.store.write().await?;
        let expected = db
            .expect_post(
                row.run,
                &Subject::Part(row.fight.room, "fight".into()),
                row.channel,
            )
            .await?;
        db.commit().await?;
        Ok(expected)
    }

    pub async fn record_fight_post(&self, row: &FightRow, post: &Post) -> Result<()> {
        let mut db = self.store.write().await?;
        db.record_fight_post(row.id, post.channel, post.message)
            .await?;
        Ok(db.commit().await?)
    }
}

async fn change_in<T>(
    db: &mut Db,
    row: &mut FightRow,
    button: Option<&str>,
    change: impl FnOnce(&mut Fight) -> Result<T, BadMove>,
) -> Result<Changed<T>> {
    *row = db.fight(row.id).await?.or_refuse(OVER)?;
    if button.is_some_and(|button| !row.fight.is_first_press(button)) {
        return Ok(None);
    }
    let outcome = change(&mut row.fight)?;
    db.save_fight(row).await?;
    Ok(Some(outcome))
}
