//! Which element of a message an error came from. All of this is worked out only when the error is reported.

use std::rc::Rc;

use super::{Elements, Kind, Value};

/// How many values are searched in a message that is no span, such as a batch.
const SEARCH_BUDGET: usize = 1 << 20;

/// An iteration that an error has ended: what it went through, and the elements that it did not reach.
#[derive(Clone)]
pub(super) struct Interrupted {
    pub container: Value,
    pub rest: Elements,
}

impl Interrupted {
    /// The path in `message` of the element that it had reached, if that comes from there.
    pub fn path_in(&self, message: &Value) -> Option<Vec<Value>> {
        let position = self.container.children()?.count().checked_sub(self.rest.clone().count() + 1)?;
        let (key, element) = self.container.entries()?.nth(position)?;
        // An element is still itself in an array that the program has sorted. Null and booleans are known only by
        // where they stand.
        element.path_in(message).or_else(|| Some([self.container.path_in(message)?, vec![key]].concat()))
    }
}

impl Value {
    /// Where this very value, and not merely an equal one, stands in `message`.
    pub fn path_in(&self, message: &Value) -> Option<Vec<Value>> {
        let (mut path, mut budget) = (Vec::new(), SEARCH_BUDGET);
        let is_findable = matches!(self, Value::Span(..) | Value::Array(_) | Value::Object(_));
        (is_findable && self.find_in(message, &mut path, &mut budget)).then_some(path)
    }

    fn find_in(&self, parent: &Value, path: &mut Vec<Value>, budget: &mut usize) -> bool {
        match (self, parent) {
            (Value::Span(_, wanted, own), Value::Span(_, node, document)) => {
                if !Rc::ptr_eq(own, document) || !(*node..document.node(*node).next).contains(wanted) {
                    return false;
                } else if wanted == node {
                    return true;
                }
            }
            (_, Value::Span(..)) => return false,
            (Value::Array(own), Value::Array(array)) if Rc::ptr_eq(own, array) => return true,
            (Value::Object(own), Value::Object(object)) if Rc::ptr_eq(own, object) => return true,
            _ if *budget == 0 => return false,
            _ => *budget -= 1,
        }
        parent.entries().into_iter().flatten().any(|(key, child)| {
            path.push(key);
            super::descend(|| self.find_in(&child, path, budget)) || path.pop().is_none()
        })
    }

    /// The path of the innermost element of an array in `message` that holds this value.
    pub(super) fn element_in(&self, message: &Value) -> Option<Vec<Value>> {
        let mut path = self.path_in(message)?;
        path.truncate(path.iter().rposition(|key| key.kind() == Kind::Number)? + 1);
        Some(path)
    }
}
