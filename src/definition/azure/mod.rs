//! Azure IoT Data Processor: its rules for programs and paths.

mod aggregate;
mod binary;
mod csv;
mod dataset;
mod definition;
mod enrich;
mod envelope;
mod input;
mod language;
mod last_known;
mod output;
mod payload;
mod resources;
mod stages;

pub use definition::{is_definition, read};
pub use language::DIALECT;

use crate::program::syntax::Problem;
use crate::program::{Options, Program};
use crate::stage::Place;

pub fn compile(text: &str, options: &Options) -> Result<Program, Vec<Problem>> {
    Program::compile(text, &Options { dialect: Some(&DIALECT), ..options.clone() })
}

/// Azure's paths are jq's, except that a bare name may begin with a digit.
pub fn place(text: &str) -> Result<Place, String> {
    let (mut quoted, mut rest) = (String::new(), text);
    let mut in_string = false;
    while let Some(character) = rest.chars().next() {
        let mut length = character.len_utf8();
        match character {
            '\\' if in_string => length = rest.ceil_char_boundary(2),
            '"' => in_string = !in_string,
            '.' if !in_string && rest[1..].starts_with(|first: char| first.is_ascii_digit()) => {
                let after = rest[1..].trim_start_matches(|inner: char| inner.is_ascii_alphanumeric() || inner == '_');
                quoted += &format!(".\"{}\"", &rest[1..rest.len() - after.len()]);
                rest = after;
                continue;
            }
            _ => {}
        }
        quoted += &rest[..length];
        rest = &rest[length..];
    }
    Place::parse(&quoted, true)
}
