//! A worker's half of a fold: each element through the steps, and what may count packed into entries.
//!
//! An entry is the number of its total, the number of its group within this run of elements, and then:
//!
//! | Combiner | Holds |
//! |---|---|
//! | any | A packed error |
//! | `Count` | How many values there were |
//! | `Extreme` | A packed key and a packed value |
//! | `Sort` | Whether the key equals itself, the key as a field, and a packed value |
//! | `Groups` | Whether the key equals itself, and the key of the next group |
//! | `Sum` | Packed values in a row |
//! | `Text` | Elements as they are written, each after a comma |
//! | the others | A packed value |

use std::convert::Infallible;
use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::program::{Code, Combiner, Flow, Fold, Keep, Reduction, Runs, Runtime, Stop, lend};
use crate::stream::keyed_sums::KeyedSums;
use crate::stream::outcome::Culprit;
use crate::stream::records::{Mark, Records, put_field};
use crate::value::packed::pack;
use crate::value::print::{self, Style};
use crate::value::{Cause, Demand, Error, Value, same_bytes};

/// A sort that keeps no more than this is thinned out by each worker.
const MOST_THINNED: usize = 256;

pub struct Stepper {
    plan: Plan,
    gathering: Gathering,
}

struct Plan {
    fold: Arc<Fold>,
    steps: Vec<Option<Code>>,
    keys: Vec<Option<Code>>,
    /// The totals that take the values of each, and last those that take the elements.
    children: Vec<Vec<usize>>,
    style: Style,
}

#[derive(Default)]
struct Gathering {
    /// By total and then by group.
    locals: Vec<Vec<Local>>,
    /// By total, for those that make groups.
    groups: Vec<(HashTable<u32>, Records)>,
    hasher: RandomState,
    key: Vec<u8>,
    /// The elements since the last [`Stepper::finish`], and the first of them that failed.
    elements: usize,
    culprit: Option<Culprit>,
    is_cancelled: bool,
}

/// What a worker remembers of one total, so as to pack less.
#[derive(Default)]
struct Local {
    count: usize,
    is_done: bool,
    /// The best key and value so far.
    best: Option<(Value, Value)>,
    /// The keys that would be kept so far, best first.
    best_keys: Vec<Vec<u8>>,
    /// What has been gathered for one entry of a text or a sum.
    bytes: Vec<u8>,
    sums: Option<Box<KeyedSums>>,
}

#[inline(always)]
fn entry(total: usize, group: usize, entries: &mut Records, write: impl FnOnce(&mut Vec<u8>)) {
    entries.bytes.extend_from_slice(&(total as u64 | (group as u64) << 32).to_le_bytes());
    write(&mut entries.bytes);
    entries.close(Mark::Truthy);
}

/// The total, the group and the rest of an entry.
#[inline(always)]
pub fn parts_of(entry: &[u8]) -> (usize, usize, &[u8]) {
    let (head, rest) = entry.split_first_chunk().map_or((0, entry), |(head, rest)| (u64::from_le_bytes(*head), rest));
    (head as u32 as usize, (head >> 32) as usize, rest)
}

impl Stepper {
    pub fn new(fold: Arc<Fold>, style: Style, runtime: &Rc<Runtime>) -> Stepper {
        let (totals, count) = (&fold.totals, fold.totals.len());
        let steps = totals.iter().map(|total| total.steps.as_ref().map(|steps| steps.plan(runtime))).collect();
        let keys = totals.iter().map(|total| total.key.as_ref().map(|key| key.plan(runtime))).collect();
        let mut children = vec![Vec::new(); count + 1];
        totals.iter().enumerate().for_each(|(number, total)| children[total.parent.unwrap_or(count)].push(number));
        let (locals, groups) = (0..count).map(|_| Default::default()).unzip();
        Stepper {
            plan: Plan { fold, steps, keys, children, style },
            gathering: Gathering { locals, groups, ..Gathering::default() },
        }
    }

    #[inline]
    pub fn add(&mut self, element: &mut Value, entries: &mut Records) {
        self.plan.hand_on(self.plan.steps.len(), element, 0, &mut self.gathering, entries);
        self.gathering.elements += 1;
    }

