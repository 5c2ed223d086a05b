//! JSON in every style but the default: indented, sorted, coloured or with jq's own escapes.

use std::rc::Rc;

use smallvec::SmallVec;

use super::document::IRREGULAR_KEY;
use super::print::{Style, check_size, copy, write_leaf};
use super::string::{compare_bytes, write_quoted};
use super::{Document, Kind, Result, Tag, Value, descend};

pub(super) struct Printer<'a> {
    pub style: Style,
    pub output: &'a mut Vec<u8>,
    pub room: usize,
}

impl Printer<'_> {
    pub fn value(&mut self, value: &Value, depth: usize) -> Result<()> {
        match value {
            Value::Span(tag, node, document) if tag.kind() >= Kind::Array => self.node(document, *node, depth),
            _ => self.built(value, depth),
        }
    }

    fn built(&mut self, value: &Value, depth: usize) -> Result<()> {
        let member = |printer: &mut Self, (key, member): (Value, Value)| {
            printer.key(|printer| printer.leaf(&key));
            printer.value(&member, depth + 1)
        };
        if let Some(elements) = value.elements() {
            self.container(*b"[]", elements, depth, |printer, element| printer.value(&element, depth + 1))
        } else if self.style.sort_keys && value.kind() == Kind::Object {
            self.container(*b"{}", value.sorted_members().into_iter(), depth, member)
        } else if let Some(members) = value.members() {
            self.container(*b"{}", members, depth, member)
        } else {
            self.colored(color_of(value.kind()), |printer| printer.leaf(value));
            Ok(())
        }
    }

    /// Going from node to node takes half the time of making a value of each.
    #[inline(always)]
    fn node(&mut self, document: &Rc<Document>, node: u32, depth: usize) -> Result<()> {
        match document.node(node).tag {
            Tag::Array | Tag::SpacedArray => self.array_node(document, node, depth),
            Tag::Object | Tag::SpacedObject => self.object_node(document, node, depth),
            Tag::String | Tag::EscapedString if self.style.canonical => self.built(&document.value(node), depth),
            tag => {
                self.colored(color_of(tag.kind()), |printer| copy(document, document.range_of(node), printer.output));
                Ok(())
            }
        }
    }

    fn array_node(&mut self, document: &Rc<Document>, array: u32, depth: usize) -> Result<()> {
        self.container(*b"[]", document.children(array), depth, |printer, child| {
            printer.node(document, child, depth + 1)
        })
    }

    fn object_node(&mut self, document: &Rc<Document>, object: u32, depth: usize) -> Result<()> {
        let Style { sort_keys, canonical, .. } = self.style;
        let is_escaped = |child: u32| document.node(child).key_length == IRREGULAR_KEY;
        if document.hides_repeated_keys(object)
            || (sort_keys || canonical)
                && (document.children(object).any(is_escaped) || document.distinct_members(object).is_none())
        {
            return self.built(&document.value(object), depth);
        }
        let member = |printer: &mut Self, child: u32| {
            printer.key(|printer| match canonical {
                true => write_quoted(document.key_of(child), printer.output),
                false => copy(document, document.key_range_of(child), printer.output),
            });
            printer.node(document, child, depth + 1)
        };
        if !sort_keys {
            return self.container(*b"{}", document.children(object), depth, member);
        }
        let mut members =
            SmallVec::<[_; 16]>::from_iter(document.children(object).map(|child| (document.key_of(child), child)));
        members.sort_unstable_by(|(left, _), (right, _)| compare_bytes(left, right));
        self.container(*b"{}", members.iter().map(|&(_, child)| child), depth, member)
    }

    #[inline(always)]
    fn container<T>(
        &mut self,
        [opener, closer]: [u8; 2],
        children: impl Iterator<Item = T>,
        depth: usize,
        write: impl Fn(&mut Self, T) -> Result<()>,
    ) -> Result<()> {
        self.punctuation(opener);
        check_size(depth, self.room, self.output)?;
        let mut is_empty = true;
        descend(|| {
            for child in children {
                if !std::mem::take(&mut is_empty) {
                    self.punctuation(b',');
                    check_size(depth, self.room, self.output)?;
                }
                self.new_line(depth + 1);
                write(self, child)?;
            }
            Result::<()>::Ok(())
        })?;
        if !is_empty {
            self.new_line(depth);
        }
        self.punctuation(closer);
        Ok(())
    }

    #[inline(always)]
    fn key(&mut self, write: impl FnOnce(&mut Self)) {
        self.colored(b"1;34", write);
        self.punctuation(b':');
        if self.style.pretty {
            self.output.push(b' ');
        }
    }

    fn leaf(&mut self, value: &Value) {
        let is_respelt = self.style.canonical && matches!(value, Value::Span(..));
        match is_respelt.then(|| value.as_bytes()).flatten() {
            Some(text) => write_quoted(&text, self.output),
            None => write_leaf(value, self.output),
        }
    }

    /// A copy of fixed size, cut back, is quicker than filling a few bytes.
    #[inline(always)]
    pub fn new_line(&mut self, depth: usize) {
        if self.style.pretty {
            let end = self.output.len() + 1 + 2 * depth;
            self.output.extend_from_slice(b"\n               ");
            self.output.resize(end, b' ');
        }
    }

    #[inline(always)]
    fn punctuation(&mut self, byte: u8) {
        self.colored(b"1;39", |printer| printer.output.push(byte));
    }

    #[inline(always)]
    fn colored(&mut self, color: &[u8], write: impl FnOnce(&mut Self)) {
        if self.style.color {
            self.set_color(color);
        }
        write(self);
        if self.style.color {
            self.set_color(b"0");
        }
    }

    #[cold]
    fn set_color(&mut self, color: &[u8]) {
        [b"\x1b[", color, b"m"].iter().for_each(|part| self.output.extend_from_slice(part));
    }
}

#[inline(always)]
fn color_of(kind: Kind) -> &'static [u8] {
    match kind {
        Kind::Null => b"0;90",
        Kind::String => b"0;32",
        _ => b"0;39",
    }
}
