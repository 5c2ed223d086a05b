//! Refusing an option that would have no effect on a run. Those of particular formats are in `format_options.rs`.

use anyhow::Result;

use super::arguments::StreamOptions;
use super::formats_in_use::{FormatsInUse, refuse_first_misplaced};
use crate::format::{JSON, JSONC, YAML};

pub fn refuse_misplaced(stream: &StreamOptions, formats: &FormatsInUse) -> Result<()> {
    let (lacks_json, edits) = (!formats.writes(JSON) && !formats.writes(JSONC), formats.edits_files);
    // Users of jq keep `-C` in an alias, so with no mode it goes with any output.
    let is_strict = !stream.invocation.is_jq();
    refuse_first_misplaced(&[
        ("--indent", stream.indent.is_some() && lacks_json, "JSON output"),
        ("--tab", stream.tab && lacks_json, "JSON output"),
        ("-a", stream.ascii_output && lacks_json, "JSON output"),
        ("-a", stream.ascii_output && edits && !stream.asks_for_indentation(), "--pretty when a file is edited"),
        ("-C", stream.color_output && is_strict && (lacks_json || edits), "JSON on standard output"),
        ("--seq", stream.seq && lacks_json && !formats.has_input_in(JSON), "JSON, as input or output"),
        (
            "--anchors",
            stream.edit.anchors.is_some() && !(formats.has_input_in(YAML) && formats.writes(YAML)),
            "an edit of YAML",
        ),
    ])
}
