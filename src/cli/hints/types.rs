//! A value of a type that the program cannot take, as when a field's type varies between messages.

use super::Hint;
use super::trial::Trial;
use crate::program::replaced;
use crate::program::syntax::{Expression, Form, Operator, Span, Step};
use crate::stage::Mode;
use crate::value::{Arithmetic, Cause, Error, Kind, Value};

/// A value to try in an operand's place, to find out which type is needed there.
#[derive(Clone, Copy)]
struct Specimen {
    kind: Kind,
    text: &'static str,
    description: &'static str,
    default: &'static str,
}

const SPECIMENS: [Specimen; 4] = [
    Specimen { kind: Kind::Number, text: "1", description: "a number", default: "0" },
    Specimen { kind: Kind::String, text: "\"1\"", description: "text", default: "\"\"" },
    Specimen { kind: Kind::Array, text: "[]", description: "an array", default: "[]" },
    Specimen { kind: Kind::Object, text: "{}", description: "an object", default: "{}" },
];

/// The part of a program that failed on a message.
struct Failed<'a> {
    trial: &'a Trial<'a>,
    input: &'a Value,
    part: &'a Expression,
}

/// Where a part gets a value from: an expression in it or, for a builtin, its input.
#[derive(Clone, Copy)]
enum Operand<'a> {
    Written(&'a Expression),
    Input,
}

pub fn explain(trial: &Trial, program: &Expression, input: &Value, error: &Error) -> Option<Hint> {
    let Cause::Described(wording, values) = error.cause() else { return None };
    let site = error.site()?;
    let failed = Failed { trial, input, part: program.descendants().filter(|part| part.span == site).last()? };
    match Vec::from_iter(values.iter().map(Value::kind))[..] {
        [Kind::Null] if matches!(failed.part.form, Form::Access { step: Step::Iterate, .. }) => {
            let advice = "if the value may be absent, iterate with `[]?`, or give it a default with `// []`";
            failed.offer(advice, &format!("{}?", failed.written(&site)))
        }
        [Kind::Array, Kind::String | Kind::Number] if wording.contains("containment") => {
            let advice = "to look for one element, write `any(. == VALUE)`";
            Some(Hint::new(advice, advice))
        }
        [Kind::Object, Kind::Number] if let Some(hint) = failed.with_key_as_text() => Some(hint),
        _ if error.subject()?.is_null() || values.iter().any(Value::is_null) => failed.with_default(),
        _ => failed.converted().or_else(|| failed.iterated(error)).or_else(|| failed.selected(error)),
    }
}

