//! The calls that name a fight's tokens as they were typed: changing hit points, and moving.

use super::refusal::unless_refused;
use super::{
    Alteration, Altered, Caller, DungeonQuery, FightQuery, FightUpdate, PlayError, Refusal, Result,
    RoomQuery,
};
use crate::fight::{
    BadMove, Command, Destination, Fighter, HitPoints, HpChange, listed_names, read_initiative,
};
use crate::model::character::Character;
use crate::store::Db;
use crate::util::text;

/// Hit points that have just been changed.
pub struct HpChanged {
    /// What each of those who were named has now, by a creature's label or a character's name.
    pub results: Vec<(String, HitPoints)>,
    /// This is `None` if there is no fight.
    pub update: Option<FightUpdate>,
}

/// What `/move` has moved.
pub enum Moved {
    Token(Box<FightUpdate>),
    /// Something in a room with no fight, which is an edit of the dungeon.
    ForGood(Box<Altered>),
}

/// Somebody whom the caller can name in a command.
pub struct OwnToken {
    /// What to type for them.
    pub value: String,
    /// A character's name. A creature has none.
    pub name: Option<String>,
    pub has_hit_points: bool,
}

impl Caller {
    /// Damages or heals those who are listed, as in "G1, G2" and "-7". A player may name only their
    /// own characters. With no fight at this table, the names are those of its party.
    pub async fn change_hp(
        &self,
        query: FightQuery,
        tokens: &str,
        change: &str,
    ) -> Result<HpChanged> {
        let mut db = self.store.write().await?;
        let access = match self.find_fight(&mut db, query).await {
            Err(PlayError::Refused(refusal)) if matches!(query, FightQuery::Here) => {
                return self.change_party_hp(db, tokens, change, refusal).await;
            }
            found => found?,
        };
        let fight = &access.row.fight;
        let find = |typed: &str| fight.find_token(typed, self.user.0, access.player.is_none());
        let mut who = Vec::new();
        for name in listed_names(tokens, |name| find(name).is_ok()) {
            let label = &find(&name)?.label;
            if !who.contains(label) {
                who.push(label.clone());
            }
        }
        let command = Command::ChangeHp {
            who: who.clone(),
            change: change.parse()?,
        };
        let (id, party) = (access.row.id, access.row.party);
        let update = self.perform_in(db, access, command).await?;

        // A player is given no tracker, so the results are read again for either.
        let mut db = self.store.read().await?;
        let fighters = db.fight(id).await?.map(|row| row.fight.fighters);
        let party = match party {
            Some(table) => db.party(table).await?,
            None => Vec::new(),
        };
        let named = fighters
            .iter()
            .flatten()
            .filter(|one| who.contains(&one.label));
        Ok(HpChanged {
            results: named
                .filter_map(|fighter| hit_points_of(fighter, &party))
                .collect(),
            update: Some(update),
        })
    }

    /// Changes the hit points of characters of this table's party, outside a fight. If there is no
    /// party either, it says so, or gives `no_fight` if that has another cause.
    async fn change_party_hp(
        &self,
        mut db: Db,
        names: &str,
        change: &str,
        no_fight: Refusal,
    ) -> Result<HpChanged> {
        let mut party = db.party(self.channel.table()).await?;
        if party.is_empty() {
            let refusal = match no_fight {
                Refusal::NoFightHere => Refusal::NobodyToHurt,
                other => other,
            };
            return Err(refusal.into());
        }
        let change: HpChange = change.parse()?;
        let is_gm = self.is_gm_of_table(&mut db).await?;
        let find = |typed: &str| {
            party.iter().position(|character| {
                let is_own = typed == "me" && character.player == Some(self.user.0);
                is_own || text::fold(&character.name) == typed
            })
        };
        let mut indices = Vec::new();
        for typed in listed_names(names, |name| find(name).is_some()) {
            let Some(index) = find(&typed) else {
                let labels = party.iter().map(|one| one.name.clone()).collect();
                return Err(BadMove::NoSuchToken { typed, labels }.into());
            };
            if !is_gm && party[index].player != Some(self.user.0) {
                return Err(Refusal::NotYourToken.into());
            }
            if !indices.contains(&index) {
                indices.push(index);
            }
        }
        let mut results = Vec::new();
        for index in indices {
            let character = &mut party[index];
            change.apply_to(&mut character.health);
            db.save_character(character).await?;
            results.push((character.name.clone(), HitPoints::of_character(character)));
        }
        db.commit().await?;
        Ok(HpChanged {
            results,
            update: None,
        })
    }

