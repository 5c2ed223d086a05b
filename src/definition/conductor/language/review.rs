//! What can be told of a program without running it.

use super::builtins::{self, BUILTINS, ENDLESS_SEARCH};
use super::scope::PRELUDE;
use super::{advice, formats, regex, steps};
use crate::program::syntax::{Binding, Expression, Form, Operator, Problem, Span, Step};
use crate::program::{Runtime, nearest};
use crate::value::{Arithmetic, Kind, Value, descend};

/// The builtins that give a double whatever its value.
const GIVE_DOUBLES: [&str; 6] = ["floor", "sqrt", "log2", "sin", "cos", "atan"];
/// Text in which to look for an empty match of a pattern.
const SAMPLE: &str = "aZ 0-_,é\n.";

#[derive(Default)]
pub struct Review {
    /// What is sure to fail if it is reached.
    pub failures: Vec<Problem>,
    /// What runs otherwise than in jq, or may never end.
    pub warnings: Vec<Problem>,
}

/// `variables` are those that the command line binds.
pub fn review(program: &Expression, variables: &[&str]) -> Review {
    let mut review = Review::default();
    review.variables(program, &mut variables.to_vec());
    let mut defined = Vec::new();
    for definition in program.descendants().flat_map(Expression::definitions) {
        defined.push((definition.name.as_str(), definition.parameters.len()));
        defined.extend(definition.parameters.iter().map(|parameter| (parameter.as_str(), 0)));
    }
    for part in program.descendants() {
        match &part.form {
            Form::Call { name, arguments } if !defined.contains(&(name, arguments.len())) => {
                review.call(name, arguments, &part.span, &defined);
            }
            _ => review.form(part),
        }
    }
    review.failures.sort_by_key(|problem| problem.spans[0].start);
    review
}

/// Without its parentheses, and only the last step of a pipe.
fn last_step(expression: &Expression) -> &Expression {
    let mut last = expression;
    loop {
        last = match &last.form {
            Form::Group(inner) => inner,
            Form::Pipe(steps) => &steps[steps.len() - 1],
            _ => return last,
        }
    }
}

fn is_double(expression: &Expression) -> bool {
    match &last_step(expression).form {
        Form::Number(text) => text.contains(['.', 'e', 'E']),
        Form::Call { name, arguments } => arguments.is_empty() && GIVE_DOUBLES.contains(&name.as_str()),
        _ => false,
    }
}

fn may_be_empty(expression: &Expression) -> bool {
    let is_sieve =
        |step: &Expression| ["select", "empty", "values"].iter().any(|name| step.arguments_of(name).is_some());
    match &expression.form {
        Form::Group(inner) | Form::Binary(_, Operator::Alternative, inner) => descend(|| may_be_empty(inner)),
        _ => expression.steps().iter().any(is_sieve),
    }
}

impl Review {
    fn fail(&mut self, message: impl Into<String>, span: &Span, help: impl Into<Option<String>>) {
        self.failures.push(Problem { help: help.into(), ..Problem::new(message, span.clone()) });
    }

    fn warn(&mut self, message: &str, span: &Span, help: &str) {
        self.warnings.push(Problem::new(message, span.clone()).with_help(help));
    }

