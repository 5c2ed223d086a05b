//! What the user sees during a run: failures, warnings, traces and progress.

use std::sync::Arc;
use std::time::{Duration, Instant};

use annotate_snippets::Level;
use indicatif::{ProgressBar, ProgressStyle};

use super::causes::{Causes, SHOWN_PER_CAUSE};
use super::console::{Console, Diagnostic, harmless, harmless_lines};
use super::hints::{Hint, Hints};
use super::redaction::{is_in_program, without_data_keys};
use crate::definition::Pipeline;
use crate::program::Segment;
use crate::program::syntax::Span;
use crate::stream::{Failure, Notice, Origin, Reporter};

/// Failures of causes that there is no room to count are shown at most this often.
const REPORT_INTERVAL: Duration = Duration::from_secs(1);
/// A run that is over sooner shows no progress bar.
const PROGRESS_DELAY: Duration = Duration::from_secs(1);
/// The widest step that a trace aligns its values after.
const STEP_WIDTH: usize = 40;

pub struct Report {
    console: Console,
    pipeline: Arc<Pipeline>,
    hints: Arc<Hints>,
    redacts: bool,
    /// Whether a report may show the input and the values around a fault.
    quotes_data: bool,
    causes: Causes,
    /// Whether any failure was only counted, so that the run must end with a summary.
    has_left_out: bool,
    last_report: Instant,
    /// The program is shown once for each place in it that fails.
    shown_sites: Vec<(usize, Span)>,
    /// When the run began and how much it will read, if progress is to be shown.
    progress: Option<(Instant, Option<u64>)>,
    bar: Option<ProgressBar>,
}

impl Report {
    pub fn new(
        console: Console,
        pipeline: Arc<Pipeline>,
        hints: Arc<Hints>,
        redacts: bool,
        quotes_data: bool,
    ) -> Report {
        let (last_report, shown_sites) = (Instant::now(), Vec::new());
        Report {
            console,
            pipeline,
            hints,
            redacts,
            quotes_data,
            causes: Causes::default(),
            has_left_out: false,
            last_report,
            shown_sites,
            progress: None,
            bar: None,
        }
    }

    pub fn show_progress(&mut self, total: Option<u64>) {
        self.progress = Some((Instant::now(), total));
    }

    fn print(&self, text: &str) {
        self.bar.as_ref().map_or_else(|| self.console.print(text), |bar| bar.suspend(|| self.console.print(text)));
    }

    fn say(&self, level: Level, title: String) {
        self.print(&self.console.render(Diagnostic { level, title, snippet: None, footers: Vec::new() }));
    }

    fn help(&self, hints: &[Hint]) -> Vec<(Level<'static>, String)> {
        let lines = hints.iter().flat_map(|hint| hint_lines(hint, &self.pipeline, self.redacts));
        lines.map(|line| (Level::HELP, line)).collect()
    }

    fn count(&mut self, failure: &Failure) -> Option<Hint> {
        self.causes.add(failure, || title(failure, &self.pipeline, self.redacts), &self.hints)
    }

    /// Whatever scrolled away or was never shown is said again in short, with its hint.
    fn sum_up(&self) {
        for cause in &self.causes.known {
            let footers = self.help(&cause.hints);
            let title = match cause.failures {
                1 => format!("{} failed at {}", cause.messages, cause.title),
                _ => format!("{} failed like {}", cause.messages, cause.title),
            };
            self.print(&self.console.render(Diagnostic { level: Level::NOTE, title, snippet: None, footers }));
        }
        if self.causes.others > 0 {
            self.say(Level::NOTE, format!("{} failed for other causes", self.causes.others));
        }
    }

    fn failure(&mut self, failure: &Failure) {
        let (hint, is_shown_in_full) =
            (self.count(failure), self.causes.failures_like(failure) <= Some(SHOWN_PER_CAUSE));
        self.last_report = Instant::now();
        if !is_shown_in_full {
            self.has_left_out = true;
            return self.say(Level::NOTE, "an error that repeats is shown three times, and then counted".into());
        }
        let stage = failure.stage.and_then(|position| self.pipeline.stages.get(position));
        let site = failure.stage.zip(failure.site.clone()).filter(|site| !self.shown_sites.contains(site));
        self.shown_sites.extend(site.clone());
        let excerpt = failure.excerpt.as_ref().filter(|_| self.quotes_data);
        let snippet = match (stage.zip(site), excerpt) {
            (Some((stage, (_, span))), _) => Some((stage.text.as_str(), vec![span], 1)),
            (_, Some((text, offset))) => {
                Some((text.as_str(), std::iter::once(*offset..offset + 1).collect(), failure.origin.line))
            }
            _ => None,
        };
        let element = element(failure, &self.pipeline, self.redacts).map(|path| format!("in {path}"));
        let subject = failure.subject.iter().filter(|_| self.quotes_data).map(|value| format!("it met {value}"));
        let mut footers = Vec::from_iter(element.into_iter().chain(subject).map(|note| (Level::NOTE, note)));
        footers.extend(self.help(&self.hints.not_yet_given(hint)));
        let title = title(failure, &self.pipeline, self.redacts);
        self.print(&self.console.render(Diagnostic { level: Level::ERROR, title, snippet, footers }));
    }

