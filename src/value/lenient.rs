//! JSON as jq reads it, for text that the index refuses. jq accepts a little more (`nan`, `01`, `.5`, bytes that
//! are not UTF-8), and programs match its error texts, which depend on reading token by token as it does.

use std::rc::Rc;

use bstr::ByteSlice;

use super::index::is_space;
use super::{Builder, Document, MAX_DEPTH, Value};

/// jq's words for what is wrong.
pub type Verdict<T = ()> = Result<T, &'static str>;

pub const MISSING_SEPARATOR: &str = "Expected separator between values";
pub const TOO_DEEP: &str = "Exceeds depth limit for parsing";

pub struct Refusal {
    pub cause: &'static str,
    /// Where the token at fault starts.
    pub position: usize,
    /// How many bytes jq has read when it judges the token. It is past the end if the text broke off.
    seen: usize,
}

#[inline(always)]
pub fn is_symbol(byte: u8) -> bool {
    matches!(byte, b'[' | b']' | b'{' | b'}' | b':' | b',')
}

#[inline(always)]
pub fn ends_word(byte: u8) -> bool {
    is_space(byte) || is_symbol(byte) || byte == b'"'
}

/// The length of the string that `text` starts with, looking from `position`, or else where to look next time.
#[inline]
pub fn string_length(text: &[u8], mut position: usize) -> Result<usize, usize> {
    while let Some(stop) = text.get(position..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        if text[position + stop] == b'"' {
            return Ok(position + stop + 1);
        }
        position += stop + 2;
    }
    Err(position.max(text.len()))
}

/// Checks a string with its quotes, or a word.
#[inline]
pub fn check_scalar(token: &[u8]) -> Verdict {
    match token {
        [b'"', contents @ .., _] => check_string(contents),
        b"true" | b"false" | b"null" => Ok(()),
        [b't' | b'f', ..] | [b'n', b'u', ..] => Err("Invalid literal"),
        [b'\'', ..] => Err("Invalid string literal; expected \", but got '"),
        _ => fast_float2::parse::<f64, _>(token).map(drop).or(Err("Invalid numeric literal")),
    }
}

