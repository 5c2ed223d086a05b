//! Patching XML in the shape `{t, a, c}`. White space is part of the value there, so nothing is laid out here
//! but attributes.

pub mod names;

use std::ops::Range;

use quick_xml::Reader;
use quick_xml::events::Event;

use crate::edit::compare::{Action, element_changes, elements, member_changes, members};
use crate::edit::draft::{Draft, afresh};
use crate::edit::sameness::is_same;
use crate::edit::slip;
use crate::format::XML;
use crate::value::{Kind, Result, Value, descend};

pub fn patch(source: &str, old: &Value, new: &Value) -> Result<String> {
    let tree = Tree::parse(source).ok_or_else(slip)?;
    let (mut draft, root) = (Draft::new(source), &tree.nodes[0]);
    draft.copy(0..root.range.start);
    match new.get("t") {
        Some(_) => tree.node(&mut draft, root, old, new)?,
        None => return Err(slip()),
    }
    draft.copy(root.range.end..source.len());
    Ok(draft.text)
}

/// The first node is the root.
pub struct Tree<'a> {
    pub source: &'a str,
    pub nodes: Vec<Node>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum NodeKind {
    Element,
    Text,
    CharacterData,
    /// A comment or a processing instruction.
    Remark,
}

pub struct Node {
    pub kind: NodeKind,
    pub range: Range<usize>,
    /// Between the tags of an element that has two.
    pub inside: Option<Range<usize>>,
    pub children: Vec<usize>,
}

struct Attribute {
    /// With the white space before it.
    start: usize,
    name: Range<usize>,
    /// With its quotes.
    value: Range<usize>,
}

impl<'a> Tree<'a> {
    pub fn parse(source: &'a str) -> Option<Tree<'a>> {
        let (mut reader, mut nodes, mut open) = (Reader::from_str(source), Vec::<Node>::new(), Vec::<usize>::new());
        while nodes.is_empty() || !open.is_empty() {
            let (start, event) = (reader.buffer_position() as usize, reader.read_event().ok()?);
            let end = reader.buffer_position() as usize;
            let kind = match event {
                Event::Eof => return None,
                Event::Start(_) | Event::Empty(_) => NodeKind::Element,
                _ if open.is_empty() => continue,
                Event::End(_) => {
                    let element = &mut nodes[open.pop()?];
                    (element.inside, element.range.end) = (Some(element.range.end..start), end);
                    continue;
                }
                Event::Text(_) | Event::GeneralRef(_) => NodeKind::Text,
                Event::CData(_) => NodeKind::CharacterData,
                _ => NodeKind::Remark,
            };
            // Text comes in pieces around each entity.
            if let Some(text) =
                nodes.last_mut().filter(|last| last.range.end == start && [last.kind, kind] == [NodeKind::Text; 2])
            {
                text.range.end = end;
                continue;
            }
            let position = nodes.len();
            open.last().into_iter().for_each(|&parent| nodes[parent].children.push(position));
            open.extend(matches!(event, Event::Start(_)).then_some(position));
            nodes.push(Node { kind, range: start..end, inside: None, children: Vec::new() });
        }
        Some(Tree { source, nodes })
    }

    pub fn name(&self, element: &Node) -> &'a str {
        self.source[element.range.start + 1..].split([' ', '\t', '\r', '\n', '/', '>']).next().unwrap_or_default()
    }

    fn attributes(&self, element: &Node) -> Vec<Attribute> {
        let mut start = element.range.start + 1 + self.name(element).len();
        let next = || {
            let rest = self.source[start..].trim_ascii_start();
            let name_start = self.source.len() - rest.len();
            let name_length = rest.find([' ', '\t', '\r', '\n', '=', '/', '>']).filter(|&length| length > 0)?;
            let quote = rest.find(['"', '\''])?;
            let end = name_start + quote + 2 + rest[quote + 1..].find(&rest[quote..=quote])?;
            let name = name_start..name_start + name_length;
            Some(Attribute { start: std::mem::replace(&mut start, end), name, value: name_start + quote..end })
        };
        std::iter::from_fn(next).collect()
    }

