//! The values in a chunk, and how much a malformed one takes with it.

use std::ops::Range;

use bstr::ByteSlice;
use memchr::{memchr, memrchr};

use super::{LARGE, diagnose};
use crate::format::frame::{Chunk, Fragment, Part};
use crate::format::item::{BYTE_ORDER_MARK, Content, Item, Malformed, count_lines};
use crate::value::fault::{Fault, Flaw, check_utf8};
use crate::value::index::{Indexed, is_space};
use crate::value::{Document, Stops};

/// What one chunk of an input hands on to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Recovery {
    phase: Phase,
    /// Whether the input has had a value on one line, which makes it a log rather than a document.
    is_log: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Phase {
    #[default]
    Reading,
    /// Inside a long line that had a fault.
    SkippingLine,
    /// Looking for an unindented line that is a complete value.
    Skipping,
    /// All the rest is rejected.
    Abandoned,
}

impl Recovery {
    pub fn is_abandoned(self) -> bool {
        self.phase == Phase::Abandoned
    }

    pub fn abandon(&mut self) {
        self.phase = Phase::Abandoned;
    }

    /// The state after a chunk that was decoded from `assumed` to `reached`, when the true state before
    /// it was `self`. `None` if the chunk must be decoded again.
    pub fn after(self, assumed: Recovery, reached: Recovery, had_faults: bool) -> Option<Recovery> {
        let holds = self == assumed || (self.phase == assumed.phase && !had_faults && !assumed.is_log);
        holds.then_some(Recovery { is_log: self.is_log || reached.is_log, ..reached })
    }
}

/// Fills `items` and returns the number of line breaks.
pub fn read(document: &mut Document, chunk: &Chunk, recovery: &mut Recovery, items: &mut Vec<Item>) -> usize {
    let range = chunk.source_range();
    let is_utf8 = simdutf8::basic::from_utf8(document.text()).is_ok();
    let mut reader = Reader {
        document,
        chunk,
        recovery,
        items,
        stops: Stops::default(),
        is_utf8,
        position: range.start,
        end: range.end,
        line: 0,
    };
    if let Part::Fragment(fragment) = &chunk.part {
        reader.fragment(fragment);
    }
    while reader.position < reader.end {
        match reader.recovery.phase {
            Phase::Reading => reader.values(),
            Phase::Skipping => reader.resume(),
            Phase::SkippingLine | Phase::Abandoned => reader.remainder(),
        }
    }
    if chunk.starts_input {
        diagnose::name_the_format(reader.document.text(), reader.items);
    }
    reader.line
}

struct Reader<'a> {
    document: &'a mut Document,
    chunk: &'a Chunk,
    recovery: &'a mut Recovery,
    items: &'a mut Vec<Item>,
    stops: Stops,
    /// Whether the whole chunk is, so that no value needs a check of its own.
    is_utf8: bool,
    position: usize,
    end: usize,
    line: usize,
}

