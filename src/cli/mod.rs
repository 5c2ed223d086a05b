//! The command line: arguments in, diagnostics and a status out.

mod arguments;
mod causes;
mod check;
mod commands;
mod console;
mod describe;
mod edit_options;
mod editing;
pub mod explore;
mod format_options;
mod formats_in_use;
mod help;
mod hints;
mod input_options;
mod job;
mod jq;
mod manual;
mod misplaced;
mod output;
mod overwrite;
mod parsers;
mod redaction;
mod report;
mod run;
mod signals;
mod status;
mod suite;
mod summary;
mod variables;
mod words;

use std::ffi::OsString;
use std::io::Write;

use anyhow::Context;
use commands::Command;
use console::Console;
use status::Status;

use crate::definition::Finding;

/// Returns the exit status.
pub fn main(arguments: Vec<OsString>) -> u8 {
    let outcome = match words::parse(&arguments) {
        Ok(command) => execute(command),
        Err(answer) if answer.use_stderr() => answer.print().map(|()| Status::Usage).or(Ok(Status::Usage)),
        Err(answer) => finish_output(answer.print()),
    };
    let status = outcome.unwrap_or_else(|error| {
        Console::standard(clap::ColorChoice::Auto).finding(&Finding::invalid(format!("{error:#}")));
        Status::Usage
    });
    status.into()
}

fn execute(command: Command) -> anyhow::Result<Status> {
    match command {
        Command::Describe(arguments) => describe::describe(arguments),
        Command::Explore(arguments) => explore::explore(arguments),
        Command::Check(arguments) => check::check(arguments),
        Command::Test(arguments) => suite::test(arguments),
        Command::Completions { shell } => print(&manual::completions(shell)),
        Command::Man => print(&manual::page()?),
        Command::Say(text) => print(format!("{text}\n").as_bytes()),
        streaming => run::run(job::Job::new(streaming)?),
    }
}

fn print(bytes: &[u8]) -> anyhow::Result<Status> {
    finish_output(signals::StandardOutput::new(&Default::default()).and_then(|mut output| output.write_all(bytes)))
}

/// A closed pipe is a normal end.
fn finish_output(written: std::io::Result<()>) -> anyhow::Result<Status> {
    match written.and_then(|()| std::io::stdout().flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error).context("cannot write the output"),
        _ => Ok(Status::Success),
    }
}
