//! What the readers of all formats find in a chunk: messages, faults and warnings.

use std::ops::Range;

use crate::value::fault::Fault;

pub(super) const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// A stretch of the chunk.
pub struct Item {
    pub range: Range<usize>,
    /// The lines, or for CBOR the items, that come before it in the chunk.
    pub line: usize,
    pub content: Content,
}

pub enum Content {
    /// A message, by its node in the document.
    Message(u32),
    Malformed(Box<Malformed>),
    /// What cannot be parsed but is no failure, under `--malformed skip` or `pass`.
    Unparsed,
    /// More text of the malformed message that an earlier chunk left open.
    Remainder,
}

#[derive(Clone, Debug, Default)]
pub struct Malformed {
    pub cause: String,
    /// The byte at fault: in the chunk, or in the message while a format's own reader has it.
    pub position: Option<usize>,
    pub hint: Option<&'static str>,
    /// Whether its text may go on in the next chunk.
    pub is_open: bool,
}

impl Malformed {
    pub fn new(cause: impl ToString, position: usize) -> Malformed {
        Malformed { cause: cause.to_string(), position: Some(position), ..Malformed::default() }
    }

    /// The same fault in a text that has `offset` more bytes before it.
    pub fn after(self, offset: usize) -> Malformed {
        Malformed { position: self.position.map(|position| offset + position), ..self }
    }

    pub fn whole(cause: String) -> Malformed {
        Malformed { cause, ..Malformed::default() }
    }
}

impl From<Fault> for Malformed {
    fn from(fault: Fault) -> Malformed {
        Malformed::new(fault.flaw, fault.position)
    }
}

impl From<Malformed> for Content {
    fn from(malformed: Malformed) -> Content {
        Content::Malformed(Box::new(malformed))
    }
}

/// Something that was read differently than its author may have meant. Each kind is reported once.
#[derive(Clone)]
pub struct Warning {
    pub text: &'static str,
    /// The data that it is about.
    pub subject: Option<String>,
    pub line: usize,
    /// Set if it is one of two findings, in chunks that may be far apart, that earn the warning only together.
    pub half: Option<bool>,
}

impl Warning {
    pub fn new(text: &'static str, subject: Option<String>, line: usize) -> Warning {
        Warning { text, subject, line, half: None }
    }
}

/// Picks the warnings to report from all that are found, in input order.
#[derive(Default)]
pub struct WarningFilter {
    seen: foldhash::HashSet<(&'static str, Option<bool>, Option<String>)>,
}

impl WarningFilter {
    pub fn is_news(&mut self, Warning { text, subject, half, .. }: &Warning) -> bool {
        let key = |half: bool| (*text, Some(half), subject.clone());
        match *half {
            Some(half) => self.seen.insert(key(half)) && self.seen.contains(&key(!half)),
            None => self.seen.insert((text, None, None)),
        }
    }
}

pub fn count_lines(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

/// What a format's reader did with the message that its text starts with.
pub struct Step {
    /// The bytes that it takes up. `None` if there is no telling, so that all the rest is lost with it.
    pub length: Option<usize>,
    /// The bytes at its start that only lead up to it, such as comments.
    pub lead: usize,
    pub outcome: Result<(), Malformed>,
}

impl Step {
    pub fn new(length: Option<usize>, outcome: Result<(), Malformed>) -> Step {
        Step { length, lead: 0, outcome }
    }
}

/// The text of a message, or where it stops being UTF-8.
pub(super) fn utf8(text: &[u8]) -> Result<&str, Malformed> {
    simdutf8::compat::from_utf8(text).map_err(|error| Malformed::new("invalid UTF-8", error.valid_up_to()))
}
