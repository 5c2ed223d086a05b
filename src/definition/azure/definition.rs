//! Azure's stage and pipeline JSON.

use super::aggregate::Aggregate;
use crate::definition::recipe::boxed;
use crate::definition::{Finding, Findings, Node, Pipeline, Recipe, Request};
use crate::program::syntax::{self, Form, Operator};
use crate::program::{Options, Program, nearest};
use crate::stage::{Mode, Stage};
use crate::value::Kind;

const RUN: [&str; 3] = ["filter", "transform", "aggregate"];
const NEED_A_SERVICE: [&str; 4] = ["enrich", "lkv", "http", "grpc"];
const OUTPUTS: [&str; 8] = ["mqtt", "http", "grpc", "file", "fabric", "dataexplorer", "blobstorage", "refdata"];
const STAGE_KEYS: [&str; 9] =
    ["displayName", "description", "type", "next", "viewOptions", "query", "expression", "window", "properties"];

fn is_stage(node: &Node) -> bool {
    node.text_of("type").is_some_and(|kind| kind.contains("@v"))
        || ["query", "expression", "window"].iter().any(|key| node.get(key).is_some())
}

/// The pipelines in a file: itself, an ARM resource's properties, or those of a template's resources.
fn pipelines<'a>(node: &Node<'a>) -> Vec<Node<'a>> {
    match (node.get("stages"), node.get("properties"), node.get("resources")) {
        (Some(stages), ..)
            if stages.value.kind() == Kind::Object
                && (node.get("input").is_some() || stages.children().iter().any(is_stage)) =>
        {
            vec![node.clone()]
        }
        (_, Some(properties), _) => pipelines(&properties),
        (.., Some(resources)) => resources.children().iter().flat_map(pipelines).collect(),
        _ => Vec::new(),
    }
}

pub fn is_definition(root: &Node) -> bool {
    is_stage(root) || !pipelines(root).is_empty()
}

/// A stage with the names that `--stage` and `--skip` may call it, the one for reports first.
struct Named<'a> {
    node: Node<'a>,
    names: Vec<String>,
}

impl Named<'_> {
    fn names(&self) -> Vec<&str> {
        self.names.iter().map(String::as_str).collect()
    }
}

pub fn read(root: &Node, request: &Request, pipeline: &mut Pipeline) {
    let findings = &mut pipeline.findings;
    let (mut stages, mut all_names) = (Vec::new(), Vec::new());
    let found = pipelines(root);
    if found.is_empty() {
        stages.push(Named { names: vec![root.text_of("displayName").unwrap_or("stage".into())], node: root.clone() });
        all_names.extend(stages[0].names.clone());
    } else if found.len() > 1 && request.checked_files.is_none() && request.stages.is_empty() {
        let names = Vec::from_iter(found.iter().flat_map(members).map(|stage| stage.names[0].clone()));
        return findings.push(
            root.invalid("there is more than one pipeline")
                .with_help(format!("pick a stage with --stage: {}", names.join(", "))),
        );
    }
    for node in &found {
        node.report_slips(&["enabled", "input", "stages", "description"], findings);
        all_names.extend(members(node).into_iter().flat_map(|stage| stage.names));
        let chain = findings.take(chain(node)).unwrap_or_default();
        let is_whole = request.checked_files.is_some() || !request.stages.is_empty();
        for unreached in members(node)
            .iter()
            .filter(|stage| !chain.is_empty() && !chain.contains(&stage.names[0]) && request.stages.is_empty())
        {
            findings.push(
                Finding::note("no `next` leads to this stage, so it never runs")
                    .at(unreached.node.location())
                    .in_stage(&unreached.names[0]),
            );
        }
        let mut members = members(node);
        members.retain(|stage| is_whole || chain.contains(&stage.names[0]));
        members.sort_by_key(|stage| chain.iter().position(|id| *id == stage.names[0]).unwrap_or(usize::MAX));
        stages.extend(members);
        check_partitioning(node, &request.options, findings);
    }
    request.check_names(&Vec::from_iter(all_names.iter().map(String::as_str)), root.location(), findings);
    for stage in request.select(stages.iter().map(|stage| (stage.names(), stage)).collect()) {
        if let Err(finding) = add(stage, request, pipeline) {
            pipeline.findings.push(finding.in_stage(&stage.names[0]));
        }
    }
}

fn members<'a>(pipeline: &Node<'a>) -> Vec<Named<'a>> {
    let named =
        |node: Node<'a>| Named { names: [node.key()].into_iter().chain(node.text_of("displayName")).collect(), node };
    pipeline.get("stages").iter().flat_map(Node::children).map(named).collect()
}