fn check_string(mut text: &[u8]) -> Verdict {
    while let Some(stop) = text.iter().position(|&byte| byte < b' ' || byte == b'\\') {
        text = match &text[stop..] {
            [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', rest @ ..] => rest,
            [b'\\', b'u', rest @ ..] if rest.len() < 4 => return Err("Invalid \\uXXXX escape"),
            [b'\\', b'u', rest @ ..] if rest[..4].iter().all(u8::is_ascii_hexdigit) => rest,
            [b'\\', b'u', ..] => return Err("Invalid characters in \\uXXXX escape"),
            [b'\\', ..] => return Err("Invalid escape"),
            _ => return Err("Invalid string: control characters from U+0000 through U+001F must be escaped"),
        };
    }
    Ok(())
}

/// The containers that are open at some point of a text.
#[derive(Default)]
pub struct Nesting {
    open: Vec<Open>,
    /// Set after a value that no comma or bracket has followed yet: whether it is a string.
    pending: Option<bool>,
}

#[derive(Clone, Copy)]
enum Open {
    Array { is_empty: bool },
    Object { is_empty: bool, has_key: bool },
}

impl Nesting {
    pub fn is_closed(&self) -> bool {
        self.open.is_empty()
    }

    pub fn scalar(&mut self, is_string: bool) -> Verdict {
        if self.open.is_empty() || self.pending.replace(is_string).is_none() { Ok(()) } else { Err(MISSING_SEPARATOR) }
    }

    pub fn symbol(&mut self, symbol: u8) -> Verdict {
        let depth = self.open.len();
        match (symbol, self.open.last_mut(), self.pending.take()) {
            (b'[' | b'{', _, Some(_)) => return Err(MISSING_SEPARATOR),
            (b'[' | b'{', ..) if depth == MAX_DEPTH => return Err(TOO_DEEP),
            (b'[', ..) => self.open.push(Open::Array { is_empty: true }),
            (b'{', ..) => self.open.push(Open::Object { is_empty: true, has_key: false }),
            (b':', _, None) => return Err("Expected string key before ':'"),
            (b':', Some(Open::Object { has_key: false, .. }), Some(false)) => {
                return Err("Object keys must be strings");
            }
            (b':', Some(Open::Object { has_key: has_key @ false, .. }), _) => *has_key = true,
            (b':', ..) => return Err("':' not as part of an object"),
            (b',', _, None) => return Err("Expected value before ','"),
            (b',' | b']', Some(Open::Array { is_empty }), Some(_)) => *is_empty = false,
            (b',' | b'}', Some(Open::Object { is_empty, has_key: has_key @ true }), Some(_)) => {
                (*is_empty, *has_key) = (false, false)
            }
            (b',' | b'}', Some(_), Some(_)) => return Err("Objects must consist of key:value pairs"),
            (b']', Some(Open::Array { is_empty: false }), None) => return Err("Expected another array element"),
            (b'}', Some(Open::Object { is_empty: false, has_key: false }), None) => {
                return Err("Expected another key-value pair");
            }
            (b']', Some(Open::Array { .. }), None) | (b'}', Some(Open::Object { has_key: false, .. }), None) => {}
            (b']', ..) => return Err("Unmatched ']'"),
            _ => return Err("Unmatched '}'"),
        }
        if matches!(symbol, b']' | b'}') && self.open.pop().is_some() { self.scalar(false) } else { Ok(()) }
    }
}

/// Writes the value at `position` as strict JSON, and returns where it ends.
pub fn read(text: &[u8], mut position: usize, builder: &mut Builder) -> Result<usize, Refusal> {
    let mut nesting = Nesting::default();
    loop {
        let rest = &text[position..];
        let refuse = |seen: usize| move |cause| Refusal { cause, position, seen: position + seen };
        position += match rest.first() {
            None => return Err(refuse(1)("Unfinished JSON term")),
            Some(&space) if is_space(space) => 1,
            Some(&symbol) if is_symbol(symbol) => {
                nesting.symbol(symbol).map_err(refuse(1))?;
                match symbol {
                    b'[' | b'{' => builder.open(symbol),
                    b']' | b'}' => builder.close(symbol),
                    b':' => builder.end_key(),
                    _ => {}
                }
                1
            }
            Some(b'"') => {
                let length = string_length(rest, 1).map_err(|_| refuse(rest.len() + 1)("Unfinished string"))?;
                check_scalar(&rest[..length]).and_then(|()| nesting.scalar(true)).map_err(refuse(length))?;
                builder.quoted(|output| write_as_utf8(&rest[1..length - 1], output));
                length
            }
            Some(_) => {
                let length = rest.iter().position(|&byte| ends_word(byte)).unwrap_or(rest.len());
                check_scalar(&rest[..length]).and_then(|()| nesting.scalar(false)).map_err(refuse(length + 1))?;
                // jq judges a word together with the byte that ends it.
                if let Some(&symbol @ (b']' | b'}' | b':' | b',')) = rest.get(length).filter(|_| nesting.is_closed()) {
                    nesting.symbol(symbol).map_err(refuse(length + 1))?;
                }
                write_word(&rest[..length], builder);
                length
            }
        };
        if nesting.is_closed() {
            return Ok(position);
        }
    }
}

fn write_word(word: &[u8], builder: &mut Builder) {
    let is_integer = word.iter().all(u8::is_ascii_digit) && word[0] != b'0';
    match (!is_integer).then(|| Value::parse_number(word)).flatten() {
        Some(Value::Integer(integer)) => builder.integer(integer),
        Some(Value::Float(float)) => builder.float(float),
        Some(Value::Span(_, node, document)) => builder.json(document.text_of(node)),
        _ => builder.json(word),
    }
}

/// Appends `text` with one replacement character for each sequence that jq takes for one bad character.
pub fn write_as_utf8(mut text: &[u8], output: &mut Vec<u8>) {
    while let Err(error) = simdutf8::compat::from_utf8(text) {
        let (valid, rest) = text.split_at(error.valid_up_to());
        let promised = if (0xC2..=0xF4).contains(&rest[0]) { rest[0].leading_ones() as usize } else { 1 };
        let continued = |bytes: &[u8]| 1 + bytes.iter().take_while(|&&byte| byte & 0xC0 == 0x80).count();
        output.extend_from_slice(valid);
        output.extend_from_slice("\u{FFFD}".as_bytes());
        text = &rest[rest.get(1..promised).map_or(rest.len(), continued)..];
    }
    output.extend_from_slice(text);
}

/// Text of any bytes, as jq reads it.
pub fn string(bytes: &[u8]) -> Value {
    let mut text = Vec::with_capacity(bytes.len());
    write_as_utf8(bytes, &mut text);
    Value::from_utf8_vec(text)
}

/// Reads exactly one value, as `fromjson` does.
pub fn parse(text: &[u8]) -> Result<Value, String> {
    if let Ok(value) = Value::parse(text) {
        return Ok(value);
    }
    let (mut builder, mut document) = (Builder::default(), Document::default());
    let mut next = |position: usize| {
        let start = text[position..].find_not_byteset(b" \t\r\n").map(|space| position + space);
        start.map(|start| read(text, start, &mut builder).map_err(|refusal| refusal.describe(text))).transpose()
    };
    let end = next(0)?.ok_or("Expected JSON value")?;
    if next(end)?.is_some() {
        return Err("Unexpected extra JSON values".into());
    }
    let node = builder.finish(&mut document, &[0]).remove(0).map_err(|fault| fault.flaw.to_string())?;
    Ok(Rc::new(document).value(node))
}

impl Refusal {
    fn describe(&self, text: &[u8]) -> String {
        let read = &text[..self.seen.min(text.len())];
        let (line, column) = (read.split_str("\n").count(), read.rsplit_str("\n").next().map_or(0, <[u8]>::len));
        describe(self.cause, self.seen > text.len(), line, column)
    }
}

pub fn describe(cause: &str, is_at_end: bool, line: usize, column: usize) -> String {
    format!("{cause}{} at line {line}, column {column}", if is_at_end { " at EOF" } else { "" })
}
