//! Runs `lairwright serve` and `lairwright backup`, with settings from the environment.

use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::bot::{self, RejectedToken};
use crate::store;

#[derive(Debug, thiserror::Error)]
#[error("DISCORD_TOKEN is not set.")]
struct MissingToken;

pub const HOW_TO_GET_A_TOKEN: &str = "\
To get a token:
  1. Open https://discord.com/developers/applications and press New Application.
  2. Under Installation, tick both User Install and Guild Install.
  3. Under Bot, press Reset Token and copy it. No privileged intent is needed.
  4. Run again with DISCORD_TOKEN set to it, or put DISCORD_TOKEN=... in a file named .env.

To try Lairwright without Discord: lairwright generate";

/// Returns whether an error means that the Discord token is missing or was refused, in which case
/// the user needs to be told how to get one.
pub fn is_token_error(error: &anyhow::Error) -> bool {
    error.is::<MissingToken>() || error.is::<RejectedToken>()
}

/// Loads the settings in `.env`, and then runs an async command to its end on a new runtime.
pub fn run_with_settings(command: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<()> {
    load_env_file()?;
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .enable_all()
        .max_blocking_threads(blocking_threads())
        .build()?;
    let outcome = runtime.block_on(command);
    // A gateway connection whose socket was closed for good spins without yielding, so an ordinary
    // shutdown would wait for it for ever.
    runtime.shutdown_background();
    outcome
}

/// Returns the most threads for blocking work: one for each job that the drawing lanes compute at
/// once, and two for unpacking dungeons. With no limit, a flood would unpack hundreds at once.
fn blocking_threads() -> usize {
    const MOST_WORKERS_IN_A_LANE: usize = 4;
    const ORDINARY_LANES: usize = 2;
    const BULKY_JOBS: usize = 2;
    const SPARE: usize = 2;

    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    ORDINARY_LANES * cores.min(MOST_WORKERS_IN_A_LANE) + BULKY_JOBS + SPARE
}

/// Adds the variables in the current folder's `.env` file to the environment, if there is one.
fn load_env_file() -> anyhow::Result<()> {
    match dotenvy::from_path(".env") {
        Ok(()) => Ok(()),
        Err(error) if error.not_found() => Ok(()),
        // dotenvy's own message would quote the line, which may hold the token.
        Err(dotenvy::Error::LineParse(..)) => Err(anyhow::anyhow!(
            "a line of .env is not NAME=value; put quotes round a value that has spaces"
        )),
        Err(error) => Err(error).context("cannot read .env"),
    }
}

/// Returns an environment variable without the spaces round it, or `None` if it is unset or blank.
fn setting(name: &str) -> Option<String> {
    let value = std::env::var(name).ok()?;
    let trimmed = value.trim();
    (!trimmed.is_empty()).then(|| trimmed.to_owned())
}

fn database_path() -> PathBuf {
    let path = setting("DATABASE_PATH").unwrap_or("lairwright.db".into());
    PathBuf::from(path)
}

/// Returns the bot's token from `DISCORD_TOKEN`, without the `Bot ` prefix that it may have been
/// pasted with. One with characters that no token has is refused without asking Discord.
fn discord_token() -> anyhow::Result<String> {
    let value = setting("DISCORD_TOKEN").ok_or(MissingToken)?;
    let token = value.strip_prefix("Bot ").unwrap_or(&value);
    if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(RejectedToken.into());
    }
    Ok(token.to_owned())
}

/// Returns the address of Discord's API, with no slash at its end. `DISCORD_API_URL` can point it
/// at a stand-in for tests.
fn discord_api_url() -> anyhow::Result<String> {
    let value = setting("DISCORD_API_URL").unwrap_or("https://discord.com".into());
    let address = value.trim_end_matches('/');
    let is_web_address =
        reqwest::Url::parse(address).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
    anyhow::ensure!(
        is_web_address,
        "DISCORD_API_URL must be an address such as http://127.0.0.1:3000"
    );
    Ok(address.to_owned())
}

/// Runs the Discord bot with the settings in the environment, until it is stopped.
pub async fn serve() -> anyhow::Result<()> {
    let settings = bot::Settings {
        token: discord_token()?,
        database: database_path(),
        api_url: discord_api_url()?,
        health_address: setting("HEALTH_ADDR"),
    };
    bot::serve(settings).await
}

/// Copies the bot's database to a new file, and prints that file's name. It is safe to do while the
/// bot is running, and never replaces an existing file.
pub async fn backup(file: &str) -> anyhow::Result<()> {
    let database = database_path();
    anyhow::ensure!(
        database.exists(),
        "there is no database at {}; set DATABASE_PATH as it is for the bot",
        database.display()
    );
    anyhow::ensure!(
        !Path::new(file).exists(),
        "{file} exists already; pick a new name for the backup"
    );

    // The copy gets its real name only once it is all on disk, so that half a backup can never pass
    // for a whole one.
    let partial = format!("{file}.{}.partial", std::process::id());
    if let Err(error) = store::backup(&database, &partial).await {
        _ = std::fs::remove_file(&partial);
        return Err(error).context(format!("cannot copy {} to {file}", database.display()));
    }
    flush_to_disk(&partial)?;
    std::fs::rename(&partial, file)?;
    println!("{file}");
    Ok(())
}

/// Waits until a file's contents are really on the disk, and would survive a power cut.
fn flush_to_disk(path: &str) -> std::io::Result<()> {
    let file = std::fs::File::options().write(true).open(path)?;
    file.sync_all()
}
