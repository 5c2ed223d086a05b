//! The native builtins: functions from values to values, in tables that both engines call.
//!
//! A builtin calls `claim` before it builds something large, so that a lack of memory fails one message and not the
//! process. `input.claim(bytes)` asks for that many for each element, and the sizes given are generous estimates.

mod collections;
mod conversion;
mod dates;
mod effects;
mod formats;
mod mathematics;
mod paths;
mod regex;
mod sorting;
mod statistics;
mod strings;
mod totals;

use std::rc::Rc;

use super::flow::Values;
use super::runtime::Runtime;
use crate::value::{Result, Value};

pub struct Builtin {
    /// One that begins with `_` is for the prelude and the resolver, and one with `@` is a format.
    pub name: &'static str,
    pub arity: usize,
    pub function: Function,
}

/// The arity of a builtin that takes any number of operands.
const VARIADIC: usize = usize::MAX;

/// Each gets the input and the operands.
#[derive(Clone, Copy)]
pub enum Function {
    Reads(fn(&Value, &[Value]) -> Result<Value>),
    /// Owns its input, to change it in place.
    Takes(fn(Value, &[Value]) -> Result<Value>),
    /// Needs the runtime.
    Runs(fn(&Runtime, &Value, &[Value]) -> Result<Value>),
    /// Gives any number of values.
    Yields(fn(&Rc<Runtime>, &Value, &[Value]) -> Result<Values>),
}

pub const fn reads(name: &'static str, arity: usize, function: fn(&Value, &[Value]) -> Result<Value>) -> Builtin {
    Builtin { name, arity, function: Function::Reads(function) }
}

pub const fn takes(name: &'static str, arity: usize, function: fn(Value, &[Value]) -> Result<Value>) -> Builtin {
    Builtin { name, arity, function: Function::Takes(function) }
}

const fn runs(name: &'static str, arity: usize, function: fn(&Runtime, &Value, &[Value]) -> Result<Value>) -> Builtin {
    Builtin { name, arity, function: Function::Runs(function) }
}

const fn yields(
    name: &'static str,
    arity: usize,
    function: fn(&Rc<Runtime>, &Value, &[Value]) -> Result<Values>,
) -> Builtin {
    Builtin { name, arity, function: Function::Yields(function) }
}

impl Builtin {
    /// jq's own tests call `_strindices`, so programs may.
    pub fn is_public(&self) -> bool {
        !self.name.starts_with('_') || self.name == "_strindices"
    }
}

pub fn all() -> impl Iterator<Item = &'static Builtin> {
    let tables = [
        collections::BUILTINS,
        conversion::BUILTINS,
        strings::BUILTINS,
        sorting::BUILTINS,
        statistics::BUILTINS,
        paths::BUILTINS,
        regex::BUILTINS,
        formats::BUILTINS,
        mathematics::BUILTINS,
        dates::BUILTINS,
        effects::BUILTINS,
        totals::BUILTINS,
    ];
    tables.into_iter().flatten()
}

pub fn find(name: &str, arity: usize) -> Option<&'static Builtin> {
    all().find(|builtin| (builtin.arity == arity || builtin.arity == VARIADIC) && builtin.name == name)
}
