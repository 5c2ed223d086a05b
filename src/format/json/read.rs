//! The values in a chunk, and how much a malformed one takes with it.

use std::ops::Range;

use bstr::ByteSlice;
use memchr::{memchr, memrchr};

use super::LARGE;
use super::diagnose::{self, Guess};
use super::scanner::is_boundary_in;
use crate::format::chunk::{Chunk, ChunkKind, Fragment};
use crate::format::interface::Decoding;
use crate::format::item::{BYTE_ORDER_MARK, Content, Item, Malformed, count_lines};
use crate::format::recovery::{Ending, Phase, Recovery};
use crate::value::fault::{Fault, Flaw, check_utf8};
use crate::value::index::{Indexed, is_space};
use crate::value::{Document, Stops};

/// Fills the items and returns the number of line breaks.
pub fn read(decoding: Decoding) -> usize {
    let Decoding { chunk, recovery, document, items, .. } = decoding;
    let range = chunk.source_range();
    let is_utf8 = simdutf8::basic::from_utf8(document.text()).is_ok();
    let mut decoder = JsonDecoder {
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
    if let ChunkKind::Fragment(fragment) = &chunk.kind {
        decoder.fragment(fragment);
    }
    while decoder.position < decoder.end {
        match decoder.recovery.phase {
            Phase::Reading => decoder.values(),
            Phase::Skipping => decoder.resume(),
            Phase::Foreign { is_yaml } => decoder.pass_foreign_text(is_yaml),
            Phase::SkippingLine | Phase::Abandoned => decoder.remainder(),
        }
    }
    decoder.note_indentation(0);
    decoder.recovery.ending = match decoder.recovery.phase {
        Phase::Skipping | Phase::Foreign { .. } => decoder.ending_before(decoder.end),
        _ => Ending::default(),
    };
    decoder.line
}

fn indentation(line: &[u8]) -> usize {
    line.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// That of the line on which the last message starts, if the chunk holds the start of that line.
pub fn indentation_of_last(items: &[Item], text: &[u8], chunk: &Chunk) -> Option<usize> {
    let last = items.iter().rfind(|item| matches!(item.content, Content::Message(_)))?;
    let line_start = memrchr(b'\n', &text[..last.range.start]).map(|newline| newline + 1);
    Some(indentation(&text[line_start.or((!chunk.starts_mid_line).then_some(0))?..]))
}

struct JsonDecoder<'a> {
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

impl JsonDecoder<'_> {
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

    /// Remembers the indentation of the last message among the items from `first` on.
    fn note_indentation(&mut self, first: usize) {
        let indentation = indentation_of_last(&self.items[first..], self.text(), self.chunk);
        self.recovery.indentation = indentation.or(self.recovery.indentation);
    }

    fn ending_before(&self, position: usize) -> Ending {
        match self.text()[..position].trim_ascii_end() {
            [] => self.recovery.ending,
            [.., b',' | b':' | b'[' | b'{'] => Ending::Open,
            [.., b'-', b'-', b'-'] => Ending::Marker,
            _ => Ending::Closed,
        }
    }

    /// Reads values up to the end of the chunk or the first fault.
    fn values(&mut self) {
        let first = self.items.len();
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
                Err(fault) => return self.fault(fault, first, first_on_line),
            }
        }
        self.recovery.is_log |= had_one_line_value;
    }

    /// Rejects the value at the current position, and the values before it on its line.
    #[cold]
    fn fault(&mut self, fault: Fault, first_read: usize, first_on_line: usize) {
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
        self.note_indentation(first_read);
        let is_first = self.chunk.starts_input && self.items.is_empty();
        let guess = is_first.then(|| diagnose::guess(self.text(), fault.flaw)).flatten();
        let malformed = Malformed { hint: guess.map(|guess| guess.hint), ..fault.into() };
        match guess {
            Some(Guess { phase: Some(phase), .. }) => {
                let end = if phase == Phase::Abandoned { self.end } else { line_end };
                self.recovery.phase = phase;
                self.take(self.position..end, Malformed { is_open: true, ..malformed }.into(), end);
            }
            _ => self.reject(malformed, line_end, is_document),
        }
    }

    /// Passes over one line of another format, unless it is a line of JSON that this format could not hold.
    fn pass_foreign_text(&mut self, is_yaml: bool) {
        let (start, end) = (self.position, self.line_end(self.position));
        let is_candidate = match self.text()[start] {
            first if is_yaml => !is_space(first) && self.ending_before(start) != Ending::Marker,
            first => first == b'{',
        };
        match is_candidate && Document::parse(&self.text()[start..end]).is_ok() {
            true => self.recovery.phase = Phase::Reading,
            false => self.take(start..end, Content::Remainder, end),
        }
    }

    /// Whether reading may go on at the line from `start`, as far as its indentation shows.
    fn is_in_line(&self, start: usize) -> bool {
        match (indentation(&self.text()[start..]), self.recovery.indentation) {
            (0, _) => true,
            (own, Some(usual)) => own == usual,
            (own, None) => self.text().get(start + own) == Some(&b'{') && self.ending_before(start) == Ending::Closed,
        }
    }

    /// Rejects from the current position to `line_end`, and on as far as the fault reaches.
    fn reject(&mut self, mut malformed: Malformed, line_end: usize, is_document: bool) {
        let mut end = if is_document { self.end } else { line_end };
        // Indented lines and closing brackets belong to the bad line above them.
        while match self.text().get(end) {
            Some(b' ' | b'\t') => {
                !is_boundary_in(self.text(), end, !self.chunk.starts_mid_line) && !self.resumes_indented(end)
            }
            first => matches!(first, Some(b'\r' | b'\n' | b'}' | b']' | b',' | b':')),
        } {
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

    fn resumes_indented(&self, start: usize) -> bool {
        let end = self.line_end(start);
        self.is_in_line(start) && !self.is_last_element(start, end) && Document::parse(&self.text()[start..end]).is_ok()
    }

    /// Whether the line stands between a comma and a closing bracket, as the end of a broken array does.
    fn is_last_element(&self, start: usize, end: usize) -> bool {
        self.ending_before(start) == Ending::Open
            && matches!(self.text()[end..].trim_ascii_start().first(), Some(b']' | b'}' | b','))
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
            Malformed::whole("passed over: after a malformed value, reading resumes at the next line that is a complete value and no part of it".into())
        };
        let malformed = match start == self.end || !self.is_in_line(start) || self.is_last_element(start, line_end) {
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
    fn index_line(&self, start: usize, line_end: usize) -> Result<(), Fault> {
        match Document::parse(&self.text()[start..line_end]) {
            // What follows the first value is for `values` to judge.
            Err(fault) if fault.flaw != Flaw::ExtraText => Err(Fault { position: start + fault.position, ..fault }),
            _ => Ok(()),
        }
    }

    /// A fragment is one item. After a fault, the rest of its document is passed over.
    fn fragment(&mut self, fragment: &Fragment) {
        let (phase, start) =
            (self.recovery.phase, self.document.text().find_not_byteset(b" \t\r\n").unwrap_or_default());
        let resumes =
            fragment.is_first && !fragment.is_multi_line && matches!(phase, Phase::Skipping | Phase::Foreign { .. });
        let content = if phase == Phase::Reading || resumes {
            self.line = count_lines(&self.text()[..start]);
            self.position = self.position.max(start);
            match self.index(start) {
                Ok(indexed) => {
                    self.recovery.phase = Phase::Reading;
                    self.recovery.is_log |= fragment.is_last && !fragment.is_multi_line;
                    let end = if fragment.is_last { indexed.end } else { self.end };
                    return self.take(self.position..end, Content::Message(indexed.node), self.end);
                }
                Err(fault) if fragment.is_multi_line && !self.recovery.is_log => {
                    return self.reject(fault.into(), self.end, true);
                }
                Err(fault) => Malformed { is_open: true, ..fault.into() }.into(),
            }
        } else if fragment.is_first && phase == Phase::Skipping {
            Malformed { is_open: true, ..Malformed::whole("passed over, after a malformed value".into()) }.into()
        } else {
            Content::Remainder
        };
        self.recovery.phase = if self.chunk.ends_mid_line { Phase::SkippingLine } else { Phase::Skipping };
        self.take(self.position..self.end, content, self.end);
    }
}
