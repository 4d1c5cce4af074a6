//! Has the bot play delves by itself, and prints how they went: `cargo bench --bench playtest -- 2000`.
//!
//! Every press is a transaction on disk, so set `TMPDIR` to a folder in memory to time the program alone.

const USUAL_COUNT: u32 = 150;

fn main() -> anyhow::Result<()> {
    let count = std::env::args().find_map(|argument| argument.parse().ok());
    let folder = tempfile::tempdir()?;
    println!(
        "{}",
        lairwright::playtest(count.unwrap_or(USUAL_COUNT), folder.path())?
    );
    Ok(())
}
