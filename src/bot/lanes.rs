//! Bounded queues for drawing. Each kind of job has its own, so that play never waits behind an
//! export, and in each a user holds only a share, so that nobody waits behind one user's flood.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use prometheus_client::metrics::gauge::Gauge;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, SemaphorePermit};
use tokio::time::Instant;

use super::failure::{Failure, Obstacle};
use super::metrics::Metrics;
use crate::play::{self, UserId};

/// In one lane, of all users together.
const MOST_WAITING: i64 = 2000;
const MOST_ORDINARY_ROOMS: u16 = 30;

#[derive(Clone, Copy)]
pub enum Job {
    Closeup,
    /// Drawing or reading so many rooms.
    Map(u16),
    /// Exporting so many rooms.
    Export(u16),
    /// Reading a user's file, or writing JSON.
    ExportFile,
}

#[derive(Clone, Copy)]
struct Width {
    /// Bounds memory: a ticket is held until the upload ends.
    tickets: usize,
    /// Bounds processor time: a worker is held only while computing.
    workers: usize,
    /// How many of the tickets one user may hold or be next in line for.
    share: usize,
    /// How many jobs one user may have, waiting or under way.
    cap: usize,
}

const CLOSEUPS: Width = Width {
    tickets: 32,
    workers: 4,
    share: 8,
    cap: 600,
};
const MAPS: Width = Width {
    tickets: 24,
    workers: 4,
    share: 4,
    cap: 600,
};
const LARGE_MAPS: Width = Width {
    tickets: 4,
    workers: 2,
    share: 1,
    cap: 50,
};
const FILES: Width = Width {
    tickets: 4,
    workers: 2,
    share: 1,
    cap: 5,
};
const LARGE_EXPORTS: Width = Width {
    tickets: 2,
    workers: 1,
    share: 1,
    cap: 5,
};

pub struct Lanes {
    closeups: Lane,
    maps: Lane,
    large_maps: Lane,
    files: Lane,
    large_exports: Lane,
}

impl Lanes {
    pub fn new(metrics: &Metrics) -> Self {
        let lane = |name, width| {
            Lane::new(
                width,
                metrics.queued.get_or_create(&[("lane", name)]).clone(),
            )
        };
        Self {
            closeups: lane("closeups", CLOSEUPS),
            maps: lane("maps", MAPS),
            large_maps: lane("large_maps", LARGE_MAPS),
            files: lane("files", FILES),
            large_exports: lane("heavy", LARGE_EXPORTS),
        }
    }

    /// A job that has not begun by `deadline` is dropped.
    pub async fn enter(
        &self,
        job: Job,
        user: UserId,
        deadline: Instant,
    ) -> Result<Ticket<'_>, Failure> {
        let lane = match job {
            Job::Closeup => &self.closeups,
            Job::Map(..=MOST_ORDINARY_ROOMS) => &self.maps,
            Job::Map(_) => &self.large_maps,
            Job::ExportFile | Job::Export(..=MOST_ORDINARY_ROOMS) => &self.files,
            Job::Export(_) => &self.large_exports,
        };
        lane.enter(user, deadline).await
    }
}

struct Lane {
    width: Width,
    tickets: Semaphore,
    workers: Semaphore,
    /// Each of a user's jobs holds their share, so its count of references is their count of jobs.
    shares: Mutex<HashMap<UserId, Weak<Semaphore>>>,
    waiting: Gauge,
}

pub struct Ticket<'a> {
    workers: &'a Semaphore,
    _held: (OwnedSemaphorePermit, SemaphorePermit<'a>),
}

impl Lane {
    fn new(width: Width, waiting: Gauge) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let (tickets, workers) = (
            Semaphore::new(width.tickets),
            Semaphore::new(width.workers.min(cores)),
        );
        Self {
            width,
            tickets,
            workers,
            shares: Mutex::default(),
            waiting,
        }
    }

    async fn enter(&self, user: UserId, deadline: Instant) -> Result<Ticket<'_>, Failure> {
        let share = self.share_of(user)?;
        let queue = async {
            Some((
                share.acquire_owned().await.ok()?,
                self.tickets.acquire().await.ok()?,
            ))
        };
        let has_space = self.waiting.inc() < MOST_WAITING;
        let held = if has_space {
            tokio::time::timeout_at(deadline, queue)
                .await
                .ok()
                .flatten()
        } else {
            None
        };
        self.waiting.dec();
        held.map(|held| Ticket {
            workers: &self.workers,
            _held: held,
        })
        .ok_or(Failure::Busy)
    }

    fn share_of(&self, user: UserId) -> Result<Arc<Semaphore>, Failure> {
        let Width { share, cap, .. } = self.width;
        let mut shares = self.shares.lock().unwrap_or_else(PoisonError::into_inner);
        shares.retain(|_, share| share.strong_count() > 0);
        let own = shares.entry(user).or_default();
        if own.strong_count() >= cap {
            return Err(Obstacle::TooManyJobs { most: cap }.into());
        }
        let share = own
            .upgrade()
            .unwrap_or_else(|| Arc::new(Semaphore::new(share)));
        *own = Arc::downgrade(&share);
        Ok(share)
    }
}

impl Ticket<'_> {
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> T {
        let _worker = self.workers.acquire().await;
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
