//! What a GM brings to a dungeon: names, a leader's stat block, creatures to leave out and a map.

use itertools::Itertools;

use super::request::{BadRequest, DungeonRequest};
use crate::content::{Content, Faction};
use crate::generate::stock::encounters;
use crate::model::dungeon::{Dungeon, MAX_NAME, Wishes};
use crate::model::rules::{Grade, PARTY_LEVELS, Party};
use crate::util::text;

/// A story says a name many times in one text.
const LONGEST_NAME: usize = 40;
const MOST_LEFT_OUT: usize = 20;
const MOST_SUGGESTED: usize = 5;

pub fn read(
    content: &Content,
    request: &DungeonRequest,
    party: Party,
) -> Result<Wishes, BadRequest> {
    let plan = [
        ("rooms", request.rooms.is_some()),
        ("floors", request.floors.is_some()),
        ("layout", request.layout.is_some()),
    ];
    if let Some((option, _)) = plan
        .into_iter()
        .find(|&(_, is_given)| is_given && request.map.is_some())
    {
        return Err(BadRequest(format!(
            "A map brings its own plan. Leave out either {option} or the map."
        )));
    }
    let wishes = Wishes {
        leader: name("leader", &request.leader)?,
        monster: given(&request.monster)
            .map(|typed| monster(content, &typed, party))
            .transpose()?,
        objective: name("objective", &request.objective)?,
        without: left_out(content, &given(&request.without).unwrap_or_default())?,
        map: request.map.is_some(),
    };
    if let Some(monster) = &wishes.monster
        && let Some(words) = wishes
            .without
            .iter()
            .find(|words| content.creatures_called(words).contains(&monster))
    {
        return Err(BadRequest(format!(
            "{monster} cannot lead a dungeon without {words}. Take \"{words}\" off that list, or pick another monster."
        )));
    }
    Ok(wishes)
}

fn given(typed: &Option<String>) -> Option<String> {
    typed
        .as_deref()
        .map(text::tidy_line)
        .filter(|typed| !typed.is_empty())
}

fn name(option: &str, typed: &Option<String>) -> Result<Option<String>, BadRequest> {
    match given(typed) {
        Some(name) if text::length(&name) > LONGEST_NAME => Err(BadRequest(format!(
            "The {option}'s name can have up to {LONGEST_NAME} characters. /story can say more of them."
        ))),
        Some(name) if !text::is_name(&name) => Err(BadRequest(format!(
            "The {option}'s name needs a character that can be seen."
        ))),
        name => Ok(name),
    }
}

/// Those whose names share a word or a beginning with it.
fn nearest<'a>(content: &'a Content, typed: &str) -> Vec<&'a String> {
    const BEGINNING: usize = 4;
    let beginnings: Vec<String> = text::slug(typed)
        .split('-')
        .map(|word| word.chars().take(BEGINNING).collect())
        .collect();
    let shared = |name: &&String| {
        beginnings
            .iter()
            .filter(|start| {
                text::slug(name)
                    .split('-')
                    .any(|word| word.starts_with(*start))
            })
            .count()
    };
    content
        .bestiary
        .keys()
        .filter(|name| shared(name) > 0)
        .max_set_by_key(shared)
        .into_iter()
        .take(MOST_SUGGESTED)
        .collect()
}

fn no_such(content: &Content, what: &str, typed: &str, otherwise: &str) -> BadRequest {
    let near = text::listed(nearest(content, typed), "or");
    let advice = if near.is_empty() {
        otherwise.to_owned()
    } else {
        format!("Try {near}.")
    };
    BadRequest(format!(
        "There is no {what} called \"{}\". {advice}",
        text::excerpt(typed, MAX_NAME)
    ))
}

fn monster(content: &Content, typed: &str, party: Party) -> Result<String, BadRequest> {
    let named = content.creature_named(&Dungeon::default(), typed).cloned();
    let only = || {
        content
            .creatures_called(typed)
            .into_iter()
            .exactly_one()
            .ok()
            .cloned()
    };
    let name = named.or_else(only).ok_or_else(|| {
        no_such(
            content,
            "monster",
            typed,
            "/campaign monsters adds your own.",
        )
    })?;
    let (xp, most) = (encounters::xp(content, &name), party.budget(Grade::High));
    if xp <= most {
        return Ok(name);
    }
    let level = PARTY_LEVELS
        .into_iter()
        .find(|&level| Party { level, ..party }.budget(Grade::High) >= xp);
    let kin = content.bestiary.iter().filter(|(_, block)| {
        block.xp <= most && block.creature_type() == content.bestiary[&name].creature_type()
    });
    let lesser = kin
        .max_by_key(|(_, block)| block.xp)
        .map(|(name, _)| format!("monster:{name}"));
    let ways = level
        .map(|level| format!("party-level:{level}"))
        .into_iter()
        .chain(lesser);
    Err(BadRequest(format!(
        "{name} is worth {xp} XP, and a high fight for this party is {most}. Try {}.",
        text::listed(
            ways.chain(["putting it in afterwards with /add".to_owned()]),
            "or"
        )
    )))
}

fn left_out(content: &Content, typed: &str) -> Result<Vec<String>, BadRequest> {
    let list = text::fold(typed).replace(" and ", ",").replace(" or ", ",");
    let mut all = Vec::new();
    for words in list
        .split([',', ';'])
        .map(str::trim)
        .filter(|words| !words.is_empty())
    {
        if all.len() == MOST_LEFT_OUT {
            return Err(BadRequest(format!(
                "Up to {MOST_LEFT_OUT} things can be left out."
            )));
        } else if text::length(words) > MAX_NAME || content.creatures_called(words).is_empty() {
            return Err(no_such(
                content,
                "creature or type",
                words,
                "Try a list such as: spiders, undead.",
            ));
        }
        all.push(words.to_owned());
    }
    Ok(all)
}

