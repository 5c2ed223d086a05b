//! Finding out what values reach a place in a program, by running it with `debug` put in there.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::background::Cancelled;
use crate::program::{Host, Options, Program, Runtime, Stop};
use crate::value::{Cause, Result, Value};

const TIME_LIMIT: Duration = Duration::from_millis(150);
const MOST_SIGHTINGS: usize = 2000;
/// Tells our calls of `debug` from the program's own.
const MARK: &str = "jstage probe";

pub enum Sighting {
    /// A value at the tap with this number.
    At(usize, Value),
    Error(String),
}

/// jq text that passes its input on, and records it as a [`Sighting`].
pub fn tap(number: usize) -> String {
    format!("debug({{\"{MARK}\": {number}, value: .}})")
}

pub struct Prober<'a> {
    pub options: &'a Options,
    pub inputs: &'a [Value],
    pub cancelled: &'a Cancelled,
}

impl Prober<'_> {
    /// What the taps in `text` see, until that `is_enough`. `None` if it does not compile.
    pub fn run(&self, text: &str, is_enough: impl Fn(&[Sighting]) -> bool) -> Option<Vec<Sighting>> {
        let program = Program::compile(text, self.options).ok()?;
        let (runtime, watcher) = (Rc::new(Runtime::new(Some(TIME_LIMIT), self.cancelled.clone())), Watcher::default());
        runtime.host.get_or_init(|| Box::new(watcher.clone()));
        let (code, started) = (program.plan(&runtime), Instant::now());
        for input in self.inputs {
            runtime.start_message();
            let is_full = || watcher.0.borrow().len() >= MOST_SIGHTINGS;
            let outcome = code.run(&mut input.clone(), &mut |_| if is_full() { Err(Stop::Break) } else { Ok(()) });
            match outcome {
                Err(Stop::Error(error)) if matches!(error.cause(), Cause::Cancelled) => break,
                Err(Stop::Error(error)) if error.is_catchable() => watcher.add(Sighting::Error(error.text(false))),
                Err(Stop::Error(_)) if started.elapsed() > TIME_LIMIT => {
                    watcher.add(Sighting::Error("too slow to show here".into()))
                }
                _ => {}
            }
            if is_full() || is_enough(&watcher.0.borrow()) || started.elapsed() > TIME_LIMIT {
                break;
            }
        }
        Some(watcher.0.take())
    }
}

#[derive(Clone, Default)]
struct Watcher(Rc<RefCell<Vec<Sighting>>>);

impl Watcher {
    fn add(&self, sighting: Sighting) {
        let mut sightings = self.0.borrow_mut();
        if sightings.len() < MOST_SIGHTINGS {
            sightings.push(sighting);
        }
    }
}

impl Host for Watcher {
    fn next_input(&self) -> Result<Option<Value>> {
        Ok(None)
    }

    fn show(&self, shown: &Value, _: bool) {
        if let Some((number, value)) = shown.get(MARK).zip(shown.get("value")) {
            self.add(Sighting::At(number.as_count(), value));
        }
    }

    fn line(&self) -> usize {
        0
    }

    fn trace(&self, _: &str, _: &Value) {}
}
