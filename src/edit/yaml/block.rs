//! Patching YAML's block style.

use std::iter::successors;

use saphyr_parser::ScalarStyle;

use super::Patcher;
use super::flow::like;
use super::style::{Model, block_like};
use super::tree::{Entry, Form, Node};
use crate::edit::compare::{Action, Change};
use crate::edit::draft::{Draft, afresh, line_start, next_line, without_blank_lines};
use crate::edit::lines::{Lines, are_spaced, arrange, comment_column};
use crate::format::YAML;
use crate::format::yaml::write::{self, Layout, Lead};
use crate::value::{Kind, Result, Spelling, Value};

/// Where a value stands.
#[derive(Clone, Copy)]
struct Site {
    lead: Lead,
    /// The column of the key or the dash.
    column: usize,
    /// After the colon or the dash, in the source.
    start: usize,
}

fn column_of(source: &str, position: usize) -> usize {
    position - line_start(source, position)
}

/// How far the first mapping and the first sequence under a key are indented, in or below `nodes`.
pub fn layout_of(source: &str, nodes: &[&Node], usual: Layout) -> Layout {
    fn step(source: &str, node: &Node, of_mapping: bool) -> Option<usize> {
        let Form::Block(entries) = &node.form else { return None };
        let own = |entry: &Entry| match &entry.value.form {
            Form::Block(inner) if entry.key.is_some() && inner.first()?.key.is_some() == of_mapping => {
                column_of(source, inner[0].start).checked_sub(column_of(source, entry.start))
            }
            _ => None,
        };
        entries.iter().find_map(own).or_else(|| entries.iter().find_map(|entry| step(source, &entry.value, of_mapping)))
    }
    let [mapping, sequence] =
        [true, false].map(|of_mapping| nodes.iter().find_map(|node| step(source, node, of_mapping)));
    let is_usual = usual.step == usual.sequence_step;
    let sequence_step = sequence.or(mapping.filter(|_| is_usual)).unwrap_or(usual.sequence_step);
    Layout { step: mapping.unwrap_or(usual.step), sequence_step, ..usual }
}

/// Where a block scalar ends in the new text.
pub struct BlockEnd {
    position: usize,
    /// The column of its entry.
    column: usize,
    takes_blank_lines: bool,
}

/// Keeps blank lines and comments that have come to stand after a block scalar from becoming part of it.
pub fn fenced(text: String, ends: &[BlockEnd]) -> String {
    let (mut fenced, mut copied) = (String::new(), 0);
    for end in ends {
        let next = text.len() - without_blank_lines(&text[end.position..]).len();
        if end.position >= copied {
            fenced += &text[copied..if end.takes_blank_lines { end.position } else { next }];
            copied = next + comment_column(&text[next..]).map_or(0, |comment| comment.saturating_sub(end.column));
        }
    }
    if ends.is_empty() { text } else { fenced + &text[copied..] }
}

