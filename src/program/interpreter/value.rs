//! Our value as jaq-core and jaq-std want to see it.

use std::cmp::Ordering;
use std::ops;

use bstr::ByteSlice;
use jaq_core::box_iter::{BoxIter, box_once};
use jaq_core::path::Opt;
use jaq_core::val::Range;
use jaq_core::{ValR, ValX};

use crate::value::path::{self, Edited};
use crate::value::{Arithmetic, Error, Kind, Number, Object, Value};

macro_rules! operators {
    ($($name:ident $method:ident $operator:ident),*) => {$(
        impl ops::$name for Value {
            type Output = ValR<Value>;

            fn $method(self, right: Value) -> ValR<Value> {
                Ok(Arithmetic::$operator.apply(self, &right)?)
            }
        }
    )*};
}

operators!(Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide, Rem rem Remainder);

impl ops::Neg for Value {
    type Output = ValR<Value>;

    fn neg(self) -> ValR<Value> {
        Ok(self.negate()?)
    }
}

impl Eq for Value {}

/// jaq-core's operators use this order and jaq-std's sorting uses [`Ord`]. They differ on NaN, as in jq.
#[allow(clippy::non_canonical_partial_ord_impl)]
impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Value) -> Option<Ordering> {
        Some(self.compare(other))
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Value) -> Ordering {
        self.sort_order(other)
    }
}

impl From<isize> for Value {
    fn from(integer: isize) -> Value {
        Value::Integer(integer as i64)
    }
}

impl From<Range<Value>> for Value {
    fn from(range: Range<Value>) -> Value {
        Value::record([("start", range.start.unwrap_or_default()), ("end", range.end.unwrap_or_default())])
    }
}

fn replace<'a>(place: &mut Value, mut values: impl Iterator<Item = ValX<'a, Value>>) -> ValX<'a, Edited, Value> {
    let Some(value) = values.next() else { return Ok(Edited::Removed) };
    *place = value?;
    Ok(Edited::Written)
}

impl jaq_core::ValT for Value {
    fn from_num(text: &str) -> ValR<Value> {
        Ok(Value::parse_number(text.as_bytes()).ok_or_else(|| Error::new("invalid number"))?)
    }

    fn from_map<I: IntoIterator<Item = (Value, Value)>>(members: I) -> ValR<Value> {
        let mut object = Object::default();
        members.into_iter().try_for_each(|(key, value)| object.try_insert(key, value))?;
        Ok(object.into())
    }

    fn key_values(self) -> BoxIter<'static, ValR<(Value, Value), Value>> {
        match self.entries() {
            Some(entries) => Box::new(entries.map(Ok)),
            None => box_once(Err(self.cannot_iterate().into())),
        }
    }

    fn values(self) -> Box<dyn Iterator<Item = ValR<Value>>> {
        let values = match &self {
            Value::Tracked(tracked) => tracked.iterate().map(|children| Box::new(children.map(Ok)) as BoxIter<_>),
            _ => self.iterate().map(|children| Box::new(children.map(Ok)) as BoxIter<_>),
        };
        values.unwrap_or_else(|error| box_once(Err(error.into())))
    }

    fn index(self, key: &Value) -> ValR<Value> {
        Ok(Value::index(&self, key)?)
    }

    fn range(self, range: Range<&Value>) -> ValR<Value> {
        Ok(Value::index(&self, &(range.start.cloned()..range.end.cloned()).into())?)
    }

    fn map_values<'a, I: Iterator<Item = ValX<'a, Value>>>(
        mut self,
        opt: Opt,
        update: impl Fn(Value) -> I,
    ) -> ValX<'a, Value> {
        if !self.is_container() {
            return opt.fail(self, |value| value.cannot_iterate().into());
        }
        path::edit_children(&mut self, |child| replace(child, update(child.clone())))?;
        Ok(self)
    }

    fn map_index<'a, I: Iterator<Item = ValX<'a, Value>>>(
        mut self,
        key: &Value,
        opt: Opt,
        update: impl Fn(Value) -> I,
    ) -> ValX<'a, Value> {
        if let Err(error) = Value::index(&self, key) {
            return opt.fail(self, |_| error.into());
        }
        path::edit_child(&mut self, key, |child| replace(child, update(child.clone())))?;
        Ok(self)
    }

    fn map_range<'a, I: Iterator<Item = ValX<'a, Value>>>(
        self,
        range: Range<&Value>,
        opt: Opt,
        update: impl Fn(Value) -> I,
    ) -> ValX<'a, Value> {
        self.map_index(&(range.start.cloned()..range.end.cloned()).into(), opt, update)
    }

    fn as_bool(&self) -> bool {
        self.is_truthy()
    }

    fn into_string(self) -> Value {
        if self.kind() == Kind::String { self } else { self.to_string().into() }
    }
}

impl jaq_std::ValT for Value {
    fn into_seq<S: FromIterator<Value>>(self) -> Result<S, Value> {
        self.elements().map(S::from_iter).ok_or(self)
    }

    fn is_int(&self) -> bool {
        self.as_number().and_then(Number::to_wide).is_some()
    }

    fn as_isize(&self) -> Option<isize> {
        self.as_number()?.to_wide()?.try_into().ok()
    }

    fn as_f64(&self) -> Option<f64> {
        Value::as_f64(self)
    }

    fn is_utf8_str(&self) -> bool {
        self.kind() == Kind::String
    }

    /// A string with escapes has no bytes to lend. Only jaq-std's mathematics is called, so none is asked for.
    fn as_bytes(&self) -> Option<&[u8]> {
        self.as_plain_bytes()
    }

    fn as_sub_str(&self, part: &[u8]) -> Value {
        Value::from(&*part.to_str_lossy())
    }

    fn from_utf8_bytes(bytes: impl AsRef<[u8]> + Send + 'static) -> Value {
        Value::from(&*bytes.as_ref().to_str_lossy())
    }
}
