//! A quicker index for messages that are alike, as those of a stream are.
//!
//! Most of their text is keys and punctuation that they all share. So the text between one scalar and the next, a
//! *gap*, is parsed once (`gaps`), and from then on only compared (`follow`). Every byte is still checked. Nodes are
//! made only for what the program's [`Demand`] names.
//!
//! A container that may lack nodes for its children is *skimmed*. The program never misses them. Whatever else must
//! look inside one, such as a diagnostic or a printer that indents, has it indexed in full first.

mod ends;
mod escapes;
mod follow;
mod gaps;
mod places;

use std::rc::Rc;

use fearless_simd::{Level, dispatch};

use super::document::PADDING;
use super::{Demand, Document, Result, Value, budget, descend, path};
use ends::{Ends, Marked};
pub use follow::Skimmed;
use follow::{Follower, Halt};
use gaps::{Gaps, Lesson};
use places::{Places, TOP};

/// After a chunk on which skimming did not pay, it is left out for twice as many chunks as the last time, up to this.
const LONGEST_REST: u32 = 255;
/// About how many bytes the full index gets through in the time that it takes to learn a gap.
const COST_OF_LEARNING: usize = 512;
/// Past this much wasted effort, in bytes as well, a chunk is left to the full index at once.
const AFFORDABLE: usize = 512 << 10;
/// So it is if a gap is tried in vain more often than once in so many bytes, as where keys come in any order. A short
/// text may always have a few misses.
const BYTES_PER_MISS: usize = 16;
const FEW_MISSES: usize = 16 << 10;

/// What one thread has learnt of its input.
#[derive(Default)]
pub struct Skimmer {
    gaps: Option<Gaps>,
    ends: Ends,
    /// Those of the last text that was skimmed.
    pub messages: Vec<Skimmed>,
    /// The length of the last text if it was skimmed, and the effort that was wasted on it.
    last: Option<(usize, usize)>,
    /// Set once much has had to be indexed in full after all.
    needs_all_nodes: bool,
    rest: u32,
    chunks_to_rest: u32,
}

/// How the messages of a text lie on its lines.
#[derive(Debug, PartialEq)]
pub struct Lines {
    pub breaks: usize,
    pub has_one_line_message: bool,
    pub has_multi_line_message: bool,
}

impl Skimmer {
    /// Indexes what is demanded of each message in the document's text, if that pays and they are all valid
    /// containers. After `None` the document has no nodes.
    pub fn skim(&mut self, document: &mut Document, demand: &Demand) -> Option<Lines> {
        self.needs_all_nodes |= document.indexed_again.take() > document.length / 8;
        let demand = if self.needs_all_nodes { &Demand::WHOLE } else { demand };
        match self.last.take() {
            Some((length, wasted)) if wasted > length / 2 => self.give_up(),
            Some(_) => self.rest = 0,
            None => {}
        }
        if let Some(fewer) = self.chunks_to_rest.checked_sub(1) {
            self.chunks_to_rest = fewer;
            return None;
        }
        let lines = self.skim_at(Level::new(), document, demand);
        if lines.is_none() {
            self.give_up();
        }
        lines
    }

    fn give_up(&mut self) {
        self.rest = LONGEST_REST.min(2 * self.rest + 1);
        self.chunks_to_rest = self.rest;
        // What was learnt may be of messages that have long stopped coming.
        self.gaps.take_if(|gaps| gaps.is_full() || self.rest == LONGEST_REST);
    }

