//! Patching JSON, with or without comments. The message's own index says where each value stands.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use super::compare::{Action, Change, are_comparable, changes, changes_with_twins};
use super::draft::{Draft, indentation};
use super::list::List;
use super::sameness::is_same;
use crate::value::print::{self, Style};
use crate::value::{Document, Kind, Result, Tag, Value, descend};

/// `source` starts with the text that `document` has for `root`, but for comments and trailing commas.
pub fn patch(source: &str, document: &Rc<Document>, root: u32, result: &Value) -> Result<String> {
    let patcher = Patcher { source, document, root, offset: document.range_of(root).start, step: Cell::new("  ") };
    let (mut draft, range) = (Draft::new(source), patcher.range(root));
    patcher.value(&mut draft, root, result, patcher.is_expanded())?;
    draft.copy(range.end..source.len());
    Ok(draft.text)
}

struct Patcher<'a> {
    source: &'a str,
    document: &'a Rc<Document>,
    root: u32,
    offset: usize,
    /// One step of indentation, as the last container that showed one has it.
    step: Cell<&'a str>,
}

/// How new containers are written.
#[derive(Clone, Copy)]
struct Layout<'a> {
    colon: &'a str,
    /// What follows a comma on one line, and what pads the braces there.
    spacing: &'a str,
    padding: &'a str,
    /// One step of indentation, or `None` to stay on one line.
    step: Option<&'a str>,
}

impl<'a> Patcher<'a> {
    fn range(&self, node: u32) -> Range<usize> {
        let range = self.document.range_of(node);
        range.start - self.offset..range.end - self.offset
    }

    fn key_range(&self, node: u32) -> Range<usize> {
        let range = self.document.key_range_of(node);
        range.start - self.offset..range.end - self.offset
    }

    fn is_expanded(&self) -> bool {
        self.source[self.range(self.root)].contains('\n')
    }

    /// `expands` says whether a new container gets a line for each entry.
    fn value(&self, draft: &mut Draft, node: u32, new: &Value, expands: bool) -> Result<()> {
        let (old, range) = (self.document.value(node), self.range(node));
        if is_same(&old, new) {
            draft.copy(range);
            return Ok(());
        }
        if !are_comparable(&old, new) {
            return self.write_new(draft, new, None, expands);
        }
        let (children, is_object) = (Vec::from_iter(self.document.children(node)), old.kind() == Kind::Object);
        let entry = |&child: &u32| {
            let value = self.range(child);
            (if is_object { self.key_range(child).start } else { value.start })..value.end
        };
        let changes = match is_object {
            true => changes_with_twins(&old.members_as_written(), &old, new),
            false => changes(&old, new),
        };
        let layout = (children.len() < 2 && !changes.iter().all(Change::stays)).then(|| self.layout(None));
        let list = List {
            inside: range.start + 1..range.end - 1,
            entries: children.iter().map(entry).collect(),
            spacing: layout.map_or("", |layout| layout.spacing),
            step: layout.and_then(|layout| layout.step).filter(|_| expands),
        };
        let expands = list.is_on_several_lines(self.source);
        if let Some(first) = list.entries.first().filter(|_| expands) {
            let [outer, inner] = [range.end - 1, first.start].map(|position| indentation(self.source, position));
            self.step.set(inner.strip_prefix(outer).filter(|step| !step.is_empty()).unwrap_or(self.step.get()));
        }
        // The nearest array and object among the siblings, for a new one to be laid out alike.
        let mut models = [Kind::Array, Kind::Object].map(|kind| {
            let is_model = |child: &u32| self.document.value(*child).kind() == kind && self.range(*child).len() > 2;
            changes
                .iter()
                .any(|change| change.action == Action::Insert)
                .then(|| children.iter().copied().find(is_model))?
        });
        draft.copy(range.start..list.inside.start);
        list.arrange(draft, &changes, |draft, change| {
            let Some(origin) = change.origin() else {
                if is_object {
                    write_leaf(draft, &change.key)?;
                    draft.text +=
                        children.last().and_then(|&last| self.colon(last)).unwrap_or_else(|| self.layout(None).colon);
                }
                let model = models[usize::from(change.new.kind() == Kind::Object)];
                return self.write_new(draft, &change.new, model, expands);
            };
            let child = children[origin];
            if change.old.is_container() && self.range(child).len() > 2 {
                models[usize::from(change.old.kind() == Kind::Object)] = Some(child);
            }
            if let Action::Keep(_) = change.action {
                draft.copy(list.entries[origin].clone());
                return Ok(());
            }
            let mut start = list.entries[origin].start;
            if change.is_renamed {
                write_leaf(draft, &change.key)?;
                start = self.key_range(child).end;
            }
            draft.copy(start..self.range(child).start);
            descend(|| self.value(draft, child, &change.new, expands))
        })?;
        draft.copy(list.inside.end..range.end);
        Ok(())
    }

