//! The shape of `--xml names`: `{"dish": {"@id": "7", "#text": "fish"}}`, with repeated children as arrays.

use std::ops::Range;

use super::read::{Part, Shape};
use super::write::{text_of, write_attribute, write_escaped, write_name};
use crate::format::item::{Warning, count_lines};
use crate::format::writer::Writer;
use crate::value::{Builder, Kind, Result, Spelling, Value};

pub const TEXT_KEY: &str = "#text";
/// Marks an object that has lost the order of its element's children, so that the writer can refuse it.
const REGROUPED: &str = "regrouped";
const LOSES_ORDER: &str =
    "--xml names puts children of one name together, and so does not keep the order of this element's";

/// An element, an attribute or a piece of text, by the key that it will stand under.
struct Node {
    key: Range<usize>,
    /// `None` for an element.
    text: Option<Range<usize>>,
    /// The node after its last descendant.
    next: usize,
    /// Where it stands in the input.
    position: usize,
}

/// A whole root element, since a child's shape depends on whether a later one has its name.
#[derive(Default)]
pub struct Elements {
    nodes: Vec<Node>,
    /// The keys and texts of all nodes.
    strings: String,
    open: Vec<usize>,
    /// Whether more text would belong to the last node.
    is_in_text: bool,
}

impl Shape for Elements {
    fn add(&mut self, part: Part) {
        match part {
            Part::Start { name, attributes, position, is_empty } => {
                self.open.push(self.nodes.len());
                self.push(["", name], None, position);
                attributes.iter().for_each(|(name, value)| self.push(["@", name], Some(value), position));
                self.is_in_text = false;
                if is_empty {
                    self.add(Part::End);
                }
            }
            Part::End => {
                let next = self.nodes.len();
                self.open.pop().into_iter().for_each(|element| self.nodes[element].next = next);
                self.is_in_text = false;
            }
            Part::Text(text) | Part::Cdata(text) => {
                if !std::mem::replace(&mut self.is_in_text, true) {
                    self.push(["", TEXT_KEY], Some(""), 0);
                }
                self.strings += text;
                self.nodes
                    .last_mut()
                    .into_iter()
                    .flat_map(|last| &mut last.text)
                    .for_each(|text| text.end = self.strings.len());
            }
            Part::Comment(_) | Part::Instruction { .. } => {}
        }
    }
}

impl Elements {
    fn push(&mut self, key: [&str; 2], text: Option<&str>, position: usize) {
        let start = self.strings.len();
        self.strings.extend(key);
        let key = start..self.strings.len();
        self.strings.extend(text);
        let text = text.map(|_| key.end..self.strings.len());
        self.nodes.push(Node { key, text, next: self.nodes.len() + 1, position });
    }

    fn key(&self, node: usize) -> &str {
        &self.strings[self.nodes[node].key.clone()]
    }

    fn text(&self, node: usize) -> Option<&str> {
        Some(&self.strings[self.nodes[node].text.clone()?])
    }

    /// Writes the message, and warns of the first element in `source` whose order it cannot hold.
    pub fn build(&self, source: &[u8], is_written_back: bool, builder: &mut Builder) -> Option<Warning> {
        let mut regrouped = None;
        if !self.nodes.is_empty() {
            builder.open(b'{');
            builder.key(self.key(0));
            self.build_node(0, is_written_back, &mut regrouped, builder);
            builder.close(b'}');
        }
        regrouped.map(|position| Warning::new(LOSES_ORDER, None, count_lines(&source[..position])))
    }

    /// The attributes and children of an element, less the white space that only lays them out.
    fn members(&self, element: usize) -> Vec<usize> {
        let after = |&node: &usize| self.nodes.get(node).map(|node| node.next);
        let mut members = Vec::from_iter(
            std::iter::successors(Some(element + 1), after).take_while(|&node| node < self.nodes[element].next),
        );
        let own_text = |node: usize| self.text(node).filter(|_| self.key(node) == TEXT_KEY);
        let has_words = members.iter().any(|&node| own_text(node).is_some_and(|text| !text.trim_ascii().is_empty()));
        let has_elements = members.iter().any(|&node| self.text(node).is_none());
        let is_layout = |text: &str| {
            text.trim_ascii().is_empty() && (text.is_empty() || text.contains('\n') || (has_elements && !has_words))
        };
        members.retain(|&node| !own_text(node).is_some_and(is_layout));
        members
    }

