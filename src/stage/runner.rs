//! Running a message through stages on one thread. The contracts of the modes are enforced here.

use std::cell::Cell;
use std::rc::Rc;

use super::late_check::LateCheck;
use super::{Admit, Mode, Stage};
use crate::program::{Code, Emit, Flow, Runtime, Stop, Write, lend};
use crate::value::print::Style;
use crate::value::{Error, Value};

/// What one stage did, in messages.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub received: u64,
    pub passed: u64,
    pub dropped: u64,
    pub failed: u64,
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, more: Counts) {
        self.received += more.received;
        self.passed += more.passed;
        self.dropped += more.dropped;
        self.failed += more.failed;
    }
}

pub struct Runner<'a> {
    stages: Vec<Running<'a>>,
    runtime: Rc<Runtime>,
    max_outputs: u64,
    /// Whether to show the host what each stage passes on.
    traces: bool,
    failed: Cell<Option<usize>>,
}

struct Running<'a> {
    stage: &'a Stage,
    /// `None` if all its work is done by what writes its results.
    code: Option<Code>,
    admit: Option<Admit<'a>>,
    /// False if its input only stands for the message.
    is_watched: bool,
    /// This one runs on, for the watch; `reported` is where it stood when it was last asked for.
    received: Cell<u64>,
    passed: Cell<u64>,
    dropped: Cell<u64>,
    failed: Cell<u64>,
    reported: Cell<u64>,
}

#[inline(always)]
fn count(counter: &Cell<u64>) {
    counter.set(counter.get() + 1);
}

impl<'a> Runner<'a> {
    /// Barriers are the caller's business: each of `stages` gets the messages as they come.
    pub fn new(stages: &'a [Stage], runtime: &Rc<Runtime>, max_outputs: u64, traces: bool) -> Runner<'a> {
        let start = |stage: &'a Stage| {
            let [received, passed, dropped, failed, reported] = Default::default();
            Running {
                stage,
                code: Some(stage.engine.code(runtime)),
                admit: stage.admit(),
                is_watched: true,
                received,
                passed,
                dropped,
                failed,
                reported,
            }
        };
        Runner {
            stages: stages.iter().map(start).collect(),
            runtime: runtime.clone(),
            max_outputs,
            traces,
            failed: Cell::new(None),
        }
    }

    #[inline]
    pub fn run(&self, message: &mut Value, emit: Emit) -> Flow {
        self.runtime.start_message();
        self.run_from(0, message, emit)
    }

    /// Makes the last stage stop short of its results if it can write their JSON itself, and returns what does.
    /// Such results are never false or null.
    pub fn write_text(&mut self, style: Style) -> Option<Write<'a>> {
        let running = self.stages.last_mut().filter(|_| !self.traces)?;
        let Stage { mode, engine, at: None, into: None, validator, .. } = running.stage else { return None };
        let fits = |(code, _): &(Option<Code>, _)| {
            *mode == Mode::Split || (*mode != Mode::Filter && !matches!(code, Some(Code::Many(_))))
        };
        let late_check = validator.as_deref().map(LateCheck::new);
        let inspector = if let Some(check) = &late_check { Some(check.inspector()?) } else { None };
        let write;
        (running.code, write) = engine.code_for_text(style, inspector, &self.runtime).filter(fits)?;
        let Some(check) = late_check else { return Some(write) };
        running.admit = Some(check.stand_in());
        Some(check.after(write, style))
    }

    /// For a result that has failed while [`Runner::write_text`]'s writer was making it.
    #[cold]
    pub fn uncount_result(&self) {
        self.stages.last().inspect(|running| running.passed.update(|passed| passed.saturating_sub(1)));
    }

    /// If it is the last too, it no longer stops short of its results.
    pub fn replace_first_code(&mut self, code: Code) {
        let first = &mut self.stages[0];
        (first.code, first.admit, first.is_watched) = (Some(code), first.stage.admit(), false);
    }

    /// For an error of the first stage that was met outside [`Runner::run`].
    pub fn blame_first(&self) {
        self.failed.set(Some(0));
    }

    /// Counts the last error against the stage that raised it, and returns that stage's position.
    pub fn blame(&self) -> usize {
        let position = self.failed.take().unwrap_or(self.stages.len().saturating_sub(1));
        self.stages.get(position).inspect(|running| count(&running.failed));
        position
    }

    #[cold]
    pub fn too_many_results(max_outputs: u64) -> Error {
        Error::limit(format!("the message gives more results than --max-outputs {max_outputs}"))
    }

    /// What each stage has done since the last call.
    pub fn take_counts(&self) -> impl Iterator<Item = Counts> {
        self.stages.iter().map(|running| Counts {
            received: running.received.get() - running.reported.replace(running.received.get()),
            passed: running.passed.take(),
            dropped: running.dropped.take(),
            failed: running.failed.take(),
        })
    }

    #[cold]
    fn trace(&self, step: &str, value: &Value) {
        self.runtime.host.get().inspect(|host| host.trace(step, value));
    }

    #[inline]
    fn run_from(&self, position: usize, message: &mut Value, emit: Emit) -> Flow {
        let Some(running) = self.stages.get(position) else { return emit(message) };
        if let Some(at) = running.stage.at.as_ref().filter(|_| self.traces) {
            at.find(message).inspect(|part| self.trace(&format!("at {at}"), part));
        }
        let outcome = running.run(message, &self.runtime, self.max_outputs, |result| {
            count(&running.passed);
            if self.traces {
                self.trace(&format!("=> {}", running.stage.name), result);
            }
            if position + 1 == self.stages.len() { emit(result) } else { self.run_from(position + 1, result, emit) }
        });
        if matches!(outcome, Err(Stop::Error(_))) && self.failed.get().is_none() {
            self.failed.set(Some(position));
        }
        outcome
    }
}

