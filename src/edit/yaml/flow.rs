//! Patching YAML's flow style.

use super::Patcher;
use super::style::{Model, quote_of};
use super::tree::{Entry, Form, Node};
use crate::edit::compare::Change;
use crate::edit::draft::Draft;
use crate::edit::list::List;
use crate::value::{Kind, Result, Value};

impl Patcher<'_> {
    fn flow_node(&mut self, draft: &mut Draft, node: &Node, old: &Value, new: &Value) -> Result<()> {
        if self.keeps(node, old, new) {
            draft.copy(node.start..node.end);
        } else if Self::is_patchable(node, old, new) {
            self.flow_collection(draft, node, old, new)?;
        } else {
            self.write_flow(draft, Some(node), Model::of_scalar(self.source, node, true), new)?;
        }
        Ok(())
    }

    pub(super) fn write_flow(&self, draft: &mut Draft, node: Option<&Node>, model: Model, new: &Value) -> Result<()> {
        if let Some(properties) = self.properties(node, new) {
            draft.write(&(properties + " "));
        }
        draft.write(&model.flow(new, 0)?);
        Ok(())
    }

    pub(super) fn flow_collection(&mut self, draft: &mut Draft, node: &Node, old: &Value, new: &Value) -> Result<()> {
        let (entries, source) = (node.entries(), self.source);
        let changes = self.changes(entries, old, new);
        let inside = match node.form {
            Form::Flow(inside, _) => inside..node.end - 1,
            _ if changes.iter().all(Change::stays) => node.start..node.end,
            _ => return self.write_flow(draft, Some(node), Model::default(), new),
        };
        self.copy_with_tag(draft, node.start, inside.start, node, old, new);
        let list = List {
            inside: inside.clone(),
            entries: entries.iter().map(|entry| entry.start..entry.value.end).collect(),
            spacing: " ",
            step: None,
        };
        let mut siblings = None;
        list.arrange(draft, &changes, |draft, change| {
            let Some(entry) = change.origin().map(|origin| &entries[origin]) else {
                let siblings = *siblings.get_or_insert_with(|| Model::of_siblings(source, entries, true));
                if new.kind() == Kind::Object {
                    draft.write(&(siblings.key(&change.key)? + ": "));
                }
                let model = like(entries, &change.new).map_or(siblings, |like| Model::of_collection(source, like));
                return self.write_flow(draft, None, model, &change.new);
            };
            let end = self.lead_up(draft, entries, change, true)?;
            draft.copy(end..entry.value.start);
            let touches_colon =
                entry.key.as_ref().is_some_and(|key| quote_of(key).is_none()) && end == entry.value.start;
            if (touches_colon || entry.indicator_end.is_none()) && !self.keeps(&entry.value, &change.old, &change.new) {
                draft.write(if entry.indicator_end.is_some() { " " } else { ": " });
            }
            self.flow_node(draft, &entry.value, &change.old, &change.new)
        })?;
        draft.copy(inside.end..node.end);
        Ok(())
    }
}

/// The last of the nearby entries whose value is a collection of the same kind as `new`, and not empty.
pub(super) fn like<'a>(entries: &'a [Entry], new: &Value) -> Option<&'a Node> {
    const NEARBY: usize = 32;
    let is_like = |node: &&Node| {
        new.is_container()
            && node.entries().first().is_some_and(|first| first.key.is_some() == (new.kind() == Kind::Object))
    };
    entries.iter().rev().take(NEARBY).filter(|entry| !entry.is_merge()).map(|entry| &entry.value).find(is_like)
}
