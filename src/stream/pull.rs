//! Messages for the one thread that must see them in order. Every thread parses, and packs what the stages read.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::editing::Slot;
use super::keyed_sums::KeyedSums;
use super::notice::{Origin, Source};
use super::ordered::{Ticket, Work};
use super::outcome::{Event, Outcome, Tally};
use super::parse::{Log, Parsed, Parser};
use super::records::{Mark, put_field, put_number, take_field, take_number};
use super::route::Pulling;
use super::shared::Shared;
use super::source::Job;
use super::transaction::Transaction;
use crate::format::{Content, Item, count_lines};
use crate::program::{Code, Runtime, Stop};
use crate::value::{Demand, Error, Result, Value, packed};

/// Work that packs each message: its line, its byte, its text, and then itself or what the first steps make of it.
pub struct Packer {
    shared: Arc<Shared>,
    pulling: Arc<Pulling>,
    runtime: Rc<Runtime>,
    steps: Option<Code>,
    job: Job,
    parser: Parser,
}

impl Packer {
    pub fn new(shared: &Arc<Shared>, pulling: &Arc<Pulling>) -> Packer {
        let (runtime, job, parser) = (shared.runtime(), Job::default(), Parser::default());
        let steps = pulling.split.as_ref().and_then(|split| Some(split.steps.as_ref()?.plan(&runtime)));
        Packer { shared: shared.clone(), pulling: pulling.clone(), runtime, steps, job, parser }
    }

    fn edits(&self, source: &Source) -> bool {
        self.pulling.split.is_none() && self.shared.settings.edits(source.format)
    }
}

/// The counts of what is no message go with their events, since the puller may stop before the end of a chunk.
#[derive(Default)]
pub struct Packing {
    pub outcome: Outcome,
    tally: Tally,
}

impl Packing {
    pub fn new(outcome: Outcome) -> Packing {
        Packing { outcome, tally: Tally::default() }
    }

    #[inline]
    pub fn count(&mut self) {
        if self.tally.read + self.tally.skipped > 0 {
            self.outcome.push(Event::Counted(std::mem::take(&mut self.tally)));
        }
    }
}

impl Log for Packing {
    fn note(&mut self, event: Event) {
        self.count();
        self.outcome.push(event);
    }

    fn tally(&mut self) -> &mut Tally {
        &mut self.tally
    }
}

impl Work for Packer {
    fn job(&mut self) -> &mut Job {
        &mut self.job
    }

    fn work(&mut self, outcome: Outcome, _: Option<Ticket>) -> Outcome {
        let is_edited = self.edits(&self.job.source);
        let (settings, mut packing) = (&self.shared.settings, Packing::new(outcome));
        self.parser.parse(&mut self.job, settings, |parsed| {
            packing.outcome.source = Some(parsed.job.source.clone());
            // Hints look for what was meant in the first messages, so those stay whole.
            let is_early = parsed.job.progress <= 2 * parsed.job.source.format.chunk_size() as u64;
            let demand = match &self.pulling.split {
                Some(split) => &split.kept,
                None if is_early || is_edited => &Demand::WHOLE,
                None => &self.pulling.demand,
            };
            let last_break = memchr::memrchr(b'\n', parsed.decoded.source(&parsed.job.chunk));
            let mut sums = self.pulling.split.as_ref().filter(|split| split.is_keyed_sum).map(|_| KeyedSums::default());
            let last_message = parsed.decoded.items.iter().rfind(|item| matches!(item.content, Content::Message(_)));
            self.runtime.start_message();
            parsed.for_each_message(&mut packing, |packing, item, message| {
                packing.count();
                let records = &mut packing.outcome.records;
                put_number(parsed.line(item.line), &mut records.bytes);
                if settings.reading.is_lenient {
                    put_number(breaks_read(parsed, item, last_break), &mut records.bytes);
                }
                put_number(parsed.byte(item.range.start) as usize, &mut records.bytes);
                put_field(if settings.rejects.is_some() { parsed.text(item) } else { b"" }, &mut records.bytes);
                if is_edited {
                    put_field(&Slot::new(parsed, item, Value::Null).original.text, &mut records.bytes);
                }
                let mut keep = |value: &mut Value| {
                    match &mut sums {
                        Some(sums) => sums.take(value, &mut |pack| pack(&mut records.bytes)),
                        None => packed::pack(value, demand, &mut records.bytes),
                    }
                    Ok(())
                };
                if let Err(Stop::Error(error)) = match &self.steps {
                    Some(steps) => steps.run(message, &mut keep),
                    None => keep(message),
                } {
                    packed::pack(&Value::Raised(Rc::new(error)), demand, &mut records.bytes);
                }
                if let Some(sums) = sums.as_mut().filter(|_| last_message.is_some_and(|last| std::ptr::eq(item, last)))
                {
                    sums.finish(&mut |pack| pack(&mut records.bytes));
                }
                records.close(Mark::Truthy);
                true
            });
        });
        packing.count();
        packing.outcome
    }
}

