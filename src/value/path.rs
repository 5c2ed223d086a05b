//! Writing inside values: jq's `setpath`, `delpaths` and `|=`, all made of one step that edits a child.

use super::{Array, Error, Kind, MAX_ARRAY_LENGTH, Object, Result, Value, budget, descend};

/// What an edit did with the value that it was given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edited {
    /// Nothing, so a place that was absent stays absent.
    Kept,
    Written,
    /// The value is to be taken out of its parent.
    Removed,
}

/// Edits the child at `key` in place. An absent child is null, and comes to exist only if written.
#[inline]
pub fn edit_child<E: From<Error>>(
    parent: &mut Value,
    key: &Value,
    edit: impl FnOnce(&mut Value) -> Result<Edited, E>,
) -> Result<Edited, E> {
    parent.claim_for_writing()?;
    let mut absent = Value::Null;
    if let Some(name) = key.as_bytes()
        && let Some(object) = parent.object_mut()
    {
        let Some(child) = object.get_mut(&name) else {
            if edit(&mut absent)? != Edited::Written {
                return Ok(Edited::Kept);
            }
            object.reserve(1)?;
            object.push_new(key.clone(), absent);
            return Ok(Edited::Written);
        };
        return Ok(match edit(child)? {
            Edited::Removed => object.remove(&name).map_or(Edited::Kept, |_| Edited::Written),
            other => other,
        });
    }
    if key.kind() == Kind::Array && parent.kind() == Kind::Array {
        return Err(Error::new("Cannot update field at array index of array").into());
    }
    let existing = key.as_index().zip(parent.count()).and_then(|(index, length)| position_in(index, length));
    let edited = match existing.and_then(|position| parent.array_mut()?.get_mut(position)) {
        Some(child) => edit(child)?,
        None => {
            absent = parent.index(key)?;
            edit(&mut absent)?
        }
    };
    match edited {
        Edited::Written if existing.is_none() => write_child(parent, key, absent)?,
        Edited::Removed if parent.is_null() => return Ok(Edited::Kept),
        Edited::Removed => remove_children(parent, &[key])?,
        unchanged_or_written => return Ok(unchanged_or_written),
    }
    Ok(Edited::Written)
}

/// Edits every child of an array or an object in place.
pub fn edit_children<E: From<Error>>(
    parent: &mut Value,
    mut edit: impl FnMut(&mut Value) -> Result<Edited, E>,
) -> Result<Edited, E> {
    budget::step().and_then(|()| parent.claim_for_writing())?;
    let mut outcome = Ok(Edited::Kept);
    let keep = |child: &mut Value| {
        if outcome.is_err() {
            return true;
        }
        let edited = edit(child);
        let removed = matches!(edited, Ok(Edited::Removed));
        if !matches!(edited, Ok(Edited::Kept)) {
            outcome = edited.map(|_| Edited::Written);
        }
        !removed
    };
    if let Some(object) = parent.object_mut() {
        object.retain(keep);
    } else if let Some(elements) = parent.array_mut() {
        elements.retain_mut(keep);
    } else {
        return Err(parent.cannot_iterate().into());
    }
    outcome
}

fn position_in(index: i64, length: usize) -> Option<usize> {
    let position = usize::try_from(if index < 0 { index + length as i64 } else { index }).ok()?;
    (position < length).then_some(position)
}

/// Writes where there is no child to edit in place: into null, past an array's end, or over a slice.
fn write_child(parent: &mut Value, key: &Value, child: Value) -> Result<()> {
    match (parent.kind(), key.kind()) {
        (Kind::Null, Kind::String) => {
            *parent = Object::from_distinct(vec![(key.clone(), child)]).into();
            return Ok(());
        }
        (Kind::Null, _) => *parent = Vec::new().into(),
        (Kind::String, _) => return Err(Error::new("Cannot update string slices")),
        _ => {}
    }
    let Some(elements) = parent.array_mut() else { return Err(parent.cannot_index(key)) };
    if key.kind() == Kind::Object {
        let range = key.slice_range(elements.len())?;
        Array::reserve(elements, child.count().unwrap_or_default().saturating_sub(range.len()))?;
        child.claim(2 * size_of::<Value>())?;
        let replacement = child.elements();
        elements.splice(
            range,
            replacement.ok_or_else(|| Error::new("A slice of an array can only be assigned another array"))?,
        );
        return Ok(());
    }
    let index = key.as_index().ok_or_else(|| Error::new("Cannot set array element at NaN index"))?;
    let position = usize::try_from(index).map_err(|_| Error::new("Out of bounds negative array index"))?;
    if position >= MAX_ARRAY_LENGTH {
        return Err(Error::new("Array index too large"));
    }
    Array::reserve(elements, position + 1 - elements.len())?;
    elements.resize(position, Value::Null);
    elements.push(child);
    Ok(())
}

