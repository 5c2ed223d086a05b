//! jq's `+ - * / %` and negation, for every type that has them.

use std::rc::Rc;

use bstr::ByteSlice;

use super::{Error, Kind, MAX_STRING_LENGTH, Number, Result, Tag, Value, budget, count_characters, descend, push_with};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Arithmetic {
    /// Takes `left`, so that an unshared string, array or object grows in place.
    #[inline(always)]
    pub fn apply(self, left: Value, right: &Value) -> Result<Value> {
        match (left.as_number(), right.as_number()) {
            (Some(first), Some(second)) => match self.on_numbers(first, second) {
                Some(number) => Ok(number.into()),
                None => Err(self.zero_divisor(&left, right)),
            },
            _ => self.on_others(left, right),
        }
    }

    /// [`Arithmetic::apply`] where both are numbers and it succeeds, which needs neither to be given up.
    #[inline(always)]
    pub fn of_numbers(self, left: &Value, right: &Value) -> Option<Number> {
        self.on_numbers(left.as_number()?, right.as_number()?)
    }

    /// jq's `add`, going on from a total so far.
    #[inline(always)]
    pub fn add_to(total: &mut Value, more: &Value) -> Result<()> {
        match (Arithmetic::Add.of_numbers(total, more), &mut *total) {
            (Some(Number::Integer(sum)), Value::Integer(total)) => *total = sum,
            (Some(Number::Float(sum)), Value::Float(total)) => *total = sum,
            _ => Arithmetic::Add.update(total, more)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn update(self, left: &mut Value, right: &Value) -> Result<()> {
        self.apply(left.take(), right).map(|result| left.fill(result))
    }

    /// `None` for a divisor of zero.
    #[inline(always)]
    fn on_numbers(self, left: Number, right: Number) -> Option<Number> {
        if let (Number::Integer(left), Number::Integer(right)) = (left, right) {
            let exact = match self {
                Arithmetic::Add => left.checked_add(right),
                Arithmetic::Subtract => left.checked_sub(right),
                // A zero may be -0, which only a float can hold.
                Arithmetic::Multiply => left.checked_mul(right).filter(|&product| product != 0 || left | right >= 0),
                Arithmetic::Divide if left == 0 && right < 0 => None,
                Arithmetic::Divide => (left.checked_rem(right) == Some(0)).then(|| left / right),
                Arithmetic::Remainder => left.checked_rem(right),
            };
            if let Some(exact) = exact {
                return Some(Number::Integer(exact));
            }
        }
        let (first, second) = (left.to_f64(), right.to_f64());
        let approximate = match self {
            Arithmetic::Add => first + second,
            Arithmetic::Subtract => first - second,
            Arithmetic::Multiply => first * second,
            Arithmetic::Divide if second == 0.0 => return None,
            Arithmetic::Divide => first / second,
            Arithmetic::Remainder if first.is_nan() || second.is_nan() => f64::NAN,
            Arithmetic::Remainder => {
                let whole = |number: Number| number.to_wide().unwrap_or((number.to_f64() as i64).into());
                return whole(left).checked_rem(whole(right)).map(Number::from_wide);
            }
        };
        let is_small = first.abs() < 9e18 && second.abs() < 9e18 && approximate.abs() < 9e18;
        if is_small { Some(Number::Float(approximate)) } else { Some(self.on_large(left, right, approximate)) }
    }

    #[cold]
    fn on_large(self, left: Number, right: Number, approximate: f64) -> Number {
        let exact = left.to_wide().zip(right.to_wide()).and_then(|(left, right)| match self {
            Arithmetic::Add => Some(left + right),
            Arithmetic::Subtract => Some(left - right),
            Arithmetic::Multiply => left.checked_mul(right),
            _ => (left % right == 0).then(|| left / right),
        });
        exact.map_or(Number::Float(approximate), Number::from_wide)
    }

    #[cold]
    fn zero_divisor(self, left: &Value, right: &Value) -> Error {
        let text = match self {
            Arithmetic::Divide => "{} and {} cannot be divided because the divisor is zero",
            _ => "{} and {} cannot be divided (remainder) because the divisor is zero",
        };
        Error::about(text, [left, right])
    }

    fn on_others(self, mut left: Value, right: &Value) -> Result<Value> {
        match (self, left.kind(), right.kind()) {
            (Arithmetic::Add, _, Kind::Null) => {}
            (Arithmetic::Add, Kind::Null, _) => left = right.clone(),
            (Arithmetic::Add, Kind::String, Kind::String) => left.append_text(&right.as_bytes().unwrap_or_default())?,
            (Arithmetic::Add, Kind::Array, Kind::Array) => left.append_elements(right)?,
            (Arithmetic::Add, Kind::Object, Kind::Object) => merge(&mut left, right, false)?,
            (Arithmetic::Multiply, Kind::Object, Kind::Object) => merge(&mut left, right, true)?,
            (Arithmetic::Subtract, Kind::Array, Kind::Array) => {
                left.claim(3 * size_of::<Value>()).and_then(|()| right.claim(3 * size_of::<Value>()))?;
                left = budget::interruptible(|| without(&left, right))?;
            }
            (Arithmetic::Multiply, Kind::String, Kind::Number) => return repeat(&left, right),
            (Arithmetic::Multiply, Kind::Number, Kind::String) => return repeat(right, &left),
            (Arithmetic::Divide, Kind::String, Kind::String) => left = split(&left, right)?,
            _ => return Err(self.mismatch(&left, right)),
        }
        Ok(left)
    }

    #[cold]
    fn mismatch(self, left: &Value, right: &Value) -> Error {
        let text = match self {
            Arithmetic::Add => "{} and {} cannot be added",
            Arithmetic::Subtract => "{} and {} cannot be subtracted",
            Arithmetic::Multiply => "{} and {} cannot be multiplied",
            Arithmetic::Divide => "{} and {} cannot be divided",
            Arithmetic::Remainder => "{} and {} cannot be divided (remainder)",
        };
        Error::about(text, [left, right])
    }
}

impl Value {
    /// A number keeps its digits, as in jq.
    pub fn negate(&self) -> Result<Value> {
        match (self, self.as_number()) {
            (Value::Span(Tag::Number, node, document), Some(number)) => {
                let text = document.text_of(*node);
                let negated = match text.strip_prefix(b"-") {
                    Some(positive) => positive.to_vec(),
                    None if number.to_f64() == 0.0 => text.to_vec(),
                    None => [b"-", text].concat(),
                };
                Ok(Value::parse_number(&negated).unwrap_or_default())
            }
            (_, Some(Number::Float(float))) => Ok(Value::Float(-float)),
            (_, Some(number)) => Ok(Number::from_wide(-number.to_wide().unwrap_or_default()).into()),
            (_, None) => Err(Error::about("{} cannot be negated", [self])),
        }
    }

    fn append_text(&mut self, more: &[u8]) -> Result<()> {
        if let Value::String(text) = self
            && let Some(text) = Rc::get_mut(text)
        {
            Value::reserve_text(text, more.len())?;
            text.extend_from_slice(more);
            return Ok(());
        }
        let mut text = Vec::new();
        let start = self.as_bytes().unwrap_or_default();
        Value::reserve_text(&mut text, start.len() + more.len())?;
        text.extend_from_slice(&start);
        text.extend_from_slice(more);
        *self = Value::from_utf8_vec(text);
        Ok(())
    }

    /// Makes room in a string being built, or fails the message if it would be too long.
    #[inline]
    pub fn reserve_text(text: &mut Vec<u8>, more: usize) -> Result<()> {
        if text.len() + more > MAX_STRING_LENGTH {
            return Err(Error::string_too_long());
        }
        if text.capacity() - text.len() >= more {
            return Ok(());
        }
        budget::spend(more)?;
        text.try_reserve(more).map_err(Error::out_of_memory)
    }

    /// A string that a builtin has built, unless it is too long.
    #[inline]
    pub fn from_built_text(text: Vec<u8>) -> Result<Value> {
        if text.len() > MAX_STRING_LENGTH { Err(Error::string_too_long()) } else { Ok(Value::from_utf8_vec(text)) }
    }
}

fn merge(left: &mut Value, right: &Value, deeply: bool) -> Result<()> {
    left.claim_for_writing()?;
    let Some(object) = left.object_mut() else { return Ok(()) };
    for (key, value) in right.members().into_iter().flatten() {
        budget::step()?;
        if deeply
            && value.kind() == Kind::Object
            && let Some(inner) = key.as_bytes().and_then(|name| object.get_mut(&name))
            && inner.kind() == Kind::Object
        {
            descend(|| merge(inner, &value, true))?;
        } else {
            object.reserve(1)?;
            object.insert(key, value);
        }
    }
    Ok(())
}

fn without(left: &Value, right: &Value) -> Value {
    let mut unwanted: Vec<Value> = right.elements().into_iter().flatten().collect();
    let elements = left.elements().into_iter().flatten();
    if unwanted.len() <= 16 {
        return elements.filter(|element| !unwanted.contains(element)).collect();
    }
    // Comparing every pair would be quadratic.
    unwanted.sort_unstable_by(|left, right| {
        budget::step_or_unwind();
        left.sort_order(right)
    });
    let is_unwanted = |element: &Value| {
        budget::step_or_unwind();
        let position = unwanted.partition_point(|other| other.sort_order(element).is_lt());
        unwanted[position.saturating_sub(1)..].iter().take(2).any(|other| other == element)
    };
    elements.filter(|element| !is_unwanted(element)).collect()
}

fn repeat(text: &Value, times: &Value) -> Result<Value> {
    let Some(times) = times.as_f64().filter(|&times| times >= 0.0) else { return Ok(Value::Null) };
    let text = text.as_bytes().unwrap_or_default();
    let length = text.len().saturating_mul(times as usize);
    if length > MAX_STRING_LENGTH {
        return Err(Error::new("Repeat string result too long"));
    }
    let mut repeated = Vec::new();
    Value::reserve_text(&mut repeated, length)?;
    repeated.extend_from_slice(&text[..text.len().min(length)]);
    while repeated.len() < length {
        repeated.extend_from_within(..repeated.len().min(length - repeated.len()));
    }
    Ok(Value::from_utf8_vec(repeated))
}

fn split(text: &Value, separator: &Value) -> Result<Value> {
    let [text, separator] = [text, separator].map(|string| string.as_bytes().unwrap_or_default());
    // A piece that is too long to stand inside its value takes up to four times its length.
    let room_for = |count| {
        budget::claim_elements(count)
            .and_then(|()| budget::claim(count * size_of::<Value>() + text.len() + (3 * text.len()).min(64 * count)))?;
        Ok::<_, Error>(Vec::with_capacity(count))
    };
    let mut pieces;
    match &*separator {
        _ if text.is_empty() => pieces = Vec::new(),
        [] => {
            pieces = room_for(count_characters(&text))?;
            pieces.extend(text.char_indices().map(|(start, end, _)| Value::from_utf8(&text[start..end])));
        }
        [byte] => {
            pieces = room_for(memchr::memchr_iter(*byte, &text).count() + 1)?;
            let mut start = 0;
            for end in memchr::memchr_iter(*byte, &text).chain([text.len()]) {
                push_with(&mut pieces, || Value::from_utf8(&text[start..end]));
                start = end + 1;
            }
        }
        separator => {
            pieces = if text.len() < 4096 { Vec::new() } else { room_for(text.find_iter(separator).count() + 1)? };
            pieces.extend(text.split_str(separator).map(Value::from_utf8));
        }
    }
    Ok(pieces.into())
}
