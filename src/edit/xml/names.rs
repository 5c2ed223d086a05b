//! Patching XML in the shape of `--xml names`, whose value has neither comments nor layout, and has children of one
//! name together wherever they stand.

use std::ops::Range;

use foldhash::HashMap;

use super::{Node, NodeKind, Tree, markup};
use crate::edit::compare::{Action, Change, Member, element_changes, elements, member_changes, members, rearrangement};
use crate::edit::draft::{Draft, afresh, indentation};
use crate::edit::sameness::is_same;
use crate::edit::slip;
use crate::format::XML;
use crate::format::xml::names::{TEXT_KEY, write_element};
use crate::value::{Kind, Object, Result, Value, descend};

pub fn patch(source: &str, old: &Value, new: &Value) -> Result<String> {
    let (tree, [old, new]) = (Tree::parse(source).ok_or_else(slip)?, [old, new].map(members));
    let ([(_, old)], [(name, new)], root) = (&old[..], &new[..], &tree.nodes[0]) else { return Err(slip()) };
    let first_child =
        root.children.iter().map(|&child| &tree.nodes[child]).find(|child| child.kind == NodeKind::Element);
    let step = first_child.map(|child| indentation(source, child.range.start)).filter(|step| !step.is_empty());
    let mut draft = Draft::new(source);
    draft.copy(0..root.range.start);
    Patcher { tree: &tree, step: step.unwrap_or("  ") }.element(&mut draft, root, name, old, new)?;
    draft.copy(root.range.end..source.len());
    Ok(draft.text)
}

/// The value that an element's content has when it is read again.
pub fn as_read(content: &Value) -> Value {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    if content.kind() != Kind::Object {
        return Some(text(content))
            .filter(|text| !content.is_null() && !is_layout(text))
            .map_or(Value::Null, Value::from);
    }
    let member = |(key, value): Member| {
        let name = key.as_str()?.into_owned();
        let mut all = Vec::from_iter(several(&value).iter().map(|one| descend(|| as_read(one))));
        all.retain(|one| name != TEXT_KEY || !one.is_null());
        let read = if all.len() > 1 { all.into() } else { all.pop()? };
        Some((key, if name.starts_with('@') { text(&value).into() } else { read }))
    };
    let read = Value::from(Object::from_distinct(members(content).into_iter().filter_map(member).collect()));
    match read.count() {
        Some(0) => Value::Null,
        Some(1) => read.get(TEXT_KEY).filter(|text| !text.is_container()).unwrap_or(read),
        _ => read,
    }
}

fn is_layout(text: &str) -> bool {
    text.is_empty() || (text.trim_ascii().is_empty() && text.contains('\n'))
}

/// The children of one name, which are an array only if there are several.
fn several(value: &Value) -> Vec<Value> {
    if value.kind() == Kind::Array { elements(value) } else { vec![value.clone()] }
}

#[derive(Default)]
struct Content {
    attributes: Vec<Member>,
    texts: Vec<Value>,
    children: Vec<Member>,
}

impl Content {
    fn of(value: &Value) -> Content {
        let mut content = Content::default();
        let members =
            if value.kind() == Kind::Object { members(value) } else { vec![(TEXT_KEY.into(), value.clone())] };
        for (key, member) in members {
            match &*key.as_str().unwrap_or_default() {
                TEXT_KEY if member.is_null() => {}
                TEXT_KEY => content.texts = several(&member),
                name if let Some(name) = name.strip_prefix('@') => content.attributes.push((name.into(), member)),
                _ => content.children.push((key.clone(), member)),
            }
        }
        content
    }
}

struct Patcher<'a> {
    tree: &'a Tree<'a>,
    /// One step of the file's indentation.
    step: &'a str,
}

/// The text and comments before a child, or after the last.
struct Run<'a> {
    range: Range<usize>,
    nodes: Vec<&'a Node>,
    /// The part of it that belongs to neither of the children around it.
    loose: Range<usize>,
    is_text: bool,
    new_text: Option<Value>,
}

/// The line break and the indentation that `space` ends with.
fn last_line(space: &str) -> Option<&str> {
    let line = &space[space.rfind('\n')?..];
    let has_return = space[..space.len() - line.len()].ends_with('\r');
    line.trim_ascii().is_empty().then(|| &space[space.len() - line.len() - usize::from(has_return)..])
}

impl<'a> Patcher<'a> {
    fn element(&self, draft: &mut Draft, node: &Node, name: &Value, old: &Value, new: &Value) -> Result<()> {
        let name = name.as_str().unwrap_or_default();
        if is_same(old, new) && name == self.tree.name(node) {
            draft.copy(node.range.clone());
            return Ok(());
        }
        let (old, new) = (Content::of(old), Content::of(new));
        let nodes = node.children.iter().map(|&child| &self.tree.nodes[child]);
        let children = Vec::from_iter(nodes.clone().filter(|child| child.kind == NodeKind::Element));
        let changes = self.changes(&children, &old.children, new.children)?;
        let is_empty = new.texts.is_empty() && changes.iter().all(Change::is_removal);
        let closes_itself = is_empty
            && (node.inside.is_none()
                || (!old.texts.is_empty() && nodes.clone().all(|child| child.kind != NodeKind::Remark)));
        let write = |draft: &mut Draft| {
            let runs = self.runs(node, &old.texts, &new.texts)?;
            self.content(draft, node, &children, &runs, &changes)
        };
        self.tree.element(draft, node, &name, [old.attributes, new.attributes], (!closes_itself).then_some(write))
    }

