//! `--stream` and `--seq`: an input rewritten, as it is read, into a plain run of messages.
//!
//! What a token means under either depends on all the text before it, so this goes in sequence. It only checks and
//! copies tokens. What it writes can be cut after any record, and is decoded on all cores. The input's line breaks are
//! kept between the records, so that each has the line that it came from.

use std::io::{self, Read};

use bstr::ByteSlice;

use super::events::{END_OF_RECORD, Events};
use crate::format::characters::Bytes;
use crate::format::interface::{Reading, Unrolling};
use crate::format::item::count_lines;
use crate::value::Value;
use crate::value::index::is_space;
use crate::value::lenient::{self, Nesting, Verdict};

/// These start a record that is no message, but a cause, [`END_OF_CAUSE`] and the text at fault.
pub const FAULT: u8 = b'!';
pub const IGNORED_FAULT: u8 = b'?';
pub const END_OF_CAUSE: u8 = 0;
/// What starts each text of RFC 7464.
pub const RECORD_SEPARATOR: u8 = 0x1E;

const BLOCK: usize = 64 << 10;

pub fn unroll(bytes: Bytes, reading: &Reading) -> Bytes {
    Box::new(Unroller::new(bytes, reading.unrolling.unwrap_or_default(), reading))
}

struct Unroller {
    bytes: Bytes,
    reading: Reading,
    unrolling: Unrolling,
    grammar: Grammar,
    state: State,
    input: Vec<u8>,
    has_all_input: bool,
    position: usize,
    /// How much of the token at `position` has been looked at, when more input was needed to find its end.
    searched: usize,
    /// Where the value starts that is to be copied once it is whole.
    value_start: Option<usize>,
    line: usize,
    /// Relative to `input`, so it is negative once that has let go of the start of the line.
    line_start: isize,
    output: Vec<u8>,
    handed_over: usize,
}

enum Grammar {
    Values(Nesting),
    Events(Events),
}

#[derive(PartialEq)]
enum State {
    Reading,
    /// Passing over text up to this byte. With a cause, that text is then reported.
    Skipping(u8, Option<String>),
    Ended,
}

impl Unroller {
    fn new(bytes: Bytes, unrolling: Unrolling, reading: &Reading) -> Unroller {
        let awaits_separator = unrolling.is_sequence && reading.is_lenient;
        Unroller {
            bytes,
            reading: reading.clone(),
            unrolling,
            grammar: Grammar::new(unrolling),
            state: if awaits_separator { State::Skipping(RECORD_SEPARATOR, None) } else { State::Reading },
            input: Vec::new(),
            has_all_input: false,
            position: 0,
            searched: 0,
            value_start: None,
            line: 1,
            line_start: 0,
            output: Vec::new(),
            handed_over: 0,
        }
    }

    fn read_more(&mut self) -> io::Result<()> {
        let done = self.value_start.unwrap_or(self.position);
        self.input.drain(..done);
        (self.position, self.line_start) = (self.position - done, self.line_start - done as isize);
        self.value_start = self.value_start.map(|_| 0);
        let length = self.input.len();
        if length > self.reading.max_message_size.max(BLOCK) {
            self.report(FAULT, &self.reading.too_large());
            self.state = State::Ended;
            return Ok(());
        }
        self.input.try_reserve(BLOCK).map_err(io::Error::other)?;
        self.input.resize(length + BLOCK, 0);
        let read = self.bytes.read(&mut self.input[length..]);
        self.input.truncate(length + read.as_ref().unwrap_or(&0));
        self.has_all_input = read? == 0;
        Ok(())
    }

    /// Takes one token, or returns false if that needs more input.
    #[inline]
    fn step(&mut self) -> bool {
        let (start, rest) = (self.position, &self.input[self.position..]);
        if let State::Skipping(end, _) = self.state {
            return self.skip(end);
        }
        let verdict = match rest.first() {
            None if !self.has_all_input => return false,
            None if self.grammar.is_closed() => {
                self.state = State::Ended;
                return true;
            }
            None => return self.fault("Unfinished JSON term", start, true),
            Some(&space) if is_space(space) => {
                if space == b'\n' {
                    self.pass(1)
                } else {
                    self.position += 1
                }
                return true;
            }
            Some(&RECORD_SEPARATOR) if self.unrolling.is_sequence => {
                self.position += 1;
                if self.grammar.is_closed() { Ok(()) } else { return self.truncate("Truncated value", start) }
            }
            Some(&symbol) if lenient::is_symbol(symbol) => {
                self.begin_value();
                self.position += 1;
                self.grammar.symbol(symbol, &mut self.output)
            }
            Some(b'"') => return self.string(),
            Some(_) => return self.word(),
        };
        self.conclude(verdict, self.position)
    }

