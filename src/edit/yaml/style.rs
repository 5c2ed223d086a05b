//! New YAML text in the style of what it replaces or stands beside.

use saphyr_parser::ScalarStyle;

use super::plain::{can_be_plain, is_timestamp};
use super::tree::{Entry, Form, Node};
use crate::edit::draft::{afresh, in_radix_of};
use crate::format::YAML;
use crate::format::yaml::scalar::{Plain, resolve};
use crate::format::yaml::write::{self, is_special};
use crate::value::{Kind, Result, Value, descend, print};

/// What a new scalar or flow collection is modelled on.
#[derive(Clone, Copy, Default)]
pub struct Model<'a> {
    pub quote: Option<char>,
    /// The text of the unquoted scalar that it replaces.
    pub plain: Option<&'a str>,
    pub is_in_flow: bool,
    /// Whether keys are quoted too, as in JSON.
    pub quotes_keys: bool,
    /// Whether a space follows the opening brace.
    pub is_padded: bool,
}

pub fn quote_of(node: &Node) -> Option<char> {
    match node.form {
        Form::Scalar { style: ScalarStyle::SingleQuoted, .. } => Some('\''),
        Form::Scalar { style: ScalarStyle::DoubleQuoted, .. } => Some('"'),
        _ => None,
    }
}

