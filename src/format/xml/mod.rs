//! XML. A root element is one message, in one of two shapes: a tree that keeps everything, or by names.

mod characters;
mod entities;
pub mod names;
mod read;
mod tree;
pub mod write;

use bstr::ByteSlice;

use super::XML;
use super::interface::{Decoding, FindLabel, Format};
use super::options::FormatOptions;
use super::transcode::transcode;
use super::writer::Writer;
use crate::value::{Builder, Result, Value};
use entities::Budget;

pub struct Xml;

impl Format for Xml {
    fn name(&self) -> &'static str {
        "xml"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &[
            "xml",
            "xsd",
            "xsl",
            "xslt",
            "wsdl",
            "xhtml",
            "svg",
            "rss",
            "atom",
            "rdf",
            "opml",
            "kml",
            "gpx",
            "gml",
            "csproj",
            "fsproj",
            "vbproj",
            "vcxproj",
            "sqlproj",
            "slnx",
            "props",
            "targets",
            "nuspec",
            "resx",
            "xaml",
            "wxs",
            "pom",
            "iml",
            "plist",
            "storyboard",
            "xib",
            "xlf",
            "xliff",
            "graphml",
            "bpmn",
            "dita",
            "trx",
        ]
    }

    fn declared_encoding(&self) -> Option<FindLabel> {
        Some(|start| {
            let (declaration, _) = start.trim_ascii_start().strip_prefix(b"<?xml")?.split_once_str("?>")?;
            let label = declaration.split_once_str("encoding")?.1.split(|byte| b"\"'".contains(byte)).nth(1)?;
            // The library takes ASCII for a name of windows-1252, but text that says so and has more is UTF-8.
            (!label.to_ascii_lowercase().ends_with(b"ascii")).then_some(label)
        })
    }

    fn decode(&self, decoding: Decoding) -> usize {
        let (options, mut budget) = (decoding.reading.options, Budget::for_input(decoding.chunk.length));
        let is_written_back = decoding.reading.output_format == Some(XML);
        transcode(decoding, |bytes, builder, warnings| {
            if !options.has_xml_names {
                return read::read(bytes, &mut tree::Tree(builder), &mut budget);
            }
            let mut elements = names::Elements::default();
            let step = read::read(bytes, &mut elements, &mut budget);
            if step.outcome.is_ok() {
                warnings.extend(elements.build(bytes, is_written_back, builder));
            }
            step
        })
    }

    fn encode(&self, value: &Value, writer: &mut Writer) -> Result<()> {
        let write = if writer.options.has_xml_names { names::write } else { write::write_element };
        write(value, writer).map(|()| writer.push("\n"))
    }

    fn holds_one_document(&self, _: &FormatOptions) -> bool {
        true
    }

    fn lead(&self, text: &[u8]) -> usize {
        read::read(text, &mut tree::Tree(&mut Builder::default()), &mut Budget::for_input(text.len())).lead
    }
}
