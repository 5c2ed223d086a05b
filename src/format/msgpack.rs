//! MessagePack: a sequence of items, mapped to JSON as CBOR is.

use rmp::{Marker, encode};

use super::binary::{
    self, CUT_SHORT, ItemFramer, Keys, NumberForm, Outline, Token, step, too_deep, write_bytes, write_text,
};
use super::chunk::Framer;
use super::interface::{Decoding, Format, Reading};
use super::item::{Malformed, Step};
use super::transcode::transcode;
use super::writer::Writer;
use crate::value::{Builder, Error, Kind, MAX_DEPTH, Result, Value};

const TIMESTAMP_TYPE: u8 = 0xFF;

#[derive(Default)]
pub struct MessagePack;

impl Format for MessagePack {
    fn name(&self) -> &'static str {
        "msgpack"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["msgpack", "mpk"]
    }

    fn is_binary(&self) -> bool {
        true
    }

    fn framer(&self, _: &Reading) -> Box<dyn Framer> {
        Box::new(ItemFramer::<MessagePack>::default())
    }

    fn decode(&self, decoding: Decoding) -> usize {
        let mut keys = Keys::default();
        transcode(decoding, |bytes, builder, _| read(bytes, builder, &mut keys))
    }

    fn encode(&self, value: &Value, writer: &mut Writer) -> Result<()> {
        write(value, writer)
    }
}

pub(super) fn starts_with_collections(bytes: &[u8]) -> bool {
    binary::starts_with_collections(bytes, |first| matches!(first, 0x80..=0x9F | 0xDC..=0xDF), read)
}

#[inline]
fn read(bytes: &[u8], builder: &mut Builder, keys: &mut Keys) -> Step {
    let mut decoder = MessagePackDecoder { bytes, position: 0, builder, keys };
    let outcome = decoder.item(0);
    step::<MessagePack>(bytes, decoder.position, outcome.map(drop))
}

/// A marker with the number that goes with it.
enum Header {
    Literal(&'static str),
    Unsigned(u64),
    Signed(i64),
    Float(f64),
    Text(usize),
    Bytes(usize),
    /// The length counts the byte that gives its type.
    Extension(usize),
    Array(usize),
    Map(usize),
}

/// Reads the header at `position`, and moves past it.
#[inline(always)]
fn header(bytes: &[u8], position: &mut usize) -> Result<Header, &'static str> {
    let (&marker, rest) = bytes.get(*position..).and_then(<[u8]>::split_first).ok_or(CUT_SHORT)?;
    let mut length = 1;
    let mut number = |width: usize| {
        length += width;
        let digits = rest.get(..width).ok_or(CUT_SHORT);
        digits.map(|digits| digits.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    };
    let header = match Marker::from_u8(marker) {
        Marker::FixPos(small) => Header::Unsigned(small.into()),
        Marker::FixNeg(small) => Header::Signed(small.into()),
        Marker::FixStr(length) => Header::Text(length.into()),
        Marker::FixArray(length) => Header::Array(length.into()),
        Marker::FixMap(length) => Header::Map(length.into()),
        Marker::Null => Header::Literal("null"),
        Marker::False => Header::Literal("false"),
        Marker::True => Header::Literal("true"),
        // The markers of a kind are numbered in the order of their widths, which double.
        Marker::U8 | Marker::U16 | Marker::U32 | Marker::U64 => Header::Unsigned(number(1 << (marker - 0xCC))?),
        Marker::I8 | Marker::I16 | Marker::I32 | Marker::I64 => {
            let width = 1 << (marker - 0xD0);
            Header::Signed((number(width)? as i64) << (64 - 8 * width) >> (64 - 8 * width))
        }
        Marker::F32 => Header::Float(f32::from_bits(number(4)? as u32).into()),
        Marker::F64 => Header::Float(f64::from_bits(number(8)?)),
        Marker::Str8 | Marker::Str16 | Marker::Str32 => Header::Text(number(1 << (marker - 0xD9))? as usize),
        Marker::Bin8 | Marker::Bin16 | Marker::Bin32 => Header::Bytes(number(1 << (marker - 0xC4))? as usize),
        Marker::Array16 | Marker::Array32 => Header::Array(number(2 << (marker - 0xDC))? as usize),
        Marker::Map16 | Marker::Map32 => Header::Map(number(2 << (marker - 0xDE))? as usize),
        Marker::Ext8 | Marker::Ext16 | Marker::Ext32 => {
            Header::Extension((number(1 << (marker - 0xC7))? as usize).saturating_add(1))
        }
        Marker::FixExt1 | Marker::FixExt2 | Marker::FixExt4 | Marker::FixExt8 | Marker::FixExt16 => {
            Header::Extension(1 + (1 << (marker - 0xD4)))
        }
        Marker::Reserved => return Err("invalid MessagePack"),
    };
    *position += length;
    Ok(header)
}

impl Outline for MessagePack {
    #[inline(always)]
    fn token(bytes: &[u8], position: &mut usize) -> Result<Token, &'static str> {
        Ok(match header(bytes, position)? {
            Header::Text(length) | Header::Bytes(length) | Header::Extension(length) => Token::Scalar(length),
            Header::Array(length) => Token::Opens(Some(length)),
            Header::Map(length) => Token::Opens(Some(length.saturating_mul(2))),
            _ => Token::Scalar(0),
        })
    }
}