impl Patcher<'_> {
    pub(super) fn document(&mut self, draft: &mut Draft, root: &Node, old: &Value, new: &Value) -> Result<()> {
        let start = match root.form {
            Form::Block(_) if root.properties.is_none() => line_start(self.source, root.start),
            _ => root.start,
        };
        draft.copy(0..start);
        let end = self.block_value(draft, Site { lead: Lead::Nothing, column: 0, start }, root, old, new)?;
        draft.copy(end..self.source.len());
        Ok(())
    }

    /// Writes from the start of the site to the end of a line, and returns where that is in the source.
    fn block_value(&mut self, draft: &mut Draft, site: Site, node: &Node, old: &Value, new: &Value) -> Result<usize> {
        let end = next_line(self.source, node.end);
        // `{}` and `[]` only stand in for a collection, and are no choice of style.
        let outgrows_flow = || node.entries().is_empty() && (new.kind() == Kind::Object || !is_flat(new));
        if self.keeps(node, old, new) {
            draft.copy(site.start..end);
        } else if !Self::is_patchable(node, old, new) || outgrows_flow() {
            self.replace(draft, site, node, old, new)?;
        } else if let Form::Block(_) = node.form {
            return self.block_collection(draft, site, node, old, new);
        } else {
            draft.copy(site.start..node.start);
            self.flow_collection(draft, node, old, new)?;
            draft.copy(node.end..end);
        }
        Ok(end)
    }

    fn block_collection(
        &mut self,
        draft: &mut Draft,
        site: Site,
        node: &Node,
        old: &Value,
        new: &Value,
    ) -> Result<usize> {
        let (source, entries) = (self.source, node.entries());
        let head_end = node.properties.as_ref().map_or(site.start, |properties| properties.end);
        let column = column_of(source, entries[0].start);
        let lines = self.lines(entries, head_end, column);
        self.copy_with_tag(draft, site.start, head_end, node, old, new);
        let is_compact = !source[head_end..lines[0].start].contains('\n') && draft.is_mid_line();
        if new.count() == Some(0) {
            let brackets = if new.kind() == Kind::Object { "{}" } else { "[]" };
            let (before, after) = (draft.is_mid_line(), is_compact || !draft.is_mid_line());
            draft.write(&[if before { " " } else { "" }, brackets, if after { "\n" } else { "" }].concat());
        }
        if !(is_compact && new.count() == Some(0)) {
            draft.copy(head_end..lines[0].lead);
        }
        let changes = self.changes(entries, old, new);
        let (mut are_all_spaced, mut siblings) = (None, None);
        let is_spaced = |change: &Change| {
            (change.action != Action::Insert || change.new.count() > Some(0))
                && *are_all_spaced.get_or_insert_with(|| are_spaced(source, &lines))
        };
        arrange(draft, &lines, &changes, is_spaced, |draft, change| {
            if !draft.is_mid_line() {
                draft.text.extend(std::iter::repeat_n(' ', column));
            }
            let Some(origin) = change.origin() else {
                let siblings = siblings.get_or_insert_with(|| {
                    (Model::of_siblings(source, entries, false), layout_of(source, &[node], self.layout))
                });
                return self.insert(draft, entries, column, *siblings, change);
            };
            let entry = &entries[origin];
            let mut end = entry.start;
            if change.action != Action::Keep(origin) || entry.has_references() {
                let start = self.lead_up(draft, entries, change, false)?;
                if entry.indicator_end.is_none() && !self.keeps(&entry.value, &change.old, &change.new) {
                    draft.write(&format!("\n{:column$}:", ""));
                }
                let site = Site { lead: if entry.key.is_some() { Lead::Key } else { Lead::Dash }, column, start };
                end = self.block_value(draft, site, &entry.value, &change.old, &change.new)?;
            }
            let end = self.note_block_end(draft, &entry.value, end, column);
            draft.copy(end..lines[origin].end.max(end));
            Ok(())
        })?;
        Ok(lines[lines.len() - 1].end)
    }

    /// If `value` ends with a block scalar, copies it from `start` on and notes its end. Returns the new start.
    fn note_block_end(&mut self, draft: &mut Draft, value: &Node, start: usize, column: usize) -> usize {
        let last = successors(Some(value), |node| Some(&node.entries().last()?.value))
            .take_while(|_| !self.layout.has_blocks)
            .last();
        let end = next_line(self.source, value.end);
        let Some(Form::Scalar { style: ScalarStyle::Literal | ScalarStyle::Folded, start: header, .. }) =
            last.map(|last| &last.form)
        else {
            return start;
        };
        if start > end || (start == end && !draft.text.ends_with(&self.source[line_start(self.source, value.end)..end]))
        {
            return start;
        }
        draft.copy(start..end);
        let takes_blank_lines =
            self.source[*header..].split_ascii_whitespace().next().is_some_and(|header| header.contains('+'));
        self.block_ends.push(BlockEnd { position: draft.text.len(), column, takes_blank_lines });
        end
    }

    fn lines(&self, entries: &[Entry], mut floor: usize, column: usize) -> Vec<Lines> {
        let source = self.source;
        if !source[..floor].is_empty() && !source[..floor].ends_with('\n') {
            floor = next_line(source, floor);
        }
        let lines = |entry: &Entry| {
            let mut end = next_line(source, entry.value.end);
            // Deeper comments below are its own: more of its last comment, or entries that were commented out.
            let is_bare_scalar = matches!(entry.value.form, Form::Scalar { .. } | Form::Alias(_))
                && !source[entry.value.end..end].contains('#');
            while !is_bare_scalar && comment_column(&source[end..]).is_some_and(|comment| comment > column) {
                end = next_line(source, end);
            }
            let start = if entry.start < floor { entry.start } else { entry.start - column.min(entry.start) };
            Lines::new(source, std::mem::replace(&mut floor, end), start, column, end)
        };
        entries.iter().map(lines).collect()
    }

    fn insert(
        &self,
        draft: &mut Draft,
        entries: &[Entry],
        mut column: usize,
        (siblings, layout): (Model, Layout),
        change: &Change,
    ) -> Result<()> {
        let (new, last) = (&change.new, &entries[entries.len() - 1]);
        let lead = if last.key.is_some() { Lead::Key } else { Lead::Dash };
        if lead == Lead::Key {
            draft.write(&(siblings.key(&change.key)? + ":"));
        } else {
            let gap = &self.source[last.start + 1..last.value.start];
            let extra = if gap.bytes().all(|byte| byte == b' ') { gap.len().saturating_sub(1) } else { 0 };
            draft.write(&format!("-{:extra$}", ""));
            column += extra;
        }
        let like = like(entries, new);
        let model = like.map_or(siblings, |like| Model::of_collection(self.source, like));
        if model.is_in_flow && (lead == Lead::Dash || is_flat(new)) {
            draft.write(" ");
            self.write_flow(draft, None, model, new)?;
            draft.write("\n");
        } else {
            let layout = Layout { quote: model.quote, ..layout };
            draft.write(&self.new_text(Site { lead, column, start: 0 }, None, model, layout, new)?);
        }
        Ok(())
    }

    /// A value from the start of its site to the end of its last line.
    fn new_text(&self, site: Site, node: Option<&Node>, model: Model, layout: Layout, new: &Value) -> Result<String> {
        let is_one_line = !new.is_container() && new.as_str().is_none_or(|text| !text.contains('\n'));
        let plain = is_one_line.then(|| model.scalar(new)).transpose()?;
        let spelling = Spelling { tag: self.properties(node, new), plain, ..Spelling::default() };
        afresh(YAML, |writer| write::node(new, Some(&spelling), site.column, site.lead, layout, writer))
    }

    /// Writes a value in place of one that is nothing like it. The comment on the first line stays.
    fn replace(&self, draft: &mut Draft, site: Site, node: &Node, old: &Value, new: &Value) -> Result<()> {
        let source = self.source;
        let rest_of_line = |start: usize| source[start..next_line(source, start)].trim_end_matches(['\r', '\n']);
        let model = Model::of_scalar(source, node, false);
        let layout = Layout { has_blocks: self.layout.has_blocks && model.quote.is_none(), ..self.layout };
        let mut text = self.new_text(site, Some(node), model, layout, new)?;
        let comment = match node.form {
            Form::Scalar { style: ScalarStyle::Literal | ScalarStyle::Folded, start, .. } => {
                let block =
                    new.as_str().zip(old.as_str()).filter(|_| layout.has_blocks).and_then(|(new, old)| {
                        block_like(&source[start..node.end], &old, &new, site.column, layout.step)
                    });
                if let Some((header, lines)) = block {
                    let properties = self.properties(Some(node), new).map(|text| text + " ").unwrap_or_default();
                    let gap = Some(&source[site.start..node.start]).filter(|gap| !gap.contains('\n')).unwrap_or(" ");
                    text = format!("{gap}{properties}{header}\n{lines}");
                }
                rest_of_line(start).trim_start_matches(|character: char| !character.is_ascii_whitespace())
            }
            Form::Block(_) => {
                let rest = rest_of_line(node.properties.as_ref().map_or(site.start, |properties| properties.end));
                if comment_column(rest).is_some() { rest } else { "" }
            }
            _ if node.start < node.end && text.lines().count() == 1 && new.count() < Some(1) => {
                text = [&source[site.start..node.start], text.trim_start_matches(' ')].concat();
                draft.text += text.trim_end_matches('\n');
                draft.copy(node.end..next_line(source, node.end));
                return Ok(());
            }
            _ => rest_of_line(node.end),
        };
        if site.lead == Lead::Nothing && draft.is_mid_line() && new.count() > Some(0) {
            draft.text.truncate(draft.text.trim_end_matches(' ').len());
            draft.write(if draft.is_mid_line() { "\n" } else { "" });
        }
        let (first_line, rest) = text.split_at(text.find('\n').unwrap_or(text.len()));
        draft.write(&[first_line, if comment.trim_ascii().is_empty() { "" } else { comment }, rest].concat());
        Ok(())
    }
}

fn is_flat(value: &Value) -> bool {
    value.children().into_iter().flatten().all(|child| !child.is_container())
}