impl Failed<'_> {
    fn written(&self, span: &Span) -> &str {
        &self.trial.stage.text[span.clone()]
    }

    fn operands(&self) -> Vec<Operand<'_>> {
        let sides = match &self.part.form {
            Form::Binary(left, _, right) => vec![left, right],
            Form::Access { target, .. } if !matches!(target.form, Form::Identity) => vec![target],
            Form::Negate(inner) => vec![inner],
            _ => return vec![Operand::Input],
        };
        let is_fixed = |side: &Expression| side.literal().is_some() || matches!(side.form, Form::Interpolation { .. });
        sides.into_iter().filter(|side| !is_fixed(side)).map(|side| Operand::Written(side)).collect()
    }

    /// The part, with `suffix` after an operand.
    fn with(&self, operand: Operand, suffix: &str) -> String {
        let (whole, start) = (self.written(&self.part.span), self.part.span.start);
        let Operand::Written(Expression { span, form }) = operand else {
            return format!("({} | {whole})", format!(". {suffix}").trim_start_matches(". | "));
        };
        let changed = match self.written(span) {
            written if matches!(form, Form::Binary(..)) => format!("(({written}) {suffix})"),
            written => format!("({written} {suffix})"),
        };
        replaced(whole, &(span.start - start..span.end - start), &changed)
    }

    fn program_with(&self, part: &str) -> String {
        replaced(&self.trial.stage.text, &self.part.span, part)
    }

    fn offer(&self, advice: &str, part: &str) -> Option<Hint> {
        let corrected = self.program_with(part);
        self.trial.succeeds(&corrected, self.input).then(|| Hint::new(advice, advice).with_program(&corrected))
    }

    /// Whether the part gets through with the specimen as this operand.
    fn takes(&self, operand: Operand, specimen: Specimen) -> bool {
        let part = self.with(operand, &format!("| {}", specimen.text));
        let changed = self.part.span.start..self.part.span.start + part.len();
        let is_elsewhere =
            |error: Error| error.site().is_some_and(|site| site.start < changed.start || site.end > changed.end);
        self.trial.run(&self.program_with(&part), self.input).map_or_else(is_elsewhere, |_| true)
    }

    /// Each operand that the part would get through with, if only it were of that type.
    fn needs(&self) -> impl Iterator<Item = (Operand<'_>, Specimen)> {
        let pairs = SPECIMENS
            .into_iter()
            .flat_map(|specimen| self.operands().into_iter().map(move |operand| (operand, specimen)));
        pairs.filter(|&(operand, specimen)| self.takes(operand, specimen))
    }

    /// Of two values from the data, there is no telling whether adding or joining was meant.
    fn is_ambiguous_sum(&self) -> bool {
        matches!(self.part.form, Form::Binary(_, Operator::Arithmetic(Arithmetic::Add), _)) && self.operands().len() > 1
    }

    fn with_default(&self) -> Option<Hint> {
        let advice = "the value is null, which is what an absent field gives; `//` supplies a default";
        self.needs()
            .find_map(|(operand, needed)| self.offer(advice, &self.with(operand, &format!("// {}", needed.default))))
    }

    /// Both conversions leave a value of the right type alone, so they suit the other messages too.
    fn converted(&self) -> Option<Hint> {
        let operands = self.operands();
        let as_number = |&operand: &Operand| {
            self.offer("that number is written as text, which `tonumber` reads", &self.with(operand, "| tonumber"))
        };
        let as_text = |&operand: &Operand| {
            let part = self.with(operand, "| (scalars // error) | tostring");
            self.trial.succeeds(&self.program_with(&part), self.input).then_some(())?;
            self.offer("this needs text, which `tostring` makes of any value", &self.with(operand, "| tostring"))
        };
        operands
            .iter()
            .find_map(as_number)
            .or_else(|| operands.iter().filter(|_| !self.is_ambiguous_sum()).find_map(as_text))
    }

    /// `INDEX($users[]; .id)[.user]`, where the ids are numbers.
    fn with_key_as_text(&self) -> Option<Hint> {
        let Form::Access { step: Step::Index(key), .. } = &self.part.form else { return None };
        let (whole, end) = (self.written(&self.part.span), key.span.end.checked_sub(self.part.span.start)?);
        let advice = "the keys of an object are text, which `tostring` makes of a number";
        key.literal().is_none().then(|| self.offer(advice, &replaced(whole, &(end..end), " | tostring")))?
    }

    /// `.items.name`, where no message has an object at `.items`.
    fn iterated(&self, error: &Error) -> Option<Hint> {
        let Form::Access { target, step: Step::Index(_), .. } = &self.part.form else { return None };
        error
            .subject()
            .filter(|subject| subject.kind() == Kind::Array && !self.trial.stage.watch.unseen().is_empty())?;
        let before = Some(self.written(&target.span)).filter(|before| !before.is_empty()).unwrap_or(".");
        let key = self.written(&(target.span.end..self.part.span.end));
        let advice = "that is an array: put `[]` before the key for every element, or `[0]` for the first";
        [format!("{before}[]{key}"), format!("[{before}[]{key}]"), format!("{before}[0]{key}")]
            .iter()
            .find_map(|part| self.offer(advice, part))
    }

    /// Offers `numbers`, `strings` or their kin, to pass over values of the wrong type.
    fn selected(&self, error: &Error) -> Option<Hint> {
        // A builtin that takes the type has refused this value, as `tonumber` refuses a word.
        let is_refused = |specimen: Specimen| {
            error.subject().is_some_and(|subject| subject.kind() == specimen.kind)
                && self.takes(Operand::Input, specimen)
        };
        if matches!(self.operands()[..], [Operand::Input]) && SPECIMENS.into_iter().any(is_refused) {
            return None;
        }
        let hint = self.needs().find_map(|(operand, Specimen { kind, description, .. })| {
            let subject = match operand {
                Operand::Written(Expression { span, .. }) if self.written(span) != "." => format!("`{}`", self.written(span)),
                _ => "the value".into(),
            };
            let selector = format!("{}s", kind.name());
            let advice = format!(
                "{subject} must be {description} here; if its type varies (see `jstage describe`), `{selector}` passes over the others"
            );
            let part = self.with(operand, &format!("| {selector}"));
            let otherwise = if self.trial.stage.mode == Mode::Filter { "false" } else { "null" };
            let with_default = match self.part.span.len() == self.trial.stage.text.trim().len() {
                true => format!("{part} // {otherwise}"),
                false => format!("({part} // {otherwise})"),
            };
            self.offer(&advice, &part).or_else(|| self.offer(&advice, &with_default))
        })?;
        let help = self.is_ambiguous_sum().then(|| "to join the two as text instead, use `tostring`".into());
        Some(Hint { help, ..hint })
    }
}
