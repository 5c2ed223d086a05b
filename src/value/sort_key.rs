//! A value as bytes that compare as it sorts, so that any thread can hash, compare and spill keys without values.

use super::number::{compare_decimals, split_decimal, write_float};
use super::order::hides_digits;
use super::verbatim::copy;
use super::{Kind, Tag, Value, descend};

/// Ends a string, an array or the keys of an object. It is less than anything that could come there instead.
const END: u8 = 0;

impl Value {
    /// Appends bytes that are in the order of [`Value::sort_order`].
    /// Returns false if the value holds NaN, and so is not even equal to itself.
    #[inline]
    pub fn write_sort_key(&self, key: &mut Vec<u8>) -> bool {
        // The usual key. A string that needs no escapes holds no zero.
        if let Value::Span(Tag::String, node, document) = self {
            let (range, start) = (document.range_of(*node), key.len());
            copy(document, range.clone(), key);
            (key[start], key[start + range.len() - 1]) = (2 * Kind::String as u8 + 1, END);
            return true;
        }
        self.write_any_sort_key(key)
    }

    fn write_any_sort_key(&self, key: &mut Vec<u8>) -> bool {
        key.push(2 * self.kind() as u8 + 1 + u8::from(matches!(self, Value::Bool(true))));
        match self.kind() {
            Kind::Null | Kind::Bool => true,
            Kind::Number => write_number(self, key),
            Kind::String => {
                let text = self.as_bytes().unwrap_or_default();
                match text.contains(&END) {
                    true => key
                        .extend(text.iter().flat_map(|&byte| [byte].into_iter().chain((byte == END).then_some(0xFF)))),
                    false => key.extend_from_slice(&text),
                }
                key.push(END);
                true
            }
            Kind::Array => descend(|| write_all(self.elements().into_iter().flatten(), key)),
            Kind::Object => descend(|| {
                let (names, members): (Vec<_>, Vec<_>) = self.sorted_members().into_iter().unzip();
                write_all(names, key) & write_all(members, key)
            }),
        }
    }
}

fn write_all(values: impl IntoIterator<Item = Value>, key: &mut Vec<u8>) -> bool {
    let is_equal_to_itself = values.into_iter().fold(true, |so_far, value| value.write_sort_key(key) & so_far);
    key.push(END);
    is_equal_to_itself
}

/// The nearest double, then on which side of that double's own digits the number lies, and then its digits.
fn write_number(number: &Value, key: &mut Vec<u8>) -> bool {
    let float = number.as_f64().unwrap_or_default() + 0.0;
    let ordered = if float < 0.0 { !float.to_bits() } else { float.to_bits() | 1 << 63 };
    key.extend_from_slice(&if float.is_nan() { 0 } else { ordered }.to_be_bytes());
    let exact = hides_digits(number, float).then(|| {
        let mut nearest = Vec::new();
        write_float(float, &mut nearest);
        let exact = number.to_string();
        (compare_decimals(exact.as_bytes(), &nearest), exact)
    });
    key.push(exact.as_ref().map_or(1, |(side, _)| (*side as i8 + 1) as u8));
    if let Some((_, exact)) = exact.filter(|(side, _)| side.is_ne()) {
        let (sign, power, digits) = split_decimal(exact.as_bytes());
        let magnitude = (power as u128 ^ 1 << 127).to_be_bytes().into_iter().chain(digits).chain([END]);
        key.extend(magnitude.map(|byte| if sign < 0 { !byte } else { byte }));
    }
    !float.is_nan()
}
