//! Following `$ref` to other files, and to nowhere else.

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use jsonschema::{Retrieve, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// Reads a schema file, in whatever format it is.
pub type Load = fn(&Path) -> Result<serde_json::Value, String>;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_').remove(b'/').remove(b'$').remove(b'~');
/// What the name of a file may add to the last part of its `$id`.
const EXTENSIONS: [&str; 5] = ["", ".json", ".schema.json", ".yaml", ".yml"];

#[derive(Clone)]
pub struct LocalFiles {
    load: Load,
    /// In the order of loading.
    loaded: Arc<Mutex<Vec<SchemaFile>>>,
}

#[derive(Clone)]
struct SchemaFile {
    path: PathBuf,
    /// What its references are relative to: its `$id` if that is a full address, and else where it was asked for.
    address: String,
}

pub fn escaped(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED).collect()
}

fn declared_address(schema: &serde_json::Value) -> Option<&str> {
    let id = schema.get("$id").or(schema.get("id"))?.as_str()?;
    id.split('#').next().filter(|id| id.contains("://"))
}

impl LocalFiles {
    /// Also returns the schema in `file`, and its `file://` address. That has the whole path, so that `../` in a
    /// reference leads where it does on disk.
    pub fn open(file: &Path, load: Load) -> Result<(LocalFiles, serde_json::Value, String), String> {
        let (files, schema) = (LocalFiles { load, loaded: Arc::default() }, load(file)?);
        let folder = std::path::absolute(file).and_then(|path| path.parent().unwrap_or(&path).canonicalize());
        let path = folder.map_err(|error| error.to_string())?.join(file.file_name().unwrap_or_default());
        let names = path.components().filter(|part| matches!(part, Component::Normal(_)));
        let address = names
            .fold("file://".to_owned(), |address, name| address + "/" + &escaped(&name.as_os_str().to_string_lossy()));
        files.record(&path, &address, &schema);
        Ok((files, schema, address))
    }

    fn record(&self, path: &Path, address: &str, schema: &serde_json::Value) {
        let addresses = [address].into_iter().chain(declared_address(schema));
        let loaded = addresses.map(|address| SchemaFile { path: path.into(), address: address.into() });
        self.loaded.lock().unwrap_or_else(PoisonError::into_inner).extend(loaded);
    }

    fn loaded(&self) -> Vec<SchemaFile> {
        self.loaded.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        let mut paths = Vec::from_iter(self.loaded().into_iter().map(|loaded| loaded.path));
        paths.dedup();
        paths
    }
}

impl SchemaFile {
    /// Where `address` would be on disk, if files were laid out around this one as addresses are around its own. With
    /// it comes the number of `../` steps on the way.
    fn neighbour(&self, address: &str) -> Option<(usize, PathBuf)> {
        let (own, other) = (Vec::from_iter(self.address.split('/')), Vec::from_iter(address.split('/')));
        let (own_folder, other_folder) = (own.split_last()?.1, other.split_last()?.1);
        let shared = own_folder.iter().zip(other_folder).take_while(|(own, other)| own == other).count();
        // The two must share their scheme and host, which are the first three parts of `https://host/`.
        let steps_up = (shared >= 3).then_some(own_folder.len() - shared)?;
        let rest = other[shared..].join("/");
        let rest = percent_decode_str(&rest).decode_utf8().ok()?;
        Some((steps_up, self.path.ancestors().nth(steps_up + 1)?.join(rest.trim_start_matches('/'))))
    }
}

impl Retrieve for LocalFiles {
    fn retrieve(&self, address: &Uri<String>) -> Result<serde_json::Value, Box<dyn std::error::Error + Send + Sync>> {
        let address = address.as_str();
        let mut neighbours = Vec::from_iter(self.loaded().iter().filter_map(|loaded| loaded.neighbour(address)));
        neighbours.sort_by_key(|(steps_up, _)| *steps_up);
        let is_remote = !address.starts_with("file:");
        for (steps_up, path) in &neighbours {
            let named = EXTENSIONS.iter().map(|extension| {
                let mut name = path.clone().into_os_string();
                name.push(extension);
                PathBuf::from(name)
            });
            let Some(path) = named.into_iter().find(|path| path.is_file()).or((!is_remote).then(|| path.clone()))
            else {
                continue;
            };
            let schema = (self.load)(&path)?;
            // Outside the schema's own folder, a file with the right name but another `$id` is not the one meant.
            if !(is_remote && *steps_up > 0 && declared_address(&schema).is_some_and(|declared| declared != address)) {
                self.record(&path, address, &schema);
                return Ok(schema);
            }
        }
        let place = neighbours.first().map(|(_, path)| format!(", and {} is not that schema", path.display()));
        Err(format!("only files are read: jstage never uses the network{}", place.unwrap_or_default()).into())
    }
}
