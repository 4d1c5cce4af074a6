//! Tests of how effects are written down, bounded and rolled.

use std::fmt::Display;
use std::str::FromStr;

use serde_json::json;

use super::*;
use crate::model::time::Minutes;

/// Asserts that each of `sound` parses and is written back the same, and that none of `bad` parses.
#[track_caller]
fn assert_notation<T: FromStr + Display>(sound: &[&str], bad: &[&str]) {
    for written in sound {
        let rewritten = written.parse::<T>().ok().map(|value| value.to_string());
        assert_eq!(rewritten.as_deref(), Some(*written));
    }
    for written in bad {
        assert!(written.parse::<T>().is_err(), "{written}");
    }
}

#[test]
fn each_notation_is_written_as_it_is_parsed_and_refuses_what_is_out_of_bounds() {
    assert_notation::<Dice>(
        &["1", "1d4", "2d6+3", "1d4-1", "100d1000+9999"],
        &[
            "",
            "d6",
            "0d6",
            "1d0",
            "101d6",
            "1d1001",
            "1d6+10000",
            "-1",
            "1d6+",
            "1d6d6",
        ],
    );
    assert_notation::<Damage>(&["2d6 fire", "1 piercing", "1d4"], &["2d6 sonic", "fire"]);
    assert_notation::<Check>(
        &[
            "Athletics 15",
            "Sleight of Hand 13",
            "Thieves' Tools 15",
            "Str 20",
        ],
        &["Athletics", "Athletics 0", "Athletics 41", "Juggling 10"],
    );
    assert_notation::<Save>(
        &["Dex 12", "Con 19 half"],
        &["Athletics 12", "Dex 12 twice"],
    );
    assert_notation::<AreaOfEffect>(&["cone 15", "line 90 by 10"], &["cone", "cone 6000"]);
    assert_notation::<Movement>(&["push 10", "fall 120"], &["fling 10", "push 6000"]);
}

#[test]
fn dice_add_their_bonus_once_and_never_total_less_than_zero() {
    let dice: Dice = "2d6+3".parse().unwrap();
    assert_eq!(dice.roll(&mut |_| 4), 11);
    assert_eq!(dice.roll_critical(&mut |_| 4), 19);

    let feeble: Dice = "1d4-2".parse().unwrap();
    assert_eq!(feeble.roll(&mut |_| 1), 0);

    let fixed: Dice = "1".parse().unwrap();
    assert_eq!(fixed.roll_critical(&mut |_| unreachable!()), 1);
}

#[test]
fn an_effect_is_saved_without_its_defaults() {
    let effect = Effect {
        save: Some("Con 11 half".parse().unwrap()),
        damage: vec!["1d10 poison".parse().unwrap()],
        riders: vec![Rider {
            conditions: vec![Condition::Poisoned],
            lasts: Some(Expiry::Minutes(Minutes(60))),
            ..Rider::default()
        }],
        ..Effect::default()
    };
    let saved = json!({
        "save": "Con 11 half",
        "damage": ["1d10 poison"],
        "riders": [{ "conditions": ["poisoned"], "lasts": { "minutes": 60 } }],
    });
    assert_eq!(serde_json::to_value(&effect).unwrap(), saved);
    assert_eq!(serde_json::from_value::<Effect>(saved).unwrap(), effect);
}

#[test]
fn long_lists_and_huge_figures_are_beyond_the_limits() {
    for saved in [
        json!({ "range": 60000 }),
        json!({ "times": "100d100" }),
        json!({ "when": { "charge": 60000 } }),
        json!({ "damage": vec!["1d6"; 9] }),
        json!({ "riders": vec![json!({}); 9] }),
        json!({ "riders": [{ "conditions": vec!["prone"; 9] }] }),
        json!({ "riders": [{ "lasts": { "minutes": u32::MAX } }] }),
    ] {
        let effect: Effect = serde_json::from_value(saved).unwrap();
        assert!(!effect.is_within_limits(), "{effect:?}");
    }
}
