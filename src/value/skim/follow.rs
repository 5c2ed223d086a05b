//! Reading messages by the gaps that are known: one comparison for each gap, and a scan of the scalar after it.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x32};

use super::ends::Marked;
use super::gaps::{DEEPEST, Gap, Mark, Sequel, WINDOW};
use crate::value::document::{Node, PADDING};
use crate::value::index::{index_into, is_space};
use crate::value::string::same_bytes;
use crate::value::{MAX_DEPTH, Stops};

/// A message that has been indexed.
pub struct Skimmed {
    pub node: u32,
    pub range: Range<usize>,
    /// The line breaks before it in the text.
    pub line: usize,
}

pub enum Halt {
    End,
    /// At a gap that is not known.
    Unknown,
    /// At a fault, or at a message that is no container.
    Refused,
}

#[derive(Default)]
pub struct Follower {
    pub position: usize,
    /// The next to try. Zero between messages.
    pub gap: usize,
    pub line: usize,
    pub nodes: Vec<Node>,
    /// The node of the innermost open container that has one. Until it closes, that keeps its own parent in `next`.
    parent: u32,
    /// The end of the latest white space, which tells each closing container whether it holds any.
    last_space: usize,
    /// The start, the line and the node of the current message.
    message: (usize, usize, usize),
    pub has_one_line_message: bool,
    pub has_multi_line_message: bool,
    /// The bytes of the containers that were left to the full index.
    pub irregular_bytes: usize,
    stops: Stops,
}

impl Follower {
    pub fn new(nodes: Vec<Node>) -> Follower {
        Follower { nodes, ..Follower::default() }
    }

    /// Goes back to the start of the current message, and returns how far that is.
    pub fn rewind(&mut self) -> usize {
        let (position, line, node) = self.message;
        self.nodes.truncate(node);
        (self.line, self.gap, self.last_space) = (line, 0, 0);
        std::mem::replace(&mut self.position, position) - position
    }

    /// Each scalar starts where the last one ended, so the time for one is that of this loop's longest chain of
    /// instructions. What is rare is kept out of line, which leaves the position in a register.
    #[inline(always)]
    pub fn follow<S: Simd>(&mut self, simd: S, marked: Marked, gaps: &[Gap], found: &mut impl FnMut(Skimmed)) -> Halt {
        let (text, mut position, mut gap) = (marked.text, self.position, &gaps[self.gap]);
        if self.gap == 0 {
            match self.start_message(text, position) {
                Ok(start) => position = start,
                Err(halt) => return halt,
            }
        }
        loop {
            let (window, start) =
                (u8x32::from_slice(simd, &text[position..][..WINDOW]), position + gap.length as usize);
            let same = window.simd_eq(u8x32::from_slice(simd, &gap.window)).to_bitmask() as u32;
            let scalar = if gap.counted & !same != 0 || (gap.length as usize > WINDOW && !gap.has_rest(text, position))
            {
                None
            } else if gap.sequel == Sequel::Scalar {
                marked.scalar(simd, start)
            } else if gap.sequel == Sequel::EndOfMessage {
                self.pass(gap, position);
                let (first, line, node) = self.message;
                self.has_one_line_message |= line == self.line;
                self.has_multi_line_message |= line != self.line;
                found(Skimmed { node: node as u32, range: first..start, line });
                match self.start_message(text, start) {
                    Ok(start) => (position, gap) = (start, &gaps[0]),
                    Err(halt) => return halt,
                }
                continue;
            } else if is_space(text[start]) || text[start] == b']' {
                None
            } else {
                let Some(end) = self.irregular(text, gap, position) else { return Halt::Refused };
                (position, gap) = (end, &gaps[gap.next as usize]);
                continue;
            };
            if let Some((tag, end)) = scalar {
                self.pass(gap, position);
                if gap.is_demanded {
                    self.nodes.push(gap.key.node(tag, start, end, self.nodes.len() as u32 + 1));
                }
                (position, gap) = (end, &gaps[gap.next as usize]);
            } else if gap.alternative != 0 {
                gap = &gaps[gap.alternative as usize];
            } else {
                (self.position, self.gap) = (position, gaps.element_offset(gap).unwrap_or_default());
                return Halt::Unknown;
            }
        }
    }

    #[inline(always)]
    fn start_message(&mut self, text: &[u8], mut position: usize) -> Result<usize, Halt> {
        while is_space(text[position]) {
            (self.line, position) = (self.line + usize::from(text[position] == b'\n'), position + 1);
        }
        if text[position] | 0x20 != b'{' {
            return Err(if position == text.len() - PADDING { Halt::End } else { Halt::Refused });
        }
        self.message = (position, self.line, self.nodes.len());
        Ok(position)
    }

    /// Does what the gap at `position` calls for.
    #[inline(always)]
    fn pass(&mut self, gap: &Gap, position: usize) {
        for &mark in &gap.marks {
            match mark {
                Mark::Opening { start, tag, key } => {
                    let parent = std::mem::replace(&mut self.parent, self.nodes.len() as u32);
                    self.nodes.push(key.node(tag, position + usize::from(start), 0, parent));
                }
                Mark::Closing { end } => {
                    let end = position + usize::from(end);
                    self.parent = Node::close(&mut self.nodes, self.parent, end, self.last_space);
                }
                Mark::Space { end, newlines } => {
                    self.last_space = position + usize::from(end);
                    self.line += usize::from(newlines);
                }
            }
        }
    }

    /// Passes the gap at `position`, indexes the value after it in full, and returns the end of that.
    #[cold]
    fn irregular(&mut self, text: &[u8], gap: &Gap, position: usize) -> Option<usize> {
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
        self.line += indexed.newlines;
        self.last_space = if tag.is_spaced() { end } else { self.last_space };
        Some(end)
    }
}

impl Gap {
    /// Whether what lies beyond its window is there too.
    #[inline(always)]
    fn has_rest(&self, text: &[u8], position: usize) -> bool {
        text[position + WINDOW..].get(..self.rest.len()).is_some_and(|rest| same_bytes(rest, &self.rest))
    }
}
