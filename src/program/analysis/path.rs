//! Paths that are fixed in the text, as `project`, `--at` and `--into` take them.

use std::fmt;

use crate::program::syntax::{Expression, Form, Span, Step};
use crate::value::{Demand, Value, path};

#[derive(Clone, Debug, PartialEq)]
pub enum Segment {
    Key(String),
    Index(i64),
    Slice(Option<i64>, Option<i64>),
    /// `[]`
    Each,
}

#[derive(Clone, Debug, Default)]
pub struct Path {
    pub segments: Vec<Segment>,
    /// Where each segment is written.
    pub spans: Vec<Span>,
}

impl Segment {
    /// `None` if the step is computed.
    pub fn of(step: &Step) -> Option<Segment> {
        let integer = |expression: &Expression| {
            if let Value::Integer(index) = expression.literal()? { Some(index) } else { None }
        };
        let bound =
            |bound: &Option<Box<Expression>>| bound.as_deref().map_or(Some(None), |bound| integer(bound).map(Some));
        match step {
            Step::Iterate => Some(Segment::Each),
            Step::Slice(start, end) => Some(Segment::Slice(bound(start)?, bound(end)?)),
            Step::Index(key) if let Form::String(name) = &key.form => Some(Segment::Key(name.clone())),
            Step::Index(key) => integer(key).map(Segment::Index),
        }
    }

    /// The key for jq's `.[key]`. `[]` has none, and gives the slice of everything.
    pub fn to_key(&self) -> Value {
        let slice =
            |start: Option<i64>, end: Option<i64>| Value::from(start.map(Value::Integer)..end.map(Value::Integer));
        match *self {
            Segment::Key(ref name) => name.as_str().into(),
            Segment::Index(index) => Value::Integer(index),
            Segment::Slice(start, end) => slice(start, end),
            Segment::Each => slice(None, None),
        }
    }

    /// What following `segments` reads, if `inner` is read at their end.
    pub fn demand(segments: &[Segment], inner: Demand) -> Demand {
        segments.iter().rfold(inner, |inner, segment| match segment {
            Segment::Key(name) => Demand::of_member(name.as_bytes(), inner),
            Segment::Index(_) | Segment::Slice(..) | Segment::Each => Demand::of_each(inner),
        })
    }

    /// Segments as one path.
    pub fn join(segments: &[Segment]) -> String {
        let text = String::from_iter(segments.iter().map(Segment::to_string));
        if text.starts_with('.') { text } else { format!(".{text}") }
    }

    /// What a key or an index finds, where null and absence differ.
    #[inline]
    pub fn child_of(&self, value: &Value) -> Option<Value> {
        match self {
            Segment::Key(name) => value.get(name),
            Segment::Index(index) => value.at(*index),
            Segment::Slice(..) | Segment::Each => None,
        }
    }
}

impl Path {
    /// The path that an expression spells out, or else the part of it that is no path.
    pub fn of(expression: &Expression) -> Result<Path, Span> {
        match &expression.form {
            Form::Identity => Ok(Path::default()),
            Form::Access { target, step, optional: false } => {
                let (before, span) = (Path::of(target)?, target.span.end..expression.span.end);
                Ok(before.with(Segment::of(step).ok_or(span.clone())?, span))
            }
            _ => Err(expression.span.clone()),
        }
    }

    pub fn with(mut self, segment: Segment, span: Span) -> Path {
        self.segments.push(segment);
        self.spans.push(span);
        self
    }

    /// Calls `visit` on each value at the end of `segments`, until it returns true.
    pub fn find(segments: &[Segment], value: &Value, visit: &mut impl FnMut(&Value) -> bool) -> bool {
        match segments {
            [] => visit(value),
            [Segment::Slice(..)] => (value.as_bytes().is_some() || value.elements().is_some()) && visit(value),
            [Segment::Each] if value.count() == Some(0) => visit(&Value::Null),
            [Segment::Slice(..), rest @ ..] | [Segment::Each, rest @ ..] => {
                let rest = rest.strip_prefix(&[Segment::Each]).filter(|_| segments[0] != Segment::Each).unwrap_or(rest);
                value.children().into_iter().flatten().any(|child| Path::find(rest, &child, visit))
            }
            [segment, rest @ ..] => segment.child_of(value).is_some_and(|child| Path::find(rest, &child, visit)),
        }
    }
}

impl fmt::Display for Segment {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let bound = |bound: &Option<i64>| bound.map(|bound| bound.to_string()).unwrap_or_default();
        match self {
            Segment::Key(_) => formatter.write_str(&path::display(&[self.to_key()])),
            Segment::Index(index) => write!(formatter, "[{index}]"),
            Segment::Slice(start, end) => write!(formatter, "[{}:{}]", bound(start), bound(end)),
            Segment::Each => formatter.write_str("[]"),
        }
    }
}
