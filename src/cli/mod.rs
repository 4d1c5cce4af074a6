//! The command line: which command, and how the process ends.

mod export;
mod generate;
mod hosting;
mod output;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::hosting::{MissingToken, backup, serve, with_settings};
use crate::bot::RejectedToken;
use crate::generate::BadRequest;

const HOW_TO_GET_A_TOKEN: &str = "\
To get a token:
  1. Open https://discord.com/developers/applications and press New Application.
  2. Under Installation, tick both User Install and Guild Install.
  3. Under Bot, press Reset Token and copy it. No privileged intent is needed.
  4. Run again with DISCORD_TOKEN set to it, or put DISCORD_TOKEN=... in a file named .env.

To try Lairwright without Discord: lairwright generate";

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
    Generate(generate::Generate),
    /// Turn a saved JSON dungeon into other formats
    Export(export::Export),
    /// Copy the database, safely, even while the bot runs
    Backup {
        /// The copy to make; it must not exist yet
        file: String,
    },
}

/// Runs the `lairwright` program with this process's arguments.
pub fn main() -> ExitCode {
    let ended = match Arguments::parse().command.unwrap_or(Command::Serve) {
        Command::Generate(generate) => generate.run(),
        Command::Export(export) => export.run(),
        Command::Serve => with_settings(serve()),
        Command::Backup { file } => with_settings(backup(&file)),
    };
    match ended {
        Ok(()) => ExitCode::SUCCESS,
        // As when the output is piped to `head`.
        Err(error)
            if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) if error.is::<MissingToken>() || error.is::<RejectedToken>() => {
            eprintln!("{error}\n\n{HOW_TO_GET_A_TOKEN}");
            ExitCode::from(USAGE)
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            if error.is::<BadRequest>() { ExitCode::from(USAGE) } else { ExitCode::FAILURE }
        }
    }
}
