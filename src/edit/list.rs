//! Entries between brackets, parted by commas: JSON, YAML's flow style, and TOML's arrays and inline tables.

use std::borrow::Cow;
use std::ops::Range;

use super::compare::Change;
use super::draft::{Draft, indentation};
use crate::value::Result;

pub struct List<'a> {
    /// From after the opening bracket to the closing one.
    pub inside: Range<usize>,
    pub entries: Vec<Range<usize>>,
    /// What follows a comma on one line, if the list itself does not show.
    pub spacing: &'a str,
    /// One step of indentation, if the first entries of an empty list are to get lines of their own.
    pub step: Option<&'a str>,
}

/// What stands before an entry, or before the closing bracket.
struct Gap<'a> {
    /// The rest of the line of the entry before, which goes where that entry goes.
    trail: &'a str,
    /// Line breaks, indentation and comments of no entry, which stay.
    space: &'a str,
    /// The comments directly before the entry.
    lead: &'a str,
}

/// The commas, line breaks and comments of a gap, each as its first byte and its range.
fn marks(gap: &str) -> impl Iterator<Item = (u8, Range<usize>)> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let start = position + gap[position..].find(|character| !matches!(character, ' ' | '\t'))?;
        let rest = &gap[start..];
        let (first, length) = match rest.as_bytes() {
            [b'\r', b'\n', ..] => (b'\n', 2),
            [b'\r' | b'\n', ..] => (b'\n', 1),
            [b',', ..] => (b',', 1),
            [b'/', b'*', ..] => (b'*', rest[2..].find("*/").map_or(rest.len(), |end| end + 4)),
            _ => (b'#', rest.find(['\r', '\n']).unwrap_or(rest.len())),
        };
        position = start + length;
        Some((first, start..position))
    })
}

fn find(gap: &str, wanted: u8) -> Option<usize> {
    marks(gap).find(|(mark, _)| *mark == wanted).map(|(_, range)| range.start)
}

fn has_comment(gap: &str) -> bool {
    marks(gap).any(|(mark, _)| matches!(mark, b'#' | b'*'))
}

/// Splits at the last line break.
fn split_last_line(space: &str) -> Option<(&str, &str)> {
    marks(space).filter(|(mark, _)| *mark == b'\n').last().map(|(_, range)| space.split_at(range.start))
}

fn set_comma(gap: &str, is_wanted: bool) -> Cow<'_, str> {
    match (find(gap, b','), is_wanted) {
        (None, true) => format!(",{gap}").into(),
        (Some(comma), false) => [&gap[..comma], &gap[comma + 1..]].concat().into(),
        _ => gap.into(),
    }
}

impl<'a> Gap<'a> {
    fn new(text: &'a str, is_first: bool, is_last: bool) -> Gap<'a> {
        let on_one_line = || match (is_first, is_last) {
            (_, true) => text.trim_ascii_end().len(),
            (true, _) => 0,
            _ => find(text, b',').map_or(0, |comma| comma + 1),
        };
        let (trail, rest) = text.split_at(find(text, b'\n').unwrap_or_else(on_one_line));
        let (mut lead, mut line_breaks) = (None, 0);
        for (mark, range) in marks(rest).filter(|_| !is_last) {
            line_breaks = if mark == b'\n' { line_breaks + 1 } else { 0 };
            match mark {
                b'#' | b'*' => lead = lead.or(Some(range.start)),
                b'\n' if line_breaks == 1 => {}
                _ => lead = None,
            }
        }
        let (space, lead) = rest.split_at(lead.unwrap_or(rest.len()));
        Gap { trail, space, lead }
    }
}

/// The space before whatever follows a removed entry: `vacant` stood before that entry, and `own` after it.
fn close_up(vacant: &str, own: &str, is_first: bool, is_last: bool) -> String {
    let loose = split_last_line(vacant).map_or("", |(loose, _)| loose);
    let starts_blank = marks(own).take_while(|(mark, _)| *mark == b'\n').count() > 1;
    match find(own, b'\n') {
        None if is_last && !has_comment(loose) => own.into(),
        None => vacant.into(),
        Some(_) if is_first && !is_last && !has_comment(own) => vacant.into(),
        Some(_) if starts_blank || (is_last && !has_comment(own)) => [loose.trim_ascii_end(), own].concat(),
        Some(_) => [loose, own].concat(),
    }
}

impl List<'_> {
    pub fn is_on_several_lines(&self, source: &str) -> bool {
        let end = self.entries.get(1).or(self.entries.first()).map_or(self.inside.end, |entry| entry.start);
        let start = if self.entries.len() > 1 { self.entries[0].end } else { self.inside.start };
        source[start..end].contains('\n') || (self.entries.is_empty() && self.step.is_some())
    }

