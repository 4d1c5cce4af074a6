use std::collections::BTreeSet;

use strum::VariantArray;

use super::*;
use crate::generate::DungeonRequest;
use crate::generate::checks::soundness;
use crate::model::dungeon::{ClueKind, Fact, Layout, Mount, Tone};
use crate::model::rules::Grade;
use crate::model::run::Run;
use crate::output::export::{Format, Order, export};
use crate::testing::{CONTENT, in_theme, make, themes};
use crate::util::text;

trait Words {
    fn words(&self) -> &str;
}

impl Words for String {
    fn words(&self) -> &str {
        self
    }
}

impl Words for Toned {
    fn words(&self) -> &str {
        &self.text
    }
}

#[track_caller]
fn uses_only<'a>(allowed: &[&str], texts: impl IntoIterator<Item = &'a (impl Words + 'a)>) {
    for template in texts.into_iter().map(Words::words) {
        let filled = text::fill(template, |name| {
            allowed.contains(&name).then(|| "x".to_owned())
        });
        assert!(
            !filled.contains(['{', '}']) && !filled.contains("  ") && !filled.is_empty(),
            "{template}"
        );
    }
}

#[track_caller]
fn are_clauses<'a>(texts: impl IntoIterator<Item = &'a (impl Words + 'a)>) {
    for clause in texts.into_iter().map(Words::words) {
        assert!(
            !clause.ends_with('.')
                && !clause.starts_with(char::is_uppercase)
                && !clause.contains(';'),
            "{clause}"
        );
    }
}

#[test]
fn themes_are_complete_and_name_only_what_exists() {
    for (id, theme) in &CONTENT.themes {
        assert!(
            theme.required.len() == 5
                && theme.functions.len() >= if id == "lair" { 20 } else { 15 },
            "{id}"
        );
        let named = theme
            .required
            .iter()
            .chain([&theme.entrance])
            .chain(theme.functions.iter().flat_map(|function| &function.beside));
        named.for_each(|name| assert!(theme.function(name).is_some(), "{id}: {name}"));
        assert_eq!(
            (
                CONTENT.pieces[&theme.screen].body,
                CONTENT.pieces[&theme.support].body
            ),
            (PieceBody::Hung, PieceBody::Solid)
        );
        theme
            .fillers
            .iter()
            .for_each(|piece| assert!(CONTENT.pieces.contains_key(piece), "{id}: {piece}"));
        uses_only(
            &theme.words.keys().map(String::as_str).collect::<Vec<_>>(),
            &theme.titles,
        );
        are_clauses(&theme.senses);
        for function in &theme.functions {
            uses_only(&[], function.openers.iter().chain(&function.senses));
            uses_only(&[], function.names.iter().chain(&function.signs));
            are_clauses(&function.senses);
            assert!(function.furniture[0].signature, "{id}: {}", function.id);
            for (index, rule) in function.furniture.iter().enumerate() {
                let needs_anchor = matches!(
                    rule.place,
                    Arrangement::Around
                        | Arrangement::Front
                        | Arrangement::Flank
                        | Arrangement::Beside
                        | Arrangement::Under
                );
                let is_earlier = |piece: &String| {
                    function.furniture[..index]
                        .iter()
                        .any(|rule| rule.piece == *piece)
                };
                let has_anchor = rule.of.iter().any(is_earlier);
                let is_sound = CONTENT.pieces.contains_key(&rule.piece)
                    && rule.count[0] <= rule.count[1]
                    && needs_anchor == has_anchor
                    && rule.unless.iter().all(is_earlier);
                assert!(is_sound, "{id}: {}: {rule:?}", function.id);
            }
        }
    }
}

#[test]
fn motifs_name_what_exists_and_draw_each_of_their_rooms() {
    for (id, theme) in &CONTENT.themes {
        for part in [MotifPart::Gate, MotifPart::Heart, MotifPart::Wing] {
            assert!(
                theme
                    .motifs
                    .iter()
                    .filter(|motif| motif.part == part)
                    .count()
                    >= 3,
                "{id}: {part:?}"
            );
        }
        for motif in &theme.motifs {
            let drawn: BTreeSet<usize> = motif.plan.marks.iter().map(|mark| mark.room).collect();
            let is_sound = drawn.into_iter().eq(0..motif.rooms.len())
                && (1..=motif.rooms.len()).contains(&motif.least)
                && motif
                    .rooms
                    .iter()
                    .flatten()
                    .all(|function| theme.function(function).is_some())
                && motif
                    .fitting
                    .iter()
                    .all(|piece| CONTENT.pieces[piece].size.area() == 1);
            assert!(is_sound, "{id}: {}", motif.name);
        }
    }
}

