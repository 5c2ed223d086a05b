//! JSON in every style but the default: indented, sorted, coloured or in jq's own spelling.

mod patches;
mod pen;

use std::rc::Rc;

use smallvec::SmallVec;

use super::document::IRREGULAR_KEY;
use super::measure::{LONG, check_depth, check_room, reserve_if_long, room};
use super::number::{is_round, may_need_respelling, write_float, write_respelt};
use super::string::{compare_bytes, may_have_other_escapes, write_quoted, write_quoted_ascii};
use super::style::{Indent, Ink, Palette, Style};
use super::verbatim::{copy, write_leaf};
use super::{Document, Kind, Result, Tag, Value, budget, descend};

/// The least that is written between two looks at the limits.
const STEP: usize = 16 << 10;
/// The stack is looked at once in so many levels.
const LEVELS_PER_STACK_CHECK: usize = 8;

/// Without `IS_DECORATED`, the code for sorting, colours and ASCII is left out of the loops.
pub(super) struct Printer<'a, const IS_DECORATED: bool> {
    style: &'a Style,
    output: &'a mut Vec<u8>,
    room: usize,
    next_check: usize,
    is_timed: bool,
    /// Whether the strings of the span being written must be decoded even if they have no escapes.
    rewrites_strings: bool,
}

impl<'a, const IS_DECORATED: bool> Printer<'a, IS_DECORATED> {
    #[inline(always)]
    pub fn new(style: &'a Style, output: &'a mut Vec<u8>) -> Self {
        let (room, next_check) = (room(output), output.len() + STEP);
        Printer { style, output, room, next_check, is_timed: true, rewrites_strings: false }
    }

    /// A printer that stops after `width` bytes, and that works after a message's time is up.
    pub fn for_quoting(style: &'a Style, width: usize, output: &'a mut Vec<u8>) -> Self {
        Printer { room: width, next_check: width.min(STEP), is_timed: false, ..Printer::new(style, output) }
    }

    #[inline(always)]
    pub fn value(&mut self, value: &Value, depth: usize) -> Result<()> {
        match value {
            Value::Span(tag, node, document) if tag.kind() >= Kind::Array => self.span(document, *node, depth),
            Value::Array(_) | Value::Object(_) => self.built(value, depth),
            _ => self.scalar(value, Ink::of_scalar(value.kind(), value.is_truthy())),
        }
    }

    fn built(&mut self, value: &Value, depth: usize) -> Result<()> {
        let member = |printer: &mut Self, key: &Value, member: &Value| {
            printer.scalar(key, Ink::Key)?;
            printer.colon();
            printer.value(member, depth + 1)
        };
        let owned_member = |printer: &mut Self, (key, value): (Value, Value)| member(printer, &key, &value);
        match value {
            Value::Array(array) => self.container(Ink::Array, array.elements.iter(), depth, |printer, element| {
                printer.value(element, depth + 1)
            }),
            _ if self.sorts_keys() => {
                self.container(Ink::Object, value.sorted_members().into_iter(), depth, owned_member)
            }
            Value::Object(object) => {
                self.container(Ink::Object, object.iter(), depth, |printer, (key, value)| member(printer, key, value))
            }
            _ => self.container(Ink::Object, value.members().into_iter().flatten(), depth, owned_member),
        }
    }

    #[inline(always)]
    fn scalar(&mut self, value: &Value, ink: Ink) -> Result<()> {
        match value {
            Value::Span(_, _, document) if !IS_DECORATED && document.is_canonical => write_leaf(value, self.output),
            _ => self.any_scalar(value, ink)?,
        }
        Ok(())
    }

    fn any_scalar(&mut self, value: &Value, ink: Ink) -> Result<()> {
        if self.is_timed {
            reserve_if_long(value, self.output)?;
        }
        self.set_color(ink);
        match value {
            _ if self.is_ascii() && value.kind() == Kind::String => self.rewrite_string(value)?,
            Value::Span(Tag::Number, node, document) => self.number(document, *node),
            Value::Span(tag, ..) if self.style.canonical && tag.kind() == Kind::String => self.rewrite_string(value)?,
            // jq colours it twice: as a number, and as the null that it is written as.
            Value::Float(float) if IS_DECORATED && float.is_nan() => self.scalar(&Value::Null, Ink::Null)?,
            Value::Integer(integer) if is_round(*integer) && self.style.respells_numbers => {
                write_float(*integer as f64, self.output)
            }
            _ => write_leaf(value, self.output),
        }
        self.reset_color();
        Ok(())
    }

