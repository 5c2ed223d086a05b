//! Variables, and the forms that bind them. Each has one slot, which a binding sets and then restores.

use std::cell::RefCell;
use std::rc::Rc;
use std::slice::from_mut;

use super::Planner;
use crate::program::flow::{Code, Emit, Flow, Update, lend};
use crate::program::term::{Count, Id, Term};
use crate::value::Value;

pub type Slot = Rc<RefCell<Value>>;

/// Runs `body` with `values` in `slots`.
///
/// In a recursion, whatever takes the body's values belongs to an outer call, which needs its own
/// variables back. So `reentrant` code swaps them around each value.
#[inline(always)]
pub fn with_bound(
    slots: &[Slot],
    values: &mut [Value],
    reentrant: bool,
    emit: Emit,
    body: impl FnOnce(Emit) -> Flow,
) -> Flow {
    if let ([slot], [value], false) = (slots, &mut *values, reentrant) {
        return with_value(slot, value, || body(emit));
    }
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

#[inline(always)]
pub fn swap(slots: &[Slot], values: &mut [Value]) {
    for (slot, value) in slots.iter().zip(values) {
        let (mut slot, inner) = (slot.borrow_mut(), value.take());
        value.fill(slot.take());
        slot.fill(inner);
    }
}

/// [`with_bound`] for one variable and a body that hands nothing on.
#[inline(always)]
pub fn with_value<T>(slot: &Slot, value: &mut Value, body: impl FnOnce() -> T) -> T {
    /// Puts the outer value back when it is dropped, so that the outcome is not moved to do that.
    struct Restore<'a>(&'a Slot, Value);
    impl Drop for Restore<'_> {
        #[inline(always)]
        fn drop(&mut self) {
            *self.0.borrow_mut() = self.1.take();
        }
    }
    let _outer = Restore(slot, slot.borrow_mut().take());
    slot.borrow_mut().fill(value.take());
    body()
}

/// One step of a fold. The state is the last value that `update` yields, or null if it yields none.
#[inline(always)]
fn step(update: &Code, state: &mut Value, mut each: impl FnMut(&Value) -> Flow) -> Flow {
    let mut before = state.take();
    match update {
        Code::One(update) => {
            state.fill(update(&mut before)?.moved());
            each(state)
        }
        Code::Many(update) => update(&mut before, &mut |value| {
            *state = value.take();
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
                Code::One(body) => Code::One(Box::new(move |input| {
                    lend(source.get(input), |value| with_value(&slots[0], value, || body(input)))
                })),
                Code::Many(body) => Code::Many(Box::new(move |input, emit| {
                    lend(source.get(input), |value| {
                        with_bound(&slots, from_mut(value), reentrant, emit, |emit| body(input, emit))
                    })
                })),
            };
        }
        let source = self.many(source, true);
        Code::Many(Box::new(move |input, emit| {
            source(&mut input.clone(), &mut |value| {
                with_bound(&slots, from_mut(value), reentrant, emit, |emit| body.run(input, emit))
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
                with_bound(&slots, from_mut(item), reentrant, emit, |emit| {
                    step(&update, &mut state, |state| extract.run(&mut state.clone(), emit))
                })
            })
        }))
    }
}
