//! Cards and overviews are whole, and yet fit a phone.

use itertools::Itertools;

use super::secrecy::party;
use super::{context, saved};
use crate::bot::replies::card_controls::with_controls;
use crate::bot::replies::room_things::things_in;
use crate::bot::replies::rooms::written_out;
use crate::bot::replies::{Reply, overview};
use crate::generate::DungeonRequest;
use crate::model::dungeon::{Boon, Dungeon, FurnitureGroup, Person, Room, StoryShape, square_name};
use crate::model::effect::Condition;
use crate::model::run::{self, Ending, Event, Harm, Mark, Run, Secret, Victim, Witness, Working};
use crate::model::time::Minutes;
use crate::output::key::{self, Card, Situation};
use crate::testing::{CONTENT, gm_view, in_theme, make, players_view, themes};
use crate::util::geometry::Square;
use crate::util::text;
use crate::view::{Recap, concealed_in};

/// Returns thirty dungeons of every theme and layout, and of many sizes and levels.
fn dungeons() -> Vec<Dungeon> {
    let mut dungeons = Vec::new();
    for (seed, theme) in (0..30).zip(themes().iter().cycle()) {
        let request = DungeonRequest {
            rooms: Some([12, 12, 12, 3, 30][seed % 5]),
            party_level: Some(1 + seed as i64 % 20),
            layout: Some("any".into()),
            ..in_theme(theme)
        };
        dungeons.push(make(seed, request));
    }
    dungeons
}

/// Returns the Markdown of each page of a GM's card in a run, which has a party once it has begun.
fn gm_pages(dungeon: &Dungeon, room: &Room, run: &Run) -> Vec<String> {
    let mut party = party();
    party.retain(|_| run.party.is_some());
    let deeds = key::deeds(&CONTENT, dungeon, room, run);
    let now = key::story_now(dungeon, run, room.number);
    let situation = Situation {
        progress: deeds.into_iter().chain(now).collect(),
        noticed: key::who_notices(&party, &concealed_in(&CONTENT, dungeon, room, run)),
    };
    let card = Card::for_gm_in_chat(&CONTENT, dungeon, room, &situation);
    let (_, _, count) = written_out(&card).into_page(0);
    (0..count)
        .map(|page| written_out(&card).into_page(page).0)
        .collect()
}

/// Returns the card that `/room` gives before play has begun.
fn gm_card(dungeon: &Dungeon, room: &Room) -> String {
    gm_pages(dungeon, room, &Run::default()).join("\n")
}

fn entered(dungeon: &Dungeon, room: &Room) -> Run {
    Run::from_iter(run::entering_events(dungeon, room))
}

#[test]
fn a_card_counts_all_its_furniture_and_fits_a_phone() {
    let mut lengths = [Vec::new(), Vec::new()];
    let mut with_three_uses = 0;
    for dungeon in dungeons() {
        for room in dungeon.rooms() {
            let card = gm_card(&dungeon, room);
            let list = card
                .lines()
                .find_map(|line| line.strip_prefix("**Furniture:** "));
            let listed: Vec<&str> = list
                .unwrap_or_default()
                .trim_end_matches('.')
                .split(", ")
                .collect();
            for group in FurnitureGroup::all(&room.furniture) {
                let name = group.name().to_lowercase();
                let counted = match group.pieces.len() {
                    1 => name,
                    count => format!("{count} {name}"),
                };
                assert!(listed.contains(&counted.as_str()), "no {counted} in {card}");
            }
            let facts = card.lines().next().unwrap();
            let may_pay = card.contains("**Treasure.**") || room.oddity.is_some();
            assert_eq!(facts.ends_with("no treasure"), !may_pay, "{card}");
            let in_play = gm_pages(&dungeon, room, &entered(&dungeon, room));
            for page in &in_play {
                assert!(text::length(page) <= 2000, "{page}");
            }
            for exit in card.lines().filter(|line| line.contains(" → ")) {
                let (heading, _) = exit.split_once(":**").unwrap_or_default();
                assert!(in_play[0].contains(heading), "{heading} is not on page 1");
            }
            lengths[0].push(text::length(&card));
            lengths[1].push(text::length(&in_play.join("\n")));
            with_three_uses += usize::from(has_every_use(room, &in_play.join("\n")));
        }
    }
    for lengths in &mut lengths {
        lengths.sort_unstable();
    }
    let medians = lengths.each_ref().map(|all| all[all.len() / 2]);
    let count = lengths[0].len();
    let paged = lengths
        .each_ref()
        .map(|all| all.iter().filter(|&&length| length > 2000).count());
    println!("Of {count} cards before play and in it: medians {medians:?}, paged {paged:?}");
    println!("In play, {with_three_uses} spell out three uses");
    assert!(medians.iter().all(|&median| median < 1200));
    assert!(paged[0] * 50 < count, "too many need a second page");
    assert!(with_three_uses * 2 > count);
}

