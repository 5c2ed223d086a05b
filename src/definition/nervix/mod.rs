//! Nervix: schemas and JAQ codecs from `.nspl` files, run on stock jaq as Nervix runs them.

mod codec;
mod convert;
mod guards;
mod jaq;
mod schema;
mod statements;
mod tokens;

use std::path::Path;

pub use codec::Codec;
pub use convert::transcode;
pub use schema::Schema;
use statements::{CodecStatement, Statements, Text, Type};

use super::recipe::boxed;
use super::{Finding, Location, Pipeline, Recipe, Request, file};
use crate::format::{Encoding, Format};
use crate::stage::{Mode, Stage};

pub fn is_statements(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("nspl"))
}

fn open(path: &Path) -> Result<Statements, Finding> {
    Ok(statements::parse(&file::read(path)?, &path.display().to_string()))
}

fn open_whole(path: &Path) -> Result<Statements, Finding> {
    let mut statements = open(path)?;
    if statements.faults.is_empty() { Ok(statements) } else { Err(statements.faults.remove(0)) }
}

/// The schema with that name, or the only one.
pub fn open_schema(path: &Path, name: Option<&str>) -> Result<Schema, Finding> {
    let mut schemas = open_whole(path)?.schemas;
    let help = format!(
        "name one as {}#NAME; it has: {}",
        path.display(),
        Vec::from_iter(schemas.iter().map(|schema| schema.name.as_str())).join(", ")
    );
    schemas.retain(|schema| name.is_none_or(|name| schema.name.eq_ignore_ascii_case(name)));
    match (schemas.len(), name) {
        (1, _) => Ok(schemas.remove(0)),
        (0, Some(name)) => Err(Finding::invalid(format!("{} has no schema `{name}`", path.display())).with_help(help)),
        (count, _) => {
            Err(Finding::invalid(format!("{} has {count} schemas", path.display()))
                .with_help((count > 0).then_some(help)))
        }
    }
}

pub fn read(path: &Path, request: &Request, pipeline: &mut Pipeline) {
    let Some(Statements { schemas, codecs, faults }) = pipeline.findings.take(open(path)) else { return };
    pipeline.findings.extend(faults);
    let is_asked_for = |codec: &CodecStatement| request.stages.iter().any(|name| codec.name.eq_ignore_ascii_case(name));
    let stages = request.stages.iter().map(|name| name.to_lowercase()).collect();
    let request = &Request { stages, ..request.clone() };
    let candidates =
        codecs.iter().filter(|codec| codec.ingestion.is_some() || codec.emitting.is_some() || is_asked_for(codec));
    let start = Location { file: path.display().to_string(), line: 1 };
    for codec in request.choose(
        "JAQ codec",
        candidates.map(|codec| (vec![codec.name.as_str()], codec)).collect(),
        start,
        &mut pipeline.findings,
    ) {
        let claim = |finding: Finding| finding.at(codec.location.clone()).in_stage(&codec.name);
        let schema = pipeline.findings.take(schema_of(codec, &schemas, request).map_err(claim));
        pipeline.is_sensitive |= schema.as_ref().is_some_and(Schema::is_sensitive);
        let added = if request.checked_files.is_some() {
            check(codec, pipeline)
        } else {
            add(codec, schema, request, pipeline)
        };
        pipeline.findings.take(added.map_err(claim));
    }
}

