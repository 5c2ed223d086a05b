//! The formats that a run reads and writes, which decide whether an option has anything to apply to.

use anyhow::{Result, bail};

use crate::format::{self, FORMATS, Format};
use crate::stream::{Input, InputFormat};

pub struct FormatsInUse {
    pub from: InputFormat,
    pub to: &'static dyn Format,
    of_inputs: Vec<&'static dyn Format>,
    /// Those of the files that options such as `--slurpfile` name.
    pub of_other_files: Vec<&'static dyn Format>,
    /// Whether each input is written back in its own format, and nothing in `to`.
    pub edits_files: bool,
}

impl FormatsInUse {
    pub fn new(from: InputFormat, inputs: &[Input], to: &'static dyn Format) -> FormatsInUse {
        let of_inputs = match from {
            InputFormat::Extension => inputs.iter().map(Input::format).collect(),
            InputFormat::Format(format) => vec![format],
            // A reject may be in any format.
            InputFormat::Rejects => [FORMATS, &[format::TEXT]].concat(),
        };
        FormatsInUse { from, to, of_inputs, of_other_files: Vec::new(), edits_files: false }
    }

    pub fn has_input_in(&self, format: &'static dyn Format) -> bool {
        self.of_inputs.contains(&format)
    }

    /// The formats of the inputs and of the other files.
    pub fn read(&self) -> impl Iterator<Item = &'static dyn Format> {
        self.of_inputs.iter().chain(&self.of_other_files).copied()
    }

    pub fn writes(&self, format: &'static dyn Format) -> bool {
        if self.edits_files { self.has_input_in(format) } else { self.to == format }
    }

    pub fn includes(&self, format: &'static dyn Format) -> bool {
        self.to == format || self.read().any(|read| read == format)
    }
}

/// Each row has an option, whether it was given where it has no effect, and what it is for.
pub fn refuse_first_misplaced(options: &[(&str, bool, &str)]) -> Result<()> {
    match options.iter().find(|(_, is_misplaced, _)| *is_misplaced) {
        Some((option, _, purpose)) => bail!("{option} goes with {purpose}"),
        None => Ok(()),
    }
}
