//! Bounded queues for drawing. Each kind of job has its own, so that play never waits behind an
//! export, and in each a user holds only a share, so that nobody waits behind one user's flood.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use prometheus_client::metrics::gauge::Gauge;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, SemaphorePermit};
use tokio::time::Instant;

use super::failure::{Failure, Obstacle};
use super::metrics::Metrics;
use crate::output::render::Style;
use crate::play::{self, KeyedGuard, KeyedLock, UserId};

/// No more jobs than this wait in one lane, of all users together.
const MOST_WAITING: i64 = 2000;
/// A dungeon with more rooms than this is drawn in the lanes for large ones.
const MOST_ORDINARY_ROOMS: u16 = 30;
/// Of the jobs that each take tens of megabytes, no more than this compute at once, in all their lanes
/// together. It is more than the large exports' workers, and more than one user may have, so neither
/// holds the others up.
const MOST_BULKY_JOBS: usize = 2;

/// A kind of slow work, which decides the lane that it waits in.
#[derive(Clone, Copy)]
pub enum Job {
    /// Drawing one room or a fight.
    Closeup,
    /// Drawing or reading so many rooms.
    Map(u16),
    /// Painting a whole floor, which takes as long as to draw the largest in ink.
    PaintedMap,
    /// Exporting so many rooms.
    Export(u16),
    /// Reading a user's file, or writing JSON.
    ExportFile,
}

impl Job {
    /// Returns the job of drawing a map in a style, for a dungeon of so many rooms.
    pub fn map_in(style: Style, rooms: u16) -> Self {
        match style {
            Style::Painted => Self::PaintedMap,
            Style::Parchment | Style::Print => Self::Map(rooms),
        }
    }
}

/// How much work one lane takes on at a time.
#[derive(Clone, Copy)]
struct LaneLimits {
    /// How many jobs may be under way. This bounds memory, as a ticket is held until its upload ends.
    tickets: usize,
    /// How many of those may be computing. This bounds processor time.
    workers: usize,
    /// How many of the tickets one user may hold or be next in line for.
    share: usize,
    /// How many jobs one user may have, waiting or under way.
    cap: usize,
    /// Whether its jobs count toward [`MOST_BULKY_JOBS`].
    is_bulky: bool,
}

const CLOSEUPS: LaneLimits = LaneLimits {
    tickets: 32,
    workers: 4,
    share: 8,
    cap: 600,
    is_bulky: false,
};
const MAPS: LaneLimits = LaneLimits {
    tickets: 24,
    workers: 4,
    share: 4,
    cap: 600,
    is_bulky: false,
};
const LARGE_MAPS: LaneLimits = LaneLimits {
    tickets: 2,
    workers: 2,
    share: 1,
    cap: 50,
    is_bulky: true,
};
const FILES: LaneLimits = LaneLimits {
    tickets: 2,
    workers: 1,
    share: 1,
    cap: 5,
    is_bulky: true,
};
const LARGE_EXPORTS: LaneLimits = LaneLimits {
    tickets: 2,
    workers: 1,
    share: 1,
    cap: 5,
    is_bulky: true,
};

/// What the lanes for bulky jobs share.
struct BulkyJobs {
    places: Semaphore,
    /// A job holds its user's lock while it has a place or waits for one, so that no user has two.
    turns: KeyedLock<UserId>,
}

/// All the queues for slow work.
pub struct Lanes {
    closeups: Lane,
    maps: Lane,
    large_maps: Lane,
    files: Lane,
    large_exports: Lane,
}

impl Lanes {
    pub fn new(metrics: &Metrics) -> Self {
        let bulky_jobs = Arc::new(BulkyJobs {
            places: Semaphore::new(MOST_BULKY_JOBS),
            turns: KeyedLock::default(),
        });
        let lane = |name, limits| {
            let waiting = metrics.queued.get_or_create(&[("lane", name)]).clone();
            Lane::new(limits, waiting, &bulky_jobs)
        };
        Self {
            closeups: lane("closeups", CLOSEUPS),
            maps: lane("maps", MAPS),
            large_maps: lane("large_maps", LARGE_MAPS),
            files: lane("files", FILES),
            large_exports: lane("heavy", LARGE_EXPORTS),
        }
    }

