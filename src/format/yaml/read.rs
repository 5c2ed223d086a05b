//! Reading one YAML document: with our own parser if it is of the usual kind, and otherwise with the general one.

use super::decoder::YamlDecoder;
use super::documents::first_document;
use super::{block, brackets, template};
use crate::format::item::{Malformed, Step, Warning, utf8};
use crate::value::Builder;

pub fn read(text: &[u8], keeps_spelling: bool, builder: &mut Builder, warnings: &mut Vec<Warning>) -> Step {
    let (length, lead) = first_document(text);
    let start = builder.position();
    let mut attempt = |text: &str, is_usual: bool| {
        builder.truncate(start);
        let known_warnings = warnings.len();
        let mut decoder = YamlDecoder::new(builder, warnings, keeps_spelling, length);
        let outcome = if is_usual {
            block::read(text, &mut decoder).ok_or_else(Malformed::default)
        } else {
            decoder.document(text)
        };
        outcome.inspect_err(|_| warnings.truncate(known_warnings))
    };
    let outcome = utf8(&text[..length]).and_then(printable).and_then(|text| {
        match attempt(text, true).or_else(|_| attempt(text, false)) {
            Err(Malformed { position: Some(position), .. }) if brackets::may_be_closer(text, position) => {
                brackets::with_closers_indented(text, |text| attempt(text, false))
            }
            outcome => outcome,
        }
        .map_err(|fault| template::explain(text, fault))
    });
    Step { length: Some(length), lead, outcome }
}

/// The parser does not look for control characters, and would take NUL for the end of the input.
fn printable(text: &str) -> Result<&str, Malformed> {
    let is_control = |byte: u8| (byte < b' ') & (byte != b'\t') & (byte != b'\n') & (byte != b'\r');
    // Without an early exit, the compiler checks a whole vector at a time.
    if !text.bytes().fold(false, |found, byte| found | is_control(byte)) {
        return Ok(text);
    }
    Err(Malformed::new("unescaped control character", text.bytes().position(is_control).unwrap_or_default()))
}
