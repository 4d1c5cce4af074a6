//! `lairwright export`: a saved JSON dungeon in other formats.

use std::num::ParseIntError;
use std::path::PathBuf;

use super::input::read_with;
use super::output::{Output, print_paths};
use crate::content::Content;
use crate::file::Opened;
use crate::generate::BadRequest;
use crate::import;
use crate::model::dungeon::RoomNumber;
use crate::model::run::{Event, Secret};
use crate::output::export::Audience;

#[derive(clap::Args)]
pub struct Export {
    /// A dungeon saved as JSON
    file: PathBuf,
    /// Make the players' view, with just these rooms revealed
    #[arg(long, value_name = "ROOMS", value_delimiter = ',', value_parser = parse_room)]
    revealed: Option<Vec<RoomNumber>>,
    #[command(flatten)]
    output: Output,
}

fn parse_room(typed: &str) -> Result<RoomNumber, ParseIntError> {
    typed.trim().parse()
}

impl Export {
    pub fn run(mut self, content: &Content) -> anyhow::Result<()> {
        let Opened {
            dungeon,
            mut run,
            remarks,
        } = read_with(&self.file, |bytes| import::dungeon(content, bytes))?;
        remarks
            .iter()
            .for_each(|remark| eprintln!("warning: {remark}"));
        if let Some(rooms) = &self.revealed {
            if let Some(missing) = rooms.iter().find(|&&number| dungeon.room(number).is_none()) {
                return Err(BadRequest(format!(
                    "There is no room {missing}: this dungeon has rooms 1 to {}.",
                    dungeon.room_count()
                ))
                .into());
            }
            let seen: Vec<RoomNumber> = run.seen_rooms().collect();
            run.extend(seen.into_iter().map(|room| Event::Hidden {
                room,
                secret: Secret::Room(room),
            }));
            run.extend(rooms.iter().copied().map(Event::room_shown));
        }
        let audience = if self.revealed.is_some() {
            Audience::Players
        } else {
            Audience::Gm
        };
        Ok(print_paths(
            &self.output.write(content, &dungeon, &run, audience)?,
        )?)
    }
}
