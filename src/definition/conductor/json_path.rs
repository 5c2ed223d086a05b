//! The part of JsonPath that placeholders use: names, indexes, slices, `*`, `..` and `length()`.

use crate::stage::Segment;
use crate::value::{Kind, Value, descend};

enum Step {
    Select(Segment),
    /// `..`: a value and all inside it.
    Descend,
    Length,
}

enum Unparsed {
    /// Conductor's own look-up would fail, which gives null.
    Invalid,
    NotEmulated(&'static str),
}

/// A failed look-up is null. An error says that `path` uses something that is not emulated.
pub fn look_up(path: &str, root: &Value) -> Result<Value, String> {
    let steps = match parse(path) {
        Ok(steps) => steps,
        Err(Unparsed::Invalid) => return Ok(Value::Null),
        Err(Unparsed::NotEmulated(what)) => return Err(format!("JsonPath {what} are not emulated: ${{{path}}}")),
    };
    let (mut values, mut is_list) = (vec![root.clone()], false);
    for step in steps {
        if values.is_empty() && !is_list {
            break;
        }
        is_list |= matches!(step, Step::Descend | Step::Select(Segment::Each | Segment::Slice(..)));
        values = values.iter().fold(Vec::new(), |mut found, value| {
            apply(&step, value, &mut found);
            found
        });
    }
    Ok(if is_list { values.into() } else { values.pop().unwrap_or_default() })
}

fn apply(step: &Step, value: &Value, found: &mut Vec<Value>) {
    match step {
        Step::Length => found.extend(value.count().map(Value::from)),
        Step::Descend => {
            found.push(value.clone());
            value.children().into_iter().flatten().for_each(|child| descend(|| apply(step, &child, found)));
        }
        Step::Select(Segment::Each) => found.extend(value.children().into_iter().flatten()),
        Step::Select(slice @ Segment::Slice(..)) if value.kind() == Kind::Array => {
            found.extend(value.index(&slice.to_key()).ok().and_then(|part| part.elements()).into_iter().flatten());
        }
        Step::Select(segment) => found.extend(segment.child_of(value)),
    }
}

fn parse(path: &str) -> Result<Vec<Step>, Unparsed> {
    let dotted = path.strip_prefix('$').map_or_else(|| format!(".{path}"), String::from);
    let (mut rest, mut steps) = (dotted.as_str(), Vec::new());
    while !rest.is_empty() {
        if rest.starts_with("..") {
            steps.push(Step::Descend);
            rest = &rest[1..];
        }
        let step;
        (step, rest) = match rest.strip_prefix(".[").or(rest.strip_prefix('[')) {
            Some(inside) => bracket(inside.trim_start())?,
            None => name(rest.strip_prefix('.').ok_or(Unparsed::Invalid)?)?,
        };
        steps.push(step);
    }
    Ok(steps)
}

fn name(text: &str) -> Result<(Step, &str), Unparsed> {
    let (name, rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
    let step = match name {
        "*" => Step::Select(Segment::Each),
        "length()" | "size()" => Step::Length,
        _ if name.contains('(') => return Err(Unparsed::NotEmulated("functions other than length()")),
        _ if name.is_empty() || name.contains(' ') => return Err(Unparsed::Invalid),
        _ => Step::Select(Segment::Key(name.into())),
    };
    Ok((step, rest))
}

fn bracket(text: &str) -> Result<(Step, &str), Unparsed> {
    let (segment, rest) = if let Some(quote) = text.chars().next().filter(|first| matches!(first, '\'' | '"')) {
        let (key, rest) = text[1..].split_once(quote).ok_or(Unparsed::Invalid)?;
        (Segment::Key(key.into()), rest)
    } else if text.starts_with('?') {
        return Err(Unparsed::NotEmulated("filters"));
    } else {
        let (inside, rest) = text.split_at(text.find([']', ',']).ok_or(Unparsed::Invalid)?);
        let index = |text: &str| text.trim().parse().map_err(|_| Unparsed::Invalid);
        let bound = |text: &str| (!text.trim().is_empty()).then(|| index(text)).transpose();
        match inside.split_once(':') {
            Some((start, end)) => (Segment::Slice(bound(start)?, bound(end)?), rest),
            None if inside.trim() == "*" => (Segment::Each, rest),
            None => (Segment::Index(index(inside)?), rest),
        }
    };
    match rest.trim_start().split_at_checked(1) {
        Some(("]", rest)) => Ok((Step::Select(segment), rest)),
        Some((",", _)) => Err(Unparsed::NotEmulated("lists of keys or indexes")),
        _ => Err(Unparsed::Invalid),
    }
}
