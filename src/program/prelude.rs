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
    const PRELUDE: &str = include_str!("prelude.jq");
    const START: &str = "\ndef ";
    // Every run pays for this, so it uses a vectorised search and looks only at the heads.
    let starts = Vec::from_iter(memchr::memmem::find_iter(PRELUDE.as_bytes(), START).chain([PRELUDE.len()]));
    let entry = |bounds: &[usize]| {
        let text = &PRELUDE[bounds[0] + START.len()..bounds[1]];
        let head = || text.bytes().take_while(|&byte| byte != b':');
        let name = &text[..head().take_while(|&byte| byte != b'(').count()];
        let arity = head().skip(name.len()).filter(|byte| matches!(byte, b'(' | b';')).count();
        Entry { name, arity, text, parsed: OnceLock::new() }
    };
    starts.windows(2).map(entry).collect()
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
