//! jq programs as written: a tree that keeps spans and parentheses, for diagnostics and target checks.

mod foreign;
mod lexer;
mod parser;
mod terms;

use std::ops::Range;

pub use lexer::Token;
pub use parser::{
    Grouping, MAX_NESTING, Parsed, Parser, operator_of, parse, parse_definition, parse_with, precedence_in_jq,
};

use crate::value::{Arithmetic, Comparison, Object, Value};

/// A range of bytes in the program's text.
pub type Span = Range<usize>;

/// A reason to refuse a program, and where in its text.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub message: String,
    pub spans: Vec<Span>,
    pub help: Option<String>,
    /// The name and text of the module that the spans are in, if not the program itself.
    pub module: Option<Box<(String, String)>>,
}

impl Problem {
    pub fn new(message: impl Into<String>, span: Span) -> Problem {
        Problem { message: message.into(), spans: vec![span], help: None, module: None }
    }

    pub fn with_help(self, help: impl Into<String>) -> Problem {
        Problem { help: Some(help.into()), ..self }
    }
}

/// A whole program or module.
#[derive(Debug)]
pub struct Source {
    pub metadata: Option<Expression>,
    pub imports: Vec<Import>,
    pub body: Expression,
}

#[derive(Debug)]
pub struct Import {
    pub span: Span,
    pub path: String,
    /// `None` for `include`.
    pub alias: Option<String>,
    /// `import "file" as $name`.
    pub is_data: bool,
    pub metadata: Option<Expression>,
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub span: Span,
    pub form: Form,
}

type Child = Box<Expression>;

#[derive(Clone, Debug)]
pub enum Form {
    Identity,
    /// `..`
    Descendants,
    Number(String),
    String(String),
    /// A string with `\(...)` in it. Pieces alternate between text and expression, text first.
    Interpolation {
        format: Option<String>,
        pieces: Vec<Expression>,
    },
    Format(String),
    Variable(String),
    Call {
        name: String,
        arguments: Vec<Expression>,
    },
    Group(Child),
    Array(Option<Child>),
    /// A member without a value is short for `key: .[key]`.
    Object(Vec<(Expression, Option<Expression>)>),
    Access {
        target: Child,
        step: Step,
        optional: bool,
    },
    Negate(Child),
    Binary(Child, Operator, Child),
    Pipe(Vec<Expression>),
    Comma(Vec<Expression>),
    Bind {
        binding: Binding,
        body: Child,
    },
    Reduce {
        binding: Binding,
        initial: Child,
        update: Child,
    },
    Foreach {
        binding: Binding,
        initial: Child,
        update: Child,
        extract: Option<Child>,
    },
    If {
        condition: Child,
        then: Child,
        otherwise: Option<Child>,
    },
    Try {
        body: Child,
        handler: Option<Child>,
    },
    Label {
        name: String,
        body: Child,
    },
    Break(String),
    Define {
        definitions: Vec<Definition>,
        body: Child,
    },
}

#[derive(Clone, Debug)]
pub enum Step {
    Index(Child),
    Slice(Option<Child>, Option<Child>),
    Iterate,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Arithmetic(Arithmetic),
    Comparison(Comparison),
    And,
    Or,
    Alternative,
    Assign,
    Update,
    UpdateWith(Arithmetic),
    UpdateAlternative,
}

impl Operator {
    pub fn is_assignment(self) -> bool {
        matches!(self, Operator::Assign | Operator::Update | Operator::UpdateWith(_) | Operator::UpdateAlternative)
    }
}

/// `source as pattern ?// pattern ...`
#[derive(Clone, Debug)]
pub struct Binding {
    pub source: Child,
    pub patterns: Vec<Pattern>,
}

#[derive(Clone, Debug)]
pub enum Pattern {
    Variable(String),
    /// Keys or indexes, each with the pattern for what is found there.
    Parts(Vec<(Expression, Pattern)>),
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: String,
    /// Those that take a value begin with `$`.
    pub parameters: Vec<String>,
    pub body: Expression,
}

impl Definition {
    pub fn is_named(&self, name: &str, arity: usize) -> bool {
        self.parameters.len() == arity && self.name == name
    }
}

impl Pattern {
    /// The parts of `[$a, $b]`, which opens at `bracket`.
    pub fn indexed(elements: Vec<Pattern>, bracket: &Span) -> Vec<(Expression, Pattern)> {
        let index = |position: usize| Expression { span: bracket.clone(), form: Form::Number(position.to_string()) };
        (0..).map(index).zip(elements).collect()
    }

    /// Calls `visit` on this pattern and on every pattern inside it.
    fn visit<'a>(&'a self, visit: &mut dyn FnMut(&'a Pattern)) {
        visit(self);
        if let Pattern::Parts(parts) = self {
            parts.iter().for_each(|(_, pattern)| pattern.visit(visit));
        }
    }
}

impl Binding {
    /// The names that its patterns bind, without `$`.
    pub fn variables(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for pattern in &self.patterns {
            pattern.visit(&mut |pattern| {
                if let Pattern::Variable(name) = pattern {
                    names.push(name.as_str());
                }
            });
        }
        names
    }

