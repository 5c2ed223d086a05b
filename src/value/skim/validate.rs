//! Checking every byte of JSON with bit masks, and no branch for each token.
//!
//! The text is taken a tile of 64 blocks at a time, through several short loops. Most work on the masks of a block and
//! of the one before it, and carry nothing else along, so the compiler does several blocks with each instruction.
//! Only brackets, escapes and words are visited one by one.
//!
//! It accepts arrays and objects that each stand on a line of their own, with at most a space after each comma and
//! colon and no escapes in keys. For anything else, valid or not, it just says no, and the full index takes over.

use std::hint::select_unpredictable;

use fearless_simd::{prelude::*, u8x64};

use super::classes::*;

const BLOCKS: usize = 64;
pub const TILE: usize = 64 * BLOCKS;
const DEEPEST: usize = 256;

/// A mask for each block of a tile, after one for the block before it.
type Masks = [u64; BLOCKS + 1];

/// Where the structure of a text is.
#[derive(Default)]
pub struct Outline {
    /// The position of each bracket, and for an opening one the number of the one that closes it.
    pub brackets: Vec<u32>,
    pub partners: Vec<u32>,
    pub bracket_count: usize,
    /// One bit per byte, for those outside strings.
    pub colons: Vec<[u8; 8]>,
    pub spaces: Vec<[u8; 8]>,
    pub has_spaces: bool,
    /// The opening brackets that start a line.
    pub line_starts: usize,
    /// About how many there are, which is about the number of values.
    pub commas: usize,
    /// The blocks that are not all ASCII, and each after one that ends in such a byte.
    foreign: Vec<[u8; 64]>,
}

struct Tile {
    classes: [Masks; 4],
    /// The quotes that are not escaped, and then from each opening one up to its closing one.
    quotes: Masks,
    inside: Masks,
    brackets: [u64; BLOCKS],
    /// Where a number or a word needs a closer look.
    doubts: [u64; BLOCKS],
    /// At first the brackets at which this changes, and then whether each byte is directly in an object.
    in_object: [u64; BLOCKS],
    in_key: [u64; BLOCKS],
    commas: [u64; BLOCKS],
    line_starts: [u64; BLOCKS],
}

/// What is carried from one tile to the next.
struct Validator<'a> {
    /// With padding after it.
    text: &'a [u8],
    outline: &'a mut Outline,
    tile: Tile,
    faults: u64,
    /// The position after the last escape.
    escape_end: usize,
    foreign_count: usize,
    follows_foreign: bool,
    /// Each open container as the number of its bracket, times two, plus one for an object.
    innermost: u32,
    outer: [u32; DEEPEST],
    depth: usize,
    in_object: u64,
    in_key: u64,
}

/// Each bit becomes the parity of the bits up to it.
#[inline(always)]
fn parities(bits: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].iter().fold(bits, |bits, shift| bits ^ bits << shift)
}

/// Turns masks of toggles into masks of what lies between them. `carry` is all ones if that goes on from before.
#[inline(always)]
fn between_toggles(masks: &mut [u64], carry: &mut u64) {
    masks.iter_mut().for_each(|mask| *mask = parities(*mask));
    for mask in masks {
        *mask ^= *carry;
        *carry = (*mask as i64 >> 63) as u64;
    }
}

/// The bytes that come `distance` after one of `now`, or of the block `before`.
#[inline(always)]
fn after(now: u64, before: u64, distance: u32) -> u64 {
    now << distance | before >> (64 - distance)
}

/// One bit for each mask that has any.
#[inline(always)]
fn occupied(masks: impl Iterator<Item = u64>) -> u64 {
    masks.enumerate().fold(0, |occupied, (block, mask)| occupied | u64::from(mask != 0) << block)
}

#[inline(always)]
fn positions(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}

/// Appends the position of each bit to `list`, which has room for a batch more than there are. Writing whole
/// batches, of which only the real part is counted, spares a branch that cannot be predicted.
#[inline(always)]
fn list_positions<const BATCH: usize>(
    masks: &[u64; BLOCKS],
    start: usize,
    list: &mut [u32],
    mut count: usize,
) -> usize {
    for block in positions(occupied(masks.iter().copied())) {
        let (mut bits, start, mut next) = (masks[block % BLOCKS], (start + 64 * block) as u32, count);
        count += bits.count_ones() as usize;
        while next < count {
            for slot in &mut list[next..next + BATCH] {
                *slot = start + bits.trailing_zeros();
                bits &= bits.wrapping_sub(1);
            }
            next += BATCH;
        }
    }
    count
}

