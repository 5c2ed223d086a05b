//! jstage's own pipeline files.

use super::{Finding, Node, Pipeline, Recipe, Request, SchemaName};
use crate::stage::{Batch, Mode};
use crate::value::{Kind, Number};

const STAGE_KEYS: [&str; 9] = ["filter", "transform", "split", "project", "name", "at", "into", "batch", "schema"];

pub fn is_definition(root: &Node) -> bool {
    root.get("stages").is_some_and(|stages| stages.value.kind() == Kind::Array)
}

pub fn read(root: &Node, request: &Request, pipeline: &mut Pipeline) {
    let findings = &mut pipeline.findings;
    root.allow_only(&["stages"], findings);
    let nodes = root.require("stages").and_then(|stages| match stages.children() {
        nodes if nodes.is_empty() => Err(stages.invalid("there are no stages")),
        nodes => Ok(nodes),
    });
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
    let program = node.one_program_of(&Mode::ALL.map(Mode::name));
    let mode = program.as_ref().and_then(|program| Mode::ALL.into_iter().find(|mode| mode.name() == program.key()));
    let Some((mode, program)) = mode.zip(program) else {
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
        ..Recipe::new(mode, program.program()?)
    })
}
