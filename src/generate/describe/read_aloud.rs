//! Writes the text that a GM reads aloud when the party enters a room, from what is really in it.

use super::usage::Usage;
use crate::content::{Activity, Function, SideLook};
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::furnish::VisibleThing;
use crate::model::dungeon::{Dungeon, Referent, Room};
use crate::util::text::{self, capitalised};

/// The percentage of rooms whose sound or smell is that of their function, and not of their theme.
const FUNCTIONS_OWN_SENSE_CHANCE: u32 = 75;
/// A description that has this many sentences gets none that is only for atmosphere.
const ENOUGH_SENTENCES: usize = 3;

/// What there is to describe in a room. It holds nothing that is hidden, and nobody who might leave or
/// die before the party arrives.
pub struct RoomScene<'a, 'd> {
    pub function: &'a Function,
    /// There was no space for the furniture that the function's own lines speak of.
    pub is_stripped: bool,
    /// The sentence that shows the room's set piece, if it is one.
    pub set_piece_sight: Option<&'d str>,
    pub visible_things: Vec<VisibleThing<'a>>,
    /// Whole sentences that must be read out, about the story's things and clues and any oddity.
    pub features: Vec<&'d str>,
    /// The mark of the side that holds the room, if the room has one.
    pub side_look: Option<&'a SideLook>,
    /// A clause about the sound or smell of the monsters, which takes the place of the room's own.
    pub monster_cue: Option<&'a str>,
}

/// Returns a room's read-aloud text. It leads with what matters in play: the set piece, the story's
/// things, an oddity, and water or terrain. A sentence on what the room is for follows. Only a room
/// with little else to say gets one on its furniture, or on how it sounds or smells.
pub fn read_aloud<'a>(
    context: GeneratorContext<'a>,
    scene: &RoomScene<'a, '_>,
    usage: &mut Usage<'a>,
    rng: &mut StageRng,
) -> String {
    let mut sentences = Vec::from_iter(scene.set_piece_sight.map(str::to_owned));
    sentences.extend(scene.features.iter().map(|&feature| feature.to_owned()));
    let (unmissable, mut furniture): (Vec<&VisibleThing>, Vec<&VisibleThing>) = scene
        .visible_things
        .iter()
        .partition(|thing| thing.is_unmissable());
    // The lines for furniture speak of it as being in use.
    if context.is_disused() {
        furniture.clear();
    }
    if scene.set_piece_sight.is_some() {
        // A sound that the monsters make matters more than the lesser props do.
        if scene.monster_cue.is_none() && sentences.len() < ENOUGH_SENTENCES {
            sentences.extend(sentence_about_one_of(context, furniture, usage, rng));
        }
        if sentences.len() < ENOUGH_SENTENCES {
            sentences.push(sentence(choose_sense(context, scene, usage, rng)));
        }
        return sentences.join(" ");
    }

    sentences.extend(sentence_about_one_of(context, unmissable, usage, rng));
    let has_nothing_notable = sentences.is_empty();

    sentences.push(choose_opener(context, scene, usage, rng).to_owned());
    if let Some(look) = scene.side_look
        && sentences.len() < ENOUGH_SENTENCES
    {
        sentences.push(usage.fresh(rng, &look.sights).to_owned());
    } else if has_nothing_notable {
        sentences.extend(sentence_about_one_of(context, furniture, usage, rng));
    }
    if sentences.len() < ENOUGH_SENTENCES {
        sentences.push(sentence(choose_sense(context, scene, usage, rng)));
    }
    sentences.join(" ")
}

/// Returns a sentence that shows what a room is for, or what it was for if it is disused.
fn choose_opener<'a>(
    context: GeneratorContext<'a>,
    scene: &RoomScene<'a, '_>,
    usage: &mut Usage<'a>,
    rng: &mut StageRng,
) -> &'a str {
    let common = &context.content.common;
    if scene.is_stripped {
        return usage.fresh(rng, context.lines(&common.stripped_rooms));
    }
    if !context.is_disused() {
        return usage.fresh(rng, context.lines(&scene.function.openers));
    }
    let own_lines = &scene.function.disused;
    if own_lines.iter().any(|line| usage.is_fresh(line)) {
        usage.fresh(rng, own_lines)
    } else {
        usage.fresh(rng, &common.disused.openers)
    }
}

