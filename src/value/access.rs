//! Reading inside values: jq's indexing, slicing and iteration, over spans and built values alike.

use std::ops::Range;
use std::rc::Rc;

use super::string::offset_of_character;
use super::{
    Array, Document, Error, Fields, Kind, Name, Number, Object, Result, Tag, Value, budget, count_characters, push_with,
};

/// The values in an array or an object. It owns its source, as jaq-core's iterators must.
#[derive(Clone)]
pub enum Elements {
    Span(Rc<Document>, Range<u32>),
    Array(Rc<Array>, usize),
    Object(Rc<Object>, usize),
}

impl Iterator for Elements {
    type Item = Value;

    #[inline(always)]
    fn next(&mut self) -> Option<Value> {
        match self {
            Elements::Span(document, nodes) => next_node(document, nodes).map(|node| document.value(node)),
            Elements::Array(array, position) => {
                *position += 1;
                array.elements.get(*position - 1).cloned()
            }
            Elements::Object(object, position) => object.advance(position).map(|(_, value)| value.clone()),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match self {
            Elements::Span(_, nodes) => (0, Some(nodes.len())),
            Elements::Array(array, position) => {
                let left = array.elements.len().saturating_sub(*position);
                (left, Some(left))
            }
            Elements::Object(..) => (0, None),
        }
    }
}

impl Elements {
    /// Lends each value to `visit`. The loop may end early, so a slice of a span is not opened for it.
    #[inline(always)]
    pub fn try_each<E>(&mut self, mut visit: impl FnMut(&mut Value) -> Result<(), E>) -> Result<(), E> {
        match self {
            Elements::Span(document, nodes) => {
                while let Some(node) = next_node(document, nodes) {
                    visit(&mut document.value(node))?;
                }
                Ok(())
            }
            Elements::Array(array, position) => {
                while let Some(ref mut element) = array.elements.at(*position) {
                    *position += 1;
                    visit(element)?;
                }
                Ok(())
            }
            Elements::Object(object, position) => {
                while let Some((_, member)) = object.advance(position) {
                    visit(&mut member.clone())?;
                }
                Ok(())
            }
        }
    }

    pub fn into_vec(self) -> Vec<Value> {
        let Elements::Span(document, mut nodes) = self else { return self.collect() };
        let mut elements = Vec::with_capacity(nodes.len().min(128));
        while let Some(node) = next_node(&document, &mut nodes) {
            push_with(&mut elements, || document.value(node));
        }
        elements
    }
}

#[inline]
pub(super) fn next_node(document: &Document, nodes: &mut Range<u32>) -> Option<u32> {
    (nodes.start < nodes.end).then(|| {
        let next = document.node(nodes.start).next;
        std::mem::replace(&mut nodes.start, next)
    })
}

/// The keys and values of an object, or the indexes and elements of an array.
#[derive(Clone)]
pub struct Members {
    values: Elements,
    /// The next index, when the source is an array.
    index: Option<usize>,
}

impl Default for Members {
    fn default() -> Members {
        Members { values: Elements::Object(Rc::default(), 0), index: None }
    }
}

impl Iterator for Members {
    type Item = (Value, Value);

    #[inline(always)]
    fn next(&mut self) -> Option<(Value, Value)> {
        match (&mut self.values, &mut self.index) {
            (Elements::Span(document, nodes), None) => {
                next_node(document, nodes).map(|node| (document.key(node), document.value(node)))
            }
            (Elements::Object(object, position), _) => object.advance(position).cloned(),
            (values, index) => {
                let index = index.as_mut()?;
                *index += 1;
                Some((Value::from(*index - 1), values.next()?))
            }
        }
    }
}

impl Value {
    /// The elements of an array.
    #[inline]
    pub fn elements(&self) -> Option<Elements> {
        if self.kind() == Kind::Array { self.children_as_written() } else { None }
    }

