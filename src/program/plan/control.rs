//! Code that decides what runs: conditions, `//`, `try` and labels.

use std::cell::Cell;
use std::rc::Rc;

use super::Planner;
use super::values::Operand;
use crate::program::builtins::Builtin;
use crate::program::flow::{Code, Emit, Flow, Stop, own_outcome};
use crate::program::term::{Constant, Count, Id, Node, Term};
use crate::value::{Comparison, Kind, Value, descend, same_bytes};

/// Set by `break`, so that its label knows the stop for its own.
pub type Label = Rc<Cell<bool>>;

/// A term of which only the truth is wanted, so that no boolean value is made and dropped.
pub type Test = Box<dyn Fn(&mut Value) -> Flow<bool>>;

fn as_truth(term: &Term) -> Option<bool> {
    if let Node::Constant(Constant::Bool(truth)) = term.node { Some(truth) } else { None }
}

fn is_boolean(term: &Term) -> bool {
    match &term.node {
        Node::If { then, otherwise, .. } => is_boolean(then) && is_boolean(otherwise),
        _ => as_truth(term).is_some(),
    }
}

/// The commonest test of all. A number or a plain string in the input is compared where it stands.
fn test_against_constant(left: Operand, comparison: Comparison, right: Value) -> Test {
    #[inline(never)]
    fn by_value(left: &Operand, comparison: Comparison, right: &Value, input: &mut Value) -> Flow<bool> {
        left.with(input, |left, _| Ok(comparison.holds(left, right)))
    }
    match (right.as_number(), right.as_plain_bytes().map(Box::<[u8]>::from), comparison) {
        _ if !matches!(left, Operand::Input(_) | Operand::Fields(..)) => {
            Box::new(move |input| left.with(input, |left, _| Ok(comparison.holds(left, &right))))
        }
        (Some(number), ..) => Box::new(move |input| {
            if let Some(found) = left.view(input)
                && let Some(order) = found.as_number().and_then(|found| found.sure_order(number))
            {
                return Ok(comparison.admits(order));
            }
            by_value(&left, comparison, &right, input)
        }),
        (_, Some(text), Comparison::Equal | Comparison::NotEqual) => Box::new(move |input| {
            if let Some(found) = left.view(input)
                && let Some(found) = found.as_plain_bytes()
            {
                return Ok(same_bytes(found, &text) == (comparison == Comparison::Equal));
            }
            by_value(&left, comparison, &right, input)
        }),
        _ => Box::new(move |input| by_value(&left, comparison, &right, input)),
    }
}

impl<'a> Planner<'a> {
    /// For a term that yields exactly one value.
    pub(super) fn test(&mut self, term: &'a Term) -> Test {
        descend(|| -> Test {
            match &term.node {
                Node::Identity => Box::new(|input| Ok(input.is_truthy())),
                &Node::Constant(Constant::Bool(truth)) => Box::new(move |_| Ok(truth)),
                Node::Comparison(left, comparison @ (Comparison::Equal | Comparison::NotEqual), right)
                    if let (Node::Builtin(Builtin { name: "type", .. }, _), Some(kind)) =
                        (&left.node, right.as_string().and_then(Kind::from_name)) =>
                {
                    let is_wanted = *comparison == Comparison::Equal;
                    Box::new(move |input| Ok((input.kind() == kind) == is_wanted))
                }
                Node::Comparison(left, comparison, right) => {
                    let (left, comparison, right) =
                        (self.operand(left, false), *comparison, self.operand(right, false));
                    match right {
                        Operand::Constant(right) => test_against_constant(left, comparison, right),
                        right => Box::new(move |input| {
                            right.with(input, |right, input| {
                                left.with(input, |left, _| Ok(comparison.test(left, right)?))
                            })
                        }),
                    }
                }
                Node::Any(source) => self.any(source),
                Node::If { condition, then, otherwise } => self.test_of_conditional([condition, then, otherwise]),
                _ => {
                    let operand = self.operand(term, false);
                    Box::new(move |input| operand.with(input, |value, _| Ok(value.is_truthy())))
                }
            }
        })
    }

