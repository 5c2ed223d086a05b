//! Parsing the command line, and answering a jq habit that does not apply with the command that does.

use std::collections::BTreeMap;
use std::ffi::OsString;

use clap::error::{ContextKind, ErrorKind};
use clap::{ArgMatches, CommandFactory, FromArgMatches};

use super::arguments::{Arguments, Command, ProjectArguments};

/// jq's options that jstage lacks, each with what to do instead.
const MISSING: [(&[&str], &str); 10] = [
    (&["-C", "--color-output"], "use --color always"),
    (&["-M", "--monochrome-output"], "use --color never"),
    (&["--tab", "--indent"], "use --pretty, which indents by two spaces"),
    (&["-a", "--ascii-output"], "output is always UTF-8; untouched strings keep the escapes that they came with"),
    (
        &["--stream", "--stream-errors"],
        "split '.items[] | ...' reads a large document in little memory, and `tostream` gives jq's events",
    ),
    (&["--seq"], "drop the record separators first: tr -d '\\036' | jstage ..."),
    (&["--unbuffered"], "leave it out: output is flushed whenever the input pauses"),
    (&["-b", "--binary"], "leave it out: line ends are never translated"),
    (&["--argfile"], "use --slurpfile NAME FILE, and $NAME[0]"),
    (&["-i", "--in-place"], "jstage never overwrites an input: write to a new file, then move that"),
];

pub fn parse(words: &[OsString]) -> Result<Command, clap::Error> {
    let texts = Vec::from_iter(words.iter().skip(1).map(|word| word.to_string_lossy().into_owned()));
    let words = with_short_options_apart(with_programs_protected(words, &texts));
    let matches = Arguments::command().try_get_matches_from(words).map_err(|error| explain(error, &texts))?;
    let mut command = Arguments::from_arg_matches(&matches)?.command;
    let (options, program) = match &mut command {
        Command::Filter(mode)
        | Command::Transform(mode)
        | Command::Split(mode)
        | Command::Project(ProjectArguments { arguments: mode }) => {
            (&mut mode.program_options, mode.program.as_deref().map(|program| program.to_string_lossy()))
        }
        Command::Run(run) => (&mut run.program_options, None),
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
    // Elsewhere the last of an option counts. Here that would drop a program or a check without a word.
    let is_repeated = |id: &&str| matches.try_get_raw(id).ok().flatten().is_some_and(|values| values.len() > 1);
    if let Some(id) = ["from_file", "at", "into", "schema"].into_iter().find(is_repeated) {
        return Err(usage_error(format!("--{} may be given only once", id.replace('_', "-"))));
    }
    options.variables = variables(matches);
    if (options.args || options.jsonargs) && name != "check" {
        let flag = matches.index_of(if options.args { "args" } else { "jsonargs" });
        let positionals =
            ["program", "files"].into_iter().skip(usize::from(name == "run")).filter_map(|id| matches.indices_of(id));
        options.trailing_arguments = positionals.flatten().filter(|&index| Some(index) > flag).count();
    }
    Ok(command)
}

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
    let is_flag = |letter: char| "cejnqrsRS".contains(letter);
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

fn advice_on(option: &str) -> Option<(&'static str, &'static str)> {
    let is_meant = |name: &str| {
        option.split('=').next() == Some(name)
            || (name.len() == 2 && !option.starts_with("--") && option.contains(&name[1..]))
    };
    MISSING.iter().find_map(|(names, advice)| Some((*names.iter().find(|name| is_meant(name))?, *advice)))
}

fn unknown_option(option: &str, texts: &[String]) -> clap::Error {
    // With a program in place, clap names the option and suggests a similar one.
    let attempt = Arguments::command().try_get_matches_from(["jstage", &texts[0], ".", option]);
    attempt.err().map_or_else(
        || usage_error(format!("unexpected argument '{option}'; a program like it goes after `--`")),
        |error| explain(error, texts),
    )
}

fn explain(error: clap::Error, texts: &[String]) -> clap::Error {
    let command = Arguments::command();
    let is_command = |text: &String| command.find_subcommand(text).is_some() || text == "help";
    let has_no_mode = matches!(error.kind(), ErrorKind::InvalidSubcommand | ErrorKind::UnknownArgument)
        && !texts.first().is_some_and(is_command);
    let is_slip = texts.first().is_some_and(|first| first.chars().all(char::is_alphabetic))
        && error.get(ContextKind::SuggestedSubcommand).is_some();
    if has_no_mode && !is_slip {
        let mode = texts.iter().position(is_command);
        let rest =
            texts.iter().enumerate().filter(|(position, _)| Some(*position) != mode).map(|(_, text)| quoted(text));
        let rest = Vec::from_iter(rest).join(" ");
        return usage_error(match mode {
            Some(mode) => format!("the command comes first:\n\n  jstage {} {rest}", texts[mode]),
            None => format!(
                "a mode comes first: filter, transform, split or project. The one that is most like jq is split:\n\n  jstage split {rest}"
            ),
        });
    }
    let option = error.get(ContextKind::InvalidArg).filter(|_| error.kind() == ErrorKind::UnknownArgument);
    match option.and_then(|option| advice_on(&option.to_string())) {
        Some((option, advice)) => usage_error(format!("jstage has no {option}: {advice}")),
        None => error,
    }
}

/// A word as a shell needs it.
pub fn quoted(word: &str) -> String {
    let is_plain = !word.is_empty()
        && word.chars().all(|character| character.is_alphanumeric() || "-_./=:,+@".contains(character));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', "'\\''")) }
}
