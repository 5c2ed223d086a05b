//! Builtins on numbers. Rust's standard library calls the system's C library for these, as jq does,
//! so the last digit agrees. The rarer functions come from jaq-std, through the prelude.

use std::cmp::Ordering;

use super::{Builtin, Values, reads, yields};
use crate::value::{Arithmetic, Error, Kind, Number, Result, Value};

macro_rules! unary {
    ($name:literal, $function:expr) => {
        reads($name, 0, |input, _| Ok(Value::Float($function(float(input)?))))
    };
}

macro_rules! binary {
    ($name:literal, $function:expr) => {
        reads($name, 2, |_, operands| Ok(Value::Float($function(float(&operands[0])?, float(&operands[1])?))))
    };
}

pub const BUILTINS: &[Builtin] = &[
    reads("_negate", 0, |input, _| input.negate()),
    reads("abs", 0, |input, _| absolute(input)),
    reads("floor", 0, |input, _| rounded(input, f64::floor)),
    reads("ceil", 0, |input, _| rounded(input, f64::ceil)),
    reads("round", 0, |input, _| rounded(input, f64::round)),
    reads("trunc", 0, |input, _| rounded(input, f64::trunc)),
    reads("rint", 0, |input, _| rounded(input, f64::round_ties_even)),
    reads("nearbyint", 0, |input, _| rounded(input, f64::round_ties_even)),
    reads("infinite", 0, |_, _| Ok(f64::INFINITY.into())),
    reads("nan", 0, |_, _| Ok(f64::NAN.into())),
    reads("isinfinite", 0, |input, _| Ok(input.as_f64().is_some_and(f64::is_infinite).into())),
    reads("isnan", 0, |input, _| Ok(input.as_f64().is_some_and(f64::is_nan).into())),
    reads("isnormal", 0, |input, _| Ok(input.as_f64().is_some_and(f64::is_normal).into())),
    reads("_number", 0, |input, _| float(input).map(Value::Float)),
    reads("_small_integer", 0, |input, _| Ok(Value::Integer((float(input)? as i32).into()))),
    yields("_range", 2, |_, _, bounds| match (bounds[0].kind(), bounds[1].kind()) {
        (Kind::Number, Kind::Number) => Ok(range(&bounds[0], &bounds[1], &Value::Integer(1))),
        _ => Err(Error::new("Range bounds must be numeric")),
    }),
    yields("_range", 3, |_, _, bounds| Ok(range(&bounds[0], &bounds[1], &bounds[2]))),
    yields("_forever", 0, |_, _, _| Ok(Box::new(std::iter::repeat_with(|| Ok(Value::Null))))),
    unary!("fabs", f64::abs),
    unary!("sqrt", f64::sqrt),
    unary!("cbrt", f64::cbrt),
    unary!("exp", f64::exp),
    unary!("exp2", f64::exp2),
    unary!("exp10", |power| 10f64.powf(power)),
    unary!("expm1", f64::exp_m1),
    unary!("log", f64::ln),
    unary!("log2", f64::log2),
    unary!("log10", f64::log10),
    unary!("log1p", f64::ln_1p),
    unary!("sin", f64::sin),
    unary!("cos", f64::cos),
    unary!("tan", f64::tan),
    unary!("asin", f64::asin),
    unary!("acos", f64::acos),
    unary!("atan", f64::atan),
    unary!("sinh", f64::sinh),
    unary!("cosh", f64::cosh),
    unary!("tanh", f64::tanh),
    binary!("pow", f64::powf),
    binary!("atan2", f64::atan2),
    binary!("hypot", f64::hypot),
    binary!("copysign", f64::copysign),
    binary!("fmax", f64::max),
    binary!("fmin", f64::min),
    binary!("fmod", std::ops::Rem::rem),
    reads("fma", 3, |_, operands| Ok(float(&operands[0])?.mul_add(float(&operands[1])?, float(&operands[2])?).into())),
];

#[inline]
fn float(value: &Value) -> Result<f64> {
    value.as_f64().ok_or_else(|| Error::about("{} number required", [value]))
}

/// Whatever sorts below zero is negated, and everything else is left alone.
pub fn absolute(input: &Value) -> Result<Value> {
    match input.as_f64() {
        Some(zero) if zero == 0.0 && zero.is_sign_negative() => input.negate(),
        _ if input.compare(&Value::Integer(0)).is_lt() => input.negate(),
        _ => Ok(input.clone()),
    }
}

#[inline]
fn rounded(input: &Value, round: fn(f64) -> f64) -> Result<Value> {
    match input.as_number() {
        Some(exact @ (Number::Integer(_) | Number::Large(_))) => Ok(exact.into()),
        _ => {
            let whole = round(float(input)?);
            let is_plain = whole.abs() < 1e15 && (whole != 0.0 || whole.is_sign_positive());
            Ok(if is_plain { Value::Integer(whole as i64) } else { Value::Float(whole) })
        }
    }
}

fn range(start: &Value, end: &Value, step: &Value) -> Values {
    let (end, step) = (end.clone(), step.clone());
    // How a value that is still in range compares with `end`: less when counting up, greater when counting down.
    let inside = Value::Integer(0).compare(&step);
    let values = std::iter::successors(Some(Ok(start.clone())), move |last: &Result<Value>| {
        Some(Arithmetic::Add.apply(last.as_ref().ok()?.clone(), &step))
    });
    Box::new(values.take_while(move |next| {
        inside != Ordering::Equal && next.as_ref().map_or(true, |next| next.compare(&end) == inside)
    }))
}