    pub fn add_elements(&mut self, array: &Value, entries: &mut Records) {
        let Some(mut elements) = array.elements() else { return };
        let Ok(()) = elements.try_each(|element| {
            self.add(element, entries);
            Ok::<(), Infallible>(())
        });
    }

    /// Whether an element has failed since the last [`Stepper::finish`].
    pub fn has_failed(&self) -> bool {
        self.gathering.culprit.is_some()
    }

    pub fn is_cancelled(&self) -> bool {
        self.gathering.is_cancelled
    }

    /// Whether the first total will take no more, which only an error brings about in a map.
    pub fn is_first_done(&self) -> bool {
        self.gathering.locals.iter().flatten().next().is_some_and(|local| local.is_done)
    }

    /// Packs what has been held back, and starts afresh.
    pub fn finish(&mut self, entries: &mut Records) -> Option<Culprit> {
        for (number, (total, locals)) in self.plan.fold.totals.iter().zip(&mut self.gathering.locals).enumerate() {
            for (group, local) in locals.drain(..).enumerate().filter(|(_, local)| local.count > 0) {
                match (&total.combiner, local.best) {
                    _ if let Some(mut sums) = local.sums => {
                        sums.finish(&mut |pack| entry(number, group, entries, pack))
                    }
                    (Combiner::Count, _) => {
                        entry(number, group, entries, |bytes| pack(&local.count.into(), &Demand::WHOLE, bytes))
                    }
                    (Combiner::Text { .. } | Combiner::Sum(_), _) if !local.bytes.is_empty() => {
                        entry(number, group, entries, |bytes| bytes.extend_from_slice(&local.bytes))
                    }
                    (combiner, Some((key, value))) => entry(number, group, entries, |bytes| {
                        if matches!(combiner, Combiner::Extreme { .. }) {
                            pack(&key, &Demand::WHOLE, bytes);
                        }
                        pack(&value, &total.demand, bytes);
                    }),
                    _ => {}
                }
            }
        }
        for (table, keys) in &mut self.gathering.groups {
            table.clear();
            keys.truncate(0);
        }
        self.gathering.elements = 0;
        self.gathering.culprit.take()
    }
}

impl Gathering {
    #[inline(always)]
    fn local(&mut self, total: usize, group: usize) -> &mut Local {
        let locals = &mut self.locals[total];
        if locals.len() <= group {
            locals.resize_with(group + 1, Local::default);
        }
        &mut locals[group]
    }

    #[cold]
    fn fail(&mut self, total: usize, group: usize, error: Error, entries: &mut Records) {
        self.local(total, group).is_done = true;
        self.culprit.get_or_insert(Culprit { position: self.elements, site: error.site() });
        self.is_cancelled |= matches!(error.cause(), Cause::Cancelled);
        entry(total, group, entries, |bytes| pack(&Value::Raised(Rc::new(error)), &Demand::WHOLE, bytes));
    }
}

impl Plan {
    #[inline(always)]
    fn hand_on(
        &self,
        parent: usize,
        value: &mut Value,
        group: usize,
        gathering: &mut Gathering,
        entries: &mut Records,
    ) {
        if let Some((&last, others)) = self.children[parent].split_last() {
            for &child in others {
                if !gathering.local(child, group).is_done {
                    self.give(child, &mut value.clone(), group, gathering, entries);
                }
            }
            if !gathering.local(last, group).is_done {
                self.give(last, value, group, gathering, entries);
            }
        }
    }

    fn give(&self, total: usize, input: &mut Value, group: usize, gathering: &mut Gathering, entries: &mut Records) {
        let flow = match &self.steps[total] {
            Some(steps) => steps.run(input, &mut |value| self.take(total, value, group, gathering, entries)),
            None => self.take(total, input, group, gathering, entries),
        };
        if let Err(Stop::Error(error)) = flow {
            gathering.fail(total, group, error, entries);
        }
    }

    #[inline(always)]
    fn key(&self, total: usize, value: &Value) -> Flow<Value> {
        match &self.keys[total] {
            Some(key) => key.only(&mut value.clone()),
            None => Ok(value.clone()),
        }
    }