    /// The members of an object.
    #[inline]
    pub fn members(&self) -> Option<Members> {
        if self.kind() == Kind::Object { self.entries() } else { None }
    }

    /// The members of an object or an array, each with its key or index.
    #[inline]
    pub fn entries(&self) -> Option<Members> {
        Some(Members { values: self.children()?, index: (self.kind() == Kind::Array).then_some(0) })
    }

    /// The values in an array or an object.
    #[inline]
    pub fn children(&self) -> Option<Elements> {
        if let Value::Span(Tag::Object | Tag::SpacedObject, node, document) = self
            && document.repeats_a_key(*node)
        {
            return self.without_repeated_keys().children_as_written();
        }
        self.children_as_written()
    }

    #[cold]
    fn without_repeated_keys(&self) -> Value {
        let mut opened = self.clone();
        opened.object_mut();
        opened
    }

    #[inline]
    fn children_as_written(&self) -> Option<Elements> {
        match self {
            Value::Span(tag, node, document) if tag.kind() >= Kind::Array => {
                Some(Elements::Span(document.clone(), node + 1..document.node(*node).next))
            }
            Value::Array(array) => Some(Elements::Array(array.clone(), 0)),
            Value::Object(object) => Some(Elements::Object(object.clone(), 0)),
            _ => None,
        }
    }

    /// jq's `.[]`.
    #[inline]
    pub fn iterate(&self) -> Result<Elements> {
        self.children().ok_or_else(|| self.cannot_iterate())
    }

    #[cold]
    pub fn cannot_iterate(&self) -> Error {
        Error::about("Cannot iterate over {}", [self])
    }

    /// The number of values in an array or an object.
    #[inline]
    pub fn count(&self) -> Option<usize> {
        match self {
            Value::Array(array) => Some(array.elements.len()),
            Value::Object(object) => Some(object.len()),
            Value::Span(Tag::Array | Tag::SpacedArray, node, document) => Some(document.array_length(*node)),
            Value::Span(Tag::Object | Tag::SpacedObject, node, document) => {
                document.distinct_members(*node).or_else(|| self.without_repeated_keys().count())
            }
            _ => None,
        }
    }

    /// The member of an object, if this is one and has it.
    #[inline(always)]
    pub fn get(&self, name: impl AsRef<[u8]>) -> Option<Value> {
        match self {
            Value::Span(Tag::Object | Tag::SpacedObject, node, document) => {
                document.member(*node, name.as_ref()).map(|member| document.value(member))
            }
            Value::Object(object) => object.get(name.as_ref()).cloned(),
            _ => None,
        }
    }

    /// The element of an array, if this is one and has it. A negative index counts from the end.
    #[inline]
    pub fn at(&self, index: i64) -> Option<Value> {
        let position = usize::try_from(if index < 0 { index + self.count()? as i64 } else { index }).ok()?;
        match self {
            Value::Span(Tag::Array | Tag::SpacedArray, node, document) => {
                document.element(*node, position).map(|element| document.value(element))
            }
            Value::Array(array) => array.elements.at(position),
            _ => None,
        }
    }

    /// jq's `.[key]`.
    pub fn index(&self, key: &Value) -> Result<Value> {
        let found = match (self.kind(), key.kind()) {
            (Kind::Object, Kind::String) => key.as_bytes().and_then(|name| self.get(name)),
            (Kind::Array, Kind::Number) => key.as_index().and_then(|index| self.at(index)),
            (Kind::Array | Kind::String, Kind::Object) => return self.slice(key),
            (Kind::Array, Kind::Array) => return self.positions_of(key),
            _ if let Value::Tracked(tracked) = self => return tracked.index(key),
            (Kind::Null, Kind::String | Kind::Number | Kind::Object) => None,
            _ => return Err(self.cannot_index(key)),
        };
        Ok(found.unwrap_or_default())
    }

