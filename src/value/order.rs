//! jq's ordering and equality of values.

use std::cmp::Ordering;

use super::number::{compare_decimals, fits_a_float};
use super::string::{compare_bytes, same_bytes};
use super::{Kind, Number, Result, Tag, Value, budget, descend};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    /// [`Comparison::holds`] within the limits of the message, which two containers can pass.
    #[inline(always)]
    pub fn test(self, left: &Value, right: &Value) -> Result<bool> {
        #[inline(never)]
        fn of_containers(comparison: Comparison, left: &Value, right: &Value) -> Result<bool> {
            budget::interruptible(|| comparison.holds(left, right))
        }
        if right.is_container() { of_containers(self, left, right) } else { Ok(self.holds(left, right)) }
    }

    #[inline(always)]
    pub fn holds(self, left: &Value, right: &Value) -> bool {
        match self {
            Comparison::Equal => left == right,
            Comparison::NotEqual => left != right,
            _ => self.admits(left.compare(right)),
        }
    }

    /// Whether it holds between two values in this order.
    #[inline(always)]
    pub fn admits(self, order: Ordering) -> bool {
        // A branch on the order could not be predicted.
        let greater_equal_less: u8 = match self {
            Comparison::Equal => 0b010,
            Comparison::NotEqual => 0b101,
            Comparison::Less => 0b001,
            Comparison::LessOrEqual => 0b011,
            Comparison::Greater => 0b100,
            Comparison::GreaterOrEqual => 0b110,
        };
        greater_equal_less >> (order as i8 + 1) & 1 != 0
    }
}

impl Number {
    /// `None` if the doubles tie or one is NaN, when it takes the values themselves to tell.
    #[inline(always)]
    pub fn sure_order(self, other: Number) -> Option<Ordering> {
        if let (Number::Integer(first), Number::Integer(second)) = (self, other) {
            return Some(first.cmp(&second));
        }
        let (first, second) = (self.to_f64(), other.to_f64());
        ((first < second) | (first > second)).then(|| (first > second).cmp(&(first < second)))
    }
}

/// jq's operators are not a total order (`nan < nan`), and sorting needs one.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Operator,
    Sorting,
}

impl Value {
    /// The order behind `<` and its kin.
    #[inline]
    pub fn compare(&self, other: &Value) -> Ordering {
        order(self, other, Purpose::Operator)
    }

    /// A total order that agrees with [`Value::compare`] wherever that is consistent.
    #[inline]
    pub fn sort_order(&self, other: &Value) -> Ordering {
        order(self, other, Purpose::Sorting)
    }

    /// [`Value::compare`], but a computed number is told from a long one that merely rounds to it. Groups and extremes
    /// need that, since otherwise they would depend on which pairs happen to be compared.
    #[inline]
    pub fn compare_exactly(&self, other: &Value) -> Ordering {
        self.compare(other).then_with(|| self.sort_order(other))
    }

    /// Whether this replaces an earlier key as the greatest, or else as the least. Of equal ones jq takes the last
    /// for the greatest and the first for the least.
    #[inline]
    pub fn beats(&self, earlier: &Value, is_greatest: bool) -> bool {
        Value::replaces_extreme(self.compare_exactly(earlier), is_greatest)
    }

    /// The same for a key whose `order` against the earlier one is known.
    #[inline]
    pub fn replaces_extreme(order: Ordering, is_greatest: bool) -> bool {
        order.is_ge() == is_greatest
    }

    /// A number that sorts as the value does, except that different values may tie. The flag says that
    /// a tie between two that both have it is true equality. Sorting these spares decoding for each comparison.
    #[inline]
    pub fn sort_prefix(&self) -> (u128, bool) {
        let (bits, is_exact) = match self.kind() {
            Kind::Null | Kind::Bool => (u128::from(self.is_truthy()) << 64, true),
            Kind::Number => {
                let float = self.as_f64().unwrap_or_default() + 0.0;
                let ordered = if float < 0.0 { !float.to_bits() } else { float.to_bits() | 1 << 63 };
                (
                    if float.is_nan() { 0 } else { u128::from(ordered) << 56 },
                    !float.is_nan() && !hides_digits(self, float),
                )
            }
            Kind::String => {
                let (text, mut bytes) = (self.as_bytes().unwrap_or_default(), [0; 16]);
                bytes[1..].iter_mut().zip(&*text).for_each(|(slot, byte)| *slot = *byte);
                (u128::from_be_bytes(bytes), text.len() < 16 && text.last() != Some(&0))
            }
            Kind::Array => (
                self.at(0)
                    .filter(|first| !first.is_container())
                    .map_or(u128::from(self.count() != Some(0)) << 119, |first| first.sort_prefix().0 >> 4),
                false,
            ),
            Kind::Object => (0, false),
        };
        ((self.kind() as u128) << 120 | bits, is_exact)
    }

