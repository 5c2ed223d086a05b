//! XML. A root element is one message, shaped `{t: name, a: attributes, c: children}`.

use std::borrow::Cow;

use quick_xml::escape::{EscapeError, resolve_xml_entity};
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::interface::{Decoding, Format};
use super::item::{Malformed, Step, utf8};
use super::transcode::transcode;
use super::writer::Writer;
use crate::value::{Builder, Kind, MAX_DEPTH, Result, Value};

/// Each element is an object and an array.
const MAX_ELEMENT_DEPTH: usize = MAX_DEPTH / 2 - 1;

/// It is not named, since after a stray `&` the name is data.
const UNKNOWN_ENTITY: &str = "the entity is not one of XML's own, and no other is loaded; a plain & is written &amp;";

pub struct Xml;

impl Format for Xml {
    fn name(&self) -> &'static str {
        "xml"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["xml"]
    }

    fn decode(&self, decoding: Decoding) -> usize {
        transcode(decoding, |bytes, builder, _| read(bytes, builder))
    }

    fn encode(&self, value: &Value, writer: &mut Writer) -> Result<()> {
        write(value, writer)
    }

    fn holds_one_document(&self) -> bool {
        true
    }

    fn lead(&self, text: &[u8]) -> usize {
        read(text, &mut Builder::default()).lead
    }
}

fn is_name(name: &str) -> bool {
    let is_letter = |character: char| {
        character.is_ascii_alphabetic()
            || matches!(character, '_' | ':' | '\u{C0}'..='\u{EFFFF}') && !character.is_whitespace()
    };
    name.starts_with(is_letter)
        && name.chars().all(|character| is_letter(character) || matches!(character, '0'..='9' | '-' | '.' | '\u{B7}'))
}

fn is_forbidden(character: char) -> bool {
    matches!(character, '\0'..='\u{8}' | '\u{B}' | '\u{C}' | '\u{E}'..='\u{1F}' | '\u{FFFE}' | '\u{FFFF}')
}

fn read(bytes: &[u8], builder: &mut Builder) -> Step {
    let mut reader = Reader::from_reader(bytes);
    reader.config_mut().check_comments = true;
    let mut tree = Tree { builder, depth: 0, text: String::new() };
    let mut lead = 0;
    loop {
        let start = reader.buffer_position() as usize;
        lead = if tree.depth == 0 { start } else { lead };
        let outcome = match reader.read_event() {
            Ok(event) => tree.event(event).map_err(|cause| Malformed::new(cause, start)),
            Err(error) => utf8(&bytes[..(reader.buffer_position() as usize).min(bytes.len())])
                .map_err(|fault| Malformed {
                    hint: Some("XML is read as UTF-8, or as UTF-16 with a byte order mark"),
                    ..fault
                })
                .and(Err(Malformed::new(error, reader.error_position() as usize))),
        };
        match outcome {
            Ok(false) => {}
            Ok(true) => {
                let length = reader.buffer_position() as usize;
                let control = bytes[..length].iter().position(|&byte| is_forbidden(byte.into()));
                let outcome = control
                    .map_or(Ok(()), |position| Err(Malformed::new("XML allows no control characters", position)));
                return Step { length: Some(length), lead, outcome };
            }
            Err(malformed) => return Step::new(None, Err(malformed)),
        }
    }
}

struct Tree<'a> {
    builder: &'a mut Builder,
    depth: usize,
    /// Text comes in pieces around each entity.
    text: String,
}

