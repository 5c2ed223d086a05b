//! Conductor's jq, which is jackson-jq 0.0.13.
//!
//! It differs from jq in its grammar, its numbers and its eager streams: too deeply for switches in the main engine.
//! So it has a small evaluator of its own, on the same tokens, syntax tree and values.

mod access;
mod advice;
mod builtins;
mod call;
mod evaluate;
mod formats;
mod grammar;
mod operators;
mod regex;
mod review;
mod scope;
mod steps;

pub use advice::advice_on;
pub use evaluate::run;
pub use grammar::parse;
pub use review::{Review, review};

use super::java;
use crate::value::{Cause, Error, Value};

/// An error that `try` does not catch, since in Conductor it is a Java exception and not a jq error.
fn fatal(text: &str) -> Error {
    Error::limit(text.into())
}

/// An error as Conductor words it: what `catch` receives, and what a failed task holds.
pub fn error_text(error: &Error) -> String {
    match error.cause() {
        Cause::Described(template, operands) if template.contains("{}") => {
            let described = operands.iter().map(|operand| format!("{} ({})", operand.kind().name(), quoted(operand)));
            let pieces = template.split("{}").zip(described.chain([String::new()]));
            pieces.map(|(words, operand)| format!("{words}{operand}")).collect()
        }
        _ => error.text(false),
    }
}

/// jackson-jq cuts a value that it quotes to 14 UTF-16 units.
fn quoted(value: &Value) -> String {
    let units = Vec::from_iter(java::json(value).unwrap_or_default().encode_utf16().take(15));
    if units.len() < 15 { String::from_utf16_lossy(&units) } else { String::from_utf16_lossy(&units[..11]) + "..." }
}
