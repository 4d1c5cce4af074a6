//! Bounded queues for drawing. Close-ups, ordinary maps and heavy jobs each have their own, so a
//! burst of one kind never holds up another.

use prometheus_client::metrics::gauge::Gauge;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::failure::Failure;
use super::metrics::Metrics;
use crate::play;

const MOST_WAITING: i64 = 2000;
/// A map of more rooms than this is a heavy job.
const MOST_ORDINARY_ROOMS: usize = 30;

pub struct Lanes {
    pub closeups: Lane,
    maps: Lane,
    pub heavy: Lane,
}

impl Lanes {
    pub fn new(metrics: &Metrics) -> Self {
        let cores = std::thread::available_parallelism().map_or(2, usize::from).min(4);
        let lane = |name, tickets, workers| Lane {
            tickets: Semaphore::new(tickets),
            workers: Semaphore::new(workers),
            waiting: metrics.queued.get_or_create(&[("lane", name)]).clone(),
        };
        Self { closeups: lane("closeups", 32, cores), maps: lane("maps", 24, cores), heavy: lane("heavy", 2, 1) }
    }

    pub fn for_map_of(&self, rooms: impl Into<usize>) -> &Lane {
        if rooms.into() > MOST_ORDINARY_ROOMS { &self.heavy } else { &self.maps }
    }
}

pub struct Lane {
    /// Bounds memory: a ticket is held until the upload ends.
    tickets: Semaphore,
    /// Bounds processor time: a worker is held only while computing.
    workers: Semaphore,
    waiting: Gauge,
}

pub struct Ticket<'a> {
    workers: &'a Semaphore,
    _held: SemaphorePermit<'a>,
}

impl Lane {
    pub async fn enter(&self) -> Result<Ticket<'_>, Failure> {
        let held = if self.waiting.inc() < MOST_WAITING { self.tickets.acquire().await.ok() } else { None };
        self.waiting.dec();
        held.map(|held| Ticket { workers: &self.workers, _held: held }).ok_or(Failure::Busy)
    }
}

impl Ticket<'_> {
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> T {
        let _worker = self.workers.acquire().await;
        play::blocking(work).await
    }
}
