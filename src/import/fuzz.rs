//! A seeded mutation fuzzer for every parser that reads what users bring or type.
//!
//! The ordinary tests give each target a few inputs. A long run is asked for by hand:
//!
//! ```sh
//! FUZZ_TARGET=obsidian FUZZ_SECONDS=600 cargo test --lib fuzz -- --ignored --nocapture
//! ```
//!
//! With no `FUZZ_TARGET`, each target runs in turn. `FUZZ_SEED` chooses other inputs.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::monsters::tests::layouts::{PageLayout, USUAL_WIDTH, print};
use crate::file;
use crate::generate::DungeonRequest;
use crate::model::creature::{CreatureKind, CreatureRule, Defences, LegendaryUses, Speeds};
use crate::model::english::{FromWords, clock, effects, money};
use crate::model::roll::Expression;
use crate::model::run::Run;
use crate::testing::{CONTENT, make};

const SLOWEST_ALLOWED: Duration = Duration::from_secs(1);
const LARGEST_INPUT: usize = 64 * 1024;
/// This many accepted inputs are kept to be mutated further, so that changes can build up.
const MOST_KEPT: usize = 200;
const SHORT_RUN: usize = 40;
const SAMPLE_MONSTERS: [&str; 4] = ["Aboleth", "Goblin Warrior", "Mage", "Swarm of Rats"];
/// Pieces of syntax and awkward values, to be put in at random.
const SPLICES: &[&str] = &[
    "\n",
    "\n\n",
    " ",
    "0",
    "-1",
    "+",
    "255",
    "256",
    "65536",
    "99999999999999999999",
    "1/0",
    "d",
    "9999d9999",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "{{",
    "}}",
    "{@",
    "{@hit ",
    "[[",
    "](",
    "|",
    "*",
    "**",
    "_",
    "`",
    "```",
    "\n---\n",
    "#",
    "> ",
    "- ",
    ": ",
    ". ",
    ", ",
    "\"",
    "'",
    "\\",
    "<",
    "<!--",
    "<b>",
    "<br>",
    "&#1;",
    "&a ",
    "*a",
    "null",
    "[]",
    "é",
    "İ",
    "ß",
    "−",
    "—",
    "¼",
    "ﷺ",
    "\u{AD}",
    "🐉",
    "\nAC 1\nHP 1\n",
    "\nActions\n",
    " to hit",
    "Hit: ",
    " plus ",
    "DC ",
    "STR ",
];

struct Target {
    name: &'static str,
    samples: fn() -> Vec<String>,
    /// Parses an input, and returns whether it was accepted.
    parse: fn(&[u8]) -> bool,
}

const TARGETS: [Target; 10] = [
    Target {
        name: "text",
        samples: || {
            printed(&[
                PageLayout::Text2014,
                PageLayout::Text2024,
                PageLayout::Pdf,
                PageLayout::Beyond,
                PageLayout::Roll20,
            ])
        },
        parse: parse_monsters,
    },
    Target {
        name: "markdown",
        samples: || {
            printed(&[
                PageLayout::LegacyMarkdown,
                PageLayout::V3Markdown,
                PageLayout::V3Markdown2024,
                PageLayout::Html,
            ])
        },
        parse: parse_monsters,
    },
    Target {
        name: "obsidian",
        samples: || printed(&[PageLayout::ObsidianFence, PageLayout::ObsidianFrontMatter]),
        parse: parse_monsters,
    },
    Target {
        name: "5etools",
        samples: || printed(&[PageLayout::FiveTools]),
        parse: parse_monsters,
    },
    Target {
        name: "tetra-cube",
        samples: || printed(&[PageLayout::TetraCube]),
        parse: parse_monsters,
    },
    Target {
        name: "improved-initiative",
        samples: || printed(&[PageLayout::ImprovedInitiative]),
        parse: parse_monsters,
    },
    Target {
        name: "map",
        samples: || vec![include_str!("../../tests/fixtures/watabou.json").to_owned()],
        parse: |bytes| super::map(&CONTENT, bytes).is_ok(),
    },
    Target {
        name: "dungeon",
        samples: small_dungeon,
        parse: |bytes| super::dungeon(&CONTENT, bytes).is_ok(),
    },
    Target {
        name: "dice",
        samples: || {
            [
                "d20+5",
                "2d6 + 1d4 - 3",
                "4d6kh3",
                "2d20kl1",
                "d20 adv",
                "d%",
                "2d6*10 # gold",
            ]
            .map(str::to_owned)
            .into()
        },
        parse: parse_dice,
    },
    Target {
        name: "english",
        samples: english_samples,
        parse: parse_english,
    },
];

