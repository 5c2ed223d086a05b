//! Functions that were not inlined, and the hand-over of a subtree to the interpreter.
//!
//! The plan runs a routine on the machine's stack, and leaves those that take closures to jaq-core. One that
//! loops by tail calls goes over to jaq-core once it is deep, since that runs it in constant space.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use foldhash::HashSet;
use smallvec::SmallVec;

use super::values::Operand;
use super::variables::{Slot, swap, with_bound};
use super::{Planner, located};
use crate::program::flow::{Code, Flow, own_outcome};
use crate::program::interpreter;
use crate::program::runtime::Runtime;
use crate::program::term::{Argument, Count, Id, Node, Routine, Site, Term};
use crate::value::Value;

/// How deep tail calls go before the interpreter takes over. Each value of a generator passes back through
/// every level, so that goes over sooner.
const TAIL_CALLS: u32 = 2000;
const TAIL_CALLS_OF_GENERATOR: u32 = 64;

pub struct Known<'a> {
    routine: &'a Routine,
    /// `None` for one that is left to the interpreter.
    code: Option<Rc<OnceCell<Code>>>,
    /// For one that loops by tail calls, how many are under way.
    depth: Option<Rc<Cell<u32>>>,
    /// Whether its body is being planned, so that a call of it is a recursion.
    is_open: bool,
}

struct Call {
    code: Rc<OnceCell<Code>>,
    slots: Vec<Slot>,
    operands: Vec<Operand>,
    runtime: Rc<Runtime>,
    site: Site,
}

impl Call {
    #[inline(always)]
    fn enter(&self, input: &mut Value, values: &mut SmallVec<[Value; 2]>) -> Flow<&Code> {
        located(self.runtime.enter(), &self.site)?;
        for operand in &self.operands {
            values.push(operand.get(input)?);
        }
        Ok(self.code.get().expect("a routine is planned before anything runs"))
    }
}

/// A routine's body may take its input, so it gets the caller's own only if that is not needed again.
#[inline(always)]
fn with_input<T>(input: &mut Value, last: bool, run: impl FnOnce(&mut Value) -> T) -> T {
    if last { run(input) } else { run(&mut input.clone()) }
}

#[inline(always)]
fn counting<T>(depth: &Cell<u32>, run: impl FnOnce() -> T) -> T {
    depth.update(|calls| calls + 1);
    let outcome = run();
    depth.update(|calls| calls - 1);
    outcome
}

fn tail_calls(term: &Term, found: &mut Vec<Id>) {
    let tails = match &term.node {
        Node::Call(routine, _) => return found.push(*routine),
        Node::Pipe(steps) => Vec::from_iter(steps.last()),
        Node::Comma(_) | Node::Define(..) => term.children(),
        Node::If { then, otherwise, .. } => vec![&**then, otherwise],
        Node::Alternative(_, tail) | Node::Bind { body: tail, .. } => vec![&**tail],
        _ => Vec::new(),
    };
    tails.into_iter().for_each(|tail| tail_calls(tail, found));
}

fn called(term: &Term) -> impl Iterator<Item = Id> {
    term.descendants().filter_map(|inner| if let Node::Call(routine, _) = inner.node { Some(routine) } else { None })
}

