//! What `-h` shows: the options that are used most. `--help` and the man page have them all.

use clap::Arg;

/// By the names of their fields.
const USUAL_WITH_NO_MODE: &[&str] = &[
    "from_file",
    "arg",
    "argjson",
    "slurpfile",
    "from",
    "raw_input",
    "null_input",
    "slurp",
    "events",
    "to",
    "compact_output",
    "indent",
    "raw_output",
    "sort_keys",
    "max_count",
    "in_place",
    "diff",
    "exit_status",
];
const USUAL_IN_COMMANDS: &[&str] = &[
    "from_file",
    "at",
    "into",
    "target",
    "schema",
    "arg",
    "argjson",
    "only_stage",
    "skip",
    "until",
    "from",
    "raw_input",
    "null_input",
    "slurp",
    "batch",
    "to",
    "pretty",
    "raw_output",
    "sort_keys",
    "quiet",
    "max_count",
    "in_place",
    "diff",
    "exit_status",
    "all",
    "malformed",
    "rejects",
    "trace",
    "stats",
    "timeout",
    "json_schema",
    "values",
    "mode",
    "sample",
];

pub fn with_no_mode(argument: Arg) -> Arg {
    shown_if_among(USUAL_WITH_NO_MODE, argument)
}

pub fn in_commands(argument: Arg) -> Arg {
    shown_if_among(USUAL_IN_COMMANDS, argument)
}

fn shown_if_among(usual: &[&str], argument: Arg) -> Arg {
    let is_usual = argument.is_positional() || usual.contains(&argument.get_id().as_str());
    argument.hide_short_help(!is_usual)
}
