//! Refusing an option that would have no effect on a run. Those of particular formats are in `format_options.rs`.

use anyhow::{Result, bail};

use super::arguments::StreamOptions;
use crate::format::{self, Format};
use crate::stream::{Input, InputFormat};

pub fn refuse_misplaced(
    stream: &StreamOptions,
    from: InputFormat,
    inputs: &[Input],
    to: &'static dyn Format,
) -> Result<()> {
    let reads = |meant: &'static dyn Format| match from {
        InputFormat::Extension => inputs.iter().any(|input| input.format() == meant),
        InputFormat::Format(format) => format == meant,
        InputFormat::Rejects => true,
    };
    let edits = stream.edit.edits_files();
    let writes = |meant: &'static dyn Format| if edits { reads(meant) } else { to == meant };
    // jq accepts any of its own options with any other.
    let needs_json = !stream.invocation.is_jq() && !writes(format::JSON) && !writes(format::JSONC);
    let misplaced = [
        ("--indent", stream.indent.is_some() && needs_json, "JSON output"),
        ("--tab", stream.tab && needs_json, "JSON output"),
        ("-a", stream.ascii_output && needs_json, "JSON output"),
        ("-a", stream.ascii_output && edits && !stream.asks_for_indentation(), "--pretty when a file is edited"),
        ("-C", stream.color_output && (needs_json || edits), "JSON on standard output"),
        ("--seq", stream.seq && needs_json && !reads(format::JSON), "JSON, as input or output"),
        (
            "--anchors",
            stream.edit.anchors.is_some() && !(reads(format::YAML) && writes(format::YAML)),
            "an edit of YAML",
        ),
    ];
    match misplaced.iter().find(|(_, is_misplaced, _)| *is_misplaced) {
        Some((option, _, purpose)) => bail!("{option} goes with {purpose}"),
        None => Ok(()),
    }
}
