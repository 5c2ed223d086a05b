//! Azure's `binary` module. Its functions take bytes in three forms: binary, an array of numbers, and base64 text.

use std::ops::Range;

use base64::{Engine, prelude::BASE64_STANDARD};

use crate::definition::bytes;
use crate::program::{Builtin, reads, takes};
use crate::value::{Error, Kind, Number, Result, Value};

const NUMBERS: [&str; 8] = ["int16", "int32", "int64", "uint16", "uint32", "uint64", "float", "double"];

const DEFINITIONS: &str = r#"
def tobinary: _convert("binary");
def toarray: _convert("array");
def tobase64: _convert("base64");
def isbinary: _form == "binary";
def isarray: _form == "array";
def isbase64: _form == "base64";
def edit(f): toarray | f | tobinary;
def read_utf8($offset; $length): _read_text($offset; $length);
def read_utf8($offset): _read_text($offset; null);
def read_utf8: read_utf8(0);
def write_utf8($value; $offset): _write("utf8"; $value; $offset);
def write_utf8($value): write_utf8($value; 0);
def append_utf8($value): _append("utf8"; $value);
def read_bit($offset; $bit): _read_bit($offset; $bit);
def read_bit($offset): read_bit($offset; 0);
def read_bit: read_bit(0);
def read_bool($offset; $bit): read_bit($offset; $bit) == 1;
def read_bool($offset): read_bool($offset; 0);
def read_bool: read_bool(0);
def write_bit($value; $offset; $bit): _write("uint8"; _read("uint8"; $offset) | _with_bit($value; $bit); $offset);
def write_bit($value; $offset): write_bit($value; $offset; 0);
def write_bit($value): write_bit($value; 0);
def write_bool($value; $offset; $bit): _write("uint8"; 0 | _with_bit($value; $bit); $offset);
def write_bool($value; $offset): write_bool($value; $offset; 0);
def write_bool($value): write_bool($value; 0);
def append_bool($value; $bit): _append("uint8"; 0 | _with_bit($value; $bit));
def append_bool($value): append_bool($value; 0);
"#;

const FOR_EACH_NUMBER: &str = r#"
def read_TYPE($offset): _read("TYPE"; $offset);
def read_TYPE: read_TYPE(0);
def write_TYPE($value; $offset): _write("TYPE"; $value; $offset);
def write_TYPE($value): write_TYPE($value; 0);
def append_TYPE($value): _append("TYPE"; $value);
"#;

pub fn module() -> String {
    let wide = NUMBERS.iter().flat_map(|number| [format!("{number}_be"), format!("{number}_le")]);
    let types = ["int8".into(), "uint8".into()].into_iter().chain(wide);
    types.fold(DEFINITIONS.into(), |text, name| text + &FOR_EACH_NUMBER.replace("TYPE", &name))
}

pub const BUILTINS: &[Builtin] = &[
    takes("_not_binary", 1, not_binary),
    reads("_form", 0, |input, _| Ok(Bytes::of(input).map_or(Value::Null, |bytes| bytes.form.into()))),
    reads("_convert", 1, |input, operands| Ok(Bytes::of(input)?.in_form(&name(&operands[0])))),
    reads("_read", 2, |input, operands| {
        let number_type = NumberType::named(&operands[0]);
        Ok(number_type.read(Bytes::of(input)?.part(&operands[1], Some(number_type.size))?))
    }),
    reads("_read_text", 2, |input, operands| {
        let length = (!operands[1].is_null()).then(|| count("a length", &operands[1])).transpose()?;
        Ok(Value::from(&*String::from_utf8_lossy(Bytes::of(input)?.part(&operands[0], length)?)))
    }),
    reads("_read_bit", 2, |input, operands| {
        Ok(usize::from(Bytes::of(input)?.part(&operands[0], Some(1))?[0] & mask(&operands[1])? != 0).into())
    }),
    reads("_with_bit", 2, with_bit),
    reads("_write", 3, |input, operands| {
        let (mut bytes, new) = (Bytes::of(input)?, encode(&operands[0], &operands[1])?);
        bytes.part(&operands[2], Some(new.len()))?.copy_from_slice(&new);
        Ok(bytes.in_form(bytes.form))
    }),
    reads("_append", 2, |input, operands| {
        let mut bytes = Bytes::of(input)?;
        bytes.contents.extend(encode(&operands[0], &operands[1])?);
        Ok(bytes.in_form(bytes.form))
    }),
];

fn name(operand: &Value) -> String {
    operand.as_str().unwrap_or_default().into()
}

/// `"base64::"` by itself is let through, since a program that adds to it is building the text of a binary value.
fn not_binary(input: Value, operands: &[Value]) -> Result<Value> {
    if bytes::of(&input).is_none_or(|bytes| bytes.is_empty()) {
        return Ok(input);
    }
    Err(Error::new(format!(
        "jqImproperBinaryUsage: `{}` cannot be used on a binary value; use the `binary` module, and assign with `=`",
        name(&operands[0])
    )))
}

