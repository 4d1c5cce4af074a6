//! The command line.

mod files;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
enum Command {
    Generate(files::Generate),
    Export(files::Export),
}
pub fn main() -> ExitCode {
    match Command::parse() {
        Command::Generate(g) => g.run(),
        Command::Export(e) => e.run(),
    }
    .unwrap();
    ExitCode::SUCCESS
}
