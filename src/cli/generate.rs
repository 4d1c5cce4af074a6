//! `lairwright generate`: new dungeons, with no token and no database.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use indicatif::ProgressBar;

use super::input::read_with;
use super::output::{Output, print_paths};
use super::values::{layouts, one_of, themes};
use crate::content::Content;
use crate::generate::{self, DungeonRequest};
use crate::model::dungeon::Tone;
use crate::model::rules::Grade;
use crate::model::run::Run;
use crate::output::export::Audience;
use crate::output::render;
use crate::{file, import};

#[derive(clap::Args)]
pub struct Generate {
    /// Rooms on each floor, 3 to 120 [default: 12; 11 for descent]
    #[arg(long)]
    rooms: Option<i64>,
    /// Floors, 1 to 5 [default: 1]
    #[arg(long)]
    floors: Option<i64>,
    /// What the place was built for [default: lair]
    #[arg(long, ignore_case = true, value_parser = themes())]
    theme: Option<String>,
    /// How rooms are arranged [default: halls]
    #[arg(long, ignore_case = true, value_parser = layouts())]
    layout: Option<String>,
    /// Who lives there [default: a faction that suits the theme and level]
    #[arg(long)]
    faction: Option<String>,
    /// The shape of the story, such as rescue or siege [default: one of the faction's]
    #[arg(long)]
    plot: Option<String>,
    /// How the story is told [default: either]
    #[arg(long, ignore_case = true, value_parser = one_of::<Tone>())]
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
    /// The hardest fight outside the goal room [default: moderate]
    #[arg(long, ignore_case = true, value_parser = one_of::<Grade>())]
    difficulty: Option<Grade>,
    /// Any text; the same seed and options give the same dungeon [default: random]
    #[arg(long)]
    seed: Option<String>,
    /// A name of your own for the dungeon
    #[arg(long)]
    name: Option<String>,
    /// How many to make; their seeds are SEED-1 to SEED-N
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: Option<u32>,
    /// Print one line of JSON for each dungeon, and write no file
    #[arg(long)]
    stdout: bool,
    #[command(flatten)]
    output: Output,
}

impl Generate {
    fn request(&self, content: &Content) -> anyhow::Result<DungeonRequest> {
        let map = self
            .map
            .as_deref()
            .map(|path| read_with(path, |bytes| import::map(content, bytes)))
            .transpose()?;
        Ok(DungeonRequest {
            leader: self.leader.clone(),
            monster: self.monster.clone(),
            objective: self.objective.clone(),
            without: self.without.clone(),
            map: map.map(Arc::new),
            rooms: self.rooms,
            floors: self.floors,
            theme: self.theme.clone(),
            layout: self.layout.clone(),
            plot: self.plot.clone(),
            tone: self.tone,
            had: Vec::new(),
            faction: self.faction.clone(),
            party_level: self.party_level,
            party_size: self.party_size,
            difficulty: self.difficulty,
            seed: self.seed.clone(),
            name: self.name.clone(),
        })
    }

    pub fn run(mut self, content: &Content) -> anyhow::Result<()> {
        if !self.stdout {
            render::warm_up(content.art.clone());
        }
        let (request, run) = (self.request(content)?, Run::default());
        let seed = request.seed_or_random(content);
        let seeds: Vec<String> = self.count.map_or(vec![seed.clone()], |count| {
            (1..=count).map(|nth| format!("{seed}-{nth}")).collect()
        });
        let recipe = |seed: &String| {
            DungeonRequest {
                seed: Some(seed.clone()),
                ..request.clone()
            }
            .resolve(content)
        };
        // The last seed is the longest: refuse it before any work is done.
        seeds.last().map(recipe).transpose()?;

        let progress = if seeds.len() > 1 {
            ProgressBar::new(seeds.len() as u64)
        } else {
            ProgressBar::hidden()
        };
        let mut stdout = std::io::stdout().lock();
        for seed in progress.wrap_iter(seeds.iter()) {
            let dungeon = generate::generate(content, &recipe(seed)?);
            if self.stdout {
                writeln!(stdout, "{}", file::write(content, &dungeon, &run))?;
            } else {
                let paths = self.output.write(content, &dungeon, &run, Audience::Gm)?;
                progress.suspend(|| print_paths(&paths))?;
            }
        }
        progress.finish_and_clear();
        Ok(())
    }
}
