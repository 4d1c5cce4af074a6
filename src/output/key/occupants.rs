//! Who is in a room, and what there is to learn from them and in it.

use itertools::Itertools;

use super::creatures::{creatures, figures};
use super::story::{fact_label, labelled};
use super::{Line, mechanisms};
use crate::content::headcount::{headcounts, looks_in_room};
use crate::content::{Content, Faculty};
use crate::model::dungeon::{
    Boon, Clue, ClueKind, Deed, Dungeon, Fact, Glimpse, Monster, Mood, Person, Room, Story, Thing,
    square_name,
};
use crate::model::run::NOWHERE;
use crate::util::geometry::Rect;
use crate::util::grouping::grouped;
use crate::util::text::{self, capitalised};

/// What a crowded card in a chat says in place of a fact.
const UNDER_RULES: &str = "Press Rules for it.";

/// Returns the first sight of each person in a room who has a sentence of their own to be read aloud.
fn people_glimpsed<'a>(dungeon: &'a Dungeon, room: &'a Room) -> Vec<&'a Glimpse> {
    let mut glimpses = Vec::new();
    for person in dungeon.story().people_in(room.number) {
        glimpses.push(&person.glimpse);
    }
    if let Some(oddity) = &room.oddity
        && oddity.person
    {
        glimpses.push(&oddity.glimpse);
    }
    glimpses.retain(|glimpse| !glimpse.sight.is_empty());
    glimpses
}

/// Returns the person of the story that a monster is, if it is one.
fn person_behind<'a>(dungeon: &'a Dungeon, monster: &Monster) -> Option<&'a Person> {
    dungeon.story().person(monster.person.as_ref()?)
}

/// Returns whether a monster is a person whom the story describes in a sentence of their own.
fn has_own_sentence(dungeon: &Dungeon, monster: &Monster) -> bool {
    person_behind(dungeon, monster).is_some_and(|person| !person.glimpse.sight.is_empty())
}

/// Returns the sentences on who is in a room, which are read aloud before its description. People of
/// the story come first, and then in one sentence all other creatures that do not lurk.
pub fn in_sight(content: &Content, dungeon: &Dungeon, room: &Room) -> String {
    let mut sentences = Vec::new();
    for glimpse in people_glimpsed(dungeon, room) {
        sentences.push(glimpse.sight.clone());
    }
    if !sentences.is_empty()
        && let Some(look) = inhuman_leaders_look(content, dungeon, room)
    {
        sentences.insert(1, format!("A second look shows {look}."));
    }

    let others = looks_of_others(content, dungeon, room);
    if !others.is_empty() {
        let opening = if sentences.is_empty() {
            "You see"
        } else {
            "You also see"
        };
        sentences.push(format!("{opening} {others}."));
    }
    sentences.join(" ")
}

/// Returns what kind of creature a room's leader is, unless it is a humanoid or in disguise. A story
/// tells only of its leader's dress and bearing, since any creature may be cast in that part.
fn inhuman_leaders_look<'a>(
    content: &'a Content,
    dungeon: &Dungeon,
    room: &Room,
) -> Option<&'a String> {
    let leader = room
        .leader()
        .filter(|leader| has_own_sentence(dungeon, leader))?;
    content.appearances.get(&leader.stat_block)?.bare.as_ref()
}

/// Returns the monsters of a room who have no sentence of their own, counted by their looks. Humanoids
/// of a side that has its own look go by that, whatever their stat blocks are.
fn looks_of_others(content: &Content, dungeon: &Dungeon, room: &Room) -> String {
    let monsters = room.monsters.iter();
    let in_sight = monsters.filter(|one| !one.lurks && !has_own_sentence(dungeon, one));
    looks_in_room(content, dungeon, room, in_sight)
}

/// Returns each first sight in a room that has a noun. The noun is set in bold in the read-aloud text,
/// and heads the line of the entry that says more about it.
pub fn nouns(dungeon: &Dungeon, room: &Room) -> Vec<Glimpse> {
    let mut glimpses = people_glimpsed(dungeon, room);
    glimpses.extend(room.set_piece.iter().map(|set_piece| &set_piece.glimpse));
    glimpses.extend(dungeon.story().glimpses_in(room.number));
    glimpses.extend(room.oddity.iter().map(|oddity| &oddity.glimpse));
    glimpses.retain(|glimpse| !glimpse.noun.is_empty());
    glimpses.into_iter().cloned().collect()
}

