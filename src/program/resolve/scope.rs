//! What each name means at a point in the program.

use std::rc::Rc;

use crate::program::modules::Module;
use crate::program::syntax::{Definition, Expression, Span};
use crate::program::term::{Count, Id, Parameter, Site, Term};

#[derive(Clone)]
pub enum Meaning<'a> {
    /// A variable or a constant.
    Value(Term),
    Label(Id),
    /// A function to inline, with the scope that it was defined in.
    Inline(&'a Definition, Scope<'a>),
    /// A function that hands its filters unchanged to itself. Each call gets a copy with those inlined.
    Template(&'a Definition, Scope<'a>),
    /// The argument of an inlined function, with the scope of the call.
    Argument(&'a Expression, Scope<'a>),
    Routine(Signature),
}

#[derive(Clone)]
pub struct Signature {
    pub id: Id,
    /// `None` for a filter that is inlined in this copy.
    pub parameters: Vec<Option<Parameter>>,
    pub count: Count,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Namespace {
    Variable,
    Label,
    Function { arity: usize },
}

struct Entry<'a> {
    namespace: Namespace,
    name: String,
    meaning: Meaning<'a>,
    outer: Option<Rc<Entry<'a>>>,
}

/// Whose text is being resolved. Errors at run time can be shown only in the program's own.
#[derive(Clone, Default)]
pub enum Origin<'a> {
    #[default]
    Program,
    /// The prelude (`None`) or a module, reached through the call at `call`.
    Library { module: Option<&'a Module>, call: Site },
}

#[derive(Clone, Default)]
pub struct Scope<'a> {
    innermost: Option<Rc<Entry<'a>>>,
    pub origin: Origin<'a>,
}

impl<'a> Scope<'a> {
    pub fn of_library(module: Option<&'a Module>) -> Scope<'a> {
        Scope { innermost: None, origin: Origin::Library { module, call: None } }
    }

    pub fn with(&self, namespace: Namespace, name: &str, meaning: Meaning<'a>) -> Scope<'a> {
        let entry = Entry { namespace, name: name.into(), meaning, outer: self.innermost.clone() };
        Scope { innermost: Some(Rc::new(entry)), origin: self.origin.clone() }
    }

    pub fn with_variable(&self, name: &str, value: Term) -> Scope<'a> {
        self.with(Namespace::Variable, name, Meaning::Value(value))
    }

    /// This scope, for the body of a function that is called at `site`.
    pub fn called_at(mut self, site: Site) -> Scope<'a> {
        if let Origin::Library { call, .. } = &mut self.origin {
            *call = site;
        }
        self
    }

    /// Innermost first.
    pub fn entries(&self) -> impl Iterator<Item = (Namespace, &str, &Meaning<'a>)> {
        std::iter::successors(self.innermost.as_deref(), |entry| entry.outer.as_deref())
            .map(|entry| (entry.namespace, entry.name.as_str(), &entry.meaning))
    }

    pub fn find(&self, namespace: Namespace, name: &str) -> Option<&Meaning<'a>> {
        self.entries().find(|entry| (entry.0, entry.1) == (namespace, name)).map(|entry| entry.2)
    }

    pub fn site(&self, span: &Span) -> Site {
        match &self.origin {
            Origin::Program => Some(span.clone()),
            Origin::Library { call, .. } => call.clone(),
        }
    }

    pub fn module(&self) -> Option<&'a Module> {
        match self.origin {
            Origin::Program => None,
            Origin::Library { module, .. } => module,
        }
    }

    pub fn is_prelude(&self) -> bool {
        matches!(self.origin, Origin::Library { module: None, .. })
    }
}
