//! CBOR sequences (RFC 8742).

use std::borrow::Cow;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use ciborium_ll::{Decoder, Encoder, Header, simple, tag};
use num_bigint::{BigInt, Sign};

use super::chunk::{Boundary, Framer, Want};
use super::interface::{Decoding, Format, Reading};
use super::item::{Malformed, Step, utf8};
use super::transcode::transcode;
use super::writer::Writer;
use crate::value::{Builder, Error, Kind, MAX_DEPTH, Result, Value};

/// Converting a longer bignum to or from decimal would take quadratic time.
const MAX_BIGNUM_BYTES: usize = 4096;
const CUT_SHORT: &str = "the item is cut short";
const INVALID: &str = "invalid CBOR";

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
        Box::new(CborFramer::default())
    }

    fn decode(&self, decoding: Decoding) -> usize {
        transcode(decoding, |bytes, builder, _| read(bytes, builder))
    }

    fn encode(&self, value: &Value, writer: &mut Writer) -> Result<()> {
        write(value, writer)
    }
}

/// Whether `bytes` start with an array or a map, and go on with another if at all. Text never does by chance.
pub(super) fn starts_with_collections(mut bytes: &[u8]) -> bool {
    (0..2).all(|_| match (bytes.first(), read(bytes, &mut Builder::default())) {
        (None, _) => true,
        (Some(0x80..=0xBF), Step { length: Some(length), outcome: Ok(()), .. }) => bytes.split_off(..length).is_some(),
        _ => false,
    })
}

/// Reads the header at `position`, and moves past it.
#[inline]
fn header(bytes: &[u8], position: &mut usize) -> Result<Header, &'static str> {
    let mut decoder = Decoder::from(bytes.get(*position..).unwrap_or_default());
    match decoder.pull() {
        Ok(header) => {
            *position += decoder.offset();
            Ok(header)
        }
        Err(ciborium_ll::Error::Io(_)) => Err(CUT_SHORT),
        Err(ciborium_ll::Error::Syntax(_)) => Err(INVALID),
    }
}

/// Passes over items without decoding them. It can stop anywhere and go on when there are more bytes.
#[derive(Default)]
struct CborFramer {
    /// Past the end of the bytes while the contents of a string are awaited.
    position: usize,
    /// The items left in each open container, or `None` for one that ends with a break.
    open: Vec<Option<usize>>,
    is_complete: bool,
    is_broken: bool,
}

impl CborFramer {
    /// The end of the next top-level item.
    fn next_end(&mut self, bytes: &[u8]) -> Result<usize, &'static str> {
        while !self.is_complete {
            let children = match header(bytes, &mut self.position)? {
                Header::Tag(_) => continue,
                Header::Break if self.open.pop() != Some(None) => return Err(INVALID),
                Header::Bytes(Some(length)) | Header::Text(Some(length)) => {
                    self.position = self.position.saturating_add(length);
                    Some(0)
                }
                Header::Bytes(None) | Header::Text(None) => None,
                Header::Array(length) => length,
                Header::Map(length) => length.map(|length| length.saturating_mul(2)),
                _ => Some(0),
            };
            if children != Some(0) {
                self.open.push(children);
                continue;
            }
            while let Some(Some(left)) = self.open.last_mut() {
                *left -= 1;
                if *left > 0 {
                    break;
                }
                self.open.pop();
            }
            self.is_complete = self.open.is_empty();
        }
        if self.position > bytes.len() {
            return Err(CUT_SHORT);
        }
        self.is_complete = false;
        Ok(self.position)
    }
}

impl Framer for CborFramer {
    fn boundary(&mut self, pending: &[u8], want: Want) -> Option<Boundary> {
        let mut length = 0;
        while !self.is_broken && (length == 0 || want != Want::First) {
            match self.next_end(pending) {
                Ok(end) => length = end,
                Err(CUT_SHORT) => break,
                Err(_) => self.is_broken = true,
            }
        }
        // There is no finding the next item after a broken one, so the rest is passed on as it comes.
        length = if self.is_broken { pending.len() } else { length };
        self.position = self.position.saturating_sub(length);
        (length > 0).then(|| Boundary::at(length))
    }

    fn forget(&mut self, pending: &[u8]) -> usize {
        let forgotten = self.position.min(pending.len());
        self.position -= forgotten;
        forgotten
    }
}

fn read(bytes: &[u8], builder: &mut Builder) -> Step {
    let mut reader = Reader { bytes, position: 0, builder };
    match reader.item(0) {
        Ok(()) => Step::new(Some(reader.position), Ok(())),
        Err(malformed) => Step::new(CborFramer::default().next_end(bytes).ok(), Err(malformed)),
    }
}

struct Reader<'a> {
    bytes: &'a [u8],
    position: usize,
    builder: &'a mut Builder,
}

impl<'a> Reader<'a> {
    fn fault(&self, cause: &str) -> Malformed {
        Malformed::new(cause, self.position)
    }

    #[inline]
    fn header(&mut self) -> Result<Header, Malformed> {
        header(self.bytes, &mut self.position).map_err(|cause| self.fault(cause))
    }

    /// Whether a container has another child, counting down `left` or else looking for the break.
    #[inline]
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

