//! Conductor's task and workflow JSON.

use super::placeholders;
use super::task::{self, MISSING_EXPRESSION, Parameters};
use crate::definition::{Finding, Findings, Node, Pipeline, Recipe, Request};
use crate::program::nearest;
use crate::stage::Mode;
use crate::value::{Kind, descend};

const TYPE: &str = "JSON_JQ_TRANSFORM";
const TASK_KEYS: [&str; 8] = [
    "taskReferenceName",
    "type",
    "inputParameters",
    "taskDefinition",
    "decisionCases",
    "defaultCase",
    "forkTasks",
    "loopOver",
];

pub fn is_definition(root: &Node) -> bool {
    match root.value.kind() {
        Kind::Array => {
            root.children().first().is_some_and(|first| first.value.kind() == Kind::Object && is_definition(first))
        }
        _ => {
            ["tasks", "taskReferenceName", "inputParameters"].iter().any(|key| root.get(key).is_some())
                || root.text_of("type").as_deref() == Some(TYPE)
        }
    }
}

/// Looks everywhere but in parameters, so that no way of nesting tasks hides one.
fn gather<'a>(node: &Node<'a>, tasks: &mut Vec<Node<'a>>, findings: &mut Findings) {
    let has_expression =
        node.get("inputParameters").is_some_and(|parameters| parameters.get("queryExpression").is_some());
    if node.get("taskReferenceName").is_some() || has_expression {
        node.report_slips(&TASK_KEYS, findings);
    }
    match node.text_of("type") {
        Some(kind) if kind == TYPE => tasks.push(node.clone()),
        Some(kind) if has_expression && nearest(&kind, [TYPE]).is_some() => {
            findings
                .push(node.invalid(format!("unknown task type `{kind}`")).with_help(format!("did you mean `{TYPE}`?")));
        }
        _ => {}
    }
    for child in node
        .children()
        .iter()
        .filter(|child| !matches!(child.key().as_str(), "inputParameters" | "inputTemplate" | "outputParameters"))
    {
        descend(|| gather(child, tasks, findings));
    }
}

pub fn read(root: &Node, request: &Request, pipeline: &mut Pipeline) {
    let mut tasks = Vec::new();
    gather(root, &mut tasks, &mut pipeline.findings);
    let names = Vec::from_iter(
        tasks
            .iter()
            .map(|task| Vec::from_iter(["taskReferenceName", "name"].iter().filter_map(|key| task.text_of(key)))),
    );
    let parts = tasks.iter().zip(&names).map(|(task, names)| {
        let names = if names.is_empty() { vec!["task"] } else { names.iter().map(String::as_str).collect() };
        (names.clone(), (task, names[0]))
    });
    for (task, name) in
        request.choose(&format!("{TYPE} task"), parts.collect(), root.location(), &mut pipeline.findings)
    {
        if let Err(finding) = add(task, name, request, pipeline) {
            pipeline.findings.push(finding.in_stage(name));
        }
    }
}

/// Every string in `node`, at any depth.
fn strings<'a>(node: &Node<'a>) -> Vec<(Node<'a>, String)> {
    node.text().map_or_else(
        |_| descend(|| node.children().iter().flat_map(strings).collect()),
        |text| vec![(node.clone(), text)],
    )
}

fn add(node: &Node, name: &str, request: &Request, pipeline: &mut Pipeline) -> Result<(), Finding> {
    let written = node.get("inputParameters").ok_or_else(|| node.invalid(MISSING_EXPRESSION))?;
    written.expect(Kind::Object)?;
    let defaults = node.get("taskDefinition").and_then(|definition| definition.get("inputTemplate"));
    let Some(expression) = written.get("queryExpression").or_else(|| defaults.as_ref()?.get("queryExpression")) else {
        written.report_slips(&["queryExpression"], &mut pipeline.findings);
        return Err(written.invalid(MISSING_EXPRESSION));
    };
    let texts = Vec::from_iter([&written].into_iter().chain(&defaults).flat_map(strings));
    let unsupported =
        texts.iter().filter_map(|(node, text)| Some(node.invalid(placeholders::unsupported(text)?).in_stage(name)));
    pipeline.findings.extend(unsupported);
    pipeline.reads_no_input = texts.iter().all(|(_, text)| placeholders::find(text).is_empty());

    let text = expression.text().and_then(|_| expression.foreign_program())?;
    let is_fixed = placeholders::find(&text).is_empty();
    let recipe = Recipe {
        name: name.into(),
        location: Some(expression.location()),
        ..Recipe::new(Mode::Split, text.replace("$${", "${"))
    };
    if !is_fixed && request.is_checking() {
        pipeline
            .findings
            .push(recipe.locate(Finding::note("the queryExpression holds placeholders, so it is unchecked")));
    }
    let defaults = defaults.map(|defaults| defaults.value).unwrap_or_default();
    let parameters =
        Parameters { reference_name: name.into(), written: written.value.to_string(), defaults: defaults.to_string() };
    let task = match is_fixed {
        true => task::compile(&recipe, Some(parameters), request, pipeline),
        false => task::with_expression_from_data(parameters, request),
    };
    if let Some(stage) = pipeline.build_stage(&recipe, Mode::Split, task) {
        pipeline.stages.push(stage);
    }
    Ok(())
}
