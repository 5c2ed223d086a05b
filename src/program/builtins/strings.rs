//! Builtins on strings.

use std::borrow::Cow;

use bstr::{ByteSlice, ByteVec};

use super::{Builtin, reads};
use crate::value::{Arithmetic, Array, Error, Kind, Result, Value, budget, count_characters, find_part, print};

pub const BUILTINS: &[Builtin] = &[
    reads("utf8bytelength", 0, |input, _| {
        Ok(input
            .as_bytes()
            .ok_or_else(|| Error::about("{} only strings have UTF-8 byte length", [input]))?
            .len()
            .into())
    }),
    reads("startswith", 1, |input, affix| {
        both(input, affix, STARTS).map(|(text, affix)| text.starts_with(&affix).into())
    }),
    reads("endswith", 1, |input, affix| both(input, affix, ENDS).map(|(text, affix)| text.ends_with(&affix).into())),
    reads("ltrimstr", 1, |input, affix| {
        both(input, affix, STARTS).and_then(|(text, affix)| part_or(input, text.strip_prefix(&*affix)))
    }),
    reads("rtrimstr", 1, |input, affix| {
        both(input, affix, ENDS).and_then(|(text, affix)| part_or(input, text.strip_suffix(&*affix)))
    }),
    reads("trim", 0, |input, _| trim(input, str::trim)),
    reads("ltrim", 0, |input, _| trim(input, str::trim_start)),
    reads("rtrim", 0, |input, _| trim(input, str::trim_end)),
    reads("ascii_downcase", 0, |input, _| change_case(input, <[u8]>::to_ascii_lowercase)),
    reads("ascii_upcase", 0, |input, _| change_case(input, <[u8]>::to_ascii_uppercase)),
    reads("explode", 0, |input, _| {
        let text = text(input, EXPLODE)?;
        let count = count_characters(&text);
        budget::claim_elements(count)?;
        let mut codes = Vec::with_capacity(count);
        codes.extend(text.chars().map(|character| Value::from(character as usize)));
        Ok(codes.into())
    }),
    reads("implode", 0, |input, _| implode(input)),
    reads("split", 1, |input, separator| match (input.kind(), separator[0].kind()) {
        (Kind::String, Kind::String) => Arithmetic::Divide.apply(input.clone(), &separator[0]),
        _ => Err(Error::new("split input and separator must be strings")),
    }),
    reads("join", 1, |input, separator| join(input, &separator[0])),
    reads("_strindices", 1, |input, part| indices(input, &part[0])),
];

const STARTS: &str = "startswith() requires string inputs";
const ENDS: &str = "endswith() requires string inputs";
/// jq changes case by way of `explode`, so `ascii_downcase` and `ascii_upcase` fail with these words too.
const EXPLODE: &str = "explode input must be a string";

type Text<'a> = Cow<'a, [u8]>;

#[inline]
fn text<'a>(value: &'a Value, complaint: &'static str) -> Result<Text<'a>> {
    value.as_bytes().ok_or_else(|| Error::new(complaint))
}

#[inline]
fn both<'a>(input: &'a Value, operands: &'a [Value], complaint: &'static str) -> Result<(Text<'a>, Text<'a>)> {
    Ok((text(input, complaint)?, text(&operands[0], complaint)?))
}

fn part_or(whole: &Value, part: Option<&[u8]>) -> Result<Value> {
    part.map_or_else(|| Ok(whole.clone()), |part| budget::claim(part.len()).map(|()| Value::from_utf8(part)))
}

#[inline]
fn change_case(input: &Value, change: impl Fn(&[u8]) -> Vec<u8>) -> Result<Value> {
    let text = text(input, EXPLODE)?;
    budget::claim(text.len())?;
    Ok(Value::from_utf8_vec(change(&text)))
}

fn trim(input: &Value, cut: fn(&str) -> &str) -> Result<Value> {
    let text = input.as_str().ok_or_else(|| Error::new("trim input must be a string"))?;
    part_or(input, Some(cut(&text).as_bytes()).filter(|part| part.len() != text.len()))
}

fn implode(input: &Value) -> Result<Value> {
    input.claim(8)?;
    let mut text = Vec::new();
    for element in input.elements().ok_or_else(|| Error::new("implode input must be an array"))? {
        let code = element
            .as_index()
            .ok_or_else(|| Error::about("{} can't be imploded, unicode codepoint needs to be numeric", [&element]))?;
        text.push_char(u32::try_from(code).ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER));
    }
    Ok(Value::from_utf8_vec(text))
}

/// Appends as jq's `+` would, with its error for what cannot be added to a string.
pub fn append(text: &mut Vec<u8>, piece: &Value) -> Result<()> {
    match piece.kind() {
        Kind::Null => Ok(()),
        Kind::String => print::write_text(piece, text),
        _ => Arithmetic::Add.apply(Value::from_utf8(text), piece).map(drop),
    }
}

fn join(input: &Value, separator: &Value) -> Result<Value> {
    let mut text = Vec::with_capacity(64);
    for (position, element) in input.iterate()?.enumerate() {
        budget::step()?;
        if position > 0 {
            append(&mut text, separator)?;
        }
        match element.kind() {
            Kind::Bool | Kind::Number => {
                element.reserve_json(&mut text).and_then(|()| print::write_text(&element, &mut text))?
            }
            _ => append(&mut text, &element)?,
        }
    }
    Ok(Value::from_utf8_vec(text))
}

/// Where `part` starts, counted in characters. Matches may overlap.
pub fn indices(input: &Value, part: &Value) -> Result<Value> {
    let text = input.as_bytes().ok_or_else(|| Error::about("{} cannot be searched, as it is not a string", [input]))?;
    let part = part.as_bytes().ok_or_else(|| Error::about("{} is not a string", [part]))?;
    let (mut found, mut searched, mut counted, mut characters) = (Vec::new(), 0, 0, 0);
    while let Some(start) =
        find_part(&text[searched..], &part).filter(|_| !part.is_empty()).map(|offset| searched + offset)
    {
        characters += count_characters(&text[counted..start]);
        budget::step().and_then(|()| budget::claim(part.len()))?;
        Array::push(&mut found, Value::from(characters))?;
        (counted, searched) = (start, start + 1);
    }
    Ok(found.into())
}