    #[inline]
    fn contents(&mut self, length: Option<usize>, is_text: bool) -> Result<Cow<'a, [u8]>, Malformed> {
        if let Some(length) = length {
            let contents = self.bytes[self.position..].get(..length).ok_or_else(|| self.fault(CUT_SHORT))?;
            self.position += length;
            return Ok(contents.into());
        }
        let mut joined = Vec::new();
        while self.has_more(&mut None) {
            match (self.header()?, is_text) {
                (Header::Text(length @ Some(_)), true) | (Header::Bytes(length @ Some(_)), false) => {
                    joined.extend(&*self.contents(length, is_text)?)
                }
                _ => return Err(self.fault(INVALID)),
            }
        }
        Ok(joined.into())
    }

    #[inline]
    fn text(&mut self, length: Option<usize>, write: fn(&mut Builder, &str)) -> Result<(), Malformed> {
        let start = self.position;
        let contents = self.contents(length, true)?;
        write(self.builder, utf8(&contents).map_err(|fault| Malformed { position: Some(start), ..fault })?);
        Ok(())
    }

    fn item(&mut self, depth: usize) -> Result<(), Malformed> {
        let (mut header, mut last_tag) = (self.header()?, None);
        while let Header::Tag(number) = header {
            (header, last_tag) = (self.header()?, Some(number));
        }
        match header {
            Header::Positive(number) => self.builder.integer(number),
            Header::Negative(number) => self.builder.integer(-1 - i128::from(number)),
            Header::Float(float) => self.builder.float(float),
            Header::Simple(simple::FALSE) => self.builder.json("false"),
            Header::Simple(simple::TRUE) => self.builder.json("true"),
            Header::Simple(_) => self.builder.json("null"),
            Header::Text(length) => self.text(length, Builder::string)?,
            Header::Bytes(length) => match (self.contents(length, false)?, last_tag) {
                (bytes, Some(tag::BIGPOS | tag::BIGNEG)) if bytes.len() > MAX_BIGNUM_BYTES => {
                    return Err(self.fault(&format!("the bignum is longer than the limit of {MAX_BIGNUM_BYTES} bytes")));
                }
                (bytes, Some(tag::BIGPOS)) => self.builder.json(BigInt::from_bytes_be(Sign::Plus, &bytes).to_string()),
                (bytes, Some(tag::BIGNEG)) => {
                    self.builder.json((!BigInt::from_bytes_be(Sign::Plus, &bytes)).to_string())
                }
                (bytes, _) => self.builder.string(&BASE64_URL_SAFE_NO_PAD.encode(bytes)),
            },
            Header::Array(_) | Header::Map(_) if depth == MAX_DEPTH => {
                return Err(self.fault(&format!("nesting is deeper than the limit of {MAX_DEPTH}")));
            }
            Header::Array(mut left) | Header::Map(mut left) => {
                let is_map = matches!(header, Header::Map(_));
                self.builder.open(if is_map { b'{' } else { b'[' });
                while self.has_more(&mut left) {
                    if is_map {
                        self.key(depth + 1)?;
                    }
                    self.item(depth + 1)?;
                }
                self.builder.close(if is_map { b'}' } else { b']' });
            }
            Header::Break | Header::Tag(_) => return Err(self.fault(INVALID)),
        }
        Ok(())
    }

    fn key(&mut self, depth: usize) -> Result<(), Malformed> {
        let (position, start) = (self.position, self.builder.position());
        if let Header::Text(length) = self.header()? {
            return self.text(length, Builder::key);
        }
        self.position = position;
        self.item(depth)?;
        let key = Value::parse(&self.builder.text()[start..self.builder.position() - 1])
            .ok()
            .filter(|key| !key.is_container());
        let key = key.ok_or_else(|| Malformed::new("a key must be a scalar, not a collection", position))?;
        self.builder.truncate(start);
        self.builder.key(&key.as_str().unwrap_or_else(|| key.to_string().into()));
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

/// A number is an integer if JSON would print it as one.
fn write_number(value: &Value, writer: &mut Writer) -> Result<()> {
    let integer = match value.as_number().and_then(|number| number.to_wide()) {
        Some(exact) => {
            return push(u64::try_from(exact).map_or(Header::Negative(!exact as u64), Header::Positive), writer);
        }
        None => value.to_string(),
    };
    let float = value.as_f64().unwrap_or_default();
    if integer.contains(['.', 'e', 'E', 'n']) || integer == "-0" {
        let is_lost = float.is_infinite() && !matches!(value, Value::Float(_));
        return if is_lost {
            Err(writer.cannot_hold("a number beyond the range of a double"))
        } else {
            push(Header::Float(float), writer)
        };
    }
    let integer = Some(integer)
        .filter(|digits| digits.len() <= 2 * MAX_BIGNUM_BYTES)
        .and_then(|digits| digits.parse::<BigInt>().ok());
    let integer = integer
        .ok_or_else(|| writer.cannot_hold(&format!("an integer of more than {} digits", 2 * MAX_BIGNUM_BYTES)))?;
    let (is_negative, magnitude) = if float < 0.0 { (true, !integer) } else { (false, integer) };
    if let Ok(small) = u64::try_from(&magnitude) {
        return push(if is_negative { Header::Negative(small) } else { Header::Positive(small) }, writer);
    }
    let (_, bytes) = magnitude.to_bytes_be();
    push(Header::Tag(if is_negative { tag::BIGNEG } else { tag::BIGPOS }), writer)?;
    push(Header::Bytes(Some(bytes.len())), writer)?;
    writer.output.extend_from_slice(&bytes);
    Ok(())
}
