//! What a run has to say besides its results.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use crate::format::{Characters, Format, Warning};
use crate::program::{Fold, Segment};
use crate::stage::Counts;

#[derive(Debug, Default)]
pub struct Source {
    pub name: String,
    pub format: &'static dyn Format,
    pub characters: Characters,
    /// What its start says about reading the rest, as JSON: the header of CSV.
    pub layout: Option<Arc<str>>,
    /// Not zero only for a message that is replayed from rejects.
    pub lines_before: usize,
}

/// Where a message, or a fault in it, stands.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub source: Arc<Source>,
    /// From 1. In a binary format, the number of the item. Zero if there is no input.
    pub line: usize,
    pub column: Option<usize>,
    /// Given in a binary format, and in a line too long to count columns in.
    pub byte: Option<u64>,
}

impl Origin {
    pub(super) fn nowhere() -> Origin {
        Origin { source: Arc::new(Source { name: "<no input>".into(), ..Source::default() }), ..Origin::default() }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.source.name)?;
        match (self.source.format.is_binary(), self.line, self.column, self.byte) {
            (_, 0, ..) => Ok(()),
            (true, item, _, Some(byte)) => write!(formatter, ":{item} (item {item}, byte {byte})"),
            (_, line, _, Some(byte)) => write!(formatter, ":{line} (byte {byte})"),
            (_, line, Some(column), _) => write!(formatter, ":{line}:{column}"),
            (_, line, ..) => write!(formatter, ":{line}"),
        }
    }
}

/// A message that was malformed or failed.
#[derive(Debug, Default)]
pub struct Failure {
    pub origin: Origin,
    /// The position of the stage that it failed in. `None` if it was malformed.
    pub stage: Option<usize>,
    pub text: String,
    /// The same without data.
    pub redacted: String,
    pub hint: Option<&'static str>,
    /// The part of the stage's program that failed.
    pub site: Option<Range<usize>>,
    /// The element of the message that the program was iterating over. It is empty if there was none.
    pub element: Vec<Segment>,
    /// Whether it is a line of other text among lines of JSON.
    pub is_stray_line: bool,
    /// Data, cut short: the value that the program met, or the input around a fault and its offset there.
    pub subject: Option<String>,
    pub excerpt: Option<(String, usize)>,
    /// For the first few failures of a cause, a message as JSON and the position of the stage that it entered.
    pub sample: Option<(usize, String)>,
    /// The source messages that fail with it: more than one for a batch.
    pub messages: u64,
}

/// What failures of one cause have in common.
#[derive(Clone, Copy, PartialEq)]
pub struct Signature(u64);

impl Failure {
    /// Its place in the program and its wording, less the data and the numbers in that, which may be positions.
    pub fn signature(&self) -> Signature {
        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        (self.stage, &self.site).hash(&mut hasher);
        let wording = self.redacted.as_bytes().split(u8::is_ascii_digit).filter(|words| !words.is_empty());
        wording.for_each(|words| hasher.write(words));
        Signature(hasher.finish())
    }
}

pub enum Notice<'a> {
    Failed(&'a Failure),
    /// A message gave no result.
    Dropped(&'a Origin),
    Warning(&'a Origin, &'a Warning),
    /// A file could not be read or written.
    Trouble(&'a str),
    /// What the program wrote with `debug`, `stderr` or `halt_error`: as it stands, and without data.
    Printed {
        text: &'a str,
        redacted: &'a str,
    },
    /// Each step of a message with a value that it gave: as JSON cut short, and as a type.
    Trace(&'a Origin, &'a [(String, String, &'static str)]),
    /// The bytes read so far.
    Progress(u64),
}

pub trait Reporter: Send {
    /// Whether the notice would be shown. The output is flushed only before those that are.
    fn wants(&mut self, notice: &Notice) -> bool;

    fn show(&mut self, notice: Notice);
}

#[derive(Clone, Debug, Default)]
pub struct Totals {
    /// Source messages, malformed ones included.
    pub read: u64,
    pub written: u64,
    pub dropped: u64,
    pub failed: u64,
    /// What could not be parsed, and was skipped or passed on as `--malformed` said.
    pub skipped: u64,
    pub passed: u64,
    pub bytes: u64,
    pub stages: Vec<Counts>,
    /// Of the last result, if there was one.
    pub last_is_truthy: Option<bool>,
    /// Whether a file could not be read or written.
    pub had_trouble: bool,
    /// Whether the run ended before its input did.
    pub is_cut_short: bool,
    /// Whether `--diff` found a change.
    pub has_diff: bool,
    pub halt_status: Option<i32>,
    pub strategy: Strategy,
}

/// How a run shared out its work, which says why it was as fast as it was.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Strategy {
    /// Each message whole, on any thread.
    #[default]
    Messages,
    /// The elements of a large document, on any thread.
    Streamed,
    Folded,
    /// One thread ran the program, on only what it reads.
    Pruned,
    Whole,
}

impl Strategy {
    pub(super) fn of_fold(fold: &Fold) -> Strategy {
        match (fold.holds_everything(), fold.is_pruned_only) {
            (true, _) => Strategy::Whole,
            (_, true) => Strategy::Pruned,
            _ => Strategy::Folded,
        }
    }
}
