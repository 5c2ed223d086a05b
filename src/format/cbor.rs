//! CBOR sequences (RFC 8742).

use ciborium_ll::{Decoder, Encoder, Header, simple, tag};
use num_bigint::{BigInt, Sign};

use super::binary::{
    self, CUT_SHORT, ItemFramer, Keys, NumberForm, Outline, Token, step, too_deep, write_bytes, write_text,
};
use super::chunk::Framer;
use super::interface::{Decoding, Format, Reading};
use super::item::{Malformed, Step, utf8};
use super::transcode::transcode;
use super::writer::Writer;
use crate::value::{Builder, Error, Kind, MAX_DEPTH, Result, Value};

/// Converting a longer bignum to or from decimal would take quadratic time.
const MAX_BIGNUM_BYTES: usize = 4096;
const STRING_REFERENCE: u64 = 25;
const STRING_NAMESPACE: u64 = 256;
const INVALID: &str = "invalid CBOR";

#[derive(Default)]
pub struct Cbor;

impl Format for Cbor {
    fn name(&self) -> &'static str {
        "cbor"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["cbor", "cborseq"]
    }

    fn is_binary(&self) -> bool {
        true
    }

    fn framer(&self, _: &Reading) -> Box<dyn Framer> {
        Box::new(ItemFramer::<Cbor>::default())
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
    binary::starts_with_collections(bytes, |first| matches!(first, 0x80..=0xBF), read)
}

/// Reads the header at `position`, and moves past it.
#[inline(always)]
fn header(bytes: &[u8], position: &mut usize) -> Result<Header, &'static str> {
    // Most headers are one byte, and going through the decoder for those would double the time of reading.
    let first = *bytes.get(*position).ok_or(CUT_SHORT)?;
    let argument = usize::from(first & 31);
    let header = match first >> 5 {
        _ if argument >= 24 => return long_header(bytes, position),
        0 => Header::Positive(argument as u64),
        3 => Header::Text(Some(argument)),
        4 => Header::Array(Some(argument)),
        5 => Header::Map(Some(argument)),
        _ => return long_header(bytes, position),
    };
    *position += 1;
    Ok(header)
}

#[inline(always)]
fn long_header(bytes: &[u8], position: &mut usize) -> Result<Header, &'static str> {
    let mut decoder = Decoder::from(&bytes[*position..]);
    match decoder.pull() {
        Ok(header) => {
            *position += decoder.offset();
            Ok(header)
        }
        Err(ciborium_ll::Error::Io(_)) => Err(CUT_SHORT),
        Err(ciborium_ll::Error::Syntax(_)) => Err(INVALID),
    }
}

impl Outline for Cbor {
    #[inline(always)]
    fn token(bytes: &[u8], position: &mut usize) -> Result<Token, &'static str> {
        Ok(match header(bytes, position)? {
            Header::Tag(_) => Token::Opens(Some(1)),
            Header::Break => Token::Break,
            Header::Bytes(Some(length)) | Header::Text(Some(length)) => Token::Scalar(length),
            Header::Bytes(None) | Header::Text(None) => Token::Opens(None),
            Header::Array(length) => Token::Opens(length),
            Header::Map(length) => Token::Opens(length.map(|length| length.saturating_mul(2))),
            _ => Token::Scalar(0),
        })
    }
}

fn read(bytes: &[u8], builder: &mut Builder, keys: &mut Keys) -> Step {
    let mut decoder = CborDecoder { bytes, position: 0, builder, keys, strings: None, repeated_bytes: 0 };
    let outcome = decoder.item(0);
    step::<Cbor>(bytes, decoder.position, outcome)
}

struct CborDecoder<'a> {
    bytes: &'a [u8],
    position: usize,
    builder: &'a mut Builder,
    keys: &'a mut Keys,
    /// Inside the tag that starts a namespace: the strings that can be referred to, and whether each is text.
    strings: Option<Vec<(&'a [u8], bool)>>,
    /// How much the references have stood for.
    repeated_bytes: usize,
}

impl<'a> CborDecoder<'a> {
    #[cold]
    fn fault(&self, cause: &str) -> Malformed {
        Malformed::new(cause, self.position)
    }

    #[inline(always)]
    fn header(&mut self) -> Result<Header, Malformed> {
        header(self.bytes, &mut self.position).map_err(|cause| self.fault(cause))
    }