    /// The members of an object in the order of their keys.
    pub fn sorted_members(&self) -> Vec<(Value, Value)> {
        let mut members = Vec::from_iter(self.members().into_iter().flatten());
        members.sort_unstable_by(|(left, _), (right, _)| left.sort_order(right));
        members
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Value) -> bool {
        if let (Some(left), Some(right)) = (self.as_plain_bytes(), other.as_plain_bytes()) {
            return same_bytes(left, right);
        }
        match (self.kind(), other.kind()) {
            (left, right) if left != right => false,
            (Kind::Array | Kind::Object, _) => descend(|| same_contents(self, other)),
            _ => self.compare(other).is_eq(),
        }
    }
}

fn same_contents(left: &Value, right: &Value) -> bool {
    let is_in_right = |(key, value): (Value, Value)| {
        budget::step_or_unwind();
        key.as_bytes().and_then(|name| right.get(name)) == Some(value)
    };
    left.count() == right.count()
        && match (left.elements(), right.elements()) {
            (Some(left), Some(right)) => left.inspect(|_| budget::step_or_unwind()).eq(right),
            _ => left.members().into_iter().flatten().all(is_in_right),
        }
}

#[inline]
fn order(left: &Value, right: &Value, purpose: Purpose) -> Ordering {
    if let Some(first) = left.as_number() {
        return right.as_number().map_or_else(
            || Kind::Number.cmp(&right.kind()),
            |second| {
                first
                    .sure_order(second)
                    .unwrap_or_else(|| order_ties(left, right, [first.to_f64(), second.to_f64()], purpose))
            },
        );
    }
    match left.as_plain_bytes().zip(right.as_plain_bytes()) {
        Some((left, right)) => compare_bytes(left, right),
        None => order_by_kind(left, right, purpose),
    }
}

#[inline(never)]
fn order_by_kind(left: &Value, right: &Value, purpose: Purpose) -> Ordering {
    match (left.kind(), right.kind()) {
        (Kind::String, Kind::String) => left.as_bytes().cmp(&right.as_bytes()),
        (Kind::Bool, Kind::Bool) => left.is_truthy().cmp(&right.is_truthy()),
        (Kind::Array, Kind::Array) => descend(|| match (left, right) {
            (Value::Array(left), Value::Array(right)) => order_in_turn(&left.elements, &right.elements, purpose),
            _ => order_in_turn(left.elements().into_iter().flatten(), right.elements().into_iter().flatten(), purpose),
        }),
        (Kind::Object, Kind::Object) => descend(|| {
            let [left, right] = [left, right].map(Value::sorted_members);
            order_in_turn(left.iter().map(|member| &member.0), right.iter().map(|member| &member.0), purpose).then_with(
                || order_in_turn(left.iter().map(|member| &member.1), right.iter().map(|member| &member.1), purpose),
            )
        }),
        (left, right) => left.cmp(&right),
    }
}

fn order_in_turn<V: std::borrow::Borrow<Value>>(
    left: impl IntoIterator<Item = V>,
    right: impl IntoIterator<Item = V>,
    purpose: Purpose,
) -> Ordering {
    let (mut left, mut right) = (left.into_iter(), right.into_iter());
    loop {
        budget::step_or_unwind();
        match (left.next(), right.next()) {
            (Some(left), Some(right)) => match order(left.borrow(), right.borrow(), purpose) {
                Ordering::Equal => {}
                unequal => return unequal,
            },
            (left, right) => return left.is_some().cmp(&right.is_some()),
        }
    }
}

/// Two numbers whose doubles are equal, or not both numbers.
#[inline(never)]
fn order_ties(left: &Value, right: &Value, [first, second]: [f64; 2], purpose: Purpose) -> Ordering {
    match first.partial_cmp(&second) {
        Some(Ordering::Equal) if hides_digits(left, first) || hides_digits(right, first) => {
            let computed = matches!(left, Value::Float(_)) || matches!(right, Value::Float(_));
            match computed && purpose == Purpose::Operator {
                true => Ordering::Equal,
                false => compare_decimals(left.to_string().as_bytes(), right.to_string().as_bytes()),
            }
        }
        Some(ordering) => ordering,
        None if purpose == Purpose::Sorting => second.is_nan().cmp(&first.is_nan()),
        None if first.is_nan() => Ordering::Less,
        None => Ordering::Greater,
    }
}

/// Whether `float`, the double nearest to a number, may stand for other numbers too.
pub(super) fn hides_digits(number: &Value, float: f64) -> bool {
    match number {
        Value::Span(Tag::Number, node, document) => !fits_a_float(document.text_of(*node)) || !float.is_normal(),
        Value::Float(_) => false,
        _ => float.abs() >= 1e15,
    }
}
