//! Byte strings, which jq's values lack. They travel as text that starts with `base64::`, as Azure shows them.

use base64::{Engine, prelude::BASE64_STANDARD};
use ciborium_ll::{Decoder, Encoder, Header, tag};
use rmp::Marker;

use crate::value::Value;

pub const MARK: &str = "base64::";

pub fn mark(bytes: &[u8]) -> String {
    format!("{MARK}{}", BASE64_STANDARD.encode(bytes))
}

fn unmark(text: &[u8]) -> Option<Vec<u8>> {
    BASE64_STANDARD.decode(text.strip_prefix(MARK.as_bytes())?).ok()
}

/// The bytes, if `value` stands for any.
pub fn of(value: &Value) -> Option<Vec<u8>> {
    unmark(&value.as_bytes()?)
}

/// Which way to turn the strings of an encoded message. The formats' own readers and writers know only text.
#[derive(Clone, Copy, PartialEq)]
pub enum Conversion {
    ToMarkedText,
    ToByteStrings,
}

impl Conversion {
    /// What takes the place of a string of the other sort, if anything does.
    fn apply(self, is_text: bool, contents: &[u8]) -> Option<Vec<u8>> {
        match (self, is_text) {
            (Conversion::ToMarkedText, false) => Some(mark(contents).into()),
            (Conversion::ToByteStrings, true) => unmark(contents),
            _ => None,
        }
    }
}

/// CBOR and MessagePack are both flat sequences of tokens. `convert` takes one off the front, and gives `Some(None)`
/// to keep it or `Some(replacement)`. If it gives `None` the rest is kept, for the format's reader to complain about.
fn convert_tokens(mut rest: &[u8], mut convert: impl FnMut(&mut &[u8]) -> Option<Option<Vec<u8>>>) -> Vec<u8> {
    let mut output = Vec::with_capacity(rest.len());
    loop {
        let before = rest;
        let Some(replacement) = convert(&mut rest) else { return [&output, before].concat() };
        output.extend_from_slice(replacement.as_deref().unwrap_or(&before[..before.len() - rest.len()]));
    }
}

pub fn convert_cbor(encoded: &[u8], conversion: Conversion) -> Vec<u8> {
    let (mut is_bignum, mut is_chunked) = (false, false);
    convert_tokens(encoded, |rest| {
        let header = Decoder::from(&mut *rest).pull().ok()?;
        let is_kept = is_bignum || is_chunked;
        is_bignum = matches!(header, Header::Tag(tag::BIGPOS | tag::BIGNEG));
        is_chunked =
            matches!(header, Header::Bytes(None) | Header::Text(None)) || (is_chunked && header != Header::Break);
        let (Header::Bytes(Some(length)) | Header::Text(Some(length))) = header else { return Some(None) };
        let is_text = matches!(header, Header::Text(_));
        Some(conversion.apply(is_text, rest.split_off(..length)?).filter(|_| !is_kept).and_then(|contents| {
            let (mut token, length) = (Vec::new(), Some(contents.len()));
            Encoder::from(&mut token).push(if is_text { Header::Bytes(length) } else { Header::Text(length) }).ok()?;
            Some([token, contents].concat())
        }))
    })
}

pub fn convert_messagepack(encoded: &[u8], conversion: Conversion) -> Vec<u8> {
    convert_tokens(encoded, |rest| {
        let marker = Marker::from_u8(*rest.first()?);
        let is_text = matches!(marker, Marker::FixStr(_) | Marker::Str8 | Marker::Str16 | Marker::Str32);
        let length = match marker {
            _ if is_text => rmp::decode::read_str_len(rest).ok()?,
            Marker::Bin8 | Marker::Bin16 | Marker::Bin32 => rmp::decode::read_bin_len(rest).ok()?,
            _ => {
                let length = match marker {
                    Marker::FixArray(_) | Marker::FixMap(_) => 1,
                    Marker::Array16 | Marker::Map16 => 3,
                    Marker::Array32 | Marker::Map32 => 5,
                    _ => rmp::decode::MessageLen::len_of(rest).ok()?,
                };
                return rest.split_off(..length).map(|_| None);
            }
        };
        Some(conversion.apply(is_text, rest.split_off(..length as usize)?).and_then(|contents| {
            let (mut token, length) = (Vec::new(), contents.len().try_into().ok()?);
            let write = if is_text { rmp::encode::write_bin_len } else { rmp::encode::write_str_len };
            write(&mut token, length).ok()?;
            Some([token, contents].concat())
        }))
    })
}