    /// Writes the inside of the list. `write` gives one entry.
    pub fn arrange(
        &self,
        draft: &mut Draft,
        changes: &[Change],
        mut write: impl FnMut(&mut Draft, &Change) -> Result<()>,
    ) -> Result<()> {
        if changes.iter().all(Change::stays) {
            let mut copied = self.inside.start;
            for (change, entry) in changes.iter().zip(&self.entries) {
                draft.copy(copied..entry.start);
                write(draft, change)?;
                copied = entry.end;
            }
            draft.copy(copied..self.inside.end);
            return Ok(());
        }
        let (source, count) = (draft.source, self.entries.len());
        let gaps = Vec::from_iter((0..=count).map(|position| {
            let start = position.checked_sub(1).map_or(self.inside.start, |before| self.entries[before].end);
            let end = self.entries.get(position).map_or(self.inside.end, |entry| entry.start);
            Gap::new(&source[start..end], position == 0, position == count)
        }));
        let (placed, tail) = self.spaces(source, &gaps, changes);
        if placed.is_empty() && !has_comment(gaps[0].trail) && !has_comment(&tail) {
            return Ok(());
        }
        let has_last_comma = count > 0 && find(gaps[count].trail, b',').is_some();
        draft.text += gaps[0].trail;
        let mut trail = Cow::from(gaps[0].trail);
        for (position, (space, change)) in placed.iter().enumerate() {
            write_space(draft, &trail, &if position == 0 { set_comma(space, false) } else { space.into() });
            draft.text += change.origin().map_or("", |origin| gaps[origin].lead);
            write(draft, change)?;
            let needs_comma = placed.get(position + 1).map_or(has_last_comma, |(next, _)| find(next, b',').is_none());
            trail = set_comma(change.origin().map_or("", |origin| gaps[origin + 1].trail), needs_comma);
            draft.text += &trail;
        }
        write_space(draft, &trail, &set_comma(&tail, !placed.is_empty() && find(gaps[count].space, b',').is_some()));
        Ok(())
    }

    /// The space before each entry of the result, and that before the closing bracket.
    fn spaces<'a>(&self, source: &str, gaps: &[Gap], changes: &'a [Change]) -> (Vec<(String, &'a Change)>, String) {
        let count = self.entries.len();
        let (mut vacant, mut tail) = (Some(gaps[0].space.to_string()), gaps[count].space.to_string());
        let mut first_line = split_last_line(gaps[0].space).map(|(_, line)| line.to_string());
        if count == 0 {
            let closer_line = || self.step.map(|_| format!("\n{}", indentation(source, self.inside.start)));
            if let Some(line) = first_line.take().or_else(closer_line) {
                let loose = split_last_line(gaps[0].space).map_or("", |(loose, _)| loose);
                first_line = Some([&line, self.step.unwrap_or("  ")].concat());
                (vacant, tail) = (first_line.as_ref().map(|first| [loose, first].concat()), line);
            }
        }
        // A new entry is spaced like the one before it.
        let usual = |near: usize| match gaps[..count].get(near.max(1)) {
            Some(gap) => split_last_line(gap.space).map_or(gap.space, |(_, line)| line).to_string(),
            None => first_line.clone().unwrap_or_else(|| self.spacing.into()),
        };
        let (mut placed, mut near) = (Vec::new(), 0);
        for change in changes {
            near = change.place().unwrap_or(near);
            let own = change.place().filter(|&place| place > 0).map(|place| gaps[place].space);
            let space = match (vacant.take(), own) {
                (Some(vacant), Some(own)) => close_up(&vacant, own, placed.is_empty(), false),
                (vacant, own) => vacant.or(own.map(String::from)).unwrap_or_else(|| usual(near)),
            };
            if change.is_removal() { vacant = Some(space) } else { placed.push((space, change)) }
        }
        (placed, vacant.map_or(tail.clone(), |vacant| close_up(&vacant, &tail, false, true)))
    }
}

/// Nothing can follow a comment on its line.
fn write_space(draft: &mut Draft, trail: &str, space: &str) {
    if find(trail, b'#').is_some() && find(space, b'\n').is_none() {
        let indentation = draft.indentation();
        draft.write(&format!("\n{indentation} "));
        draft.text += space.trim_ascii_start();
    } else if space.contains('\r') {
        draft.text += space;
    } else {
        draft.write(space);
    }
}