fn integer(value: &Value) -> Option<i128> {
    match value.as_number()? {
        Number::Float(float) => (float.fract() == 0.0).then_some(float as i128),
        exact => exact.to_wide(),
    }
}

fn count(what: &str, value: &Value) -> Result<usize> {
    let count = integer(value).and_then(|integer| integer.try_into().ok());
    count.ok_or_else(|| Error::about(format!("{what} must be a whole number from 0 up, not {{}}"), [value]))
}

fn mask(bit: &Value) -> Result<u8> {
    let position = integer(bit).filter(|position| (0..8).contains(position));
    position.map(|position| 1 << position).ok_or_else(|| Error::about("a bit must be from 0 to 7, not {}", [bit]))
}

fn with_bit(byte: &Value, operands: &[Value]) -> Result<Value> {
    let (byte, value, mask) = (byte.as_count() as u8, &operands[0], mask(&operands[1])?);
    let is_set = match integer(value) {
        Some(bit @ (0 | 1)) => bit == 1,
        _ if value.kind() == Kind::Bool => value.is_truthy(),
        _ => return Err(Error::about("a bit holds true, false, 1 or 0, not {}", [value])),
    };
    Ok(usize::from(if is_set { byte | mask } else { byte & !mask }).into())
}

struct Bytes {
    contents: Vec<u8>,
    form: &'static str,
}

impl Bytes {
    fn of(value: &Value) -> Result<Bytes> {
        let elements = || value.elements()?.map(|byte| u8::try_from(integer(&byte)?).ok()).collect();
        let found = (bytes::of(value).zip(Some("binary")))
            .or_else(|| BASE64_STANDARD.decode(value.as_bytes()?).ok().zip(Some("base64")))
            .or_else(|| Option::zip(elements(), Some("array")));
        let (contents, form) =
            found.ok_or_else(|| Error::about("{} is not binary, base64 text or an array of bytes", [value]))?;
        Ok(Bytes { contents, form })
    }

    fn in_form(&self, form: &str) -> Value {
        match form {
            "binary" => bytes::mark(&self.contents).into(),
            "base64" => BASE64_STANDARD.encode(&self.contents).into(),
            _ => self.contents.iter().map(|&byte| Value::Integer(byte.into())).collect(),
        }
    }

    /// Without a length, all the rest.
    fn part(&mut self, offset: &Value, length: Option<usize>) -> Result<&mut [u8]> {
        let (start, size) = (count("an offset", offset)?, self.contents.len());
        let range: Range<usize> = start..length.map_or(size, |length| start.saturating_add(length));
        let complaint = || Error::new(format!("{} bytes are needed, but there are {size}", range.end.max(start)));
        self.contents.get_mut(range.clone()).ok_or_else(complaint)
    }
}

/// How a type of number lies in bytes.
struct NumberType {
    size: usize,
    is_float: bool,
    is_signed: bool,
    is_big_endian: bool,
}

impl NumberType {
    fn named(operand: &Value) -> NumberType {
        let name = name(operand);
        let bits = name.trim_matches(|letter: char| !letter.is_ascii_digit()).parse::<usize>().ok();
        NumberType {
            size: bits.unwrap_or(if name.starts_with("float") { 32 } else { 64 }) / 8,
            is_float: bits.is_none(),
            is_signed: name.starts_with("int"),
            is_big_endian: name.ends_with("_be"),
        }
    }

    /// From or to little-endian.
    fn reorder(&self, bytes: &mut [u8]) {
        if self.is_big_endian {
            bytes.reverse();
        }
    }

    fn read(&self, bytes: &mut [u8]) -> Value {
        self.reorder(bytes);
        let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let unused = 64 - 8 * self.size;
        match (self.is_float, self.size) {
            (true, 4) => Value::Float(f32::from_bits(bits as u32).into()),
            (true, _) => Value::Float(f64::from_bits(bits)),
            _ if self.is_signed => Value::Integer((bits << unused) as i64 >> unused),
            _ => i64::try_from(bits).map_or(Number::Large(bits), Number::Integer).into(),
        }
    }

    fn write(&self, value: &Value) -> Option<Vec<u8>> {
        let span = 1_i128 << (8 * self.size);
        let range = if self.is_signed { -span / 2..span / 2 } else { 0..span };
        let bits = match (self.is_float, self.size) {
            (true, 4) => (value.as_f64()? as f32).to_bits().into(),
            (true, _) => value.as_f64()?.to_bits(),
            _ => integer(value).filter(|integer| range.contains(integer))? as u64,
        };
        let mut bytes = bits.to_le_bytes()[..self.size].to_vec();
        self.reorder(&mut bytes);
        Some(bytes)
    }
}

fn encode(type_name: &Value, value: &Value) -> Result<Vec<u8>> {
    let name = name(type_name);
    let bytes =
        if name == "utf8" { value.as_bytes().map(Vec::from) } else { NumberType::named(type_name).write(value) };
    bytes.ok_or_else(|| Error::about(format!("{{}} cannot be written as {name}"), [value]))
}
