//! Builtins on arrays and objects.

use super::{Builtin, Values, mathematics, reads, strings, takes, yields};
use crate::value::{
    Arithmetic, Array, Error, Kind, Members, Object, Result, Value, budget, count_characters, descend, find_part,
};

pub const BUILTINS: &[Builtin] = &[
    reads("length", 0, |input, _| length(input)),
    reads("has", 1, |input, operands| has(input, &operands[0])),
    reads("keys", 0, |input, _| keys(input)),
    reads("keys_unsorted", 0, |input, _| keys_in_order(input).map(Value::from)),
    reads("to_entries", 0, |input, _| {
        input.claim(size_of::<[Value; 12]>())?;
        Ok(entries(input)?.map(entry).collect())
    }),
    yields("_entries", 0, |_, input, _| Ok(Box::new(entries(input)?.map(entry).map(Ok)) as Values)),
    reads("from_entries", 0, |input, _| from_entries(input)),
    reads("add", 0, |input, _| add(input)),
    reads("contains", 1, |input, operands| contains(input, &operands[0])),
    reads("indices", 1, |input, operands| indices(input, &operands[0])),
    reads("flatten", 1, |input, operands| flatten(input, &operands[0])),
    takes("reverse", 0, |input, _| reverse(input)),
    reads("_is_container", 0, |input, _| Ok(input.is_container().into())),
];

fn length(input: &Value) -> Result<Value> {
    match input.kind() {
        Kind::Null => Ok(Value::Integer(0)),
        Kind::Bool => Err(Error::about("{} has no length", [input])),
        Kind::Number => mathematics::absolute(input),
        Kind::String => Ok(count_characters(&input.as_bytes().unwrap_or_default()).into()),
        Kind::Array | Kind::Object => Ok(input.count().unwrap_or_default().into()),
    }
}

fn has(input: &Value, key: &Value) -> Result<Value> {
    Ok(Value::Bool(match (input.kind(), key.kind()) {
        (Kind::Null, _) => false,
        (Kind::Object, Kind::String) => key.as_bytes().and_then(|name| input.get(name)).is_some(),
        (Kind::Array, Kind::Number) => key.as_index().is_some_and(|index| index >= 0 && input.at(index).is_some()),
        _ => return Err(Error::about("Cannot check whether {type} has a {type} key", [input, key])),
    }))
}

fn entries(input: &Value) -> Result<Members> {
    input.entries().ok_or_else(|| Error::about("{} has no keys", [input]))
}

fn keys_in_order(input: &Value) -> Result<Vec<Value>> {
    input.claim(3 * size_of::<Value>())?;
    let mut keys = Vec::with_capacity(16);
    entries(input)?.for_each(|(key, _)| keys.push(key));
    Ok(keys)
}

fn keys(input: &Value) -> Result<Value> {
    let mut keys = keys_in_order(input)?;
    keys.sort_unstable_by(Value::sort_order);
    Ok(keys.into())
}

fn entry((key, value): (Value, Value)) -> Value {
    Object::from_distinct(vec![("key".into(), key), ("value".into(), value)]).into()
}

fn add(input: &Value) -> Result<Value> {
    let mut total = Value::Null;
    input.claim(1)?;
    input.iterate()?.try_each(|element| Arithmetic::add_to(&mut total, element))?;
    Ok(total.moved())
}

fn from_entries(input: &Value) -> Result<Value> {
    input.claim(4 * size_of::<Value>())?;
    let mut object = Object::with_capacity(input.count().unwrap_or_default());
    input.iterate()?.try_each(|entry| {
        // A short cut for the entries that `with_entries` has just made.
        if let Value::Object(built) = &entry
            && let (Some(key), Some(value)) = (built.get(b"key").filter(|key| key.is_truthy()), built.get(b"value"))
        {
            return object.try_insert(key.clone(), value.clone());
        } else if entry.kind() != Kind::Object {
            // Only for its error.
            entry.index(&"key".into())?;
        }
        let key = ["key", "Key", "name"].iter().filter_map(|name| entry.get(name)).find(Value::is_truthy);
        let value = entry.get("value").or_else(|| entry.get("Value"));
        object.try_insert(key.or_else(|| entry.get("Name")).unwrap_or_default(), value.unwrap_or_default())
    })?;
    Ok(object.into())
}

fn contains(whole: &Value, part: &Value) -> Result<Value> {
    // To jq, true and false are of different kinds here.
    if whole.kind() != part.kind() || whole.is_truthy() != part.is_truthy() {
        return Err(Error::about("{} and {} cannot have their containment checked", [whole, part]));
    }
    if let Some((text, wanted)) = whole.as_plain_bytes().zip(part.as_plain_bytes()) {
        return Ok(find_part(text, wanted).is_some().into());
    }
    budget::interruptible(|| holds(whole, part).into())
}

fn holds(whole: &Value, part: &Value) -> bool {
    budget::step_or_unwind();
    match (whole.kind(), part.kind()) {
        (Kind::Object, Kind::Object) => part.members().into_iter().flatten().all(|(key, wanted)| {
            key.as_bytes().and_then(|name| whole.get(name)).is_some_and(|found| descend(|| holds(&found, &wanted)))
        }),
        (Kind::Array, Kind::Array) => (part.elements().into_iter().flatten())
            .all(|wanted| whole.elements().into_iter().flatten().any(|found| descend(|| holds(&found, &wanted)))),
        _ => whole
            .as_bytes()
            .zip(part.as_bytes())
            .map_or_else(|| whole == part, |(whole, part)| find_part(&whole, &part).is_some()),
    }
}

fn indices(input: &Value, part: &Value) -> Result<Value> {
    match (input.kind(), part.kind()) {
        (Kind::String, Kind::String) => strings::indices(input, part),
        (Kind::Array, kind) if kind != Kind::Array => input.index(&vec![part.clone()].into()),
        _ => input.index(part),
    }
}

fn flatten(input: &Value, depth: &Value) -> Result<Value> {
    fn gather(container: &Value, depth: &Value, flat: &mut Vec<Value>) -> Result<()> {
        for child in container.iterate()? {
            budget::step()?;
            if child.kind() == Kind::Array && *depth != Value::Integer(0) {
                let rest = Arithmetic::Subtract.apply(depth.clone(), &Value::Integer(1))?;
                descend(|| gather(&child, &rest, flat))?;
            } else {
                Array::push(flat, child)?;
            }
        }
        Ok(())
    }
    if depth.compare(&Value::Integer(0)).is_lt() {
        return Err(Error::new("flatten depth must not be negative"));
    }
    let mut flat = Vec::new();
    gather(input, depth, &mut flat)?;
    Ok(flat.into())
}

/// jq indexes whatever it is given from its `length` down, which fails unless that is zero.
fn reverse(input: Value) -> Result<Value> {
    input.claim(3 * size_of::<Value>())?;
    match input.into_elements() {
        Ok(elements) => Ok(elements.into_iter().rev().collect()),
        Err(other) => match length(&other)? {
            length if length.as_f64() == Some(0.0) => Ok(Vec::new().into()),
            length => other.index(&Arithmetic::Subtract.apply(length, &Value::Integer(1))?),
        },
    }
}
