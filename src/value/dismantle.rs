//! Dropping values, which a program can nest deeper than any stack, even when no memory is left for a new one.

use std::cell::Cell;
use std::rc::Rc;

use super::array::Storage;
use super::{Array, Object, Value};

/// Recursion is quicker, so the first levels are dropped by it.
const RECURSIVE_LEVELS: u32 = 100;

thread_local!(static LEVEL: Cell<u32> = const { Cell::new(0) });

impl Drop for Array {
    fn drop(&mut self) {
        // The whole of a slice is an array of its own, and is dropped as one.
        if let Storage::Own(elements) = &mut self.elements
            && elements.iter().any(Value::holds_values)
        {
            recursively(|| elements.clear()).unwrap_or_else(|| in_a_loop(std::mem::take(elements)));
        }
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        if self.members.iter().any(|(_, value)| value.holds_values()) {
            recursively(|| self.members.clear())
                .unwrap_or_else(|| in_a_loop(self.members.drain(..).map(|(_, value)| value).collect()));
        }
    }
}

/// `None` if the recursion is too deep for `clear` to run.
#[inline(always)]
fn recursively(clear: impl FnOnce()) -> Option<()> {
    let level = Some(LEVEL.get()).filter(|&level| level < RECURSIVE_LEVELS)?;
    LEVEL.set(level + 1);
    clear();
    LEVEL.set(level);
    Some(())
}

#[cold]
fn in_a_loop(mut pending: Vec<Value>) {
    while let Some(mut value) = pending.pop() {
        match &mut value {
            Value::Array(array) => match Rc::get_mut(array).map(|array| &mut array.elements) {
                Some(Storage::Own(elements)) => pending.append(elements),
                Some(Storage::Slice(slice)) => pending.push(std::mem::take(&mut slice.whole)),
                None => {}
            },
            Value::Object(object) => {
                let members = Rc::get_mut(object).into_iter().flat_map(|object| object.members.drain(..));
                pending.extend(members.map(|(_, member)| member));
            }
            _ => {}
        }
    }
}