    fn any(&mut self, source: &'a Term) -> Test {
        let (source, test): (Code, Test) = match source.steps() {
            // Testing the last step spares each value a boolean, and a call to hand that on.
            [before @ .., last] if !before.is_empty() && last.count == Count::One => {
                (self.pipe(before, false), self.test(last))
            }
            _ => (self.code(source, false), Box::new(|value| Ok(value.is_truthy()))),
        };
        Box::new(move |input| {
            let mut is_found = false;
            let flow = source.run(input, &mut |value| {
                is_found = test(value)?;
                if is_found { Err(Stop::Break) } else { Ok(()) }
            });
            if is_found { Ok(true) } else { flow.map(|()| false) }
        })
    }

    /// `and`, `or` and `not` all arrive as conditionals with a constant branch.
    fn test_of_conditional(&mut self, [condition, then, otherwise]: [&'a Term; 3]) -> Test {
        let condition = self.test(condition);
        match (as_truth(then), as_truth(otherwise)) {
            (Some(true), Some(false)) => condition,
            (_, Some(false)) => {
                let then = self.test(then);
                Box::new(move |input| Ok(condition(input)? && then(input)?))
            }
            _ => {
                let (then, otherwise) = (self.test(then), self.test(otherwise));
                Box::new(move |input| if condition(input)? { then(input) } else { otherwise(input) })
            }
        }
    }

    pub(super) fn truth_value(&mut self, term: &'a Term) -> Code {
        let test = self.test(term);
        Code::One(Box::new(move |input| test(input).map(Value::Bool)))
    }

    pub(super) fn conditional(
        &mut self,
        whole: &'a Term,
        [condition, then, otherwise]: [&'a Term; 3],
        last: bool,
    ) -> Code {
        if is_boolean(whole) {
            return self.truth_value(whole);
        }
        let test = self.test(condition);
        if whole.count == Count::One {
            let (then, otherwise) = (self.one(then, last), self.one(otherwise, last));
            return Code::One(Box::new(move |input| if test(input)? { then(input) } else { otherwise(input) }));
        }
        let (then, otherwise) = (self.code(then, last), self.code(otherwise, last));
        Code::Many(Box::new(move |input, emit| if test(input)? { &then } else { &otherwise }.run(input, emit)))
    }

    pub(super) fn alternative(&mut self, left: &'a Term, right: &'a Term, count: Count, last: bool) -> Code {
        let left = self.code(left, false);
        if count == Count::One {
            let right = self.one(right, last);
            return Code::One(Box::new(move |input| {
                left.first(input)?.filter(Value::is_truthy).map_or_else(|| right(input), Ok)
            }));
        }
        let right = self.code(right, last);
        Code::Many(Box::new(move |input, emit| {
            let mut found = false;
            left.run(input, &mut |value| {
                found |= value.is_truthy();
                if value.is_truthy() { emit(value) } else { Ok(()) }
            })?;
            if found { Ok(()) } else { right.run(input, emit) }
        }))
    }

    pub(super) fn attempt(&mut self, body: &'a Term, handler: &'a Term, last: bool) -> Code {
        let body = self.tightest(body, last);
        let handler = (!matches!(handler.node, Node::Empty)).then(|| self.code(handler, true));
        let recover = move |stop: Stop, emit: Emit| match (stop, &handler) {
            (Stop::Error(error), Some(handler)) if error.is_catchable() => handler.run(&mut error.to_value(), emit),
            (Stop::Error(error), None) if error.is_catchable() => Ok(()),
            (stop, _) => Err(stop),
        };
        Code::Many(match body {
            Code::One(body) => Box::new(move |input, emit| match body(input) {
                Ok(ref mut value) => emit(value),
                Err(stop) => recover(stop, emit),
            }),
            Code::Many(body) => {
                Box::new(move |input, emit| own_outcome(&body, input, emit)?.or_else(|stop| recover(stop, emit)))
            }
        })
    }

    pub(super) fn label(&mut self, label: Id, body: &'a Term, last: bool) -> Code {
        let broken = self.labels.entry(label).or_default().clone();
        let body = self.many(body, last);
        Code::Many(Box::new(move |input, emit| match own_outcome(&body, input, emit)? {
            Err(Stop::Break) if broken.take() => Ok(()),
            outcome => outcome,
        }))
    }

    pub(super) fn break_out(&mut self, label: Id) -> Code {
        let broken = self.labels.entry(label).or_default().clone();
        Code::One(Box::new(move |_| {
            broken.set(true);
            Err(Stop::Break)
        }))
    }
}
