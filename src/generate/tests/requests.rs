//! Tests how a request is read: what is filled in, what is ignored, and what is refused.

use itertools::Itertools;

use crate::generate::DungeonRequest;
use crate::model::dungeon::{Layout, Options};
use crate::testing::{CONTENT, make};

fn with_faction(typed: &str) -> DungeonRequest {
    DungeonRequest {
        faction: Some(typed.into()),
        ..DungeonRequest::default()
    }
}

/// Returns the words with which a request is refused. It panics if the request is accepted.
pub(super) fn refusal(request: &DungeonRequest) -> String {
    request.resolve(&CONTENT).unwrap_err().to_string()
}

#[test]
fn whatever_is_unsaid_prefers_what_the_group_has_not_had() {
    let mut had: Vec<Options> = Vec::new();
    for week in 0..6 {
        let request = DungeonRequest {
            seed: Some(week.to_string()),
            had: had.clone(),
            ..DungeonRequest::default()
        };
        had.push(request.resolve(&CONTENT).unwrap().options);
    }
    assert_eq!(had[0].theme, "lair");
    assert_eq!(had[0].layout, Layout::Halls);
    assert!(had.iter().map(|options| &options.theme).all_unique());
    assert!(had.iter().map(|options| &options.faction).all_unique());
    assert!(had[..4].iter().map(|options| options.layout).all_unique());
}

#[test]
fn letter_case_and_spaces_do_not_change_a_dungeon() {
    let untidy = make("  Red   CROW\r\n", with_faction(" Hobgoblin LEGION "));
    let tidy = make("red crow", with_faction("hobgoblins"));
    assert_eq!(untidy, tidy);
}

#[test]
fn a_request_that_cannot_be_met_says_why() {
    let too_many_rooms = DungeonRequest {
        rooms: Some(121),
        ..DungeonRequest::default()
    };
    assert_eq!(
        refusal(&too_many_rooms),
        "rooms must be from 3 to 120, or 1 for a single battle map, not 121."
    );

    assert!(refusal(&with_faction("beholders")).contains("goblins"));

    let too_strong = DungeonRequest {
        party_level: Some(1),
        ..with_faction("fallen-host")
    };
    assert!(refusal(&too_strong).contains("overwhelm"));

    let long_seed = DungeonRequest {
        seed: Some("x".repeat(65)),
        ..DungeonRequest::default()
    };
    assert!(refusal(&long_seed).contains("64"));
}

#[test]
fn a_batch_deals_every_shape_and_keeps_its_theme_and_layout() {
    let mut request = DungeonRequest::default();
    let mut shapes = Vec::new();
    for nth in 1..=18 {
        request.seed = Some(format!("batch-{nth}"));
        let options = request.resolve(&CONTENT).unwrap().options;
        assert_eq!(
            (options.theme.as_str(), options.layout),
            ("lair", Layout::Halls)
        );
        shapes.push(options.shape);
        request.follow(options);
    }
    let mut runs_of_six = shapes.windows(6);
    assert!(runs_of_six.all(|six| six.iter().all_unique()), "{shapes:?}");
}
