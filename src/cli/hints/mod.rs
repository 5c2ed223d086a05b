//! Hints for the mistakes that pipeline authors make most.
//!
//! A hint needs evidence from the data: a correction is tried on a message that was kept as a sample,
//! and offered only if it does better. None of this runs until a message has failed or the run has ended.

mod foreign;
mod mistakes;
mod paths;
mod silent;
mod trial;
mod types;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

pub use foreign::reworded;
use trial::Trial;

use crate::definition::{Pipeline, Target};
use crate::program::Options;
use crate::stage::{Counts, Mode, Stage};
use crate::stream::{Failure, Totals};
use crate::value::Value;

#[derive(Clone)]
pub struct Hint {
    /// Each kind is given once per run.
    kind: String,
    pub text: String,
    help: Option<String>,
    /// The corrected program.
    pub program: Option<String>,
}

impl Hint {
    fn new(kind: &str, text: impl Into<String>) -> Hint {
        Hint { kind: kind.into(), text: text.into(), help: None, program: None }
    }

    fn with_program(self, program: &str) -> Hint {
        Hint { program: Some(program.trim().into()), ..self }
    }

    /// Its text, and then what to do.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let attempt = self.program.as_ref().map(|program| format!("try: {program}"));
        [self.text.clone()].into_iter().chain(attempt).chain(self.help.clone())
    }

    pub fn is_like(&self, other: &Hint) -> bool {
        self.kind == other.kind
    }
}

pub fn advice_on_malformed(failure: &Failure) -> Option<&'static str> {
    let mixed = "for a log that mixes JSON and text, use --malformed skip or --malformed pass";
    failure.hint.or(failure.is_stray_line.then_some(mixed))
}

pub struct Hints {
    pipeline: Arc<Pipeline>,
    options: Options,
    /// The kinds of the hints that have been shown.
    given: Mutex<BTreeSet<String>>,
}

impl Hints {
    pub fn new(pipeline: Arc<Pipeline>, options: Options) -> Hints {
        let options = Options { dialect: pipeline.dialect(), ..options };
        Hints { pipeline, options, given: Mutex::default() }
    }

    pub fn not_yet_given(&self, hints: impl IntoIterator<Item = Hint>) -> Vec<Hint> {
        let mut given = self.given.lock().unwrap_or_else(PoisonError::into_inner);
        hints.into_iter().filter(|hint| given.insert(hint.kind.clone())).collect()
    }

    pub fn on_failure(&self, failure: &Failure) -> Option<Hint> {
        advice_on_malformed(failure).map(|text| Hint::new(text, text)).or_else(|| self.explain(failure))
    }

    fn explain(&self, failure: &Failure) -> Option<Hint> {
        let (position, (first, sample)) = failure.stage.zip(failure.sample.as_ref())?;
        let stage = self.pipeline.stages.get(position)?;
        let messages = trial::outputs(&self.pipeline.stages[*first..position], Value::parse(sample.as_bytes()).ok()?);
        if let Some(at) = stage.at.as_ref().filter(|_| failure.site.is_none())
            && let Some(message) = messages.iter().find(|message| at.find(message).is_none())
        {
            return paths::for_place(at, message);
        }
        if let Some(hint) = paths::for_xml_tree(stage, &messages) {
            return Some(hint);
        }
        let trial = Trial { stage, options: &self.options };
        let mut inputs = messages
            .iter()
            .filter_map(|message| stage.at.as_ref().map_or(Some(message.clone()), |at| at.find(message)));
        match stage.engine.program() {
            Some(_) => inputs.find_map(|input| mistakes::explain(&trial, &input)),
            // Trials run only on our own engine. For another, the paths that its program reads can still be checked.
            None => paths::for_program(stage, &Vec::from_iter(inputs)).map(|(hint, _)| hint),
        }
    }

    /// For mistakes that make nothing fail.
    pub fn at_end(&self, totals: &Totals) -> Vec<Hint> {
        let stages = self.pipeline.stages.iter().zip(&totals.stages).filter(|(_, counts)| counts.received > 0);
        let hints = stages.flat_map(|(stage, counts)| {
            let prefix = if self.pipeline.names_stages { format!("stage `{}`: ", stage.name) } else { String::new() };
            self.silent_mistakes(stage, counts)
                .into_iter()
                .map(move |hint| Hint { text: format!("{prefix}{}", hint.text), ..hint })
        });
        self.not_yet_given(hints)
    }

    fn silent_mistakes(&self, stage: &Stage, counts: &Counts) -> Vec<Hint> {
        let samples = stage.watch.samples();
        if let Some(hint) = paths::for_xml_tree(stage, &samples) {
            return vec![hint];
        }
        if stage.mode == Mode::Project {
            // Kpow has no `[]`.
            return paths::for_projection(stage, &samples, self.pipeline.target != Some(Target::Kpow));
        }
        // A filter that told messages apart is doing its job, and failures have had their own hints.
        if samples.is_empty()
            || counts.failed == counts.received
            || (stage.mode == Mode::Filter && counts.passed > 0 && counts.dropped > 0)
        {
            return Vec::new();
        }
        let trial = Trial { stage, options: &self.options };
        let is_plausible = |(_, corrected): &(Hint, String)| {
            stage.mode == Mode::Filter || counts.passed == 0 || trial.differs(corrected, &samples)
        };
        let wrong_path = silent::pipe_hides_field(&trial, &samples)
            .or_else(|| paths::for_program(stage, &samples).filter(is_plausible).map(|(hint, _)| hint));
        let others = [silent::update_does_not_split, silent::compares_text_with_number];
        wrong_path.into_iter().chain(others.iter().filter_map(|explain| explain(&trial, &samples))).collect()
    }
}
