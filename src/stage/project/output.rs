//! Where a projection goes: straight into JSON text, or into a value for a later stage.

use crate::value::print::{self, Fixed, Style};
use crate::value::{Kind, Object, Result, Value};

#[derive(Clone)]
pub struct Key {
    name: String,
    /// Its JSON and the colon.
    label: Fixed,
}

impl Key {
    pub fn new(name: &str) -> Key {
        Key { name: name.into(), label: Fixed::new(format!("{}:", Value::from(name)).into_bytes()) }
    }
}

/// `open` and `key` return a mark, for closing or taking back from there.
pub trait Output {
    fn open(&mut self, kind: Kind) -> usize;
    fn key(&mut self, key: &Key, object: &Value) -> usize;
    fn value(&mut self, value: &Value) -> Result<()>;
    fn member(&mut self, key: Value, value: &Value) -> Result<()>;
    fn separate(&mut self);
    fn close(&mut self, start: usize, kind: Kind);
    fn take_back(&mut self, start: usize);
}

pub struct Text<'a>(pub &'a mut Vec<u8>);

impl Output for Text<'_> {
    fn open(&mut self, kind: Kind) -> usize {
        self.0.push(if kind == Kind::Array { b'[' } else { b'{' });
        self.0.len() - 1
    }

    fn key(&mut self, key: &Key, _: &Value) -> usize {
        let start = self.0.len();
        key.label.write(self.0);
        start
    }

    fn value(&mut self, value: &Value) -> Result<()> {
        print::write(value, Style::default(), self.0)
    }

    fn member(&mut self, key: Value, value: &Value) -> Result<()> {
        self.value(&key)?;
        self.0.push(b':');
        self.value(value).map(|()| self.separate())
    }

    fn separate(&mut self) {
        self.0.push(b',');
    }

    fn close(&mut self, _: usize, kind: Kind) {
        print::close(if kind == Kind::Array { b']' } else { b'}' }, self.0);
    }

    fn take_back(&mut self, start: usize) {
        self.0.truncate(start);
    }
}

/// A stack of finished values, with keys and values in turn for an open object.
impl Output for Vec<Value> {
    fn open(&mut self, _: Kind) -> usize {
        self.len()
    }

    fn key(&mut self, key: &Key, object: &Value) -> usize {
        // YAML's unquoted `on` or `200` must stay unquoted, which only the message's own key knows.
        let key = Value::from(key.name.as_str());
        let spelt = object
            .members()
            .filter(|_| object.has_spellings())
            .and_then(|mut members| members.find(|member| member.0 == key));
        self.push(spelt.map_or(key, |member| member.0));
        self.len() - 1
    }

    fn value(&mut self, value: &Value) -> Result<()> {
        self.push(value.clone());
        Ok(())
    }

    fn member(&mut self, key: Value, value: &Value) -> Result<()> {
        self.extend([key, value.clone()]);
        Ok(())
    }

    fn separate(&mut self) {}

    fn close(&mut self, start: usize, kind: Kind) {
        let mut parts = self.drain(start..);
        let closed = match kind {
            Kind::Array => parts.by_ref().collect(),
            _ => Object::from_distinct(std::iter::from_fn(|| parts.next().zip(parts.next())).collect()).into(),
        };
        drop(parts);
        self.push(closed);
    }

    fn take_back(&mut self, start: usize) {
        self.truncate(start);
    }
}
