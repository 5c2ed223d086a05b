//! A value that is only looked at. It borrows, so going through a document counts no references and copies no text.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;
use std::slice;

use super::string::unescape;
use super::{Document, Kind, Number, Tag, Value, document::IRREGULAR_KEY};

#[derive(Clone, Copy)]
pub enum View<'a> {
    /// Anything but a span, or else a key.
    Built(&'a Value),
    Node(&'a Rc<Document>, u32),
}

/// The values in an array or an object.
#[derive(Clone)]
pub enum Children<'a> {
    /// With the object, if it repeats a key and so has members to pass over.
    Nodes(&'a Rc<Document>, Range<u32>, Option<u32>),
    Elements(slice::Iter<'a, Value>),
    Members(slice::Iter<'a, (Value, Value)>),
}

#[inline(always)]
fn text(bytes: &[u8], has_escapes: bool) -> Cow<'_, str> {
    match has_escapes {
        true => Cow::Owned(String::from_utf8(unescape(bytes)).unwrap_or_default()),
        false => Cow::Borrowed(simdutf8::basic::from_utf8(bytes).unwrap_or_default()),
    }
}

#[inline(always)]
fn key_of(document: &Document, node: u32) -> Cow<'_, str> {
    text(document.key_of(node), document.node(node).key_length == IRREGULAR_KEY)
}

impl<'a> View<'a> {
    #[inline(always)]
    pub fn of(value: &'a Value) -> View<'a> {
        match value {
            Value::Span(tag, node, document) if !tag.is_key() => View::Node(document, *node),
            built => View::Built(built),
        }
    }

    #[inline]
    pub fn to_value(self) -> Value {
        match self {
            View::Built(value) => value.clone(),
            View::Node(document, node) => document.value(node),
        }
    }

    #[inline(always)]
    pub fn kind(self) -> Kind {
        match self {
            View::Built(value) => value.kind(),
            View::Node(document, node) => document.node(node).tag.kind(),
        }
    }

    #[inline(always)]
    pub fn as_number(self) -> Option<Number> {
        match self {
            View::Built(value) => value.as_number(),
            View::Node(document, node) => match document.node(node).tag {
                Tag::Integer => Some(Number::Integer(document.integer_of(node))),
                Tag::Number => Some(document.number_of(node)),
                Tag::NotANumber | Tag::Infinity => Some(Number::Float(document.non_finite(node))),
                _ => None,
            },
        }
    }

    /// Whether this is a number that is written with digits alone, and has few of them.
    #[inline(always)]
    pub fn is_plain_integer(self) -> bool {
        match self {
            View::Built(value) => matches!(value, Value::Integer(_)),
            View::Node(document, node) => document.node(node).tag == Tag::Integer,
        }
    }

    #[inline(always)]
    pub fn is_nan(self) -> bool {
        match self {
            View::Built(value) => matches!(value, Value::Float(float) if float.is_nan()),
            View::Node(document, node) => document.node(node).tag == Tag::NotANumber,
        }
    }

    #[inline]
    pub fn as_str(self) -> Option<Cow<'a, str>> {
        match self {
            View::Built(value) => value.as_str(),
            View::Node(document, node) => match document.node(node).tag {
                tag @ (Tag::String | Tag::EscapedString) => {
                    Some(text(document.contents_of(node), tag == Tag::EscapedString))
                }
                Tag::Text => Some(text(document.text_of(node), false)),
                _ => None,
            },
        }
    }

    /// The UTF-8 of a string that needs no decoding.
    #[inline(always)]
    pub fn as_plain_bytes(self) -> Option<&'a [u8]> {
        match self {
            View::Built(value) => value.as_plain_bytes(),
            View::Node(document, node) => (document.node(node).tag == Tag::String).then(|| document.contents_of(node)),
        }
    }

    /// Whether `holds` for every element or member, those of a repeated key included. It gets each key that needs
    /// no decoding.
    #[inline(always)]
    pub fn all_as_written(self, mut holds: impl FnMut(Option<&'a [u8]>, View<'a>) -> bool) -> bool {
        match self {
            View::Built(Value::Array(array)) => array.elements.iter().all(|element| holds(None, View::of(element))),
            View::Built(Value::Object(object)) => {
                object.iter().all(|(key, member)| holds(key.as_plain_bytes(), View::of(member)))
            }
            View::Built(_) => true,
            View::Node(document, container) => {
                let is_object = self.kind() == Kind::Object;
                let key = |node| {
                    (is_object && document.node(node).key_length != IRREGULAR_KEY).then(|| document.key_of(node))
                };
                for node in document.children(container) {
                    if !holds(key(node), View::Node(document, node)) {
                        return false;
                    }
                }
                true
            }
        }
    }

    /// The number of values in an array or an object.
    #[inline]
    pub fn count(self) -> usize {
        match self {
            View::Built(value) => value.count(),
            View::Node(document, node) => document.value(node).count(),
        }
        .unwrap_or_default()
    }

    /// The member of an object.
    #[inline]
    pub fn get(self, name: &[u8]) -> Option<View<'a>> {
        match self {
            View::Built(Value::Object(object)) => object.get(name).map(View::of),
            View::Built(_) => None,
            View::Node(document, node) => document.member(node, name).map(|member| View::Node(document, member)),
        }
    }

    /// With their number.
    #[inline]
    pub fn children(self) -> (Children<'a>, usize) {
        match self {
            View::Built(Value::Array(array)) => (Children::Elements(array.elements.iter()), array.elements.len()),
            View::Built(Value::Object(object)) => (Children::Members(object.members.iter()), object.len()),
            View::Built(_) => (Children::Elements([].iter()), 0),
            View::Node(document, node) => {
                let nodes = node + 1..document.node(node).next;
                let count =
                    if self.kind() == Kind::Object { document.distinct_members(node) } else { Some(self.count()) };
                (
                    Children::Nodes(document, nodes, count.is_none().then_some(node)),
                    count.unwrap_or_else(|| self.count()),
                )
            }
        }
    }

    /// What tells this value from any other that is alive.
    #[inline]
    pub fn address(self) -> (usize, u32) {
        match self {
            View::Built(value) => (std::ptr::from_ref(value).addr(), 0),
            View::Node(document, node) => (Rc::as_ptr(document).addr(), node + 1),
        }
    }
}

impl<'a> Children<'a> {
    /// For the children of an object.
    #[inline(always)]
    pub fn next_member(&mut self) -> Option<(Cow<'a, str>, View<'a>)> {
        match self {
            Children::Members(members) => {
                let (key, value) = members.find(|(key, _)| !key.is_null())?;
                Some((key.as_str()?, View::of(value)))
            }
            Children::Nodes(document, nodes, repeating) => loop {
                let node = super::access::next_node(document, nodes)?;
                let key = key_of(document, node);
                if repeating.is_none_or(|object| document.member(object, key.as_bytes()) == Some(node)) {
                    return Some((key, View::Node(document, node)));
                }
            },
            Children::Elements(_) => None,
        }
    }

    /// For the children of an array.
    #[inline(always)]
    pub fn next_element(&mut self) -> Option<View<'a>> {
        match self {
            Children::Elements(elements) => elements.next().map(View::of),
            Children::Nodes(document, nodes, _) => {
                Some(View::Node(document, super::access::next_node(document, nodes)?))
            }
            Children::Members(_) => None,
        }
    }
}
