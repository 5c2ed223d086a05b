//! Regular expressions: jq's patterns, with jackson-jq's own way of moving from match to match.

use std::ops::Range;
use std::rc::Rc;

use super::call::{Call, expect_text};
use super::evaluate::Outputs;
use super::{fatal, java};
use crate::program::{Groups, Pattern, Runtime};
use crate::value::{Array, Object, Result, Value, count_characters};

pub const ENDLESS_GSUB: &str = "gsub never ends in Conductor when its pattern matches empty text before the end";

/// A bad pattern is fatal, where a bad operand or flag can be caught.
pub fn compile(runtime: &Runtime, name: &str, pattern: &Value, flags: &Value) -> Result<Rc<Pattern>> {
    expect_text(name, "1st", pattern)?;
    runtime.pattern(&".".into(), flags)?;
    runtime.pattern(pattern, flags).map_err(|_| fatal("the regular expression is invalid"))
}

pub fn test(call: &Call, input: Value, outputs: &mut Outputs) -> Result<()> {
    let text = input.as_str().unwrap_or_default();
    call.operands(&input)?.iter().try_for_each(|operands| {
        Array::push(
            outputs,
            compile(call.evaluator.runtime, "test", &operands[0], &operands[1])?.is_match(&text)?.into(),
        )
    })
}

/// jackson-jq searches on from the end of each match, and stops on reaching the end of the text. It moves on after an
/// empty match only if that is where it had started, so it finds any other empty match twice.
fn search(pattern: &Pattern, text: &str) -> Result<Vec<(Range<usize>, Groups)>> {
    let (mut found, mut position) = (Vec::new(), 0);
    pattern.search(text, pattern.is_global(), true, |whole, groups| {
        if found.is_empty() || position < text.len() {
            let is_ahead = whole.start > position && whole.end < text.len() && pattern.is_global();
            position = if whole.is_empty() { text.ceil_char_boundary(whole.end + 1) } else { whole.end };
            found.extend(std::iter::repeat_n(
                (whole.clone(), groups.clone()),
                1 + usize::from(whole.is_empty() && is_ahead),
            ));
        }
        Ok(())
    })?;
    Ok(found)
}

pub fn matches(call: &Call, input: Value, outputs: &mut Outputs) -> Result<()> {
    let text = input.as_str().unwrap_or_default();
    let starts = Vec::from_iter(text.char_indices().map(|(start, _)| start));
    let describe = |range: Option<Range<usize>>, last: (&str, Value)| {
        let offset = range.as_ref().map_or(-1, |range| starts.partition_point(|&start| start < range.start) as i64);
        let part = range.map(|range| &text[range]);
        let length = count_characters(part.unwrap_or_default().as_bytes());
        let string = part.map_or(Value::Null, Value::from);
        Value::record([("offset", Value::Integer(offset)), ("length", length.into()), ("string", string), last])
    };
    for operands in call.operands(&input)? {
        let pattern = compile(call.evaluator.runtime, "match", &operands[0], &operands[1])?;
        for (whole, groups) in search(&pattern, &text)? {
            let groups = groups.into_iter().zip(&pattern.names).filter(|_| !whole.is_empty());
            let captures = groups.map(|(group, name)| describe(group, ("name", name.clone()))).collect();
            Array::push(outputs, describe(Some(whole), ("captures", captures)))?;
        }
    }
    Ok(())
}

/// Whether replacing every match in `text` would come upon the same empty one for ever.
pub fn is_endless(pattern: &Pattern, text: &str) -> Result<bool> {
    Ok(pattern.is_global()
        && search(pattern, text)?.iter().any(|(whole, _)| whole.is_empty() && whole.end < text.len()))
}

/// Gives every combination of the replacements.
pub fn substitute(call: &Call, input: Value, outputs: &mut Outputs) -> Result<()> {
    let (text, runtime) = (input.as_str().unwrap_or_default(), call.evaluator.runtime);
    for operands in call.evaluator.combinations(call.arguments.iter().step_by(2), &input)? {
        expect_text("sub", "3rd", &operands[1])?;
        let pattern = compile(runtime, "sub", &operands[0], &operands[1])?;
        if is_endless(&pattern, &text)? {
            return Err(fatal(ENDLESS_GSUB));
        }
        let (mut results, mut end) = (vec![String::new()], 0);
        for (whole, groups) in search(&pattern, &text)? {
            let named = pattern.names.iter().zip(groups).filter(|(name, _)| !name.is_null());
            let captures =
                named.map(|(name, group)| (name.clone(), group.map_or(Value::Null, |range| text[range].into())));
            let replacements = call.run(1, &Object::from_iter(captures).into())?;
            Array::reserve(outputs, results.len().saturating_mul(replacements.len()))?;
            let (gap, mut longer) = (&text[end..whole.start.max(end)], Vec::new());
            for result in results {
                for (mut result, replacement) in std::iter::repeat_n(result, replacements.len()).zip(&replacements) {
                    runtime.tick()?;
                    java::append(&mut result, &format!("{gap}{}", java::text(replacement)?))?;
                    longer.push(result);
                }
            }
            (results, end) = (longer, whole.end);
        }
        results.into_iter().try_for_each(|result| Array::push(outputs, (result + &text[end..]).into()))?;
    }
    Ok(())
}
