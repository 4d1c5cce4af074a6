//! A small Discord on loopback, the real bot connected to it, and people to use it.

mod gateway;
mod limits;
mod process;
mod reply;
mod rest;
mod users;
mod world;

pub use self::process::{Bot, lairwright};
pub use self::reply::Reply;
pub use self::users::User;
pub use self::world::{Fault, Message, TOKEN, Trouble};

/// Polls until something is so. The bound only turns a hang into a failure.
pub async fn until<T>(what: &str, mut probe: impl AsyncFnMut() -> Option<T>) -> T {
    for _ in 0..12_000 {
        if let Some(found) = probe().await {
            return found;
        }
        tokio::time::sleep(std::time::Duration::from_millis(10)).await;
    }
    panic!("gave up waiting until {what}");
}
