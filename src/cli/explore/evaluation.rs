//! The ordinary stages, run on the sample.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::background::Cancelled;
use super::command::Draft;
use super::completion::closed;
use super::sample::Sample;
use super::text::Lines;
use crate::cli::causes::Causes;
use crate::cli::hints::{Hint, Hints, reworded};
use crate::cli::report;
use crate::definition::{Pipeline, Recipe, Request, Severity};
use crate::format::{Encoding, Reading};
use crate::program::syntax::Span;
use crate::stage::Batch;
use crate::stream::{self, Failure, Input, Notice, Reporter, Settings, Totals};
use crate::value::print::Style;

/// Results past this are counted but not kept, and so are failures.
const MOST_OUTPUT: usize = 8 << 20;
const MOST_FAILURES: usize = 200;
/// A half-written loop should not fill the disk with results that wait for its end.
const MOST_RESULTS: u64 = 1_000_000;

#[derive(Clone)]
pub struct Question {
    pub draft: Draft,
    pub is_pretty: bool,
    pub sample: Arc<Sample>,
}

#[derive(Default)]
pub struct Evaluation {
    /// `None` if the program was refused.
    pub run: Option<Run>,
    pub diagnostics: Vec<Diagnostic>,
    /// Set if the program is unfinished, and was run with this after it.
    pub assumed_end: Option<String>,
}

#[derive(Default)]
pub struct Run {
    pub output: Lines,
    pub is_output_cut: bool,
    pub totals: Totals,
    /// The first failures: what went wrong, and the position of the message in the sample.
    pub failures: Vec<(String, Option<usize>)>,
}

/// An error or a warning, as it is shown under the results.
pub struct Diagnostic {
    pub is_error: bool,
    pub text: String,
    pub spans: Vec<Span>,
    pub help: Vec<String>,
    /// A program that does better.
    pub correction: Option<String>,
}

impl Diagnostic {
    pub fn error(text: String) -> Diagnostic {
        Diagnostic { is_error: true, text, spans: Vec::new(), help: Vec::new(), correction: None }
    }

    fn with_hints(mut self, hints: &[Hint]) -> Diagnostic {
        self.help.extend(hints.iter().flat_map(Hint::lines).filter(|line| *line != self.text));
        Diagnostic { correction: hints.iter().find_map(|hint| hint.program.clone()), ..self }
    }
}

/// What all evaluations have in common.
pub struct Evaluator {
    pub request: Request,
    pub at: Option<String>,
    pub into: Option<String>,
}

impl Evaluator {
    /// While a bracket is open, the results are those that closing it would give.
    pub fn evaluate(&self, question: Question, cancelled: Cancelled) -> Evaluation {
        let (as_typed, typed) = (self.run(question.clone(), cancelled.clone()), &question.draft.text);
        let Some(text) = as_typed.run.is_none().then(|| closed(typed.clone())).flatten().filter(|text| text != typed)
        else {
            return as_typed;
        };
        let (assumed_end, draft) = (Some(text[typed.len()..].trim().into()), Draft { text, ..question.draft.clone() });
        match self.run(Question { draft, ..question }, cancelled) {
            Evaluation { run: Some(run), diagnostics, .. } => Evaluation {
                run: Some(run),
                diagnostics: as_typed.diagnostics.into_iter().chain(diagnostics).collect(),
                assumed_end,
            },
            _ => as_typed,
        }
    }

