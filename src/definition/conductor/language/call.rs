//! What a builtin is given, and the check of an operand's type.

use super::evaluate::{Evaluator, Outputs};
use crate::program::syntax::Expression;
use crate::value::{Error, Kind, Result, Value};

/// A call of a builtin that runs its arguments itself.
pub(super) struct Call<'c, 'a> {
    pub evaluator: Evaluator<'c, 'a>,
    pub arguments: &'a [Expression],
}

impl Call<'_, '_> {
    pub fn run(&self, argument: usize, input: &Value) -> Result<Outputs> {
        self.evaluator.outputs(&self.arguments[argument], input.clone())
    }

    /// Every choice of one output from each argument.
    pub fn operands(&self, input: &Value) -> Result<Vec<Outputs>> {
        self.evaluator.combinations(self.arguments.iter(), input)
    }
}

pub fn java_name(kind: Kind) -> String {
    kind.name().to_uppercase()
}

/// Fails unless the operand, which `ordinal` names, is a string.
pub fn expect_text(name: &str, ordinal: &str, operand: &Value) -> Result<()> {
    match operand.kind() {
        Kind::String => Ok(()),
        other => Err(Error::new(format!("{ordinal} argument to {name}() must be string, got {}", java_name(other)))),
    }
}
