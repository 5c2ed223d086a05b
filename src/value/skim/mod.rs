//! An index of only what a program reads. Every byte is still validated, but by masks (`validate`), and nodes are then
//! made by following the [`Demand`] from bracket to bracket (`select`).
//!
//! A container that may lack nodes for its children is *skimmed*. The program never misses them. Whatever else must
//! look inside one, such as a diagnostic or a printer that indents, has it indexed in full first.

mod classes;
mod select;
mod validate;

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use fearless_simd::{Level, dispatch};

use super::document::PADDING;
use super::verbatim::copy;
use super::{Demand, Document, Value};
use select::{Selector, Wanted};
use validate::{Outline, validate};

/// After a chunk on which skimming did not pay, it is left out for twice as many chunks as the last time, up to this.
const LONGEST_REST: u32 = 64;

#[derive(Default)]
pub(super) struct Skimming {
    outline: Outline,
    /// The bytes of the current text that have had to be indexed in full after all.
    indexed_again: Cell<usize>,
    /// The length of that text, if it was skimmed.
    skimmed: Option<usize>,
    rest: u32,
    chunks_to_rest: u32,
}

impl Skimming {
    fn is_due(&mut self) -> bool {
        match self.skimmed.take() {
            Some(length) if self.indexed_again.get() > length / 2 => self.give_up(),
            Some(_) => self.rest = 0,
            None => {}
        }
        self.indexed_again.set(0);
        self.chunks_to_rest.checked_sub(1).map(|fewer| self.chunks_to_rest = fewer).is_none()
    }

    fn give_up(&mut self) {
        self.rest = LONGEST_REST.min(2 * self.rest + 1);
        self.chunks_to_rest = self.rest;
    }
}

/// The first position at or after `start` whose bit is set, or some position past `end`.
#[inline(always)]
fn next_bit(masks: &[u8], mut start: usize, end: usize) -> usize {
    while start < end {
        let bits = masks[start / 8..].first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes)) >> (start % 8);
        if bits != 0 {
            return start + bits.trailing_zeros() as usize;
        }
        start += 56;
    }
    start
}

impl Document {
    /// Indexes what is demanded of each value in the text, if that pays and they are containers on lines of their own.
    /// `found` gets the node and the line of each. Returns the number of line breaks, or `None` with nothing done.
    pub fn skim(&mut self, demand: &Demand, found: &mut Vec<(u32, usize)>) -> Option<usize> {
        if demand.is_whole || !self.skimming.get_or_insert_default().is_due() {
            return None;
        }
        let lines = self.skim_at(Level::new(), demand, found);
        if let Some(skimming) = &mut self.skimming {
            skimming.skimmed = lines.map(|_| self.length);
            if lines.is_none() {
                skimming.give_up();
            }
        }
        lines
    }

    /// [`Document::skim`] with the vectors of `level`, whether or not it pays.
    pub fn skim_at(&mut self, level: Level, demand: &Demand, found: &mut Vec<(u32, usize)>) -> Option<usize> {
        let mut skimming = self.skimming.take().unwrap_or_default();
        let (text, length, outline) = (&self.buffer, self.length, &mut skimming.outline);
        let is_valid = dispatch!(level, simd => validate(simd, text, length, outline));
        found.clear();
        let mut selector = Selector::new(&text[..length + PADDING], &mut self.nodes, outline);
        let lines = is_valid.then(|| selector.messages(length, &Wanted::new(demand), found)).flatten();
        // A line start that began no value was inside one.
        let lines = lines.filter(|_| found.len() == outline.line_starts);
        skimming.indexed_again.set(selector.effort(length, outline.commas + outline.bracket_count / 2));
        if lines.is_none() {
            self.nodes.clear();
        }
        self.skimming = Some(skimming);
        lines
    }

    /// The value of a skimmed node with all of it indexed, in a document of its own.
    #[cold]
    pub(super) fn completed(&self, node: u32) -> Value {
        let (range, whole) = (self.range_of(node), Document::parse(self.text_of(node)).unwrap_or_default());
        for object in self.repeats_inside(node) {
            let start = self.node(object).start - range.start as u32;
            whole
                .nodes
                .binary_search_by_key(&start, |node| node.start)
                .into_iter()
                .for_each(|node| whole.note_repeated_key(node as u32));
        }
        whole.repeats.is_unobserved.set(self.repeats.is_unobserved.get());
        if let Some(skimming) = self.skimming.as_ref().filter(|_| !self.repeats.is_unobserved.get()) {
            skimming.indexed_again.update(|bytes| bytes + range.len());
        }
        Rc::new(whole).value(0)
    }

    /// Copies a skimmed container, less its spaces.
    #[inline]
    pub(super) fn write_skimmed(&self, Range { mut start, end }: Range<usize>, output: &mut Vec<u8>) {
        let outline = self.skimming.as_ref().map(|skimming| &skimming.outline).filter(|outline| outline.has_spaces);
        while let Some(space) =
            outline.map(|outline| next_bit(outline.spaces.as_flattened(), start, end)).filter(|&space| space < end)
        {
            copy(self, start..space, output);
            start = space + 1;
        }
        copy(self, start..end, output);
    }
}

impl Value {
    /// This, with nodes for all that it holds if it is a skimmed span.
    #[inline]
    pub fn completed(&self) -> Option<Value> {
        let Value::Span(tag, node, document) = self else { return None };
        (!tag.is_key() && document.node(*node).tag.is_skimmed()).then(|| document.completed(*node))
    }
}
