//! Which stages of an Azure definition run, and in what order.

use super::envelope::Partitioning;
use super::resources::{is_stage, pipelines};
use super::stages::{StageBuilder, StageDefinition};
use crate::definition::{Finding, Node, Pipeline, Request};

pub fn is_definition(root: &Node) -> bool {
    is_stage(root) || !pipelines(root).is_empty()
}

pub fn read(root: &Node, request: &Request, pipeline: &mut Pipeline) {
    let findings = &mut pipeline.findings;
    let (mut stages, mut all_names) = (Vec::new(), Vec::new());
    let found = pipelines(root);
    if found.is_empty() {
        stages.push(StageDefinition {
            names: vec![root.text_of("displayName").unwrap_or("stage".into())],
            node: root.clone(),
            is_input: false,
        });
        all_names.extend(stages[0].names.clone());
    } else if found.len() > 1 && !request.is_checking() && request.stages.is_empty() {
        let names = Vec::from_iter(found.iter().flat_map(members).map(|stage| stage.name().clone()));
        return findings.push(
            root.invalid("there is more than one pipeline")
                .with_help(format!("pick a stage with --stage: {}", names.join(", "))),
        );
    }
    for node in &found {
        node.report_slips(&["enabled", "input", "stages", "description"], findings);
        all_names.extend(members(node).into_iter().flat_map(|stage| stage.names));
        let chain = findings.take(chain(node)).unwrap_or_default();
        let includes_unreached = request.is_checking() || !request.stages.is_empty();
        for unreached in members(node)
            .iter()
            .filter(|stage| !chain.is_empty() && !chain.contains(stage.name()) && request.stages.is_empty())
        {
            findings.push(
                Finding::note("no `next` leads to this stage, so it never runs")
                    .at(unreached.node.location())
                    .in_stage(unreached.name()),
            );
        }
        let mut members = members(node);
        members.retain(|stage| includes_unreached || chain.contains(stage.name()));
        members.sort_by_key(|stage| chain.iter().position(|id| id == stage.name()).unwrap_or(usize::MAX));
        if let Some(node) = node.get("input") {
            let names = Vec::from_iter(["input".into()].into_iter().chain(node.text_of("displayName")));
            all_names.extend(names.clone());
            stages.push(StageDefinition { node, names, is_input: true });
        }
        stages.extend(members);
    }
    request.check_names(&Vec::from_iter(all_names.iter().map(String::as_str)), root.location(), findings);
    let mut builder = StageBuilder { root, request, pipeline, partitioning: Partitioning::default() };
    let named = stages.iter().map(|stage| (stage.names.iter().map(String::as_str).collect(), stage));
    for stage in request.select(named.collect()) {
        builder.add(stage);
    }
}

/// The entries of `stages`, in the order of the file.
fn members<'a>(pipeline: &Node<'a>) -> Vec<StageDefinition<'a>> {
    let named = |node: Node<'a>| StageDefinition {
        names: [node.key()].into_iter().chain(node.text_of("displayName")).collect(),
        node,
        is_input: false,
    };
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
