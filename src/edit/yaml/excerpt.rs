//! A large document with its long runs of untouched entries set aside, each behind an entry of one line. Only the
//! excerpt is parsed for patching and again for checking, which leaves one parse of the whole where there were three.
//!
//! The runs are found by indentation alone. That is trusted only if it finds as many entries as the value has, and
//! if the excerpt reads as it should.

use std::ops::Range;

use crate::edit::compare::{Action, are_comparable, changes};
use crate::edit::draft::next_line;
use crate::value::{Kind, Value};

/// Less text than this is patched as it is.
const SMALLEST_DOCUMENT: usize = 16 << 10;
const SMALLEST_COLLECTION: usize = 4 << 10;
/// So many entries stay on each side of a change, for a new one to take its style from.
const NEIGHBOURS: usize = 3;
const NAME: &str = "jstage-set-aside-";

pub struct Excerpt<'a> {
    source: &'a str,
    pub text: String,
    pub old: Value,
    pub new: Value,
    /// Each run, and the line that stands for it.
    runs: Vec<(Range<usize>, String)>,
}

impl<'a> Excerpt<'a> {
    pub fn new(source: &'a str, old: &Value, new: &Value) -> Option<Excerpt<'a>> {
        if source.len() < SMALLEST_DOCUMENT {
            return None;
        }
        let (text, runs) = Default::default();
        let mut excerpt = Excerpt { source, text, old: Value::Null, new: Value::Null, runs };
        (excerpt.old, excerpt.new) = excerpt.collection(0..source.len(), None, old, new)?;
        let mut copied = 0;
        for (run, line) in &excerpt.runs {
            excerpt.text.extend([&source[copied..run.start], line]);
            copied = run.end;
        }
        excerpt.text += &source[copied..];
        (!excerpt.runs.is_empty()).then_some(excerpt)
    }

    /// The whole document, from the patched excerpt.
    pub fn restore(&self, patched: &str) -> Option<String> {
        let (mut whole, mut rest) = (String::with_capacity(self.source.len() + patched.len()), patched);
        for (run, line) in &self.runs {
            let (before, after) = rest.split_once(line).filter(|(before, _)| before.ends_with('\n'))?;
            whole.extend([before, &self.source[run.clone()]]);
            rest = after;
        }
        (patched.lines().filter(|line| line.contains(NAME)).count() == self.runs.len()).then(|| whole + rest)
    }

    /// The old and the new value with runs set aside. `range` has whole lines, of which the first is that of the
    /// key or dash at column `parent`, if there is one.
    fn collection(
        &mut self,
        range: Range<usize>,
        parent: Option<usize>,
        old: &Value,
        new: &Value,
    ) -> Option<(Value, Value)> {
        if range.len() < SMALLEST_COLLECTION || !are_comparable(old, new) {
            return None;
        }
        let is_mapping = old.kind() == Kind::Object;
        let (column, starts) = self.entry_starts(range.clone(), parent, is_mapping)?;
        let changes = Some(changes(old, new)).filter(|_| Some(starts.len()) == old.count())?;
        if changes.iter().any(|change| matches!(change.action, Action::Move(_))) {
            return None;
        }
        let is_quiet = |position: usize| {
            let near = position.checked_sub(NEIGHBOURS).and_then(|first| changes.get(first..=position + NEIGHBOURS));
            near.is_some_and(|near| near.iter().all(|change| matches!(change.action, Action::Keep(_))))
        };
        let (mut before, mut after, mut is_in_run) = (Vec::new(), Vec::new(), false);
        let old_keys = Vec::from_iter(old.members().into_iter().flatten().map(|(key, _)| key));
        for (position, change) in changes.iter().enumerate() {
            let Some(place) = change.place() else {
                after.push((change.key.clone(), change.new.clone()));
                continue;
            };
            let lines = starts[place]..starts.get(place + 1).copied().unwrap_or(range.end);
            let continues_run = std::mem::replace(&mut is_in_run, is_quiet(position));
            if let Some((run, _)) = self.runs.last_mut().filter(|_| continues_run && is_in_run) {
                run.end = lines.end;
            } else if is_in_run {
                let name = format!("{NAME}{}", self.runs.len());
                let line_end = if self.source[lines.clone()].ends_with("\r\n") { "\r\n" } else { "\n" };
                let entry = if is_mapping { format!("{name}: {name}") } else { format!("- {name}") };
                self.runs.push((lines, format!("{:column$}{entry}{line_end}", "")));
                let member = (Value::from(&*name), Value::from(&*name));
                before.push(member.clone());
                after.push(member);
            } else {
                let shorter = self.collection(lines, Some(column), &change.old, &change.new);
                let (old, new) = shorter.unwrap_or_else(|| (change.old.clone(), change.new.clone()));
                before.push((old_keys.get(place).cloned().unwrap_or_default(), old));
                after.extend((!change.is_removal()).then(|| (change.key.clone(), new)));
            }
        }
        Some((with_entries(old, before), with_entries(new, after)))
    }

    /// The column of a block collection, and the start of the first line of each of its entries.
    fn entry_starts(
        &self,
        range: Range<usize>,
        parent: Option<usize>,
        is_mapping: bool,
    ) -> Option<(usize, Vec<usize>)> {
        let is_dash = |content: &str| content.strip_prefix('-').is_some_and(|rest| rest.starts_with([' ', '\r', '\n']));
        let is_blank = |content: &str| content.starts_with(['#', '\r', '\n']) || content.is_empty();
        let (mut column, mut starts, mut start) = (None, Vec::new(), range.start);
        if let Some(parent) = parent {
            start = next_line(self.source, start);
            let entry = self.source.get(range.start + parent..start)?;
            let after_dash = entry.strip_prefix("- ").map(|rest| rest.trim_start_matches(' '));
            if let Some(rest) = after_dash.filter(|rest| !is_blank(rest)) {
                (column, starts) = (Some(parent + entry.len() - rest.len()), vec![range.start]);
            }
        }
        while start < range.end {
            let line = &self.source[start..next_line(self.source, start)];
            let content = line.trim_start_matches(' ');
            let is_marker = ["---", "...", "%"].iter().any(|marker| line.starts_with(marker));
            if !is_blank(content) && !is_marker {
                let own = line.len() - content.len();
                if own == *column.get_or_insert(own) && is_dash(content) != is_mapping {
                    starts.push(start);
                }
            }
            start += line.len();
        }
        Some((column?, starts))
    }
}

/// A collection with the type and the tag of `like`.
fn with_entries(like: &Value, entries: Vec<(Value, Value)>) -> Value {
    let collection = match like.kind() {
        Kind::Object => crate::value::Object::from_iter(entries).into(),
        _ => Value::from_iter(entries.into_iter().map(|(_, element)| element)),
    };
    like.spelling().map_or(collection.clone(), |spelling| collection.with_spelling(spelling.clone()))
}
