//! A document that comes in fragments, and still succeeds or fails as one message: with one count of results, one
//! limit on its time, and one reject.
//!
//! If the program only iterates the bulk, each fragment has been through all stages and brings results. Otherwise
//! it brings the entries of a fold, and its part of the *skeleton*: the document with its bulk left empty.

use std::io::Write;
use std::time::Duration;

use tempfile::SpooledTempFile;

use super::element::count_from_start;
use super::fold::Folder;
use super::members::Members;
use super::notice::{Origin, Strategy};
use super::ordered::lock;
use super::outcome::{Culprit, Event, FragmentReport, Outcome};
use super::parse::Log;
use super::shared::Shared;
use super::spool::SPOOL_MEMORY;
use super::transaction::{Transaction, Turn};
use super::work::Worker;
use crate::format::Bulk;
use crate::program::{Flow, Stop};
use crate::stage::Counts;
use crate::value::{Error, Value, budget};

/// Takes the fragments of one document from the driver, starting with `outcome`. The caller has the turn, and
/// gives the sink what is left in `outcome`.
pub fn gather<'a>(shared: &'a Shared, worker: &mut Worker<'a>, outcome: &mut Outcome) {
    let Some(first) = &outcome.fragment else { return };
    let (bulk, fold) = (first.fragment.bulk.clone(), shared.fold_of(&first.fragment.bulk));
    lock(&shared.sink).set_strategy(fold.as_deref().map_or(Strategy::Streamed, Strategy::of_fold));
    let mut document = LargeDocument {
        shared,
        transaction: shared.transaction(Turn::Always, Outcome::default()),
        folder: fold.map(|fold| Folder::new(shared, fold)),
        origin: first.origin.clone(),
        text: SpooledTempFile::new(SPOOL_MEMORY),
        skeleton: Vec::new(),
        sample: None,
        elements: 0,
        culprit: None,
        elapsed: Duration::ZERO,
        has_results: false,
        failure: None,
    };
    document.transaction.is_partial &= !shared.settings.validates_documents_first;
    while let Some(mut report) = outcome.fragment.take() {
        if let Err(Stop::Error(error)) = document.add(&mut report, outcome) {
            worker.messages.chain.runner.blame_first();
            let failure = worker.messages.chain.failure(&error, None, Origin::default(), Members::default());
            document.failure.get_or_insert(failure);
        }
        outcome.clear();
        shared.set_overdue(Some(&bulk), document.is_overdue() && !report.fragment.is_last);
        if report.fragment.is_last || document.transaction.is_full() {
            return document.finish(&bulk, report.supersedes, worker);
        }
        document.transaction.hand_over(true);
        if !shared.ordered.pull(worker, outcome) {
            return;
        }
    }
    shared.set_overdue(Some(&bulk), false);
    document.break_off(outcome);
}

struct LargeDocument<'a> {
    shared: &'a Shared,
    transaction: Transaction,
    folder: Option<Folder<'a>>,
    origin: Origin,
    /// As it was written, if rejects are kept.
    text: SpooledTempFile,
    skeleton: Vec<u8>,
    sample: Option<String>,
    /// Those of the bulk in the fragments so far.
    elements: usize,
    culprit: Option<Culprit>,
    elapsed: Duration,
    has_results: bool,
    /// The first. The rest of the document is still read, since it may be malformed or supersede what failed.
    failure: Option<Event>,
}

impl<'a> LargeDocument<'a> {
    fn is_overdue(&self) -> bool {
        self.shared.settings.timeout.is_some_and(|timeout| self.elapsed > timeout)
    }

