//! A delve's messages: the job, each scene, the last post, the journal, and its refusals.

use itertools::Itertools;
use serenity::all::{ButtonStyle, CreateButton, CreateEmbed, CreateEmbedFooter};

use super::fights::{lines_within, paint};
use super::maps::map_picture;
use super::markup::{Pages, line_within};
use super::{LONGEST_TITLE, PLAYER_COLOUR, Reply, ReplyContext};
use crate::bot::action::{Action, MenuEntry};
use crate::bot::delve_action::DelveAction;
use crate::content::Content;
use crate::delve::{
    CLASSES, Choice, Journal, LEVELS, MOST_PLAYERS, Offer, OfferGroup, Phase, Scene, ScenePicture,
};
use crate::model::character::{Character, gold_of};
use crate::model::run::StoryAction;
use crate::output::export::ExportFile;
use crate::output::key::{self, Line};
use crate::output::render::{self, Budget, Drawing, Style};
use crate::play::{DelveRefusal, DelveScene};
use crate::util::text::{self, capitalised};

// The parts of a scene share Discord's 6,000 characters like this. Its titles and the party take the rest.
const LONGEST_OPENING: usize = 1700;
const LONGEST_STORY: usize = 2200;
const LONGEST_PROMPT: usize = 1000;
const LONGEST_CHARACTER: usize = 80;
/// The colour of a scene that tells one of the story's great moments.
const CLIMAX_COLOUR: u32 = 0x8E44AD;

/// Returns the public message of a delve's scene: what sets the scene, with its picture, and under that
/// what has happened since, what can be done, and how the party fares.
pub fn scene(context: &ReplyContext, shown: &DelveScene) -> Reply {
    let scene = &shown.scene;
    let page = &scene.page;
    let colour = if page.headline.is_some() {
        CLIMAX_COLOUR
    } else {
        PLAYER_COLOUR
    };
    let mut top = CreateEmbed::new()
        .colour(colour)
        .title(text::excerpt(&scene.title, LONGEST_TITLE));
    let opening = last_that_fit(marked_up(&page.opening, ""), LONGEST_OPENING);
    if !opening.is_empty() {
        top = top.description(opening);
    }
    let mut reply = match shown
        .picture()
        .and_then(|picture| draw(context, &picture, &scene.title))
    {
        Some(file) => Reply::default().pictured(top, file),
        None => Reply::default().embed(top),
    };

    let mut story = marked_up(&page.earlier, "-# ");
    story.extend(marked_up(&page.latest, ""));
    let parts = [
        last_that_fit(story, LONGEST_STORY),
        lines_within(&scene.prompt, LONGEST_PROMPT),
        invitation(scene),
        scene
            .party
            .iter()
            .filter(|one| is_listed(scene, one))
            .map(character_line)
            .join("\n"),
    ];
    let description = parts.iter().filter(|part| !part.is_empty()).join("\n\n");
    let mut footer = text::excerpt(&scene.adventure, LONGEST_TITLE / 2);
    if scene.phase != Phase::Gathering {
        footer += &format!(" · {}", gold_of(&scene.party));
    }
    let bottom = CreateEmbed::new()
        .colour(colour)
        .footer(CreateEmbedFooter::new(footer));
    reply = reply.embed(bottom.description(description));
    with_controls(reply, &context.content, shown)
}

/// Returns each line as Markdown, after a `prefix`.
fn marked_up(lines: &[Line], prefix: &str) -> Vec<String> {
    let marked = lines.iter().map(|line| line_within(line, LONGEST_PROMPT));
    marked
        .map(|line| format!("{prefix}{}", line.trim_end()))
        .collect()
}

/// Joins as many of the last of some lines as fit in `limit` characters.
fn last_that_fit(lines: Vec<String>, limit: usize) -> String {
    let mut length = 0;
    let fitting = lines.iter().rev().take_while(|line| {
        length += text::length(line) + 1;
        length <= limit
    });
    let first = lines.len() - fitting.count();
    lines[first..].join("\n")
}

/// Returns the words that tell newcomers how to join a delve that has not set out, or else nothing.
fn invitation(scene: &Scene) -> String {
    if scene.phase != Phase::Gathering {
        return String::new();
    }
    format!(
        "An adventure for 1 to {MOST_PLAYERS} players at level {}, with nothing to read first. Pick a \
         character to **Join**, and press **Start** when everyone is in. The bot is the GM, and plays \
         companions to make you four.",
        scene.level
    )
}

/// Returns whether a character is named under a scene. Companions are not until it is known which go.
fn is_listed(scene: &Scene, character: &Character) -> bool {
    scene.phase != Phase::Gathering || character.player.is_some()
}

/// Returns the small print on one character: "Wren, rogue · 9/15 HP · @player". It pings nobody.
fn character_line(character: &Character) -> String {
    let class = character.class.unwrap_or_default();
    let line = Line::default().bold(&character.name);
    let line = line.plain(format!(", {class} · {}", key::health_in_words(character)));
    let player = character
        .player
        .map(|user| format!(" · <@{}>", user as u64));
    format!(
        "-# {}{}",
        line_within(&line, LONGEST_CHARACTER),
        player.unwrap_or_default()
    )
}

