//! An array that a program built or opened.

use std::rc::Rc;

use super::{Elements, Error, MAX_ARRAY_LENGTH, Result, Spelling, Value};

#[derive(Clone, Default)]
pub struct Array {
    pub elements: Vec<Value>,
    pub(super) spelling: Option<Rc<Spelling>>,
}

impl Array {
    /// Makes room for more elements, or fails the message where a plain push would end the process.
    #[inline]
    pub fn reserve(elements: &mut Vec<Value>, more: usize) -> Result<()> {
        if elements.capacity() - elements.len() >= more {
            return Ok(());
        }
        if elements.len() + more > MAX_ARRAY_LENGTH {
            return Err(Error::limit(format!("an array would pass the limit of {MAX_ARRAY_LENGTH} elements")));
        }
        elements.try_reserve(more).map_err(Error::out_of_memory)
    }
}

impl Value {
    /// Whether dropping this value goes on to drop others.
    #[inline]
    pub(super) fn holds_values(&self) -> bool {
        matches!(self, Value::Array(_) | Value::Object(_))
    }

    /// The elements of an array for writing: opened if it is a span, copied if it is shared.
    #[inline]
    pub fn array_mut(&mut self) -> Option<&mut Vec<Value>> {
        if let Value::Span(..) = self {
            let spelling = self.spelling().cloned().map(Rc::new);
            *self = Value::Array(Rc::new(Array { elements: self.elements()?.into_vec(), spelling }));
        }
        match self {
            Value::Array(array) => Some(&mut Rc::make_mut(array).elements),
            _ => None,
        }
    }

    /// The elements of an array, or the value back if it is something else.
    pub fn into_elements(mut self) -> std::result::Result<Vec<Value>, Value> {
        if let Value::Span(..) = self {
            return self.elements().map(Elements::into_vec).ok_or(self);
        }
        self.array_mut().map(std::mem::take).ok_or(self)
    }
}
