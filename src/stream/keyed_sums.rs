//! A worker's half of a keyed sum (see `program/analysis/keyed_sum.rs`): it packs items of a key and its amounts.
//!
//! The first number of each key is an item of its own, in its place, since adding it may fail. After that the key's
//! total is a number, and adding more cannot fail. So those wait, and are added in their order by one later item.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::value::packed::{pack, pack_array};
use crate::value::{Demand, Kind, Value, same_bytes};

#[derive(Default)]
pub struct KeyedSums {
    /// An amount whose key comes next.
    amount: Option<Value>,
    /// Each key with the packed amounts that wait, and their positions by key.
    waiting: Vec<(Value, Vec<u8>)>,
    positions: HashTable<u32>,
    hasher: RandomState,
}

/// Packs an item with what it is given.
pub type Keep<'a> = &'a mut dyn FnMut(&dyn Fn(&mut Vec<u8>));

fn text_of(key: &Value) -> &[u8] {
    key.as_plain_bytes().unwrap_or_default()
}

fn keep_item(key: &Value, amounts: impl Fn(&mut Vec<u8>), keep: Keep) {
    keep(&|bytes| {
        pack_array(bytes, |bytes| {
            pack(key, &Demand::WHOLE, bytes);
            amounts(bytes);
        })
    });
}

impl KeyedSums {
    /// Takes an amount, or the key after it.
    #[inline]
    pub fn take(&mut self, value: &mut Value, keep: Keep) {
        let Some(amount) = &self.amount else { return self.amount = Some(value.take()) };
        let pack_amount = |bytes: &mut Vec<u8>| pack(amount, &Demand::WHOLE, bytes);
        match (value.as_bytes(), amount.kind()) {
            (Some(key), Kind::Number | Kind::Null) => {
                let (hash, waiting) = (self.hasher.hash_one(&*key), &mut self.waiting);
                match self.positions.find(hash, |&position| same_bytes(text_of(&waiting[position as usize].0), &key)) {
                    Some(&position) => pack_amount(&mut waiting[position as usize].1),
                    None if amount.is_null() => keep_item(value, pack_amount, keep),
                    None => {
                        let hash_of = |&position: &u32| self.hasher.hash_one(text_of(&waiting[position as usize].0));
                        self.positions.insert_unique(hash, waiting.len() as u32, hash_of);
                        waiting.push((Value::from_utf8(&key), Vec::new()));
                        keep_item(value, pack_amount, keep);
                    }
                }
            }
            // This may change a total to something else, or fail with one in its words.
            _ => {
                let amount = amount.clone();
                self.finish(keep);
                keep_item(value, |bytes| pack(&amount, &Demand::WHOLE, bytes), keep);
            }
        }
        self.amount = None;
    }

    /// Packs all that waits, and starts afresh.
    pub fn finish(&mut self, keep: Keep) {
        self.amount = None;
        self.positions.clear();
        for (key, amounts) in self.waiting.drain(..).filter(|(_, amounts)| !amounts.is_empty()) {
            keep_item(&key, |bytes| bytes.extend_from_slice(&amounts), keep);
        }
    }
}
