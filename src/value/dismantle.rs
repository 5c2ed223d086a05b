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
        if let Storage::Own(elements) = &mut self.elements {
            while let Some(element) = elements.pop() {
                discard(element);
            }
        }
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        while let Some((key, value)) = self.members.pop() {
            discard(key);
            discard(value);
        }
    }
}

/// Drops a child, with no call for the usual kinds.
#[inline(always)]
fn discard(value: Value) {
    match value {
        Value::Span(_, _, document) => drop(document),
        Value::Null | Value::Bool(_) | Value::Integer(_) | Value::Float(_) | Value::Short(_) => std::mem::forget(value),
        Value::Array(array) => discard_container(array, Value::Array),
        Value::Object(object) => discard_container(object, Value::Object),
        Value::String(text) => drop(text),
        Value::Tracked(tracked) => drop(tracked),
        Value::Raised(error) => drop(error),
    }
}

#[inline(never)]
fn discard_container<T>(container: Rc<T>, as_value: fn(Rc<T>) -> Value) {
    let level = LEVEL.get();
    if level == RECURSIVE_LEVELS {
        return in_a_loop(vec![as_value(container)]);
    }
    LEVEL.set(level + 1);
    drop(container);
    LEVEL.set(level);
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