/// Whether the first `length` bytes of `text`, which has padding after them, are acceptable.
#[inline(always)]
pub fn validate<S: Simd>(simd: S, text: &[u8], length: usize, outline: &mut Outline) -> bool {
    let tiles = length / TILE + 1;
    // The first bracket stands for the top, which is in no container.
    (outline.bracket_count, outline.line_starts, outline.commas, outline.has_spaces) = (1, 0, 0, false);
    outline.colons.resize(tiles * BLOCKS + 1, [0; 8]);
    outline.spaces.resize(tiles * BLOCKS + 1, [0; 8]);
    let mut tile = Tile {
        classes: [[0; BLOCKS + 1]; 4],
        quotes: [0; BLOCKS + 1],
        inside: [0; BLOCKS + 1],
        brackets: [0; BLOCKS],
        doubts: [0; BLOCKS],
        in_object: [0; BLOCKS],
        in_key: [0; BLOCKS],
        commas: [0; BLOCKS],
        line_starts: [0; BLOCKS],
    };
    // The text starts as if after a line end, and is followed by line ends.
    (0..4).for_each(|bit| tile.classes[bit][BLOCKS] = u64::from(LINE_END >> bit & 1).wrapping_neg());
    let mut validator = Validator {
        text,
        outline,
        tile,
        faults: 0,
        escape_end: 0,
        foreign_count: 0,
        follows_foreign: false,
        innermost: 0,
        outer: [0; DEEPEST],
        depth: 0,
        in_object: 0,
        in_key: 0,
    };
    let (whole, rest) = text[..length].as_chunks::<TILE>();
    let mut last = [b'\n'; TILE];
    last[..rest.len()].copy_from_slice(rest);
    for (number, bytes) in whole.iter().chain([&last]).enumerate() {
        validator.classify(simd, bytes);
        validator.find_strings(number * TILE);
        validator.check_neighbours(number * BLOCKS);
        validator.check_words(number * TILE);
        validator.match_brackets(number * TILE);
        validator.check_keys();
        if validator.faults != 0 {
            return false;
        }
    }
    let Validator { outline, foreign_count, depth, .. } = validator;
    depth == 0 && simdutf8::basic::from_utf8(outline.foreign[..foreign_count].as_flattened()).is_ok()
}

impl Tile {
    #[inline(always)]
    fn classes(&self, block: usize) -> Classes {
        Classes([self.classes[0][block], self.classes[1][block], self.classes[2][block], self.classes[3][block]])
    }
}

