//! The end of the line, where everything is in order: results, rejects, reports and totals.

use std::io::{self, BufWriter, Cursor, Write};
use std::sync::atomic::Ordering::Relaxed;

use tempfile::SpooledTempFile;

use super::Settings;
use super::large_document::LargeDocument;
use super::notice::{Notice, Origin, Reporter, Totals};
use super::outcome::{Event, Outcome, Rejection, Room, Streamed, Tally};
use super::rejects::{Record, Rejects};
use super::spool::{OUTPUT, REJECTS, TEMPORARY, Written, copy, spool, writing};
use crate::stage::Counts;

pub struct Sink {
    settings: Settings,
    output: BufWriter<Box<dyn Write + Send>>,
    reporter: Box<dyn Reporter>,
    rejects: Option<Rejects>,
    /// A reject whose text may go on.
    open_reject: Option<(Record, SpooledTempFile)>,
    /// The first results of the current message.
    held: Option<SpooledTempFile>,
    document: Option<LargeDocument>,
    warned: Vec<&'static str>,
    /// To add to the lines in outcomes.
    pub lines_before: usize,
    tally: Tally,
    pub totals: Totals,
    is_stopped: bool,
}

impl Sink {
    pub fn new(stages: usize, settings: &Settings, output: Box<dyn Write + Send>, reporter: Box<dyn Reporter>) -> Sink {
        let mut sink = Sink {
            settings: settings.clone(),
            output: BufWriter::with_capacity(32 << 10, output),
            reporter,
            rejects: None,
            open_reject: None,
            held: None,
            document: None,
            warned: Vec::new(),
            lines_before: 0,
            tally: Tally::default(),
            totals: Totals { stages: vec![Counts::default(); stages], ..Totals::default() },
            is_stopped: false,
        };
        match settings.rejects.as_deref().map(|path| Rejects::open(path).map_err(|error| (path, error))) {
            Some(Err((path, error))) => sink.give_up(&format!("cannot write {}: {error}", path.display())),
            rejects => sink.rejects = rejects.and_then(Result::ok),
        }
        if settings.max_results == Some(0) {
            sink.stop();
        }
        sink
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped
    }

    fn stop(&mut self) {
        self.is_stopped = true;
        self.settings.cancelled.store(true, Relaxed);
    }

    fn give_up(&mut self, reason: &str) {
        self.totals.had_trouble = true;
        self.reporter.show(Notice::Trouble(reason));
        self.stop();
    }

    fn check(&mut self, written: Written) {
        let Err((what, error)) = written else { return };
        if what == OUTPUT {
            // Whatever is still buffered would only fail again.
            let _ = std::mem::replace(&mut self.output, BufWriter::new(Box::new(io::sink()))).into_parts();
        }
        match error.kind() {
            io::ErrorKind::BrokenPipe if what == OUTPUT => self.stop(),
            _ => self.give_up(&format!("cannot write {what}: {error}")),
        }
    }

    /// `supersedes` is that of the fragment that comes next, if one does.
    pub fn room(&self, supersedes: bool) -> Room {
        let streamed = self
            .document
            .as_ref()
            .filter(|_| !supersedes || self.settings.partial)
            .map_or(0, |document| document.tally.written);
        let written = self.tally.written + streamed;
        let minds_position = self.settings.encoding.is_some_and(|encoding| encoding.minds_position());
        Room {
            results: self.settings.max_results.map_or(u64::MAX, |most| most.saturating_sub(written)),
            is_first: written == 0 && minds_position,
        }
    }

    /// For messages that were read apart from any outcome.
    pub fn count_read(&mut self, messages: u64) {
        self.tally.read += messages;
    }

    pub fn flush(&mut self) {
        let flushed = self.output.flush();
        self.check(writing(OUTPUT, flushed));
    }

    pub fn notify(&mut self, notice: Notice) {
        if self.reporter.wants(&notice) {
            self.flush();
            self.reporter.show(notice);
        }
    }

    /// Takes everything out of `outcome`.
    pub fn commit(&mut self, outcome: &mut Outcome) {
        if !self.is_stopped {
            let written = self.write(outcome);
            self.check(written);
            self.tally += outcome.tally;
            self.totals.stages.iter_mut().zip(&outcome.stages).for_each(|(total, more)| *total += *more);
            if self.settings.max_results.is_some_and(|most| self.tally.written >= most) {
                self.stop();
            }
        }
        outcome.clear();
    }

    /// Commits `outcome` up to `start`, and holds the rest, which is of a message that may yet fail.
    /// Returns whether the run goes on.
    pub fn hold(&mut self, outcome: &mut Outcome, start: usize) -> bool {
        let own = outcome.output.split_off(start);
        self.commit(outcome);
        let written = match self.settings.partial {
            _ if self.is_stopped
                || self
                    .document
                    .as_ref()
                    .is_some_and(|document| document.rejection.is_some() && self.settings.partial) =>
            {
                Ok(())
            }
            true => writing(OUTPUT, self.output.write_all(&own)),
            false => writing(TEMPORARY, self.held.get_or_insert_with(spool).write_all(&own)),
        };
        self.check(written);
        !self.is_stopped
    }

