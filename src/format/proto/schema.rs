//! `.proto` files, compiled with their imports and the well-known types.

use std::path::{Path, PathBuf};

use prost_reflect::{DescriptorPool, MessageDescriptor};

use super::message::MessageType;

pub struct Schema {
    pub pool: DescriptorPool,
    /// The files that were asked for, as the pool names them.
    files: Vec<String>,
}

impl From<DescriptorPool> for Schema {
    fn from(pool: DescriptorPool) -> Schema {
        Schema { files: pool.files().map(|file| file.name().into()).collect(), pool }
    }
}

impl Schema {
    /// Imports are looked for in `folders`, beside each file, in the folders above it, and in the current one.
    pub fn compile(files: &[PathBuf], folders: &[PathBuf]) -> Result<Schema, String> {
        let resolve =
            |path: &PathBuf| path.canonicalize().map_err(|error| format!("cannot read {}: {error}", path.display()));
        let files: Vec<PathBuf> = files.iter().map(resolve).collect::<Result<_, _>>()?;
        let mut folders: Vec<PathBuf> = folders.iter().map(resolve).collect::<Result<_, _>>()?;
        folders.extend(files.iter().flat_map(|file| file.ancestors().skip(1)).map(Path::to_path_buf));
        folders.extend(std::env::current_dir());
        // Only this form of the error has the file and the line.
        let describe = |error: protox::Error| format!("{error:?}");
        let mut compiler = protox::Compiler::new(folders).map_err(describe)?;
        compiler.open_files(&files).map_err(describe)?;
        let files = compiler.files().filter(|file| !file.is_import()).map(|file| file.name().into()).collect();
        Ok(Schema { pool: compiler.descriptor_pool(), files })
    }

    /// By its full name, or by the end of it if only one has that. With no name, the only one that the files define.
    pub fn message_type(&self, name: Option<&str>) -> Result<MessageType, String> {
        let name = name.map(|name| name.trim_start_matches('.'));
        if let Some(exact) = name.and_then(|name| self.pool.get_message_by_name(name)) {
            return Ok(MessageType::new(exact));
        }
        let is_own = |message: &MessageDescriptor| self.files.iter().any(|file| file == message.parent_file().name());
        let all = || self.pool.all_messages().filter(|message| !message.is_map_entry());
        let is_meant = |message: &MessageDescriptor| match name {
            Some(name) => message.full_name().ends_with(&format!(".{name}")),
            None => is_own(message) && message.parent_message().is_none(),
        };
        let list = |messages: &[MessageDescriptor]| {
            Vec::from_iter(messages.iter().map(MessageDescriptor::full_name)).join(", ")
        };
        match (&Vec::from_iter(all().filter(is_meant))[..], name) {
            ([only], _) => Ok(MessageType::new(only.clone())),
            ([], None) => Err("the .proto files define no message".into()),
            ([], Some(name)) => Err(format!(
                "there is no message {name}; the .proto files define {}",
                list(&Vec::from_iter(all().filter(is_own)))
            )),
            (several, _) => Err(format!("name one of these with --message: {}", list(several))),
        }
    }
}