/// Returns whether a card spells out three uses of furniture, or all of them if the room has fewer.
fn has_every_use(room: &Room, card: &str) -> bool {
    let groups = FurnitureGroup::all(&room.furniture);
    let is_spelt_out =
        |group: &&FurnitureGroup| card.contains(&format!("\n{}: ", group.pieces[0].name));
    groups.iter().filter(is_spelt_out).count() >= groups.len().min(3)
}

#[test]
fn every_piece_that_could_hold_something_says_what_it_does_hold() {
    const MUST_SAY: [&str; 8] = [
        "barrel",
        "bookshelf",
        "chest",
        "crate",
        "pedestal",
        "shelves",
        "statue",
        "tapestry",
    ];
    for kind in CONTENT.contents.keys() {
        assert!(CONTENT.pieces.contains_key(kind), "{kind}");
    }
    let barrel = &CONTENT.contents["barrel"];
    let inside = |is_disused| barrel.of_piece(Square::default(), "Of herring.", is_disused);
    assert_eq!(inside(false).unwrap(), "salt herring");
    assert!(inside(true).unwrap().starts_with("a dry crust"));

    let mut pinpointed = 0;
    for dungeon in dungeons() {
        for room in dungeon.rooms() {
            let section = key::furniture_in_full(&CONTENT, &dungeon, room);
            let lines = section.into_iter().flat_map(|section| section.lines);
            for (group, line) in FurnitureGroup::all(&room.furniture).iter().zip(lines) {
                let piece = group.pieces[0];
                let words = line.words();
                if MUST_SAY.contains(&piece.kind.as_str()) {
                    let only_use = format!("· {}.", text::capitalised(&piece.use_in_play));
                    assert!(!words.ends_with(&only_use), "{words}");
                }
                let mut holders = room.treasure.iter().filter_map(|it| room.piece_holding(it));
                if let Some(holder) = holders.find(|holder| holder.kind == piece.kind)
                    && group.pieces.len() > 1
                {
                    let square = square_name(room.bounds(), holder.at);
                    assert!(
                        words.contains(&format!("{square}, see the card")),
                        "{words}"
                    );
                    assert!(gm_card(&dungeon, room).contains(&format!("(at {square}")));
                    pinpointed += 1;
                }
            }
        }
    }
    assert!(pinpointed > 0);
}

#[test]
fn a_pictures_key_has_only_the_marks_that_are_on_it() {
    let dungeon = make("marks", DungeonRequest::default());
    let view = gm_view(&dungeon);
    for room in view.rooms() {
        let lines = key::picture_marks(room).into_iter().flat_map(|it| it.lines);
        let words = lines.map(|line| line.words()).join(" ");
        assert_eq!(words.contains("Triangle"), !room.traps.is_empty());
        assert_eq!(words.contains("Gold star"), room.objective.is_some());
        assert_eq!(words.contains("Purple star"), room.oddity.is_some());
    }
}

#[test]
fn a_card_spells_out_what_the_party_must_know_and_names_no_door_twice() {
    let mut facts = 0;
    for dungeon in dungeons() {
        for room in dungeon.rooms() {
            let card = gm_card(&dungeon, room);
            assert!(!card.contains("door, door"), "{card}");
            if card.contains("know the twist") {
                assert!(card.contains("**Twist.**"), "{card}");
                facts += 1;
            }
        }
    }
    assert!(facts > 0);
}

#[test]
fn a_card_says_who_the_absent_are_where_lurkers_hide_and_names_exits_as_its_menu_does() {
    let (mut chiefs, mut lurkers, mut doors) = (0, 0, 0);
    for dungeon in dungeons() {
        for room in dungeon.rooms() {
            let card = gm_card(&dungeon, room);
            let line = |label| card.lines().find(|line| line.starts_with(label));
            for person in &dungeon.story().people {
                if card.contains(&format!("Loyal to {}.", person.short_name))
                    && person.room != room.number
                {
                    let name = text::capitalised(&person.short_name);
                    let entry = format!("{name} ({}), ", person.room);
                    assert!(line("**Elsewhere:**").unwrap().contains(&entry), "{card}");
                    chiefs += 1;
                }
            }
            for lurker in room.monsters.iter().filter(|monster| monster.lurks) {
                let hidden = line("**Hidden:**").unwrap();
                assert!(hidden.contains("(Perception "), "{hidden}");
                assert!(hidden.contains(&square_name(room.bounds(), lurker.at)));
                lurkers += 1;
            }
            for door in run::doors_and_traps(&dungeon, room) {
                if let Some((_, exit)) = door.label.split_once(", ") {
                    let exit = text::capitalised(exit.trim_end_matches(", further along"));
                    assert!(card.contains(&format!("**{exit}:**")), "{exit} in {card}");
                    doors += 1;
                }
            }
        }
    }
    assert!(chiefs > 0 && lurkers > 0 && doors > 0);
}

