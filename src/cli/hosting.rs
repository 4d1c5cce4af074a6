//! `lairwright serve` and `lairwright backup`, and the settings that they share.

use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::bot::{self, RejectedToken};
use crate::store;

/// Enough for every drawing lane's workers, and some to spare for unpacking dungeons.
const BLOCKING_THREADS: usize = 18;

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

pub fn is_about_the_token(error: &anyhow::Error) -> bool {
    error.is::<MissingToken>() || error.is::<RejectedToken>()
}

pub fn with_settings(task: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<()> {
    match dotenvy::from_path(".env") {
        // dotenvy's own message would quote the line, which may hold the token.
        Err(dotenvy::Error::LineParse(..)) => {
            anyhow::bail!(
                "a line of .env is not NAME=value; put quotes round a value that has spaces"
            )
        }
        Err(error) if !error.not_found() => return Err(error).context("cannot read .env"),
        _ => {}
    }
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .enable_all()
        .max_blocking_threads(BLOCKING_THREADS)
        .build()?;
    let ended = runtime.block_on(task);
    // A shard whose socket was closed for good spins without yielding, and would be waited for for ever.
    runtime.shutdown_background();
    ended
}

fn setting(name: &str) -> Option<String> {
    std::env::var(name)
        .ok()
        .map(|value| value.trim().to_owned())
        .filter(|value| !value.is_empty())
}

fn database() -> PathBuf {
    setting("DATABASE_PATH")
        .unwrap_or("lairwright.db".into())
        .into()
}

pub async fn serve() -> anyhow::Result<()> {
    let token = setting("DISCORD_TOKEN").ok_or(MissingToken)?;
    let token = token.strip_prefix("Bot ").unwrap_or(&token).to_owned();
    if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(RejectedToken.into());
    }
    let api_url = setting("DISCORD_API_URL")
        .unwrap_or("https://discord.com".into())
        .trim_end_matches('/')
        .to_owned();
    let is_web_address =
        reqwest::Url::parse(&api_url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
    anyhow::ensure!(
        is_web_address,
        "DISCORD_API_URL must be an address such as http://127.0.0.1:3000"
    );
    bot::serve(bot::Settings {
        token,
        database: database(),
        api_url,
        health_address: setting("HEALTH_ADDR"),
    })
    .await
}

pub async fn backup(file: &str) -> anyhow::Result<()> {
    let database = database();
    anyhow::ensure!(
        database.exists(),
        "there is no database at {}; set DATABASE_PATH as it is for the bot",
        database.display()
    );
    anyhow::ensure!(
        !Path::new(file).exists(),
        "{file} exists already; pick a new name for the backup"
    );
    // Half a backup must never pass for a whole one.
    let partial = format!("{file}.{}.partial", std::process::id());
    let copied = store::backup(&database, &partial)
        .await
        .inspect_err(|_| _ = std::fs::remove_file(&partial));
    copied.with_context(|| format!("cannot copy {} to {file}", database.display()))?;
    std::fs::File::options()
        .write(true)
        .open(&partial)?
        .sync_all()?;
    std::fs::rename(&partial, file)?;
    println!("{file}");
    Ok(())
}