    /// Leaves the sort key in `buffer`, and returns whether it equals itself.
    #[inline(always)]
    fn sort_key(&self, total: usize, value: &Value, buffer: &mut Vec<u8>) -> Flow<bool> {
        buffer.clear();
        lend(self.key(total, value), |key| Ok(key.write_sort_key(buffer)))
    }

    #[inline(always)]
    fn take(
        &self,
        number: usize,
        value: &mut Value,
        group: usize,
        gathering: &mut Gathering,
        entries: &mut Records,
    ) -> Flow {
        let (total, local) = (&self.fold.totals[number], &mut gathering.locals[number][group]);
        local.count += 1;
        match total.combiner {
            Combiner::Map => self.hand_on(number, value, group, gathering, entries),
            Combiner::Count => {}
            Combiner::Extreme { is_greatest } => lend(self.key(number, value), |key| {
                if local.best.as_ref().is_none_or(|(best, _)| key.beats(best, is_greatest)) {
                    local.best = Some((key.take(), value.take()));
                }
                Ok(())
            })?,
            Combiner::Window(Keep::Last(1)) => local.best = Some((Value::Null, value.take())),
            Combiner::Text { depth } => print::write_element(value, self.style, depth, &mut local.bytes)?,
            Combiner::Reduce(Reduction { is_keyed_sum: true, .. }) => {
                local.sums.get_or_insert_default().take(value, &mut |pack| entry(number, group, entries, pack))
            }
            Combiner::Sum(_) => pack(value, &total.demand, &mut local.bytes),
            Combiner::Sort { runs, keep } => {
                let equals_itself = self.sort_key(number, value, &mut gathering.key)?;
                if runs != Runs::Kept || may_be_kept(&gathering.key, keep, &mut local.best_keys) {
                    entry(number, group, entries, |bytes| {
                        pack(&equals_itself.into(), &Demand::WHOLE, bytes);
                        put_field(&gathering.key, bytes);
                        pack(value, &total.demand, bytes);
                    });
                }
            }
            Combiner::Groups => {
                let equals_itself = self.sort_key(number, value, &mut gathering.key)?;
                let (Gathering { key, hasher, .. }, (table, keys)) = (&*gathering, &gathering.groups[number]);
                let hash = hasher.hash_one(&key[..]);
                let found =
                    table.find(hash, |&group| same_bytes(keys.get(group as usize), key)).map(|&group| group as usize);
                let group = found.unwrap_or_else(|| gathering.start_group(number, hash, equals_itself, entries));
                self.hand_on(number, value, group, gathering, entries);
            }
            Combiner::Window(Keep::First(most)) if local.count >= most => {
                local.is_done = true;
                entry(number, group, entries, |bytes| pack(value, &total.demand, bytes));
                return Err(Stop::Break);
            }
            _ => entry(number, group, entries, |bytes| pack(value, &total.demand, bytes)),
        }
        Ok(())
    }
}

impl Gathering {
    fn start_group(&mut self, total: usize, hash: u64, equals_itself: bool, entries: &mut Records) -> usize {
        let (table, keys) = &mut self.groups[total];
        let group = keys.count();
        keys.push(&self.key, Mark::Truthy);
        if equals_itself {
            table.insert_unique(hash, group as u32, |&group| self.hasher.hash_one(keys.get(group as usize)));
        }
        entry(total, group, entries, |bytes| {
            pack(&equals_itself.into(), &Demand::WHOLE, bytes);
            bytes.extend_from_slice(&self.key);
        });
        group
    }
}

/// Whether fewer than are kept have had a better key so far. Of equal keys, the earlier sorts first.
#[inline]
fn may_be_kept(key: &[u8], keep: Keep, best_keys: &mut Vec<Vec<u8>>) -> bool {
    let (Keep::First(most @ ..=MOST_THINNED) | Keep::Last(most @ ..=MOST_THINNED)) = keep else { return true };
    let is_better = |other: &Vec<u8>| if keep == Keep::First(most) { **other <= *key } else { **other > *key };
    if best_keys.len() == most && best_keys.last().is_none_or(is_better) {
        return false;
    }
    best_keys.insert(best_keys.partition_point(is_better), key.to_vec());
    best_keys.truncate(most);
    true
}
