//! From what a user wrote, on the command line or in a file, to stages.
//!
//! Each system has a module that knows its files and its rules. Nothing below this one asks which
//! target is on.
//!
//! A reader turns its file into [`Recipe`]s, which a [`Pipeline`] builds into stages as the [`Request`] says. What is
//! wrong on the way becomes a [`Finding`].

mod azure;
mod bytes;
mod conductor;
mod file;
mod finding;
mod jaq;
mod kpow;
mod nervix;
mod pipeline_file;
mod protobuf;
mod recipe;
mod request;
mod sending;
mod written;

use std::path::{Path, PathBuf};

pub use file::{DefinitionFile, Node};
pub use finding::{Finding, Findings, Location, Severity};
pub use recipe::{Recipe, SchemaName};
pub use request::{Request, Target};

use crate::format::{Encoding, Format, Transcoder};
use crate::program::Dialect;
use crate::stage::{Mode, Stage};
use crate::value::Value;

/// Stages, and what their system asks of the run around them.
#[derive(Default)]
pub struct Pipeline {
    pub stages: Vec<Stage>,
    /// Whether the stages come from a definition, so that reports should say which one they are about.
    pub names_stages: bool,
    pub target: Option<Target>,
    pub input_format: Option<&'static dyn Format>,
    pub encoding: Option<Encoding>,
    /// The full name of the type, if what it reads or writes is Protobuf.
    pub message_type: Option<String>,
    /// The reader of a codec that has one of its own.
    transcoder: Option<Transcoder>,
    /// How many of the first stages only unwrap each message, and so come before `--batch`.
    preparing_stages: usize,
    program_files: Vec<PathBuf>,
    pub reads_no_input: bool,
    /// Whether a schema has SENSITIVE fields, so that no diagnostic may quote data.
    pub is_sensitive: bool,
    pub findings: Findings,
}

impl Pipeline {
    fn new(request: &Request) -> Pipeline {
        let mut findings = Findings::default();
        findings.extend(request.notes.clone());
        Pipeline { target: request.target, findings, ..Pipeline::default() }
    }

    /// The one stage of a mode command.
    pub fn of_recipe(recipe: Recipe, request: &Request) -> Pipeline {
        let mut pipeline = Pipeline::new(request);
        pipeline.add(Recipe { batch: request.batch, schema: request.schema.clone(), ..recipe }, request);
        pipeline
    }

    /// Recognises the kind of a definition and reads it. Whether it can run is in the findings.
    pub fn of_file(path: &Path, request: &Request) -> Pipeline {
        let mut pipeline = Pipeline { names_stages: true, ..Pipeline::new(request) };
        if nervix::is_statements(path) {
            pipeline.set_target(Target::Nervix, path);
            nervix::read(path, request, &mut pipeline);
            return pipeline;
        }
        let Some(file) = pipeline.findings.take(DefinitionFile::open(path)) else { return pipeline };
        if request.emit {
            pipeline.findings.push(Finding::invalid("--emit is for Nervix codecs, which are in .nspl files"));
        }
        let root = file.root();
        if pipeline_file::is_definition(&root) {
            pipeline_file::read(&root, request, &mut pipeline);
        } else if azure::is_definition(&root) {
            pipeline.set_target(Target::Azure, path);
            azure::read(&root, request, &mut pipeline);
        } else if conductor::is_definition(&root) {
            pipeline.set_target(Target::Conductor, path);
            conductor::read(&root, request, &mut pipeline);
        } else if root.report_slips(&["stages"], &mut pipeline.findings) {
            let kinds = "a jstage pipeline has a list of `stages`; the others are an Azure stage or pipeline, a Conductor task or workflow, and .nspl";
            let unknown = root.invalid("this is not a definition that jstage knows").with_help(kinds.to_owned());
            pipeline.findings.push(unknown);
        }
        pipeline.apply_to_ends(request);
        pipeline
    }

    /// The file at `path` is for `target`, which must agree with any `--target`.
    fn set_target(&mut self, target: Target, path: &Path) {
        if let Some(other) = self.target.replace(target).filter(|&other| other != target) {
            let text =
                format!("{} is a definition for {}, not for --target {}", path.display(), target.name(), other.name());
            self.findings.push(Finding::invalid(text));
        }
    }

    /// The command line's `--batch` goes before the first stage, and its `--schema` after the last.
    fn apply_to_ends(&mut self, request: &Request) {
        let is_taken = |option: &str| Finding::invalid(format!("{option} cannot apply, since that stage has its own"));
        let first = self.preparing_stages.min(self.stages.len().saturating_sub(1));
        if let Some((batch, first)) = request.batch.zip(self.stages.get_mut(first))
            && first.barrier.replace(Box::new(batch)).is_some()
        {
            self.findings.push(is_taken("--batch or -s"));
        }
        let schema = request
            .schema
            .as_ref()
            .filter(|_| !self.stages.is_empty())
            .and_then(|schema| self.open_schema(schema, None));
        if let Some((schema, last)) = schema.zip(self.stages.last_mut())
            && last.validator.replace(schema.into_validator()).is_some()
        {
            self.findings.push(is_taken("--schema"));
        }
    }

    /// The files that its stages were built from, which nothing may overwrite.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.program_files.iter().chain(self.stages.iter().flat_map(Stage::files))
    }

    /// Whether all its programs are filters. Azure's stages that have no program drop nothing.
    pub fn only_filters(&self) -> bool {
        let is_passive = |stage: &Stage| self.target == Some(Target::Azure) && stage.engine.program().is_none();
        self.stages.iter().all(|stage| stage.mode == Mode::Filter || is_passive(stage))
    }

    /// What its programs were compiled in, if that is neither jq nor another engine's language.
    pub fn dialect(&self) -> Option<&'static Dialect> {
        (self.target == Some(Target::Azure)).then_some(&azure::DIALECT)
    }

    pub fn reads_inputs(&self) -> bool {
        self.stages.iter().any(Stage::reads_inputs)
    }

    /// Whether a failed message keeps its output. Conductor answers a failure with an `{error}` record.
    pub fn writes_on_failure(&self) -> bool {
        self.target == Some(Target::Conductor)
    }

    /// What the system itself answers to a program that it refuses.
    pub fn refusal_output(&self) -> Option<Value> {
        let refusal = self.findings.iter().find(|finding| finding.severity == Severity::Refused);
        refusal.filter(|_| self.writes_on_failure()).map(conductor::refusal)
    }

    pub fn transcoder(&self) -> Option<Transcoder> {
        let uses_jaq_readers = self.target == Some(Target::Nervix) && self.message_type.is_none();
        self.transcoder.or(uses_jaq_readers.then_some(nervix::transcode))
    }
}

impl AsRef<[Stage]> for Pipeline {
    fn as_ref(&self) -> &[Stage] {
        &self.stages
    }
}
