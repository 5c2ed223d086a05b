//! Trying a program on a sample, briefly and with no effect on the run.

use std::rc::Rc;
use std::time::Duration;

use crate::program::{Emit, Flow, Options, Program, Runtime, Stop};
use crate::stage::{Mode, Runner, Stage};
use crate::value::{Error, Kind, Value};

const TIME_LIMIT: Duration = Duration::from_millis(100);
const MOST_RESULTS: usize = 32;

fn runtime() -> Rc<Runtime> {
    Rc::new(Runtime::new(Some(TIME_LIMIT), Default::default()))
}

fn first_results(run: impl FnOnce(Emit) -> Flow) -> Result<Vec<Value>, Error> {
    let mut results = Vec::new();
    let outcome = run(&mut |result| {
        results.push(result.take());
        if results.len() < MOST_RESULTS { Ok(()) } else { Err(Stop::Break) }
    });
    if let Err(Stop::Error(error)) = outcome { Err(error) } else { Ok(results) }
}

/// What `stages` make of a message.
pub fn outputs(stages: &[Stage], mut message: Value) -> Vec<Value> {
    first_results(|emit| Runner::new(stages, &runtime(), u64::MAX, false).run(&mut message, &mut |result| emit(result)))
        .unwrap_or_default()
}

pub struct Trial<'a> {
    pub stage: &'a Stage,
    pub options: &'a Options,
}

impl Trial<'_> {
    pub fn run(&self, text: &str, input: &Value) -> Result<Vec<Value>, Error> {
        let program = Program::compile(text, self.options).map_err(|_| Error::new("it does not compile"))?;
        let runtime = runtime();
        runtime.start_message();
        first_results(|emit| program.plan(&runtime).run(&mut input.clone(), emit))
    }

    /// Whether `text` would keep the stage's contract on `input`.
    pub fn succeeds(&self, text: &str, input: &Value) -> bool {
        self.run(text, input).is_ok_and(|results| match (self.stage.mode, &results[..]) {
            (Mode::Filter, [only]) => only.kind() == Kind::Bool,
            (Mode::Split, _) | (_, [_]) => true,
            _ => false,
        })
    }

    /// Whether `text` gives something other than the stage's program does.
    pub fn differs(&self, text: &str, inputs: &[Value]) -> bool {
        inputs.iter().any(|input| {
            self.run(text, input).is_ok_and(|results| self.run(&self.stage.text, input).ok() != Some(results))
        })
    }
}
