//! Fitting an object to a Nervix schema. As in Nervix, no error quotes a value.

use std::fmt;

use base64::{Engine, prelude::BASE64_STANDARD};
use jiff::Timestamp;

use crate::stage::Validator;
use crate::value::{Error, Kind, Object, Result, Value};

#[derive(Clone)]
pub struct Schema {
    pub name: String,
    pub fields: Vec<Field>,
    /// For a wire schema: whether a payload may have no other keys.
    pub is_strict: bool,
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub kind: Type,
    pub is_optional: bool,
    pub is_sensitive: bool,
}

#[derive(Clone, PartialEq)]
pub enum Type {
    Unsigned(u32),
    Signed(u32),
    F32,
    F64,
    Bool,
    String,
    Datetime,
    Bytes,
    /// `ARRAY` has a length, and `VEC` has none.
    List(Box<Type>, Option<usize>),
    /// One of JSON's own types, which only a wire schema has.
    Wire(&'static str),
}

impl Schema {
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    pub fn is_sensitive(&self) -> bool {
        self.fields.iter().any(|field| field.is_sensitive)
    }

    /// The record that Nervix would hold: the schema's fields in its order, less those that are null.
    pub fn fit(&self, value: &Value) -> Result<Value, String> {
        expect_object(value)?;
        let mut record = Vec::with_capacity(self.fields.len());
        for Field { name, kind, is_optional, .. } in &self.fields {
            let fitted = match value.get(name) {
                None | Some(Value::Null) if *is_optional => continue,
                None => return Err(format!("missing field '{name}'{}", case_hint(name, value))),
                Some(Value::Null) => {
                    Err("null is incompatible with required field; declare it OPTIONAL to allow that".into())
                }
                Some(member) => kind.fit(member),
            };
            record.push((
                name.as_str().into(),
                fitted.map_err(|cause| format!("failed to parse field '{name}': {cause}"))?,
            ));
        }
        Ok(Object::from_distinct(record).into())
    }
}

pub fn expect_object(value: &Value) -> Result<(), String> {
    if value.kind() == Kind::Object {
        Ok(())
    } else {
        Err(format!("expected an object, found {}", value.kind().name()))
    }
}

fn case_hint(name: &str, value: &Value) -> String {
    let other = value
        .members()
        .into_iter()
        .flatten()
        .find(|(key, _)| key.as_str().is_some_and(|key| key.eq_ignore_ascii_case(name)));
    other.map_or_else(String::new, |(key, _)| {
        format!("; names in a schema are lowercased, so the key {key} does not match")
    })
}

impl Validator for Schema {
    fn admit(&self, result: &mut Value, position: u64) -> Result<()> {
        let misfit =
            |cause| Error::new(format!("result {} does not fit the schema {}: {cause}", position + 1, self.name));
        *result = self.fit(result).map_err(misfit)?;
        Ok(())
    }
}

impl Type {
    pub const SCALARS: [(&str, Type); 14] = [
        ("U8", Type::Unsigned(8)),
        ("U16", Type::Unsigned(16)),
        ("U32", Type::Unsigned(32)),
        ("U64", Type::Unsigned(64)),
        ("I8", Type::Signed(8)),
        ("I16", Type::Signed(16)),
        ("I32", Type::Signed(32)),
        ("I64", Type::Signed(64)),
        ("F32", Type::F32),
        ("F64", Type::F64),
        ("BOOL", Type::Bool),
        ("STRING", Type::String),
        ("DATETIME", Type::Datetime),
        ("BYTES", Type::Bytes),
    ];

    fn fit(&self, value: Value) -> Result<Value, String> {
        let misfit = |detail: &str| format!("{} is incompatible with {self}{detail}", value.kind().name());
        let within = |least: i128, most: i128| match value.to_string() {
            text if text.contains(['.', 'e', 'E']) => {
                Err(misfit(": it is a float, as is any result of `/` in jaq; `floor` makes an integer"))
            }
            text if text.parse().is_ok_and(|integer| (least..=most).contains(&integer)) => Ok(value.clone()),
            _ => Err(misfit(&format!(": it is outside {least} to {most}"))),
        };
        match (self, value.kind()) {
            (Type::Unsigned(bits), Kind::Number) => within(0, (1 << bits) - 1),
            (Type::Signed(bits), Kind::Number) => within(-(1 << (bits - 1)), (1 << (bits - 1)) - 1),
            (Type::F32, Kind::Number) => {
                let narrowed = (value.as_f64().unwrap_or_default() as f32).to_string().parse().unwrap_or_default();
                Ok(if Some(narrowed) == value.as_f64() { value } else { Value::Float(narrowed) })
            }
            (Type::F64, Kind::Number) | (Type::Bool, Kind::Bool) | (Type::String, Kind::String) => Ok(value),
            (Type::Datetime, Kind::String) => {
                datetime(&value).ok_or_else(|| misfit(": it is not an RFC 3339 time between 1677 and 2262"))
            }
            (Type::Bytes, Kind::String)
                if value.as_bytes().is_some_and(|text| BASE64_STANDARD.decode(text).is_ok()) =>
            {
                Ok(value)
            }
            (Type::Bytes, Kind::String) => Err(misfit(": it is not padded base64")),
            (Type::List(_, Some(length)), Kind::Array) if value.count() != Some(*length) => {
                Err(misfit(&format!(": it has {} elements", value.count().unwrap_or_default())))
            }
            (Type::List(element, _), Kind::Array) => {
                let fit = |(index, child): (Value, Value)| {
                    element.fit(child).map_err(|cause| format!("element {index}: {cause}"))
                };
                value.entries().into_iter().flatten().map(fit).collect()
            }
            _ => Err(misfit("")),
        }
    }
}

/// In UTC, as Nervix emits it.
fn datetime(value: &Value) -> Option<Value> {
    let text = value.as_str()?;
    // jiff takes more of ISO 8601 than RFC 3339 does.
    let zone = text.get(19..)?.trim_start_matches(|character: char| character == '.' || character.is_ascii_digit());
    let is_rfc_3339 = matches!(text.as_bytes(), [_, _, _, _, b'-', _, _, b'-', _, _, _, _, _, b':', _, _, b':', ..])
        && matches!(zone.as_bytes(), [b'Z' | b'z'] | [b'+' | b'-', _, _, b':', _, _]);
    let moment =
        text.parse::<Timestamp>().ok().filter(|moment| is_rfc_3339 && i64::try_from(moment.as_nanosecond()).is_ok())?;
    let digits =
        [0, 3, 6].into_iter().find(|digits| moment.subsec_nanosecond() % 10i32.pow(9 - digits) == 0).unwrap_or(9)
            as usize;
    Some(format!("{moment:.digits$}").replace('Z', "+00:00").into())
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::List(element, Some(length)) => write!(formatter, "ARRAY<{element}, {length}>"),
            Type::List(element, None) => write!(formatter, "VEC<{element}>"),
            Type::Wire(name) => formatter.write_str(name),
            scalar => {
                formatter.write_str(Type::SCALARS.iter().find(|(_, kind)| kind == scalar).map_or("", |(name, _)| name))
            }
        }
    }
}
