//! Builtins that order an array. The `_by` forms get one key per element from the prelude.

use std::cmp::Ordering;

use super::{Builtin, reads, takes};
use crate::value::{Error, Kind, Result, Value};

pub const BUILTINS: &[Builtin] = &[
    takes("sort", 0, |input, _| Ok(sorted(input, None)?.into_iter().map(|(_, element)| element).collect())),
    takes("_sort_by", 1, |input, keys| {
        Ok(sorted(input, keys.first())?.into_iter().map(|(_, element)| element).collect())
    }),
    takes("unique", 0, |input, _| unique(input, None)),
    takes("_unique_by", 1, |input, keys| unique(input, keys.first())),
    takes("_group_by", 1, |input, keys| group(input, &keys[0])),
    reads("min", 0, |input, _| extreme(input, input, Ordering::is_lt)),
    reads("max", 0, |input, _| extreme(input, input, Ordering::is_ge)),
    reads("_min_by", 1, |input, keys| extreme(input, &keys[0], Ordering::is_lt)),
    reads("_max_by", 1, |input, keys| extreme(input, &keys[0], Ordering::is_ge)),
    reads("bsearch", 1, |input, operands| search(input, &operands[0])),
];

/// A key in the form that is quickest to compare, down to the parts of a compound one.
fn comparable(key: Value) -> Value {
    match key {
        Value::Array(parts) => parts.elements.iter().cloned().map(Value::decoded).collect(),
        other => other.decoded(),
    }
}

/// Keys and elements in the order of the keys; equal ones stay in their order.
fn sorted(input: Value, keys: Option<&Value>) -> Result<Vec<(Value, Value)>> {
    let elements = input.into_elements().map_err(|other| match keys {
        Some(keys) => Error::about("{} and {} cannot be sorted, as they are not both arrays", [&other, keys]),
        None => Error::about("{} cannot be sorted, as it is not an array", [&other]),
    })?;
    let mut pairs: Vec<_> = match keys.and_then(Value::elements) {
        Some(keys) => keys.map(comparable).zip(elements).collect(),
        None => elements.into_iter().map(|element| (element.clone().decoded(), element)).collect(),
    };
    pairs.sort_by(|left, right| left.0.sort_order(&right.0));
    Ok(pairs)
}

fn unique(input: Value, keys: Option<&Value>) -> Result<Value> {
    let mut pairs = sorted(input, keys)?;
    pairs.dedup_by(|later, earlier| later.0 == earlier.0);
    Ok(pairs.into_iter().map(|(_, element)| element).collect())
}

fn group(input: Value, keys: &Value) -> Result<Value> {
    let mut pairs = sorted(input, Some(keys))?;
    let groups = pairs.chunk_by_mut(|left, right| left.0 == right.0);
    Ok(groups.map(|group| group.iter_mut().map(|(_, element)| std::mem::take(element)).collect::<Value>()).collect())
}

fn extreme(input: &Value, keys: &Value, wins: fn(Ordering) -> bool) -> Result<Value> {
    let Some((elements, keys)) = input.elements().zip(keys.elements()) else {
        return Err(Error::about("{} and {} cannot be iterated over", [input, keys]));
    };
    let best = keys
        .map(Value::decoded)
        .zip(elements)
        .reduce(|best, next| if wins(next.0.compare(&best.0)) { next } else { best });
    Ok(best.map(|(_, element)| element).unwrap_or_default())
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