    /// The expressions that the patterns use as keys.
    pub fn keys(&self) -> Vec<&Expression> {
        let mut keys = Vec::new();
        for pattern in &self.patterns {
            pattern.visit(&mut |pattern| {
                if let Pattern::Parts(parts) = pattern {
                    keys.extend(parts.iter().map(|(key, _)| key));
                }
            });
        }
        keys
    }

    fn children(&self) -> impl Iterator<Item = &Expression> {
        std::iter::once(&*self.source).chain(self.keys())
    }
}

impl Expression {
    /// The expressions directly inside this one.
    pub fn children(&self) -> Vec<&Expression> {
        match &self.form {
            Form::Identity | Form::Descendants | Form::Number(_) | Form::String(_) => Vec::new(),
            Form::Format(_) | Form::Variable(_) | Form::Break(_) | Form::Array(None) => Vec::new(),
            Form::Interpolation { pieces: list, .. } | Form::Call { arguments: list, .. } => list.iter().collect(),
            Form::Pipe(list) | Form::Comma(list) => list.iter().collect(),
            Form::Group(child) | Form::Array(Some(child)) | Form::Negate(child) => vec![child],
            Form::Label { body, .. } => vec![body],
            Form::Object(members) => {
                members.iter().flat_map(|(key, value)| std::iter::once(key).chain(value)).collect()
            }
            Form::Access { target, step: Step::Iterate, .. } => vec![target],
            Form::Access { target, step: Step::Index(key), .. } => vec![target, key],
            Form::Access { target, step: Step::Slice(start, end), .. } => {
                [&**target].into_iter().chain(start.as_deref()).chain(end.as_deref()).collect()
            }
            Form::Binary(left, _, right) => vec![left, right],
            Form::Bind { binding, body } => binding.children().chain([&**body]).collect(),
            Form::Reduce { binding, initial, update } => binding.children().chain([&**initial, update]).collect(),
            Form::Foreach { binding, initial, update, extract } => {
                binding.children().chain([&**initial, update]).chain(extract.as_deref()).collect()
            }
            Form::If { condition, then, otherwise } => {
                [&**condition, then].into_iter().chain(otherwise.as_deref()).collect()
            }
            Form::Try { body, handler } => [&**body].into_iter().chain(handler.as_deref()).collect(),
            Form::Define { definitions, body } => {
                definitions.iter().map(|definition| &definition.body).chain([&**body]).collect()
            }
        }
    }

    /// This expression and every one inside it, outermost and leftmost first.
    pub fn descendants(&self) -> impl Iterator<Item = &Expression> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.children().into_iter().rev());
            Some(next)
        })
    }

    /// The definitions that this starts with.
    pub fn definitions(&self) -> &[Definition] {
        match &self.form {
            Form::Define { definitions, .. } => definitions,
            _ => &[],
        }
    }

    /// The arguments, if this is a call of `name`.
    pub fn arguments_of(&self, name: &str) -> Option<&[Expression]> {
        match &self.form {
            Form::Call { name: called, arguments } if called == name => Some(arguments),
            _ => None,
        }
    }

    pub fn calls(&self, name: &str, arity: usize) -> bool {
        self.descendants().any(|inner| inner.arguments_of(name).is_some_and(|arguments| arguments.len() == arity))
    }

    /// The name, arity and span of each call of a builtin. Scopes are ignored: a call is taken for the program's own
    /// if any definition or parameter has its name and arity.
    pub fn builtin_calls(&self) -> Vec<(&str, usize, &Span)> {
        let mut defined = Vec::new();
        for Definition { name, parameters, .. } in self.descendants().flat_map(Expression::definitions) {
            defined.push((name.as_str(), parameters.len()));
            defined.extend(parameters.iter().map(|parameter| (parameter.trim_start_matches('$'), 0)));
        }
        let calls = self.descendants().filter_map(|part| match &part.form {
            Form::Call { name, arguments } => Some((name.as_str(), arguments.len(), &part.span)),
            _ => None,
        });
        calls.filter(|&(name, arity, _)| !defined.contains(&(name, arity))).collect()
    }

    /// The steps of a pipe, or this alone.
    pub fn steps(&self) -> &[Expression] {
        match &self.form {
            Form::Pipe(steps) => steps,
            _ => std::slice::from_ref(self),
        }
    }

    /// The parts of a comma-separated list, or this alone.
    pub fn list(&self) -> &[Expression] {
        match &self.form {
            Form::Comma(list) => list,
            _ => std::slice::from_ref(self),
        }
    }

    /// The value, if this is written as a literal.
    pub fn literal(&self) -> Option<Value> {
        match &self.form {
            Form::Number(text) => Value::parse_number(text.as_bytes()),
            Form::String(text) => Some(text.as_str().into()),
            Form::Group(inner) => inner.literal(),
            Form::Negate(inner) => inner.literal()?.negate().ok(),
            Form::Call { name, arguments } if arguments.is_empty() => Value::parse(name.as_bytes()).ok(),
            Form::Array(inner) => inner.iter().flat_map(|inner| inner.list()).map(Expression::literal).collect(),
            Form::Object(members) => {
                let member = |(key, value): &(Expression, Option<Expression>)| {
                    Some((key.literal().filter(|key| key.as_bytes().is_some())?, value.as_ref()?.literal()?))
                };
                members.iter().map(member).collect::<Option<Object>>().map(Value::from)
            }
            _ => None,
        }
    }
}
