//! Arithmetic and comparison. What is not about numbers is mostly jq's own.

use super::java::{self, Number};
use crate::program::syntax::Operator;
use crate::value::{Arithmetic, Error, Kind, Result, Value};

pub const NO_REMAINDER: &str = "{} and {} cannot be divided (remainder)";
pub const NO_PRODUCT: &str = "{} and {} cannot be multiplied";

/// For an assignment, gives what it stores in place of `left`.
pub fn apply(operator: Operator, left: Value, right: &Value) -> Result<Value> {
    Ok(match operator {
        Operator::Arithmetic(arithmetic) | Operator::UpdateWith(arithmetic) => return compute(arithmetic, left, right),
        Operator::Comparison(comparison) => comparison.admits(java::compare(&left, right)).into(),
        // The caller has dealt with a left side that decides the answer alone.
        Operator::And | Operator::Or => right.is_truthy().into(),
        Operator::Alternative | Operator::UpdateAlternative if left.is_truthy() => left,
        Operator::Alternative | Operator::UpdateAlternative | Operator::Assign | Operator::Update => right.clone(),
    })
}

fn compute(arithmetic: Arithmetic, left: Value, right: &Value) -> Result<Value> {
    let longs = match (Number::of(&left), Number::of(right)) {
        (Some(Number::Long(left)), Some(Number::Long(right))) => Some((left, right)),
        _ => None,
    };
    Ok(match (arithmetic, longs, left.as_f64().zip(right.as_f64())) {
        (Arithmetic::Add, Some((left, right)), _) => Value::Integer(left.wrapping_add(right)),
        (Arithmetic::Subtract, Some((left, right)), _) => Value::Integer(left.wrapping_sub(right)),
        (Arithmetic::Multiply, Some((left, right)), _) => Value::Integer(left.wrapping_mul(right)),
        (Arithmetic::Remainder, Some((left, right)), _) if right != 0 => Value::Integer(left.wrapping_rem(right)),
        (Arithmetic::Remainder, Some(_), _) => {
            return Err(Error::about(
                "{} and {} cannot be divided (remainder) because the divisor is zero",
                [&left, right],
            ));
        }
        (Arithmetic::Remainder, None, _) => return Err(Error::about(NO_REMAINDER, [&left, right])),
        (Arithmetic::Add, _, Some((left, right))) => java::narrowed(left + right),
        (Arithmetic::Subtract, _, Some((left, right))) => java::narrowed(left - right),
        (Arithmetic::Multiply, _, Some((left, right))) => java::narrowed(left * right),
        (Arithmetic::Divide, _, Some((left, right))) if right != 0.0 => java::narrowed(left / right),
        _ => return on_others(arithmetic, left, right),
    })
}

fn on_others(arithmetic: Arithmetic, left: Value, right: &Value) -> Result<Value> {
    match (arithmetic, left.kind(), right.kind()) {
        (Arithmetic::Multiply, Kind::String, Kind::Number) if let Some(count) = as_int(right) => {
            if count < 1 {
                Ok(Value::Null)
            } else {
                // Java runs out of memory, which no `try` catches.
                arithmetic.apply(left, &Value::Integer(count.into())).map_err(|_| Error::string_too_long())
            }
        }
        (Arithmetic::Multiply, Kind::String, _) | (Arithmetic::Multiply, _, Kind::String) => {
            Err(Error::about(NO_PRODUCT, [&left, right]))
        }
        (Arithmetic::Divide, Kind::String, Kind::String) => {
            let (is_empty, mut parts) = (left == "".into(), split(left, right)?);
            while !is_empty && parts.pop_if(|part| *part == "".into()).is_some() {}
            Ok(parts.into())
        }
        (Arithmetic::Subtract, Kind::Array, Kind::Array) => {
            let mut unwanted = Vec::from_iter(right.iterate()?);
            unwanted.sort_by(java::compare);
            Ok(left
                .iterate()?
                .filter(|element| unwanted.binary_search_by(|other| java::compare(other, element)).is_err())
                .collect())
        }
        _ => arithmetic.apply(left, right),
    }
}

/// A number cut to Java's `int`, if it is within that range.
pub fn as_int(value: &Value) -> Option<i32> {
    value.as_f64().filter(|float| (f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(float)).map(|float| float as i32)
}

/// The parts of one string between the places of another. Empty text has one part.
pub fn split(text: Value, separator: &Value) -> Result<Vec<Value>> {
    let parts = Arithmetic::Divide.apply(text.clone(), separator)?.into_elements().unwrap_or_default();
    Ok(if parts.is_empty() { vec![text] } else { parts })
}