    /// [`Skimmer::skim`] with the vectors of `level`, whether or not it pays.
    pub fn skim_at(&mut self, level: Level, document: &mut Document, demand: &Demand) -> Option<Lines> {
        self.gaps.take_if(|gaps| gaps.places.list[TOP].demand.as_ref() != Some(demand));
        let gaps = self.gaps.get_or_insert_with(|| Gaps::new(Places::new(demand)));
        let text = &document.buffer[..document.length + PADDING];
        let marked = dispatch!(level, simd => self.ends.find(simd, text))?;
        let misses = FEW_MISSES.max(document.length / BYTES_PER_MISS);
        let mut follower =
            Follower::new(std::mem::take(&mut document.nodes), std::mem::take(&mut self.messages), misses);
        let wasted = follow_and_learn(level, marked, gaps, &mut follower);
        let Follower { nodes, messages, multi_line_messages, line, irregular_bytes, .. } = follower;
        (document.nodes, self.messages) = (nodes, messages);
        let Some(wasted) = wasted else {
            document.nodes.clear();
            return None;
        };
        document.has_plain_keys = !gaps.places.may_repeat_keys && irregular_bytes == 0;
        document.numbering = if document.has_plain_keys { gaps.places.numbering } else { 0 };
        document.is_canonical = document.has_plain_keys && marked.is_canonical.get();
        self.last = Some((document.length, wasted + irregular_bytes));
        Some(Lines {
            breaks: line as usize,
            has_one_line_message: multi_line_messages < self.messages.len(),
            has_multi_line_message: multi_line_messages > 0,
        })
    }
}

/// Takes `follower` to the end of the text, and returns the effort that went into learning.
fn follow_and_learn(level: Level, marked: Marked, gaps: &mut Gaps, follower: &mut Follower) -> Option<usize> {
    let is_scalar = |start| dispatch!(level, simd => marked.scalar(simd, start)).is_some();
    let mut wasted = 0;
    loop {
        match dispatch!(level, simd => follower.follow(simd, marked, &gaps.list)) {
            Halt::End => return Some(wasted),
            Halt::Full => follower.make_room_for(&gaps.list[follower.gap]),
            Halt::Irregular => follower.index_after(marked.text, &gaps.list[follower.gap])?,
            Halt::Unknown if wasted < AFFORDABLE => {
                wasted += match gaps.learn(follower.gap, marked, follower.position, is_scalar) {
                    Lesson::Learnt => COST_OF_LEARNING,
                    Lesson::Forgot => COST_OF_LEARNING + follower.rewind(),
                    Lesson::Refused => return None,
                }
            }
            Halt::Unknown | Halt::Refused => return None,
        }
    }
}

impl Document {
    /// The value of a skimmed node with all of it indexed, in a document of its own.
    #[cold]
    pub(super) fn completed(&self, node: u32) -> Value {
        let (range, mut whole) = (self.range_of(node), Document::parse(self.text_of(node)).unwrap_or_default());
        (whole.has_plain_keys, whole.is_canonical) = (self.has_plain_keys, self.is_canonical);
        for object in self.repeats_inside(node) {
            let start = self.node(object).start - range.start as u32;
            whole
                .nodes
                .binary_search_by_key(&start, |node| node.start)
                .into_iter()
                .for_each(|node| whole.note_repeated_key(node as u32));
        }
        whole.repeats.is_unobserved.set(self.repeats.is_unobserved.get());
        if !self.repeats.is_unobserved.get() {
            self.indexed_again.update(|bytes| bytes + range.len());
        }
        Rc::new(whole).value(0)
    }
}

impl Value {
    /// [`Value::completed`] for the spans at any depth of a built value. `None` if none is skimmed.
    pub fn completed_throughout(&self) -> Result<Option<Value>> {
        if !self.holds_values() {
            return Ok(self.completed());
        }
        let mut whole = None;
        for (key, child) in self.entries().into_iter().flatten() {
            budget::step()?;
            if let Some(child) = descend(|| child.completed_throughout())? {
                path::set(whole.get_or_insert_with(|| self.clone()), &[key], child)?;
            }
        }
        Ok(whole)
    }

    /// This, with nodes for all that it holds if it is a skimmed span.
    #[inline]
    pub fn completed(&self) -> Option<Value> {
        let Value::Span(tag, node, document) = self else { return None };
        (!tag.is_key() && document.node(*node).tag.is_skimmed()).then(|| document.completed(*node))
    }
}
