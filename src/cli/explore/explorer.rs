//! The state of the prompt, and what each key and each answer does to it.

use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ratatui::crossterm::event::{Event as TerminalEvent, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use tui_input::Input as Prompt;
use tui_input::backend::crossterm::EventHandler;

use super::arguments::ExploreArguments;
use super::background::{self, Background};
use super::command::{Draft, Surroundings};
use super::evaluation::{self, Diagnostic, Evaluation, Evaluator, Run};
use super::inspection::{self, Inspection, Inspector};
use super::sample::{Extent, Sample, Sampler};
use crate::cli::console::uses_color;
use crate::cli::job;
use crate::definition::{Request, Target};
use crate::format;
use crate::program::syntax::Span;
use crate::stage::Mode;
use crate::stream::Input;

/// A run that takes longer is stopped, and shows what it has.
pub(super) const TIME_LIMIT: Duration = Duration::from_secs(5);
const SIDEWAYS_STEP: usize = 20;

pub enum Event {
    Terminal(TerminalEvent),
    /// The terminal has gone.
    Closed,
    Sampled,
    Evaluated(u64, Evaluation),
    Inspected(u64, Inspection),
}

#[derive(Debug, PartialEq)]
pub enum Ending {
    /// With the command line.
    Accepted(Vec<u8>),
    Abandoned,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pane {
    Results,
    Failures,
    Input,
    Help,
}

pub struct Explorer {
    pub(super) prompt: Prompt,
    pub(super) draft: Draft,
    pub(super) source_name: String,
    pub(super) sample: Arc<Sample>,
    /// The last run. It stays while the program is refused, as a half-typed one often is.
    pub(super) run: Option<Run>,
    pub(super) is_refused: bool,
    /// What the last run took an unfinished program to end with.
    pub(super) assumed_end: Option<String>,
    pub(super) is_out_of_time: bool,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) inspection: Inspection,
    /// While Tab is going through the candidates, the one that is in the prompt.
    pub(super) chosen: Option<usize>,
    pub(super) pane: Pane,
    /// The first line and column of the pane that are shown, and how many lines fit.
    pub(super) top: usize,
    pub(super) left: usize,
    pub(super) page: usize,
    pub(super) uses_color: bool,
    pub(super) evaluator: Background<evaluation::Question>,
    inspector: Background<inspection::Question>,
    /// `None` until a key has chosen.
    wants_pretty: Option<bool>,
    /// Whether Tab came before the completions did.
    awaits_completions: bool,
    has_sample_grown: bool,
    sampler: Sampler,
    surroundings: Surroundings,
    sender: Sender<Event>,
    events: Receiver<Event>,
    ending: Option<Ending>,
}

impl Explorer {
    /// Starts reading the input, and returns without waiting for it.
    pub fn new(arguments: ExploreArguments) -> Result<Explorer> {
        let ((text, operands), options) = (arguments.program_and_operands(), arguments.shared_options());
        let ExploreArguments { mode, slurp, sample, color, at, into, program_options, input, .. } = arguments;
        ensure!(!(slurp && input.raw_input), "explore takes -R one line at a time, so it does not go with -s");
        let mut files = operands.clone();
        let Request { options: compile_options, schema, .. } =
            job::request(&program_options, input.formats.for_reading(), &mut files)?;
        let (values, flag) = (&operands[files.len()..], if program_options.jsonargs { "--jsonargs" } else { "--args" });
        let trailing = (!values.is_empty()).then(|| flag.into()).into_iter().chain(values.iter().cloned()).collect();
        let (inputs, settings) = input.resolve(&files, format::JSON)?;
        for input in &inputs {
            match input {
                Input::File(path) => _ = path.metadata().with_context(|| format!("cannot read {}", path.display()))?,
                _ => ensure!(
                    !std::io::stdin().is_terminal(),
                    "there is no data to explore: name a file, or pipe some in"
                ),
            }
        }
        let source_name = match &inputs[..] {
            [only] => only.name(),
            several => format!("{} files", several.len()),
        };
        let draft = Draft { text, mode, target: program_options.target, slurps: slurp };

        let (sender, events) = mpsc::channel();
        let (inspector_options, place) = (compile_options.clone(), at.clone());
        let inspector = Background::start(&sender, Event::Inspected, move || {
            let mut inspector = Inspector::new(inspector_options, place.as_deref());
            move |question, cancelled| inspector.inspect(question, cancelled)
        })?;
        let evaluator = Background::start(&sender, Event::Evaluated, move || {
            let evaluator =
                Evaluator { request: Request { options: compile_options, schema, ..Request::default() }, at, into };
            move |question, cancelled| evaluator.evaluate(question, cancelled)
        })?;
        let waker = sender.clone();
        let sampler = Sampler::new(move || _ = waker.send(Event::Sampled));
        let reader = sampler.clone();
        background::spawn(move || reader.read(inputs, settings, sample))?;
        Ok(Explorer {
            prompt: Prompt::new(draft.text.clone()),
            draft,
            source_name,
            sample: Arc::default(),
            run: None,
            is_refused: false,
            assumed_end: None,
            is_out_of_time: false,
            diagnostics: Vec::new(),
            inspection: Inspection::default(),
            chosen: None,
            pane: Pane::Results,
            top: 0,
            left: 0,
            page: 1,
            uses_color: uses_color(color, || true),
            evaluator,
            inspector,
            wants_pretty: None,
            awaits_completions: false,
            has_sample_grown: false,
            sampler,
            surroundings: Surroundings { options, files, trailing },
            sender,
            events,
            ending: None,
        })
    }

    pub(super) fn sender(&self) -> Sender<Event> {
        self.sender.clone()
    }

    pub fn take_ending(&mut self) -> Option<Ending> {
        self.ending.take()
    }

    /// Whether the screen will stay as it is until the next key.
    pub fn is_settled(&self) -> bool {
        self.sample.extent != Extent::Growing && self.evaluator.busy_for().or(self.inspector.busy_for()).is_none()
    }

    /// Waits up to that long for something to happen, and deals with all that has. Returns whether anything did.
    pub fn advance(&mut self, patience: Duration) -> bool {
        let first = self.events.recv_timeout(patience).ok();
        let events = Vec::from_iter(first.into_iter().chain(self.events.try_iter()));
        let is_eventful = !events.is_empty();
        events.into_iter().for_each(|event| self.take(event));
        match self.evaluator.busy_for() {
            Some(time) if time > TIME_LIMIT => {
                self.is_out_of_time = true;
                self.evaluator.cancel();
            }
            // A pipe that keeps giving must not cancel one run after another.
            None if std::mem::take(&mut self.has_sample_grown) => {
                self.sample = self.sampler.snapshot();
                self.evaluate();
                if self.chosen.is_none() {
                    self.inspect();
                }
            }
            _ => {}
        }
        is_eventful
    }

    fn take(&mut self, event: Event) {
        match event {
            Event::Terminal(event) => self.handle(event),
            Event::Closed => self.ending = Some(Ending::Abandoned),
            Event::Sampled => self.has_sample_grown = true,
            Event::Evaluated(number, Evaluation { run, diagnostics, assumed_end })
                if self.evaluator.accepts(number) =>
            {
                (self.is_refused, self.diagnostics, self.assumed_end) = (run.is_none(), diagnostics, assumed_end);
                self.run = run.or(self.run.take());
            }
            Event::Inspected(number, inspection) if self.inspector.accepts(number) => {
                self.inspection.step = inspection.step;
                if self.chosen.is_none() {
                    self.inspection.completions = inspection.completions;
                }
                if std::mem::take(&mut self.awaits_completions) {
                    self.edit(|explorer| explorer.complete(true));
                }
            }
            Event::Evaluated(..) | Event::Inspected(..) => {}
        }
    }

    /// Takes a key or a paste. It never waits.
    pub fn handle(&mut self, event: TerminalEvent) {
        match event {
            _ if self.ending.is_some() => {}
            TerminalEvent::Key(key) if key.kind != KeyEventKind::Release => self.edit(|explorer| explorer.press(key)),
            TerminalEvent::Paste(text) => self.edit(|explorer| {
                let text = text.replace("\r\n", "\n").replace('\r', "\n");
                let text = text
                    .trim_end_matches('\n')
                    .replace(|character: char| character.is_control() && !"\n\t".contains(character), "");
                explorer.chosen = None;
                explorer.replace(explorer.cursor()..explorer.cursor(), &text);
            }),
            _ => {}
        }
    }

    /// Makes a change, and asks again whatever it has made stale.
    fn edit(&mut self, change: impl FnOnce(&mut Explorer)) {
        let (draft, was_pretty, cursor, chosen) = (self.draft.clone(), self.is_pretty(), self.cursor(), self.chosen);
        change(self);
        self.draft.text = self.prompt.value().into();
        if self.draft != draft || self.is_pretty() != was_pretty {
            (self.top, self.left) = (0, 0);
            self.diagnostics
                .iter_mut()
                .for_each(|diagnostic| (diagnostic.spans, diagnostic.correction) = Default::default());
            self.evaluate();
        }
        if self.draft != draft || self.cursor() != cursor || self.chosen != chosen {
            self.inspect();
        }
    }

    fn press(&mut self, key: KeyEvent) {
        let control =
            if let (KeyCode::Char(letter), KeyModifiers::CONTROL) = (key.code, key.modifiers) { letter } else { '\0' };
        let (is_shifted, page) = (key.modifiers == KeyModifiers::SHIFT, self.page);
        self.awaits_completions = false;
        if !matches!(key.code, KeyCode::Tab | KeyCode::BackTab) {
            self.chosen = None;
        }
        match (key.code, control) {
            (KeyCode::Enter, _) | (_, 'j') => {
                self.ending = Some(Ending::Accepted(self.draft.command_line(&self.surroundings)))
            }
            (KeyCode::Esc, _) if self.pane != Pane::Results => self.show(Pane::Results),
            (KeyCode::Esc, _) | (_, 'c') => self.ending = Some(Ending::Abandoned),
            (KeyCode::Tab, _) => self.complete(true),
            (KeyCode::BackTab, _) => self.complete(false),
            (KeyCode::Up, _) => self.top = self.top.saturating_sub(1),
            (KeyCode::Down, _) => self.top += 1,
            (KeyCode::PageUp, _) => self.top = self.top.saturating_sub(page),
            (KeyCode::PageDown, _) => self.top += page,
            (KeyCode::Left, _) if is_shifted => self.left = self.left.saturating_sub(SIDEWAYS_STEP),
            (KeyCode::Right, _) if is_shifted => self.left += SIDEWAYS_STEP,
            (KeyCode::F(1), _) | (_, 'g') => self.show(Pane::Help),
            (_, 'f') => self.show(Pane::Failures),
            (_, 'n') => self.show(Pane::Input),
            (_, 'o') => self.draft.mode = after(self.draft.mode, &Mode::ALL),
            (_, 't') => self.draft.target = after(self.draft.target, &[&[None][..], &Target::ALL.map(Some)].concat()),
            (_, 's') => self.draft.slurps = !self.draft.slurps && self.may_slurp(),
            (_, 'p') => self.wants_pretty = Some(!self.is_pretty()),
            (_, 'r') => {
                if let Some(correction) = self.correction() {
                    self.prompt = Prompt::new(correction.into());
                }
            }
            _ => drop(self.prompt.handle_event(&TerminalEvent::Key(key))),
        }
    }

    /// With `-R`, `-s` means one text, which the sample's lines cannot stand for.
    fn may_slurp(&self) -> bool {
        !self.surroundings.options.contains(&"--raw-input".into())
    }

    /// Shows a pane, or the results again if it is showing.
    fn show(&mut self, pane: Pane) {
        (self.pane, self.top, self.left) = (if self.pane == pane { Pane::Results } else { pane }, 0, 0);
    }

    /// Puts the next candidate in the prompt, or the one before.
    fn complete(&mut self, goes_forward: bool) {
        if self.chosen.is_none() && (self.inspector.busy_for().is_some() || self.has_no_sample_yet()) {
            return self.awaits_completions = true;
        }
        let completions = &mut self.inspection.completions;
        let count = completions.candidates.len();
        let position = match (self.chosen, goes_forward) {
            _ if count == 0 => return,
            (chosen, true) => chosen.map_or(0, |chosen| (chosen + 1) % count),
            (chosen, false) => (chosen.unwrap_or(0) + count - 1) % count,
        };
        let (span, candidate) = (completions.span.clone(), completions.candidates[position].clone());
        completions.span.end = span.start + candidate.len();
        self.chosen = Some(position).filter(|_| count > 1);
        self.replace(span, &candidate);
    }

    fn has_no_sample_yet(&self) -> bool {
        self.sample.count() == 0 && self.sample.extent == Extent::Growing
    }

    /// Leaves the cursor after the new text.
    fn replace(&mut self, span: Span, new: &str) {
        let mut text = self.prompt.value().to_owned();
        text.replace_range(span.clone(), new);
        let cursor = text[..span.start + new.len()].chars().count();
        self.prompt = Prompt::new(text).with_cursor(cursor);
    }

    /// In bytes.
    pub(super) fn cursor(&self) -> usize {
        self.prompt.value().chars().take(self.prompt.cursor()).map(char::len_utf8).sum()
    }

    pub(super) fn correction(&self) -> Option<&str> {
        self.diagnostics.iter().find_map(|diagnostic| diagnostic.correction.as_deref())
    }

    /// One document is easier to read indented, and many messages one to a line.
    fn is_pretty(&self) -> bool {
        self.wants_pretty
            .unwrap_or(self.draft.slurps || (self.sample.count() == 1 && self.sample.extent != Extent::Growing))
    }

    fn evaluate(&mut self) {
        let (draft, sample, is_pretty) = (self.draft.clone(), self.sample.clone(), self.is_pretty());
        self.is_out_of_time = false;
        self.evaluator.ask(evaluation::Question { draft, is_pretty, sample });
    }

    fn inspect(&mut self) {
        let (draft, sample, cursor) = (self.draft.clone(), self.sample.clone(), self.cursor());
        self.inspector.ask(inspection::Question { draft, cursor, sample });
    }
}

/// The choice after `current`, going round.
fn after<T: Copy + PartialEq>(current: T, choices: &[T]) -> T {
    choices.iter().copied().skip_while(|choice| *choice != current).nth(1).unwrap_or(choices[0])
}
