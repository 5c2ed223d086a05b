//! How Java holds, orders and prints JSON values. It shows in every result of Conductor's.

use std::cmp::Ordering;
use std::fmt::Write;

use crate::value::{Error, Kind, Object, Result, Value, budget, descend, print};

#[derive(Clone, Copy)]
pub enum Number {
    /// The low 64 bits of an integer, which is all that arithmetic sees of a larger one.
    Long(i64),
    Double(f64),
}

impl Number {
    /// A number is a double if it was written with a point or an exponent, whatever its value.
    pub fn of(value: &Value) -> Option<Number> {
        let float = match value {
            Value::Integer(integer) => return Some(Number::Long(*integer)),
            Value::Float(float) => return Some(Number::Double(*float)),
            _ => value.as_f64()?,
        };
        let text = value.to_string();
        if text.contains(['.', 'e', 'E']) {
            return Some(Number::Double(float));
        }
        let digits = text.bytes().filter(u8::is_ascii_digit);
        let magnitude = digits.fold(0i64, |low, digit| low.wrapping_mul(10).wrapping_add((digit - b'0').into()));
        Some(Number::Long(if float < 0.0 { magnitude.wrapping_neg() } else { magnitude }))
    }
}

/// The result of arithmetic on doubles: an integer if it is whole and fits.
pub fn narrowed(float: f64) -> Value {
    if float as i64 as f64 == float { Value::Integer(float as i64) } else { Value::Float(float) }
}

/// A number that is whole, as an index must be. `1.0` will do.
pub fn whole(value: &Value) -> Option<i64> {
    value.as_f64().filter(|&float| float as i64 as f64 == float).map(|float| float as i64)
}

/// `Double.toString`.
pub fn double_text(float: f64) -> String {
    if float.is_infinite() {
        return if float < 0.0 { "-Infinity" } else { "Infinity" }.into();
    } else if float.is_nan() || float == 0.0 || (1e-3..1e7).contains(&float.abs()) {
        return format!("{float:?}");
    }
    let shortest = format!("{float:E}");
    if shortest.contains('.') { shortest } else { format!("{float:.1E}") }
}

/// JSON as Jackson writes it.
pub fn json(value: &Value) -> Result<String> {
    let mut text = String::new();
    write_json(value, 0, &mut text).map(|()| text)
}

fn write_json(value: &Value, depth: usize, text: &mut String) -> Result<()> {
    budget::step()?;
    reserve(text, 32)?;
    match (value.kind(), Number::of(value)) {
        (_, Some(Number::Double(float))) if float.is_finite() => *text += &double_text(float),
        (_, Some(Number::Double(float))) => write_string(&double_text(float), text)?,
        (_, Some(Number::Long(_))) if value.as_f64() == Some(0.0) => text.push('0'),
        (Kind::String, _) => write_string(&value.as_str().unwrap_or_default(), text)?,
        (kind @ (Kind::Array | Kind::Object), _) => {
            print::check_depth(depth)?;
            text.push(if kind == Kind::Array { '[' } else { '{' });
            for (position, (key, child)) in value.entries().into_iter().flatten().enumerate() {
                text.extend((position > 0).then_some(','));
                if let Some(name) = key.as_str() {
                    write_string(&name, text)?;
                    text.push(':');
                }
                descend(|| write_json(&child, depth + 1, text))?;
            }
            text.push(if kind == Kind::Array { ']' } else { '}' });
        }
        _ => *text += &value.to_string(),
    }
    Ok(())
}

fn write_string(string: &str, text: &mut String) -> Result<()> {
    const SHORT_ESCAPES: [(char, char); 7] =
        [('"', '"'), ('\\', '\\'), ('\u{8}', 'b'), ('\u{c}', 'f'), ('\n', 'n'), ('\r', 'r'), ('\t', 't')];
    reserve(text, string.len())?;
    text.push('"');
    for character in string.chars() {
        match SHORT_ESCAPES.iter().find(|(escaped, _)| *escaped == character) {
            Some(&(_, letter)) => text.extend(['\\', letter]),
            None if character < ' ' => drop(write!(text, "\\u{:04X}", u32::from(character))),
            None => text.push(character),
        }
    }
    text.push('"');
    Ok(())
}

