//! The `@name` formats.

use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::{Engine, alphabet, prelude::BASE64_STANDARD};
use bstr::{ByteSlice, ByteVec};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode, percent_encode};

use super::conversion::{to_json, to_string};
use super::{Builtin, Function, reads};
use crate::value::{Error, Kind, Result, Value, budget, print};

pub const BUILTINS: &[Builtin] = &[
    reads("@text", 0, |input, _| to_string(input)),
    reads("@json", 0, |input, _| to_json(input)),
    reads("@html", 0, |input, _| of_text(input, |text, _| html(text))),
    reads("@uri", 0, |input, _| of_text(input, |text, _| encode_uri(text))),
    reads("@urid", 0, |input, _| of_text(input, decode_uri)),
    reads("@base64", 0, |input, _| of_text(input, |text, _| encode_base64(text))),
    reads("@base64d", 0, |input, _| of_text(input, decode_base64)),
    reads("@csv", 0, |input, _| row(input, "{} cannot be csv-formatted, only array", b',', csv_field)),
    reads("@tsv", 0, |input, _| row(input, "{} cannot be tsv-formatted, only array", b'\t', tsv_field)),
    reads("@sh", 0, |input, _| shell(input)),
    reads("format", 1, |input, name| by_name(input, &name[0])),
];

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

fn by_name(input: &Value, name: &Value) -> Result<Value> {
    let wanted = name.as_str().ok_or_else(|| Error::about("{} is not a valid format", [name]))?;
    match BUILTINS.iter().find(|builtin| builtin.name.strip_prefix('@') == Some(&wanted)) {
        Some(Builtin { function: Function::Reads(format), .. }) => format(input, &[]),
        _ => Err(Error::about("{text} is not a valid format", [name])),
    }
}

/// Gives `format` the input as a string, both its bytes and the value.
fn of_text(input: &Value, format: fn(&[u8], &Value) -> Result<Value>) -> Result<Value> {
    let string = to_string(input)?;
    format(&string.as_bytes().unwrap_or_default(), &string)
}

#[inline]
fn write_escaped(text: &[u8], output: &mut Vec<u8>, escape: impl Fn(u8) -> Option<&'static str>) -> Result<()> {
    let escape = |byte| escape(byte).or((byte == 0).then_some("\\0"));
    // Counting is worth it only where the worst case might not fit. Two more bytes are for a quote and a separator.
    let length = match text.len() {
        short @ ..1024 => short,
        _ => text.iter().map(|&byte| escape(byte).map_or(1, str::len)).sum(),
    };
    Value::reserve_text(output, length + 2)?;
    let mut copied = 0;
    for (position, &byte) in text.iter().enumerate() {
        if let Some(escaped) = escape(byte) {
            output.extend_from_slice(&text[copied..position]);
            output.extend_from_slice(escaped.as_bytes());
            copied = position + 1;
        }
    }
    output.extend_from_slice(&text[copied..]);
    Ok(())
}

fn html(text: &[u8]) -> Result<Value> {
    let mut output = Vec::new();
    write_escaped(text, &mut output, |byte| match byte {
        b'<' => Some("&lt;"),
        b'>' => Some("&gt;"),
        b'&' => Some("&amp;"),
        b'\'' => Some("&apos;"),
        b'"' => Some("&quot;"),
        _ => None,
    })?;
    Ok(Value::from_utf8_vec(output))
}

fn encode_uri(text: &[u8]) -> Result<Value> {
    let mut output = Vec::with_capacity(text.len().min(256));
    for piece in percent_encode(text, RESERVED) {
        budget::step().and_then(|()| Value::reserve_text(&mut output, piece.len()))?;
        output.extend_from_slice(piece.as_bytes());
    }
    Ok(Value::from_utf8_vec(output))
}

fn encode_base64(text: &[u8]) -> Result<Value> {
    budget::claim_text(text.len().div_ceil(3) * 4)?;
    Ok(BASE64_STANDARD.encode(text).into())
}

fn decode_uri(text: &[u8], string: &Value) -> Result<Value> {
    budget::claim(4 * text.len())?;
    let is_escape = |after: &[u8]| after.get(..2).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit));
    let decoded = percent_decode(text).decode_utf8().ok().filter(|_| text.split_str("%").skip(1).all(is_escape));
    decoded
        .map(|decoded| Value::from(&*decoded))
        .ok_or_else(|| Error::about("{} is not a valid uri encoding", [string]))
}

fn decode_base64(text: &[u8], string: &Value) -> Result<Value> {
    const LENIENT: GeneralPurposeConfig = GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent);
    const ENGINE: GeneralPurpose = GeneralPurpose::new(&alphabet::STANDARD, LENIENT);
    // A byte that is not UTF-8 becomes three.
    budget::claim(6 * text.len())?;
    match ENGINE.decode(&text[..text.find_byte(b'=').unwrap_or(text.len())]) {
        Ok(bytes) => Value::from_built_text(bytes.into_string_lossy().into_bytes()),
        Err(base64::DecodeError::InvalidLength(_)) => Err(Error::about("{} trailing base64 byte found", [string])),
        Err(_) => Err(Error::about("{} is not valid base64 data", [string])),
    }
}

fn csv_field(text: &[u8], output: &mut Vec<u8>) -> Result<()> {
    output.push(b'"');
    write_escaped(text, output, |byte| (byte == b'"').then_some("\"\""))?;
    output.push(b'"');
    Ok(())
}

fn tsv_field(text: &[u8], output: &mut Vec<u8>) -> Result<()> {
    write_escaped(text, output, |byte| match byte {
        b'\t' => Some("\\t"),
        b'\r' => Some("\\r"),
        b'\n' => Some("\\n"),
        b'\\' => Some("\\\\"),
        _ => None,
    })
}

fn row(
    input: &Value,
    complaint: &'static str,
    separator: u8,
    field: fn(&[u8], &mut Vec<u8>) -> Result<()>,
) -> Result<Value> {
    let mut output = Vec::with_capacity(128);
    for (position, element) in input.elements().ok_or_else(|| Error::about(complaint, [input]))?.enumerate() {
        output.extend((position > 0).then_some(separator));
        match element.as_bytes() {
            Some(text) => field(&text, &mut output)?,
            None if element.is_container() => return Err(Error::about("{} is not valid in a csv row", [&element])),
            None if element.is_null() || matches!(element, Value::Float(float) if float.is_nan()) => {}
            None => print::write_text(&element, &mut output)?,
        }
        budget::step().and_then(|()| Value::reserve_text(&mut output, 64))?;
    }
    Ok(Value::from_utf8_vec(output))
}

fn shell(input: &Value) -> Result<Value> {
    let mut output = Vec::new();
    input.claim(size_of::<Value>())?;
    for word in input.clone().into_elements().unwrap_or_else(|only| vec![only]) {
        output.extend((!output.is_empty()).then_some(b' '));
        if word.kind() >= Kind::Array {
            return Err(Error::about("{} can not be escaped for shell", [&word]));
        } else if let Some(text) = word.as_bytes() {
            output.push(b'\'');
            write_escaped(&text, &mut output, |byte| (byte == b'\'').then_some("'\\''"))?;
            output.push(b'\'');
        } else {
            print::write_text(&word, &mut output)?;
        }
        budget::step().and_then(|()| Value::reserve_text(&mut output, 64))?;
    }
    Ok(Value::from_utf8_vec(output))
}
