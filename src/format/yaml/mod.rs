//! YAML streams: read by the 1.2 core schema, written so that 1.1 readers agree.

mod documents;
mod locate;
mod read;
mod scalar;
mod write;

pub use documents::YamlFramer;
pub(super) use locate::locate;
pub(super) use read::read;
pub(super) use write::write;
