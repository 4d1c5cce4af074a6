//! The built-in content is complete, names only what exists, and can all appear in a dungeon.

use std::collections::BTreeSet;

use strum::VariantArray;

use super::*;
use crate::generate::DungeonRequest;
use crate::generate::checks::soundness;
use crate::model::dungeon::{Dungeon, Layout, Mount, Tone};
use crate::model::rules::Grade;
use crate::model::run::Run;
use crate::output::export::{Format, Order, export};
use crate::testing::{CONTENT, in_theme, make, themes};
use crate::util::text;

/// A line of content, whether or not it is marked with a tone.
trait ContentLine {
    fn words(&self) -> &str;
}

impl ContentLine for String {
    fn words(&self) -> &str {
        self
    }
}

impl ContentLine for Toned {
    fn words(&self) -> &str {
        &self.text
    }
}

/// Asserts that each template uses only the `allowed` placeholders, is not empty, and has no
/// doubled space.
#[track_caller]
fn assert_placeholders_among<'a>(
    allowed: &[&str],
    templates: impl IntoIterator<Item = &'a (impl ContentLine + 'a)>,
) {
    for template in templates.into_iter().map(ContentLine::words) {
        let filled = text::fill(template, |name| {
            allowed.contains(&name).then(|| "x".to_owned())
        });
        assert!(!filled.contains(['{', '}']), "{template}");
        assert!(!filled.contains("  "), "{template}");
        assert!(!filled.is_empty());
    }
}

/// Asserts that each text can be joined with others into one sentence: it has no capital at its
/// start, no full stop at its end, and no semicolon.
#[track_caller]
fn assert_clauses<'a>(texts: impl IntoIterator<Item = &'a (impl ContentLine + 'a)>) {
    for clause in texts.into_iter().map(ContentLine::words) {
        assert!(!clause.starts_with(char::is_uppercase), "{clause}");
        assert!(!clause.ends_with('.'), "{clause}");
        assert!(!clause.contains(';'), "{clause}");
    }
}

#[test]
fn themes_are_complete_and_name_only_what_exists() {
    for (id, theme) in &CONTENT.themes {
        let fewest_functions = if id == "lair" { 20 } else { 15 };
        assert!(theme.functions.len() >= fewest_functions, "{id}");
        assert_eq!(theme.required.len(), 5, "{id}");

        let neighbours = theme.functions.iter().flat_map(|function| &function.beside);
        for name in neighbours.chain(&theme.required).chain([&theme.entrance]) {
            assert!(theme.function(name).is_some(), "{id}: {name}");
        }
        assert_eq!(CONTENT.pieces[&theme.screen].body, PieceBody::Hung);
        assert_eq!(CONTENT.pieces[&theme.support].body, PieceBody::Solid);
        for piece in &theme.fillers {
            assert!(CONTENT.pieces.contains_key(piece), "{id}: {piece}");
        }

        let word_lists: Vec<&str> = theme.words.keys().map(String::as_str).collect();
        assert_placeholders_among(&word_lists, &theme.titles);
        assert_clauses(&theme.senses);
        for function in &theme.functions {
            assert_placeholders_among(&[], function.openers.iter().chain(&function.senses));
            assert_placeholders_among(&[], function.names.iter().chain(&function.signs));
            assert_clauses(&function.senses);
            assert!(function.disused.len() >= 2, "{id}: {}", function.id);
            assert_furniture_rules_are_sound(id, function);
        }
    }
}

/// Asserts that a room function's furniture starts with its signature piece, that each piece
/// exists, and that a rule refers only to pieces that are placed before its own.
fn assert_furniture_rules_are_sound(theme_id: &str, function: &Function) {
    assert!(
        function.furniture[0].signature,
        "{theme_id}: {}",
        function.id
    );
    let mut earlier_pieces = Vec::new();
    for rule in &function.furniture {
        let place = format!("{theme_id}: {}: {rule:?}", function.id);
        assert!(CONTENT.pieces.contains_key(&rule.piece), "{place}");
        assert!(rule.count[0] <= rule.count[1], "{place}");

        let needs_anchor = matches!(
            rule.place,
            Arrangement::Around
                | Arrangement::Front
                | Arrangement::Flank
                | Arrangement::Beside
                | Arrangement::Under
        );
        let is_earlier = |piece: &String| earlier_pieces.contains(piece);
        assert_eq!(rule.of.iter().any(is_earlier), needs_anchor, "{place}");
        assert!(rule.unless.iter().all(is_earlier), "{place}");
        earlier_pieces.push(rule.piece.clone());
    }
}

