//! One thread's work: messages through the stages and into bytes, each succeeding or failing whole.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Mutex;

use super::notice::{Failure, Notice, Origin};
use super::outcome::{Event, Located, Outcome, Rejection, Room, Streamed, Tally};
use super::sink::Sink;
use super::{Settings, lock};
use crate::format::{Content, Encoding, Item, Part};
use crate::program::{Flow, Runtime, Stop, Write};
use crate::stage::{Runner, Stage, sample};
use crate::value::{Cause, Error, Value, print};

/// The results that a worker may gather before its turn, and in its turn before it hands them on.
const WAITING_OUTPUT: usize = 4 << 20;
const DIRECT_OUTPUT: usize = 64 << 10;
/// Hints need only the first few failures.
const SAMPLES: u8 = 3;

pub struct Worker<'a> {
    pub stages: &'a [Stage],
    /// The position of the first of `stages` in the whole pipeline.
    first_stage: usize,
    settings: &'a Settings,
    pub runtime: Rc<Runtime>,
    pub runner: Runner<'a>,
    /// Set if the last stage writes its JSON itself.
    write_text: Option<Write>,
    pub room: Room,
    /// The sink, while it is this worker's turn and large results can go there at once.
    pub direct: Option<&'a Mutex<Sink>>,
    /// Whether results did not fit in memory before this worker's turn.
    pub overflowed: bool,
    samples_left: u8,
}

