//! One chunk through all the stages and into bytes, on any thread.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use super::chain::Chain;
use super::editing::Edits;
use super::fold::Stepper;
use super::ordered::{Ticket, Work};
use super::outcome::{Event, FragmentReport, Outcome};
use super::parse::{Log, Parsed, Parser};
use super::shared::Shared;
use super::source::Job;
use super::transaction::{Transaction, Turn};
use crate::format::{Bulk, ChunkKind, Fragment, Item};
use crate::program::{Runtime, Stop};
use crate::stage;
use crate::value::Value;

pub struct Worker<'a> {
    job: Job,
    parser: Parser,
    pub messages: MessageWork<'a>,
}

pub struct MessageWork<'a> {
    shared: &'a Shared,
    runtime: Rc<Runtime>,
    pub chain: Chain<'a>,
    pub edits: Option<Edits>,
    /// The bulk of the last large document, and the steps of its fold if it has one.
    bulk: Option<Arc<Bulk>>,
    stepper: Option<Stepper>,
    fragments: u64,
}

impl<'a> Worker<'a> {
    pub fn new(shared: &'a Shared) -> Worker<'a> {
        let (stages, runtime) = (shared.stages(), shared.runtime());
        let chain = Chain::new(stages, 0..stages.len(), &shared.settings, &runtime);
        let (edits, job, parser) = (Edits::new(&shared.settings), Job::default(), Parser::default());
        Worker {
            job,
            parser,
            messages: MessageWork { shared, runtime, chain, edits, bulk: None, stepper: None, fragments: 0 },
        }
    }
}

impl Work for Worker<'_> {
    fn job(&mut self) -> &mut Job {
        &mut self.job
    }

    fn work(&mut self, outcome: Outcome, ticket: Option<Ticket>) -> Outcome {
        let (shared, work) = (self.messages.shared, &mut self.messages);
        self.parser.parse(&mut self.job, &shared.settings, |parsed| {
            work.runtime.source_name.replace(parsed.job.source.name.as_str().into());
            if let ChunkKind::Fragment(fragment) = &parsed.job.chunk.kind {
                if let Some(edits) = work.edits.as_ref().filter(|_| shared.settings.edits_files()) {
                    return edits.fragment(shared, parsed, fragment, &mut work.chain, outcome);
                }
                return work.fragment(parsed, fragment, shared.transaction(Turn::Never, outcome));
            }
            let turn = ticket.map_or(Turn::Never, |ticket| Turn::Of(shared.ordered.clone(), ticket));
            let mut transaction = shared.transaction(turn, outcome);
            parsed.for_each_message(&mut transaction, |transaction, item, message| {
                work.message(parsed, item, message, transaction)
            });
            work.chain.count(&mut transaction);
            transaction.finish()
        })
    }
}

