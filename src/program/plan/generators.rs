//! Code that passes values along or makes several: pipes, commas, iteration and loops.

use std::rc::Rc;

use super::values::{leading_fields, read_fields};
use super::{Planner, into_one, located, located_value, pass};
use crate::program::flow::{Code, Emit, Flow, Many, Stop, lend};
use crate::program::runtime::Runtime;
use crate::program::term::{Count, Node, Site, Term};
use crate::value::{Value, budget, descend};

/// `.[]` or `.[]?`
struct Iteration {
    optional: bool,
    site: Site,
    runtime: Rc<Runtime>,
}

impl Iteration {
    #[inline(always)]
    fn run(&self, input: &Value, mut emit: impl FnMut(&mut Value) -> Flow) -> Flow {
        self.runtime.tick()?;
        if let Some(mut children) = input.children() {
            return match children.try_each(emit) {
                Err(Stop::Error(error)) => Err(error.during(input, children).into()),
                flow => flow,
            };
        }
        match input {
            Value::Tracked(_) if self.optional && !input.untracked().is_container() => Ok(()),
            Value::Tracked(tracked) => match tracked.iterate() {
                Err(_) if self.optional => Ok(()),
                children => located(children, &self.site)?.try_for_each(|mut child| emit(&mut child)),
            },
            _ if self.optional => Ok(()),
            _ => located(Err(input.cannot_iterate()), &self.site),
        }
    }
}

impl<'a> Planner<'a> {
    fn iteration(&self, term: &Term) -> Option<Iteration> {
        let optional = term.is_optional_iterate();
        (optional || matches!(term.node, Node::Iterate)).then(|| Iteration {
            optional,
            site: term.site.clone(),
            runtime: self.runtime.clone(),
        })
    }

    pub(super) fn pipe(&mut self, steps: &'a [Term], last: bool) -> Code {
        // The fields of a variable are read where it is kept.
        let variables = usize::from(matches!(steps[0].node, Node::Variable(_)));
        let (fields, sites) = leading_fields(&steps[variables..]);
        let (first, rest) = (&steps[0], &steps[(variables + sites.len()).max(1)..]);
        let rest = (!rest.is_empty()).then(|| match descend(|| self.pipe(rest, true)) {
            code if rest.iter().all(|step| step.count == Count::One) => Code::One(into_one(code)),
            code => code,
        });
        if let Some(iteration) = self.iteration(first) {
            return Code::Many(match rest {
                None => Box::new(move |input, emit| iteration.run(input, emit)),
                Some(rest) => Box::new(move |input, emit| iteration.run(input, |child| rest.run(child, emit))),
            });
        }
        match &first.node {
            Node::Index(_) if !sites.is_empty() => followed(move |input| read_fields(input, &fields, &sites), rest),
            // A slice shares its array, and can grow in place only once the input has let go of that.
            Node::Index(key) if last && matches!(key.node, Node::Object(_)) => {
                let (key, site) = (self.operand(key, false), first.site.clone());
                followed(
                    move |input| key.with(input, |key, input| located_value(pass(input, true).index(key), &site)),
                    rest,
                )
            }
            Node::Index(key) => {
                let (key, site) = (self.operand(key, false), first.site.clone());
                followed(move |input| key.with(input, |key, input| located_value(input.index(key), &site)), rest)
            }
            Node::Variable(variable) => {
                let slot = self.slot(*variable);
                match sites.is_empty() {
                    true => followed(move |_| Ok(slot.borrow().clone()), rest),
                    false => followed(move |_| read_fields(&slot.borrow(), &fields, &sites), rest),
                }
            }
            _ => match (self.tightest(first, last), rest) {
                (only, None) => only,
                (Code::One(first), rest) => followed(first, rest),
                (Code::Many(first), Some(rest)) => {
                    Code::Many(Box::new(move |input, emit| first(input, &mut |value| rest.run(value, emit))))
                }
            },
        }
    }

    pub(super) fn comma(&mut self, terms: &'a [Term], last: bool) -> Code {
        let parts =
            terms.iter().enumerate().map(|(position, term)| self.code(term, last && position + 1 == terms.len()));
        let (parts, runtime) = (Vec::from_iter(parts), self.runtime.clone());
        Code::Many(Box::new(move |input, emit| {
            runtime.tick()?;
            parts.iter().try_for_each(|part| part.run(input, emit))
        }))
    }

