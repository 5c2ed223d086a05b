//! The value that programs work on, and jq's operations on it.
//!
//! Input is not parsed into a tree. A value starts as a span of a validated [`Document`], is opened
//! one level at a time when a program writes to it, and is copied to the output as it was written.

mod access;
mod arithmetic;
mod array;
pub mod budget;
mod builder;
mod demand;
mod dismantle;
mod document;
mod element;
mod error;
pub mod fault;
mod fields;
mod flat;
pub mod index;
pub mod lenient;
mod lookup;
mod measure;
mod number;
mod object;
mod order;
pub mod packed;
pub mod path;
pub mod print;
mod repeated;
mod scalar;
mod search;
mod skim;
mod sort_key;
mod spelling;
mod stops;
mod string;
mod style;
mod styled;
mod tag;
mod tracked;
mod verbatim;
pub mod view;

use std::borrow::Cow;
use std::rc::Rc;

pub use access::{Elements, Members};
pub use arithmetic::Arithmetic;
pub use array::Array;
pub use builder::Builder;
pub use demand::Demand;
pub use document::{Document, PADDING, string_before};
pub use error::{Cause, Error, Result};
pub use fields::{Fields, Name};
pub use flat::{FlatBuilder, FlatRow, Label};
pub use number::Number;
pub use object::Object;
pub use order::Comparison;
pub use packed::Packed;
pub use search::{find_part, find_part_at};
pub use skim::{Lines, Skimmed, Skimmer};
pub use spelling::Spelling;
pub use stops::{Quoting, Stops};
pub use string::{count_characters, same_bytes, unescape};
pub use tag::Tag;
pub use tracked::Tracked;

use string::Short;

/// The deepest nesting that is read or written.
pub const MAX_DEPTH: usize = 10_000;
/// The most elements that a program may put in one array.
pub const MAX_ARRAY_LENGTH: usize = 1 << 26;
/// The most bytes that a program may put in one string.
pub const MAX_STRING_LENGTH: usize = 1 << 30;

/// A jq value. Strings are always valid UTF-8, but are held as bytes to spare checking it again.
#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Integer(i64),
    Float(f64),
    Short(Short),
    /// A number, string, key, array or object as it stands in a document, by node number.
    Span(Tag, u32, Rc<Document>),
    String(Rc<Vec<u8>>),
    Array(Rc<Array>),
    Object(Rc<Object>),
    /// A value that knows where it came from. It exists only inside a path expression.
    Tracked(Rc<Tracked>),
    /// An error on its way through something that can hold nothing but values: jaq-core, or the results of a fold.
    Raised(Rc<Error>),
}

/// The six types of JSON, in jq's sort order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Null,
    Bool,
    Number,
    String,
    Array,
    Object,
}

impl Kind {
    pub fn from_name(name: &str) -> Option<Kind> {
        [Kind::Null, Kind::Bool, Kind::Number, Kind::String, Kind::Array, Kind::Object]
            .into_iter()
            .find(|kind| kind.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Kind::Null => "null",
            Kind::Bool => "boolean",
            Kind::Number => "number",
            Kind::String => "string",
            Kind::Array => "array",
            Kind::Object => "object",
        }
    }
}

impl Value {
    /// Reads exactly one JSON value.
    pub fn parse(text: &[u8]) -> std::result::Result<Value, fault::Fault> {
        Document::parse(text).map(|document| Rc::new(document).value(0))
    }

    #[inline]
    pub fn kind(&self) -> Kind {
        match self {
            Value::Null | Value::Tracked(_) | Value::Raised(_) => Kind::Null,
            Value::Bool(_) => Kind::Bool,
            Value::Integer(_) | Value::Float(_) => Kind::Number,
            Value::Short(_) | Value::String(_) => Kind::String,
            Value::Array(_) => Kind::Array,
            Value::Object(_) => Kind::Object,
            Value::Span(tag, ..) => tag.kind(),
        }
    }

    /// The same value. A value is written in parts, one for each field, and a plain move reads it back whole, on
    /// which processors stall for some twenty cycles if it has just been written. This move goes part by part:
    /// taking one variant apart makes the compiler do so for all, without a branch.
    #[inline(always)]
    pub fn moved(self) -> Value {
        match self {
            Value::Span(tag, node, document) => Value::Span(tag, node, document),
            other => other,
        }
    }

    /// Leaves null in its place.
    #[inline(always)]
    pub fn take(&mut self) -> Value {
        std::mem::take(self).moved()
    }

    /// Replaces a null, which needs no dropping, so that `value` can be built right here.
    #[inline(always)]
    pub fn fill(&mut self, value: Value) {
        debug_assert!(self.is_null());
        std::mem::forget(std::mem::replace(self, value));
    }

