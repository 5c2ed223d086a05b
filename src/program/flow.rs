//! How runnable code hands on its values and how it stops.

use super::term::Site;
use crate::value::view::View;
use crate::value::{Error, Value};

/// Why code stopped before its end.
#[derive(Debug)]
pub enum Stop {
    Error(Error),
    /// No more values are wanted. It carries no label: the code that raised it keeps a note of that, and catches it.
    Break,
}

impl Stop {
    /// See [`Error::at`].
    pub fn at(self, site: &Site) -> Stop {
        match self {
            Stop::Error(error) => Stop::Error(error.at(site)),
            Stop::Break => Stop::Break,
        }
    }
}

impl From<Error> for Stop {
    #[inline]
    fn from(error: Error) -> Stop {
        Stop::Error(error)
    }
}

pub type Flow<T = ()> = Result<T, Stop>;

/// Gets each value as it is made, and may take it. Values are lent all the way, which spares a move at every step.
pub type Emit<'a> = &'a mut dyn FnMut(&mut Value) -> Flow;

/// Lends a value where it has been made. `?` would move it first: see [`Value::moved`].
#[inline(always)]
pub fn lend<T>(mut made: Flow<Value>, then: impl FnOnce(&mut Value) -> Flow<T>) -> Flow<T> {
    match made {
        Ok(ref mut value) => then(value),
        Err(stop) => Err(stop),
    }
}

/// The input is lent mutably so that its last user can take it, and then change it without a copy.
pub type One = Box<dyn Fn(&mut Value) -> Flow<Value>>;
pub type Many = Box<dyn Fn(&mut Value, Emit) -> Flow>;

/// Appends the compact JSON of what it makes of its input. On failure it may have written a part.
pub type Write<'a> = Box<dyn Fn(&mut Value, &mut Vec<u8>) -> Flow + 'a>;

/// Code that stops short of each result, if any is needed, and what writes the result from there without building it.
pub type TextCode = (Option<Code>, Write<'static>);

/// Sees the parts of a result as they are written, so that it can be checked without being built.
pub trait Inspector {
    /// One for each member of an object with just these keys. `None` if seeing the members would not be enough.
    fn of_members(&self, keys: &[&str]) -> Option<Vec<Box<dyn Inspector>>>;

    fn inspect(&self, value: View);
}

/// Makes the next state of a `reduce` out of the last one and an item.
pub type Update = Box<dyn Fn(&mut Value, &mut Value) -> Flow>;

pub type Values = Box<dyn Iterator<Item = Result<Value, Error>>>;

pub enum Code {
    /// Known to yield exactly one value, and so spared the callback.
    One(One),
    Many(Many),
}

impl Code {
    #[inline]
    pub fn run(&self, input: &mut Value, emit: Emit) -> Flow {
        match self {
            Code::One(one) => lend(one(input), emit),
            Code::Many(many) => many(input, emit),
        }
    }

    /// For code that is known to yield exactly one value.
    #[inline(always)]
    pub fn only(&self, input: &mut Value) -> Flow<Value> {
        match self {
            Code::One(one) => one(input),
            Code::Many(_) => self.first(input).map(Option::unwrap_or_default),
        }
    }

    /// The first value, without running on to any other.
    #[inline]
    pub fn first(&self, input: &mut Value) -> Flow<Option<Value>> {
        match self {
            Code::One(one) => one(input).map(Some),
            Code::Many(many) => {
                let mut found = None;
                let outcome = many(input, &mut |value| {
                    found = Some(value.take());
                    Err(Stop::Break)
                });
                if found.is_some() { Ok(found) } else { outcome.map(|()| None) }
            }
        }
    }
}

/// Runs `code`, keeping its own stop (the inner result) apart from one that came from `emit` (the outer). `try`
/// must catch only the first kind.
#[inline]
pub fn own_outcome(code: &Many, input: &mut Value, emit: Emit) -> Flow<Flow> {
    let mut stopped_downstream = false;
    let outcome = code(input, &mut |value| emit(value).inspect_err(|_| stopped_downstream = true));
    if stopped_downstream { outcome.map(Ok) } else { Ok(outcome) }
}
