//! One chunk through all the stages and into bytes, on any thread.

use std::rc::Rc;
use std::time::Instant;

use super::chain::Chain;
use super::editing::Edits;
use super::ordered::{Ticket, Work};
use super::outcome::{Event, FragmentReport, Outcome};
use super::parse::{Log, Parsed, Parser};
use super::shared::Shared;
use super::source::Job;
use super::transaction::{Transaction, Turn};
use crate::format::{ChunkKind, Fragment, Item};
use crate::program::{Runtime, Stop};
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
    edits: Option<Edits>,
}

impl<'a> Worker<'a> {
    pub fn new(shared: &'a Shared) -> Worker<'a> {
        let (stages, runtime) = (shared.stages(), shared.runtime());
        let chain = Chain::new(stages, 0..stages.len(), &shared.settings, &runtime);
        let edits = Edits::new(&shared.settings);
        Worker {
            job: Job::default(),
            parser: Parser::default(),
            messages: MessageWork { shared, runtime, chain, edits },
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
    fn message(&mut self, parsed: Parsed, item: &Item, mut message: Value, transaction: &mut Transaction) -> bool {
        let (chain, settings) = (&self.chain, &self.shared.settings);
        transaction.tally().read += 1;
        let flow = match self.edits.as_ref().filter(|_| settings.edits(parsed.job.source.format)) {
            None => chain.runner.run(&mut message, &mut |result| chain.push(result, transaction)),
            Some(edits) => edits.run(parsed, item, message, chain, transaction),
        };
        let goes_on = match flow {
            Ok(()) | Err(Stop::Break) if transaction.commit() > 0 => true,
            Ok(()) | Err(Stop::Break) => {
                transaction.tally().dropped += 1;
                if settings.reports_dropped {
                    transaction.note(Event::Dropped(parsed.origin(item)));
                }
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

    /// The results of a fragment are only collected here. `document.rs` decides whether they stand.
    fn fragment(&mut self, parsed: Parsed, fragment: &Fragment, mut transaction: Transaction) -> Outcome {
        let mut report = None;
        transaction.is_partial = false;
        parsed.for_each_message(&mut transaction, |transaction, item, message| {
            let (chain, settings, started) = (&self.chain, &self.shared.settings, Instant::now());
            let flow = chain.runner.run(&mut message.clone(), &mut |result| {
                chain.push(result, transaction)?;
                if settings.partial && transaction.has_enough() { Err(Stop::Break) } else { Ok(()) }
            });
            transaction.commit();
            if let Err(Stop::Error(error)) = flow {
                let failure = self.chain.failure(&error, Some(&message), parsed.origin(item), Default::default());
                transaction.note(failure);
            }
            report = Some(Box::new(FragmentReport {
                fragment: fragment.clone(),
                origin: parsed.origin(item),
                text: parsed.kept_text(item).unwrap_or_default(),
                supersedes: supersedes(fragment, &message),
                elapsed: started.elapsed(),
            }));
            true
        });
        self.chain.count(&mut transaction);
        Outcome { fragment: report, ..transaction.finish() }
    }
}

/// Whether a key on the way to the bulk comes again, after the part of the bulk that goes on in this fragment.
fn supersedes(fragment: &Fragment, document: &Value) -> bool {
    let (keys, Value::Span(_, root, _)) = (&fragment.bulk.keys, document) else { return false };
    let last = keys.iter().try_fold(document.clone(), |value, key| value.get(key));
    !fragment.is_first && !matches!(last, Some(Value::Span(_, node, _)) if node == root + keys.len() as u32)
}
