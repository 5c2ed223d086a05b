//! Walking the tree. Every expression computes all its outputs before the next one sees any.

use std::rc::Rc;

use super::scope::{Callee, Scope};
use super::{access, error_text, formats, java, operators};
use crate::program::Runtime;
use crate::program::syntax::{Binding, Definition, Expression, Form, Operator, Pattern, Span};
use crate::value::{Array, Cause, Error, Kind, Object, Result, Value, budget};

/// The text of the error that a bare `break` raises.
pub(super) const BREAK: &str = "break";

pub(super) type Outputs = Vec<Value>;
type Bound<'a> = Vec<(&'a str, Value)>;

/// All that an expression needs besides its input.
#[derive(Clone, Copy)]
pub(super) struct Evaluator<'e, 'a> {
    pub runtime: &'e Runtime,
    scope: &'e Rc<Scope<'a>>,
    /// Whether the program calls `break`. If not, `reduce` need not keep its last state, and so changes it in place.
    has_break: bool,
    /// The steps whose outputs `--trace` shows, each with its text.
    traced: &'e [(&'a Span, &'a str)],
}

/// `traced_text` is the text of the program, if its steps are to be shown.
pub fn run<'a>(
    program: &'a Expression,
    input: Value,
    variables: Bound<'a>,
    traced_text: Option<&'a str>,
    runtime: &Runtime,
) -> Result<Outputs> {
    let (mut traced, mut pending) = (Vec::new(), vec![program]);
    while let Some((text, part)) = traced_text.zip(pending.pop()) {
        match &part.form {
            Form::Pipe(steps) => pending.extend(steps),
            Form::Bind { body, .. } | Form::Define { body, .. } => pending.push(body),
            _ => traced.push((&part.span, &text[part.span.clone()])),
        }
    }
    let scope = &Scope::root(variables);
    let evaluator = Evaluator { runtime, scope, has_break: program.calls(BREAK, 0), traced: &traced };
    budget::interruptible(|| evaluator.outputs(program, input))?
}

/// Pairs each item with a copy of `value`. The last gets the value itself, so that it can be changed in place.
pub(super) fn with_copies<T>(items: Vec<T>, value: Value) -> impl Iterator<Item = (T, Value)> {
    let copies = std::iter::repeat_n(value, items.len());
    items.into_iter().zip(copies)
}

fn is_break(error: &Error) -> bool {
    matches!(error.cause(), Cause::Described(text, _) if text == BREAK)
}

