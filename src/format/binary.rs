//! What the binary formats share: finding where items end, and turning keys and bytes into text.

use std::marker::PhantomData;
use std::ops::Range;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};

use super::chunk::{Boundary, Framer, Want};
use super::item::{Malformed, Step, utf8};
use super::writer::Writer;
use crate::value::{Builder, Error, MAX_DEPTH, Value};

pub const CUT_SHORT: &str = "the item is cut short";

/// What a header says about the bytes after it.
pub enum Token {
    /// So many bytes of contents follow.
    Scalar(usize),
    /// So many items follow, or with `None` all up to a break.
    Opens(Option<usize>),
    Break,
}

/// As much of a format as it takes to pass over its items.
pub trait Outline: Default + Send {
    /// Reads the header at `position`, and moves past it.
    fn token(bytes: &[u8], position: &mut usize) -> Result<Token, &'static str>;
}

/// Passes over items without decoding them. It can stop anywhere and go on when there are more bytes.
#[derive(Default)]
pub struct ItemFramer<O> {
    /// Past the end of the bytes while the contents of a scalar are awaited.
    position: usize,
    /// The items that must come before the open item ends, or before the next break may.
    owed: usize,
    /// For each open container that ends with a break, what was owed when it began.
    outer: Vec<usize>,
    is_inside: bool,
    is_broken: bool,
    outline: PhantomData<O>,
}

impl<O: Outline> ItemFramer<O> {
    /// The end of the next top-level item.
    #[inline]
    fn next_end(&mut self, bytes: &[u8]) -> Result<usize, &'static str> {
        let mut owed = if std::mem::replace(&mut self.is_inside, true) { self.owed } else { 1 };
        let (mut position, mut outcome) = (self.position, Ok(()));
        while outcome.is_ok() && (owed > 0 || !self.outer.is_empty()) {
            let rest = owed.saturating_sub(1);
            match O::token(bytes, &mut position) {
                Ok(Token::Scalar(length)) => (position, owed) = (position.saturating_add(length), rest),
                Ok(Token::Opens(Some(children))) => owed = rest.saturating_add(children),
                Ok(Token::Opens(None)) => {
                    self.outer.push(rest);
                    owed = 0;
                }
                Ok(Token::Break) if owed == 0 => owed = self.outer.pop().unwrap_or_default(),
                Ok(Token::Break) => outcome = Err("a break is out of place"),
                Err(cause) => outcome = Err(cause),
            }
        }
        (self.position, self.owed) = (position, owed);
        outcome?;
        self.is_inside = position > bytes.len();
        if self.is_inside { Err(CUT_SHORT) } else { Ok(position) }
    }
}

impl<O: Outline> Framer for ItemFramer<O> {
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

/// What became of the item that `bytes` start with, whose decoding stopped at `end`.
#[inline]
pub fn step<O: Outline>(bytes: &[u8], end: usize, outcome: Result<(), Malformed>) -> Step {
    Step::new(if outcome.is_ok() { Some(end) } else { ItemFramer::<O>::default().next_end(bytes).ok() }, outcome)
}

/// Whether `bytes` start with an array or a map, and go on with another if at all. Text never does by chance.
pub fn starts_with_collections(
    mut bytes: &[u8],
    opens_collection: fn(u8) -> bool,
    read: fn(&[u8], &mut Builder, &mut Keys) -> Step,
) -> bool {
    (0..2).all(|_| match (bytes.first(), read(bytes, &mut Builder::default(), &mut Keys::default())) {
        (None, _) => true,
        (Some(&first), Step { length: Some(length), outcome: Ok(()), .. }) => {
            opens_collection(first) && bytes.split_off(..length).is_some()
        }
        _ => false,
    })
}

#[cold]
pub fn too_deep(position: usize) -> Malformed {
    Malformed::new(format!("nesting is deeper than the limit of {MAX_DEPTH}"), position)
}

/// Writes the `length` bytes from `start` on as a string.
#[inline(always)]
pub fn write_text(bytes: &[u8], start: usize, length: usize, builder: &mut Builder) -> Result<(), Malformed> {
    if !builder.try_short_string(&bytes[start..], length) {
        builder.string(utf8(&bytes[start..start + length]).map_err(|fault| Malformed::new(fault.cause, start))?);
    }
    Ok(())
}

pub fn write_bytes(bytes: &[u8], builder: &mut Builder) {
    builder.string(&BASE64_URL_SAFE_NO_PAD.encode(bytes));
}

/// Where the keys of the open maps stand in the builder.
#[derive(Default)]
pub struct Keys(Vec<Range<usize>>);

pub struct OpenMap {
    first_key: usize,
    /// Where in the input it has a key that was not text.
    converted_key: Option<usize>,
}

impl Keys {
    #[inline(always)]
    pub fn open(&mut self, builder: &mut Builder) -> OpenMap {
        builder.open(b'{');
        OpenMap { first_key: self.0.len(), converted_key: None }
    }

    /// Makes a key of the item at `position` in the input, which has just been written from `start` on.
    #[inline(always)]
    pub fn add(
        &mut self,
        map: &mut OpenMap,
        start: usize,
        is_text: bool,
        position: usize,
        builder: &mut Builder,
    ) -> Result<(), Malformed> {
        if !is_text {
            map.converted_key = Some(position);
            quote(start, builder)
                .ok_or_else(|| Malformed::new("a key must be a scalar, not a collection", position))?;
        }
        builder.turn_into_key();
        self.0.push(start..builder.position());
        Ok(())
    }

    /// Keys such as `1` and `"1"` differ in the input, so neither may take the place of the other.
    #[inline(always)]
    pub fn close(&mut self, map: OpenMap, builder: &mut Builder) -> Result<(), Malformed> {
        if let Some(position) = map.converted_key {
            let mut seen = foldhash::HashSet::default();
            if !self.0[map.first_key..].iter().all(|key| seen.insert(&builder.text()[key.clone()])) {
                return Err(Malformed::new("two keys of a map become the same text", position));
            }
        }
        self.0.truncate(map.first_key);
        builder.close(b'}');
        Ok(())
    }
}

/// Makes a string of the scalar that was written from `start` on.
#[inline(never)]
fn quote(start: usize, builder: &mut Builder) -> Option<()> {
    let written = &builder.text()[start..builder.position() - 1];
    if written[0] != b'"' {
        let scalar = Value::parse(written).ok().filter(|key| !key.is_container())?;
        builder.truncate(start);
        builder.string(&scalar.to_string());
    }
    Some(())
}

/// How a number is written: as an integer if JSON would print it as one.
pub enum NumberForm {
    Integer(i128),
    /// An integer that only its text holds exactly.
    Digits(String),
    Float(f64),
}

impl NumberForm {
    #[inline]
    pub fn of(number: &Value, writer: &Writer) -> Result<NumberForm, Error> {
        if let Some(exact) = number.as_number().and_then(|number| number.to_wide()) {
            return Ok(NumberForm::Integer(exact));
        }
        let float = number.as_f64().unwrap_or_default();
        let text = (float.fract() == 0.0 || float.is_infinite()).then(|| number.to_string());
        match text.filter(|text| !text.contains(['.', 'e', 'E']) && text != "-0") {
            Some(digits) => Ok(NumberForm::Digits(digits)),
            None if float.is_infinite() && !matches!(number, Value::Float(_)) => {
                Err(writer.cannot_hold("a number beyond the range of a double"))
            }
            None => Ok(NumberForm::Float(float)),
        }
    }
}