#[test]
fn motifs_name_what_exists_and_draw_each_of_their_rooms() {
    for (id, theme) in &CONTENT.themes {
        for part in [MotifPart::Gate, MotifPart::Heart, MotifPart::Wing] {
            let motifs = theme.motifs.iter().filter(|motif| motif.part == part);
            assert!(motifs.count() >= 3, "{id}: {part:?}");
        }
        for motif in &theme.motifs {
            let place = format!("{id}: {}", motif.name);
            let drawn: BTreeSet<usize> = motif.plan.marks.iter().map(|mark| mark.room).collect();
            assert!(drawn.into_iter().eq(0..motif.rooms.len()), "{place}");
            assert!((1..=motif.rooms.len()).contains(&motif.least), "{place}");
            for function in motif.rooms.iter().flatten() {
                assert!(theme.function(function).is_some(), "{place}");
            }
            let mut fittings = motif.fitting.iter();
            assert!(
                fittings.all(|piece| CONTENT.pieces[piece].size.area() == 1),
                "{place}"
            );
        }
    }
}

#[test]
fn furniture_has_words_for_one_piece_and_for_many() {
    for piece in CONTENT.pieces.values() {
        assert_placeholders_among(&["where"], &piece.one);
        assert_placeholders_among(&["where", "n"], &piece.many);
        assert_placeholders_among(&["a"], &piece.stash);
        assert_clauses(piece.one.iter().chain(&piece.many));
        assert!(!piece.one.is_empty(), "{}", piece.name);
        assert!(!piece.many.is_empty(), "{}", piece.name);
        assert!(!piece.use_in_play.is_empty(), "{}", piece.name);
    }
}

#[test]
fn traps_are_many_and_have_their_figures_in_every_tier() {
    assert!(CONTENT.traps.len() >= 40);
    let in_floors_and_walls = CONTENT
        .traps
        .iter()
        .filter(|trap| trap.mount != Mount::Object);
    assert!(in_floors_and_walls.count() >= 12);
    for trap in CONTENT.traps.iter() {
        let texts = [&trap.tell.text, &trap.trigger, &trap.defeat, &trap.effect];
        for figures in &trap.tiers {
            assert_placeholders_among(&["0", "1", "2", "3"][..figures.len()], texts);
        }
    }
}

#[test]
fn oddities_are_many_and_well_formed() {
    let placeholders = "easy dc hard damage healing gold leader band want weakness \
                        goal_room secret_room key_room trap_room treasure_room";
    let placeholders: Vec<&str> = placeholders.split(' ').collect();
    assert!(CONTENT.oddities.len() >= 40);
    for oddity in CONTENT.oddities.iter() {
        let name = &oddity.name;
        assert_placeholders_among(&placeholders, [&oddity.play]);
        assert_placeholders_among(&[], [&oddity.sight]);
        match &oddity.piece {
            Some(piece) => assert!(CONTENT.pieces[piece].size.area() <= 4, "{name}"),
            None => assert!(oddity.person, "{name}"),
        }
        assert!(oddity.sight.text.contains(&oddity.noun), "{name}");
        assert!(oddity.play.matches("_room}").count() <= 1, "{name}");
    }
}

#[test]
fn slotted_layouts_have_a_choice_of_patterns_and_rooms() {
    let patterns = &CONTENT.patterns;
    for layer in [
        &patterns.floor_traps,
        &patterns.wall_traps,
        &patterns.enemies,
    ] {
        assert!(layer.len() >= 6);
    }
    assert!(CONTENT.warren_rooms.len() >= 6);

    let descent_rooms = &CONTENT.descent_rooms;
    assert!(descent_rooms.start.len() >= 4);
    assert!(descent_rooms.end.len() >= 4);
    for (_, templates) in descent_rooms.classes() {
        assert!(templates.len() >= 4);
    }
}

#[test]
fn factions_say_what_their_creatures_are_doing() {
    for faction in CONTENT.factions.values() {
        assert_placeholders_among(&["leader", "band"], &faction.roaming);
        for activity in &faction.activities {
            assert_placeholders_among(&["leader", "band", "help"], [&activity.doing]);
            assert_clauses(&activity.cue);
        }
    }
}

#[test]
fn every_theme_offers_a_choice_of_factions_to_every_party() {
    assert!(CONTENT.factions.len() >= 20);
    for (theme, level) in itertools::iproduct!(themes(), 1..=20) {
        let mut suitable = Vec::new();
        for (id, faction) in CONTENT.factions.iter() {
            if faction.suits(level) && faction.themes.include(&theme) {
                suitable.push(id);
            }
        }
        assert!(suitable.len() >= 2, "{theme} at level {level}");

        let weakest_party = DungeonRequest {
            party_level: Some(level.into()),
            party_size: Some(1),
            difficulty: Some(Grade::Low),
            ..in_theme(&theme)
        };
        let chosen = weakest_party.resolve(&CONTENT).unwrap().options.faction;
        assert!(suitable.contains(&&chosen), "{theme} at level {level}");
    }
}