impl<'a> Evaluator<'_, 'a> {
    fn within<'i>(&'i self, scope: &'i Rc<Scope<'a>>) -> Evaluator<'i, 'a> {
        Evaluator { scope, ..*self }
    }

    pub(super) fn outputs(&self, expression: &'a Expression, input: Value) -> Result<Outputs> {
        let mut outputs = Vec::new();
        self.evaluate(expression, input, &mut outputs).map(|()| outputs)
    }

    /// Adds to `outputs`. After an error, whatever it has added is void.
    pub(super) fn evaluate(&self, expression: &'a Expression, input: Value, outputs: &mut Outputs) -> Result<()> {
        let known = outputs.len();
        let outcome = self.runtime.enter().and_then(|()| self.form(expression, input, outputs));
        if self.scope.is_prelude {
            return outcome;
        }
        outcome.map_err(|error| error.at(&Some(expression.span.clone())))?;
        let step = self.traced.iter().find(|(span, _)| std::ptr::eq(*span, &expression.span));
        if let Some(((_, step), host)) = step.zip(self.runtime.host.get()) {
            outputs[known..].iter().for_each(|output| host.trace(step, output));
        }
        Ok(())
    }

    fn form(&self, expression: &'a Expression, input: Value, outputs: &mut Outputs) -> Result<()> {
        let only = match &expression.form {
            Form::Identity => input,
            Form::String(text) => text.as_str().into(),
            Form::Number(text) => {
                text.parse().map_or_else(|_| Value::Float(text.parse().unwrap_or_default()), Value::Integer)
            }
            Form::Variable(name) => {
                self.scope.variable(name).ok_or_else(|| Error::new(format!("Undefined variable: ${name}")))?
            }
            Form::Format(name) => formats::apply(name, &input, self.runtime)?,
            Form::Array(None) => Vec::new().into(),
            Form::Array(Some(inner)) => self.outputs(inner, input)?.into(),
            Form::Descendants => return self.descendants(input, outputs),
            Form::Group(inner) => return self.evaluate(inner, input, outputs),
            Form::Pipe(steps) => return self.pipe(steps, input, outputs),
            Form::Comma(list) => {
                return list.iter().try_for_each(|part| self.evaluate(part, input.clone(), outputs));
            }
            Form::Object(members) => return self.object(members, &input, &mut Vec::new(), outputs),
            Form::Interpolation { format, pieces } => return self.interpolate(format, pieces, &input, outputs),
            Form::Access { target, step, optional } => {
                let step = self.resolve(step, *optional, &input)?;
                return self.outputs(target, input)?.iter().try_for_each(|target| step.read(target, outputs));
            }
            Form::Negate(inner) => {
                // jackson-jq's error quotes the input, and not the operand.
                let refuse = || Error::about("{} cannot be negated", [&input]);
                let operands = self.outputs(inner, input.clone())?;
                return operands.iter().try_for_each(|operand| {
                    Array::push(outputs, java::narrowed(-operand.as_f64().ok_or_else(refuse)?))
                });
            }
            Form::Binary(left, operator, right) if operator.is_assignment() => {
                return self.assign(left, *operator, right, input, outputs);
            }
            Form::Binary(left, operator, right) => return self.binary(left, *operator, right, input, outputs),
            Form::If { condition, then, otherwise } => {
                return with_copies(self.outputs(condition, input.clone())?, input).try_for_each(|(truth, input)| {
                    let branch = otherwise.as_ref().filter(|_| !truth.is_truthy()).unwrap_or(then);
                    self.evaluate(branch, input, outputs)
                });
            }
            Form::Try { body, handler } => return self.attempt(body, handler.as_deref(), input, outputs),
            Form::Bind { binding, body } => {
                return self.bind(binding, &input, &mut |inner| inner.evaluate(body, input.clone(), outputs));
            }
            Form::Reduce { binding, initial, update } => {
                let states = self.outputs(initial, input.clone())?;
                return states
                    .into_iter()
                    .try_for_each(|state| Array::push(outputs, self.reduce(binding, state, update, &input)?));
            }
            Form::Foreach { binding, initial, update, extract } => {
                return self
                    .outputs(initial, input.clone())?
                    .into_iter()
                    .try_for_each(|state| self.foreach(binding, state, update, extract.as_deref(), &input, outputs));
            }
            Form::Define { definitions, body } => {
                definitions.iter().for_each(|definition| self.scope.define(definition));
                return self.evaluate(body, input, outputs);
            }
            Form::Call { name, arguments } => return self.call(name, arguments, input, outputs),
            Form::Label { .. } | Form::Break(_) => unreachable!("the grammar has no labels"),
        };
        Array::push(outputs, only)
    }

    fn descendants(&self, value: Value, outputs: &mut Outputs) -> Result<()> {
        self.runtime.enter()?;
        Array::push(outputs, value.clone())?;
        value.children().into_iter().flatten().try_for_each(|child| self.descendants(child, outputs))
    }

    fn pipe(&self, steps: &'a [Expression], input: Value, outputs: &mut Outputs) -> Result<()> {
        let Some((first, rest)) = steps.split_first() else { return Array::push(outputs, input) };
        self.outputs(first, input)?.into_iter().try_for_each(|value| self.pipe(rest, value, outputs))
    }

    fn binary(
        &self,
        left: &'a Expression,
        operator: Operator,
        right: &'a Expression,
        input: Value,
        outputs: &mut Outputs,
    ) -> Result<()> {
        let mut lefts = self.outputs(left, input.clone())?;
        if operator == Operator::Alternative {
            lefts.retain(Value::is_truthy);
            if lefts.is_empty() {
                return self.evaluate(right, input, outputs);
            }
            return lefts.into_iter().try_for_each(|value| Array::push(outputs, value));
        }
        with_copies(lefts, input).try_for_each(|(left, input)| match (operator, left.is_truthy()) {
            (Operator::And, truth @ false) | (Operator::Or, truth @ true) => Array::push(outputs, truth.into()),
            _ => with_copies(self.outputs(right, input)?, left)
                .try_for_each(|(right, left)| Array::push(outputs, operators::apply(operator, left, &right)?)),
        })
    }

    fn attempt(
        &self,
        body: &'a Expression,
        handler: Option<&'a Expression>,
        input: Value,
        outputs: &mut Outputs,
    ) -> Result<()> {
        let known = outputs.len();
        match self.evaluate(body, input, outputs) {
            Err(error) if error.is_catchable() => {
                outputs.truncate(known);
                handler.map_or(Ok(()), |handler| self.evaluate(handler, error_text(&error).into(), outputs))
            }
            outcome => outcome,
        }
    }

    fn object(
        &self,
        members: &'a [(Expression, Option<Expression>)],
        input: &Value,
        chosen: &mut Vec<(Value, Value)>,
        outputs: &mut Outputs,
    ) -> Result<()> {
        let Some(((key, value), rest)) = members.split_first() else {
            return Array::push(outputs, java::hashed(&Object::from_iter(chosen.iter().cloned())));
        };
        let names = match &key.form {
            Form::Variable(name) => vec![name.as_str().into()],
            _ => self.outputs(key, input.clone())?,
        };
        for name in names {
            let text = name.as_bytes().ok_or_else(|| Error::new("key must evaluate to string"))?;
            let values = match (value, &key.form) {
                (Some(value), _) => self.outputs(value, input.clone())?,
                (None, Form::Variable(name)) => vec![self.scope.variable(name).unwrap_or_default()],
                (None, _) => vec![input.get(text).unwrap_or_default()],
            };
            for value in values {
                self.runtime.enter()?;
                chosen.push((name.clone(), value));
                self.object(rest, input, chosen, outputs)?;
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
        outputs: &mut Outputs,
    ) -> Result<()> {
        let (mut texts, mut holes) = (Vec::new(), Vec::new());
        for (position, piece) in pieces.iter().enumerate() {
            let is_hole = position % 2 == 1;
            let text = |value: &Value| match format.as_ref().filter(|_| is_hole) {
                Some(format) => java::text(&formats::apply(format, value, self.runtime)?),
                None => java::bare_text(value),
            };
            let mut values = self.outputs(piece, input.clone())?.iter().map(text).collect::<Result<Vec<_>>>()?;
            if is_hole {
                holes.push((position, std::mem::take(&mut values)));
            }
            texts.push(values.concat());
        }
        self.fill(&mut holes, &mut texts, outputs)
    }

    /// jackson-jq uses up each hole as it goes: the first runs through its values, and then each later one runs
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
        body: &mut dyn FnMut(Evaluator<'_, 'a>) -> Result<()>,
    ) -> Result<()> {
        for value in self.outputs(&binding.source, input.clone())? {
            let choices = self.destructure(&binding.patterns[0], &value, Vec::new())?;
            choices.into_iter().try_for_each(|variables| body(self.within(&self.scope.with_variables(variables))))?;
        }
        Ok(())
    }

    /// Each way to add the pattern's variables to `bound`.
    fn destructure(&self, pattern: &'a Pattern, value: &Value, mut bound: Bound<'a>) -> Result<Vec<Bound<'a>>> {
        let parts = match pattern {
            Pattern::Variable(name) => {
                bound.push((name, value.clone()));
                return Ok(vec![bound]);
            }
            Pattern::Parts(parts) => parts,
        };
        parts.iter().try_fold(vec![bound], |choices, (key, inner)| {
            let (names, mut extended) = (self.outputs(key, value.clone())?, Vec::new());
            for (bound, name) in choices.iter().flat_map(|bound| names.iter().map(move |name| (bound, name))) {
                if name.kind() != Kind::String && !matches!(key.form, Form::Number(_)) {
                    return Err(Error::about(access::BAD_INDEX, [value, name]));
                }
                let part = access::child(value, name)?;
                extended.extend(self.destructure(inner, &part, bound.clone())?);
            }
            Ok(extended)
        })
    }

    fn reduce(&self, binding: &'a Binding, mut state: Value, update: &'a Expression, input: &Value) -> Result<Value> {
        let outcome = self.bind(binding, input, &mut |inner| {
            let before = if self.has_break { state.clone() } else { std::mem::take(&mut state) };
            state = inner.outputs(update, before)?.pop().unwrap_or_default();
            Ok(())
        });
        outcome.or_else(|error| if is_break(&error) { Ok(()) } else { Err(error) }).map(|()| state)
    }

    fn foreach(
        &self,
        binding: &'a Binding,
        mut state: Value,
        update: &'a Expression,
        extract: Option<&'a Expression>,
        input: &Value,
        outputs: &mut Outputs,
    ) -> Result<()> {
        let outcome = self.bind(binding, input, &mut |inner| {
            for next in inner.outputs(update, state.clone())? {
                state = next.clone();
                let extracted = extract.map_or(Ok(vec![next]), |extract| inner.outputs(extract, state.clone()))?;
                extracted.into_iter().try_for_each(|value| Array::push(outputs, value))?;
            }
            Ok(())
        });
        outcome.or_else(|error| if is_break(&error) { Ok(()) } else { Err(error) })
    }

    fn call(&self, name: &str, arguments: &'a [Expression], input: Value, outputs: &mut Outputs) -> Result<()> {
        match self.scope.function(name, arguments.len()) {
            Some(Callee::Argument(expression, caller)) => self.within(&caller).evaluate(expression, input, outputs),
            Some(Callee::Defined(Definition { parameters, body, .. }, home)) => {
                let (values, filters): (Vec<_>, Vec<_>) =
                    parameters.iter().zip(arguments).partition(|(name, _)| name.starts_with('$'));
                let choices = self.combinations(values.iter().map(|(_, expression)| *expression), &input)?;
                with_copies(choices, input).try_for_each(|(chosen, input)| {
                    let variables = values.iter().map(|(name, _)| &name[1..]).zip(chosen).rev().collect();
                    let filters = filters
                        .iter()
                        .map(|&(name, expression)| (name.as_str(), expression, self.scope.clone()))
                        .collect();
                    self.within(&Scope::of_call(home.clone(), variables, filters)).evaluate(body, input, outputs)
                })
            }
            None => self.call_builtin(name, arguments, input, outputs),
        }
    }

    /// Every choice of one output from each of `expressions`, with the first changing most slowly.
    pub(super) fn combinations(
        &self,
        mut expressions: impl Iterator<Item = &'a Expression>,
        input: &Value,
    ) -> Result<Vec<Outputs>> {
        expressions.try_fold(vec![Vec::new()], |choices, expression| {
            let mut extended = Vec::new();
            for chosen in choices {
                for value in self.outputs(expression, input.clone())? {
                    self.runtime.tick()?;
                    extended.push([&chosen[..], &[value]].concat());
                }
            }
            Ok(extended)
        })
    }
}
