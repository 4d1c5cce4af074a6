use super::*;
use crate::generate::DungeonRequest;
use crate::testing::{CONTENT, make};

/// In the leader's room, with wanderers and two characters, who act first and last.
fn under_way() -> (Dungeon, Fight) {
    let dungeon = make("fight", DungeonRequest::default());
    let mut fight = Fight::begin(
        &CONTENT,
        &dungeon,
        dungeon.room(dungeon.goal).unwrap(),
        Some(0),
        &mut |_| 10,
    )
    .unwrap();
    fight
        .join(&dungeon, Some(1), " Mira ", "40", &mut |_| 1)
        .unwrap();
    fight
        .join(&dungeon, Some(2), "Milo", "−3", &mut |_| 1)
        .unwrap();
    (dungeon, fight)
}

fn labels(fight: &Fight) -> Vec<String> {
    fight
        .fighters
        .iter()
        .map(|fighter| fighter.label.clone())
        .collect()
}

#[test]
fn everyone_has_a_label_and_a_square_of_their_own() {
    let (_, fight) = under_way();
    let (labels, squares) = (
        labels(&fight),
        Vec::from_iter(
            fight
                .fighters
                .iter()
                .flat_map(|fighter| fighter.rect().squares()),
        ),
    );
    assert_eq!(
        (labels[0].as_str(), labels[labels.len() - 1].as_str()),
        ("Mi", "Ml")
    );
    assert_eq!(
        (
            BTreeSet::from_iter(&labels).len(),
            BTreeSet::from_iter(&squares).len()
        ),
        (labels.len(), squares.len())
    );
}

#[test]
fn turns_go_round_and_pass_over_the_fallen() {
    let (_, mut fight) = under_way();
    let mut expected = labels(&fight);
    fight
        .change_hp(&expected.remove(1).to_lowercase(), " - 999")
        .unwrap();
    for (round, label) in itertools::iproduct!(1..=2, &expected) {
        fight.next_turn();
        assert_eq!((fight.round, fight.turn.as_ref()), (round, Some(label)));
    }
    assert_eq!(fight.outcome().len(), 1);
}

#[test]
fn a_bad_token_square_or_change_gets_an_example_and_changes_nothing() {
    let (dungeon, mut fight) = under_way();
    let (before, foe) = (fight.clone(), labels(&fight)[1].clone());
    for (refused, example) in [
        (fight.change_hp(&format!("{foe}, Z9"), "-1"), "Try Mi, "),
        (fight.change_hp(&foe, "7"), "-7"),
        (fight.change_hp("Mi", "-1"), "G1"),
        (fight.move_token(&dungeon, None, &foe, "ZZ99"), "such as"),
        (fight.move_token(&dungeon, Some(1), "Milo", "E4"), "what:me"),
        (
            fight
                .join(&dungeon, Some(3), "Ash", "high", &mut |_| 1)
                .map(drop),
            "+2",
        ),
    ] {
        assert!(refused.unwrap_err().0.contains(example), "{example}");
    }
    assert_eq!(fight, before);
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
