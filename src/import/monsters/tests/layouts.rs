//! Prints a built-in stat block as each book, site or program would.

use itertools::Itertools;
use serde_json::{Value, json};
use strum::VariantArray;

use crate::import::monsters::build::ABILITY_NAMES;
use crate::model::dungeon::{ABILITIES, StatBlock};
use crate::model::rules::modifier;
use crate::util::text::{capitalised, pattern};

#[derive(Debug, Clone, Copy, PartialEq, VariantArray)]
pub enum PageLayout {
    Text2014,
    Text2024,
    /// The text of 2014, wrapped in a narrow column.
    Pdf,
    /// The text of 2024, with each ability on a line and blank lines between entries.
    Beyond,
    /// Each label and each name on a line of its own.
    Roll20,
    LegacyMarkdown,
    V3Markdown,
    V3Markdown2024,
    Html,
    FiveTools,
    ObsidianFence,
    ObsidianFrontMatter,
    TetraCube,
    ImprovedInitiative,
}

/// A labelled line, or a trait or an action.
struct Item {
    name: String,
    text: String,
}

struct Printer<'a> {
    name: &'a str,
    block: &'a StatBlock,
    layout: PageLayout,
}

/// The width of the column in [`PageLayout::Pdf`], unless a test chooses another.
pub const USUAL_WIDTH: usize = 56;
const HEADINGS: [&str; 5] = [
    "Traits",
    "Actions",
    "Bonus Actions",
    "Reactions",
    "Legendary Actions",
];

pub fn print(name: &str, block: &StatBlock, layout: PageLayout, width: usize) -> String {
    let printer = Printer {
        name,
        block,
        layout,
    };
    match layout {
        PageLayout::Pdf => printer
            .written()
            .lines()
            .map(|line| wrapped(line, width))
            .join("\n"),
        PageLayout::LegacyMarkdown => format!("___\n> {}", printer.written().replace('\n', "\n> ")),
        PageLayout::V3Markdown | PageLayout::V3Markdown2024 => {
            format!("{{{{monster,frame\n{}\n}}}}", printer.written())
        }
        PageLayout::FiveTools => printer.five_tools().to_string(),
        PageLayout::ObsidianFence => format!("# {name}\n\n```statblock\n{}```\n", printer.yaml()),
        PageLayout::ObsidianFrontMatter => format!("---\nstatblock: true\n{}---\n", printer.yaml()),
        PageLayout::TetraCube => printer.tetra_cube().to_string(),
        PageLayout::ImprovedInitiative => printer.improved_initiative().to_string(),
        _ => printer.written(),
    }
}

