//! jq's command line, for a call with no mode.
//!
//! jq reads its words by rules of its own: `-f` is a flag, `--args` changes what the later words are, and `-1` or
//! `-.a` is no option. The words are put in the order that clap expects, and then parsed like those of a mode.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::{Arg, ArgMatches, CommandFactory, FromArgMatches, Subcommand};

use super::arguments::{Invocation, ModeArguments};
use super::commands::{Arguments, Command, jq_command, whole_command};
use crate::definition::Finding;
use crate::program::{Options, nearest};

/// Scripts compare this with the versions of jq, whose own builds put a suffix after the number too.
const JQ_VERSION: &str = concat!("jq-1.8.2-jstage-", env!("CARGO_PKG_VERSION"));
const VERSION: &str = concat!("jstage ", env!("CARGO_PKG_VERSION"));

/// Where jq looks for modules unless `-L` is given.
const LIBRARY: [&str; 3] = ["~/.jq", "$ORIGIN/../lib/jq", "$ORIGIN/../lib"];

/// A command is recognised only as the first argument, and never through a link named `jq`.
pub fn invocation_of(words: &[OsString]) -> Invocation {
    let name = words.first().and_then(|word| Path::new(word).file_stem());
    match words.get(1).and_then(|word| word.to_str()) {
        _ if name.is_some_and(|name| name == "jq") => Invocation::Link,
        Some(word) if word == "help" || Command::has_subcommand(word) => Invocation::Command,
        _ => Invocation::NoMode,
    }
}

#[derive(Default)]
struct Words {
    options: Vec<OsString>,
    /// The program or its file, then the files, then the values of `--args` and `--jsonargs`.
    operands: Vec<OsString>,
    /// For each of those values, whether it is JSON.
    trailing: Vec<bool>,
    has_program_file: bool,
    lacks_value: bool,
    /// An option such as `--help`, after which nothing else counts.
    question: Option<String>,
}

pub enum Parsed {
    Run(Box<ModeArguments>, ArgMatches),
    Answer(&'static str),
}

pub fn parse(words: &[OsString], invocation: Invocation) -> Result<Parsed, clap::Error> {
    let command = jq_command();
    let Words { mut options, mut operands, trailing, has_program_file, lacks_value, question } =
        sort(&words[1..], &command);
    match question.as_deref() {
        Some("-V" | "--version") => {
            return Ok(Parsed::Answer(if invocation == Invocation::Link { JQ_VERSION } else { VERSION }));
        }
        Some("--build-configuration") => return Ok(Parsed::Answer("")),
        Some(help) => drop(whole_command().try_get_matches_from(["jstage", help])?),
        None => {}
    }
    let is_named = options.iter().any(|option| option.to_string_lossy().starts_with("--from-file="));
    if has_program_file {
        let mut option = OsString::from("--from-file=");
        operands.drain(..operands.len().min(1)).for_each(|file| option.push(file));
        options.insert(0, option);
    } else if operands.is_empty() && !is_named {
        let is_alone = words.len() == 1 && invocation == Invocation::NoMode;
        if std::io::stdin().is_terminal() && (is_alone || std::io::stdout().is_terminal()) {
            whole_command().try_get_matches_from(["jstage"])?;
        }
        operands.push(".".into());
    }
    // Without the operands after it, an option that lacks a value cannot take one of them.
    let operands = (!lacks_value).then(|| ["--".into()].into_iter().chain(operands));
    let matches = command.try_get_matches_from(options.into_iter().chain(operands.into_iter().flatten()))?;
    let mut arguments = ModeArguments::from_arg_matches(&matches)?;
    // Editing is no part of jq, and has the defaults of `transform`.
    let invocation = if arguments.stream.edit.edits_files() { Invocation::Command } else { invocation };
    (arguments.program_options.invocation, arguments.stream.invocation) = (invocation, invocation);
    arguments.program_options.trailing_arguments = trailing;
    Ok(Parsed::Run(Box::new(arguments), matches))
}

fn sort(words: &[OsString], command: &clap::Command) -> Words {
    let (mut sorted, mut words) = (Words::default(), words.iter());
    let (mut has_only_operands, mut is_json) = (false, None);
    let option_where = |is_meant: &dyn Fn(&Arg) -> bool| command.get_arguments().find(|option| is_meant(option));
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        match text.as_bytes() {
            b"--" if !has_only_operands => has_only_operands = true,
            [b'-', b'-', ..] if !has_only_operands => match &*text {
                "--from-file" => sorted.has_program_file = true,
                "--args" | "--jsonargs" => is_json = Some(text == "--jsonargs"),
                "--version" | "--build-configuration" | "--help" => {
                    return Words { question: Some(text.into()), ..sorted };
                }
                _ => {
                    let count = option_where(&|option| option.get_long() == Some(&text[2..])).map_or(0, value_count);
                    sorted.add_option(&text, count, &mut words);
                }
            },
            [b'-', letter, ..] if letter.is_ascii_alphabetic() && !has_only_operands => {
                for (position, letter) in text.char_indices().skip(1) {
                    let (option, attached) = (format!("-{letter}"), &text[position + letter.len_utf8()..]);
                    match (letter, option_where(&|option| option.get_short() == Some(letter)).map_or(0, value_count)) {
                        ('f', _) => sorted.has_program_file = true,
                        ('V' | 'h', _) => return Words { question: Some(option), ..sorted },
                        (_, count) if count == 0 || attached.is_empty() => {
                            sorted.add_option(&option, count, &mut words)
                        }
                        _ => {
                            sorted.options.push(format!("{option}{attached}").into());
                            break;
                        }
                    }
                }
            }
            _ => {
                sorted.trailing.extend(is_json.filter(|_| !sorted.operands.is_empty()));
                sorted.operands.push(word.clone());
            }
        }
    }
    sorted
}

impl Words {
    /// Takes the option's `count` values from `words`.
    fn add_option<'a>(&mut self, option: &str, count: usize, words: &mut impl Iterator<Item = &'a OsString>) {
        match &Vec::from_iter(words.take(count))[..] {
            // Attached to its option, a value may start with `-`.
            [value] if count == 1 => self.options.push(OsString::from_iter([option.as_ref(), "=".as_ref(), &***value])),
            values => {
                self.lacks_value = values.len() < count;
                self.options.push(option.into());
                self.options.extend(values.iter().map(|value| OsString::from(&*value.to_string_lossy())));
            }
        }
    }
}

fn value_count(option: &Arg) -> usize {
    option.get_num_args().map_or(option.get_action().takes_values().into(), |count| count.min_values())
}

/// Gives a program the modules and the builtins that jq would.
pub fn adapt(options: &mut Options, invocation: Invocation) {
    options.is_jq_script = true;
    if options.library.is_empty() {
        options.library = LIBRARY.map(PathBuf::from).into();
    }
    let own_definitions =
        (invocation == Invocation::Link).then(std::env::home_dir).flatten().map(|home| home.join(".jq"));
    options.included = own_definitions.filter(|path| path.is_file());
}

/// For a program that was refused, and may have been meant as a command.
pub fn similar_command(program: &str) -> Option<Finding> {
    let command = Arguments::command();
    let names = Vec::from_iter(command.get_subcommands().map(clap::Command::get_name));
    Some(Finding::note(match names.contains(&program) {
        true => format!("the command comes first, before any option: jstage {program} ..."),
        false => format!("a command with a similar name exists: jstage {} ...", nearest(program, names)?),
    }))
}
