//! Patching TOML: its sections, and the lines in each.
//!
//! `toml_edit` would respell line ends and regroup dotted keys, and `.` must change no byte.

mod plan;
mod values;

use foldhash::HashMap;

use super::compare::{Change, rearrangement};
use super::draft::{Draft, ends_with_blank_line, indentation, line_start, next_line, without_blank_lines};
use super::lines::{Lines, arrange, comment_column};
use crate::format::toml::read::parse;
use crate::format::toml::tree::{Id, ROOT, Shape, Tree};
use crate::value::{Kind, Result, Value};
use plan::{Pair, Section, plan};
use values::{dotted_key, header_end, split_pair};

/// `source` is empty or ends with a line break.
pub fn patch(source: &str, old: &Value, new: &Value) -> Result<String> {
    let tree = parse(source).ok().filter(|_| new.kind() == Kind::Object).ok_or_else(super::slip)?;
    let pads_tables = source.contains("= { ") || !source.contains("= {") || source.contains("= {}");
    let mut draft = Draft::new(source);
    Patcher { source, tree: &tree, pads_tables }.document(&mut draft, &plan(&tree, ROOT, old, new))?;
    Ok(draft.text)
}

struct Patcher<'a> {
    source: &'a str,
    tree: &'a Tree<'a>,
    /// Whether a new inline table is written `{ a = 1 }`.
    pads_tables: bool,
}

/// The changes that lead from the nodes `old` to those of `new`, in which a new one is `None`.
fn reordering(old: &[Id], new: impl Iterator<Item = Option<Id>>) -> Vec<Change> {
    let positions = HashMap::from_iter(old.iter().enumerate().map(|(position, node)| (node, position)));
    let origins = Vec::from_iter(new.map(|node| positions.get(&node?).copied()));
    rearrangement(old.len(), &origins)
}

