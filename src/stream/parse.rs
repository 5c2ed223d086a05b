//! The first half of all work: a job decoded into items, each of which knows where it stands.

use std::sync::Arc;

use bstr::ByteSlice;

use super::members::Members;
use super::notice::{Failure, Origin, Source};
use super::outcome::{Event, Rejection, Tally};
use super::settings::Settings;
use super::source::{Job, Standing};
use crate::format::{Chunk, ChunkKind, Content, Decoded, Item, Malformed, OnMalformed, Recovery, decode};
use crate::value::Value;

/// One per thread. It keeps its memory from one job to the next.
#[derive(Default)]
pub struct Parser {
    decoded: Decoded,
    /// The input that this thread last worked on, and how things stood there.
    last: Option<(Arc<Source>, Recovery)>,
    counts_messages: bool,
}

impl Parser {
    /// Counting makes the first chunk of an input wait for the last of the input before.
    pub fn counting_messages(counts_messages: bool) -> Parser {
        Parser { counts_messages, ..Parser::default() }
    }

    /// Decodes `job`, and shows it to `work`.
    ///
    /// What the chunk before left unfinished is not known until that is decoded, on another thread. So this one is
    /// decoded on a guess, and again if the guess proves wrong. Only then does any program see it.
    pub fn parse<T>(&mut self, job: &mut Job, settings: &Settings, work: impl FnOnce(Parsed) -> T) -> T {
        job.load();
        let (format, reading, decoded) = (job.source.format, &settings.reading, &mut self.decoded);
        let start = Standing { lines: job.source.lines_before, ..Standing::default() };
        let known = if job.chunk.starts_input { Some(&start) } else { job.before.get() };
        let guess = self.last.take().filter(|(source, _)| Arc::ptr_eq(source, &job.source));
        let assumed = known.map(|known| known.recovery).or(guess.map(|(_, last)| last.later())).unwrap_or_default();
        let mut reached = assumed;
        decode(format, reading, &mut job.chunk, &mut reached, decoded);
        let mut before = *known.unwrap_or_else(|| job.before.wait());
        if self.counts_messages {
            before.messages = job.before.wait().messages;
        }
        let is_clean = !decoded.items.is_empty() && decoded.messages() == decoded.items.len();
        let recovery = before.recovery.after(assumed, reached, is_clean).unwrap_or_else(|| {
            let mut recovery = before.recovery;
            decoded.release(&mut job.chunk);
            decode(format, reading, &mut job.chunk, &mut recovery, decoded);
            recovery
        });
        let messages = if self.counts_messages { before.messages + decoded.messages() } else { 0 };
        let is_log = starts_with_record(decoded, &job.chunk).unwrap_or(before.is_log);
        job.after.get_or_init(|| Standing { recovery, lines: before.lines + decoded.lines, messages, is_log });
        self.last = Some((job.source.clone(), recovery));
        let worked = work(Parsed { job, decoded, before, settings });
        decoded.release(&mut job.chunk);
        worked
    }
}

/// Whether the first message, if one comes soon, is an object on one line. An indented one breaks its line early.
fn starts_with_record(decoded: &Decoded, chunk: &Chunk) -> Option<bool> {
    let first = decoded.items.iter().take(64).find(|item| matches!(item.content, Content::Message(_)))?;
    let text = decoded.source(chunk).get(first.range.clone())?;
    Some(text.starts_with(b"{") && !text[..text.len().min(1024)].contains(&b'\n'))
}

#[derive(Clone, Copy)]
pub struct Parsed<'a> {
    pub job: &'a Job,
    pub decoded: &'a Decoded,
    pub before: Standing,
    settings: &'a Settings,
}

/// Where [`Parsed::for_each_message`] puts what it has to say.
pub trait Log {
    fn note(&mut self, event: Event);
    fn tally(&mut self) -> &mut Tally;
}

