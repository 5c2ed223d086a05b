//! The end of the line, where everything is in order: results, rejects, reports and totals.

mod output;
mod rejects;
mod rewrite;

use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use output::Output;
use rejects::Rejects;
use rewrite::Rewrite;

use super::notice::{Notice, Reporter, Strategy, Totals};
use super::outcome::{Event, Outcome, Rejection};
use super::records::{Mark, Records};
use super::settings::Settings;
use super::spool::temporary_file_trouble;
use crate::format::{JoinError, WarningFilter};
use crate::stage::Counts;

pub struct Sink {
    settings: Arc<Settings>,
    output: Output,
    /// `None` once the run has ended.
    reporter: Option<Box<dyn Reporter>>,
    rejects: Option<Rejects>,
    /// Takes the results in place of the output, under `-i` and `--diff`.
    rewrite: Option<Rewrite>,
    warnings: WarningFilter,
    /// Troubles are said once each.
    said: Vec<String>,
    /// The results that have been given to the output.
    accepted: u64,
    totals: Totals,
    is_stopped: bool,
    /// Whether the counts of the message at which it stopped are still to come.
    awaits_counts: bool,
}

impl Sink {
    pub fn new(
        stages: usize,
        settings: &Arc<Settings>,
        output: Box<dyn Write + Send>,
        reporter: Box<dyn Reporter>,
    ) -> Sink {
        let mut sink = Sink {
            settings: settings.clone(),
            output: Output::new(output, settings.joiner()),
            reporter: Some(reporter),
            rejects: None,
            rewrite: Rewrite::new(settings),
            warnings: WarningFilter::default(),
            said: Vec::new(),
            accepted: 0,
            totals: Totals { stages: vec![Counts::default(); stages], ..Totals::default() },
            is_stopped: false,
            awaits_counts: false,
        };
        match settings.rejects.as_deref().map(|path| Rejects::open(path).map_err(|error| (path, error))) {
            Some(Err((path, error))) => sink.give_up(&format!("cannot write {}: {error}", path.display())),
            rejects => sink.rejects = rejects.and_then(Result::ok),
        }
        if settings.max_results == Some(0) {
            sink.stop();
        }
        sink.awaits_counts = false;
        sink
    }

    pub fn set_strategy(&mut self, strategy: Strategy) {
        self.totals.strategy = strategy;
    }

    pub fn has_results(&self) -> bool {
        self.accepted > 0
    }

    fn stop(&mut self) {
        self.awaits_counts |= !std::mem::replace(&mut self.is_stopped, true);
        self.settings.cancel();
    }

    fn give_up(&mut self, reason: &str) {
        self.totals.had_trouble = true;
        self.stop();
        self.notify(Notice::Trouble(reason));
    }

