//! The start of the input, as lines of JSON whatever its format.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::cli::hints::advice_on_malformed;
use crate::format::Fragment;
use crate::stream::{self, Input, Notice, Origin, Reporter, Settings, Survey};
use crate::value::print::{self, Style};
use crate::value::{Object, Value};

/// A message counts as at least this many bytes, since running a program on it costs something however small it is.
const SMALLEST_MESSAGE: usize = 100;
const MOST_FAULTS: usize = 200;

#[derive(Clone, Default)]
pub struct Sample {
    /// One message to a line.
    pub text: Vec<u8>,
    /// For each message, where its line ends and where it came from.
    messages: Vec<(usize, Origin)>,
    /// The first of what could not be read, each with its hint, and how much there is in all.
    pub faults: Vec<(String, Option<&'static str>)>,
    pub fault_count: u64,
    pub extent: Extent,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Extent {
    #[default]
    Growing,
    Whole,
    FirstMessages,
    /// The last message is only the start of a large document.
    PartOfDocument,
}

impl Sample {
    pub fn count(&self) -> usize {
        self.messages.len()
    }

    pub fn message(&self, position: usize) -> Option<(&[u8], &Origin)> {
        let (end, origin) = self.messages.get(position)?;
        let start = position.checked_sub(1).map_or(0, |before| self.messages[before].0);
        Some((&self.text[start..end - 1], origin))
    }

    fn is_full(&self, size: usize) -> bool {
        self.text.len().max(self.count() * SMALLEST_MESSAGE) >= size
    }

    fn push(&mut self, line: &[u8], origin: Origin) {
        self.text.extend_from_slice(line);
        self.text.push(b'\n');
        self.messages.push((self.text.len(), origin));
    }
}

/// Those who use the sample keep a snapshot, so it is copied if it grows meanwhile.
#[derive(Clone)]
pub struct Sampler {
    latest: Arc<Mutex<Arc<Sample>>>,
    on_change: Arc<dyn Fn() + Send + Sync>,
}

impl Sampler {
    pub fn new(on_change: impl Fn() + Send + Sync + 'static) -> Sampler {
        Sampler { latest: Arc::default(), on_change: Arc::new(on_change) }
    }

    fn lock(&self) -> MutexGuard<'_, Arc<Sample>> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn snapshot(&self) -> Arc<Sample> {
        self.lock().clone()
    }

    fn change<T>(&self, change: impl FnOnce(&mut Sample) -> T) -> T {
        let changed = change(Arc::make_mut(&mut self.lock()));
        (self.on_change)();
        changed
    }

    /// Reads until the input ends or the sample has `size` bytes.
    pub fn read(self, inputs: Vec<Input>, settings: Settings, size: usize) {
        let (mut document, mut extent) = (None::<GatheredDocument>, Extent::Whole);
        stream::survey(
            ChunkSample::default(),
            inputs,
            settings,
            Box::new(self.clone()),
            |ChunkSample { messages, fragment }| {
                self.change(|sample| {
                    for (line, origin) in (0..messages.count()).filter_map(|position| messages.message(position)) {
                        let is_new = fragment.as_ref().is_none_or(|fragment| fragment.is_first);
                        if is_new && sample.is_full(size) {
                            extent = Extent::FirstMessages;
                            return false;
                        }
                        let Some(fragment) = &fragment else {
                            sample.push(line, origin.clone());
                            continue;
                        };
                        document.take_if(|_| is_new);
                        let gathered = document.get_or_insert_with(|| GatheredDocument {
                            origin: origin.clone(),
                            size: 0,
                            value: None,
                        });
                        gathered.add(line, &fragment.bulk.keys);
                        if fragment.is_last || sample.text.len() + gathered.size >= size {
                            sample.push(
                                gathered.value.take().unwrap_or_default().to_string().as_bytes(),
                                gathered.origin.clone(),
                            );
                            extent = if fragment.is_last { extent } else { Extent::PartOfDocument };
                            return fragment.is_last;
                        }
                    }
                    // Input in another format gives nothing but faults, however much of it is read.
                    if sample.fault_count as usize * SMALLEST_MESSAGE >= size {
                        extent = Extent::FirstMessages;
                    }
                    extent == Extent::Whole
                })
            },
        );
        self.change(|sample| sample.extent = extent);
    }
}

/// The fragments of a large document so far.
struct GatheredDocument {
    origin: Origin,
    size: usize,
    value: Option<Value>,
}

impl GatheredDocument {
    fn add(&mut self, fragment: &[u8], keys: &[String]) {
        let later = Value::parse(fragment).unwrap_or_default();
        self.size += fragment.len();
        self.value = self.value.take().and_then(|earlier| joined(&earlier, &later, keys)).or(Some(later));
    }
}

/// Both documents as one, in which the containers at `keys` are put end to end.
fn joined(earlier: &Value, later: &Value, keys: &[String]) -> Option<Value> {
    if let Some(elements) = earlier.elements() {
        return Some(elements.chain(later.elements()?).collect());
    }
    let inner = match keys {
        [] => None,
        [key, deeper @ ..] => Some((key.as_str().into(), joined(&earlier.get(key)?, &later.get(key)?, deeper)?)),
    };
    Some(Object::from_iter(earlier.members()?.chain(later.members()?).chain(inner)).into())
}

/// The messages of one chunk.
#[derive(Clone, Default)]
struct ChunkSample {
    messages: Sample,
    fragment: Option<Fragment>,
}

impl Survey for ChunkSample {
    fn add(&mut self, message: &Value, fragment: Option<&Fragment>, origin: impl FnOnce() -> Origin) {
        let mut line = Vec::new();
        if print::write(message, Style::default(), &mut line).is_ok() {
            self.messages.push(&line, origin());
        }
        self.fragment = fragment.cloned();
    }
}

impl Reporter for Sampler {
    fn wants(&mut self, notice: &Notice) -> bool {
        matches!(notice, Notice::Failed(_) | Notice::Trouble(_))
    }

    fn show(&mut self, notice: Notice) {
        let fault = match notice {
            Notice::Failed(failure) => (format!("{}: {}", failure.origin, failure.text), advice_on_malformed(failure)),
            Notice::Trouble(reason) => (reason.into(), None),
            _ => return,
        };
        self.change(|sample| {
            sample.fault_count += 1;
            sample.faults.extend((sample.faults.len() < MOST_FAULTS).then_some(fault));
        });
    }
}