/// Draws a scene's picture, as a file that fits the upload limit.
fn draw(context: &ReplyContext, picture: &ScenePicture, title: &str) -> Option<ExportFile> {
    match picture {
        ScenePicture::Room(view, number) => {
            let room = view.room(*number)?;
            let draw = |budget| render::vignette(view, room, budget);
            // Each press in a room sends its picture again, so the painting is kept.
            let painted = Budget::PAINTED_ROOM.jpeg_within(
                context.size_limit,
                draw,
                Drawing::jpeg_from_cache,
            );
            Some(ExportFile {
                name: "scene.jpg".into(),
                bytes: painted.bytes,
                description: Some(room.describe()),
            })
        }
        ScenePicture::Fight(view) => Some(paint(context, view, title)),
        ScenePicture::Map(view) => Some(
            map_picture(
                view,
                view.floors.first()?,
                Style::Parchment,
                context.size_limit,
            )
            .0,
        ),
    }
}

/// Adds a scene's buttons and menus to its message.
fn with_controls(reply: Reply, content: &Content, shown: &DelveScene) -> Reply {
    let scene = &shown.scene;
    let control = |action| Action::Delve(shown.id, action);
    let places = match scene.phase {
        Phase::Gathering => {
            let classes = class_entries(content, scene.level);
            let start = control(DelveAction::Start)
                .button("Start")
                .style(ButtonStyle::Primary);
            return reply
                .menu(control(DelveAction::Join).menu("Join as…", classes))
                .buttons([start]);
        }
        Phase::Ended(_) => {
            let next = control(DelveAction::Next(shown.version)).button("Next adventure");
            return reply.buttons([next.style(ButtonStyle::Primary)]);
        }
        Phase::Exploring | Phase::Confronted | Phase::Outside => "Go back to…",
        Phase::Fighting => "Pick another target, or move…",
    };

    let within = |group| {
        let offers = scene.offers.iter().enumerate();
        offers.filter(move |(_, offer)| offer.group == group)
    };
    let entries = |group| within(group).map(|(index, offer)| MenuEntry::new(&offer.label, &index));
    let mut buttons: Vec<CreateButton> = Vec::new();
    for (index, offer) in within(OfferGroup::Buttons) {
        let button = control(DelveAction::Choose(shown.version, index)).button(&offer.label);
        buttons.push(button.style(style_of(offer)));
    }
    buttons.push(control(DelveAction::Journal).button("Journal and map"));
    reply
        .buttons(buttons)
        .menu(control(DelveAction::Places(shown.version)).menu(places, entries(OfferGroup::Places)))
        .menu(
            control(DelveAction::Others(shown.version))
                .menu("Something else…", entries(OfferGroup::Others)),
        )
}

/// Returns an entry for each class, which says what its character can do at a level.
fn class_entries(content: &Content, level: u8) -> Vec<MenuEntry> {
    let mut entries = Vec::new();
    for class in CLASSES {
        let actions = content.actions_of(&content.ready_made("", Some(class), level));
        let names = actions.iter().map(|action| &action.name).join(", ");
        entries.push(MenuEntry::new(
            &format!("{}: {names}", capitalised(class.into())),
            &class,
        ));
    }
    entries
}

/// Returns the colour of an offer's button: blue for a way on, green for what the party has earned, and
/// red for what it cannot take back. An answer or an accusation is for the players to work out.
fn style_of(offer: &Offer) -> ButtonStyle {
    match offer.choice {
        Choice::Answer(_) | Choice::Story(StoryAction::Accuse(_)) => ButtonStyle::Secondary,
        Choice::Go(_) | Choice::GoIn | Choice::StepOut => ButtonStyle::Primary,
        _ if offer.is_taught => ButtonStyle::Success,
        Choice::Return(_) => ButtonStyle::Primary,
        _ if offer.is_risky => ButtonStyle::Danger,
        _ => ButtonStyle::Secondary,
    }
}

/// Returns one player's private copy of the journal, with the map so far.
pub fn journal(context: &ReplyContext, journal: &Journal) -> Reply {
    let mut pages = Pages::default();
    for section in &journal.sections {
        pages.section(section);
    }
    let (description, ..) = pages.into_page(0);
    let view = &journal.view;
    let embed = CreateEmbed::new()
        .colour(PLAYER_COLOUR)
        .title(text::excerpt(&view.name, LONGEST_TITLE));
    let embed = embed.description(description);
    match view.floors.first() {
        Some(floor) => {
            let (map, _) = map_picture(view, floor, Style::Parchment, context.size_limit);
            Reply::default().pictured(embed, map)
        }
        None => Reply::default().embed(embed),
    }
}

/// Returns the words for what is refused in a delve. Each says what to do next.
pub(super) fn refusal_text(refusal: &DelveRefusal) -> String {
    match refusal {
        DelveRefusal::Gone => "That delve is gone. /delve starts another.".into(),
        DelveRefusal::ScenePassed => {
            "The story has moved on from there. If you cannot see the latest scene, /delve posts it again.".into()
        }
        DelveRefusal::NotInParty => "Only this party's players can choose. /delve starts one of your own.".into(),
        DelveRefusal::NotYourTurn => {
            "It is another player's turn. If they are away, let the bot play them, under Something else.".into()
        }
        DelveRefusal::PartyFull => {
            format!("A delve has {MOST_PLAYERS} players at most. /delve starts one of your own.")
        }
        DelveRefusal::HasSetOut => {
            "That party has set out. /delve shows its scene if you are in it, and otherwise starts another.".into()
        }
        DelveRefusal::AlreadyUnderWay => "You have a delve under way in this channel. /delve with no options \
                                          shows it, and Give up ends it."
            .into(),
        DelveRefusal::LevelTooHigh => format!(
            "A delve is for levels {} to {}, as far as its ready-made characters go. For a higher level, \
             make a /dungeon and run it with a GM.",
            LEVELS.start(),
            LEVELS.end()
        ),
    }
}
