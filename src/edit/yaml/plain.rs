//! Which strings need no quotes. The writer may quote at will, but an edit must not: `--flag`, `1.2.3` and
//! `8080:80` were unquoted, and stay so.

use crate::format::yaml::scalar::{Plain, is_ambiguous, resolve};
use crate::format::yaml::write::{goes_on_plain, starts_plain};
use crate::value::Value;

pub fn can_be_plain(text: &str, is_in_flow: bool) -> bool {
    let is_option = text.starts_with('-') && text.len() > 1 && !text.starts_with("- ") && !text.starts_with("---");
    (is_option || starts_plain(text))
        && goes_on_plain(text)
        && !has_other_type(text)
        && !(is_in_flow && text.contains([',', '[', ']', '{', '}', '?']))
}

/// Whether a reader of YAML 1.1 or 1.2 takes this, unquoted, for something other than a string.
fn has_other_type(text: &str) -> bool {
    if !is_ambiguous(text) {
        return false;
    }
    let unsigned = text.trim_start_matches(['-', '+']);
    let is_word = !text.contains(|character: char| character.is_ascii_digit()) && !text.contains(['.', '_']);
    let has_radix = ["0x", "0X", "0b", "0o"].iter().any(|prefix| unsigned.starts_with(prefix));
    let is_version = text.matches('.').count() > 1;
    let is_hash = !has_radix && !unsigned.starts_with('.') && text.contains(['a', 'b', 'c', 'd', 'f']);
    let is_ports =
        !is_timestamp(text) && text.split(':').skip(1).any(|part| part.parse::<u32>().is_ok_and(|part| part > 59));
    is_word || !(is_version || is_hash || is_ports)
}

pub fn is_timestamp(text: &str) -> bool {
    let shape = |byte: u8| if byte.is_ascii_digit() { b'0' } else { byte };
    text.bytes().take(10).map(shape).eq(*b"0000-00-00") && is_ambiguous(text) && goes_on_plain(text)
}

/// The value of an unquoted scalar.
pub fn value_of_plain(text: &str) -> Value {
    match resolve(text) {
        Plain::Null => Value::Null,
        Plain::Bool(truth) => truth.into(),
        Plain::Json => Value::parse(text.as_bytes()).unwrap_or_default(),
        Plain::Number(decimal) => Value::parse(decimal.as_bytes()).unwrap_or_default(),
        Plain::NonFinite(float) => float.into(),
        Plain::String => text.into(),
    }
}
