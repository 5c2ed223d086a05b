//! A sequential run as its programs see it: the next message, standard error and the trace.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use super::notice::{Notice, Origin, Source};
use super::outcome::{Located, Outcome};
use super::reader::{Piece, Reader};
use super::sink::Sink;
use super::{Settings, lock};
use crate::format::{Content, Decoded, Item, Recovery, decode};
use crate::program::{Host, Runtime};
use crate::stage::{Barrier, Batch};
use crate::value::{Cause, Result, Value, print};

/// A sequential run that has read this much may be gathering it all, as `-s` does.
const LARGE_INPUT: u64 = 2 << 20;
/// The values of one message that a trace shows.
const TRACE_LIMIT: usize = 200;

/// A source message that a value was derived from.
pub struct Member {
    pub origin: Origin,
    pub text: Vec<u8>,
    pub is_rejected: Cell<bool>,
}

pub type Members = smallvec::SmallVec<[Rc<Member>; 1]>;

/// What the run shares with the programs in it.
pub struct Context {
    pub settings: Settings,
    pub sink: Arc<Mutex<Sink>>,
    runtime: Weak<Runtime>,
    inbox: RefCell<Inbox>,
    /// What `input` has taken for the current message: listed if rejects are kept, and otherwise counted.
    pub consumed: RefCell<(Members, u64)>,
    slurps_inputs: Cell<Option<Batch>>,
    trace: RefCell<Vec<(String, String, &'static str)>>,
}

struct Inbox {
    reader: Reader,
    piece: Piece,
    decoded: Decoded,
    recovery: Recovery,
    /// The next item.
    position: usize,
    lines_before: usize,
    /// The last message that was handed out, as its source and line.
    last: Option<(Arc<Source>, usize)>,
}

impl Inbox {
    fn located(&self, keeps_text: bool) -> Located<'_> {
        Located { piece: &self.piece, decoded: &self.decoded, lines_before: self.lines_before, keeps_text }
    }

    fn leave_piece(&mut self, sink: &mut Sink, keeps_text: bool) {
        let mut outcome = Outcome::default();
        let handed_out =
            self.decoded.items[..self.position].iter().filter(|item| matches!(item.content, Content::Message(_)));
        sink.count_read(handed_out.count() as u64);
        self.located(keeps_text).end(&mut outcome);
        sink.commit(&mut outcome);
        sink.flush();
        if self.piece.progress > LARGE_INPUT {
            super::use_huge_pages(true);
        }
        sink.totals.bytes = self.piece.progress;
        sink.notify(Notice::Progress(self.piece.progress));
        self.lines_before += std::mem::take(&mut self.decoded.lines);
        self.decoded.items.clear();
        (self.position, self.piece.trouble) = (0, None);
    }
}

impl Context {
    pub fn new(reader: Reader, settings: &Settings, sink: &Arc<Mutex<Sink>>, runtime: &Rc<Runtime>) -> Context {
        let (piece, decoded, recovery) = Default::default();
        Context {
            settings: settings.clone(),
            sink: sink.clone(),
            runtime: Rc::downgrade(runtime),
            inbox: RefCell::new(Inbox { reader, piece, decoded, recovery, position: 0, lines_before: 0, last: None }),
            consumed: RefCell::default(),
            slurps_inputs: Cell::new(settings.slurps_inputs),
            trace: RefCell::default(),
        }
    }

    pub fn finish(&self, sink: &mut Sink) {
        self.inbox.borrow_mut().leave_piece(sink, self.settings.rejects.is_some());
    }

