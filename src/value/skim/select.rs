//! Making nodes for what is demanded, in text that is known to be valid.

use super::next_bit;
use super::validate::Outline;
use crate::value::document::{IRREGULAR_KEY, Node};
use crate::value::index::index_into;
use crate::value::string::same_bytes;
use crate::value::{Demand, Stops, Tag};

/// A [`Demand`] in the form that is quickest to follow.
pub enum Wanted {
    Whole,
    Each(Box<Wanted>),
    Members(Vec<Member>),
}

pub struct Member {
    /// The key with its quotes, and the last eight bytes of that as a word, which settle nearly every comparison.
    key: Vec<u8>,
    ending: u64,
    ending_mask: u64,
    wanted: Wanted,
}

impl Wanted {
    pub fn new(demand: &Demand) -> Wanted {
        let member = |(name, inner): &(Box<[u8]>, Demand)| {
            let key = [b"\"", &**name, b"\""].concat();
            let ending = key.iter().fold(0, |word, &byte| word >> 8 | u64::from(byte) << 56);
            Member { ending, ending_mask: u64::MAX << (64 - 8 * key.len().min(8)), key, wanted: Wanted::new(inner) }
        };
        match &demand.each {
            _ if demand.is_whole => Wanted::Whole,
            Some(each) => Wanted::Each(Box::new(Wanted::new(each))),
            // No key here has escapes, so none holds a quote, and a quote before a name is sure to open its key.
            None => {
                Wanted::Members(demand.members.iter().filter(|(name, _)| !name.contains(&b'"')).map(member).collect())
            }
        }
    }
}

pub struct Selector<'a> {
    /// With padding after it.
    text: &'a [u8],
    nodes: &'a mut Vec<Node>,
    brackets: &'a [u32],
    partners: &'a [u32],
    colons: &'a [u8],
    stops: Stops,
    /// The bytes of containers that were demanded whole, and the nodes that were made for them.
    whole_bytes: usize,
    whole_nodes: usize,
}

/// The key fields of a node.
#[derive(Clone, Copy, Default)]
struct Key {
    length: u16,
    gap: u8,
}

impl Key {
    #[inline(always)]
    fn new(length: usize, colon: usize, value: usize) -> Key {
        Key { length: length.min(IRREGULAR_KEY.into()) as u16, gap: (value + 1 - colon) as u8 }
    }

    #[inline(always)]
    fn node(self, tag: Tag, start: usize, end: usize, next: usize) -> Node {
        Node {
            start: start as u32,
            end: end as u32,
            next: next as u32,
            key_length: self.length,
            key_gap: self.gap,
            tag,
        }
    }
}

#[inline(always)]
fn word_at(text: &[u8], position: usize) -> u64 {
    text.get(position..position.wrapping_add(8))
        .and_then(<[u8]>::first_chunk)
        .map_or(0, |bytes| u64::from_le_bytes(*bytes))
}

