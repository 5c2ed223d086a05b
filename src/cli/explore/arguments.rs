//! The command line of `explore`.

use std::ffi::OsString;
use std::path::Path;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, ColorChoice, Command, CommandFactory, FromArgMatches, Parser, ValueHint};

use crate::cli::arguments::ProgramOptions;
use crate::cli::help;
use crate::cli::input_options::InputOptions;
use crate::cli::parsers::{one_of, size};
use crate::stage::Mode;

/// The options that the finished command does not take over as they were given.
const OWN_OPTIONS: [&str; 7] = ["mode", "target", "slurp", "sample", "color", "args", "jsonargs"];

#[derive(Parser)]
#[command(mut_args(help::in_commands))]
pub struct ExploreArguments {
    // This comes first, since each later field takes its values out of the matches.
    #[command(flatten)]
    given: Given,
    /// The program to start with, unless this names a file
    #[arg(value_hint = ValueHint::FilePath)]
    program: Option<OsString>,
    /// Files to read; none, or -, means standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<OsString>,
    /// The mode to start in
    #[arg(long, default_value = "split", value_parser = one_of(Mode::ALL.map(|mode| (mode.name(), mode))))]
    pub(super) mode: Mode,
    /// Make all messages one array
    #[arg(short, long)]
    pub(super) slurp: bool,
    /// How much of the input to try the program on, measured as JSON
    #[arg(long, value_name = "BYTES", default_value = "2MB", value_parser = size)]
    pub(super) sample: usize,
    /// When to use colour; auto means unless NO_COLOR is set
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    pub(super) color: ColorChoice,
    /// Show the program only this part of each message, and put its results back there
    #[arg(long, value_name = "PATH", help_heading = "Program")]
    pub(super) at: Option<String>,
    /// Put each result here, keeping the rest of the message (not with filter)
    #[arg(long, value_name = "PATH", help_heading = "Program")]
    pub(super) into: Option<String>,
    #[command(flatten)]
    pub(in crate::cli) program_options: ProgramOptions,
    #[command(flatten)]
    pub(super) input: InputOptions,
}

impl ExploreArguments {
    /// The program, which may be empty, and the words after it.
    pub(super) fn program_and_operands(&self) -> (String, Vec<OsString>) {
        let mut words = Vec::from_iter(self.program.iter().chain(&self.files).cloned());
        let has_program = words.len() > self.program_options.trailing_arguments.len() && !names_file(&words[0]);
        (if has_program { words.remove(0).to_string_lossy().into_owned() } else { String::new() }, words)
    }

    /// The options that the modes have too, as words.
    pub(super) fn shared_options(&self) -> Vec<OsString> {
        let (matches, mut command, mut words) = (&self.given.0, ExploreArguments::command(), Vec::new());
        command.build();
        for argument in command.get_arguments().filter(|argument| !OWN_OPTIONS.contains(&argument.get_id().as_str())) {
            let id = argument.get_id().as_str();
            let is_given =
                || matches.ids().any(|given| given == id) && matches.value_source(id) == Some(ValueSource::CommandLine);
            let Some(option) = argument.get_long().filter(|_| is_given()).map(|long| format!("--{long}")) else {
                continue;
            };
            let values = Vec::from_iter(matches.get_raw(id).into_iter().flatten().map(OsString::from));
            match argument.get_num_args().map_or(0, |range| range.min_values()) {
                0 => words.push(option.into()),
                1 => words.extend(
                    values.into_iter().map(|value| OsString::from_iter([option.clone().into(), "=".into(), value])),
                ),
                count => {
                    words.extend(values.chunks(count).flat_map(|values| [&[option.clone().into()], values].concat()))
                }
            }
        }
        words
    }
}

/// `.env` is a program even where there is such a file, and `data.json` is a file even where there is none.
fn names_file(word: &OsString) -> bool {
    let (path, text) = (Path::new(word), word.to_string_lossy());
    let is_path = |character: char| character.is_alphanumeric() || "._-/".contains(character);
    let is_program = text.starts_with('.') && !text.starts_with("./") && !text.starts_with("../");
    !is_program
        && (text == "-"
            || (path.exists() && !path.is_dir())
            || (text.chars().all(is_path)
                && text.starts_with(|first: char| !first.is_ascii_digit())
                && path.extension().is_some()))
}

// The matches themselves, which know how each option was written.
struct Given(ArgMatches);

impl FromArgMatches for Given {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Given, clap::Error> {
        Ok(Given(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Given::from_arg_matches(matches).map(|given| *self = given)
    }
}

impl Args for Given {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}
