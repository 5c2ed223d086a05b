//! What the text of a cell stands for.

use bstr::ByteSlice;

use crate::value::Tag;

/// The tag of the first `length` bytes of `source`, if they are exactly a JSON number.
#[inline(always)]
pub fn number_tag(source: &[u8], length: usize) -> Option<Tag> {
    let sign = usize::from(source.first() == Some(&b'-'));
    let (digits, length) = (&source[sign..], length.checked_sub(sign)?);
    let whole = leading_digits(digits).min(length);
    if whole == 0 || (digits[0] == b'0' && whole > 1) {
        return None;
    }
    if whole == length {
        return Some(if whole > 18 || (sign == 1 && digits[0] == b'0') { Tag::Number } else { Tag::Integer });
    }
    let mut end = whole;
    if digits[end] == b'.' {
        let fraction = leading_digits(&digits[end + 1..]).min(length - end - 1);
        end += if fraction > 0 { 1 + fraction } else { 0 };
    }
    match &digits[end..length] {
        [] => Some(Tag::Number),
        [b'e' | b'E', b'+' | b'-', exponent @ ..] | [b'e' | b'E', exponent @ ..] => {
            is_digits(exponent).then_some(Tag::Number)
        }
        _ => None,
    }
}

/// Counts eight at a time, so that the usual numbers take no branch on their length.
#[inline(always)]
fn leading_digits(text: &[u8]) -> usize {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    if let Some(word) = text.first_chunk::<8>() {
        let values = u64::from_le_bytes(*word) ^ (ONES * 0x30);
        let others = (values.wrapping_add(ONES * 0x76) | values) & (ONES * 0x80);
        if others != 0 {
            return others.trailing_zeros() as usize / 8;
        }
    }
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// Whether the first `length` bytes of `source` are `true` or `false`, in any letter case. The first letter is not
/// looked at alone, since other words start with it too, and a branch on it could not be predicted.
#[inline(always)]
pub fn boolean(source: &[u8], length: usize) -> Option<bool> {
    let Some(word) = source.first_chunk::<8>() else {
        return source[..length].to_ascii_lowercase().to_str().ok()?.parse().ok();
    };
    let lower = u64::from_le_bytes(*word) | u64::from_le_bytes([0x20; 8]);
    let is = |word: &[u8; 8], own_length: usize| {
        (length == own_length) & (lower << (64 - 8 * own_length) == u64::from_le_bytes(*word))
    };
    let (is_true, is_false) = (is(b"\0\0\0\0true", 4), is(b"\0\0\0false", 5));
    (is_true | is_false).then_some(is_true)
}

fn is_digits(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(u8::is_ascii_digit)
}

/// For text that is no number: whether it is digits with a leading zero, as codes are.
#[inline]
pub fn is_code(text: &[u8]) -> bool {
    text.first() == Some(&b'0') && is_digits(text)
}

/// The JSON of a number such as `1,5` or `1.234,56`.
pub fn with_decimal_point(text: &[u8]) -> Option<Vec<u8>> {
    let (whole, fraction) = text.split_once_str(",")?;
    let mut groups = whole.strip_prefix(b"-").unwrap_or(whole).split_str(".");
    let is_grouped = groups.next().is_some_and(|first| (1..=3).contains(&first.len()));
    if !groups.all(|group| is_grouped && group.len() == 3) {
        return None;
    }
    let number = [&whole.replace(".", ""), &b"."[..], fraction].concat();
    number_tag(&number, number.len()).and(Some(number))
}

/// Whether it is a number such as `1.234`, whose point groups digits where commas are decimal.
pub fn may_be_grouped(text: &[u8]) -> bool {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    digits.split_once_str(".").is_some_and(|(whole, rest)| whole.len() <= 3 && whole != b"0" && rest.len() == 3)
}
