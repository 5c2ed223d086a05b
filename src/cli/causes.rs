//! Failures, counted by their cause.

use super::hints::{Hint, Hints};
use crate::program::syntax::Span;
use crate::stream::{Failure, Signature};

/// How often a cause is shown, and looked into for a hint, before it is only counted.
pub const SHOWN_PER_CAUSE: u64 = 3;
/// Failures of further causes are counted together.
const MOST_CAUSES: usize = 20;

pub struct Cause {
    signature: Signature,
    /// The title and the site of its first failure.
    pub title: String,
    pub site: Option<Span>,
    pub hints: Vec<Hint>,
    /// A failed batch is one failure of many messages.
    pub failures: u64,
    pub messages: u64,
}

#[derive(Default)]
pub struct Causes {
    /// In order of appearance.
    pub known: Vec<Cause>,
    /// The messages that failed for any other cause.
    pub others: u64,
}

impl Causes {
    /// How often the cause of `failure` has come so far, or `None` if there is no room to count it.
    pub fn failures_like(&self, failure: &Failure) -> Option<u64> {
        let signature = failure.signature();
        let known = self.known.iter().find(|cause| cause.signature == signature);
        known.map(|cause| cause.failures).or((self.known.len() < MOST_CAUSES).then_some(0))
    }

    /// Counts a failure, and returns its hint if it is among the first of its cause.
    pub fn add(&mut self, failure: &Failure, title: impl FnOnce() -> String, hints: &Hints) -> Option<Hint> {
        let signature = failure.signature();
        let cause = match self.known.iter().position(|cause| cause.signature == signature) {
            Some(position) => &mut self.known[position],
            None if self.known.len() == MOST_CAUSES => {
                self.others += failure.messages;
                return None;
            }
            None => {
                let (title, site) = (title(), failure.site.clone());
                self.known.push_mut(Cause { signature, title, site, hints: Vec::new(), failures: 0, messages: 0 })
            }
        };
        cause.failures += 1;
        cause.messages += failure.messages;
        let hint = (cause.failures <= SHOWN_PER_CAUSE).then(|| hints.on_failure(failure)).flatten()?;
        if !cause.hints.iter().any(|given| given.is_like(&hint)) {
            cause.hints.push(hint.clone());
        }
        Some(hint)
    }
}