    /// What becomes of each child. They keep their places among those of other names, unless the names have moved.
    fn changes(&self, children: &[&Node], old: &[Member], new: Vec<Member>) -> Result<Vec<Change>> {
        let mut by_name: HashMap<&str, Vec<usize>> = HashMap::default();
        children
            .iter()
            .enumerate()
            .for_each(|(position, child)| by_name.entry(self.tree.name(child)).or_default().push(position));
        let (groups, mut planned, mut last) = (member_changes(old, new), Vec::new(), 0);
        for group in groups.iter().filter(|group| !group.is_removal()) {
            let name = group.origin().and_then(|origin| old[origin].0.as_str());
            let places = name.as_ref().and_then(|name| by_name.get(&**name)).map_or(&[][..], Vec::as_slice);
            let before = if name.is_some() { several(&group.old) } else { Vec::new() };
            if places.len() != before.len() {
                return Err(slip());
            }
            // A child at position `p` has the rank `2p + 1`, which leaves room for new ones before it.
            let mut rank = places.first().map_or(last, |first| 2 * first);
            for change in element_changes(&before, several(&group.new)) {
                rank = change.place().map_or(rank, |place| 2 * places[place] + 1);
                if !change.is_removal() {
                    planned.push((
                        rank,
                        change.origin().map(|origin| places[origin]),
                        Change { key: group.key.clone(), ..change },
                    ));
                }
            }
            last = last.max(rank);
        }
        if !groups.iter().any(|group| matches!(group.action, Action::Move(_))) {
            planned.sort_by_key(|(rank, ..)| *rank);
        }
        let origins = Vec::from_iter(planned.iter().map(|(_, origin, _)| *origin));
        let mut changes = rearrangement(children.len(), &origins);
        for (change, (.., planned)) in changes.iter_mut().filter(|change| !change.is_removal()).zip(planned) {
            *change = Change { action: change.action, ..planned };
        }
        Ok(changes)
    }

