//! What can go wrong while a program runs.
//!
//! An error keeps its operands apart from its wording. So one that `try` drops is never formatted,
//! and one that is reported can be worded with or without the data.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use super::element::Interrupted;
use super::{Elements, Kind, Value, print};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The most of a value that an error's text quotes whole, so that the text always fits in memory.
const LONGEST_QUOTE: usize = 1 << 20;
/// An error can end as many iterations as a value is deep, and the first that is in the message names the element.
const MOST_ITERATIONS: usize = 4;

#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    cause: Cause,
    /// The part of the program text that raised it.
    site: Option<Range<usize>>,
    /// The input of the builtin that raised it.
    input: Option<Value>,
    /// The iterations that it has ended, innermost first.
    iterations: Vec<Interrupted>,
}

#[derive(Clone)]
pub enum Cause {
    /// The program's own `error(value)`.
    Thrown(Value),
    /// A text in which each of `{}`, `{type}`, `{json}` and `{text}` stands for the next operand.
    Described(Cow<'static, str>, Vec<Value>),
    /// A limit was passed. `try` does not catch this, nor the causes below.
    Limit(String),
    Halt {
        status: i32,
        message: Option<Value>,
    },
    /// The run is ending, and the message has neither succeeded nor failed.
    Cancelled,
}

impl From<Cause> for Error {
    #[cold]
    fn from(cause: Cause) -> Error {
        Error(Box::new(Details { cause, site: None, input: None, iterations: Vec::new() }))
    }
}

impl Error {
    /// An error whose text holds no data.
    #[cold]
    pub fn new(text: impl Into<Cow<'static, str>>) -> Error {
        Cause::Described(text.into(), Vec::new()).into()
    }

    /// An error about values: see [`Cause::Described`].
    #[cold]
    pub fn about<const N: usize>(text: impl Into<Cow<'static, str>>, operands: [&Value; N]) -> Error {
        Cause::Described(text.into(), operands.map(Value::clone).into()).into()
    }

    #[cold]
    pub fn limit(text: String) -> Error {
        Cause::Limit(text).into()
    }

    #[cold]
    pub fn string_too_long() -> Error {
        Error::limit(format!("a string would pass the limit of {} bytes", super::MAX_STRING_LENGTH))
    }

    #[cold]
    pub fn array_too_long() -> Error {
        Error::limit(format!("an array would pass the limit of {} elements", super::MAX_ARRAY_LENGTH))
    }

    #[cold]
    pub fn out_of_memory<E>(_: E) -> Error {
        Error::limit("out of memory".into())
    }

    pub fn cause(&self) -> &Cause {
        &self.0.cause
    }

    pub fn site(&self) -> Option<Range<usize>> {
        self.0.site.clone()
    }

    /// Names the place in the program, unless a narrower one has been named.
    #[cold]
    pub fn at(mut self, site: &Option<Range<usize>>) -> Error {
        self.0.site = self.0.site.or_else(|| site.clone());
        self
    }

    #[cold]
    pub fn with_input(mut self, input: &Value) -> Error {
        self.0.input = Some(input.untracked().clone());
        self
    }

    /// Notes that it ends an iteration over `container`, which has not reached `rest`.
    #[cold]
    pub fn during(mut self, container: &Value, rest: Elements) -> Error {
        if self.0.iterations.len() < MOST_ITERATIONS {
            self.0.iterations.push(Interrupted { container: container.clone(), rest });
        }
        self
    }

    /// The path of the element of `message` that the program had reached. An update or a builtin notes no
    /// iteration, but an operand that lies in an array shows the element too.
    pub fn element_in(&self, message: &Value) -> Option<Vec<Value>> {
        // A broken contract has no site, and is the fault of the whole message.
        self.0.site.as_ref()?;
        self.0.iterations.iter().find_map(|iteration| iteration.path_in(message)).or_else(|| {
            let Cause::Described(_, operands) = &self.0.cause else { return None };
            let mut elements = operands.iter().filter_map(|operand| operand.element_in(message));
            let first = elements.next()?;
            elements.all(|other| other == first).then_some(first)
        })
    }

