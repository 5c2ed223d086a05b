//! How results differ from those expected, by path. The order of keys does not count.

use crate::cli::redaction::without_data_keys;
use crate::definition::Pipeline;
use crate::value::{Value, descend, path, print};

const MOST_LINES: usize = 20;

pub fn between(expected: &[Value], results: &[Value], tolerance: f64, redacts: bool) -> Vec<String> {
    let mut lines = Vec::new();
    if expected.len() != results.len() {
        lines.push(format!(
            "expected {}, got {}",
            crate::cli::summary::counted((expected.len(), "result")),
            results.len()
        ));
    }
    for position in 0..expected.len().max(results.len()) {
        let mut differences =
            Differences { number: position + 1, path: Vec::new(), lines: &mut lines, tolerance, redacts };
        differences.compare(expected.get(position).cloned(), results.get(position).cloned());
    }
    if lines.len() > MOST_LINES {
        let more = lines.split_off(MOST_LINES).len();
        lines.push(format!("and {more} more"));
    }
    lines
}

struct Differences<'a> {
    number: usize,
    path: Vec<Value>,
    lines: &'a mut Vec<String>,
    tolerance: f64,
    redacts: bool,
}

impl Differences<'_> {
    /// A distance of just the tolerance counts as within it, though in binary 1.1 - 1 is a little more than 0.1.
    fn is_near(&self, expected: &Value, found: &Value) -> bool {
        let Some((expected, found)) = expected.as_f64().zip(found.as_f64()) else { return false };
        let rounding = f64::EPSILON * expected.abs().max(found.abs());
        self.tolerance > 0.0 && rounding.is_finite() && (expected - found).abs() <= self.tolerance + rounding
    }

    fn compare(&mut self, expected: Option<Value>, found: Option<Value>) {
        match (&expected, &found) {
            (Some(expected), Some(found)) if expected.is_container() && expected.kind() == found.kind() => {
                let child = |parent: &Value, key: &Value| {
                    key.as_bytes().map_or_else(|| parent.at(key.as_index()?), |name| parent.get(name))
                };
                let surplus = found.entries().into_iter().flatten().filter(|(key, _)| child(expected, key).is_none());
                for (key, _) in expected.entries().into_iter().flatten().chain(surplus) {
                    self.path.push(key.clone());
                    descend(|| self.compare(child(expected, &key), child(found, &key)));
                    self.path.pop();
                }
            }
            _ if expected == found => {}
            (Some(expected), Some(found)) if self.is_near(expected, found) => {}
            _ => {
                let show = |value: &Option<Value>| match value {
                    None => "nothing".into(),
                    Some(value) if self.redacts => format!("<{}>", value.kind().name()),
                    Some(value) => print::abbreviated(value, 80),
                };
                let path = path::display(&self.path);
                self.lines.push(format!(
                    "result {} at {}: expected {}, got {}",
                    self.number,
                    if self.redacts { without_data_keys(&path, &Pipeline::default()) } else { path },
                    show(&expected),
                    show(&found)
                ));
            }
        }
    }
}
