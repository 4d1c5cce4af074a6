//! Players learn nothing of what is hidden.

use itertools::Itertools;
use proptest::prelude::*;

use super::{ID, context, saved};
use crate::bot::replies::*;
use crate::fight::{Battle, Command, Fight};
use crate::model::character::{Character, CharacterId, Class, Health};
use crate::model::dungeon::{
    DoorKind, Dungeon, Mechanism, Oddity, Passage, Person, Room, Side, Story, Thing, Trap,
};
use crate::model::effect::Effect;
use crate::model::resolve::{Source, resolve};
use crate::model::run::{Ending, Run, Secret, StoryAction, Witness};
use crate::output::export::{Audience, Format, Order, export};
use crate::output::render::Style;
use crate::play::{
    BoardPlace, BoardView, ChannelId, Epilogue, FightId, LootList, PartyUndoId, Revealed, RunId,
    SprungTrap, TrapVictim,
};
use crate::testing::{CONTENT, cases, half_played, make, players_view, requests};
use crate::view::{FightView, Recap, View, story_news};

/// A fight under way, and its party as the fight has left them.
struct Skirmish {
    fight: Fight,
    party: Vec<Character>,
}

/// Returns a party that no one round can fell, and whose spells need targets of every kind.
pub(super) fn party() -> Vec<Character> {
    let members = [
        (1, "Mira", Class::Fighter),
        (2, "Tam", Class::Wizard),
        (3, "Una", Class::Cleric),
    ];
    let member = |(id, name, class)| Character {
        id: CharacterId(id),
        player: Some(id),
        health: Health::full(500),
        ..CONTENT.ready_made(name, Some(class), 5)
    };
    members.map(member).into()
}

/// Returns the maps, each room's card, and the posts of a room, of each handout and of the loot.
fn messages_of_exploring(dungeon: &Dungeon, run: &Run, view: &View) -> Vec<Reply> {
    let context = context();
    let unlimited = ReplyContext {
        size_limit: usize::MAX,
        ..super::context()
    };
    let viewing = Viewing::for_players(ID, view);
    let mut replies = vec![reveal(&context, ID, view, 1).unwrap()];
    for room in view.rooms() {
        replies.push(player_room(&context, ID, view, room.number, 0).unwrap());
        for handout in &room.handouts {
            let revealed = Revealed {
                id: ID,
                subject: None,
                news: String::new(),
                secrets: handout.secrets.clone(),
                loot: None,
            };
            replies.push(part(&context, &revealed, view, room.number).unwrap());
        }
        let as_made = dungeon.room(room.number).unwrap();
        replies.push(loot::post(&LootList::of(ID, as_made, run, RunId(1))));
    }
    for floor in &view.floors {
        replies.push(map(&unlimited, &viewing, Some(floor.number), Style::Print).unwrap());
        replies.push(map(&context, &viewing, Some(floor.number), Style::Painted).unwrap());
    }
    replies
}

/// Returns a fight's board with the menus of each character in turn, and what replaces it.
fn messages_of_fight(dungeon: &Dungeon, run: &Run, view: &View, skirmish: &Skirmish) -> Vec<Reply> {
    let as_left = run.dungeon_as_left(dungeon);
    let (fight, party) = (skirmish.fight.clone(), skirmish.party.clone());
    let mut battle = Battle::new(&CONTENT, &as_left, run, fight, party).unwrap();
    let mut replies = Vec::new();
    for (label, picture) in [
        ("Mi", BoardPicture::Painted),
        ("Ta", BoardPicture::Kept),
        ("Un", BoardPicture::Kept),
    ] {
        battle.fight.turn = Some(label.into());
        let seen = BoardView {
            view: FightView::new(view.clone(), &battle).unwrap(),
            version: 1,
            is_over: false,
            place: BoardPlace {
                channel: ChannelId(1),
                message: None,
                post: None,
                has_seen_round_end: false,
            },
        };
        replies.push(board(&context(), FightId(1), &seen, picture));
        replies.push(story_of_last_round(&CONTENT, &seen.view));
    }
    replies
}