    fn build_node(&self, node: usize, is_written_back: bool, regrouped: &mut Option<usize>, builder: &mut Builder) {
        if let Some(text) = self.text(node) {
            return builder.string(text);
        }
        let mut members = match &self.members(node)[..] {
            [] => return builder.json("null"),
            &[only] if self.key(only) == TEXT_KEY => return builder.string(self.text(only).unwrap_or_default()),
            members => {
                let mut firsts = foldhash::HashMap::default();
                Vec::from_iter(
                    members.iter().map(|&member| (*firsts.entry(self.key(member)).or_insert(member), member)),
                )
            }
        };
        if !members.is_sorted() {
            members.sort_unstable();
            regrouped.get_or_insert(self.nodes[node].position);
            if is_written_back {
                builder.spell(Spelling { tag: Some(REGROUPED.into()), ..Spelling::default() });
            }
        }
        builder.open(b'{');
        for group in members.chunk_by(|left, right| left.0 == right.0) {
            builder.key(self.key(group[0].0));
            (group.len() > 1).then(|| builder.open(b'['));
            group.iter().for_each(|&(_, member)| self.build_node(member, is_written_back, regrouped, builder));
            (group.len() > 1).then(|| builder.close(b']'));
        }
        builder.close(b'}');
    }
}

pub fn write(document: &Value, writer: &mut Writer) -> Result<()> {
    let root = document.members().filter(|_| document.count() == Some(1)).and_then(|mut members| members.next());
    let (name, root) = root
        .filter(|(_, root)| root.kind() != Kind::Array)
        .ok_or_else(|| writer.cannot_hold("a value that is not one root element, {name: content}"))?;
    writer.inside(&name, |writer| write_element(&name, &root, writer.style.pretty.then_some(0), writer))
}

/// `depth` is given if its children are to be indented.
pub fn write_element(name: &Value, content: &Value, depth: Option<usize>, writer: &mut Writer) -> Result<()> {
    let is_regrouped = content.spelling().is_some_and(|spelling| spelling.tag.as_deref() == Some(REGROUPED));
    let own_text = content.get(TEXT_KEY).filter(|text| !text.is_null());
    if is_regrouped || own_text.as_ref().is_some_and(|text| text.kind() == Kind::Array) {
        return Err(writer.cannot_hold("these children in their order under --xml names (leave that option out)"));
    }
    writer.push("<");
    write_name(name, writer)?;
    let mut children = Vec::new();
    for (key, member) in writer.entries(content).filter(|_| content.kind() == Kind::Object) {
        match key.as_str().unwrap_or_default().strip_prefix('@') {
            Some(attribute) => writer.inside(&key, |writer| write_attribute(&attribute.into(), &member, writer))?,
            None => children.push((key, member)),
        }
    }
    let is_text = |key: &Value| key.as_str().as_deref() == Some(TEXT_KEY);
    children.retain(|(key, member)| {
        if is_text(key) { !member.is_null() } else { member.kind() != Kind::Array || member.count() != Some(0) }
    });
    if content.is_null() || (content.kind() == Kind::Object && children.is_empty()) {
        writer.push("/>");
        return Ok(());
    }
    writer.push(">");
    if content.kind() != Kind::Object {
        write_escaped(&text_of(content, writer)?, false, writer);
    }
    // White space beside text would become a part of it.
    let depth = depth.filter(|_| own_text.is_none() && !children.is_empty());
    let break_line = |depth: Option<usize>, writer: &mut Writer| {
        depth.into_iter().for_each(|depth| writer.push(&format!("\n{}", "  ".repeat(depth))))
    };
    for (key, member) in &children {
        let write_child = |child: &Value, writer: &mut Writer| {
            break_line(depth.map(|depth| depth + 1), writer);
            write_element(key, child, depth.map(|depth| depth + 1), writer)
        };
        writer.inside(key, |writer| match member.kind() {
            _ if is_text(key) => text_of(member, writer).map(|text| write_escaped(&text, false, writer)),
            Kind::Array => writer
                .entries(member)
                .try_for_each(|(index, child)| writer.inside(&index, |writer| write_child(&child, writer))),
            _ => write_child(member, writer),
        })?;
    }
    break_line(depth, writer);
    writer.push("</");
    write_name(name, writer)?;
    writer.push(">");
    Ok(())
}
