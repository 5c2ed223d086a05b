//! Finding and reading the files that `import` and `include` name.

use std::path::{Path, PathBuf};

use super::syntax::{self, Definition, Expression, Form, Import, Problem, Source};
use super::{Dialect, Options};
use crate::value::{Document, Object, Packed, Value};

pub struct Module {
    pub name: String,
    pub text: String,
    pub source: Source,
    pub imports: Vec<Imported>,
}

/// What one `import` or `include` brings.
pub struct Imported {
    /// `None` for a module that is built in.
    path: Option<PathBuf>,
    pub alias: Option<String>,
    pub contents: Contents,
}

pub enum Contents {
    Module(Box<Module>),
    /// The values of a JSON file, as one array.
    Data(Packed),
}

/// Reads a text file as UTF-8, or as whatever its byte order mark says.
pub fn read_text(path: &Path) -> std::io::Result<String> {
    let bytes = std::fs::read(path)?;
    let (encoding, mark) = encoding_rs::Encoding::for_bom(&bytes).unwrap_or((encoding_rs::UTF_8, 0));
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]);
    text.map(String::from).ok_or_else(|| std::io::Error::other(format!("it is not valid {}", encoding.name())))
}

/// Loads all that a program includes and imports.
pub fn load_all(source: &Source, options: &Options) -> Result<Vec<Imported>, Problem> {
    let mut loaded = Vec::new();
    if let Some(path) = &options.included {
        let text =
            read_text(path).map_err(|error| Problem::new(format!("cannot read {}: {error}", path.display()), 0..0))?;
        let module = Module::new(path.clone(), text, &options.library, &mut Vec::new())?;
        loaded.push(Imported { path: Some(path.clone()), alias: None, contents: Contents::Module(Box::new(module)) });
    }
    loaded.extend(load(&source.imports, &options.folder, &options.library, &mut Vec::new())?);
    Ok(loaded)
}

/// Loads `imports`, which stand in a file in `folder`. `open` holds the modules being loaded, to find a cycle.
fn load(
    imports: &[Import],
    folder: &Path,
    library: &[PathBuf],
    open: &mut Vec<PathBuf>,
) -> Result<Vec<Imported>, Problem> {
    let load_one = |import: &Import| {
        let refuse = |message: String| Problem::new(message, import.span.clone());
        let setting = |name: &str| import.metadata.as_ref()?.literal()?.get(name);
        let search = setting("search");
        let search = search.map(|search| search.into_elements().unwrap_or_else(|one| vec![one]));
        let own = search
            .iter()
            .flatten()
            .filter_map(|relative| Some(folder.join(expanded(relative.as_str()?.as_ref().as_ref()))));
        let folders = Vec::from_iter(own.chain(library.iter().cloned()).chain([folder.to_owned()]));
        let path = find(&import.path, if import.is_data { "json" } else { "jq" }, &folders).map_err(refuse)?;
        let text = read_text(&path).map_err(|error| refuse(format!("cannot read {}: {error}", path.display())))?;
        let contents = if import.is_data && setting("raw").is_some_and(|raw| raw.is_truthy()) {
            Contents::Data(Packed::of(&text.into()))
        } else if import.is_data {
            let values = Document::slurp(&text)
                .map_err(|fault| refuse(format!("{}: {}", path.display(), fault.describe(&text))))?;
            Contents::Data(Packed::of(&values))
        } else if open.contains(&path) {
            return Err(refuse(format!("module \"{}\" imports itself", import.path)));
        } else {
            Contents::Module(Box::new(Module::new(path.clone(), text, library, open)?))
        };
        Ok(Imported { path: Some(path), alias: import.alias.clone(), contents })
    };
    imports.iter().map(load_one).collect()
}

pub fn load_built_in(imports: &[Import], dialect: &Dialect) -> Result<Vec<Imported>, Problem> {
    let load_one = |import: &Import| {
        let text = (dialect.module)(&import.path).map_err(|message| Problem::new(message, import.span.clone()))?;
        let module = Module::new(import.path.clone().into(), text, &[], &mut Vec::new())?;
        Ok(Imported { path: None, alias: import.alias.clone(), contents: Contents::Module(Box::new(module)) })
    };
    imports.iter().map(load_one).collect()
}