/// Returns every byte that a player can be sent about a dungeon: messages, pictures and files.
fn all_that_players_get(dungeon: &Dungeon, run: &Run, skirmish: Option<&Skirmish>) -> Vec<Vec<u8>> {
    let view = players_view(dungeon, run);
    let mut replies = messages_of_exploring(dungeon, run, &view);
    if let Some(skirmish) = skirmish {
        replies.extend(messages_of_fight(dungeon, run, &view, skirmish));
    }
    let finished = Epilogue {
        ending: Ending::default(),
        recap: Recap::new(&CONTENT, dungeon, run, false),
        party: party(),
        shares: 2,
    };
    replies.push(recap(ID, &finished.recap, 0));
    replies.push(endings::epilogue(&context(), ID, &finished, &view));

    let mut bytes = Vec::new();
    for (body, files) in replies.into_iter().map(Reply::into_request) {
        bytes.push(body.to_string().into_bytes());
        bytes.extend(files.into_iter().map(|(_, file)| file.to_vec()));
    }
    let order = Order {
        audience: Audience::Players,
        ..Order::whole(Format::Markdown, "x".into())
    };
    bytes.extend(
        export(&CONTENT, dungeon, run, &order)
            .unwrap()
            .files
            .into_iter()
            .map(|file| file.bytes),
    );
    bytes
}

fn scramble_traps(traps: &mut Vec<Trap>, run: &Run) {
    traps.retain(|trap| run.shows(Secret::Trap(trap.id)) || run.shows(Secret::Tell(trap.id)));
    for trap in traps {
        trap.clear_rules();
        if !run.shows(Secret::Tell(trap.id)) {
            trap.tell.clear();
        } else if !run.shows(Secret::Trap(trap.id)) {
            trap.name.clear();
        }
    }
}

/// Returns as much of a room's oddity as players can see: how it looks, if it is a bystander.
fn scramble_oddity(room: &Room, run: &Run) -> Option<Oddity> {
    let oddity = room.oddity.clone()?;
    let is_in_sight = oddity.person && run.shows(Secret::Bystanders(room.number));
    is_in_sight.then(|| Oddity {
        name: "Other".into(),
        text: "Other.".into(),
        ..oddity
    })
}

/// A creature that is somebody keeps its look, which is shown with it.
fn scramble_story(mut story: Story, run: &Run) -> Story {
    // What the party has learnt of the leader's weakness is offered to it in a fight.
    let mut facts = story.facts.clone();
    facts.retain(|fact| run.knows(&story, &fact.id));
    let person = |who: Person| {
        let seen = Person {
            id: who.id,
            serial: who.serial,
            glimpse: who.glimpse,
            ..Person::default()
        };
        if run.shows(Secret::Person(who.serial)) {
            Person {
                name: who.name,
                short_name: who.short_name,
                room: who.room,
                at: who.at,
                ..seen
            }
        } else if who.at.is_some() && run.shows(Secret::Bystanders(who.room)) {
            Person {
                room: who.room,
                at: who.at,
                ..seen
            }
        } else {
            seen
        }
    };
    story
        .things
        .retain(|thing| run.shows(Secret::Thing(thing.serial)));
    story
        .clues
        .retain(|clue| run.shows(Secret::Clue(clue.serial)));
    let mut mechanisms = Vec::new();
    for mechanism in story.mechanisms {
        if run.shows(Secret::Workings(mechanism.serial)) {
            mechanisms.push(Mechanism {
                serial: mechanism.serial,
                name: mechanism.name,
                room: mechanism.room,
                hint: mechanism.hint,
                ..Mechanism::default()
            });
        }
    }
    // A side's look is how its members are described to the players.
    let side = |side: Side| Side {
        rooms: side
            .rooms
            .into_iter()
            .filter(|&room| run.has_seen(room))
            .collect(),
        look: side.look,
        ..Side::default()
    };
    let sides = story.sides.into_iter().filter(|side| side.look.is_some());
    Story {
        mechanisms,
        sides: sides.map(side).collect(),
        people: story.people.into_iter().map(person).collect(),
        things: story
            .things
            .into_iter()
            .map(|thing| Thing {
                text: "".into(),
                ..thing
            })
            .collect(),
        clues: story.clues,
        facts,
        ..Story::default()
    }
}

