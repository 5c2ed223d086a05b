//! How to read the inputs, for every command that has some.

use std::ffi::OsString;

use anyhow::{Result, ensure};
use clap::Args;

use super::format_options::FormatArguments;
use super::formats_in_use::FormatsInUse;
use super::parsers::{input_format, message_size, one_of};
use crate::format::{self, Format, OnMalformed, Reading};
use crate::stream::{Input, InputFormat, Settings};

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct InputOptions {
    /// The input format [default: by file extension, else json]
    #[arg(long, value_name = "FORMAT", value_parser = input_format())]
    from: Option<InputFormat>,
    /// Read each line of text as a string
    #[arg(short = 'R', long, conflicts_with = "from")]
    pub raw_input: bool,
    /// What to do with lines that cannot be parsed, as in a log that mixes JSON and text [default: fail]
    #[arg(long, value_name = "ACTION", value_parser = one_of([("fail", OnMalformed::Fail), ("skip", OnMalformed::Skip), ("pass", OnMalformed::Pass)]))]
    pub malformed: Option<OnMalformed>,
    /// The size of one message, such as 4096, 64KB or 1GiB [default: 1GB]
    #[arg(long, value_name = "BYTES", value_parser = message_size)]
    pub max_message_size: Option<usize>,
    /// The number of threads that work on the input [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    #[command(flatten)]
    pub formats: FormatArguments,
}

/// No file, or `-`, means standard input.
pub fn inputs_of(files: &[OsString]) -> Vec<Input> {
    let input = |file: &OsString| if file == "-" { Input::Standard } else { Input::File(file.into()) };
    if files.is_empty() { vec![Input::Standard] } else { files.iter().map(input).collect() }
}

impl InputOptions {
    /// The format that `--from` or `-R` names.
    pub fn named_format(&self) -> Option<InputFormat> {
        self.from.or(self.raw_input.then_some(InputFormat::Format(format::TEXT)))
    }

    /// For a command that only looks at messages. `to` is the format that it writes, since some options are about that.
    pub fn resolve(&self, files: &[OsString], to: &'static dyn Format) -> Result<(Vec<Input>, Settings)> {
        ensure!(
            self.malformed != Some(OnMalformed::Pass),
            "--malformed pass goes with a command that writes messages; here, use skip"
        );
        let (inputs, from) = (inputs_of(files), self.named_format().unwrap_or_default());
        let reading = Reading {
            max_message_size: self.max_message_size.unwrap_or(Reading::USUAL_MAX_MESSAGE_SIZE),
            on_malformed: self.malformed.unwrap_or_default(),
            options: self.formats.resolve(&FormatsInUse::new(from, &inputs, to))?,
            ..Reading::default()
        };
        Ok((inputs, Settings { from, reading, threads: self.threads.map(usize::from), ..Settings::default() }))
    }
}
