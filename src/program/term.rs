//! The small language that both the plan and the interpreter run.
//!
//! Names are resolved, sugar is gone and most functions are inlined. Every operand yields exactly one
//! value: one that may not is bound to a variable first, in jq's order, so that order is decided once.

use super::builtins::{self, Builtin, Function};
use super::syntax::Span;
use crate::value::{Arithmetic, Comparison, Packed, Value};

/// Names one variable, label, function or parameter in a whole program.
pub type Id = usize;

/// Where an error is to be shown, if anywhere.
pub type Site = Option<Span>;

/// How many values a term yields when it does not fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Count {
    One,
    AtMostOne,
    Many,
}

/// A literal. Terms are shared between threads and a `Value` cannot be, so each thread makes its own from this.
#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Null,
    Bool(bool),
    String(String),
    Number(String),
    Packed(Packed),
}

impl Constant {
    pub fn to_value(&self) -> Value {
        match self {
            Constant::Null => Value::Null,
            Constant::Bool(truth) => Value::Bool(*truth),
            Constant::String(text) => text.as_str().into(),
            Constant::Number(text) => Value::parse_number(text.as_bytes()).unwrap_or_default(),
            Constant::Packed(packed) => packed.unpack(),
        }
    }
}

#[derive(Clone)]
pub struct Term {
    pub node: Node,
    pub count: Count,
    pub site: Site,
}

type Child = Box<Term>;

#[derive(Clone)]
pub enum Node {
    Identity,
    Empty,
    Constant(Constant),
    Variable(Id),
    /// `.[operand]`
    Index(Child),
    Iterate,
    Pipe(Vec<Term>),
    Comma(Vec<Term>),
    Array(Child),
    /// Keys and values in turn, all operands.
    Object(Vec<Term>),
    /// In these and in builtins, as in jq, the last operand is evaluated first.
    Arithmetic(Child, Arithmetic, Child),
    Comparison(Child, Comparison, Child),
    Builtin(&'static Builtin, Vec<Term>),
    /// A native function of jaq-std, with its operands.
    Library(String, Vec<Term>),
    Alternative(Child, Child),
    If {
        condition: Child,
        then: Child,
        otherwise: Child,
    },
    Try {
        body: Child,
        handler: Child,
    },
    Bind {
        source: Child,
        variable: Id,
        body: Child,
    },
    /// `foreach` has an `extract`; `reduce` has none. `initial` is an operand.
    Fold {
        source: Child,
        variable: Id,
        initial: Child,
        update: Child,
        extract: Option<Child>,
    },
    Label(Id, Child),
    Break(Id),
    /// `target |= with`. `paths` is `target` rewritten to yield values with their paths: see `resolve/tracking.rs`.
    Update {
        target: Child,
        paths: Child,
        with: Child,
    },
    /// `path(f)`. The child tracks paths already, and this node keeps an enclosing path expression from rewriting it.
    Paths(Child),
    /// Whether the term yields a truthy value. It stops at the first.
    Any(Child),
    /// The values of `source` after the first `skip`, and at most `take` of them; both are operands.
    Window {
        skip: Child,
        take: Child,
        source: Child,
    },
    Recurse(Child),
    Until {
        condition: Child,
        next: Child,
    },
    /// A term that gives the same one value for every message, and so is evaluated only once.
    Once(Child),
    Define(Box<Routine>, Child),
    /// A call of a [`Routine`] or of one of its closure parameters.
    Call(Id, Vec<Argument>),
}

/// A function that was not inlined.
#[derive(Clone)]
pub struct Routine {
    pub id: Id,
    pub parameters: Vec<Parameter>,
    pub body: Term,
}

impl Routine {
    pub fn takes_closures(&self) -> bool {
        self.parameters.iter().any(|parameter| parameter.is_closure)
    }
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub id: Id,
    pub is_closure: bool,
}

#[derive(Clone)]
pub struct Argument {
    /// An operand, unless it is a closure.
    pub term: Term,
    pub is_closure: bool,
}

impl From<Node> for Term {
    fn from(node: Node) -> Term {
        let count = match &node {
            Node::Empty => Count::AtMostOne,
            Node::Iterate | Node::Comma(_) | Node::Recurse(_) | Node::Call(..) => Count::Many,
            Node::Builtin(Builtin { function: Function::Yields(_), .. }, _) => Count::Many,
            Node::Fold { extract: Some(_), .. } => Count::Many,
            Node::Pipe(terms) => terms.iter().map(|term| term.count).max().unwrap_or(Count::One),
            Node::Alternative(left, _) if left.count == Count::Many => Count::Many,
            Node::Alternative(_, last) | Node::Define(_, last) | Node::Paths(last) => last.count,
            Node::If { then: first, otherwise: second, .. }
            | Node::Try { body: first, handler: second }
            | Node::Bind { source: first, body: second, .. }
            | Node::Until { condition: first, next: second } => first.count.max(second.count),
            Node::Window { take, .. } if matches!(&take.node, Node::Constant(Constant::Number(text)) if text == "1") => {
                Count::AtMostOne
            }
            Node::Label(_, source) | Node::Window { source, .. } => source.count.max(Count::AtMostOne),
            _ => Count::One,
        };
        Term { node, count, site: None }
    }
}

impl From<Constant> for Term {
    fn from(constant: Constant) -> Term {
        Node::Constant(constant).into()
    }
}

macro_rules! children {
    ($node:expr, $iterate:ident, $($borrow:tt)+) => {
        match $node {
            Node::Identity | Node::Empty | Node::Constant(_) | Node::Variable(_) | Node::Iterate | Node::Break(_) => Vec::new(),
            Node::Index(child) | Node::Array(child) | Node::Label(_, child) | Node::Paths(child) | Node::Any(child) | Node::Once(child) | Node::Recurse(child) => vec![$($borrow)+ **child],
            Node::Pipe(terms) | Node::Comma(terms) | Node::Object(terms) | Node::Builtin(_, terms) | Node::Library(_, terms) => {
                terms.$iterate().collect()
            }
            Node::Arithmetic(first, _, second)
            | Node::Comparison(first, _, second)
            | Node::Alternative(first, second)
            | Node::Try { body: first, handler: second }
            | Node::Bind { source: first, body: second, .. }
            | Node::Until { condition: first, next: second } => vec![first, second],
            Node::If { condition: first, then: second, otherwise: third }
            | Node::Update { target: first, paths: second, with: third }
            | Node::Window { skip: first, take: second, source: third } => vec![first, second, third],
            Node::Fold { source, initial, update, extract, .. } => {
                [source, initial, update].into_iter().chain(extract).map(|child| $($borrow)+ **child).collect()
            }
            Node::Define(routine, body) => vec![$($borrow)+ routine.body, body],
            Node::Call(_, arguments) => arguments.$iterate().map(|argument| $($borrow)+ argument.term).collect(),
        }
    };
}

impl Term {
    pub fn at(self, site: Site) -> Term {
        Term { site, ..self }
    }

