//! What work on a chunk gives: records, and what happened between them.

use std::any::Any;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use tempfile::SpooledTempFile;

use super::members::Members;
use super::notice::{Failure, Origin, Source};
use super::records::Records;
use super::spool::Spool;
use crate::format::{Fragment, Warning};
use crate::stage::Counts;

#[derive(Default)]
pub struct Outcome {
    /// Encoded results or, where one thread has yet to finish the work, packed values.
    pub records: Records,
    /// Each with the number of records that come before it.
    pub events: VecDeque<(usize, Event)>,
    pub source: Option<Arc<Source>>,
    /// Set if the chunk was a fragment, whose records stand only if its whole document does.
    pub fragment: Option<Box<FragmentReport>>,
    /// What a [`super::Survey`] found, where that takes the place of the stages.
    pub survey: Option<Box<dyn Any + Send>>,
}

pub enum Event {
    /// What has been done since the last such event.
    Counted(Tally),
    /// Results that were too many to keep among the records.
    Spooled(Arc<Spool>),
    /// The entries of a fold since the last such event are those of these messages.
    Gathered(Box<Gathered>),
    Failed(Box<Rejection>),
    /// More text of the rejection that was left open.
    Remainder(Vec<u8>),
    /// A message has come since, so there is no more of it.
    Resumed,
    /// Text that `--malformed pass` writes as it is.
    Passed(Vec<u8>),
    Dropped(Origin),
    /// An input that is being edited starts. For CSV, this has its first chunk.
    Began(Arc<Source>, Vec<u8>),
    /// Under `-i`, a range of the file's text gives way to this.
    Spliced(Range<u64>, Vec<u8>),
    EditedFragment(Box<EditedFragment>),
    Warning(Origin, Box<Warning>),
    /// An input could not be read.
    Trouble(String),
    /// A temporary file could not be written, so the run cannot go on.
    Stuck(String),
    /// So many bytes have been read from all inputs.
    Progress(u64),
    Halt(i32),
    Cancelled,
}

/// The counts that work keeps. What was written and what failed is counted by the sink.
#[derive(Clone, Default)]
pub struct Tally {
    pub read: u64,
    pub dropped: u64,
    pub skipped: u64,
    /// Each with the position of its stage.
    pub stages: Vec<(usize, Counts)>,
}

#[derive(Default)]
pub struct Rejection {
    pub failure: Failure,
    pub stage_name: Option<String>,
    pub members: Members,
    /// The start of the one member, if it is a document that was streamed.
    pub earlier_text: Option<(Origin, SpooledTempFile)>,
    /// Whether the text of the one member may go on in the next chunk.
    pub is_open: bool,
}

pub struct FragmentReport {
    pub fragment: Fragment,
    pub origin: Origin,
    /// As it was written, if rejects are kept.
    pub text: Vec<u8>,
    /// It repeats a key on the way to the bulk, so the earlier fragments no longer count.
    pub supersedes: bool,
    /// How many elements of the bulk it holds, if that is an array.
    pub elements: usize,
    pub culprit: Option<Culprit>,
    /// The time that its program took.
    pub elapsed: Duration,
    /// For a fold: its text outside the bulk, and for hints a part of it as JSON.
    pub skeleton: Vec<u8>,
    pub sample: Option<String>,
}

pub struct Gathered {
    pub members: Members,
    pub last: Origin,
    pub ends_batch: bool,
    pub culprit: Option<Culprit>,
    pub elapsed: Duration,
    /// For hints: some of the messages, as a JSON array.
    pub sample: Option<String>,
}

impl Outcome {
    pub fn push(&mut self, event: Event) {
        self.events.push_back((self.records.count(), event));
    }

    pub fn clear(&mut self) {
        self.records.truncate(0);
        self.events.clear();
        self.fragment = None;
    }
}

/// What became of one fragment of a large document under `-i`.
pub struct EditedFragment {
    pub fragment: Fragment,
    pub origin: Origin,
    /// Where its elements stand in the file, and their new text if that differs.
    pub range: Range<u64>,
    pub text: Option<Vec<u8>>,
    /// The document's text before the first of all elements, and after the last.
    pub before: Vec<u8>,
    pub after: Vec<u8>,
    pub failure: Option<Event>,
}

/// The first element that a fold's steps failed on. The rest of the program may yet catch that error, or raise another.
pub struct Culprit {
    pub position: usize,
    pub site: Option<Range<usize>>,
}
