//! jstage's own pipeline files.

use super::{Finding, Node, Pipeline, Recipe, Request, SchemaName};
use crate::stage::{Batch, Mode};
use crate::value::{Kind, Number};

const STAGE_KEYS: [&str; 9] = ["filter", "transform", "split", "project", "name", "at", "into", "batch", "schema"];

pub fn read(root: &Node, request: &Request, pipeline: &mut Pipeline) {
    let findings = &mut pipeline.findings;
    let Some(stages) = root.get("stages") else {
        if root.report_slips(&["stages"], findings) {
            let kinds = "a jstage pipeline has `stages`; the others are an Azure stage or pipeline, a Conductor task or workflow, and .nspl";
            findings.push(root.invalid("this is not a definition that jstage knows").with_help(kinds.to_owned()));
        }
        return;
    };
    root.allow_only(&["stages"], findings);
    let nodes = stages
        .list()
        .and_then(|nodes| if nodes.is_empty() { Err(stages.invalid("there are no stages")) } else { Ok(nodes) });
    let mut recipes = Vec::<Recipe>::new();
    for (position, node) in findings.take(nodes).into_iter().flatten().enumerate() {
        let recipe = if node.allow_only(&STAGE_KEYS, findings) { findings.take(recipe(&node, position)) } else { None };
        if let Some(recipe) = recipe.as_ref().filter(|recipe| recipes.iter().any(|earlier| earlier.name == recipe.name))
        {
            findings.push(node.invalid(format!("two stages are named `{}`", recipe.name)));
        }
        recipes.extend(recipe);
    }
    request.check_names(&Vec::from_iter(recipes.iter().map(|recipe| recipe.name.as_str())), root.location(), findings);
    let mut request = request.clone();
    request.options.folder = root.resolve("");
    for recipe in recipes.into_iter().filter(|recipe| request.includes(&[&recipe.name])) {
        pipeline.add(recipe, &request);
    }
}

fn recipe(node: &Node, position: usize) -> Result<Recipe, Finding> {
    node.expect(Kind::Object)?;
    let programs = Vec::from_iter(Mode::ALL.into_iter().filter_map(|mode| Some((mode, node.get(mode.name())?))));
    let [(mode, program)] = &programs[..] else {
        return Err(node.invalid("a stage has exactly one of filter, transform, split and project"));
    };
    let text = |key: &str| node.get(key).map(|member| member.text()).transpose();
    let batch = node.get("batch").map(|batch| match batch.value.as_number() {
        Some(Number::Integer(size @ 1..)) => Ok(Batch::Of(size as usize)),
        _ => Err(batch.invalid("`batch` must be a whole number from 1 up")),
    });
    Ok(Recipe {
        name: text("name")?.unwrap_or_else(|| format!("{}-{}", mode.name(), position + 1)),
        at: text("at")?,
        into: text("into")?,
        batch: batch.transpose()?,
        schema: text("schema")?.map(|schema| SchemaName::new(node.resolve(&schema))),
        location: Some(program.location()),
        ..Recipe::new(*mode, program.program()?)
    })
}