    fn run(&self, Question { draft, is_pretty, sample }: Question, cancelled: Cancelled) -> Evaluation {
        let request =
            Request { target: draft.target, batch: draft.slurps.then_some(Batch::All), ..self.request.clone() };
        let recipe =
            Recipe { at: self.at.clone(), into: self.into.clone(), ..Recipe::new(draft.mode, draft.program().into()) };
        let pipeline = Arc::new(Pipeline::of_recipe(recipe, &request));
        if pipeline.findings.worst().is_some() {
            return Evaluation { diagnostics: refusals(&pipeline, draft.program()), ..Evaluation::default() };
        }
        let settings = Settings {
            reading: Reading { transcoder: pipeline.transcoder(), ..Reading::default() },
            encoding: Some(Encoding { style: Style { pretty: is_pretty, ..Style::default() }, ..Encoding::default() }),
            partial: pipeline.writes_on_failure(),
            stops_on_error: draft.slurps || pipeline.reads_inputs(),
            max_outputs: MOST_RESULTS,
            cancelled,
            ..Settings::default()
        };
        let input = Input::Memory { name: "<sample>".into(), bytes: sample.text.clone() };
        let hints = Arc::new(Hints::new(pipeline.clone(), request.options));
        let collector = Collector { found: Arc::default(), sample, pipeline: pipeline.clone(), hints: hints.clone() };
        let totals =
            stream::run(pipeline, vec![input], settings, Box::new(collector.clone()), Box::new(collector.clone()));
        let (run, causes) = std::mem::take(&mut *collector.lock());
        let failed = causes.known.iter().map(|cause| {
            let others =
                if cause.failures > 1 { format!(" (and {} more like it)", cause.failures - 1) } else { String::new() };
            let spans = cause.site.iter().cloned().collect();
            Diagnostic { spans, ..Diagnostic::error(format!("{}{others}", cause.title)) }
                .with_hints(&hints.not_yet_given(cause.hints.clone()))
        });
        let failed = Vec::from_iter(failed);
        let silent = if totals.is_cut_short { Vec::new() } else { hints.at_end(&totals) };
        let warnings = silent.iter().map(|hint| {
            Diagnostic { is_error: false, ..Diagnostic::error(hint.text.clone()) }
                .with_hints(std::slice::from_ref(hint))
        });
        Evaluation {
            diagnostics: failed.into_iter().chain(warnings).collect(),
            run: Some(Run { totals, ..run }),
            assumed_end: None,
        }
    }
}

fn refusals(pipeline: &Pipeline, program: &str) -> Vec<Diagnostic> {
    let findings = pipeline.findings.iter().filter(|finding| finding.severity > Severity::Note).filter_map(reworded);
    Vec::from_iter(findings.map(|finding| Diagnostic {
        spans: finding.snippet.filter(|snippet| snippet.0 == program).map(|snippet| snippet.1).unwrap_or_default(),
        help: finding.help.into_iter().collect(),
        ..Diagnostic::error(finding.message)
    }))
}

/// Takes both the results and the failures of a run.
#[derive(Clone)]
struct Collector {
    found: Arc<Mutex<(Run, Causes)>>,
    sample: Arc<Sample>,
    pipeline: Arc<Pipeline>,
    hints: Arc<Hints>,
}

impl Collector {
    fn lock(&self) -> MutexGuard<'_, (Run, Causes)> {
        self.found.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn fail(&self, failure: &Failure) {
        let position = failure.origin.line.checked_sub(1);
        let title = || {
            let origin = position.and_then(|position| self.sample.message(position)).map(|(_, origin)| origin);
            let element =
                report::element(failure, &self.pipeline, false).map(|path| format!(", in {path}")).unwrap_or_default();
            report::title_at(origin.unwrap_or(&failure.origin), failure, &self.pipeline, false) + &element
        };
        let (run, causes) = &mut *self.lock();
        if run.failures.len() < MOST_FAILURES {
            run.failures.push((title(), position));
        }
        causes.add(failure, title, &self.hints);
    }
}

impl Write for Collector {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let run = &mut self.lock().0;
        let room = MOST_OUTPUT - run.output.size();
        run.output.extend(&bytes[..bytes.len().min(room)]);
        run.is_output_cut |= bytes.len() > room;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Reporter for Collector {
    fn wants(&mut self, notice: &Notice) -> bool {
        matches!(notice, Notice::Failed(_))
    }

    fn show(&mut self, notice: Notice) {
        if let Notice::Failed(failure) = notice {
            self.fail(failure);
        }
    }
}
