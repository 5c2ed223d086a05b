//! The plan: terms as closures, with no iterator or environment to allocate per message.
//!
//! Only control flow lives here. Every operation on values is the one that the interpreter calls too.
//!
//! Each builder takes `last`, which says that nothing reads the input afterwards. Such code may take
//! the input instead of sharing it, and that is what lets `reduce` and `|=` change values in place.

mod control;
mod generators;
mod routines;
mod text;
mod update;
mod values;
mod variables;

use std::rc::Rc;

use foldhash::HashMap;

use super::analysis::hoisted;
use super::flow::{Code, Flow, Inspector, Many, One, Stop, TextCode, Update, lend};
use super::runtime::Runtime;
use super::term::{Count, Id, Node, Site, Term};
use crate::value::print::Style;
use crate::value::{Result, Value, descend};

pub fn build(term: &Term, runtime: &Rc<Runtime>) -> Code {
    Planner::new(runtime).code(&hoisted(term), true)
}

/// For the update of a `reduce` over `variable`.
pub fn build_update(variable: Id, update: &Term, runtime: &Rc<Runtime>) -> Update {
    Planner::new(runtime).reduction(variable, &hoisted(update))
}

/// Code for all steps but the last if there are any, and that as something that writes JSON, if it can be.
pub fn build_for_text(
    term: &Term,
    style: Style,
    inspector: Option<Box<dyn Inspector>>,
    runtime: &Rc<Runtime>,
) -> Option<TextCode> {
    let term = hoisted(term);
    let (mut planner, (last, before)) = (Planner::new(runtime), term.steps().split_last()?);
    let write = planner.writer(last, style, inspector)?;
    Some(((!before.is_empty()).then(|| planner.pipe(before, true)), write))
}

struct Planner<'a> {
    runtime: &'a Rc<Runtime>,
    slots: HashMap<Id, variables::Slot>,
    labels: HashMap<Id, control::Label>,
    /// The routines in scope, outermost first.
    routines: Vec<routines::Known<'a>>,
    /// Whether the code being built can run again before it has finished.
    reentrant: bool,
}

impl<'a> Planner<'a> {
    fn new(runtime: &'a Rc<Runtime>) -> Planner<'a> {
        Planner {
            runtime,
            slots: HashMap::default(),
            labels: HashMap::default(),
            routines: Vec::new(),
            reentrant: false,
        }
    }

    fn code(&mut self, term: &'a Term, last: bool) -> Code {
        descend(|| match &term.node {
            Node::Identity => Code::One(Box::new(move |input| Ok(pass(input, last)))),
            Node::Empty => Code::Many(Box::new(|_, _| Ok(()))),
            Node::Constant(_) | Node::Variable(_) => self.atom(term),
            Node::Index(_) | Node::Iterate | Node::Pipe(_) => self.pipe(term.steps(), last),
            Node::Comma(terms) => self.comma(terms, last),
            Node::Array(inner) => Code::One(self.array(inner, last)),
            Node::Once(inner) => Code::One(self.once(inner)),
            Node::Object(operands) => Code::One(self.object(operands, &term.site)),
            Node::Arithmetic(left, operator, right) => {
                Code::One(self.arithmetic(left, *operator, right, &term.site, last))
            }
            Node::Comparison(..) | Node::Any(_) => self.truth_value(term),
            Node::Builtin(builtin, operands) => self.builtin(builtin, operands, &term.site, last),
            Node::Alternative(left, right) => self.alternative(left, right, term.count, last),
            Node::If { condition, then, otherwise } => self.conditional(term, [condition, then, otherwise], last),
            Node::Try { .. } if term.is_optional_iterate() => self.pipe(term.steps(), last),
            Node::Try { body, handler } => self.attempt(body, handler, last),
            Node::Bind { source, variable, body } => self.bind(source, *variable, body, last),
            Node::Fold { source, variable, initial, update, extract } => {
                self.fold(source, *variable, initial, update, extract.as_deref())
            }
            Node::Label(label, body) if self.can_plan(body) => self.label(*label, body, last),
            Node::Break(label) => self.break_out(*label),
            Node::Update { target, paths, with } => Code::One(self.update(target, paths, with, &term.site, last)),
            Node::Paths(inner) => self.code(inner, last),
            Node::Window { skip, take, source } => self.window(skip, take, source, last),
            Node::Recurse(next) => self.recurse(next, last),
            Node::Until { condition, next } => self.until(condition, next, last),
            Node::Define(routine, body) => self.define(routine, body, last),
            Node::Call(routine, arguments) => self.call(*routine, arguments, term, last),
            Node::Label(..) | Node::Library(..) => self.interpreted(term),
        })
    }

    /// For a term that yields exactly one value.
    fn one(&mut self, term: &'a Term, last: bool) -> One {
        into_one(self.code(term, last))
    }

    fn many(&mut self, term: &'a Term, last: bool) -> Many {
        match self.code(term, last) {
            Code::One(one) => Box::new(move |input, emit| lend(one(input), emit)),
            Code::Many(many) => many,
        }
    }

    /// Like [`Planner::code`], but always [`Code::One`] for a term that yields exactly one value.
    fn tightest(&mut self, term: &'a Term, last: bool) -> Code {
        if term.count == Count::One { Code::One(self.one(term, last)) } else { self.code(term, last) }
    }
}

fn into_one(code: Code) -> One {
    match code {
        Code::One(one) => one,
        many => Box::new(move |input| many.only(input)),
    }
}

#[inline(always)]
fn pass(input: &mut Value, last: bool) -> Value {
    if last { input.take() } else { input.clone() }
}

/// Marks an error with its place in the program. Success pays nothing for this.
#[inline(always)]
fn located<T>(result: Result<T>, site: &Site) -> Flow<T> {
    result.map_err(|error| Stop::Error(error.at(site)))
}

/// [`located`] for a value that has just been made.
#[inline(always)]
fn located_value(result: Result<Value>, site: &Site) -> Flow<Value> {
    match result {
        Ok(value) => Ok(value.moved()),
        Err(error) => Err(Stop::Error(error.at(site))),
    }
}
