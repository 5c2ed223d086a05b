//! Programs that are refused for a habit from another tool, where the refusal alone would point the wrong way.

use crate::definition::Finding;
use crate::program::syntax::{self, Expression, Form, Span};
use crate::program::{replaced, spliced};

/// The finding as it is best shown, or `None` if it only follows from another.
pub fn reworded(finding: &Finding) -> Option<Finding> {
    let Some((text, [span])) = finding.snippet.as_deref().map(|(text, spans)| (text, &spans[..])) else {
        return Some(finding.clone());
    };
    let is_undefined = finding.message.ends_with("is not defined");
    let source = syntax::parse(text).ok().filter(|_| is_undefined);
    let mut calls = source.iter().flat_map(|source| source.body.descendants()).filter_map(environment_call);
    let help = match calls.find(|(call, name)| call == span || name == span) {
        Some((_, name)) if name == *span => return None,
        Some((call, name)) => Some(environment_help(text, &call, &text[name])),
        None => key_with_at_sign(text, span),
    };
    Some(Finding { help: help.or(finding.help.clone()), ..finding.clone() })
}

/// yq's `env(NAME)` or `strenv(NAME)`, and the name in it.
fn environment_call(part: &Expression) -> Option<(Span, Span)> {
    let [name] = part.arguments_of("env").or(part.arguments_of("strenv"))? else { return None };
    let is_name = match &name.form {
        Form::Call { arguments, .. } => arguments.is_empty(),
        form => matches!(form, Form::String(_)),
    };
    is_name.then(|| (part.span.clone(), name.span.clone()))
}

fn environment_help(text: &str, call: &Span, name: &str) -> String {
    let corrected = spliced(text, call, &format!("env.{name}"));
    match text[call.clone()].starts_with("env") {
        // In yq this one reads the text as a value.
        true => {
            format!("jq writes it `env.{name}`, which is always text (`fromjson` makes a number of it): {corrected}")
        }
        false => format!("jq writes it `env.{name}`: {corrected}"),
    }
}

/// `.@timestamp` or `{@timestamp}`, which jq takes for a format.
fn key_with_at_sign(text: &str, span: &Span) -> Option<String> {
    let key = text.get(span.clone()).filter(|key| key.starts_with('@'))?;
    let (before, after) = (text[..span.start].trim_end(), text[span.end..].trim_start());
    let is_member = |corrected: &Expression| {
        let is_this = |(key, _): &(Expression, _)| key.span.start == span.start;
        corrected.descendants().any(|part| matches!(&part.form, Form::Object(members) if members.iter().any(is_this)))
    };
    let quoted = format!("\"{key}\"");
    let corrected = syntax::parse(&replaced(text, span, &quoted)).ok().filter(|_| !after.starts_with('"'))?;
    let whole = if before.ends_with('.') { before.len() - 1..span.end } else { span.clone() };
    (before.ends_with('.') || is_member(&corrected.body)).then(|| {
        let dot = &text[whole.start..span.start];
        format!("a key that starts with `@` needs quotes: {}", spliced(text, &whole, &format!("{dot}{quoted}")))
    })
}