    /// jq's `.a.b.c`.
    pub fn fields(&self, names: &[Name]) -> Result<Value> {
        match (self, names) {
            (_, []) => Ok(self.clone()),
            (Value::Object(object), [name, rest @ ..]) => {
                object.get(&name.bytes).map_or(Ok(Value::Null), |member| member.fields(rest))
            }
            (Value::Span(Tag::Object | Tag::SpacedObject, node, document), _)
                if let Some(node) = document.descendant(*node, names) =>
            {
                Ok(document.value(node))
            }
            (_, [name, rest @ ..]) if self.kind() == Kind::Object => {
                self.get(&name.bytes).map_or(Ok(Value::Null), |member| member.fields(rest))
            }
            (_, [name, rest @ ..]) => self.index(&Value::from_utf8(&name.bytes))?.fields(rest),
        }
    }

    /// The usual case of [`Value::fields`], a span that has the path, without a value made for each step.
    #[inline(always)]
    pub fn node_at(&self, fields: &Fields) -> Option<(&Rc<Document>, u32)> {
        let Value::Span(Tag::Object | Tag::SpacedObject, node, document) = self else { return None };
        document.follow(*node, fields).map(|node| (document, node))
    }

    #[cold]
    pub(super) fn cannot_index(&self, key: &Value) -> Error {
        Error::about("Cannot index {type} with {}", [self, key])
    }

    /// A number as an array index: jq drops the fraction, and finds nothing at NaN.
    #[inline]
    pub fn as_index(&self) -> Option<i64> {
        match self.as_number()? {
            Number::Integer(index) => Some(index),
            other => Some(other.to_f64()).filter(|float| !float.is_nan()).map(|float| float as i64),
        }
    }

    /// A number as a count of values, where infinity means all of them.
    pub fn as_count(&self) -> usize {
        self.as_f64().map_or(0, |count| count as usize)
    }

    fn slice(&self, bounds: &Value) -> Result<Value> {
        if let Some(text) = self.as_bytes() {
            let length = count_characters(&text);
            let range = bounds.slice_range(length)?;
            budget::claim(text.len())?;
            if length == text.len() {
                return Ok(Value::from_utf8(&text[range]));
            }
            let rest = &text[offset_of_character(&text, range.start)..];
            return Ok(Value::from_utf8(&rest[..offset_of_character(rest, range.len())]));
        }
        Ok(self.slice_of_array(bounds.slice_range(self.count().unwrap_or_default())?))
    }

    /// The positions that this `{start, end}` object selects out of `length`.
    pub(super) fn slice_range(&self, length: usize) -> Result<Range<usize>> {
        let length = length as f64;
        let bound = |name: &str, open: f64| match self.get(name).map(|bound| (bound.is_null(), bound.as_f64())) {
            Some((true, _)) => Ok(open),
            Some((_, Some(bound))) if bound.is_nan() => Ok(open),
            Some((_, Some(bound))) => Ok(if bound < 0.0 { bound + length } else { bound }.clamp(0.0, length)),
            _ => Err(Error::new("Array/string slice indices must be integers")),
        };
        let (start, end) = (bound("start", 0.0)?.floor(), bound("end", length)?.ceil());
        Ok(start as usize..end.max(start) as usize)
    }

    /// Where the elements of `part` stand in a row in this array.
    fn positions_of(&self, part: &Value) -> Result<Value> {
        self.claim(4 * size_of::<Value>()).and_then(|()| part.claim(2 * size_of::<Value>()))?;
        let [whole, part] = [self, part].map(|array| array.elements().map(Elements::into_vec).unwrap_or_default());
        if part.is_empty() {
            return Ok(Vec::new().into());
        }
        let is_part = |window: &[Value]| {
            window.iter().zip(&part).inspect(|_| budget::step_or_unwind()).all(|(found, wanted)| found == wanted)
        };
        let found = whole.windows(part.len()).enumerate().filter(|(_, window)| is_part(window));
        budget::interruptible(|| found.map(|(position, _)| Value::from(position)).collect())
    }
}