    fn runs(&self, element: &Node, old: &[Value], new: &[Value]) -> Result<Vec<Run<'a>>> {
        let (source, inside) = (self.tree.source, element.inside.clone().unwrap_or_default());
        let run = |start: usize| Run {
            range: start..start,
            loose: start..start,
            nodes: Vec::new(),
            is_text: false,
            new_text: None,
        };
        let (mut runs, mut open) = (Vec::new(), run(inside.start));
        for child in element.children.iter().map(|&child| &self.tree.nodes[child]) {
            if child.kind == NodeKind::Element {
                runs.push(std::mem::replace(&mut open, run(child.range.end)));
            } else {
                open.range.end = child.range.end;
                open.nodes.push(child);
            }
        }
        runs.push(open);
        let text = |run: &Run| {
            String::from_iter(
                run.nodes.iter().filter(|node| node.kind != NodeKind::Remark).map(|node| &source[node.range.clone()]),
            )
        };
        let count = runs.len();
        for (position, run) in runs.iter_mut().enumerate() {
            let text = text(run);
            run.is_text = !old.is_empty() && !is_layout(&text);
            run.loose =
                if run.is_text { run.range.clone() } else { self.loose(run, position > 0, position + 1 < count) };
        }
        if old.len() != new.len() || old.iter().zip(new).any(|(old, new)| !is_same(old, new)) {
            if old.is_empty() {
                (runs[0].is_text, runs[0].loose) = (true, runs[0].range.clone());
            }
            let texts = Vec::from_iter(runs.iter_mut().filter(|run| run.is_text));
            if texts.len() != old.len().max(1) || new.len() > texts.len() {
                return Err(slip());
            }
            for (position, run) in texts.into_iter().enumerate() {
                let new = new.get(position).cloned().unwrap_or("".into());
                run.new_text = Some(new).filter(|new| old.get(position).is_none_or(|old| !is_same(old, new)));
            }
        }
        Ok(runs)
    }

    /// Leaves out a comment on the line of the child before, and the line of the child after with the comments
    /// directly above that.
    fn loose(&self, run: &Run, follows_child: bool, leads_to_child: bool) -> Range<usize> {
        let (source, mut loose) = (self.tree.source, run.range.clone());
        let text = |node: &Node| &source[node.range.clone()];
        if let Some(line_end) =
            run.nodes.iter().position(|node| node.kind != NodeKind::Remark && text(node).contains('\n'))
        {
            loose.start = if follows_child { run.nodes[line_end].range.start } else { loose.start };
        }
        for node in run.nodes.iter().rev().take_while(|node| leads_to_child && node.range.start >= loose.start) {
            let line = last_line(text(node)).filter(|_| node.kind == NodeKind::Text);
            match line {
                Some(line) => loose.end = node.range.end - line.len(),
                None if node.range.end == run.range.end && node.kind == NodeKind::Text => loose.end = node.range.start,
                None => {}
            }
            if node.kind == NodeKind::Text && (line.is_none() || text(node).matches('\n').count() > 1) {
                break;
            }
        }
        loose
    }

    fn content(
        &self,
        draft: &mut Draft,
        element: &Node,
        children: &[&Node],
        runs: &[Run],
        changes: &[Change],
    ) -> Result<()> {
        let source = self.tree.source;
        let line_of = |position: usize| {
            let before = &source[..position];
            last_line(&before[before.trim_ascii_end().len()..])
        };
        let own_line =
            line_of(element.range.start).or((element.range.start == self.tree.nodes[0].range.start).then_some("\n"));
        let has_text = runs.iter().any(|run| run.is_text);
        let first_line = own_line.filter(|_| children.is_empty() && !has_text).map(|line| [line, self.step].concat());
        let line = children
            .last()
            .and_then(|child| line_of(child.range.start))
            .filter(|_| !has_text)
            .or(first_line.as_deref());
        let (mut next_run, mut follows_removal) = (0, false);
        let mut write_run = |draft: &mut Draft, position: usize, follows_removal: bool| {
            let is_due = std::mem::replace(&mut next_run, position + 1) <= position;
            if is_due { self.write_run(draft, &runs[position], follows_removal) } else { Ok(()) }
        };
        if has_text {
            write_run(draft, 0, false)?;
        }
        for change in changes {
            if let Some(place) = change.place() {
                write_run(draft, place, follows_removal)?;
            }
            follows_removal = change.is_removal();
            match change.origin() {
                Some(origin) => {
                    draft.copy(runs[origin].loose.end..children[origin].range.start);
                    descend(|| self.element(draft, children[origin], &change.key, &change.old, &change.new))?;
                    draft.copy(children[origin].range.end..runs[origin + 1].loose.start);
                }
                None if follows_removal => {}
                None => self.write_new(draft, &change.key, &change.new, line, 0)?,
            }
        }
        write_run(draft, children.len(), follows_removal)?;
        if first_line.is_some() && !changes.is_empty() && last_line(&source[runs[0].range.clone()]).is_none() {
            draft.write(own_line.unwrap_or_default());
        }
        Ok(())
    }

    fn write_run(&self, draft: &mut Draft, run: &Run, follows_removal: bool) -> Result<()> {
        let Some(new) = &run.new_text else {
            let loose = &self.tree.source[run.loose.clone()];
            // Blank lines on both sides of a removed child would add up.
            if follows_removal && !run.is_text && loose.starts_with(['\r', '\n']) {
                draft.text.truncate(draft.text.trim_ascii_end().len());
            }
            draft.text += loose;
            return Ok(());
        };
        let is_data = run.nodes.iter().any(|node| node.kind == NodeKind::CharacterData);
        let mut text = markup(&if is_data { Value::record([("cdata", new.clone())]) } else { new.clone() })?;
        let has_words = |node: &&&Node| {
            node.kind != NodeKind::Remark && !self.tree.source[node.range.clone()].trim_ascii().is_empty()
        };
        let place = run.nodes.iter().find(has_words).map(|node| node.range.start);
        for node in &run.nodes {
            match node.kind {
                NodeKind::Remark => draft.copy(node.range.clone()),
                _ if Some(node.range.start) == place => draft.write(&std::mem::take(&mut text)),
                _ => {}
            }
        }
        draft.write(&text);
        Ok(())
    }

    /// `line` is the line break and the indentation before the element, if it has a line of its own.
    fn write_new(
        &self,
        draft: &mut Draft,
        name: &Value,
        content: &Value,
        line: Option<&str>,
        depth: usize,
    ) -> Result<()> {
        let written = |content: &Value| afresh(XML, |writer| write_element(name, content, None, writer));
        let Content { texts, children, .. } = Content::of(content);
        draft.check_size(depth)?;
        draft.write(line.unwrap_or_default());
        let Some(line) = line.filter(|_| texts.is_empty() && !children.is_empty()) else {
            draft.write(&written(content)?);
            return Ok(());
        };
        // Copying the object keeps the mark by which the writer refuses children whose order is lost.
        let mut attributes = content.clone();
        if let Some(object) = attributes.object_mut() {
            children.iter().for_each(|(key, _)| drop(object.remove(&key.as_bytes().unwrap_or_default())));
        }
        draft.write(&[written(&attributes)?.trim_end_matches("/>"), ">"].concat());
        let inner = [line, self.step].concat();
        for (key, member) in &children {
            several(member)
                .iter()
                .try_for_each(|child| descend(|| self.write_new(draft, key, child, Some(&inner), depth + 1)))?;
        }
        draft.write(&format!("{line}</{}>", name.as_str().unwrap_or_default()));
        Ok(())
    }
}
