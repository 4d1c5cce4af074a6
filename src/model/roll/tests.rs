use super::{Expression, Rolled};

/// Rolls with dice that come up 4, 17, 2 and 6, and returns the working with its total.
fn rolled(typed: &str) -> String {
    let mut faces = [4, 17, 2, 6].into_iter();
    let expression: Expression = typed.parse().unwrap();
    let Rolled { working, total } = expression.roll(&mut |_| faces.next().unwrap());
    format!("{working} = {total}")
}

fn refusal(typed: &str) -> String {
    typed.parse::<Expression>().expect_err(typed)
}

#[test]
fn dice_are_read_as_people_type_them() {
    for (typed, expected) in [
        (" D20 + 5\r\n", "[4] + 5 = 9"),
        ("2d20kh1−1", "[(4), 17] − 1 = 16"),
        ("2d20kl +2d6", "[4, (17)] + [2, 6] = 12"),
        ("-1 + d20", "−1 + [4] = 3"),
        ("4d20d1", "[4, 17, (2), 6] = 27"),
        ("4d20 drop the lowest", "[4, 17, (2), 6] = 27"),
        ("4d20 keep lowest 2", "[4, (17), 2, (6)] = 6"),
        ("4d20dh1", "[4, (17), 2, 6] = 12"),
        ("2d20*10", "[4, 17] × 10 = 210"),
        ("1d4 x 1,000 gp", "[4] × 1000 = 4000"),
        ("1 + d4x10", "1 + [4] × 10 = 41"),
        ("(2d20 + 2) / 2", "([4, 17] + 2) ÷ 2 = 11"),
        ("d20 fire + 1d20 [cold] - 1", "[4] + [17] − 1 = 20"),
    ] {
        assert_eq!(rolled(typed), expected, "{typed}");
    }
    assert_eq!("d%".parse::<Expression>(), "1d100".parse());
}

#[test]
fn advantage_and_disadvantage_roll_the_d20_twice() {
    for typed in [
        "d20+5 adv",
        "d20adv+5",
        "1d20 ADV + 5",
        "d20+5 with advantage",
        "d20+5 stealth adv",
        "d20+5 (advantage) # to hit",
    ] {
        assert_eq!(rolled(typed), "[(4), 17] + 5 = 22", "{typed}");
    }
    assert_eq!(rolled("d20+1d4 dis"), "[4, (17)] + [2] = 6");
    assert_eq!(rolled("d20 adv dis"), "[4] = 4");
    assert!(refusal("2d6 adv").contains("need one d20"));
}

#[test]
fn a_comment_changes_nothing() {
    for typed in [
        "d20+3 to pick the lock",
        "d20+3 disarm, DC 15",
        "d20+3 xp for the adventure",
        "d20+3 # 2d6 more on a hit, adv",
    ] {
        assert_eq!(rolled(typed), "[4] + 3 = 7", "{typed}");
    }
}

#[test]
fn what_is_not_understood_is_refused_and_never_taken_for_a_comment() {
    let not_dice = ["", "d", "2d", "d0", "0d6", "2d6+", "2 3", "fireball"];
    let impossible = ["2d6kh3", "1d6d1", "d6/0", "(d6", "d6)", "2 d6"];
    let other_rules = ["4d6r1", "d6!", "d6*1.5", "4d6 kh3", "2d6 reroll ones"];
    let more_dice = ["d20 plus 5", "d20 and 2d6", "d20 for my sneak attack +3"];
    for typed in [&not_dice[..], &impossible, &other_rules, &more_dice].concat() {
        assert!(refusal(typed).contains("d20+5"), "{typed}");
    }
}

#[test]
fn a_roll_that_is_too_large_is_told_the_limit() {
    for typed in ["101d6", "60d6+60d6", "d1001", "99999999999999999999d6"] {
        assert!(refusal(typed).contains("up to 100 dice"), "{typed}");
    }
    for typed in ["99999999999", "d6*99999*99999", "99999*99999*0"] {
        assert!(refusal(typed).contains("a billion"), "{typed}");
    }
}