#[test]
fn furniture_traps_and_oddities_are_well_formed() {
    for piece in CONTENT.pieces.values() {
        uses_only(&["where"], &piece.one);
        uses_only(&["where", "n"], &piece.many);
        uses_only(&["a"], &piece.stash);
        are_clauses(piece.one.iter().chain(&piece.many));
        assert!(
            !piece.one.is_empty() && !piece.many.is_empty() && !piece.use_in_play.is_empty(),
            "{}",
            piece.name
        );
    }
    assert!(
        CONTENT
            .traps
            .iter()
            .filter(|trap| trap.mount != Mount::Object)
            .count()
            >= 12
            && CONTENT.traps.len() >= 40
            && CONTENT.oddities.len() >= 40
    );
    for (trap, tier) in CONTENT
        .traps
        .iter()
        .flat_map(|trap| trap.tiers.iter().map(move |tier| (trap, tier)))
    {
        uses_only(
            &["0", "1", "2", "3"][..tier.len()],
            [
                &trap.tell.text,
                &trap.trigger,
                &trap.find,
                &trap.defeat,
                &trap.effect,
            ],
        );
    }
    let figures = "easy dc hard damage healing gold leader band want weakness goal_room secret_room key_room \
                   trap_room treasure_room";
    for oddity in CONTENT.oddities.iter() {
        uses_only(&figures.split(' ').collect::<Vec<_>>(), [&oddity.play]);
        uses_only(&[], [&oddity.sight]);
        assert!(
            oddity
                .piece
                .as_ref()
                .map_or(oddity.person, |piece| CONTENT.pieces[piece].size.area()
                    <= 4)
                && oddity.sight.text.contains(&oddity.noun)
                && oddity.play.matches("_room}").count() <= 1,
            "{}",
            oddity.name
        );
    }
    assert!(
        [
            &CONTENT.patterns.floor_traps,
            &CONTENT.patterns.wall_traps,
            &CONTENT.patterns.enemies
        ]
        .iter()
        .all(|layer| layer.len() >= 6)
            && CONTENT.warren_rooms.len() >= 6
    );
    let classes = CONTENT
        .descent_rooms
        .classes()
        .map(|(_, templates)| templates.len());
    assert!(
        classes
            .into_iter()
            .chain([
                CONTENT.descent_rooms.start.len(),
                CONTENT.descent_rooms.end.len()
            ])
            .all(|count| count >= 4)
    );
}

#[test]
fn every_theme_offers_a_choice_of_factions_to_every_party() {
    assert!(CONTENT.factions.len() >= 20);
    for faction in CONTENT.factions.values() {
        uses_only(&["leader", "band"], &faction.roaming);
        uses_only(
            &["leader", "band", "help"],
            faction.activities.iter().map(|activity| &activity.doing),
        );

        are_clauses(faction.activities.iter().flat_map(|activity| &activity.cue));
    }
    for (theme, level) in itertools::iproduct!(themes(), 1..=20) {
        let suited: Vec<&String> = CONTENT
            .factions
            .iter()
            .filter(|(_, faction)| faction.suits(level) && faction.themes.include(&theme))
            .map(|(id, _)| id)
            .collect();
        assert!(suited.len() >= 2, "{theme} at level {level}");
        let weakest = DungeonRequest {
            party_level: Some(level.into()),
            party_size: Some(1),
            difficulty: Some(Grade::Low),
            ..in_theme(&theme)
        };
        assert!(
            suited.contains(&&weakest.resolve(&CONTENT).unwrap().options.faction),
            "{theme} at level {level}"
        );
    }
}

#[test]
fn every_creature_that_is_named_has_figures_and_an_appearance() {
    let led = CONTENT.factions.values().flat_map(|faction| {
        faction
            .leaders
            .iter()
            .map(|leader| &leader.stat_block)
            .chain(&faction.troops)
            .chain(&faction.pets)
    });
    let people = CONTENT
        .stories
        .values()
        .chain(CONTENT.open_stories.values())
        .flat_map(|stories| &stories.all)
        .flat_map(|story_template| story_template.people.values());
    let told = people.flat_map(|who| who.stat_blocks.iter().chain(&who.followers));
    for name in led
        .chain(told)
        .chain(CONTENT.packs.iter().flat_map(|pack| &pack.stat_blocks))
    {
        assert!(
            CONTENT.bestiary.contains_key(name) && CONTENT.appearances.contains_key(name),
            "{name}"
        );
    }
}