    /// Raises a [`Value::Raised`].
    #[inline]
    pub fn into_result(self) -> Result<Value> {
        if let Value::Raised(error) = &self { Err((**error).clone()) } else { Ok(self) }
    }

    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self, Value::Null)
    }

    #[inline]
    pub fn is_container(&self) -> bool {
        self.kind() >= Kind::Array
    }

    #[inline]
    pub fn is_truthy(&self) -> bool {
        !matches!(self.untracked(), Value::Null | Value::Bool(false))
    }

    #[inline(always)]
    pub fn as_number(&self) -> Option<Number> {
        match self {
            Value::Integer(integer) => Some(Number::Integer(*integer)),
            Value::Float(float) => Some(Number::Float(*float)),
            Value::Span(Tag::Integer, node, document) => Some(Number::Integer(document.integer_of(*node))),
            Value::Span(Tag::Number, node, document) => Some(document.number_of(*node)),
            _ => None,
        }
    }

    #[inline]
    pub fn as_f64(&self) -> Option<f64> {
        self.as_number().map(Number::to_f64)
    }

    /// The UTF-8 of a string that needs no decoding.
    #[inline(always)]
    pub fn as_plain_bytes(&self) -> Option<&[u8]> {
        match self {
            Value::Short(short) => Some(short.bytes()),
            Value::Span(Tag::String, node, document) => Some(document.contents_of(*node)),
            Value::Span(Tag::Key, node, document) => Some(document.key_of(*node)),
            Value::String(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// The UTF-8 of a string.
    #[inline]
    pub fn as_bytes(&self) -> Option<Cow<'_, [u8]>> {
        if let Some(bytes) = self.as_plain_bytes() {
            return Some(Cow::Borrowed(bytes));
        }
        let escaped = match self {
            Value::Span(Tag::EscapedString, node, document) => document.contents_of(*node),
            Value::Span(Tag::EscapedKey, node, document) => document.key_of(*node),
            _ => return None,
        };
        Some(Cow::Owned(unescape(escaped)))
    }

    pub fn as_str(&self) -> Option<Cow<'_, str>> {
        match self.as_bytes()? {
            Cow::Borrowed(bytes) => simdutf8::basic::from_utf8(bytes).ok().map(Cow::Borrowed),
            Cow::Owned(bytes) => String::from_utf8(bytes).ok().map(Cow::Owned),
        }
    }

    /// A string from bytes that the caller knows to be UTF-8.
    #[inline(always)]
    pub fn from_utf8(bytes: &[u8]) -> Value {
        match Short::new(bytes) {
            Some(short) => Value::Short(short),
            None => Value::String(Rc::new(bytes.to_vec())),
        }
    }

    /// Like [`Value::from_utf8`], keeping the allocation.
    #[inline]
    pub fn from_utf8_vec(bytes: Vec<u8>) -> Value {
        Short::new(&bytes).map_or_else(|| Value::String(Rc::new(bytes)), Value::Short)
    }

    /// An object with the given members, for the small records that builtins and targets make.
    #[inline(always)]
    pub fn record<const N: usize>(members: [(&str, Value); N]) -> Value {
        Object::from_distinct(members.into_iter().map(|(key, value)| (key.into(), value)).collect()).into()
    }
}

/// Pushes what `make` gives. Making room first lets the compiler build the value in its place: see [`Value::moved`].
#[inline(always)]
pub fn push_with<T>(list: &mut Vec<T>, make: impl FnOnce() -> T) {
    list.reserve(1);
    let made = make();
    // A push that could still grow the list would keep the value in memory, in case that fails.
    if list.len() == list.capacity() { std::mem::forget(made) } else { list.push(made) }
}

/// Runs one level of a recursion over a value, which a program can make deeper than any stack.
#[inline]
pub fn descend<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, level)
}

impl From<bool> for Value {
    #[inline]
    fn from(truth: bool) -> Value {
        Value::Bool(truth)
    }
}

impl From<usize> for Value {
    #[inline]
    fn from(count: usize) -> Value {
        Value::Integer(count as i64)
    }
}

impl From<f64> for Value {
    #[inline]
    fn from(float: f64) -> Value {
        Value::Float(float)
    }
}

impl From<&str> for Value {
    #[inline]
    fn from(text: &str) -> Value {
        Value::from_utf8(text.as_bytes())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Value {
        Value::from_utf8_vec(text.into_bytes())
    }
}

impl From<Vec<Value>> for Value {
    #[inline]
    fn from(elements: Vec<Value>) -> Value {
        Value::Array(Rc::new(elements.into()))
    }
}

impl From<Object> for Value {
    #[inline]
    fn from(object: Object) -> Value {
        Value::Object(Rc::new(object))
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(elements: I) -> Value {
        Vec::from_iter(elements).into()
    }
}
