//! Values that remember the keys that led to them, which is how `path(f)` is computed.

use std::rc::Rc;

use super::{Error, Kind, Result, Value, budget};

pub struct Tracked {
    value: Value,
    /// The value that this one was read from, and the key that was read.
    origin: Option<(Rc<Tracked>, Value)>,
    /// False once the program has computed a new value, which has no place in the input.
    intact: bool,
}

impl Tracked {
    fn child(self: &Rc<Self>, key: Value, value: Value) -> Value {
        Value::Tracked(Rc::new(Tracked { value, origin: Some((self.clone(), key)), intact: true }))
    }

    pub(super) fn index(self: &Rc<Self>, key: &Value) -> Result<Value> {
        if !self.intact {
            let text = "Invalid path expression near attempt to access element {json} of {json}";
            return Err(Error::about(text, [key, &self.value]));
        }
        Ok(self.child(key.clone(), self.value.index(key)?))
    }

    pub fn iterate(self: &Rc<Self>) -> Result<impl Iterator<Item = Value> + use<>> {
        if !self.intact {
            return Err(Error::about("Invalid path expression near attempt to iterate through {json}", [&self.value]));
        }
        let entries = self.value.entries().ok_or_else(|| self.value.cannot_iterate())?;
        let parent = self.clone();
        Ok(entries.map(move |(key, value)| parent.child(key, value)))
    }
}

impl Drop for Tracked {
    fn drop(&mut self) {
        // A path can be longer than any recursion.
        while let Some(mut parent) = self.origin.take().and_then(|(parent, _)| Rc::into_inner(parent)) {
            self.origin = parent.origin.take();
        }
    }
}

impl Value {
    /// Makes this value the root that paths start from.
    pub fn tracked(self) -> Value {
        Value::Tracked(Rc::new(Tracked { value: self, origin: None, intact: true }))
    }

    #[inline]
    pub fn untracked(&self) -> &Value {
        match self {
            Value::Tracked(tracked) => &tracked.value,
            plain => plain,
        }
    }

    /// Tracks a value computed from `input`. As in jq, the path survives if it is the very same value.
    ///
    /// A short string or a number is a copy even then, so the caller says whether the computation `hands_on` values.
    pub fn tracked_after(self, input: &Value, hands_on: bool) -> Value {
        match input {
            Value::Tracked(tracked) if tracked.value.is_identical(&self, hands_on) => input.clone(),
            Value::Tracked(_) => Value::Tracked(Rc::new(Tracked { value: self, origin: None, intact: false })),
            _ => self,
        }
    }

    /// The keys that led to a tracked value.
    pub fn path(&self) -> Result<Vec<Value>> {
        let mut tracked = match self {
            Value::Tracked(tracked) if tracked.intact => tracked,
            _ => return Err(Error::about("Invalid path expression with result {json}", [self.untracked()])),
        };
        let mut keys = Vec::new();
        while let Some((parent, key)) = &tracked.origin {
            keys.push(key.clone());
            tracked = parent;
        }
        budget::claim_elements(keys.len())?;
        keys.reverse();
        Ok(keys)
    }

    fn is_identical(&self, other: &Value, hands_on: bool) -> bool {
        match (self, other) {
            (Value::Span(tag, node, document), Value::Span(other_tag, other_node, other_document)) => {
                (tag, node) == (other_tag, other_node) && Rc::ptr_eq(document, other_document)
            }
            (Value::Span(..), _) | (_, Value::Span(..)) => false,
            _ if matches!(self.kind(), Kind::Number | Kind::String) => hands_on && self == other,
            (Value::Array(left), Value::Array(right)) => Rc::ptr_eq(left, right),
            (Value::Object(left), Value::Object(right)) => Rc::ptr_eq(left, right),
            _ => !self.is_container() && self == other,
        }
    }
}