/// Plays the first round of a fight in a room that has been seen, and records its events in the run.
/// Only the creatures act, so that each character has its whole turn left to choose from.
fn fight_in(dungeon: &Dungeon, run: &mut Run) -> Option<Skirmish> {
    let before = run.clone();
    let as_left = before.dungeon_as_left(dungeon);
    let mut rooms = as_left.rooms();
    let room = rooms.find(|room| run.has_seen(room.number) && !room.monsters.is_empty())?;
    let fight = Fight::in_room(room.number, None);
    let mut battle = Battle::new(&CONTENT, &as_left, &before, fight, party()).unwrap();
    let die = &mut |sides: u32| sides.div_ceil(2);
    battle.begin(None, die).unwrap();
    battle.join(Some(1), "Mira", 40).unwrap();
    battle.perform(&Command::NextTurn, die).unwrap();
    while battle.fight.round == 1 {
        let command = match battle.fight.turn.clone() {
            Some(who) if who.ends_with(char::is_numeric) => Command::PlayTurn { who },
            _ => Command::NextTurn,
        };
        battle.perform(&command, die).unwrap();
    }
    run.extend(battle.events);
    Some(Skirmish {
        fight: battle.fight,
        party: battle.party,
    })
}

/// Changes the DCs and the dice of an effect. The rest of it decides what players are offered.
fn scramble_effect(effect: &mut Effect) {
    for check in effect.check.iter_mut().chain(&mut effect.climb) {
        check.dc = 30;
    }
    if let Some(save) = &mut effect.save {
        save.dc = 30;
    }
    for damage in &mut effect.damage {
        damage.dice = "9d12".parse().unwrap();
    }
}

fn scramble_fight(fight: &mut Fight) {
    fight.fighters.retain(|fighter| !fighter.is_hidden());
    fight.log.retain(|entry| !entry.is_secret);
    for foe in fight
        .fighters
        .iter_mut()
        .filter_map(|fighter| fighter.foe.as_mut())
    {
        // Players see a creature's portrait, so it becomes another kind that has the same one.
        let portrait = |name: &str| CONTENT.portrait_for_players(name, CONTENT.bestiary.get(name));
        let mut others = CONTENT
            .bestiary
            .keys()
            .filter(|&name| *name != foe.stat_block);
        if let Some(other) = others.find(|name| portrait(name) == portrait(&foe.stat_block)) {
            foe.stat_block = other.clone();
        }
        (foe.hp, foe.most_hp) = (2 * foe.hp, 2 * foe.most_hp);
    }
}

/// Works every mechanism of a dungeon where the party cannot see it, or anything that it changes.
fn work_mechanisms_unseen(dungeon: &Dungeon, run: &mut Run) {
    let party = run.party.take();
    for mechanism in &dungeon.story().mechanisms {
        let work = StoryAction::Work(mechanism.serial);
        run.extend(run.events_of_action(dungeon, work, Vec::new()).unwrap());
    }
    run.party = party;
}