#[test]
fn every_creature_that_is_named_has_figures_and_an_appearance() {
    let mut names: Vec<&String> = Vec::new();
    for faction in CONTENT.factions.values() {
        names.extend(faction.leaders.iter().map(|leader| &leader.stat_block));
        names.extend(&faction.troops);
        names.extend(&faction.pets);
    }
    let story_files = CONTENT
        .stories
        .values()
        .chain(CONTENT.open_stories.values());
    for story in story_files.flat_map(|stories| &stories.all) {
        for person in story.people.values() {
            names.extend(&person.stat_blocks);
            names.extend(&person.followers);
        }
    }
    names.extend(CONTENT.packs.iter().flat_map(|pack| &pack.stat_blocks));

    for name in names {
        assert!(CONTENT.bestiary.contains_key(name), "{name}");
        assert!(CONTENT.appearances.contains_key(name), "{name}");
    }
}

/// Returns whether a stat block's rule opens as an attack does: "Bite: +4 to hit, ...".
fn looks_like_an_attack(rule: &str) -> bool {
    let (_name, text) = rule.split_once(": ").unwrap();
    let first_clause = text.split(',').next().unwrap();
    first_clause.ends_with(" to hit")
}

#[test]
fn every_attack_of_the_srd_can_be_rolled() {
    assert_eq!(CONTENT.bestiary.len(), 330 + CONTENT.guises.len());
    for (name, block) in CONTENT.bestiary.iter() {
        let written = block.rules().filter(|rule| looks_like_an_attack(rule));
        assert_eq!(written.count(), block.attacks().count(), "{name}");
        for attack in block.attacks() {
            let effect = attack.effect;
            assert!(
                !effect.damage.is_empty() || !effect.riders.is_empty(),
                "{name}"
            );
        }
    }
}

#[test]
fn every_magic_treasure_can_be_looked_up() {
    let magic = &CONTENT.treasure.magic;
    let tables = [
        &magic.common,
        &magic.uncommon,
        &magic.rare,
        &magic.very_rare,
        &magic.legendary,
    ];
    for item in tables.into_iter().flatten() {
        // A scroll has an entry of its own, and one for its spell.
        let expected = if item.starts_with("Spell Scroll") {
            2
        } else {
            1
        };
        let entries = crate::output::key::magic_item(&CONTENT, item);
        assert_eq!(entries.len(), expected, "{item}");
    }
}

#[test]
fn every_shared_list_has_lines_for_both_tones() {
    let treasure = &CONTENT.treasure;
    let mut lists: Vec<&Vec<Toned>> = vec![&treasure.trinkets, &treasure.carried, &treasure.loose];
    lists.extend(&treasure.valuables);
    lists.extend(CONTENT.packs.iter().map(|pack| &pack.doing));
    for piece in CONTENT.pieces.values() {
        lists.extend([&piece.one, &piece.many]);
    }
    for faction in CONTENT.factions.values() {
        lists.extend([&faction.bands, &faction.leader_names, &faction.roaming]);
    }
    for theme in CONTENT.themes.values() {
        lists.push(&theme.senses);
        for function in &theme.functions {
            lists.extend([&function.openers, &function.senses]);
        }
    }
    for (list, &tone) in itertools::iproduct!(lists, Tone::VARIANTS) {
        assert!(list.iter().any(|line| line.suits(tone)), "{tone}: {list:?}");
    }
}

#[test]
fn every_plot_has_an_open_story_in_each_tone_that_takes_a_gms_names() {
    let inhabitants = CONTENT
        .factions
        .iter()
        .filter(|(id, _)| *id != Content::NO_FACTION);
    let mut factions = inhabitants.cycle();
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
        assert_eq!(story.plot, *plot);
        assert_eq!(story.tone, tone);
        assert_eq!(story.people[0].name, "Vex");
        assert_eq!(story.find_objective().unwrap().name, "Quill");
        assert!(story.people[0].glimpse.sight.is_empty(), "{plot} {tone}");
    }
}

