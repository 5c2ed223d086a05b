//! `fromjson` for text that the index refused. jq accepts a little more than JSON (`nan`, `01`, `.5`),
//! and programs match its error texts, which depend on reading token by token as it does.

use bstr::ByteSlice;

use crate::value::fault::Flaw;
use crate::value::{Kind, MAX_DEPTH, Object, Value};

enum Open {
    Array(Vec<Value>),
    /// With the key whose colon has been read.
    Object(Object, Option<Value>),
}

#[derive(Default)]
struct Reader {
    open: Vec<Open>,
    /// A complete value that has not been put in its container yet.
    pending: Option<Value>,
    finished: Vec<Value>,
}

type Step<T = ()> = Result<T, &'static str>;

pub fn parse(text: &[u8]) -> Result<Value, String> {
    let mut reader = Reader::default();
    let mut position = 0;
    while position < text.len() && reader.finished.len() < 2 {
        let rest = &text[position..];
        // `seen` counts the bytes that jq has read when it judges the token; past the end is EOF.
        let (length, seen, outcome) = match rest[0] {
            b' ' | b'\t' | b'\r' | b'\n' => (1, 1, Ok(())),
            symbol @ (b'[' | b']' | b'{' | b'}' | b':' | b',') => (1, 1, reader.symbol(symbol)),
            b'"' => match string_length(rest) {
                Some(length) => (length, length, string(&rest[..length]).and_then(|value| reader.value(value))),
                None => (0, rest.len() + 1, Err("Unfinished string")),
            },
            _ => {
                let length = rest.find_byteset(b" \t\r\n\"[]{}:,").unwrap_or(rest.len());
                (length, length + 1, word(&rest[..length]).and_then(|value| reader.value(value)))
            }
        };
        outcome.map_err(|cause| place(cause, text, position + seen))?;
        position += length;
    }
    match reader.finished.len() {
        2 => Err("Unexpected extra JSON values".into()),
        _ if !reader.open.is_empty() => Err(place("Unfinished JSON term", text, text.len() + 1)),
        _ => reader.finished.pop().ok_or_else(|| "Expected JSON value".into()),
    }
}

fn place(cause: &str, text: &[u8], seen: usize) -> String {
    let read = &text[..seen.min(text.len())];
    let (line, column) = (read.split_str("\n").count(), read.rsplit_str("\n").next().map_or(0, <[u8]>::len));
    format!("{cause}{} at line {line}, column {column}", if seen > text.len() { " at EOF" } else { "" })
}

fn string_length(text: &[u8]) -> Option<usize> {
    let mut position = 1;
    while *text.get(position)? != b'"' {
        position += if text[position] == b'\\' { 2 } else { 1 };
    }
    Some(position + 1)
}

fn string(text: &[u8]) -> Step<Value> {
    Value::parse(text).map_err(|fault| match (fault.flaw, &text[fault.position..]) {
        (Flaw::BadEscape, [_, b'u', digits @ ..]) if digits.len() <= 4 => "Invalid \\uXXXX escape",
        (Flaw::BadEscape, [_, b'u', ..]) => "Invalid characters in \\uXXXX escape",
        (Flaw::BadEscape, _) => "Invalid escape",
        _ => "Invalid string: control characters from U+0000 through U+001F must be escaped",
    })
}

fn word(text: &[u8]) -> Step<Value> {
    match text {
        [b't' | b'f', ..] | [b'n', b'u', ..] => Value::parse(text).map_err(|_| "Invalid literal"),
        [b'\'', ..] => Err("Invalid string literal; expected \", but got '"),
        _ => Value::parse_number(text).ok_or("Invalid numeric literal"),
    }
}

impl Reader {
    fn value(&mut self, value: Value) -> Step {
        if self.open.is_empty() {
            self.finished.push(value);
        } else if self.pending.replace(value).is_some() {
            return Err("Expected separator between values");
        }
        Ok(())
    }

    fn symbol(&mut self, symbol: u8) -> Step {
        let depth = self.open.len();
        match (symbol, self.open.last_mut(), self.pending.take()) {
            (b'[' | b'{', _, Some(_)) => return Err("Expected separator between values"),
            (b'[' | b'{', ..) if depth == MAX_DEPTH => return Err("Exceeds depth limit for parsing"),
            (b'[', ..) => self.open.push(Open::Array(Vec::new())),
            (b'{', ..) => self.open.push(Open::Object(Object::default(), None)),
            (b':', _, None) => return Err("Expected string key before ':'"),
            (b':', Some(Open::Object(_, None)), Some(key)) if key.kind() != Kind::String => {
                return Err("Object keys must be strings");
            }
            (b':', Some(Open::Object(_, key @ None)), pending) => *key = pending,
            (b':', ..) => return Err("':' not as part of an object"),
            (b',', _, None) => return Err("Expected value before ','"),
            (b',' | b']', Some(Open::Array(elements)), Some(element)) => elements.push(element),
            (b',' | b'}', Some(Open::Object(object, key @ Some(_))), Some(value)) => {
                object.insert(key.take().unwrap_or_default(), value)
            }
            (b',' | b'}', Some(_), Some(_)) => return Err("Objects must consist of key:value pairs"),
            (b']', Some(Open::Array(elements)), None) if !elements.is_empty() => {
                return Err("Expected another array element");
            }
            (b'}', Some(Open::Object(object, None)), None) if !object.is_empty() => {
                return Err("Expected another key-value pair");
            }
            (b']', Some(Open::Array(_)), None) | (b'}', Some(Open::Object(_, None)), None) => {}
            (b']', ..) => return Err("Unmatched ']'"),
            _ => return Err("Unmatched '}'"),
        }
        match matches!(symbol, b']' | b'}').then(|| self.open.pop()).flatten() {
            Some(Open::Array(elements)) => self.value(elements.into()),
            Some(Open::Object(object, _)) => self.value(object.into()),
            None => Ok(()),
        }
    }
}
