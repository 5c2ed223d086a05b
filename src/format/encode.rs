//! From a result to its bytes.

use super::{Format, cbor, toml, xml, yaml};
use crate::value::print::{self, Style};
use crate::value::{Error, Kind, Members, Result, Value, path};

#[derive(Clone, Copy, PartialEq)]
pub struct Encoding {
    pub format: Format,
    pub style: Style,
    /// Whether a string result is written as its text.
    pub raw: bool,
    /// What follows each JSON or raw result.
    pub terminator: Option<u8>,
}

impl Default for Encoding {
    fn default() -> Encoding {
        Encoding { format: Format::Json, style: Style::default(), raw: false, terminator: Some(b'\n') }
    }
}

impl Encoding {
    /// Whether the first result is written differently from the others.
    pub fn minds_position(&self) -> bool {
        matches!(self.format, Format::Yaml | Format::Toml | Format::Xml)
    }

    /// On failure, part of the result may have been written.
    #[inline]
    pub fn write(&self, value: &Value, is_first: bool, output: &mut Vec<u8>) -> Result<()> {
        if self.raw
            && let Some(text) = value.as_bytes()
        {
            if self.terminator == Some(0) && text.contains(&0) {
                return Err(Error::new("Cannot dump a string containing NUL with --raw-output0 option"));
            }
            output.extend_from_slice(&text);
        } else if self.format == Format::Json {
            print::write(value, self.style, output)?;
        } else {
            return self.write_other(value, is_first, output);
        }
        if let Some(terminator) = self.terminator {
            output.push(terminator);
        }
        Ok(())
    }

    fn write_other(&self, value: &Value, is_first: bool, output: &mut Vec<u8>) -> Result<()> {
        let mut writer =
            Writer { room: print::room(output), output, style: self.style, format: self.format, path: Vec::new() };
        match self.format {
            Format::Yaml => yaml::write(value, is_first, &mut writer),
            Format::Cbor => cbor::write(value, &mut writer),
            _ if !is_first => Err(Error::new(format!(
                "{} holds only one document, and this is a second result (gather them into one with -s)",
                self.format.name().to_uppercase()
            ))),
            Format::Toml => toml::write(value, &mut writer),
            _ => xml::write(value, &mut writer),
        }
    }
}

/// What the writers of the other formats share: the output, and the path to name in an error.
pub(super) struct Writer<'a> {
    pub output: &'a mut Vec<u8>,
    pub path: Vec<Value>,
    style: Style,
    format: Format,
    room: usize,
}

impl Writer<'_> {
    #[inline]
    pub fn push(&mut self, text: &str) {
        self.output.extend_from_slice(text.as_bytes());
    }

    /// The members of an object in the order to write them, or the elements of an array.
    pub fn entries(&self, container: &Value) -> impl Iterator<Item = (Value, Value)> + use<> {
        let sorted = (self.style.sort_keys && container.kind() == Kind::Object).then(|| container.sorted_members());
        let unsorted: Option<Members> = if sorted.is_none() { container.entries() } else { None };
        sorted.into_iter().flatten().chain(unsorted.into_iter().flatten())
    }

    /// Writes the child at `key`.
    #[inline]
    pub fn inside(&mut self, key: &Value, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        print::check_size(self.path.len(), self.room, self.output)?;
        self.path.push(key.clone());
        write(self)?;
        self.path.pop();
        Ok(())
    }

    pub fn cannot_hold(&self, what: &str) -> Error {
        Error::new(format!(
            "{} cannot hold {what}, at {}",
            self.format.name().to_uppercase(),
            path::display(&self.path)
        ))
    }
}
