//! Tests a fight's tokens, turns and refusals.

use super::*;
use crate::generate::DungeonRequest;
use crate::testing::{CONTENT, make};

/// Returns a fight in the leader's room, with wanderers and two characters, who act first and last.
fn under_way() -> (Dungeon, Fight) {
    let dungeon = make("fight", DungeonRequest::default());
    let room = dungeon.room(dungeon.goal).unwrap();
    let mut fight = Fight::begin(&CONTENT, &dungeon, room, Some(0), &mut |_| 10).unwrap();
    for (player, name, initiative) in [(1, " Mira ", "40"), (2, "Milo", "−3")] {
        let joined = fight.join(&dungeon, Some(player), name, initiative, &mut |_| 1);
        joined.unwrap();
    }
    (dungeon, fight)
}

#[test]
fn everyone_has_a_label_and_a_square_of_their_own() {
    let (_, fight) = under_way();
    let labels = fight.labels();
    assert_eq!(labels.first().unwrap(), "Mi");
    assert_eq!(labels.last().unwrap(), "Ml");
    assert_eq!(BTreeSet::from_iter(&labels).len(), labels.len());

    let tokens = fight.fighters.iter().map(Fighter::rect);
    let squares: Vec<Square> = tokens.flat_map(Rect::squares).collect();
    assert_eq!(BTreeSet::from_iter(&squares).len(), squares.len());
}

#[test]
fn turns_go_round_and_pass_over_the_fallen() {
    let (_, mut fight) = under_way();
    let mut standing = fight.labels();
    let fallen = standing.remove(1);
    fight.change_hp(&fallen.to_lowercase(), " - 999").unwrap();
    for round in 1..=2 {
        for label in &standing {
            fight.next_turn();
            assert_eq!(fight.round, round);
            assert_eq!(fight.turn.as_ref(), Some(label));
        }
    }
    assert_eq!(fight.deaths().len(), 1);
}

#[test]
fn a_bad_token_square_or_change_is_refused_and_changes_nothing() {
    let (dungeon, mut fight) = under_way();
    let before = fight.clone();
    let foe = &before.fighters[1].label;

    let no_such_token = BadMove::NoSuchToken {
        typed: "z9".into(),
        labels: before.labels(),
    };
    let one_wrong = format!("{foe}, Z9");
    assert_eq!(fight.change_hp(&one_wrong, "-1"), Err(no_such_token));
    assert_eq!(fight.change_hp(foe, "7"), Err(BadMove::BadHpChange));
    assert_eq!(fight.change_hp("Mi", "-1"), Err(BadMove::CharactersHp));
    let joined = fight.join(&dungeon, Some(3), "Ash", "high", &mut |_| 1);
    assert_eq!(joined, Err(BadMove::BadInitiative));

    let Err(BadMove::NoSuchSquare { example, .. }) = fight.move_token(&dungeon, foe, "ZZ99") else {
        panic!("ZZ99 was not refused as a square");
    };
    // The example is the square on which the token stands already.
    fight.move_token(&dungeon, foe, &example).unwrap();
    assert_eq!(fight, before);
}

#[test]
fn a_fight_stored_by_release_0_2_still_loads() {
    let stored = r#"{
        "room": 1, "round": 2, "turn": "H1", "presses": ["1{\"in-fight\":[1,4,\"next\"]}"],
        "fighters": [{
            "label": "H1", "name": "the captain", "initiative": 5, "at": [16, 6], "space": 1,
            "conditions": ["prone"], "player": null,
            "foe": {
                "called": "Vex", "hp": 50, "most_hp": 58, "origin": {"resident": 2},
                "stat_block": "Hobgoblin Captain"
            }
        }]
    }"#;
    let fight: Fight = serde_json::from_str(stored).unwrap();
    assert_eq!(fight.acting().unwrap().foe.as_ref().unwrap().hp, 50);
}

#[test]
fn a_critical_hit_doubles_the_dice_and_not_the_bonus() {
    let bite = CONTENT.bestiary["Ghoul"].attacks().next().unwrap();
    let attack_roll = AttackRoll::roll(&bite, &mut |sides| sides);
    assert_eq!(
        (attack_roll.to_hit, attack_roll.damage),
        (24, vec![(14, "piercing".into()), (12, "necrotic".into())])
    );
}
