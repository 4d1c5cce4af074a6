use super::*;
use crate::model::character::Recovery;
use crate::model::rules::PARTY_LEVELS;

fn made(class: Class, level: u8) -> Character {
    Content::built_in().ready_made("Mira", Some(class), level)
}

#[test]
fn figures_are_those_that_the_srds_rules_give() {
    // Each row is a class, a level, and then AC, hit points, passive Perception and speed.
    for (class, level, expected) in [
        (Class::Fighter, 1, [17, 12, 12, 30]),
        (Class::Wizard, 5, [11, 32, 12, 30]),
        (Class::Rogue, 3, [15, 24, 14, 30]),
        (Class::Cleric, 4, [18, 31, 14, 30]),
        (Class::Monk, 10, [18, 63, 13, 50]),
        (Class::Barbarian, 20, [19, 285, 17, 40]),
    ] {
        let Character {
            figures, health, ..
        } = made(class, level);
        let passive = figures.passive_perception.into();
        let found = [figures.ac.into(), health.most_hp, passive, figures.speed];
        assert_eq!(found, expected, "{class} {level}");
    }
    assert_eq!(made(Class::Paladin, 6).figures.saves, [6, 2, 4, 1, 6, 7]);
    let lock = "Thieves' Tools 15".parse::<crate::model::effect::Check>();
    assert_eq!(
        made(Class::Rogue, 1)
            .figures
            .check_bonus(lock.unwrap().kind),
        7
    );
    let bard = made(Class::Bard, 2).figures;
    assert_eq!(bard.check_bonus(CheckKind::Skill(Skill::Athletics)), 0);
    assert_eq!(bard.check_bonus(CheckKind::Skill(Skill::Persuasion)), 7);
}

#[test]
fn every_class_grows_at_every_level() {
    let content = Content::built_in();
    for &class in Class::VARIANTS {
        let mut last = content.ready_made("Mira", Some(class), 1);
        for level in PARTY_LEVELS.skip(1) {
            let next = content.ready_made("Mira", Some(class), level);
            assert!(next.health.most_hp > last.health.most_hp, "{class} {level}");
            assert!(next.figures.ac >= last.figures.ac, "{class} {level}");
            assert_eq!(next.level_due(), None);
            last = next;
        }
    }
}

#[test]
fn four_classes_have_three_to_five_things_to_do_and_can_pay_for_each() {
    let content = Content::built_in();
    for class in [Class::Fighter, Class::Rogue, Class::Cleric, Class::Wizard] {
        for level in PARTY_LEVELS {
            let character = content.ready_made("Mira", Some(class), level);
            let actions = content.actions_of(&character);
            assert!((3..=5).contains(&actions.len()), "{class} {level}");
            for action in actions {
                assert!(character.can_use(&action), "{}", action.name);
                assert!(action.effect.is_within_limits());
            }
        }
    }
}

#[test]
fn every_class_has_an_attack_at_every_level_which_grows_by_the_srd() {
    let first_action = |class, level| {
        Content::built_in()
            .actions_of(&made(class, level))
            .remove(0)
    };
    for &class in Class::VARIANTS {
        for level in PARTY_LEVELS {
            let action = first_action(class, level);
            assert!(
                action.spends.is_none() && !action.effect.damage.is_empty(),
                "{class} {level}"
            );
        }
    }
    for (class, level, expected) in [
        (Class::Barbarian, 4, "1 × +6, 1d12+4 slashing"),
        (Class::Paladin, 5, "2 × +7, 1d8+4 slashing"),
        (Class::Fighter, 11, "3 × +9, 2d6+5 slashing"),
        (Class::Fighter, 20, "4 × +11, 2d6+5 slashing"),
        (Class::Monk, 11, "2 × +9, 1d10+5 bludgeoning"),
        (Class::Warlock, 17, "4 × +11, 1d10 force"),
        (Class::Druid, 16, "1 × +10, 3d8 fire"),
    ] {
        let CharacterAction {
            repeats, effect, ..
        } = first_action(class, level);
        let bonus = effect.attack_bonus.unwrap();
        assert_eq!(
            format!("{repeats} × +{bonus}, {}", effect.damage[0]),
            expected
        );
    }
}

#[test]
fn a_wizards_spells_grow_and_spend_slots_that_rests_bring_back() {
    let mut wizard = made(Class::Wizard, 5);
    let actions = Content::built_in().actions_of(&wizard);
    let named = |name| actions.iter().find(|action| action.name == name).unwrap();
    let (bolt, fireball) = (named("Fire Bolt"), named("Fireball"));
    assert_eq!(bolt.effect.attack_bonus, Some(7));
    assert_eq!(bolt.effect.damage[0].to_string(), "2d10 fire");
    assert_eq!(fireball.effect.save.unwrap().to_string(), "Dex 15 half");

    assert!(wizard.pay_for(fireball) && wizard.pay_for(fireball));
    assert!(!wizard.pay_for(fireball));
    // Arcane Recovery gives one back, once in a day.
    for slots_after in [true, false] {
        wizard.take_short_rest(&mut |_| 1);
        assert_eq!(wizard.pay_for(fireball), slots_after);
    }
    wizard.take_long_rest();
    let missiles = (0..20).filter(|_| wizard.pay_for(named("Magic Missile")));
    assert_eq!(missiles.count(), 4 + 3 + 2);
}

#[test]
fn a_short_rest_spends_hit_dice_only_while_they_are_worth_it() {
    let mut fighter = made(Class::Fighter, 3);
    fighter.health.take_damage(20, false);
    let expected = Recovery {
        hp: 16,
        hit_dice_spent: 2,
    };
    assert_eq!(fighter.take_short_rest(&mut |_| 6), expected);
    assert_eq!(fighter.resources.left(Resource::HitDice), 1);
    assert_eq!(fighter.take_long_rest().hp, 4);
    assert_eq!(fighter.resources.left(Resource::HitDice), 3);
}

#[test]
fn somebody_who_is_down_wakes_and_then_spends_hit_dice_in_a_short_rest() {
    let mut wizard = made(Class::Wizard, 3);
    wizard
        .health
        .take_damage(wizard.health.most_hp.into(), false);
    assert_eq!(wizard.health.hp, 0);
    assert_eq!(wizard.take_short_rest(&mut |_| 4).hit_dice_spent, 3);
    assert_eq!(wizard.health.hp, 19);
}

#[test]
fn typed_figures_outlast_a_level_and_typed_hit_points_grow() {
    let content = Content::built_in();
    let mut wizard = made(Class::Wizard, 1);
    wizard.typed.ac = Some(15);
    wizard.typed.most_hp = Some(7);
    content.change_level(&mut wizard, 2);
    assert_eq!((wizard.figures.ac, wizard.health.most_hp), (15, 13));
    assert_eq!(wizard.xp, 300);
}