#[test]
fn every_attack_of_the_srd_can_be_rolled_and_every_magic_treasure_looked_up() {
    assert_eq!(CONTENT.bestiary.len(), 330);
    for (name, block) in CONTENT.bestiary.iter() {
        let lines = block.rules().filter(|rule| {
            rule.split_once(": ")
                .unwrap()
                .1
                .split(',')
                .next()
                .unwrap()
                .ends_with(" to hit")
        });
        assert_eq!(lines.count(), block.attacks().count(), "{name}");
        assert!(
            block
                .attacks()
                .all(|attack| !attack.damage.is_empty() || attack.rider.starts_with("No damage")),
            "{name}"
        );
    }
    let magic = &CONTENT.treasure.magic;
    for item in [
        &magic.common,
        &magic.uncommon,
        &magic.rare,
        &magic.very_rare,
        &magic.legendary,
    ]
    .into_iter()
    .flatten()
    {
        assert_eq!(
            crate::output::key::magic_item(&CONTENT, item).len(),
            1 + usize::from(item.starts_with("Spell Scroll")),
            "{item}"
        );
    }
}

#[test]
fn every_shared_list_has_lines_for_both_tones() {
    let mut lists: Vec<&Vec<Toned>> = vec![
        &CONTENT.treasure.trinkets,
        &CONTENT.treasure.carried,
        &CONTENT.treasure.loose,
    ];
    lists.extend(
        CONTENT
            .treasure
            .valuables
            .iter()
            .chain(CONTENT.packs.iter().map(|pack| &pack.doing)),
    );
    lists.extend(
        CONTENT
            .pieces
            .values()
            .flat_map(|piece| [&piece.one, &piece.many]),
    );
    lists.extend(
        CONTENT
            .factions
            .values()
            .flat_map(|faction| [&faction.bands, &faction.leader_names, &faction.roaming]),
    );
    for theme in CONTENT.themes.values() {
        lists.extend(
            theme
                .functions
                .iter()
                .flat_map(|function| [&function.openers, &function.senses])
                .chain([&theme.senses]),
        );
    }
    for (list, &tone) in itertools::iproduct!(lists, Tone::VARIANTS) {
        assert!(list.iter().any(|line| line.suits(tone)), "{tone}: {list:?}");
    }
}

#[test]
fn every_story_can_be_cast_at_any_size_and_leaves_no_placeholder() {
    let (themes, mut nth) = (themes(), 0);
    for (id, faction) in CONTENT.factions.iter() {
        let stories = &CONTENT.stories[id].all;
        assert!(
            stories.len() >= 3
                && Tone::VARIANTS.iter().all(|&tone| stories
                    .iter()
                    .any(|story_template| story_template.tone == tone)),
            "{id}"
        );
        for story_template in stories {
            assert!(
                story_template.facts[0].kind == Fact::WEAKNESS
                    && story_template
                        .facts
                        .iter()
                        .all(|fact| fact.clues.len() == 3),
                "{id} {}",
                story_template.plot
            );
            let clues = story_template
                .facts
                .iter()
                .flat_map(|fact| &fact.clues)
                .filter(|clue| matches!(clue.medium, ClueKind::Seen | ClueKind::Written));
            let glimpses = clues
                .map(|clue| &clue.glimpse)
                .chain(story_template.people.values().map(|who| &who.glimpse));
            for glimpse in
                glimpses.chain(story_template.things.values().map(|thing| &thing.glimpse))
            {
                assert!(
                    !glimpse.noun.is_empty() && glimpse.sight.contains(&glimpse.noun),
                    "{glimpse:?}"
                );
            }
            // A clue can be handed to the players.
            assert!(
                story_template
                    .facts
                    .iter()
                    .flat_map(|fact| &fact.clues)
                    .all(|clue| ["{easy}", "{dc}", "{hard}"]
                        .iter()
                        .all(|dc| !clue.text.contains(dc))),
                "{id}"
            );
            let doings = story_template
                .doings
                .leader
                .iter()
                .chain(&story_template.doings.rival)
                .map(|activity| &activity.doing);
            let allowed = "leader rival witness prize tool Prize Tool band help leader.room rival.room witness.room prize.room tool.room easy dc hard gold";
            uses_only(&Vec::from_iter(allowed.split(' ')), doings);
            for (rooms, level) in [(3, faction.levels[0]), (26, faction.levels[1])] {
                nth += 1;
                let request = DungeonRequest {
                    rooms: Some(rooms),
                    faction: Some(id.clone()),
                    plot: Some(story_template.plot.clone()),
                    party_level: Some(level.into()),
                    layout: Some("any".into()),
                    ..in_theme(&themes[nth % themes.len()])
                };
                let dungeon = make(nth, request);
                assert_eq!(
                    soundness::check(&dungeon).and(soundness::check_story(&dungeon)),
                    Ok(()),
                    "{id} {}",
                    story_template.plot
                );
            }
        }
    }
}

