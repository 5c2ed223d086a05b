//! The output of one result, as a format's writer sees it.

use super::options::FormatOptions;
use crate::value::print::{self, Style};
use crate::value::{Error, Kind, Members, Object, Result, Value, path};

/// What the writers of the formats share: the output, and the path to name in an error.
pub struct Writer<'a> {
    pub output: &'a mut Vec<u8>,
    pub path: Vec<Value>,
    pub options: &'static FormatOptions,
    /// Whether the numbers in cells get a decimal comma, as in a file that is edited under `--decimal-comma`.
    pub has_decimal_comma: bool,
    pub(super) style: Style,
    pub(super) terminator: Option<u8>,
    pub(super) is_sequence: bool,
    /// The name of the format.
    pub(super) name: &'static str,
    /// The length that the output may grow to, for [`print::check_size`].
    pub(super) room: usize,
}

impl Writer<'_> {
    #[inline]
    pub fn push(&mut self, text: &str) {
        self.output.extend_from_slice(text.as_bytes());
    }

    /// The members of an object in the order to write them, or the elements of an array.
    pub fn entries(&self, container: &Value) -> Members {
        let is_sorted = self.style.sort_keys && container.kind() == Kind::Object;
        let sorted = is_sorted.then(|| Value::from(Object::from_distinct(container.sorted_members())));
        sorted.as_ref().unwrap_or(container).entries().unwrap_or_default()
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
        Error::new(format!("{} cannot hold {what}, at {}", self.name.to_uppercase(), path::display(&self.path)))
    }
}