/// Returns a clause about how a room sounds or smells: that of its monsters if they make one, and
/// otherwise one for its function or its theme.
fn choose_sense<'a>(
    context: GeneratorContext<'a>,
    scene: &RoomScene<'a, '_>,
    usage: &mut Usage<'a>,
    rng: &mut StageRng,
) -> &'a str {
    if let Some(cue) = scene.monster_cue {
        return cue;
    }
    let looks_its_function = !scene.is_stripped && scene.set_piece_sight.is_none();
    let senses = if context.is_disused() {
        &context.content.common.disused.senses
    } else if looks_its_function && rng.percent(FUNCTIONS_OWN_SENSE_CHANCE) {
        &scene.function.senses
    } else {
        &context.theme.senses
    };
    usage.fresh(rng, context.lines(senses))
}

/// Draws one of some `things`, favouring the prominent, and returns a sentence that says that it is in
/// the room. Returns `None` if there are none.
fn sentence_about_one_of<'a>(
    context: GeneratorContext<'a>,
    mut things: Vec<&VisibleThing<'a>>,
    usage: &mut Usage<'a>,
    rng: &mut StageRng,
) -> Option<String> {
    let thing = rng.take(&mut things, |thing| thing.prominence)?;
    let template = usage.fresh(rng, context.lines(thing.clauses));
    let clause = text::fill(template, |placeholder| match placeholder {
        "n" => Some(text::number_word(thing.count).to_owned()),
        _ => Some(thing.place.clone()),
    });
    Some(sentence(&clause))
}

/// Returns a clause as a whole sentence, with a capital letter and a full stop.
fn sentence(clause: &str) -> String {
    format!("{}.", capitalised(clause))
}

/// Returns what can be heard or smelt of a room from the next one. That is a sign of the story's person
/// or thing in it, or else one of its set piece or its function. It is empty if none has a sign.
pub fn sign_from_next_room(
    context: GeneratorContext,
    dungeon: &Dungeon,
    room: &Room,
    function: &Function,
    rng: &mut StageRng,
) -> String {
    let story = dungeon.story();
    let people = story.people_in(room.number).map(|person| &person.glimpse);
    let set_piece = room.set_piece.iter().map(|set_piece| &set_piece.glimpse);
    for glimpse in people
        .chain(story.glimpses_in(room.number))
        .chain(set_piece)
    {
        if !glimpse.sign.is_empty() {
            return glimpse.sign.clone();
        }
    }
    let signs = if context.is_disused() {
        &context.content.common.disused.signs
    } else {
        &function.signs
    };
    rng.any(signs).cloned().unwrap_or_default()
}

/// Takes out what a room says about its monsters' activity, and about their sound or smell. That is
/// needed once they have gone or changed, or the friends next door whom it speaks of have.
pub fn silence(context: GeneratorContext, room: &mut Room) {
    // A leader with no story has nothing else to say what it is doing.
    if room.leader().is_none() {
        room.activity.clear();
    }
    room.refers_to
        .retain(|reference| reference.to != Referent::Monsters);
    // The GM's own description is never changed.
    if room.pins.description {
        return;
    }
    for activity in all_activities(context) {
        if let Some(cue) = &activity.cue {
            let without_clause = room.description.replace(&format!(", and {cue}"), "");
            let without_sentence = without_clause.replace(&sentence(cue), "");
            room.description = text::tidy_lines(&without_sentence).into();
        }
    }
}

/// Returns everything that a dungeon's creatures might be doing: the story's activities for all of its
/// sides, and then the faction's own.
fn all_activities(context: GeneratorContext<'_>) -> Vec<&Activity> {
    let mut activities = Vec::new();
    if let Some(template) = context.story_template {
        activities.extend(template.doings.all());
    }
    activities.extend(&context.faction.activities);
    activities
}
