//! Azure IoT Data Processor: its pipelines, stages, formats and dialect of jq.

mod aggregate;
mod binary;
mod csv;
mod dataset;
mod definition;
mod enrich;
mod envelope;
mod input;
mod language;
mod last_known;
mod output;
mod payload;
mod resources;
mod settings;
mod stages;

pub use definition::{is_definition, read};
pub use language::{DIALECT, compile};
pub use settings::parse_place;
