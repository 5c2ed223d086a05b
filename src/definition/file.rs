//! A definition in JSON, YAML or TOML, read so that any part of it can name its line.

use std::path::{Path, PathBuf};

use super::{Finding, Findings, Location};
use crate::format::{Format, decode_all};
use crate::program::{nearest, read_text};
use crate::value::{Kind, Value, path};

pub struct DefinitionFile {
    path: PathBuf,
    text: String,
    format: Format,
    root: Value,
}

impl DefinitionFile {
    pub fn open(path: &Path) -> Result<DefinitionFile, Finding> {
        let text = read(path)?;
        // Without a telling extension, YAML reads JSON as well.
        let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        let format =
            Some(Format::of_file(path)).filter(|&format| is_json || format == Format::Toml).unwrap_or(Format::Yaml);
        let invalid =
            |line, cause: String| Finding::invalid(cause).at(Location { file: path.display().to_string(), line });
        let (mut documents, _) =
            decode_all(format, text.clone().into_bytes()).map_err(|(line, cause)| invalid(line, cause))?;
        match documents.len() {
            0 | 1 => Ok(DefinitionFile { path: path.into(), text, format, root: documents.pop().unwrap_or_default() }),
            count => Err(invalid(1, format!("the file holds {count} documents, where one is expected"))),
        }
    }

    pub fn root(&self) -> Node<'_> {
        Node { file: self, path: Vec::new(), value: self.root.clone() }
    }
}

pub(super) fn read(path: &Path) -> Result<String, Finding> {
    read_text(path).map_err(|error| Finding::invalid(format!("cannot read {}: {error}", path.display())))
}

/// A value in a definition.
#[derive(Clone)]
pub struct Node<'a> {
    file: &'a DefinitionFile,
    path: Vec<Value>,
    pub value: Value,
}

impl<'a> Node<'a> {
    fn child(&self, key: Value, value: Value) -> Node<'a> {
        Node { file: self.file, path: self.path.iter().cloned().chain([key]).collect(), value }
    }

    /// A member that is present and not null.
    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        self.value.get(key).filter(|value| !value.is_null()).map(|value| self.child(key.into(), value))
    }

    pub fn require(&self, key: &str) -> Result<Node<'a>, Finding> {
        self.get(key).ok_or_else(|| self.invalid(format!("`{key}` is missing")))
    }

    /// The elements of an array or the members of an object.
    pub fn children(&self) -> Vec<Node<'a>> {
        self.value.entries().into_iter().flatten().map(|(key, value)| self.child(key, value)).collect()
    }

    /// The key that this stands under.
    pub fn key(&self) -> String {
        self.path.last().map(|key| key.as_str().map_or_else(|| key.to_string(), String::from)).unwrap_or_default()
    }

    pub fn expect(&self, kind: Kind) -> Result<&Self, Finding> {
        let complaint = || {
            format!("{} must be of type {}, not {}", path::display(&self.path), kind.name(), self.value.kind().name())
        };
        if self.value.kind() == kind { Ok(self) } else { Err(self.invalid(complaint())) }
    }

    pub fn list(&self) -> Result<Vec<Node<'a>>, Finding> {
        self.expect(Kind::Array).map(Node::children)
    }

    pub fn text(&self) -> Result<String, Finding> {
        Ok(self.expect(Kind::String)?.value.as_str().unwrap_or_default().into_owned())
    }

    /// The text of a member, if it has any.
    pub fn text_of(&self, key: &str) -> Option<String> {
        self.get(key)?.text().ok()
    }

    /// A program. YAML may have taken `true` for a boolean, and a list is a list of paths.
    pub fn program(&self) -> Result<String, Finding> {
        let paths = (self.key() == "project").then(|| self.list().ok()).flatten();
        match (self.value.kind(), paths) {
            (_, Some(paths)) => Ok(paths.iter().map(Node::text).collect::<Result<Vec<_>, _>>()?.join(", ")),
            (Kind::Bool | Kind::Number, _) => Ok(self.value.to_string()),
            _ => self.text().map_err(|finding| {
                finding.with_help("put the program in quotes, since YAML reads { } and [ ] itself".to_owned())
            }),
        }
    }

    /// A path that is written relative to the file.
    pub fn resolve(&self, relative: &str) -> PathBuf {
        self.file.path.parent().unwrap_or(Path::new("")).join(relative)
    }

    pub fn location(&self) -> Location {
        Location {
            file: self.file.path.display().to_string(),
            line: self.file.format.locate(&self.file.text, &self.path),
        }
    }

    pub fn invalid(&self, message: impl Into<String>) -> Finding {
        Finding::invalid(message).at(self.location())
    }

    /// Reports every key that is not `known`, and returns whether there was none.
    pub fn allow_only(&self, known: &[&str], findings: &mut Findings) -> bool {
        self.report_keys(known, false, findings)
    }

    /// For the files of other systems, which hold more than we know: reports only what looks like a slip.
    pub fn report_slips(&self, known: &[&str], findings: &mut Findings) -> bool {
        self.report_keys(known, true, findings)
    }

    fn report_keys(&self, known: &[&str], only_slips: bool, findings: &mut Findings) -> bool {
        let mut is_clean = true;
        for member in self
            .children()
            .iter()
            .filter(|member| self.value.kind() == Kind::Object && !known.contains(&member.key().as_str()))
        {
            let help = match nearest(&member.key(), known.iter().copied()) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None if only_slips => continue,
                None => format!("the keys here are: {}", known.join(", ")),
            };
            findings.push(member.invalid(format!("unknown key `{}`", member.key())).with_help(help));
            is_clean = false;
        }
        is_clean
    }
}
