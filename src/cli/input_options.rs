//! How to read the inputs, for the commands that look at messages and write no results of their own.

use std::ffi::OsString;

use anyhow::Result;
use clap::Args;

use super::arguments::{one_of, size};
use super::format_options::FormatArguments;
use crate::format::{self, FORMATS, Format, OnMalformed, Reading};
use crate::stream::{Input, InputFormat, Settings};

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct InputOptions {
    /// The input format [default: by file extension, else json]
    #[arg(long, value_name = "FORMAT", value_parser = one_of(FORMATS.iter().filter(|format| format.is_readable()).map(|&format| (format.name(), InputFormat::Format(format))).chain([("rejects", InputFormat::Rejects)])))]
    from: Option<InputFormat>,
    /// Read each line of text as a string
    #[arg(short = 'R', long, conflicts_with = "from")]
    pub raw_input: bool,
    /// What to do with lines that cannot be parsed, as in a log that mixes JSON and text [default: fail]
    #[arg(long, value_name = "ACTION", value_parser = one_of([("fail", OnMalformed::Fail), ("skip", OnMalformed::Skip)]))]
    malformed: Option<OnMalformed>,
    /// The size of one message, such as 4096, 64KB or 1GiB [default: 1GB]
    #[arg(long, value_name = "BYTES", value_parser = size)]
    max_message_size: Option<usize>,
    /// The number of worker threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    pub formats: FormatArguments,
}

impl InputOptions {
    /// `to` is the format that the command writes, since some options are about that.
    pub fn resolve(&self, files: &[OsString], to: &'static dyn Format) -> Result<(Vec<Input>, Settings)> {
        let input = |file: &OsString| if file == "-" { Input::Standard } else { Input::File(file.into()) };
        let inputs = if files.is_empty() { vec![Input::Standard] } else { files.iter().map(input).collect() };
        let from = self.from.or(self.raw_input.then_some(InputFormat::Format(format::TEXT))).unwrap_or_default();
        let reading = Reading {
            max_message_size: self.max_message_size.unwrap_or(Reading::USUAL_MAX_MESSAGE_SIZE),
            on_malformed: self.malformed.unwrap_or_default(),
            options: self.formats.resolve(from, &inputs, &[], to)?,
            ..Reading::default()
        };
        Ok((inputs, Settings { from, reading, threads: self.threads.map(usize::from), ..Settings::default() }))
    }
}
