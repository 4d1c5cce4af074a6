//! Runs `lairwright export`, which turns a saved JSON dungeon into other formats.

use std::num::ParseIntError;
use std::path::PathBuf;

use super::input::read_and_parse;
use super::output::{OutputOptions, print_paths};
use crate::content::Content;
use crate::generate::BadRequest;
use crate::import;
use crate::model::dungeon::{Dungeon, RoomNumber};
use crate::model::run::{Event, Run, Secret};
use crate::output::export::Audience;

#[derive(clap::Args)]
pub struct ExportCommand {
    /// A dungeon saved as JSON
    file: PathBuf,
    /// Make the players' view, with just these rooms revealed
    #[arg(long, value_name = "ROOMS", value_delimiter = ',', value_parser = parse_room_number)]
    revealed: Option<Vec<RoomNumber>>,
    #[command(flatten)]
    output: OutputOptions,
}

/// Parses one item of `--revealed`. It allows spaces, as in `--revealed "1, 2, 5"`.
fn parse_room_number(typed: &str) -> Result<RoomNumber, ParseIntError> {
    typed.trim().parse()
}

impl ExportCommand {
    /// Reads the saved dungeon, writes it in each requested format, and prints the files' paths.
    pub fn run(mut self, content: &Content) -> anyhow::Result<()> {
        let opened = read_and_parse(&self.file, |bytes| import::dungeon(content, bytes))?;
        for remark in &opened.remarks {
            eprintln!("warning: {remark}");
        }
        let dungeon = opened.dungeon;
        let mut run = opened.run;

        let mut audience = Audience::Gm;
        if let Some(rooms) = &self.revealed {
            check_rooms_exist(&dungeon, rooms)?;
            reveal_only(&mut run, rooms);
            audience = Audience::Players;
        }
        let paths = self.output.write_files(content, &dungeon, &run, audience)?;
        print_paths(&paths)?;
        Ok(())
    }
}

fn check_rooms_exist(dungeon: &Dungeon, rooms: &[RoomNumber]) -> Result<(), BadRequest> {
    for &number in rooms {
        if dungeon.room(number).is_none() {
            return Err(BadRequest(format!(
                "There is no room {number}: this dungeon has rooms 1 to {}.",
                dungeon.room_count()
            )));
        }
    }
    Ok(())
}

/// Changes a party's progress so that the players can see exactly these rooms, whichever ones the
/// saved file had revealed.
fn reveal_only(run: &mut Run, rooms: &[RoomNumber]) {
    let seen: Vec<RoomNumber> = run.seen_rooms().collect();
    run.extend(seen.into_iter().map(|room| Event::Hidden {
        room,
        secret: Secret::Room(room),
    }));
    run.extend(rooms.iter().copied().map(Event::room_shown));
}