    /// Waits for a place in the lane that suits a job, and returns its ticket. Fails if the user
    /// has too many jobs there already, or if there is no place by the `deadline`.
    pub async fn enter(
        &self,
        job: Job,
        user: UserId,
        deadline: Instant,
    ) -> Result<Ticket<'_>, Failure> {
        let lane = match job {
            Job::Closeup => &self.closeups,
            Job::Map(..=MOST_ORDINARY_ROOMS) => &self.maps,
            Job::Map(_) | Job::PaintedMap => &self.large_maps,
            Job::ExportFile | Job::Export(..=MOST_ORDINARY_ROOMS) => &self.files,
            Job::Export(_) => &self.large_exports,
        };
        lane.enter(user, deadline).await
    }
}

/// One queue for slow work.
struct Lane {
    limits: LaneLimits,
    tickets: Semaphore,
    workers: Semaphore,
    /// The places for bulky jobs, which several lanes share, if this is one of them.
    bulky_jobs: Option<Arc<BulkyJobs>>,
    /// An ordinary job holds its user's lock while it has a worker or waits for one, so that no user
    /// has two.
    turns: KeyedLock<UserId>,
    /// Each of a user's jobs holds their share, so its count of references is their count of jobs.
    shares: Mutex<HashMap<UserId, Weak<Semaphore>>>,
    waiting: Gauge,
}

/// A place in a lane, which is given up when the ticket is dropped.
pub struct Ticket<'a> {
    lane: &'a Lane,
    user: UserId,
    _place_in_share: OwnedSemaphorePermit,
    _place_in_lane: SemaphorePermit<'a>,
}

/// The right to compute one job now, which is given up when it is dropped.
pub struct Turn<'a> {
    _users_turn: KeyedGuard,
    _worker: Option<SemaphorePermit<'a>>,
    _bulky_place: Option<SemaphorePermit<'a>>,
}

impl Lane {
    /// Returns an empty lane, which has no more workers than the machine has cores. `waiting` is the
    /// metric that counts its queue.
    fn new(limits: LaneLimits, waiting: Gauge, bulky_jobs: &Arc<BulkyJobs>) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            limits,
            tickets: Semaphore::new(limits.tickets),
            workers: Semaphore::new(limits.workers.min(cores)),
            bulky_jobs: limits.is_bulky.then(|| Arc::clone(bulky_jobs)),
            turns: KeyedLock::default(),
            shares: Mutex::default(),
            waiting,
        }
    }

    /// Waits for a ticket until the `deadline`. Fails at once if the lane's queue is full.
    async fn enter(&self, user: UserId, deadline: Instant) -> Result<Ticket<'_>, Failure> {
        let share = self.share_of(user)?;
        let waiting_before = self.waiting.inc();
        let mut ticket = None;
        if waiting_before < MOST_WAITING {
            let wait = tokio::time::timeout_at(deadline, self.next_ticket(user, share));
            ticket = wait.await.ok().flatten();
        }
        self.waiting.dec();
        ticket.ok_or(Failure::Busy)
    }

    /// Waits for a place in a user's `share`, and only then for one in the lane. So a user with many
    /// jobs has only a few of them ahead of anybody else's.
    async fn next_ticket(&self, user: UserId, share: Arc<Semaphore>) -> Option<Ticket<'_>> {
        let place_in_share = share.acquire_owned().await.ok()?;
        let place_in_lane = self.tickets.acquire().await.ok()?;
        Some(Ticket {
            lane: self,
            user,
            _place_in_share: place_in_share,
            _place_in_lane: place_in_lane,
        })
    }

    /// Returns the semaphore that limits how many of this lane's tickets a user holds. Refuses a user
    /// who already has as many jobs here as they may.
    fn share_of(&self, user: UserId) -> Result<Arc<Semaphore>, Failure> {
        let mut shares = self.shares.lock().unwrap_or_else(PoisonError::into_inner);
        // Users with no jobs left are forgotten.
        shares.retain(|_, share| share.strong_count() > 0);

        let entry = shares.entry(user).or_default();
        let most = self.limits.cap;
        if entry.strong_count() >= most {
            return Err(Obstacle::TooManyJobs { most }.into());
        }
        if let Some(share) = entry.upgrade() {
            return Ok(share);
        }
        let share = Arc::new(Semaphore::new(self.limits.share));
        *entry = Arc::downgrade(&share);
        Ok(share)
    }
}

