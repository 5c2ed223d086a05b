//! One YAML document as JSON: typing its scalars, expanding its aliases and merging its `<<` keys.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use saphyr_parser::{Event, Marker, ParseOptions, Parser, ScalarStyle, ScanError, Span};

use super::scalar::{self, Plain};
use super::tag::Tag;
use crate::format::item::{Malformed, Warning};
use crate::value::{Builder, Document, Spelling, Value, count_characters};

/// The parser's own limit for flow style.
const MAX_DEPTH: usize = 255;
/// Aliases may add this much to a document, plus a multiple of its own size.
const ALIAS_ALLOWANCE: usize = 1 << 20;
const ALIAS_FACTOR: usize = 100;
/// Up to this many keys, comparing with each is quicker than hashing.
const FEW_KEYS: usize = 16;

/// The parser ends a block scalar with a line break even where the text ends without one.
fn without_added_line_break<'a>(event: &Event<'a>, span: &Span, text: &str, characters: usize) -> Option<Event<'a>> {
    let Event::Scalar(value, style @ (ScalarStyle::Literal | ScalarStyle::Folded), anchor, tag) = event else {
        return None;
    };
    let unbroken = value.strip_suffix('\n').filter(|_| span.end.index() >= characters)?;
    let last_line = text.rsplit(['\n', '\r']).next()?.trim_ascii_start();
    (!last_line.is_empty() && unbroken.ends_with(last_line))
        .then(|| Event::Scalar(unbroken.to_owned().into(), *style, *anchor, tag.clone()))
}

struct Open {
    start: usize,
    anchor: usize,
    /// `None` for a sequence.
    mapping: Option<Mapping>,
}

#[derive(Default)]
struct Mapping {
    /// Where its keys start in [`YamlDecoder::keys`].
    first_key: usize,
    many_keys: Option<HashSet<Vec<u8>>>,
    awaits_value: bool,
    /// Where each merge key stands in the JSON.
    merges: Vec<usize>,
}

struct Anchored {
    json: Builder,
    /// The text of a scalar and whether it is unquoted, for when an alias uses it as a key.
    scalar: Option<(String, bool)>,
}

pub(super) struct YamlDecoder<'a> {
    builder: &'a mut Builder,
    warnings: &'a mut Vec<Warning>,
    keeps_spelling: bool,
    budget: usize,
    open: Vec<Open>,
    /// The keys of all open mappings, as ranges of the JSON.
    keys: Vec<Range<usize>>,
    anchors: HashMap<usize, Anchored>,
    pub line: usize,
    has_begun: bool,
}

type Outcome = Result<(), String>;

impl<'a> YamlDecoder<'a> {
    /// For a document of `length` bytes.
    pub fn new(builder: &'a mut Builder, warnings: &'a mut Vec<Warning>, keeps_spelling: bool, length: usize) -> Self {
        let budget = ALIAS_ALLOWANCE + ALIAS_FACTOR * length;
        let (open, keys, anchors) = (Vec::with_capacity(8), Vec::with_capacity(32), HashMap::default());
        YamlDecoder { builder, warnings, keeps_spelling, budget, open, keys, anchors, line: 0, has_begun: false }
    }

    pub fn document(&mut self, text: &str) -> Result<(), Malformed> {
        // A marker counts characters. One at the very end would name the first line of the next document.
        let offset = |marker: &Marker| {
            text.char_indices().nth(marker.index()).map_or(text.trim_end().len(), |(offset, _)| offset)
        };
        let malformed = |error: &ScanError| match error.info() {
            "recursion limit exceeded" => {
                Malformed::new(format!("nesting is deeper than the limit of {MAX_DEPTH}"), offset(error.marker()))
            }
            cause => Malformed::new(cause, offset(error.marker())),
        };
        let characters = count_characters(text.as_bytes());
        for event in Parser::new_from_str_with_options(text, ParseOptions::default().max_block_depth(MAX_DEPTH)) {
            let (event, span) = event.as_ref().map_err(malformed)?;
            self.line = span.start.line().saturating_sub(1);
            let mended = without_added_line_break(event, span, text, characters);
            self.event(mended.as_ref().unwrap_or(event)).map_err(|cause| Malformed::new(cause, offset(&span.start)))?;
        }
        Ok(())
    }

