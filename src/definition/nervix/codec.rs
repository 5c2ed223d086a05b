//! One direction of a codec, with Nervix's checks in Nervix's order and words.

use std::rc::Rc;
use std::sync::Arc;

use jaq_json::Val;

use super::formats::payload;
use super::language;
use super::schema::{Schema, expect_object};
use crate::definition::jaq::convert::{from_jaq, to_jaq};
use crate::definition::jaq::{Failure, JaqProgram};
use crate::format::Format;
use crate::program::syntax::Problem;
use crate::program::{Code, Path, Runtime, reads_of};
use crate::stage::Engine;
use crate::value::{Error, Result, Value};

const UNFOLD_LIMIT: usize = 65_536;

#[derive(Clone)]
pub struct Codec {
    program: Arc<JaqProgram>,
    reads: Vec<Path>,
    /// What each error starts with.
    prefix: String,
    /// The words that the program stands after, such as `ON INGESTION`.
    clause: &'static str,
    schema: Option<Schema>,
    direction: Direction,
}

#[derive(Clone, Copy)]
enum Direction {
    Ingest,
    /// With the format to write the result in, if it is to become text here.
    Emit(Option<&'static dyn Format>),
}

impl Codec {
    pub fn ingesting(name: Option<&str>, text: &str, schema: Option<Schema>) -> Result<Codec, Vec<Problem>> {
        let (program, source) = language::compile(text)?;
        let (program, reads) = (Arc::new(program), reads_of(&source.body));
        let prefix = name.map(|name| format!("codec '{name}': ")).unwrap_or_default();
        Ok(Codec { program, reads, prefix, clause: "ON INGESTION", schema, direction: Direction::Ingest })
    }

    pub fn emitting(
        name: &str,
        clause: &'static str,
        text: &str,
        schema: Option<Schema>,
        format: Option<&'static dyn Format>,
    ) -> Result<Codec, Vec<Problem>> {
        Ok(Codec { clause, direction: Direction::Emit(format), ..Codec::ingesting(Some(name), text, schema)? })
    }

    fn error(&self, cause: &str, place: &str) -> Error {
        Error::new(format!("{}{cause}{place}", self.prefix))
    }

    /// The outputs, up to one more than `most`.
    fn evaluate(&self, input: &Value, most: usize, runtime: &Runtime) -> Result<Vec<Val>> {
        let mut outputs = Vec::new();
        let outcome = self.program.run(to_jaq(input), &[], runtime, &mut |output| {
            outputs.push(output);
            outputs.len() <= most
        });
        outcome.map(|()| outputs).map_err(|failure| match failure {
            Failure::Limit(limit) => limit,
            // Nervix withholds jaq's message. It may quote data, so it is shown only where data may be.
            Failure::Program(message) => self
                .error(&format!("{} program evaluation failed", self.clause), " (input value 0)")
                .with_input(&message.into()),
        })
    }

    /// Each message is one body, so the input value is always number 0.
    fn ingest(&self, body: &Value, runtime: &Runtime) -> Result<Vec<Value>> {
        let outputs = self.evaluate(body, UNFOLD_LIMIT, runtime)?;
        if outputs.len() > UNFOLD_LIMIT {
            return Err(self.error(&format!("payload exceeds the unfold limit of {UNFOLD_LIMIT} messages"), ""));
        }
        let fit = |output: Value| {
            self.schema
                .as_ref()
                .map_or_else(|| expect_object(&output).map(|()| output.clone()), |schema| schema.fit(&output))
        };
        let admit = |(position, output)| {
            from_jaq(output)
                .and_then(fit)
                .map_err(|cause| self.error(&cause, &format!(" (input value 0, output {position})")))
        };
        outputs.iter().enumerate().map(admit).collect()
    }

    fn emit(&self, record: &Value, format: Option<&'static dyn Format>, runtime: &Runtime) -> Result<Value> {
        let record = self
            .schema
            .as_ref()
            .map_or(Ok(record.clone()), |schema| schema.fit(record))
            .map_err(|cause| self.error(&cause, ""))?;
        let written = match &self.evaluate(&record, 1, runtime)?[..] {
            [output] => from_jaq(output).and_then(|value| format.map_or(Ok(value), |format| payload(output, format))),
            _ => Err(format!("{} must give exactly one output", self.clause)),
        };
        written.map_err(|cause| self.error(&cause, ""))
    }
}

impl Engine for Codec {
    fn code(&self, runtime: &Rc<Runtime>) -> Code {
        let (codec, runtime) = (self.clone(), runtime.clone());
        match self.direction {
            Direction::Emit(format) => Code::One(Box::new(move |record| Ok(codec.emit(record, format, &runtime)?))),
            Direction::Ingest => {
                Code::Many(Box::new(move |body, emit| codec.ingest(body, &runtime)?.iter_mut().try_for_each(emit)))
            }
        }
    }

    fn reads(&self) -> Vec<Path> {
        self.reads.clone()
    }
}