    /// The next message that is well formed. Others are rejected on the way.
    pub fn next_message(&self) -> Option<(Value, Members)> {
        let (inbox, keeps_text) = (&mut *self.inbox.borrow_mut(), self.settings.rejects.is_some());
        while !self.settings.cancelled.load(Relaxed) {
            let mut outcome = Outcome::default();
            let located = inbox.located(keeps_text);
            match inbox.decoded.items.get(inbox.position) {
                Some(item @ &Item { content: Content::Message(node), .. }) => {
                    let member = Member {
                        origin: located.origin(item),
                        text: located.text(item),
                        is_rejected: Cell::new(false),
                    };
                    match &mut inbox.last {
                        Some((source, line)) if Arc::ptr_eq(source, &member.origin.source) => {
                            *line = member.origin.line
                        }
                        last => {
                            self.runtime.upgrade()?.source_name.replace(member.origin.source.name.as_str().into());
                            *last = Some((member.origin.source.clone(), member.origin.line));
                        }
                    }
                    inbox.position += 1;
                    return Some((inbox.decoded.document.value(node), [Rc::new(member)].into()));
                }
                Some(item) => {
                    outcome.push(located.refuse(item));
                    inbox.position += 1;
                }
                None => {
                    inbox.leave_piece(&mut lock(&self.sink), keeps_text);
                    inbox.decoded.release(&mut inbox.piece.chunk);
                    if !inbox.reader.next(&mut inbox.piece) {
                        return None;
                    }
                    if inbox.piece.chunk.starts_input {
                        (inbox.recovery, inbox.lines_before) = (Recovery::default(), inbox.piece.source.lines_before);
                    }
                    decode(
                        inbox.piece.source.format,
                        &self.settings.reading,
                        &mut inbox.piece.chunk,
                        &mut inbox.recovery,
                        &mut inbox.decoded,
                    );
                    inbox.located(keeps_text).begin(&mut outcome);
                }
            }
            lock(&self.sink).commit(&mut outcome);
        }
        None
    }

    /// Where to say that a message stands: at its first member, or else at the last that `input` took.
    pub fn origin_of(&self, members: &Members) -> Origin {
        let last =
            || self.inbox.borrow().last.clone().map(|(source, line)| Origin { source, line, ..Origin::default() });
        let nowhere = || Origin {
            source: Arc::new(Source { name: "<no input>".into(), ..Source::default() }),
            ..Origin::default()
        };
        members
            .first()
            .filter(|_| !self.settings.null_input)
            .map(|member| member.origin.clone())
            .or_else(last)
            .unwrap_or_else(nowhere)
    }

    fn take_input(&self) -> Result<Option<Value>> {
        let Some((message, members)) = self.next_message() else {
            let is_cancelled = self.settings.cancelled.load(Relaxed);
            return if is_cancelled { Err(Cause::Cancelled.into()) } else { Ok(None) };
        };
        let (listed, unlisted) = &mut *self.consumed.borrow_mut();
        if self.settings.rejects.is_some() {
            listed.extend(members)
        } else {
            *unlisted += 1
        }
        Ok(Some(message))
    }

    pub fn begin_trace(&self, message: &Value) {
        if self.settings.trace {
            self.trace.take();
            self.record("input", message);
        }
    }

    fn record(&self, step: &str, value: &Value) {
        let mut trace = self.trace.borrow_mut();
        match trace.len() {
            TRACE_LIMIT => {
                trace.push(("...".into(), "(further values are left out)".into(), "(further values are left out)"))
            }
            length if length < TRACE_LIMIT => {
                trace.push((step.into(), print::abbreviated(value, 200), value.kind().name()))
            }
            _ => {}
        }
    }

    pub fn end_trace(&self, origin: impl FnOnce() -> Origin) {
        let trace = self.trace.take();
        if !trace.is_empty() {
            lock(&self.sink).notify(Notice::Trace(&origin(), &trace));
        }
    }
}

impl Host for Rc<Context> {
    fn next_input(&self) -> Result<Option<Value>> {
        let Some(batch) = self.slurps_inputs.take() else { return self.take_input() };
        let (mut gatherer, mut closed) = (batch.start(), Vec::new());
        while let Some(message) = self.take_input()? {
            gatherer.add(message, &mut closed)?;
        }
        gatherer.finish(&mut closed);
        Ok(closed.pop().map(|(_, all)| all))
    }

    fn show(&self, value: &Value, is_debug: bool) {
        let kind = value.kind().name();
        let (text, redacted) = match is_debug {
            true => (format!("[\"DEBUG:\",{value}]\n"), format!("[\"DEBUG:\",\"<{kind}>\"]\n")),
            false => (value.as_str().map_or_else(|| value.to_string(), String::from), format!("<{kind}>")),
        };
        lock(&self.sink).notify(Notice::Printed { text: &text, redacted: &redacted });
    }

    fn line(&self) -> usize {
        self.inbox.borrow().last.as_ref().map_or(0, |(_, line)| *line)
    }

    fn trace(&self, step: &str, value: &Value) {
        self.record(step, value);
    }
}
