//! Reading the values of options.

use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::format::{FORMATS, Format, Reading};
use crate::stream::InputFormat;
use crate::value::print::Indent;

pub fn name_and_file(text: &str) -> Result<(String, String), &'static str> {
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

pub fn indent(text: &str) -> Result<Indent, &'static str> {
    match text.parse::<i8>() {
        Ok(-1) => Ok(Indent::Tab),
        Ok(width @ 0..=7) => Ok(Indent::Spaces(width as u8)),
        _ => Err("expected a number from 0 to 7, or -1 for tabs"),
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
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

pub fn message_size(text: &str) -> Result<usize, &'static str> {
    size(text)
        .ok()
        .filter(|&bytes| bytes <= Reading::LARGEST_MAX_MESSAGE_SIZE)
        .ok_or("expected a size from 1 to 4GB, such as 4096, 64KB or 1GiB")
}

pub fn input_format() -> impl TypedValueParser<Value = InputFormat> {
    let readable = FORMATS.iter().filter(|format| format.is_readable());
    one_of(
        readable.map(|&format| (format.name(), InputFormat::Format(format))).chain([("rejects", InputFormat::Rejects)]),
    )
}

pub fn output_format() -> impl TypedValueParser<Value = &'static dyn Format> {
    one_of(FORMATS.iter().map(|&format| (format.name(), format)))
}