    /// Whether a container has another child, counting down `left` or else looking for the break.
    #[inline(always)]
    fn has_more(&mut self, left: &mut Option<usize>) -> bool {
        match left {
            Some(left) => left.checked_sub(1).map(|fewer| *left = fewer).is_some(),
            None if self.bytes.get(self.position) == Some(&0xFF) => {
                self.position += 1;
                false
            }
            None => true,
        }
    }

    #[inline(always)]
    fn take(&mut self, length: usize) -> Result<&'a [u8], Malformed> {
        let contents = self.bytes[self.position..].get(..length).ok_or_else(|| self.fault(CUT_SHORT))?;
        self.position += length;
        Ok(contents)
    }

    /// The contents of a string of known length, which is numbered if a reference to it would be shorter.
    #[inline(always)]
    fn string(&mut self, length: usize, is_text: bool) -> Result<&'a [u8], Malformed> {
        let contents = self.take(length)?;
        if let Some(strings) = &mut self.strings {
            let reference_length = match strings.len() {
                0..24 => 3,
                24..256 => 4,
                256..65536 => 5,
                _ => 7,
            };
            strings.extend((length >= reference_length).then_some((contents, is_text)));
        }
        Ok(contents)
    }

    fn joined(&mut self, is_text: bool) -> Result<Vec<u8>, Malformed> {
        let mut joined = Vec::new();
        while self.has_more(&mut None) {
            match (self.header()?, is_text) {
                (Header::Text(Some(length)), true) | (Header::Bytes(Some(length)), false) => {
                    joined.extend(self.take(length)?)
                }
                _ => return Err(self.fault(INVALID)),
            }
        }
        Ok(joined)
    }

    #[inline(always)]
    fn text(&mut self, length: usize) -> Result<(), Malformed> {
        let start = self.position;
        self.string(length, true)?;
        write_text(self.bytes, start, length, self.builder)
    }

    fn other_string(&mut self, contents: &[u8], is_text: bool, tag: Option<u64>) -> Result<(), Malformed> {
        let magnitude = || BigInt::from_bytes_be(Sign::Plus, contents);
        match tag {
            _ if is_text => self.builder.string(utf8(contents).map_err(|fault| self.fault(&fault.cause))?),
            Some(tag::BIGPOS | tag::BIGNEG) if contents.len() > MAX_BIGNUM_BYTES => {
                return Err(self.fault(&format!("the bignum is longer than the limit of {MAX_BIGNUM_BYTES} bytes")));
            }
            Some(tag::BIGPOS) => self.builder.json(magnitude().to_string()),
            Some(tag::BIGNEG) => self.builder.json((!magnitude()).to_string()),
            _ => write_bytes(contents, self.builder),
        }
        Ok(())
    }

    #[inline(always)]
    fn item(&mut self, depth: usize) -> Result<(), Malformed> {
        match self.header()? {
            Header::Positive(number) => self.builder.integer(number),
            Header::Text(Some(length)) => self.text(length)?,
            header => self.rest_of_item(header, None, depth)?,
        }
        Ok(())
    }

    /// `tag` is the one right before `header`.
    fn rest_of_item(&mut self, header: Header, tag: Option<u64>, depth: usize) -> Result<(), Malformed> {
        match header {
            Header::Positive(number) => self.builder.integer(number),
            Header::Negative(number) => self.builder.integer(-1 - i128::from(number)),
            Header::Float(float) => self.builder.float(float),
            Header::Simple(simple::FALSE) => self.builder.json("false"),
            Header::Simple(simple::TRUE) => self.builder.json("true"),
            Header::Simple(_) => self.builder.json("null"),
            Header::Text(Some(length)) => self.text(length)?,
            Header::Bytes(Some(length)) => {
                self.string(length, false).and_then(|bytes| self.other_string(bytes, false, tag))?
            }
            Header::Text(None) | Header::Bytes(None) => {
                let is_text = header == Header::Text(None);
                self.joined(is_text).and_then(|joined| self.other_string(&joined, is_text, tag))?
            }
            Header::Array(_) | Header::Map(_) if depth == MAX_DEPTH => return Err(too_deep(self.position)),
            Header::Array(mut left) => {
                self.builder.open(b'[');
                while self.has_more(&mut left) {
                    self.item(depth + 1)?;
                }
                self.builder.close(b']');
            }
            Header::Map(mut left) => {
                let mut map = self.keys.open(self.builder);
                while self.has_more(&mut left) {
                    let (position, start) = (self.position, self.builder.position());
                    self.item(depth + 1)?;
                    self.keys.add(&mut map, start, self.bytes[position] >> 5 == 3, position, self.builder)?;
                    self.item(depth + 1)?;
                }
                self.keys.close(map, self.builder)?;
            }
            Header::Tag(_) => self.tagged(header, depth)?,
            Header::Break => return Err(self.fault(INVALID)),
        }
        Ok(())
    }

    #[inline(never)]
    fn tagged(&mut self, mut header: Header, depth: usize) -> Result<(), Malformed> {
        let (mut tags, mut outer_strings) = ([None; 2], None);
        while let Header::Tag(number) = header {
            if number == STRING_NAMESPACE {
                outer_strings = outer_strings.or(Some(self.strings.replace(Vec::new())));
            }
            (header, tags) = (self.header()?, [tags[1], Some(number)]);
        }
        match (tags, header) {
            ([tag, Some(STRING_REFERENCE)], Header::Positive(number)) => {
                let known = self.strings.as_ref().and_then(|strings| strings.get(usize::try_from(number).ok()?));
                let &(contents, is_text) =
                    known.ok_or_else(|| self.fault("the string reference (tag 25) refers to no string"))?;
                self.repeated_bytes += contents.len();
                if self.repeated_bytes > (1 << 20) + 100 * self.position {
                    return Err(self.fault(
                        "string references stand for more than the limit of 1 MB plus 100 times the item's size",
                    ));
                }
                self.other_string(contents, is_text, tag)?
            }
            ([_, Some(STRING_REFERENCE)], _) => return Err(self.fault("a string reference (tag 25) must be a number")),
            ([_, tag], _) => self.rest_of_item(header, tag, depth)?,
        }
        outer_strings.into_iter().for_each(|outer| self.strings = outer);
        Ok(())
    }
}