impl<'a> Selector<'a> {
    pub fn new(text: &'a [u8], nodes: &'a mut Vec<Node>, outline: &'a Outline) -> Selector<'a> {
        let Outline { brackets, partners, colons, .. } = outline;
        Selector {
            text,
            nodes,
            brackets,
            partners,
            colons: colons.as_flattened(),
            stops: Stops::default(),
            whole_bytes: 0,
            whole_nodes: 0,
        }
    }

    /// About how much of the text the full index gets through in the time that this took, if it has so many values.
    pub fn effort(&self, length: usize, values: usize) -> usize {
        self.whole_bytes + length * (self.nodes.len() - self.whole_nodes) * 3 / (values + 1)
    }

    /// Returns the number of line breaks, or `None` if something other than a container stands between them.
    pub fn messages(&mut self, length: usize, wanted: &Wanted, found: &mut Vec<(u32, usize)>) -> Option<usize> {
        let (mut bracket, mut position, mut line) = (1, 0, 0);
        loop {
            while let byte @ (b'\n' | b'\r') = self.text[position] {
                (position, line) = (position + 1, line + usize::from(byte == b'\n'));
            }
            if self.text[position] | 0x20 != b'{' {
                return (position == length).then_some(line);
            }
            found.push((self.nodes.len() as u32, line));
            bracket = self.container(bracket, wanted, Key::default());
            position = self.brackets[bracket - 1] as usize + 1;
        }
    }

    /// Makes a node for the value at `start`, and returns its end. `bracket` is the number of the next bracket.
    #[inline(always)]
    fn value(&mut self, start: usize, bracket: &mut usize, wanted: &Wanted, key: Key) -> usize {
        let (tag, end) = match self.text[start] {
            b'"' => string(self.text, start),
            b'-'..=b'9' => number(self.text, start),
            b't' => (Tag::True, start + 4),
            b'f' => (Tag::False, start + 5),
            b'n' => (Tag::Null, start + 4),
            _ => {
                *bracket = self.container(*bracket, wanted, key);
                return self.brackets[*bracket - 1] as usize + 1;
            }
        };
        self.nodes.push(key.node(tag, start, end, self.nodes.len() + 1));
        end
    }

    /// Takes the number of its opening bracket, and returns that of the bracket after it.
    fn container(&mut self, bracket: usize, wanted: &Wanted, key: Key) -> usize {
        let (number, closing) = (self.nodes.len(), self.partners[bracket] as usize);
        let (start, last) = (self.brackets[bracket] as usize, self.brackets[closing] as usize);
        let is_object = self.text[start] == b'{';
        self.nodes.push(key.node(if is_object { Tag::SkimmedObject } else { Tag::SkimmedArray }, start, last + 1, 0));
        match wanted {
            Wanted::Members(members) if members.is_empty() || !is_object => {}
            Wanted::Members(members) => self.members(start + 1, last, bracket + 1, members),
            Wanted::Each(each) => self.children(start + 1, last, bracket + 1, is_object, each),
            Wanted::Whole => self.index_whole(start, last, key),
        }
        self.nodes[number].next = self.nodes.len() as u32;
        closing + 1
    }

    /// Replaces the last node.
    #[inline(never)]
    fn index_whole(&mut self, start: usize, last: usize, key: Key) {
        let number = self.nodes.len() - 1;
        self.nodes.pop();
        index_into(self.text, start, &mut self.stops, self.nodes).expect("the masks accept only what the index does");
        (self.nodes[number].key_length, self.nodes[number].key_gap) = (key.length, key.gap);
        (self.whole_bytes, self.whole_nodes) =
            (self.whole_bytes + last - start + 64, self.whole_nodes + self.nodes.len() - number);
    }

    #[inline(always)]
    fn past_space(&self, position: usize) -> usize {
        position + usize::from(self.text[position] == b' ')
    }

    #[inline(always)]
    fn children(&mut self, mut position: usize, last: usize, mut bracket: usize, is_object: bool, wanted: &Wanted) {
        while position < last {
            let (mut start, mut key) = (self.past_space(position), Key::default());
            if is_object {
                let colon = next_bit(self.colons, start, last);
                let value = self.past_space(colon + 1);
                (start, key) = (value, Key::new(colon - start - 2, colon, value));
            }
            position = self.value(start, &mut bracket, wanted, key) + 1;
        }
    }

    /// Goes from colon to colon up to the next bracket, and then over that container by its partner.
    #[inline(always)]
    fn members(&mut self, mut position: usize, last: usize, mut bracket: usize, members: &[Member]) {
        let text = self.text;
        loop {
            let (next_bracket, stretch) = (self.brackets[bracket] as usize, bracket);
            while position < next_bracket && bracket == stretch {
                let width = (next_bracket - position).min(56);
                let mut colons = word_at(self.colons, position / 8) >> (position % 8) & ((1 << width) - 1);
                while colons != 0 {
                    let colon = position + colons.trailing_zeros() as usize;
                    let ending = word_at(text, colon.wrapping_sub(8));
                    let is_key = |member: &&Member| match colon < 8 {
                        true => text[..colon].ends_with(&member.key),
                        false => {
                            ending & member.ending_mask == member.ending
                                && (member.key.len() <= 8 || ends_with(text, colon, &member.key))
                        }
                    };
                    if let Some(Member { key, wanted, .. }) = members.iter().find(is_key) {
                        let start = self.past_space(colon + 1);
                        self.value(start, &mut bracket, wanted, Key::new(key.len() - 2, colon, start));
                    }
                    colons &= colons - 1;
                }
                position += width;
            }
            if next_bracket == last {
                return;
            }
            bracket = self.partners[stretch] as usize + 1;
            position = self.brackets[bracket - 1] as usize + 1;
        }
    }
}

#[inline(always)]
fn ends_with(text: &[u8], end: usize, ending: &[u8]) -> bool {
    end.checked_sub(ending.len()).is_some_and(|start| same_bytes(&text[start..end], ending))
}

const ONES: u64 = u64::from_le_bytes([1; 8]);

/// The top bit of the first byte of `word` that is `byte`, and perhaps of later ones.
#[inline(always)]
fn first_of(word: u64, byte: u8) -> u64 {
    (word ^ (ONES * u64::from(byte))).wrapping_sub(ONES) & !word & (ONES * 0x80)
}

#[inline(always)]
fn string(text: &[u8], start: usize) -> (Tag, usize) {
    let (mut position, mut tag) = (start + 1, Tag::String);
    loop {
        // Most strings end within a few words, sooner than a call to search them would start.
        let stops = first_of(word_at(text, position), b'"') | first_of(word_at(text, position), b'\\');
        position += stops.trailing_zeros() as usize / 8;
        if stops == 0 && position > start + 32 {
            position += memchr::memchr2(b'"', b'\\', &text[position..]).unwrap_or_default();
        } else if stops == 0 {
            continue;
        }
        if text[position] == b'"' {
            return (tag, position + 1);
        }
        (position, tag) = (position + 2, Tag::EscapedString);
    }
}

#[inline(always)]
fn number(text: &[u8], start: usize) -> (Tag, usize) {
    let (whole, mut end, mut is_integer) = (start + usize::from(text[start] == b'-'), start + 1, true);
    loop {
        let word = word_at(text, end);
        let ends = first_of(word, b',') | first_of(word | (ONES * 0x20), b'}');
        let inside = (ends & ends.wrapping_neg()).wrapping_sub(1) >> if ends == 0 { 0 } else { 7 };
        // Of the bytes in a number, only digits have this bit.
        is_integer &= !word & (ONES * 0x10) & inside == 0;
        end += ends.trailing_zeros() as usize / 8;
        if ends != 0 {
            let is_integer = is_integer && end - whole <= 18 && (whole == start || text[whole] != b'0');
            return (if is_integer { Tag::Integer } else { Tag::Number }, end);
        }
    }
}