/// The factions that some words fit best: by name, by their rank and file, by any member, or by their beasts.
pub fn factions_like<'a>(content: &'a Content, typed: &str) -> Vec<(&'a String, &'a Faction)> {
    // A suggestion's label has the levels in brackets.
    let words = typed.split(" (").next().unwrap_or(typed);
    let is_it = |name: &String| text::mentions(name, words) && text::mentions(words, name);
    let named = content
        .factions
        .iter()
        .filter(|(id, faction)| faction.also.iter().chain([id, &faction.name]).any(is_it));
    let named = named.collect_vec();
    if !named.is_empty() {
        return named;
    }
    let creatures = content.creatures_called(words);
    let nearness = |(_, faction): &(&String, &Faction)| {
        let leaders = faction
            .leaders
            .iter()
            .map(|leader| &leader.stat_block)
            .collect();
        let ranks: [Vec<&String>; 3] = [
            faction.pets.iter().collect(),
            [leaders, faction.troops.iter().collect_vec()].concat(),
            vec![&faction.troops[0]],
        ];
        ranks
            .iter()
            .rposition(|rank| rank.iter().any(|name| creatures.contains(name)))
    };
    content
        .factions
        .iter()
        .filter(|faction| nearness(faction).is_some())
        .max_set_by_key(nearness)
}

/// How naturally a creature would lead a faction.
pub fn kinship(content: &Content, faction: &Faction, monster: &str) -> (bool, bool, bool) {
    let kind = |name: &str| content.bestiary[name].creature_type();
    (
        faction
            .leaders
            .iter()
            .any(|leader| leader.stat_block == monster),
        faction.troops.iter().any(|troop| troop == monster),
        kind(&faction.troops[0]).eq_ignore_ascii_case(kind(monster)),
    )
}

/// "Mira" is taken for somebody, and "the Sunstone" or "Aldric's sword" for something.
pub fn is_somebody(name: &str) -> bool {
    text::without_article(name) == name && !text::fold(name).contains("'s ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{CONTENT, make};

    fn wishing(faction: &str, monster: &str, without: &str, level: i64) -> DungeonRequest {
        let given = |typed: &str| Some(typed.to_owned()).filter(|typed| !typed.is_empty());
        DungeonRequest {
            faction: given(faction),
            monster: given(monster),
            without: given(without),
            party_level: Some(level),
            ..DungeonRequest::default()
        }
    }

    #[test]
    fn a_faction_is_found_by_what_lives_in_it() {
        let found = |typed: &str, level| make("who", wishing(typed, "", "", level));
        assert_eq!(found("Smugglers", 3).options.faction, "bandits");
        assert_eq!(
            found("Outlaw gang (levels 1–8)", 3).options.faction,
            "bandits"
        );
        let leader = |dungeon: Dungeon| dungeon.story().people[0].stat_block.clone().unwrap();
        assert_eq!(
            CONTENT.bestiary[&leader(found("undead", 3))].creature_type(),
            "Undead"
        );
        assert_eq!(leader(found("succubus", 9)), "Succubus");
    }

    #[test]
    fn what_is_left_out_is_nowhere_and_any_monster_that_fits_can_lead() {
        for (nth, monster) in (0..).zip(CONTENT.bestiary.keys().step_by(5)) {
            let (without, level) = (
                ["Spiders, UNDEAD", "humanoids", "beasts and oozes"][nth % 3],
                1 + nth as i64 % 20,
            );
            let banned = CONTENT.without(&left_out(&CONTENT, without).unwrap()).ban;
            let fits = banned.allows(monster)
                && CONTENT.bestiary[monster].xp
                    <= Party {
                        level: level as u8,
                        size: 4,
                    }
                    .budget(Grade::High);
            let dungeon = make(
                nth,
                wishing("", if fits { monster } else { "" }, without, level),
            );
            assert_eq!(
                (
                    dungeon.validate(),
                    dungeon.creature_names().find(|name| !banned.allows(name))
                ),
                (Ok(()), None)
            );
            assert!(
                !fits
                    || dungeon
                        .room(dungeon.goal)
                        .unwrap()
                        .leader()
                        .unwrap()
                        .stat_block
                        == *monster
            );
            assert!(
                dungeon
                    .rooms()
                    .filter(|room| !room.monsters.is_empty())
                    .count()
                    >= 3,
                "{monster}"
            );
        }
    }

    #[test]
    fn an_impossible_wish_names_the_conflict_and_what_would_work() {
        for (request, words) in [
            (
                wishing("", "Lich", "", 3),
                ["high fight for this party is 1600", "party-level:16"],
            ),
            (
                wishing("", "Ghoul", "undead", 3),
                ["without undead", "another monster"],
            ),
            (
                wishing("ghouls", "", "undead", 3),
                ["without undead", "try faction:"],
            ),
            (wishing("demons", "", "", 1), ["overwhelm", "party-level:"]),
            (wishing("", "Owlbaer", "", 3), ["no monster", "Owlbear"]),
            (wishing("", "", "spyders", 3), ["no creature", "Try"]),
        ] {
            let refusal = request.resolve(&CONTENT).unwrap_err().0;
            assert!(
                words.iter().all(|words| refusal.contains(words)),
                "{refusal}"
            );
        }
    }
}
