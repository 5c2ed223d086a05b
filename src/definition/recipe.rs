//! One stage as written, and how it is built under each target.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::{
    DefinitionFile, Finding, Location, Pipeline, Request, Severity, Target, azure, conductor, jaq, kpow, nervix,
};
use crate::program::syntax::{self, Form, Problem};
use crate::program::{Code, Program, Runtime};
use crate::stage::{Batch, Engine, JsonSchema, Mode, Place, Projection, Stage, Validator, to_serde};
use crate::value::{Result, Value};

#[derive(Clone)]
pub struct Recipe {
    pub name: String,
    pub mode: Mode,
    pub program: String,
    pub at: Option<String>,
    pub into: Option<String>,
    pub batch: Option<Batch>,
    pub schema: Option<SchemaName>,
    pub location: Option<Location>,
    /// Whether the program's lines are the file's, from `location` on.
    pub is_verbatim: bool,
    /// Whether a program with nothing to run means `.`. If not it is refused, since a file that was cut short
    /// would let everything through.
    pub may_be_empty: bool,
}

/// `FILE` or `FILE#NAME`.
#[derive(Clone)]
pub struct SchemaName {
    pub file: PathBuf,
    pub name: Option<String>,
}

impl SchemaName {
    pub fn new(path: PathBuf) -> SchemaName {
        match path.to_str().and_then(|text| text.rsplit_once('#')).filter(|_| !path.exists()) {
            Some((file, name)) => SchemaName { file: file.into(), name: Some(name.into()) },
            None => SchemaName { file: path, name: None },
        }
    }
}

/// What `--schema` can name.
pub(super) enum AnySchema {
    Json(JsonSchema),
    Nervix(nervix::Schema),
}

impl AnySchema {
    pub fn into_validator(self) -> Box<dyn Validator> {
        match self {
            AnySchema::Json(schema) => Box::new(schema),
            AnySchema::Nervix(schema) => Box::new(schema),
        }
    }
}

fn load_schema(path: &Path) -> Result<serde_json::Value, String> {
    let describe = |finding: Finding| {
        finding.location.map_or(finding.message.clone(), |location| format!("{location}: {}", finding.message))
    };
    to_serde(&DefinitionFile::open(path).map_err(describe)?.root().value, 0).map_err(|error| error.text(true))
}

impl Recipe {
    pub fn new(mode: Mode, program: String) -> Recipe {
        Recipe {
            name: mode.name().into(),
            mode,
            program,
            at: None,
            into: None,
            batch: None,
            schema: None,
            location: None,
            is_verbatim: false,
            may_be_empty: false,
        }
    }

    /// Places a finding at this stage, as far as it has a place and a name of its own.
    pub(super) fn locate(&self, finding: Finding) -> Finding {
        let finding = finding.at(self.location.clone());
        if self.name == self.mode.name() { finding } else { finding.in_stage(&self.name) }
    }

    fn refusal(&self, problem: Problem) -> Finding {
        let start = self.location.clone().filter(|_| self.is_verbatim);
        self.locate(Finding::refused(problem, &self.program).at_line_of_program(start))
    }

    fn emptiness(&self) -> Option<Problem> {
        let source = syntax::parse(&self.program).ok().filter(|_| !self.may_be_empty)?;
        let has_no_body =
            |part: &syntax::Expression| matches!(&part.form, Form::Define { body, .. } if body.span.is_empty());
        let message = match source.body.descendants().any(has_no_body) {
            true => "the program ends with a definition, and has nothing to run after it",
            false if source.body.span.is_empty() => "the program is empty",
            false => return None,
        };
        let end = self.program.trim_end().len();
        Some(Problem::new(message, end..end).with_help("to pass every message unchanged, write `.`"))
    }

    /// Why the stage's mode does not go with its other settings, or with the target.
    fn misfit(&self, target: Option<Target>) -> Option<&'static str> {
        match (target, self.mode) {
            (_, Mode::Filter) if self.into.is_some() => {
                Some("`into` does not go with filter, which writes the message unchanged")
            }
            (Some(Target::Kpow), Mode::Project | Mode::Filter) => None,
            (Some(Target::Kpow), _) => Some("kJQ has only filters and projections: use filter or project"),
            (Some(Target::Conductor), Mode::Project) => Some("Conductor has no projection: use transform or split"),
            (Some(Target::Nervix), Mode::Filter | Mode::Project) => {
                Some("a Nervix codec gives objects: use transform or split")
            }
            _ => None,
        }
    }
}

