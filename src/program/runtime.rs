//! What a running program can reach besides its input: limits, caches and the rest of the run.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::flow::Values;
use super::memory::MemoryGauge;
use super::regex::Patterns;
pub use crate::value::budget::STACK_SIZE;
use crate::value::budget::{self, Watch};
use crate::value::{Cause, Packed, Result, Value};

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

/// Holds the totals of a fold that may be too large to be values, and gives out a handle for each.
pub trait Stores {
    fn items(&self, handle: &Value) -> Result<Values>;
    /// Adds `element` to an array that is stored as JSON text, and returns the array's handle. `array` is `[]` on the
    /// first call, and the handle from then on.
    fn append_text(&self, array: &Value, depth: usize, element: &Value) -> Result<Value>;
}

/// One per thread.
#[derive(Default)]
pub struct Runtime {
    pub host: OnceCell<Box<dyn Host>>,
    pub stores: OnceCell<Box<dyn Stores>>,
    /// Each value from `--slurpfile` and its kin, unpacked once for all the places that use it.
    pub(super) unpacked: RefCell<Vec<(Packed, Value)>>,
    /// What `input_filename` gives.
    pub source_name: RefCell<Value>,
    /// The comparisons of a gate that have been evaluated, by their position in its program's list.
    pub compared: RefCell<Vec<usize>>,
    pub(super) environment: OnceCell<Value>,
    pub(super) patterns: RefCell<Patterns>,
    cancelled: Arc<AtomicBool>,
    timeout: Option<Duration>,
    watch: Cell<Watch>,
    memory: RefCell<MemoryGauge>,
    /// The calls of [`Runtime::tick`] in this message, and those left over since the last check before it.
    ticks: Cell<u64>,
}

impl Runtime {
    pub fn new(timeout: Option<Duration>, cancelled: Arc<AtomicBool>) -> Runtime {
        Runtime { timeout, cancelled, ..Runtime::default() }
    }

    /// Starts the limits of one message.
    #[inline]
    pub fn start_message(&self) {
        // Ticks since the last check carry over, or a stream of short messages would never be checked.
        self.ticks.set(self.ticks.get() % TICKS_PER_CHECK);
        if self.timeout.is_some() {
            self.watch.set(Watch::starting(self.timeout));
            return self.resume();
        }
        // The same, but with no room for a deadline to copy for each message.
        self.watch.set(Watch::Untimed);
        Watch::Untimed.impose();
    }

    /// Puts this message's deadline in force for operations on values. Those read it from the thread, where another
    /// stage's program may have set its own.
    #[inline]
    pub(super) fn resume(&self) {
        self.watch.get().impose();
    }

    pub(super) fn unpack(&self, packed: &Packed) -> Value {
        let mut unpacked = self.unpacked.borrow_mut();
        let known =
            unpacked.iter().find(|(known, _)| known.identity() == packed.identity()).map(|(_, value)| value.clone());
        known.unwrap_or_else(|| unpacked.push_mut((packed.clone(), packed.unpack())).1.clone())
    }

    pub(super) fn has_timeout(&self) -> bool {
        self.timeout.is_some()
    }

    /// Called by everything that loops, so that no program outlasts its timeout, the memory or the run.
    #[inline]
    pub fn tick(&self) -> Result<()> {
        self.ticks.set(self.ticks.get() + 1);
        if self.ticks.get().is_multiple_of(TICKS_PER_CHECK) { self.check() } else { Ok(()) }
    }

    #[cold]
    fn check(&self) -> Result<()> {
        if self.cancelled.load(Ordering::Relaxed) {
            return Err(Cause::Cancelled.into());
        }
        self.watch.get().check_time()?;
        if self.ticks.get().is_multiple_of(TICKS_PER_MEMORY_CHECK) {
            self.memory.borrow_mut().check(self.ticks.get() == TICKS_PER_MEMORY_CHECK)?;
        }
        Ok(())
    }

    /// Called on each step of a recursion.
    #[inline]
    pub fn enter(&self) -> Result<()> {
        budget::check_stack(0)?;
        self.tick()
    }

    /// [`Runtime::enter`] for a function that takes filters, on jaq-core. A filter holds on to its caller's bindings,
    /// filters included, so they form a chain that grows even through tail calls. jaq-core drops the chain
    /// recursively, so the stack must have room for that.
    pub fn enter_with_filters(&self, chained_bindings: usize) -> Result<()> {
        const STACK_PER_BINDING: usize = if cfg!(debug_assertions) { 512 } else { 128 };
        budget::check_stack(chained_bindings * STACK_PER_BINDING)?;
        self.tick()
    }
}
