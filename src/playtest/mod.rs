//! Plays delves with no people and no Discord, through the same calls as the bot's buttons. That
//! measures the generator as nothing else can: whether its dungeons can be finished, how often they are
//! won, and whether their clues matter.

mod player;
mod report;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use strum::VariantArray;

use self::player::{PlayStyle, Player};
use crate::content::Content;
use crate::delve::{CLASSES, DelveResult, LEVELS, Phase, Scene};
use crate::generate::{ANY, DungeonRequest};
use crate::model::rules::Grade;
use crate::play::{Channel, ChannelId, DelveOpening, Game, PlayError, UserId};
use crate::store::Store;

/// A delve that has not ended after this many presses counts as stuck.
const MOST_PRESSES: u32 = 600;
/// A delve is tried again up to this many times, with other dice, until it is won with its leader alive.
const MOST_RETRIES: u32 = 1000;
/// This many delves share a database.
const BATCH: u32 = 25;
const MOST_TIMED: u32 = 60;

/// What came of one delve.
struct Trial {
    number: u32,
    style: PlayStyle,
    level: u8,
    difficulty: Grade,
    /// This is `None` if the delve got stuck.
    result: Option<DelveResult>,
    presses: u32,
    time: Duration,
}

/// Plays `count` delves on every core, and returns a table of how they went, as Markdown. It makes its
/// databases in `folder`. This is for the benchmark `playtest`, and is no part of the API.
#[doc(hidden)]
pub fn playtest(count: u32, folder: &Path) -> anyhow::Result<String> {
    let content = Arc::new(Content::built_in());
    let next_batch = AtomicU32::new(0);
    let work = || {
        let mut trials = Vec::new();
        loop {
            let first = next_batch.fetch_add(BATCH, Ordering::Relaxed);
            if first >= count {
                return anyhow::Ok(trials);
            }
            let numbers = first..count.min(first + BATCH);
            trials.extend(play_batch(&content, folder, numbers, plays_of)?);
        }
    };
    let mut trials = Vec::new();
    thread::scope(|scope| {
        let cores = thread::available_parallelism()?.get();
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        for worker in workers {
            trials.extend(worker.join().expect("no delve panics")?);
        }
        anyhow::Ok(())
    })?;
    trials.sort_by_key(|trial| trial.number);

    // These are played again with the machine otherwise idle, so that their times are their own.
    let as_reader = |number: u32| vec![(PlayStyle::Reader, number.into())];
    let timed = play_batch(&content, folder, 0..count.min(MOST_TIMED), as_reader)?;
    Ok(report::table(&trials, &timed))
}

/// Plays the delves with some `numbers` in each of their `plays`, on a database that it then deletes.
fn play_batch(
    content: &Arc<Content>,
    folder: &Path,
    numbers: Range<u32>,
    plays: fn(u32) -> Vec<(PlayStyle, u64)>,
) -> anyhow::Result<Vec<Trial>> {
    let path = folder.join(format!("playtest-{}.db", numbers.start));
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    runtime.block_on(async {
        let store = Store::open(&path, content).await?;
        let mut trials = Vec::new();
        for number in numbers {
            let mut has_spared_leader = false;
            for (style, dice) in plays(number) {
                if has_spared_leader && matches!(style, PlayStyle::Retrier(_)) {
                    break;
                }
                let game = Game::new(store.clone(), Arc::clone(content)).with_seeded_dice(dice);
                let user = UserId(trials.len() as i64 + 1);
                let trial =
                    play_alone(&game, user, number, request_for(number), style, |_| {}).await?;
                has_spared_leader |= trial.has_spared_leader();
                trials.push(trial);
            }
        }
        store.close().await;
        std::fs::remove_file(&path)?;
        Ok(trials)
    })
}

/// Returns each style in which the delve with this number may be played, with the seed of its dice.
/// Sixty in a row have every class at every level and difficulty, and a fighter plays one sixty in four.
fn plays_of(number: u32) -> Vec<(PlayStyle, u64)> {
    let dice = u64::from(number);
    let mut plays = vec![(PlayStyle::Reader, dice)];
    if (number / 60).is_multiple_of(4) {
        plays.push((PlayStyle::Fighter, dice));
    }
    for whim in 0..MOST_RETRIES {
        let other_dice = (u64::from(whim) + 1) << u32::BITS | dice;
        plays.push((PlayStyle::Retrier(whim), other_dice));
    }
    plays
}

/// Returns the request for the delve with this number. Every fifteen in a row have each level at each
/// difficulty, and the rest is left to the seed.
fn request_for(number: u32) -> DungeonRequest {
    let levels = u32::from(*LEVELS.end());
    DungeonRequest {
        seed: Some(format!("playtest-{number}")),
        theme: Some(ANY.to_owned()),
        layout: Some(ANY.to_owned()),
        party_level: Some((1 + number % levels).into()),
        difficulty: Some(Grade::VARIANTS[(number / levels) as usize % Grade::VARIANTS.len()]),
        ..DungeonRequest::default()
    }
}

/// Has a lone player make a delve and play it to its end. The `user` must have none under way, and the
/// delve's `number` picks their class. `watch` is shown every scene.
async fn play_alone(
    game: &Game,
    user: UserId,
    number: u32,
    request: DungeonRequest,
    style: PlayStyle,
    mut watch: impl FnMut(&Scene),
) -> Result<Trial, PlayError> {
    let started = Instant::now();
    let caller = game.caller(user, Channel::Direct(ChannelId(user.0)));
    let difficulty = request.difficulty.unwrap_or_default();
    let job = match caller.open_delve(Some(request)).await? {
        DelveOpening::New(new) => caller.save_new_delve(new.generate()).await?,
        DelveOpening::UnderWay(job) => *job,
    };

    let class = CLASSES[number as usize % CLASSES.len()];
    caller.join_delve(job.id, class).await?;
    let mut shown = caller.start_delve(job.id).await?;
    let mut player = Player::new(style);
    // Joining and starting were presses too.
    let mut presses = 2;
    watch(&shown.scene);
    while presses < MOST_PRESSES
        && let Some(index) = player.pick(&shown.scene)
    {
        shown = caller
            .choose_in_delve(shown.id, shown.version, index)
            .await?;
        presses += 1;
        watch(&shown.scene);
    }
    Ok(Trial {
        number,
        style,
        level: shown.scene.level,
        difficulty,
        result: match shown.scene.phase {
            Phase::Ended(result) => Some(result),
            _ => None,
        },
        presses,
        time: started.elapsed(),
    })
}
