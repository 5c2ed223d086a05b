//! From the syntax tree to terms: this is where the language gets jq's meaning.

mod bindings;
mod calls;
mod scope;
mod tracking;
mod unknown;

use scope::{Meaning, Namespace, Scope};

use super::Options;
use super::modules::Imported;
use super::syntax::{Expression, Form, Operator, Problem, Source, Span, Step};
use super::term::{Constant, Count, Id, Node, Site, Term};
use crate::value::fault::line_and_column;
use crate::value::{Packed, Value, descend};

/// Inlining can be exponential. Past this many terms, the program's own functions stay functions.
const INLINING_BUDGET: usize = 20_000;
/// A program that has more terms than this even so is refused.
const MAX_TERMS: usize = 1_000_000;

pub fn resolve(text: &str, source: &Source, imports: &[Imported], options: &Options) -> Result<Term, Vec<Problem>> {
    for (inlines, budget) in [(true, INLINING_BUDGET), (false, MAX_TERMS)] {
        let mut resolver =
            Resolver { text, options, inlines, budget, ids: 0, tracks_calls: false, problems: Vec::new() };
        let mut term = resolver.program(source, imports);
        if resolver.budget == 0 {
            continue;
        }
        if resolver.tracks_calls {
            resolver.track_routines(&mut term);
        }
        return if resolver.problems.is_empty() { Ok(term) } else { Err(resolver.problems) };
    }
    Err(vec![Problem::new(format!("the program expands to more than the limit of {MAX_TERMS} terms"), 0..0)])
}

/// The first binding is the outermost.
fn inside_bindings(bindings: Vec<(Term, Id)>, body: Term) -> Term {
    bindings.into_iter().rfold(body, |body, (source, variable)| Term::bind(source, variable, body))
}

struct Resolver<'a> {
    text: &'a str,
    options: &'a Options,
    inlines: bool,
    /// How many more expressions may be resolved.
    budget: usize,
    ids: Id,
    /// Whether a routine is called inside a path expression.
    tracks_calls: bool,
    problems: Vec<Problem>,
}

impl<'a> Resolver<'a> {
    fn new_id(&mut self) -> Id {
        self.ids += 1;
        self.ids
    }

    fn refuse(&mut self, mut problem: Problem, scope: &Scope) -> Term {
        problem.module = scope.module().map(|module| Box::new((module.name.clone(), module.text.clone())));
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
        Node::Empty.into()
    }

    /// Resolves the program's main pipe, reporting the values after each step if it is traced.
    fn steps(&mut self, expression: &'a Expression, scope: &Scope<'a>) -> Term {
        match &expression.form {
            _ if !self.options.trace => self.term(expression, scope),
            Form::Pipe(steps) => Term::pipe(Vec::from_iter(steps.iter().map(|step| self.steps(step, scope)))),
            Form::Define { definitions, body } => {
                self.define(definitions, scope, &mut |resolver, scope| resolver.steps(body, scope))
            }
            Form::Bind { binding, body } => {
                self.bind(binding, scope, &mut |resolver, scope| resolver.steps(body, scope))
            }
            _ => {
                let label = Constant::String(self.text[expression.span.clone()].into());
                Term::pipe([self.term(expression, scope), Term::builtin("_trace", vec![label.into()])])
            }
        }
    }

    fn term(&mut self, expression: &'a Expression, scope: &Scope<'a>) -> Term {
        if self.budget == 0 {
            return Node::Empty.into();
        }
        self.budget -= 1;
        descend(|| self.form(expression, scope))
    }

    fn terms(&mut self, expressions: &'a [Expression], scope: &Scope<'a>) -> Vec<Term> {
        expressions.iter().map(|expression| self.term(expression, scope)).collect()
    }

    fn term_or(&mut self, expression: &'a Option<Box<Expression>>, absent: Node, scope: &Scope<'a>) -> Term {
        expression.as_ref().map_or(absent.into(), |expression| self.term(expression, scope))
    }