    /// Gives the fighter with this label a typed initiative: a total, or a bonus to roll.
    pub async fn set_initiative(
        &self,
        query: FightQuery,
        label: &str,
        typed: &str,
    ) -> Result<FightUpdate> {
        let command = Command::SetInitiative {
            who: label.to_owned(),
            initiative: read_initiative(typed, &mut self.die())?,
        };
        self.perform(query, command).await
    }

    /// Returns those whom the caller may move or hurt at this table: a player's own characters, or
    /// for a GM everyone who is still in the fight. With no fight, they are the party's characters.
    pub async fn own_tokens(&self) -> Result<Vec<OwnToken>> {
        let mut db = self.store.read().await?;
        let mut tokens = Vec::new();
        let Some(access) = unless_refused(self.find_fight(&mut db, FightQuery::Here).await)? else {
            for character in db.party(self.channel.table()).await? {
                tokens.push(OwnToken {
                    value: character.name.clone(),
                    name: Some(character.name),
                    has_hit_points: true,
                });
            }
            return Ok(tokens);
        };
        for fighter in access.row.fight.fighters {
            if fighter.is_on_floor() && (access.player.is_none() || fighter.player == access.player)
            {
                tokens.push(OwnToken {
                    has_hit_points: fighter.foe.is_some() || fighter.character.is_some(),
                    name: fighter.foe.is_none().then_some(fighter.name),
                    value: fighter.label,
                });
            }
        }
        Ok(tokens)
    }

    /// Moves a token in this table's fight to the square `to`. If `room` names a room in which
    /// there is no fight, it moves something in that room for good instead.
    pub async fn move_to(&self, what: &str, to: &str, room: Option<&RoomQuery>) -> Result<Moved> {
        if let Some(room) = room
            && !self.is_fight_in(room).await?
        {
            let alteration = Alteration::Move {
                what: what.to_owned(),
                to: to.to_owned(),
            };
            let altered = self.alter(&DungeonQuery::Usual, room, alteration).await?;
            return Ok(Moved::ForGood(Box::new(altered)));
        }
        Ok(Moved::Token(Box::new(self.move_token(what, to).await?)))
    }

    /// Returns whether this table has a fight in the room that was typed.
    async fn is_fight_in(&self, room: &RoomQuery) -> Result<bool> {
        let mut db = self.store.read().await?;
        let access = self.find_access(&mut db, &DungeonQuery::Usual).await?;
        let number = self.pick_room(&mut db, &access, room).await?;
        let fight = unless_refused(self.find_fight(&mut db, FightQuery::Here).await)?;
        Ok(fight.is_some_and(|fight| fight.row.fight.has_roused(number)))
    }

    /// Sets a token down on a square that is named as on the board. The GM may move any, and a
    /// player only their own.
    async fn move_token(&self, token: &str, to: &str) -> Result<FightUpdate> {
        let mut db = self.store.write().await?;
        let access = self.find_fight(&mut db, FightQuery::Here).await?;
        let fight = &access.row.fight;
        let fighter = fight.find_token(token, self.user.0, access.player.is_none())?;
        if access.player.is_some() && fighter.player != access.player {
            return Err(Refusal::NotYourToken.into());
        }
        let field = self.read_battlefield(&mut db, &access.row, None).await?;
        let ground = field
            .view_of(fight.clone())?
            .ok_or(Refusal::FightRoomHidden)?
            .ground;
        let at = ground
            .square_named(to, fighter.at)
            .ok_or_else(|| BadMove::NoSuchSquare {
                typed: to.to_owned(),
                example: ground.name_of(fighter.at),
            })?;
        let command = Command::Move {
            who: fighter.label.clone(),
            to: Destination::Square(at),
        };
        self.perform_in(db, access, command).await
    }
}

/// Returns what to call a fighter, and its hit points, unless it is a guest.
fn hit_points_of(fighter: &Fighter, party: &[Character]) -> Option<(String, HitPoints)> {
    if let Some(foe) = &fighter.foe {
        return Some((fighter.label.clone(), HitPoints::of_foe(foe)));
    }
    let character = party.iter().find(|one| Some(one.id) == fighter.character)?;
    Some((character.name.clone(), HitPoints::of_character(character)))
}
