//! Nervix: schemas and codecs from `.nspl` files. Their programs run on stock jaq, as Nervix runs them.

mod binding;
mod catalog;
mod codec;
mod codec_statement;
mod formats;
mod language;
mod protobuf;
mod schema;
mod stages;
mod statements;
mod tokens;
mod wire;

use std::path::Path;

use catalog::{Catalog, Name};
pub use codec::Codec;
use codec_statement::{CodecStatement, Payload};
pub use formats::transcode;
pub use schema::Schema;
use statements::{Namespace, Statement, Statements};

use super::{Finding, Location, Pipeline, Request, Severity, file};

pub fn is_statements(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("nspl"))
}

fn open(path: &Path) -> Result<Statements, Finding> {
    Ok(statements::parse(&file::read(path)?, &path.display().to_string()))
}

/// What a file of schemas declares. Its codecs are not the caller's concern.
fn open_schemas(path: &Path) -> Result<Catalog, Finding> {
    let (Statements { read, faults, .. }, mut catalog) = (open(path)?, Catalog::default());
    let refusals = catalog.apply(read, &Catalog::default()).into_iter().filter(|refusal| refusal.codec.is_none());
    faults.into_iter().chain(refusals.map(|refusal| refusal.finding)).next().map_or(Ok(catalog), Err)
}

/// The schema with that name, or the only one.
pub fn open_schema(path: &Path, name: Option<&str>) -> Result<Schema, Finding> {
    let internal = open_schemas(path)?.schemas.into_iter().filter(|(name, _)| name.kind == Namespace::Schema);
    let mut schemas = Vec::from_iter(internal.map(|(_, schema)| schema));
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

/// The schemas that `--schema` gives. One that it picks by name stands for that of every codec in `statements`.
fn given_schemas(statements: &Statements, request: &Request) -> Result<Catalog, Finding> {
    let Some(given) = &request.schema else { return Ok(Catalog::default()) };
    if !is_statements(&given.file) {
        return Err(Finding::invalid("a codec's --schema must be a .nspl file"));
    }
    let mut catalog = open_schemas(&given.file)?;
    if given.name.is_some() {
        let schema = open_schema(&given.file, given.name.as_deref())?;
        catalog.schemas.retain(|name, _| name.kind != Namespace::Schema);
        for (statement, _) in &statements.read {
            if let Statement::CreateCodec { codec, .. } = statement {
                let name = Name { kind: Namespace::Schema, name: codec.schema.clone(), domain: String::new() };
                catalog.schemas.insert(name, schema.clone());
            }
        }
    }
    Ok(catalog)
}

pub fn read(path: &Path, request: &Request, pipeline: &mut Pipeline) {
    let Some(statements) = pipeline.findings.take(open(path)) else { return };
    let Some(given) = pipeline.findings.take(given_schemas(&statements, request)) else { return };
    // A schema that this file lacks may come from `--schema`, or from another file that is being checked.
    let mut outside = given.clone();
    let others = request.checked_files.iter().flatten().filter(|other| is_statements(other) && *other != path);
    others.filter_map(|other| open(other).ok()).for_each(|other| drop(outside.apply(other.read, &Catalog::default())));

    let (Statements { read, faults, unchecked, unended }, mut catalog) = (statements, Catalog::default());
    let refusals = catalog.apply(read, &outside);
    pipeline.findings.extend(faults);
    let severity = if request.is_checking() { Severity::Invalid } else { Severity::Note };
    pipeline.findings.extend(unended.into_iter().map(|finding| Finding { severity, ..finding }));
    pipeline.findings.extend(unchecked.into_iter().filter(|_| request.is_checking()));

    let chosen = choose(&catalog, path, request, pipeline);
    // A run needs only its own codec to fit: the schemas of the others may be in files that it was not given.
    let matters = |name: &Name| request.is_checking() || chosen.iter().any(|(chosen, _)| chosen == name);
    let refusals = refusals.into_iter().filter(|refusal| refusal.codec.as_ref().is_none_or(matters));
    pipeline.findings.extend(refusals.map(|refusal| refusal.finding));
    for (name, codec) in chosen {
        let (schema_name, wire) = name.used_by(codec);
        let own = catalog.schemas.get(&schema_name);
        let schema = given.find(&schema_name).filter(|_| !catalog.is_borrowed(&schema_name)).or(own);
        pipeline.is_sensitive |= schema.into_iter().chain(own).any(Schema::is_sensitive);
        let wire = wire.and_then(|wire| catalog.schemas.get(&wire));
        if let Err(finding) = stages::add(codec, schema, wire, request, pipeline) {
            pipeline.findings.push(finding.at(codec.location.clone()).in_stage(&codec.name));
        }
    }
}

/// Without `--stage`, a run takes the only codec that has programs, or else the only one.
fn choose<'a>(
    catalog: &'a Catalog,
    path: &Path,
    request: &Request,
    pipeline: &mut Pipeline,
) -> Vec<&'a (Name, CodecStatement)> {
    let has_programs = |codec: &CodecStatement| matches!(codec.payload, Payload::Jaq(_) | Payload::Protobuf(_));
    let mut candidates = Vec::from_iter(&catalog.codecs);
    if request.stages.is_empty()
        && !request.is_checking()
        && candidates.iter().filter(|(_, codec)| has_programs(codec)).count() == 1
    {
        candidates.retain(|(_, codec)| has_programs(codec));
    }
    let lowercased = |names: &[String]| names.iter().map(|name| name.to_lowercase()).collect();
    let request = Request { stages: lowercased(&request.stages), skip: lowercased(&request.skip), ..request.clone() };
    let parts = candidates.into_iter().map(|entry| (vec![entry.0.name.as_str()], entry)).collect();
    request.choose("codec", parts, Location { file: path.display().to_string(), line: 1 }, &mut pipeline.findings)
}