    fn node(&self, draft: &mut Draft, node: &Node, old: &Value, new: &Value) -> Result<()> {
        if is_same(old, new) {
            draft.copy(node.range.clone());
            return Ok(());
        }
        let fits = |(key, value): (Value, Value)| match key.as_bytes().as_deref() {
            Some(b"a") => value.is_null() || value.kind() == Kind::Object,
            name => matches!(name, Some(b"t" | b"c")),
        };
        let name =
            new.get("t").filter(|_| node.kind == NodeKind::Element && new.members().into_iter().flatten().all(fits));
        let Some(name) = name.as_ref().and_then(Value::as_str) else {
            draft.write(&markup(new)?);
            return Ok(());
        };
        let part = |element: &Value, key: &str| element.get(key).unwrap_or_default();
        let content = part(new, "c");
        let children = if content.kind() == Kind::Array { elements(&content) } else { vec![content.clone()] };
        let old_children = elements(&part(old, "c"));
        // An entity may have brought markup of its own.
        let is_in_step = old_children.len() == node.children.len();
        let write_children = |draft: &mut Draft| {
            if let Some(inside) = node.inside.clone().filter(|_| is_same(&part(old, "c"), &content)) {
                draft.copy(inside);
                return Ok(());
            }
            for change in element_changes(if is_in_step { &old_children } else { &[] }, children) {
                match change.origin().map(|origin| &self.nodes[node.children[origin]]) {
                    Some(child) => descend(|| self.node(draft, child, &change.old, &change.new))?,
                    None if change.is_removal() => {}
                    None => draft.write(&markup(&change.new)?),
                }
            }
            Ok(())
        };
        let attributes = [old, new].map(|element| members(&part(element, "a")));
        self.element(draft, node, &name, attributes, (!content.is_null()).then_some(write_children))
    }

    /// Writes an element's tags with its old and new attributes, around what `write_content` gives, if anything.
    pub fn element(
        &self,
        draft: &mut Draft,
        element: &Node,
        name: &str,
        [old, new]: [Vec<(Value, Value)>; 2],
        write_content: Option<impl FnOnce(&mut Draft) -> Result<()>>,
    ) -> Result<()> {
        let (source, attributes, old_name) = (self.source, self.attributes(element), self.name(element));
        draft.text.extend(["<", name]);
        for change in member_changes(old.get(..attributes.len()).ok_or_else(slip)?, new) {
            let own = change.origin().map(|origin| &attributes[origin]);
            let model = own.or(attributes.last());
            match (change.action, own) {
                (Action::Remove(_), _) => continue,
                (_, Some(own)) if !change.is_renamed => draft.copy(own.start..own.value.start),
                _ => {
                    draft.text += model.map_or(" ", |model| &source[model.start..model.name.start]);
                    draft.text.extend([&*change.key.as_str().unwrap_or_default(), "="]);
                }
            }
            match own.filter(|_| is_same(&change.old, &change.new)) {
                Some(own) => draft.copy(own.value.clone()),
                None => {
                    draft.text +=
                        &quoted(&change.new, model.is_some_and(|model| source[model.value.start..].starts_with('\'')))?
                }
            }
        }
        let attributes_end = attributes.last().map_or(element.range.start + 1 + old_name.len(), |last| last.value.end);
        match (&element.inside, write_content) {
            (None, None) => draft.copy(attributes_end..element.range.end),
            (Some(_), None) => draft.text += "/>",
            (inside, Some(write_content)) => {
                draft.text += inside.as_ref().map_or(">", |inside| &source[attributes_end..inside.start]);
                write_content(draft)?;
                let closer =
                    inside.as_ref().map_or(">", |inside| &source[inside.end + 2 + old_name.len()..element.range.end]);
                draft.text.extend(["</", name, closer]);
            }
        }
        Ok(())
    }
}

/// What the writer makes of `element`, less the `before` that it starts with and the `after` that it ends with.
fn written_between(element: Value, before: &str, after: &str) -> Result<String> {
    let text = afresh(XML, |writer| XML.encode(&element, writer))?;
    Ok(text.trim_ascii_end().strip_prefix(before).and_then(|text| text.strip_suffix(after)).ok_or_else(slip)?.into())
}

/// A child of an element, written afresh.
pub fn markup(node: &Value) -> Result<String> {
    written_between(Value::record([("t", "x".into()), ("c", vec![node.clone()].into())]), "<x>", "</x>")
}

fn quoted(value: &Value, is_single: bool) -> Result<String> {
    let text = written_between(
        Value::record([("t", "x".into()), ("a", Value::record([("y", value.clone())]))]),
        "<x y=\"",
        "\"/>",
    )?;
    Ok(if is_single {
        format!("'{}'", text.replace("&quot;", "\"").replace('\'', "&apos;"))
    } else {
        format!("\"{text}\"")
    })
}