impl Validator<'_> {
    #[inline(always)]
    fn classify<S: Simd>(&mut self, simd: S, bytes: &[u8; TILE]) {
        let (tile, foreign) = (&mut self.tile, &mut self.outline.foreign);
        tile.classes.iter_mut().chain([&mut tile.quotes, &mut tile.inside]).for_each(|masks| masks[0] = masks[BLOCKS]);
        foreign.resize(foreign.len().max(self.foreign_count + BLOCKS), [0; 64]);
        let (foreign, mut count, mut follows) =
            (&mut foreign[self.foreign_count..][..BLOCKS], 0, u64::from(self.follows_foreign));
        for (block, bytes) in bytes.as_chunks::<64>().0.iter().enumerate() {
            let vector = u8x64::from_slice(simd, bytes);
            let Classes(classes) = Classes::of(simd, vector);
            (0..4).for_each(|bit| tile.classes[bit][block + 1] = classes[bit]);
            let high = top_bits(vector);
            foreign[count % BLOCKS] = *bytes;
            count += usize::from(high | follows != 0);
            follows = high >> 63;
        }
        (self.foreign_count, self.follows_foreign) = (self.foreign_count + count, follows != 0);
    }

    #[inline(always)]
    fn find_strings(&mut self, start: usize) {
        let tile = &mut self.tile;
        for block in 0..BLOCKS {
            tile.quotes[block + 1] = tile.classes(block + 1).only(QUOTE);
            tile.doubts[block] = tile.classes(block + 1).only(BACKSLASH);
        }
        tile.quotes[1] &= !u64::from(self.escape_end > start);
        for block in positions(occupied(tile.doubts.iter().copied())) {
            for position in positions(tile.doubts[block % BLOCKS]).map(|bit| 64 * block + bit) {
                if start + position < self.escape_end {
                    continue;
                }
                self.escape_end = start + position + 2;
                match self.text[start + position + 1..start + position + 6] {
                    [b'"', ..] => tile
                        .quotes
                        .iter_mut()
                        .skip((position + 1) / 64 + 1)
                        .take(1)
                        .for_each(|quotes| *quotes &= !(1 << ((position + 1) % 64))),
                    [b'u', ref digits @ ..] => {
                        self.faults |=
                            u64::from(!digits.iter().fold(true, |all, digit| all & digit.is_ascii_hexdigit()))
                    }
                    [letter, ..] => {
                        self.faults |= u64::from(!matches!(letter, b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't'))
                    }
                    _ => {}
                }
            }
        }
        let mut carry = (tile.inside[0] as i64 >> 63) as u64;
        tile.inside[1..].copy_from_slice(&tile.quotes[1..]);
        between_toggles(&mut tile.inside[1..], &mut carry);
    }

    /// With no more than one space between tokens, nearly all of the grammar is a rule on bytes that are neighbours.
    #[inline(always)]
    fn check_neighbours(&mut self, first_block: usize) {
        let (tile, outline) = (&mut self.tile, &mut *self.outline);
        let (colons, spaces) =
            (&mut outline.colons[first_block..][..BLOCKS], &mut outline.spaces[first_block..][..BLOCKS]);
        let (mut faults, mut any_spaces) = (0, 0);
        for block in 0..BLOCKS {
            let (now, before, inside) = (tile.classes(block + 1), tile.classes(block), tile.inside[block + 1]);
            // The bytes outside strings, with opening quotes. A quote just before one of these is a closing one.
            let outside = !after(inside, tile.inside[block], 1);
            let previous = Classes([0, 1, 2, 3].map(|bit| after(now.0[bit], before.0[bit], 1)));
            let (separator, space, line_end) = (now.pair(COMMA), now.only(SPACE), now.only(LINE_END));
            let (opener, closer, other) = (now.pair(OPEN_ARRAY), now.pair(CLOSE_ARRAY), now.only(OTHER));
            let (digit, dot, minus) = (now.pair(DIGIT), now.only(DOT), now.only(MINUS));
            let [after_digit, after_other] = [previous.pair(DIGIT), previous.only(OTHER)];
            let [after_separator, after_opener] = [previous.pair(COMMA), previous.pair(OPEN_ARRAY)];
            let [after_closer, after_line_end] = [previous.pair(CLOSE_ARRAY), previous.only(LINE_END)];
            let (after_dot, after_minus) = (previous.only(DOT), previous.only(MINUS));
            let wants_value = after_separator | after_opener | previous.only(SPACE);
            let after_value = after_digit | after_other | after_closer | previous.only(QUOTE);
            let allowed = wants_value & (now.only(QUOTE) | opener | digit | minus | other)
                | after_value & (separator | closer)
                | after_opener & closer
                | after_separator & space
                | (after_closer | after_line_end) & line_end
                | after_line_end & opener
                | (after_digit | after_other | after_dot | after_minus) & digit
                | after_digit & (dot | other)
                | after_other & (other | minus);
            faults |= outside & !allowed | !outside & now.pair(CONTROL);
            // A zero before a digit is fine after another digit or a dot. A run of digits after a dot must not reach
            // another dot, which adding the two shows unless the run leaves the block.
            let leading_zero = previous.only(ZERO)
                & digit
                & !after(now.pair(DIGIT) | now.only(DOT), before.pair(DIGIT) | before.only(DOT), 2);
            let past_fraction = (after_dot & outside).wrapping_add(digit);
            let long_fraction = digit & !past_fraction & 1 << 63;
            tile.doubts[block] = outside & (other & !after_other | leading_zero | past_fraction & dot | long_fraction);
            tile.brackets[block] = outside & now.four(OPEN_ARRAY);
            (colons[block], spaces[block]) =
                ((outside & now.only(COLON)).to_le_bytes(), (outside & space).to_le_bytes());
            any_spaces |= outside & space;
            tile.line_starts[block] = outside & after_line_end & opener;
            tile.commas[block] = outside & now.only(COMMA);
        }
        // One block in eight is enough for an estimate.
        let commas = tile.commas.iter().step_by(8).map(|mask| 8 * mask.count_ones() as usize).sum::<usize>();
        self.faults |= faults;
        outline.has_spaces |= any_spaces != 0;
        outline.commas += commas;
        outline.line_starts += tile.line_starts.iter().map(|mask| mask.count_ones() as usize).sum::<usize>();
    }

    #[inline(always)]
    fn check_words(&mut self, start: usize) {
        let (text, list) = (self.text, &mut self.outline.brackets);
        // The room for this tile's brackets is free until those are listed.
        let first = self.outline.bracket_count;
        list.resize(list.len().max(first + TILE + 8), 0);
        let count = list_positions::<2>(&self.tile.doubts, start, list, first);
        let mut checked = 0;
        for position in list[first..count].iter().map(|&position| position as usize) {
            let bytes = text[position.max(1) - 1..].first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes));
            let is = |word: &[u8; 8], length: u32| (bytes >> 8 ^ u64::from_le_bytes(*word)) << (64 - 8 * length) == 0;
            let is_false = is(b"false   ", 5);
            let (before, next) = (bytes as u8, (bytes >> (40 + 8 * u32::from(is_false))) as u8);
            let is_word = (is_false | is(b"true    ", 4) | is(b"null    ", 4))
                & !before.is_ascii_digit()
                & ((next == b',') | (next | 0x20 == b'}'));
            // A long token may hold many doubts, and is read only once.
            if !is_word && position >= checked {
                let is_number;
                (is_number, checked) = number_around(text, position);
                self.faults |= u64::from(!is_number);
            }
        }
    }

    #[inline(always)]
    fn match_brackets(&mut self, start: usize) {
        let (outline, toggles) = (&mut *self.outline, &mut self.tile.in_object);
        let first = outline.bracket_count;
        outline.bracket_count = list_positions::<4>(&self.tile.brackets, start, &mut outline.brackets, first);
        outline.partners.resize(outline.partners.len().max(outline.bracket_count), 0);
        *toggles = [0; BLOCKS];
        let (mut innermost, mut depth, mut faults) = (self.innermost, self.depth, 0);
        let (mut last_block, mut block_toggles) = (0, 0);
        let (text, partners, outer) = (self.text, &mut outline.partners[..], &mut self.outer);
        for (number, &position) in (first as u32..).zip(&outline.brackets[first..outline.bracket_count]) {
            let bracket = u32::from(text[position as usize]);
            let (opens, kind) = (bracket & 2 != 0, bracket >> 5 & 1);
            // Every bracket is noted as the partner of the container that it is in. The last of them is the true one.
            partners[(innermost >> 1) as usize] = number;
            let next = select_unpredictable(opens, number << 1 | kind, outer[depth.wrapping_sub(1) % DEEPEST]);
            outer[depth % DEEPEST] = innermost;
            faults |= select_unpredictable(opens, 0, innermost ^ kind);
            let block = position as usize / 64 % BLOCKS;
            block_toggles = select_unpredictable(block == last_block, block_toggles, 0)
                | u64::from((next ^ innermost) & 1) << (position % 64);
            toggles[block] = block_toggles;
            (innermost, last_block, depth) =
                (next, block, depth.wrapping_add(usize::from(bracket as u8 & 2)).wrapping_sub(1));
            if depth >= DEEPEST {
                return self.faults = 1;
            }
        }
        (self.innermost, self.depth) = (innermost, depth);
        self.faults |= u64::from(faults & 1);
        between_toggles(toggles, &mut self.in_object);
    }

    /// A key starts after `{` and after a comma in an object, is one string, and ends at a colon. No other colon may come.
    #[inline(always)]
    fn check_keys(&mut self) {
        let tile = &mut self.tile;
        let parts = |tile: &Tile, block: usize| {
            let (now, outside) = (tile.classes(block + 1), !after(tile.inside[block + 1], tile.inside[block], 1));
            let starts = outside & (now.only(OPEN_OBJECT) | now.only(COMMA) & tile.in_object[block]);
            let empty_end =
                now.only(CLOSE_OBJECT) & after(now.only(OPEN_OBJECT), tile.classes(block).only(OPEN_OBJECT), 1);
            (now, outside, starts, outside & (now.only(COLON) | empty_end))
        };
        for block in 0..BLOCKS {
            let (_, _, starts, ends) = parts(tile, block);
            tile.in_key[block] = starts | ends;
        }
        between_toggles(&mut tile.in_key, &mut self.in_key);
        for block in 0..BLOCKS {
            let ((now, outside, starts, _), in_key) = (parts(tile, block), tile.in_key[block]);
            self.faults |= starts & !in_key | in_key & !starts & (outside & !now.pair(QUOTE) | now.only(BACKSLASH));
        }
    }
}

/// Whether the token at `position` is a number, and where it ends.
#[cold]
fn number_around(text: &[u8], position: usize) -> (bool, usize) {
    let is_in_token = |byte: &&u8| !b"\0\n\r \",:[]{}".contains(byte);
    let start = position - text[..position].iter().rev().take_while(is_in_token).count();
    let end = position + text[position..].iter().take_while(is_in_token).count();
    fn after_digits(text: &[u8]) -> Option<&[u8]> {
        let count = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
        (count > 0).then(|| &text[count..])
    }
    let token = text[start..end].strip_prefix(b"-").unwrap_or(&text[start..end]);
    let rest = token.strip_prefix(b"0").or_else(|| after_digits(token));
    let rest = rest.and_then(|rest| rest.strip_prefix(b".").map_or(Some(rest), after_digits));
    let rest = rest.and_then(|rest| match rest {
        [b'e' | b'E', b'+' | b'-', exponent @ ..] | [b'e' | b'E', exponent @ ..] => after_digits(exponent),
        _ => Some(rest),
    });
    (rest.is_some_and(<[u8]>::is_empty), end)
}