/// Returns the line that tells the GM what lies behind something in the read-aloud text. It is headed
/// by the glimpse's noun, or by `fallback_label` if it has none.
pub fn answer(glimpse: &Glimpse, fallback_label: &str, text: &str) -> Line {
    let label = if glimpse.noun.is_empty() {
        fallback_label
    } else {
        &glimpse.noun
    };
    labelled(&format!("{}.", capitalised(label)), text)
}

/// Returns the GM's lines on each person of the story in a room: who they are, what they can tell,
/// and the leader's weakness. In a crowded entry, what the story's page also says is left to that.
pub fn people(content: &Content, dungeon: &Dungeon, room: &Room, is_crowded: bool) -> Vec<Line> {
    let story = dungeon.story();
    let mut lines = Vec::new();
    for person in story.people_in(room.number) {
        if person.is_with_party {
            let words = format!("is with the party: {}.", person.role);
            lines.push(labelled(&capitalised(&person.name), &words));
        } else {
            lines.push(introduction(dungeon, person, is_crowded));
        }

        let takes_risks = |boon: &Boon| matches!(boon, Boon::Joins | Boon::Diversion);
        let may_fight = person.gives.iter().any(takes_risks) || !person.yields.is_empty();
        if let Some(stat_block) = &person.stat_block
            && person.at.is_some()
            && may_fight
        {
            lines.push(persons_figures(content, dungeon, person, stat_block));
        }

        let clues = story.clues_in(room.number);
        let own_clues = clues.filter(|clue| clue.by.as_ref() == Some(&person.id));
        let told = own_clues.map(|clue| &clue.text).join(" ");
        if !told.is_empty() {
            let is_open = person.mood == Mood::Friendly || person.needs.is_empty();
            let when = if is_open || person.is_with_party {
                "if asked"
            } else {
                "once won over"
            };
            let label = format!("{} tells, {when}:", capitalised(&person.short_name));
            lines.push(labelled(&label, &told));
        }

        if person.id == Person::LEADER
            && let Some(weakness) = story.weakness()
        {
            let words: &str = if is_crowded {
                UNDER_RULES
            } else if weakness.rule.is_empty() {
                &weakness.text
            } else {
                &weakness.rule
            };
            lines.push(labelled("Weakness.", words));
        }
    }
    lines
}

/// Returns whether a clue is told only to a party that already knows its fact.
fn only_confirms(story: &Story, clue: &Clue) -> bool {
    let Some(teller) = clue.by.as_ref().and_then(|id| story.person(id)) else {
        return false;
    };
    teller.mood != Mood::Friendly && teller.needs.contains(&Deed::Knows(clue.fact.clone()))
}

/// Returns a line for each fact that the party must know in order to win over somebody in a room. A
/// leader's weakness has a line already.
pub fn needed_facts(story: &Story, room: &Room, is_crowded: bool) -> Vec<Line> {
    let mut facts = Vec::new();
    for person in story.people_in(room.number).filter(|it| !it.is_with_party) {
        for deed in &person.needs {
            if let Deed::Knows(id) = deed
                && let Some(fact) = story.fact(id)
                && (person.id != Person::LEADER || Some(fact) != story.weakness())
            {
                facts.push(fact);
            }
        }
    }
    let mut lines = Vec::new();
    for fact in facts.into_iter().unique_by(|fact| &fact.id) {
        let words: &str = if is_crowded { UNDER_RULES } else { &fact.text };
        let clues = story.clues.iter().filter(|clue| clue.fact == fact.id);
        let clues = clues.filter(|clue| !only_confirms(story, clue));
        let rooms = clues.map(|clue| clue.room).filter(|&room| room != NOWHERE);
        let mut line = labelled(&format!("{}.", fact_label(fact)), words);
        let rooms = text::listed(rooms.sorted().dedup(), "or");
        if !rooms.is_empty() {
            line = line.plain(format!(
                " Learnt in room {rooms}. Till then, no check wins this person over."
            ));
        }
        lines.push(line);
    }
    lines
}