    /// One of jstage's own builtins, whose operands are already single.
    pub fn builtin(name: &str, operands: Vec<Term>) -> Term {
        let builtin = builtins::find(name, operands.len()).expect("the resolver names only builtins that exist");
        Node::Builtin(builtin, operands).into()
    }

    pub fn pipe(terms: impl IntoIterator<Item = Term>) -> Term {
        let mut flat = Vec::new();
        for term in terms {
            match term.node {
                Node::Identity => {}
                Node::Pipe(inner) => flat.extend(inner),
                _ => flat.push(term),
            }
        }
        if flat.len() > 1 { Node::Pipe(flat).into() } else { flat.pop().unwrap_or(Node::Identity.into()) }
    }

    pub fn bind(source: Term, variable: Id, body: Term) -> Term {
        Node::Bind { source: Box::new(source), variable, body: Box::new(body) }.into()
    }

    /// `condition` is an operand.
    pub fn choose(condition: Term, then: Term, otherwise: Term) -> Term {
        match condition.node {
            Node::Constant(Constant::Bool(truth)) => {
                if truth {
                    then
                } else {
                    otherwise
                }
            }
            _ => {
                Node::If { condition: Box::new(condition), then: Box::new(then), otherwise: Box::new(otherwise) }.into()
            }
        }
    }

    pub fn attempt(body: Term, handler: Term) -> Term {
        Node::Try { body: Box::new(body), handler: Box::new(handler) }.into()
    }

    /// The steps of a pipe, or this alone.
    pub fn steps(&self) -> &[Term] {
        match &self.node {
            Node::Pipe(steps) => steps,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn as_string(&self) -> Option<&str> {
        match &self.node {
            Node::Constant(Constant::String(text)) => Some(text),
            _ => None,
        }
    }

    /// The name, if this is `.name`.
    pub fn as_field(&self) -> Option<&str> {
        match &self.node {
            Node::Index(key) => key.as_string(),
            _ => None,
        }
    }

    /// Whether this is `.[]?`.
    pub fn is_optional_iterate(&self) -> bool {
        matches!(&self.node, Node::Try { body, handler } if matches!((&body.node, &handler.node), (Node::Iterate, Node::Empty)))
    }

    /// Whether this can be repeated and moved freely: it reads no input and cannot fail.
    pub fn is_atom(&self) -> bool {
        matches!(self.node, Node::Constant(_) | Node::Variable(_))
    }

    pub fn children(&self) -> Vec<&Term> {
        children!(&self.node, iter, &)
    }

    pub fn children_mut(&mut self) -> Vec<&mut Term> {
        children!(&mut self.node, iter_mut, &mut)
    }

    /// This term and every one inside it.
    pub fn descendants(&self) -> impl Iterator<Item = &Term> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.children());
            Some(next)
        })
    }
}
