//! Running terms on jaq-core, which covers the whole language.

mod lower;
mod natives;
mod value;

use std::cell::RefCell;
use std::rc::Rc;

use jaq_core::data::HasLut;
use jaq_core::load::{Arena, File, Loader, parse};
use jaq_core::{Compiler, Ctx, DataT, Exn, Filter, Lut, Vars};

use super::builtins::Builtin;
use super::flow::Many;
use super::runtime::Runtime;
use super::term::{Id, Node, Routine, Term};
use crate::value::{Error, Value};
use lower::Lowering;

/// Tells jaq-core the types of our values and of what natives can reach.
struct JaqTypes;

impl DataT for JaqTypes {
    type V<'a> = Value;
    type Data<'a> = &'a Compiled;
}

struct Compiled {
    filter: Filter<JaqTypes>,
    /// jaq-core's natives can capture nothing, so a lowered term passes them a position in one of these two lists.
    builtins: Vec<&'static Builtin>,
    constants: Vec<Value>,
    runtime: Rc<Runtime>,
}

impl<'a> HasLut<'a, JaqTypes> for &'a Compiled {
    fn lut(&self) -> &'a Lut<JaqTypes> {
        &self.filter.lut
    }
}

/// Compiles `term` inside the definitions of `routines`. Each run reads `variables` afresh.
pub fn compile(
    term: &Term,
    routines: &[&Routine],
    variables: Vec<(Id, Rc<RefCell<Value>>)>,
    runtime: &Rc<Runtime>,
) -> Many {
    let arena = Arena::default();
    let mut lowering = Lowering {
        arena: &arena,
        builtins: Vec::new(),
        constants: Vec::new(),
        has_timeout: runtime.has_timeout(),
        bindings_per_call: None,
    };
    let definitions = routines.iter().map(|routine| lowering.routine(routine)).collect();
    let body = parse::Term::Def(definitions, Box::new(lowering.term(term)));

    // jaq-core takes a ready-made term only as the body of a definition.
    let main = parse::Def { name: "main", args: Vec::new(), body };
    let modules = Loader::new([main]).load(&arena, File { code: "main", path: () }).expect("`main` is a valid program");
    let mut parts = routines.iter().map(|routine| &routine.body).chain([term]).flat_map(Term::descendants);
    let library = parts.any(|part| matches!(part.node, Node::Library(..))).then(jaq_std::extra_funs);
    let filter = Compiler::default()
        .with_funs(natives::all().chain(library.into_iter().flatten()))
        .with_global_vars(variables.iter().map(|(id, _)| lowering.variable(*id)))
        .compile(modules)
        .expect("every name in a term has been resolved");

    let compiled =
        Compiled { filter, builtins: lowering.builtins, constants: lowering.constants, runtime: runtime.clone() };
    Box::new(move |input, emit| {
        let globals = Vars::new(variables.iter().map(|(_, slot)| slot.borrow().clone()));
        let mut results = compiled.filter.id.run((Ctx::<JaqTypes>::new(&compiled, globals), input.clone()));
        results.try_for_each(|result| emit(&mut result.map_err(unwrap_error)?))
    })
}

fn unwrap_error(exception: Exn<Value>) -> Error {
    match exception.get_err().map(jaq_core::Error::into_val) {
        Ok(raised) => error_in(raised),
        Err(_) => Error::new("break"),
    }
}

/// The error that a value stands for: one of ours, or the text of one of jaq-std's.
fn error_in(raised: Value) -> Error {
    match raised {
        Value::Raised(error) => Rc::unwrap_or_clone(error),
        text => Error::about("{text}", [&text]),
    }
}

impl From<Error> for jaq_core::Error<Value> {
    fn from(error: Error) -> Self {
        jaq_core::Error::new(Value::Raised(Rc::new(error)))
    }
}

impl From<Error> for Exn<'_, Value> {
    fn from(error: Error) -> Self {
        jaq_core::Error::from(error).into()
    }
}
