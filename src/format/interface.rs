//! The trait that each format implements, and what its methods are given.

use std::fmt;
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::chunk::{Bulk, Chunk, Framer, WholeInput};
use super::item::{Item, Warning};
use super::line_table::LineTable;
use super::options::FormatOptions;
use super::recovery::Recovery;
use super::writer::Writer;
use crate::value::{Builder, Demand, Document, Result, Skimmer, Value};

pub trait Format: Sync {
    /// What `--from`, `--to` and the rejects call it.
    fn name(&self) -> &'static str;

    /// In lower case, without the dot.
    fn extensions(&self) -> &'static [&'static str];

    /// Whether a file is in this format though its extension says JSON. `name` is in lower case.
    fn claims(&self, _name: &str, _path: &Path) -> bool {
        false
    }

    fn is_readable(&self) -> bool {
        true
    }

    /// For a format whose text may start by naming its own encoding: the label, if `start` holds one.
    fn declared_encoding(&self) -> Option<FindLabel> {
        None
    }

    /// A binary format has no byte order mark, and counts items where the others count lines.
    fn is_binary(&self) -> bool {
        false
    }

    /// Rewrites an input as it is read, where the options call for that.
    fn rewriter(&self, _: &Reading) -> Option<Rewriter> {
        None
    }

    /// How much to read for one chunk: about the same work in every format.
    fn chunk_size(&self) -> usize {
        64 << 10
    }

    /// Cuts one input into chunks, quickly and in sequence.
    fn framer(&self, _: &Reading) -> Box<dyn Framer> {
        Box::new(WholeInput)
    }

    /// Turns a chunk into items, on any thread, and returns how many lines it has.
    fn decode(&self, decoding: Decoding) -> usize;

    /// Writes one result, on any thread, knowing nothing of the others.
    fn encode(&self, value: &Value, writer: &mut Writer) -> Result<()>;

    /// Whether a second result must fail.
    fn holds_one_document(&self, _: &FormatOptions) -> bool {
        false
    }

    /// What to do about that.
    fn advice_on_several(&self) -> &'static str {
        "gather them into one with -s"
    }

    /// For a format in which a result's bytes depend on the other results.
    fn joiner(&self, _: &'static FormatOptions) -> Option<Box<dyn Joiner>> {
        None
    }

    /// For the formats that definitions are written in.
    fn line_table(&self, _text: &str) -> LineTable {
        LineTable::default()
    }

    /// How many bytes of one message's text only lead up to it, such as comments.
    fn lead(&self, _text: &[u8]) -> usize {
        0
    }
}

pub type Rewriter = fn(Box<dyn io::Read + Send>, &Reading) -> Box<dyn io::Read + Send>;

pub type FindLabel = fn(start: &[u8]) -> Option<&[u8]>;

impl PartialEq for dyn Format {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl fmt::Debug for dyn Format {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// Gets what [`Format::encode`] made of each result, in the order of the output, and gives the final bytes.
pub trait Joiner: Send {
    fn join(&mut self, encoded: &[u8], output: &mut Vec<u8>) -> Result<Joined, JoinError>;

    /// After the last result: writes the next of those that waited, or returns false and writes what ends the output.
    fn release(&mut self, _output: &mut Vec<u8>) -> Result<bool, JoinError> {
        Ok(false)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Joined {
    Written,
    /// Until [`Joiner::release`].
    Waiting,
}

#[derive(Debug)]
pub enum JoinError {
    /// This result cannot stand beside the earlier ones.
    Misfit(String),
    /// The results, all of which have been written, are not what the options promised.
    Unmet(String),
    TemporaryFile(io::Error),
}

impl From<io::Error> for JoinError {
    fn from(error: io::Error) -> JoinError {
        JoinError::TemporaryFile(error)
    }
}

/// A chunk that is being decoded, and the places for what is found in it.
pub struct Decoding<'a> {
    pub format: &'static dyn Format,
    pub reading: &'a Reading,
    pub chunk: &'a mut Chunk,
    /// What the chunks before this one left unfinished, to be brought up to date.
    pub recovery: &'a mut Recovery,
    pub document: &'a mut Document,
    /// What this thread has learnt from the chunks before.
    pub skimmer: &'a mut Skimmer,
    pub items: &'a mut Vec<Item>,
    pub warnings: &'a mut Vec<Warning>,
}

impl Decoding<'_> {
    /// Moves the chunk's text into the document, for a format whose values are spans of that text.
    pub fn load_in_place(&mut self) {
        self.document.load(std::mem::take(&mut self.chunk.buffer), self.chunk.length);
    }
}

/// A target's own reader for the text of one message, used in place of ours.
pub type Transcoder = fn(&'static dyn Format, &[u8], &mut Builder) -> Result<(), String>;

/// Says which container of a large document to cut into fragments, if the stages can take it that way. It is
/// shown the one that the document's first megabyte ends in, or `None` for a document that is smaller.
pub type ChooseBulk = Arc<dyn Fn(Option<Bulk>) -> Option<Bulk> + Send + Sync>;

/// What becomes of input that cannot be parsed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum OnMalformed {
    #[default]
    Fail,
    Skip,
    Pass,
}

/// What `--stream` and `--seq` make of JSON.
#[derive(Clone, Copy, Default)]
pub struct Unrolling {
    /// Whether each text follows a record separator.
    pub is_sequence: bool,
    /// Whether the messages are events instead of values, and whether a fault is one too.
    pub gives_events: bool,
    pub gives_errors: bool,
}

/// The options for reading.
#[derive(Clone)]
pub struct Reading {
    pub max_message_size: usize,
    pub on_malformed: OnMalformed,
    pub choose_bulk: Option<ChooseBulk>,
    /// Whether to record how YAML wrote its scalars, for writing YAML again.
    pub keeps_spelling: bool,
    /// A reader notes more than the value where this format could otherwise not write it back as it was.
    pub output_format: Option<&'static dyn Format>,
    pub options: &'static FormatOptions,
    /// What is read of each message. A reader may leave out the rest.
    pub demand: Demand,
    pub keeps_line_ends: bool,
    /// Whether JSON and text are read as jq reads them, which accepts more.
    pub is_lenient: bool,
    pub unrolling: Option<Unrolling>,
    pub transcoder: Option<Transcoder>,
}

impl Default for Reading {
    fn default() -> Reading {
        Reading {
            max_message_size: Reading::USUAL_MAX_MESSAGE_SIZE,
            on_malformed: OnMalformed::default(),
            choose_bulk: None,
            keeps_spelling: false,
            output_format: None,
            options: FormatOptions::USUAL,
            demand: Demand::WHOLE,
            keeps_line_ends: false,
            is_lenient: false,
            unrolling: None,
            transcoder: None,
        }
    }
}

impl Reading {
    pub const USUAL_MAX_MESSAGE_SIZE: usize = 1_000_000_000;
    pub const LARGEST_MAX_MESSAGE_SIZE: usize = 4_000_000_000;

    pub fn too_large(&self) -> String {
        format!("the message is larger than --max-message-size {}", self.max_message_size)
    }
}