    #[inline]
    fn string(&mut self) -> bool {
        self.begin_value();
        let (start, rest) = (self.position, &self.input[self.position..]);
        let from = std::mem::take(&mut self.searched).max(1);
        let length = lenient::string_length(rest, from);
        if self.unrolling.is_sequence
            && let Some(separator) = rest[from - 1..length.unwrap_or(rest.len())].find_byte(RECORD_SEPARATOR)
        {
            return self.truncate("Truncated value", start + from - 1 + separator);
        }
        let length = match length {
            Ok(length) => length,
            Err(_) if self.has_all_input => return self.fault("Unfinished string", self.input.len(), true),
            Err(searched) => {
                self.searched = searched;
                return false;
            }
        };
        let token = &rest[..length];
        let verdict = lenient::check_scalar(token).and_then(|()| self.grammar.scalar(token, &mut self.output));
        if verdict.is_ok() {
            self.position += length;
        }
        self.conclude(verdict, start + length)
    }

    #[inline]
    fn word(&mut self) -> bool {
        self.begin_value();
        let (start, rest, is_sequence) = (self.position, &self.input[self.position..], self.unrolling.is_sequence);
        let ends_word = |&byte: &u8| lenient::ends_word(byte) || (is_sequence && byte == RECORD_SEPARATOR);
        let from = std::mem::take(&mut self.searched);
        let length = rest[from..].iter().position(ends_word).map_or(rest.len(), |length| from + length);
        let (token, next, end) = (&rest[..length], rest.get(length).copied(), start + length);
        let (checked, stands_alone) = (lenient::check_scalar(token), self.grammar.is_closed());
        let may_be_cut =
            is_sequence && stands_alone && checked.is_ok() && !matches!(token, b"true" | b"false" | b"null");
        let verdict = match next {
            None if !self.has_all_input => {
                self.searched = length;
                return false;
            }
            None if may_be_cut => Err(CUT_NUMBER),
            Some(RECORD_SEPARATOR) => {
                return self.truncate(if may_be_cut { CUT_NUMBER } else { "Truncated value" }, end);
            }
            // jq judges a word together with the byte that ends it.
            Some(symbol @ (b']' | b'}' | b':' | b',')) if stands_alone => {
                checked.and_then(|()| self.grammar.symbol(symbol, &mut self.output))
            }
            _ => checked.and_then(|()| self.grammar.scalar(token, &mut self.output)),
        };
        self.position = end;
        match verdict {
            Err(cause) => self.fault(cause, end + usize::from(next.is_some()), next.is_none()),
            Ok(()) => self.conclude(Ok(()), end),
        }
    }

    #[inline(always)]
    fn begin_value(&mut self) {
        if matches!(self.grammar, Grammar::Values(_)) {
            self.value_start.get_or_insert(self.position);
        }
    }

    #[inline(always)]
    fn conclude(&mut self, verdict: Verdict, end: usize) -> bool {
        match verdict {
            Err(cause) => return self.fault(cause, end, false),
            Ok(()) if self.value_start.is_some() && self.grammar.is_closed() => self.write_value(),
            Ok(()) => {}
        }
        true
    }

    /// Ends a record with the text of the value under way.
    fn write_value(&mut self) {
        let value = &self.input[self.value_start.take().unwrap_or(self.position)..self.position];
        self.output.extend(value.iter().map(|&byte| if byte == END_OF_RECORD { b' ' } else { byte }));
        self.output.push(END_OF_RECORD);
    }

    /// Moves over text that may hold line breaks.
    fn pass(&mut self, length: usize) {
        let passed = &self.input[self.position..self.position + length];
        if let Some(last) = passed.rfind_byte(b'\n') {
            let lines = count_lines(passed);
            (self.line, self.line_start) = (self.line + lines, (self.position + last + 1) as isize);
            if self.value_start.is_none() {
                self.output.resize(self.output.len() + lines, b'\n');
            }
        }
        self.position += length;
    }

