//! Runs the command that the command line names, and turns its outcome into an exit status.
//!
//! In this folder, the doc comments on anything that derives a clap trait are the `--help` text.

mod export;
mod generate;
#[cfg(feature = "bot")]
mod hosting;
mod input;
mod lookup;
mod monsters;
mod output;
mod values;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::content::Content;
use crate::generate::BadRequest;

/// The exit status for a mistake in how the program was called. clap uses the same one.
const USAGE_ERROR: u8 = 2;

/// Furnished, ready-to-run dungeons for tabletop groups, in Discord or as files
#[derive(Parser)]
#[command(
    version,
    after_help = "Settings come from the environment or a .env file: \
                  DISCORD_TOKEN, DATABASE_PATH, DISCORD_API_URL, HEALTH_ADDR."
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Run the Discord bot (the default)
    Serve,
    /// Make dungeons as files; needs no token
    Generate(Box<generate::GenerateCommand>),
    /// Turn a saved JSON dungeon into other formats
    Export(export::ExportCommand),
    /// Print a monster, spell, magic item, condition or rule in full
    Lookup {
        /// Its name
        #[arg(required = true)]
        name: Vec<String>,
    },
    /// Report how a file of monsters would be read by /import
    Monsters(monsters::MonstersCommand),
    /// Copy the database, safely, even while the bot runs
    Backup {
        /// The copy to make; it must not exist yet
        file: String,
    },
}

/// Runs the `lairwright` program with this process's arguments.
pub fn main() -> ExitCode {
    let command = Arguments::parse().command.unwrap_or(Command::Serve);
    match run_command(command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => report_failure(&error),
    }
}

/// Carries out one subcommand. Those that need the bot fail in a build that leaves it out.
fn run_command(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Generate(generate) => generate.run(&Content::built_in()),
        Command::Export(export) => export.run(&Content::built_in()),
        Command::Monsters(monsters) => monsters.run(&Content::built_in()),
        Command::Lookup { name } => lookup::run(&Content::built_in(), &name.join(" ")),
        #[cfg(feature = "bot")]
        Command::Serve => hosting::run_with_settings(hosting::serve()),
        #[cfg(feature = "bot")]
        Command::Backup { file } => hosting::run_with_settings(hosting::backup(&file)),
        #[cfg(not(feature = "bot"))]
        Command::Serve | Command::Backup { .. } => Err(anyhow::anyhow!(
            "this build has no bot: build it without --no-default-features, \
             or try `lairwright generate`"
        )),
    }
}

/// Returns whether an error only means that whatever was reading our output has stopped, as `head`
/// does. That is not a failure.
fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let io_error = error.downcast_ref::<std::io::Error>();
    io_error.is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}

/// Prints an error for the user, and returns the exit status for it: 2 if they gave a bad option or
/// token, and 1 for any other failure.
fn report_failure(error: &anyhow::Error) -> ExitCode {
    #[cfg(feature = "bot")]
    if hosting::is_token_error(error) {
        eprintln!("{error}\n\n{}", hosting::HOW_TO_GET_A_TOKEN);
        return ExitCode::from(USAGE_ERROR);
    }
    eprintln!("error: {error:#}");
    if error.is::<BadRequest>() {
        ExitCode::from(USAGE_ERROR)
    } else {
        ExitCode::FAILURE
    }
}
