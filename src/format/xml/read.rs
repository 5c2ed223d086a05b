//! Checking a root element, resolving its entities, and showing its parts to the shape that is being built.

use std::borrow::Cow;

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::characters::{find_forbidden, is_forbidden, is_name};
use super::entities::{Budget, Entities, MAX_NESTING};
use crate::format::item::{BYTE_ORDER_MARK, Malformed, Step, utf8};
use crate::value::MAX_DEPTH;

/// Each element is an object and an array.
const MAX_ELEMENT_DEPTH: usize = MAX_DEPTH / 2 - 1;
const FORBIDDEN: &str = "XML allows no control characters";

pub enum Part<'a> {
    /// With the position of its tag, and whether that closes it too.
    Start {
        name: &'a str,
        attributes: &'a [(&'a str, Cow<'a, str>)],
        position: usize,
        is_empty: bool,
    },
    End,
    Text(&'a str),
    Cdata(&'a str),
    Comment(&'a str),
    Instruction {
        target: &'a str,
        content: &'a str,
    },
}

pub trait Shape {
    fn add(&mut self, part: Part);
}

pub fn read(bytes: &[u8], shape: &mut impl Shape, budget: &mut Budget) -> Step {
    // Files that were saved with a mark and then joined have one between documents. The parser would pass over one
    // at its start without counting it.
    if let Some(rest) = bytes.trim_ascii_start().strip_prefix(BYTE_ORDER_MARK) {
        return Step::new(Some(bytes.len() - rest.len()), Ok(()));
    }
    let (entities, text) = Default::default();
    let mut decoder =
        XmlDecoder { shape, budget, entities, text, depth: 0, position: 0, allows_control_references: false };
    let (mut parser, mut lead) = (parser(bytes), 0);
    loop {
        let start = parser.buffer_position() as usize;
        (lead, decoder.position) = (if decoder.depth == 0 { start } else { lead }, start);
        let outcome = match parser.read_event() {
            Ok(event) => decoder.event(event, 0).map_err(|cause| Malformed::new(cause, start)),
            Err(error) => utf8(&bytes[..(parser.buffer_position() as usize).min(bytes.len())])
                .map_err(|fault| Malformed {
                    hint: Some("if its declaration does not name the right encoding, give --encoding LABEL"),
                    ..fault
                })
                .and(Err(Malformed::new(error, parser.error_position() as usize))),
        };
        match outcome {
            Ok(false) => {}
            Ok(true) => {
                let length = parser.buffer_position() as usize;
                let outcome = find_forbidden(&bytes[..length])
                    .map_or(Ok(()), |position| Err(Malformed::new(FORBIDDEN, position)));
                return Step { length: Some(length), lead, outcome };
            }
            Err(malformed) => return Step::new(None, Err(malformed)),
        }
    }
}

fn parser(bytes: &[u8]) -> Reader<&[u8]> {
    let mut parser = Reader::from_reader(bytes);
    parser.config_mut().check_comments = true;
    parser
}

struct XmlDecoder<'a, S> {
    shape: &'a mut S,
    budget: &'a mut Budget,
    entities: Entities,
    /// Text comes in pieces around each entity.
    text: String,
    depth: usize,
    position: usize,
    /// XML 1.1 allows a reference to a control character, and 1.0 does not.
    allows_control_references: bool,
}

impl<S: Shape> XmlDecoder<'_, S> {
    /// Returns whether the message, or the input, has ended. `nesting` counts the entities that the event is in.
    fn event(&mut self, event: Event, nesting: usize) -> Result<bool, String> {
        if !matches!(event, Event::Text(_) | Event::GeneralRef(_)) && !self.text.is_empty() {
            self.shape.add(Part::Text(&self.text));
            self.text.clear();
        }
        match event {
            Event::Start(_) | Event::Empty(_) if self.depth == MAX_ELEMENT_DEPTH => {
                return Err(format!("nesting is deeper than the limit of {MAX_ELEMENT_DEPTH}"));
            }
            Event::Start(element) => {
                self.start(&element, false)?;
                self.depth += 1;
            }
            Event::Empty(element) => return self.start(&element, true).map(|()| self.depth == 0),
            Event::End(_) => {
                self.shape.add(Part::End);
                self.depth -= 1;
                return Ok(self.depth == 0);
            }
            Event::Eof if self.depth == 0 => return Ok(true),
            Event::Eof => return Err("the input ends inside an element".into()),
            Event::Text(text) if self.depth == 0 && text.trim_ascii().is_empty() => {}
            Event::Text(_) | Event::GeneralRef(_) | Event::CData(_) if self.depth == 0 => {
                return Err("text outside the root element".into());
            }
            Event::DocType(doctype) if self.depth == 0 => self.entities.define(&doctype.xml10_content())?,
            Event::Decl(declaration) if self.depth == 0 => {
                self.allows_control_references = declaration.version().is_ok_and(|version| version == "1.1")
            }
            _ if self.depth == 0 => {}
            Event::Text(text) => self.text += &text.xml10_content(),
            Event::GeneralRef(reference) => self.reference(&reference, nesting)?,
            Event::CData(text) => self.shape.add(Part::Cdata(&text.xml10_content())),
            Event::Comment(text) => self.shape.add(Part::Comment(&text.xml10_content())),
            Event::PI(instruction) => {
                let (target, content) = (name(instruction.target())?, instruction.content().trim_ascii_start());
                self.shape.add(Part::Instruction { target, content });
            }
            Event::Decl(_) | Event::DocType(_) => return Err("a declaration cannot stand inside an element".into()),
        }
        Ok(false)
    }

    fn check_references(&self, text: &str) -> Result<(), &'static str> {
        let is_allowed = |character: char| self.allows_control_references && ('\u{1}'..' ').contains(&character);
        if text.contains(|character| is_forbidden(character) && !is_allowed(character)) {
            Err(FORBIDDEN)
        } else {
            Ok(())
        }
    }

    /// The text of an entity may hold markup, and must close what it opens.
    fn reference(&mut self, reference: &BytesRef, nesting: usize) -> Result<(), String> {
        if let Some(character) =
            reference.resolve_char_ref().map_err(|_| "the reference is to no character, or to a control character")?
        {
            self.text.push(character);
            return Ok(self.check_references(character.encode_utf8(&mut [0; 4]))?);
        } else if let Some(text) = resolve_xml_entity(reference) {
            self.text += text;
            return Ok(());
        } else if nesting == MAX_NESTING {
            return Err(format!("entities hold each other deeper than the limit of {MAX_NESTING}"));
        }
        let (text, depth) = (self.entities.expand(reference, self.budget)?.clone(), self.depth);
        self.check_references(&text)?;
        let mut parser = parser(text.as_bytes());
        loop {
            match parser.read_event().map_err(|error| format!("in an entity: {error}"))? {
                Event::Eof if self.depth == depth => return Ok(()),
                Event::Eof => return Err("an entity opens an element that it does not close".into()),
                event => self.event(event, nesting + 1)?,
            };
        }
    }

    fn start(&mut self, element: &BytesStart, is_empty: bool) -> Result<(), String> {
        let mut attributes = Vec::new();
        for attribute in element.attributes() {
            let (attribute, mut refusal) = (attribute.map_err(|error| error.to_string())?, None);
            if attribute.value.contains('<') {
                return Err("an attribute cannot hold <, which is written &lt;".into());
            }
            let (entities, budget) = (&self.entities, &mut *self.budget);
            let value = attribute.normalized_value_with(XmlVersion::Implicit1_0, MAX_NESTING, |entity| {
                let text =
                    resolve_xml_entity(entity).map_or_else(|| entities.expand(entity, budget).map(|text| &**text), Ok);
                text.map_err(|cause| refusal = Some(cause)).ok()
            });
            let value = value.map_err(|error| refusal.map_or_else(|| error.to_string(), String::from))?;
            if let Cow::Owned(resolved) = &value {
                self.check_references(resolved)?;
            }
            attributes.push((name(attribute.key.0)?, value));
        }
        self.shape.add(Part::Start {
            name: name(element.name().0)?,
            attributes: &attributes,
            position: self.position,
            is_empty,
        });
        Ok(())
    }
}

fn name(name: &str) -> Result<&str, &'static str> {
    if is_name(name) { Ok(name) } else { Err("invalid name") }
}