impl Running<'_> {
    #[inline]
    fn receive(&self, input: &Value) {
        count(&self.received);
        if self.is_watched {
            self.stage.watch.observe(input, self.received.get());
        }
    }

    #[inline(always)]
    fn run(
        &self,
        message: &mut Value,
        runtime: &Runtime,
        max_outputs: u64,
        mut emit: impl FnMut(&mut Value) -> Flow,
    ) -> Flow {
        let stage = self.stage;
        let destination = stage.into.as_ref().or(stage.at.as_ref());
        let mut part;
        // The message is needed afterwards only to pass it on, or to put results in it.
        let (input, whole) = match &stage.at {
            None if stage.mode != Mode::Filter && destination.is_none() => (message, None),
            at => {
                part = match at {
                    Some(at) => at.read(message).inspect_err(|_| count(&self.received))?,
                    None => message.clone(),
                };
                (&mut part, Some(message))
            }
        };
        self.receive(input);
        let Some(code) = &self.code else { return emit(input) };
        let mut deliver = |result: &mut Value, position: u64| {
            self.admit.as_ref().map_or(Ok(()), |admit| admit(result, position))?;
            emit(result)
        };
        let mut results = 0;
        match (stage.mode, destination, whole) {
            (Mode::Filter, _, Some(whole)) => {
                if self.verdict(code, input, runtime)? {
                    return deliver(whole, 0);
                }
            }
            (Mode::Split, place, whole) => code.run(input, &mut |result| {
                if results == max_outputs {
                    return Err(Runner::too_many_results(max_outputs).into());
                } else if let Some((place, whole)) = place.zip(whole.as_deref()) {
                    let part = std::mem::replace(result, whole.clone());
                    place.write(result, part)?;
                }
                results += 1;
                deliver(result, results - 1)
            })?,
            (_, Some(place), Some(whole)) => {
                place.write(whole, self.exactly_one(code, input)?)?;
                return deliver(whole, 0);
            }
            _ => return lend(self.exactly_one(code, input), |result| deliver(result, 0)),
        }
        if results == 0 {
            count(&self.dropped);
        }
        Ok(())
    }

    #[inline(always)]
    fn verdict(&self, code: &Code, input: &mut Value, runtime: &Runtime) -> Flow<bool> {
        let verdict = lend(self.exactly_one(code, input), |verdict| match verdict {
            Value::Bool(truth) => Ok(*truth),
            other => Err(Error::about("filter needs a boolean, but the program gave {type}", [other]).into()),
        });
        self.stage.watch.note_comparisons(runtime);
        verdict
    }

    #[inline]
    fn exactly_one(&self, code: &Code, input: &mut Value) -> Flow<Value> {
        let many = match code {
            Code::One(one) => return one(input),
            Code::Many(many) => many,
        };
        let mut only = None;
        many(input, &mut |result| {
            if only.replace(result.take()).is_none() { Ok(()) } else { Err(self.breach("several")) }
        })?;
        only.ok_or_else(|| self.breach("none"))
    }

    #[cold]
    fn breach(&self, results: &str) -> Stop {
        let wanted = match self.stage.mode {
            Mode::Filter => "filter needs exactly one boolean",
            _ => "transform needs exactly one value (split takes any number)",
        };
        Error::new(format!("{wanted}, but the program gave {results}")).into()
    }
}
