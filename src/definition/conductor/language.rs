//! What Conductor's engine, jackson-jq 0.0.13, lacks of jq.

use crate::program::syntax::{self, Expression, Form, Problem, Step};
use crate::program::{Options, Program};

const BUILTINS: &str = "add all any arrays ascii_downcase ascii_upcase atan booleans capture combinations contains cos del empty \
    endswith error explode first flatten floor from_entries fromjson group group_by gsub has implode in index indices infinite inside \
    isinfinite isnan iterables join keys keys_unsorted last leaf_paths length limit log2 ltrimstr map map_values match max max_by min \
    min_by nan not nth nulls numbers objects paths pow range recurse recurse_down reverse rindex rtrimstr scalars scan select sin sort \
    sort_by split splits sqrt startswith strings sub test to_entries tojson tonumber tostring transpose type unique unique_by until \
    utf8bytelength values walk while with_entries true false null";
const FORMATS: [&str; 8] = ["base64", "csv", "html", "json", "sh", "text", "tsv", "uri"];
/// Those of its builtins that jq 1.8 no longer has.
const OLDER_BUILTINS: [&str; 3] =
    ["def leaf_paths: paths(scalars);", "def recurse_down: recurse;", "def group: group_by(.);"];

pub fn compile(text: &str, options: &Options) -> Result<Program, Vec<Problem>> {
    let source = syntax::parse(text).map_err(|problem| vec![problem])?;
    let mut problems = Vec::from_iter(source.imports.iter().map(|import| lacks("modules", &import.span)));
    problems.extend(source.body.descendants().filter_map(missing_syntax));
    for (name, arity, span) in source.body.builtin_calls() {
        if name == "debug_scope" {
            problems.push(Problem::new("Conductor's `debug_scope` is not emulated", span.clone()));
        } else if !BUILTINS.split_ascii_whitespace().any(|known| known == name)
            || matches!((name, arity), ("error", 0) | ("add", 1))
        {
            let problem = lacks(&format!("function {name}/{arity}"), span);
            problems
                .push(Problem { help: workaround(name).map(|workaround| format!("write {workaround}")), ..problem });
        }
    }
    let extra_definitions = OLDER_BUILTINS.iter().filter_map(|text| syntax::parse_definition(text).ok()).collect();
    match Program::compile(text, &Options { extra_definitions, ..options.clone() }) {
        Ok(program) if problems.is_empty() => return Ok(program),
        Ok(_) => {}
        Err(unknown) => {
            // Where both refuse one call, ours has the better help: it knows slips of the pen.
            problems.retain(|problem| {
                unknown.iter().all(|other| other.spans != problem.spans) || problem.message.contains("emulated")
            });
            problems.extend(unknown);
        }
    }
    problems.sort_by_key(|problem| problem.spans[0].start);
    Err(problems)
}

fn lacks(what: &str, span: &syntax::Span) -> Problem {
    Problem::new(format!("Conductor's jq has no {what}"), span.clone())
}

fn workaround(name: &str) -> Option<&'static str> {
    Some(match name {
        "round" => "(. + 0.5 | floor)",
        "ceil" => "(0 - (0 - . | floor))",
        "abs" => "(if . < 0 then 0 - . else . end)",
        "error" => "error(.)",
        "trim" => r#"gsub("^\\s+|\\s+$"; "")"#,
        _ => return None,
    })
}

fn missing_syntax(expression: &Expression) -> Option<Problem> {
    let span = &expression.span;
    match &expression.form {
        Form::If { otherwise: None, .. } => {
            Some(lacks("`if` without `else`", span).with_help("add `else .` before `end`"))
        }
        Form::Label { .. } | Form::Break(_) => Some(lacks("`label` or `break $name`", span)),
        Form::Variable(name) if name == "ENV" => Some(lacks("`$ENV`", span)),
        Form::Bind { binding, .. } | Form::Reduce { binding, .. } | Form::Foreach { binding, .. }
            if binding.patterns.len() > 1 =>
        {
            Some(lacks("`?//`", span))
        }
        Form::Format(name) | Form::Interpolation { format: Some(name), .. } if !FORMATS.contains(&name.as_str()) => {
            Some(lacks(&format!("format @{name}"), span))
        }
        Form::Binary(target, operator, _) if operator.is_assignment() => {
            let select = target.descendants().find(|part| part.arguments_of("select").is_some())?;
            Some(
                lacks("`select` on the left of an assignment", &select.span)
                    .with_help("use map(if ... then ... else . end)"),
            )
        }
        Form::Object(members) => {
            let iterates_group = |value: &&Expression| matches!(&value.form, Form::Access { target, step: Step::Iterate, .. } if matches!(target.form, Form::Group(_)));
            let value = members.iter().filter_map(|(_, value)| value.as_ref()).find(iterates_group)?;
            Some(lacks("`(...)[]` as the value of a key", &value.span).with_help("write (... | .[])"))
        }
        _ => None,
    }
}