impl Pipeline {
    pub(super) fn open_schema(
        &mut self,
        SchemaName { file, name }: &SchemaName,
        recipe: Option<&Recipe>,
    ) -> Option<AnySchema> {
        let schema = match nervix::is_statements(file) {
            true => nervix::open_schema(file, name.as_deref()).map(AnySchema::Nervix),
            false => (JsonSchema::open(file, name.as_deref(), load_schema).map(AnySchema::Json))
                .map_err(|cause| Finding::invalid(format!("the schema {} cannot be used: {cause}", file.display()))),
        };
        self.is_sensitive |= matches!(&schema, Ok(AnySchema::Nervix(schema)) if schema.is_sensitive());
        self.findings.take(schema.map_err(|finding| recipe.map_or(finding.clone(), |recipe| recipe.locate(finding))))
    }

    /// Builds a stage under the pipeline's target, or else adds to the findings.
    pub(super) fn add(&mut self, recipe: Recipe, request: &Request) {
        if let Some(misfit) = recipe.misfit(self.target) {
            return self.findings.push(recipe.locate(Finding::invalid(misfit)));
        }
        let [at, into] = [&recipe.at, &recipe.into].map(|path| {
            let place = if self.target == Some(Target::Azure) {
                azure::parse_place(path.as_ref()?)
            } else {
                Place::parse(path.as_ref()?, false)
            };
            self.findings.take(place.map_err(|cause| recipe.locate(Finding::invalid(cause))))
        });
        let mut schema = recipe.schema.as_ref().and_then(|schema| self.open_schema(schema, Some(&recipe)));
        let (text, options) = (&recipe.program, &request.options);
        let engine = match (self.target, recipe.mode) {
            (Some(Target::Kpow), Mode::Filter) => boxed(kpow::Filter::compile(text)),
            (Some(Target::Kpow), _) => boxed(kpow::projection(text)),
            (_, Mode::Project) => boxed(Projection::parse(text, &[])),
            (Some(Target::Azure), _) => boxed(azure::compile(text, options)),
            (Some(Target::Conductor), _) => conductor::compile(&recipe, None, request, self),
            (Some(Target::Nervix), _) => {
                // A Nervix schema is checked inside the codec, so that errors come in Nervix's order and words.
                let own = schema.take_if(|schema| matches!(schema, AnySchema::Nervix(_)));
                boxed(nervix::Codec::ingesting(
                    None,
                    text,
                    if let Some(AnySchema::Nervix(own)) = own { Some(own) } else { None },
                ))
            }
            (Some(Target::Jaq), _) => boxed(jaq::Jaq::compile(text, options)),
            (None, _) => boxed(Program::compile(text, options)),
        };
        // Azure lets a transform give any number of messages, and Conductor's task gives its one record in any mode.
        let mode = match (self.target, recipe.mode) {
            (Some(Target::Azure), Mode::Transform) | (Some(Target::Conductor), _) => Mode::Split,
            (_, mode) => mode,
        };
        if let Some(stage) = self.build_stage(&recipe, mode, engine) {
            let barrier = recipe.batch.map(|batch| Box::new(batch) as _);
            self.stages.push(Stage { at, into, barrier, validator: schema.map(AnySchema::into_validator), ..stage });
        }
    }

    /// Reports problems in a program that do not stop it from running.
    pub(super) fn note(&mut self, recipe: &Recipe, problems: Vec<Problem>) {
        let note = |problem| Finding { severity: Severity::Note, ..recipe.refusal(problem) };
        self.findings.extend(problems.into_iter().map(note));
    }

    /// A plain stage for `recipe`, if its engine could be made.
    pub(super) fn build_stage(&mut self, recipe: &Recipe, mode: Mode, engine: Compiled) -> Option<Stage> {
        let refuse = |problem| recipe.refusal(problem);
        let engine = engine.and_then(|engine| recipe.emptiness().map_or(Ok(engine), |problem| Err(vec![problem])));
        let engine = engine.map_err(|problems| self.findings.extend(problems.into_iter().map(refuse))).ok()?;
        Some(Stage::new(&recipe.name, mode, &recipe.program, engine))
    }
}

pub(super) type Compiled = Result<Box<dyn Engine>, Vec<Problem>>;

pub(super) fn boxed(engine: Result<impl Engine + 'static, Vec<Problem>>) -> Compiled {
    engine.map(|engine| Box::new(engine) as _)
}

/// The engine of a stage that has no program.
pub(super) fn native(function: impl Fn(Value) -> Result<Value> + Send + Sync + 'static) -> Compiled {
    Ok(Box::new(Native(Arc::new(function))))
}

struct Native<F>(Arc<F>);

impl<F: Fn(Value) -> Result<Value> + Send + Sync + 'static> Engine for Native<F> {
    fn code(&self, _: &Rc<Runtime>) -> Code {
        let function = self.0.clone();
        Code::One(Box::new(move |message| Ok(function(std::mem::take(message))?)))
    }
}
