//! RunningTask a task: its parameters, and the envelope around its results.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::java::{self, Number};
use super::{language, placeholders};
use crate::definition::recipe::{Compiled, boxed};
use crate::definition::{Finding, Pipeline, Recipe, Request};
use crate::program::syntax::{Expression, Problem};
use crate::program::{Code, Options, Path, Runtime, reads_of};
use crate::stage::Engine;
use crate::value::fault::line_and_column;
use crate::value::{Cause, Error, Result, Value};

pub const MISSING_EXPRESSION: &str = "Missing 'queryExpression' in input parameters";

struct Query {
    text: String,
    program: Expression,
}

impl Query {
    fn parse(text: &str) -> Result<Arc<Query>, Problem> {
        Ok(Arc::new(Query { program: language::parse(text)?, text: text.into() }))
    }
}

#[derive(Clone)]
struct Task {
    /// `None` if the expression holds placeholders, and so is known only per message.
    query: Option<Arc<Query>>,
    options: Options,
    /// `None` if each message is the program's input as it stands.
    parameters: Option<Parameters>,
}

/// A task's `inputParameters` and `inputTemplate`. They are kept as JSON, since a `Value` cannot cross threads.
#[derive(Clone)]
pub struct Parameters {
    pub reference_name: String,
    pub written: String,
    pub defaults: String,
}

/// The engine for a task whose expression holds placeholders.
pub fn with_expression_from_data(parameters: Parameters, request: &Request) -> Compiled {
    boxed(Ok(Task { query: None, options: request.options.clone(), parameters: Some(parameters) }))
}

/// What would fail only if it were reached is refused by `check`. A run notes it and goes on, as Conductor does.
pub fn compile(
    recipe: &Recipe,
    parameters: Option<Parameters>,
    request: &Request,
    pipeline: &mut Pipeline,
) -> Compiled {
    let query = Query::parse(&recipe.program).map_err(|problem| vec![problem])?;
    let variables = Vec::from_iter(variables(&request.options).into_iter().map(|(name, _)| name));
    let language::Review { failures, warnings } = language::review(&query.program, &variables);
    pipeline.note(recipe, warnings);
    if request.is_checking() && !failures.is_empty() {
        return Err(failures);
    }
    pipeline.note(recipe, failures);
    boxed(Ok(Task { query: Some(query), options: request.options.clone(), parameters }))
}

/// Conductor binds none, so these are only what the user asked for by name.
fn variables(options: &Options) -> Vec<(&str, Value)> {
    let named = options.variables.iter().filter(|(name, _)| name != "ARGS");
    named.map(|(name, value)| (name.as_str(), value.unpack())).collect()
}

impl Engine for Task {
    fn code(&self, runtime: &Rc<Runtime>) -> Code {
        let parse = |json: &str| Value::parse(json.as_bytes()).unwrap_or_default();
        let running = RunningTask {
            latest: RefCell::new(self.query.clone()),
            is_fixed: self.query.is_some(),
            // The steps of a program from the data are data, which a trace must not show as labels.
            traces: self.options.trace && self.query.is_some(),
            variables: variables(&self.options).into_iter().map(|(name, value)| (name.into(), value)).collect(),
            parameters: self.parameters.as_ref().map(|parameters| {
                (parse(&parameters.written), parse(&parameters.defaults), parameters.reference_name.clone())
            }),
            runtime: runtime.clone(),
        };
        Code::Many(Box::new(move |message, emit| match running.output(message) {
            Ok(mut output) => emit(&mut output),
            Err(error) if matches!(error.cause(), Cause::Cancelled) => Err(error.into()),
            Err(error) => {
                emit(&mut Value::record([("error", language::error_text(&error).into())]))?;
                // The span of an error in an expression from the data does not point into the stage's text.
                Err(with_advice(&error).at(&error.site().filter(|_| running.is_fixed)).into())
            }
        }))
    }

    fn reads(&self) -> Vec<Path> {
        let query = self.query.as_ref().filter(|_| self.parameters.is_none());
        query.map(|query| reads_of(&query.program)).unwrap_or_default()
    }
}

fn with_advice(error: &Error) -> Error {
    let advised = Error::from(match (error.cause().clone(), language::advice_on(error)) {
        (Cause::Described(text, operands), Some(advice)) => {
            Cause::Described(format!("{text}; {advice}").into(), operands)
        }
        (Cause::Limit(text), Some(advice)) => Cause::Limit(format!("{text}; {advice}")),
        (cause, _) => cause,
    });
    error.subject().into_iter().fold(advised, Error::with_input)
}

/// A task on one thread.
struct RunningTask {
    /// An expression from the data is parsed again only when it changes.
    latest: RefCell<Option<Arc<Query>>>,
    is_fixed: bool,
    traces: bool,
    variables: Vec<(String, Value)>,
    /// The fields of [`Parameters`]: what was written, the defaults and the reference name.
    parameters: Option<(Value, Value, String)>,
    runtime: Rc<Runtime>,
}

impl RunningTask {
    fn output(&self, message: &mut Value) -> Result<Value> {
        let input = match &self.parameters {
            Some((written, defaults, name)) => {
                placeholders::Context { message, reference_name: name }.parameters(written, defaults)?
            }
            None => std::mem::take(message),
        };
        let query = self.query_for(&input)?;
        let variables = self.variables.iter().map(|(name, value)| (name.as_str(), value.clone())).collect();
        let results =
            language::run(&query.program, input, variables, self.traces.then_some(&query.text), &self.runtime)?;
        // A number at the top of a result becomes a Java long, where an integer deeper inside may stay larger.
        let as_long =
            |result| if let Some(Number::Long(long)) = Number::of(&result) { Value::Integer(long) } else { result };
        let results = Value::from_iter(results.into_iter().map(as_long));
        let output = Value::record([("result", results.at(0).unwrap_or_default()), ("resultList", results)]);
        // A parsed value keeps its spelling, so this round trip gives the output Java's numbers and escapes.
        Value::parse(java::json(&output)?.as_bytes()).map_err(|fault| Error::new(fault.flaw.to_string()))
    }

    fn query_for(&self, input: &Value) -> Result<Arc<Query>> {
        let expression = input.get("queryExpression").unwrap_or_default();
        let (text, mut latest) = (expression.as_str(), self.latest.borrow_mut());
        if let Some(query) = latest.as_ref().filter(|query| self.is_fixed || text.as_deref() == Some(&query.text)) {
            return Ok(query.clone());
        }
        let text = text.ok_or_else(|| Error::new(MISSING_EXPRESSION))?;
        let refuse = |problem| Error::about("{text}", [&refusal_text(&Finding::refused(problem, &text)).into()]);
        Ok(latest.insert(Query::parse(&text).map_err(refuse)?).clone())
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
