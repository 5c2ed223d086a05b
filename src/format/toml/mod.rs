//! TOML 1.1. A file is one message.

mod read;
mod tree;
mod write;

pub(super) use read::{locate, read};
pub(super) use write::write;
