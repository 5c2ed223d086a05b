//! The time and the memory that one operation on values may take.
//!
//! A loop in a program is checked between its rounds, but a single `sort`, `==` or `explode` can outlast
//! the timeout or ask for more memory than there is, and a failed allocation ends the process.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::{Duration, Instant};

use super::{Error, Kind, MAX_ARRAY_LENGTH, MAX_STRING_LENGTH, Result, Value};

/// The stack of a thread that runs programs. Only the part that is used takes memory.
pub const STACK_SIZE: usize = 256 << 20;
/// What a recursion must leave, since the deepest call may still print a value of the deepest nesting.
const STACK_RESERVE: usize = 16 << 20;

const STEPS_PER_CHECK: u32 = 1024;
/// Fewer bytes than this are left to the checks between the rounds of a loop.
const LARGE: usize = 16 << 10;
/// The allocator's word that it has room is trusted for this long,
const TRUST: Duration = Duration::from_millis(1);
/// and it is asked for this much more than is needed, which cannot be filled in that time.
const MARGIN: usize = 16 << 20;

#[derive(Clone, Copy)]
pub struct Deadline {
    moment: Instant,
    timeout: Duration,
}

#[derive(Clone, Copy, Default)]
pub enum Watch {
    /// No program has run on this thread, so its stack may be small.
    #[default]
    Idle,
    Untimed,
    Until(Deadline),
}

thread_local! {
    static WATCH: Cell<Watch> = const { Cell::new(Watch::Idle) };
    static STEPS: Cell<u32> = const { Cell::new(0) };
    static IS_INTERRUPTIBLE: Cell<bool> = const { Cell::new(false) };
    /// When the allocator last had room, and for how many bytes.
    static VOUCHED: Cell<Option<(Instant, usize)>> = const { Cell::new(None) };
}

impl Watch {
    /// The limits of a message that starts now.
    #[inline]
    pub fn starting(timeout: Option<Duration>) -> Watch {
        let deadline = |timeout| Some(Deadline { moment: Instant::now().checked_add(timeout)?, timeout });
        timeout.and_then(deadline).map_or(Watch::Untimed, Watch::Until)
    }

    /// Holds the operations on this thread to these limits.
    #[inline]
    pub fn impose(self) {
        WATCH.set(self);
    }

    pub fn check_time(self) -> Result<()> {
        match self {
            Watch::Until(Deadline { moment, timeout }) if Instant::now() > moment => Err(timed_out(timeout)),
            _ => Ok(()),
        }
    }
}

pub fn timed_out(timeout: Duration) -> Error {
    Error::limit(format!("the program ran for longer than --timeout {}", timeout.as_secs_f64()))
}

pub fn is_timed() -> bool {
    matches!(WATCH.get(), Watch::Until(_))
}

pub fn check_time() -> Result<()> {
    WATCH.get().check_time()
}

/// Fails unless the stack has `needed` bytes besides its reserve.
#[inline]
pub fn check_stack(needed: usize) -> Result<()> {
    if stacker::remaining_stack().is_some_and(|remaining| remaining < STACK_RESERVE + needed) {
        return Err(Error::limit(format!(
            "the recursion is deeper than the limit of {} MB of stack",
            STACK_SIZE >> 20
        )));
    }
    Ok(())
}

#[inline(always)]
fn is_due() -> bool {
    STEPS.set(STEPS.get().wrapping_add(1));
    STEPS.get().is_multiple_of(STEPS_PER_CHECK)
}

#[cold]
fn check() -> Result<()> {
    match WATCH.get() {
        Watch::Idle => Ok(()),
        watch => check_stack(0).and_then(|()| watch.check_time()),
    }
}

/// Counts one round or level of an operation whose work is not bounded by the memory that its operands take.
#[inline]
pub fn step() -> Result<()> {
    if is_due() { check() } else { Ok(()) }
}

/// Called before work that reads `bytes` and cannot be stopped.
#[inline]
pub fn spend(bytes: usize) -> Result<()> {
    if bytes < LARGE { Ok(()) } else { check_time() }
}

