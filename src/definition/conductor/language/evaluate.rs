//! Walking the tree. Every expression computes all its outputs before the next one sees any.

use std::rc::Rc;

use super::scope::{Function, Scope};
use super::{access, error_text, formats, java, operators};
use crate::program::Runtime;
use crate::program::syntax::{Binding, Definition, Expression, Form, Operator, Pattern, Span};
use crate::value::{Array, Cause, Error, Kind, Object, Result, Value, budget};

/// The text of the error that a bare `break` raises.
pub(super) const BREAK: &str = "break";

pub(super) type Outputs = Vec<Value>;
type Bound<'a> = Vec<(&'a str, Value)>;

pub struct Evaluator<'a> {
    pub(super) runtime: &'a Runtime,
    program: &'a Expression,
    /// A `break` needs the state of its `reduce`, which otherwise can be changed in place.
    has_break: bool,
    /// The steps whose outputs `--trace` shows, each with its text.
    traced: Vec<(&'a Span, &'a str)>,
}

/// Each item with a copy of `value`, and the last with the value itself, so that it can be changed in place.
pub(super) fn sharing<T>(items: Vec<T>, value: Value) -> impl Iterator<Item = (T, Value)> {
    let copies = std::iter::repeat_n(value, items.len());
    items.into_iter().zip(copies)
}

fn is_break(error: &Error) -> bool {
    matches!(error.cause(), Cause::Described(text, _) if text == BREAK)
}

