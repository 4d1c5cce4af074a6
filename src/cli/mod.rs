//! The command line: which command, and how the process ends.

mod export;
mod generate;
#[cfg(feature = "bot")]
mod hosting;
mod input;
mod lookup;
mod output;
mod values;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::content::Content;
use crate::generate::BadRequest;

/// The exit status for a mistake in how the program was called, as clap's own is.
const USAGE: u8 = 2;

/// Furnished, ready-to-run dungeons for tabletop groups, in Discord or as files
#[derive(Parser)]
#[command(
    version,
    after_help = "Settings come from the environment or a .env file: DISCORD_TOKEN, DATABASE_PATH, DISCORD_API_URL, \
                  HEALTH_ADDR."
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
    Generate(Box<generate::Generate>),
    /// Turn a saved JSON dungeon into other formats
    Export(export::Export),
    /// Print a monster, spell, condition or magic item in full
    Lookup {
        /// Its name
        #[arg(required = true)]
        name: Vec<String>,
    },
    /// Copy the database, safely, even while the bot runs
    Backup {
        /// The copy to make; it must not exist yet
        file: String,
    },
}

/// Runs the `lairwright` program with this process's arguments.
pub fn main() -> ExitCode {
    let ended = match Arguments::parse().command.unwrap_or(Command::Serve) {
        Command::Generate(generate) => generate.run(&Content::built_in()),
        Command::Export(export) => export.run(&Content::built_in()),
        Command::Lookup { name } => lookup::run(&Content::built_in(), &name.join(" ")),
        #[cfg(feature = "bot")]
        Command::Serve => hosting::with_settings(hosting::serve()),
        #[cfg(feature = "bot")]
        Command::Backup { file } => hosting::with_settings(hosting::backup(&file)),
        #[cfg(not(feature = "bot"))]
        Command::Serve | Command::Backup { .. } => Err(anyhow::anyhow!(
            "this build has no bot: build it without --no-default-features, or try `lairwright generate`"
        )),
    };
    match ended {
        Ok(()) => ExitCode::SUCCESS,
        // As when the output is piped to `head`.
        Err(error)
            if error
                .downcast_ref::<std::io::Error>()
                .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        #[cfg(feature = "bot")]
        Err(error) if hosting::is_about_the_token(&error) => {
            eprintln!("{error}\n\n{}", hosting::HOW_TO_GET_A_TOKEN);
            ExitCode::from(USAGE)
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            if error.is::<BadRequest>() {
                ExitCode::from(USAGE)
            } else {
                ExitCode::FAILURE
            }
        }
    }
}
