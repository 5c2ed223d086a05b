//! Where stock jaq's programs are made to meet our limits. No guard changes a result.

use foldhash::HashMap;
use jaq_json::Val;
use jaq_std::ValT;

use crate::program::syntax::{Expression, Form, Operator};
use crate::value::{Arithmetic, Error, MAX_STRING_LENGTH};

/// jaq's looping builtins, made to pass `_enter` on each round.
pub const LOOPS: &str = "
    def _range($start; $end; $step): range($start; $end; $step);
    def range($start; $end; $step): _range($start; $end; $step) | _enter;
    def range($start; $end): range($start; $end; 1);
    def range($end): range(0; $end);
    def _repeat(f): repeat(f);
    def repeat(f): _repeat(_enter | f);
    def _recurse(f): recurse(f);
    def recurse(f): _recurse(_enter | f);
    def recurse(f; condition): recurse(f | select(condition));
    def _while(condition; f): while(condition; f);
    def while(condition; f): _while(condition; _enter | f);
    def _until(condition; f): until(condition; f);
    def until(condition; f): _until(condition; _enter | f);";

/// The program with `_enter` at the start of each function, and `_factor` on both sides of each `*`.
pub fn inserted(text: &str, program: &Expression) -> String {
    let mut insertions = Vec::new();
    for (number, part) in program.descendants().enumerate() {
        match &part.form {
            Form::Define { definitions, .. } => {
                insertions
                    .extend(definitions.iter().map(|definition| (definition.body.span.start, 0, " _enter | ".into())));
            }
            Form::Binary(
                left,
                Operator::Arithmetic(Arithmetic::Multiply) | Operator::UpdateWith(Arithmetic::Multiply),
                right,
            ) => {
                for (side, operand) in [left, right].into_iter().enumerate() {
                    // Of operands that end together, the shorter lies inside and closes first.
                    let closer = format!(") | _factor({}))", 2 * number + side);
                    insertions
                        .extend([(operand.span.start, 1, "((".into()), (operand.span.end, operand.span.len(), closer)]);
                }
            }
            _ => {}
        }
    }
    insertions.sort();
    let (mut guarded, mut copied) = (String::new(), 0);
    for (position, _, guard) in &insertions {
        guarded.extend([&text[copied..*position], guard]);
        copied = *position;
    }
    guarded + &text[copied..]
}

/// The latest operand on each side of each `*`: the length of a string, or else a number.
#[derive(Default)]
pub struct Factors(HashMap<isize, (bool, f64)>);

impl Factors {
    /// jaq would ask for the memory of an absurd repeat, and end the process.
    pub fn admit(&mut self, place: &Val, operand: &Val) -> Result<(), Error> {
        let (place, length) = (place.as_isize().unwrap_or_default(), operand.as_bytes().map(|text| text.len() as f64));
        let (is_string, size) = (length.is_some(), length.or(operand.as_f64()).unwrap_or_default());
        self.0.insert(place, (is_string, size));
        match self.0.get(&(place ^ 1)) {
            Some(&(other_is_string, other))
                if is_string != other_is_string && size * other > MAX_STRING_LENGTH as f64 =>
            {
                Err(Error::string_too_long())
            }
            _ => Ok(()),
        }
    }
}
