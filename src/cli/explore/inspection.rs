//! What there is to say about the place of the cursor: completions, and the values into and out of its step.

use std::sync::Arc;

use super::background::Cancelled;
use super::command::Draft;
use super::completion::{Completions, closed, complete};
use super::probe::{Prober, Sighting, tap};
use super::sample::Sample;
use crate::program::Options;
use crate::program::syntax::{self, Expression, Form, Span};
use crate::stage::Place;
use crate::value::{Value, print};

/// Enough messages to find rare keys, and the rare message that a step lets through.
const MOST_MESSAGES: usize = 2000;
const SHOWN_BYTES: usize = 600;
const SHOWN_OUTPUTS: usize = 20;
/// The numbers of the taps on each side of the step.
const BEFORE: usize = 0;
const AFTER: usize = 1;

pub struct Question {
    pub draft: Draft,
    /// In bytes.
    pub cursor: usize,
    pub sample: Arc<Sample>,
}

#[derive(Default)]
pub struct Inspection {
    pub completions: Completions,
    pub step: Option<StepValues>,
}

pub struct StepValues {
    pub text: String,
    /// Each as JSON cut short, or as words if there is none.
    pub input: String,
    pub output: String,
}

pub struct Inspector {
    options: Options,
    at: Option<Place>,
    /// The program's inputs, with the sample and the `-s` that they were made from, so that no keystroke parses them
    /// again.
    parsed: Option<(Arc<Sample>, bool, Vec<Value>)>,
}

impl Inspector {
    pub fn new(options: Options, at: Option<&str>) -> Inspector {
        Inspector { options, at: at.and_then(|at| Place::parse(at, false).ok()), parsed: None }
    }

    pub fn inspect(&mut self, Question { draft, cursor, sample }: Question, cancelled: Cancelled) -> Inspection {
        self.parsed.take_if(|(known, slurps, _)| !Arc::ptr_eq(known, &sample) || *slurps != draft.slurps);
        let (.., inputs) = self.parsed.get_or_insert_with(|| {
            let lines = (0..MOST_MESSAGES).map_while(|position| sample.message(position));
            let messages = lines.filter_map(|(line, _)| Value::parse(line).ok());
            let messages = if draft.slurps { vec![messages.collect()] } else { Vec::from_iter(messages) };
            let part = |message: Value| self.at.as_ref().map_or(Some(message.clone()), |at| at.find(&message));
            (sample.clone(), draft.slurps, messages.into_iter().filter_map(part).collect())
        });
        let prober = Prober { options: &self.options, inputs, cancelled: &cancelled };
        Inspection { completions: complete(&draft.text, cursor, &prober), step: step(&draft.text, cursor, &prober) }
    }
}

fn step(typed: &str, cursor: usize, prober: &Prober) -> Option<StepValues> {
    // The program may be half typed. If closing its brackets is not enough, a `.` that still lacks its key is dropped,
    // or else a missing operand is taken to be `.`, which shows the input that it will get.
    let whole = |start: &str| closed(start.into()).map(|text| (text, cursor.min(start.len())));
    let without_key = || whole(&format!("{}{}", typed[..cursor].strip_suffix('.')?, &typed[cursor..]));
    let with_operand =
        || closed(format!("{typed} .")).map(|text| (text, if cursor == typed.len() { cursor + 1 } else { cursor }));
    let (text, cursor) = whole(typed).or_else(without_key).or_else(with_operand)?;
    let span = Some(step_at(&syntax::parse(&text).ok()?.body, cursor, None)).filter(|span| !span.is_empty())?;
    let (before, written, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
    let tapped = format!("{before}({} | ({written}) | {}){after}", tap(BEFORE), tap(AFTER));
    let has_output =
        |sightings: &[Sighting]| sightings.iter().any(|sighting| matches!(sighting, Sighting::At(AFTER, _)));
    let sightings = prober.run(&tapped, has_output)?;
    // A passage is one value that went in, followed by what came of it. One with output is the most telling.
    let mut passages = sightings.chunk_by(|_, next| !matches!(next, Sighting::At(BEFORE, _)));
    let passage = passages
        .clone()
        .find(|passage| has_output(passage))
        .or_else(|| passages.find(|passage| matches!(passage[0], Sighting::At(..))));
    let shown = |value: &Value| print::abbreviated(value, SHOWN_BYTES);
    let (input, output) = match passage {
        Some([Sighting::At(_, input), Sighting::Error(error), ..]) => (shown(input), format!("error: {error}")),
        Some([Sighting::At(_, input)]) => (shown(input), "nothing".into()),
        Some([Sighting::At(_, input), outputs @ ..]) => {
            let values = outputs
                .iter()
                .filter_map(|sighting| if let Sighting::At(_, value) = sighting { Some(shown(value)) } else { None });
            (shown(input), Vec::from_iter(values.take(SHOWN_OUTPUTS)).join("  "))
        }
        _ => ("nothing reaches this step".into(), String::new()),
    };
    Some(StepValues { text: written.into(), input, output })
}

/// The innermost step that holds the cursor, or that it follows. A step is one part of a pipe, or an argument that
/// is a filter. `outer` is the step that `expression` is a part of, if it is not one itself.
fn step_at(expression: &Expression, cursor: usize, outer: Option<Span>) -> Span {
    let holds = |child: &&Expression| (child.span.start..=child.span.end).contains(&cursor) && !child.span.is_empty();
    let own = outer.unwrap_or(expression.span.clone());
    let inner = match &expression.form {
        Form::Pipe(steps) => {
            steps.iter().rfind(|step| step.span.start <= cursor).or(steps.first()).map(|step| (step, None))
        }
        Form::Call { arguments, .. } => arguments
            .iter()
            .filter(|argument| argument.literal().is_none())
            .find(holds)
            .map(|argument| (argument, None)),
        Form::Bind { binding, body } => Some((if cursor < body.span.start { &*binding.source } else { &**body }, None)),
        Form::Define { body, .. } => Some((expression.children().into_iter().find(holds).unwrap_or(body), None)),
        _ => expression.children().into_iter().find(holds).map(|child| (child, Some(own.clone()))),
    };
    inner.map_or(own, |(inner, outer)| step_at(inner, cursor, outer))
}
