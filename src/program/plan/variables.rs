//! Variables, and the forms that bind them. Each has one slot, which a binding sets and then restores.

use std::cell::RefCell;
use std::rc::Rc;

use super::Planner;
use crate::program::flow::{Code, Emit, Flow, Update};
use crate::program::term::{Count, Id, Term};
use crate::value::Value;

pub type Slot = Rc<RefCell<Value>>;

/// Runs `body` with `values` in `slots`.
///
/// In a recursion, whatever takes the body's values belongs to an outer call, which needs its own
/// variables back. So `reentrant` code swaps them around each value.
#[inline]
pub fn with_bound(
    slots: &[Slot],
    values: &mut [Value],
    reentrant: bool,
    emit: Emit,
    body: impl FnOnce(Emit) -> Flow,
) -> Flow {
    swap(slots, values);
    let outcome = if reentrant {
        body(&mut |value| {
            swap(slots, values);
            let outcome = emit(value);
            swap(slots, values);
            outcome
        })
    } else {
        body(emit)
    };
    swap(slots, values);
    outcome
}

#[inline]
pub fn swap(slots: &[Slot], values: &mut [Value]) {
    slots.iter().zip(values).for_each(|(slot, value)| std::mem::swap(&mut *slot.borrow_mut(), value));
}

/// [`with_bound`] for one variable and a body that hands nothing on.
#[inline(always)]
pub fn with_value<T>(slot: &Slot, value: Value, body: impl FnOnce() -> T) -> T {
    let outer = slot.replace(value);
    let outcome = body();
    slot.replace(outer);
    outcome
}

/// One step of a fold. The state is the last value that `update` yields, or null if it yields none.
#[inline(always)]
fn step(update: &Code, state: &mut Value, mut each: impl FnMut(&Value) -> Flow) -> Flow {
    let mut before = std::mem::take(state);
    match update {
        Code::One(update) => {
            *state = update(&mut before)?;
            each(state)
        }
        Code::Many(update) => update(&mut before, &mut |value| {
            *state = value;
            each(state)
        }),
    }
}

impl<'a> Planner<'a> {
    pub(super) fn slot(&mut self, variable: Id) -> Slot {
        self.slots.entry(variable).or_default().clone()
    }

    pub(super) fn bind(&mut self, source: &'a Term, variable: Id, body: &'a Term, last: bool) -> Code {
        let (slots, reentrant) = ([self.slot(variable)], self.reentrant);
        let body = self.tightest(body, last && source.count != Count::Many);
        if source.count == Count::One {
            let source = self.operand(source, false);
            return match body {
                Code::One(body) => {
                    Code::One(Box::new(move |input| with_value(&slots[0], source.get(input)?, || body(input))))
                }
                Code::Many(body) => Code::Many(Box::new(move |input, emit| {
                    with_bound(&slots, &mut [source.get(input)?], reentrant, emit, |emit| body(input, emit))
                })),
            };
        }
        let source = self.many(source, true);
        Code::Many(Box::new(move |input, emit| {
            source(&mut input.clone(), &mut |value| {
                with_bound(&slots, &mut [value], reentrant, emit, |emit| body.run(input, emit))
            })
        }))
    }

    pub(super) fn reduction(&mut self, variable: Id, update: &'a Term) -> Update {
        let (slot, update) = (self.slot(variable), self.tightest(update, true));
        Box::new(move |state, item| with_value(&slot, item, || step(&update, state, |_| Ok(()))))
    }

    pub(super) fn fold(
        &mut self,
        source: &'a Term,
        variable: Id,
        initial: &'a Term,
        update: &'a Term,
        extract: Option<&'a Term>,
    ) -> Code {
        let (slots, reentrant) = ([self.slot(variable)], self.reentrant);
        let (source, initial, update) =
            (self.many(source, false), self.one(initial, false), self.tightest(update, true));
        let Some(extract) = extract.map(|extract| self.code(extract, true)) else {
            return Code::One(Box::new(move |input| {
                let mut state = initial(input)?;
                source(input, &mut |item| with_value(&slots[0], item, || step(&update, &mut state, |_| Ok(()))))?;
                Ok(state)
            }));
        };
        Code::Many(Box::new(move |input, emit| {
            let mut state = initial(input)?;
            source(input, &mut |item| {
                with_bound(&slots, &mut [item], reentrant, emit, |emit| {
                    step(&update, &mut state, |state| extract.run(&mut state.clone(), emit))
                })
            })
        }))
    }
}
