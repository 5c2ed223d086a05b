//! Running a task: its parameters, and the envelope around its results.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::{language, placeholders};
use crate::definition::Finding;
use crate::program::syntax::Problem;
use crate::program::{Code, Flow, Options, Program, Runtime, Stop};
use crate::stage::{Engine, Path};
use crate::value::fault::line_and_column;
use crate::value::{Array, Cause, Error, Kind, Value};

/// Expressions that come from the data are compiled once each, up to this many at a time.
const CACHE_LIMIT: usize = 256;

#[derive(Clone)]
pub struct Task {
    /// `None` if the expression holds placeholders, and so is known only per message.
    pub program: Option<Arc<Program>>,
    pub options: Options,
    /// `None` if each message is the program's input as it stands.
    pub parameters: Option<Parameters>,
}

/// As JSON, since values stay on their thread.
#[derive(Clone)]
pub struct Parameters {
    pub reference_name: String,
    pub written: String,
    pub defaults: String,
}

impl Task {
    pub fn of_program(text: &str, options: &Options) -> Result<Task, Vec<Problem>> {
        Ok(Task {
            program: Some(Arc::new(language::compile(text, options)?)),
            options: options.clone(),
            parameters: None,
        })
    }
}

impl Engine for Task {
    fn code(&self, runtime: &Rc<Runtime>) -> Code {
        let parse = |json: &str| Value::parse(json.as_bytes()).unwrap_or_default();
        let running = Running {
            fixed: self.program.as_ref().map(|program| Rc::new(program.plan(runtime))),
            compiled: RefCell::default(),
            parameters: self.parameters.as_ref().map(|parameters| {
                (parse(&parameters.written), parse(&parameters.defaults), parameters.reference_name.clone())
            }),
            options: self.options.clone(),
            runtime: runtime.clone(),
        };
        Code::Many(Box::new(move |message, emit| match running.results(message) {
            Ok(results) => emit(Value::record([
                ("result", results.first().cloned().unwrap_or_default()),
                ("resultList", results.into()),
            ])),
            Err(Stop::Error(error)) if !matches!(error.cause(), Cause::Cancelled) => {
                emit(Value::record([("error", error_text(&error).into())]))?;
                // A place in an expression from the data is no place in the stage's text.
                Err(if running.fixed.is_some() { error } else { error.cause().clone().into() }.into())
            }
            Err(stop) => Err(stop),
        }))
    }

    fn reads(&self) -> Vec<Path> {
        self.program.as_ref().filter(|_| self.parameters.is_none()).map(|program| program.reads()).unwrap_or_default()
    }
}

struct Running {
    fixed: Option<Rc<Code>>,
    compiled: RefCell<HashMap<String, Rc<Code>>>,
    parameters: Option<(Value, Value, String)>,
    options: Options,
    runtime: Rc<Runtime>,
}

impl Running {
    fn results(&self, message: &mut Value) -> Flow<Vec<Value>> {
        let mut input = match &self.parameters {
            Some((written, defaults, name)) => {
                placeholders::Context { message, reference_name: name }.parameters(written, defaults)?
            }
            None => std::mem::take(message),
        };
        let mut results = Vec::new();
        self.code_for(&input)?.run(&mut input, &mut |result| {
            Array::reserve(&mut results, 1)?;
            results.push(as_java_number(result));
            Ok(())
        })?;
        Ok(results)
    }

    fn code_for(&self, input: &Value) -> Result<Rc<Code>, Error> {
        if let Some(code) = &self.fixed {
            return Ok(code.clone());
        }
        let expression = input.get("queryExpression").unwrap_or_default();
        let text = expression.as_str().ok_or_else(|| Error::new(MISSING_EXPRESSION))?;
        let mut compiled = self.compiled.borrow_mut();
        if let Some(code) = compiled.get(&*text) {
            return Ok(code.clone());
        }
        let refuse = |mut problems: Vec<Problem>| {
            Error::about("{text}", [&refusal_text(&Finding::refused(problems.remove(0), &text)).into()])
        };
        let code = Rc::new(language::compile(&text, &self.options).map_err(refuse)?.plan(&self.runtime));
        if compiled.len() == CACHE_LIMIT {
            compiled.clear();
        }
        compiled.insert(text.into_owned(), code.clone());
        Ok(code)
    }
}

pub const MISSING_EXPRESSION: &str = "Missing 'queryExpression' in input parameters";

/// A number at the top of a result becomes a Java long if it was written as an integer, and else a double.
pub fn as_java_number(value: Value) -> Value {
    let (Value::Span(..), Some(float)) = (&value, value.as_f64()) else { return value };
    let text = value.to_string();
    if text.contains(['.', 'e', 'E']) {
        return Value::parse(format!("{float:?}").as_bytes()).unwrap_or(value);
    }
    // Java keeps the low 64 bits of a larger integer.
    let magnitude = text
        .bytes()
        .filter(u8::is_ascii_digit)
        .fold(0i64, |low, digit| low.wrapping_mul(10).wrapping_add((digit - b'0').into()));
    Value::Integer(if float < 0.0 { magnitude.wrapping_neg() } else { magnitude })
}

/// Its jq words the commonest error as jq 1.5 did.
fn error_text(error: &Error) -> String {
    match error.cause() {
        Cause::Described(text, operands)
            if text.starts_with("Cannot index")
                && let [target, key] = &operands[..] =>
        {
            let name = if key.kind() == Kind::String { format!(" {key}") } else { String::new() };
            format!("Cannot index {} with {}{name}", target.kind().name(), key.kind().name())
        }
        Cause::Thrown(value) if value.kind() != Kind::String => value.to_string(),
        _ => error.text(false),
    }
}

fn refusal_text(finding: &Finding) -> String {
    let Some((text, spans)) = finding.snippet.as_deref().filter(|_| finding.message.starts_with("syntax error")) else {
        return finding.message.clone();
    };
    let token = text.get(spans[0].clone()).filter(|token| !token.is_empty());
    let (line, column) = line_and_column(text.as_bytes(), spans[0].start);
    let column = if token.is_some() { column } else { column - 1 };
    format!("Encountered \"{}\" at line {line}, column {column}.", token.unwrap_or("<EOF>"))
}

/// The output of a task whose program does not compile.
pub fn refusal(finding: &Finding) -> Value {
    Value::record([("error", refusal_text(finding).into())])
}