    #[inline]
    fn rewrite_string(&mut self, string: &Value) -> Result<()> {
        let text = string.as_bytes().unwrap_or_default();
        if !self.is_ascii() {
            write_quoted(&text, self.output);
            return Ok(());
        } else if text.len() > LONG {
            budget::claim(7 * text.len())?;
        }
        write_quoted_ascii(&text, self.output);
        Ok(())
    }

    #[inline(always)]
    fn number(&mut self, document: &Document, node: u32) {
        match self.style.respells_numbers && !document.is_canonical && may_need_respelling(document.text_of(node)) {
            true => write_respelt(document.text_of(node), self.output),
            false => copy(document, document.range_of(node), self.output),
        }
    }

    /// Writes a container of a document.
    fn span(&mut self, document: &Rc<Document>, container: u32, depth: usize) -> Result<()> {
        if document.node(container).tag.is_skimmed() {
            return self.value(&document.completed(container), depth);
        }
        // DEL is the one character that JSON may hold as it is and jq escapes.
        let text = document.text_of(container);
        let is_cut_short = text.len() > self.room;
        let rewrites_strings = is_cut_short
            || (self.is_ascii() && !text.is_ascii())
            || (self.style.canonical && !document.is_canonical && memchr::memchr(0x7F, text).is_some());
        let outer = std::mem::replace(&mut self.rewrites_strings, rewrites_strings);
        let written = self.container_node(document, container, depth);
        self.rewrites_strings = outer;
        written
    }

    fn container_node(&mut self, document: &Rc<Document>, container: u32, depth: usize) -> Result<()> {
        match document.node(container).tag {
            _ if self.may_copy() && self.style.pretty => self.indent_with_patches(document, container, depth),
            Tag::Array | Tag::Object if self.may_copy() => self.copy_with_patches(document, container, depth),
            Tag::Array | Tag::SpacedArray => {
                self.container(Ink::Array, document.children(container), depth, |printer, child| {
                    printer.node(document, child, depth + 1)
                })
            }
            _ => self.object_node(document, container, depth),
        }
    }

    #[inline(always)]
    fn may_copy(&self) -> bool {
        !(IS_DECORATED | self.rewrites_strings)
    }

    /// Going from node to node takes half the time of making a value of each.
    #[inline(always)]
    fn node(&mut self, document: &Rc<Document>, node: u32, depth: usize) -> Result<()> {
        let tag = document.node(node).tag;
        let is_rewritten = match tag {
            Tag::Array | Tag::SpacedArray | Tag::Object | Tag::SpacedObject => {
                return self.container_node(document, node, depth);
            }
            Tag::String => self.rewrites_strings,
            Tag::EscapedString => {
                self.rewrites_strings
                    || (self.style.canonical
                        && !document.is_canonical
                        && may_have_other_escapes(document.text_of(node)))
            }
            _ => IS_DECORATED && tag == Tag::NotANumber,
        };
        let ink = Ink::of_scalar(tag.kind(), tag == Tag::True);
        if is_rewritten {
            return self.scalar(&document.value(node), ink);
        }
        self.set_color(ink);
        match tag {
            Tag::Number => self.number(document, node),
            _ => copy(document, document.range_of(node), self.output),
        }
        self.reset_color();
        Ok(())
    }

    fn object_node(&mut self, document: &Rc<Document>, object: u32, depth: usize) -> Result<()> {
        let is_copied = match self.sorts_keys() || self.style.canonical {
            true => has_plain_keys(document, object),
            false => !document.hides_repeated_keys(object),
        };
        if !is_copied {
            return self.built(&document.value(object), depth);
        }
        let member = |printer: &mut Self, child: u32| {
            if printer.rewrites_strings {
                printer.scalar(&document.key(child), Ink::Key)?;
            } else {
                printer.set_color(Ink::Key);
                copy(document, document.key_range_of(child), printer.output);
                printer.reset_color();
            }
            printer.colon();
            printer.node(document, child, depth + 1)
        };
        if !self.sorts_keys() {
            return self.container(Ink::Object, document.children(object), depth, member);
        }
        let mut members =
            SmallVec::<[_; 16]>::from_iter(document.children(object).map(|child| (document.key_of(child), child)));
        members.sort_unstable_by(|(left, _), (right, _)| compare_bytes(left, right));
        self.container(Ink::Object, members.iter().map(|&(_, child)| child), depth, member)
    }