fn printed(layouts: &[PageLayout]) -> Vec<String> {
    let mut samples = Vec::new();
    for &layout in layouts {
        samples.extend(
            SAMPLE_MONSTERS.map(|name| print(name, &CONTENT.srd[name], layout, USUAL_WIDTH)),
        );
    }
    samples
}

fn small_dungeon() -> Vec<String> {
    let request = DungeonRequest {
        rooms: Some(4),
        ..DungeonRequest::default()
    };
    let json = file::write(&CONTENT, &make("fuzz", request), &Run::default());
    let without_spacing = serde_json::from_str::<serde_json::Value>(&json)
        .unwrap()
        .to_string();
    vec![without_spacing]
}

fn english_samples() -> Vec<String> {
    let rules = CONTENT
        .srd
        .values()
        .flat_map(|block| &block.actions)
        .step_by(5);
    let others = [
        "Bite: Melee Attack Roll: +4, reach 10 ft. Hit: 5 (1d6 + 2) Piercing damage, and the target has the Prone condition",
        "Breath (Recharge 5-6): Dexterity Saving Throw: DC 13, each creature in a 15-foot Cone. Failure: 7 (2d6) Fire damage. Success: Half damage",
        "Topple it (Athletics 13): Dex 12 or 2d6 bludgeoning and Prone",
        "a horn cup (1,200 gp)",
        "In three days: the river rises",
        "5 ft, fly 40 ft (hover)",
        "cold; piercing and slashing from nonmagical attacks",
    ];
    // The few of other kinds are repeated, so that they are picked as often as the many rules.
    let others = others.repeat(20).into_iter().map(str::to_owned);
    rules.map(ToString::to_string).chain(others).collect()
}

fn parse_monsters(bytes: &[u8]) -> bool {
    let Ok(bestiary) = super::monsters(&CONTENT, bytes) else {
        return false;
    };
    for monster in &bestiary.read {
        assert!(monster.block.validate().is_ok());
        assert!(monster.describe().contains(&monster.name));
    }
    true
}

fn parse_dice(bytes: &[u8]) -> bool {
    let Ok(expression) = String::from_utf8_lossy(bytes).parse::<Expression>() else {
        return false;
    };
    expression.roll(&mut |sides| sides);
    true
}

fn parse_english(bytes: &[u8]) -> bool {
    let words = String::from_utf8_lossy(bytes);
    CreatureKind::from_words(&words);
    Defences::from_words(&words);
    LegendaryUses::from_words(&words);
    Speeds::from_words(&words);
    clock::read_times(&[words.as_ref().into()]);
    money::read_reward(&words);
    money::read_worth(&words);
    effects::read_check(&words);
    effects::read_disarm(&words);
    effects::read_object_effect(&words);
    CreatureRule::from_words(&words).effect.is_some()
}

/// The inputs of one target so far.
struct Fuzzer {
    target: &'static Target,
    rng: ChaCha8Rng,
    samples: Vec<String>,
    kept: Vec<Vec<u8>>,
    tried: usize,
    accepted: usize,
    slowest: Duration,
    slowest_input: Vec<u8>,
}

impl Fuzzer {
    fn new(target: &'static Target, seed: u64) -> Self {
        let samples = (target.samples)();
        // This also loads the content and compiles the patterns, which must not count as slowness.
        let accepted = samples
            .iter()
            .filter(|sample| (target.parse)(sample.as_bytes()))
            .count();
        assert!(accepted > 0, "{} accepts none of its samples", target.name);
        Self {
            target,
            rng: ChaCha8Rng::seed_from_u64(seed),
            samples,
            kept: Vec::new(),
            tried: 0,
            accepted: 0,
            slowest: Duration::ZERO,
            slowest_input: Vec::new(),
        }
    }

    /// Returns a number from 0 up to `limit`, which is left out. A limit of 0 gives 0.
    fn below(&mut self, limit: usize) -> usize {
        self.rng.random_range(0..limit.max(1) as u64) as usize
    }