/// Makes room for more text, or fails the message where a plain push would end the process.
pub fn reserve(text: &mut String, more: usize) -> Result<()> {
    if text.len() + more > crate::value::MAX_STRING_LENGTH {
        return Err(Error::string_too_long());
    }
    text.try_reserve(more).map_err(Error::out_of_memory)
}

pub fn append(text: &mut String, more: &str) -> Result<()> {
    reserve(text, more.len()).map(|()| *text += more)
}

/// A string itself, and anything else as JSON.
pub fn text(value: &Value) -> Result<String> {
    value.as_str().map_or_else(|| json(value), |text| Ok(text.into_owned()))
}

/// Like [`text`], but NaN and the infinities stand without quotes.
pub fn bare_text(value: &Value) -> Result<String> {
    if let Some(Number::Double(float)) = Number::of(value) { Ok(double_text(float)) } else { text(value) }
}

/// `toString` of a map or a list: `{k=v}` and `[a, 2]`.
pub fn collection_text(value: &Value) -> Result<String> {
    let Some(entries) = value.entries() else { return bare_text(value) };
    let entry = |(key, child): (Value, Value)| {
        let name = key.as_str().map(|name| format!("{name}=")).unwrap_or_default();
        Ok(name + &descend(|| collection_text(&child))?)
    };
    let inside = entries.map(entry).collect::<Result<Vec<_>>>()?.join(", ");
    Ok(if value.kind() == Kind::Array { format!("[{inside}]") } else { format!("{{{inside}}}") })
}

/// Numbers compare as doubles, with NaN last, and strings by their UTF-16 units.
pub fn compare(left: &Value, right: &Value) -> Ordering {
    budget::step_or_unwind();
    let in_turn = |left: &mut dyn Iterator<Item = Value>, right: &mut dyn Iterator<Item = Value>| loop {
        match (left.next(), right.next()) {
            (Some(left), Some(right)) => match descend(|| compare(&left, &right)) {
                Ordering::Equal => {}
                order => return order,
            },
            (left, right) => return left.is_some().cmp(&right.is_some()),
        }
    };
    match left.kind() {
        kind if kind != right.kind() => kind.cmp(&right.kind()),
        Kind::Null | Kind::Bool => left.is_truthy().cmp(&right.is_truthy()),
        Kind::Number => {
            let [left, right] = [left, right].map(|number| number.as_f64().filter(|float| !float.is_nan()));
            left.zip(right).map_or(left.is_none().cmp(&right.is_none()), |(left, right)| left.total_cmp(&right))
        }
        Kind::String => {
            let [left, right] = [left, right].map(|string| string.as_str().unwrap_or_default());
            left.encode_utf16().cmp(right.encode_utf16())
        }
        Kind::Array => in_turn(&mut left.children().into_iter().flatten(), &mut right.children().into_iter().flatten()),
        Kind::Object => {
            let [left, right] = [left, right].map(sorted_members);
            let keys = |members: &[(Value, Value)]| Vec::from_iter(members.iter().map(|(key, _)| key.clone()));
            in_turn(&mut keys(&left).into_iter(), &mut keys(&right).into_iter()).then_with(|| {
                in_turn(&mut left.into_iter().map(|(_, value)| value), &mut right.into_iter().map(|(_, value)| value))
            })
        }
    }
}

pub fn sorted_members(container: &Value) -> Vec<(Value, Value)> {
    let mut members = Vec::from_iter(container.entries().into_iter().flatten());
    members.sort_by(|(left, _), (right, _)| compare(left, right));
    members
}

/// The object in the order in which a `HashMap` gives back its keys.
pub fn hashed(object: &Object) -> Value {
    let buckets = (object.len() * 4).div_ceil(3).next_power_of_two().max(16);
    let mut members = Vec::from_iter(object.iter().cloned());
    members.sort_by_cached_key(|(key, _)| {
        let name = key.as_str().unwrap_or_default();
        let hash = name.encode_utf16().fold(0u32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
        (hash ^ (hash >> 16)) as usize & (buckets - 1)
    });
    Object::from_distinct(members).into()
}
