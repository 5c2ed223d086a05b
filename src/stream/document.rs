//! A document that comes in fragments, and still succeeds or fails as one message: with one count of results, one
//! limit on its time, and one reject.

use std::io::Write;
use std::time::Duration;

use tempfile::SpooledTempFile;

use super::members::Members;
use super::notice::Origin;
use super::outcome::{Event, FragmentReport, Outcome, Rejection};
use super::parse::Log;
use super::shared::Shared;
use super::spool::SPOOL_MEMORY;
use super::transaction::{Transaction, Turn};
use super::work::Worker;
use crate::program::{Flow, Stop};
use crate::stage::Counts;
use crate::value::{Error, budget};

/// Takes the fragments of one document from the driver, starting with `outcome`. The caller has the turn.
pub fn gather(shared: &Shared, worker: &mut Worker, outcome: &mut Outcome) {
    let Some(origin) = outcome.fragment.as_ref().map(|report| report.origin.clone()) else { return };
    let mut document = LargeDocument {
        shared,
        transaction: shared.transaction(Turn::Always, Outcome::default()),
        origin,
        text: SpooledTempFile::new(SPOOL_MEMORY),
        elapsed: Duration::ZERO,
        has_results: false,
        failure: None,
    };
    loop {
        let Some(report) = outcome.fragment.take() else { return document.break_off(outcome) };
        if let Err(Stop::Error(error)) = document.add(&report, outcome) {
            let failure = worker.messages.chain.failure(&error, None, Origin::default(), Members::default());
            document.failure.get_or_insert(failure);
        }
        outcome.clear();
        if report.fragment.is_last || document.transaction.is_full() {
            return document.finish();
        }
        document.transaction.hand_over(true);
        if !shared.ordered.pull(worker, outcome) {
            return;
        }
    }
}

struct LargeDocument<'a> {
    shared: &'a Shared,
    transaction: Transaction,
    origin: Origin,
    /// As it was written, if rejects are kept.
    text: SpooledTempFile,
    elapsed: Duration,
    has_results: bool,
    /// The first. The rest of the document is still read, since it may be malformed or supersede what failed.
    failure: Option<Event>,
}

impl LargeDocument<'_> {
    fn add(&mut self, report: &FragmentReport, outcome: &mut Outcome) -> Flow {
        let (transaction, settings) = (&mut self.transaction, &self.shared.settings);
        self.text.write_all(&report.text).map_err(|error| transaction.stuck(error))?;
        if report.supersedes && settings.partial && self.has_results {
            let text = "the document repeats the key of the array, whose first results --partial has written";
            return Err(Error::limit(text.into()).into());
        } else if report.supersedes {
            transaction.abort();
            (self.failure, self.has_results) = (None, false);
        }
        let (mut flow, mut failure) = (Ok(()), None);
        for (_, event) in outcome.events.drain(..) {
            match event {
                Event::Spooled(_) if self.failure.is_some() => {}
                Event::Spooled(spool) => {
                    self.has_results = true;
                    let copied = spool.for_each_block(|block| {
                        flow = transaction.extend(block);
                        Ok(flow.is_ok())
                    });
                    copied.map_err(|error| transaction.stuck(error))?;
                }
                Event::Failed(_) | Event::Cancelled => failure = Some(event),
                // To the first stage the whole document is one message, which `finish` counts.
                Event::Counted(mut tally) => {
                    tally
                        .stages
                        .iter_mut()
                        .take(1)
                        .for_each(|(_, first)| *first = Counts { passed: first.passed, ..Counts::default() });
                    transaction.tally().stages.extend(tally.stages)
                }
                other => transaction.note(other),
            }
        }
        if self.failure.is_none() {
            self.has_results |= outcome.records.count() > 0;
            flow.and_then(|()| transaction.extend(&outcome.records))?;
            self.failure = failure;
        }
        self.elapsed += report.elapsed;
        match settings.timeout {
            Some(timeout) if self.elapsed > timeout => Err(budget::timed_out(timeout).into()),
            _ => Ok(()),
        }
    }

    fn finish(mut self) {
        self.transaction.tally().read += 1;
        let failed = matches!(&self.failure, Some(Event::Failed(rejection)) if rejection.failure.stage == Some(0));
        let dropped = self.failure.is_none() && !self.has_results;
        let counts = Counts { received: 1, passed: 0, dropped: dropped.into(), failed: failed.into() };
        self.transaction.tally().stages.push((0, counts));
        match self.failure.take() {
            Some(Event::Failed(mut rejection)) => {
                (rejection.failure.origin, rejection.failure.messages) = (self.origin.clone(), 1);
                self.reject(rejection)
            }
            Some(other) => self.transaction.note(other),
            None if self.has_results => drop(self.transaction.commit()),
            None => self.transaction.tally().dropped += 1,
        }
        self.transaction.finish();
    }

    /// The document has proved malformed in `outcome`, which goes on to the sink.
    fn break_off(mut self, outcome: &mut Outcome) {
        self.transaction.finish();
        if let Some((_, Event::Failed(rejection))) =
            outcome.events.iter_mut().find(|(_, event)| matches!(event, Event::Failed(_)))
        {
            rejection.earlier_text = Some((self.origin, self.text));
        }
    }

    fn reject(&mut self, mut rejection: Box<Rejection>) {
        rejection.earlier_text =
            Some((self.origin.clone(), std::mem::replace(&mut self.text, SpooledTempFile::new(0))));
        self.transaction.abort();
        self.transaction.note(Event::Failed(rejection));
    }
}