fn wrapped(line: &str, width: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in line.split(' ') {
        match lines.last_mut() {
            Some(last) if last.len() + 1 + word.len() <= width => *last += &format!(" {word}"),
            _ => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}

fn signed(number: i8) -> String {
    format!("{number:+}").replace('-', "−")
}

/// Prints "2d6+3 piercing" as "10 (2d6 + 3) piercing damage".
fn damage_in_full(damage: &str) -> String {
    let Some(found) = pattern!(r"^(\d+)d(\d+)([+-]\d+)? (.*)").captures(damage) else {
        return format!("{damage} damage");
    };
    let number = |index: usize| {
        found
            .get(index)
            .map_or(0, |part| part.as_str().parse::<i32>().unwrap())
    };
    let average = (number(1) * (number(2) + 1) / 2 + number(3)).max(1);
    let (dice, kind) = damage.split_once(' ').unwrap();
    format!(
        "{average} ({}) {kind} damage",
        dice.replace('+', " + ").replace('-', " − ")
    )
}

impl Printer<'_> {
    fn is_2024(&self) -> bool {
        matches!(
            self.layout,
            PageLayout::Text2024 | PageLayout::Beyond | PageLayout::V3Markdown2024
        )
    }

    /// Words an attack as the books do. Any other rule keeps its words.
    fn rule_text(&self, text: &str) -> String {
        let attack = pattern!(r"^([+-]\d+) to hit((?:, [a-z][^,.]*)*), ([^,.]+)(\. .*)?$");
        let Some(found) = attack
            .captures(text)
            .filter(|found| found[3].starts_with(char::is_numeric))
        else {
            return format!("{text}.");
        };
        let (bonus, terms) = (&found[1], found[2].replace(" ft", " ft."));
        let damage = found[3].split(" + ").map(damage_in_full).join(" plus ");
        let hit = format!("{damage}{}.", found.get(4).map_or("", |rest| rest.as_str()));
        match self.layout {
            PageLayout::FiveTools => {
                format!("{{@atk mw}} {{@hit {bonus}}} to hit{terms}, one target. {{@h}}{hit}")
            }
            PageLayout::LegacyMarkdown
            | PageLayout::V3Markdown
            | PageLayout::ObsidianFence
            | PageLayout::TetraCube => {
                format!("_Melee Weapon Attack:_ {bonus} to hit{terms}, one target. *Hit:* {hit}")
            }
            _ if self.is_2024() || self.layout == PageLayout::ImprovedInitiative => format!(
                "Melee Attack Roll: {bonus}{}. Hit: {hit}",
                terms.trim_end_matches('.')
            ),
            _ => format!("Melee Weapon Attack: {bonus} to hit{terms}, one target. Hit: {hit}"),
        }
    }

    /// Returns the entries under each of [`HEADINGS`].
    fn sections(&self) -> [Vec<Item>; 5] {
        let block = self.block;
        let lists = [
            &block.traits,
            &block.actions,
            &block.bonus_actions,
            &block.reactions,
            &block.legendary_actions,
        ];
        let item = |rule: &str| {
            let (name, text) = rule.split_once(": ").unwrap();
            Item {
                name: name.to_owned(),
                text: capitalised(&self.rule_text(text)),
            }
        };
        lists.map(|list| list.iter().map(|rule| item(rule)).collect())
    }

    fn legendary_preface(&self) -> String {
        match self.block.legendary_uses.split_once(", or ") {
            Some((uses, in_lair)) => format!("Legendary Action Uses: {uses} ({in_lair})."),
            None => format!(
                "The creature can take {} legendary actions.",
                self.block.legendary_uses
            ),
        }
    }

    /// Returns the short name and the bonus of each save that is not just its ability's modifier.
    fn saves(&self) -> Vec<(&'static str, i8)> {
        let differs =
            |&index: &usize| self.block.saves[index] != modifier(self.block.abilities[index]);
        (0..6)
            .filter(differs)
            .map(|index| (ABILITIES[index], self.block.saves[index]))
            .collect()
    }

    fn skills(&self) -> Vec<(&str, &str)> {
        self.block
            .skills
            .split(", ")
            .filter_map(|skill| skill.rsplit_once(' '))
            .collect()
    }

    fn senses(&self) -> String {
        let passive = format!("passive Perception {}", self.block.perception);
        let senses = self.block.senses.replace(" ft", " ft.");
        [senses, passive]
            .iter()
            .filter(|part| !part.is_empty())
            .join(", ")
    }

    /// Returns the labelled lines that go above the ability scores, and those that go below.
    fn facts(&self) -> [Vec<Item>; 2] {
        let block = self.block;
        let saves = self
            .saves()
            .iter()
            .map(|(name, bonus)| format!("{name} {bonus:+}"))
            .join(", ");
        let (saves, challenge) = match self.is_2024() {
            true => (
                String::new(),
                format!("{} (XP {}; PB +2)", block.cr, block.xp),
            ),
            false => (saves, format!("{} ({} XP)", block.cr, block.xp)),
        };
        let above = vec![
            (["Armor Class", "AC"], block.ac.to_string()),
            (
                ["Initiative"; 2],
                format!("{} ({})", signed(block.initiative), 10 + block.initiative),
            ),
            (
                ["Hit Points", "HP"],
                format!("{} ({})", block.hp, block.hit_dice.replace('+', " + ")),
            ),
            (["Speed"; 2], block.speed.replace(" ft", " ft.")),
        ];
        let below = vec![
            (["Saving Throws"; 2], saves),
            (["Skills"; 2], block.skills.clone()),
            (
                ["Damage Vulnerabilities", "Vulnerabilities"],
                block.vulnerable.to_string(),
            ),
            (
                ["Damage Resistances", "Resistances"],
                block.resistant.to_string(),
            ),
            (
                ["Damage Immunities", "Immunities"],
                block.immune.to_string(),
            ),
            (["Gear"; 2], block.gear.clone()),
            (["Senses"; 2], self.senses()),
            (["Languages"; 2], block.languages.clone()),
            (["Challenge", "CR"], challenge),
        ];
        let item = |(labels, text): ([&str; 2], String)| Item {
            name: labels[usize::from(self.is_2024())].to_owned(),
            text,
        };
        [above, below].map(|facts| {
            facts
                .into_iter()
                .map(item)
                .filter(|fact| !fact.text.is_empty())
                .collect()
        })
    }

    fn scores(&self) -> String {
        let block = self.block;
        let names = ABILITIES.map(str::to_uppercase);
        let cells = block
            .abilities
            .map(|score| format!("{score} ({})", signed(modifier(score))));
        let with_save = |index: usize| {
            let score = block.abilities[index];
            format!(
                "{}|{score}|{}|{}",
                names[index],
                signed(modifier(score)),
                signed(block.saves[index])
            )
        };
        let halves = [0..3, 3..6];
        match self.layout {
            PageLayout::Text2024 => halves
                .map(|half| half.map(with_save).join(" ").replace('|', " "))
                .join("\n"),
            PageLayout::Beyond => halves
                .map(|half| {
                    format!(
                        "Mod\tSave\n{}",
                        half.map(with_save).join("\n").replace('|', "\t")
                    )
                })
                .join("\n"),
            PageLayout::V3Markdown2024 => halves
                .map(|half| format!("|{}|", half.map(with_save).join("|").replace('−', "--")))
                .join("\n"),
            PageLayout::Roll20 => names.iter().interleave(&cells).join("\n"),
            PageLayout::LegacyMarkdown | PageLayout::V3Markdown => format!(
                "___\n|{}|\n{}|\n|{}|\n___",
                names.join("|"),
                "|:-:".repeat(6),
                cells.join("|")
            ),
            PageLayout::Html => format!(
                "<table><tr><th>{}</th></tr>\n<tr><td>{}</td></tr></table>",
                names.join("</th><th>"),
                cells.join("</td>\n<td>")
            ),
            _ => format!("{}\n{}", names.join(" "), cells.join(" ")),
        }
    }

    /// Prints any of the layouts that are text, without its frame or its wrapping.
    fn written(&self) -> String {
        // In each template, NAME and TEXT stand for those of an item.
        let [heading, fact, entry] = match self.layout {
            PageLayout::Beyond => ["NAME", "NAME TEXT", "\nNAME. TEXT"],
            PageLayout::Roll20 => ["NAME", "NAME\nTEXT", "NAME: TEXT"],
            PageLayout::LegacyMarkdown => ["## NAME", "- **NAME** TEXT", "***NAME.*** TEXT\n"],
            PageLayout::V3Markdown | PageLayout::V3Markdown2024 => {
                ["## NAME", "**NAME** :: TEXT", "***NAME.*** TEXT\n:"]
            }
            PageLayout::Html => [
                "<h2>NAME</h2>",
                "<b>NAME</b> TEXT<br>",
                "<p><strong><em>NAME.</em></strong> TEXT</p>",
            ],
            _ => ["NAME", "NAME TEXT", "NAME. TEXT"],
        };
        let fill = |template: &str, item: &Item| {
            template
                .replace("NAME", &item.name)
                .replace("TEXT", &item.text)
        };
        let [above, below] = self.facts();

        let mut lines = vec![
            heading.replace("NAME", self.name),
            format!("{}, unaligned", self.block.kind),
        ];
        lines.extend(above.iter().map(|item| fill(fact, item)));
        lines.push(self.scores());
        lines.extend(below.iter().map(|item| fill(fact, item)));
        for (title, items) in HEADINGS.into_iter().zip(self.sections()) {
            if !items.is_empty() && (title != "Traits" || self.is_2024()) {
                lines.push(heading.replace("NAME", title));
            }
            if !items.is_empty() && title == "Legendary Actions" {
                lines.push(self.legendary_preface());
            }
            lines.extend(items.iter().map(|item| fill(entry, item)));
        }
        lines.join("\n")
    }

    /// Adds each section to a creature, under its name in `fields`. `keys` name an entry's parts.
    fn with_sections(&self, mut creature: Value, fields: [&str; 5], keys: [&str; 2]) -> Value {
        for (field, items) in fields.into_iter().zip(self.sections()) {
            creature[field] = items
                .iter()
                .map(|item| json!({ keys[0]: item.name, keys[1]: item.text }))
                .collect();
        }
        creature
    }

    fn five_tools(&self) -> Value {
        let block = self.block;
        let (size, kind) = block.kind.split_once(' ').unwrap();
        let (sizes, kind) = match kind.strip_prefix("or Small ") {
            Some(kind) => (json!([size[..1], "S"]), kind),
            None => (json!([size[..1]]), kind),
        };
        let mut creature = json!({
            "name": self.name, "size": sizes, "type": kind.to_lowercase(), "ac": [{ "ac": block.ac }],
            "hp": { "average": block.hp, "formula": block.hit_dice }, "speed": block.speed,
            "initiative": { "initiative": block.initiative }, "senses": [block.senses], "passive": block.perception,
            "languages": [block.languages], "cr": { "cr": block.cr, "xp": block.xp }, "gear": [block.gear],
            "vulnerable": [block.vulnerable], "resist": [block.resistant], "immune": [block.immune],
            "save": Value::from_iter(self.saves()), "skill": Value::from_iter(self.skills()),
            "legendaryHeader": [self.legendary_preface()],
        });
        for (ability, score) in ABILITIES.into_iter().zip(block.abilities) {
            creature[ability.to_lowercase()] = score.into();
        }
        if block.legendary_actions.is_empty() {
            creature["legendaryHeader"] = Value::Null;
        }
        let fields = ["trait", "action", "bonus", "reaction", "legendary"];
        json!({ "monster": [self.with_sections(creature, fields, ["name", "entries"])] })
    }

    fn yaml(&self) -> String {
        let block = self.block;
        let saves =
            (0..6).map(|index| json!({ ABILITY_NAMES[index].to_lowercase(): block.saves[index] }));
        let skills = self
            .skills()
            .into_iter()
            .map(|(name, bonus)| json!({ name.to_lowercase(): bonus }));
        let mut creature = json!({
            "name": self.name, "type": block.kind, "ac": block.ac, "hp": block.hp, "hit_dice": block.hit_dice,
            "speed": block.speed, "modifier": block.initiative, "stats": block.abilities, "senses": self.senses(),
            "saves": Value::from_iter(saves), "skillsaves": Value::from_iter(skills), "languages": block.languages,
            "damage_vulnerabilities": block.vulnerable, "damage_resistances": block.resistant,
            "damage_immunities": block.immune, "gear": block.gear, "cr": format!("{} ({} XP)", block.cr, block.xp),
        });
        if !block.legendary_actions.is_empty() {
            creature["legendary_description"] = self.legendary_preface().into();
        }
        let fields = [
            "traits",
            "actions",
            "bonus_actions",
            "reactions",
            "legendary_actions",
        ];
        let mut yaml = String::new();
        for (field, value) in self
            .with_sections(creature, fields, ["name", "desc"])
            .as_object()
            .unwrap()
        {
            match value.as_array() {
                Some(items) => {
                    yaml += &format!(
                        "{field}:\n{}",
                        items.iter().map(|item| format!("  - {item}\n")).join("")
                    )
                }
                None => yaml += &format!("{field}: {value}\n"),
            }
        }
        yaml
    }

    fn tetra_cube(&self) -> Value {
        let block = self.block;
        let (size, kind) = block.kind.split_once(' ').unwrap();
        let saves = self
            .saves()
            .into_iter()
            .map(|(name, _)| json!({ "name": name.to_lowercase() }));
        let mut creature = json!({
            "name": self.name, "size": size.to_lowercase(), "type": kind, "cr": block.cr,
            "armorName": "natural armor", "natArmorBonus": i32::from(block.ac) - 10 - i32::from(modifier(block.abilities[1])),
            "customHP": size == "Small" && !block.hit_dice.contains("d6"), "hpText": format!("{} ({})", block.hp, block.hit_dice),
            "hitDice": block.hit_dice.split('d').next(), "customSpeed": true, "speedDesc": block.speed,
            "sthrows": Value::from_iter(saves), "languages": [{ "name": block.languages }],
            "specialdamage": [{ "name": block.vulnerable, "type": "v" }, { "name": block.resistant, "type": "r" }],
            "conditions": [{ "name": block.immune }], "isLegendary": !block.legendary_actions.is_empty(),
            "legendariesDescription": self.legendary_preface(),
        });
        for (ability, score) in ABILITIES.into_iter().zip(block.abilities) {
            creature[format!("{}Points", ability.to_lowercase())] = score.to_string().into();
        }
        for sense in pattern!(r"(\w+) (\d+) ft").captures_iter(&block.senses) {
            creature[&sense[1]] = sense[2].into();
        }
        let fields = [
            "abilities",
            "actions",
            "bonusActions",
            "reactions",
            "legendaries",
        ];
        self.with_sections(creature, fields, ["name", "desc"])
    }

    fn improved_initiative(&self) -> Value {
        let block = self.block;
        let saves = self
            .saves()
            .into_iter()
            .map(|(name, bonus)| json!({ "Name": name, "Modifier": bonus }));
        let skills = self
            .skills()
            .into_iter()
            .map(|(name, bonus)| json!({ "Name": name, "Modifier": bonus }));
        let creature = json!({
            "Name": self.name, "Type": format!("{}, unaligned", block.kind), "Challenge": block.cr,
            "AC": { "Value": block.ac, "Notes": "" }, "HP": { "Value": block.hp, "Notes": format!("({})", block.hit_dice) },
            "Speed": [block.speed], "InitiativeModifier": block.initiative - modifier(block.abilities[1]),
            "Abilities": Value::from_iter(ABILITIES.into_iter().zip(block.abilities)), "Senses": [self.senses()],
            "Saves": Value::from_iter(saves), "Skills": Value::from_iter(skills), "Languages": [block.languages],
            "DamageVulnerabilities": [block.vulnerable], "DamageResistances": [block.resistant],
            "DamageImmunities": [block.immune],
        });
        let fields = [
            "Traits",
            "Actions",
            "BonusActions",
            "Reactions",
            "LegendaryActions",
        ];
        let mut creature = self.with_sections(creature, fields, ["Name", "Content"]);
        if let Some(actions) = creature["LegendaryActions"]
            .as_array_mut()
            .filter(|actions| !actions.is_empty())
        {
            actions.insert(
                0,
                json!({ "Name": "", "Content": self.legendary_preface() }),
            );
        }
        creature
    }
}
