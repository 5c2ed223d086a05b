//! The options that the commands take.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::ArgAction::Append;
use clap::builder::{FalseyValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Arg, Args, ColorChoice, ValueHint};

use super::edit_options::EditOptions;
use super::format_options::FormatArguments;
use super::help;
use crate::definition::Target;
use crate::format::{FORMATS, Format, OnMalformed, Reading};
use crate::stage::Mode;
use crate::stream::InputFormat;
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
    /// The input format [default: by file extension, else json]
    #[arg(long, value_name = "FORMAT", help_heading = "Input", value_parser = one_of(FORMATS.iter().filter(|format| format.is_readable()).map(|&format| (format.name(), InputFormat::Format(format))).chain([("rejects", InputFormat::Rejects)])))]
    pub from: Option<InputFormat>,
    /// Read each line of text as a string
    #[arg(short = 'R', long, conflicts_with = "from", help_heading = "Input")]
    pub raw_input: bool,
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
    #[arg(long, value_name = "FORMAT", help_heading = "Output", value_parser = one_of(FORMATS.iter().map(|&format| (format.name(), format))))]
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
    /// What to do with lines that cannot be parsed, as in a log that mixes JSON and text [default: fail]
    #[arg(long, value_name = "ACTION", help_heading = "Failures", value_parser = one_of([("fail", OnMalformed::Fail), ("skip", OnMalformed::Skip), ("pass", OnMalformed::Pass)]))]
    pub malformed: Option<OnMalformed>,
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

    /// The number of worker threads [default: all cores]
    #[arg(long, value_name = "N", help_heading = "Limits", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// What sorts and groups may hold before they spill to temporary files [default: a quarter of the memory]
    #[arg(long, value_name = "BYTES", help_heading = "Limits", value_parser = size)]
    pub memory: Option<usize>,
    /// The time that one message may take [default: none]
    #[arg(long, value_name = "SECONDS", help_heading = "Limits", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// The results that one message may give [default: 100000000]
    #[arg(long, value_name = "N", help_heading = "Limits")]
    pub max_outputs: Option<u64>,
    /// The size of one message, such as 4096, 64KB or 1GiB [default: 1GB]
    #[arg(long, value_name = "BYTES", help_heading = "Limits", value_parser = message_size)]
    pub max_message_size: Option<usize>,

    #[command(flatten)]
    pub formats: FormatArguments,
    #[arg(skip)]
    pub invocation: Invocation,
}

/// The last of these counts.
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

fn name_and_file(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, file)| (name.into(), file.into())).ok_or("write it as NAME=FILE")
}

/// For enums of the layers below, which know nothing of clap.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let choices = Vec::from_iter(choices);
    PossibleValuesParser::new(choices.iter().map(|(name, _)| *name)).try_map(move |given| {
        choices.iter().find(|(name, _)| *name == given).map(|(_, choice)| *choice).ok_or("unknown value")
    })
}

fn indent(text: &str) -> Result<Indent, &'static str> {
    match text.parse::<i8>() {
        Ok(-1) => Ok(Indent::Tab),
        Ok(width @ 0..=7) => Ok(Indent::Spaces(width as u8)),
        _ => Err("expected a number from 0 to 7, or -1 for tabs"),
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a number of seconds above 0")
}

pub fn size(text: &str) -> Result<usize, &'static str> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = match unit.to_lowercase().trim_end_matches('b') {
        "" => 1.0,
        "k" => 1e3,
        "m" => 1e6,
        "g" => 1e9,
        "t" => 1e12,
        "ki" => 1024.0,
        "mi" => 1024f64.powi(2),
        "gi" => 1024f64.powi(3),
        _ => f64::NAN,
    };
    let bytes = number.trim().parse().map(|number: f64| number * unit).ok();
    bytes.filter(|&bytes| bytes >= 1.0).map(|bytes| bytes as usize).ok_or("expected a size, such as 4096, 64KB or 1GiB")
}

fn message_size(text: &str) -> Result<usize, &'static str> {
    size(text)
        .ok()
        .filter(|&bytes| bytes <= Reading::LARGEST_MAX_MESSAGE_SIZE)
        .ok_or("expected a size from 1 to 4GB, such as 4096, 64KB or 1GiB")
}