/// The files that `imports` were read from, with those that they import.
pub fn files(imports: &[Imported]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for Imported { path, contents, .. } in imports {
        paths.extend(path.clone());
        if let Contents::Module(module) = contents {
            paths.extend(files(&module.imports));
        }
    }
    paths
}

/// As in jq, a folder may start with `~` for the home folder, or `$ORIGIN` for that of the executable.
fn expanded(folder: &Path) -> PathBuf {
    let origin = || Some(std::env::current_exe().ok()?.parent()?.to_owned());
    let in_home = folder.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    let in_origin = || folder.strip_prefix("$ORIGIN").ok().and_then(|rest| Some(origin()?.join(rest)));
    in_home.or_else(in_origin).unwrap_or_else(|| folder.into())
}

fn find(name: &str, extension: &str, folders: &[PathBuf]) -> Result<PathBuf, String> {
    if Path::new(name).is_absolute() || name.split(['/', '\\']).any(|part| part == "..") {
        return Err(format!("a module's path must be relative and stay inside its folder: {name}"));
    }
    let last = name.rsplit('/').next().unwrap_or(name);
    let candidates =
        [format!("{name}.{extension}"), format!("{name}/jq/main.{extension}"), format!("{name}/{last}.{extension}")];
    let paths = folders.iter().flat_map(|folder| candidates.iter().map(|candidate| expanded(folder).join(candidate)));
    let found = paths.filter(|path| path.is_file()).find_map(|path| path.canonicalize().ok());
    found.ok_or_else(|| format!("module not found: {name} (name its folder with -L)"))
}

impl Module {
    fn new(path: PathBuf, text: String, library: &[PathBuf], open: &mut Vec<PathBuf>) -> Result<Module, Problem> {
        let name = path.display().to_string();
        let inside = |problem: Problem| Problem {
            module: problem.module.or(Some(Box::new((name.clone(), text.clone())))),
            ..problem
        };
        let source = syntax::parse(&text).map_err(inside)?;
        let body = if let Form::Define { body, .. } = &source.body.form { body } else { &source.body };
        if !body.span.is_empty() {
            return Err(inside(Problem::new("a module may hold only definitions", body.span.clone())));
        }
        open.push(path.clone());
        let imports = load(&source.imports, path.parent().unwrap_or(&path), library, open).map_err(inside)?;
        open.pop();
        Ok(Module { name, text, source, imports })
    }

    pub fn definitions(&self) -> &[Definition] {
        self.source.body.definitions()
    }
}

/// jq's `modulemeta`: a module's own metadata, what it imports and what it defines.
pub fn describe(name: &str, library: &[PathBuf]) -> Result<Value, String> {
    let text = read_text(&find(name, "jq", library)?).map_err(|error| error.to_string())?;
    let source = syntax::parse(&text).map_err(|problem| problem.message)?;
    let extended = |metadata: &Option<Expression>, more: Vec<(&str, Value)>| {
        let written = metadata.as_ref().and_then(|metadata| metadata.literal()?.members());
        let more = more.into_iter().map(|(key, value)| (key.into(), value));
        Value::from(written.into_iter().flatten().chain(more).collect::<Object>())
    };
    let dependencies = source.imports.iter().map(|import| {
        let alias = import.alias.as_deref().map(|alias| ("as", alias.into()));
        let facts = [("is_data", import.is_data.into()), ("relpath", import.path.as_str().into())];
        extended(&import.metadata, alias.into_iter().chain(facts).collect())
    });
    let names = source
        .body
        .definitions()
        .iter()
        .map(|definition| format!("{}/{}", definition.name, definition.parameters.len()).into());
    Ok(extended(&source.metadata, vec![("deps", dependencies.collect()), ("defs", names.collect())]))
}