#[test]
fn a_clue_gives_players_the_number_of_no_room_that_they_have_not_seen() {
    let mut numbered = 0;
    for dungeon in dungeons() {
        for clue in &dungeon.story().clues {
            let (room, secret) = (clue.room, Secret::Clue(clue.serial));
            let mut run = Run::from_iter([Event::room_shown(room), Event::Shown { room, secret }]);
            run.extend(CONTENT.missing_earnings(&dungeon, &run));
            let view = players_view(&dungeon, &run);
            let recap = Recap::new(&CONTENT, &dungeon, &run, false);
            let told = [&view.room(room).unwrap().handouts[0], &recap.learnt[0]];
            for other in dungeon.rooms().filter(|other| other.number != room) {
                let number = format!("({})", other.number);
                numbered += usize::from(clue.text.contains(&number));
                assert!(told.iter().all(|it| !it.text.contains(&number)), "{told:?}");
            }
        }
    }
    assert!(numbered > 0);
}

#[test]
fn a_beaten_person_is_named_once_the_adventure_has_ended() {
    let dungeon = make("named", DungeonRequest::default());
    let lair = dungeon.room(dungeon.goal).unwrap();
    let mut run = entered(&dungeon, lair);
    run.extend(Mark::Cleared.events(&dungeon, lair, &run));
    run.extend(CONTENT.missing_earnings(&dungeon, &run));
    let name = text::capitalised(&dungeon.story().person(Person::LEADER).unwrap().name);
    let is_named = |run: &Run| {
        let recap = Recap::new(&CONTENT, &dungeon, run, false);
        recap.beaten.contains(&name)
    };
    assert!(!is_named(&run));
    let noun = &dungeon.story().person(Person::LEADER).unwrap().glimpse.noun;
    let beaten = Recap::new(&CONTENT, &dungeon, &run, false).beaten;
    assert!(
        noun.is_empty() || beaten.contains(&format!("the {noun}")),
        "{beaten}"
    );
    run.ending = Some(Ending::default());
    assert!(is_named(&run));
}

#[test]
fn a_patrol_that_is_put_to_sleep_stays_and_then_takes_up_its_round() {
    let request = DungeonRequest {
        shape: Some(StoryShape::Heist),
        ..DungeonRequest::default()
    };
    let dungeon = make("sleep", request);
    let awake = Run::default();
    let patrol = awake.roamers(&dungeon).unwrap();
    let mut asleep = Run::default();
    asleep.story.workings.push(Working {
        harms: vec![Harm {
            victim: Victim::Creature(patrol.monsters[0].id),
            damage: 0,
            conditions: vec![Condition::Unconscious],
            until: Minutes(30),
            is_fatal: false,
        }],
        ..Working::default()
    });
    let room_after = |run: &Run, time| run.next_room_of(dungeon.story(), &patrol, Minutes(time));
    assert_ne!(room_after(&awake, 10), patrol.room);
    for time in [10, 20, 30] {
        assert_eq!(room_after(&asleep, time), patrol.room);
        assert_eq!(room_after(&asleep, time + 30), room_after(&awake, time));
    }
}

#[test]
fn a_card_says_whether_nameless_monsters_can_be_talked_past() {
    let mut dungeon = make("talk", DungeonRequest::default());
    let is_nameless = |room: &&Room| {
        !room.monsters.is_empty() && room.monsters.iter().all(|monster| !monster.is_named())
    };
    let number = dungeon.rooms().find(is_nameless).unwrap().number;
    for (creature, words) in [
        ("Bandit", "Persuasion 15 to pass, or a fight."),
        ("Wolf", "Talk is no use."),
    ] {
        for monster in &mut dungeon.room_mut(number).unwrap().monsters {
            monster.stat_block = creature.into();
        }
        let card = gm_card(&dungeon, dungeon.room(number).unwrap());
        assert!(card.contains(words), "{card}");
    }
}

