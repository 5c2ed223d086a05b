//! The schemas and codecs that statements leave behind, applied in order as Nervix applies them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::binding;
use super::codec_statement::{CodecStatement, Payload};
use super::schema::Schema;
use super::statements::{Change, Namespace, Statement};
use crate::definition::{Finding, Location};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    pub kind: Namespace,
    pub name: String,
    pub domain: String,
}

#[derive(Clone, Default)]
pub struct Catalog {
    pub schemas: BTreeMap<Name, Schema>,
    /// In the order of their statements.
    pub codecs: Vec<(Name, CodecStatement)>,
    /// The schemas that came from other files.
    borrowed: BTreeSet<Name>,
    /// The schemas that this file has dropped, which another file must not bring back.
    dropped: BTreeSet<Name>,
}

/// A statement that Nervix would refuse, and the codec that does not fit its schemas, if that is why.
pub struct Refusal {
    pub finding: Finding,
    pub codec: Option<Name>,
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.kind {
            Namespace::Schema => write!(formatter, "the schema `{}`", self.name),
            Namespace::Wire(format) => write!(formatter, "the wire {format} schema `{}`", self.name),
            Namespace::Codec => write!(formatter, "the codec `{}`", self.name),
        }
    }
}

impl Name {
    /// The names of a codec's schema, and of its wire schema if it has one.
    pub fn used_by(&self, codec: &CodecStatement) -> (Name, Option<Name>) {
        let beside = |kind, name: &str| Name { kind, name: name.into(), domain: self.domain.clone() };
        let wire = if let Payload::Wire(format, name) = &codec.payload {
            Some(beside(Namespace::Wire(format), name))
        } else {
            None
        };
        (beside(Namespace::Schema, &codec.schema), wire)
    }
}

impl Catalog {
    /// Applies one file's statements. `outside` has the schemas of other files, for those that this one lacks.
    pub fn apply(&mut self, statements: Vec<(Statement, Location)>, outside: &Catalog) -> Vec<Refusal> {
        let (mut domain, mut refusals) = (String::new(), Vec::new());
        // What there was at `BEGIN`, and the names that have changed since codecs were last checked.
        let (mut transaction, mut changed) = (None::<(Catalog, Location)>, BTreeSet::new());
        for (statement, location) in statements {
            let mut refuse = |cause: &str| {
                refusals.push(Refusal { finding: Finding::invalid(cause).at(location.clone()), codec: None });
            };
            match statement {
                Statement::Use(name) => domain = name,
                Statement::Begin if transaction.is_some() => refuse("a transaction is already open"),
                Statement::Begin => transaction = Some((self.clone(), location)),
                Statement::Commit | Statement::Revert if transaction.is_none() => refuse("no transaction is open"),
                Statement::Commit => transaction = None,
                Statement::Revert => {
                    changed.clear();
                    transaction.take().into_iter().for_each(|(before, _)| *self = before);
                }
                other => match self.change(other, &domain, outside) {
                    Ok(name) => changed.extend(name),
                    Err(cause) => refuse(&cause),
                },
            }
            if transaction.is_none() {
                refusals.extend(self.check_codecs(&std::mem::take(&mut changed), outside));
            }
        }
        let unfinished = |(_, location)| Finding::invalid("this transaction is never committed").at(location);
        refusals.extend(transaction.map(|open| Refusal { finding: unfinished(open), codec: None }));
        refusals
    }

    /// Looks in `name`'s own domain and then in any other, since a file of schemas need not have a `USE`.
    pub fn find(&self, name: &Name) -> Option<&Schema> {
        let alike = || self.schemas.iter().find(|(other, _)| (other.kind, &other.name) == (name.kind, &name.name));
        self.schemas.get(name).or_else(|| Some(alike()?.1))
    }

    pub fn is_borrowed(&self, name: &Name) -> bool {
        self.borrowed.contains(name)
    }

    fn schema(&mut self, name: &Name, outside: &Catalog) -> Result<&mut Schema, String> {
        if !self.schemas.contains_key(name)
            && !self.dropped.contains(name)
            && let Some(schema) = outside.find(name)
        {
            self.schemas.insert(name.clone(), schema.clone());
            self.borrowed.insert(name.clone());
        }
        self.schemas.get_mut(name).ok_or_else(|| format!("{name} is not declared"))
    }

