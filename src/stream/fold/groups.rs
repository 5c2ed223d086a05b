//! `group_by`, where only totals of each group are wanted.
//!
//! Groups are found by hashing until they fill their share of the memory. The entries of any later group are
//! sorted by its key instead, which can spill, and are added up when the group is reached.

use std::hash::BuildHasher;
use std::io;
use std::ops::Range;
use std::rc::Rc;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::accumulator::{Accumulator, Combiners};
use super::sorter::{Merge, Resources, Sorter, told_apart};
use super::steps::parts_of;
use super::stores::StoreTable;
use crate::program::{Keep, Runs};
use crate::stream::records::{Mark, Records};
use crate::value::Value;
use crate::value::packed::unpack;

/// About what one total of one group takes, with a small value in it.
const BYTES_PER_TOTAL: usize = 192;

pub struct Groups {
    /// The numbers of the totals that each group has. Others among them stay empty.
    totals: Range<usize>,
    table: HashTable<u32>,
    hasher: RandomState,
    keys: Records,
    accumulators: Vec<Accumulator>,
    size: usize,
    /// The groups of the worker whose entries are being read: the number of each here, or else its key.
    local: Vec<Result<usize, Vec<u8>>>,
    overflow: Sorter,
    started: u64,
}

fn new_accumulators(totals: &Range<usize>, combiners: &Combiners) -> impl Iterator<Item = Accumulator> {
    totals.clone().map(|total| Accumulator::new(total, combiners, false))
}

fn results(
    totals: &Range<usize>,
    group: impl Iterator<Item = Accumulator>,
    combiners: &Combiners,
) -> io::Result<Value> {
    let each = totals.clone().zip(group).map(|(total, accumulator)| accumulator.finish(total, combiners, None));
    [Ok(totals.start.into())].into_iter().chain(each).collect()
}

impl Groups {
    pub fn new(totals: Range<usize>, combiners: &Combiners) -> Groups {
        let overflow = Sorter::new(
            Runs::Kept,
            Keep::All,
            Resources { sharers: 2 * combiners.resources.sharers, ..combiners.resources.clone() },
        );
        let (table, hasher, keys, accumulators, local) = Default::default();
        Groups { totals, table, hasher, keys, accumulators, size: 0, local, overflow, started: 0 }
    }

    /// Takes an entry of the total that makes the groups.
    pub fn start(&mut self, local: usize, mut entry: &[u8], combiners: &Combiners) -> io::Result<()> {
        self.started += 1;
        let apart = (!unpack(&mut entry).is_truthy()).then(|| told_apart(entry, self.started));
        let entry = apart.as_deref().unwrap_or(entry);
        let hash = self.hasher.hash_one(entry);
        let group = match self.table.find(hash, |&group| self.keys.get(group as usize) == entry) {
            Some(&group) => Ok(group as usize),
            None if !combiners.resources.is_exceeded_by(2 * self.size) && self.keys.count() < u32::MAX as usize => {
                let (group, keys) = (self.keys.count(), &mut self.keys);
                keys.push(entry, Mark::Truthy);
                self.table.insert_unique(hash, group as u32, |&group| self.hasher.hash_one(keys.get(group as usize)));
                self.accumulators.extend(new_accumulators(&self.totals, combiners));
                self.size += 2 * entry.len() + 64 + BYTES_PER_TOTAL * self.totals.len();
                Ok(group)
            }
            // A group may have no totals, and must still be there.
            None => self.overflow.push(entry, true, b"").map(|()| Err(entry.to_vec()))?,
        };
        self.local.truncate(local);
        self.local.push(group);
        Ok(())
    }

    /// Takes an entry of one of the totals of a group.
    #[inline]
    pub fn add(&mut self, entry: &[u8], combiners: &Combiners) -> io::Result<()> {
        let (total, local, rest) = parts_of(entry);
        match &self.local[local] {
            Ok(group) => {
                self.accumulators[group * self.totals.len() + total - self.totals.start].add(total, rest, combiners)
            }
            Err(key) => self.overflow.push(key, true, entry),
        }
    }

    pub fn finish(self, combiners: &Rc<Combiners>, stores: &StoreTable) -> io::Result<Value> {
        let Groups { totals, keys, accumulators, overflow, .. } = self;
        let mut accumulators = accumulators.into_iter();
        let mut held = Vec::with_capacity(keys.count());
        for group in 0..keys.count() {
            held.push((group, results(&totals, accumulators.by_ref().take(totals.len()), combiners)?));
        }
        held.sort_unstable_by(|(left, _), (right, _)| keys.get(*left).cmp(keys.get(*right)));
        let (shared, overflow) = (Rc::new((held, keys, totals, combiners.clone())), overflow.finish());
        Ok(stores.add_items(move || {
            let (shared, mut merge, mut position) = (shared.clone(), Merge::new(overflow.clone())?, 0);
            Ok(move || {
                let (held, keys, totals, combiners) = &*shared;
                match (held.get(position), merge.peek()) {
                    (Some((group, results)), spilled) if spilled.is_none_or(|(key, _)| keys.get(*group) < key) => {
                        position += 1;
                        Ok(Some(results.clone()))
                    }
                    (_, None) => Ok(None),
                    _ => {
                        let mut group = Vec::from_iter(new_accumulators(totals, combiners));
                        merge.for_each_of_next_key(|entry| match parts_of(entry) {
                            _ if entry.is_empty() => Ok(()),
                            (total, _, rest) => group[total - totals.start].add(total, rest, combiners),
                        })?;
                        results(totals, group.into_iter(), combiners).map(Some)
                    }
                }
            })
        }))
    }
}
