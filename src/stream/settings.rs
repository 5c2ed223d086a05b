//! How a run is to read, write and fail.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use foldhash::HashMap;

use super::notice::Failure;
use crate::edit::{self, Target};
use crate::format::{Encoding, Format, Reading};
use crate::stage::Batch;
use crate::value::print::Style;

/// How to read the inputs.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum InputFormat {
    #[default]
    Extension,
    Format(&'static dyn Format),
    /// Each line is a record of `--rejects`, and holds a message in some format.
    Rejects,
}

#[derive(Clone)]
pub struct Editing {
    pub options: edit::Options,
    pub destination: Destination,
}

#[derive(Clone)]
pub enum Destination {
    /// The output, for messages that are in its format.
    Output(&'static dyn Format),
    /// The files, by their names as inputs. With `is_dry`, the output gets their diffs instead.
    Files { targets: Arc<HashMap<String, Target>>, is_dry: bool },
}

#[derive(Clone)]
pub struct Settings {
    pub from: InputFormat,
    pub reading: Reading,
    /// `None` to write no results.
    pub encoding: Option<Encoding>,
    /// Set if results keep the text of their messages.
    pub editing: Option<Editing>,
    /// Whether the only message is null, and the inputs are left to `input` and `inputs`.
    pub null_input: bool,
    /// How `input` gathers all of them into one, if it does.
    pub slurps_inputs: Option<Batch>,
    /// Whether each result is committed as it comes, and so stands even if its message then fails.
    pub partial: bool,
    /// Whether each committed result is written at once.
    pub unbuffered: bool,
    /// Whether a streamed document writes nothing until all of it has proved well formed, even if `partial`.
    pub validates_documents_first: bool,
    pub stops_on_error: bool,
    /// Whether input that cannot be parsed ends the run, even if other failures do not.
    pub stops_on_malformed: bool,
    /// Whether programs spell the numbers in their strings as jq does.
    pub respells_numbers: bool,
    pub max_results: Option<u64>,
    /// Whether to report each message that gives no result.
    pub reports_dropped: bool,
    /// Whether to go on when the output is a pipe that has closed, since a gate has yet to see the rest.
    pub outlasts_output: bool,
    pub rejects: Option<PathBuf>,
    pub trace: bool,
    /// `None` for as many as there are cores.
    pub threads: Option<usize>,
    /// What sorts and groups may hold before they spill. `None` for a quarter of what the process may use.
    pub memory: Option<usize>,
    pub timeout: Option<Duration>,
    pub max_outputs: u64,
    /// Set from outside to end the run, and by the run itself when it ends.
    pub cancelled: Arc<AtomicBool>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            from: InputFormat::default(),
            reading: Reading::default(),
            encoding: Some(Encoding::default()),
            editing: None,
            null_input: false,
            slurps_inputs: None,
            partial: false,
            unbuffered: false,
            validates_documents_first: false,
            stops_on_error: false,
            stops_on_malformed: false,
            respells_numbers: false,
            max_results: None,
            reports_dropped: false,
            outlasts_output: false,
            rejects: None,
            trace: false,
            threads: None,
            memory: None,
            timeout: None,
            max_outputs: 100_000_000,
            cancelled: Arc::default(),
        }
    }
}

impl Settings {
    pub(super) fn threads(&self) -> usize {
        self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    pub(super) fn style(&self) -> Style {
        self.encoding.as_ref().map(|encoding| encoding.style).unwrap_or_default()
    }

    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    pub(super) fn stops_at(&self, failure: &Failure) -> bool {
        self.stops_on_error || (self.stops_on_malformed && failure.stage.is_none())
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }
}