    pub(super) fn window(&mut self, skip: &'a Term, take: &'a Term, source: &'a Term, last: bool) -> Code {
        let (skip, take, source) = (self.operand(skip, false), self.operand(take, false), self.many(source, last));
        Code::Many(Box::new(move |input, emit| {
            let (mut skip, mut take) = (skip.get(input)?.as_count(), take.get(input)?.as_count());
            let outcome = source(input, &mut |value| {
                if skip > 0 {
                    skip -= 1;
                    return Ok(());
                }
                emit(value)?;
                take -= 1;
                if take == 0 { Err(Stop::Break) } else { Ok(()) }
            });
            if take == 0 { Ok(()) } else { outcome }
        }))
    }

    pub(super) fn recurse(&mut self, next: &'a Term, last: bool) -> Code {
        fn descendants(iteration: &Iteration, value: &mut Value, emit: Emit) -> Flow {
            if !value.untracked().is_container() {
                return emit(value);
            }
            emit(&mut value.clone())?;
            budget::check_stack(0)?;
            iteration.run(value, |child| descendants(iteration, child, emit))
        }
        if let Some(iteration) = self.iteration(next).filter(|iteration| iteration.optional) {
            return Code::Many(Box::new(move |input, emit| descendants(&iteration, &mut pass(input, last), emit)));
        }
        let looping = Loop { condition: None, next: self.many(next, true), runtime: self.runtime.clone() };
        Code::Many(Box::new(move |input, emit| looping.run(pass(input, last), emit)))
    }

    pub(super) fn until(&mut self, condition: &'a Term, next: &'a Term, last: bool) -> Code {
        let looping = Loop {
            condition: Some(self.many(condition, false)),
            next: self.many(next, true),
            runtime: self.runtime.clone(),
        };
        Code::Many(Box::new(move |input, emit| looping.run(pass(input, last), emit)))
    }
}

/// Generic over the first step, so that the common ones are compiled into the pipe.
fn followed(first: impl Fn(&mut Value) -> Flow<Value> + 'static, rest: Option<Code>) -> Code {
    match rest {
        None => Code::One(Box::new(first)),
        Some(Code::One(rest)) => Code::One(Box::new(move |input| lend(first(input), &rest))),
        Some(Code::Many(rest)) => {
            Code::Many(Box::new(move |input, emit| lend(first(input), |value| rest(value, emit))))
        }
    }
}

/// `until(condition; next)`, or `recurse(next)` if there is no condition.
struct Loop {
    condition: Option<Many>,
    next: Many,
    runtime: Rc<Runtime>,
}

impl Loop {
    /// Each value of `next` waits until another comes. So the last, which is usually the only one,
    /// continues this loop instead of growing the stack.
    fn run(&self, mut value: Value, emit: Emit) -> Flow {
        self.runtime.enter()?;
        loop {
            self.runtime.tick()?;
            let mut waiting = None;
            let outcome = self.round(value, &mut waiting, emit);
            match (waiting, outcome) {
                (Some(next), Ok(())) => value = next,
                (Some(next), Err(stop)) => return self.run(next, emit).and(Err(stop)),
                (None, outcome) => return outcome,
            }
        }
    }

    fn round(&self, mut value: Value, waiting: &mut Option<Value>, emit: Emit) -> Flow {
        let Some(condition) = &self.condition else {
            emit(&mut value.clone())?;
            return self.advance(value, waiting, emit);
        };
        let mut verdicts = smallvec::SmallVec::<[bool; 8]>::new();
        let outcome = condition(&mut value, &mut |verdict| {
            verdicts.push(verdict.is_truthy());
            Ok(())
        });
        for (position, &is_done) in verdicts.iter().enumerate() {
            waiting.take().map_or(Ok(()), |earlier| self.run(earlier, emit))?;
            let mut value = pass(&mut value, position + 1 == verdicts.len());
            if is_done { emit(&mut value)? } else { self.advance(value, waiting, emit)? }
        }
        outcome
    }

    fn advance(&self, mut value: Value, waiting: &mut Option<Value>, emit: Emit) -> Flow {
        (self.next)(&mut value, &mut |next| {
            waiting.take().map_or(Ok(()), |earlier| self.run(earlier, emit))?;
            *waiting = Some(next.take());
            Ok(())
        })
    }
}