impl<'a> Worker<'a> {
    pub fn new(
        pipeline: &'a [Stage],
        section: Range<usize>,
        settings: &'a Settings,
        runtime: &Rc<Runtime>,
    ) -> Worker<'a> {
        let (first_stage, is_last, stages) = (section.start, section.end == pipeline.len(), &pipeline[section]);
        let mut runner = Runner::new(stages, runtime, settings.max_outputs, settings.trace);
        let write_text =
            (is_last && settings.encoding == Some(Encoding::default())).then(|| runner.write_text()).flatten();
        let room = Room { results: u64::MAX, is_first: true };
        Worker {
            stages,
            first_stage,
            settings,
            runtime: runtime.clone(),
            runner,
            write_text,
            room,
            direct: None,
            overflowed: false,
            samples_left: SAMPLES,
        }
    }

    /// Handles every item of a piece, or those before the one at which the run would end.
    pub fn piece(&mut self, located: Located, outcome: &mut Outcome) {
        self.runtime.source_name.replace(located.piece.source.name.as_str().into());
        self.overflowed = false;
        located.begin(outcome);
        for (position, item) in located.decoded.items.iter().enumerate() {
            let goes_on = match (&item.content, &located.piece.chunk.part) {
                (&Content::Message(node), Part::Fragment(_)) if position == 0 => {
                    self.fragment(located, item, node, outcome)
                }
                (&Content::Message(node), _) => self.source_message(located, item, node, outcome),
                _ => {
                    outcome.push(located.refuse(item));
                    !self.settings.stops_on_error
                }
            };
            if !goes_on {
                break;
            }
        }
        located.end(outcome);
        outcome.stages.extend(self.runner.take_counts());
    }

    /// Returns whether to go on to the next.
    #[inline]
    fn source_message(&mut self, located: Located, item: &Item, node: u32, outcome: &mut Outcome) -> bool {
        let document = &located.decoded.document;
        outcome.tally.read += 1;
        match self.message(&mut document.value(node), outcome) {
            Ok(0) => self.dropped(|| located.origin(item), outcome),
            Ok(_) => {}
            Err(Stop::Break) => return false,
            Err(Stop::Error(error)) => {
                let inputs = vec![(located.origin(item), located.text(item))];
                let event = self.failure(error, Some(&document.value(node)), located.origin(item), inputs, 1);
                let goes_on = matches!(event, Event::Failed(_)) && !self.settings.stops_on_error;
                outcome.push(event);
                return goes_on && self.room.results > 0;
            }
        }
        self.room.results > 0
    }

    #[inline]
    pub fn dropped(&self, origin: impl FnOnce() -> Origin, outcome: &mut Outcome) {
        outcome.tally.dropped += 1;
        if self.settings.reports_dropped {
            outcome.push(Event::Dropped(origin()));
        }
    }

    /// The results of a fragment stand only if its whole document does, which is for the sink to see.
    fn fragment(&mut self, located: Located, item: &Item, node: u32, outcome: &mut Outcome) -> bool {
        let Part::Fragment(fragment) = located.piece.chunk.part.clone() else { return true };
        let (value, origin) = (located.decoded.document.value(node), located.origin(item));
        let mut own = Outcome { output: Vec::with_capacity(item.range.len()), ..Outcome::default() };
        let (results, rejection) = match self.message(&mut value.clone(), &mut own) {
            Ok(results) => (results, None),
            Err(Stop::Break) if self.overflowed => return false,
            Err(Stop::Break) => (own.tally.written, None),
            Err(Stop::Error(error)) => match self.failure(error, Some(&value), origin.clone(), Vec::new(), 1) {
                Event::Failed(rejection) => (0, Some(rejection)),
                other => {
                    outcome.push(other);
                    return false;
                }
            },
        };
        let text = located.text(item);
        outcome.push(Event::Fragment(Box::new(Streamed {
            fragment,
            origin,
            text,
            output: own.output,
            tally: own.tally,
            results,
            rejection,
        })));
        self.room.results > 0
    }

    /// Adds the results of one message to `outcome`, or none of them, and returns how many it gave.
    #[inline(always)]
    pub fn message(&mut self, message: &mut Value, outcome: &mut Outcome) -> Flow<u64> {
        let (settings, write_text, room) = (self.settings, &self.write_text, self.room);
        let (mut start, mut results, mut own, mut is_held) = (outcome.output.len(), 0, Tally::default(), false);
        let (direct, mut overflowed) = (self.direct, false);
        let mut emit = |result: &mut Value| {
            results += 1;
            if results > settings.max_outputs {
                return Err(Runner::too_many_results(settings.max_outputs).into());
            }
            let before = outcome.output.len();
            match (write_text, &settings.encoding) {
                (Some(write), _) => write(result, &mut outcome.output).map(|()| outcome.output.push(b'\n')),
                (_, Some(encoding)) if own.written < room.results => {
                    encoding.write(result, room.is_first && own.written == 0, &mut outcome.output).map_err(Stop::from)
                }
                _ => Ok(()),
            }
            .inspect_err(|_| outcome.output.truncate(before))?;
            if own.written == room.results {
                // Past `-m`, the rest still decides whether the message succeeds.
                outcome.output.truncate(before);
                return Ok(());
            }
            own.written += 1;
            own.last_is_truthy = write_text.is_some() || result.is_truthy();
            if outcome.output.len() > DIRECT_OUTPUT {
                match direct {
                    Some(sink) if lock(sink).hold(outcome, std::mem::take(&mut start)) => is_held = true,
                    Some(_) => return Err(Error::from(Cause::Cancelled).into()),
                    None => overflowed = before > WAITING_OUTPUT,
                }
            }
            if overflowed || (settings.partial && own.written == room.results) { Err(Stop::Break) } else { Ok(()) }
        };
        let flow = self.runner.run(message, &mut emit);
        self.overflowed = overflowed;
        let stands = match &flow {
            Err(Stop::Error(error)) => settings.partial || matches!(error.cause(), Cause::Halt { .. }),
            _ => true,
        };
        if stands {
            outcome.tally += own;
            self.room = Room { results: room.results - own.written, is_first: room.is_first && own.written == 0 };
            if is_held {
                outcome.events.push((0, Event::Release));
            }
        } else {
            outcome.output.truncate(start);
        }
        flow.map(|()| results)
    }

    /// What an error means for the run. It is usually that `messages` source messages have failed.
    #[cold]
    pub fn failure(
        &mut self,
        error: Error,
        message: Option<&Value>,
        origin: Origin,
        inputs: Vec<(Origin, Vec<u8>)>,
        messages: u64,
    ) -> Event {
        match error.cause() {
            Cause::Cancelled => return Event::Cancelled,
            Cause::Halt { status, message } => {
                if let Some((sink, message)) = self.direct.zip(message.as_ref().filter(|message| !message.is_null())) {
                    let text = message.as_str().map_or_else(|| format!("{message}\n"), String::from);
                    lock(sink).notify(Notice::Printed {
                        text: &text,
                        redacted: &format!("halt_error ({})\n", message.kind().name()),
                    });
                }
                return Event::Halt(*status);
            }
            _ => {}
        }
        let position = self.runner.blame();
        let message =
            message.filter(|_| error.is_catchable() && self.samples_left > 0).inspect(|_| self.samples_left -= 1);
        let failure = Failure {
            origin,
            stage: Some(self.first_stage + position),
            text: error.text(false),
            redacted: error.text(true),
            site: error.site(),
            subject: error.subject().map(|subject| print::abbreviated(subject, 120)),
            sample: message.map(|message| (self.first_stage, sample(message))),
            messages,
            ..Failure::default()
        };
        let stage_name = self.stages.get(position).map(|stage| stage.name.clone());
        Event::Failed(Box::new(Rejection { failure, stage_name, inputs, is_open: false }))
    }
}