impl<'a> Planner<'a> {
    fn known(&self, id: Id) -> Option<&Known<'a>> {
        self.routines.iter().rfind(|known| known.routine.id == id)
    }

    /// A `break` cannot cross from one engine to the other. So a label is planned only if all inside it is.
    pub(super) fn can_plan(&self, term: &Term) -> bool {
        term.descendants().all(|inner| match &inner.node {
            Node::Call(id, _) => self.known(*id).is_none_or(|known| known.code.is_some() && known.depth.is_none()),
            Node::Define(routine, _) => !routine.takes_closures() && !self.loops(routine),
            Node::Library(..) => {
                !inner.descendants().any(|operand| matches!(operand.node, Node::Break(_) | Node::Call(..)))
            }
            _ => true,
        })
    }

    fn loops(&self, routine: &Routine) -> bool {
        let mut tails = Vec::new();
        tail_calls(&routine.body, &mut tails);
        let is_recursion = |&id: &Id| id == routine.id || self.known(id).is_none_or(|known| known.is_open);
        tails.iter().any(is_recursion)
    }

    pub(super) fn define(&mut self, routine: &'a Routine, body: &'a Term, last: bool) -> Code {
        let (code, depth) = ((!routine.takes_closures()).then(Rc::default), self.loops(routine).then(Rc::default));
        let position = self.routines.len();
        self.routines.push(Known { routine, code: code.clone(), depth, is_open: true });
        if let Some(code) = code {
            let outer = std::mem::replace(&mut self.reentrant, true);
            code.get_or_init(|| self.tightest(&routine.body, true));
            self.reentrant = outer;
        }
        self.routines[position].is_open = false;
        let body = self.code(body, last);
        self.routines.pop();
        body
    }

    pub(super) fn call(&mut self, id: Id, arguments: &'a [Argument], whole: &'a Term, last: bool) -> Code {
        let Some(Known { routine, code: Some(code), depth, is_open }) = self.known(id) else {
            return self.interpreted(whole);
        };
        let depth = depth.clone().filter(|_| *is_open);
        let planned = self.planned_call(routine, code.clone(), arguments, whole, last);
        let Some(depth) = depth else { return planned };
        let interpreted = self.interpreted(whole);
        if whole.count == Count::One {
            return Code::One(Box::new(move |input| {
                counting(&depth, || if depth.get() < TAIL_CALLS { &planned } else { &interpreted }.only(input))
            }));
        }
        Code::Many(Box::new(move |input, emit| {
            counting(&depth, || {
                if depth.get() < TAIL_CALLS_OF_GENERATOR { &planned } else { &interpreted }.run(input, emit)
            })
        }))
    }

    fn planned_call(
        &mut self,
        routine: &Routine,
        code: Rc<OnceCell<Code>>,
        arguments: &'a [Argument],
        whole: &Term,
        last: bool,
    ) -> Code {
        let (runtime, site) = (self.runtime.clone(), whole.site.clone());
        let call = Call {
            slots: routine.parameters.iter().map(|parameter| self.slot(parameter.id)).collect(),
            operands: arguments.iter().map(|argument| self.operand(&argument.term, false)).collect(),
            code,
            runtime,
            site,
        };
        if whole.count == Count::One {
            return Code::One(Box::new(move |input| {
                let mut values = SmallVec::new();
                let code = call.enter(input, &mut values)?;
                swap(&call.slots, &mut values);
                let result = with_input(input, last, |input| code.only(input));
                swap(&call.slots, &mut values);
                result
            }));
        }
        Code::Many(Box::new(move |input, emit| {
            let mut values = SmallVec::new();
            let code = call.enter(input, &mut values)?;
            with_bound(&call.slots, &mut values, !call.slots.is_empty(), emit, |emit| {
                with_input(input, last, |input| code.run(input, emit))
            })
        }))
    }

    /// Hands `term` to jaq-core, with the routines that it reaches and the variables that those read.
    pub(super) fn interpreted(&mut self, term: &'a Term) -> Code {
        let mut reached: HashSet<Id> = HashSet::default();
        let mut pending = Vec::from_iter(called(term));
        while let Some(id) = pending.pop() {
            if let Some(known) = self.known(id).filter(|_| reached.insert(id)) {
                pending.extend(called(&known.routine.body));
            }
        }
        let routines = Vec::from_iter(
            self.routines.iter().map(|known| known.routine).filter(|routine| reached.contains(&routine.id)),
        );
        let parts = routines.iter().map(|routine| &routine.body).chain([term]).flat_map(Term::descendants);
        let read = HashSet::from_iter(
            parts.filter_map(|part| if let Node::Variable(id) = part.node { Some(id) } else { None }),
        );
        let variables = read.into_iter().map(|id| (id, self.slot(id))).collect();
        let (code, site) = (interpreter::compile(term, &routines, variables, self.runtime), term.site.clone());
        Code::Many(Box::new(move |input, emit| own_outcome(&code, input, emit)?.map_err(|stop| stop.at(&site))))
    }
}
