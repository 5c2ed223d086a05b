//! Writing a container of a document by copying its text, except for the few parts that the style changes.

use std::rc::Rc;

use super::pen::{BLOCK, Pen, block};
use super::{Printer, has_plain_keys};
use crate::value::measure::check_depth;
use crate::value::number::may_need_respelling;
use crate::value::string::may_have_other_escapes;
use crate::value::style::Ink;
use crate::value::verbatim::copy;
use crate::value::{Document, Result, Tag};

impl<const IS_DECORATED: bool> Printer<'_, IS_DECORATED> {
    /// Whether a scalar, or the keys of an object, cannot be copied as they stand.
    #[inline(always)]
    fn needs_patch(&self, document: &Document, node: u32) -> bool {
        match document.node(node).tag {
            tag if !self.style.canonical => document.hides_repeated_keys(node) && tag.is_object(),
            _ if document.is_canonical => false,
            Tag::Number => self.style.respells_numbers && may_need_respelling(document.text_of(node)),
            Tag::EscapedString => may_have_other_escapes(document.text_of(node)),
            tag => tag.is_object() && !has_plain_keys(document, node),
        }
    }

    #[inline(never)]
    fn patch(&mut self, document: &Rc<Document>, node: u32, depth: usize) -> Result<()> {
        match document.value(node) {
            object if object.is_container() => self.built(&object, depth),
            scalar => self.scalar(&scalar, Ink::String),
        }
    }

    /// Copies a container that holds no white space, stopping only at what needs a patch.
    pub(super) fn copy_with_patches(&mut self, document: &Rc<Document>, container: u32, depth: usize) -> Result<()> {
        let (mut node, end, whole) = (container, document.node(container).next, document.range_of(container));
        let mut copied = whole.start;
        while node < end {
            if !self.needs_patch(document, node) {
                node += 1;
                continue;
            }
            let range = document.range_of(node);
            copy(document, std::mem::replace(&mut copied, range.end)..range.start, self.output);
            self.patch(document, node, depth)?;
            node = document.node(node).next;
        }
        copy(document, copied..whole.end, self.output);
        Ok(())
    }

    /// The same with indentation. One loop over the nodes is quicker than a recursion.
    pub(super) fn indent_with_patches(
        &mut self,
        document: &Rc<Document>,
        mut node: u32,
        mut depth: usize,
    ) -> Result<()> {
        let (text, nodes, (line, width)) = (&document.buffer[..], &document.nodes[..], self.line());
        let may_need_patches =
            if self.style.canonical { !document.is_canonical } else { document.hides_repeated_keys(node) };
        // Where the innermost open container ends and whether it is an object, and the same for those around it.
        let ((mut end, mut is_in_object), mut outer) = ((0, false), Vec::with_capacity(16));
        let (mut pen, mut own) = (Pen::at_end_of(self.output), &nodes[node as usize]);
        loop {
            let mut is_first = false;
            if may_need_patches && self.needs_patch(document, node) {
                pen.lift(self.output);
                self.patch(document, node, depth)?;
                (pen, node) = (Pen::at_end_of(self.output), own.next);
            } else if own.tag.is_container() {
                check_depth(depth).inspect_err(|_| pen.lift(self.output))?;
                (node, is_first) = (node + 1, node + 1 < own.next);
                pen.put([(brackets(own.tag.is_object()), 2 - usize::from(is_first))], self.output);
                if is_first {
                    outer.push((end, is_in_object));
                    (end, is_in_object, depth) = (own.next, own.tag.is_object(), depth + 1);
                }
            } else {
                pen.put([(&text[own.start as usize..], (own.end - own.start) as usize)], self.output);
                node += 1;
            }
            while node == end
                && let Some(around) = outer.pop()
            {
                depth -= 1;
                let start = start_of_line(line, false, width * depth, &mut pen, self.output);
                pen.put([start, (&brackets(is_in_object)[1..], 1)], self.output);
                (end, is_in_object) = around;
            }
            if end == 0 || pen.length > self.next_check {
                pen.lift(self.output);
                if end == 0 {
                    return Ok(());
                }
                self.check()?;
            }
            let start = start_of_line(line, !is_first, width * depth, &mut pen, self.output);
            own = &nodes[node as usize];
            if is_in_object {
                let key = own.key_range(text);
                pen.put([start, (&text[key.start..], key.end - key.start), (&const { block(b": ") }, 2)], self.output);
            } else {
                pen.put([start], self.output);
            }
        }
    }
}

#[inline(always)]
fn brackets(is_object: bool) -> &'static [u8] {
    if is_object { &const { block(b"{}") } } else { &const { block(b"[]") } }
}

/// What starts a line that is indented by `width`, as a piece of `line`. Of a longer one, the rest is put first.
#[inline(always)]
fn start_of_line(
    line: &'static [u8],
    has_comma: bool,
    width: usize,
    pen: &mut Pen,
    output: &mut Vec<u8>,
) -> (&'static [u8], usize) {
    let (start, length) = (&line[usize::from(!has_comma)..], usize::from(has_comma) + 1 + width);
    if length <= BLOCK {
        return (start, length);
    }
    std::hint::cold_path();
    pen.lift(output);
    output.extend_from_slice(&start[..BLOCK]);
    output.resize(output.len() + length - BLOCK, line[2]);
    *pen = Pen::at_end_of(output);
    (start, 0)
}
