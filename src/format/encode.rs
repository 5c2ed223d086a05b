//! From a result to its bytes, in any format.

use super::JSON;
use super::interface::{Format, JoinError, Joiner};
use super::options::FormatOptions;
use super::writer::Writer;
use crate::value::print::{self, Style};
use crate::value::{Error, Result, Value};

/// The options for writing.
#[derive(Clone, Copy, PartialEq)]
pub struct Encoding {
    pub format: &'static dyn Format,
    pub options: &'static FormatOptions,
    pub style: Style,
    /// Whether a string result is written as its text.
    pub raw: bool,
    /// What follows each JSON or raw result.
    pub terminator: Option<u8>,
    /// Whether a record separator comes before each JSON result.
    pub is_sequence: bool,
}

impl Default for Encoding {
    fn default() -> Encoding {
        Encoding {
            format: JSON,
            options: FormatOptions::USUAL,
            style: Style::default(),
            raw: false,
            terminator: Some(b'\n'),
            is_sequence: false,
        }
    }
}

impl Encoding {
    /// On failure, part of the result may have been written. The format's joiner, if it has one, comes after this.
    #[inline]
    pub fn write(&self, value: &Value, output: &mut Vec<u8>) -> Result<()> {
        if self.raw
            && let Some(text) = value.as_bytes()
        {
            if self.style.ascii {
                // As in jq, which cannot write the escapes without the quotes.
                print::write(value, Style { color: false, ..self.style }, output)?;
            } else if self.terminator == Some(0) && text.contains(&0) {
                return Err(Error::new("Cannot dump a string containing NUL with --raw-output0 option"));
            } else {
                output.try_reserve(text.len() + 1).map_err(Error::out_of_memory)?;
                output.extend_from_slice(&text);
            }
            output.extend(self.terminator);
            return Ok(());
        }
        self.format.encode(value, &mut self.writer(output))
    }

    #[inline]
    pub fn writer<'a>(&self, output: &'a mut Vec<u8>) -> Writer<'a> {
        let (room, name, Encoding { options, style, terminator, is_sequence, .. }) =
            (print::room(output), self.format.name(), *self);
        Writer {
            output,
            path: Vec::new(),
            options,
            has_decimal_comma: false,
            style,
            terminator,
            is_sequence,
            name,
            room,
        }
    }

    /// All the output of a run that has only this result.
    pub fn write_alone(&self, value: &Value) -> Result<Vec<u8>> {
        let (mut encoded, mut joined) = (Vec::new(), Vec::new());
        self.write(value, &mut encoded)?;
        let Some(mut joiner) = self.joiner() else { return Ok(encoded) };
        let refuse = |error| match error {
            JoinError::Misfit(cause) | JoinError::Unmet(cause) => Error::new(cause),
            JoinError::TemporaryFile(error) => Error::new(format!("cannot write a temporary file: {error}")),
        };
        joiner.join(&encoded, &mut joined).map_err(refuse)?;
        while joiner.release(&mut joined).map_err(refuse)? {}
        Ok(joined)
    }

    pub fn joiner(&self) -> Option<Box<dyn Joiner>> {
        self.format.joiner(self.options)
    }

    /// Whether an object is written as its JSON, in the order of its keys, and a line break.
    pub fn writes_plain_json(&self) -> bool {
        self.format == JSON && self.terminator == Some(b'\n') && !self.is_sequence && !self.style.is_decorated()
    }

    pub fn holds_one_document(&self) -> bool {
        self.format.holds_one_document(self.options)
    }

    /// The error for a result that would be a second document, where the format holds only one.
    pub fn refuse_second(&self, value: &Value) -> Result<()> {
        if !self.holds_one_document() || (self.raw && value.as_bytes().is_some()) {
            return Ok(());
        }
        let (name, advice) = (self.format.name().to_uppercase(), self.format.advice_on_several());
        Err(Error::new(format!("{name} holds only one document, and this is a second result ({advice})")))
    }
}
