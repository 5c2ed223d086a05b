//! The options for editing files.

use clap::Args;

use super::parsers::one_of;
use crate::edit::Anchors;

#[derive(Args, Default)]
#[command(next_help_heading = "Editing")]
pub struct EditOptions {
    /// Write each file's results back to it, changing only what the program changed
    #[arg(short, long)]
    pub in_place: bool,
    /// Print what -i would change as a unified diff, change nothing, and exit with 1 if there is a change
    #[arg(long)]
    pub diff: bool,
    /// When an anchored YAML value is edited, whether its aliases follow it or keep the old value
    #[arg(long, value_name = "HOW", value_parser = one_of([("follow", Anchors::Follow), ("detach", Anchors::Detach)]))]
    pub anchors: Option<Anchors>,
    /// Store a result even if it is a scalar, or only a part of its message
    #[arg(long)]
    pub force: bool,
}

impl EditOptions {
    pub fn edits_files(&self) -> bool {
        self.in_place || self.diff
    }
}
