//! Reads the `.monster` file of Tetra-cube's stat block generator.
//!
//! The file holds what was chosen in the generator's form, and not the figures that it shows. So
//! those are worked out here as it works them out.

use serde_json::Value;

use super::values::{each, joined, named_bonus, number_of, with_note, words_of};
use crate::import::monsters::build::ability_index;
use crate::import::monsters::markup::plain_text;
use crate::import::monsters::raw::{HeaderField, RawStatBlock, RuleSection};
use crate::import::monsters::report::Remark;
use crate::model::dungeon::{ABILITIES, MAX_NAME};
use crate::model::rules::proficiency_of_cr;
use crate::util::text::{clip, mentions, pattern};

const NO_LIMIT: i32 = i32::MAX;
/// Each armour's name, its base AC, and the most that Dexterity adds, which is `None` if it is heavy.
const ARMOURS: [(&str, i32, Option<i32>); 15] = [
    ("none", 10, Some(NO_LIMIT)),
    ("natural armor", 10, Some(NO_LIMIT)),
    ("mage armor", 10, Some(NO_LIMIT)),
    ("padded armor", 11, Some(NO_LIMIT)),
    ("leather armor", 11, Some(NO_LIMIT)),
    ("studded leather", 12, Some(NO_LIMIT)),
    ("hide armor", 12, Some(2)),
    ("chain shirt", 13, Some(2)),
    ("scale mail", 14, Some(2)),
    ("breastplate", 14, Some(2)),
    ("half plate", 15, Some(2)),
    ("ring mail", 14, None),
    ("chain mail", 16, None),
    ("splint", 17, None),
    ("plate", 18, None),
];
const MAGE_ARMOR_BONUS: i32 = 3;
const HIT_DIE_BY_SIZE: [(&str, i32); 6] = [
    ("tiny", 4),
    ("small", 6),
    ("medium", 8),
    ("large", 10),
    ("huge", 12),
    ("gargantuan", 20),
];
const SECTIONS: [(&str, RuleSection); 5] = [
    ("abilities", RuleSection::Traits),
    ("actions", RuleSection::Actions),
    ("bonusActions", RuleSection::BonusActions),
    ("bonus", RuleSection::BonusActions),
    ("reactions", RuleSection::Reactions),
];
/// The sections that only a legendary creature shows: its switch, its preface and its list.
const LEGENDARY_SECTIONS: [([&str; 3], RuleSection); 4] = [
    (
        ["isLegendary", "legendariesDescription", "legendaries"],
        RuleSection::Legendary,
    ),
    (
        ["isMythic", "mythicDescription", "mythics"],
        RuleSection::Mythic,
    ),
    (["isLair", "lairDescription", "lairs"], RuleSection::Lair),
    (
        ["isRegional", "regionalDescription", "regionals"],
        RuleSection::Regional,
    ),
];

/// The generator's form, as it was saved.
struct Form<'a>(&'a Value);

pub fn read(creature: &Value) -> RawStatBlock {
    let form = Form(creature);
    let mut raw = RawStatBlock::named(form.words("name"));
    let scores =
        ABILITIES.map(|ability| format!("{ability} {}", form.words(&score_field(ability))));
    raw.set(HeaderField::Size, form.words("size"));
    raw.set(
        HeaderField::Type,
        with_note(&form.words("type"), &form.words("tag")),
    );
    raw.set(HeaderField::HitPoints, form.hit_points());
    raw.set(HeaderField::Speed, form.speed());
    raw.set(HeaderField::Scores, scores.join(" "));
    raw.set(HeaderField::Saves, form.proficiencies("sthrows", "name"));
    raw.set(HeaderField::Skills, form.proficiencies("skills", "stat"));
    raw.set(HeaderField::Vulnerabilities, form.defences("v"));
    raw.set(HeaderField::Resistances, form.defences("r"));
    raw.set(HeaderField::Immunities, form.defences("i"));
    raw.set(
        HeaderField::ConditionImmunities,
        names(each(&creature["conditions"]), ", "),
    );
    raw.set(HeaderField::Senses, form.senses());
    raw.set(HeaderField::Languages, form.languages());
    raw.set(
        HeaderField::Challenge,
        form.words(if form.has_custom_cr() {
            "customCr"
        } else {
            "cr"
        }),
    );

    let armour_class = form.armour_class().unwrap_or_else(|| {
        // A copy of the generator may know other armours. This field holds the AC that it imported.
        let taken = form.words("otherArmorDesc");
        let words = form.words("armorName");
        if !mentions(&taken, &words) {
            raw.remarks.push(Remark::NotPlainFigure {
                what: "armor",
                words,
                taken: taken.clone(),
            });
        }
        taken
    });
    raw.set(HeaderField::ArmourClass, armour_class);

    for (field, section) in SECTIONS {
        form.add_entries(field, section, &mut raw);
    }
    for ([switch, preface, field], section) in LEGENDARY_SECTIONS {
        if creature["isLegendary"] == true && creature[switch] == true {
            raw.add_entry(section, "", &form.expanded(&creature[preface]));
            form.add_entries(field, section, &mut raw);
            raw.add_entry(
                section,
                "",
                &form.expanded(&creature[format!("{preface}End")]),
            );
        }
    }
    // Files that were edited by hand may have this list, which the generator does not show.
    if each(&creature["traits"]).next().is_some() {
        raw.remarks.push(Remark::StrayLine("traits".to_owned()));
    }
    raw
}