impl<'a> Model<'a> {
    pub fn of_scalar(source: &'a str, node: &Node, is_in_flow: bool) -> Model<'a> {
        let plain = match node.form {
            Form::Scalar { style: ScalarStyle::Plain, start, .. } => Some(&source[start..node.end]),
            _ => None,
        };
        Model { quote: quote_of(node), plain, is_in_flow, ..Model::default() }
    }

    /// New strings are quoted if all those among `entries` are. In a mapping, one of those must have quotes that it
    /// does not need, to show that they are a habit.
    pub fn of_siblings(source: &'a str, entries: &[Entry], is_in_flow: bool) -> Model<'a> {
        let text = |node: &Node| match node.form {
            Form::Scalar { style: ScalarStyle::Plain, start, .. } => {
                Some(&source[start..node.end]).filter(|text| matches!(resolve(text), Plain::String))
            }
            Form::Scalar { start, .. } => quote_of(node).map(|_| &source[start + 1..node.end - 1]),
            _ => None,
        };
        let strings = || entries.iter().rev().filter_map(|entry| Some((entry, text(&entry.value)?)));
        let is_habit = |(entry, text): (&Entry, &str)| entry.key.is_none() || can_be_plain(text, is_in_flow);
        let is_quoted = strings().all(|(entry, _)| quote_of(&entry.value).is_some()) && strings().any(is_habit);
        let key_quote = |entry: &Entry| entry.key.as_deref().and_then(quote_of);
        let quotes_keys =
            entries.len() > usize::from(!is_in_flow) && entries.iter().all(|entry| key_quote(entry).is_some());
        let quote = strings().next().and_then(|(entry, _)| quote_of(&entry.value)).filter(|_| is_quoted);
        let quote =
            quote.or_else(|| entries.first().and_then(key_quote).filter(|_| quotes_keys && strings().next().is_none()));
        Model { quote, quotes_keys, is_in_flow, ..Model::default() }
    }

    /// For a new collection beside `sibling`.
    pub fn of_collection(source: &'a str, sibling: &Node) -> Model<'a> {
        let is_flow = !matches!(sibling.form, Form::Block(_));
        let is_padded = matches!(sibling.form, Form::Flow(inside, _) if source[inside..].starts_with(' '));
        Model { is_padded, ..Model::of_siblings(source, sibling.entries(), is_flow) }
    }

    pub fn key(self, key: &Value) -> Result<String> {
        Model { quote: self.quote.or(Some('"')).filter(|_| self.quotes_keys), plain: None, ..self }.scalar(key)
    }

    /// On one line, and without its tag.
    pub fn scalar(self, value: &Value) -> Result<String> {
        let spelt = value.spelling().and_then(|spelling| spelling.plain.as_deref());
        if let Some(spelt) = spelt.filter(|spelt| !(spelt.is_empty() || *spelt == "<<" || spelt.contains(','))) {
            return Ok(spelt.into());
        }
        let Some(text) = value.as_str() else {
            let text = afresh(YAML, |writer| write::other_scalar(value, writer))?;
            return Ok(match (self.plain, value) {
                (Some("True" | "False"), Value::Bool(_)) => text[..1].to_uppercase() + &text[1..],
                (Some("TRUE" | "FALSE"), Value::Bool(_)) => text.to_uppercase(),
                (old, _) => old.and_then(|old| in_radix_of(old, &text)).unwrap_or(text),
            });
        };
        let is_marked = value.spelling().is_some_and(|spelling| spelling.tag.is_none());
        let stays_date = self.plain.is_some_and(is_timestamp) && is_timestamp(&text) && !is_marked;
        if self.quote.is_none() && (can_be_plain(&text, self.is_in_flow) || stays_date) {
            return Ok(text.into());
        }
        afresh(YAML, |writer| {
            write::quoted(&text, self.quote.unwrap_or('"'), writer);
            Ok(())
        })
    }

    /// Any value in flow style, without a tag of its own.
    pub fn flow(self, value: &Value, depth: usize) -> Result<String> {
        let Some(entries) = value.entries() else { return self.scalar(value) };
        print::check_depth(depth)?;
        let (inner, is_object) = (Model { plain: None, is_in_flow: true, ..self }, value.kind() == Kind::Object);
        let entry = |(key, child): (Value, Value)| {
            let key = if is_object { inner.key(&key)? + ": " } else { String::new() };
            let tag = tag_of(&child).map(|tag| format!("{tag} ")).unwrap_or_default();
            Ok(key + &tag + &descend(|| inner.flow(&child, depth + 1))?)
        };
        let inside = entries.map(entry).collect::<Result<Vec<_>>>()?.join(", ");
        let padding = if self.is_padded && !inside.is_empty() { " " } else { "" };
        Ok(if is_object { format!("{{{padding}{inside}{padding}}}") } else { format!("[{padding}{inside}{padding}]") })
    }
}

pub fn tag_of(value: &Value) -> Option<&str> {
    value.spelling()?.tag.as_deref()
}

/// The header and the lines of a block scalar like `old`, which is the text of one, if `text` can be one.
/// `column` is that of the entry, and `step` the file's indentation.
pub fn block_like(old: &str, old_value: &str, text: &str, column: usize, step: usize) -> Option<(String, String)> {
    let (header, old_lines) = (old.split_ascii_whitespace().next()?, Vec::from_iter(old.lines().skip(1)));
    let digit = header.chars().find(char::is_ascii_digit);
    let leading = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let first_leading =
        |text: &mut dyn Iterator<Item = &str>| text.filter(|line| !line.trim_ascii().is_empty()).map(leading).next();
    let indentation = first_leading(&mut old_lines.iter().copied())
        .zip(first_leading(&mut old_value.lines()))
        .map_or(column + step, |(written, own)| written.saturating_sub(own));
    let body = text.trim_end_matches('\n');
    let needs_digit = text.trim_start_matches('\n').starts_with([' ', '\t']);
    if body.trim_ascii().is_empty()
        || (needs_digit && digit.is_none())
        || text.contains(|character| !matches!(character, '\n' | '\t') && is_special(character))
    {
        return None;
    }
    let chomping = match text.len() - body.len() {
        0 => "-",
        1 if !header.contains('+') => "",
        _ => "+",
    };
    let header = match header.contains(['+', '-']) && header.contains(chomping) && !chomping.is_empty() {
        true => header.into(),
        false => format!("{}{}{chomping}", &header[..1], String::from_iter(digit)),
    };
    let text = text.strip_suffix('\n').unwrap_or(text);
    let lines = match header.starts_with('>') {
        true => {
            fold(text, &Vec::from_iter(old_lines.iter().map(|line| line.trim_ascii()).filter(|line| !line.is_empty())))
        }
        false => text.split('\n').collect(),
    };
    let indented = |line: &&str| if line.is_empty() { "\n".into() } else { format!("{:indentation$}{line}\n", "") };
    Some((header, lines.iter().map(indented).collect()))
}

/// The lines of a folded scalar, broken where the old ones were as far as those are still there.
fn fold<'a>(text: &'a str, mut old_lines: &[&str]) -> Vec<&'a str> {
    /// How many lines in a row an edit may have changed for the next to be found again.
    const REACH: usize = 4;
    let (mut lines, mut follows_foldable) = (Vec::new(), false);
    for paragraph in text.split('\n') {
        let is_foldable = !paragraph.is_empty() && !paragraph.starts_with([' ', '\t']);
        // Between two such lines one line break would be read as a space.
        lines.extend((is_foldable && follows_foldable).then_some(""));
        follows_foldable = is_foldable || (paragraph.is_empty() && follows_foldable);
        let (bytes, mut start, mut word) = (paragraph.as_bytes(), 0, 0);
        let is_break = |space: usize| {
            is_foldable
                && space > 0
                && bytes.get(space - 1..space + 2).is_some_and(|near| {
                    near[1] == b' ' && !near[0].is_ascii_whitespace() && !near[2].is_ascii_whitespace()
                })
        };
        while word < paragraph.len() {
            let is_here = |line: &&str| {
                paragraph[word..].trim_ascii_start().starts_with(line)
                    && (paragraph[word..].trim_ascii().len() == line.len() || is_break(word + line.len()))
            };
            let Some(found) = old_lines.iter().take(REACH).position(is_here) else {
                word =
                    (word..paragraph.len()).find(|&space| is_break(space)).map_or(paragraph.len(), |space| space + 1);
                continue;
            };
            lines.extend((start < word).then(|| &paragraph[start..word - 1]));
            let end = Some(word + old_lines[found].len()).filter(|&end| is_break(end)).unwrap_or(paragraph.len());
            lines.push(&paragraph[word..end]);
            (start, word, old_lines) = (end + 1, end + 1, &old_lines[found + 1..]);
        }
        lines.extend(paragraph.get(start..));
    }
    lines
}