impl Tree<'_> {
    /// Returns whether the message, or the input, has ended.
    fn event(&mut self, event: Event) -> Result<bool, String> {
        if !matches!(event, Event::Text(_) | Event::GeneralRef(_)) && !self.text.is_empty() {
            self.builder.string(&self.text);
            self.text.clear();
        }
        match event {
            Event::Start(_) | Event::Empty(_) if self.depth == MAX_ELEMENT_DEPTH => {
                return Err(format!("nesting is deeper than the limit of {MAX_ELEMENT_DEPTH}"));
            }
            Event::Start(element) => {
                self.open(&element)?;
                self.builder.key("c");
                self.builder.open(b'[');
                self.depth += 1;
            }
            Event::Empty(element) => {
                self.open(&element)?;
                self.builder.close(b'}');
                return Ok(self.depth == 0);
            }
            Event::End(_) => {
                self.builder.close(b']');
                self.builder.close(b'}');
                self.depth -= 1;
                return Ok(self.depth == 0);
            }
            Event::Eof if self.depth == 0 => return Ok(true),
            Event::Eof => return Err("the input ends inside an element".into()),
            Event::Text(text) if self.depth == 0 && text.trim_ascii().is_empty() => {}
            Event::Text(_) | Event::GeneralRef(_) | Event::CData(_) if self.depth == 0 => {
                return Err("text outside the root element".into());
            }
            _ if self.depth == 0 => {}
            Event::Text(text) => self.text += &text.xml10_content(),
            Event::GeneralRef(reference) => self.text += &entity(&reference)?,
            Event::CData(text) => self.record(&[("cdata", &text.xml10_content())]),
            Event::Comment(text) => self.record(&[("comment", &text.xml10_content())]),
            Event::PI(instruction) => {
                let members = [("target", instruction.target()), ("content", instruction.content().trim_ascii_start())];
                self.builder.open(b'{');
                self.builder.key("pi");
                self.record(&members[..if members[1].1.is_empty() { 1 } else { 2 }]);
                self.builder.close(b'}');
            }
            Event::Decl(_) | Event::DocType(_) => return Err("a declaration cannot stand inside an element".into()),
        }
        Ok(false)
    }

    fn record(&mut self, members: &[(&str, &str)]) {
        self.builder.open(b'{');
        for (key, text) in members {
            self.builder.key(key);
            self.builder.string(text);
        }
        self.builder.close(b'}');
    }

    fn open(&mut self, element: &BytesStart) -> Result<(), String> {
        fn name(name: &str) -> Result<&str, &str> {
            if is_name(name) { Ok(name) } else { Err("invalid name") }
        }
        self.builder.open(b'{');
        self.builder.key("t");
        self.builder.string(name(element.name().0)?);
        let mut attributes = element.attributes().peekable();
        if attributes.peek().is_some() {
            self.builder.key("a");
            self.builder.open(b'{');
            for attribute in attributes {
                let attribute = attribute.map_err(|error| error.to_string())?;
                self.builder.key(name(attribute.key.0)?);
                let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|error| match error {
                    quick_xml::Error::Escape(EscapeError::UnrecognizedEntity(..)) => UNKNOWN_ENTITY.into(),
                    other => other.to_string(),
                });
                self.builder.string(&value?);
            }
            self.builder.close(b'}');
        }
        Ok(())
    }
}

/// Only XML's own five and character references. A DTD is never read, so none of its entities is loaded.
fn entity(reference: &BytesRef) -> Result<Cow<'static, str>, String> {
    match reference.resolve_char_ref().map_err(|error| error.to_string())? {
        Some(character) => Ok(character.to_string().into()),
        None => resolve_xml_entity(reference).map(Cow::from).ok_or_else(|| UNKNOWN_ENTITY.into()),
    }
}

fn write(value: &Value, writer: &mut Writer) -> Result<()> {
    write_element(value, writer)?;
    writer.push("\n");
    Ok(())
}