impl<'a> Evaluator<'a> {
    /// `traced_text` is the text of the program, if its steps are to be shown.
    pub fn new(program: &'a Expression, traced_text: Option<&'a str>, runtime: &'a Runtime) -> Evaluator<'a> {
        let (mut traced, mut pending) = (Vec::new(), vec![program]);
        while let Some((text, part)) = traced_text.zip(pending.pop()) {
            match &part.form {
                Form::Pipe(steps) => pending.extend(steps),
                Form::Bind { body, .. } | Form::Define { body, .. } => pending.push(body),
                _ => traced.push((&part.span, &text[part.span.clone()])),
            }
        }
        Evaluator { runtime, program, has_break: program.calls(BREAK, 0), traced }
    }

    pub fn run(&self, input: Value, variables: Bound<'a>) -> Result<Outputs> {
        budget::interruptible(|| self.outputs(self.program, input, &Scope::root(variables)))?
    }

    pub(super) fn outputs(&self, code: &'a Expression, input: Value, scope: &Rc<Scope<'a>>) -> Result<Outputs> {
        let mut outputs = Vec::new();
        self.evaluate(code, input, scope, &mut outputs).map(|()| outputs)
    }

    /// Adds to `outputs`. After an error, whatever it has added is void.
    pub(super) fn evaluate(
        &self,
        code: &'a Expression,
        input: Value,
        scope: &Rc<Scope<'a>>,
        outputs: &mut Outputs,
    ) -> Result<()> {
        let known = outputs.len();
        let outcome = self.runtime.enter().and_then(|()| self.form(code, input, scope, outputs));
        if scope.is_prelude {
            return outcome;
        }
        outcome.map_err(|error| error.at(&Some(code.span.clone())))?;
        let step = self.traced.iter().find(|(span, _)| std::ptr::eq(*span, &code.span));
        if let Some(((_, step), host)) = step.zip(self.runtime.host.get()) {
            outputs[known..].iter().for_each(|output| host.trace(step, output));
        }
        Ok(())
    }

    fn form(&self, code: &'a Expression, input: Value, scope: &Rc<Scope<'a>>, outputs: &mut Outputs) -> Result<()> {
        let only = match &code.form {
            Form::Identity => input,
            Form::String(text) => text.as_str().into(),
            Form::Number(text) => {
                text.parse().map_or_else(|_| Value::Float(text.parse().unwrap_or_default()), Value::Integer)
            }
            Form::Variable(name) => {
                scope.variable(name).ok_or_else(|| Error::new(format!("Undefined variable: ${name}")))?
            }
            Form::Format(name) => formats::apply(name, &input, self.runtime)?,
            Form::Array(None) => Vec::new().into(),
            Form::Array(Some(inner)) => self.outputs(inner, input, scope)?.into(),
            Form::Descendants => return self.descendants(input, outputs),
            Form::Group(inner) => return self.evaluate(inner, input, scope, outputs),
            Form::Pipe(steps) => return self.pipe(steps, input, scope, outputs),
            Form::Comma(list) => {
                return list.iter().try_for_each(|part| self.evaluate(part, input.clone(), scope, outputs));
            }
            Form::Object(members) => return self.object(members, &input, scope, &mut Vec::new(), outputs),
            Form::Interpolation { format, pieces } => return self.interpolate(format, pieces, &input, scope, outputs),
            Form::Access { target, step, optional } => {
                let step = self.resolve(step, *optional, &input, scope)?;
                return self.outputs(target, input, scope)?.iter().try_for_each(|target| step.read(target, outputs));
            }
            Form::Negate(inner) => {
                // The engine's error quotes the input, and not the operand.
                let refuse = || Error::about("{} cannot be negated", [&input]);
                let operands = self.outputs(inner, input.clone(), scope)?;
                return operands
                    .iter()
                    .try_for_each(|it| Array::push(outputs, java::narrowed(-it.as_f64().ok_or_else(refuse)?)));
            }
            Form::Binary(left, operator, right) if operator.is_assignment() => {
                return self.assign(left, *operator, right, input, scope, outputs);
            }
            Form::Binary(left, operator, right) => return self.binary(left, *operator, right, input, scope, outputs),
            Form::If { condition, then, otherwise } => {
                return sharing(self.outputs(condition, input.clone(), scope)?, input).try_for_each(
                    |(truth, input)| {
                        let branch = otherwise.as_ref().filter(|_| !truth.is_truthy()).unwrap_or(then);
                        self.evaluate(branch, input, scope, outputs)
                    },
                );
            }
            Form::Try { body, handler } => return self.attempt(body, handler.as_deref(), input, scope, outputs),
            Form::Bind { binding, body } => {
                return self
                    .bind(binding, &input, scope, &mut |scope| self.evaluate(body, input.clone(), scope, outputs));
            }
            Form::Reduce { binding, initial, update } => {
                let states = self.outputs(initial, input.clone(), scope)?;
                return states
                    .into_iter()
                    .try_for_each(|it| Array::push(outputs, self.reduce(binding, it, update, &input, scope)?));
            }
            Form::Foreach { binding, initial, update, extract } => {
                return self.outputs(initial, input.clone(), scope)?.into_iter().try_for_each(|state| {
                    self.foreach(binding, state, (update, extract.as_deref()), &input, scope, outputs)
                });
            }
            Form::Define { definitions, body } => {
                definitions.iter().for_each(|definition| scope.define(definition));
                return self.evaluate(body, input, scope, outputs);
            }
            Form::Call { name, arguments } => return self.call(name, arguments, input, scope, outputs),
            Form::Label { .. } | Form::Break(_) => unreachable!("the grammar has no labels"),
        };
        Array::push(outputs, only)
    }

    fn descendants(&self, value: Value, outputs: &mut Outputs) -> Result<()> {
        self.runtime.enter()?;
        Array::push(outputs, value.clone())?;
        value.children().into_iter().flatten().try_for_each(|child| self.descendants(child, outputs))
    }

    fn pipe(&self, steps: &'a [Expression], input: Value, scope: &Rc<Scope<'a>>, outputs: &mut Outputs) -> Result<()> {
        let Some((first, rest)) = steps.split_first() else { return Array::push(outputs, input) };
        self.outputs(first, input, scope)?.into_iter().try_for_each(|value| self.pipe(rest, value, scope, outputs))
    }

    fn binary(
        &self,
        left: &'a Expression,
        operator: Operator,
        right: &'a Expression,
        input: Value,
        scope: &Rc<Scope<'a>>,
        outputs: &mut Outputs,
    ) -> Result<()> {
        let mut lefts = self.outputs(left, input.clone(), scope)?;
        if operator == Operator::Alternative {
            lefts.retain(Value::is_truthy);
            if lefts.is_empty() {
                return self.evaluate(right, input, scope, outputs);
            }
            return lefts.into_iter().try_for_each(|value| Array::push(outputs, value));
        }
        sharing(lefts, input).try_for_each(|(left, input)| match (operator, left.is_truthy()) {
            (Operator::And, truth @ false) | (Operator::Or, truth @ true) => Array::push(outputs, truth.into()),
            _ => sharing(self.outputs(right, input, scope)?, left)
                .try_for_each(|(right, left)| Array::push(outputs, operators::apply(operator, left, &right)?)),
        })
    }

    fn attempt(
        &self,
        body: &'a Expression,
        handler: Option<&'a Expression>,
        input: Value,
        scope: &Rc<Scope<'a>>,
        outputs: &mut Outputs,
    ) -> Result<()> {
        let known = outputs.len();
        match self.evaluate(body, input, scope, outputs) {
            Err(error) if error.is_catchable() => {
                outputs.truncate(known);
                handler.map_or(Ok(()), |handler| self.evaluate(handler, error_text(&error).into(), scope, outputs))
            }
            outcome => outcome,
        }
    }

    fn object(
        &self,
        members: &'a [(Expression, Option<Expression>)],
        input: &Value,
        scope: &Rc<Scope<'a>>,
        chosen: &mut Vec<(Value, Value)>,
        outputs: &mut Outputs,
    ) -> Result<()> {
        let Some(((key, value), rest)) = members.split_first() else {
            return Array::push(outputs, java::hashed(&Object::from_iter(chosen.iter().cloned())));
        };
        let names = match &key.form {
            Form::Variable(name) => vec![name.as_str().into()],
            _ => self.outputs(key, input.clone(), scope)?,
        };
        for name in names {
            let text = name.as_bytes().ok_or_else(|| Error::new("key must evaluate to string"))?;
            let values = match (value, &key.form) {
                (Some(value), _) => self.outputs(value, input.clone(), scope)?,
                (None, Form::Variable(name)) => vec![scope.variable(name).unwrap_or_default()],
                (None, _) => vec![input.get(text).unwrap_or_default()],
            };
            for value in values {
                self.runtime.enter()?;
                chosen.push((name.clone(), value));
                self.object(rest, input, scope, chosen, outputs)?;
                chosen.pop();
            }
        }
        Ok(())
    }

    fn interpolate(
        &self,
        format: &Option<String>,
        pieces: &'a [Expression],
        input: &Value,
        scope: &Rc<Scope<'a>>,
        outputs: &mut Outputs,
    ) -> Result<()> {
        let (mut texts, mut holes) = (Vec::new(), Vec::new());
        for (position, piece) in pieces.iter().enumerate() {
            let is_hole = position % 2 == 1;
            let text = |value: &Value| match format.as_ref().filter(|_| is_hole) {
                Some(format) => java::text(&formats::apply(format, value, self.runtime)?),
                None => java::bare_text(value),
            };
            let mut values = self.outputs(piece, input.clone(), scope)?.iter().map(text).collect::<Result<Vec<_>>>()?;
            if is_hole {
                holes.push((position, std::mem::take(&mut values)));
            }
            texts.push(values.concat());
        }
        self.fill(&mut holes, &mut texts, outputs)
    }

    /// The engine uses up each hole as it goes: the first runs through its values, and then each later one runs
    /// through its others while those before it stay blank.
    fn fill(&self, holes: &mut Vec<(usize, Vec<String>)>, texts: &mut [String], outputs: &mut Outputs) -> Result<()> {
        self.runtime.enter()?;
        let Some((position, values)) = holes.pop() else {
            let mut joined = String::new();
            texts.iter().try_for_each(|text| java::append(&mut joined, text))?;
            return Array::push(outputs, joined.into());
        };
        for value in values {
            texts[position] = value;
            self.fill(holes, texts, outputs)?;
        }
        texts[position].clear();
        Ok(())
    }

    /// Runs `body` in a scope for each value of the binding's source.
    fn bind(
        &self,
        binding: &'a Binding,
        input: &Value,
        scope: &Rc<Scope<'a>>,
        body: &mut dyn FnMut(&Rc<Scope<'a>>) -> Result<()>,
    ) -> Result<()> {
        for value in self.outputs(&binding.source, input.clone(), scope)? {
            let choices = self.destructure(&binding.patterns[0], &value, scope, Vec::new())?;
            choices.into_iter().try_for_each(|variables| body(&scope.with_variables(variables)))?;
        }
        Ok(())
    }

    /// Each way to add the pattern's variables to `bound`.
    fn destructure(
        &self,
        pattern: &'a Pattern,
        value: &Value,
        scope: &Rc<Scope<'a>>,
        mut bound: Bound<'a>,
    ) -> Result<Vec<Bound<'a>>> {
        let parts = match pattern {
            Pattern::Variable(name) => {
                bound.push((name, value.clone()));
                return Ok(vec![bound]);
            }
            Pattern::Parts(parts) => parts,
        };
        parts.iter().try_fold(vec![bound], |choices, (key, inner)| {
            let (names, mut extended) = (self.outputs(key, value.clone(), scope)?, Vec::new());
            for (bound, name) in choices.iter().flat_map(|bound| names.iter().map(move |name| (bound, name))) {
                if name.kind() != Kind::String && !matches!(key.form, Form::Number(_)) {
                    return Err(Error::about(access::BAD_INDEX, [value, name]));
                }
                let part = access::child(value, name)?;
                extended.extend(self.destructure(inner, &part, scope, bound.clone())?);
            }
            Ok(extended)
        })
    }

    fn reduce(
        &self,
        binding: &'a Binding,
        mut state: Value,
        update: &'a Expression,
        input: &Value,
        scope: &Rc<Scope<'a>>,
    ) -> Result<Value> {
        let outcome = self.bind(binding, input, scope, &mut |scope| {
            let before = if self.has_break { state.clone() } else { std::mem::take(&mut state) };
            state = self.outputs(update, before, scope)?.pop().unwrap_or_default();
            Ok(())
        });
        outcome.or_else(|error| if is_break(&error) { Ok(()) } else { Err(error) }).map(|()| state)
    }

    fn foreach(
        &self,
        binding: &'a Binding,
        mut state: Value,
        (update, extract): (&'a Expression, Option<&'a Expression>),
        input: &Value,
        scope: &Rc<Scope<'a>>,
        outputs: &mut Outputs,
    ) -> Result<()> {
        let outcome = self.bind(binding, input, scope, &mut |scope| {
            for next in self.outputs(update, state.clone(), scope)? {
                state = next.clone();
                let extracted =
                    extract.map_or(Ok(vec![next]), |extract| self.outputs(extract, state.clone(), scope))?;
                extracted.into_iter().try_for_each(|value| Array::push(outputs, value))?;
            }
            Ok(())
        });
        outcome.or_else(|error| if is_break(&error) { Ok(()) } else { Err(error) })
    }

    fn call(
        &self,
        name: &str,
        arguments: &'a [Expression],
        input: Value,
        scope: &Rc<Scope<'a>>,
        outputs: &mut Outputs,
    ) -> Result<()> {
        match scope.function(name, arguments.len()) {
            Some(Function::Argument(code, caller)) => self.evaluate(code, input, &caller, outputs),
            Some(Function::Defined(Definition { parameters, body, .. }, home)) => {
                let (values, filters): (Vec<_>, Vec<_>) =
                    parameters.iter().zip(arguments).partition(|(name, _)| name.starts_with('$'));
                let choices = self.combinations(values.iter().map(|(_, code)| *code), &input, scope)?;
                sharing(choices, input).try_for_each(|(chosen, input)| {
                    let variables = values.iter().map(|(name, _)| &name[1..]).zip(chosen).rev().collect();
                    let filters = filters.iter().map(|&(name, code)| (name.as_str(), code, scope.clone())).collect();
                    self.evaluate(body, input, &Scope::of_call(home.clone(), variables, filters), outputs)
                })
            }
            None => self.call_builtin(name, arguments, input, scope, outputs),
        }
    }

    /// Every choice of one output from each of `codes`, with the first changing most slowly.
    pub(super) fn combinations(
        &self,
        mut codes: impl Iterator<Item = &'a Expression>,
        input: &Value,
        scope: &Rc<Scope<'a>>,
    ) -> Result<Vec<Outputs>> {
        codes.try_fold(vec![Vec::new()], |choices, code| {
            let mut extended = Vec::new();
            for chosen in choices {
                for value in self.outputs(code, input.clone(), scope)? {
                    self.runtime.tick()?;
                    extended.push([&chosen[..], &[value]].concat());
                }
            }
            Ok(extended)
        })
    }
}
