//! Names, which are looked up when they are reached.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;

use crate::program::syntax::{Definition, Expression};
use crate::value::Value;

/// The builtins that are written in the language itself.
pub static PRELUDE: LazyLock<Vec<Definition>> =
    LazyLock::new(|| super::parse(include_str!("prelude.jq")).expect("the prelude is valid").definitions().to_vec());

/// What an `as` or a call binds. A `def` that is reached adds to the nearest of these, and so outlives its brackets.
pub struct Scope<'a> {
    parent: Option<Rc<Scope<'a>>>,
    /// Whether this is inside a function of the prelude, whose spans do not point into the user's program.
    pub is_prelude: bool,
    variables: Vec<(&'a str, Value)>,
    /// Parameters, each with the code that was passed and the scope of its caller.
    arguments: Vec<(&'a str, &'a Expression, Rc<Scope<'a>>)>,
    definitions: RefCell<Vec<&'a Definition>>,
}

pub enum Callee<'a> {
    /// With the scope that it was defined in, or `None` for the prelude.
    Defined(&'a Definition, Option<Rc<Scope<'a>>>),
    Argument(&'a Expression, Rc<Scope<'a>>),
}

impl<'a> Scope<'a> {
    pub fn root(variables: Vec<(&'a str, Value)>) -> Rc<Scope<'a>> {
        let (arguments, definitions) = Default::default();
        Rc::new(Scope { parent: None, is_prelude: false, variables, arguments, definitions })
    }

    pub fn with_variables(self: &Rc<Self>, variables: Vec<(&'a str, Value)>) -> Rc<Scope<'a>> {
        Scope::of_call(Some(self.clone()), variables, Vec::new())
    }

    pub fn of_call(
        parent: Option<Rc<Scope<'a>>>,
        variables: Vec<(&'a str, Value)>,
        arguments: Vec<(&'a str, &'a Expression, Rc<Scope<'a>>)>,
    ) -> Rc<Scope<'a>> {
        let is_prelude = parent.as_ref().is_none_or(|parent| parent.is_prelude);
        Rc::new(Scope { parent, is_prelude, variables, arguments, definitions: RefCell::default() })
    }

    pub fn define(&self, definition: &'a Definition) {
        let mut definitions = self.definitions.borrow_mut();
        definitions.retain(|earlier| !earlier.is_named(&definition.name, definition.parameters.len()));
        definitions.push(definition);
    }

    fn outwards(self: &Rc<Self>) -> impl Iterator<Item = &Rc<Scope<'a>>> {
        std::iter::successors(Some(self), |scope| scope.parent.as_ref())
    }

    /// A name that one pattern repeats has its first value.
    pub fn variable(self: &Rc<Self>, name: &str) -> Option<Value> {
        let mut bound = self.outwards().flat_map(|scope| &scope.variables);
        bound.find(|(bound, _)| *bound == name).map(|(_, value)| value.clone())
    }

    pub fn function(self: &Rc<Self>, name: &str, arity: usize) -> Option<Callee<'a>> {
        let own = self.outwards().find_map(|scope| {
            let definition = scope.definitions.borrow().iter().copied().find(|known| known.is_named(name, arity));
            definition.map(|definition| Callee::Defined(definition, Some(scope.clone()))).or_else(|| {
                let (_, expression, caller) =
                    scope.arguments.iter().rfind(|(known, ..)| arity == 0 && *known == name)?;
                Some(Callee::Argument(expression, caller.clone()))
            })
        });
        own.or_else(|| Some(Callee::Defined(PRELUDE.iter().find(|known| known.is_named(name, arity))?, None)))
    }
}
