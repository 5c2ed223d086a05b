//! A path of keys that a program reads in every message, such as `.a.b.c`, made ready for that.

use std::cell::Cell;

use super::document::Document;

/// After this many members, an object is taken to be wide.
const MOST_STEPS: usize = 64;

/// A key that is looked for in many objects.
#[derive(Clone)]
pub struct Name {
    pub bytes: Box<[u8]>,
    /// Its first eight bytes and its last, and a mask of those that count. They are all of most names.
    first: u64,
    last: u64,
    counted: u64,
}

impl Name {
    pub fn new(name: &str) -> Name {
        let word = |bytes: &[u8]| bytes.iter().take(8).rfold(0, |word, &byte| word << 8 | u64::from(byte));
        let (bytes, counted) = (name.as_bytes(), word(&[u8::MAX; 8][..name.len().min(8)]));
        Name { bytes: bytes.into(), first: word(bytes), last: word(&bytes[bytes.len().saturating_sub(8)..]), counted }
    }

    /// Whether `text`, which has padding after it, starts with this.
    #[inline(always)]
    fn starts(&self, text: &[u8]) -> bool {
        let word = |text: &[u8]| text.first_chunk().map(|bytes| u64::from_le_bytes(*bytes));
        let length = self.bytes.len();
        let has_rest =
            || text.get(length - 8..).and_then(word) == Some(self.last) && (length <= 16 || self.starts_long(text));
        word(text).is_some_and(|first| first & self.counted == self.first) && (length <= 8 || has_rest())
    }

    #[cold]
    fn starts_long(&self, text: &[u8]) -> bool {
        text.starts_with(&self.bytes)
    }
}

#[derive(Default)]
pub struct Fields {
    pub names: Vec<Name>,
    shortcut: Cell<Shortcut>,
}

/// Where the names last led. In messages that are alike they lead as far again, and the places of the two nodes
/// show whether they do: a place stands for all the keys from the top of a message, and lies under no other such.
#[derive(Clone, Copy, Default)]
struct Shortcut {
    numbering: u64,
    /// In nodes. Zero until there is a shortcut.
    distance: u32,
    from: u8,
    to: u8,
}

impl FromIterator<Name> for Fields {
    fn from_iter<I: IntoIterator<Item = Name>>(names: I) -> Fields {
        Fields { names: names.into_iter().collect(), ..Fields::default() }
    }
}

impl Document {
    /// [`Document::descendant`], by the shortcut if that holds.
    #[inline(always)]
    pub(super) fn follow(&self, start: u32, fields: &Fields) -> Option<u32> {
        let (Shortcut { numbering, distance, from, to }, own) = (fields.shortcut.get(), self.node(start));
        let end = start + distance;
        if distance != 0
            && numbering == self.numbering
            && own.place == from
            && end < own.next
            && self.node(end).place == to
        {
            return Some(end);
        }
        self.follow_afresh(start, fields)
    }

    #[inline(never)]
    fn follow_afresh(&self, start: u32, fields: &Fields) -> Option<u32> {
        let end = self.descendant(start, &fields.names)?;
        if self.numbering != 0
            && let [from @ (1..), to @ (1..)] = [start, end].map(|node| self.node(node).place)
        {
            fields.shortcut.set(Shortcut { numbering: self.numbering, distance: end - start, from, to });
        }
        Some(end)
    }

    /// The node that `names` lead to, through objects.
    #[inline]
    pub fn descendant(&self, mut node: u32, mut names: &[Name]) -> Option<u32> {
        let mut steps_left = if self.has_plain_keys { MOST_STEPS } else { 0 };
        while let [name, rest @ ..] = names {
            let (object, mut member) = (self.nodes.get(node as usize).filter(|node| node.tag.is_object())?, node + 1);
            loop {
                if member >= object.next {
                    return None;
                } else if steps_left == 0 {
                    return self.any_descendant(node, names);
                }
                let own = self.nodes.get(member as usize)?;
                if usize::from(own.key_length) == name.bytes.len() {
                    let start = own.start as usize - usize::from(own.key_gap) - name.bytes.len();
                    if name.starts(self.buffer.get(start..)?) {
                        break;
                    }
                }
                (member, steps_left) = (own.next, steps_left - 1);
            }
            (node, names) = (member, rest);
        }
        Some(node)
    }

    /// The same where keys may be repeated or escaped, and objects wide.
    #[inline(never)]
    fn any_descendant(&self, start: u32, names: &[Name]) -> Option<u32> {
        let child = |node, name: &Name| self.node(node).tag.is_object().then(|| self.member(node, &name.bytes))?;
        names.iter().try_fold(start, child)
    }
}
