//! Names that resolve to nothing, and what was probably meant.

use super::Resolver;
use super::scope::{Namespace, Scope};
use crate::program::syntax::{Expression, Problem, Span};
use crate::program::{builtins, nearest, prelude, spliced};

/// Names from other languages and from older jq, with what does their job.
const FOREIGN: [(&str, &str); 18] = [
    ("len", "length"),
    ("size", "length"),
    ("count", "length"),
    ("sum", "add"),
    ("avg", "(add / length)"),
    ("average", "(add / length)"),
    ("filter", "select"),
    ("where", "select"),
    ("replace", "gsub"),
    ("lower", "ascii_downcase"),
    ("tolower", "ascii_downcase"),
    ("lowercase", "ascii_downcase"),
    ("upper", "ascii_upcase"),
    ("toupper", "ascii_upcase"),
    ("uppercase", "ascii_upcase"),
    ("distinct", "unique"),
    ("leaf_paths", "paths(scalars)"),
    ("recurse_down", "recurse"),
];

impl Resolver<'_> {
    pub(super) fn unknown_function(&self, name: &str, arguments: &[Expression], span: &Span, scope: &Scope) -> Problem {
        let problem = Problem::new(format!("{name}/{} is not defined", arguments.len()), span.clone());
        let text = scope.module().map_or(self.text, |module| &module.text);
        let defined = scope.entries().filter_map(|entry| match entry {
            (Namespace::Function { arity }, name, _) => Some((name, arity)),
            _ => None,
        });
        let is_offered = |name: &str| !self.options.lacks(name) && self.options.refusal(name, span).is_none();
        let known =
            Vec::from_iter(defined.chain(prelude::public_names().filter(|(name, _)| is_offered(name))).chain([
                ("true", 0),
                ("false", 0),
                ("null", 0),
            ]));
        let mut arities = Vec::from_iter(known.iter().filter(|(known, _)| *known == name).map(|(_, arity)| *arity));
        arities.sort_unstable();
        arities.dedup();

        let listed = Vec::from_iter(arguments.iter().flat_map(Expression::list));
        if arities.contains(&listed.len()) {
            let call = format!(
                "{name}({})",
                Vec::from_iter(listed.iter().map(|argument| &text[argument.span.clone()])).join("; ")
            );
            return problem
                .with_help(format!("arguments are separated by `;`, not `,`: {}", spliced(text, span, &call)));
        }
        let name_span = span.start..span.start + name.len();
        let by_key = format!("{name}_by");
        if known.contains(&(&by_key, arguments.len())) {
            return problem.with_help(format!("for a key, use `{by_key}`: {}", spliced(text, &name_span, &by_key)));
        }
        if let ([0], [only]) = (&arities[..], arguments) {
            let piped = format!("({} | {name})", &text[only.span.clone()]);
            return problem.with_help(format!(
                "`{name}` works on its input, so pipe the value in: {}",
                spliced(text, span, &piped)
            ));
        }
        if !arities.is_empty() {
            let counts = Vec::from_iter(arities.iter().map(usize::to_string)).join(" or ");
            return problem
                .with_help(format!("`{name}` takes {counts} argument{}", if counts == "1" { "" } else { "s" }));
        }
        if let Some(field) = hyphenated_field(text, &name_span) {
            let quoted = format!(".\"{}\"", &text[field.start + 1..field.end]);
            return problem.with_help(format!("a key with a hyphen needs quotes: {}", spliced(text, &field, &quoted)));
        }
        let foreign = FOREIGN.iter().find(|(foreign, _)| foreign.eq_ignore_ascii_case(name)).map(|(_, ours)| *ours);
        match foreign.filter(|ours| is_offered(ours)).or_else(|| nearest(name, known.iter().map(|(name, _)| *name))) {
            Some(meant) => problem.with_help(format!("did you mean `{meant}`? {}", spliced(text, &name_span, meant))),
            None if arguments.is_empty() => {
                problem.with_help(format!("a field is written `.{name}`, and a string `\"{name}\"`"))
            }
            None => problem,
        }
    }

    pub(super) fn unknown_variable(&self, name: &str, span: &Span, scope: &Scope) -> Problem {
        let bound = scope.entries().filter(|entry| entry.0 == Namespace::Variable).map(|entry| entry.1);
        let given = self.options.variables.iter().map(|(name, _)| name.as_str());
        Problem::new(format!("${name} is not defined"), span.clone()).with_help(
            match nearest(name, bound.chain(given)) {
                Some(meant) => format!("did you mean `${meant}`?"),
                None => format!("pass it with `--arg {name} VALUE`, or read the environment with `$ENV.{name}`"),
            },
        )
    }
}

pub(super) fn format(name: &str, span: &Span) -> Problem {
    let formats = Vec::from_iter(builtins::all().map(|builtin| builtin.name).filter(|name| name.starts_with('@')));
    Problem::new(format!("{name} is not a valid format"), span.clone())
        .with_help(format!("the formats are {}", formats.join(", ")))
}

/// The whole of `.content-type`, given the span of a word after a hyphen in it.
fn hyphenated_field(text: &str, word: &Span) -> Option<Span> {
    let in_key = |character: char| character.is_ascii_alphanumeric() || matches!(character, '_' | '-');
    let before = text[..word.start].strip_suffix('-')?.trim_end_matches(in_key).strip_suffix('.')?;
    Some(before.len()..text.len() - text[word.end..].trim_start_matches(in_key).len())
}
