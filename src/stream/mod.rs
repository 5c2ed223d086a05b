//! Moving messages: from the inputs, through the stages on one thread or many, to the output in order.
//!
//! ```text
//! reader -> pieces -> worker: decode, stages, encode -> outcomes -> sink: output, rejects, reports
//! ```

mod context;
mod input;
mod large_document;
mod notice;
mod outcome;
mod parallel;
mod reader;
mod rejects;
mod sequential;
mod sink;
mod spool;
mod system;
mod worker;

use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub use input::Input;
pub use notice::{Failure, Notice, Origin, Reporter, Source, Totals};
pub use system::use_huge_pages;

use crate::format::{Encoding, Format, Reading};
use crate::stage::{Batch, Stage};
use reader::Reader;
use sink::Sink;

/// How to read the inputs.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum InputFormat {
    #[default]
    Extension,
    Format(Format),
    /// Each line is a record of `--rejects`, and holds a message in some format.
    Rejects,
}

#[derive(Clone)]
pub struct Settings {
    pub from: InputFormat,
    pub reading: Reading,
    /// `None` to write no results.
    pub encoding: Option<Encoding>,
    /// Whether the only message is null, and the inputs are left to `input` and `inputs`.
    pub null_input: bool,
    /// How `input` gathers all of them into one, if it does.
    pub slurps_inputs: Option<Batch>,
    /// Whether the results that come before a failure are written.
    pub partial: bool,
    pub stops_on_error: bool,
    pub max_results: Option<u64>,
    /// Whether to report each message that gives no result.
    pub reports_dropped: bool,
    pub rejects: Option<PathBuf>,
    pub trace: bool,
    /// `None` for as many as there are cores.
    pub threads: Option<usize>,
    /// `None` for what suits the format.
    pub chunk_size: Option<usize>,
    pub timeout: Option<Duration>,
    pub max_outputs: u64,
    /// Set from outside to end the run, and by the run itself when it ends early.
    pub cancelled: Arc<AtomicBool>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            from: InputFormat::default(),
            reading: Reading::default(),
            encoding: Some(Encoding::default()),
            null_input: false,
            slurps_inputs: None,
            partial: false,
            stops_on_error: false,
            max_results: None,
            reports_dropped: false,
            rejects: None,
            trace: false,
            threads: None,
            chunk_size: None,
            timeout: None,
            max_outputs: 100_000_000,
            cancelled: Arc::default(),
        }
    }
}

/// Runs the inputs through the stages. It must be called within [`crate::program::with_stack`].
pub fn run(
    stages: &[Stage],
    inputs: Vec<Input>,
    mut settings: Settings,
    output: Box<dyn Write + Send>,
    reporter: Box<dyn Reporter>,
) -> Totals {
    let is_sequential = settings.null_input || settings.trace || stages.iter().any(Stage::is_sequential);
    settings.reading.streamed_path = stages.first().filter(|_| !is_sequential).and_then(Stage::streamed_path);
    settings.reading.keeps_spelling = settings.encoding.is_some_and(|encoding| encoding.format == Format::Yaml);
    let sink = Arc::new(Mutex::new(Sink::new(stages.len(), &settings, output, reporter)));
    let reader = Reader::new(inputs, &settings);
    match is_sequential {
        true => sequential::run(stages, reader, &settings, &sink),
        false => parallel::run(stages, reader, &settings, &sink),
    }
    lock(&sink).finish()
}

/// A panic ends the process, so no lock is ever found poisoned.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
