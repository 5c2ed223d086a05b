//! Builtins that sum up the numbers of an array. jq has none of them.

use super::{Builtin, reads};
use crate::value::{Arithmetic, Elements, Error, Kind, Result, Value, budget};

pub const BUILTINS: &[Builtin] = &[
    reads("mean", 0, |input, _| mean(input)),
    reads("median", 0, |input, _| percentile("median", input, 50.0)),
    reads("percentile", 1, |input, share| match share[0].as_f64().filter(|share| (0.0..=100.0).contains(share)) {
        Some(share) => percentile("percentile", input, share),
        None => Err(Error::about("percentile needs a number from 0 to 100, not {}", [&share[0]])),
    }),
];

fn elements(name: &str, input: &Value) -> Result<Elements> {
    input.claim(2 * size_of::<f64>())?;
    input.elements().ok_or_else(|| Error::about(format!("{name} needs an array of numbers, not {{}}"), [input]))
}

fn no_number(name: &str, element: &Value) -> Error {
    Error::about(format!("{name} needs numbers, but the array holds {{}}"), [element])
}

/// The same number as `add / length`.
fn mean(input: &Value) -> Result<Value> {
    let (mut count, mut total) = (0_usize, Value::Null);
    elements("mean", input)?.try_each(|element| {
        count += 1;
        if element.kind() == Kind::Number {
            Arithmetic::add_to(&mut total, element)
        } else {
            Err(no_number("mean", element))
        }
    })?;
    if count == 0 { Ok(Value::Null) } else { Arithmetic::Divide.apply(total, &count.into()) }
}

/// Interpolates between the two numbers around the rank. Selecting them takes linear time, where a sort would not.
fn percentile(name: &str, input: &Value, share: f64) -> Result<Value> {
    let mut floats = Vec::new();
    for element in elements(name, input)? {
        floats.push(element.as_f64().ok_or_else(|| no_number(name, &element))?);
    }
    if floats.is_empty() {
        return Ok(Value::Null);
    } else if floats.iter().any(|float| float.is_nan()) {
        return Ok(f64::NAN.into());
    }
    let rank = share * (floats.len() - 1) as f64 / 100.0;
    let (position, fraction) = (rank as usize, rank.fract());
    let (_, &mut low, above) = floats.select_nth_unstable_by(position, f64::total_cmp);
    let high = above.iter().copied().min_by(f64::total_cmp).filter(|_| fraction > 0.0).unwrap_or(low);
    if low == high && low.abs() >= 1e15 && fraction == 0.0 {
        // A double may stand for several large integers, such as times in nanoseconds.
        input.claim(2 * size_of::<Value>())?;
        let mut exact = elements(name, input)?.into_vec();
        return budget::interruptible(|| exact.select_nth_unstable_by(position, Value::sort_order).1.clone());
    }
    Ok(Value::Float(match high - low {
        _ if low == high => low,
        gap if gap.is_finite() => low + gap * fraction,
        _ => low * (1.0 - fraction) + high * fraction,
    }))
}