/// Returns the names of the content that a dungeon uses: its faction, room functions, furniture,
/// traps and oddities, and the lines that say what its monsters are doing.
fn content_used_by(dungeon: &Dungeon) -> Vec<String> {
    let mut used = vec![dungeon.options.faction.clone()];
    used.extend(
        dungeon
            .wandering
            .iter()
            .map(|entry| entry.doing.to_string()),
    );
    for room in dungeon.rooms() {
        used.push(format!("{} {}", dungeon.options.theme, room.function));
        used.push(room.activity.to_string());
        used.extend(room.furniture.iter().map(|piece| piece.kind.clone()));
        used.extend(room.traps.iter().map(|trap| trap.name.clone()));
        used.extend(room.oddity.iter().map(|oddity| oddity.name.clone()));
    }
    used
}

/// Returns the name of every faction, room function, piece of furniture, trap, oddity and puzzle,
/// as [`content_used_by`] spells them.
fn all_content_names() -> Vec<String> {
    let mut names: Vec<String> = CONTENT.factions.keys().cloned().collect();
    for (theme_id, theme) in &CONTENT.themes {
        for function in &theme.functions {
            names.push(format!("{theme_id} {}", function.id));
        }
    }
    names.extend(CONTENT.pieces.keys().cloned());
    names.extend(CONTENT.traps.iter().map(|trap| trap.name.clone()));
    names.extend(CONTENT.oddities.iter().map(|oddity| oddity.name.clone()));
    names.extend(CONTENT.puzzles.iter().map(|puzzle| puzzle.name.clone()));
    names
}

#[test]
fn all_content_can_appear() {
    // Only an imported map has columns.
    let mut seen = BTreeSet::from([CONTENT.common.column.clone()]);
    // A set piece's props appear whenever a story orders it.
    for stock in CONTENT.set_pieces.values() {
        seen.extend(stock.props.values().map(|prop| prop.piece.clone()));
    }
    for (theme, round) in itertools::iproduct!(themes(), 0..160) {
        // Each layout in turn gets a dungeon for every one of the 20 levels.
        let layout = Layout::VARIANTS[round as usize / 20 % Layout::VARIANTS.len()];
        let request = DungeonRequest {
            layout: Some(layout.to_string()),
            party_level: Some(1 + round % 20),
            party_size: Some(1 + round % 7),
            rooms: Some(12 + round % 3 * 10),
            ..in_theme(&theme)
        };
        let dungeon = make(format!("{theme}{round}"), request);
        seen.extend(content_used_by(&dungeon));
        // Some furniture appears only once a mechanism has been worked.
        for mechanism in &dungeon.story().mechanisms {
            for (_, consequence) in mechanism.consequences() {
                if let crate::model::dungeon::Consequence::Strew { piece, .. } = consequence {
                    seen.insert(piece.kind.clone());
                }
            }
        }
    }

    // A dungeon repeats no oddity while it has another, so a huge one has nearly all that suit it.
    for (theme, &tone) in itertools::iproduct!(themes(), Tone::VARIANTS) {
        let request = DungeonRequest {
            layout: Some(Layout::Warren.to_string()),
            faction: Some("bandits".into()),
            tone: Some(tone),
            rooms: Some(120),
            floors: Some(5),
            ..in_theme(&theme)
        };
        seen.extend(content_used_by(&make(&theme, request)));
    }

    let mut unseen = all_content_names();
    unseen.retain(|name| !seen.contains(name));
    assert!(unseen.is_empty(), "{unseen:?}");
    for pack in CONTENT.packs.iter() {
        let has_appeared = pack.doing.iter().any(|doing| seen.contains(&doing.text));
        assert!(has_appeared, "{:?}", pack.stat_blocks);
    }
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
        assert_eq!(dungeon.room(1).unwrap().function, "dray-yard");

        let order = Order::whole(Format::Markdown, "ale".into());
        let files = export(&content, &dungeon, &Run::default(), &order)
            .unwrap()
            .files;
        assert!(String::from_utf8_lossy(&files[0].bytes).contains("Dray Yard"));
        let map = png::Decoder::new(std::io::Cursor::new(&files[1].bytes))
            .read_info()
            .unwrap();
        assert_eq!(
            map.info().palette.as_ref().unwrap()[..3],
            [0xF0, 0xE0, 0xB0]
        );
    }
}

#[test]
fn a_leader_who_is_no_humanoid_has_a_bare_look_unless_it_is_in_disguise() {
    let factions = CONTENT.factions.values();
    let leaders = factions.flat_map(|faction| &faction.leaders);
    for name in leaders.map(|leader| &leader.stat_block) {
        let look = &CONTENT.appearances[name];
        let is_humanoid = CONTENT.bestiary[name].creature_type() == "Humanoid";
        assert_eq!(
            look.bare.is_some(),
            !is_humanoid && !look.is_disguise,
            "{name}"
        );
    }
}
