//! Where each node of a YAML document stands.
//!
//! The parser says what comes next, and a cursor finds it in the text. The parser's own spans will not do: they
//! count characters, take in the comment after a quoted scalar, and leave out dashes and colons.

use std::ops::Range;

use saphyr_parser::{Event, Parser, ScalarStyle};

use super::plain::value_of_plain;
use crate::edit::draft::next_line;
use crate::format::Malformed;
use crate::format::yaml::brackets::with_closers_indented;
use crate::value::Value;
use crate::value::index::is_space;

pub struct Node {
    /// With its anchor and tag. No node ends with a line break.
    pub start: usize,
    pub end: usize,
    pub properties: Option<Box<Properties>>,
    pub form: Form,
    /// Whether it is, or holds, an anchor or an alias.
    pub has_references: bool,
}

#[derive(Default)]
pub struct Properties {
    /// The parser's number for it, and its text with the `&`.
    pub anchor: Option<(usize, Range<usize>)>,
    pub tag: Option<Range<usize>>,
    pub end: usize,
}

pub enum Form {
    /// A key without a value, or a dash without an element.
    Empty,
    /// The value is known only for a key, and under a merge key.
    Scalar {
        style: ScalarStyle,
        start: usize,
        value: Value,
    },
    Alias(usize),
    Block(Vec<Entry>),
    /// With where its inside starts.
    Flow(usize, Vec<Entry>),
    /// A mapping of one entry, without braces, in a flow sequence.
    Pair(Vec<Entry>),
}

pub struct Entry {
    pub start: usize,
    pub key: Option<Box<Node>>,
    /// After the dash or the colon.
    pub indicator_end: Option<usize>,
    pub value: Node,
}

impl Node {
    pub fn anchor(&self) -> Option<(usize, Range<usize>)> {
        self.properties.as_ref()?.anchor.clone()
    }

    pub fn tag(&self) -> Option<Range<usize>> {
        self.properties.as_ref()?.tag.clone()
    }

    pub fn entries(&self) -> &[Entry] {
        match &self.form {
            Form::Block(entries) | Form::Flow(_, entries) | Form::Pair(entries) => entries,
            _ => &[],
        }
    }
}

impl Entry {
    /// The key of a mapping's entry.
    pub fn name(&self) -> Value {
        match self.key.as_ref().map(|key| &key.form) {
            Some(Form::Scalar { value, .. }) => value.clone(),
            _ => "".into(),
        }
    }

    pub fn is_merge(&self) -> bool {
        is_merge_key(self.key.as_deref())
    }

    pub fn has_references(&self) -> bool {
        self.value.has_references || self.key.as_ref().is_some_and(|key| key.has_references)
    }
}

fn is_merge_key(key: Option<&Node>) -> bool {
    matches!(key, Some(Node { form: Form::Scalar { style: ScalarStyle::Plain, value, .. }, properties: None, .. })
        if value.as_plain_bytes() == Some(b"<<"))
}

/// The root of a document that is known to be valid.
pub fn parse(text: &str) -> Option<Node> {
    let mut root = None;
    let mut attempt = |parsed: &str| {
        root = Cursor { text, position: 0, parser: Parser::new_from_str(parsed), merge_depth: 0 }.document();
        root.as_ref().map(|_| ()).ok_or_else(Malformed::default)
    };
    attempt(text).or_else(|_| with_closers_indented(text, attempt)).ok()?;
    root
}

struct Cursor<'a, 'input> {
    text: &'a str,
    position: usize,
    parser: Parser<'input, saphyr_parser::StrInput<'input>>,
    /// How many merge keys the cursor is under.
    merge_depth: usize,
}

