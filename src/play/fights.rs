//! Who may do what in a fight. Each change reads and writes it in one transaction, so two at once both count.

use super::channel::Use;
use super::saved::read;
use super::{Access, Caller, OrRefuse, Pick, PlayError, Result, Which, blocking, refuse};
use crate::fight::{BadMove, Fight, Fighter};
use crate::model::dungeon::Dungeon;
use crate::model::roll::fair_die;
use crate::model::run::{Event, Secret};
use crate::store::{Db, ExpectedPost, Extent, FightId, FightRow, Listing, Post, Subject};
use crate::view::{Bout, Eyes, View};

/// The same words whether it has ended, or is at another table.
const OVER: &str = "That fight is over.";
const NONE_HERE: &str =
    "There is no fight here. The GM starts one with /fight, and moves things for good with /move room:.";
const FOR_THE_GM: &str = "That is for the GM. Players can Join, end their own turn, and /move their own token.";

/// A fight, and a caller's right to it.
pub struct Standpoint {
    pub row: FightRow,
    /// None for a player.
    pub listing: Option<Listing>,
}

impl Standpoint {
    pub fn as_gm(&self) -> Result<&Listing> {
        self.listing.as_ref().or_refuse(FOR_THE_GM)
    }
}

/// None for a second press of one button, which changes nothing.
pub type Changed<T> = Option<T>;

impl Caller {
    /// Shows the room and its creatures, and moves the party there. If that room's fight is under way, gives that.
    pub async fn begin_fight(&self, which: &Which, room: Option<Pick>, wanderers: Option<u8>) -> Result<Standpoint> {
        let head = self.open_as_gm(which, Extent::Head).await?;
        let (id, under_way) = (head.listing.id, self.store.read().await?.fight_in(head.run_id).await?);
        let usual = under_way.map(|row| row.fight.room).or(head.run.party).map(Pick::from);
        let room = room.or(usual).or_refuse("The party is in no room yet. Reveal one, or name it: /fight room:3.")?;
        let (saved, number, _) = self.open_part(&Which::Id(id), &room, None).await?;
        let standing = saved.run.standing(&saved.dungeon);
        let room = standing.room(number).or_refuse("This dungeon has no such room.")?;

        let mut db = self.store.write().await?;
        let (listing, vantage) = (self.find(&mut db, &Which::Id(id)).await?, self.vantage(&mut db, id).await?);
        let row = match db.fight_in(vantage.run).await? {
            Some(row) if row.fight.room == number => row,
            Some(row) => {
                return refuse(format!(
                    "The fight in room {} is still on. /fight brings it back, to end it.",
                    row.fight.room
                ));
            }
            None => {
                db.begin_fight(vantage, &Fight::begin(&self.content, &standing, room, wanderers, &mut fair_die)?)
                    .await?
            }
        };
        let shown =
            room.monsters.iter().map(|monster| Event::Shown { room: number, secret: Secret::Creature(monster.id) });
        let events = Vec::from_iter(shown.chain([Event::room_shown(number), Event::Moved(number)]));
        let side_room = self.side_room(&mut db, id, vantage.run).await?;
        db.append(id, vantage.run, side_room, &events).await?;
        db.end_draft(id).await?;
        self.record_use(&mut db, id, vantage.run, Use::Shown).await?;
        db.commit().await?;
        Ok(Standpoint { row, listing: Some(listing) })
    }