impl MessageWork<'_> {
    /// Returns whether to go on to the next.
    #[inline(always)]
    fn message(&mut self, parsed: Parsed, item: &Item, message: &mut Value, transaction: &mut Transaction) -> bool {
        let (chain, settings) = (&self.chain, &self.shared.settings);
        transaction.tally().read += 1;
        let flow = match self.edits.as_ref().filter(|_| settings.edits(parsed.job.source.format)) {
            None => chain.runner.run(message, &mut |result| chain.push(result, transaction)),
            Some(edits) => edits.run(parsed, item, message.take(), chain, transaction),
        };
        let goes_on = match flow {
            Ok(()) | Err(Stop::Break) if transaction.commit() > 0 => true,
            Ok(()) | Err(Stop::Break) => {
                transaction.drop_message(|| parsed.origin(item));
                return true;
            }
            Err(Stop::Error(error)) => {
                let event =
                    self.chain.failure(&error, parsed.message(item).as_ref(), parsed.origin(item), parsed.member(item));
                let goes_on = matches!(event, Event::Failed(_)) && !settings.stops_on_error;
                transaction.abort();
                transaction.note(event);
                goes_on
            }
        };
        // Any message may prove to be the last that `-m` allows.
        if settings.max_results.is_some() {
            self.chain.count(transaction);
            transaction.count();
        }
        goes_on && !transaction.is_full()
    }

    /// What a fragment gives is only collected here. `document.rs` decides whether it stands.
    fn fragment(&mut self, parsed: Parsed, fragment: &Fragment, mut transaction: Transaction) -> Outcome {
        if self.bulk.as_ref() != Some(&fragment.bulk) {
            let stepper = |fold| Stepper::new(fold, self.shared.settings.style(), &self.runtime);
            (self.bulk, self.stepper) = (Some(fragment.bulk.clone()), self.shared.fold_of(&fragment.bulk).map(stepper));
        }
        let mut report = None;
        transaction.is_partial = false;
        parsed.for_each_message(&mut transaction, |transaction, item, message| {
            let (started, layout) = (Instant::now(), Layout::of(parsed, fragment, message));
            let (mut sample, mut culprit) = (None, None);
            match &mut self.stepper {
                _ if self.shared.is_overdue(Some(&fragment.bulk)) => {}
                Some(stepper) => {
                    self.fragments += 1;
                    self.shared.stages()[0].watch.observe(message, self.fragments);
                    self.runtime.start_message();
                    let entries = transaction.entries();
                    match layout.bulk.clone().filter(|_| !(layout.supersedes && fragment.is_last)).unwrap_or_default() {
                        mut part @ Value::Span(..) if fragment.bulk.is_object => stepper.add(&mut part, entries),
                        part => stepper.add_elements(&part, entries),
                    }
                    sample = (stepper.has_failed() || fragment.is_first)
                        .then(|| message.unobserved(|| stage::sample(message)));
                    culprit = stepper.finish(entries).filter(|_| !fragment.bulk.is_object);
                    transaction.commit();
                }
                None => self.run_on_fragment(message, transaction),
            }
            report = Some(Box::new(FragmentReport {
                fragment: fragment.clone(),
                origin: parsed.origin(item),
                text: parsed.kept_text(item).unwrap_or_default(),
                supersedes: layout.supersedes,
                elements: layout.bulk.filter(|_| !fragment.bulk.is_object).and_then(|bulk| bulk.count()).unwrap_or(0),
                elapsed: started.elapsed(),
                skeleton: self.stepper.as_ref().map(|_| layout.skeleton.to_vec()).unwrap_or_default(),
                sample,
                culprit,
            }));
            true
        });
        self.chain.count(&mut transaction);
        Outcome { fragment: report, ..transaction.finish() }
    }

    fn run_on_fragment(&mut self, message: &Value, transaction: &mut Transaction) {
        let (chain, is_partial) = (&self.chain, self.shared.settings.partial);
        let flow = chain.runner.run(&mut message.clone(), &mut |result| {
            chain.push(result, transaction)?;
            if is_partial && transaction.has_enough() { Err(Stop::Break) } else { Ok(()) }
        });
        transaction.commit();
        if let Err(Stop::Error(error)) = flow {
            transaction.note(self.chain.failure(&error, Some(message), Default::default(), Default::default()));
        }
    }
}

/// Where the bulk is in a fragment.
struct Layout<'a> {
    /// The last value at its keys.
    bulk: Option<Value>,
    /// Whether that is another than the one that goes on from the fragment before.
    supersedes: bool,
    /// The text after the end of the one that goes on, and up to the start of the one that is cut off.
    skeleton: &'a [u8],
}

impl<'a> Layout<'a> {
    fn of(parsed: Parsed<'a>, fragment: &Fragment, message: &Value) -> Layout<'a> {
        let (document, keys) = (&parsed.decoded.document, &fragment.bulk.keys);
        let node_of = |value: &Value| if let Value::Span(_, node, _) = value { Some(*node) } else { None };
        let bulk = keys.iter().try_fold(message.clone(), |value, key| value.get(key));
        let (last, going_on) =
            (bulk.as_ref().and_then(node_of), node_of(message).unwrap_or_default() + keys.len() as u32);
        let source = parsed.job.chunk.source_range();
        let start = if fragment.is_first { source.start } else { document.range_of(going_on).end - 1 };
        let end = last.filter(|_| !fragment.is_last).map_or(source.end, |last| document.range_of(last).start + 1);
        let skeleton = document.text().get(start..end).unwrap_or_default();
        Layout { bulk, supersedes: !fragment.is_first && last != Some(going_on), skeleton }
    }
}