/// Returns a line that says who and where each person is whom some `words` about a room name, and who
/// is not in it: "**Elsewhere:** Maur (11), the lamp's keeper." There is none if they name nobody.
pub fn named_but_absent(dungeon: &Dungeon, room: &Room, words: &str) -> Vec<Line> {
    let mut entries = Vec::new();
    for person in &dungeon.story().people {
        let name = capitalised(&person.short_name);
        let is_named = words.contains(&name) || words.contains(&person.short_name);
        if person.room == room.number || !is_named || !text::mentions(words, &name) {
            continue;
        }
        let place = match person.room {
            NOWHERE => "gone".to_owned(),
            number => number.to_string(),
        };
        let role = person.role.split(", ").next().unwrap_or_default();
        let mut entry = format!("{name} ({place}), {role}");
        // A leader's role is a title, which does not say what kind of creature has it.
        if let Some(stat_block) = &person.stat_block
            && person.id == Person::LEADER
        {
            entry += &format!(" ({stat_block})");
        }
        entries.push(entry);
    }
    if entries.is_empty() {
        return Vec::new();
    }
    vec![labelled("Elsewhere:", &format!("{}.", entries.join("; ")))]
}

/// Says what the bot does for a boon, unless an offer's own words always make that plain.
fn rule_of_boon(boon: &Boon) -> Option<&'static str> {
    match boon {
        Boon::Passage => Some("leave to pass"),
        Boon::Diversion => Some("draws off the leader's guards"),
        Boon::Map => Some("reveals the floor"),
        Boon::Joins => Some("joins"),
        Boon::Heals => Some("heals each as a potion"),
        Boon::Tells(_) | Boon::Hands(_) | Boon::Pays => None,
    }
}

/// Returns the line that says who a person is, what they are doing, and what they want and offer.
fn introduction(dungeon: &Dungeon, person: &Person, is_crowded: bool) -> Line {
    let story = dungeon.story();
    let mut words = capitalised(&person.name);
    if person.id == story.objective {
        words += " (the objective)";
    }
    if let Some(mystery) = &story.mystery
        && mystery.suspects.contains(&person.id)
    {
        words += if person.id == mystery.culprit {
            " (the culprit)"
        } else {
            " (a suspect)"
        };
    }
    if !is_crowded {
        words += &format!(", {}", person.role);
    }
    words += ".";
    if !person.doing.is_empty() {
        words += &format!(" {}", person.doing);
    }
    if !person.wants.is_empty() {
        words += &format!(" Wants {}", person.wants);
        let needs = super::terms::unspoken_needs(story, person, dungeon.options.party().tier().dc);
        if !needs.is_empty() {
            words += &format!("; the party must {needs}");
        }
        words += ".";
    }
    if !person.offers.is_empty() {
        words += &format!(" Offers {}", person.offers);
        let rules = person.gives.iter().filter_map(rule_of_boon).join(", ");
        if !rules.is_empty() {
            words += &format!(" (in play: {rules})");
        }
        words += ".";
    }
    if !person.yields.is_empty() && !is_crowded {
        words += &format!(" Gives up when {}.", person.yields);
    }
    // An id is the person's part in the story, with a number after a hyphen if several share it.
    let part = person.id.split('-').next().unwrap_or_default();
    answer(&person.glimpse, part, &words)
}

/// Returns the GM's lines on a room's monsters: whose they are, how hard a fight they make and what
/// they are doing, and then the figures of each kind, after its letter on the picture.
pub fn fight(content: &Content, dungeon: &Dungeon, room: &Room) -> Vec<Line> {
    let Some(first) = room.monsters.first() else {
        return Vec::new();
    };
    let story = dungeon.story();
    let whose = match story.side_in(first.state.came_from.unwrap_or(room.number)) {
        _ if first.stray => "Strays",
        Some(side) => story.sides[side].name.as_str(),
        None => "Monsters",
    };
    let xp = content.xp_of(dungeon, &room.monsters);
    let grade = dungeon.options.party().grade_in_words(xp);
    let heading = format!("({grade}, {xp} XP). {}", room.activity);
    let mut lines = vec![labelled(whose, heading.trim_end())];

    let lettered_monsters = room.monsters.iter().zip(room.letters());
    for group in grouped(lettered_monsters, |(_, letter)| *letter) {
        let (monster, letter) = group[0];
        let tag = Line::of(format!("({letter}) "));
        if let Some(person) = person_behind(dungeon, monster) {
            lines.push(tag.then(persons_figures(
                content,
                dungeon,
                person,
                &monster.stat_block,
            )));
            continue;
        }
        let names = group.iter().map(|(monster, _)| &monster.stat_block);
        for line in creatures(content, dungeon, names) {
            lines.push(tag.clone().then(line));
        }
    }
    lines.extend(mechanisms::wounds(room));
    lines.extend(lurkers(content, dungeon, room));
    lines
}