    fn skip(&mut self, end: u8) -> bool {
        let rest = &self.input[self.position..];
        let found = rest.find_byte(end);
        self.pass(found.unwrap_or(rest.len()));
        if found.is_none() && !self.has_all_input {
            return false;
        }
        match std::mem::replace(&mut self.state, State::Reading) {
            State::Skipping(_, Some(cause)) => self.report(FAULT, &cause),
            _ if end != RECORD_SEPARATOR || found.is_some() => {}
            _ if self.unrolling.gives_errors => return self.fault("Unfinished abandoned text", self.position, true),
            _ => self.report(IGNORED_FAULT, "text before the first record separator"),
        }
        true
    }

    /// A record separator at `separator` has come in the middle of a value.
    fn truncate(&mut self, cause: &str, separator: usize) -> bool {
        self.position = self.position.min(separator);
        self.pass(separator - self.position);
        let cause = lenient::describe(cause, false, self.line, self.column() + 1);
        self.recover(cause)
    }

    /// `seen` is how far jq has read when it finds the fault.
    #[cold]
    fn fault(&mut self, cause: &str, seen: usize, is_at_end: bool) -> bool {
        self.pass(seen - self.position);
        let mut cause = lenient::describe(cause, is_at_end, self.line, self.column());
        if self.unrolling.is_sequence && !is_at_end {
            cause += " (need RS to resync)";
        }
        self.recover(cause)
    }

    fn column(&self) -> usize {
        (self.position as isize - self.line_start) as usize
    }

    fn recover(&mut self, cause: String) -> bool {
        match std::mem::replace(&mut self.grammar, Grammar::new(self.unrolling)) {
            Grammar::Events(events) if self.unrolling.gives_errors => {
                events.write_error(&Value::from(cause).to_string(), &mut self.output);
                if !self.unrolling.is_sequence && self.column() > 0 {
                    self.state = State::Skipping(b'\n', None);
                }
            }
            _ if !self.unrolling.is_sequence => {
                self.report(FAULT, &cause);
                self.state = State::Ended;
            }
            _ if self.reading.is_lenient => self.report(IGNORED_FAULT, &cause),
            _ => self.state = State::Skipping(RECORD_SEPARATOR, Some(cause)),
        }
        true
    }

    fn report(&mut self, kind: u8, cause: &str) {
        self.output.extend([&[kind], cause.as_bytes(), &[END_OF_CAUSE]].concat());
        self.write_value();
    }
}

const CUT_NUMBER: &str = "Potentially truncated top-level numeric value";

impl Read for Unroller {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.handed_over == self.output.len() {
            self.output.clear();
            self.handed_over = 0;
            while self.state != State::Ended && self.output.len() < buffer.len() {
                if !self.step() {
                    // More input may be long in coming, and what is ready must not wait for it.
                    if !self.output.is_empty() {
                        break;
                    }
                    self.read_more()?;
                }
            }
        }
        let length = (&self.output[self.handed_over..]).read(buffer)?;
        self.handed_over += length;
        Ok(length)
    }
}

impl Grammar {
    fn new(unrolling: Unrolling) -> Grammar {
        if unrolling.gives_events { Grammar::Events(Events::default()) } else { Grammar::Values(Nesting::default()) }
    }

    #[inline]
    fn is_closed(&self) -> bool {
        match self {
            Grammar::Values(nesting) => nesting.is_closed(),
            Grammar::Events(events) => events.is_closed(),
        }
    }

    #[inline]
    fn scalar(&mut self, token: &[u8], output: &mut Vec<u8>) -> Verdict {
        match self {
            Grammar::Values(nesting) => nesting.scalar(token[0] == b'"'),
            Grammar::Events(events) => events.scalar(token, output),
        }
    }

    #[inline]
    fn symbol(&mut self, symbol: u8, output: &mut Vec<u8>) -> Verdict {
        match self {
            Grammar::Values(nesting) => nesting.symbol(symbol),
            Grammar::Events(events) => events.symbol(symbol, output),
        }
    }
}
