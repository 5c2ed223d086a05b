//! The most common strings at one path, in a fixed amount of memory.

use std::cmp::Reverse;

/// How many different strings are counted.
const MOST: usize = 16;
/// How many bytes of a string are kept. Longer ones that agree that far count as one.
const LONGEST: usize = 40;

/// Each chunk counts the first few strings that it meets, and merging keeps the most frequent. A common string is
/// nearly always among a chunk's first, but the counts are only lower bounds once any has been left out.
#[derive(Clone, Default)]
pub struct Common(Vec<Counted>);

#[derive(Clone)]
pub struct Counted {
    pub start: Box<str>,
    pub is_cut: bool,
    pub count: u64,
}

impl Common {
    #[inline]
    pub(super) fn add(&mut self, text: &str) {
        let (start, is_cut) = (&text[..text.floor_char_boundary(LONGEST)], text.len() > LONGEST);
        if let Some(known) = self.find(start, is_cut) {
            known.count += 1;
        } else if self.0.len() < MOST {
            self.0.push(Counted { start: start.into(), is_cut, count: 1 });
        }
    }

    #[inline]
    fn find(&mut self, start: &str, is_cut: bool) -> Option<&mut Counted> {
        self.0.iter_mut().find(|known| *known.start == *start && known.is_cut == is_cut)
    }

    pub(super) fn merge(&mut self, later: Common) {
        for counted in later.0 {
            match self.find(&counted.start, counted.is_cut) {
                Some(known) => known.count += counted.count,
                None => self.0.push(counted),
            }
        }
        self.0.sort_by_key(|counted| Reverse(counted.count));
        self.0.truncate(MOST);
        self.0.shrink_to(MOST);
    }

    pub fn most_frequent_first(&self) -> Vec<&Counted> {
        let mut all = Vec::from_iter(&self.0);
        all.sort_by_key(|counted| Reverse(counted.count));
        all
    }
}
