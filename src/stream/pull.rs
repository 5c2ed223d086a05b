//! Messages for the one thread that must see them in order. Every thread parses, and packs what the stages read.

use std::sync::Arc;

use super::editing::Slot;
use super::notice::Origin;
use super::ordered::{Ticket, Work};
use super::outcome::{Event, Outcome, Tally};
use super::parse::{Log, Parser};
use super::records::{Mark, put_field, put_number, take_field, take_number};
use super::shared::Shared;
use super::source::Job;
use super::transaction::Transaction;
use crate::value::{Demand, Value, packed};

/// Work that packs each message, after its line, its byte and its text.
pub struct Packer {
    shared: Arc<Shared>,
    demand: Arc<Demand>,
    job: Job,
    parser: Parser,
}

impl Packer {
    pub fn new(shared: &Arc<Shared>, demand: &Arc<Demand>) -> Packer {
        Packer { shared: shared.clone(), demand: demand.clone(), job: Job::default(), parser: Parser::default() }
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
        let (settings, mut packing) = (&self.shared.settings, Packing::new(outcome));
        self.parser.parse(&mut self.job, settings, |parsed| {
            packing.outcome.source = Some(parsed.job.source.clone());
            parsed.for_each_message(&mut packing, |packing, item, message| {
                packing.count();
                let records = &mut packing.outcome.records;
                put_number(parsed.line(item.line), &mut records.bytes);
                put_number(parsed.byte(item.range.start) as usize, &mut records.bytes);
                put_field(if settings.rejects.is_some() { parsed.text(item) } else { b"" }, &mut records.bytes);
                if settings.edits(parsed.job.source.format) {
                    put_field(&Slot::new(parsed, item, Value::Null).original.text, &mut records.bytes);
                }
                packed::pack(&message, &self.demand, &mut records.bytes);
                records.close(Mark::Truthy);
                true
            });
        });
        packing.outcome
    }
}

pub struct Puller {
    packer: Packer,
    outcome: Outcome,
    /// The next record.
    position: usize,
    /// Where the last message that was handed out stands.
    pub last: Option<Origin>,
}

pub struct Pulled<'a> {
    pub message: Value,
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
        Puller { packer, outcome: Outcome::default(), position: 0, last: None }
    }

    /// The next message that is well formed. What comes before it is reported through `transaction`.
    pub fn next(&mut self, transaction: &mut Transaction) -> Option<Pulled<'_>> {
        loop {
            let settings = &self.packer.shared.settings;
            // An input that broke off has its trouble reported, even if its last bytes have ended the run.
            let is_due = |(position, event): &mut (usize, Event)| {
                *position == self.position && (!settings.is_cancelled() || matches!(event, Event::Trouble(_)))
            };
            while let Some((_, event)) = self.outcome.events.pop_front_if(is_due) {
                transaction.relay(event);
            }
            if settings.is_cancelled() {
                return None;
            } else if self.position < self.outcome.records.count() {
                break;
            }
            transaction.hand_over(true);
            if !self.packer.shared.ordered.clone().pull(&mut self.packer, &mut self.outcome) {
                return None;
            }
            self.position = 0;
        }
        let (mut record, source) = (self.outcome.records.get(self.position), self.outcome.source.as_ref()?);
        self.position += 1;
        transaction.tally().read += 1;
        let starts_input =
            self.last.take_if(|last| !Arc::ptr_eq(&last.source, source)).is_some() || self.last.is_none();
        let origin = self.last.get_or_insert_with(|| Origin { source: source.clone(), ..Origin::default() });
        origin.line = take_number(&mut record);
        let offset = take_number(&mut record) as u64;
        origin.byte = Some(offset).filter(|_| source.format.is_binary());
        let text = Some(take_field(&mut record)).filter(|_| self.packer.shared.settings.rejects.is_some());
        let edited = self.packer.shared.settings.edits(source.format).then(|| take_field(&mut record));
        let message = packed::unpack(&mut record);
        let slot = edited.map(|text| Slot::of_text(source.format, text, offset, message.clone()));
        Some(Pulled { message, origin, starts_input, text, slot })
    }
}
