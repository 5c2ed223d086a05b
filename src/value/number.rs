//! Numbers: exact within 64 bits, doubles beyond, and their text as jq prints it.

use std::cmp::Ordering;

use bstr::ByteSlice;

use super::Value;

#[derive(Clone, Copy, Debug)]
pub enum Number {
    Integer(i64),
    /// An integer above `i64::MAX`.
    Large(u64),
    Float(f64),
}

impl Number {
    /// Reads the valid JSON number in the first `length` bytes of `source`.
    #[inline(always)]
    pub(super) fn parse(source: &[u8], length: usize) -> Number {
        let float = parse_short_decimal(source, length);
        if float.abs() < 1e17 { Number::Float(float) } else { Number::parse_large(&source[..length], float) }
    }

    #[cold]
    fn parse_large(text: &[u8], float: f64) -> Number {
        text.to_str().ok().and_then(|text| text.parse().ok()).map_or(Number::Float(float), Number::from_wide)
    }

    pub(super) fn from_wide(exact: i128) -> Number {
        match (i64::try_from(exact), u64::try_from(exact)) {
            (Ok(integer), _) => Number::Integer(integer),
            (_, Ok(large)) => Number::Large(large),
            _ => Number::Float(exact as f64),
        }
    }

    #[inline]
    pub fn to_wide(self) -> Option<i128> {
        match self {
            Number::Integer(integer) => Some(integer.into()),
            Number::Large(large) => Some(large.into()),
            Number::Float(_) => None,
        }
    }

    #[inline]
    pub fn to_f64(self) -> f64 {
        match self {
            Number::Integer(integer) => integer as f64,
            Number::Large(large) => large as f64,
            Number::Float(float) => float,
        }
    }
}

impl From<Number> for Value {
    #[inline]
    fn from(number: Number) -> Value {
        match number {
            Number::Integer(integer) => Value::Integer(integer),
            Number::Float(float) => Value::Float(float),
            Number::Large(large) => Value::parse(itoa::Buffer::new().format(large).as_bytes()).unwrap_or_default(),
        }
    }
}

impl Value {
    /// Reads a number as jq programs and `tonumber` write them: JSON's, and `+1`, `01`, `.5`, `1.`.
    /// The value keeps its spelling as far as JSON allows.
    pub fn parse_number(text: &[u8]) -> Option<Value> {
        let float: f64 = fast_float2::parse(text).ok()?;
        if !text.iter().any(u8::is_ascii_digit) {
            return Some(Value::Float(float));
        }
        let unsigned = text.strip_prefix(b"+").or(text.strip_prefix(b"-")).unwrap_or(text);
        let sign = &b"-"[..usize::from(text[0] == b'-')];
        let (whole, rest) = unsigned.split_at(unsigned.iter().take_while(|byte| byte.is_ascii_digit()).count());
        if rest.is_empty() && whole.len() <= 15 && float != 0.0 {
            return Some(Value::Integer(float as i64));
        }
        let whole = &whole[whole.iter().take_while(|&&digit| digit == b'0').count()..];
        let bare_point = rest.starts_with(b".") && !rest.get(1).is_some_and(u8::is_ascii_digit);
        let json = [sign, if whole.is_empty() { b"0" } else { whole }, &rest[usize::from(bare_point)..]].concat();
        let mut printed = Vec::with_capacity(24);
        write_float(float, &mut printed);
        match json.as_slice() {
            b"0" => Some(Value::Integer(0)),
            _ if json == printed && json.contains(&b'.') && !json.contains(&b'e') => Some(Value::Float(float)),
            _ => Value::parse(&json).ok(),
        }
    }
}

#[inline(never)]
fn parse_float(text: &[u8]) -> f64 {
    fast_float2::parse(text).unwrap_or(f64::NAN)
}

