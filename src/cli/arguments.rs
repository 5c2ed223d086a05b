//! The options that the commands take.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::ArgAction::Append;
use clap::builder::FalseyValueParser;
use clap::{Arg, Args, ColorChoice, ValueHint};

use super::edit_options::EditOptions;
use super::help;
use super::input_options::InputOptions;
use super::parsers::{indent, name_and_file, one_of, output_format, seconds, size};
use crate::definition::Target;
use crate::format::Format;
use crate::stage::Mode;
use crate::value::print::Indent;

/// How jstage was called, which decides whose defaults a run has.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Invocation {
    #[default]
    Command,
    /// With jq's command line.
    NoMode,
    /// The same, through a link named `jq`.
    Link,
}

impl Invocation {
    pub fn is_jq(self) -> bool {
        self != Invocation::Command
    }
}

#[derive(Args)]
#[command(mut_args(help::in_commands))]
pub struct ModeArguments {
    /// The jq program; left out with -f
    #[arg(allow_hyphen_values = true, required_unless_present = "from_file", value_hint = ValueHint::Other)]
    pub program: Option<OsString>,
    /// Files to read; none, or -, means standard input
    #[arg(value_name = "FILE", allow_negative_numbers = true, value_hint = ValueHint::FilePath)]
    pub files: Vec<OsString>,
    #[command(flatten)]
    pub stage: StageOptions,
    #[command(flatten)]
    pub program_options: ProgramOptions,
    #[command(flatten)]
    pub stream: StreamOptions,
}

#[derive(Args)]
#[command(mut_args(name_the_paths))]
pub struct ProjectArguments {
    #[command(flatten)]
    pub arguments: ModeArguments,
}

#[derive(Args)]
#[command(mut_args(help::in_commands))]
pub struct RunArguments {
    /// A jstage pipeline, an Azure stage or pipeline, a Conductor task or workflow, or a .nspl file
    pub definition: PathBuf,
    /// Files to read; none, or -, means standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub files: Vec<OsString>,
    #[command(flatten)]
    pub choice: ChoiceOptions,
    /// Run a Nervix codec ON EMITTING instead of ON INGESTION
    #[arg(long, help_heading = "Definition")]
    pub emit: bool,
    #[command(flatten)]
    pub program_options: ProgramOptions,
    #[command(flatten)]
    pub stream: StreamOptions,
}

#[derive(Args)]
pub struct CheckArguments {
    /// Definition files or, with --mode, one program
    #[arg(value_name = "DEFINITION", required_unless_present = "from_file", value_hint = ValueHint::FilePath)]
    pub definitions: Vec<OsString>,
    /// Check a program for this mode instead of definition files
    #[arg(long, value_parser = one_of(Mode::ALL.map(|mode| (mode.name(), mode))))]
    pub mode: Option<Mode>,
    /// A .proto file that defines the messages of Nervix's Protobuf codecs; may be repeated
    #[arg(long, value_name = "FILE")]
    pub proto: Vec<PathBuf>,
    #[command(flatten)]
    pub choice: ChoiceOptions,
    #[command(flatten)]
    pub stage: StageOptions,
    #[command(flatten)]
    pub program_options: ProgramOptions,
    #[command(flatten)]
    pub display: DisplayOptions,
}

#[derive(Args)]
pub struct TestArguments {
    /// Files that each hold a list of cases, or `defaults` and `cases`, in YAML or JSON
    #[arg(value_name = "SUITE", required = true)]
    pub suites: Vec<PathBuf>,
    /// Only the cases whose name holds this text
    #[arg(short = 'k', long, value_name = "TEXT")]
    pub keyword: Option<String>,
    /// Rewrite the `expect` of each case whose results differ, in place
    #[arg(long)]
    pub update: bool,
    /// Also write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    #[command(flatten)]
    pub display: DisplayOptions,
}

