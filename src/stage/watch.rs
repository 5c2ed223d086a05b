//! Evidence for hints and gates: which of a stage's paths no message had, and what the messages looked like.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use crate::program::{Path, Runtime, Segment};
use crate::value::{Object, Value, print};

/// A message of up to this size is kept whole as a sample.
const SAMPLE_SIZE: usize = 128 << 10;
const EARLY_SAMPLES: usize = 8;

#[derive(Default)]
pub struct Watch {
    /// Each with whether any message has had it.
    paths: Vec<(Path, AtomicBool)>,
    /// The paths that a gate compares by order, each with whether any message has had it and whether it has been compared.
    compared: Vec<(Vec<Segment>, AtomicBool, AtomicBool)>,
    /// Whether samples are wanted even if every path is there.
    needs_samples: bool,
    is_satisfied: AtomicBool,
    samples: Mutex<Vec<String>>,
    sample_count: AtomicUsize,
}

impl Watch {
    pub fn new(paths: Vec<Path>, needs_samples: bool, compared: Vec<Vec<Segment>>) -> Watch {
        Watch {
            compared: compared.into_iter().map(|path| (path, false.into(), false.into())).collect(),
            needs_samples,
            paths: paths.into_iter().map(|path| (path, AtomicBool::new(false))).collect(),
            ..Watch::default()
        }
    }

    /// Whether it has no more use for messages.
    #[inline]
    pub fn is_satisfied(&self) -> bool {
        self.is_satisfied.load(Relaxed)
    }

    /// Costs one load once every path has been seen, which is usually at the first message.
    /// `number` counts the messages that this thread has shown.
    #[inline]
    pub fn observe(&self, message: &Value, number: u64) {
        if !self.is_satisfied() {
            message.unobserved(|| self.look(message, number));
        }
    }

    #[inline(never)]
    fn look(&self, message: &Value, number: u64) {
        let mut is_satisfied = !self.needs_samples || number as usize > EARLY_SAMPLES;
        let compared = self.compared.iter().map(|(segments, seen, _)| (segments, seen));
        let paths = self.paths.iter().map(|(path, seen)| (&path.segments, seen)).chain(compared);
        for (segments, seen) in paths.filter(|(_, seen)| !seen.load(Relaxed)) {
            match Path::find(segments, message, &mut |_| true) {
                true => seen.store(true, Relaxed),
                false => is_satisfied = false,
            }
        }
        if is_satisfied {
            self.is_satisfied.store(true, Relaxed);
        } else if (number as usize <= EARLY_SAMPLES || number.is_power_of_two())
            && self.sample_count.fetch_add(1, Relaxed) < 3 * EARLY_SAMPLES
        {
            self.samples.lock().unwrap_or_else(PoisonError::into_inner).push(sample(message));
        }
    }

    /// Takes what the stage's program has left in [`Runtime::compared`].
    #[inline]
    pub fn note_comparisons(&self, runtime: &Runtime) {
        if !self.compared.is_empty() {
            let flags = runtime
                .compared
                .borrow_mut()
                .drain(..)
                .map(|number| &self.compared[number].2)
                .collect::<smallvec::SmallVec<[_; 8]>>();
            flags.into_iter().filter(|flag| !flag.load(Relaxed)).for_each(|flag| flag.store(true, Relaxed));
        }
    }

    /// The paths that a gate has compared, though no message has had them.
    pub fn compared_in_vain(&self) -> impl Iterator<Item = &[Segment]> {
        let is_vain =
            |(_, seen, compared): &&(_, AtomicBool, AtomicBool)| compared.load(Relaxed) && !seen.load(Relaxed);
        self.compared.iter().filter(is_vain).map(|(segments, ..)| &segments[..])
    }

    pub fn unseen(&self) -> Vec<&Path> {
        self.paths.iter().filter(|(_, seen)| !seen.load(Relaxed)).map(|(path, _)| path).collect()
    }

    pub fn samples(&self) -> Vec<Value> {
        let samples = self.samples.lock().unwrap_or_else(PoisonError::into_inner);
        samples.iter().filter_map(|json| Value::parse(json.as_bytes()).ok()).collect()
    }
}

/// A message as JSON that can cross threads. A large one keeps its shape, with less of each part.
pub fn sample(message: &Value) -> String {
    fn thinned(value: &Value, budget: &mut usize) -> Value {
        *budget = budget.saturating_sub(1);
        let value = &value.completed().unwrap_or_else(|| value.clone());
        match (value.elements(), value.members(), value.as_str()) {
            _ if *budget == 0 => Value::Null,
            (Some(elements), ..) => elements.take(3).map(|element| thinned(&element, budget)).collect(),
            (_, Some(members), _) => {
                members.take(64).map(|(key, member)| (key, thinned(&member, budget))).collect::<Object>().into()
            }
            (.., Some(text)) => text[..text.floor_char_boundary(256)].into(),
            _ => value.clone(),
        }
    }
    let whole = print::abbreviated(message, SAMPLE_SIZE);
    if whole.len() + 8 < SAMPLE_SIZE { whole } else { thinned(message, &mut 1000).to_string() }
}