    fn form(&mut self, expression: &'a Expression, scope: &Scope<'a>) -> Term {
        let span = &expression.span;
        let site = scope.site(span);
        match &expression.form {
            Form::Identity => Node::Identity.into(),
            Form::Descendants => {
                Node::Recurse(Box::new(Term::attempt(Node::Iterate.into(), Node::Empty.into()))).into()
            }
            Form::Number(text) => Constant::Number(text.clone()).into(),
            Form::String(text) => Constant::String(text.clone()).into(),
            Form::Interpolation { format, pieces } => self.interpolation(format.as_deref(), pieces, span, scope),
            Form::Format(name) => self.format(name, span, scope),
            Form::Variable(name) => self.variable(name, span, scope),
            Form::Call { name, arguments } => self.call(name, arguments, span, scope),
            Form::Group(inner) => self.term(inner, scope),
            Form::Array(inner) => Node::Array(Box::new(self.term_or(inner, Node::Empty, scope))).into(),
            Form::Object(members) => self.object(members, site, scope),
            Form::Access { target, step, optional } => self.access(target, step, *optional, site, scope),
            Form::Negate(inner) if matches!(inner.form, Form::Number(_)) => {
                Constant::Number(expression.literal().unwrap_or_default().to_string()).into()
            }
            Form::Negate(inner) => Term::pipe([self.term(inner, scope), Term::builtin("_negate", Vec::new()).at(site)]),
            Form::Binary(left, operator, right) => {
                if let Some(term) = self.replaced_operator(*operator, [left, right], &site, scope) {
                    return term;
                }
                let (left, right) = (self.term(left, scope), self.term(right, scope));
                self.binary(left, *operator, right, site)
            }
            Form::Pipe(steps) => Term::pipe(self.terms(steps, scope)),
            Form::Comma(list) => Node::Comma(self.terms(list, scope)).into(),
            Form::Bind { binding, body } => {
                self.bind(binding, scope, &mut |resolver, scope| resolver.term(body, scope))
            }
            Form::Reduce { binding, initial, update } => self.fold(binding, initial, update, None, scope),
            Form::Foreach { binding, initial, update, extract } => {
                self.fold(binding, initial, update, Some(extract), scope)
            }
            Form::If { condition, then, otherwise } => {
                let (condition, then) = (self.term(condition, scope), self.term(then, scope));
                let otherwise = self.term_or(otherwise, Node::Identity, scope);
                self.choose(condition, then, otherwise)
            }
            Form::Try { body, handler } => {
                Term::attempt(self.term(body, scope), self.term_or(handler, Node::Empty, scope))
            }
            Form::Label { name, body } => {
                let label = self.new_id();
                Node::Label(
                    label,
                    Box::new(self.term(body, &scope.with(Namespace::Label, name, Meaning::Label(label)))),
                )
                .into()
            }
            Form::Break(name) => match scope.find(Namespace::Label, name) {
                Some(Meaning::Label(label)) => Node::Break(*label).into(),
                _ => self
                    .refuse(Problem::new(format!("there is no `label ${name}` to break out of"), span.clone()), scope),
            },
            Form::Define { definitions, body } => {
                self.define(definitions, scope, &mut |resolver, scope| resolver.term(body, scope))
            }
        }
    }

    /// Gives `build` operands that each yield exactly one value. An operand that may not is bound to a variable around
    /// the result, and so are those before it, to keep the order of evaluation. The first is bound outermost.
    fn with_operands(&mut self, mut operands: Vec<Term>, build: impl FnOnce(Vec<Term>) -> Term) -> Term {
        let bound = operands.iter().rposition(|operand| operand.count != Count::One).map_or(0, |last| last + 1);
        let bindings = self.move_to_variables(&mut operands[..bound]);
        inside_bindings(bindings, build(operands))
    }

