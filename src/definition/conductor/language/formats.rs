//! From values to text and back: the `@name` formats, JSON and numbers.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::access::cannot_iterate;
use super::java::{self, Number};
use crate::program::Runtime;
use crate::value::{Error, Kind, Result, Value};

pub const NAMES: [&str; 8] = ["base64", "csv", "html", "json", "sh", "text", "tsv", "uri"];

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~')
    .remove(b'!')
    .remove(b'*')
    .remove(b'\'')
    .remove(b'(')
    .remove(b')');

pub fn apply(name: &str, input: &Value, runtime: &Runtime) -> Result<Value> {
    let children = || input.children().ok_or_else(|| cannot_iterate(input));
    match name {
        "text" => java::text(input).map(Value::from),
        "json" => to_json(input),
        "html" | "base64" => runtime.call_builtin(&format!("@{name}"), &java::text(input)?.into(), &[]),
        "uri" => Ok(utf8_percent_encode(&java::text(input)?, RESERVED).to_string().into()),
        "tsv" => row(children()?, "\t", |field| Ok(java::text(field)?.replace('\t', "\\t"))),
        "csv" => row(children()?, ",", |field| match field.as_str() {
            Some(text) => Ok(format!("\"{}\"", text.replace('"', "\"\""))),
            None => java::json(field),
        }),
        "sh" => row(input.clone().into_elements().unwrap_or_else(|only| vec![only]), " ", |word| match word.as_str() {
            Some(text) => Ok(format!("'{}'", text.replace('\'', "'\\''"))),
            None if word.is_container() => Err(Error::about("{type} cannot be escaped for shell", [word])),
            None => java::bare_text(word),
        }),
        _ => Err(Error::new(format!("Formatting operator @{name} does not exist"))),
    }
}

fn row(fields: impl IntoIterator<Item = Value>, separator: &str, text: fn(&Value) -> Result<String>) -> Result<Value> {
    let mut row = String::new();
    for (position, field) in fields.into_iter().enumerate() {
        row.extend((position > 0).then_some(separator));
        java::append(&mut row, &text(&field)?)?;
    }
    Ok(row.into())
}

/// A double that stands alone is written more as jq would.
pub fn to_json(input: &Value) -> Result<Value> {
    Ok(Value::from(match Number::of(input) {
        Some(Number::Double(float)) if float.is_nan() => "null".into(),
        Some(Number::Double(float)) => {
            java::double_text(float.clamp(f64::MIN, f64::MAX)).replace("E-", "e-").replace('E', "e+")
        }
        _ => java::json(input)?,
    }))
}

/// Reads the first value, and ignores the rest.
pub fn from_json(input: &Value) -> Result<Value> {
    let text = input.as_str().unwrap_or_default();
    if text.trim_ascii().is_empty() {
        return Ok("".into());
    }
    let first = || {
        let mut values = serde_json::Deserializer::from_str(&text).into_iter::<serde_json::Value>();
        values.next()?.ok()?;
        let (first, rest) = text.split_at(values.byte_offset());
        let has_ended = |value: &Value| value.kind() != Kind::Number || rest.starts_with(char::is_whitespace);
        Value::parse(first.as_bytes()).ok().filter(has_ended)
    };
    Value::parse(text.as_bytes()).ok().or_else(first).ok_or_else(|| Error::about("failed to parse {} as json", [input]))
}

/// `Double.parseDouble`.
pub fn to_number(input: &Value) -> Result<Value> {
    if input.kind() == Kind::Number {
        return Ok(input.clone());
    }
    let parse = |text: &str| {
        let text = text.trim_matches(|character| character <= ' ');
        let is_word = matches!(text.strip_prefix(['+', '-']).unwrap_or(text), "NaN" | "Infinity");
        let number = text.strip_suffix(['d', 'D', 'f', 'F']).unwrap_or(text);
        number.parse().ok().filter(|_| is_word || number.contains(|character: char| character.is_ascii_digit()))
    };
    let float = input.as_str().and_then(|text| parse(&text));
    float.map(java::narrowed).ok_or_else(|| Error::about("{} cannot be parsed as a number", [input]))
}
