//! A definition in JSON, YAML or TOML, read so that any part of it can name its line.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashMap;

use super::written::{Scalar, Written};
use super::{Finding, Findings, Location};
use crate::format::{self, Format, LineTable, decode_all};
use crate::program::{nearest, read_text};
use crate::value::fault::line_and_column;
use crate::value::{Document, Kind, Value, descend, path};

pub struct DefinitionFile {
    path: PathBuf,
    pub text: String,
    pub format: &'static dyn Format,
    root: Value,
    /// For YAML: how each scalar was spelt.
    written: Option<Rc<Written>>,
    /// Whether it holds several Kubernetes manifests, which are then the elements of `root`.
    has_manifests: bool,
    /// Left until a line is asked for, which it seldom is.
    line_table: OnceCell<LineTable>,
}

impl DefinitionFile {
    pub fn open(path: &Path) -> Result<DefinitionFile, Finding> {
        DefinitionFile::open_with_data(path, None)
    }

    /// A repeated key is refused, except under `data_key`, which holds messages and not settings.
    pub fn open_with_data(path: &Path, data_key: Option<&str>) -> Result<DefinitionFile, Finding> {
        let text = read(path)?;
        // Without a telling extension, YAML reads JSON as well.
        let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        let format =
            Some(format::of_file(path)).filter(|&format| is_json || format == format::TOML).unwrap_or(format::YAML);
        let invalid =
            |line, cause: String| Finding::invalid(cause).at(Location { file: path.display().to_string(), line });
        let (mut documents, _) =
            decode_all(format, text.clone().into_bytes()).map_err(|(line, cause)| invalid(line, cause))?;
        let is_manifest = |document: &Value| document.get("apiVersion").and(document.get("kind")).is_some();
        let has_manifests = format == format::YAML && documents.len() > 1 && documents.iter().all(is_manifest);
        if documents.len() > 1 && !has_manifests {
            return Err(invalid(1, format!("the file holds {} documents, where one is expected", documents.len())));
        }
        // The readers of YAML and TOML refuse a repeated key themselves.
        let json = is_json.then(|| Document::parse(text.as_bytes()).ok()).flatten();
        if let Some((key, offset)) = json.and_then(|json| repeated_key(&json, 0, data_key)) {
            let (line, _) = line_and_column(text.as_bytes(), offset);
            return Err(invalid(line, format!("the key {key} is repeated, and only one of its values could count")));
        }
        let written = match format == format::YAML {
            true => {
                let mut all = Written::documents(&text).ok_or_else(|| invalid(1, "this is not valid YAML".into()))?;
                if has_manifests { Some(Written::Sequence(all).into()) } else { all.pop() }
            }
            false => None,
        };
        let root = if has_manifests { documents.into() } else { documents.pop().unwrap_or_default() };
        Ok(DefinitionFile {
            path: path.into(),
            text,
            format,
            root,
            written,
            has_manifests,
            line_table: OnceCell::new(),
        })
    }

    fn line_of(&self, path: &[Value]) -> usize {
        let document = (!self.has_manifests).then_some(Value::Integer(0));
        self.line_table.get_or_init(|| self.format.line_table(&self.text)).line_of(document.iter().chain(path))
    }

    pub fn root(&self) -> Node<'_> {
        Node { file: self, path: Vec::new(), written: self.written.clone(), value: self.root.clone() }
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
    written: Option<Rc<Written>>,
    pub value: Value,
}

