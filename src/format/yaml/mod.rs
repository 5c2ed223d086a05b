//! YAML streams: read by the 1.2 core schema, written so that 1.1 readers agree.

mod brackets;
mod documents;
mod locate;
mod read;
mod scalar;
mod tag;
mod write;

use saphyr_parser::Event;

pub use documents::{YamlFramer, first_document};
pub(super) use locate::locate;
pub(super) use read::read;
pub(super) use write::write;

fn starts_node(event: &Event) -> bool {
    matches!(event, Event::Scalar(..) | Event::Alias(_) | Event::SequenceStart(..) | Event::MappingStart(..))
}