/// The value of the first `count` bytes of a word, which are digits. It takes no branch on their number.
#[inline(always)]
fn parse_digits(word: u64, count: usize) -> i64 {
    let digits = (word & 0x0F0F_0F0F_0F0F_0F0F) << (64 - 8 * count);
    let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF;
    let quads = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_FFFF_0000_FFFF;
    (quads.wrapping_mul(10_000 << 32 | 1) >> 32) as i64
}

/// [`parse_float`] of the first `length` bytes of `source`, which is quicker if a word holds all their digits.
#[inline(never)]
fn parse_short_decimal(source: &[u8], length: usize) -> f64 {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    const POWERS: [f64; 8] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7];
    let sign = usize::from(source[0] == b'-');
    if let (Some(word), count @ 3..=8) = (source[sign..].first_chunk(), length - sign) {
        let word = u64::from_le_bytes(*word);
        // Of the bytes in a number, only digits have this bit.
        let others = !word & (ONES * 0x10) & u64::MAX >> (64 - 8 * count);
        let point = others.trailing_zeros() as usize / 8;
        if others != 0 && others & (others - 1) == 0 && (word >> (8 * point)) as u8 == b'.' {
            let before = (1 << (8 * point)) - 1;
            // Both numbers are exact, so their quotient is the nearest double.
            let magnitude = parse_digits(word & before | word >> 8 & !before, count - 1) as f64;
            return f64::from_bits((magnitude / POWERS[(count - 1 - point) % 8]).to_bits() | (sign as u64) << 63);
        }
    }
    parse_float(&source[..length])
}

/// Reads the JSON integer of at most 18 digits in the first `length` bytes of `source`.
#[inline(always)]
pub(super) fn parse_short_integer(source: &[u8], length: usize) -> i64 {
    #[inline(never)]
    fn digit_by_digit(text: &[u8]) -> i64 {
        let magnitude = |digits: &[u8]| digits.iter().fold(0, |total, digit| total * 10 + i64::from(digit & 0xF));
        text.strip_prefix(b"-").map_or_else(|| magnitude(text), |digits| -magnitude(digits))
    }
    match source.first_chunk::<8>() {
        Some(word) if length <= 8 && word[0] != b'-' => parse_digits(u64::from_le_bytes(*word), length),
        _ => digit_by_digit(&source[..length]),
    }
}

/// Whether a number has so few digits that no other such number has the same nearest double.
#[inline]
pub(super) fn fits_a_float(text: &[u8]) -> bool {
    text.len() <= 15
}

/// The sign, the power of ten of the first significant digit, and the significant digits.
pub(super) fn split_decimal(text: &[u8]) -> (i8, i128, Vec<u8>) {
    let (mantissa, exponent) = text.split_at(text.find_byteset(b"eE").unwrap_or(text.len()));
    let exponent = exponent.get(1..).and_then(|digits| fast_float2::parse::<f64, _>(digits).ok());
    let point = mantissa.iter().take_while(|&&byte| byte != b'.').filter(|byte| byte.is_ascii_digit()).count();
    let digits: Vec<u8> = mantissa.iter().copied().filter(u8::is_ascii_digit).collect();
    let (Some(first), Some(last)) = (digits.find_not_byteset(b"0"), digits.rfind_not_byteset(b"0")) else {
        return (0, 0, Vec::new());
    };
    let power = i128::from(exponent.unwrap_or(0.0) as i64) + point as i128 - first as i128;
    (if text[0] == b'-' { -1 } else { 1 }, power, digits[first..=last].to_vec())
}

impl Value {
    /// For a number: its digits without the zeros at either end, and the power of ten to multiply them by.
    pub fn significant_digits(&self) -> (Vec<u8>, i128) {
        let (_, power, digits) = split_decimal(self.to_string().as_bytes());
        let length = digits.len() as i128;
        (digits, power - length)
    }
}

/// Orders two JSON numbers by their exact decimal values.
pub(super) fn compare_decimals(left: &[u8], right: &[u8]) -> Ordering {
    match (split_decimal(left), split_decimal(right)) {
        (left @ (-1, ..), right @ (-1, ..)) => right.cmp(&left),
        (left, right) => left.cmp(&right),
    }
}

