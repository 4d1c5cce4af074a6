//! `lairwright generate`: new dungeons, with no token and no database.

use std::io::Write;

use indicatif::ProgressBar;

use super::output::{Output, print_paths};
use crate::export::Audience;
use crate::generate::{self, Request};
use crate::render;

#[derive(clap::Args)]
pub struct Generate {
    #[command(flatten)]
    request: Request,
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
    pub fn run(mut self) -> anyhow::Result<()> {
        if !self.stdout {
            render::warm_up();
        }
        let seed = self.request.seed_or_random();
        let seeds: Vec<String> =
            self.count.map_or(vec![seed.clone()], |count| (1..=count).map(|nth| format!("{seed}-{nth}")).collect());
        let recipe = |seed: &String| Request { seed: Some(seed.clone()), ..self.request.clone() }.resolve();
        // The last seed is the longest: refuse it before any work is done.
        seeds.last().map(recipe).transpose()?;

        let progress = if seeds.len() > 1 { ProgressBar::new(seeds.len() as u64) } else { ProgressBar::hidden() };
        let mut stdout = std::io::stdout().lock();
        for seed in progress.wrap_iter(seeds.iter()) {
            let dungeon = generate::generate(&recipe(seed)?);
            if self.stdout {
                writeln!(stdout, "{}", dungeon.to_json())?;
            } else {
                let paths = self.output.write(&dungeon, Audience::Gm)?;
                progress.suspend(|| print_paths(&paths))?;
            }
        }
        progress.finish_and_clear();
        Ok(())
    }
}
