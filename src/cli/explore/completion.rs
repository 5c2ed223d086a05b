//! What can stand at the cursor: the keys of the values that reach it, or the names of builtins.

use super::probe::{Prober, Sighting, tap};
use crate::program::syntax::{self, Form, Span, Step};
use crate::program::{Segment, public_names, replaced};
use crate::value::{Kind, Value};

const MOST_CANDIDATES: usize = 200;
/// Stands for the key being typed, so that the parser can say what it is a key of.
const PLACEHOLDER: &str = "__key_at_the_cursor";
/// What may be missing at the end of a program that is still being typed.
const CLOSERS: [&str; 10] = [")", "]", "}", " end", " then .", "; .", " (.; .)", " as $_", ": .", " | ."];

#[derive(Clone, Default)]
pub struct Completions {
    /// What a candidate replaces. It ends at the cursor.
    pub span: Span,
    pub candidates: Vec<String>,
}

pub fn complete(text: &str, cursor: usize, prober: &Prober) -> Completions {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let (before, after) = text.split_at(cursor);
    let stem = before.trim_end_matches(is_word);
    if is_in_string(stem) || after.starts_with(is_word) {
        return Completions::default();
    }
    let key_stem = stem.strip_suffix('@').unwrap_or(stem);
    let (start, candidates) = match key_stem.strip_suffix('.') {
        Some(head) => (head.len(), keys(head, &before[key_stem.len()..], after, prober)),
        None if matches!(before.trim_end().chars().last(), None | Some('|' | '(' | ','))
            && !after.trim_start().starts_with('.') =>
        {
            (cursor, keys(before, "", after, prober))
        }
        None if stem.len() == cursor || stem.ends_with(['$', '@']) => (cursor, Vec::new()),
        None => (stem.len(), builtins(&before[stem.len()..])),
    };
    Completions { span: start..cursor, candidates }
}

fn builtins(typed: &str) -> Vec<String> {
    let mut names = Vec::from_iter(public_names().filter(|(name, _)| name.starts_with(typed)));
    names.sort_unstable();
    names.dedup_by_key(|(name, _)| *name);
    names.into_iter().map(|(name, arity)| format!("{name}{}", if arity > 0 { "(" } else { "" })).collect()
}

fn keys(head: &str, typed: &str, after: &str, prober: &Prober) -> Vec<String> {
    let start = format!("{head}.{PLACEHOLDER}");
    // What follows the cursor matters only where it calls a definition that the cursor is in.
    let attempts = [closed(start.clone()), Some(start + after)].into_iter().flatten();
    let mut seen = attempts.filter_map(|text| with_tap(&text)).filter_map(|(text, has_target)| {
        let values = Vec::from_iter(prober.run(&text, |_| false)?.into_iter().filter_map(|sighting| match sighting {
            Sighting::At(_, value) => Some(value),
            Sighting::Error(_) => None,
        }));
        (!values.is_empty()).then_some((values, has_target))
    });
    let Some((values, has_target)) = seen.next() else { return Vec::new() };
    let mut found = Vec::new();
    if typed.is_empty() && values.iter().any(|value| value.kind() == Kind::Array) {
        found.push(if has_target { "[]" } else { ".[]" }.into());
    }
    let (typed, mut known) = (typed.to_lowercase(), foldhash::HashSet::default());
    let keys =
        values.iter().filter_map(Value::members).flatten().filter_map(|(key, _)| Some(key.as_str()?.into_owned()));
    let keys = Vec::from_iter(keys.filter(|key| known.insert(key.clone())));
    // Keys that merely hold what was typed are offered if none starts with it.
    let has_prefix = keys.iter().any(|key| key.to_lowercase().starts_with(&typed));
    let fits = |key: &String| key.to_lowercase().find(&typed).is_some_and(|position| position == 0 || !has_prefix);
    found.extend(keys.into_iter().filter(fits).take(MOST_CANDIDATES).map(|key| Segment::Key(key).to_string()));
    found
}

/// The program with a tap on the value that the placeholder indexes, and whether an expression for that value stands
/// before the dot, as `.a` does in `.a.key`.
fn with_tap(text: &str) -> Option<(String, bool)> {
    let source = syntax::parse(text).ok()?;
    source.body.descendants().find_map(|part| {
        let Form::Access { target, step: Step::Index(key), .. } = &part.form else { return None };
        matches!(&key.form, Form::String(name) if name == PLACEHOLDER).then(|| {
            let target = &text[target.span.clone()];
            let tapped = format!("({} | {} | empty)", if target.is_empty() { "." } else { target }, tap(0));
            (replaced(text, &part.span, &tapped), !target.is_empty())
        })
    })
}

fn is_in_string(start: &str) -> bool {
    syntax::parse(start).is_err_and(|problem| problem.message.ends_with("never closed"))
}

/// A half-typed program, with what it takes to make it parse. Each round adds the first closer after which the
/// parser's only complaint is that the text ends too soon.
pub fn closed(mut text: String) -> Option<String> {
    let is_open = |text: &str| match syntax::parse(text) {
        Ok(_) => true,
        Err(problem) => problem.spans.iter().all(|span| span.start == text.len()) || is_in_string(text),
    };
    for _ in 0..32 {
        if syntax::parse(&text).is_ok() {
            return Some(text);
        }
        text = match is_in_string(&text) {
            true => text + "\"",
            false => CLOSERS.iter().map(|closer| format!("{text}{closer}")).find(|longer| is_open(longer))?,
        };
    }
    None
}
