//! Following the brackets of large JSON, 64 bytes at a time, to find places where it can be cut.
//!
//! It validates nothing: every piece is indexed afterwards, and a cut in broken text only moves the fault.

use std::sync::Arc;

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use crate::format::chunk::Bulk;
use crate::value::{Quoting, Value, string_before};

/// A place to cut within this distance is as good as a later one.
const NEAR: usize = 8 << 10;

/// Whether the line that starts at `line` begins a new value, right after the end of one. An indented line
/// counts only if it and the line above both open a container, since most indented text belongs to that line.
pub fn is_boundary(text: &[u8], line: usize) -> bool {
    is_boundary_in(text, line, false)
}

/// The same, where it may be known that the first line of `text` is whole.
pub fn is_boundary_in(text: &[u8], line: usize, starts_line: bool) -> bool {
    let opens = |line: &[u8]| matches!(line.iter().find(|byte| !matches!(byte, b' ' | b'\t')), Some(b'{' | b'['));
    let above = || match memchr::memrchr(b'\n', text[..line].trim_ascii_end()) {
        Some(newline) => Some(&text[newline + 1..]),
        None => starts_line.then_some(text),
    };
    let starts_value = match text.get(line) {
        Some(b' ' | b'\t') => opens(&text[line..]) && above().is_some_and(opens),
        // Recovery looks ahead over a form feed too, so no chunk may end before one.
        first => {
            first.is_some_and(|&first| !first.is_ascii_whitespace() && !matches!(first, b']' | b'}' | b',' | b':'))
        }
    };
    starts_value && !matches!(text[..line].trim_ascii_end().last(), None | Some(b',' | b'[' | b'{' | b':'))
}

#[derive(Default)]
pub struct Scanner {
    /// The container whose children may be cut apart.
    bulk: Option<Arc<Bulk>>,
    scanned: usize,
    quoting: Quoting,
    /// Whether the next byte follows a line break.
    starts_line: bool,
    has_text: bool,
    depth: usize,
    /// How many of the open containers lie on the path, and whether the latest key does.
    on_path: usize,
    key_is_on_path: bool,
    /// The latest places to cut. That between elements is a comma.
    pub between_lines: Option<usize>,
    pub between_values: Option<usize>,
    pub between_elements: Option<usize>,
}

/// One bit per byte of a block, for what stands outside strings.
struct Block {
    start: usize,
    openers: u64,
    closers: u64,
    commas: u64,
    colons: u64,
    newlines: u64,
    spaces: u64,
    /// Line starts after which an open value is certainly broken.
    breaks: u64,
}

impl Scanner {
    pub fn new(bulk: Option<Arc<Bulk>>) -> Scanner {
        Scanner { bulk, ..Scanner::default() }
    }

    /// Goes on as if the text that has been scanned were gone, and returns its length.
    pub fn forget(&mut self) -> usize {
        (self.bulk, self.between_elements) = (None, None);
        std::mem::take(&mut self.scanned)
    }

    /// Scans what is new in `text`, or up to the end of the first value if `stops_at_first`.
    pub fn scan(&mut self, text: &[u8], stops_at_first: bool) {
        dispatch!(Level::new(), simd => self.scan_with(simd, text, stops_at_first));
    }

    #[inline(always)]
    fn scan_with<S: Simd>(&mut self, simd: S, text: &[u8], stops_at_first: bool) {
        let mut padded = [b' '; 64];
        while self.scanned < text.len() {
            let rest = &text[self.scanned..];
            let bytes = rest.first_chunk().unwrap_or_else(|| {
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            });
            let block = self.classify(simd, bytes, rest.len().min(64), text);
            self.scanned += rest.len().min(64);
            if !self.pass_inside_bulk(&block, text) && self.follow(block, text, stops_at_first) {
                return;
            }
        }
    }

    #[inline(always)]
    fn classify<S: Simd>(&mut self, simd: S, bytes: &[u8; 64], length: usize, text: &[u8]) -> Block {
        let bytes = u8x64::from_slice(simd, bytes);
        let (folded, last) = (bytes | 0x20, 1 << (length - 1));
        let strings = self.quoting.advance(bytes, length).inside;
        let outside = !strings & (last | (last - 1));
        let (newlines, spaces) = (bytes.simd_eq(b'\n').to_bitmask(), bytes.simd_le(b' ').to_bitmask());
        let mut unindented = (newlines << 1 | u64::from(self.starts_line)) & !spaces;
        self.starts_line = newlines & last != 0;
        let mut breaks = 0;
        while unindented != 0 {
            if is_boundary(text, self.scanned + unindented.trailing_zeros() as usize) {
                breaks |= lowest(unindented);
            }
            unindented &= unindented - 1;
        }
        Block {
            start: self.scanned,
            openers: folded.simd_eq(b'{').to_bitmask() & outside,
            closers: folded.simd_eq(b'}').to_bitmask() & outside,
            commas: bytes.simd_eq(b',').to_bitmask() & outside,
            colons: bytes.simd_eq(b':').to_bitmask() & outside,
            newlines: newlines & outside,
            spaces: spaces & outside,
            breaks: breaks | (newlines & strings),
        }
    }