impl Ticket<'_> {
    /// Waits until one of the lane's workers is free for this job. A job that loads a whole dungeon
    /// does so only then, so that none is held in memory while it waits.
    pub async fn turn(&self) -> Turn<'_> {
        let bulky_jobs = self.lane.bulky_jobs.as_deref();
        let turns = bulky_jobs.map_or(&self.lane.turns, |jobs| &jobs.turns);
        let users_turn = turns.lock(self.user).await;
        let worker = self.lane.workers.acquire().await.ok();
        let bulky_place = match bulky_jobs {
            Some(jobs) => jobs.places.acquire().await.ok(),
            None => None,
        };
        Turn {
            _users_turn: users_turn,
            _worker: worker,
            _bulky_place: bulky_place,
        }
    }

    /// Waits for this job's turn, runs its `work`, and returns the result.
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> T {
        self.turn().await.run(work).await
    }
}

impl Turn<'_> {
    /// Runs slow `work` off the async threads, and returns its result.
    pub async fn run<T: Send + 'static>(self, work: impl FnOnce() -> T + Send + 'static) -> T {
        play::blocking(work).await
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use futures::FutureExt;

    use super::*;

    const HUGE_EXPORT: Job = Job::Export(600);

    fn later() -> Instant {
        Instant::now() + Duration::from_mins(10)
    }

    #[tokio::test]
    async fn one_users_flood_holds_up_only_that_user_and_is_capped() {
        let (lanes, hog, other) = (Lanes::new(&Metrics::default()), UserId(1), UserId(2));
        let first = lanes.enter(HUGE_EXPORT, hog, later()).await.unwrap();
        let mut queued: Vec<_> = (1..LARGE_EXPORTS.cap)
            .map(|_| Box::pin(lanes.enter(HUGE_EXPORT, hog, later())))
            .collect();
        assert!(queued.iter_mut().all(|job| job.now_or_never().is_none()));
        assert!(matches!(
            lanes.enter(HUGE_EXPORT, hog, later()).await,
            Err(Failure::Obstacle(Obstacle::TooManyJobs { .. }))
        ));

        for (job, user) in [
            (HUGE_EXPORT, other),
            (Job::Map(600), hog),
            (Job::Closeup, hog),
            (Job::ExportFile, hog),
        ] {
            assert!(matches!(
                lanes.enter(job, user, later()).now_or_never(),
                Some(Ok(_))
            ));
        }
        drop(first);
        assert!(queued.remove(0).await.is_ok());
    }

    #[tokio::test]
    async fn a_third_bulky_job_waits_for_one_of_two_while_play_goes_on() {
        let lanes = Lanes::new(&Metrics::default());
        let ticket = async |job, user| lanes.enter(job, UserId(user), later()).await.unwrap();
        let tickets = [
            ticket(HUGE_EXPORT, 1).await,
            ticket(Job::ExportFile, 2).await,
        ];
        let mut running = Vec::new();
        for ticket in &tickets {
            let (release, held) = std::sync::mpsc::channel::<()>();
            let mut job = Box::pin(ticket.run(move || held.recv()));
            assert!((&mut job).now_or_never().is_none());
            running.push((release, job));
        }

        let map = ticket(Job::PaintedMap, 3).await;
        let mut third = Box::pin(map.run(|| ()));
        assert!((&mut third).now_or_never().is_none());
        ticket(Job::Closeup, 1).await.run(|| ()).await;
        assert!((&mut third).now_or_never().is_none());
        running.pop();
        third.await;
    }

    #[tokio::test]
    async fn one_user_leaves_a_place_for_another_users_bulky_job() {
        let lanes = Lanes::new(&Metrics::default());
        let ticket = async |job, user| lanes.enter(job, UserId(user), later()).await.unwrap();
        let export = ticket(HUGE_EXPORT, 1).await;
        let (release, held) = std::sync::mpsc::channel::<()>();
        let mut first = Box::pin(export.run(move || held.recv()));
        assert!((&mut first).now_or_never().is_none());

        let file = ticket(Job::ExportFile, 1).await;
        let mut second = Box::pin(file.run(|| ()));
        assert!((&mut second).now_or_never().is_none());
        ticket(Job::ExportFile, 2).await.run(|| ()).await;
        assert!((&mut second).now_or_never().is_none());

        drop((release, first));
        second.await;
    }

    #[tokio::test]
    async fn a_job_whose_token_runs_out_is_dropped() {
        let lanes = Lanes::new(&Metrics::default());
        let _first = lanes.enter(HUGE_EXPORT, UserId(1), later()).await.unwrap();
        assert!(matches!(
            lanes.enter(HUGE_EXPORT, UserId(1), Instant::now()).await,
            Err(Failure::Busy)
        ));
        assert_eq!(lanes.large_exports.waiting.get(), 0);
    }
}
