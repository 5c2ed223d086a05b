//! Mistakes that make nothing fail, each with the correction to try.

use super::Hint;
use super::mistakes::{PRECEDENCE, reads_exist, regroupings};
use super::trial::Trial;
use crate::program::syntax::{Expression, Form, Operator};
use crate::program::{Path, Segment, replaced};
use crate::stage::Mode;
use crate::value::{Kind, Value};

/// `.payload | .t > 30 and .topic == "a"`, where `.topic` is in the message and not in the payload.
pub fn pipe_hides_field(trial: &Trial, samples: &[Value]) -> Option<Hint> {
    let program = &trial.stage.engine.program().filter(|_| !trial.stage.watch.unseen().is_empty())?.source.body;
    let works = |corrected: &String| {
        reads_exist(corrected, samples) && samples.iter().all(|sample| trial.succeeds(corrected, sample))
    };
    let corrected = regroupings(program, &trial.stage.text).into_iter().find(works)?;
    Some(Hint::new("precedence", PRECEDENCE).with_program(&corrected))
}

/// `.payload |= .values[]`, which keeps the first value where one message per value was meant.
pub fn update_does_not_split(trial: &Trial, samples: &[Value]) -> Option<Hint> {
    let text = &trial.stage.text;
    let count = |program: &str, sample: &Value| trial.run(program, sample).map_or(0, |results| results.len());
    trial.stage.engine.program().filter(|_| trial.stage.mode == Mode::Split)?.source.body.steps().iter().find_map(
        |step| {
            let Form::Binary(place, Operator::Update, values) = &step.form else { return None };
            Path::of(place).ok().filter(|path| !path.segments.contains(&Segment::Each))?;
            let (place, values) = (&text[place.span.clone()], &text[values.span.clone()]);
            let corrected = replaced(text, &step.span, &format!("{place} = ({place} | {values})"));
            let splits = samples.iter().any(|sample| count(&corrected, sample) > count(text, sample));
            splits.then(|| {
                Hint::new("update", "`|=` keeps only the first of its values; `=` makes one message of each")
                    .with_program(&corrected)
            })
        },
    )
}

/// `.t > 30` where `.t` holds `"7"`. Any string is greater than any number, so the digits are never looked at.
pub fn compares_text_with_number(trial: &Trial, samples: &[Value]) -> Option<Hint> {
    let text = &trial.stage.text;
    let is_numeral = |value: &Value| value.as_bytes().is_some_and(|digits| Value::parse_number(&digits).is_some());
    let is_number = |value: &Value| value.kind() == Kind::Number;
    let always = |side: &Expression, holds: &dyn Fn(&Value) -> bool| {
        let run = |sample| trial.run(&text[side.span.clone()], sample).unwrap_or_default();
        samples.iter().map(run).all(|values| matches!(&values[..], [only] if holds(only)))
    };
    let program = &trial.stage.engine.program().filter(|_| trial.stage.mode == Mode::Filter)?.source.body;
    let sides = program.descendants().filter_map(|part| match &part.form {
        Form::Binary(left, Operator::Comparison(_), right) => Some([(left, right), (right, left)]),
        _ => None,
    });
    let (numeral, _) =
        sides.flatten().take(16).find(|(one, other)| always(one, &is_numeral) && always(other, &is_number))?;
    let written = &text[numeral.span.clone()];
    let number = numeral.literal().map_or(format!("({written} | tonumber)"), |_| written.trim_matches('"').into());
    let corrected = replaced(text, &numeral.span, &number);
    let advice = format!("{written} is a string, and is compared with a number by type alone");
    trial.differs(&corrected, samples).then(|| Hint::new("numeral", advice).with_program(&corrected))
}
