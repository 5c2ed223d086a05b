//! What a running program can reach besides its input: limits, caches and the rest of the run.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::builtins::Patterns;
use super::memory::MemoryGauge;
use crate::value::{Cause, Error, Result, Value};

/// The stack of a thread that runs programs. Only the part that is used takes memory.
pub const STACK_SIZE: usize = 256 << 20;
/// What a recursion must leave, since the deepest call may still print a value of the deepest nesting.
const STACK_RESERVE: usize = 16 << 20;

const TICKS_PER_CHECK: u64 = 32;
const TICKS_PER_MEMORY_CHECK: u64 = 8 * TICKS_PER_CHECK;

/// Runs `work` on a stack that is large enough for programs.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_SIZE / 2, STACK_SIZE, work)
}

/// The run that a program is part of. Only programs that run in sequence have one.
pub trait Host {
    /// The next message, for `input`.
    fn next_input(&self) -> Result<Option<Value>>;
    /// Shows a value on standard error, for `debug` or else for `stderr`.
    fn show(&self, value: &Value, is_debug: bool);
    fn line(&self) -> usize;
    /// Records the value that a step of a traced program gave.
    fn trace(&self, step: &str, value: &Value);
}

/// One per thread.
#[derive(Default)]
pub struct Runtime {
    pub host: OnceCell<Box<dyn Host>>,
    /// What `input_filename` gives.
    pub source_name: RefCell<Value>,
    pub(super) environment: OnceCell<Value>,
    pub(super) patterns: RefCell<Patterns>,
    cancelled: Arc<AtomicBool>,
    timeout: Option<Duration>,
    deadline: Cell<Option<Instant>>,
    memory: RefCell<MemoryGauge>,
    /// Since the last check before the message began.
    ticks: Cell<u64>,
}

impl Runtime {
    pub fn new(timeout: Option<Duration>, cancelled: Arc<AtomicBool>) -> Runtime {
        Runtime { timeout, cancelled, ..Runtime::default() }
    }

    /// Starts the limits of one message.
    #[inline]
    pub fn start_message(&self) {
        // The part of a round carries over, so that a run of short messages is checked too.
        self.ticks.set(self.ticks.get() % TICKS_PER_CHECK);
        if let Some(timeout) = self.timeout {
            self.deadline.set(Instant::now().checked_add(timeout));
        }
    }

    /// Called by everything that loops, so that no program outlasts its timeout, the memory or the run.
    #[inline]
    pub fn tick(&self) -> Result<()> {
        self.ticks.set(self.ticks.get() + 1);
        if self.ticks.get().is_multiple_of(TICKS_PER_CHECK) { self.check() } else { Ok(()) }
    }

    #[cold]
    fn check(&self) -> Result<()> {
        match (self.deadline.get(), self.timeout) {
            _ if self.cancelled.load(Ordering::Relaxed) => Err(Cause::Cancelled.into()),
            (Some(deadline), Some(timeout)) if Instant::now() > deadline => {
                Err(Error::limit(format!("the program ran for longer than --timeout {}", timeout.as_secs_f64())))
            }
            _ if self.ticks.get().is_multiple_of(TICKS_PER_MEMORY_CHECK) => {
                self.memory.borrow_mut().check(self.ticks.get() == TICKS_PER_MEMORY_CHECK)
            }
            _ => Ok(()),
        }
    }

    /// Called on each step of a recursion.
    #[inline]
    pub fn enter(&self) -> Result<()> {
        if stacker::remaining_stack().is_some_and(|remaining| remaining < STACK_RESERVE) {
            return Err(Error::limit(format!(
                "the recursion is deeper than the limit of {} MB of stack",
                STACK_SIZE >> 20
            )));
        }
        self.tick()
    }
}
