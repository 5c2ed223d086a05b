//! Mistakes that make a message fail, each with the correction to try.

use super::trial::Trial;
use super::{Hint, paths, types};
use crate::program::syntax::{self, Expression, Form, Operator, Span, Step};
use crate::program::{Path, reads_of, replaced};
use crate::stage::Mode;
use crate::value::{Arithmetic, Error, Kind, Value};

/// Builtins that want an array, and so are reached for by those who expect all messages at once.
const COMBINING: [&str; 13] = [
    "map",
    "add",
    "sort",
    "sort_by",
    "group_by",
    "unique",
    "unique_by",
    "min",
    "max",
    "min_by",
    "max_by",
    "first",
    "last",
];

fn is_combining(step: &Expression) -> bool {
    matches!(&step.form, Form::Call { name, .. } if COMBINING.contains(&name.as_str()))
}

/// `.[]`, a slice of `.`, or `map`.
fn takes_input_for_array(part: &Expression) -> bool {
    match &part.form {
        Form::Access { target, step: Step::Iterate | Step::Slice(..), .. } => matches!(target.form, Form::Identity),
        _ => part.arguments_of("map").is_some(),
    }
}

/// Why the stage fails on `input`, if it does and that can be told.
pub fn explain(trial: &Trial, input: &Value) -> Option<Hint> {
    let (stage, text) = (trial.stage, trial.stage.text.as_str());
    let program = &stage.engine.program().filter(|_| !trial.succeeds(text, input))?.source.body;
    let outcome = trial.run(text, input);
    let offer = |kind: &str, advice: &str, corrected: String| {
        trial.succeeds(&corrected, input).then(|| Hint::new(kind, advice).with_program(&corrected))
    };
    let samples = std::slice::from_ref(input);

    let in_filter =
        || filter_mistakes(program, text).into_iter().find_map(|(advice, corrected)| offer(advice, advice, corrected));
    let wrong_path = || {
        paths::for_program(stage, samples)
            .filter(|(_, corrected)| trial.differs(corrected, samples))
            .map(|(hint, _)| hint)
    };
    let holds_json = || {
        offer(
            "fromjson",
            "that string holds JSON, which `fromjson` reads",
            with_fromjson(program, text, outcome.as_ref().err()?)?,
        )
    };
    let at_failure = || {
        let corrections = slips_at(program, text, outcome.as_ref().err()?.site()?);
        corrections.into_iter().find_map(|(advice, corrected)| offer(advice, advice, corrected))
    };
    let hyphen =
        || offer("hyphen", "a key with a hyphen needs quotes, or it is a subtraction", with_quoted_key(program, text)?);
    let precedence = || {
        regroupings(program, text)
            .into_iter()
            .filter(|corrected| reads_exist(corrected, samples))
            .find_map(|corrected| offer("precedence", PRECEDENCE, corrected))
    };
    let combining = || {
        let wants_array = is_combining(&program.steps()[0]) || program.descendants().any(takes_input_for_array);
        let helps = outcome.is_err()
            && wants_array
            && input.kind() != Kind::Array
            && trial.succeeds(text, &vec![input.clone()].into());
        helps.then(|| {
            Hint::new(
                "combine",
                "the program sees one message at a time: -s makes all of them one array, and --batch N each N",
            )
        })
    };
    (stage.mode == Mode::Filter)
        .then(in_filter)
        .flatten()
        .or_else(holds_json)
        .or_else(hyphen)
        .or_else(wrong_path)
        .or_else(at_failure)
        .or_else(precedence)
        .or_else(combining)
        .or_else(|| match &outcome {
            Ok(results) => wrong_results(trial, program, input, results),
            Err(error) => types::explain(trial, program, input, error),
        })
}

/// What may have been meant by the part of the program that failed.
fn slips_at(program: &Expression, text: &str, site: Span) -> Vec<(&'static str, String)> {
    let (mut found, written) = (Vec::new(), &text[site.clone()]);
    if let Some(target) = written.strip_suffix(".length") {
        let call = if target.is_empty() { "length".into() } else { format!("({target} | length)") };
        found.push(("`length` is a function, not a field", replaced(text, &site, &call)));
    }
    if ["strftime", "strflocaltime", "gmtime", "localtime"].iter().any(|name| written.starts_with(name)) {
        let corrected = replaced(text, &site, &format!("fromdate | {written}"));
        found.push(("a time in text must first be read, with `fromdate` or `strptime`", corrected));
    }

    let iterates = |part: &Expression| matches!(part.form, Form::Access { step: Step::Iterate, .. });
    for steps in program.descendants().map(Expression::steps) {
        if let Some(failed) = steps.iter().position(|step| step.span == site && is_combining(step))
            && let Some(first) = steps[..failed].iter().rfind(|step| step.descendants().any(iterates))
        {
            let values = first.span.start..steps[failed - 1].span.end;
            let corrected = replaced(text, &values, &format!("[{}]", &text[values.clone()]));
            found.push(("`[]` gives the values one by one: gather them in an array first", corrected));
        }
    }
    found
}