fn push(header: Header, writer: &mut Writer) -> Result<()> {
    Encoder::from(&mut *writer.output).push(header).map_err(|error| Error::new(error.to_string()))
}

fn write(value: &Value, writer: &mut Writer) -> Result<()> {
    if let Some(text) = value.as_bytes() {
        push(Header::Text(Some(text.len())), writer)?;
        writer.output.extend_from_slice(&text);
        return Ok(());
    }
    let header = match value.kind() {
        Kind::Number => return write_number(value, writer),
        Kind::Bool => Header::Simple(if value.is_truthy() { simple::TRUE } else { simple::FALSE }),
        Kind::Array => Header::Array(value.count()),
        Kind::Object => Header::Map(value.count()),
        Kind::Null | Kind::String => Header::Simple(simple::NULL),
    };
    push(header, writer)?;
    for (key, child) in writer.entries(value) {
        if value.kind() == Kind::Object {
            write(&key, writer)?;
        }
        writer.inside(&key, |writer| write(&child, writer))?;
    }
    Ok(())
}

fn write_number(value: &Value, writer: &mut Writer) -> Result<()> {
    let integer = match NumberForm::of(value, writer)? {
        NumberForm::Integer(exact) => {
            return push(u64::try_from(exact).map_or(Header::Negative(!exact as u64), Header::Positive), writer);
        }
        NumberForm::Float(float) => return push(Header::Float(float), writer),
        NumberForm::Digits(digits) => digits,
    };
    let integer = Some(integer)
        .filter(|digits| digits.len() <= 2 * MAX_BIGNUM_BYTES)
        .and_then(|digits| digits.parse::<BigInt>().ok());
    let integer = integer
        .ok_or_else(|| writer.cannot_hold(&format!("an integer of more than {} digits", 2 * MAX_BIGNUM_BYTES)))?;
    let (is_negative, magnitude) = if integer.sign() == Sign::Minus { (true, !integer) } else { (false, integer) };
    if let Ok(small) = u64::try_from(&magnitude) {
        return push(if is_negative { Header::Negative(small) } else { Header::Positive(small) }, writer);
    }
    let (_, bytes) = magnitude.to_bytes_be();
    push(Header::Tag(if is_negative { tag::BIGNEG } else { tag::BIGPOS }), writer)?;
    push(Header::Bytes(Some(bytes.len())), writer)?;
    writer.output.extend_from_slice(&bytes);
    Ok(())
}