    /// The value that the program met, as far as it is known.
    pub fn subject(&self) -> Option<&Value> {
        match &self.0.cause {
            Cause::Described(_, operands) => operands.first().or(self.0.input.as_ref()),
            _ => None,
        }
    }

    /// All of it as one value, for [`Error::from_parts`] on another thread. A halt never crosses threads.
    pub(super) fn to_parts(&self) -> Value {
        let (kind, text, values) = match &self.0.cause {
            Cause::Thrown(value) => (0_usize, "", vec![value.clone()]),
            Cause::Described(text, operands) => (1, &**text, operands.clone()),
            Cause::Limit(text) => (2, &**text, Vec::new()),
            Cause::Halt { .. } | Cause::Cancelled => (3, "", Vec::new()),
        };
        let values = values.iter().map(|value| value.untracked().clone()).collect();
        let site = self.0.site.iter().flat_map(|site| [site.start, site.end]).map(Value::from).collect();
        vec![kind.into(), text.into(), values, site, self.0.input.iter().cloned().collect()].into()
    }

    pub(super) fn from_parts(parts: &Value) -> Error {
        let [kind, text, values, site, input] = [0, 1, 2, 3, 4].map(|position| parts.at(position).unwrap_or_default());
        let text = text.as_str().unwrap_or_default().into_owned();
        let cause = match kind.as_count() {
            0 => Cause::Thrown(values.at(0).unwrap_or_default()),
            1 => Cause::Described(text.into(), values.into_elements().unwrap_or_default()),
            2 => Cause::Limit(text),
            _ => Cause::Cancelled,
        };
        let site = site.at(0).zip(site.at(1)).map(|(start, end)| start.as_count()..end.as_count());
        Error(Box::new(Details { cause, site, input: input.at(0), iterations: Vec::new() }))
    }

    pub fn is_catchable(&self) -> bool {
        matches!(self.0.cause, Cause::Thrown(_) | Cause::Described(..))
    }

    /// What `catch` receives.
    pub fn to_value(&self) -> Value {
        match &self.0.cause {
            Cause::Thrown(value) => value.clone(),
            _ => self.text(false).into(),
        }
    }

    /// jq's text for the error or, if `redacted`, the same with types in place of data.
    pub fn text(&self, redacted: bool) -> String {
        match &self.0.cause {
            Cause::Thrown(value) if redacted => format!("the program raised an error ({})", value.kind().name()),
            Cause::Thrown(value) => quote(value) + if value.kind() == Kind::String { "" } else { " (not a string)" },
            Cause::Described(text, operands) => fill(text, operands, redacted),
            Cause::Limit(text) => text.clone(),
            Cause::Halt { .. } => "halted".into(),
            Cause::Cancelled => "interrupted".into(),
        }
    }
}

fn quote(value: &Value) -> String {
    match value.as_str() {
        Some(text) if text.len() > LONGEST_QUOTE => format!("{}...", &text[..text.floor_char_boundary(LONGEST_QUOTE)]),
        Some(text) => text.into_owned(),
        None => print::abbreviated(value.untracked(), LONGEST_QUOTE),
    }
}

fn fill(mut template: &str, operands: &[Value], redacted: bool) -> String {
    let mut text = String::with_capacity(template.len() + 40 * operands.len());
    for operand in operands {
        let placeholder_at = |(position, _)| {
            let mut placeholders = ["{}", "{type}", "{json}", "{text}"].into_iter();
            Some((position, placeholders.find(|placeholder| template[position..].starts_with(placeholder))?))
        };
        let Some((position, placeholder)) = template.match_indices('{').find_map(placeholder_at) else { break };
        text += &template[..position];
        template = &template[position + placeholder.len()..];
        let kind = operand.kind().name();
        match placeholder {
            "{json}" | "{text}" if redacted => text.extend(["<", kind, ">"]),
            "{}" if !redacted => text.extend([kind, " (", &print::abbreviated(operand, 29), ")"]),
            "{json}" => text += &print::abbreviated(operand, 29),
            "{text}" => text += &quote(operand),
            _ => text += kind,
        }
    }
    text + template
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text(false))
    }
}
