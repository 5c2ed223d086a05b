//! The predicate of a filter step, `[?(...)]`.

use std::cmp::Ordering;

use onig::{MatchParam, Regex, SearchOptions};

use super::JsonPath;
use crate::definition::conductor::java;
use crate::value::{Kind, Value};

pub enum Predicate {
    Any(Vec<Predicate>),
    All(Vec<Predicate>),
    Not(Box<Predicate>),
    Exists(Operand),
    Matches(Operand, Regex),
    Relation(Operand, Relation, Operand),
}

pub enum Operand {
    Current(JsonPath),
    Root(JsonPath),
    Literal(Value),
}

/// The test of two values, and the answer when an operand is absent.
pub type Relation = (fn(&Value, &Value) -> bool, bool);

pub const RELATIONS: [(&str, Relation); 14] = [
    ("==", (is_equal, false)),
    ("!=", (|left, right| !is_equal(left, right), true)),
    ("===", (|left, right| left == right, false)),
    ("!==", (|left, right| left != right, true)),
    ("<", (|left, right| order(left, right).is_some_and(Ordering::is_lt), false)),
    ("<=", (|left, right| order(left, right).is_some_and(Ordering::is_le), false)),
    (">", (|left, right| order(left, right).is_some_and(Ordering::is_gt), false)),
    (">=", (|left, right| order(left, right).is_some_and(Ordering::is_ge), false)),
    ("in", (is_in, false)),
    ("nin", (|left, right| !is_in(left, right), true)),
    ("subsetof", (|left, right| left.elements().is_some_and(|mut all| all.all(|one| is_in(&one, right))), false)),
    ("contains", (contains, false)),
    ("size", (|left, right| size(left).is_some_and(|size| *right == size.into()), false)),
    ("empty", (|left, right| size(left).is_some_and(|size| *right == (size == 0).into()), false)),
];

impl Predicate {
    pub fn holds(&self, current: &Value, root: &Value) -> bool {
        let value = |operand: &Operand| match operand {
            Operand::Current(path) => path.find(current, root),
            Operand::Root(path) => path.find(root, root),
            Operand::Literal(value) => Some(value.clone()),
        };
        match self {
            Predicate::Any(filters) => filters.iter().any(|filter| filter.holds(current, root)),
            Predicate::All(filters) => filters.iter().all(|filter| filter.holds(current, root)),
            Predicate::Not(filter) => !filter.holds(current, root),
            Predicate::Exists(operand) => value(operand).is_some(),
            Predicate::Matches(operand, regex) => {
                let scalar = value(operand).filter(|value| !value.is_null() && !value.is_container());
                let text = scalar.and_then(|scalar| java::bare_text(&scalar).ok()).unwrap_or_default();
                let found =
                    regex.match_with_param(&*text, 0, SearchOptions::SEARCH_OPTION_NONE, None, MatchParam::default());
                matches!(found, Ok(Some(_)))
            }
            Predicate::Relation(left, (relation, if_absent), right) => {
                value(left).zip(value(right)).map_or(*if_absent, |(left, right)| relation(&left, &right))
            }
        }
    }
}

/// A number equals text that spells it.
fn is_equal(left: &Value, right: &Value) -> bool {
    match (left.kind(), right.kind()) {
        (Kind::Number, Kind::String) => right.as_str().and_then(|text| text.parse().ok()) == left.as_f64(),
        (Kind::String, Kind::Number) => java::bare_text(right).is_ok_and(|text| *left == text.into()),
        _ => left == right,
    }
}

fn order(left: &Value, right: &Value) -> Option<Ordering> {
    (left.kind() == right.kind() && matches!(left.kind(), Kind::Number | Kind::String))
        .then(|| java::compare(left, right))
}

fn is_in(value: &Value, list: &Value) -> bool {
    list.elements().into_iter().flatten().any(|element| is_equal(value, &element))
}

fn contains(whole: &Value, part: &Value) -> bool {
    whole.as_str().zip(part.as_str()).map_or_else(|| is_in(part, whole), |(whole, part)| whole.contains(&*part))
}

fn size(value: &Value) -> Option<usize> {
    value.as_str().map(|text| text.encode_utf16().count()).or(value.count())
}