/// Whether jq would spell a JSON number otherwise: one with an exponent, or with six zeros after its point.
#[inline(always)]
pub(super) fn may_need_respelling(text: &[u8]) -> bool {
    text.iter().any(|&byte| byte > b'9') || (text.len() > 8 && text[3..8] == *b"00000")
}

/// Writes a JSON number as jq writes one that it has read: with all its digits, in the scientific form of the
/// General Decimal Arithmetic specification.
#[cold]
pub(super) fn write_respelt(text: &[u8], output: &mut Vec<u8>) {
    /// The limits of jq's decimals: on the power of the first digit, and of the last.
    const LARGEST_POWER: i64 = 999_999_999;
    const SMALLEST_POWER: i64 = -1_147_483_646;
    let (mantissa, exponent) = text.split_at(text.find_byteset(b"eE").unwrap_or(text.len()));
    let exponent = exponent.get(1..).map_or(0, |digits| parse_float(digits).clamp(-1e15, 1e15) as i64);
    let decimals = mantissa.find_byte(b'.').map_or(0, |point| mantissa.len() - point - 1);
    let all_digits = Vec::from_iter(mantissa.iter().copied().filter(u8::is_ascii_digit));
    let significant = all_digits.find_not_byteset(b"0").map(|first| &all_digits[first..]);
    let (digits, last_power) = match (significant, exponent - decimals as i64) {
        (Some(digits), power) if power + digits.len() as i64 - 1 > LARGEST_POWER => {
            return write_float(parse_float(text), output);
        }
        (Some(digits), power) if power >= SMALLEST_POWER => (digits, power),
        (_, power) => (&b"0"[..], power.clamp(SMALLEST_POWER, LARGEST_POWER)),
    };
    let first_power = last_power + digits.len() as i64 - 1;
    output.extend(text.first().filter(|&&sign| sign == b'-'));
    let is_scientific = last_power > 0 || first_power < -6;
    let (whole, fraction) = digits.split_at(if is_scientific { 1 } else { (first_power + 1).max(0) as usize });
    output.extend_from_slice(if whole.is_empty() { b"0" } else { whole });
    if !fraction.is_empty() {
        output.push(b'.');
        output.extend(std::iter::repeat_n(b'0', if whole.is_empty() { (-first_power - 1) as usize } else { 0 }));
        output.extend_from_slice(fraction);
    }
    if is_scientific {
        output.extend_from_slice(format!("E{first_power:+}").as_bytes());
    }
}

/// Whether jq writes this computed integer with an exponent, which loses none of its digits.
#[inline(always)]
pub(super) fn is_round(integer: i64) -> bool {
    const UNIT: u64 = 10_000_000_000_000_000;
    integer.unsigned_abs() >= UNIT && integer.unsigned_abs().is_multiple_of(UNIT)
}

/// Writes the shortest text that reads back as the same double, laid out as jq does.
pub(super) fn write_float(float: f64, output: &mut Vec<u8>) {
    if float.is_nan() {
        return output.extend_from_slice(b"null");
    }
    if (1e-4..1e15).contains(&float.abs()) {
        let mut buffer = zmij::Buffer::new();
        let text = buffer.format_finite(float);
        return output.extend_from_slice(text.strip_suffix(".0").unwrap_or(text).as_bytes());
    }
    let float = float.clamp(f64::MIN, f64::MAX);
    let scientific = format!("{float:e}");
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    let exponent: i32 = exponent.parse().unwrap_or_default();
    let digits = mantissa.bytes().filter(u8::is_ascii_digit).count() as i32;
    let text = match exponent < -4 || exponent >= digits + 15 {
        true => format!("{mantissa}e{exponent:+03}"),
        false => float.to_string(),
    };
    output.extend_from_slice(text.as_bytes());
}