#[derive(Args)]
#[command(next_help_heading = "Definition")]
pub struct ChoiceOptions {
    /// Only this stage, task or codec; may be repeated for the stages of a pipeline
    #[arg(long = "stage", value_name = "NAME")]
    pub only_stage: Vec<String>,
    /// Pass messages through this stage unchanged; may be repeated
    #[arg(long, value_name = "NAME")]
    pub skip: Vec<String>,
    /// Stop after this stage, and write what it gives
    #[arg(long, value_name = "NAME")]
    pub until: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Program")]
pub struct StageOptions {
    /// Read the program from a file
    #[arg(short, long, value_name = "FILE", action = Append)]
    pub from_file: Option<PathBuf>,
    /// Show the program only this part of each message, and put its results back there
    #[arg(long, value_name = "PATH", action = Append)]
    pub at: Option<String>,
    /// Put each result here, keeping the rest of the message (not with filter)
    #[arg(long, value_name = "PATH", action = Append)]
    pub into: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Program")]
pub struct ProgramOptions {
    /// Behave and refuse as this system does
    #[arg(long, value_parser = one_of(Target::ALL.map(|target| (target.name(), target))))]
    pub target: Option<Target>,
    /// Every result must fit this JSON Schema, or Nervix schema (.nspl)
    #[arg(long, value_name = "FILE[#NAME]", action = Append)]
    pub schema: Option<PathBuf>,
    /// Look for modules in this folder; may be repeated
    #[arg(short = 'L', long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub library_path: Vec<PathBuf>,
    /// Set $NAME to a string
    #[arg(long, num_args = 2, value_names = ["NAME", "TEXT"], allow_hyphen_values = true)]
    pub arg: Vec<String>,
    /// Set $NAME to a JSON value
    #[arg(long, num_args = 2, value_names = ["NAME", "JSON"], allow_hyphen_values = true)]
    pub argjson: Vec<String>,
    /// Set $NAME to an array of the values in a file
    #[arg(long, num_args = 2, value_names = ["NAME", "FILE"], value_hint = ValueHint::FilePath)]
    pub slurpfile: Vec<String>,
    /// Set $NAME to the text of a file
    #[arg(long, num_args = 2, value_names = ["NAME", "FILE"], value_hint = ValueHint::FilePath)]
    pub rawfile: Vec<String>,
    /// The records of a dataset, for Azure's enrich stages; may be repeated
    #[arg(long, value_name = "NAME=FILE", value_parser = name_and_file)]
    pub dataset: Vec<(String, String)>,
    /// Take the remaining arguments as strings in $ARGS.positional, not as files
    #[arg(long)]
    pub args: bool,
    /// The same, as JSON values
    #[arg(long, conflicts_with = "args")]
    pub jsonargs: bool,
    /// The option, name and text of each named variable, in the order given.
    #[arg(skip)]
    pub variables: Vec<(&'static str, String, String)>,
    /// For each positional argument that came after --args or --jsonargs, whether it is JSON.
    #[arg(skip)]
    pub trailing_arguments: Vec<bool>,
    #[arg(skip)]
    pub invocation: Invocation,
}

#[derive(Args)]
pub struct StreamOptions {
    #[command(flatten)]
    pub input: InputOptions,
    /// Run once, on null; the program reads messages with input and inputs
    #[arg(short, long, help_heading = "Input")]
    pub null_input: bool,
    /// Make all messages one array
    #[arg(short, long, help_heading = "Input")]
    pub slurp: bool,
    /// Make each N messages one array
    #[arg(long, value_name = "N", conflicts_with_all = ["slurp", "null_input"], help_heading = "Input")]
    pub batch: Option<NonZeroUsize>,
    /// Read JSON as events, [PATH, LEAF] and [PATH], in little memory
    #[arg(long = "stream", help_heading = "Input")]
    pub events: bool,
    /// Like --stream, and a fault is an event too: [CAUSE, PATH]
    #[arg(long, help_heading = "Input")]
    pub stream_errors: bool,
    /// Read and write JSON text sequences (RFC 7464)
    #[arg(long, help_heading = "Input")]
    pub seq: bool,

