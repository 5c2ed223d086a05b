//! Keeping keys that are data, such as addresses and ids, out of the paths that `--redact` still shows.

use std::sync::LazyLock;

use regex_automata::meta::Regex;

use crate::definition::Pipeline;
use crate::describe::KeyClass;
use crate::program::Segment;
use crate::stage::Place;
use crate::value::Value;

/// A step of a path, or a key in quotes that stands alone.
static KEY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\.?"(?:[^"\\]|\\.)*"|\.[A-Za-z_][A-Za-z0-9_]*"#).expect("the pattern is valid"));

/// Whether the user wrote this key, so that showing it gives nothing away.
pub fn is_in_program(key: &str, pipeline: &Pipeline) -> bool {
    let is_in_place = |place: &Place| place.segments().contains(&Segment::Key(key.into()));
    pipeline.stages.iter().any(|stage| stage.text.contains(key) || stage.at.as_ref().is_some_and(is_in_place))
}

/// A diagnostic with `[]` for each such key in a path, as `describe` has it. Paths are put into words by writers,
/// schemas, edits and hints alike, so this is done once, on their text.
pub fn without_data_keys(text: &str, pipeline: &Pipeline) -> String {
    let (mut redacted, mut copied) = (String::new(), 0);
    for found in KEY.find_iter(text) {
        let (before, step) = (&text[..found.start()], text[found.range()].strip_prefix('.'));
        let written = step.unwrap_or(&text[found.range()]);
        let unquoted = Value::parse(written.as_bytes()).ok().and_then(|key| key.as_str().map(String::from));
        let key = unquoted.as_deref().unwrap_or(written);
        // The title of a column is several keys with dots between them.
        let is_data = key.split('.').chain([key]).any(|part| KeyClass::of(part) == KeyClass::Data);
        if is_data && !is_in_program(key, pipeline) {
            let continues_path = before.ends_with(|last: char| last.is_alphanumeric() || "_]\"".contains(last));
            redacted += &text[copied..found.start()];
            redacted += match step {
                Some(_) if continues_path => "[]",
                Some(_) => ".[]",
                None => "<key>",
            };
            copied = found.end();
        }
    }
    redacted + &text[copied..]
}
