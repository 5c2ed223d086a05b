//! The names of a schema's properties, or the strings of an `enum`, ready to be looked up for every message.

use crate::value::same_bytes;

const SLOTS: usize = 64;

pub struct Words {
    /// Each with the position of the one before it in its slot.
    list: Vec<(Box<[u8]>, Option<u32>)>,
    /// The position of the last word in each slot. Most hold one at most, which leaves no branch to guess.
    slots: [Option<u32>; SLOTS],
}

#[inline(always)]
fn slot_of(word: &[u8]) -> usize {
    let ends = word.first().zip(word.last()).map_or(0, |(&first, &last)| 5 * usize::from(first) + usize::from(last));
    (ends + 9 * word.len()) % SLOTS
}

impl Words {
    pub fn push(&mut self, word: &str) {
        let before = self.slots[slot_of(word.as_bytes())].replace(self.list.len() as u32);
        self.list.push((word.as_bytes().into(), before));
    }

    #[inline(always)]
    pub fn position(&self, word: &[u8]) -> Option<usize> {
        let mut position = self.slots[slot_of(word)]? as usize;
        while !same_bytes(&self.list[position].0, word) {
            position = self.list[position].1? as usize;
        }
        Some(position)
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.list.iter().map(|(word, _)| &**word)
    }
}

impl Default for Words {
    fn default() -> Words {
        Words { list: Vec::new(), slots: [None; SLOTS] }
    }
}

impl<'a> FromIterator<&'a str> for Words {
    fn from_iter<I: IntoIterator<Item = &'a str>>(words: I) -> Words {
        let mut all = Words::default();
        words.into_iter().for_each(|word| all.push(word));
        all
    }
}
