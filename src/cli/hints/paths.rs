//! Paths that no message had, and the path in the samples that was probably meant.

use std::collections::VecDeque;

use super::Hint;
use crate::program::syntax::Span;
use crate::program::{Path, Segment, nearest};
use crate::stage::{Place, Stage};
use crate::value::{Kind, Value};

/// How many values are searched for a key that stands deeper than it was looked for.
const SEARCH_BUDGET: usize = 2000;
/// How many of the values that lack a key are looked into.
const MOST_PARENTS: usize = 64;

/// The segment at `position` is to be replaced by `segments`.
struct Correction {
    position: usize,
    segments: Vec<Segment>,
}

impl Correction {
    fn applied_to(&self, path: &[Segment]) -> String {
        Segment::join(&[&path[..self.position], &self.segments, &path[self.position + 1..]].concat())
    }
}

pub fn exists(path: &[Segment], samples: &[Value]) -> bool {
    samples.iter().any(|sample| Path::find(path, sample, &mut |_| true))
}

/// Mends the first key that no sample has: it may stand deeper, be misspelt, or be one step too many.
fn correct(path: &[Segment], samples: &[Value], looks_in_arrays: bool) -> Option<Correction> {
    let position = (0..path.len()).find(|&position| !exists(&path[..=position], samples))?;
    let Segment::Key(name) = &path[position] else { return None };
    let mut parents = Vec::new();
    for sample in samples {
        Path::find(&path[..position], sample, &mut |parent| {
            parents.push(parent.clone());
            parents.len() > MOST_PARENTS
        });
    }
    let misspelt = || {
        let keys = Vec::from_iter(
            parents.iter().filter_map(Value::members).flatten().filter_map(|(key, _)| Some(key.as_str()?.into_owned())),
        );
        // `code` and `mode` are two words, not one and its slip.
        let is_another_word = |key: &&str| {
            key.len() == name.len()
                && key.len() <= 5
                && strsim::hamming(&key.to_lowercase(), &name.to_lowercase()) == Ok(1)
        };
        nearest(name, keys.iter().map(String::as_str).filter(|key| !is_another_word(key)))
            .map(|meant| vec![Segment::Key(meant.into())])
    };
    let surplus = || {
        (matches!(path.get(position + 1), Some(Segment::Key(_))) && exists(&path[position + 1..], &parents))
            .then(Vec::new)
    };
    let segments = nested(&path[position..], &parents, looks_in_arrays).or_else(misspelt).or_else(surplus)?;
    Some(Correction { position, segments })
}

/// The shortest way down from `parents` after which `rest` is found, with the first segment of `rest`.
fn nested(rest: &[Segment], parents: &[Value], looks_in_arrays: bool) -> Option<Vec<Segment>> {
    let mut pending = VecDeque::from_iter(parents.iter().map(|parent| (Vec::new(), parent.clone())));
    for _ in 0..SEARCH_BUDGET {
        let (way, value) = pending.pop_front()?;
        if exists(rest, std::slice::from_ref(&value)) {
            return Some([&way, &rest[..1]].concat());
        }
        let children = value.entries().into_iter().flatten().filter(|(_, child)| child.is_container());
        for (key, child) in children.take(if value.kind() == Kind::Object { 64 } else { usize::from(looks_in_arrays) })
        {
            let step = key.as_str().map_or(Segment::Each, |name| Segment::Key(name.into()));
            pending.push_back(([&way[..], &[step]].concat(), child));
        }
    }
    None
}

/// A hint and the corrected program, if the samples show where its missing paths are.
pub fn for_program(stage: &Stage, samples: &[Value]) -> Option<(Hint, String)> {
    let unseen = stage.watch.unseen().into_iter();
    let corrections = Vec::from_iter(unseen.filter_map(|path| Some((path, correct(&path.segments, samples, false)?))));
    let (first, first_correction) = corrections.first()?;
    let mut edits = Vec::from_iter(
        corrections.iter().map(|(path, correction)| (path.spans[correction.position].clone(), *path, correction)),
    );
    edits.sort_by_key(|(span, ..)| span.start);
    edits.dedup_by_key(|(span, ..)| span.start);
    let corrected = edits.iter().rfold(stage.text.clone(), |text, (span, path, correction)| {
        edited(text, span, &path.segments[correction.position], correction)
    });
    let (wrong, right) = (Segment::join(&first.segments), first_correction.applied_to(&first.segments));
    let scope = stage.at.as_ref().map(|at| format!(" under {at}")).unwrap_or_default();
    Some((
        Hint::new("path", format!("no message has {wrong}{scope}, but there is {right}")).with_program(&corrected),
        corrected,
    ))
}

fn edited(mut text: String, span: &Span, old: &Segment, correction: &Correction) -> String {
    let new = String::from_iter(correction.segments.iter().map(Segment::to_string));
    let (follows_dot, old_text) = (text[..span.start].ends_with('.'), text[span.clone()].trim_start());
    let replacement = match old_text.starts_with(['.', '[']) {
        _ if follows_dot => new.trim_start_matches('.').into(),
        true => new,
        // `{name}`, which must keep its key.
        false => format!("{}: {new}", old.to_string().trim_start_matches('.')),
    };
    text.replace_range(span.clone(), &replacement);
    text
}

/// A warning for every path that matched nothing.
pub fn for_projection(stage: &Stage, samples: &[Value], looks_in_arrays: bool) -> Vec<Hint> {
    let warn = |path: &Path| {
        let text = format!("the path {} matched no message", Segment::join(&path.segments));
        let help = correct(&path.segments, samples, looks_in_arrays)
            .map(|correction| format!("did you mean {}?", correction.applied_to(&path.segments)));
        Hint { help, ..Hint::new(&text, &text) }
    };
    stage.watch.unseen().into_iter().map(warn).collect()
}

pub fn for_place(place: &Place, message: &Value) -> Option<Hint> {
    let correction = correct(place.segments(), std::slice::from_ref(message), false)?;
    Some(Hint::new("place", format!("did you mean {}?", correction.applied_to(place.segments()))))
}

/// `.project.version` on XML in its usual shape, where the names of elements are values and not keys.
pub fn for_xml_tree(stage: &Stage, samples: &[Value]) -> Option<Hint> {
    let root = samples.first().filter(|sample| sample.get("c").is_some() || sample.get("a").is_some())?.get("t")?;
    let root = Segment::Key(root.as_str()?.into());
    let advice =
        "XML is read as {t: name, a: attributes, c: children}; to reach elements by their names, add --xml names";
    let starts_at_root = |path: &Path| path.segments.first() == Some(&root);
    stage.watch.unseen().into_iter().any(starts_at_root).then(|| Hint::new(advice, advice))
}
