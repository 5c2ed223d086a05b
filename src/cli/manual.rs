//! The man page and the completions, both made from the definition of the arguments.

use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::commands::whole_command;

/// When the page was last revised. mandoc wants a date, and the build must not depend on the clock.
const DATE: &str = "2027-01-02";

const WITH_NO_MODE: [&str; 4] = [
    "A command is recognised only as the first argument, and any other call is read as jq 1.8 would read it.",
    "Results are indented, spelt as jq spells them and written as they come; malformed input ends the run; and -f is a flag that makes PROGRAM the name of a file.",
    "Integers stay exact within 64 bits, and the status is 5 if any input failed.",
    "Through a link named jq there are no commands, input is JSON whatever its extension, and ~/.jq is read.",
];

const STATUSES: [(&str, &str); 7] = [
    ("0", "Every message succeeded, or the output pipe was closed."),
    ("1", "A gate failed: -e, --all, or a case in test. Or --diff found a change."),
    ("2", "Bad usage, a file that cannot be read or written, or an invalid definition or schema."),
    ("3", "The program is refused."),
    ("4", "With no mode and -e, there was no result."),
    ("5", "At least one message was malformed or failed."),
    ("130, 143", "The run was interrupted or terminated."),
];
const VARIABLES: [(&str, &str); 4] = [
    (
        "JQ_COLORS",
        "The colours of null, false, true, numbers, strings, arrays, objects and keys, such as 1;31, separated by colons.",
    ),
    ("JSTAGE_REDACT", "If set to 1, has the effect of --redact."),
    ("NO_COLOR", "If set, --color auto uses no colour."),
    ("TMPDIR", "Where sorts and groups spill, and where results wait while a very large message may yet fail."),
];

pub fn completions(shell: clap_complete::Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut whole_command(), "jstage", &mut script);
    script
}

/// One page for all commands. They share most of their options, so each of those is listed once.
pub fn page() -> std::io::Result<Vec<u8>> {
    let mut command = whole_command().disable_help_subcommand(true);
    command.build();
    let mut all_options = clap::Command::new("jstage").disable_help_flag(true);
    let (mut synopsis, mut commands) = (Roff::new(), Roff::new());
    synopsis.control("SH", ["SYNOPSIS"]).control("nf", []);
    synopsis.text([roman("jstage [OPTIONS] PROGRAM [FILE]...")]);
    commands.control("SH", ["WITH NO MODE"]);
    for paragraph in WITH_NO_MODE {
        commands.text([roman(paragraph)]);
    }
    commands.control("SH", ["COMMANDS"]);
    for subcommand in command.get_subcommands_mut() {
        for usage in subcommand.render_usage().to_string().lines() {
            synopsis.text([roman(usage.trim_start_matches("Usage:").trim())]);
        }
        commands
            .control("SS", [subcommand.get_name()])
            .text([roman(format!("{}.", subcommand.get_about().unwrap_or_default()))]);
        let examples = subcommand.get_after_help().unwrap_or_default().to_string();
        commands.control("PP", []).control("nf", []).text([roman(examples)]).control("fi", []);
        for option in subcommand.get_arguments().filter(|argument| !argument.is_positional()) {
            if all_options.get_arguments().all(|listed| listed.get_id() != option.get_id()) {
                all_options = all_options.arg(option.clone());
            }
        }
    }
    synopsis.control("fi", []);
    let mut reference = Roff::new();
    for (title, entries) in [("ENVIRONMENT", &VARIABLES[..]), ("EXIT STATUS", &STATUSES)] {
        reference.control("SH", [title]);
        for (term, meaning) in entries {
            reference.control("TP", []).text([bold(*term)]).text([roman(*meaning)]);
        }
    }

    let (man, mut page) = (Man::new(command).title("JSTAGE").date(DATE), Vec::new());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    synopsis.to_writer(&mut page)?;
    man.render_description_section(&mut page)?;
    commands.to_writer(&mut page)?;
    Man::new(all_options).render_options_section(&mut page)?;
    reference.to_writer(&mut page)?;
    Ok(tidied(&String::from_utf8_lossy(&page)).into_bytes())
}

/// Each section comes with the same preamble, and with breaks and long lines that mandoc warns of.
fn tidied(page: &str) -> String {
    let (mut lines, mut is_verbatim) = (Vec::<&str>::new(), false);
    for line in page.lines().map(str::trim_end) {
        let is_repeated_preamble = line.contains(".ds Aq") && lines.contains(&line);
        let is_repeated_break = line == ".br" && lines.last() == Some(&".br");
        if !(is_repeated_preamble || is_repeated_break || line.is_empty()) {
            is_verbatim = line == ".nf" || (is_verbatim && line != ".fi");
            let mut rest = line;
            while let Some(space) = place_to_wrap(rest).filter(|_| !is_verbatim) {
                lines.push(&rest[..space]);
                rest = &rest[space + 1..];
            }
            lines.push(rest);
        }
    }
    lines.join("\n") + "\n"
}

/// A line that began with `.` or `'` would be a request.
fn place_to_wrap(line: &str) -> Option<usize> {
    const WIDTH: usize = 78;
    let is_text = |rest: &str| !rest.starts_with(['.', '\'', ' ']);
    let mut spaces = line.rmatch_indices(' ').map(|(space, _)| space);
    spaces.find(|&space| line.len() > WIDTH && space <= WIDTH && is_text(line) && is_text(&line[space + 1..]))
}