    /// The output format [default: json]
    #[arg(long, value_name = "FORMAT", help_heading = "Output", value_parser = output_format())]
    pub to: Option<&'static dyn Format>,
    /// Indent JSON, which is the default with no mode
    #[arg(long, overrides_with_all = LAYOUTS, help_heading = "Output")]
    pub pretty: bool,
    /// One line per result, which is the default in a mode
    #[arg(short, long, overrides_with_all = LAYOUTS, help_heading = "Output")]
    pub compact_output: bool,
    /// Indent JSON by N spaces, up to 7
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = indent, overrides_with_all = LAYOUTS, help_heading = "Output")]
    pub indent: Option<Indent>,
    /// Indent JSON by tabs
    #[arg(long, overrides_with_all = LAYOUTS, help_heading = "Output")]
    pub tab: bool,
    /// Write string results as text, without quotes
    #[arg(short, long, help_heading = "Output")]
    pub raw_output: bool,
    /// Like -r, with nothing between results
    #[arg(short, long, help_heading = "Output")]
    pub join_output: bool,
    /// Like -r, with NUL after each result
    #[arg(long, help_heading = "Output")]
    pub raw_output0: bool,
    /// Sort the keys of objects
    #[arg(short = 'S', long, help_heading = "Output")]
    pub sort_keys: bool,
    /// Write an escape for each character outside ASCII
    #[arg(short, long, help_heading = "Output")]
    pub ascii_output: bool,
    /// Colour JSON, even in a pipe
    #[arg(short = 'C', long, help_heading = "Output")]
    pub color_output: bool,
    /// Do not colour JSON
    #[arg(short = 'M', long, help_heading = "Output")]
    pub monochrome_output: bool,
    /// Write each result at once
    #[arg(long, help_heading = "Output")]
    pub unbuffered: bool,
    /// As in jq; line ends are never translated anyway
    #[arg(short, long, hide = true)]
    pub binary: bool,
    /// Write no results
    #[arg(short, long, help_heading = "Output")]
    pub quiet: bool,
    /// Stop after N results
    #[arg(short, long, value_name = "N", help_heading = "Output")]
    pub max_count: Option<u64>,
    /// Write the results of split as they come, even if the message then fails
    #[arg(long, help_heading = "Output")]
    pub partial: bool,
    #[command(flatten)]
    pub edit: EditOptions,

    /// Fail if there is no result or, outside filter, the last is false or null
    #[arg(short, long, help_heading = "Failures")]
    pub exit_status: bool,
    /// With filter: status 1 unless there are messages and all pass; each that does not is named
    #[arg(long, help_heading = "Failures")]
    pub all: bool,
    /// What to do after a failed message [default: continue, but stop with -s or inputs]
    #[arg(long = "on-error", value_name = "ACTION", help_heading = "Failures", value_parser = one_of([("continue", false), ("stop", true)]))]
    pub stops_on_error: Option<bool>,
    /// Append each failed message to this file, for --from rejects
    #[arg(long, value_name = "FILE", help_heading = "Failures")]
    pub rejects: Option<PathBuf>,

    /// Show the values after each step of the program
    #[arg(long, help_heading = "Diagnostics")]
    pub trace: bool,
    /// Show counts per stage, and throughput
    #[arg(long, help_heading = "Diagnostics")]
    pub stats: bool,
    #[command(flatten)]
    pub display: DisplayOptions,

    /// What sorts and groups may hold before they spill to temporary files [default: a quarter of the memory]
    #[arg(long, value_name = "BYTES", help_heading = "Limits", value_parser = size)]
    pub memory: Option<usize>,
    /// The time that one message may take [default: none]
    #[arg(long, value_name = "SECONDS", help_heading = "Limits", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// The results that one message may give [default: 100000000]
    #[arg(long, value_name = "N", help_heading = "Limits")]
    pub max_outputs: Option<u64>,
    #[arg(skip)]
    pub invocation: Invocation,
}

/// The options that choose how JSON is laid out. Of several, the last one given counts.
const LAYOUTS: [&str; 4] = ["pretty", "compact_output", "indent", "tab"];

impl StreamOptions {
    pub fn asks_for_indentation(&self) -> bool {
        self.pretty || self.tab || self.indent.is_some()
    }
}

#[derive(Args)]
pub struct DisplayOptions {
    /// Keep all data out of diagnostics: types and paths only
    #[arg(long, env = "JSTAGE_REDACT", hide_env_values = true, value_parser = FalseyValueParser::new(), help_heading = "Diagnostics")]
    pub redact: bool,
    /// When to use colour; auto means on a terminal, unless NO_COLOR is set
    #[arg(long, value_name = "WHEN", default_value = "auto", help_heading = "Diagnostics")]
    pub color: ColorChoice,
}

fn name_the_paths(argument: Arg) -> Arg {
    match argument.get_id() == "program" {
        true => argument.value_name("PATHS").help("Paths, separated by commas: .a.b, .c[0], .d[1:3], .e[].id"),
        false => argument,
    }
}
