//! The builtins that are written in jq. Only those that a program calls are ever parsed.

use std::sync::{LazyLock, OnceLock};

use super::builtins;
use super::syntax::{Definition, parse_definition};

struct Entry {
    name: &'static str,
    arity: usize,
    /// From just after `def `.
    text: &'static str,
    parsed: OnceLock<Box<Definition>>,
}

static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let entry = |text: &'static str| {
        let head = text.split(':').next().unwrap_or_default();
        let (name, arity) =
            head.split_once('(').map_or((head, 0), |(name, parameters)| (name, parameters.split(';').count()));
        Entry { name, arity, text, parsed: OnceLock::new() }
    };
    include_str!("prelude.jq").split("\ndef ").skip(1).map(entry).collect()
});

pub fn find(name: &str, arity: usize) -> Option<&'static Definition> {
    let entry = ENTRIES.iter().find(|entry| entry.arity == arity && entry.name == name)?;
    Some(
        entry.parsed.get_or_init(|| {
            Box::new(parse_definition(&format!("def {}", entry.text)).expect("the prelude is valid jq"))
        }),
    )
}

/// The name and arity of every function that programs may call, native ones included.
pub fn public_names<'a>() -> impl Iterator<Item = (&'a str, usize)> {
    let defined = ENTRIES.iter().map(|entry| (entry.name, entry.arity));
    let native = builtins::all().map(|builtin| (builtin.name, builtin.arity));
    defined.chain(native).filter(|(name, _)| !name.starts_with(['_', '@']))
}
