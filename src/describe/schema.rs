//! A shape as a JSON Schema. It holds types and keys only, so that later data of the same kind fits it too.

use super::Shape;
use crate::value::{Kind, Object, Value};

impl Shape {
    /// A schema that every message fits.
    pub fn json_schema(&self) -> Value {
        let mut schema = Object::default();
        schema.insert("$schema".into(), "https://json-schema.org/draft/2020-12/schema".into());
        self.keywords(schema)
    }

    fn keywords(&self, mut schema: Object) -> Value {
        let mut add = |keyword: &str, value: Value| schema.insert(keyword.into(), value);
        let name = |(kind, _): (Kind, u64)| match kind {
            Kind::Number if !self.has_fractions => Value::from("integer"),
            _ => kind.name().into(),
        };
        match &Vec::from_iter(self.kinds().into_iter().map(name))[..] {
            [] => {}
            [only] => add("type", only.clone()),
            several => add("type", several.to_vec().into()),
        }
        if !self.members.is_empty() {
            let properties =
                self.members.iter().map(|(key, shape)| (Value::from(&**key), shape.keywords(Object::default())));
            add("properties", Object::from_iter(properties).into());
        }
        let required = self.members.iter().filter(|(_, shape)| shape.present() == self.count(Kind::Object));
        let required = Vec::from_iter(required.map(|(key, _)| Value::from(&**key)));
        if !required.is_empty() {
            add("required", required.into());
        }
        // Where a path holds both arrays and folded objects, only `items` is given. Giving both keywords the same
        // schema could double its size at every level.
        let keyword = if self.count(Kind::Array) > 0 { "items" } else { "additionalProperties" };
        self.each.iter().for_each(|each| add(keyword, each.keywords(Object::default())));
        schema.into()
    }
}
