//! Furnishes one room, and finds squares in it for creatures and traps.
//!
//! `rules` carries out a function's rules through the arrangements in `at_walls`, `in_middle` and
//! `attendants`. Each of those lists the legal spots and prices them, and [`Furnisher`] takes the cheapest.

mod at_walls;
mod attendants;
mod by_hand;
mod furnisher;
mod in_middle;
mod lean;
mod occupancy;
mod occupants;
mod rules;
mod sights;
mod space;
mod square_set;
mod task;

pub use self::by_hand::{put_on, stand_near, stand_on};
pub use self::furnisher::{Furnisher, built_in};
pub use self::occupants::{
    Formation, enthrone, stand_aside, stand_at_head, standing_room, stash, trap_floor, trap_walls,
};
pub use self::rules::{Finish, add_feature, add_signature, add_the_rest, build_in};
pub use self::sights::{Sight, sights, whereabouts};