    fn event(&mut self, event: &Event) -> Outcome {
        let is_key = super::starts_node(event) && self.takes_key();
        match event {
            Event::Scalar(text, style, anchor_id, tag) => {
                let (is_plain, tag) = (*style == ScalarStyle::Plain, tag.as_deref().map(Tag::new));
                if text.is_empty() && is_plain && tag.is_none() && self.open.is_empty() {
                    return Ok(());
                }
                let start = self.builder.position();
                if !is_key || *anchor_id != 0 {
                    self.scalar(text, is_plain, tag.as_ref())?;
                    self.remember(*anchor_id, start, Some((text, is_plain)))?;
                }
                if is_key {
                    self.builder.truncate(start);
                    self.key(text, is_plain, tag.as_ref())?;
                }
                Ok(())
            }
            // Only the first value of a message is indexed, so a second must not pass unseen.
            Event::DocumentStart(_) if std::mem::replace(&mut self.has_begun, true) => {
                Err("another document must start with `---` on a line of its own".into())
            }
            Event::Alias(anchor_id) => self.alias(*anchor_id, is_key),
            Event::SequenceStart(..) | Event::MappingStart(..) if is_key => {
                Err("a key must be a scalar, not a collection".into())
            }
            Event::SequenceStart(anchor_id, tag) | Event::MappingStart(anchor_id, tag) => {
                self.open(matches!(event, Event::MappingStart(..)), *anchor_id, tag.as_deref().map(Tag::new).as_ref());
                Ok(())
            }
            Event::SequenceEnd | Event::MappingEnd => self.close(),
            _ => Ok(()),
        }
    }

    #[inline(always)]
    pub fn open(&mut self, is_mapping: bool, anchor: usize, tag: Option<&Tag>) {
        let mapping = is_mapping.then(|| Mapping { first_key: self.keys.len(), ..Mapping::default() });
        let start = self.builder.position();
        self.spell(tag, None);
        self.builder.open(if is_mapping { b'{' } else { b'[' });
        self.open.push(Open { start, anchor, mapping });
    }

    /// Whether the node that comes now is a key. Keys and values take turns.
    fn takes_key(&mut self) -> bool {
        let Some(Open { mapping: Some(mapping), .. }) = self.open.last_mut() else { return false };
        mapping.awaits_value = !mapping.awaits_value;
        mapping.awaits_value
    }

    fn warn(&mut self, text: &'static str, subject: Option<&str>) {
        if self.warnings.iter().all(|warning| warning.text != text) {
            self.warnings.push(Warning::new(text, subject.map(String::from), self.line));
        }
    }

    /// Keeps what JSON cannot say about the next node if it will be YAML again, and otherwise drops it.
    #[inline(always)]
    fn spell(&mut self, tag: Option<&Tag>, plain: Option<&str>) {
        let tag = tag.filter(|tag| !matches!(tag.core_type(), Some("str" | "map" | "seq" | "null" | "bool")));
        if self.keeps_spelling && (tag.is_some() || plain.is_some()) {
            let tag = tag.map(|tag| tag.written.clone());
            self.builder.spell(Spelling { tag, plain: plain.map(String::from), ..Spelling::default() });
        } else if let Some(tag) = tag.filter(|tag| tag.is_unknown()) {
            self.warn("unknown tags are dropped", Some(&tag.written));
        }
    }