/// Returns a person's name, with the stat block that they fight by and its figures.
fn persons_figures(
    content: &Content,
    dungeon: &Dungeon,
    person: &Person,
    stat_block: &str,
) -> Line {
    let block = content.stat_block(dungeon, stat_block);
    // The party must be able to bargain with whoever can speak at all, and with a side's machines.
    let lacks_common = block.is_some_and(|block| {
        let is_talking_machine = block.creature_type() == "Construct"
            && person.side.is_some()
            && dungeon.story().hunt.is_none();
        let has_common = block.languages.contains("Common") || block.languages.starts_with("All");
        let can_speak = content.is_able(stat_block, &[Faculty::Speech]);
        if can_speak {
            !has_common
        } else {
            is_talking_machine
        }
    });
    let tongue = if lacks_common {
        ", speaking Common"
    } else {
        ""
    };
    let words = format!("(as {stat_block}{tongue}){}", figures(block));
    labelled(&capitalised(&person.short_name), &words)
}

/// Returns a line on whom a room's monsters obey, and on whether the party can talk its way past them.
/// There is none if a person of the story is among them, as that person's line says what they want.
pub fn attitude(content: &Content, dungeon: &Dungeon, room: &Room) -> Option<Line> {
    let first = room.monsters.first()?;
    if room.monsters.iter().any(Monster::is_named) {
        return None;
    }
    let story = dungeon.story();
    let side = story.side_in(first.state.came_from.unwrap_or(room.number));
    let mut people = story.people.iter();
    let chief = people.find(|person| side.is_some() && person.side == side);
    let mut words = match chief {
        Some(chief) if !first.stray => format!("Loyal to {}. ", chief.short_name),
        _ => "Hostile. ".to_owned(),
    };

    let can_speak = |monster: &Monster| content.is_able(&monster.stat_block, &[Faculty::Speech]);
    let dc = dungeon.options.vigilance_dc(false);
    if room.monsters.iter().any(can_speak) {
        words += &format!("Stealth or Persuasion {dc} to pass, or a fight.");
    } else {
        words += &format!("Stealth {dc} to pass. Talk is no use.");
    }
    Some(Line::of(words))
}

/// Returns a line that tells the GM which of a room's monsters the players cannot see, if any lurk.
fn lurkers(content: &Content, dungeon: &Dungeon, room: &Room) -> Option<Line> {
    let lurking = room.monsters.iter().filter(|monster| monster.lurks);
    let mut entries = Vec::new();
    for kind in grouped(lurking, |monster| &monster.stat_block) {
        let mut entry = headcounts(content, dungeon, kind.iter().map(|one| &one.stat_block));
        if let Some(block) = content.stat_block(dungeon, &kind[0].stat_block) {
            entry += &format!(" (Perception {})", block.passive_stealth());
        }
        let mut places = Vec::new();
        for together in grouped(kind, |monster| hiding_place(room, monster)) {
            let squares = together
                .iter()
                .map(|one| square_name(room.bounds(), one.at));
            let squares = text::listed(squares, "and");
            places.push(format!("{} at {squares}", hiding_place(room, together[0])));
        }
        entries.push(format!("{entry} {}", places.join(", ")));
    }
    if entries.is_empty() {
        return None;
    }
    Some(labelled("Hidden:", &format!("{}.", entries.join("; "))))
}

/// Says what hides a lurking monster: the furniture beside it, if there is any.
fn hiding_place(room: &Room, monster: &Monster) -> String {
    let beside = Rect::of(monster.at).grown(1);
    let mut cover = room.furniture.iter().filter(|piece| piece.blocks);
    match cover.find(|piece| piece.rect().squares().any(|at| beside.contains(at))) {
        Some(piece) => format!("behind the {}", piece.name.to_lowercase()),
        None => "in the shadows".to_owned(),
    }
}

