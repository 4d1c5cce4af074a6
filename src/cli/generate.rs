//! Runs `lairwright generate`, which makes new dungeons with no Discord token and no database.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use indicatif::ProgressBar;

use super::input::read_and_parse;
use super::output::{OutputOptions, print_paths};
use super::values::{enum_parser, layout_parser, theme_parser};
use crate::content::Content;
use crate::generate::{self, BadRequest, DungeonRequest, Recipe};
use crate::model::dungeon::{StoryShape, Tone};
use crate::model::rules::Grade;
use crate::model::run::Run;
use crate::output::export::Audience;
use crate::output::render;
use crate::{file, import};

#[derive(clap::Args)]
pub struct GenerateCommand {
    /// Rooms on each floor, 3 to 120, or 1 for a single battle map [default: 12; 11 for descent]
    #[arg(long)]
    rooms: Option<i64>,
    /// What a single room is for, such as kitchen; needs --rooms 1 [default: one of the theme's]
    #[arg(long)]
    function: Option<String>,
    /// Floors, 1 to 5 [default: 1]
    #[arg(long)]
    floors: Option<i64>,
    /// What the place was built for [default: lair]
    #[arg(long, ignore_case = true, value_parser = theme_parser())]
    theme: Option<String>,
    /// How rooms are arranged [default: halls]
    #[arg(long, ignore_case = true, value_parser = layout_parser())]
    layout: Option<String>,
    /// Who lives there [default: a faction that suits the theme and level]
    #[arg(long)]
    faction: Option<String>,
    /// What the story is about, such as rescue or siege [default: any]
    #[arg(long)]
    plot: Option<String>,
    /// How the story is played [default: any]
    #[arg(long, ignore_case = true, value_parser = enum_parser::<StoryShape>())]
    shape: Option<StoryShape>,
    /// How the story is told [default: either]
    #[arg(long, ignore_case = true, value_parser = enum_parser::<Tone>())]
    tone: Option<Tone>,
    /// A name of your own for the leader
    #[arg(long, value_name = "NAME")]
    leader: Option<String>,
    /// The leader's stat block, such as Ogre
    #[arg(long, value_name = "NAME")]
    monster: Option<String>,
    /// Who or what the party is sent for, such as Mira or "the Sunstone"
    #[arg(long, value_name = "NAME")]
    objective: Option<String>,
    /// Creatures or types to leave out, such as "spiders, undead"
    #[arg(long, value_name = "LIST")]
    without: Option<String>,
    /// A JSON export of Watabou's One Page Dungeon, to furnish
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// The characters' level, 1 to 20 [default: 3]
    #[arg(long)]
    party_level: Option<i64>,
    /// How many characters, 1 to 8 [default: 4]
    #[arg(long)]
    party_size: Option<i64>,
    /// The hardest fight outside the goal room, or a single room's fight [default: moderate]
    #[arg(long, ignore_case = true, value_parser = enum_parser::<Grade>())]
    difficulty: Option<Grade>,
    /// Any text; the same seed and options give the same dungeon [default: random]
    #[arg(long)]
    seed: Option<String>,
    /// A name of your own for the dungeon
    #[arg(long)]
    name: Option<String>,
    /// How many to make; their seeds are SEED-1 to SEED-N. With no seed, they take turns at each shape
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: Option<u32>,
    /// Print one line of JSON for each dungeon, and write no file
    #[arg(long)]
    stdout: bool,
    #[command(flatten)]
    output: OutputOptions,
}

impl GenerateCommand {
    /// Generates each dungeon, and either writes its files and prints their paths, or prints it as
    /// one line of JSON.
    pub fn run(mut self, content: &Content) -> anyhow::Result<()> {
        if !self.stdout {
            render::warm_up(content.art.clone());
        }
        let mut request = self.to_request(content)?;
        let seeds = self.seed_for_each_dungeon(request.seed_or_random(content));
        // The last seed is the longest. If it is too long, say so before any file is written.
        if let Some(last_seed) = seeds.last() {
            resolve_with_seed(content, &request, last_seed)?;
        }

        let progress = if seeds.len() > 1 {
            ProgressBar::new(seeds.len() as u64)
        } else {
            ProgressBar::hidden()
        };
        let unplayed = Run::default();
        let mut stdout = std::io::stdout().lock();
        for seed in progress.wrap_iter(seeds.iter()) {
            let recipe = resolve_with_seed(content, &request, seed)?;
            let dungeon = generate::generate(content, &recipe);
            // A seed that was typed must give the same dungeon alone as it does in a batch.
            if self.seed.is_none() {
                request.follow(recipe.options);
            }
            if self.stdout {
                writeln!(stdout, "{}", file::write(content, &dungeon, &unplayed))?;
            } else {
                let output = &mut self.output;
                let paths = output.write_files(content, &dungeon, &unplayed, Audience::Gm)?;
                progress.suspend(|| print_paths(&paths))?;
            }
        }
        progress.finish_and_clear();
        Ok(())
    }

    /// Turns the flags into a request for the generator, reading the `--map` file if there is one.
    fn to_request(&self, content: &Content) -> anyhow::Result<DungeonRequest> {
        let mut map = None;
        if let Some(path) = &self.map {
            let imported = read_and_parse(path, |bytes| import::map(content, bytes))?;
            map = Some(Arc::new(imported));
        }
        Ok(DungeonRequest {
            rooms: self.rooms,
            function: self.function.clone(),
            floors: self.floors,
            theme: self.theme.clone(),
            layout: self.layout.clone(),
            faction: self.faction.clone(),
            plot: self.plot.clone(),
            tone: self.tone,
            shape: self.shape,
            party_level: self.party_level,
            party_size: self.party_size,
            difficulty: self.difficulty,
            seed: self.seed.clone(),
            name: self.name.clone(),
            leader: self.leader.clone(),
            monster: self.monster.clone(),
            objective: self.objective.clone(),
            without: self.without.clone(),
            map,
            data_only: false,
            had: Vec::new(),
        })
    }

    /// Returns `seed-1` to `seed-N` if `--count N` was given, and otherwise just `seed`.
    fn seed_for_each_dungeon(&self, seed: String) -> Vec<String> {
        match self.count {
            Some(count) => (1..=count).map(|nth| format!("{seed}-{nth}")).collect(),
            None => vec![seed],
        }
    }
}

/// Checks and completes a request as though it had this seed, so that one set of flags can make
/// many dungeons.
fn resolve_with_seed(
    content: &Content,
    request: &DungeonRequest,
    seed: &str,
) -> Result<Recipe, BadRequest> {
    let seeded = DungeonRequest {
        seed: Some(seed.to_owned()),
        ..request.clone()
    };
    seeded.resolve(content)
}