/// Changes or removes all that has not been revealed, judging by the record of reveals alone.
fn scramble(mut dungeon: Dungeon, run: &Run) -> Dungeon {
    let is_seen = |room: &u16| run.has_seen(*room);
    // A quarry's sign is read aloud in the party's own room, and in no other.
    if let Some(party) = run.party {
        let changed = CONTENT.dungeon_as_changed(&dungeon, run, Witness::Players);
        let description = changed.room(party).unwrap().description.clone();
        dungeon.room_mut(party).unwrap().description = description;
    }
    (dungeon.seed, dungeon.hook, dungeon.tagline, dungeon.goal) =
        ("other".into(), "Other.".into(), "Other".into(), 1);
    (dungeon.inhabitants, dungeon.wandering, dungeon.stat_blocks) = Default::default();
    dungeon.story = dungeon.story.map(|story| scramble_story(story, run));
    (dungeon.options.plot, dungeon.options.tone) = Default::default();
    (
        dungeon.options.rooms,
        dungeon.options.floors,
        dungeon.options.party_level,
        dungeon.options.faction,
    ) = (99, 5, 20, "other".into());
    let has_side_looks = !dungeon.story().sides.is_empty();
    for floor in &mut dungeon.floors {
        let hidden_doors: Vec<_> = floor
            .doors
            .iter()
            .filter(|door| door.kind == DoorKind::Secret && !run.shows(Secret::Door(door.id)))
            .map(|door| door.at)
            .collect();
        let known_locks: Vec<_> = floor
            .doors
            .iter()
            .filter(|door| run.shows(Secret::Lock(door.id)))
            .map(|door| door.at)
            .collect();
        let seen_squares: Vec<_> = floor
            .rooms
            .iter()
            .filter(|room| is_seen(&room.number))
            .flat_map(|room| room.squares.clone())
            .collect();
        let is_visible_mouth = |at: &crate::util::geometry::Square| {
            !hidden_doors.contains(at)
                && at
                    .neighbours()
                    .iter()
                    .any(|next| seen_squares.contains(next))
        };
        let is_walked = |passage: &Passage| {
            // What shows of a junction that is partly walked has a test of its own, beside the view.
            let arms = passage
                .rooms
                .iter()
                .filter(|room| is_seen(room) || run.shows(Secret::Arm(passage.id, **room)));
            run.shows(Secret::Passage(passage.id))
                || passage
                    .traps
                    .iter()
                    .any(|trap| run.shows(Secret::Tell(trap.id)))
                || known_locks.iter().any(|at| passage.squares.contains(at))
                || passage.is_junction() && arms.count() > 1
                || passage.rooms.iter().all(is_seen)
                    && !passage.squares.iter().any(|at| hidden_doors.contains(at))
        };
        let kept_rooms: Vec<u16> = floor
            .passages
            .iter()
            .filter(|passage| is_walked(passage))
            .flat_map(|passage| passage.rooms.clone())
            .collect();
        for passage in &mut floor.passages {
            scramble_traps(&mut passage.traps, run);
        }
        // Of a passage that nobody has walked, only the mouths are left: one a room, leading nowhere known.
        let (walked, unwalked): (Vec<Passage>, Vec<Passage>) =
            floor.passages.drain(..).partition(is_walked);
        let mouths = unwalked.iter().flat_map(|passage| {
            floor
                .rooms
                .iter()
                .filter(|room| is_seen(&room.number))
                .map(move |room| (passage, room))
        });
        let mouths = mouths.map(|(passage, room)| {
            let touches = |at: &crate::util::geometry::Square| {
                at.neighbours()
                    .iter()
                    .any(|next| room.squares.contains(next))
            };
            let squares = passage
                .squares
                .iter()
                .copied()
                .filter(|at| is_visible_mouth(at) && touches(at))
                .collect();
            Passage {
                rooms: vec![room.number, 999],
                squares,
                ..passage.clone()
            }
        });
        floor.passages = mouths
            .filter(|passage| !passage.squares.is_empty())
            .chain(walked)
            .rev()
            .collect();
        let is_kept = |at: &crate::util::geometry::Square| {
            seen_squares.contains(at)
                || floor
                    .passages
                    .iter()
                    .any(|passage| passage.squares.contains(at))
        };
        floor.doors.retain(|door| is_kept(&door.at));
        for terrain in &mut floor.terrain {
            (terrain.rule, terrain.buried) = Default::default();
            scramble_effect(&mut terrain.does);
            terrain.squares.retain(is_kept);
            terrain.crossings.retain(is_kept);
        }
        for door in floor.doors.iter_mut().filter(|door| {
            matches!(
                door.kind,
                DoorKind::Door | DoorKind::Locked | DoorKind::Stuck
            ) && !known_locks.contains(&door.at)
        }) {
            (door.kind, door.dc, door.key_room) = (
                if door.kind == DoorKind::Door {
                    DoorKind::Locked
                } else {
                    DoorKind::Door
                },
                Some(30),
                Some(1),
            );
        }
        floor
            .rooms
            .retain(|room| is_seen(&room.number) || kept_rooms.contains(&room.number));
        for room in &mut floor.rooms {
            room.oddity = scramble_oddity(room, run);
            (room.encounter, room.activity, room.function, room.notes) = Default::default();
            (room.district, room.sign, room.tactics, room.plan) = Default::default();
            scramble_traps(&mut room.traps, run);
            // The party knows of a person whom it has beaten, even one that it was never shown.
            room.monsters.retain(|monster| {
                run.shows(Secret::Creature(monster.id))
                    || (monster.is_named() && run.has_spent(monster.id))
            });
            // Those who came out of hiding after the rest were seen to, and got their letters last.
            let came_together = room.monsters.iter().map(|one| one.lurks).all_equal();
            room.monsters.iter_mut().for_each(|monster| {
                monster.leader = false;
                monster.stray ^= !has_side_looks;
                monster.lurks ^= came_together;
            });
            room.treasure
                .retain(|treasure| run.shows(Secret::Loot(treasure.id)));
            room.treasure.iter_mut().for_each(|treasure| {
                (treasure.place, treasure.find, treasure.opens) = Default::default()
            });
            for piece in &mut room.furniture {
                piece.use_in_play.clear();
                scramble_effect(&mut piece.does);
            }
            if !is_seen(&room.number) {
                (room.name, room.description, room.furniture, room.outline) = Default::default();
            }
        }
    }
    let deepest = dungeon
        .floors
        .iter()
        .rposition(|floor| floor.rooms.iter().any(|room| is_seen(&room.number)));
    dungeon.floors.truncate(deepest.unwrap() + 1);
    dungeon
}