struct Interruption;

/// [`step`] for comparisons, which cannot fail. Inside [`interruptible`] they leave by unwinding, which is
/// also the only way out of the standard library's sorts.
#[inline(always)]
pub fn step_or_unwind() {
    #[cold]
    fn unwind_if_over() {
        if IS_INTERRUPTIBLE.get() && check().is_err() {
            resume_unwind(Box::new(Interruption));
        }
    }
    if is_due() {
        unwind_if_over();
    }
}

/// Runs `work`, which compares values and changes nothing that outlives it, until it ends or passes a limit.
#[inline]
pub fn interruptible<T>(work: impl FnOnce() -> T) -> Result<T> {
    let outer = IS_INTERRUPTIBLE.replace(true);
    let outcome = catch_unwind(AssertUnwindSafe(work));
    IS_INTERRUPTIBLE.set(outer);
    outcome.map_err(|payload| match payload.is::<Interruption>() {
        true => check_time().and(check_stack(STACK_SIZE)).err().unwrap_or_else(|| Error::out_of_memory(())),
        false => resume_unwind(payload),
    })
}

/// Called before work that allocates and fills `bytes`. Fails if there is no room or no time for it.
#[inline]
pub fn claim(bytes: usize) -> Result<()> {
    if bytes < LARGE { Ok(()) } else { claim_large(bytes) }
}

#[cold]
fn claim_large(bytes: usize) -> Result<()> {
    check_time()?;
    if VOUCHED.get().is_some_and(|(moment, vouched)| bytes <= vouched && moment.elapsed() < TRUST) {
        return Ok(());
    }
    // Under `ulimit -v` only the allocator knows what is left. Memory that is never touched costs nothing.
    let mut trial = Vec::<u8>::new();
    std::hint::black_box(&mut trial).try_reserve_exact(bytes.saturating_add(MARGIN)).map_err(Error::out_of_memory)?;
    drop(trial);
    VOUCHED.set(Some((Instant::now(), bytes + MARGIN / 2)));
    Ok(())
}

/// [`claim`] for a new string.
#[inline]
pub fn claim_text(length: usize) -> Result<()> {
    if length > MAX_STRING_LENGTH { Err(Error::string_too_long()) } else { claim(length) }
}

/// [`claim`] for a new array.
#[inline]
pub fn claim_elements(count: usize) -> Result<()> {
    if count > MAX_ARRAY_LENGTH { Err(Error::array_too_long()) } else { claim(count * size_of::<Value>()) }
}

impl Value {
    /// [`claim`]s `each` bytes for every element, member or byte of this value.
    #[inline(always)]
    pub fn claim(&self, each: usize) -> Result<()> {
        let is_large = match self {
            Value::String(text) => text.len() >= LARGE / 16,
            Value::Array(array) => array.elements.len() >= LARGE / 64,
            Value::Object(object) => object.members.len() >= LARGE / 64,
            Value::Span(_, node, document) => document.range_of(*node).len() >= LARGE,
            _ => false,
        };
        if is_large { self.claim_large(each) } else { Ok(()) }
    }

    #[cold]
    fn claim_large(&self, each: usize) -> Result<()> {
        let count = match self {
            Value::String(text) => text.len(),
            Value::Span(tag, node, document) if tag.kind() < Kind::Array => document.range_of(*node).len(),
            _ => self.count().unwrap_or_default(),
        };
        claim(count.saturating_mul(each))
    }

    /// [`claim`]s the copy that writing to this array or object will make, unless it is built and not shared.
    #[inline(always)]
    pub fn claim_for_writing(&self) -> Result<()> {
        match self {
            Value::Array(array) if std::rc::Rc::strong_count(array) == 1 && array.elements.is_own() => Ok(()),
            Value::Object(object) if std::rc::Rc::strong_count(object) == 1 => Ok(()),
            _ => self.claim(4 * size_of::<Value>()),
        }
    }
}