impl Reader<'_> {
    #[inline]
    fn text(&self) -> &[u8] {
        &self.document.text()[..self.end]
    }

    #[inline(always)]
    fn index(&mut self, start: usize) -> Result<Indexed, Fault> {
        let indexed = self.document.index(start, &mut self.stops)?;
        if !self.is_utf8 {
            check_utf8(&self.document.text()[start..indexed.end], start)?;
        }
        Ok(indexed)
    }

    fn line_end(&self, position: usize) -> usize {
        memchr(b'\n', &self.text()[position..]).map_or(self.end, |newline| position + newline + 1)
    }

    /// Reads values up to the end of the chunk or the first fault.
    fn values(&mut self) {
        // The first of the values that end on the current line. They stand only once the line has.
        let mut first_on_line = self.items.len();
        let mut had_one_line_value = false;
        while let Some(&byte) = self.text().get(self.position) {
            let start = self.position;
            if is_space(byte) {
                self.position += 1;
                if byte == b'\n' {
                    (self.line, first_on_line) = (self.line + 1, self.items.len());
                    self.recovery.is_log |= had_one_line_value;
                }
                continue;
            }
            match self.index(start) {
                Ok(Indexed { node, end, newlines }) => {
                    if newlines > 0 {
                        first_on_line = self.items.len();
                    }
                    had_one_line_value |= newlines == 0;
                    self.items.push(Item { range: start..end, line: self.line, content: Content::Message(node) });
                    (self.position, self.line) = (end, self.line + newlines);
                }
                // Files that were saved with a mark and then joined have one between values.
                Err(_) if self.text()[start..].starts_with(BYTE_ORDER_MARK) => self.position += BYTE_ORDER_MARK.len(),
                Err(fault) => return self.fault(fault, first_on_line),
            }
        }
        self.recovery.is_log |= had_one_line_value;
    }

    /// Rejects the value at the current position, and the values before it on its line.
    #[cold]
    fn fault(&mut self, fault: Fault, first_on_line: usize) {
        let (text, start) = (self.text(), self.position);
        let line_end = self.line_end(start);
        let line_start = memrchr(b'\n', &text[..start]).map_or(0, |newline| newline + 1);
        let first = self.items.get(first_on_line).map(|item| (item.range.start, item.line));
        let is_long = line_end - first.map_or(line_start, |(first, _)| first.min(line_start)) > LARGE
            || (line_start == 0 && self.chunk.starts_mid_line)
            || (line_end == self.end && self.chunk.ends_mid_line && !text.ends_with(b"\n"));
        let is_lone_bracket = matches!(text[start..line_end].trim_ascii(), b"{" | b"[");
        let whole_lines =
            count_lines(&text[start..fault.position.min(self.end)]) + usize::from(fault.flaw == Flaw::Unfinished);
        let is_document = !self.recovery.is_log && (is_lone_bracket || whole_lines >= 3);
        if let Some(first) = first.filter(|_| !is_long) {
            self.items.truncate(first_on_line);
            (self.position, self.line) = first;
        }
        self.reject(fault.into(), line_end, is_document);
    }

    /// Rejects from the current position to `line_end`, and on as far as the fault reaches.
    fn reject(&mut self, mut malformed: Malformed, line_end: usize, is_document: bool) {
        let mut end = if is_document { self.end } else { line_end };
        // Indented lines and closing brackets belong to the bad line above them.
        while matches!(self.text().get(end), Some(b' ' | b'\t' | b'\r' | b'\n' | b'}' | b']' | b',' | b':')) {
            end = self.line_end(end);
        }
        self.recovery.phase = match is_document {
            true => Phase::Abandoned,
            false if end == self.end && self.chunk.ends_mid_line => Phase::SkippingLine,
            false => Phase::Skipping,
        };
        malformed.is_open = self.recovery.phase != Phase::Skipping;
        if is_document {
            malformed.hint = malformed
                .hint
                .or(Some("the value is a multi-line document, so the rest of this input is rejected with it"));
        }
        let kept = if malformed.is_open {
            end
        } else {
            self.position + self.text()[self.position..end].trim_ascii_end().len()
        };
        self.take(self.position..kept, malformed.into(), end);
    }

    fn take(&mut self, range: Range<usize>, content: Content, end: usize) {
        self.items.push(Item { range, line: self.line, content });
        self.line += count_lines(&self.text()[self.position..end]);
        self.position = end;
    }

    fn remainder(&mut self) {
        let end = if self.recovery.is_abandoned() { self.end } else { self.line_end(self.position) };
        if self.recovery.phase == Phase::SkippingLine && self.text()[..end].ends_with(b"\n") {
            self.recovery.phase = Phase::Skipping;
        }
        self.take(self.position..end, Content::Remainder, end);
    }

    /// Tries to go back to reading at the current line, and rejects it if that is not safe.
    fn resume(&mut self) {
        let (start, line_end) = (self.position, self.line_end(self.position));
        if self.text()[start..line_end].trim_ascii().is_empty() {
            (self.position, self.line) = (line_end, self.line + usize::from(self.text()[line_end - 1] == b'\n'));
            return;
        }
        let start = start + if self.text()[start..].starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        let passed_over = || {
            Malformed::whole("passed over: after a malformed value, reading resumes at the next unindented line that is a complete value".into())
        };
        let malformed = match self.text().get(start).is_none_or(|&byte| is_space(byte)) {
            true => passed_over(),
            false => match self.index_line(start, line_end) {
                Ok(()) => return self.recovery.phase = Phase::Reading,
                Err(fault) if fault.flaw == Flaw::Unfinished => passed_over(),
                Err(fault) => fault.into(),
            },
        };
        self.reject(malformed, line_end, false);
    }

    /// Checks a line by itself. Reading on into later lines would make a run of bad ones quadratic.
    fn index_line(&mut self, start: usize, line_end: usize) -> Result<(), Fault> {
        match Document::parse(&self.text()[start..line_end]) {
            // What follows the first value is for `values` to judge.
            Err(fault) if fault.flaw != Flaw::ExtraText => Err(Fault { position: start + fault.position, ..fault }),
            _ => Ok(()),
        }
    }

    /// A fragment is one value, unless an earlier fault is still being passed over.
    fn fragment(&mut self, fragment: &Fragment) {
        let resumes = self.recovery.phase == Phase::Skipping && fragment.is_first && !fragment.is_multi_line;
        if self.recovery.phase != Phase::Reading && !resumes {
            if self.recovery.phase == Phase::Skipping {
                self.reject(Malformed::whole("passed over, after a malformed value".into()), self.end, false);
            }
            return;
        }
        let start = self.document.text().find_not_byteset(b" \t\r\n").unwrap_or_default();
        self.line = count_lines(&self.text()[..start]);
        self.position = self.position.max(start);
        match self.index(start) {
            Ok(indexed) => {
                self.recovery.phase = Phase::Reading;
                self.recovery.is_log |= fragment.is_last && !fragment.is_multi_line;
                let end = if fragment.is_last { indexed.end } else { self.end };
                self.take(self.position..end, Content::Message(indexed.node), end);
            }
            Err(fault) => {
                let line_end = self.line_end(fault.position.clamp(self.position, self.end));
                self.reject(fault.into(), line_end, fragment.is_multi_line && !self.recovery.is_log);
            }
        }
    }
}