impl Patcher<'_> {
    /// The nodes of the pairs that are written in a section or an inline table, in order.
    fn pairs_of(&self, table: Id) -> Vec<Id> {
        let (mut pairs, mut tables) = (Vec::new(), vec![table]);
        while let Some(table) = tables.pop() {
            for child in self.tree.children(table) {
                match self.tree.shape(child) {
                    Shape::Dotted => tables.push(child),
                    Shape::Scalar(_) | Shape::Array | Shape::Inline => pairs.push(child),
                    Shape::Header | Shape::Implied | Shape::ArrayOfTables => {}
                }
            }
        }
        pairs.sort_by_key(|&pair| self.tree.position(pair));
        pairs
    }

    fn end_of_pair(&self, pair: Id) -> usize {
        next_line(self.source, split_pair(self.source, self.tree.position(pair)).1.end)
    }

    fn lines_of_pairs(&self, pairs: &[Id], mut floor: usize) -> Vec<Lines> {
        let lines = |&pair: &Id| {
            let (start, end) = (line_start(self.source, self.tree.position(pair)), self.end_of_pair(pair));
            Lines::new(self.source, std::mem::replace(&mut floor, end), start, usize::MAX, end)
        };
        pairs.iter().map(lines).collect()
    }

    fn document(&self, draft: &mut Draft, sections: &[Section]) -> Result<()> {
        let source = self.source;
        let mut headers =
            Vec::from_iter(self.tree.ids().filter(|&node| node != ROOT && *self.tree.shape(node) == Shape::Header));
        headers.sort_by_key(|&header| self.tree.position(header));
        let changes = reordering(&headers, sections[1..].iter().map(|section| section.origin));
        let top = self.pairs_of(ROOT).last().map(|&last| self.end_of_pair(last));
        let lines = self.lines_of_sections(&headers, top.unwrap_or(0), &changes);
        let first = lines.first().map_or(source.len(), |first| first.lead);
        draft.copy(0..if top.is_some() { 0 } else { first });
        let top_end = self.body(draft, &sections[0], if top.is_some() { 0 } else { first }, "")?;
        let between = &source[top_end..first];
        draft.text += if draft.text.is_empty() { without_blank_lines(between) } else { between };
        let is_new_border = lines.is_empty() || (top.is_none() && !sections[0].pairs.is_empty());
        if is_new_border && sections.len() > 1 && !draft.text.is_empty() && !ends_with_blank_line(&draft.text) {
            draft.write("\n");
        }
        let is_spaced = lines.len() < 2 || lines.windows(2).any(|pair| pair[0].end < pair[1].lead);
        let (mut next, mut last_header) = (sections[1..].iter(), None);
        let write = |draft: &mut Draft, change: &Change| {
            let Some(section) = next.next() else { return Ok(()) };
            let [opener, closer] = if section.is_element { ["[[", "]]"] } else { ["[", "]"] };
            let header = || dotted_key(&section.path).map(|key| [opener, &key, closer].concat());
            let Some(origin) = change.origin() else {
                let pair_before = last_header.and_then(|header| self.pairs_of(header).first().copied());
                let margin = |node: Option<Id>| node.map_or("", |node| indentation(source, self.tree.position(node)));
                draft.write(&[margin(last_header.filter(|_| section.path.len() > 1)), &header()?, "\n"].concat());
                return self.body(draft, section, 0, margin(pair_before)).map(drop);
            };
            last_header = section.origin;
            let Lines { mut start, end, .. } = lines[origin];
            if section.is_renamed {
                draft.write(&[indentation(source, start), &header()?].concat());
                start = header_end(source, start);
            }
            draft.copy(start..next_line(source, start));
            let body_end = self.body(draft, section, next_line(source, start), indentation(source, start))?;
            draft.copy(body_end..end);
            Ok(())
        };
        arrange(draft, &lines, &changes, |_| is_spaced, write)?;
        draft.copy(lines.last().map_or(source.len(), |last| last.end)..source.len());
        Ok(())
    }

    fn lines_of_sections(&self, headers: &[Id], mut floor: usize, changes: &[Change]) -> Vec<Lines> {
        let source = self.source;
        let own_lines = |&header: &Id| {
            let start = line_start(source, self.tree.position(header));
            let end = self.pairs_of(header).last().map_or(next_line(source, start), |&last| self.end_of_pair(last));
            Lines::new(source, std::mem::replace(&mut floor, end), start, usize::MAX, end)
        };
        let mut lines = Vec::from_iter(headers.iter().map(own_lines));
        // Comments at the foot of a section, such as keys that are not in use, are not parted from it.
        for (origin, stays) in changes.iter().filter_map(|change| Some((change.origin()?, change.stays()))) {
            let (next, end) = (lines.get(origin + 1).map(|next| next.lead), &mut lines[origin].end);
            while *end < next.unwrap_or(source.len()) && comment_column(&source[*end..]).is_some() {
                *end = next_line(source, *end);
            }
            if next.is_none() && stays {
                *end = next_line(source, source.trim_ascii_end().len()).max(*end);
            }
        }
        lines
    }

    /// Writes the pairs of a section from `start` on, and returns where the last old one ended.
    fn body(&self, draft: &mut Draft, section: &Section, start: usize, margin: &str) -> Result<usize> {
        let source = self.source;
        let nodes = section.origin.map(|table| self.pairs_of(table)).unwrap_or_default();
        let lines = self.lines_of_pairs(&nodes, start);
        draft.copy(start..lines.first().map_or(start, |first| first.lead));
        let changes = reordering(&nodes, section.pairs.iter().map(|pair| pair.origin));
        let (mut next, mut neighbour) = (section.pairs.iter(), 0);
        let write = |draft: &mut Draft, change: &Change| {
            let Some(pair) = next.next() else { return Ok(()) };
            let Some(origin) = change.origin() else {
                return self.new_line(draft, pair, &lines[..lines.len().min(neighbour + 1)], margin);
            };
            let Lines { start, end, .. } = lines[origin];
            let key = start + indentation(source, start).len();
            neighbour = origin;
            draft.copy(start..key);
            let value_end = self.pair(draft, key, nodes[origin], pair)?;
            draft.copy(value_end..end);
            Ok(())
        };
        arrange(draft, &lines, &changes, |_| false, write)?;
        Ok(lines.last().map_or(start, |last| last.end))
    }

    /// A new pair takes its indentation, the place of its `=` and its quotes from the lines before it.
    fn new_line(&self, draft: &mut Draft, pair: &Pair, before: &[Lines], margin: &str) -> Result<()> {
        let source = self.source;
        let margin = before.last().map_or(margin, |line| indentation(source, line.start));
        let key = [margin, &dotted_key(&pair.key)?].concat();
        let nearby =
            Vec::from_iter(before.iter().rev().take(8).map(|line| (line.start, split_pair(source, line.start))));
        let equals = |(start, (key_end, value)): &(usize, (usize, std::ops::Range<usize>))| {
            let sign = &source[*key_end..value.start];
            (key_end - start + sign.find('=').unwrap_or_default(), sign)
        };
        let (column, sign) = nearby.first().map_or((0, " = "), equals);
        let is_aligned =
            nearby.iter().map(equals).take_while(|(own, _)| *own == column).any(|(_, sign)| sign.starts_with("  "));
        let width = if is_aligned { column.max(key.len() + 1) } else { key.len() + usize::from(sign.starts_with(' ')) };
        draft.write(&format!("{key:width$}{}", sign.trim_ascii_start()));
        let strings = Vec::from_iter(
            nearby.iter().map(|(_, (_, value))| &source[value.clone()]).filter(|text| text.starts_with(['\'', '"'])),
        );
        let is_literal = !strings.is_empty() && strings.iter().all(|text| text.starts_with('\''));
        self.write_new(draft, &pair.new, is_literal.then_some(("''", &"".into())), 0)?;
        draft.write("\n");
        Ok(())
    }
}
