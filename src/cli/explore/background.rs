//! A thread that answers only the latest of the questions that it is asked.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::program::STACK_SIZE;

pub type Cancelled = Arc<AtomicBool>;

/// The thread ends when this is dropped.
pub struct Background<Q> {
    questions: Sender<(u64, Q, Cancelled)>,
    /// The number of the latest question, and when it was asked if it is still open.
    latest: u64,
    asked: Option<Instant>,
    cancelled: Cancelled,
}

/// The thread is never joined, since it may be in a read or an operation that cannot be cancelled.
pub fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().stack_size(STACK_SIZE).spawn(work).map(drop)
}

impl<Q: Send + 'static> Background<Q> {
    /// `prepare` makes the function that answers, on the new thread, since values cannot cross threads.
    pub fn start<A: 'static, E: Send + 'static, F: FnMut(Q, Cancelled) -> A>(
        events: &Sender<E>,
        announce: fn(u64, A) -> E,
        prepare: impl FnOnce() -> F + Send + 'static,
    ) -> io::Result<Background<Q>> {
        let ((questions, asked), events) = (mpsc::channel(), events.clone());
        spawn(move || {
            let mut answer = prepare();
            while let Ok(first) = asked.recv() {
                let (number, question, cancelled) = asked.try_iter().last().unwrap_or(first);
                let _ = events.send(announce(number, answer(question, cancelled)));
            }
        })?;
        Ok(Background { questions, latest: 0, asked: None, cancelled: Cancelled::default() })
    }
}

impl<Q> Background<Q> {
    pub fn ask(&mut self, question: Q) {
        self.cancel();
        (self.latest, self.asked, self.cancelled) = (self.latest + 1, Some(Instant::now()), Cancelled::default());
        let _ = self.questions.send((self.latest, question, self.cancelled.clone()));
    }

    /// The answer still comes, with what was found so far.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Whether this is the answer to the latest question. If so, the thread no longer counts as busy.
    pub fn accepts(&mut self, number: u64) -> bool {
        self.asked.take_if(|_| number == self.latest).is_some()
    }

    pub fn busy_for(&self) -> Option<Duration> {
        self.asked.map(|asked| asked.elapsed())
    }
}

impl<Q> Drop for Background<Q> {
    fn drop(&mut self) {
        self.cancel();
    }
}
