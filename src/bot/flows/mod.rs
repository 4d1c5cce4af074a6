//! What each command does, step by step. A command and the button that does the same share one flow.
//!
//! A flow checks before it acknowledges, since an acknowledgement fixes who sees the answer, and it
//! commits before it shows.

pub mod campaigns;
pub mod dungeons;
pub mod edits;
pub mod fights;
pub mod files;
pub mod maps;
pub mod monsters;
pub mod reference;
pub mod reveals;
pub mod rooms;
pub mod runs;
pub mod table;

use super::choices::PostAs;
use super::responder::Delivery;

fn delivery(post: Option<PostAs>) -> Delivery {
    if post.is_some() {
        Delivery::Public
    } else {
        Delivery::Private
    }
}
