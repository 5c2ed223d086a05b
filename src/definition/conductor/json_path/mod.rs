//! JsonPath as Jayway's 2.4.0 reads it, for placeholders.

mod filter;
mod parse;

use filter::Predicate;
pub use parse::Unparsed;

use crate::value::{Object, Value, descend};

pub struct JsonPath(Vec<Step>);

enum Step {
    /// Several, as the last step, give an object of those that are there.
    Keys(Vec<String>),
    Indexes(Vec<i64>),
    Slice(Option<i64>, Option<i64>),
    Each,
    /// `..`: a value and all inside it.
    Descend,
    Filter(Predicate),
    Function(String),
}

impl JsonPath {
    /// Whether the path gives a list of all that it finds, and not the one value.
    pub fn gives_list(&self) -> bool {
        self.0.iter().enumerate().any(|(position, step)| match step {
            Step::Keys(keys) => keys.len() > 1 && position + 1 < self.0.len(),
            Step::Indexes(indexes) => indexes.len() > 1,
            Step::Function(_) => false,
            Step::Slice(..) | Step::Each | Step::Descend | Step::Filter(_) => true,
        })
    }

    /// `None` if there is nothing at a path that names one place.
    pub fn find(&self, start: &Value, root: &Value) -> Option<Value> {
        let mut found = Vec::new();
        if follow(&self.0, start, false, root, &mut found).is_none() {
            found.clear();
        }
        if self.gives_list() { Some(found.into()) } else { found.pop() }
    }
}

/// Adds to `found`. `is_scanning` holds for the step right after `..`. A function that fails gives `None`, and
/// voids the whole look-up.
fn follow(steps: &[Step], value: &Value, is_scanning: bool, root: &Value, found: &mut Vec<Value>) -> Option<()> {
    let Some((step, rest)) = steps.split_first() else {
        found.push(value.clone());
        return Some(());
    };
    let next = match step {
        Step::Descend => {
            follow(rest, value, true, root, found)?;
            let mut containers = value.children().into_iter().flatten().filter(Value::is_container);
            return containers.try_for_each(|child| descend(|| follow(steps, &child, false, root, found)));
        }
        Step::Keys(keys) if keys.len() > 1 && rest.is_empty() => {
            let object = Object::from_iter(keys.iter().filter_map(|key| Some((key.as_str().into(), value.get(key)?))));
            let counts = value.members().is_some() && (!is_scanning || object.len() == keys.len());
            Vec::from_iter(counts.then(|| object.into()))
        }
        Step::Keys(keys) => keys.iter().filter_map(|key| value.get(key)).collect(),
        Step::Indexes(indexes) => indexes.iter().filter_map(|&index| value.at(index)).collect(),
        Step::Slice(start, end) => {
            let length = value.count().unwrap_or_default() as i64;
            // With both ends given, a negative one is not counted from the end first, but as each index is read.
            let indexes = match (*start, *end) {
                (Some(start), Some(end)) => start.max(-length)..end.min(length),
                (Some(start @ ..0), None) => (start + length).max(0)..length,
                (Some(start), None) => start..length,
                (None, end) => 0..end.map_or(length, |end| if end < 0 { end + length } else { end.min(length) }),
            };
            indexes.filter_map(|index| value.at(index)).collect()
        }
        Step::Each => value.children().into_iter().flatten().collect(),
        Step::Filter(filter) => {
            let elements = value.elements().filter(|_| !is_scanning).into_iter().flatten();
            elements.chain(value.members().map(|_| value.clone())).filter(|item| filter.holds(item, root)).collect()
        }
        Step::Function(name) => vec![function(name, value)?],
    };
    next.iter().try_for_each(|next| descend(|| follow(rest, next, false, root, found)))
}

fn function(name: &str, value: &Value) -> Option<Value> {
    if matches!(name, "length" | "size") {
        return Some(value.count().map_or(Value::Null, Value::from));
    }
    let numbers = Vec::from_iter(value.elements()?.filter_map(|element| element.as_f64()));
    let (count, sum) = (numbers.len() as f64, numbers.iter().sum::<f64>());
    Some(Value::Float(match name {
        _ if numbers.is_empty() => return None,
        "sum" => sum,
        "avg" => sum / count,
        "min" => numbers.into_iter().fold(f64::INFINITY, f64::min),
        // The library starts from the smallest positive double, which so wins over negative numbers.
        "max" => numbers.into_iter().fold(f64::from_bits(1), f64::max),
        "stddev" => {
            (numbers.iter().map(|number| number * number).sum::<f64>() / count - sum * sum / count / count).sqrt()
        }
        _ => return None,
    }))
}
