//! Some stages on one thread, from a message to encoded results or to a report of its failure.

use std::ops::Range;
use std::rc::Rc;

use super::members::Members;
use super::notice::{Failure, Origin, Signature};
use super::outcome::{Event, Rejection};
use super::parse::Log;
use super::records::Mark;
use super::settings::Settings;
use super::transaction::Transaction;
use crate::format::Encoding;
use crate::program::{Code, Flow, Runtime, Segment, Write};
use crate::stage::{Runner, Stage, sample};
use crate::value::{Cause, Error, Value, print};

/// Hints need only the first few failures of the first few causes.
const SAMPLES_PER_CAUSE: usize = 3;
const MOST_SAMPLES: usize = 60;

pub struct Chain<'a> {
    pub stages: &'a [Stage],
    /// The position of the first of `stages` in the whole pipeline.
    first_stage: usize,
    settings: &'a Settings,
    pub runner: Runner<'a>,
    /// Set if the last stage writes its JSON itself.
    write_text: Option<Write<'a>>,
    /// Whether each result is plain JSON, which needs no call to its format.
    writes_json_lines: bool,
    holds_one_document: bool,
    /// The cause of each failure that has been given a sample.
    sampled: Vec<Signature>,
}

impl<'a> Chain<'a> {
    pub fn new(
        pipeline: &'a [Stage],
        section: Range<usize>,
        settings: &'a Settings,
        runtime: &Rc<Runtime>,
    ) -> Chain<'a> {
        let (first_stage, is_last, stages) = (section.start, section.end == pipeline.len(), &pipeline[section]);
        let mut runner = Runner::new(stages, runtime, settings.max_outputs, settings.trace);
        let plain_json = settings.encoding.as_ref().filter(|encoding| encoding.writes_plain_json());
        let writes_json_lines = plain_json.is_some_and(|encoding| !encoding.raw);
        // A program with effects could need the transaction while it is writing there.
        let may_write_text = is_last && plain_json.is_some() && stages.last().is_some_and(|stage| !stage.has_effects());
        let write_text = may_write_text.then(|| runner.write_text(settings.style())).flatten();
        let holds_one_document = settings.encoding.as_ref().is_some_and(Encoding::holds_one_document);
        Chain {
            stages,
            first_stage,
            settings,
            runner,
            write_text,
            writes_json_lines,
            holds_one_document,
            sampled: Vec::new(),
        }
    }

    /// Runs what is left of the first stage's program, when a part of it has run elsewhere.
    pub fn with_first_code(mut self, code: Code) -> Chain<'a> {
        self.write_text.take_if(|_| self.stages.len() == 1);
        self.runner.replace_first_code(code);
        self
    }

    /// Encodes what the runner has emitted.
    #[inline(always)]
    pub fn push(&self, result: &mut Value, transaction: &mut Transaction) -> Flow {
        if let Some(write) = &self.write_text {
            return transaction.push(|output| {
                write(result, output).inspect_err(|_| self.runner.uncount_result())?;
                output.push(b'\n');
                Ok(Mark::Truthy)
            });
        }
        let mark = if result.is_truthy() { Mark::Truthy } else { Mark::Falsy };
        let Some(encoding) = &self.settings.encoding else { return transaction.push(|_| Ok(mark)) };
        if self.writes_json_lines {
            return transaction.push(|output| {
                print::write_at(result, &encoding.style, 0, output)?;
                output.push(b'\n');
                Ok(mark)
            });
        } else if self.holds_one_document && self.settings.max_results != Some(1) && !transaction.is_first() {
            encoding.refuse_second(result)?;
        }
        transaction.push(|output| Ok(encoding.write(result, output).and(Ok(mark))?))
    }

    /// Adds what the stages have done since the last call to the tally.
    pub fn count(&self, log: &mut impl Log) {
        log.tally().stages.extend((self.first_stage..).zip(self.runner.take_counts()));
    }

    /// What an error means for the run. It is usually that the members have failed.
    #[cold]
    pub fn failure(&mut self, error: &Error, message: Option<&Value>, origin: Origin, members: Members) -> Event {
        match error.cause() {
            Cause::Cancelled => return Event::Cancelled,
            Cause::Halt { status, .. } => return Event::Halt(*status),
            _ => {}
        }
        let position = self.runner.blame();
        let segment = |key: &Value| {
            key.as_str().map_or_else(|| Segment::Index(key.as_count() as i64), |name| Segment::Key(name.into()))
        };
        let element = message.and_then(|message| message.unobserved(|| error.element_in(message)));
        let mut failure = Failure {
            origin,
            stage: Some(self.first_stage + position),
            text: error.text(false),
            redacted: error.text(true),
            site: error.site(),
            subject: error.subject().map(|subject| print::abbreviated(subject, 120)),
            element: element.iter().flatten().map(segment).collect(),
            messages: members.count,
            ..Failure::default()
        };
        if let Some(message) = message.filter(|_| error.is_catchable() && self.sampled.len() < MOST_SAMPLES)
            && let signature = failure.signature()
            && self.sampled.iter().filter(|sampled| **sampled == signature).count() < SAMPLES_PER_CAUSE
        {
            self.sampled.push(signature);
            failure.sample = Some((self.first_stage, sample(message)));
        }
        let stage_name = self.stages.get(position).map(|stage| stage.name.clone());
        Event::Failed(Box::new(Rejection { failure, stage_name, members, ..Rejection::default() }))
    }
}