    /// Only counts the brackets of a block that is sure to stay inside the bulk, where a recent place to cut is
    /// known and the end of the text is far. Returns whether it did.
    #[inline(always)]
    fn pass_inside_bulk(&mut self, block: &Block, text: &[u8]) -> bool {
        let (Some(bulk), Some(comma)) = (&self.bulk, self.between_elements) else { return false };
        let (shallow, others) = (bulk.keys.len() + 1, !(block.openers | block.closers));
        // Adding carries each opener on to the next bracket. A closer that it reaches leads no higher than before.
        let unpaired = block.closers & !(block.openers << 1).wrapping_add(others);
        let is_passed = (self.on_path == shallow)
            & (block.breaks == 0)
            & (self.depth >= shallow + unpaired.count_ones() as usize)
            & (block.start < comma + NEAR)
            & (block.start + NEAR / 4 < text.len());
        if is_passed {
            self.depth = self.depth + block.openers.count_ones() as usize - block.closers.count_ones() as usize;
        }
        is_passed
    }

    /// Returns whether to stop.
    #[inline(always)]
    fn follow(&mut self, block: Block, text: &[u8], stops_at_first: bool) -> bool {
        // Below this depth nothing but brackets matters.
        let shallow = self.bulk.as_ref().map_or(0, |bulk| bulk.keys.len() + 1);
        let mut remaining = lowest(block.breaks).wrapping_sub(1);
        let mut brackets = (block.openers | block.closers) & remaining;
        loop {
            let bracket = lowest(brackets);
            if self.depth <= shallow
                && self.between_brackets(&block, remaining & bracket.wrapping_sub(1), text, stops_at_first)
            {
                return true;
            }
            if bracket == 0 {
                break;
            }
            let opens = bracket & block.openers != 0;
            self.depth = (self.depth + 2 * usize::from(opens)).saturating_sub(1);
            if self.depth <= shallow
                && self.shallow_bracket(block.start + bracket.trailing_zeros() as usize, text)
                && stops_at_first
            {
                return true;
            }
            remaining &= !(bracket | (bracket - 1));
            brackets &= brackets - 1;
        }
        if block.breaks != 0 {
            let position = block.start + block.breaks.trailing_zeros() as usize;
            self.between_lines = Some(position + usize::from(text[position] == b'\n'));
        }
        block.breaks != 0
    }

    /// Returns whether the bracket ended a value.
    fn shallow_bracket(&mut self, position: usize, text: &[u8]) -> bool {
        self.has_text = true;
        self.on_path = self.on_path.min(self.depth);
        if let Some(bulk) = &self.bulk
            && text[position] == if self.depth > bulk.keys.len() && !bulk.is_object { b'[' } else { b'{' }
            && self.on_path + 1 == self.depth
            && (self.depth == 1 || std::mem::take(&mut self.key_is_on_path))
        {
            self.on_path = self.depth;
        }
        if self.depth == 0 {
            self.between_values = Some(position + 1);
        }
        self.depth == 0
    }

    /// Looks at the bytes that `stretch` selects, which hold no bracket. Returns whether to stop.
    fn between_brackets(&mut self, block: &Block, stretch: u64, text: &[u8], stops_at_first: bool) -> bool {
        let place = |bits: u64| {
            (bits != 0).then(|| {
                block.start
                    + if stops_at_first && self.depth == 0 { bits.trailing_zeros() } else { bits.ilog2() } as usize
            })
        };
        if self.depth == 0 {
            // Space before the first value ends nothing.
            let first_text = lowest(stretch & !block.spaces);
            let after_text = if self.has_text { stretch } else { stretch & !first_text.wrapping_sub(1) };
            self.between_lines = place(block.newlines & after_text).map(|newline| newline + 1).or(self.between_lines);
            self.between_values = place(block.spaces & after_text).map(|space| space + 1).or(self.between_values);
            self.has_text |= first_text != 0;
            return stops_at_first && self.between_values.is_some();
        }
        let Some(bulk) = self.bulk.as_ref().filter(|_| self.on_path == self.depth) else { return false };
        let Some(wanted) = bulk.keys.get(self.depth - 1) else {
            // Cutting at a comma beside a bracket would hide that it has no element there.
            let has_neighbours = |&comma: &usize| {
                !matches!(text[..comma].trim_ascii_end().last(), Some(b'[' | b'{'))
                    && !matches!(text[comma + 1..].trim_ascii_start().first(), None | Some(b']' | b'}'))
            };
            self.between_elements = place(block.commas & stretch).filter(has_neighbours).or(self.between_elements);
            return false;
        };
        let mut colons = block.colons & stretch;
        while colons != 0 {
            let key = string_before(&text[..block.start + colons.trailing_zeros() as usize])
                .and_then(|key| Value::parse(&text[key]).ok());
            self.key_is_on_path = key.is_some_and(|key| key.as_bytes().as_deref() == Some(wanted.as_bytes()));
            colons &= colons - 1;
        }
        false
    }
}

#[inline(always)]
fn lowest(bits: u64) -> u64 {
    bits & bits.wrapping_neg()
}
