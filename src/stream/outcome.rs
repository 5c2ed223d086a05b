//! What became of some messages, on its way from a worker to the sink.

use bstr::ByteSlice;

use super::notice::{Failure, Origin};
use super::reader::Piece;
use crate::format::{Content, Decoded, Format, Fragment, Item, Malformed, Warning};
use crate::stage::Counts;

/// Lines in it count from the start of the chunk, since a worker cannot know how many came before.
#[derive(Default)]
pub struct Outcome {
    pub output: Vec<u8>,
    /// Each with the length that `output` had when it happened.
    pub events: Vec<(usize, Event)>,
    pub tally: Tally,
    pub stages: Vec<Counts>,
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub read: u64,
    pub written: u64,
    pub dropped: u64,
    pub last_is_truthy: bool,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, later: Tally) {
        self.read += later.read;
        self.written += later.written;
        self.dropped += later.dropped;
        self.last_is_truthy = if later.written > 0 { later.last_is_truthy } else { self.last_is_truthy };
    }
}

/// What a worker must know of the results before its own.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Room {
    /// How many more `-m` allows.
    pub results: u64,
    pub is_first: bool,
}

pub enum Event {
    Failed(Box<Rejection>),
    /// More text of the rejection that was left open.
    Remainder(Vec<u8>),
    /// A message has come since, so there is no more of it.
    Resumed,
    Fragment(Box<Streamed>),
    /// The message whose first results the sink is holding has succeeded.
    Release,
    Dropped(Origin),
    Warning(Origin, Warning),
    Trouble(String),
    Halt(i32),
    Cancelled,
}

#[derive(Default)]
pub struct Rejection {
    pub failure: Failure,
    pub stage_name: Option<String>,
    /// Each source message with its text, if rejects are kept.
    pub inputs: Vec<(Origin, Vec<u8>)>,
    pub is_open: bool,
}

/// What became of one fragment of a large document.
pub struct Streamed {
    pub fragment: Fragment,
    pub origin: Origin,
    pub text: Vec<u8>,
    pub output: Vec<u8>,
    pub tally: Tally,
    /// All of its results, also those past `-m`.
    pub results: u64,
    pub rejection: Option<Box<Rejection>>,
}

impl Outcome {
    pub fn push(&mut self, event: Event) {
        self.events.push((self.output.len(), event));
    }

    pub fn clear(&mut self) {
        self.output.clear();
        self.events.clear();
        self.stages.clear();
        self.tally = Tally::default();
    }
}

/// A piece with its messages, which knows where each stands.
#[derive(Clone, Copy)]
pub struct Located<'a> {
    pub piece: &'a Piece,
    pub decoded: &'a Decoded,
    pub lines_before: usize,
    pub keeps_text: bool,
}

impl Located<'_> {
    fn byte(&self, position: usize) -> u64 {
        self.piece.offset + position.saturating_sub(self.piece.chunk.source_range().start) as u64
    }

    pub fn origin(&self, item: &Item) -> Origin {
        let byte = (self.piece.source.format == Format::Cbor).then(|| self.byte(item.range.start));
        Origin { source: self.piece.source.clone(), line: self.lines_before + item.line + 1, column: None, byte }
    }

    /// The item as it was written, if rejects are kept.
    pub fn text(&self, item: &Item) -> Vec<u8> {
        if !self.keeps_text {
            return Vec::new();
        }
        let chunk = &self.piece.chunk;
        let dropped = if item.range.end == chunk.source_range().end { chunk.part.dropped_text() } else { b"" };
        [&self.decoded.source(chunk)[item.range.clone()], dropped].concat()
    }

    /// Adds what there is to say of the piece before its items.
    pub fn begin(&self, outcome: &mut Outcome) {
        for warning in &self.decoded.warnings {
            let origin = Origin {
                source: self.piece.source.clone(),
                line: self.lines_before + warning.line + 1,
                ..Origin::default()
            };
            outcome.push(Event::Warning(origin, warning.clone()));
        }
    }

    pub fn end(&self, outcome: &mut Outcome) {
        if matches!(self.decoded.items.last(), Some(Item { content: Content::Message(_), .. })) {
            outcome.push(Event::Resumed);
        }
        outcome
            .events
            .extend(self.piece.trouble.clone().map(|trouble| (outcome.output.len(), Event::Trouble(trouble))));
    }

    /// The event for an item that is no message.
    #[cold]
    pub fn refuse(&self, item: &Item) -> Event {
        let Content::Malformed(malformed) = &item.content else { return Event::Remainder(self.text(item)) };
        let Malformed { cause, position, hint, is_open } = (**malformed).clone();
        let mut failure = Failure {
            origin: self.origin(item),
            text: cause.clone(),
            redacted: cause,
            hint,
            messages: 1,
            ..Failure::default()
        };
        // A fault that was found only on a later line, which is read again, is the fault of this one.
        if let Some(position) = position.filter(|&position| position <= item.range.end) {
            self.point_at(position, item, &mut failure);
        }
        Event::Failed(Box::new(Rejection {
            failure,
            stage_name: None,
            inputs: vec![(self.origin(item), self.text(item))],
            is_open,
        }))
    }

    fn point_at(&self, position: usize, item: &Item, failure: &mut Failure) {
        if self.piece.source.format == Format::Cbor {
            return failure.origin.byte = Some(self.byte(position));
        }
        let chunk = &self.piece.chunk;
        let (line, column) = self.decoded.locate(chunk, item, position);
        failure.origin.line = self.lines_before + line + 1;
        match chunk.starts_mid_line && line == 0 {
            true => failure.origin.byte = Some(self.byte(position)),
            false => failure.origin.column = Some(column),
        }
        let source = self.decoded.source(chunk);
        let before =
            source[position.saturating_sub(60)..position].rsplit_str("\n").next().unwrap_or_default().to_str_lossy();
        let after = source[position..source.len().min(position + 40)].lines().next().unwrap_or_default().to_str_lossy();
        failure.excerpt = Some((format!("{before}{after}"), before.len()));
    }
}
