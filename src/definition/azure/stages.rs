//! From one Azure stage, by its type, to the stage that runs it.

use std::sync::Arc;

use super::aggregate::Aggregate;
use super::dataset::Dataset;
use super::enrich::Enrich;
use super::envelope::Partitioning;
use super::input::{self, InputStage};
use super::last_known::LastKnown;
use super::output::{OutputBatch, Sent};
use super::payload::PayloadFormat;
use super::{language, resources};
use crate::definition::recipe::{Compiled, boxed, native};
use crate::definition::{Finding, Findings, Node, Pipeline, Recipe, Request};
use crate::program::syntax::{self, Form, Operator};
use crate::program::{Options, Program, nearest};
use crate::stage::{Barrier, Mode, Stage};
use crate::value::{Result, Value};

/// The types of processor that can run here.
const EMULATED: [&str; 5] = ["filter", "transform", "aggregate", "lkv", "enrich"];
const NEED_A_SERVICE: [&str; 2] = ["http", "grpc"];
const OUTPUTS: [&str; 8] = ["mqtt", "http", "grpc", "file", "fabric", "dataexplorer", "blobstorage", "refdata"];
const COMMON_KEYS: [&str; 5] = ["displayName", "description", "type", "next", "viewOptions"];
const ENRICH_KEYS: [&str; 5] = ["dataset", "outputPath", "conditions", "alwaysArray", "limit"];
const OTHER_KEYS: [&str; 4] = ["query", "expression", "window", "properties"];

pub struct StageBuilder<'a> {
    /// The whole file, which may define datasets.
    pub root: &'a Node<'a>,
    pub request: &'a Request,
    pub pipeline: &'a mut Pipeline,
    pub partitioning: Partitioning,
}

/// A stage's definition.
pub struct StageDefinition<'a> {
    pub node: Node<'a>,
    /// What `--stage` and `--skip` may call it. There is at least one.
    pub names: Vec<String>,
    pub is_input: bool,
}

impl StageDefinition<'_> {
    /// What reports call it.
    pub fn name(&self) -> &String {
        &self.names[0]
    }

    fn recipe(&self, mode: Mode, program: String, at: &Node) -> Recipe {
        Recipe { name: self.name().clone(), location: Some(at.location()), ..Recipe::new(mode, program) }
    }

    fn plain_recipe(&self) -> Recipe {
        self.recipe(Mode::Transform, ".".into(), &self.node)
    }
}

