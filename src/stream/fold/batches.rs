//! Folding the messages themselves: for `-s`, `--batch` and `[inputs]`.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use super::folder::Folder;
use super::steps::Stepper;
use crate::program::{Fold, Runtime, Stop};
use crate::stage::sample;
use crate::stream::members::Members;
use crate::stream::notice::Origin;
use crate::stream::ordered::{Ticket, Work};
use crate::stream::outcome::Culprit;
use crate::stream::outcome::{Event, Gathered, Outcome};
use crate::stream::parse::{Log, Parsed, Parser};
use crate::stream::pull::Packing;
use crate::stream::route::Batching;
use crate::stream::shared::Shared;
use crate::stream::source::Job;
use crate::stream::spool::temporary_file_trouble;
use crate::stream::transaction::{Transaction, Turn};
use crate::value::Value;

/// Hints need only the first few failures.
const SAMPLES: u8 = 3;

pub struct BatchWorker<'a> {
    job: Job,
    parser: Parser,
    work: BatchWork<'a>,
}

struct BatchWork<'a> {
    shared: &'a Shared,
    batching: Batching,
    runtime: Rc<Runtime>,
    stepper: Stepper,
    /// The messages of the current batch in this chunk, and the first item among them.
    members: Members,
    first_item: usize,
    started: Option<Instant>,
    chunks: u64,
    samples_left: u8,
}

impl<'a> BatchWorker<'a> {
    pub fn new(shared: &'a Shared, fold: &Arc<Fold>, batching: Batching) -> BatchWorker<'a> {
        let runtime = shared.runtime();
        let stepper = Stepper::new(fold.clone(), shared.settings.style(), &runtime);
        let (members, first_item, started, chunks) = Default::default();
        let work = BatchWork {
            shared,
            batching,
            runtime,
            stepper,
            members,
            first_item,
            started,
            chunks,
            samples_left: SAMPLES,
        };
        BatchWorker {
            job: Job::default(),
            parser: Parser::counting_messages(matches!(batching, Batching::Of(_))),
            work,
        }
    }
}

impl Work for BatchWorker<'_> {
    fn job(&mut self) -> &mut Job {
        &mut self.job
    }

    fn work(&mut self, outcome: Outcome, _: Option<Ticket>) -> Outcome {
        let (shared, work, mut packing) = (self.work.shared, &mut self.work, Packing::new(outcome));
        self.parser.parse(&mut self.job, &shared.settings, |parsed| work.chunk(parsed, &mut packing));
        packing.outcome
    }
}

impl BatchWork<'_> {
    fn chunk(&mut self, parsed: Parsed, packing: &mut Packing) {
        let (settings, watch) = (&self.shared.settings, &self.shared.stages()[0].watch);
        self.chunks += 1;
        if self.batching != Batching::Inputs && !watch.is_satisfied() && parsed.decoded.messages() > 0 {
            let messages = Value::from_iter(parsed.decoded.items.iter().filter_map(|item| parsed.message(item)));
            messages.at(0).unwrap_or_default().unobserved(|| watch.observe(&messages, self.chunks));
        }
        let (mut number, mut last, is_overdue) = (parsed.before.messages, None, self.shared.is_overdue(None));
        self.start(0);
        parsed.for_each_message(packing, |packing, item, message| {
            packing.tally().read += 1;
            (number, last) = (number + 1, Some(item));
            if let Err(error) =
                self.members.add(|| parsed.origin(item), settings.rejects.as_ref().map(|_| parsed.text(item)))
            {
                packing.note(Event::Stuck(temporary_file_trouble(error)));
                return false;
            }
            if !is_overdue {
                self.stepper.add(message, &mut packing.outcome.records);
            }
            let is_last = self.batching == Batching::Inputs && self.stepper.is_first_done();
            if is_last || matches!(self.batching, Batching::Of(size) if number.is_multiple_of(size)) {
                self.report(parsed, parsed.origin(item), true, packing);
                self.start(parsed.decoded.items.element_offset(item).map_or(0, |position| position + 1));
            }
            !is_last && !self.stepper.is_cancelled()
        });
        if let Some(last) = last.filter(|_| self.members.count > 0) {
            self.report(parsed, parsed.origin(last), false, packing);
        }
    }

    fn start(&mut self, first_item: usize) {
        self.runtime.start_message();
        (self.first_item, self.started) = (first_item, self.shared.settings.timeout.map(|_| Instant::now()));
    }

    fn report(&mut self, parsed: Parsed, last: Origin, ends_batch: bool, packing: &mut Packing) {
        let members = std::mem::take(&mut self.members);
        let is_telling = self.stepper.has_failed() || (parsed.job.chunk.starts_input && self.chunks == 1);
        let sample = (is_telling && self.samples_left > 0 && self.batching != Batching::Inputs).then(|| {
            self.samples_left -= 1;
            let messages = parsed.decoded.items[self.first_item..].iter().filter_map(|item| parsed.message(item));
            let first = messages.clone().next().unwrap_or_default();
            first.unobserved(|| sample(&messages.take(members.count as usize).collect()))
        });
        let culprit = self.stepper.finish(&mut packing.outcome.records).filter(|_| self.batching != Batching::Inputs);
        let elapsed = self.started.map(|started| started.elapsed()).unwrap_or_default();
        packing.note(Event::Gathered(Box::new(Gathered { members, last, ends_batch, culprit, elapsed, sample })));
    }
}

