//! Which stages of an Azure definition run, and in what order.

use super::envelope::Partitioning;
use super::resources::{is_stage, pipelines};
use super::stages::{Builder, Part};
use crate::definition::{Finding, Node, Pipeline, Request};

pub fn is_definition(root: &Node) -> bool {
    is_stage(root) || !pipelines(root).is_empty()
}

/// A stage with the names that `--stage` and `--skip` may call it, the one for reports first.
struct Named<'a> {
    node: Node<'a>,
    names: Vec<String>,
    is_input: bool,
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
        stages.push(Named {
            names: vec![root.text_of("displayName").unwrap_or("stage".into())],
            node: root.clone(),
            is_input: false,
        });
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
        if let Some(node) = node.get("input") {
            let names = Vec::from_iter(["input".into()].into_iter().chain(node.text_of("displayName")));
            all_names.extend(names.clone());
            stages.push(Named { node, names, is_input: true });
        }
        stages.extend(members);
    }
    request.check_names(&Vec::from_iter(all_names.iter().map(String::as_str)), root.location(), findings);
    let mut builder = Builder { root, request, pipeline, partitioning: Partitioning::default() };
    for Named { node, names, is_input } in request.select(stages.iter().map(|stage| (stage.names(), stage)).collect()) {
        builder.add(&Part { node, name: &names[0], is_input: *is_input });
    }
}

fn members<'a>(pipeline: &Node<'a>) -> Vec<Named<'a>> {
    let named = |node: Node<'a>| Named {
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