    #[inline(always)]
    fn container<T>(
        &mut self,
        ink: Ink,
        mut children: impl Iterator<Item = T>,
        depth: usize,
        write: impl Fn(&mut Self, T) -> Result<()>,
    ) -> Result<()> {
        let [opener, closer] = if matches!(ink, Ink::Array) { *b"[]" } else { *b"{}" };
        check_depth(depth)?;
        let Some(mut child) = children.next() else {
            self.punctuation([opener, closer], ink);
            return Ok(());
        };
        self.punctuation([opener], ink);
        let write_children = || {
            loop {
                if self.output.len() > self.next_check {
                    self.check()?;
                }
                self.new_line(depth + 1);
                write(self, child)?;
                let Some(next) = children.next() else { return Result::<()>::Ok(()) };
                child = next;
                self.punctuation(*b",", ink);
            }
        };
        match (depth + 1).is_multiple_of(LEVELS_PER_STACK_CHECK) {
            true => descend(write_children)?,
            false => write_children()?,
        }
        self.new_line(depth);
        self.punctuation([closer], ink);
        Ok(())
    }

    /// Shared parts let a small value be endlessly long as text.
    #[cold]
    fn check(&mut self) -> Result<()> {
        self.next_check = self.room.min(self.output.len() + STEP);
        check_room(self.room, self.output)?;
        if self.is_timed { budget::check_time() } else { Ok(()) }
    }

    #[inline(always)]
    fn colon(&mut self) {
        match (IS_DECORATED, self.style.pretty) {
            (false, true) => self.output.extend_from_slice(b": "),
            (_, is_pretty) => {
                self.punctuation(*b":", Ink::Object);
                self.output.extend(is_pretty.then_some(b' '));
            }
        }
    }

    /// A comma, a line break and much indentation, and how many bytes of that make one level.
    #[inline(always)]
    fn line(&self) -> (&'static [u8; 33], usize) {
        match self.style.indent {
            Indent::Spaces(width) => (&const { line_of(b' ') }, usize::from(width)),
            Indent::Tab => (&const { line_of(b'\t') }, 1),
        }
    }

    /// A copy of fixed size, cut back, is quicker than filling a few bytes.
    #[inline(always)]
    pub fn new_line(&mut self, depth: usize) {
        if self.style.pretty {
            let (line, width) = self.line();
            let end = self.output.len() + 1 + width * depth;
            self.output.extend_from_slice(&line[1..]);
            if end <= self.output.len() { self.output.truncate(end) } else { self.output.resize(end, line[2]) }
        }
    }

    #[inline(always)]
    fn sorts_keys(&self) -> bool {
        IS_DECORATED && self.style.sort_keys
    }

    #[inline(always)]
    fn is_ascii(&self) -> bool {
        IS_DECORATED && self.style.ascii
    }

    #[inline(always)]
    fn punctuation<const N: usize>(&mut self, bytes: [u8; N], ink: Ink) {
        self.set_color(ink);
        self.output.extend_from_slice(&bytes);
        self.reset_color();
    }

    #[inline(always)]
    fn set_color(&mut self, ink: Ink) {
        if IS_DECORATED && self.style.color {
            self.escape_sequence(self.style.palette.unwrap_or(&Palette::USUAL).color(ink));
        }
    }

    #[inline(always)]
    fn reset_color(&mut self) {
        if IS_DECORATED && self.style.color {
            self.escape_sequence("0");
        }
    }

    #[inline(never)]
    fn escape_sequence(&mut self, parameters: &str) {
        ["\x1b[", parameters, "m"].iter().for_each(|part| self.output.extend_from_slice(part.as_bytes()));
    }
}

const fn line_of(indentation: u8) -> [u8; 33] {
    let mut line = [indentation; 33];
    (line[0], line[1]) = (b',', b'\n');
    line
}

/// Whether the keys of an object are distinct and free of escapes.
#[inline(always)]
fn has_plain_keys(document: &Document, object: u32) -> bool {
    let is_regular = |child: u32| document.node(child).key_length != IRREGULAR_KEY;
    document.has_plain_keys || (document.children(object).all(is_regular) && !document.repeats_a_key(object))
}
