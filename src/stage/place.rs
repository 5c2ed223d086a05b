//! One place in a message: where `--at` reads and `--into` writes.

use std::fmt;

use crate::program::{Path, Segment, syntax};
use crate::value::{Error, Kind, MAX_ARRAY_LENGTH, Result, Value, path};

#[derive(Clone, Debug)]
pub struct Place {
    segments: Vec<Segment>,
    /// Whether an absent place reads as null, and a write replaces what is in its way.
    is_lenient: bool,
}

impl Place {
    pub fn parse(text: &str, is_lenient: bool) -> Result<Place, String> {
        let source =
            syntax::parse(text).ok().filter(|source| source.imports.is_empty() && !source.body.span.is_empty());
        let segments = source.and_then(|source| Path::of(&source.body).ok()).map(|path| path.segments);
        let segments = segments
            .filter(|segments| segments.iter().all(|segment| matches!(segment, Segment::Key(_) | Segment::Index(_))));
        let complaint =
            || format!("`{text}` is not a path: write `.` or a chain of .name, .\"name\", [\"name\"], [1] and [-1]");
        Ok(Place { segments: segments.ok_or_else(complaint)?, is_lenient })
    }

    /// What is stored there, null included.
    #[inline]
    pub fn find(&self, message: &Value) -> Option<Value> {
        self.segments.iter().try_fold(message.clone(), |value, segment| segment.child_of(&value))
    }

    #[inline]
    pub fn read(&self, message: &Value) -> Result<Value> {
        self.find(message)
            .or(self.is_lenient.then_some(Value::Null))
            .ok_or_else(|| Error::new(format!("the message has no {self}")))
    }

    pub fn write(&self, message: &mut Value, value: Value) -> Result<()> {
        self.write_from(0, message, value).map(drop)
    }

    fn write_from(&self, depth: usize, parent: &mut Value, value: Value) -> Result<path::Edited> {
        let Some(segment) = self.segments.get(depth) else {
            *parent = value;
            return Ok(path::Edited::Written);
        };
        let needed = if matches!(segment, Segment::Key(_)) { Kind::Object } else { Kind::Array };
        if parent.kind() != needed {
            if !self.is_lenient && !parent.is_null() {
                let before = Segment::join(&self.segments[..depth]);
                let text = format!(
                    "cannot write to {self}: {before} holds {}, not an {}",
                    parent.kind().name(),
                    needed.name()
                );
                return Err(Error::new(text).with_input(parent));
            }
            *parent = Value::Null;
        }
        // A lenient write before the start lengthens the array until that index is its first.
        if let &Segment::Index(index @ ..0) = segment
            && self.is_lenient
            && index.unsigned_abs() > parent.count().unwrap_or(0) as u64
        {
            let last = (index.unsigned_abs() - 1).min(MAX_ARRAY_LENGTH as u64);
            path::set(parent, &[Value::Integer(last as i64)], Value::Null)?;
        }
        path::edit_child(parent, &segment.to_key(), |child| self.write_from(depth + 1, child, value))
    }

    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&Segment::join(&self.segments))
    }
}