    /// Puts a new variable in place of each operand that is not an atom, and returns what each must be bound to.
    fn move_to_variables(&mut self, operands: &mut [Term]) -> Vec<(Term, Id)> {
        let mut bindings = Vec::new();
        for operand in operands.iter_mut().filter(|operand| !operand.is_atom()) {
            let variable = self.new_id();
            bindings.push((std::mem::replace(operand, Node::Variable(variable).into()), variable));
        }
        bindings
    }

    /// [`Resolver::with_operands`] in the order of jq's operators and C functions: the last outermost.
    fn with_operands_reversed(&mut self, mut operands: Vec<Term>, build: impl FnOnce(Vec<Term>) -> Term) -> Term {
        operands.reverse();
        self.with_operands(operands, |mut operands| {
            operands.reverse();
            build(operands)
        })
    }

    /// Evaluates `source` first, and gives `build` a term that stands for each of its values.
    fn with_value(&mut self, source: Term, build: impl FnOnce(&mut Self, Term) -> Term) -> Term {
        if source.is_atom() {
            return build(self, source);
        }
        let variable = self.new_id();
        Term::bind(source, variable, build(self, Node::Variable(variable).into()))
    }

    fn choose(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        self.with_operands(vec![condition], |mut condition| Term::choose(condition.remove(0), then, otherwise))
    }

    fn operate(
        &mut self,
        left: Term,
        right: Term,
        site: Site,
        node: impl FnOnce(Box<Term>, Box<Term>) -> Node,
    ) -> Term {
        self.with_operands_reversed(vec![left, right], |mut operands| {
            let right = operands.remove(1);
            Term::from(node(Box::new(operands.remove(0)), Box::new(right))).at(site)
        })
    }

    fn binary(&mut self, left: Term, operator: Operator, right: Term, site: Site) -> Term {
        let truth = |truth: bool| Term::from(Constant::Bool(truth));
        let identity = || Term::from(Node::Identity);
        match operator {
            Operator::Arithmetic(kind) => {
                self.operate(left, right, site, |left, right| Node::Arithmetic(left, kind, right))
            }
            Operator::Comparison(kind) => {
                self.operate(left, right, site, |left, right| Node::Comparison(left, kind, right))
            }
            Operator::And | Operator::Or => {
                let right = self.choose(right, truth(true), truth(false));
                match operator {
                    Operator::And => self.choose(left, right, truth(false)),
                    _ => self.choose(left, truth(true), right),
                }
            }
            Operator::Alternative => Node::Alternative(Box::new(left), Box::new(right)).into(),
            Operator::Update => {
                let paths = Box::new(self.track(left.clone()));
                let with = Box::new(self.keeping_tag(right));
                Term::from(Node::Update { target: Box::new(left), paths, with }).at(site)
            }
            Operator::Assign | Operator::UpdateWith(_) | Operator::UpdateAlternative => {
                self.with_value(right, |resolver, value| {
                    let with = match operator {
                        Operator::Assign => value,
                        Operator::UpdateWith(arithmetic) => {
                            resolver.binary(identity(), Operator::Arithmetic(arithmetic), value, site.clone())
                        }
                        _ => Term::choose(identity(), identity(), value),
                    };
                    resolver.binary(left, Operator::Update, with, site)
                })
            }
        }
    }

    /// Makes `edit` keep the YAML tag of its input: an edit of `!Sub text` is still a `!Sub`. A constant or a variable
    /// replaces the value outright, and so gets no tag.
    fn keeping_tag(&mut self, edit: Term) -> Term {
        if !self.options.keeps_tags || edit.is_atom() {
            return edit;
        }
        self.with_value(Term::builtin("_tag", Vec::new()), |_, tag| {
            Term::pipe([edit, Term::builtin("_retag", vec![tag])])
        })
    }

