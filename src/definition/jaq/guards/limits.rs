//! What the guards check. jaq's own operations cannot fail for lack of memory, and follow a value to any depth.

use std::cell::{Cell, RefCell};

use foldhash::HashMap;
use jaq_json::{Num, Val};
use jaq_std::ValT;

use crate::value::{Error, MAX_ARRAY_LENGTH, MAX_DEPTH, MAX_STRING_LENGTH, Result, budget, print};

/// Multiplying integers of this size takes about a second, which nothing can cut short.
const MAX_FACTOR_BITS: u64 = 1 << 23;
/// A prime, so that the samples do not keep step with a loop.
const BUILDS_PER_SAMPLE: u32 = 4093;

/// For one run of a program.
#[derive(Default)]
pub struct Limits {
    /// The latest operand on each side of each `*`: whether it is a string, and its length or its value. The two sides
    /// of one `*` have keys that differ only in the lowest bit.
    factors: RefCell<HashMap<isize, (bool, f64)>>,
    builds: Cell<u32>,
}

fn children(value: &Val) -> impl Iterator<Item = &Val> {
    let (elements, members) = match value {
        Val::Arr(elements) => (Some(elements.iter()), None),
        Val::Obj(members) => (None, Some(members.iter())),
        _ => (None, None),
    };
    elements.into_iter().flatten().chain(members.into_iter().flatten().flat_map(|(key, member)| [key, member]))
}

/// Before an operation that takes `each` bytes for every byte, element or member.
pub fn copying(value: &Val, each: usize) -> Result<()> {
    budget::claim(match value {
        Val::Arr(elements) => elements.len() * each.max(size_of::<Val>()),
        Val::Obj(members) => members.len() * each.max(4 * size_of::<Val>()),
        _ => value.as_bytes().map_or(0, <[u8]>::len) * each,
    })
}

/// A sum is at most twice its longer operand, and may be moved as it grows.
pub fn addend(value: &Val) -> Result<()> {
    match value {
        Val::Arr(elements) if elements.len() > MAX_ARRAY_LENGTH => Err(Error::array_too_long()),
        Val::Arr(_) => copying(value, 4 * size_of::<Val>()),
        Val::Obj(_) => copying(value, 12 * size_of::<Val>()),
        _ if value.as_bytes().is_some_and(|text| text.len() > MAX_STRING_LENGTH) => Err(Error::string_too_long()),
        _ => copying(value, 4),
    }
}

/// Before a value is written out. One whose parts are shared can be small in memory and vast as text.
pub fn printing(value: &Val) -> Result<()> {
    fn measure(value: &Val, depth: usize, length: &mut usize) -> Result<()> {
        // One level more, so that a result that is just too deep gets the codec's own error.
        print::check_depth(depth.saturating_sub(2)).and_then(|()| budget::step())?;
        let escapes =
            |text: &[u8]| text.iter().filter(|byte| matches!(byte, ..b' ' | b'"' | b'\\' | b'&' | b'<')).count();
        *length +=
            8 + value.as_bytes().map_or(0, |text| text.len() + if text.len() < 64 { 0 } else { 5 * escapes(text) });
        if *length > 2 * MAX_STRING_LENGTH {
            return Err(Error::string_too_long());
        }
        children(value).try_for_each(|child| measure(child, depth + 1, length))
    }
    let mut length = 0;
    measure(value, 0, &mut length)?;
    budget::claim(4 * length)
}

impl Limits {
    /// After each operand of `*`. For `"text" * 1e15`, jaq would ask for the memory and so end the process.
    pub fn factor(&self, place: &Val, operand: &Val) -> Result<()> {
        if matches!(operand, Val::Num(Num::BigInt(integer)) if integer.bits() > MAX_FACTOR_BITS) {
            return Err(Error::limit(format!("a factor passes the limit of {MAX_FACTOR_BITS} bits")));
        }
        let (place, length) = (place.as_isize().unwrap_or_default(), operand.as_bytes().map(|text| text.len() as f64));
        let (is_string, size) = (length.is_some(), length.or(operand.as_f64()).unwrap_or_default());
        let mut factors = self.factors.borrow_mut();
        factors.insert(place, (is_string, size));
        match factors.get(&(place ^ 1)) {
            Some(&(other_is_string, other)) if is_string != other_is_string => {
                budget::claim_text((size * other) as usize)
            }
            _ => Ok(()),
        }
    }

    /// After an array or an object is built. jaq drops a value by recursion, so none may grow deeper than the stack.
    /// The stack holds a hundred times the limit on depth, so it is enough to look at part of a value now and then.
    pub fn built(&self, value: &Val) -> Result<()> {
        fn check_sample(value: &Val, depth: usize, visits: &mut usize) -> Result<()> {
            print::check_depth(depth / 2)?;
            for child in children(value) {
                let Some(left) = visits.checked_sub(1) else { break };
                *visits = left;
                check_sample(child, depth + 1, visits)?;
            }
            Ok(())
        }
        self.builds.update(|builds| builds.wrapping_add(1));
        if self.builds.get().is_multiple_of(BUILDS_PER_SAMPLE) {
            check_sample(value, 0, &mut (20 * MAX_DEPTH))
        } else {
            Ok(())
        }
    }
}