    /// Gives the name of what has changed.
    fn change(&mut self, statement: Statement, domain: &str, outside: &Catalog) -> Result<Option<Name>, String> {
        let named = |kind, name: &str| Name { kind, name: name.into(), domain: domain.into() };
        let taken = |name, keeps_first| if keeps_first { Ok(None) } else { Err(format!("{name} already exists")) };
        let name = match statement {
            Statement::CreateSchema { kind, schema, keeps_first } => {
                let name = named(kind, &schema.name);
                if self.schemas.contains_key(&name) && !self.borrowed.remove(&name) {
                    return taken(name, keeps_first);
                }
                self.schemas.insert(name.clone(), schema);
                name
            }
            Statement::CreateCodec { codec, keeps_first } => {
                let name = named(Namespace::Codec, &codec.name);
                if self.codecs.iter().any(|(known, _)| *known == name) {
                    return taken(name, keeps_first);
                }
                self.codecs.push((name.clone(), *codec));
                name
            }
            Statement::Alter(kind, name, changes) => {
                let name = named(kind, &name);
                let schema = self.schema(&name, outside)?;
                changes
                    .into_iter()
                    .try_for_each(|change| alter(schema, change))
                    .map_err(|cause| format!("{name} {cause}"))?;
                name
            }
            Statement::Drop(Namespace::Codec, name) => {
                let name = named(Namespace::Codec, &name);
                let is_known = self.codecs.iter().chain(&outside.codecs).any(|(known, _)| *known == name);
                self.codecs.retain(|(known, _)| *known != name);
                return if is_known { Ok(None) } else { Err(format!("{name} is not declared")) };
            }
            Statement::Drop(kind, name) => {
                let name = named(kind, &name);
                self.schema(&name, outside)?;
                self.schemas.remove(&name);
                self.dropped.insert(name.clone());
                name
            }
            _ => return Ok(None),
        };
        Ok(Some(name))
    }

    fn check_codecs(&mut self, changed: &BTreeSet<Name>, outside: &Catalog) -> Vec<Refusal> {
        let is_touched = |(name, codec): &&(Name, CodecStatement)| {
            let (schema, wire) = name.used_by(codec);
            changed.contains(name) || changed.contains(&schema) || wire.is_some_and(|wire| changed.contains(&wire))
        };
        let touched = Vec::from_iter(self.codecs.iter().filter(is_touched).cloned());
        let refusal = |(name, codec): (Name, CodecStatement)| {
            let finding = self.check_codec(&name, &codec, outside).err()?.at(codec.location).in_stage(&name.name);
            Some(Refusal { finding, codec: Some(name) })
        };
        touched.into_iter().filter_map(refusal).collect()
    }

    fn check_codec(&mut self, name: &Name, codec: &CodecStatement, outside: &Catalog) -> Result<(), Finding> {
        let mut schema = |name: &Name| match self.schema(name, outside).cloned() {
            Err(_) if self.dropped.contains(name) => {
                Err(Finding::invalid(format!("{name} is dropped while this codec uses it")))
            }
            found => found.map_err(|cause| {
                Finding::invalid(cause)
                    .with_help("create it before the codec, or name its file with --schema".to_owned())
            }),
        };
        let (internal, wire) = name.used_by(codec);
        let (internal, wire) = (schema(&internal)?, wire.as_ref().map(schema).transpose()?);
        let wire = wire.filter(|_| !matches!(codec.payload, Payload::Wire("AVRO", _)));
        binding::check(&internal, wire.as_ref(), &codec.encoded).map_err(Finding::invalid)
    }
}

fn alter(schema: &mut Schema, change: Change) -> Result<(), String> {
    let free = |schema: &Schema, name: &str| {
        schema.field(name).map_or(Ok(()), |_| Err(format!("already has a field `{name}`")))
    };
    let position = |schema: &Schema, name: &str| {
        schema.fields.iter().position(|field| field.name == name).ok_or_else(|| format!("has no field `{name}`"))
    };
    match change {
        Change::SetStrict(is_strict) => schema.is_strict = is_strict,
        Change::Add(field) => free(schema, &field.name).map(|()| schema.fields.push(field))?,
        Change::Drop(name) if position(schema, &name).map(|_| schema.fields.len() == 1)? => {
            return Err(format!("would be left without fields by dropping `{name}`"));
        }
        Change::Drop(name) => schema.fields.retain(|field| field.name != name),
        Change::Rename(name, new) => {
            free(schema, &new).and(position(schema, &name)).map(|at| schema.fields[at].name = new)?
        }
        Change::SetType(name, kind) => position(schema, &name).map(|at| schema.fields[at].kind = kind)?,
        Change::SetOptional(name, is_set) => {
            position(schema, &name).map(|at| schema.fields[at].is_optional = is_set)?
        }
        Change::SetSensitive(name, is_set) => {
            position(schema, &name).map(|at| schema.fields[at].is_sensitive = is_set)?
        }
    }
    Ok(())
}