fn filter_mistakes(program: &Expression, text: &str) -> Vec<(&'static str, String)> {
    let mut found = Vec::new();
    let (steps, condition) =
        (program.steps(), |step: &Expression| Some(&text[step.arguments_of("select")?.first()?.span.clone()]));
    let selects = steps.iter().rev().take_while(|step| condition(step).is_some()).count();
    if let [first, ..] = &steps[steps.len() - selects..] {
        let conditions = steps[steps.len() - selects..].iter().filter_map(condition);
        let joined = Vec::from_iter(
            conditions.map(|condition| if selects > 1 { format!("({condition})") } else { condition.into() }),
        )
        .join(" and ");
        found.push((
            "filter does the selecting itself: give it the condition, without `select`",
            replaced(text, &(first.span.start..program.span.end), &joined),
        ));
    }
    for part in program.descendants() {
        if let Form::Binary(left, Operator::Assign, right) = &part.form {
            found.push(("`=` assigns, and `==` compares", replaced(text, &(left.span.end..right.span.start), " == ")));
        }
    }
    found
}

pub const PRECEDENCE: &str =
    "`|` binds more loosely than comparisons, `and` and `or`, so all that follows it sees only its left side";

/// The program with parentheses around a `|` and its nearest operands, in each way that might be meant.
pub fn regroupings(program: &Expression, text: &str) -> Vec<String> {
    fn leftmost(expression: &Expression) -> &Expression {
        if let Form::Binary(left, ..) = &expression.form { leftmost(left) } else { expression }
    }
    fn rightmost(expression: &Expression) -> &Expression {
        if let Form::Binary(.., right) = &expression.form { rightmost(right) } else { expression }
    }
    let is_operation = |step: &Expression| matches!(step.form, Form::Binary(..));
    let mut found = Vec::new();
    for steps in program.descendants().filter(|part| part.steps().len() > 1).map(Expression::steps).take(8) {
        for (first, last) in (1..steps.len().min(8)).flat_map(|last| (0..last).map(move |first| (first, last))) {
            if is_operation(&steps[first]) || is_operation(&steps[last]) {
                let span = rightmost(&steps[first]).span.start..leftmost(&steps[last]).span.end;
                found.push(replaced(text, &span, &format!("({})", &text[span.clone()])));
            }
        }
    }
    found
}

/// Whether some sample has each path that the program in `text` reads.
pub fn reads_exist(text: &str, samples: &[Value]) -> bool {
    syntax::parse(text)
        .is_ok_and(|source| reads_of(&source.body).iter().all(|path| paths::exists(&path.segments, samples)))
}

/// The program with `fromjson` put in, if it failed on a string that holds an array or an object.
fn with_fromjson(program: &Expression, text: &str, error: &Error) -> Option<String> {
    Value::parse(&error.subject()?.as_bytes()?).ok().filter(Value::is_container)?;
    let target_of =
        |part: &Expression| if let Form::Access { target, .. } = &part.form { Some(target.span.clone()) } else { None };
    let failed = program.descendants().filter(|part| Some(&part.span) == error.site().as_ref()).last()?;
    let Some(target) = target_of(failed).filter(|target| text[target.clone()].len() > 1) else {
        return Some(replaced(text, &failed.span, &format!("fromjson | {}", &text[failed.span.clone()])));
    };
    let mut same = Vec::from_iter(
        program.descendants().filter_map(target_of).filter(|other| text[other.clone()] == text[target.clone()]),
    );
    same.sort_by_key(|span| span.start);
    Some(same.iter().rfold(text.into(), |corrected: String, span| {
        replaced(&corrected, span, &format!("({} | fromjson)", &text[target.clone()]))
    }))
}

/// `.content-type` as `."content-type"`.
fn with_quoted_key(program: &Expression, text: &str) -> Option<String> {
    program.descendants().find_map(|part| {
        let Form::Binary(left, Operator::Arithmetic(Arithmetic::Subtract), right) = &part.form else { return None };
        let (Form::Access { step: Step::Index(key), .. }, Form::Call { .. }) = (&left.form, &right.form) else {
            return None;
        };
        let span = key.span.start..right.span.end;
        (left.span.end + 1 == right.span.start)
            .then(|| replaced(text, &span, &format!(".\"{}\"", text[span.clone()].trim_start_matches('.'))))
    })
}

/// For a program that ran, but whose results its mode does not take.
fn wrong_results(trial: &Trial, program: &Expression, input: &Value, results: &[Value]) -> Option<Hint> {
    let text = trial.stage.text.trim();
    let hint = |advice: &str| Hint::new("results", advice);
    let offer = |advice: &str, corrected: String| {
        trial.succeeds(&corrected, input).then(|| hint(advice).with_program(&corrected))
    };
    // A field that is null here may be text or a boolean in the next message, and this suits them all.
    let if_set = || match Path::of(program) {
        Ok(_) => format!("{text} != null and {text} != false"),
        Err(_) => format!("({text}) | . != null and . != false"),
    };
    match (trial.stage.mode, results) {
        (Mode::Filter, [only]) if matches!(only.kind(), Kind::Null | Kind::String | Kind::Object) => {
            offer("filter takes only true or false; to keep the messages in which the value is set, say so", if_set())
        }
        (Mode::Filter, [_]) => Some(hint("compare the value with something; to write it instead, use transform")),
        (Mode::Filter, _) => offer("make one answer of them, with `any` or `all`", format!("any({text}; .)")),
        (_, []) => Some(hint("to drop such messages, run the same program with split")),
        _ => {
            let advice = "to write each value, run the same program with split; to keep them together, make an array";
            offer(advice, format!("[{text}]"))
        }
    }
}
