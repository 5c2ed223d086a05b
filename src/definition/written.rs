//! How the scalars of a YAML definition were written. Read as data, a program can lose a leading `!`, the text after a
//! comma, or the line break that ends a comment. This tree lets those be noticed.

use std::rc::Rc;

use foldhash::HashMap;
use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::format::yaml::brackets::with_closers_indented;
use crate::value::Value;

/// A YAML node. An alias shares the node that it names.
pub enum Written {
    Scalar(Scalar),
    Sequence(Vec<Rc<Written>>),
    Mapping(HashMap<String, Rc<Written>>),
}

#[derive(Clone)]
pub struct Scalar {
    /// Before YAML gave it a type: `.inf` and `02134` are still that.
    pub text: String,
    /// The same, with at least one line break wherever YAML folded one away.
    with_breaks: String,
    is_plain: bool,
    /// Whether a tag other than `!!str` was taken off its front.
    pub is_tagged: bool,
    /// Whether a comma in `{...}` ended it, and what followed became a key without a value.
    pub is_cut: bool,
    line: usize,
}

impl Written {
    /// The documents of a text that has been read as YAML without a fault. Empty ones are left out.
    pub fn documents(text: &str) -> Option<Vec<Rc<Written>>> {
        // Our reader takes a closing bracket directly under its key, which the parser does not.
        parse(text).or_else(|| {
            let mut documents = None;
            let read = |indented: &str| {
                documents = parse(indented);
                Ok(())
            };
            with_closers_indented(text, read).ok().and(documents)
        })
    }

    pub fn child(&self, key: &Value) -> Option<Rc<Written>> {
        match self {
            Written::Scalar(_) => None,
            Written::Sequence(elements) => elements.get(key.as_count()).cloned(),
            Written::Mapping(members) => members.get(&*key.as_str()?).cloned(),
        }
    }

    pub fn scalar(&self) -> Option<&Scalar> {
        if let Written::Scalar(scalar) = self { Some(scalar) } else { None }
    }

    /// From keys and values in turn.
    fn mapping(nodes: &[Rc<Written>]) -> Written {
        let (mut members, mut merged) = (HashMap::default(), Vec::new());
        for (position, pair) in nodes.chunks_exact(2).enumerate() {
            let Some(key) = pair[0].scalar() else { continue };
            let next = |offset: usize| nodes.get(2 * position + offset).and_then(|node| node.scalar());
            match &*pair[1] {
                Written::Sequence(sources) if key.is_merge() => merged.extend(sources),
                _ if key.is_merge() => merged.push(&pair[1]),
                Written::Scalar(value)
                    if value.is_plain
                        && next(2).is_some_and(|key| key.line == value.line)
                        && next(3).is_some_and(Scalar::is_missing) =>
                {
                    let cut = Written::Scalar(Scalar { is_cut: true, ..value.clone() });
                    members.insert(key.text.clone(), Rc::new(cut));
                }
                _ => drop(members.insert(key.text.clone(), pair[1].clone())),
            }
        }
        for source in merged {
            let Written::Mapping(source) = &**source else { continue };
            for (key, member) in source {
                members.entry(key.clone()).or_insert_with(|| member.clone());
            }
        }
        Written::Mapping(members)
    }
}

fn parse(text: &str) -> Option<Vec<Rc<Written>>> {
    // YAML folds a single line break into a space, but keeps one that a blank line follows. So the text is also read
    // with every break doubled, which shows where the folds were.
    let spaced = text.replace('\n', "\n\n");
    let (mut open, mut anchors) = (vec![(0, Vec::new())], HashMap::<usize, Rc<Written>>::default());
    for (event, spaced_event) in Parser::new_from_str(text).zip(Parser::new_from_str(&spaced)) {
        let (anchor, node) = match (event.ok()?, spaced_event.ok()?.0) {
            ((Event::Scalar(text, style, anchor, tag), span), Event::Scalar(with_breaks, ..)) => {
                let scalar = Scalar {
                    text: text.into_owned(),
                    with_breaks: with_breaks.into_owned(),
                    is_plain: style == ScalarStyle::Plain,
                    is_tagged: tag.is_some_and(|tag| !(tag.is_yaml_core_schema() && tag.suffix == "str")),
                    is_cut: false,
                    line: span.start.line(),
                };
                if open.len() == 1 && scalar.is_missing() {
                    continue;
                }
                (anchor, Rc::new(Written::Scalar(scalar)))
            }
            ((Event::Alias(anchor), _), _) => (0, anchors.get(&anchor)?.clone()),
            ((Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _), _), _) => {
                open.push((anchor, Vec::new()));
                continue;
            }
            ((Event::SequenceEnd, _), _) => {
                open.pop().map(|(anchor, nodes)| (anchor, Written::Sequence(nodes).into()))?
            }
            ((Event::MappingEnd, _), _) => {
                open.pop().map(|(anchor, nodes)| (anchor, Written::mapping(&nodes).into()))?
            }
            _ => continue,
        };
        anchors.insert(anchor, node.clone());
        open.last_mut()?.1.push(node);
    }
    open.pop().map(|(_, documents)| documents)
}

impl Scalar {
    /// Whether nothing at all was written, as in `key:` or `key: # text`.
    pub fn is_missing(&self) -> bool {
        self.is_plain && self.text.is_empty() && !self.is_tagged
    }

    fn is_merge(&self) -> bool {
        self.is_plain && self.text == "<<"
    }

    /// The text as a jq program: a line break that ended a comment before more code is put back.
    pub fn program(&self) -> String {
        let mut with_breaks = self.with_breaks.chars().peekable();
        let (mut program, mut tracker) = (String::new(), CommentTracker::default());
        for (position, mut character) in self.text.char_indices() {
            let mut is_folded = false;
            while character != '\n' && with_breaks.next_if_eq(&'\n').is_some() {
                is_folded = character == ' ' && !program.is_empty() && !program.ends_with('\n');
            }
            if !is_folded {
                with_breaks.next();
            } else if tracker.is_in_comment && !self.text[position..].trim_start().starts_with('#') {
                character = '\n';
            }
            tracker.pass(character);
            program.push(character);
        }
        program
    }
}

/// Follows jq text just closely enough to tell a comment from a `#` in a string.
#[derive(Default)]
struct CommentTracker {
    /// The quotes and parentheses that are open.
    open: Vec<char>,
    is_escaped: bool,
    is_in_comment: bool,
}

impl CommentTracker {
    fn pass(&mut self, character: char) {
        let is_in_string = self.open.last() == Some(&'"');
        match (character, std::mem::take(&mut self.is_escaped)) {
            _ if self.is_in_comment => self.is_in_comment = character != '\n',
            ('(', true) => self.open.push('('),
            ('\\', false) if is_in_string => self.is_escaped = true,
            ('"', false) if is_in_string => drop(self.open.pop()),
            _ if is_in_string => {}
            ('"' | '(', _) => self.open.push(character),
            (')', _) => drop(self.open.pop()),
            _ => self.is_in_comment = character == '#',
        }
    }
}
