//! `as`, `reduce` and `foreach`: patterns become plain bindings of one variable each.

use super::Resolver;
use super::scope::Scope;
use crate::program::syntax::{Binding, Expression, Form, Pattern};
use crate::program::term::{Constant, Node, Term};
use crate::value::descend;

/// Resolves what stands inside a binding or after a definition, given the names that it adds.
pub(super) type Body<'a, 'b> = &'b mut dyn FnMut(&mut Resolver<'a>, &Scope<'a>) -> Term;

impl<'a> Resolver<'a> {
    pub(super) fn bind(&mut self, binding: &'a Binding, scope: &Scope<'a>, body: Body<'a, '_>) -> Term {
        let source = self.term(&binding.source, scope);
        self.with_value(source, |resolver, value| resolver.alternatives(binding, value, scope, body))
    }

    /// With `?//`, an error under one pattern, in the body too, moves on to the next.
    fn alternatives(&mut self, binding: &'a Binding, value: Term, scope: &Scope<'a>, body: Body<'a, '_>) -> Term {
        if let [only] = &binding.patterns[..] {
            return self.destructure(vec![(value, only)], Vec::new(), scope, body);
        }
        let nulls = binding
            .variables()
            .iter()
            .fold(scope.clone(), |scope, name| scope.with_variable(name, Constant::Null.into()));
        // A handler is given the error, so the next attempt gets its input back from a variable.
        let input = self.new_id();
        let attempts = Vec::from_iter(
            binding
                .patterns
                .iter()
                .map(|pattern| self.destructure(vec![(value.clone(), pattern)], Vec::new(), &nulls, body)),
        );
        let chain = attempts
            .into_iter()
            .rev()
            .reduce(|next, attempt| Term::attempt(attempt, Term::pipe([Node::Variable(input).into(), next])));
        Term::bind(Node::Identity.into(), input, chain.unwrap_or(Node::Empty.into()))
    }

    /// Matches each value against its pattern, from the end of `pending`, and then resolves the body.
    /// Of two variables with one name the first that is `found` counts, as in jq.
    fn destructure(
        &mut self,
        mut pending: Vec<(Term, &'a Pattern)>,
        mut found: Vec<(&'a str, Term)>,
        scope: &Scope<'a>,
        body: Body<'a, '_>,
    ) -> Term {
        let Some((value, pattern)) = pending.pop() else {
            return body(
                self,
                &found.into_iter().rfold(scope.clone(), |scope, (name, value)| scope.with_variable(name, value)),
            );
        };
        self.with_value(value, |resolver, value| match pattern {
            Pattern::Variable(name) => {
                found.push((name, value));
                resolver.destructure(pending, found, scope, body)
            }
            Pattern::Parts(parts) => {
                let mut inner = Vec::new();
                for (key, part) in parts {
                    let site = scope.site(&key.span);
                    let key = resolver.term(key, scope);
                    let index = resolver
                        .with_operands(vec![key], |mut key| Term::from(Node::Index(Box::new(key.remove(0)))).at(site));
                    inner.push((Term::pipe([value.clone(), index]), part));
                }
                // jq reads an array pattern from its last element, which decides which error is raised.
                if !matches!(parts[0].0.form, Form::Number(_)) {
                    inner.reverse();
                }
                pending.extend(inner);
                descend(|| resolver.destructure(pending, found, scope, body))
            }
        })
    }

    /// `extract` is `None` for `reduce`. For `foreach` it holds the third argument, which the program may leave out.
    pub(super) fn fold(
        &mut self,
        binding: &'a Binding,
        initial: &'a Expression,
        update: &'a Expression,
        extract: Option<&'a Option<Box<Expression>>>,
        scope: &Scope<'a>,
    ) -> Term {
        let variable = self.new_id();
        let item = Term::from(Node::Variable(variable));
        let (source, inner) = if let [Pattern::Variable(name)] = &binding.patterns[..] {
            (self.term(&binding.source, scope), scope.with_variable(name, item))
        } else {
            // Each item of the fold is an array of the pattern's variables.
            let names = binding.variables();
            let source = self.bind(binding, scope, &mut |resolver, scope| {
                let values = names.iter().map(|name| resolver.variable(name, &binding.source.span, scope)).collect();
                Node::Array(Box::new(Node::Comma(values).into())).into()
            });
            let element = |position: usize| Node::Index(Box::new(Constant::Number(position.to_string()).into())).into();
            let bind = |scope: Scope<'a>, (position, name)| {
                scope.with_variable(name, Term::pipe([item.clone(), element(position)]))
            };
            (source, names.iter().copied().enumerate().fold(scope.clone(), bind))
        };
        let initial = self.term(initial, scope);
        let update = Box::new(self.term(update, &inner));
        let extract = extract.map(|extract| Box::new(self.term_or(extract, Node::Identity, &inner)));
        self.with_operands(vec![initial], |mut initial| {
            Node::Fold { source: Box::new(source), variable, initial: Box::new(initial.remove(0)), update, extract }
                .into()
        })
    }
}