#[test]
fn a_companion_is_seen_in_the_next_room_but_not_described_again() {
    let joins = |person: &&Person| person.at.is_some() && person.gives.contains(&Boon::Joins);
    let mut dungeons = (0..100).map(|seed| make(seed, DungeonRequest::default()));
    let dungeon = dungeons
        .find(|dungeon| dungeon.story().people.iter().any(|person| joins(&person)))
        .unwrap();
    let story = dungeon.story();
    let person = story.people.iter().find(joins).unwrap();
    let mut rooms = dungeon.rooms();
    let is_empty =
        |room: &&Room| room.oddity.is_none() && story.people_in(room.number).count() == 0;
    let next = rooms.find(is_empty).unwrap().number;

    let mut run = Run::default();
    run.story.satisfied.insert(person.id.clone());
    assert!(run.holds(story, &person.id));
    let walk = run.events_of_entering(&dungeon, next, false);
    run.extend(CONTENT.with_consequences(&dungeon, &run, walk));

    let view = players_view(&dungeon, &run);
    let seen = view.room(next).unwrap();
    let name = text::capitalised(&person.short_name);
    assert!(seen.creatures.iter().any(|token| token.name == name));
    let changed = CONTENT.dungeon_as_changed(&dungeon, &run, Witness::Gm);
    let room = changed.room(next).unwrap();
    let for_players = written_out(&Card::for_players(&view, seen)).into_page(0).0;
    for card in [for_players, gm_card(&changed, room)] {
        assert!(!card.contains(&person.glimpse.sight), "{card}");
        assert!(card.contains(&text::capitalised(&person.name)), "{card}");
    }
    let things = things_in(&saved(changed.clone().into_owned(), run.clone()), room);
    assert!(things.iter().all(|thing| thing.name != "Bystanders"));
}

#[test]
fn the_partys_room_has_four_rows_of_controls_and_no_two_entries_alike() {
    for dungeon in dungeons().into_iter().take(8) {
        let mut saved = saved(dungeon.clone(), Run::default());
        for room in dungeon.rooms() {
            saved.run = entered(&dungeon, room);
            let reply = with_controls(Reply::default(), &CONTENT, &saved, room, Vec::new());
            let message = reply.into_request().0;
            let rows = message["components"].as_array().unwrap();
            assert!(rows.len() <= 4, "{message}");
            for row in rows {
                let entries = row["components"][0]["options"].as_array();
                for field in ["label", "value"] {
                    let mut texts = entries.into_iter().flatten().map(|one| one[field].as_str());
                    assert!(texts.all_unique(), "{row}");
                }
            }
        }
    }
}

#[test]
fn players_see_who_is_in_plain_sight_and_no_two_exits_alike() {
    let mut lurkers = 0;
    for dungeon in dungeons() {
        let whole = gm_view(&dungeon);
        for room in dungeon.rooms() {
            let view = players_view(&dungeon, &entered(&dungeon, room));
            let seen = view.room(room.number).unwrap();
            let card = written_out(&Card::for_players(&view, seen)).into_page(0).0;

            let hidden = room.monsters.iter().filter(|one| one.lurks).count();
            let tokens = seen.creatures.iter().filter(|one| one.name == "Creature");
            assert_eq!(tokens.count(), room.monsters.len() - hidden);
            assert_eq!(gm_card(&dungeon, room).contains("**Hidden:**"), hidden > 0);
            lurkers += hidden;
            for token in &seen.creatures {
                let mut for_gm = whole.room(room.number).unwrap().creatures.iter();
                assert!(for_gm.any(|it| it.space == token.space && it.label == token.label));
            }

            for person in dungeon.story().people_in(room.number) {
                let place = card.find(&person.glimpse.sight).expect(&card);
                assert!(
                    card[..place]
                        .lines()
                        .skip(1)
                        .all(|line| line.starts_with("> **"))
                );
                assert!(!card.contains(&format!("**{}:", person.name)), "{card}");
            }
            let exits = card.split("### Exits").nth(1).unwrap_or_default();
            assert!(exits.lines().all_unique(), "{card}");
        }
    }
    assert!(lurkers > 0);
}

#[test]
fn an_overview_has_under_200_words_and_ends_with_its_map() {
    for seed in 0..6 {
        let dungeon = make(seed, DungeonRequest::default());
        let reply = overview(&context(), &saved(dungeon, Run::default()), 0);
        let message = reply.into_request().0;
        let [embed] = message["embeds"].as_array().unwrap().as_slice() else {
            panic!("{message}");
        };
        let texts = [
            &embed["title"],
            &embed["description"],
            &embed["footer"]["text"],
        ];
        let words = texts.map(|text| text.as_str().unwrap()).join(" ");
        assert!(words.split_whitespace().count() < 200, "{words}");
        assert_eq!(embed["image"]["url"], "attachment://map.png");
    }
}