/// The ids of the stages, in the order that `next` gives.
fn chain(pipeline: &Node) -> Result<Vec<String>, Finding> {
    let (stages, mut ids) = (pipeline.require("stages")?, Vec::new());
    let mut current = pipeline.require("input")?;
    current.require("next")?;
    while let Some(next) = current.get("next") {
        let id = match &next.list()?[..] {
            [] => break,
            [only] => only.text()?,
            _ => return Err(next.invalid("`next` names several stages, and how Azure branches is not known")),
        };
        if ids.contains(&id) {
            return Err(next.invalid(format!("`next` goes round in a loop: {} -> {id}", ids.join(" -> "))));
        }
        current =
            stages.get(&id).ok_or_else(|| next.invalid(format!("`next` names `{id}`, which is not in `stages`")))?;
        ids.push(id);
    }
    Ok(ids)
}

/// Partitions are taken from each message's own `partitionId`, so this expression is only compiled.
fn check_partitioning(pipeline: &Node, options: &Options, findings: &mut Findings) {
    let Some(node) = pipeline.get("input").and_then(|input| input.get("partitionStrategy")?.get("expression")) else {
        return;
    };
    let Some(text) = findings.take(node.foreign_program()) else { return };
    let problems = super::compile(&text, options).err().into_iter().flatten();
    findings.extend(problems.map(|problem| Finding::refused(problem, &text).at(node.location()).in_stage("input")));
}

fn add(Named { node, names }: &Named, request: &Request, pipeline: &mut Pipeline) -> Result<(), Finding> {
    let name = &names[0];
    let full_type =
        node.get("type").map_or_else(|| Ok(infer_type(node, name, &mut pipeline.findings)), |kind| kind.text())?;
    let kind = full_type.strip_suffix("@v1").and_then(|kind| kind.split_once('/'));
    let recipe = |mode, program, at: &Node| Recipe {
        name: name.clone(),
        location: Some(at.location()),
        ..Recipe::new(mode, program)
    };
    match kind {
        Some(("processor", kind)) if RUN.contains(&kind) && !node.report_slips(&STAGE_KEYS, &mut pipeline.findings) => {
        }
        Some(("processor", "aggregate")) => {
            let barrier = Some(Box::new(Aggregate::read(node)?) as _);
            let recipe = recipe(Mode::Transform, ".".into(), node);
            if let Some(stage) =
                pipeline.stage(&recipe, Mode::Transform, boxed(Program::compile(".", &Options::default())))
            {
                pipeline.stages.push(Stage { barrier, ..stage });
            }
        }
        Some(("processor", kind @ ("filter" | "transform"))) => {
            let program = node.get("expression").map_or_else(|| node.require("query"), Ok)?;
            if node.get("query").is_some_and(|query| query.value != program.value) {
                return Err(program.invalid("`query` and `expression` differ: keep one of them"));
            }
            let mode = if kind == "filter" { Mode::Filter } else { Mode::Transform };
            pipeline.add(recipe(mode, program.foreign_program()?, &program), request);
        }
        Some(("processor", kind)) if NEED_A_SERVICE.contains(&kind) && request.checked_files.is_some() => {
            pipeline.findings.push(
                Finding::note(format!("{full_type} needs a service, and is not checked"))
                    .at(node.location())
                    .in_stage(name),
            );
        }
        Some(("processor", kind)) if NEED_A_SERVICE.contains(&kind) => {
            let help = format!("to pass messages through it unchanged, add --skip {name}");
            return Err(node.invalid(format!("{full_type} needs a service, and is not emulated")).with_help(help));
        }
        Some(("output", kind)) if OUTPUTS.contains(&kind) => {
            if let Some(path) = node.get("format").and_then(|format| format.get("path")) {
                super::place(&path.text()?).map_err(|cause| path.invalid(cause))?;
            }
        }
        _ => {
            let known = Vec::from_iter(RUN.iter().chain(&NEED_A_SERVICE).map(|kind| format!("processor/{kind}@v1")));
            let help =
                nearest(&full_type, known.iter().map(String::as_str)).map(|meant| format!("did you mean `{meant}`?"));
            return Err(node.require("type")?.invalid(format!("unknown stage type `{full_type}`")).with_help(help));
        }
    }
    Ok(())
}

/// The stages in Azure's how-to pages have no `type`.
fn infer_type(node: &Node, name: &str, findings: &mut Findings) -> String {
    let label = [name.into(), node.text_of("description").unwrap_or_default()].join(" ").to_lowercase();
    let kind = match (label.contains("filter"), label.contains("transform")) {
        _ if node.get("window").is_some() => "aggregate",
        (true, false) => "filter",
        (false, true) => "transform",
        _ => {
            let program =
                node.text_of("query").or(node.text_of("expression")).and_then(|text| syntax::parse(&text).ok());
            let kind = if program.is_some_and(|program| is_a_test(&program.body)) { "filter" } else { "transform" };
            findings.push(
                Finding::note(format!("the stage has no `type`, and is taken for a {kind}"))
                    .at(node.location())
                    .in_stage(name),
            );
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