/// Takes all outcomes from the driver, and runs the rest of the program for each batch. The caller has the turn.
pub fn run_batches(shared: &Shared, fold: &Arc<Fold>, batching: Batching) {
    let (mut worker, mut outcome) = (BatchWorker::new(shared, fold, batching), Outcome::default());
    let transaction = shared.transaction(Turn::Always, Outcome::default());
    let mut batch = Batch {
        shared,
        folder: Folder::new(shared, fold.clone()),
        transaction,
        members: Members::default(),
        last: None,
        sample: None,
        culprit: None,
    };
    let mut is_finished = false;
    while !is_finished && !shared.settings.is_cancelled() && shared.ordered.pull(&mut worker, &mut outcome) {
        let mut start = 0;
        while let Some((position, event)) = outcome.events.pop_front() {
            let mut added = batch.folder.add(&outcome.records, std::mem::replace(&mut start, position)..position);
            match event {
                _ if is_finished || (shared.settings.is_cancelled() && !matches!(event, Event::Trouble(_))) => {}
                Event::Gathered(gathered) => {
                    let Gathered { members, last, ends_batch, culprit, elapsed, sample } = *gathered;
                    batch.culprit =
                        batch.culprit.take().or(culprit.map(|culprit| culprit.after(batch.members.count as usize)));
                    added = added.and(batch.members.append(members));
                    (batch.last, batch.sample) = (Some(last), sample.or(batch.sample.take()));
                    batch.folder.spend(elapsed);
                    if ends_batch && added.is_ok() {
                        batch.finish();
                        is_finished = batching == Batching::Inputs;
                    }
                }
                other => batch.transaction.relay(other),
            }
            added.unwrap_or_else(|error| drop(batch.transaction.stuck(error)));
        }
        if batch.folder.is_overdue() && !matches!(batching, Batching::Of(_)) {
            shared.set_overdue(None, true);
        }
        batch.transaction.hand_over(true);
    }
    let is_due = !matches!(batching, Batching::Of(_)) || batch.members.count > 0;
    if is_due && !is_finished && !shared.settings.is_cancelled() {
        batch.finish();
    }
    batch.folder.chain.count(&mut batch.transaction);
    batch.transaction.finish();
}

struct Batch<'a> {
    shared: &'a Shared,
    folder: Folder<'a>,
    transaction: Transaction,
    members: Members,
    last: Option<Origin>,
    sample: Option<String>,
    culprit: Option<Culprit>,
}

impl Batch<'_> {
    fn finish(&mut self) {
        let (mut members, sample, transaction) =
            (std::mem::take(&mut self.members), self.sample.take(), &mut self.transaction);
        self.folder
            .runtime
            .source_name
            .replace(self.last.as_ref().map_or(Value::Null, |last| last.source.name.as_str().into()));
        let origin = if self.shared.settings.null_input { self.last.clone() } else { members.first.clone() };
        let origin = origin.unwrap_or_else(Origin::nowhere);
        match self.folder.finish(Value::Null, &[], transaction) {
            Err(Stop::Error(error)) => {
                transaction.abort();
                members.count = members.count.max(1);
                let sample = sample.and_then(|sample| Value::parse(sample.as_bytes()).ok());
                let mut failure = self.folder.chain.failure(&error, sample.as_ref(), origin, members);
                self.culprit.take().into_iter().for_each(|culprit| culprit.name_in(&mut failure, &[]));
                transaction.relay(failure);
            }
            _ if transaction.commit() == 0 => transaction.drop_message(|| origin),
            _ if transaction.is_full() => transaction.hand_over(true),
            _ => {}
        }
        self.culprit = None;
        self.folder.start();
    }
}