/// Removes several children at once, so that each index means what it meant before any removal.
fn remove_children(parent: &mut Value, keys: &[&Value]) -> Result<()> {
    parent.claim_for_writing()?;
    if let Some(object) = parent.object_mut() {
        for key in keys {
            object.remove(&key.as_bytes().ok_or_else(|| Error::about("Cannot delete {type} field of object", [key]))?);
        }
    } else if let Some(elements) = parent.array_mut() {
        let mut doomed = Vec::new();
        for key in keys {
            match key.kind() {
                Kind::Number => {
                    let position = key.as_index().and_then(|index| position_in(index, elements.len()));
                    doomed.extend(position.map(|position| position..position + 1));
                }
                Kind::Object => doomed.push(key.slice_range(elements.len())?),
                _ => return Err(Error::about("Cannot delete {type} element of array", [key])),
            }
        }
        if let [only] = &doomed[..] {
            elements.drain(only.clone());
            return Ok(());
        }
        doomed.sort_unstable_by_key(|range| range.start);
        let (mut doomed, mut position, mut gone_until) = (doomed.into_iter().peekable(), 0, 0);
        elements.retain(|_| {
            while let Some(range) = doomed.next_if(|range| range.start <= position) {
                gone_until = gone_until.max(range.end);
            }
            position += 1;
            position > gone_until
        });
    } else if !parent.is_null() {
        return Err(Error::about("Cannot delete fields from {type}", [parent]));
    }
    Ok(())
}

fn edit_path<E: From<Error>>(
    root: &mut Value,
    path: &[Value],
    edit: &mut impl FnMut(&mut Value) -> Result<Edited, E>,
) -> Result<Edited, E> {
    match path {
        [] => edit(root),
        [key, rest @ ..] => {
            budget::step()?;
            descend(|| edit_child(root, key, |child| edit_path(child, rest, edit)))
        }
    }
}

/// jq's `setpath`.
pub fn set(root: &mut Value, path: &[Value], mut value: Value) -> Result<()> {
    let mut write = |place: &mut Value| {
        *place = std::mem::take(&mut value);
        Ok(Edited::Written)
    };
    edit_path(root, path, &mut write).map(drop)
}

/// jq's `delpaths`.
pub fn remove(root: &mut Value, mut paths: Vec<Vec<Value>>) -> Result<()> {
    budget::interruptible(|| {
        paths.sort_by(|left, right| {
            budget::step_or_unwind();
            let mut orders = left.iter().zip(right).map(|(left, right)| left.sort_order(right));
            orders.find(|order| order.is_ne()).unwrap_or(left.len().cmp(&right.len()))
        })
    })?;
    match paths.first().map(Vec::len) {
        None => {}
        Some(0) => *root = Value::Null,
        Some(_) => remove_sorted(root, &paths, 0)?,
    }
    Ok(())
}

/// All of `paths` are longer than `depth`, and lead through `parent` at that depth.
fn remove_sorted(parent: &mut Value, paths: &[Vec<Value>], depth: usize) -> Result<()> {
    let mut keys = Vec::new();
    for group in paths.chunk_by(|left, right| left[depth] == right[depth]) {
        budget::step()?;
        let key = &group[0][depth];
        if group[0].len() == depth + 1 {
            keys.push(key);
            continue;
        }
        edit_child(parent, key, |child| match child {
            Value::Null => Ok(Edited::Kept),
            _ => descend(|| remove_sorted(child, group, depth + 1)).map(|()| Edited::Written),
        })?;
    }
    if keys.is_empty() { Ok(()) } else { remove_children(parent, &keys) }
}

/// jq's `|=` through any paths: each is replaced in turn, and those that `replace` has no value for
/// are removed together at the end. `paths` ends with the error, if any, that ended the search for them.
pub fn update<E: From<Error>>(
    mut root: Value,
    paths: Vec<Result<Vec<Value>, E>>,
    mut replace: impl FnMut(Value) -> Result<Option<Value>, E>,
) -> Result<Value, E> {
    let mut removed = Vec::new();
    for path in paths {
        let path = path?;
        let mut edit = |place: &mut Value| {
            // A clone, since a path that is removed later must hold its value until then.
            let Some(value) = replace(place.clone())? else {
                removed.try_reserve(1).map_err(Error::out_of_memory)?;
                removed.push(path.clone());
                return Ok(Edited::Kept);
            };
            *place = value;
            Ok::<_, E>(Edited::Written)
        };
        edit_path(&mut root, &path, &mut edit)?;
    }
    remove(&mut root, removed)?;
    Ok(root)
}

/// Keys as a user would type them: `.items[2]."a-b"`.
pub fn display(path: &[Value]) -> String {
    let mut text = String::new();
    for key in path {
        text += &match key.as_str() {
            Some(name) if is_identifier(&name) => format!(".{name}"),
            Some(_) => format!(".{key}"),
            None if text.is_empty() => format!(".[{key}]"),
            None => format!("[{key}]"),
        };
    }
    if text.is_empty() { ".".into() } else { text }
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
