//! The places at which the messages so far have had a value. All the elements of an array share one.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use foldhash::{HashMap, HashSet};

use crate::value::Demand;

/// The position in the list of the place of a whole message.
pub const TOP: usize = 0;

pub struct Place {
    /// The place of the container, and which bracket closes that.
    pub parent: usize,
    pub closer: u8,
    pub depth: usize,
    /// `None` if the value needs no node.
    pub demand: Option<Demand>,
    /// For [`Node::place`](crate::value::document::Node::place). Only so many fit.
    pub number: u8,
    /// Whether the containers here differ too much for their gaps to be worth learning.
    pub is_irregular: bool,
    /// The members that have come right after this one.
    followers: Vec<usize>,
}

/// The place of the container and the key, which is `None` in an array.
type Address = (usize, Option<Box<[u8]>>);

#[derive(Default)]
pub struct Places {
    pub list: Vec<Place>,
    positions: HashMap<Address, usize>,
    /// Whether some object could come back to a key that it has had, going by the orders that have been seen.
    pub may_repeat_keys: bool,
    /// Tells these places' numbers from those of any others, and the last number that has been given.
    pub numbering: u64,
    last_number: u8,
}

impl Places {
    pub fn new(demand: &Demand) -> Places {
        static NUMBERINGS: AtomicU64 = AtomicU64::new(1);
        let (demand, numbering) = (Some(demand.clone()), NUMBERINGS.fetch_add(1, Relaxed));
        let top =
            Place { parent: TOP, closer: 0, depth: 0, demand, number: 1, is_irregular: false, followers: Vec::new() };
        Places { list: vec![top], positions: HashMap::default(), may_repeat_keys: false, numbering, last_number: 1 }
    }

    pub fn child(&mut self, parent: usize, key: Option<&[u8]>) -> usize {
        *self.positions.entry((parent, key.map(Box::from))).or_insert_with(|| {
            let demand = self.list[parent].demand.as_ref().and_then(|demand| demand.of_child(key)).cloned();
            let (closer, depth) = (if key.is_some() { b'}' } else { b']' }, self.list[parent].depth + 1);
            let number = self.last_number.checked_add(1).filter(|_| demand.is_some()).unwrap_or(0);
            self.last_number = self.last_number.max(number);
            self.list.push(Place { parent, closer, depth, demand, number, is_irregular: false, followers: Vec::new() });
            self.list.len() - 1
        })
    }

    /// Notes that one member has come right after another.
    pub fn note_order(&mut self, earlier: usize, later: usize) {
        if self.may_repeat_keys || self.list[earlier].followers.contains(&later) {
            return;
        }
        self.list[earlier].followers.push(later);
        let (mut pending, mut seen) = (vec![later], HashSet::default());
        while let Some(place) = pending.pop() {
            self.may_repeat_keys |= place == earlier;
            pending.extend(self.list[place].followers.iter().filter(|&&follower| seen.insert(follower)));
        }
    }
}
