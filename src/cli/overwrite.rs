//! Refusing an output that is a file which the run reads or writes otherwise, under any name.

use std::path::Path;

use anyhow::{Result, ensure};
use same_file::Handle;

use crate::stream::Input;

pub fn ensure_no_input(option: &str, output: &Path, inputs: impl IntoIterator<Item = Input>) -> Result<()> {
    let handle = open(output);
    for input in inputs {
        let is_same = match &handle {
            Some(handle) => is_read_by(handle, &input),
            None => matches!(&input, Input::File(path) if path == output && !path.exists()),
        };
        ensure!(!is_same, "{option} {} would write to the input {}", output.display(), input.name());
    }
    ensure!(handle.is_none() || handle != standard_output(), "{option} {} is where the output goes", output.display());
    Ok(())
}

/// With `FILE >> FILE` the run would read its own results for ever.
pub fn ensure_standard_output_is_no_input(inputs: &[Input]) -> Result<()> {
    let Some(output) = standard_output() else { return Ok(()) };
    inputs.iter().try_for_each(|input| {
        ensure!(!is_read_by(&output, input), "the output goes to the input {}", input.name());
        Ok(())
    })
}

/// If it is a plain file.
fn standard_output() -> Option<Handle> {
    Handle::stdout().ok().filter(|handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
}

/// Only plain files: opening a named pipe would wait for its writer.
fn open(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

fn is_read_by(output: &Handle, input: &Input) -> bool {
    match input {
        Input::File(path) => open(path).as_ref() == Some(output),
        Input::Standard => Handle::stdin().ok().as_ref() == Some(output),
        Input::Memory { .. } => false,
    }
}