struct MessagePackDecoder<'a> {
    bytes: &'a [u8],
    position: usize,
    builder: &'a mut Builder,
    keys: &'a mut Keys,
}

impl<'a> MessagePackDecoder<'a> {
    #[inline(always)]
    fn take(&mut self, length: usize) -> Result<&'a [u8], Malformed> {
        let contents =
            self.bytes[self.position..].get(..length).ok_or_else(|| Malformed::new(CUT_SHORT, self.position))?;
        self.position += length;
        Ok(contents)
    }

    #[inline(always)]
    fn text(&mut self, length: usize) -> Result<(), Malformed> {
        self.take(length)?;
        write_text(self.bytes, self.position - length, length, self.builder)
    }

    /// Returns whether it was text.
    #[inline(always)]
    fn item(&mut self, depth: usize) -> Result<bool, Malformed> {
        match header(self.bytes, &mut self.position).map_err(|cause| Malformed::new(cause, self.position))? {
            Header::Unsigned(number) => self.builder.integer(number),
            Header::Text(length) => return self.text(length).and(Ok(true)),
            header => self.rest_of_item(header, depth)?,
        }
        Ok(false)
    }

    fn rest_of_item(&mut self, header: Header, depth: usize) -> Result<(), Malformed> {
        let start = self.position;
        match header {
            Header::Literal(json) => self.builder.json(json),
            Header::Unsigned(number) => self.builder.integer(number),
            Header::Signed(number) => self.builder.integer(number),
            Header::Float(float) => self.builder.float(float),
            Header::Text(length) => self.text(length)?,
            Header::Bytes(length) => write_bytes(self.take(length)?, self.builder),
            Header::Extension(length) => match self.take(length)? {
                [TIMESTAMP_TYPE, contents @ ..] => {
                    let invalid = || Malformed::new("the timestamp is invalid, or not in the years 0 to 9999", start);
                    self.builder.string(&timestamp(contents).ok_or_else(invalid)?);
                }
                contents => write_bytes(&contents[1..], self.builder),
            },
            Header::Array(_) | Header::Map(_) if depth == MAX_DEPTH => return Err(too_deep(start)),
            Header::Array(length) => {
                self.builder.open(b'[');
                for _ in 0..length {
                    self.item(depth + 1)?;
                }
                self.builder.close(b']');
            }
            Header::Map(length) => {
                let mut map = self.keys.open(self.builder);
                for _ in 0..length {
                    let (position, start) = (self.position, self.builder.position());
                    let is_text = self.item(depth + 1)?;
                    self.keys.add(&mut map, start, is_text, position, self.builder)?;
                    self.item(depth + 1)?;
                }
                self.keys.close(map, self.builder)?;
            }
        }
        Ok(())
    }
}

/// RFC 3339 text for any of the three layouts.
fn timestamp(contents: &[u8]) -> Option<String> {
    let bits = contents.iter().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
    let (seconds, nanoseconds) = match contents.len() {
        4 => (bits as i64, 0),
        8 => (bits as i64 & ((1 << 34) - 1), bits >> 34),
        12 => (bits as i64, bits >> 64),
        _ => return None,
    };
    // Unlike a timestamp of jiff's, a civil time reaches to the very end of 9999.
    let since =
        jiff::SignedDuration::from_secs(seconds).checked_add(jiff::SignedDuration::from_nanos(nanoseconds as i64))?;
    let time = jiff::civil::date(1970, 1, 1).at(0, 0, 0, 0).checked_add(since).ok()?;
    (nanoseconds < 1_000_000_000 && time.year() >= 0).then(|| format!("{time}Z"))
}

fn write(value: &Value, writer: &mut Writer) -> Result<()> {
    let length =
        |length: usize| u32::try_from(length).map_err(|_| Error::new("MSGPACK cannot hold 2^32 bytes or elements"));
    let output = &mut *writer.output;
    // Writing to memory cannot fail.
    match value.kind() {
        Kind::Null => drop(encode::write_nil(output)),
        Kind::Bool => drop(encode::write_bool(output, value.is_truthy())),
        Kind::Number => write_number(value, writer)?,
        Kind::String => {
            let text = value.as_bytes().unwrap_or_default();
            drop(encode::write_str_len(output, length(text.len())?));
            output.extend_from_slice(&text);
        }
        kind => {
            let write_length = if kind == Kind::Array { encode::write_array_len } else { encode::write_map_len };
            drop(write_length(output, length(value.count().unwrap_or(0))?));
            for (key, child) in writer.entries(value) {
                if kind == Kind::Object {
                    write(&key, writer)?;
                }
                writer.inside(&key, |writer| write(&child, writer))?;
            }
        }
    }
    Ok(())
}

fn write_number(number: &Value, writer: &mut Writer) -> Result<()> {
    let integer = match NumberForm::of(number, writer)? {
        NumberForm::Float(float) => {
            return encode::write_f64(writer.output, float).map_err(|error| Error::new(error.to_string()));
        }
        NumberForm::Integer(integer) => Some(integer),
        NumberForm::Digits(digits) => digits.parse().ok(),
    };
    match integer.map(|integer| (u64::try_from(integer), i64::try_from(integer))) {
        Some((Ok(unsigned), _)) => drop(encode::write_uint(writer.output, unsigned)),
        Some((_, Ok(signed))) => drop(encode::write_sint(writer.output, signed)),
        _ => return Err(writer.cannot_hold("an integer beyond 64 bits")),
    }
    Ok(())
}
