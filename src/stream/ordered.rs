//! The driver: any thread takes the next chunk and works on it, and the outcomes are taken out in input order.
//!
//! One thread at a time holds the *turn*, which is the right to take outcomes out. It may keep the turn for as
//! long as it has state that cannot cross threads, as a program that reads `inputs` has, and then works on chunks
//! itself whenever the next outcome is not ready. With one thread, the same code runs with no one to wait for.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::outcome::Outcome;
use super::source::{Inputs, Job, Next};

/// How often a thread looks for a change before it sleeps: for about as long as it would take to wake it.
const LOOKS_BEFORE_SLEEP: usize = 1000;

/// The number of a chunk.
pub type Ticket = u64;

pub trait Work {
    /// The job that this thread reuses.
    fn job(&mut self) -> &mut Job;

    /// Fills `outcome` from the job. With a ticket, the work may [wait for its turn](Ordered::has_turn).
    fn work(&mut self, outcome: Outcome, ticket: Option<Ticket>) -> Outcome;
}

/// Starts the other threads, and says how many there now are in all.
pub type Recruit = Box<dyn FnOnce() -> usize + Send>;

pub struct Ordered {
    state: Mutex<State>,
    changed: Condvar,
    /// Counts the changes of the state, for threads that wait without sleeping.
    changes: AtomicU64,
}

struct State {
    /// `None` while a thread is reading from them, and after their end.
    inputs: Option<Box<Inputs>>,
    has_ended: bool,
    recruit: Option<Recruit>,
    /// The ticket of the first of `under_way`.
    next: Ticket,
    /// A place for the outcome of each chunk that has been started. There are at most `window`, which bounds the memory.
    under_way: VecDeque<Option<Outcome>>,
    window: usize,
    is_turn_held: bool,
    sleepers: usize,
    spare: Vec<Outcome>,
}

type Guard<'a> = MutexGuard<'a, State>;

/// A panic ends the process, so no lock is ever found poisoned.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl State {
    fn can_start(&self) -> bool {
        self.inputs.is_some() && self.under_way.len() < self.window
    }

    fn take_ready(&mut self) -> Option<Outcome> {
        let outcome = self.under_way.pop_front_if(|outcome| outcome.is_some())?;
        self.next += 1;
        outcome
    }
}

impl Ordered {
    /// If `is_turn_held`, the calling thread has the turn for the whole run.
    pub fn new(inputs: Inputs, recruit: Recruit, is_turn_held: bool) -> Ordered {
        let state = State {
            inputs: Some(Box::new(inputs)),
            has_ended: false,
            recruit: Some(recruit),
            next: 0,
            under_way: VecDeque::new(),
            window: 1,
            is_turn_held,
            sleepers: 0,
            spare: Vec::new(),
        };
        Ordered { state: Mutex::new(state), changed: Condvar::new(), changes: AtomicU64::new(0) }
    }

    fn sleep<'a>(&'a self, state: Guard<'a>) -> Guard<'a> {
        let seen = self.changes.load(Relaxed);
        let is_unchanged = || self.changes.load(Relaxed) == seen;
        drop(state);
        (0..LOOKS_BEFORE_SLEEP).take_while(|_| is_unchanged()).for_each(|_| std::hint::spin_loop());
        let mut state = lock(&self.state);
        if !is_unchanged() {
            return state;
        }
        state.sleepers += 1;
        state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
        state.sleepers -= 1;
        state
    }

    /// Waking no one would still cost a system call.
    fn wake(&self, state: &State) {
        self.changes.fetch_add(1, Relaxed);
        if state.sleepers > 0 {
            self.changed.notify_all();
        }
    }

    /// Works on chunks until there are no more. Whenever the next outcome is ready and no thread has the turn,
    /// takes the turn and gives the outcome to `take`.
    pub fn serve<W: Work>(&self, worker: &mut W, mut take: impl FnMut(&mut Outcome, &mut W)) {
        let mut state = lock(&self.state);
        while !state.has_ended {
            if !state.can_start() {
                state = self.sleep(state);
                continue;
            }
            (state, _) = self.work_on_next(state, worker, true, true);
            while !state.is_turn_held
                && let Some(mut outcome) = state.take_ready()
            {
                state.is_turn_held = true;
                self.wake(&state);
                drop(state);
                take(&mut outcome, worker);
                state = lock(&self.state);
                state.is_turn_held = false;
                state.spare.push(outcome);
                self.wake(&state);
            }
        }
    }

    /// For the thread that has the turn: replaces `outcome` with the next. Returns false at the end.
    pub fn pull(&self, worker: &mut impl Work, outcome: &mut Outcome) -> bool {
        let (mut state, mut is_dry) = (lock(&self.state), false);
        loop {
            if let Some(next) = state.take_ready() {
                state.spare.push(std::mem::replace(outcome, next));
                self.wake(&state);
                return true;
            }
            // Waiting for a pipe must not hold up an outcome that is under way.
            let may_wait = state.under_way.is_empty();
            if state.has_ended && may_wait {
                return false;
            } else if state.can_start() && (may_wait || !is_dry) {
                (state, is_dry) = self.work_on_next(state, worker, may_wait, false);
            } else {
                state = self.sleep(state);
            }
        }
    }

    /// Also says whether there was no chunk without waiting.
    fn work_on_next<'a>(
        &'a self,
        mut state: Guard<'a>,
        worker: &mut impl Work,
        may_wait: bool,
        may_await_turn: bool,
    ) -> (Guard<'a>, bool) {
        let Some(mut inputs) = state.inputs.take() else { return (state, false) };
        drop(state);
        let next = inputs.next(worker.job(), may_wait);
        state = lock(&self.state);
        state.has_ended |= next == Next::End;
        state.inputs = Some(inputs).filter(|_| !state.has_ended);
        self.wake(&state);
        if next != Next::Ready {
            return (state, next == Next::NotYet);
        }
        let (ticket, job) = (state.next + state.under_way.len() as u64, worker.job());
        state.under_way.push_back(None);
        // Less input than this is done before a thread could start.
        let is_large =
            job.progress.max(job.offset + job.chunk.length as u64) > job.source.format.chunk_size() as u64 / 4;
        if let Some(recruit) = state.recruit.take_if(|_| is_large) {
            state.window = 2 * recruit() + 2;
        }
        let mut outcome = state.spare.pop().unwrap_or_default();
        drop(state);
        outcome.clear();
        let outcome = worker.work(outcome, may_await_turn.then_some(ticket));
        state = lock(&self.state);
        let place = (ticket - state.next) as usize;
        state.under_way[place] = Some(outcome);
        self.wake(&state);
        (state, false)
    }

    /// Whether all outcomes before that of `ticket` have been dealt with, so that its work may write to the sink.
    pub fn has_turn(&self, ticket: Ticket, waits: bool) -> bool {
        let has_turn = |state: &State| state.next == ticket && !state.is_turn_held;
        let mut state = lock(&self.state);
        while waits && !has_turn(&state) {
            state = self.sleep(state);
        }
        has_turn(&state)
    }

    /// Waits until every outcome has been dealt with.
    pub fn await_end(&self) {
        let mut state = lock(&self.state);
        while !state.under_way.is_empty() || state.is_turn_held {
            state = self.sleep(state);
        }
    }

    /// Lets the other threads go, however much input is left.
    pub fn close(&self) {
        let mut state = lock(&self.state);
        (state.has_ended, state.inputs, state.recruit) = (true, None, None);
        self.wake(&state);
    }
}