    fn check_output(&mut self, written: io::Result<()>) {
        match self.output.join_error.take() {
            Some(JoinError::Misfit(reason)) => {
                self.totals.failed += 1;
                self.stop();
                self.notify(Notice::Trouble(&format!("{reason}; the run stops at the result with the second")));
            }
            Some(JoinError::Unmet(reason)) => self.give_up(&reason),
            Some(JoinError::TemporaryFile(error)) => self.give_up(&temporary_file_trouble(error)),
            None => {}
        }
        match written {
            Ok(()) => {}
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                self.give_up(&format!("cannot write the output: {error}"))
            }
            Err(_) if self.settings.outlasts_output => {}
            Err(_) => self.stop(),
        }
    }

    fn write_rejects(&mut self, write: impl FnOnce(&mut Rejects) -> io::Result<()>) {
        if let Some(Err(error)) = self.rejects.as_mut().map(write) {
            self.rejects = None;
            self.give_up(&format!("cannot write the rejects: {error}"));
        }
    }

    fn flush(&mut self) {
        self.write_rejects(Rejects::flush);
        let flushed = self.output.flush();
        self.check_output(flushed);
    }

    pub fn notify(&mut self, notice: Notice) {
        if self.reporter.as_mut().is_some_and(|reporter| reporter.wants(&notice)) {
            self.flush();
            self.reporter.iter_mut().zip([notice]).for_each(|(reporter, notice)| reporter.show(notice));
        }
    }

    /// Writes the first `count` records of `outcome`, and takes out its events.
    pub fn write(&mut self, outcome: &mut Outcome, count: usize) {
        let mut start = 0;
        while let Some((position, event)) = outcome.events.pop_front() {
            self.results(&outcome.records, std::mem::replace(&mut start, position)..position);
            self.event(event);
        }
        self.results(&outcome.records, start..count);
        self.flush();
    }

    fn results(&mut self, records: &Records, mut positions: Range<usize>) {
        if self.is_stopped || positions.is_empty() {
            return;
        }
        let is_whole = |position: &usize| records.mark_of(*position) != Mark::Unfinished;
        let room = self.settings.max_results.map(|most| (most - self.accepted) as usize);
        let last_allowed = room.and_then(|room| positions.clone().filter(is_whole).nth(room - 1));
        positions.end = last_allowed.map_or(positions.end, |last| last + 1);
        self.accepted += records.results_in(positions.clone());
        if let Some(last) = positions.clone().rfind(is_whole) {
            self.totals.last_is_truthy = Some(records.mark_of(last) == Mark::Truthy);
        }
        if let Some(rewrite) = &mut self.rewrite {
            rewrite.results += records.results_in(positions.clone());
            return self.edit(|rewrite| rewrite.add(records.bytes_of(positions)));
        }
        let written = self.output.results(records, positions);
        self.check_output(written);
        if last_allowed.is_some() {
            self.stop();
        }
    }

    pub fn event(&mut self, event: Event) {
        if let (Some(rewrite), Event::Failed(_) | Event::Trouble(_)) = (&mut self.rewrite, &event) {
            rewrite.abandon();
        }
        match event {
            Event::Counted(tally) if !self.is_stopped || std::mem::take(&mut self.awaits_counts) => {
                self.totals.read += tally.read;
                self.totals.dropped += tally.dropped;
                self.totals.skipped += tally.skipped;
                tally.stages.into_iter().for_each(|(position, counts)| self.totals.stages[position] += counts);
            }
            _ if self.is_stopped && !(self.awaits_counts && matches!(event, Event::Trouble(_))) => {}
            Event::Spooled(spool) => {
                let copied = spool.for_each_block(|block| {
                    self.results(block, 0..block.count());
                    Ok(!self.is_stopped)
                });
                copied.unwrap_or_else(|error| self.give_up(&temporary_file_trouble(error)));
            }
            Event::Failed(rejection) => self.reject(*rejection),
            Event::Remainder(text) => self.write_rejects(|rejects| rejects.go_on(&text)),
            Event::Resumed => self.write_rejects(Rejects::close),
            Event::Passed(text) => {
                self.totals.passed += 1;
                self.settings.clone().encoding.iter().for_each(|_| self.output.text(&text));
            }
            Event::Began(source, start) => self.begin(&source, &start),
            Event::Spliced(range, text) => self.edit(|rewrite| rewrite.splice(range, &text)),
            Event::Dropped(origin) => self.notify(Notice::Dropped(&origin)),
            Event::Warning(origin, warning) if self.warnings.is_news(&warning) => {
                self.notify(Notice::Warning(&origin, &warning))
            }
            Event::Trouble(reason) if self.is_news(&reason) => {
                self.totals.had_trouble = true;
                self.notify(Notice::Trouble(&reason));
                if self.settings.stops_on_error {
                    self.stop();
                }
            }
            Event::Stuck(reason) => self.give_up(&reason),
            Event::Progress(bytes) => {
                self.totals.bytes = bytes;
                self.notify(Notice::Progress(bytes));
            }
            Event::Halt(status) => {
                self.totals.halt_status = Some(status);
                self.stop();
            }
            Event::Cancelled => self.stop(),
            Event::Counted(_)
            | Event::Gathered(_)
            | Event::EditedFragment(_)
            | Event::Warning(..)
            | Event::Trouble(_) => {}
        }
    }

    fn is_news(&mut self, text: &str) -> bool {
        // A file that shrinks is found out by each thread that was reading it.
        let is_news = !self.said.iter().rev().take(16).any(|said| said == text);
        self.said.extend(is_news.then(|| text.into()));
        is_news
    }

    fn reject(&mut self, mut rejection: Rejection) {
        self.totals.failed += rejection.failure.messages;
        self.write_rejects(|rejects| rejects.add(&mut rejection));
        self.notify(Notice::Failed(&rejection.failure));
        if self.settings.stops_at(&rejection.failure) {
            self.stop();
        }
    }

    /// Nothing is written or shown after this.
    pub fn finish(&mut self) -> Totals {
        self.finish_editing();
        self.write_rejects(Rejects::close);
        self.flush();
        let finished = self.output.finish();
        self.check_output(finished);
        let is_cut_short = self.settings.is_cancelled();
        self.stop();
        (self.reporter, self.rejects) = (None, None);
        Totals { written: self.output.written, is_cut_short, ..self.totals.clone() }
    }
}