    fn trace(&self, origin: &Origin, steps: &[(String, String, &'static str)]) {
        let shorten = |step: &str| {
            let step = harmless(&Vec::from_iter(step.split_whitespace()).join(" "));
            if step.chars().count() <= STEP_WIDTH {
                step
            } else {
                String::from_iter(step.chars().take(STEP_WIDTH - 3)) + "..."
            }
        };
        let rows =
            Vec::from_iter(steps.iter().map(|(step, value, kind)| {
                (shorten(step), if self.redacts { kind.to_string() } else { harmless(value) })
            }));
        let width = rows.iter().map(|(step, _)| step.chars().count()).max().unwrap_or(0);
        let lines = rows.iter().map(|(step, value)| format!("  {step:width$}  {value}\n"));
        self.print(&format!("trace {}\n{}", harmless(&origin.to_string()), String::from_iter(lines)));
    }

    fn advance(&mut self, bytes: u64) {
        let total = self.progress.and_then(|(_, total)| total);
        let bar = self.bar.get_or_insert_with(|| {
            let layout = if total.is_some() {
                "{wide_bar} {decimal_bytes}/{decimal_total_bytes} {eta} left"
            } else {
                "{spinner} {decimal_bytes} read"
            };
            let style = ProgressStyle::with_template(layout).unwrap_or_else(|_| ProgressStyle::default_bar());
            total.map_or_else(ProgressBar::no_length, ProgressBar::new).with_style(style).with_position(bytes)
        });
        bar.set_position(bytes);
    }
}

/// The first line of a failure's report.
pub fn title(failure: &Failure, pipeline: &Pipeline, redacts: bool) -> String {
    title_at(&failure.origin, failure, pipeline, redacts)
}

pub fn title_at(origin: &Origin, failure: &Failure, pipeline: &Pipeline, redacts: bool) -> String {
    let stage = failure.stage.and_then(|position| pipeline.stages.get(position));
    let stage =
        stage.filter(|_| pipeline.names_stages).map(|stage| format!("stage `{}`: ", stage.name)).unwrap_or_default();
    let others = if failure.messages > 1 { format!(" and {} more", failure.messages - 1) } else { String::new() };
    let cause = if redacts { &without_data_keys(&failure.redacted, pipeline) } else { &failure.text };
    format!("{origin}{others}: {stage}{cause}")
}

/// What a hint says, and then what to do.
pub fn hint_lines(hint: &Hint, pipeline: &Pipeline, redacts: bool) -> Vec<String> {
    hint.lines().map(|line| if redacts { without_data_keys(&line, pipeline) } else { line }).collect()
}

/// The keys that an iteration reaches may be data. Redacted, the path keeps only those that a program has in its text.
pub fn element(failure: &Failure, pipeline: &Pipeline, redacts: bool) -> Option<String> {
    let shown = |segment: &Segment| match segment {
        Segment::Key(key) if redacts && !is_in_program(key, pipeline) => Segment::Each,
        _ => segment.clone(),
    };
    (!failure.element.is_empty()).then(|| Segment::join(&Vec::from_iter(failure.element.iter().map(shown))))
}

impl Reporter for Report {
    fn wants(&mut self, notice: &Notice) -> bool {
        match notice {
            Notice::Failed(failure) => {
                // The first failure past the limit is wanted too, to say that the rest are only counted.
                let is_wanted = match self.causes.failures_like(failure) {
                    Some(earlier) => earlier < SHOWN_PER_CAUSE || (earlier == SHOWN_PER_CAUSE && !self.has_left_out),
                    None => self.last_report.elapsed() >= REPORT_INTERVAL,
                };
                if !is_wanted {
                    self.has_left_out = true;
                    self.count(failure);
                }
                is_wanted
            }
            Notice::Progress(_) => self.progress.is_some_and(|(began, _)| began.elapsed() > PROGRESS_DELAY),
            _ => true,
        }
    }

    fn show(&mut self, notice: Notice) {
        match notice {
            Notice::Failed(failure) => self.failure(failure),
            Notice::Dropped(origin) => self.print(&format!("{}: does not pass\n", harmless(&origin.to_string()))),
            Notice::Warning(origin, warning) => {
                let subject =
                    warning.subject.iter().filter(|_| !self.redacts).map(|subject| format!(", such as {subject}"));
                self.say(Level::WARNING, format!("{origin}: {}{}", warning.text, String::from_iter(subject)))
            }
            Notice::Trouble(reason) if self.redacts => {
                self.say(Level::ERROR, without_data_keys(reason, &self.pipeline))
            }
            Notice::Trouble(reason) => self.say(Level::ERROR, reason.into()),
            Notice::Printed { redacted, .. } if self.redacts => self.print(redacted),
            Notice::Printed { text, .. } if self.console.is_terminal => self.print(&harmless_lines(text)),
            Notice::Printed { text, .. } => self.print(text),
            Notice::Trace(origin, steps) => self.trace(origin, steps),
            Notice::Progress(bytes) => self.advance(bytes),
        }
    }
}

impl Drop for Report {
    fn drop(&mut self) {
        self.bar.take().inspect(ProgressBar::finish_and_clear);
        if self.has_left_out {
            self.sum_up();
        }
    }
}