    fn try_one_input(&mut self) {
        let pick = self.below(self.samples.len() + self.kept.len());
        let mut input = match pick.checked_sub(self.samples.len()) {
            Some(index) => self.kept[index].clone(),
            None => self.samples[pick].clone().into_bytes(),
        };
        for _ in 0..=self.below(3) {
            self.mutate(&mut input);
        }

        let (is_accepted, mut elapsed) = self.parse(&input);
        // A busy machine can hold up any one run, so a new record must be set twice.
        if elapsed > self.slowest {
            elapsed = elapsed.min(self.parse(&input).1);
        }
        if elapsed > self.slowest {
            self.slowest = elapsed;
            self.slowest_input.clone_from(&input);
        }
        self.tried += 1;
        if is_accepted {
            self.accepted += 1;
            if self.kept.len() == MOST_KEPT {
                let dropped = self.below(MOST_KEPT);
                self.kept.swap_remove(dropped);
            }
            self.kept.push(input);
        }
    }

    /// Returns whether an input was accepted, and how long that took. A panic shows the input.
    fn parse(&self, input: &[u8]) -> (bool, Duration) {
        let start = Instant::now();
        match catch_unwind(AssertUnwindSafe(|| (self.target.parse)(input))) {
            Ok(is_accepted) => (is_accepted, start.elapsed()),
            Err(_) => panic!(
                "{} panicked on {:?}",
                self.target.name,
                String::from_utf8_lossy(input)
            ),
        }
    }

    fn mutate(&mut self, input: &mut Vec<u8>) {
        let start = self.below(input.len());
        let end = input.len().min(start + self.below(40));
        let splice = SPLICES[self.below(SPLICES.len())].as_bytes();
        let (replaced, replacement) = match self.below(10) {
            0 => (start..end, Vec::new()),
            1 => (
                start..input.len().min(start + 1),
                vec![self.below(256) as u8],
            ),
            // Long runs of one thing find what is slower than linear.
            2 => (start..start, splice.repeat(1 << self.below(12))),
            3 => (start..start, input[start..end].repeat(1 << self.below(9))),
            4 => {
                let other = self.below(self.samples.len());
                let from = self.below(self.samples[other].len());
                (
                    start..end,
                    self.samples[other].bytes().skip(from).take(200).collect(),
                )
            }
            // Another figure in place of the next leaves JSON whole, and so reaches further in.
            5 | 6 => {
                let first = start
                    + input[start..]
                        .iter()
                        .take_while(|byte| !byte.is_ascii_digit())
                        .count();
                let length = input[first..]
                    .iter()
                    .take_while(|byte| byte.is_ascii_digit())
                    .count();
                let limit = 1 << self.below(34);
                (
                    first..first + length,
                    self.below(limit).to_string().into_bytes(),
                )
            }
            _ => (start..start, splice.to_vec()),
        };
        input.splice(replaced, replacement);
        input.truncate(LARGEST_INPUT);
    }
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect("a whole number"))
}

#[test]
fn a_few_mutations_cause_no_panic() {
    for target in &TARGETS {
        let mut fuzzer = Fuzzer::new(target, 0);
        for _ in 0..SHORT_RUN {
            fuzzer.try_one_input();
        }
        assert!(fuzzer.accepted > 0, "{} accepted no mutation", target.name);
    }
}

#[test]
#[ignore = "it runs for FUZZ_SECONDS on each target"]
fn many_mutations_cause_no_panic_and_none_is_slow() {
    let duration = Duration::from_secs(setting("FUZZ_SECONDS", 60));
    let wanted = std::env::var("FUZZ_TARGET").ok();
    let names = TARGETS.each_ref().map(|target| target.name);
    assert!(
        wanted.as_deref().is_none_or(|name| names.contains(&name)),
        "the targets are {names:?}"
    );

    for target in &TARGETS {
        if wanted.as_deref().is_some_and(|name| name != target.name) {
            continue;
        }
        let mut fuzzer = Fuzzer::new(target, setting("FUZZ_SEED", 1));
        let start = Instant::now();
        while start.elapsed() < duration {
            fuzzer.try_one_input();
        }
        let Fuzzer {
            tried,
            accepted,
            slowest,
            ..
        } = fuzzer;
        println!(
            "{}: {tried} inputs, {accepted} accepted, slowest {slowest:.1?}",
            target.name
        );
        let input = String::from_utf8_lossy(&fuzzer.slowest_input);
        assert!(
            slowest < SLOWEST_ALLOWED,
            "{} was slow on {input:?}",
            target.name
        );
    }
}
