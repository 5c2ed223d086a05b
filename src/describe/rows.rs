//! A shape as one row for each path.

use super::Shape;
use crate::program::Segment;
use crate::value::{Kind, Object, Value};

pub struct Row<'a> {
    /// As jq writes it.
    pub path: String,
    pub shape: &'a Shape,
    /// For a key: the number of objects that could have had it.
    pub objects: Option<u64>,
}

impl Shape {
    /// Each path comes right before those inside it. Without any message there are none.
    pub fn rows(&self) -> Vec<Row<'_>> {
        let mut rows = Vec::new();
        if self.present() > 0 {
            self.add_rows(&mut Vec::new(), None, &mut rows);
        }
        rows
    }

    fn add_rows<'a>(&'a self, path: &mut Vec<Segment>, objects: Option<u64>, rows: &mut Vec<Row<'a>>) {
        rows.push(Row { path: Segment::join(path), shape: self, objects });
        let objects = Some(self.count(Kind::Object));
        let members = self.members.iter().map(|(key, shape)| (Segment::Key(key.to_string()), shape, objects));
        for (segment, shape, objects) in members.chain(self.each.as_deref().map(|each| (Segment::Each, each, None))) {
            path.push(segment);
            shape.add_rows(path, objects, rows);
            path.pop();
        }
    }
}

impl Row<'_> {
    /// `{path, present, types}`, with `min` and `max` if there are numbers and they may be shown.
    pub fn to_value(&self, shows_range: bool) -> Value {
        let count = |count: u64| Value::from(count as usize);
        let types =
            Object::from_iter(self.shape.kinds().into_iter().map(|(kind, found)| (kind.name().into(), count(found))));
        let range = self.shape.range().filter(|_| shows_range);
        [("path", self.path.as_str().into()), ("present", count(self.shape.present())), ("types", types.into())]
            .into_iter()
            .chain(range.into_iter().flat_map(|(least, greatest)| [("min", least), ("max", greatest)]))
            .map(|(key, value)| (key.into(), value))
            .collect::<Object>()
            .into()
    }
}
