//! The kinds of value that stages' definitions hold: paths, durations and choices.

use jiff::SignedDuration;

use crate::definition::{Finding, Node};
use crate::stage::Place;
use crate::value::Value;

/// Azure's paths are jq's, except that a bare name may begin with a digit.
pub fn parse_place(text: &str) -> Result<Place, String> {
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

pub fn place(node: &Node) -> Result<Place, Finding> {
    parse_place(&node.text()?).map_err(|cause| node.invalid(cause))
}

/// The path `.key`, which `node` implies by giving none.
pub fn place_of_key(key: &str, node: &Node) -> Result<Place, Finding> {
    parse_place(&format!(".{}", Value::from(key))).map_err(|cause| node.invalid(cause))
}

pub fn duration(node: &Node, what: &str) -> Result<SignedDuration, Finding> {
    let duration = node.text()?.parse::<SignedDuration>().ok().filter(SignedDuration::is_positive);
    duration.ok_or_else(|| node.invalid(format!("{what} must be a duration such as 500ms, 30s, 5m or 1h")))
}

/// One of `choices`, in any letter case.
pub fn choice<T: Copy>(node: &Node, what: &str, choices: &[(&str, T)]) -> Result<T, Finding> {
    let name = node.text()?;
    let found = choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name));
    found.map(|(_, choice)| *choice).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|(name, _)| *name)).join(", ");
        node.invalid(format!("unknown {what} `{name}`")).with_help(format!("the {what}s are: {names}"))
    })
}
