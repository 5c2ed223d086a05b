//! Patching YAML. This file has what both styles share: which nodes keep their text, and which aliases stay.

mod anchors;
mod block;
mod excerpt;
mod flow;
mod plain;
mod style;
mod tree;

use foldhash::HashMap;

use super::Anchors;
use super::compare::{Action, Change, among_others, are_comparable, changes, member_changes};
use super::draft::Draft;
use super::sameness::is_same;
use crate::format::yaml::write::Layout;
use crate::value::{Kind, Object, Result, Value};
use anchors::{References, own_members, supply};
pub use excerpt::Excerpt;
use style::tag_of;
use tree::{Entry, Form, Node};

/// Gives the new text, and the value that it is to have. `source` ends with a line break. A block scalar takes in
/// whatever is indented after it, so without `has_blocks` new strings are quoted, and old blocks are fenced off.
pub fn patch(source: &str, old: &Value, new: &Value, anchors: Anchors, has_blocks: bool) -> Result<(String, Value)> {
    let root = tree::parse(source).ok_or_else(super::slip)?;
    let (references, new) = anchors::settle(source, &root, old, new, anchors)?;
    let layout = block::layout_of(source, std::slice::from_ref(&&root), Layout { has_blocks, ..Layout::default() });
    let mut draft = Draft::new(source);
    let mut patcher = Patcher { source, references, bound: HashMap::default(), layout, block_ends: Vec::new() };
    patcher.document(&mut draft, &root, old, &new)?;
    Ok((block::fenced(draft.text, &patcher.block_ends), new))
}

pub fn has_anchors(source: &str) -> bool {
    source.contains('&') && tree::parse(source).is_none_or(|root| root.has_references)
}

struct Patcher<'a> {
    source: &'a str,
    references: References,
    /// The anchor that each name stands for in the text written so far.
    bound: HashMap<&'a str, usize>,
    layout: Layout,
    /// Without `has_blocks`, where the old block scalars end in the new text.
    block_ends: Vec<block::BlockEnd>,
}

impl Patcher<'_> {
    /// Whether the node's text can be copied whole. If so, the caller must do that.
    fn keeps(&mut self, node: &Node, old: &Value, new: &Value) -> bool {
        if let Form::Alias(anchor) = node.form {
            return self.bound.get(&self.source[node.start + 1..node.end]) == Some(&anchor)
                && self.references.anchored.get(&anchor).is_some_and(|anchored| is_same(&anchored.new, new));
        }
        self.bind(node);
        !(node.has_references && node.entries().iter().any(Entry::has_references)) && is_same(old, new)
    }

    fn bind(&mut self, node: &Node) {
        if let Some((anchor, text)) = node.anchor() {
            self.bound.insert(&self.source[text.start + 1..text.end], anchor);
        }
    }

    /// Whether a collection can be led to `new` entry by entry.
    fn is_patchable(node: &Node, old: &Value, new: &Value) -> bool {
        matches!(node.form, Form::Block(_) | Form::Flow(..) | Form::Pair(_))
            && are_comparable(old, new)
            && (node.tag().is_some() || new.local_tag().is_none())
    }

    /// Copies from `start` to `end`, past the properties of a collection, with the tag that `new` has.
    fn copy_with_tag(&self, draft: &mut Draft, start: usize, end: usize, node: &Node, old: &Value, new: &Value) {
        let Some(tag) = node.tag().filter(|_| old.local_tag() != new.local_tag()) else {
            return draft.copy(start..end);
        };
        draft.copy(start..tag.start);
        match new.local_tag() {
            Some(tag) => draft.text += tag,
            None => draft.text.truncate(draft.text.trim_end_matches(' ').len()),
        }
        draft.copy(tag.end..end);
    }

    /// The anchor and the tag for a value that takes the place of `node`.
    fn properties(&self, node: Option<&Node>, new: &Value) -> Option<String> {
        let anchor = node.and_then(Node::anchor).map(|(_, text)| &self.source[text]);
        let is_still_true = |tag: &&str| *tag == "!!str" && new.kind() == Kind::String;
        let tag = tag_of(new).or(node.and_then(Node::tag).map(|tag| &self.source[tag]).filter(is_still_true));
        Some(Vec::from_iter(anchor.into_iter().chain(tag)).join(" ")).filter(|properties| !properties.is_empty())
    }

    /// Writes an entry up to its value, and returns where that leaves off in the source.
    fn lead_up(&mut self, draft: &mut Draft, entries: &[Entry], change: &Change, is_in_flow: bool) -> Result<usize> {
        let entry = &entries[change.origin().unwrap_or_default()];
        let end = entry.indicator_end.unwrap_or(entry.value.start);
        match &entry.key {
            Some(key) if change.is_renamed || (key.has_references && !self.keeps(key, &change.key, &change.key)) => {
                draft.copy(entry.start..key.start);
                draft.write(&style::Model::of_scalar(self.source, key, is_in_flow).scalar(&change.key)?);
                draft.copy(key.end..end);
            }
            _ => draft.copy(entry.start..end),
        }
        Ok(end)
    }

    /// The changes to the entries of a collection. A merge stays while the mapping has every key that it brings,
    /// and a key with another value than it brings is written at the end.
    fn changes(&self, entries: &[Entry], old: &Value, new: &Value) -> Vec<Change> {
        if !entries.iter().any(Entry::is_merge) {
            return changes(old, new);
        }
        let merges = entries.iter().enumerate().filter(|(_, entry)| entry.is_merge());
        let merges =
            Vec::from_iter(merges.map(|(position, entry)| (position, self.references.merges.get(&entry.start))));
        let mut supplied = Object::default();
        merges.iter().filter_map(|(_, versions)| *versions).for_each(|versions| supply(&versions.new, &mut supplied));
        let stay = merges.iter().all(|(_, versions)| versions.is_some())
            && supplied.iter().all(|(key, _)| key.as_bytes().is_some_and(|name| new.get(name).is_some()));
        let (written, own) = own_members(entries, old);
        let own_keys = Object::from_iter(own.iter().cloned());
        let (mut wanted, mut overrides) = (Vec::new(), Vec::new());
        for (key, value) in new.members().into_iter().flatten() {
            let name = key.as_bytes().unwrap_or_default();
            match supplied.get(&name).filter(|_| stay && own_keys.get(&name).is_none()) {
                Some(brought) if is_same(brought, &value) => {}
                Some(_) => overrides.push((key.clone(), value)),
                None => wanted.push((key.clone(), value)),
            }
        }
        wanted.append(&mut overrides);
        let merges = merges.into_iter().map(|(position, versions)| match versions.filter(|_| stay) {
            Some(versions) => Change::new(Action::Set(position), versions.old.clone(), versions.new.clone()),
            None => Change::new(Action::Remove(position), Value::Null, Value::Null),
        });
        among_others(member_changes(&own, wanted), &written, merges.collect())
    }
}
