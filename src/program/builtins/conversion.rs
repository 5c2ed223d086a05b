//! Builtins that tell a value's type or turn it into another.

use super::{Builtin, VARIADIC, reads, takes};
use crate::value::print::{self, Style};
use crate::value::{Error, Kind, Result, Value, budget, lenient};

pub const BUILTINS: &[Builtin] = &[
    reads("type", 0, |input, _| Ok(type_name(input))),
    reads("tostring", 0, |input, _| to_string(input)),
    reads("tojson", 0, |input, _| to_json(input)),
    reads("fromjson", 0, |input, _| from_json(input)),
    reads("tonumber", 0, |input, _| to_number(input)),
    reads("toboolean", 0, |input, _| to_boolean(input)),
    reads("_tag", 0, |input, _| {
        Ok(input.local_tag().map_or(Value::Null, |tag| vec![type_name(input), tag.into()].into()))
    }),
    takes("_retag", 1, |edited, before| Ok(retag(edited, &before[0]))),
    reads("_concatenate", VARIADIC, |_, pieces| concatenate(pieces)),
];

/// One arm per kind, so that each name is a constant.
fn type_name(input: &Value) -> Value {
    match input.kind() {
        Kind::Null => Kind::Null.name().into(),
        Kind::Bool => Kind::Bool.name().into(),
        Kind::Number => Kind::Number.name().into(),
        Kind::String => Kind::String.name().into(),
        Kind::Array => Kind::Array.name().into(),
        Kind::Object => Kind::Object.name().into(),
    }
}

/// `before` is what `_tag` gave. A value that an edit gave another type is no longer what the tag spoke of.
fn retag(edited: Value, before: &Value) -> Value {
    match before.at(1).filter(|_| before.at(0) == Some(type_name(&edited))) {
        Some(tag) => edited.with_tag(&tag.as_str().unwrap_or_default()),
        None => edited,
    }
}

pub fn to_string(input: &Value) -> Result<Value> {
    match input.kind() {
        // YAML's unquoted `yes` has been asked to be a string, so it must now be written as one.
        Kind::String if input.spelling().is_some() => {
            Ok(Value::from_utf8(&input.as_bytes().unwrap_or_default()).with_spelling(Default::default()))
        }
        Kind::String => Ok(input.clone()),
        _ => to_json(input),
    }
}

pub fn to_json(input: &Value) -> Result<Value> {
    let mut text = Vec::new();
    input.reserve_json(&mut text)?;
    print::write(input, Style::of_text(), &mut text)?;
    Value::from_built_text(text)
}

fn concatenate(pieces: &[Value]) -> Result<Value> {
    let mut text = Vec::with_capacity(96);
    for piece in pieces {
        if piece.is_container() {
            piece.reserve_json(&mut text)?;
        }
        print::write_text(piece, &mut text)?;
    }
    Value::from_built_text(text)
}

fn from_json(input: &Value) -> Result<Value> {
    let text = input.as_bytes().ok_or_else(|| Error::about("{} only strings can be parsed", [input]))?;
    // Each value in the text takes a node, and a list of them takes three times its size while it grows.
    let values = if text.len() < 4096 { 0 } else { memchr::memchr3_iter(b',', b'[', b'{', &text).count() };
    budget::claim(3 * text.len() + 48 * values)?;
    lenient::parse(&text).map_err(|cause| Error::about(format!("{cause} (while parsing '{{text}}')"), [input]))
}

fn to_number(input: &Value) -> Result<Value> {
    if input.kind() == Kind::Number {
        return Ok(input.clone());
    }
    input.claim(4)?;
    let number = input.as_bytes().and_then(|text| Value::parse_number(&text));
    number.ok_or_else(|| Error::about("{} cannot be parsed as a number", [input]))
}

fn to_boolean(input: &Value) -> Result<Value> {
    match input.as_bytes().as_deref() {
        _ if input.kind() == Kind::Bool => Ok(input.clone()),
        Some(b"true") => Ok(true.into()),
        Some(b"false") => Ok(false.into()),
        _ => Err(Error::about("{} cannot be parsed as a boolean", [input])),
    }
}