    fn access(
        &mut self,
        target: &'a Expression,
        step: &'a Step,
        optional: bool,
        site: Site,
        scope: &Scope<'a>,
    ) -> Term {
        let target = self.term(target, scope);
        // `?` covers this one step: neither the target nor the key.
        let apply = |target: Term, step: Node| {
            let step = Term::from(step).at(site);
            Term::pipe([target, if optional { Term::attempt(step, Node::Empty.into()) } else { step }])
        };
        let key = match step {
            Step::Iterate => return apply(target, Node::Iterate),
            Step::Index(key) => self.term(key, scope),
            Step::Slice(start, end) => {
                let [start, end] = [start, end].map(|bound| self.term_or(bound, Node::Constant(Constant::Null), scope));
                let [start_key, end_key] = ["start", "end"].map(|name| Term::from(Constant::String(name.into())));
                self.with_operands(vec![start_key, start, end_key, end], |operands| Node::Object(operands).into())
            }
        };
        // The key is computed from the input and not from the target, so unless those are the same it is bound first.
        let is_literal = key.descendants().all(|part| matches!(part.node, Node::Constant(_) | Node::Object(_)));
        if is_literal || (key.count == Count::One && !optional && matches!(target.node, Node::Identity)) {
            return apply(target, Node::Index(Box::new(key)));
        }
        self.with_value(key, |_, key| apply(target, Node::Index(Box::new(key))))
    }

    fn object(&mut self, members: &'a [(Expression, Option<Expression>)], site: Site, scope: &Scope<'a>) -> Term {
        let (mut operands, mut bindings) = (Vec::new(), Vec::new());
        for (key, value) in members {
            let position = operands.len();
            operands.push(self.term(key, scope));
            // `{"\(f)"}` uses its key twice, so that is bound to a variable, after all that is written before it.
            if value.is_none() && !operands[position].is_atom() {
                bindings.extend(self.move_to_variables(&mut operands));
            }
            operands.push(match value {
                Some(value) => self.term(value, scope),
                None => Term::from(Node::Index(Box::new(operands[position].clone()))).at(scope.site(&key.span)),
            });
        }
        inside_bindings(bindings, self.with_operands(operands, |operands| Term::from(Node::Object(operands)).at(site)))
    }

    fn interpolation(
        &mut self,
        format: Option<&str>,
        pieces: &'a [Expression],
        span: &Span,
        scope: &Scope<'a>,
    ) -> Term {
        let mut operands = Vec::new();
        for (position, piece) in pieces.iter().enumerate() {
            let piece = self.term(piece, scope);
            match format {
                Some(format) if position % 2 == 1 => {
                    operands.push(Term::pipe([piece, self.format(format, span, scope)]))
                }
                _ if piece.as_string() == Some("") => {}
                _ => operands.push(piece),
            }
        }
        self.with_operands_reversed(operands, |operands| Term::builtin("_concatenate", operands).at(scope.site(span)))
    }

    fn variable(&mut self, name: &str, span: &Span, scope: &Scope<'a>) -> Term {
        if let Some(Meaning::Value(value)) = scope.find(Namespace::Variable, name) {
            return value.clone();
        }
        if let Some((_, packed)) = self.options.variables.iter().rfind(|(known, _)| known == name) {
            return Constant::Packed(packed.clone()).into();
        }
        match name {
            "ENV" => Term::builtin("env", Vec::new()),
            "__loc__" => {
                let (file, text) =
                    scope.module().map_or(("<top-level>", self.text), |module| (&module.name, &module.text));
                let (line, _) = line_and_column(text.as_bytes(), span.start);
                Constant::Packed(Packed::of(&Value::record([("file", file.into()), ("line", line.into())]))).into()
            }
            "JQ_BUILD_CONFIGURATION" => Constant::String(String::new()).into(),
            "__origin" if scope.is_prelude() => {
                let folder = std::path::Path::new(".").join(&self.options.folder).canonicalize().unwrap_or_default();
                Constant::String(folder.to_string_lossy().into()).into()
            }
            "__search" if scope.is_prelude() => {
                let folders = self.options.library.iter().map(|folder| Value::from(&*folder.to_string_lossy()));
                Constant::Packed(Packed::of(&Value::from_iter(folders))).into()
            }
            _ => self.refuse(self.unknown_variable(name, span, scope), scope),
        }
    }
}
