//! jstage's own pipeline files.

use std::path::{Path, PathBuf};

use super::{Finding, Location, Node, Pipeline, Recipe, Request, SchemaName, file};
use crate::stage::{Batch, Mode};
use crate::value::{Kind, Number, Packed};

const STAGE_KEYS: [&str; 9] = ["filter", "transform", "split", "project", "name", "at", "into", "batch", "schema"];

pub fn is_definition(root: &Node) -> bool {
    root.get("stages").is_some_and(|stages| stages.value.kind() == Kind::Array)
}

pub fn read(root: &Node, request: &Request, pipeline: &mut Pipeline) {
    let findings = &mut pipeline.findings;
    root.allow_only(&["stages", "variables"], findings);
    let nodes = root.require("stages").and_then(|stages| match stages.children() {
        nodes if nodes.is_empty() => Err(stages.invalid("there are no stages")),
        nodes => Ok(nodes),
    });
    let mut recipes = Vec::<(Recipe, PathBuf)>::new();
    for (position, node) in findings.take(nodes).into_iter().flatten().enumerate() {
        let recipe = if node.allow_only(&STAGE_KEYS, findings) { findings.take(recipe(&node, position)) } else { None };
        if let Some((recipe, _)) = &recipe
            && recipes.iter().any(|(earlier, _)| earlier.name == recipe.name)
        {
            findings.push(node.invalid(format!("two stages are named `{}`", recipe.name)));
        }
        recipes.extend(recipe);
    }
    request.check_names(
        &Vec::from_iter(recipes.iter().map(|(recipe, _)| recipe.name.as_str())),
        root.location(),
        findings,
    );
    let mut request = request.clone();
    let variables = root.get("variables").and_then(|all| findings.take(all.expect(Kind::Object).map(Node::children)));
    for variable in variables.into_iter().flatten() {
        let is_given = request.options.variables.iter().any(|(name, _)| *name == variable.key());
        let value = if is_given { None } else { findings.take(variable.data()) };
        request.options.variables.extend(value.map(|value| (variable.key(), Packed::of(&value))));
    }
    for (recipe, folder) in request.select(recipes.iter().map(|entry| (vec![entry.0.name.as_str()], entry)).collect()) {
        request.options.folder = folder.clone();
        pipeline.program_files.extend(recipe.location.iter().map(|location| location.file.clone().into()));
        pipeline.add(recipe.clone(), &request);
    }
}

/// With the folder that its program is in.
fn recipe(node: &Node, position: usize) -> Result<(Recipe, PathBuf), Finding> {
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
    let (recipe, folder) = match program.get("file").filter(|_| program.value.count() == Some(1)) {
        Some(name) => of_file(mode, &node.resolve(&name.text()?)).map_err(|finding| finding.at(name.location()))?,
        None => {
            (Recipe { location: Some(program.location()), ..Recipe::new(mode, program.program()?) }, node.resolve(""))
        }
    };
    let recipe = Recipe {
        name: text("name")?.unwrap_or_else(|| format!("{}-{}", mode.name(), position + 1)),
        at: text("at")?,
        into: text("into")?,
        batch: batch.transpose()?,
        schema: text("schema")?.map(|schema| SchemaName::new(node.resolve(&schema))),
        ..recipe
    };
    Ok((recipe, folder))
}

fn of_file(mode: Mode, path: &Path) -> Result<(Recipe, PathBuf), Finding> {
    let help = "`{file: NAME}` names a program's file; a program that builds an object goes in quotes";
    let text = file::read(path).map_err(|finding| finding.with_help(help.to_owned()))?;
    let location = Some(Location { file: path.display().to_string(), line: 1 });
    Ok((Recipe { location, is_verbatim: true, ..Recipe::new(mode, text) }, path.with_file_name("")))
}
