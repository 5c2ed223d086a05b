//! Azure's output stages: what of a message they send, alone or in batches.

use foldhash::HashMap;
use jiff::SignedDuration;

use super::{envelope, settings};
use crate::definition::{Finding, Node};
use crate::stage::{Barrier, Gatherer, Group, Place};
use crate::value::{Array, Error, Result, Value};

/// The `path` of a `format` or a `batch`.
pub struct Sent(Place);

impl Sent {
    pub fn read(node: &Node) -> Result<Sent, Finding> {
        let usual = || settings::place_of_key("payload", node);
        node.get("path").map_or_else(usual, |path| settings::place(&path)).map(Sent)
    }

    pub fn of(&self, message: &Value) -> Result<Value> {
        self.0.find(message).ok_or_else(|| Error::new(format!("the message has no {} to send", self.0)))
    }
}

pub struct OutputBatch {
    sent: Sent,
    time: SignedDuration,
}

impl OutputBatch {
    pub fn read(node: &Node) -> Result<OutputBatch, Finding> {
        let time = node.get("time").map(|time| settings::duration(&time, "a batch's time")).transpose()?;
        Ok(OutputBatch { sent: Sent::read(node)?, time: time.unwrap_or(SignedDuration::from_mins(1)) })
    }
}

/// A batch that is still being filled.
struct OpenBatch {
    group: u64,
    /// Which span of the batch's time it belongs to.
    period: Option<i128>,
    values: Vec<Value>,
}

struct Batches<'a> {
    batch: &'a OutputBatch,
    /// By partition.
    open: HashMap<String, OpenBatch>,
    groups: u64,
}

impl Barrier for OutputBatch {
    fn start(&self) -> Box<dyn Gatherer + '_> {
        Box::new(Batches { batch: self, open: HashMap::default(), groups: 0 })
    }
}

impl Gatherer for Batches<'_> {
    /// Azure batches by its clock, so a message that is late or has no time joins the open batch.
    fn add(&mut self, message: Value, closed: &mut Vec<Group>) -> Result<u64> {
        let (value, partition) = (self.batch.sent.of(&message)?, envelope::partition(&message));
        let period =
            envelope::timestamp(&message).map(|time| time.as_nanosecond().div_euclid(self.batch.time.as_nanos()));
        if self.open.get(&partition).is_some_and(|open| period > open.period) {
            closed.extend(self.open.remove(&partition).map(|open| (open.group, open.values.into())));
        }
        self.groups += 1;
        let open = self.open.entry(partition).or_insert(OpenBatch { group: self.groups, period, values: Vec::new() });
        Array::push(&mut open.values, envelope::detached(value))?;
        Ok(open.group)
    }

    fn finish(&mut self, closed: &mut Vec<Group>) {
        let mut left = Vec::from_iter(std::mem::take(&mut self.open).into_values());
        left.sort_by_key(|open| open.group);
        closed.extend(left.into_iter().map(|open| (open.group, open.values.into())));
    }
}
