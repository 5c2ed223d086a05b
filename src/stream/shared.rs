//! What all threads of a run share.

use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::ordered::Ordered;
use super::outcome::Outcome;
use super::route;
use super::settings::Settings;
use super::sink::Sink;
use super::transaction::{Transaction, Turn};
use crate::format::Bulk;
use crate::program::{Fold, Runtime};
use crate::stage::Stage;
use crate::value::print;

pub type Stages = Arc<dyn AsRef<[Stage]> + Send + Sync>;

pub struct Shared {
    pub stages: Stages,
    pub settings: Arc<Settings>,
    pub ordered: Arc<Ordered>,
    pub sink: Arc<Mutex<Sink>>,
    /// The large document, by the address of its bulk, or else the one batch, whose time is up. Zero for none.
    overdue: AtomicUsize,
}

fn address(document: Option<&Arc<Bulk>>) -> usize {
    document.map_or(1, |bulk| Arc::as_ptr(bulk).addr())
}

impl Shared {
    pub fn new(stages: Stages, settings: Arc<Settings>, ordered: Ordered, sink: Sink) -> Shared {
        Shared { stages, settings, ordered: Arc::new(ordered), sink: Arc::new(Mutex::new(sink)), overdue: 0.into() }
    }

    /// Whether a message that spans many chunks has passed `--timeout`, so that the rest of it need only be read.
    pub fn is_overdue(&self, document: Option<&Arc<Bulk>>) -> bool {
        self.overdue.load(Relaxed) == address(document)
    }

    pub fn set_overdue(&self, document: Option<&Arc<Bulk>>, is_overdue: bool) {
        self.overdue.store(if is_overdue { address(document) } else { 0 }, Relaxed);
    }

    pub fn fold_of(&self, bulk: &Bulk) -> Option<Arc<Fold>> {
        route::fold_of_document(self.stages(), bulk, &self.settings).map(Arc::new)
    }

    pub fn stages(&self) -> &[Stage] {
        (*self.stages).as_ref()
    }

    /// Prepares the calling thread to run programs.
    pub fn runtime(&self) -> Rc<Runtime> {
        print::respell_numbers_in_text(self.settings.respells_numbers);
        Rc::new(Runtime::new(self.settings.timeout, self.settings.cancelled.clone()))
    }

    pub fn transaction(&self, turn: Turn, outcome: Outcome) -> Transaction {
        Transaction::new(&self.settings, &self.sink, turn, outcome)
    }
}
