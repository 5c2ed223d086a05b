//! YAML streams: read by the 1.2 core schema, written so that 1.1 readers agree.

mod documents;
mod read;
mod scalar;
mod write;

pub use documents::YamlFramer;
pub(super) use read::{locate, read};
pub(super) use write::write;