    #[inline(always)]
    pub fn scalar(&mut self, text: &str, is_plain: bool, tag: Option<&Tag>) -> Outcome {
        let core = tag.and_then(Tag::core_type);
        let resolved = match core {
            Some("null" | "bool" | "int" | "float") => scalar::resolve(text),
            Some("str") => Plain::String,
            _ if !is_plain || tag.is_some_and(|tag| matches!(&*tag.written, "!" | "!!binary")) => Plain::String,
            _ => scalar::resolve(text),
        };
        match (core, &resolved) {
            (Some("null"), Plain::Null) | (Some("bool"), Plain::Bool(_)) | (Some("float"), Plain::NonFinite(_)) => {}
            (Some("int" | "float"), Plain::Json | Plain::Number(_)) | (Some("str") | None, _) => {}
            (Some(name), _) => return Err(format!("the scalar does not fit its tag !!{name}")),
        }
        let is_spelt = self.keeps_spelling
            && core != Some("str")
            && is_plain
            && match resolved {
                Plain::Null | Plain::Bool(_) => tag.is_some(),
                Plain::String => scalar::is_ambiguous(text),
                _ => true,
            };
        self.spell(tag, is_spelt.then_some(text));
        match resolved {
            Plain::Null => self.builder.json("null"),
            Plain::Bool(truth) => self.builder.json(if truth { "true" } else { "false" }),
            Plain::Json => self.builder.json(text),
            Plain::NonFinite(float) => self.builder.float(float),
            Plain::String => self.builder.string(text),
            Plain::Number(decimal) => {
                if scalar::has_leading_zero(text) {
                    self.warn("a number with a leading zero, like 0644, is decimal in YAML 1.2; octal is 0o644", None);
                }
                self.builder.json(decimal);
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn key(&mut self, text: &str, is_plain: bool, tag: Option<&Tag>) -> Outcome {
        let is_plain = is_plain && tag.is_none_or(|tag| tag.core_type() != Some("str"));
        let start = self.builder.position();
        let plain = if text.is_empty() { "~" } else { text };
        self.spell(
            tag.filter(|_| text != "<<"),
            Some(plain).filter(|_| self.keeps_spelling && is_plain && scalar::is_ambiguous(text)),
        );
        self.builder.key(text);
        let Some(Open { mapping: Some(mapping), .. }) = self.open.last_mut() else { return Ok(()) };
        if is_plain && text == "<<" {
            mapping.merges.push(start);
            return Ok(());
        }
        let (json, earlier) = (self.builder.text(), &self.keys[mapping.first_key..]);
        let is_new = if earlier.len() < FEW_KEYS {
            earlier.iter().all(|key| json[key.clone()] != json[start..])
        } else {
            mapping
                .many_keys
                .get_or_insert_with(|| earlier.iter().map(|key| json[key.clone()].to_vec()).collect())
                .insert(json[start..].to_vec())
        };
        self.keys.push(start..json.len());
        if is_new { Ok(()) } else { Err(format!("the key {} is repeated", Value::from(text))) }
    }

    fn spend(&mut self, bytes: usize) -> Outcome {
        let refusal =
            || format!("aliases expand the document past the limit of 1 MB plus {ALIAS_FACTOR} times its size");
        self.budget = self.budget.checked_sub(bytes).ok_or_else(refusal)?;
        Ok(())
    }

    fn remember(&mut self, anchor: usize, start: usize, scalar: Option<(&str, bool)>) -> Outcome {
        if anchor != 0 {
            self.spend(self.builder.position() - start)?;
            let json = self.builder.excerpt(start..self.builder.position());
            self.anchors
                .insert(anchor, Anchored { json, scalar: scalar.map(|(text, is_plain)| (text.into(), is_plain)) });
        }
        Ok(())
    }

    fn alias(&mut self, anchor: usize, is_key: bool) -> Outcome {
        let anchored = self.anchors.get(&anchor).ok_or("an alias cannot refer to a node that contains it")?;
        let (size, scalar) = (anchored.json.position(), anchored.scalar.clone());
        self.spend(size)?;
        if is_key {
            let (text, is_plain) = scalar.ok_or("a key must be a scalar, not a collection")?;
            return self.key(&text, is_plain, None);
        }
        self.builder.append(&self.anchors[&anchor].json);
        Ok(())
    }

    pub fn close(&mut self) -> Outcome {
        let Some(Open { start, anchor, mapping }) = self.open.pop() else { return Ok(()) };
        self.builder.close(if mapping.is_some() { b'}' } else { b']' });
        if let Some(mapping) = mapping {
            self.keys.truncate(mapping.first_key);
            if !mapping.merges.is_empty() {
                self.merge(start, &mapping.merges)?;
            }
        }
        self.remember(anchor, start, None)
    }

    /// Rewrites the mapping at `start` with each merge key replaced by the members that it brings.
    /// The mapping's own keys win, and after them the earliest source.
    fn merge(&mut self, start: usize, merges: &[usize]) -> Outcome {
        let written = self.builder.excerpt(start..self.builder.position());
        let document =
            Document::parse(&written.text()[..written.position() - 1]).map_err(|fault| fault.flaw.to_string())?;
        let key = |member: u32| &document.text()[document.key_range_of(member)];
        let is_merge = |member: u32| merges.contains(&(start + document.key_range_of(member).start));
        let mut taken = HashSet::from_iter(document.children(0).filter(|&member| !is_merge(member)).map(key));
        let mut members = Vec::new();
        for member in document.children(0) {
            if !is_merge(member) {
                members.push(member);
                continue;
            }
            let sources = if document.text_of(member)[0] == b'[' {
                Vec::from_iter(document.children(member))
            } else {
                vec![member]
            };
            for source in sources {
                if document.text_of(source)[0] != b'{' {
                    return Err("the merge key << takes a mapping or a list of mappings".into());
                }
                members.extend(document.children(source).filter(|&merged| taken.insert(key(merged))));
            }
        }
        self.builder.truncate(start + 1);
        for member in members {
            self.builder.append_part(&written, document.key_range_of(member).start..document.range_of(member).end + 1);
        }
        self.builder.close(b'}');
        Ok(())
    }
}
