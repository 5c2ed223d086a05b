//! Conductor's `JSON_JQ_TRANSFORM` task.

mod definition;
mod java;
mod json_path;
mod language;
mod placeholders;
mod task;

pub use definition::{is_definition, read};
pub use task::{compile, refusal};
