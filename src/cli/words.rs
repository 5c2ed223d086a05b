//! From the words of a command line to its arguments, where clap's own rules do not suffice.

use std::collections::BTreeMap;
use std::ffi::OsString;

use clap::error::ErrorKind;
use clap::{ArgMatches, CommandFactory, FromArgMatches};

use super::arguments::{Invocation, ProgramOptions, ProjectArguments};
use super::commands::{Arguments, Command, whole_command};
use super::jq;

pub fn parse(words: &[OsString]) -> Result<Command, clap::Error> {
    let invocation = jq::invocation_of(words);
    if invocation == Invocation::Command {
        return parse_command(words);
    }
    match jq::parse(words, invocation)? {
        jq::Parsed::Answer(text) => Ok(Command::Say(text)),
        jq::Parsed::Run(mut arguments, matches) => {
            complete(&mut arguments.program_options, &matches).map(|()| Command::Jq(*arguments))
        }
    }
}

fn parse_command(words: &[OsString]) -> Result<Command, clap::Error> {
    let command = if words.len() == 2 && words[1] == "help" { whole_command() } else { Arguments::command() };
    let texts = Vec::from_iter(words.iter().skip(1).map(|word| word.to_string_lossy().into_owned()));
    let words = with_short_options_apart(with_programs_protected(words, &texts));
    let matches = command.try_get_matches_from(words)?;
    let mut command = Arguments::from_arg_matches(&matches)?.command;
    let (options, program) = match &mut command {
        Command::Filter(mode)
        | Command::Transform(mode)
        | Command::Split(mode)
        | Command::Project(ProjectArguments { arguments: mode }) => {
            (&mut mode.program_options, mode.program.as_deref().map(|program| program.to_string_lossy()))
        }
        Command::Run(run) => (&mut run.program_options, None),
        Command::Explore(explore) => (&mut explore.program_options, None),
        Command::Check(check) => (&mut check.program_options, None),
        _ => return Ok(command),
    };
    // A program may begin with `-`, so clap has taken an unknown option for one.
    if let Some(option) = program.filter(|program| {
        is_option(program) && texts.iter().take_while(|text| *text != "--").any(|text| text == program)
    }) {
        return Err(unknown_option(&option, &texts));
    }
    let Some((name, matches)) = matches.subcommand() else { return Ok(command) };
    complete(options, matches)?;
    if (options.args || options.jsonargs) && name != "check" {
        let flag = matches.index_of(if options.args { "args" } else { "jsonargs" });
        let positionals =
            ["program", "files"].into_iter().skip(usize::from(name == "run")).filter_map(|id| matches.indices_of(id));
        options.trailing_arguments =
            vec![options.jsonargs; positionals.flatten().filter(|&index| Some(index) > flag).count()];
    }
    Ok(command)
}

/// Adds what clap does not keep: the order of the variables, and whether an option was repeated.
fn complete(options: &mut ProgramOptions, matches: &ArgMatches) -> Result<(), clap::Error> {
    // Elsewhere the last of an option counts. Here that would drop a program or a check without a word.
    let is_repeated = |id: &&str| matches.try_get_raw(id).ok().flatten().is_some_and(|values| values.len() > 1);
    if let Some(id) = ["from_file", "at", "into", "schema"].into_iter().find(is_repeated) {
        return Err(usage_error(format!("--{} may be given only once", id.replace('_', "-"))));
    }
    options.variables = variables(matches);
    Ok(())
}

/// The option, the name and the text of each, in the order of the command line.
fn variables(matches: &ArgMatches) -> Vec<(&'static str, String, String)> {
    let mut found = BTreeMap::new();
    for option in ["arg", "argjson", "slurpfile", "rawfile"] {
        let words = Vec::from_iter(matches.get_many::<String>(option).into_iter().flatten());
        let places = matches.indices_of(option).into_iter().flatten().step_by(2);
        found.extend(places.zip(words.chunks(2).map(|pair| (option, pair[0].clone(), pair[1].clone()))));
    }
    found.into_values().collect()
}

/// A program may begin with `-`, so clap takes `-m1` or `-Llib` for one unless the value stands apart.
fn with_short_options_apart(words: Vec<OsString>) -> Vec<OsString> {
    let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    // What follows a variable's name is its text, whatever it looks like.
    let may_be_option = |position: usize| (2..end).contains(&position) && words[position - 2] != "--arg";
    let apart = |(position, word): (usize, &OsString)| {
        let parts = word.to_str().filter(|_| may_be_option(position)).and_then(split_short_option);
        parts.map_or(vec![word.clone()], |parts| parts.into_iter().map(OsString::from).collect())
    };
    words.iter().enumerate().flat_map(apart).collect()
}

fn split_short_option(word: &str) -> Option<Vec<String>> {
    let is_flag = |letter: char| "abceijnqrsCMRS".contains(letter);
    let last = word.strip_prefix('-')?.trim_start_matches(is_flag);
    let (letter, attached) = last.split_at_checked(1).filter(|(_, attached)| !attached.is_empty())?;
    let (flags, value) = (&word[..word.len() - last.len()], attached.strip_prefix('=').unwrap_or(attached));
    let is_value = match letter {
        // To jq, `-f` is a flag and its file the next word, so `-fr FILE` means `-rf FILE`.
        "f" if attached.chars().all(is_flag) => return Some(vec![format!("{flags}{attached}f")]),
        "f" => value.ends_with(".jq"),
        "m" => value.parse::<u64>().is_ok(),
        _ => letter == "L",
    };
    is_value.then(|| vec![format!("{flags}{letter}"), value.into()])
}

/// `check` takes a list, where clap allows no value that begins with `-`. Such a program goes after `--`.
fn with_programs_protected(words: &[OsString], texts: &[String]) -> Vec<OsString> {
    let mut words = words.to_vec();
    let is_program =
        |text: &String| text.len() > 1 && text.starts_with('-') && !is_option(text) && text.parse::<f64>().is_err();
    if texts.first().is_some_and(|command| command == "check")
        && !texts.contains(&"--".into())
        && let Some(position) = texts.iter().rposition(is_program)
    {
        let program = words.remove(position + 1);
        words.extend(["--".into(), program]);
    }
    words
}

fn is_option(word: &str) -> bool {
    let is_long = word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic));
    is_long
        || word.strip_prefix('-').is_some_and(|letters| {
            letters.starts_with(char::is_alphabetic) && letters.chars().all(char::is_alphanumeric)
        })
}

fn usage_error(text: String) -> clap::Error {
    clap::Error::raw(ErrorKind::UnknownArgument, text + "\n").with_cmd(&Arguments::command())
}

fn unknown_option(option: &str, texts: &[String]) -> clap::Error {
    // With a program in place, clap names the option and suggests a similar one.
    let attempt = Arguments::command().try_get_matches_from(["jstage", &texts[0], ".", option]);
    attempt
        .err()
        .unwrap_or_else(|| usage_error(format!("unexpected argument '{option}'; a program like it goes after `--`")))
}