fn write_element(element: &Value, writer: &mut Writer) -> Result<()> {
    let is_known = |(key, _): (Value, Value)| matches!(key.as_bytes().as_deref(), Some(b"t" | b"a" | b"c"));
    let name = element.get("t").filter(|_| element.members().is_some_and(|mut members| members.all(is_known)));
    let name = name
        .ok_or_else(|| writer.cannot_hold("a value that is not an element, {t: name, a: attributes, c: children}"))?;
    writer.push("<");
    writer.inside(&"t".into(), |writer| write_name(&name, writer))?;
    if let Some(attributes) = element.get("a").filter(|attributes| !attributes.is_null()) {
        writer.inside(&"a".into(), |writer| write_attributes(&attributes, writer))?;
    }
    let Some(children) = element.get("c").filter(|children| !children.is_null()) else {
        writer.push("/>");
        return Ok(());
    };
    writer.push(">");
    writer.inside(&"c".into(), |writer| match children.kind() {
        Kind::Array => writer
            .entries(&children)
            .try_for_each(|(index, child)| writer.inside(&index, |writer| write_node(&child, writer))),
        _ => write_node(&children, writer),
    })?;
    writer.push("</");
    write_name(&name, writer)?;
    writer.push(">");
    Ok(())
}

fn write_name(name: &Value, writer: &mut Writer) -> Result<()> {
    writer.push(&name.as_str().filter(|name| is_name(name)).ok_or_else(|| writer.cannot_hold("this as a name"))?);
    Ok(())
}

fn write_attributes(attributes: &Value, writer: &mut Writer) -> Result<()> {
    if attributes.kind() != Kind::Object {
        return Err(writer.cannot_hold("attributes that are not an object"));
    }
    writer.entries(attributes).try_for_each(|(name, value)| {
        writer.inside(&name, |writer| {
            writer.push(" ");
            write_name(&name, writer)?;
            writer.push("=\"");
            write_escaped(&text_of(&value, writer)?, true, writer);
            writer.push("\"");
            Ok(())
        })
    })
}

fn write_node(node: &Value, writer: &mut Writer) -> Result<()> {
    let only = |key: &str| node.get(key).filter(|_| node.count() == Some(1));
    let markup = if let Some(text) = only("cdata") {
        format!("<![CDATA[{}]]>", text_of(&text, writer)?.replace("]]>", "]]]]><![CDATA[>"))
    } else if let Some(comment) = only("comment") {
        let text = Some(text_of(&comment, writer)?).filter(|text| !text.contains("--") && !text.ends_with('-'));
        format!("<!--{}-->", text.ok_or_else(|| writer.cannot_hold("-- in a comment"))?)
    } else if let Some(instruction) = only("pi") {
        writer.push("<?");
        write_name(&instruction.get("target").unwrap_or_default(), writer)?;
        match instruction.get("content").map(|content| text_of(&content, writer)).transpose()? {
            Some(content) if content.contains("?>") => return Err(writer.cannot_hold("?> in a processing instruction")),
            Some(content) => format!(" {content}?>"),
            None => "?>".into(),
        }
    } else if node.kind() == Kind::Object {
        return write_element(node, writer);
    } else {
        write_escaped(&text_of(node, writer)?, false, writer);
        return Ok(());
    };
    writer.push(&markup);
    Ok(())
}

fn text_of(value: &Value, writer: &Writer) -> Result<String> {
    match value.as_str() {
        Some(text) if text.contains(is_forbidden) => Err(writer.cannot_hold("a control character")),
        Some(text) => Ok(text.into_owned()),
        None if matches!(value.kind(), Kind::Bool | Kind::Number) => Ok(value.to_string()),
        None => Err(writer.cannot_hold(&format!("{} as text", value.kind().name()))),
    }
}

/// A reader turns literal line breaks and tabs in an attribute into spaces, and CR anywhere into LF.
fn write_escaped(text: &str, in_attribute: bool, writer: &mut Writer) {
    for character in text.chars() {
        match character {
            '<' => writer.push("&lt;"),
            '>' => writer.push("&gt;"),
            '&' => writer.push("&amp;"),
            '\r' => writer.push("&#13;"),
            '"' if in_attribute => writer.push("&quot;"),
            '\n' if in_attribute => writer.push("&#10;"),
            '\t' if in_attribute => writer.push("&#9;"),
            _ => writer.push(character.encode_utf8(&mut [0; 4])),
        }
    }
}