    fn add(&mut self, report: &mut FragmentReport, outcome: &mut Outcome) -> Flow {
        self.text.write_all(&report.text).map_err(|error| self.transaction.stuck(error))?;
        if report.supersedes && !self.is_overdue() {
            self.start_again()?;
        }
        self.elapsed += report.elapsed;
        self.skeleton.extend_from_slice(&report.skeleton);
        self.sample = report.sample.clone().or(self.sample.take());
        let (transaction, mut flow, mut failure) = (&mut self.transaction, Ok(()), None);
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
                    let only_results = |(_, first): &mut (usize, Counts)| {
                        *first = Counts { passed: first.passed, ..Counts::default() }
                    };
                    tally.stages.iter_mut().take(1).for_each(only_results);
                    transaction.tally().stages.extend(tally.stages)
                }
                other => transaction.relay(other),
            }
        }
        if let Some(folder) = &mut self.folder {
            folder.add(&outcome.records, 0..outcome.records.count()).map_err(|error| transaction.stuck(error))?;
        } else if self.failure.is_none() {
            self.has_results |= outcome.records.count() > 0;
            flow.and_then(|()| transaction.extend(&outcome.records))?;
        }
        failure.iter_mut().for_each(|failure| count_from_start(failure, &report.fragment.bulk.keys, self.elements));
        self.culprit = self.culprit.take().or(report.culprit.take().map(|culprit| culprit.after(self.elements)));
        self.elements += report.elements;
        self.failure = self.failure.take().or(failure);
        match self.shared.settings.timeout.filter(|_| self.is_overdue()) {
            Some(timeout) => Err(budget::timed_out(timeout).into()),
            None => Ok(()),
        }
    }

    /// A key on the way to the bulk has come again, and only its last value counts.
    fn start_again(&mut self) -> Flow {
        if self.transaction.is_partial && self.has_results {
            let text = "the document repeats the key of the array, whose first results --partial has written";
            return Err(Error::limit(text.into()).into());
        }
        self.transaction.abort();
        self.folder.iter_mut().for_each(Folder::start);
        (self.failure, self.has_results, self.elements, self.culprit) = (None, false, 0, None);
        Ok(())
    }

    /// If the last fragment `supersedes`, what replaced the bulk is whole in the skeleton, which is then a plain message.
    fn finish(mut self, bulk: &Bulk, supersedes: bool, worker: &mut Worker<'a>) {
        let (transaction, settings) = (&mut self.transaction, &self.shared.settings);
        match self.folder.as_mut().filter(|_| self.failure.is_none()) {
            Some(folder) => {
                let mut skeleton = Value::parse(&self.skeleton).unwrap_or_default();
                folder.runtime.source_name.replace(self.origin.source.name.as_str().into());
                let (flow, chain) = if supersedes {
                    let chain = &mut worker.messages.chain;
                    (chain.runner.run(&mut skeleton, &mut |result| chain.push(result, transaction)), chain)
                } else {
                    (folder.finish(skeleton, &bulk.keys, transaction), &mut folder.chain)
                };
                self.has_results = transaction.has_results();
                if let Err(Stop::Error(error)) = flow {
                    let sample = self.sample.and_then(|sample| Value::parse(sample.as_bytes()).ok());
                    self.failure = Some(chain.failure(&error, sample.as_ref(), Origin::default(), Members::default()));
                }
                if let Some((culprit, failure)) = self.culprit.zip(self.failure.as_mut()).filter(|_| !supersedes) {
                    culprit.name_in(failure, &bulk.keys);
                }
                chain.count(transaction);
            }
            None => {
                let failed =
                    matches!(&self.failure, Some(Event::Failed(rejection)) if rejection.failure.stage == Some(0));
                let dropped = self.failure.is_none() && !self.has_results;
                transaction
                    .tally()
                    .stages
                    .push((0, Counts { received: 1, passed: 0, dropped: dropped.into(), failed: failed.into() }));
            }
        }
        transaction.tally().read += 1;
        if self.failure.is_none() || settings.partial {
            transaction.commit();
        }
        match self.failure {
            Some(Event::Failed(mut rejection)) => {
                (rejection.failure.origin, rejection.failure.messages) = (self.origin.clone(), 1);
                rejection.earlier_text = Some((self.origin, self.text));
                transaction.note(Event::Failed(rejection));
            }
            Some(other) => transaction.note(other),
            None if self.has_results => {}
            None => transaction.drop_message(|| self.origin),
        }
        transaction.finish();
    }

    /// The document has proved malformed in `outcome`.
    fn break_off(mut self, outcome: &mut Outcome) {
        self.transaction.finish();
        let mut events = outcome.events.iter_mut().map(|(_, event)| event);
        if let Some(Event::Failed(rejection)) = events.find(|event| matches!(event, Event::Failed(_))) {
            rejection.earlier_text = Some((self.origin, self.text));
        }
    }
}
