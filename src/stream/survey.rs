//! Looking at the messages without running any stage, as `describe` does. Any thread surveys a chunk, and the
//! calling thread gets the surveys in input order.

use std::io;
use std::sync::{Arc, Weak};

use super::notice::{Origin, Reporter, Totals};
use super::ordered::{Ordered, Ticket, Work};
use super::outcome::Outcome;
use super::parse::{Log, Parser};
use super::pull::Packing;
use super::settings::Settings;
use super::sink::Sink;
use super::source::{Input, Inputs, Job};
use crate::format::{ChunkKind, Fragment};
use crate::value::Value;

/// What is found out about the messages of one chunk.
pub trait Survey: Clone + Send + 'static {
    /// A large document comes as fragments, one to a chunk. If it proves malformed, its last one never comes.
    fn add(&mut self, message: &Value, fragment: Option<&Fragment>, origin: impl FnOnce() -> Origin);
}

/// Surveys each chunk with a copy of `blank`, and gives that to `take` until it returns false.
pub fn survey<S: Survey>(
    blank: S,
    inputs: Vec<Input>,
    mut settings: Settings,
    reporter: Box<dyn Reporter>,
    mut take: impl FnMut(S) -> bool,
) -> Totals {
    settings.reading.choose_bulk = Some(Arc::new(|seen| seen));
    let settings = Arc::new(settings);
    let mut sink = Sink::new(0, &settings, Box::new(io::sink()), reporter);
    let ordered = Arc::new_cyclic(|ordered: &Weak<Ordered>| {
        let (ordered, own, blank) = (ordered.clone(), settings.clone(), blank.clone());
        let serve = move || {
            if let Some(ordered) = ordered.upgrade() {
                ordered.serve(&mut Surveyor::new(blank, own), |_, _| {});
            }
        };
        let threads = settings.threads();
        Ordered::new(Inputs::new(inputs, &settings), Box::new(move || super::start_threads(threads, serve)), true)
    });
    let (mut surveyor, mut outcome) = (Surveyor::new(blank, settings.clone()), Outcome::default());
    while !settings.is_cancelled() && ordered.pull(&mut surveyor, &mut outcome) {
        sink.write(&mut outcome, 0);
        if outcome.survey.take().and_then(|survey| survey.downcast().ok()).is_some_and(|survey| !take(*survey)) {
            settings.cancel();
        }
    }
    let totals = sink.finish();
    ordered.close();
    totals
}

struct Surveyor<S> {
    blank: S,
    settings: Arc<Settings>,
    job: Job,
    parser: Parser,
}

impl<S> Surveyor<S> {
    fn new(blank: S, settings: Arc<Settings>) -> Surveyor<S> {
        Surveyor { blank, settings, job: Job::default(), parser: Parser::default() }
    }
}

impl<S: Survey> Work for Surveyor<S> {
    fn job(&mut self) -> &mut Job {
        &mut self.job
    }

    fn work(&mut self, outcome: Outcome, _: Option<Ticket>) -> Outcome {
        let (mut survey, mut log) = (self.blank.clone(), Packing::new(outcome));
        self.parser.parse(&mut self.job, &self.settings, |parsed| {
            let fragment =
                if let ChunkKind::Fragment(fragment) = &parsed.job.chunk.kind { Some(fragment) } else { None };
            parsed.for_each_message(&mut log, |log, item, message| {
                log.tally().read += u64::from(fragment.is_none_or(|fragment| fragment.is_last));
                survey.add(message, fragment, || parsed.origin(item));
                true
            });
        });
        Outcome { survey: Some(Box::new(survey)), ..log.outcome }
    }
}