impl StageBuilder<'_> {
    fn push(&mut self, recipe: &Recipe, engine: Compiled, barrier: Option<Box<dyn Barrier>>) {
        if let Some(built) = self.pipeline.build_stage(recipe, Mode::Transform, engine) {
            self.pipeline.stages.push(Stage { barrier, ..built });
        }
    }

    fn push_barrier(&mut self, stage: &StageDefinition, barrier: impl Barrier + 'static) {
        self.push(&stage.plain_recipe(), boxed(Program::compile(".", &Options::default())), Some(Box::new(barrier)));
    }

    fn push_native(
        &mut self,
        stage: &StageDefinition,
        function: impl Fn(Value) -> Result<Value> + Send + Sync + 'static,
    ) {
        self.push(&stage.plain_recipe(), native(function), None);
    }

    pub fn add(&mut self, stage: &StageDefinition) {
        let mut findings = Findings::default();
        let outcome = if stage.is_input { self.input(stage) } else { self.by_type(stage, &mut findings) };
        findings.take(outcome);
        self.pipeline.findings.extend(findings.iter().map(|finding| finding.clone().in_stage(stage.name())));
    }

    fn by_type(
        &mut self,
        stage @ StageDefinition { node, .. }: &StageDefinition,
        findings: &mut Findings,
    ) -> Result<(), Finding> {
        let full_type = node.get("type").map_or_else(|| Ok(infer_type(stage, findings)), |kind| kind.text())?;
        let kind = full_type.strip_suffix("@v1").and_then(|kind| kind.split_once('/'));
        let keys = |kind| [&COMMON_KEYS[..], if kind == "enrich" { &ENRICH_KEYS } else { &OTHER_KEYS }].concat();
        match kind {
            Some(("processor", kind)) if EMULATED.contains(&kind) && !node.report_slips(&keys(kind), findings) => {}
            Some(("processor", "filter")) => self.program(stage, Mode::Filter)?,
            Some(("processor", "transform")) => self.program(stage, Mode::Transform)?,
            Some(("processor", "aggregate")) => self.push_barrier(stage, Aggregate::read(node, self.partitioning)?),
            Some(("processor", "lkv")) => self.push_barrier(stage, LastKnown::read(node, self.partitioning, findings)?),
            Some(("processor", "enrich")) => self.enrich(stage, findings)?,
            Some(("processor", kind)) if NEED_A_SERVICE.contains(&kind) && self.request.is_checking() => {
                findings.push(
                    Finding::note(format!("{full_type} needs a service, and is not checked")).at(node.location()),
                );
            }
            Some(("processor", kind)) if NEED_A_SERVICE.contains(&kind) => {
                let help = format!("to pass messages through it unchanged, add --skip {}", stage.name());
                return Err(node.invalid(format!("{full_type} needs a service, and is not emulated")).with_help(help));
            }
            Some(("input", _)) => self.input(stage)?,
            Some(("output", kind)) if OUTPUTS.contains(&kind) => self.output(stage, findings)?,
            _ => {
                let known =
                    Vec::from_iter(EMULATED.iter().chain(&NEED_A_SERVICE).map(|kind| format!("processor/{kind}@v1")));
                let help = nearest(&full_type, known.iter().map(String::as_str))
                    .map(|meant| format!("did you mean `{meant}`?"));
                return Err(node.require("type")?.invalid(format!("unknown stage type `{full_type}`")).with_help(help));
            }
        }
        Ok(())
    }

    fn program(&mut self, stage @ StageDefinition { node, .. }: &StageDefinition, mode: Mode) -> Result<(), Finding> {
        let program = node.get("expression").map_or_else(|| node.require("query"), Ok)?;
        if node.get("query").is_some_and(|query| query.value != program.value) {
            return Err(program.invalid("`query` and `expression` differ: keep one of them"));
        }
        self.pipeline.add(stage.recipe(mode, program.foreign_program()?, &program), self.request);
        Ok(())
    }

    fn input(&mut self, stage @ StageDefinition { node, .. }: &StageDefinition) -> Result<(), Finding> {
        self.partitioning = input::partitioning(node)?;
        let payload = node.get("format").map(|format| PayloadFormat::read(&format)).transpose()?;
        let payload = payload.filter(|payload| !matches!(payload, PayloadFormat::Raw)).map(Arc::new);
        let (mut recipe, mut strategy) = (stage.plain_recipe(), Ok(None));
        if let Some(written) = node.get("partitionStrategy")
            && (self.partitioning.0.is_some() || written.text_of("expression").is_some_and(|text| !text.is_empty()))
        {
            let expression = written.require("expression")?;
            recipe = stage.recipe(Mode::Transform, expression.foreign_program()?, &expression);
            let program = language::compile(&recipe.program, &self.request.options);
            strategy = program.map(|program| self.partitioning.0.zip(Some(program)));
        }
        if payload.is_some() || !matches!(strategy, Ok(None)) {
            let partition_count = node.get("partitionCount").and_then(|count| count.value.as_f64());
            self.push(&recipe, boxed(strategy.map(|strategy| InputStage { payload, strategy, partition_count })), None);
            self.pipeline.preparing_stages = self.pipeline.stages.len();
        }
        Ok(())
    }

    fn enrich(
        &mut self,
        stage @ StageDefinition { node, .. }: &StageDefinition,
        findings: &mut Findings,
    ) -> Result<(), Finding> {
        let written = node.require("dataset")?;
        let name = written.text()?;
        let given = Vec::from_iter(self.request.datasets.iter().filter(|(given, _)| *given == name));
        if given.is_empty() && !self.request.is_checking() {
            let help =
                format!("add --dataset {name}=FILE, or --skip {} to pass messages through unchanged", stage.name());
            return Err(written.invalid(format!("the records of the dataset `{name}` are needed")).with_help(help));
        }
        let dataset = Dataset { definition: resources::dataset(self.root, &name) };
        let mut enrich = Enrich::read(node, &dataset)?;
        let records = dataset.store(given.iter().map(|(_, values)| values))?;
        if records.is_empty() && !given.is_empty() {
            findings.push(Finding::note(format!("the dataset `{name}` has no records")).at(written.location()));
        }
        enrich.index(&records, &written, findings);
        self.push_native(stage, move |message| enrich.apply(message));
        Ok(())
    }

    fn output(
        &mut self,
        stage @ StageDefinition { node, .. }: &StageDefinition,
        findings: &mut Findings,
    ) -> Result<(), Finding> {
        let format = node.get("format");
        let sent = format.as_ref().map(Sent::read).transpose()?;
        match (node.get("batch"), sent) {
            (Some(batch), _) => self.push_barrier(stage, OutputBatch::read(&batch)?),
            (None, Some(sent)) => self.push_native(stage, move |message| sent.of(&message)),
            (None, None) => {}
        }
        let Some(format) = format.filter(|format| format.get("type").is_some()) else { return Ok(()) };
        // The outputs that write files and tables have formats of their own.
        match format.text_of("type").filter(|kind| ["parquet", "delta"].contains(&kind.to_lowercase().as_str())) {
            Some(kind) => findings
                .push(Finding::note(format!("{kind} is not emulated, so this writes JSON")).at(format.location())),
            None => {
                self.pipeline.encoding =
                    PayloadFormat::read(&format)?.into_encoding().filter(|_| !self.request.has_output_format)
            }
        }
        Ok(())
    }
}

/// The stages in Azure's how-to pages have no `type`.
fn infer_type(stage @ StageDefinition { node, .. }: &StageDefinition, findings: &mut Findings) -> String {
    let label = [stage.name().clone(), node.text_of("description").unwrap_or_default()].join(" ").to_lowercase();
    let kind = match (label.contains("filter"), label.contains("transform")) {
        _ if node.get("window").is_some() => "aggregate",
        _ if node.get("dataset").is_some() => "enrich",
        _ if node.get("properties").is_some() => "lkv",
        (true, false) => "filter",
        (false, true) => "transform",
        _ => {
            let program =
                node.text_of("query").or(node.text_of("expression")).and_then(|text| syntax::parse(&text).ok());
            let kind = if program.is_some_and(|program| is_a_test(&program.body)) { "filter" } else { "transform" };
            findings
                .push(Finding::note(format!("the stage has no `type`, and is taken for a {kind}")).at(node.location()));
            kind
        }
    };
    format!("processor/{kind}@v1")
}

fn is_a_test(expression: &syntax::Expression) -> bool {
    match &expression.form {
        Form::Binary(_, operator, _) => matches!(operator, Operator::Comparison(_) | Operator::And | Operator::Or),
        Form::Group(inner) => is_a_test(inner),
        Form::Pipe(steps) => steps.last().is_some_and(is_a_test),
        Form::Call { name, .. } => {
            ["not", "has", "contains", "test", "startswith", "endswith", "any", "all", "true", "false"]
                .contains(&name.as_str())
        }
        _ => false,
    }
}