    fn write(&mut self, outcome: &mut Outcome) -> Written {
        let mut written = 0;
        for (offset, event) in outcome.events.drain(..) {
            writing(OUTPUT, self.output.write_all(&outcome.output[written..offset]))?;
            written = offset;
            self.event(event)?;
            if self.is_stopped {
                return Ok(());
            }
        }
        writing(OUTPUT, self.output.write_all(&outcome.output[written..]))
    }

    fn event(&mut self, event: Event) -> Written {
        let placed = |origin: Origin| Origin { line: origin.line + self.lines_before, ..origin };
        match event {
            Event::Failed(mut rejection) => {
                rejection.failure.origin.line += self.lines_before;
                rejection.inputs.iter_mut().for_each(|(origin, _)| origin.line += self.lines_before);
                self.tally.read += u64::from(rejection.failure.stage.is_none());
                let document = self.document.take();
                self.reject(*rejection, document)?;
            }
            Event::Remainder(text) => {
                writing(TEMPORARY, self.open_reject.as_mut().map_or(Ok(()), |(_, spool)| spool.write_all(&text)))?
            }
            Event::Fragment(streamed) => {
                self.fragment(Streamed { origin: placed(streamed.origin.clone()), ..*streamed })?
            }
            Event::Resumed => self.close_reject()?,
            Event::Release => {
                writing(OUTPUT, self.held.take().map_or(Ok(0), |mut held| copy(&mut held, &mut self.output)))?
            }
            Event::Dropped(origin) => self.notify(Notice::Dropped(&placed(origin))),
            Event::Warning(_, warning) if self.warned.contains(&warning.text) => {}
            Event::Warning(origin, warning) => {
                self.notify(Notice::Warning(&placed(origin), &warning));
                self.warned.push(warning.text);
            }
            Event::Trouble(reason) => {
                self.totals.had_trouble = true;
                self.notify(Notice::Trouble(&reason));
                if self.settings.stops_on_error {
                    self.stop();
                }
            }
            Event::Halt(status) => {
                self.totals.halt_status = Some(status);
                self.stop();
            }
            Event::Cancelled => self.stop(),
        }
        Ok(())
    }

    /// `document` holds the earlier text of the message, if it was being streamed.
    fn reject(
        &mut self,
        Rejection { failure, stage_name, mut inputs, is_open }: Rejection,
        document: Option<LargeDocument>,
    ) -> Written {
        self.held = None;
        self.totals.failed += failure.messages;
        self.close_reject()?;
        if let Some(rejects) = &mut self.rejects {
            let record = |origin| Record { origin, stage: stage_name.clone(), error: failure.text.clone() };
            if is_open || document.is_some() {
                let (origin, last) = inputs.pop().unwrap_or_default();
                let (origin, mut text) =
                    document.map_or_else(|| (origin, spool()), |document| (document.origin, document.text));
                writing(TEMPORARY, text.write_all(&last))?;
                self.open_reject = Some((record(origin), text));
            }
            for (origin, text) in inputs {
                writing(REJECTS, rejects.append(&record(origin), &mut Cursor::new(text)))?;
            }
        }
        if !is_open {
            self.close_reject()?;
        }
        self.notify(Notice::Failed(&failure));
        if self.settings.stops_on_error {
            self.stop();
        }
        Ok(())
    }

    fn close_reject(&mut self) -> Written {
        match (self.open_reject.take(), &mut self.rejects) {
            (Some((record, mut text)), Some(rejects)) => writing(REJECTS, rejects.append(&record, &mut text)),
            _ => Ok(()),
        }
    }

    fn fragment(&mut self, streamed: Streamed) -> Written {
        let is_last = streamed.fragment.is_last;
        let mut document = self.document.take().unwrap_or_else(|| LargeDocument::new(streamed.origin.clone()));
        document.add(streamed, self.held.take(), &self.settings, &mut self.output)?;
        let is_enough =
            self.settings.partial && self.settings.max_results == Some(self.tally.written + document.tally.written);
        if is_last || is_enough {
            return self.finish_document(document);
        }
        self.document = Some(document);
        Ok(())
    }

    fn finish_document(&mut self, mut document: LargeDocument) -> Written {
        self.tally.read += 1;
        if document.rejection.is_none() || self.settings.partial {
            self.tally += document.tally;
        }
        let Some(mut rejection) = document.rejection.take() else {
            self.tally.dropped += u64::from(document.results == 0);
            return writing(OUTPUT, copy(&mut document.output, &mut self.output));
        };
        rejection.failure.origin = document.origin.clone();
        self.reject(*rejection, Some(document))
    }

    pub fn finish(&mut self) -> Totals {
        let closed = self.close_reject();
        self.check(closed);
        self.flush();
        let Tally { read, written, dropped, last_is_truthy } = self.tally;
        let is_cut_short = self.settings.cancelled.load(Relaxed);
        Totals { read, written, dropped, last_is_truthy, is_cut_short, ..self.totals.clone() }
    }
}