/// Returns the label for a clue that has no noun of its own.
pub fn clue_name(clue: &Clue) -> &'static str {
    if clue.medium == ClueKind::Overheard {
        "Overheard"
    } else {
        "Clue"
    }
}

/// Returns what one of the story's things is for: the objective, the means to the leader's weakness, or
/// what somebody wants. Returns `None` if it is none of those.
fn purpose_of(story: &Story, thing: &Thing) -> Option<String> {
    if thing.id == story.objective {
        return Some("the objective".to_owned());
    }
    let holding = Deed::Holds(thing.id.clone());
    let exploit = story.weakness().and_then(Fact::exploit);
    // Release 0.2 saved no needs, and its only other thing was the one for the weakness.
    if exploit.is_none_or(|exploit| exploit.needs.contains(&holding)) {
        return Some("of use against the leader".to_owned());
    }
    let wanter = story
        .people
        .iter()
        .find(|person| person.needs.contains(&holding))?;
    Some(format!("wins over {}", wanter.short_name))
}

/// Returns the GM's lines on what can be found in a room: the story's things, and each clue that is
/// not told by somebody there.
pub fn finds(dungeon: &Dungeon, room: &Room) -> Vec<Line> {
    let story = dungeon.story();
    let mut lines = Vec::new();
    if let Some(set_piece) = &room.set_piece
        && !set_piece.text.is_empty()
    {
        lines.push(answer(&set_piece.glimpse, "The room", &set_piece.text));
    }
    for thing in story.things_in(room.number) {
        let mut words = capitalised(&thing.name);
        if let Some(purpose) = purpose_of(story, thing) {
            words += &format!(": {purpose}");
        }
        words += &format!(". {}", thing.text);
        if let Some(keeper) = thing.keeper.as_ref().and_then(|id| story.person(id)) {
            words += &format!(" {} has it.", capitalised(&keeper.short_name));
        }
        lines.push(answer(&thing.glimpse, "Thing", &words));
    }
    for clue in story.clues_in(room.number) {
        let mut people = story.people_in(room.number);
        let is_told = people.any(|person| clue.by.as_ref() == Some(&person.id));
        if !is_told {
            lines.push(answer(&clue.glimpse, clue_name(clue), &clue.text));
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::DungeonRequest;
    use crate::model::dungeon::StoryShape;
    use crate::testing::{CONTENT, make};

    fn in_shape(shape: StoryShape) -> DungeonRequest {
        DungeonRequest {
            shape: Some(shape),
            ..DungeonRequest::default()
        }
    }

    #[test]
    fn a_leader_who_has_only_another_tongue_is_said_once_to_speak_common() {
        let mentions_for = |monster: &str| {
            let request = DungeonRequest {
                monster: Some(monster.into()),
                party_level: Some(5),
                ..in_shape(StoryShape::Feud)
            };
            let dungeon = make("tongues", request);
            let goal = dungeon.room(dungeon.goal).unwrap();
            let lines = [
                people(&CONTENT, &dungeon, goal, false),
                fight(&CONTENT, &dungeon, goal),
            ];
            let words = lines.iter().flatten().map(|line| line.words()).join(" ");
            // The story itself may say in what tongue the leader is talking.
            let words = words.replace(dungeon.story().people[0].doing.as_str(), "");
            words.replace("Commoner", "").matches("Common").count()
        };
        assert_eq!(mentions_for("Ettin"), 1);
        assert_eq!(mentions_for("Bandit Captain"), 0);
    }

    #[test]
    fn a_peaceful_person_who_offers_to_come_along_has_figures() {
        let mut volunteers = 0;
        for seed in 0..20 {
            let dungeon = make(seed, in_shape(StoryShape::Mystery));
            for person in &dungeon.story().people {
                if person.at.is_none() || !person.gives.contains(&Boon::Joins) {
                    continue;
                }
                let room = dungeon.room(person.room).unwrap();
                let lines = people(&CONTENT, &dungeon, room, false);
                let figures = format!("(as {}): AC ", person.stat_block.as_ref().unwrap());
                assert!(lines.iter().any(|line| line.words().contains(&figures)));
                volunteers += 1;
            }
        }
        assert!(volunteers > 0);
    }
}