/// From `--schema`, else from the codec's own file, else from the other files being checked.
fn schema_of(codec: &CodecStatement, own: &[Schema], request: &Request) -> Result<Schema, Finding> {
    let mut schemas = Vec::new();
    match &request.schema {
        Some(given) if !is_statements(&given.file) => {
            return Err(Finding::invalid("a codec's --schema must be a .nspl file"));
        }
        Some(given) if given.name.is_some() => {
            schemas.push(Schema { name: codec.schema.clone(), ..open_schema(&given.file, given.name.as_deref())? })
        }
        Some(given) => schemas = open_whole(&given.file)?.schemas,
        None => {}
    }
    let others =
        request.checked_files.iter().flatten().filter(|path| is_statements(path)).filter_map(|path| open(path).ok());
    let mut schemas =
        schemas.into_iter().chain(own.iter().cloned()).chain(others.flat_map(|statements| statements.schemas));
    let missing = || {
        Finding::invalid(format!("the schema `{}` is not declared", codec.schema))
            .with_help("name its file with --schema".to_owned())
    };
    let schema = schemas.find(|schema| schema.name == codec.schema).ok_or_else(missing)?;
    for (position, name) in codec.encoded.iter().enumerate() {
        if !schema.fields.iter().any(|field| field.name == *name && field.kind == Type::Datetime)
            || codec.encoded[..position].contains(name)
        {
            return Err(Finding::invalid(format!(
                "ENCODE may name only DATETIME fields, once each, which `{name}` is not"
            )));
        }
    }
    Ok(schema)
}

fn recipe(codec: &CodecStatement, mode: Mode, text: &Text) -> Recipe {
    Recipe {
        name: codec.name.clone(),
        location: Some(text.location.clone()),
        is_verbatim: true,
        ..Recipe::new(mode, text.program.clone())
    }
}

fn check(codec: &CodecStatement, pipeline: &mut Pipeline) -> Result<(), Finding> {
    for text in [&codec.ingestion, &codec.emitting, &codec.batch].into_iter().flatten() {
        let recipe = recipe(codec, Mode::Split, text);
        if let Some(stage) = pipeline.stage(&recipe, Mode::Split, boxed(Codec::ingesting(None, &text.program, None))) {
            pipeline.stages.push(stage);
        }
    }
    codec
        .format
        .as_ref()
        .map(drop)
        .map_err(|kind| Finding::note(format!("{kind} is not emulated, so the codec can be checked but not run")))
}

fn add(
    codec: &CodecStatement,
    schema: Option<Schema>,
    request: &Request,
    pipeline: &mut Pipeline,
) -> Result<(), Finding> {
    let format =
        *codec.format.as_ref().map_err(|kind| Finding::invalid(format!("FROM {kind} codecs are not emulated")))?;
    let undeclared = |direction: &str, help: &str| {
        Finding::invalid(format!("the codec does not declare {direction}")).with_help(help.to_owned())
    };
    let mut add_stage = |text: &Text, mode, engine, barrier| {
        let recipe = recipe(codec, mode, text);
        if let Some(stage) = pipeline.stage(&recipe, mode, boxed(engine)) {
            pipeline.stages.push(Stage { barrier, ..stage });
        }
    };
    let barrier = request.batch.map(|batch| Box::new(batch) as _);
    if !request.emit {
        let text = codec
            .ingestion
            .as_ref()
            .ok_or_else(|| undeclared("ON INGESTION", "run its other direction with --emit"))?;
        add_stage(text, Mode::Split, Codec::ingesting(Some(&codec.name), &text.program, schema), barrier);
        pipeline.input_format = Some(format);
        return Ok(());
    }
    let text = codec.emitting.as_ref().ok_or_else(|| undeclared("ON EMITTING", "leave out --emit"))?;
    // CBOR is not text, and is left to our own writer.
    let payload = Some(format).filter(|&format| format != Format::Cbor && !request.has_output_format);
    add_stage(
        text,
        Mode::Transform,
        Codec::emitting(&codec.name, "ON EMITTING", &text.program, schema, payload.filter(|_| barrier.is_none())),
        None,
    );
    if barrier.is_some() {
        let text = codec.batch.as_ref().ok_or_else(|| undeclared("ON EMITTING BATCH", "leave out --batch and -s"))?;
        add_stage(
            text,
            Mode::Transform,
            Codec::emitting(&codec.name, "ON EMITTING BATCH", &text.program, None, payload),
            barrier,
        );
    }
    let as_written = Encoding { raw: true, terminator: None, ..Encoding::default() };
    pipeline.encoding = (!request.has_output_format)
        .then(|| if payload.is_some() { as_written } else { Encoding { format, ..Encoding::default() } });
    Ok(())
}