#[test]
fn every_plot_has_an_open_story_in_each_tone_that_takes_a_gms_names() {
    let mut factions = CONTENT.factions.iter().cycle();
    for (plot, &tone, rooms) in itertools::iproduct!(CONTENT.plots.keys(), Tone::VARIANTS, [3, 14])
    {
        let (id, faction) = factions.next().unwrap();
        let request = DungeonRequest {
            rooms: Some(rooms),
            faction: Some(id.clone()),
            party_level: Some(faction.levels[0].into()),
            plot: Some(plot.clone()),
            tone: Some(tone),
            leader: Some("Vex".into()),
            objective: Some("Quill".into()),
            ..DungeonRequest::default()
        };
        let dungeon = make(plot, request);
        assert_eq!(
            soundness::check(&dungeon).and(soundness::check_story(&dungeon)),
            Ok(()),
            "{plot} {tone}"
        );
        let story = dungeon.story();
        assert_eq!(
            (
                &story.plot,
                story.tone,
                story.people[0].name.as_str(),
                story.prize().unwrap().0
            ),
            (plot, tone, "Vex", "Quill")
        );
        assert!(story.people[0].glimpse.sight.is_empty(), "{plot} {tone}");
    }
}

#[test]
fn all_content_can_appear() {
    // Only an imported map has columns.
    let mut seen = BTreeSet::from([CONTENT.common.column.clone()]);
    for (theme, round) in itertools::iproduct!(themes(), 0..160) {
        let layout = Layout::VARIANTS[round as usize / 20 % 4];
        let request = DungeonRequest {
            layout: Some(layout.to_string()),
            party_level: Some(1 + round % 20),
            party_size: Some(1 + round % 7),
            rooms: Some(12 + round % 3 * 10),
            ..in_theme(&theme)
        };
        let dungeon = make(format!("{theme}{round}"), request);
        seen.insert(dungeon.options.faction.clone());
        seen.extend(
            dungeon
                .wandering
                .iter()
                .map(|entry| entry.doing.to_string()),
        );
        for room in dungeon.rooms() {
            seen.extend([
                format!("{theme} {}", room.function),
                room.activity.to_string(),
            ]);
            seen.extend(room.furniture.iter().map(|piece| piece.kind.clone()));
            seen.extend(
                room.traps
                    .iter()
                    .map(|trap| trap.name.clone())
                    .chain(room.oddity.iter().map(|oddity| oddity.name.clone())),
            );
        }
    }
    let functions = CONTENT.themes.iter().flat_map(|(id, theme)| {
        theme
            .functions
            .iter()
            .map(move |function| format!("{id} {}", function.id))
    });
    let names = CONTENT
        .pieces
        .keys()
        .chain(CONTENT.factions.keys())
        .chain(CONTENT.traps.iter().map(|trap| &trap.name))
        .chain(CONTENT.oddities.iter().map(|oddity| &oddity.name));
    let names = names.chain(CONTENT.puzzles.iter().map(|puzzle| &puzzle.name));
    let unseen: Vec<String> = names
        .cloned()
        .chain(functions)
        .filter(|name| !seen.contains(name))
        .collect();
    assert_eq!(unseen, [""; 0]);
    CONTENT.packs.iter().for_each(|pack| {
        assert!(
            pack.doing.iter().any(|doing| seen.contains(&doing.text)),
            "{:?}",
            pack.stat_blocks
        )
    });
}

#[test]
fn a_theme_is_one_file() {
    let mut assets = Assets::built_in();
    assets.insert(
        "themes/brewery",
        include_bytes!("../../tests/fixtures/brewery.toml"),
    );
    let content = Content::new(&assets);
    for &layout in Layout::VARIANTS {
        let request = DungeonRequest {
            seed: Some("ale".into()),
            layout: Some(layout.to_string()),
            rooms: Some(6),
            ..in_theme("Brewery")
        };
        let dungeon = crate::generate::generate(&content, &request.resolve(&content).unwrap());
        assert_eq!(dungeon.validate(), Ok(()));
        assert_eq!(dungeon.room(dungeon.goal).unwrap().function, "mash-house");

        let order = Order::whole(Format::Markdown, "ale".into());
        let files = export(&content, &dungeon, &Run::default(), &order)
            .unwrap()
            .files;
        assert!(String::from_utf8_lossy(&files[0].bytes).contains("Mash House"));
        let map = png::Decoder::new(std::io::Cursor::new(&files[1].bytes))
            .read_info()
            .unwrap();
        assert_eq!(
            map.info().palette.as_ref().unwrap()[..3],
            [0xF0, 0xE0, 0xB0]
        );
    }
}
