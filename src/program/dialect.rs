//! How a target's jq differs from jq, for one that is close enough to run on the same engine.

use super::builtins::Builtin;
use super::syntax::{Definition, Operator, Problem, Span};

pub struct Dialect {
    /// Why a call of this builtin is refused, if it is.
    pub refuse: fn(&str, Span) -> Option<Problem>,
    /// The text of a module, or why there is none. A dialect reads no modules from files.
    pub module: fn(&str) -> Result<String, String>,
    /// Native functions for its modules and replacement definitions. Programs cannot call them.
    pub builtins: &'static [Builtin],
    /// A definition to use in place of the builtin with this name and arity. In its body nothing is replaced,
    /// so it can call the builtin that it stands for.
    pub function: fn(&str, usize) -> Option<&'static Definition>,
    /// The same for an operator, with the operands as its two parameters.
    pub operator: fn(Operator) -> Option<&'static Definition>,
}