impl<'input> Cursor<'_, 'input> {
    fn event(&mut self) -> Option<Event<'input>> {
        self.parser.next_event()?.ok().map(|(event, _)| event)
    }

    fn rest(&self) -> &[u8] {
        self.text.as_bytes().get(self.position..).unwrap_or_default()
    }

    /// Passes over white space and comments, and says where that ends.
    fn advance(&mut self) -> usize {
        loop {
            self.position += self.rest().iter().take_while(|&&byte| is_space(byte)).count();
            if self.rest().first() != Some(&b'#') {
                return self.position;
            }
            self.position += memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len());
        }
    }

    /// Passes over the indicator if it comes next. In block style, white space must follow it.
    fn take(&mut self, indicator: u8, needs_space: bool) -> Option<usize> {
        let before = self.position;
        self.advance();
        let rest = self.rest();
        let is_next =
            rest.first() == Some(&indicator) && (!needs_space || rest.get(1).is_none_or(|&byte| is_space(byte)));
        self.position = if is_next { self.position + 1 } else { before };
        is_next.then_some(self.position)
    }

    /// An anchor, an alias or a tag.
    fn word(&mut self) -> Range<usize> {
        let start = self.advance();
        let is_verbatim = self.rest().starts_with(b"!<");
        let belongs = |&&byte: &&u8| !is_space(byte) && (is_verbatim || !b",[]{}".contains(&byte));
        self.position += self.rest().iter().take_while(belongs).count();
        start..self.position
    }

    fn document(&mut self) -> Option<Node> {
        loop {
            match self.event()? {
                Event::StreamStart | Event::DocumentStart(false) => {}
                Event::DocumentStart(true) => {
                    while self.text.as_bytes().get(self.advance()) == Some(&b'%') {
                        self.position = next_line(self.text, self.position);
                    }
                    self.position += self.text.get(self.position..)?.find("---")? + 3;
                }
                event => return self.node(event, false, false),
            }
        }
    }

    fn properties(&mut self, anchor: usize, has_tag: bool) -> Option<Box<Properties>> {
        let mut properties = (anchor != 0 || has_tag).then(Box::<Properties>::default)?;
        for _ in 0..usize::from(anchor != 0) + usize::from(has_tag) {
            let word = self.word();
            match self.text.as_bytes().get(word.start) {
                Some(b'&') => properties.anchor = Some((anchor, word)),
                _ => properties.tag = Some(word),
            }
        }
        properties.end = self.position;
        Some(properties)
    }

    fn node(&mut self, event: Event, is_in_flow: bool, is_key: bool) -> Option<Node> {
        let (anchor, has_tag) = match &event {
            Event::Scalar(_, _, anchor, tag) | Event::SequenceStart(anchor, tag) | Event::MappingStart(anchor, tag) => {
                (*anchor, tag.is_some())
            }
            _ => (0, false),
        };
        let is_empty = matches!(&event, Event::Scalar(text, ScalarStyle::Plain, ..) if text.is_empty());
        let start = if is_empty && anchor == 0 && !has_tag { self.position } else { self.advance() };
        let properties = self.properties(anchor, has_tag);
        let form = match event {
            _ if is_empty => Form::Empty,
            Event::Alias(anchor) => {
                self.word();
                Form::Alias(anchor)
            }
            Event::Scalar(text, style, _, tag) => {
                let start = self.advance();
                self.pass_scalar(&text, style);
                let is_typed = style == ScalarStyle::Plain && tag.is_none_or(|tag| tag.suffix != "str");
                let value = match (is_key, self.merge_depth) {
                    (false, 0) => Value::Null,
                    (false, _) if is_typed => value_of_plain(&text),
                    _ => Value::from(&*text),
                };
                Form::Scalar { style, start, value }
            }
            Event::SequenceStart(..) => self.collection(false, is_in_flow)?,
            Event::MappingStart(..) => self.collection(true, is_in_flow)?,
            _ => return None,
        };
        let mut node = Node { start, end: self.position, properties, form, has_references: false };
        node.has_references =
            anchor != 0 || matches!(node.form, Form::Alias(_)) || node.entries().iter().any(Entry::has_references);
        self.text.is_char_boundary(node.end).then_some(node)
    }

    fn collection(&mut self, is_mapping: bool, is_in_flow: bool) -> Option<Form> {
        let [opener, closer] = if is_mapping { *b"{}" } else { *b"[]" };
        let (inside, mut entries) = (self.take(opener, false), Vec::new());
        let is_flow = is_in_flow || inside.is_some();
        loop {
            let event = self.event()?;
            if inside.is_some() {
                self.take(b',', false);
            }
            if matches!(event, Event::SequenceEnd | Event::MappingEnd) {
                break;
            }
            let start = self.advance();
            entries.push(if is_mapping {
                self.take(b'?', true);
                let key = Box::new(self.node(event, is_flow, true)?);
                let (indicator_end, event) = (self.take(b':', !is_flow), self.event()?);
                let is_merge = usize::from(is_merge_key(Some(&key)));
                self.merge_depth += is_merge;
                let value = self.node(event, is_flow, false)?;
                self.merge_depth -= is_merge;
                Entry { start, key: Some(key), indicator_end, value }
            } else {
                let indicator_end = if is_flow { Some(start) } else { Some(self.take(b'-', true)?) };
                Entry { start, key: None, indicator_end, value: self.node(event, is_flow, false)? }
            });
        }
        Some(match inside {
            Some(inside) => self.take(closer, false).map(|_| Form::Flow(inside, entries))?,
            None if is_flow => Form::Pair(entries),
            None => Form::Block(entries),
        })
    }

    fn pass_scalar(&mut self, value: &str, style: ScalarStyle) {
        match style {
            ScalarStyle::Plain if self.rest().starts_with(value.as_bytes()) => self.position += value.len(),
            ScalarStyle::Plain => self.pass_words(value),
            ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted => {
                let (quote, escape) = if style == ScalarStyle::SingleQuoted { (b'\'', b'\'') } else { (b'"', b'\\') };
                self.position += 1;
                while let Some(found) = memchr::memchr2(quote, escape, self.rest()) {
                    let rest = &self.rest()[found..];
                    let is_escape = rest[0] == b'\\' || rest.starts_with(b"''");
                    self.position += found + 1 + usize::from(is_escape);
                    if !is_escape {
                        break;
                    }
                }
            }
            ScalarStyle::Literal | ScalarStyle::Folded => self.pass_block(value),
        }
    }

    fn pass_block(&mut self, value: &str) {
        let keeps_all = self.rest().iter().take_while(|&&byte| !is_space(byte)).any(|&byte| byte == b'+');
        self.pass_line();
        self.pass_words(value);
        self.pass_line();
        // Blank lines at the end are its own as far as its value has them.
        let words = value.trim_ascii_end();
        let tail = if keeps_all { &value[words.len()..] } else { value[words.len()..].trim_end_matches('\n') };
        for _ in tail.lines().skip(usize::from(!words.is_empty())) {
            let next = next_line(self.text, self.position);
            if next < self.text.len() && self.text[next..next_line(self.text, next)].trim_ascii().is_empty() {
                self.position = next;
                self.pass_line();
            }
        }
    }

    fn pass_line(&mut self) {
        self.position += memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len());
    }

    /// Folding and indentation change nothing but white space, so the text ends with the value's last other byte.
    fn pass_words(&mut self, value: &str) {
        let mut left = value.bytes().filter(|&byte| !is_space(byte)).count();
        let is_needed = |&&byte: &&u8| {
            let is_needed = left > 0;
            left -= usize::from(is_needed && !is_space(byte));
            is_needed
        };
        self.position += self.rest().iter().take_while(is_needed).count();
    }
}
