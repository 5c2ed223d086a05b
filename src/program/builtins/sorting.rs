//! Builtins that order an array. The `_by` forms get one key per element from the prelude.

use std::cmp::{Ordering, Reverse};
use std::hash::BuildHasher;

use super::{Builtin, reads, takes};
use crate::value::{Elements, Error, Kind, Result, Value, budget};

pub const BUILTINS: &[Builtin] = &[
    takes("sort", 0, |input, _| sort(input, None)),
    takes("_sort_by", 1, |input, keys| sort(input, keys.first())),
    takes("unique", 0, |input, _| unique(input, None)),
    takes("_unique_by", 1, |input, keys| unique(input, keys.first())),
    takes("_group_by", 1, |input, keys| group(input, &keys[0])),
    takes("_count_keys", 0, |keys, _| count(keys)),
    reads("_order", 2, |_, pair| budget::interruptible(|| Value::Integer(pair[0].compare(&pair[1]) as i64))),
    reads("min", 0, |input, _| budget::interruptible(|| extreme(input, input, false))?),
    reads("max", 0, |input, _| budget::interruptible(|| extreme(input, input, true))?),
    reads("_min_by", 1, |input, keys| budget::interruptible(|| extreme(input, &keys[0], false))?),
    reads("_max_by", 1, |input, keys| budget::interruptible(|| extreme(input, &keys[0], true))?),
    reads("bsearch", 1, |input, operands| budget::interruptible(|| search(input, &operands[0]))?),
];

/// An element's place in its array, and the start of its key: see [`Value::sort_prefix`].
#[derive(Clone, Copy)]
struct Rank {
    prefix: u128,
    /// Whether the prefix is all of the key, so that equal prefixes mean equal keys.
    is_exact: bool,
    position: usize,
}

impl Rank {
    #[inline(always)]
    fn order(&self, other: &Rank, break_tie: impl FnOnce() -> Ordering) -> Ordering {
        self.prefix
            .cmp(&other.prefix)
            .then_with(|| if self.is_exact && other.is_exact { Ordering::Equal } else { break_tie() })
    }
}

fn rank((position, key): (usize, &Value)) -> Rank {
    let (prefix, is_exact) = key.sort_prefix();
    Rank { prefix, is_exact, position }
}

/// An array with its ranks in sorted order. The sort is stable. Without `keys`, each element is its own key.
struct Sorted {
    elements: Vec<Value>,
    keys: Option<Vec<Value>>,
    ranks: Vec<Rank>,
}

impl Sorted {
    fn new(input: Value, keys: Option<&Value>) -> Result<Sorted> {
        input.claim(2 * size_of::<Rank>() + 3 * size_of::<Value>())?;
        let elements = input.into_elements().map_err(|other| match keys {
            Some(keys) => Error::about("{} and {} cannot be sorted, as they are not both arrays", [&other, keys]),
            None => Error::about("{} cannot be sorted, as it is not an array", [&other]),
        })?;
        let keys = keys.and_then(Value::elements).map(Elements::into_vec);
        let by = keys.as_ref().unwrap_or(&elements);
        let ranks = budget::interruptible(|| {
            let mut ranks = Vec::from_iter(by.iter().enumerate().map(rank));
            let order =
                |left: &Rank, right: &Rank| left.order(right, || by[left.position].sort_order(&by[right.position]));
            match budget::is_timed() {
                true => ranks.sort_by(|left, right| {
                    budget::step_or_unwind();
                    order(left, right)
                }),
                false => ranks.sort_by(order),
            }
            ranks
        })?;
        Ok(Sorted { elements, keys, ranks })
    }

    /// An array of what `make` makes of each run of equal keys.
    fn map_runs(mut self, make: impl Fn(&[Rank], &mut [Value]) -> Value) -> Result<Value> {
        let by = self.keys.as_ref().unwrap_or(&self.elements);
        let runs = self.ranks.chunk_by(|left, right| {
            left.order(right, || by[left.position].compare_exactly(&by[right.position])).is_eq()
        });
        let runs = budget::interruptible(|| Vec::from_iter(runs))?;
        budget::claim(runs.len() * size_of::<[Value; 6]>())?;
        Ok(runs.into_iter().map(|run| make(run, &mut self.elements)).collect())
    }
}

