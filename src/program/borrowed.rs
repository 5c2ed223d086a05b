//! What a target's own evaluator borrows from jq's engine, where the two agree: builtins and regular expressions.

use std::rc::Rc;

use super::builtins::{self, Function};
use super::regex::Pattern;
use super::runtime::Runtime;
use crate::value::{Result, Value};

impl Runtime {
    /// Calls a native builtin that gives one value.
    pub fn call_builtin(&self, name: &str, input: &Value, operands: &[Value]) -> Result<Value> {
        match builtins::find(name, operands.len()).map(|builtin| builtin.function) {
            Some(Function::Reads(function)) => function(input, operands),
            Some(Function::Takes(function)) => function(input.clone(), operands),
            Some(Function::Runs(function)) => function(self, input, operands),
            _ => unreachable!("{name} is no native builtin that gives one value"),
        }
    }

    /// A regular expression with jq's flags.
    pub fn pattern(&self, pattern: &Value, flags: &Value) -> Result<Rc<Pattern>> {
        self.patterns.borrow_mut().get(pattern, flags)
    }
}
