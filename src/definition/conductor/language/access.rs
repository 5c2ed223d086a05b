//! One step into a value, and jackson-jq's words for a step that cannot be taken.

use crate::value::{Error, Kind, Result, Value};

pub const BAD_INDEX: &str = "Cannot index {type} with {type}";

/// What a name or a whole number finds.
pub fn child(value: &Value, key: &Value) -> Result<Value> {
    match (value.kind(), key.kind()) {
        (Kind::Null, _) | (Kind::Object, Kind::String) | (Kind::Array, Kind::Number) => value.index(key),
        _ => Err(cannot_index(value, key)),
    }
}

pub fn cannot_index(value: &Value, key: &Value) -> Error {
    match key.kind() {
        Kind::String => Error::about("Cannot index {type} with string \"{text}\"", [value, key]),
        _ => Error::about("Cannot index {type} with number", [value]),
    }
}

pub fn cannot_iterate(value: &Value) -> Error {
    Error::about("Cannot iterate over {type}", [value])
}

pub fn cannot_slice(value: &Value) -> Error {
    Error::about("Cannot index {type} with object", [value])
}