impl<'a> Parsed<'a> {
    /// Shows each message to `take` until that returns false, and logs all that is no message in its place.
    #[inline(always)]
    pub fn for_each_message<L: Log>(&self, log: &mut L, mut take: impl FnMut(&mut L, &'a Item, &mut Value) -> bool) {
        if self.job.chunk.starts_input && self.settings.edits(self.job.source.format) {
            log.note(super::editing::began(*self));
        }
        for warning in &self.decoded.warnings {
            let origin = Origin { source: self.job.source.clone(), line: self.line(warning.line), ..Origin::default() };
            log.note(Event::Warning(origin, Box::new(warning.clone())));
        }
        let mut follows_message = false;
        for item in &self.decoded.items {
            let goes_on = match item.content {
                Content::Message(node) => {
                    if !std::mem::replace(&mut follows_message, true) && self.settings.rejects.is_some() {
                        log.note(Event::Resumed);
                    }
                    take(log, item, &mut self.decoded.document.value(node))
                }
                _ => {
                    follows_message = false;
                    self.refuse(item, log)
                }
            };
            // An input that broke off has its trouble reported, even if its last bytes have ended the run.
            if !goes_on && !matches!(self.job.chunk.kind, ChunkKind::Refused(_)) {
                return;
            }
        }
        self.job.trouble.iter().for_each(|trouble| log.note(Event::Trouble(trouble.clone())));
        log.note(Event::Progress(self.job.progress));
    }

    #[inline]
    pub fn line(&self, in_chunk: usize) -> usize {
        self.before.lines + in_chunk + 1
    }

    #[inline]
    pub fn byte(&self, position: usize) -> u64 {
        self.job.offset + position.saturating_sub(self.job.chunk.source_range().start) as u64
    }

    pub fn origin(&self, item: &Item) -> Origin {
        let byte = self.job.source.format.is_binary().then(|| self.byte(item.range.start));
        Origin { source: self.job.source.clone(), line: self.line(item.line), column: None, byte }
    }

    pub fn message(&self, item: &Item) -> Option<Value> {
        if let Content::Message(node) = item.content { Some(self.decoded.document.value(node)) } else { None }
    }

    /// The item as it was written.
    #[inline]
    pub fn text(&self, item: &Item) -> &'a [u8] {
        &self.decoded.source(&self.job.chunk)[item.range.clone()]
    }

    /// The same, with the comma that a fragment was cut at, if rejects are kept.
    #[inline]
    pub fn kept_text(&self, item: &Item) -> Option<Vec<u8>> {
        self.settings.rejects.as_ref().map(|_| [self.text(item), self.job.chunk.dropped_text()].concat())
    }

    pub fn member(&self, item: &Item) -> Members {
        Members::one(self.origin(item), self.kept_text(item).as_deref())
    }

    /// Logs an item that is no message, and returns whether to go on.
    #[inline(never)]
    fn refuse(&self, item: &Item, log: &mut impl Log) -> bool {
        match &item.content {
            Content::Malformed(malformed) => {
                log.tally().read += 1;
                log.note(Event::Failed(Box::new(self.rejection(item, malformed))));
                return !self.settings.stops_on_error;
            }
            Content::Unparsed if self.settings.reading.on_malformed == OnMalformed::Pass => {
                let text = self.text(item);
                log.note(Event::Passed([text, if text.ends_with(b"\n") { b"" } else { b"\n" }].concat()));
            }
            Content::Unparsed => log.tally().skipped += 1,
            _ => self.kept_text(item).into_iter().for_each(|text| log.note(Event::Remainder(text))),
        }
        true
    }

    fn rejection(&self, item: &Item, Malformed { cause, position, hint, is_open }: &Malformed) -> Rejection {
        let encoding = self.job.source.characters.encoding.name().trim_end_matches("LE").trim_end_matches("BE");
        let text = cause.replace("invalid UTF-8", &format!("invalid {encoding}"));
        let mut failure = Failure {
            origin: self.origin(item),
            redacted: text.clone(),
            text,
            hint: *hint,
            is_stray_line: self.is_stray_line(item, *is_open),
            messages: 1,
            ..Failure::default()
        };
        // A fault that was found only on a later line, which is read again, is the fault of this one.
        if let Some(position) = position.filter(|&position| position <= item.range.end) {
            self.point_at(position, item, &mut failure);
        }
        Rejection { failure, members: self.member(item), is_open: *is_open, ..Rejection::default() }
    }

    /// A line that starts like a record, or like the rest of one, is a damaged record instead.
    fn is_stray_line(&self, item: &Item, takes_the_rest: bool) -> bool {
        let is_in_log = || match self.settings.reading.is_lenient {
            // jq's reader stops at the fault, so the lines after it have not been parsed.
            true => self
                .decoded
                .source(&self.job.chunk)
                .lines()
                .take(64)
                .any(|line| line.starts_with(b"{\"") && line.ends_with(b"}")),
            false => !takes_the_rest && starts_with_record(self.decoded, &self.job.chunk).unwrap_or(self.before.is_log),
        };
        self.job.source.format == crate::format::JSON
            && self.text(item).trim_ascii_start().first().is_some_and(|first| !b"{}],:\"".contains(first))
            && self.settings.reading.unrolling.is_none()
            && is_in_log()
    }

    fn point_at(&self, position: usize, item: &Item, failure: &mut Failure) {
        if self.job.source.format.is_binary() {
            return failure.origin.byte = Some(self.byte(position));
        }
        let chunk = &self.job.chunk;
        let (line, column) = self.decoded.locate(chunk, item, position);
        failure.origin.line = self.line(line);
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
