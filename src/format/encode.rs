//! From a result to its bytes, in any format.

use super::JSON;
use super::interface::Format;
use super::writer::Writer;
use crate::value::print::{self, Style};
use crate::value::{Error, Result, Value};

/// The options for writing.
#[derive(Clone, Copy, PartialEq)]
pub struct Encoding {
    pub format: &'static dyn Format,
    pub style: Style,
    /// Whether a string result is written as its text.
    pub raw: bool,
    /// What follows each JSON or raw result.
    pub terminator: Option<u8>,
}

impl Default for Encoding {
    fn default() -> Encoding {
        Encoding { format: JSON, style: Style::default(), raw: false, terminator: Some(b'\n') }
    }
}

impl Encoding {
    /// On failure, part of the result may have been written. The format's joiner, if it has one, comes after this.
    #[inline]
    pub fn write(&self, value: &Value, output: &mut Vec<u8>) -> Result<()> {
        if self.raw
            && let Some(text) = value.as_bytes()
        {
            if self.terminator == Some(0) && text.contains(&0) {
                return Err(Error::new("Cannot dump a string containing NUL with --raw-output0 option"));
            }
            output.extend_from_slice(&text);
            output.extend(self.terminator);
            return Ok(());
        }
        self.format.encode(value, &mut self.writer(output))
    }

    #[inline]
    pub fn writer<'a>(&self, output: &'a mut Vec<u8>) -> Writer<'a> {
        let (room, name) = (print::room(output), self.format.name());
        Writer { output, path: Vec::new(), style: self.style, terminator: self.terminator, name, room }
    }

    /// The error for a result that would be a second document, where the format holds only one.
    pub fn refuse_second(&self, value: &Value) -> Result<()> {
        if !self.format.holds_one_document() || (self.raw && value.as_bytes().is_some()) {
            return Ok(());
        }
        let name = self.format.name().to_uppercase();
        Err(Error::new(format!(
            "{name} holds only one document, and this is a second result (gather them into one with -s)"
        )))
    }
}
