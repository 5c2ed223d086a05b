//! An array that a program built, opened or cut out of another.

use std::cell::OnceCell;
use std::ops::{Deref, Range};
use std::rc::Rc;

use super::{Elements, Error, MAX_ARRAY_LENGTH, Result, Spelling, Value};

/// A slice of up to this many elements is copied, which is as quick as sharing.
const COPIED_SLICE: usize = 32;
/// So is one of up to this many that is a small part of its array, which it would otherwise keep alive.
const COPIED_PART: usize = 1024;

#[derive(Clone, Default)]
pub struct Array {
    pub elements: Storage,
    pub(super) spelling: Option<Rc<Spelling>>,
}

#[derive(Clone)]
pub enum Storage {
    Own(Vec<Value>),
    /// Sharing keeps a loop over `.[1:]` linear.
    Slice(Box<Slice>),
}

#[derive(Clone)]
pub struct Slice {
    /// A span, or an array with elements of its own.
    pub(super) whole: Value,
    range: Range<usize>,
    /// The elements out of a span, once they are needed side by side.
    opened: OnceCell<Vec<Value>>,
}

impl Slice {
    fn copy(&self) -> Vec<Value> {
        self.range.clone().filter_map(|position| self.whole.at(position as i64)).collect()
    }

    #[inline(never)]
    fn get(&self, position: usize) -> Option<Value> {
        self.whole.at(self.range.clone().nth(position)? as i64)
    }

    #[inline(never)]
    fn elements(&self) -> &[Value] {
        match &self.whole {
            Value::Array(whole) => &whole.elements[self.range.clone()],
            _ => self.opened.get_or_init(|| self.copy()),
        }
    }

    /// The elements of the whole up to the end of the slice, if nothing else can see them.
    fn unshared(&mut self) -> Option<&mut Vec<Value>> {
        let Value::Array(whole) = &mut self.whole else { return None };
        let elements = Rc::get_mut(whole)?.elements.own();
        elements.truncate(self.range.end);
        Some(elements)
    }

    #[cold]
    fn take(&mut self) -> Vec<Value> {
        let Some(mut elements) = self.unshared().map(std::mem::take) else { return self.copy() };
        elements.drain(..self.range.start);
        elements
    }
}

impl Storage {
    #[inline]
    pub(super) fn len(&self) -> usize {
        match self {
            Storage::Own(elements) => elements.len(),
            Storage::Slice(slice) => slice.range.len(),
        }
    }

    #[inline]
    pub(super) fn is_own(&self) -> bool {
        matches!(self, Storage::Own(_))
    }

    #[inline(always)]
    pub(super) fn at(&self, position: usize) -> Option<Value> {
        match self {
            Storage::Own(elements) => elements.get(position).cloned(),
            Storage::Slice(slice) => slice.get(position),
        }
    }

    #[inline]
    fn own(&mut self) -> &mut Vec<Value> {
        if let Storage::Slice(slice) = self {
            *self = Storage::Own(slice.take());
        }
        match self {
            Storage::Own(elements) => elements,
            Storage::Slice(_) => unreachable!("a slice has just been replaced"),
        }
    }
}

impl Default for Storage {
    fn default() -> Storage {
        Storage::Own(Vec::new())
    }
}

impl Deref for Storage {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        match self {
            Storage::Own(elements) => elements,
            Storage::Slice(slice) => slice.elements(),
        }
    }
}

impl<'a> IntoIterator for &'a Storage {
    type Item = &'a Value;
    type IntoIter = std::slice::Iter<'a, Value>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl From<Vec<Value>> for Array {
    #[inline(always)]
    fn from(elements: Vec<Value>) -> Array {
        Array { elements: Storage::Own(elements), spelling: None }
    }
}

impl Array {
    /// Makes room for more elements, or fails the message where a plain push would end the process.
    #[inline]
    pub fn reserve(elements: &mut Vec<Value>, more: usize) -> Result<()> {
        if elements.capacity() - elements.len() >= more {
            return Ok(());
        }
        if elements.len() + more > MAX_ARRAY_LENGTH {
            return Err(Error::array_too_long());
        }
        elements.try_reserve(more).map_err(Error::out_of_memory)
    }

    /// A push that is checked as [`Array::reserve`] is.
    #[inline]
    pub fn push(elements: &mut Vec<Value>, element: Value) -> Result<()> {
        Array::reserve(elements, 1)?;
        elements.push(element);
        Ok(())
    }
}

impl Value {
    /// Whether dropping this value goes on to drop others.
    #[inline]
    pub(super) fn holds_values(&self) -> bool {
        matches!(self, Value::Array(_) | Value::Object(_))
    }

    /// The elements of an array in `range`, which must lie inside it.
    pub(super) fn slice_of_array(&self, range: Range<usize>) -> Value {
        let (whole, start) = match self {
            Value::Array(array) if let Storage::Slice(slice) = &array.elements => (&slice.whole, slice.range.start),
            _ => (self, 0),
        };
        let slice =
            Slice { whole: whole.clone(), range: start + range.start..start + range.end, opened: OnceCell::new() };
        if range.len() <= (whole.count().unwrap_or_default() / 4).clamp(COPIED_SLICE, COPIED_PART) {
            return slice.copy().into();
        }
        Value::Array(Rc::new(Array { elements: Storage::Slice(Box::new(slice)), spelling: None }))
    }

    /// jq's `+` on two arrays.
    pub(super) fn append_elements(&mut self, more: &Value) -> Result<()> {
        let extend = |elements: &mut Vec<Value>| {
            Array::reserve(elements, more.count().unwrap_or_default())?;
            elements.extend(more.elements().into_iter().flatten());
            Ok(elements.len())
        };
        // A queue, `.[1:] + [$next]`, grows in place until half of it has been passed.
        if let Value::Array(array) = self
            && let Some(Array { elements: Storage::Slice(slice), .. }) = Rc::get_mut(array)
            && slice.range.start < slice.range.len()
            && let Some(elements) = slice.unshared()
        {
            return extend(elements).map(|end| slice.range.end = end);
        }
        self.claim_for_writing().and_then(|()| more.claim(1))?;
        self.array_mut().map_or(Ok(0), extend).map(drop)
    }

    /// The elements of an array for writing: opened if it is a span, copied if it is shared.
    #[inline]
    pub fn array_mut(&mut self) -> Option<&mut Vec<Value>> {
        if let Value::Span(..) = self {
            let spelling = self.spelling().cloned().map(Rc::new);
            *self = Value::Array(Rc::new(Array { elements: Storage::Own(self.elements()?.into_vec()), spelling }));
        }
        match self {
            Value::Array(array) => Some(Rc::make_mut(array).elements.own()),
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
