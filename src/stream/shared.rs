//! What all threads of a run share.

use std::rc::Rc;
use std::sync::{Arc, Mutex};

use super::ordered::Ordered;
use super::outcome::Outcome;
use super::settings::Settings;
use super::sink::Sink;
use super::transaction::{Transaction, Turn};
use crate::program::Runtime;
use crate::stage::Stage;

pub type Stages = Arc<dyn AsRef<[Stage]> + Send + Sync>;

pub struct Shared {
    pub stages: Stages,
    pub settings: Arc<Settings>,
    pub ordered: Arc<Ordered>,
    pub sink: Arc<Mutex<Sink>>,
}

impl Shared {
    pub fn stages(&self) -> &[Stage] {
        (*self.stages).as_ref()
    }

    pub fn runtime(&self) -> Rc<Runtime> {
        Rc::new(Runtime::new(self.settings.timeout, self.settings.cancelled.clone()))
    }

    pub fn transaction(&self, turn: Turn, outcome: Outcome) -> Transaction {
        Transaction::new(&self.settings, &self.sink, turn, outcome)
    }
}