    /// Reports the variables that are not in `bound` or bound on the way to them.
    fn variables<'a>(&mut self, expression: &'a Expression, bound: &mut Vec<&'a str>) {
        let known = bound.len();
        // The children that do not see this expression's own binding, which come first, and that binding.
        let (outside, binding): (Vec<&Expression>, Option<&Binding>) = match &expression.form {
            Form::Variable(name) if !bound.contains(&name.as_str()) => {
                let help = nearest(name, bound.iter().copied()).map(|meant| format!("did you mean `${meant}`?"));
                let help = help.or_else(|| advice::for_function(&name.to_lowercase(), 0).filter(|_| name == "ENV"));
                return self.fail(format!("Conductor's jq has no variable ${name}"), &expression.span, help);
            }
            // `{$name}` gives null for a name that is not bound.
            Form::Object(members) => {
                let parts = members.iter().flat_map(|(key, value)| [Some(key), value.as_ref()]).flatten();
                let is_short = |part: &Expression| members.iter().any(|(key, _)| std::ptr::eq(key, part));
                let parts = parts.filter(|part| !matches!(part.form, Form::Variable(_)) || !is_short(part));
                return parts.for_each(|part| descend(|| self.variables(part, bound)));
            }
            Form::Define { definitions, body } => {
                for definition in definitions {
                    bound.extend(definition.parameters.iter().filter_map(|parameter| parameter.strip_prefix('$')));
                    descend(|| self.variables(&definition.body, bound));
                    bound.truncate(known);
                }
                (vec![body], None)
            }
            Form::Bind { binding, .. } => {
                (binding.keys().into_iter().chain([&*binding.source]).collect(), Some(binding))
            }
            Form::Reduce { binding, initial, .. } | Form::Foreach { binding, initial, .. } => {
                (binding.keys().into_iter().chain([&*binding.source, initial]).collect(), Some(binding))
            }
            _ => (expression.children(), None),
        };
        outside.iter().for_each(|part| descend(|| self.variables(part, bound)));
        let Some(binding) = binding else { return };
        bound.extend(binding.variables());
        expression.children()[outside.len()..].iter().for_each(|part| descend(|| self.variables(part, bound)));
        bound.truncate(known);
    }

    fn form(&mut self, expression: &Expression) {
        match &expression.form {
            Form::Format(name) | Form::Interpolation { format: Some(name), .. }
                if !formats::NAMES.contains(&name.as_str()) =>
            {
                let help = format!("it has: @{}", formats::NAMES.join(", @"));
                self.fail(format!("Conductor's jq has no format @{name}"), &expression.span, help);
            }
            Form::Binary(left, operator, right) => self.binary(left, *operator, right, &expression.span),
            Form::Access { step, optional: false, .. } => {
                let bounds = match step {
                    Step::Index(index) => [Some(&**index), None],
                    Step::Slice(start, end) => [start.as_deref(), end.as_deref()],
                    Step::Iterate => [None, None],
                };
                let is_fraction = |bound: &&Expression| {
                    bound.literal().and_then(|value| value.as_f64()).is_some_and(|float| float.fract() != 0.0)
                };
                if let Some(bound) = bounds.into_iter().flatten().find(is_fraction) {
                    self.fail("Conductor's jq has no fractional indexes", &bound.span, advice::FRACTION.to_owned());
                }
            }
            Form::Try { body, handler: None }
                if matches!(body.form, Form::Pipe(_) | Form::Comma(_) | Form::Binary(..)) =>
            {
                self.warn(
                    "unlike in jq, this `try` covers all that follows it",
                    &expression.span,
                    "put the `try` and its body in parentheses",
                );
            }
            Form::Bind { binding, .. } if matches!(binding.source.form, Form::Comma(_)) => {
                let help = "put parentheses around the part that is to be bound, and the rest of its pipe";
                self.warn("unlike in jq, `as` binds this whole list", &binding.source.span, help);
            }
            _ => {}
        }
    }

    fn binary(&mut self, left: &Expression, operator: Operator, right: &Expression, span: &Span) {
        let kind = |side: &Expression| side.literal().map(|value| value.kind());
        match operator {
            _ if operator.is_assignment() && steps::path_of(left).is_err() => {
                let help = "assign to one chain of keys at a time, as in .a[].b = 1 | .c = 2, or use map(if ... then ... else . end)";
                self.fail(
                    "Conductor's jq has no assignment to anything but `.` with keys, indexes and `[]`",
                    &left.span,
                    help.to_owned(),
                );
            }
            Operator::Update => self.update(right),
            Operator::Arithmetic(Arithmetic::Remainder) if is_double(left) || is_double(right) => {
                self.fail("Conductor's jq has no `%` on doubles", span, advice::REMAINDER.to_owned());
            }
            Operator::Arithmetic(Arithmetic::Multiply) if kind(right) == Some(Kind::String) => {
                self.fail("Conductor's jq has no `*` with text on its right", span, advice::REPEAT.to_owned());
            }
            Operator::And if matches!(left.form, Form::Binary(_, Operator::Or, _)) => {
                self.warn("unlike jq, Conductor reads `a or b and c` as `(a or b) and c`", span, "add parentheses");
            }
            _ => {}
        }
    }

    fn update(&mut self, change: &Expression) {
        if may_be_empty(change) {
            let help = "to remove, use map(select(...)), with_entries(select(...)) or del";
            self.warn("where this gives nothing, Conductor stores null and jq deletes", &change.span, help);
        }
    }

    fn call(&mut self, name: &str, arguments: &[Expression], span: &Span, defined: &[(&str, usize)]) {
        let arity = arguments.len();
        if builtins::find(name, arity).is_none() && !PRELUDE.iter().any(|known| known.is_named(name, arity)) {
            return self.unknown(name, arity, span, defined);
        }
        match (name, arguments) {
            ("del", [path]) if steps::path_of(path).is_err() => {
                let help = "delete one chain of keys at a time, as in del(.a) | del(.b), or use map(select(...))";
                self.fail(
                    "Conductor's jq has no `del` of anything but `.` with keys, indexes and `[]`",
                    &path.span,
                    help.to_owned(),
                );
            }
            ("map_values", [change]) => self.update(change),
            ("index" | "rindex" | "indices", [part]) if part.literal() == Some("".into()) => {
                self.warn(ENDLESS_SEARCH, span, "search for at least one character");
            }
            ("test" | "match" | "capture" | "scan" | "splits", [pattern, flags @ ..])
            | ("split", [pattern, flags @ ..])
            | ("sub" | "gsub", [pattern, _, flags @ ..])
                if (name, arity) != ("split", 1) =>
            {
                let flags = flags.first().map_or(Some("".into()), Expression::literal);
                if let Some((text, flags)) = pattern.literal().filter(|text| text.kind() == Kind::String).zip(flags) {
                    self.pattern(name, &text, &flags, &pattern.span);
                }
            }
            _ => {}
        }
    }

    fn pattern(&mut self, name: &str, text: &Value, flags: &Value, span: &Span) {
        let (runtime, letters) = (Runtime::default(), flags.as_str().unwrap_or_default());
        if name == "sub" && flags.is_null() {
            return self.fail("Conductor's jq has no null flags for `sub`", span, "write \"\" for no flags".to_owned());
        }
        match runtime.pattern(text, &format!("{letters}{}", if name == "gsub" { "g" } else { "" }).into()) {
            Err(error) => self.fail(error.text(false), span, None),
            Ok(pattern) if name.ends_with("sub") && regex::is_endless(&pattern, SAMPLE).unwrap_or_default() => {
                self.warn(regex::ENDLESS_GSUB, span, advice::EMPTY_MATCH);
            }
            Ok(_) => {}
        }
    }

    fn unknown(&mut self, name: &str, arity: usize, span: &Span, defined: &[(&str, usize)]) {
        if name == "debug_scope" {
            return self.fail("Conductor's `debug_scope` is not emulated", span, None);
        }
        let natives = BUILTINS.iter().map(|builtin| (builtin.name, builtin.arity));
        let written = PRELUDE.iter().map(|definition| (definition.name.as_str(), definition.parameters.len()));
        let known = natives.chain(written).chain(defined.iter().copied()).filter(|known| known.1 == arity);
        let help = match defined.contains(&(&format!("${name}"), 0)) {
            true => Some(format!("unlike in jq, the parameter ${name} defines no function: write ${name}")),
            false => advice::for_function(name, arity)
                .or_else(|| nearest(name, known.map(|known| known.0)).map(|meant| format!("did you mean `{meant}`?"))),
        };
        self.fail(format!("Conductor's jq has no function {name}/{arity}"), span, help);
    }
}
