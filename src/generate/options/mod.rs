//! The first stage: checks a request, and settles whatever it leaves open.

pub mod choice;
pub mod request;
mod resolve;
pub mod wishes;
