//! A kJQ filter, translated into a jq program that gives a boolean for any record.

use std::rc::Rc;

use super::selector;
use crate::program::syntax::{Operator, Parsed, Parser, Problem, operator_of};
use crate::program::{Code, Options, Path, Program, Runtime, Segment, Stop, nearest, with_stack};
use crate::stage::Engine;
use crate::value::{Comparison, Error, Value};

const FROM_DATE: &str = "numbers, (strings | fromdate * 1000 | round)";
/// Each with the jq that it stands for. A record on which that fails does not match.
const TRANSFORMS: [(&str, &str); 6] = [
    ("to-long", "tonumber | trunc"),
    ("to-double", "tonumber"),
    ("from-date", FROM_DATE),
    ("length", "length"),
    ("min", "min"),
    ("max", "max"),
];
const FUNCTIONS: [(&str, &str); 7] = [
    ("startswith", "startswith"),
    ("endswith", "endswith"),
    ("contains", "contains"),
    ("inside", "inside"),
    ("within", "inside"),
    ("has", "has"),
    ("test", "test"),
];

pub struct Filter {
    program: Program,
    reads: Vec<Path>,
}

impl Filter {
    pub fn compile(text: &str) -> Result<Filter, Vec<Problem>> {
        let mut translator = Translator::default();
        let jq = selector::parse_all(text, "`and`, `or`", |parser| translator.query(parser))
            .map_err(|problem| vec![problem])?;
        let whole = |problem: Problem| Problem::new(problem.message, 0..text.len());
        let program =
            Program::compile(&jq, &Options::default()).map_err(|all| Vec::from_iter(all.into_iter().map(whole)))?;
        Ok(Filter { program, reads: translator.reads })
    }
}

impl Engine for Filter {
    fn code(&self, runtime: &Rc<Runtime>) -> Code {
        let code = self.program.plan(runtime);
        // An error's span is dropped, since it points into the translation and not into what the user wrote.
        Code::One(Box::new(move |record| {
            code.only(record).map_err(|stop| match stop {
                Stop::Error(error) => Error::from(error.cause().clone()).into(),
                other => other,
            })
        }))
    }

    fn reads(&self) -> Vec<Path> {
        self.reads.clone()
    }
}

#[derive(Default)]
struct Translator {
    /// The selectors that the filter counts on finding.
    reads: Vec<Path>,
}

fn value_at(path: &Path) -> String {
    format!("(try {} catch null)", Segment::join(&path.segments))
}

/// Takes `| NAME` if the table has that name, and gives its jq.
fn piped(parser: &mut Parser, table: &[(&str, &'static str)]) -> Option<&'static str> {
    let before = parser.end;
    let name = parser.takes("|").then(|| selector::word(parser, |next| "-_".contains(next)));
    let found = table.iter().find(|(known, _)| Some(*known) == name);
    parser.resume_at(found.map_or(before, |(known, _)| parser.span.start + known.len()));
    found.map(|(_, jq)| *jq)
}

impl Translator {
    fn query(&mut self, parser: &mut Parser) -> Parsed<String> {
        let mut both = |parser: &mut Parser| Ok(parser.separated("and", |parser| self.negated(parser))?.join(" and "));
        parser.nested(|parser| Ok(parser.separated("or", &mut both)?.join(" or ")))
    }

    fn negated(&mut self, parser: &mut Parser) -> Parsed<String> {
        let mut test = match parser.takes("(") {
            true => self.query(parser).and_then(|query| parser.expect(")").map(|()| query))?,
            false => parser.nested(|parser| self.filter(parser))?,
        };
        if piped(parser, &[("not", "not")]).is_some() {
            test = format!("({test}) | not");
        }
        if !parser.takes("|") {
            return Ok(format!("({test})"));
        }
        let name = selector::word(parser, |next| "-_".contains(next));
        let help = match nearest(name, TRANSFORMS.iter().chain(&FUNCTIONS).map(|(known, _)| *known)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!(
                "a selector takes one of {}; then a comparison or one of {}; then `not`",
                TRANSFORMS.map(|(known, _)| known).join(", "),
                FUNCTIONS.map(|(known, _)| known).join(", ")
            ),
        };
        let span = parser.span.start..parser.span.end.max(parser.span.start + name.len());
        Err(Problem::new("kJQ, as far as it is emulated, has no such step here", span).with_help(help))
    }

    fn filter(&mut self, parser: &mut Parser) -> Parsed<String> {
        let (path, transform) = (selector::parse(parser)?, piped(parser, &TRANSFORMS));
        let left = format!("({} | {})", value_at(&path), transform.unwrap_or("."));
        let test = if let Some(Operator::Comparison(comparison)) = operator_of(parser.token) {
            let symbol = &parser.text[parser.span.clone()];
            parser.advance();
            let mut right = if selector::is_next(parser) {
                value_at(&selector::parse(parser)?)
            } else {
                scalar(parser)?.to_string()
            };
            self.reads.extend((right != "null").then_some(path));
            if transform == Some(FROM_DATE) {
                right = format!("({right} | {FROM_DATE})");
            }
            let is_ordered = "($left | type) as $type | ($type == \"number\" or $type == \"string\") and ($right | type) == $type and";
            let guard = if matches!(comparison, Comparison::Equal | Comparison::NotEqual) { "" } else { is_ordered };
            format!("{left} as $left | {right} as $right | {guard} $left {symbol} $right")
        } else if let Some(function) = piped(parser, &FUNCTIONS) {
            parser.expect("(")?;
            let (start, operand) = (parser.span.start, scalar(parser)?);
            if function == "test" {
                check_pattern(&operand).map_err(|cause| Problem::new(cause, start..parser.end))?;
            }
            parser.expect(")")?;
            self.reads.push(path);
            format!("{left} | {function}({operand})")
        } else {
            format!("{left} != null")
        };
        Ok(format!("[try ({test})] == [true]"))
    }
}

fn scalar(parser: &mut Parser) -> Parsed<Value> {
    if parser.sees("\"") {
        return selector::text(parser).map(Value::from);
    } else if let Some(name) = selector::keyword(parser) {
        return Ok(name.into());
    }
    let word = selector::word(parser, |next| "-+.".contains(next));
    let value = Value::parse(if word == "nil" { "null" } else { word }.as_bytes());
    let value = value.map_err(|_| parser.unexpected("a number, \"text\", true, false, null or a :keyword"))?;
    parser.resume_at(parser.span.start + word.len());
    Ok(value)
}

/// A bad pattern would otherwise just match nothing.
fn check_pattern(pattern: &Value) -> Result<(), String> {
    let trial = Program::compile(&format!("\"\" | test({pattern})"), &Options::default());
    match trial.map(|trial| with_stack(|| trial.plan(&Rc::default()).only(&mut Value::Null))) {
        Ok(Err(Stop::Error(error))) => Err(error.text(false)),
        _ => Ok(()),
    }
}