fn score_field(ability: &str) -> String {
    format!("{}Points", ability.to_lowercase())
}

fn names<'a>(items: impl Iterator<Item = &'a Value>, separator: &str) -> String {
    joined(items.map(|item| words_of(&item["name"])), separator)
}

impl Form<'_> {
    fn words(&self, field: &str) -> String {
        words_of(&self.0[field])
    }

    fn number(&self, field: &str) -> i32 {
        number_of(&self.0[field]).unwrap_or(0)
    }

    fn modifier(&self, ability: &str) -> i32 {
        let Some(index) = ability_index(ability) else {
            return 0;
        };
        self.number(&score_field(ABILITIES[index])) / 2 - 5
    }

    fn has_custom_cr(&self) -> bool {
        self.0["cr"].is_null() || self.0["cr"] == "*"
    }

    fn proficiency(&self) -> i32 {
        if self.has_custom_cr() {
            return self.number("customProf");
        }
        proficiency_of_cr(&self.words("cr")).into()
    }

    /// Returns `None` if the armour is not one that the generator offers.
    fn armour_class(&self) -> Option<String> {
        let armour = self.words("armorName");
        if armour == "other" {
            return Some(self.words("otherArmorDesc"));
        }
        let &(_, base, most_dexterity) = ARMOURS.iter().find(|(name, ..)| *name == armour)?;
        let dexterity = most_dexterity.map_or(0, |most| self.modifier("dex").min(most));
        let ac = base + dexterity + self.number("shieldBonus");
        Some(match armour.as_str() {
            "natural armor" => (ac + self.number("natArmorBonus")).to_string(),
            "mage armor" => format!("{ac} ({} with mage armor)", ac + MAGE_ARMOR_BONUS),
            _ => ac.to_string(),
        })
    }

    fn hit_points(&self) -> String {
        let size = self.words("size");
        let hit_die = HIT_DIE_BY_SIZE
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(&size));
        match hit_die {
            Some((_, sides)) if self.0["customHP"] != true => {
                let count = self.number("hitDice");
                format!("{count}d{sides}{:+}", count * self.modifier("con"))
            }
            _ => self.words("hpText"),
        }
    }

    fn speed(&self) -> String {
        if self.0["customSpeed"] == true {
            return self.words("speedDesc");
        }
        let mut speeds = vec![format!("{} ft", self.number("speed"))];
        for mode in ["burrow", "climb", "fly", "swim"] {
            let hovers = mode == "fly" && self.0["hover"] == true;
            speeds.push(self.distance(mode, &format!("{mode}Speed"), hovers.then_some("hover")));
        }
        joined(speeds, ", ")
    }

    fn senses(&self) -> String {
        let mut senses = Vec::new();
        for sense in ["blindsight", "darkvision", "tremorsense", "truesight"] {
            let is_blind = sense == "blindsight" && self.0["blind"] == true;
            senses.push(self.distance(
                sense,
                sense,
                is_blind.then_some("blind beyond this radius"),
            ));
        }
        joined(senses, ", ")
    }

    /// Returns "fly 30 ft (hover)" or the like, or nothing if the field's distance is zero.
    fn distance(&self, label: &str, field: &str, note: Option<&str>) -> String {
        match self.number(field) {
            0 => String::new(),
            feet => with_note(&format!("{label} {feet} ft"), note.unwrap_or_default()),
        }
    }

    /// Lists the saves or skills in `field`, each of which names its ability in `ability_field`.
    fn proficiencies(&self, field: &str, ability_field: &str) -> String {
        let mut listed = Vec::new();
        for item in each(&self.0[field]) {
            // A note marks expertise.
            let multiple = if item["note"].is_string() { 2 } else { 1 };
            let bonus =
                self.modifier(&words_of(&item[ability_field])) + multiple * self.proficiency();
            listed.push(named_bonus(&words_of(&item["name"]), &bonus.into()));
        }
        listed.join(", ")
    }

    /// Lists the damage types that are marked with `code`: "v", "r" or "i".
    fn defences(&self, code: &str) -> String {
        let marked = |field: &str| each(&self.0[field]).filter(|item| item["type"] == code);
        // The generator's own note only repeats the mark. Any other limits the defence.
        let with_limit = |item: &Value| {
            let note = words_of(&item["note"]);
            let is_limit = note.contains(' ');
            with_note(&words_of(&item["name"]), if is_limit { &note } else { "" })
        };
        let lists = [
            joined(marked("damagetypes").map(with_limit), ", "),
            names(marked("specialdamage"), "; "),
        ];
        joined(lists, "; ")
    }

    fn languages(&self) -> String {
        let all = || each(&self.0["languages"]);
        let spoken = names(all().filter(|language| language["speaks"] != false), ", ");
        let mut understood = names(all().filter(|language| language["speaks"] == false), ", ");
        if !understood.is_empty() {
            understood = joined(
                [
                    format!("understands {understood}"),
                    self.words("understandsBut"),
                ],
                " but ",
            );
        }
        joined(
            [
                spoken,
                understood,
                self.distance("telepathy", "telepathy", None),
            ],
            ", ",
        )
    }

    fn add_entries(&self, field: &str, section: RuleSection, raw: &mut RawStatBlock) {
        for entry in each(&self.0[field]) {
            raw.add_entry(
                section,
                &words_of(&entry["name"]),
                &self.expanded(&entry["desc"]),
            );
        }
    }

    /// Returns a text with each of the generator's shorthands, such as `[STR ATK]`, worked out.
    fn expanded(&self, text: &Value) -> String {
        let expand = |found: &regex_lite::Captures| {
            let shorthand = found[1].trim().to_lowercase();
            self.expand(&shorthand)
                .unwrap_or_else(|| found[0].to_owned())
        };
        let text = text.as_str().unwrap_or_default();
        plain_text(&pattern!(r"\[([^\[\]]{1,30})\]").replace_all(text, expand))
    }

    /// Works out `mon`, `str`, `str atk`, `wis save + 1`, `dex 2d6` or `3d6`.
    fn expand(&self, shorthand: &str) -> Option<String> {
        if shorthand == "mon" || shorthand == "mons" {
            let field = if shorthand == "mon" {
                "shortName"
            } else {
                "pluralName"
            };
            let names =
                [&self.0[field], &self.0["name"]].map(|name| name.as_str().unwrap_or_default());
            let name = names.into_iter().find(|name| !name.is_empty())?;
            return Some(clip(name, MAX_NAME));
        }
        let parts = pattern!(
            r"^(str|dex|con|int|wis|cha)? ?(atk|save|(\d{0,3})d(\d{1,3}))? ?([+-] ?\d{1,3})?$"
        );
        let found = parts.captures(shorthand)?;
        let part = |index: usize| found.get(index).map_or("", |part| part.as_str());
        let bonus = self.modifier(part(1)) + part(5).replace(' ', "").parse().unwrap_or(0);
        if let Ok(sides) = part(4).parse::<i32>() {
            let count = part(3).parse().unwrap_or(1);
            let average = (count * (sides + 1) / 2 + bonus).max(1);
            let added = if bonus == 0 {
                String::new()
            } else {
                format!("{bonus:+}")
            };
            return Some(format!("{average} ({count}d{sides}{added})"));
        }
        match (part(1), part(2)) {
            ("", _) => None,
            (_, "atk") => Some(format!("{:+}", bonus + self.proficiency())),
            (_, "save") => Some((8 + bonus + self.proficiency()).to_string()),
            _ => Some(format!("{bonus:+}")),
        }
    }
}