fn in_order(ranks: &[Rank], elements: &mut [Value]) -> Value {
    ranks.iter().map(|rank| std::mem::take(&mut elements[rank.position])).collect()
}

fn sort(input: Value, keys: Option<&Value>) -> Result<Value> {
    Sorted::new(input, keys).map(|mut sorted| in_order(&sorted.ranks, &mut sorted.elements))
}

fn unique(input: Value, keys: Option<&Value>) -> Result<Value> {
    Sorted::new(input, keys)?.map_runs(|run, elements| std::mem::take(&mut elements[run[0].position]))
}

fn group(input: Value, keys: &Value) -> Result<Value> {
    Sorted::new(input, Some(keys))?.map_runs(in_order)
}

/// `count_by`, given the keys. Most scalars are tallied in a hash map, so that only the distinct keys are sorted.
fn count(keys: Value) -> Result<Value> {
    let (mut tallies, mut known) = (Vec::<(Value, usize)>::new(), foldhash::HashMap::default());
    for key in keys.iterate()? {
        budget::step()?;
        let (prefix, is_exact) = key.sort_prefix();
        let hash =
            key.as_bytes().filter(|_| !is_exact).map(|text| foldhash::fast::FixedState::default().hash_one(&*text));
        // Keys that merely share a hash are tallied apart, like containers, and the sort below brings equal ones together.
        match (is_exact || hash.is_some()).then(|| *known.entry((prefix, hash)).or_insert(tallies.len())) {
            Some(position)
                if let Some((first, count)) = tallies.get_mut(position)
                    && (is_exact || *first == key) =>
            {
                *count += 1
            }
            _ => {
                // Room for as many again, and for the record that each becomes.
                if tallies.len().is_power_of_two() {
                    budget::claim(2 * tallies.len() * size_of::<[Value; 12]>())?;
                }
                tallies.push((key, 1));
            }
        }
    }
    budget::interruptible(|| {
        tallies.sort_by(|(left, _), (right, _)| {
            budget::step_or_unwind();
            left.sort_order(right)
        });
        let runs = tallies.chunk_by(|(left, _), (right, _)| left.compare_exactly(right).is_eq());
        let mut totals = Vec::from_iter(runs.map(|run| (&run[0].0, run.iter().map(|(_, count)| count).sum::<usize>())));
        totals.sort_by_key(|&(_, count)| Reverse(count));
        totals.into_iter().map(|(key, count)| Value::record([("key", key.clone()), ("count", count.into())])).collect()
    })
}

fn extreme(input: &Value, keys: &Value, is_greatest: bool) -> Result<Value> {
    let Some(mut each_key) = keys.elements().filter(|_| input.kind() == Kind::Array) else {
        return Err(Error::about("{} and {} cannot be iterated over", [input, keys]));
    };
    let (mut best, mut position) = (None::<(i64, Value)>, 0);
    each_key.try_each(|key| {
        budget::step_or_unwind();
        match &mut best {
            Some((_, best)) if !key.beats(best, is_greatest) => {}
            best => *best = Some((position, key.take())),
        }
        position += 1;
        Ok::<_, Error>(())
    })?;
    Ok(best.and_then(|(position, _)| input.at(position)).unwrap_or_default())
}

/// The position of `target`, or -1 less the position at which it would be inserted.
fn search(input: &Value, target: &Value) -> Result<Value> {
    if input.kind() != Kind::Array {
        return Err(Error::about("{} cannot be searched from", [input]));
    }
    let (mut start, mut end) = (0, input.count().unwrap_or_default() as i64);
    while start < end {
        let middle = start.midpoint(end);
        match target.compare(&input.at(middle).unwrap_or_default()) {
            Ordering::Equal => return Ok(Value::Integer(middle)),
            Ordering::Less => end = middle,
            Ordering::Greater => start = middle + 1,
        }
    }
    Ok(Value::Integer(-1 - start))
}
