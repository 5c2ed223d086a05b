//! Reading messages by the gaps that are known: one comparison for each gap, and a scan of the scalar after it.

use fearless_simd::{prelude::*, u8x32};

use super::ends::{Marked, WINDOW, window};
use super::gaps::{DEEPEST, Gap, Mark, Sequel};
use crate::value::document::{Node, PADDING};
use crate::value::index::{index_into, is_space};
use crate::value::{MAX_DEPTH, Stops};

/// A message that has been indexed.
#[derive(Clone, Copy, Default)]
pub struct Skimmed {
    pub node: u32,
    /// The line breaks before it in the text.
    pub line: u32,
}

pub enum Halt {
    End,
    /// At a gap that is not known.
    Unknown,
    /// At a gap that leads to an irregular container.
    Irregular,
    /// At a gap for whose nodes or message there is no room.
    Full,
    /// At a fault, at a message that is no container, or after too many misses.
    Refused,
}

#[derive(Default)]
pub struct Follower {
    pub position: usize,
    /// The next to try. Zero between messages.
    pub gap: usize,
    pub line: u32,
    pub nodes: Vec<Node>,
    pub messages: Vec<Skimmed>,
    /// How many of those have a line break in them.
    pub multi_line_messages: usize,
    /// The node of the innermost open container that has one. Until it closes, that keeps its own parent in `next`.
    parent: u32,
    /// The end of the latest white space, which tells each closing container whether it holds any.
    last_space: usize,
    /// The current message, and where it starts.
    message: (Skimmed, usize),
    /// The bytes of the containers that were left to the full index.
    pub irregular_bytes: usize,
    /// How many more gaps may be tried in vain.
    misses_left: usize,
    stops: Stops,
}

impl Follower {
    pub fn new(nodes: Vec<Node>, mut messages: Vec<Skimmed>, misses_left: usize) -> Follower {
        messages.clear();
        Follower { nodes, messages, misses_left, ..Follower::default() }
    }

    /// Goes back to the start of the current message, and returns how far that is.
    pub fn rewind(&mut self) -> usize {
        let (Skimmed { node, line }, position) = self.message;
        self.nodes.truncate(node as usize);
        (self.line, self.gap, self.last_space) = (line, 0, 0);
        std::mem::replace(&mut self.position, position) - position
    }

    /// Any call in this loop, even one that is never made, would push its variables out of their registers. So it
    /// halts for all that needs one, such as growing a list.
    #[inline(always)]
    pub fn follow<S: Simd>(&mut self, simd: S, marked: Marked, gaps: &[Gap]) -> Halt {
        let (text, mut position, mut gap) = (marked.text, self.position, &gaps[self.gap]);
        if self.gap == 0 {
            match self.start_message(text, position) {
                Ok(start) => position = start,
                Err(halt) => return halt,
            }
        }
        let halt = loop {
            let start = position + gap.length as usize;
            match gap.sequel {
                _ if !gap.fits(simd, text, position) => {}
                Sequel::Scalar => {
                    if let Some((tag, end)) = marked.scalar(simd, start) {
                        if gap.has_work {
                            if !self.has_room_for(gap) {
                                break Halt::Full;
                            }
                            self.pass(gap, position);
                            if gap.is_demanded {
                                let next = self.nodes.len() as u32 + 1;
                                push_in_room(&mut self.nodes, gap.key.node(tag, start, end, next));
                            }
                        }
                        (position, gap) = (end, &gaps[gap.next as usize]);
                        continue;
                    }
                }
                Sequel::EndOfMessage => {
                    if !self.has_room_for(gap) || self.messages.len() == self.messages.capacity() {
                        break Halt::Full;
                    }
                    self.pass(gap, position);
                    self.multi_line_messages += usize::from(self.line != self.message.0.line);
                    push_in_room(&mut self.messages, self.message.0);
                    match self.start_message(text, start) {
                        Ok(start) => (position, gap) = (start, &gaps[0]),
                        Err(halt) => return halt,
                    }
                    continue;
                }
                Sequel::Anything if is_space(text[start]) || text[start] == b']' => {}
                Sequel::Anything => break Halt::Irregular,
            }
            std::hint::cold_path();
            if gap.alternative == 0 {
                break Halt::Unknown;
            }
            let Some(fewer) = self.misses_left.checked_sub(1) else { return Halt::Refused };
            (self.misses_left, gap) = (fewer, &gaps[gap.alternative as usize]);
        };
        (self.position, self.gap) = (position, gaps.element_offset(gap).unwrap_or_default());
        halt
    }

