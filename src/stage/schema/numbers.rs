//! A schema's numbers as our own, and exact division.

use num_bigint::BigUint;

use crate::value::{Number, Value};

pub fn from_serde(number: &serde_json::Number) -> Value {
    let exact = number.as_i64().map(Number::Integer).or(number.as_u64().map(Number::Large));
    exact.unwrap_or(Number::Float(number.as_f64().unwrap_or_default())).into()
}

pub fn is_multiple(number: &Value, divisor: &Value) -> bool {
    let wide = |value: &Value| value.as_number()?.to_wide();
    if let Some((number, divisor)) = wide(number).zip(wide(divisor)) {
        return number.checked_rem(divisor) == Some(0);
    }
    let [(digits, power), (divisor, divisor_power)] = [number, divisor].map(Value::significant_digits);
    // Each number is `digits * 10^power`, with no zero at the end of its digits. So if the divisor has the greater
    // power, only zero is a multiple of it.
    let (Ok(shift), Some(divisor)) = (u128::try_from(power - divisor_power), BigUint::parse_bytes(&divisor, 10)) else {
        return digits.is_empty();
    };
    let remainder =
        digits.iter().fold(BigUint::ZERO, |remainder, digit| (remainder * 10_u8 + (digit - b'0')) % &divisor);
    remainder * BigUint::from(10_u8).modpow(&shift.into(), &divisor) % &divisor == BigUint::ZERO
}