    /// What stands between a member's key and its value, if that is nothing special.
    fn colon(&self, member: u32) -> Option<&'a str> {
        let colon = &self.source[self.key_range(member).end..self.range(member).start];
        matches!(colon, ":" | ": " | " : ").then_some(colon)
    }

    /// The layout of the container `model`, or else that of the message.
    fn layout(&self, model: Option<u32>) -> Layout<'a> {
        let first_child = |&node: &u32| self.document.children(node).next();
        let mut containers = std::iter::successors(model.or(Some(self.root)), first_child).take(8);
        let is_object = |&node: &u32| self.document.value(node).kind() == Kind::Object;
        let member = containers.find(is_object).and_then(|object| first_child(&object));
        let is_spaced = !matches!(self.document.value(self.root), Value::Span(Tag::Array | Tag::Object, ..));
        let colon = member.and_then(|member| self.colon(member)).unwrap_or(if is_spaced { ": " } else { ":" });
        let is_padded = model.is_some_and(|model| self.source[self.range(model)].starts_with("{ "));
        Layout {
            colon,
            spacing: if colon == ":" { "" } else { " " },
            padding: if is_padded { " " } else { "" },
            step: Some(self.step.get()),
        }
    }

    fn write_new(&self, draft: &mut Draft, value: &Value, model: Option<u32>, expands: bool) -> Result<()> {
        if !value.is_container() {
            return write_leaf(draft, value);
        }
        let expands = expands && model.is_none_or(|model| self.source[self.range(model)].contains('\n'));
        let layout = self.layout(model);
        let line = if expands { format!("\n{}", draft.indentation()) } else { String::new() };
        write_value(draft, value, Layout { step: layout.step.filter(|_| expands), ..layout }, &line, 0)
    }
}

fn write_leaf(draft: &mut Draft, value: &Value) -> Result<()> {
    let mut bytes = Vec::new();
    print::write(value, Style::default(), &mut bytes)?;
    draft.text += &String::from_utf8_lossy(&bytes);
    Ok(())
}

/// `line` is the line break and the indentation of the value's own line.
fn write_value(draft: &mut Draft, value: &Value, layout: Layout, line: &str, depth: usize) -> Result<()> {
    let Some(entries) = value.entries().filter(|_| value.count() > Some(0)) else {
        return write_leaf(draft, value);
    };
    draft.check_size(depth)?;
    let is_object = value.kind() == Kind::Object;
    let padding = if is_object { layout.padding } else { "" };
    let inner = layout.step.map(|step| [line, step].concat());
    draft.text.push(if is_object { '{' } else { '[' });
    for (position, (key, child)) in entries.enumerate() {
        draft.text += if position == 0 { "" } else { "," };
        draft.write(inner.as_deref().unwrap_or(if position == 0 { padding } else { layout.spacing }));
        if is_object {
            write_leaf(draft, &key)?;
            draft.text += layout.colon;
        }
        descend(|| write_value(draft, &child, layout, inner.as_deref().unwrap_or_default(), depth + 1))?;
    }
    draft.write(if inner.is_some() { line } else { padding });
    draft.text.push(if is_object { '}' } else { ']' });
    Ok(())
}
