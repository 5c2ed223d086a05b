//! What an unquoted scalar means: to us, and to readers of YAML 1.1.

use num_bigint::BigUint;

use crate::value::Value;

/// Converting a longer hexadecimal or octal number to decimal would take quadratic time.
const MAX_RADIX_DIGITS: usize = 4096;

pub enum Plain {
    Null,
    Bool(bool),
    /// A number that is JSON as it stands.
    Json,
    /// A number that JSON writes differently.
    Number(String),
    NonFinite(f64),
    String,
}

/// The YAML 1.2 core schema.
pub fn resolve(text: &str) -> Plain {
    match text.as_bytes() {
        b"" | b"~" | b"null" | b"Null" | b"NULL" => Plain::Null,
        b"true" | b"True" | b"TRUE" => Plain::Bool(true),
        b"false" | b"False" | b"FALSE" => Plain::Bool(false),
        [b'0'..=b'9' | b'-' | b'+' | b'.', ..] => number(text),
        _ => Plain::String,
    }
}

fn number(text: &str) -> Plain {
    let is_digits = |digits: &[u8]| !digits.is_empty() && digits.iter().all(u8::is_ascii_digit);
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
    if is_digits(whole.as_bytes())
        && is_digits(fraction.as_bytes())
        && !has_leading_zero(whole)
        && !text.starts_with('+')
    {
        return Plain::Json;
    }
    let in_radix = |digits: &[u8], radix: u32| {
        let is_valid =
            digits.len() <= MAX_RADIX_DIGITS && digits.iter().all(|&digit| char::from(digit).is_digit(radix));
        BigUint::parse_bytes(digits, radix).filter(|_| is_valid).map(|number| number.to_string())
    };
    let decimal = match (text.as_bytes(), unsigned) {
        (b".nan" | b".NaN" | b".NAN", _) => return Plain::NonFinite(f64::NAN),
        ([b'-', ..], ".inf" | ".Inf" | ".INF") => return Plain::NonFinite(f64::NEG_INFINITY),
        (_, ".inf" | ".Inf" | ".INF") => return Plain::NonFinite(f64::INFINITY),
        ([b'0', b'x', digits @ ..], _) => in_radix(digits, 16),
        ([b'0', b'o', digits @ ..], _) => in_radix(digits, 8),
        _ if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') => None,
        (bytes, _) => Value::parse_number(bytes).map(|number| number.to_string()),
    };
    decimal.map_or(Plain::String, Plain::Number)
}

/// `0644`, which YAML 1.1 reads as octal.
pub fn has_leading_zero(text: &str) -> bool {
    matches!(text.trim_start_matches(['-', '+']).as_bytes(), [b'0', rest @ ..] if !rest.is_empty() && rest.iter().all(u8::is_ascii_digit))
}

/// Whether some reader, of either version, might take this unquoted for something other than a string.
pub fn is_ambiguous(text: &str) -> bool {
    const WORDS: [&str; 13] = ["", "~", "null", "true", "false", "yes", "no", "on", "off", "y", "n", "<<", "="];
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    // Numbers in every base, with underscores or colons, and timestamps.
    let is_numeric = unsigned.starts_with(|first: char| first.is_ascii_digit() || matches!(first, '.' | '_'))
        && unsigned.bytes().all(|byte| byte.is_ascii_hexdigit() || b"_.,:+- \txXoOtTzZ".contains(&byte));
    is_numeric
        || [".inf", ".nan"].iter().any(|word| unsigned.eq_ignore_ascii_case(word))
        || WORDS.iter().any(|word| text.eq_ignore_ascii_case(word))
}