    /// The fight that a button names, or else this table's.
    pub async fn fight(&self, id: Option<FightId>) -> Result<Standpoint> {
        let row = match id {
            Some(id) => self.store.read().await?.fight(id).await?.or_refuse(OVER)?,
            None => {
                let dungeon = self.access(&Which::Usual).await?.id();
                let db = &mut self.store.read().await?;
                let run = self.vantage(db, dungeon).await?.run;
                db.fight_in(run).await?.or_refuse(NONE_HERE)?
            }
        };
        match self.access(&Which::Id(row.dungeon)).await {
            Ok(Access::Gm(listing)) => Ok(Standpoint { row, listing: Some(listing) }),
            Ok(Access::Player { .. }) if self.channel.path().iter().any(|scope| scope.channel == row.channel) => {
                Ok(Standpoint { row, listing: None })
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
        let extent = if with_surroundings { Extent::around(row.fight.room) } else { Extent::Room(row.fight.room) };
        self.store.read().await?.excerpt(row.dungeon, extent).await?.or_refuse(OVER)
    }

    /// `button` is the id of one that was pressed. `standpoint` is left holding the fight as it now is.
    pub async fn change_fight<T>(
        &self,
        standpoint: &mut Standpoint,
        button: Option<&str>,
        change: impl FnOnce(&mut Fight) -> Result<T, BadMove>,
    ) -> Result<Changed<T>> {
        let mut db = self.store.write().await?;
        let outcome = change_in(&mut db, &mut standpoint.row, button, change).await?;
        db.commit().await?;
        Ok(outcome)
    }

    /// The GM may end anyone's turn, and a player their own.
    pub async fn next_turn(&self, standpoint: &mut Standpoint, button: &str) -> Result<Changed<()>> {
        let player = self.as_player(standpoint);
        let next = |fight: &mut Fight| {
            if player.is_some() && fight.acting().is_none_or(|acting| acting.player != player) {
                return Err(BadMove("Only the GM, or whoever's turn it is, can end a turn.".into()));
            }
            fight.next_turn();
            Ok(())
        };
        self.change_fight(standpoint, Some(button), next).await
    }

    pub async fn move_token(&self, standpoint: &mut Standpoint, token: &str, to: &str) -> Result<()> {
        let (dungeon, player) = (self.ground(&standpoint.row, true).await?, self.as_player(standpoint));
        self.change_fight(standpoint, None, |fight| fight.move_token(&dungeon, player, token, to)).await.map(drop)
    }

    fn as_player(&self, standpoint: &Standpoint) -> Option<i64> {
        standpoint.listing.is_none().then_some(self.user.0)
    }

    /// The name that the caller last joined under.
    pub async fn character(&self, row: &FightRow) -> Result<String> {
        Ok(self.store.read().await?.character(self.user, row.dungeon).await?.unwrap_or_default())
    }

    pub async fn join(&self, standpoint: &mut Standpoint, name: &str, initiative: &str) -> Result<Fighter> {
        let (dungeon, player) = (self.ground(&standpoint.row, true).await?, self.as_player(standpoint));
        let mut db = self.store.write().await?;
        let join = |fight: &mut Fight| fight.join(&dungeon, player, name, initiative, &mut fair_die);
        let fighter = change_in(&mut db, &mut standpoint.row, None, join).await?.or_refuse(OVER)?;
        if player.is_some() {
            db.remember_character(self.user, standpoint.row.dungeon, &fighter.name).await?;
        }
        db.commit().await?;
        Ok(fighter)
    }

    /// Records who died, and leaves `standpoint` holding the fight as it ended.
    pub async fn end_fight(&self, standpoint: &mut Standpoint) -> Result<()> {
        standpoint.as_gm()?;
        let mut db = self.store.write().await?;
        let row = db.fight(standpoint.row.id).await?.or_refuse(OVER)?;
        db.append(row.dungeon, row.run, None, &row.fight.outcome()).await?;
        db.end_fight(row.id).await?;
        standpoint.row = row;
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
    pub async fn bout(&self, row: &FightRow) -> Result<Bout> {
        let (dungeon, run) =
            read(&mut self.store.read().await?, row.dungeon, row.vantage(), Extent::around(row.fight.room)).await?;
        let (content, fight) = (self.content.clone(), row.fight.clone());
        let bout = blocking(move || Bout::new(View::new(&content, &dungeon, Eyes::Players(&run)), &fight)).await;
        bout.or_refuse("That fight's room is hidden from the players. /fight shows it again.")
    }

    /// A fight shows its room, so unrevealing the room takes its posts down too.
    pub async fn expect_fight_post(&self, row: &FightRow) -> Result<ExpectedPost> {
        let mut db = self.store.write().await?;
        let expected = db.expect_post(row.run, &Subject::Part(row.fight.room, "fight".into()), row.channel).await?;
        db.commit().await?;
        Ok(expected)
    }

    pub async fn record_fight_post(&self, row: &FightRow, post: &Post) -> Result<()> {
        let mut db = self.store.write().await?;
        db.record_fight_post(row.id, post.channel, post.message).await?;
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
