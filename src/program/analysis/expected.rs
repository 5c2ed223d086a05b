//! The paths that a program counts on finding in its message, as far as its text shows.
//!
//! A read that the program guards (`.a?`, `.a // 0`, `.a == null`, `if .a`) is left out: its author
//! knows that the field may be absent.

use super::path::{Path, Segment};
use crate::program::syntax::{Expression, Form, Operator, Step};

/// Builtins that run their argument on each element of their input.
const PER_ELEMENT: [&str; 9] =
    ["map", "map_values", "sort_by", "group_by", "unique_by", "min_by", "max_by", "any", "all"];
/// Builtins that run their arguments on their input.
const ON_INPUT: [&str; 9] = ["select", "first", "last", "limit", "add", "isempty", "pick", "IN", "range"];

pub fn reads_of(program: &Expression) -> Vec<Path> {
    let mut reads = Reads::default();
    reads.follow(program, Some(Path::default()));
    let Reads { mut found, guarded } = reads;
    found.retain(|path| guarded.iter().all(|guard| !path.segments.starts_with(&guard.segments)));
    found
}

#[derive(Default)]
struct Reads {
    found: Vec<Path>,
    guarded: Vec<Path>,
}

impl Reads {
    /// Takes the path of the input of `expression`, if that is known, and returns that of its output.
    fn follow(&mut self, expression: &Expression, input: Option<Path>) -> Option<Path> {
        let input = input?;
        match &expression.form {
            Form::Identity => return Some(input),
            Form::Group(inner) | Form::Define { body: inner, .. } => return self.follow(inner, Some(input)),
            Form::Pipe(steps) => return steps.iter().try_fold(input, |input, step| self.follow(step, Some(input))),
            Form::Access { target, step, optional } => {
                let path =
                    self.follow(target, Some(input))?.with(Segment::of(step)?, target.span.end..expression.span.end);
                let is_guard = *optional && !matches!(step, Step::Iterate);
                self.record(path.clone(), is_guard);
                return Some(path);
            }
            Form::Bind { binding, body } => {
                self.follow(&binding.source, Some(input.clone()));
                return self.follow(body, Some(input));
            }
            Form::Call { name, arguments } => return self.call(name, arguments, input),
            Form::Reduce { binding, .. } | Form::Foreach { binding, .. } => {
                drop(self.follow(&binding.source, Some(input)))
            }
            Form::Binary(left, operator, right) => self.binary(left, *operator, right, input),
            Form::Object(members) => {
                for (key, value) in members {
                    match (&key.form, value) {
                        (Form::String(name), None) => {
                            self.record(input.clone().with(Segment::Key(name.clone()), key.span.clone()), false)
                        }
                        _ => {
                            [key].into_iter().chain(value).for_each(|part| drop(self.follow(part, Some(input.clone()))))
                        }
                    }
                }
            }
            Form::If { condition, .. } => {
                self.guard(condition, input.clone());
                self.children(expression, input);
            }
            Form::Array(_) | Form::Comma(_) | Form::Negate(_) | Form::Interpolation { .. } => {
                self.children(expression, input)
            }
            _ => {}
        }
        None
    }

    fn children(&mut self, expression: &Expression, input: Path) {
        expression.children().into_iter().for_each(|child| drop(self.follow(child, Some(input.clone()))));
    }

    fn record(&mut self, path: Path, is_guard: bool) {
        if is_guard {
            return self.guarded.push(path);
        }
        // `.a.b` says all that `.a` did.
        self.found.pop_if(|shorter| path.spans.starts_with(&shorter.spans));
        self.found.push(path);
    }

    fn guard(&mut self, expression: &Expression, input: Path) {
        let path = self.follow(expression, Some(input.clone()));
        self.guarded.extend(path.filter(|path| path.segments.len() > input.segments.len()));
    }

    fn call(&mut self, name: &str, arguments: &[Expression], input: Path) -> Option<Path> {
        match arguments {
            [key] if name == "has" => {
                self.guarded.extend(key.literal()?.as_str().map(|name| input.with(Segment::Key(name.into()), 0..0)))
            }
            [each] if PER_ELEMENT.contains(&name) => drop(self.follow(each, Some(input.with(Segment::Each, 0..0)))),
            [source, condition] if matches!(name, "any" | "all") => {
                let element = self.follow(source, Some(input));
                self.follow(condition, element);
            }
            _ if ON_INPUT.contains(&name) => {
                arguments.iter().for_each(|argument| drop(self.follow(argument, Some(input.clone()))));
                return (name == "select").then_some(input);
            }
            _ => {}
        }
        None
    }

    fn binary(&mut self, left: &Expression, operator: Operator, right: &Expression, input: Path) {
        let is_null = |side: &Expression| side.literal().is_some_and(|value| value.is_null());
        match operator {
            Operator::Update => {
                let place = self.follow(left, Some(input));
                self.follow(right, place);
            }
            _ if operator.is_assignment() => drop(self.follow(right, Some(input))),
            _ if operator == Operator::Alternative || is_null(left) || is_null(right) => {
                self.guard(left, input.clone());
                self.guard(right, input);
            }
            _ => [left, right].into_iter().for_each(|side| drop(self.follow(side, Some(input.clone())))),
        }
    }
}