impl<'a> Node<'a> {
    fn child(&self, key: Value, value: Value) -> Node<'a> {
        let written = self.written.as_ref().and_then(|written| written.child(&key));
        Node { file: self.file, path: self.path.iter().cloned().chain([key]).collect(), written, value }
    }

    fn scalar(&self) -> Option<&Scalar> {
        self.written.as_ref()?.scalar()
    }

    fn member(&self, key: &str) -> Option<Node<'a>> {
        self.value.get(key).map(|value| self.child(key.into(), value))
    }

    /// A member that is present and not null. `!text` is null to YAML, but was not meant so.
    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        self.member(key)
            .filter(|member| !member.value.is_null() || member.scalar().is_some_and(|scalar| scalar.is_tagged))
    }

    /// The member under one of `keys`, which hold programs, or `None` unless there is exactly one. `null` is valid jq,
    /// so it counts as a program if it is alone, and as absent beside another.
    pub fn one_program_of(&self, keys: &[&str]) -> Option<Node<'a>> {
        let mut members = Vec::from_iter(keys.iter().filter_map(|key| self.member(key)));
        if members.len() > 1 {
            members.retain(|member| {
                !member.value.is_null() || member.scalar().is_some_and(|scalar| scalar.text.is_empty())
            });
        }
        members.pop().filter(|_| members.is_empty())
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

    /// A string, or what YAML took for a number, such as `.inf` or `007`.
    pub fn text(&self) -> Result<String, Finding> {
        let is_text = |scalar: &Scalar| scalar.is_tagged || self.value.kind() == Kind::Number;
        if !self.scalar().is_some_and(is_text) {
            self.expect(Kind::String)?;
        }
        self.as_written()
    }

    /// A scalar as it is spelt, whatever type the format gives it. Anything else as JSON.
    pub fn as_written(&self) -> Result<String, Finding> {
        let refuse = |cause: &str, help: &str| Err(self.invalid(cause).with_help(help.to_owned()));
        match (self.scalar(), self.value.as_str()) {
            (Some(scalar), _) if scalar.is_tagged => refuse(
                "YAML takes a leading `!` for a tag, and drops it",
                "jq negates with `| not`, as in `.deleted | not`; text that starts with `!` goes in quotes",
            ),
            (Some(scalar), _) if scalar.is_cut => {
                refuse("inside { }, YAML ends this text at its first comma", "put it in quotes")
            }
            (Some(scalar), _) if scalar.is_missing() => refuse(
                &format!("`{}` has no value", self.key()),
                "YAML takes `#` for the start of a comment; such text, or empty text, goes in quotes",
            ),
            (_, Some(text)) => Ok(text.into_owned()),
            (Some(scalar), _) => Ok(scalar.text.clone()),
            _ => Ok(self.value.to_string()),
        }
    }

    /// A value for a program to use, unless YAML has changed or dropped a part of what was written.
    pub fn data(&self) -> Result<Value, Finding> {
        descend(|| self.children().iter().try_for_each(|child| child.data().map(drop)))?;
        let spelt = self.scalar().map(|_| self.as_written()).transpose()?;
        match spelt
            .filter(|spelt| self.value.kind() == Kind::Number && matches!(spelt.as_bytes(), [b'0', b'0'..=b'9', ..]))
        {
            Some(_) => Err(self
                .invalid("YAML reads this as a number, without its leading zero")
                .with_help("put it in quotes, or leave out the zero".to_owned())),
            None => Ok(self.value.clone()),
        }
    }

    /// The text of a member, if it has any.
    pub fn text_of(&self, key: &str) -> Option<String> {
        self.get(key)?.text().ok()
    }

    /// A program as written. Under `project`, a list is a list of paths.
    pub fn program(&self) -> Result<String, Finding> {
        if self.key() == "project" && self.value.kind() == Kind::Array {
            let paths = self.children().iter().map(Node::program).collect::<Result<Vec<_>, _>>()?;
            // A comment runs to the end of its line, and must not take the later paths with it.
            return Ok(paths.join(if paths.iter().any(|path| path.contains('#')) { "\n, " } else { ", " }));
        } else if self.value.is_container() {
            let help = "put the program in quotes, since YAML reads { } and [ ] itself";
            return self.text().map_err(|finding| finding.with_help(help.to_owned()));
        }
        let text = self.as_written()?;
        Ok(match self.scalar() {
            _ if self.value.kind() == Kind::Bool => self.value.to_string(),
            Some(scalar) if scalar.program() != scalar.text => scalar.program(),
            _ => text,
        })
    }

    /// A program in the file of another system, which would run what YAML makes of it.
    pub fn foreign_program(&self) -> Result<String, Finding> {
        if self.scalar().is_some_and(|scalar| scalar.program() != scalar.text) {
            let cause = "YAML joins these lines, so a `#` comment swallows the code after it";
            return Err(self.invalid(cause).with_help("keep the lines apart with a `|` block".to_owned()));
        }
        self.program()
    }

    /// A path that is written relative to the file.
    pub fn resolve(&self, relative: &str) -> PathBuf {
        self.file.path.parent().unwrap_or(Path::new("")).join(relative)
    }

    pub fn location(&self) -> Location {
        Location { file: self.file.path.display().to_string(), line: self.file.line_of(&self.path) }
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

/// A key of a JSON object that hides an earlier, different value, and the offset where it stands.
/// What lies under `data_key` is not looked into.
fn repeated_key(document: &Document, node: u32, data_key: Option<&str>) -> Option<(Value, usize)> {
    let mut seen = HashMap::default();
    let is_object = document.text_of(node).starts_with(b"{");
    document.children(node).find_map(|child| {
        if is_object {
            let range = document.key_range_of(child);
            let key = Value::parse(&document.text()[range.clone()]).ok()?;
            let (name, text) = (key.as_str()?.into_owned(), document.text_of(child));
            let is_data = data_key == Some(&name);
            if seen.insert(name, text).is_some_and(|earlier| earlier != text) {
                return Some((key, range.start));
            } else if is_data {
                return None;
            }
        }
        descend(|| repeated_key(document, child, data_key))
    })
}
