//! `--batch` and `-s`.

use super::{Barrier, Gatherer, Group};
use crate::value::{Arithmetic, Array, Result, Value};

#[derive(Clone, Copy)]
pub enum Batch {
    Of(usize),
    /// One array of all messages, even of none.
    All,
    /// One string of all lines.
    Text,
}

struct Batching {
    batch: Batch,
    number: u64,
    gathered: Value,
}

impl Barrier for Batch {
    fn batch(&self) -> Option<Batch> {
        Some(*self)
    }

    fn start(&self) -> Box<dyn Gatherer> {
        let gathered = if matches!(self, Batch::Text) { "".into() } else { Vec::new().into() };
        Box::new(Batching { batch: *self, number: 0, gathered })
    }
}

impl Gatherer for Batching {
    fn add(&mut self, message: Value, closed: &mut Vec<Group>) -> Result<u64> {
        let number = self.number;
        let Some(elements) = self.gathered.array_mut() else {
            self.gathered = Arithmetic::Add.apply(std::mem::take(&mut self.gathered), &message)?;
            return Ok(number);
        };
        Array::reserve(elements, 1)?;
        elements.push(message);
        if matches!(self.batch, Batch::Of(size) if size == elements.len()) {
            self.finish(closed);
        }
        Ok(number)
    }

    fn finish(&mut self, closed: &mut Vec<Group>) {
        if !matches!(self.batch, Batch::Of(_)) || self.gathered.count() > Some(0) {
            closed.push((self.number, std::mem::replace(&mut self.gathered, Vec::new().into())));
            self.number += 1;
        }
    }
}