    #[inline(always)]
    fn start_message(&mut self, text: &[u8], mut position: usize) -> Result<usize, Halt> {
        if window(text, position).starts_with(b"\n{") {
            (self.line, position) = (self.line + 1, position + 1);
        } else {
            while is_space(text[position]) {
                (self.line, position) = (self.line + u32::from(text[position] == b'\n'), position + 1);
            }
            if !matches!(text[position], b'{' | b'[') {
                return Err(if position == text.len() - PADDING { Halt::End } else { Halt::Refused });
            }
        }
        self.message = (Skimmed { node: self.nodes.len() as u32, line: self.line }, position);
        Ok(position)
    }

    #[inline(always)]
    fn has_room_for(&self, gap: &Gap) -> bool {
        self.nodes.capacity() - self.nodes.len() > gap.marks.len()
    }

    pub fn make_room_for(&mut self, gap: &Gap) {
        self.nodes.reserve(gap.marks.len() + 1);
        self.messages.reserve(1);
    }

    /// Does what the gap at `position` calls for.
    #[inline(always)]
    fn pass(&mut self, gap: &Gap, position: usize) {
        for mark in &gap.marks {
            match *mark {
                Mark::Opening { start, tag, key } => {
                    let parent = std::mem::replace(&mut self.parent, self.nodes.len() as u32);
                    push_in_room(&mut self.nodes, key.node(tag, position + usize::from(start), 0, parent));
                }
                Mark::Closing { end } => {
                    let end = position + usize::from(end);
                    self.parent = Node::close(&mut self.nodes, self.parent, end, self.last_space);
                }
                Mark::Space { end, newlines } => {
                    self.last_space = position + usize::from(end);
                    self.line += u32::from(newlines);
                }
            }
        }
    }

    /// Goes past `gap`, and indexes the value after it in full. `None` if that is not valid.
    pub fn index_after(&mut self, text: &[u8], gap: &Gap) -> Option<()> {
        let position = self.position;
        self.make_room_for(gap);
        self.pass(gap, position);
        let (start, nodes) = (position + gap.length as usize, &mut self.nodes);
        let indexed = index_into(text, start, &mut self.stops, nodes).ok()?;
        let (first, end) = (indexed.node as usize, indexed.end);
        // The index knew nothing of the depth at which it started.
        let is_shallow = |count: usize| count + DEEPEST < MAX_DEPTH;
        let containers = nodes[first..].iter().filter(|node| node.tag.is_container());
        if !is_shallow(nodes.len() - first) && !is_shallow(containers.count()) {
            return None;
        }
        let Node { tag, next, .. } = nodes[first];
        nodes[first] = gap.key.node(tag, start, end, next);
        if !gap.is_demanded {
            nodes.truncate(first);
        }
        self.irregular_bytes += end - start;
        self.line += indexed.newlines as u32;
        self.last_space = if tag.is_spaced() { end } else { self.last_space };
        (self.position, self.gap) = (end, gap.next as usize);
        Some(())
    }
}

/// The assertion rules out the call that would grow the list.
#[inline(always)]
fn push_in_room<T>(list: &mut Vec<T>, item: T) {
    assert!(list.len() != list.capacity());
    list.push(item);
}

/// One bit for each byte in which the two agree.
#[inline(always)]
fn same_bits<S: Simd>(simd: S, text: &[u8; WINDOW], known: &[u8; WINDOW]) -> u32 {
    u8x32::from_slice(simd, text).simd_eq(u8x32::from_slice(simd, known)).to_bitmask() as u32
}

impl Gap {
    /// Whether it stands at `position`.
    #[inline(always)]
    fn fits<S: Simd>(&self, simd: S, text: &[u8], position: usize) -> bool {
        if self.counted & !same_bits(simd, window(text, position), &self.window) != 0 {
            return false;
        } else if self.length as usize <= WINDOW {
            return true;
        }
        std::hint::cold_path();
        let Some(text) = text.get(position + 1..position + self.length as usize) else { return false };
        for (text, known) in text.as_rchunks().1.iter().zip(&self.rest) {
            if same_bits(simd, text, known) != u32::MAX {
                return false;
            }
        }
        true
    }
}