/// Removes the words that only the GM reads. Unless the party `is_witness` to a deed, it removes the
/// names of all who could have a part in it too.
fn scramble_for_news(mut dungeon: Dungeon, run: &Run, is_witness: bool) -> Dungeon {
    for room in dungeon.rooms_mut() {
        (room.name, room.description) = Default::default();
    }
    let Some(story) = &mut dungeon.story else {
        return dungeon;
    };
    (story.history, story.truth, story.peace) = Default::default();
    for person in &mut story.people {
        (person.role, person.doing, person.wants, person.yields) = Default::default();
        if !is_witness {
            (person.name, person.short_name) = Default::default();
        }
    }
    for thing in &mut story.things {
        thing.text = "".into();
        if !is_witness {
            thing.name.clear();
        }
    }
    for mechanism in &mut story.mechanisms {
        (mechanism.text, mechanism.hint) = Default::default();
        if !is_witness {
            (mechanism.name, mechanism.report) = Default::default();
        }
        for change in &mut mechanism.changes {
            if run.party != Some(change.room) {
                change.after.clear();
            }
        }
    }
    dungeon
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..cases(24) })]

    #[test]
    fn nothing_that_players_get_depends_on_what_is_hidden(request in requests(10), salt: u32) {
        let (dungeon, mut run) = half_played(&request, salt);
        let mut skirmish = fight_in(&dungeon, &mut run);
        work_mechanisms_unseen(&dungeon, &mut run);
        let before = all_that_players_get(&dungeon, &run, skirmish.as_ref());
        if let Some(skirmish) = &mut skirmish {
            scramble_fight(&mut skirmish.fight);
        }
        let after = all_that_players_get(&scramble(dungeon, &run), &run, skirmish.as_ref());
        for (before, after) in before.iter().zip(&after) {
            prop_assert!(before == after, "{:.1500}\nbecame\n{:.1500}", String::from_utf8_lossy(before), String::from_utf8_lossy(after));
        }
        prop_assert_eq!(before.len(), after.len());
    }

    #[test]
    fn the_news_of_a_deed_has_none_of_the_gms_words_nor_of_another_room(request in requests(10), salt: u32) {
        let (dungeon, run) = half_played(&request, salt);
        for room in dungeon.rooms() {
            for action in run.story_actions(&dungeon, room.number) {
                // An accusation names its suspect, wherever they are.
                let is_witnessed = run.party == Some(room.number) || matches!(action, StoryAction::Accuse(_));
                let scrambled = scramble_for_news(dungeon.clone(), &run, is_witnessed);
                let events = run.events_of_action(&dungeon, action, Vec::new()).unwrap_or_default();
                let news_in = |dungeon| story_news(dungeon, &run, action, &events);
                prop_assert_eq!(news_in(&dungeon), news_in(&scrambled), "{:?}", action);
            }
        }
    }
}

#[test]
fn a_sprung_traps_post_does_not_depend_on_its_rules_or_its_dcs() {
    let dungeon = make("traps", Default::default());
    let mut traps: Vec<Trap> = Vec::new();
    for floor in &dungeon.floors {
        traps.extend(floor.rooms.iter().flat_map(|room| room.traps.clone()));
        traps.extend(floor.passages.iter().flat_map(|way| way.traps.clone()));
    }
    assert!(!traps.is_empty());
    let listing = saved(dungeon, Run::default()).listing;
    let character = party().remove(0);
    for trap in traps {
        let targets = [character.as_target()];
        let rolled = resolve(&trap.does, &Source::default(), &targets, &mut |_| 1);
        let post_of = |trap: Trap| {
            let victim = TrapVictim {
                character: character.clone(),
                impact: rolled.impacts[0].clone(),
            };
            let sprung = SprungTrap {
                listing: listing.clone(),
                room: 1,
                trap,
                victims: vec![victim],
                at_worst: None,
                undo: PartyUndoId(1),
                expected: None,
            };
            traps::for_players(&sprung).into_request().0
        };
        let mut scrambled = trap.clone();
        scrambled.clear_rules();
        scrambled.does = trap.does.clone();
        scramble_effect(&mut scrambled.does);
        assert_eq!(post_of(trap), post_of(scrambled));
    }
}