/// What jq's `input_line_number` gives. jq reads by lines, so that includes the break after the message.
fn breaks_read(parsed: Parsed, item: &Item, last_break: Option<usize>) -> usize {
    let text = parsed.text(item);
    let text = text.strip_suffix(b"\n").unwrap_or(text);
    parsed.line(item.line) + count_lines(text) - usize::from(last_break < Some(item.range.start + text.len()))
}

pub struct Puller {
    packer: Packer,
    outcome: Outcome,
    /// The next record.
    position: usize,
    /// The values of the record before it that have yet to be handed out, in the bytes of the records.
    values: Range<usize>,
    /// Where the last message that was handed out stands.
    pub last: Option<Origin>,
    /// What `input_line_number` gives for it.
    pub line_number: usize,
}

pub struct PulledMessage<'a> {
    pub origin: &'a Origin,
    /// Whether it comes from another input than the message before it.
    pub starts_input: bool,
    /// As it was written, if rejects are kept.
    pub text: Option<&'a [u8]>,
    /// Set if it is being edited.
    pub slot: Option<Slot<'a>>,
}

impl Puller {
    pub fn new(packer: Packer) -> Puller {
        Puller { packer, outcome: Outcome::default(), position: 0, values: 0..0, last: None, line_number: 0 }
    }

    /// The current message or, if steps have run on it, its next output. That may be an error.
    #[inline]
    pub fn next_value(&mut self) -> Option<Value> {
        let mut bytes = self.outcome.records.bytes.get(self.values.clone()).filter(|bytes| !bytes.is_empty())?;
        let value = packed::unpack(&mut bytes);
        self.values.start = self.values.end - bytes.len();
        Some(value)
    }

    pub fn pass_over_values(&mut self) {
        self.values = 0..0;
    }

    /// Moves on to the next message that is well formed. What comes before it is reported through `transaction`.
    /// Malformed input that would end the run is instead an error for the program, if that `is_asking`.
    pub fn next_message(
        &mut self,
        transaction: &mut Transaction,
        is_asking: bool,
    ) -> Result<Option<PulledMessage<'_>>> {
        Ok(if self.advance(transaction, is_asking)? { self.take_message(transaction) } else { None })
    }

    /// Returns whether there is a record.
    fn advance(&mut self, transaction: &mut Transaction, is_asking: bool) -> Result<bool> {
        loop {
            let settings = &self.packer.shared.settings;
            // An input that broke off has its trouble reported, even if its last bytes have ended the run.
            let is_due = |(position, event): &mut (usize, Event)| {
                *position == self.position && (!settings.is_cancelled() || matches!(event, Event::Trouble(_)))
            };
            while let Some((_, event)) = self.outcome.events.pop_front_if(is_due) {
                match event {
                    Event::Failed(rejection)
                        if is_asking && settings.stops_on_malformed && !settings.is_cancelled() =>
                    {
                        return Err(Error::new(format!(
                            "{}: {}",
                            rejection.failure.origin, rejection.failure.redacted
                        )));
                    }
                    event => transaction.relay(event),
                }
            }
            if settings.is_cancelled() {
                return Ok(false);
            } else if self.position < self.outcome.records.count() {
                return Ok(true);
            }
            transaction.hand_over(true);
            if !self.packer.shared.ordered.clone().pull(&mut self.packer, &mut self.outcome) {
                return Ok(false);
            }
            self.position = 0;
        }
    }

    fn take_message(&mut self, transaction: &mut Transaction) -> Option<PulledMessage<'_>> {
        let (mut record, source) = (self.outcome.records.get(self.position), self.outcome.source.as_ref()?);
        self.position += 1;
        transaction.tally().read += 1;
        let starts_input =
            self.last.take_if(|last| !Arc::ptr_eq(&last.source, source)).is_some() || self.last.is_none();
        let origin = self.last.get_or_insert_with(|| Origin { source: source.clone(), ..Origin::default() });
        origin.line = take_number(&mut record);
        let is_lenient = self.packer.shared.settings.reading.is_lenient;
        self.line_number = if is_lenient { take_number(&mut record) } else { origin.line };
        let offset = take_number(&mut record) as u64;
        origin.byte = Some(offset).filter(|_| source.format.is_binary());
        let text = Some(take_field(&mut record)).filter(|_| self.packer.shared.settings.rejects.is_some());
        let edited = self.packer.edits(source).then(|| take_field(&mut record));
        let end = self.outcome.records.start_of(self.position);
        self.values = end - record.len()..end;
        let slot = edited.map(|text| Slot::of_text(source, text, offset, packed::unpack(&mut record)));
        Some(PulledMessage { origin, starts_input, text, slot })
    }
}
