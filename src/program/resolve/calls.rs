//! Definitions, imports and calls. A function is inlined unless it calls itself.

use super::Resolver;
use super::bindings::Body;
use super::scope::{Meaning, Namespace, Origin, Scope, Signature};
use crate::program::modules::{Contents, Imported};
use crate::program::syntax::{Definition, Expression, Operator, Problem, Source, Span};
use crate::program::term::{Argument, Constant, Count, Node, Parameter, Routine, Site, Term};
use crate::program::{Dialect, builtins, prelude};

impl<'a> Resolver<'a> {
    pub(super) fn program(&mut self, source: &'a Source, imports: &'a [Imported]) -> Term {
        let mut routines = Vec::new();
        let scope = self.import(imports, Scope::default(), &mut routines);
        with_routines(routines, self.steps(&source.body, &scope))
    }

    /// Adds to `scope` what `imports` bring, each function under the name that the importer uses.
    fn import(&mut self, imports: &'a [Imported], mut scope: Scope<'a>, routines: &mut Vec<Routine>) -> Scope<'a> {
        for Imported { alias, contents, .. } in imports {
            let qualified = |name: &str| alias.as_ref().map_or(name.into(), |alias| format!("{alias}::{name}"));
            let module = match contents {
                Contents::Module(module) => module,
                Contents::Data(packed) => {
                    let (name, data) =
                        (alias.as_deref().unwrap_or_default(), Term::from(Constant::Packed(packed.clone())));
                    scope = scope.with_variable(name, data.clone()).with_variable(&qualified(name), data);
                    continue;
                }
            };
            let mut inner = self.import(&module.imports, Scope::of_library(Some(module)), routines);
            for definition in module.definitions() {
                let (namespace, meaning) = self.declare(definition, &inner, routines);
                inner = inner.with(namespace, &definition.name, meaning.clone());
                scope = scope.with(namespace, &qualified(&definition.name), meaning);
            }
        }
        scope
    }

    pub(super) fn define(&mut self, definitions: &'a [Definition], scope: &Scope<'a>, body: Body<'a, '_>) -> Term {
        let (mut scope, mut routines) = (scope.clone(), Vec::new());
        for definition in definitions {
            let (namespace, meaning) = self.declare(definition, &scope, &mut routines);
            scope = scope.with(namespace, &definition.name, meaning);
        }
        with_routines(routines, body(self, &scope))
    }

    fn declare(
        &mut self,
        definition: &'a Definition,
        scope: &Scope<'a>,
        routines: &mut Vec<Routine>,
    ) -> (Namespace, Meaning<'a>) {
        let Definition { name, parameters, body } = definition;
        let meaning = if (self.inlines || scope.is_prelude()) && !body.calls(name, parameters.len()) {
            Meaning::Inline(definition, scope.clone())
        } else if self.inlines && hands_on_its_filters(definition) {
            Meaning::Template(definition, scope.clone())
        } else {
            let (routine, signature) = self.routine(definition, scope, true);
            routines.push(routine);
            Meaning::Routine(signature)
        };
        (Namespace::Function { arity: parameters.len() }, meaning)
    }

    /// Resolves a function that is not inlined. Without `takes_filters` it is a copy of a [`Meaning::Template`]: its
    /// filter arguments are in `scope` already, and only its `$` parameters are passed at run time.
    fn routine(&mut self, definition: &'a Definition, scope: &Scope<'a>, takes_filters: bool) -> (Routine, Signature) {
        let Definition { name, parameters: names, body } = definition;
        let id = self.new_id();
        // `$name` also defines the filter `name`, which needs a closure only if the body calls it.
        let is_closure = |name: &str| name.strip_prefix('$').is_none_or(|bare| body.calls(bare, 0));
        let parameters = Vec::from_iter(names.iter().map(|name| {
            (takes_filters || name.starts_with('$'))
                .then(|| Parameter { id: self.new_id(), is_closure: is_closure(name) })
        }));
        // Assume that it yields one value, and resolve it again if its body proves otherwise.
        let mut count = Count::One;
        loop {
            let signature = Signature { id, parameters: parameters.clone(), count };
            let mut inner =
                scope.with(Namespace::Function { arity: names.len() }, name, Meaning::Routine(signature.clone()));
            let mut values = Vec::new();
            for (name, parameter) in names.iter().zip(&parameters) {
                let Some(parameter) = parameter else { continue };
                let bare = name.trim_start_matches('$');
                if parameter.is_closure {
                    let closure =
                        Meaning::Routine(Signature { id: parameter.id, parameters: Vec::new(), count: Count::Many });
                    inner = inner.with(Namespace::Function { arity: 0 }, bare, closure);
                }
                if name.starts_with('$') {
                    let value = if parameter.is_closure {
                        Node::Call(parameter.id, Vec::new())
                    } else {
                        Node::Variable(parameter.id)
                    };
                    values.push((bare, value.into()));
                }
            }
            let body = self.body_with_values(body, values, inner);
            if body.count <= count {
                return (Routine { id, parameters: parameters.into_iter().flatten().collect(), body }, signature);
            }
            count = Count::Many;
        }
    }

    /// A function's body, inside the bindings of its `$` parameters.
    fn body_with_values(&mut self, body: &'a Expression, mut values: Vec<(&'a str, Term)>, scope: Scope<'a>) -> Term {
        if values.is_empty() {
            return self.term(body, &scope);
        }
        let (name, source) = values.remove(0);
        self.with_value(source, |resolver, value| {
            resolver.body_with_values(body, values, scope.with_variable(name, value))
        })
    }

    pub(super) fn call(&mut self, name: &str, arguments: &'a [Expression], span: &Span, scope: &Scope<'a>) -> Term {
        let arity = arguments.len();
        let site = scope.site(span);
        match scope.find(Namespace::Function { arity }, name) {
            Some(Meaning::Argument(argument, outer)) => return self.term(argument, outer),
            Some(Meaning::Inline(definition, outer)) => {
                return self.inline(definition, outer.clone().called_at(site), arguments, scope);
            }
            Some(Meaning::Template(definition, outer)) => {
                let inner = with_arguments(definition, outer.clone().called_at(site.clone()), arguments, scope);
                let (routine, signature) = self.routine(definition, &inner, false);
                return with_routines(vec![routine], self.call_routine(&signature, arguments, site, scope));
            }
            Some(Meaning::Routine(signature)) => return self.call_routine(signature, arguments, site, scope),
            _ => {}
        }
        if self.options.lacks(name) {
            let problem = Problem::new(format!("{name}/{arity} is not defined"), span.clone());
            let help = format!("`{name}` is jstage's own, and the target lacks it: define it in the program");
            return self.refuse(problem.with_help(help), scope);
        }
        let replacement = self.dialect_in(scope).and_then(|dialect| (dialect.function)(name, arity));
        if let Some(definition) = replacement.or_else(|| prelude::find(name, arity)) {
            return self.inline(definition, Scope::of_library(None).called_at(site), arguments, scope);
        }
        let terms = self.terms(arguments, scope);
        let of_dialect =
            self.options.dialect.filter(|_| self.dialect_in(scope).is_none()).map(|dialect| dialect.builtins);
        let builtin = builtins::find(name, arity).filter(|builtin| builtin.is_public() || scope.is_prelude());
        // Ours takes more spellings than jq's, and a jq script may count on the error, as in `fromdate? // .`.
        let builtin = match name {
            "fromdateiso8601" if self.options.is_jq_script => builtins::find("_fromdate_as_jq", arity),
            _ => builtin,
        };
        if let Some(builtin) = builtin.or_else(|| of_dialect?.iter().find(|builtin| builtin.name == name)) {
            return self
                .with_operands_reversed(terms, |operands| Term::from(Node::Builtin(builtin, operands)).at(site));
        }
        match (name, arity) {
            ("null", 0) => Constant::Null.into(),
            ("true" | "false", 0) => Constant::Bool(name == "true").into(),
            _ if scope.is_prelude() => self.intrinsic(name, terms).at(site),
            _ => self.refuse(self.unknown_function(name, arguments, span, scope), scope),
        }
    }

    /// A dialect changes only the program's own text, and not the definitions that it is built on.
    fn dialect_in(&self, scope: &Scope) -> Option<&'static Dialect> {
        self.options.dialect.filter(|_| matches!(scope.origin, Origin::Program))
    }

    /// An operation that the dialect defines in its own way.
    pub(super) fn replaced_operator(
        &mut self,
        operator: Operator,
        operands: [&'a Expression; 2],
        site: &Site,
        scope: &Scope<'a>,
    ) -> Option<Term> {
        let definition = (self.dialect_in(scope)?.operator)(operator)?;
        let inner = with_arguments(definition, Scope::of_library(None).called_at(site.clone()), operands, scope);
        Some(self.term(&definition.body, &inner))
    }

    fn call_routine(&mut self, callee: &Signature, arguments: &'a [Expression], site: Site, scope: &Scope<'a>) -> Term {
        let (mut closures, mut operands) = (Vec::new(), Vec::new());
        for (argument, parameter) in arguments.iter().zip(&callee.parameters) {
            let Some(parameter) = parameter else { continue };
            if parameter.is_closure { &mut closures } else { &mut operands }.push(self.term(argument, scope));
        }
        self.with_operands(operands, |operands| {
            let (mut closures, mut operands) = (closures.into_iter(), operands.into_iter());
            let arguments = callee.parameters.iter().flatten().filter_map(|&Parameter { is_closure, .. }| {
                Some(Argument { term: if is_closure { closures.next()? } else { operands.next()? }, is_closure })
            });
            Term { node: Node::Call(callee.id, arguments.collect()), count: callee.count, site }
        })
    }

    fn inline(
        &mut self,
        definition: &'a Definition,
        inner: Scope<'a>,
        arguments: &'a [Expression],
        caller: &Scope<'a>,
    ) -> Term {
        let named = definition.parameters.iter().zip(arguments);
        let values =
            named.filter_map(|(name, argument)| Some((name.strip_prefix('$')?, self.term(argument, caller)))).collect();
        self.body_with_values(&definition.body, values, with_arguments(definition, inner, arguments, caller))
    }

    /// What the prelude is built on, besides builtins: control flow, and questions about its arguments.
    fn intrinsic(&mut self, name: &str, terms: Vec<Term>) -> Term {
        if let Some(name) = name.strip_prefix("jaq::") {
            return self.with_operands_reversed(terms, |operands| Node::Library(name.into(), operands).into());
        }
        let mut terms = terms.into_iter().map(Box::new);
        let mut next = || terms.next().expect("the prelude gives each intrinsic its arguments");
        match name {
            "_empty" => Node::Empty.into(),
            "_any" => Node::Any(next()).into(),
            "_window" => Node::Window { skip: next(), take: next(), source: next() }.into(),
            "_recurse" => Node::Recurse(next()).into(),
            "_until" => Node::Until { condition: next(), next: next() }.into(),
            "_paths" => {
                let [start, end] = ["_track", "_path"].map(|name| Term::builtin(name, Vec::new()));
                Node::Paths(Box::new(Term::pipe([start, self.track(*next()), end]))).into()
            }
            "_keeping_tag" => self.keeping_tag(*next()),
            "_is_single" => Constant::Bool(next().count == Count::One).into(),
            "_is_atom" => Constant::Bool(next().is_atom()).into(),
            _ => unreachable!("the prelude calls `{name}`, which nothing defines"),
        }
    }

    pub(super) fn format(&mut self, name: &str, span: &Span, scope: &Scope<'a>) -> Term {
        match builtins::find(&format!("@{name}"), 0) {
            Some(builtin) => Term::from(Node::Builtin(builtin, Vec::new())).at(scope.site(span)),
            None if self.options.is_jq_script => {
                Term::builtin("format", vec![Constant::String(name.into()).into()]).at(scope.site(span))
            }
            None => self.refuse(super::unknown::format(name, span), scope),
        }
    }
}

