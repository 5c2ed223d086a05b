//! Builtins on paths.

use super::{Builtin, reads, takes, yields};
use crate::value::{Error, Members, Result, Value, budget, path};

pub const BUILTINS: &[Builtin] = &[
    reads("getpath", 1, |input, path| keys(&path[0])?.try_fold(input.clone(), |value, key| value.index(&key))),
    takes("setpath", 2, |mut input, operands| {
        path::set(&mut input, &Vec::from_iter(keys(&operands[0])?), operands[1].clone())?;
        Ok(input)
    }),
    takes("delpaths", 1, |input, paths| delete(input, &paths[0])),
    yields("paths", 0, |_, input, _| Ok(Box::new(Walk::new(input).filter_map(path_of)))),
    yields("tostream", 0, |_, input, _| Ok(Box::new(Walk::new(input).filter_map(event_of)))),
    takes("_track", 0, |input, _| Ok(input.tracked())),
    reads("_untrack", 0, |input, _| Ok(input.untracked().clone())),
    takes("_retrack", 1, |computed, input| Ok(computed.tracked_after(&input[0], false))),
    takes("_retrack_handed_on", 1, |computed, input| Ok(computed.tracked_after(&input[0], true))),
    reads("_path", 0, |input, _| input.path().map(Value::from)),
];

fn keys(path: &Value) -> Result<impl Iterator<Item = Value>> {
    path.claim(size_of::<[Value; 12]>())?;
    path.elements().ok_or_else(|| Error::new("Path must be specified as an array"))
}

fn delete(mut input: Value, paths: &Value) -> Result<Value> {
    paths.claim(size_of::<[Value; 8]>())?;
    let paths = paths.elements().ok_or_else(|| Error::new("Paths must be specified as an array"))?;
    let paths = paths.map(|path| {
        path.claim(size_of::<Value>())?;
        path.into_elements().map_err(|other| Error::about("Path must be specified as array, not {type}", [&other]))
    });
    path::remove(&mut input, paths.collect::<Result<_>>()?)?;
    Ok(input)
}

/// A depth-first walk with a stack of its own, so that it can pause between values.
struct Walk {
    root: Option<Value>,
    open: Vec<Members>,
    path: Vec<Value>,
}

enum Visit {
    Value(Vec<Value>, Value),
    /// The end of a container that had children, with the path of the last.
    End(Vec<Value>),
}

impl Walk {
    fn new(root: &Value) -> Walk {
        Walk { root: Some(root.clone()), open: Vec::new(), path: Vec::new() }
    }
}

impl Iterator for Walk {
    type Item = Visit;

    fn next(&mut self) -> Option<Visit> {
        let value = match self.root.take() {
            Some(root) => root,
            None => loop {
                let depth = self.open.len();
                if let Some((key, value)) = self.open.last_mut()?.next() {
                    self.path.truncate(depth - 1);
                    self.path.push(key);
                    break value;
                }
                self.open.pop();
                if let Some(path) = self.path.get(..depth) {
                    return Some(Visit::End(path.to_vec()));
                }
            },
        };
        self.open.extend(value.entries());
        Some(Visit::Value(self.path.clone(), value))
    }
}

fn path_of(visit: Visit) -> Option<Result<Value>> {
    match visit {
        Visit::Value(path, _) if !path.is_empty() => Some(budget::claim_elements(path.len()).map(|()| path.into())),
        _ => None,
    }
}

fn event_of(visit: Visit) -> Option<Result<Value>> {
    match visit {
        Visit::Value(path, value) => (value.count().unwrap_or(0) == 0).then(|| Ok(vec![path.into(), value].into())),
        Visit::End(path) => Some(Ok(vec![path.into()].into())),
    }
}
