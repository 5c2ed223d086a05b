//! Azure IoT Data Processor: its rules for programs and paths.

mod aggregate;
mod definition;

pub use definition::{is_definition, read};

use crate::program::syntax::{self, Problem};
use crate::program::{Options, Program};
use crate::stage::Place;

const BLOCKED: [&str; 6] = ["modulemeta", "range", "recurse", "until", "walk", "while"];

pub fn compile(text: &str, options: &Options) -> Result<Program, Vec<Problem>> {
    let source = syntax::parse(text).map_err(|problem| vec![problem])?;
    let mut problems = Vec::from_iter(source.imports.iter().map(|import| match import.path.as_str() {
        "binary" => Problem::new("Azure's `binary` module is not emulated", import.span.clone()),
        other => Problem::new(format!("Azure has no module `{other}`"), import.span.clone()),
    }));
    for (name, _, span) in source.body.builtin_calls() {
        if BLOCKED.contains(&name) {
            problems
                .push(Problem::new(format!("Azure blocks the function `{name}`"), span.start..span.start + name.len()));
        } else if matches!(name, "input" | "inputs") {
            let problem = Problem::new(
                format!("Azure gives a stage one message at a time, so there is no `{name}`"),
                span.clone(),
            );
            problems.push(problem.with_help("combine messages in an aggregate stage"));
        }
    }
    match source.imports.is_empty().then(|| Program::compile(text, options)) {
        Some(Ok(program)) if problems.is_empty() => Ok(program),
        compiled => Err(problems.into_iter().chain(compiled.and_then(Result::err).into_iter().flatten()).collect()),
    }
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