/// `inner`, with each parameter as a filter that stands for its argument.
fn with_arguments<'a>(
    definition: &Definition,
    inner: Scope<'a>,
    arguments: impl IntoIterator<Item = &'a Expression>,
    caller: &Scope<'a>,
) -> Scope<'a> {
    definition.parameters.iter().zip(arguments).fold(inner, |inner, (name, argument)| {
        let meaning = Meaning::Argument(argument, caller.clone());
        inner.with(Namespace::Function { arity: 0 }, name.trim_start_matches('$'), meaning)
    })
}

/// Whether a function takes filters and calls itself with just the same, as in `def walk(f): map(walk(f))`.
fn hands_on_its_filters(Definition { name, parameters, body }: &Definition) -> bool {
    let is_filter = |parameter: &String| !parameter.starts_with('$');
    let mut names = Vec::from_iter(parameters.iter().chain([name]));
    let mut calls =
        body.descendants().filter_map(|part| part.arguments_of(name).filter(|call| call.len() == parameters.len()));
    let is_same = |(parameter, argument): (&String, &Expression)| {
        !is_filter(parameter) || argument.arguments_of(parameter).is_some_and(<[_]>::is_empty)
    };
    // A name that is declared twice might mean something else where it is handed on.
    for inner in body.descendants().flat_map(Expression::definitions) {
        names.extend(inner.parameters.iter().chain([&inner.name]));
    }
    let is_unique = |own: &String| names.iter().filter(|other| other.trim_start_matches('$') == own).count() == 1;
    parameters.iter().any(is_filter)
        && parameters.iter().filter(|parameter| is_filter(parameter)).chain([name]).all(is_unique)
        && calls.all(|call| parameters.iter().zip(call).all(is_same))
}

fn with_routines(routines: Vec<Routine>, body: Term) -> Term {
    routines.into_iter().rfold(body, |body, routine| Node::Define(Box::new(routine), Box::new(body)).into())
}
