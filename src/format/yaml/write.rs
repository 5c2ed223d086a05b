//! Values as block-style YAML.

use super::scalar::is_ambiguous;
use crate::format::writer::Writer;
use crate::value::{Kind, Result, Spelling, Value, print};

/// YAML allows a key without `?` only up to 1024 characters.
const MAX_SIMPLE_KEY: usize = 1000;

pub fn write(value: &Value, writer: &mut Writer) -> Result<()> {
    node(value, value.spelling(), 0, Lead::Nothing, Layout::default(), writer)
}

/// What an edit takes over from the file that it writes in.
#[derive(Clone, Copy)]
pub struct Layout {
    /// How far a mapping is indented under its key, and how far a sequence.
    pub step: usize,
    pub sequence_step: usize,
    /// The quote for every string, even one that needs none.
    pub quote: Option<char>,
    /// Whether a string of several lines may be written as a block scalar.
    pub has_blocks: bool,
}

impl Default for Layout {
    fn default() -> Layout {
        Layout { step: 2, sequence_step: 2, quote: None, has_blocks: true }
    }
}

/// What stands on the line before a node.
#[derive(Clone, Copy, PartialEq)]
pub enum Lead {
    Nothing,
    Dash,
    Key,
}

fn indent(width: usize, writer: &mut Writer) {
    writer.output.resize(writer.output.len() + width, b' ');
}

/// Writes a node and its line break. `column` is that of its key or dash.
pub fn node(
    value: &Value,
    spelling: Option<&Spelling>,
    column: usize,
    lead: Lead,
    layout: Layout,
    writer: &mut Writer,
) -> Result<()> {
    let depth = match lead {
        Lead::Nothing => 0,
        Lead::Dash => column + 2,
        Lead::Key if value.kind() == Kind::Array => column + layout.sequence_step,
        Lead::Key => column + layout.step,
    };
    let tag = spelling.and_then(|spelling| spelling.tag.as_deref());
    let plain = spelling.and_then(|spelling| spelling.plain.as_deref());
    let mut separator = if lead == Lead::Nothing { "" } else { " " };
    if let Some(tag) = tag {
        writer.push(std::mem::replace(&mut separator, " "));
        writer.push(tag);
    }
    if value.count().unwrap_or(0) == 0 {
        writer.push(if plain == Some("") { "" } else { separator });
        match (plain, value.as_str()) {
            (Some(plain), _) => writer.push(plain),
            (_, Some(text)) if lead != Lead::Nothing && layout.has_blocks && suits_block(&text) => {
                block(&text, depth, writer)
            }
            (_, Some(text)) if let Some(quote) = layout.quote => quoted(&text, quote, writer),
            (_, Some(text)) => string(&text, writer),
            _ => other_scalar(value, writer)?,
        }
        writer.push("\n");
        return Ok(());
    }
    let mut is_inline = lead != Lead::Key && tag.is_none();
    writer.push(if is_inline { separator } else { "\n" });
    for (key, child) in writer.entries(value) {
        indent(if std::mem::take(&mut is_inline) { 0 } else { depth }, writer);
        let lead = if value.kind() == Kind::Array { Lead::Dash } else { Lead::Key };
        if lead == Lead::Dash {
            writer.push("-")
        } else {
            write_key(&key, depth, writer)
        }
        let is_untouched =
            |(original, _): &(Value, _)| !matches!(original, Value::Span(..)) && original.sort_order(&child).is_eq();
        let in_array = key.as_index().filter(|_| child.kind() <= Kind::Bool);
        let in_array = in_array.and_then(|position| value.element_spelling(position as usize));
        let under_key = || key.original_member().filter(is_untouched).map(|(_, spelling)| spelling);
        let spelling = child.spelling().or(in_array.as_ref()).or_else(under_key);
        writer.inside(&key, |writer| node(&child, spelling, depth, lead, layout, writer))?;
    }
    Ok(())
}

fn write_key(key: &Value, depth: usize, writer: &mut Writer) {
    let (start, spelling) = (writer.output.len(), key.spelling().cloned().unwrap_or_default());
    if let Some(tag) = spelling.tag {
        writer.push(&(tag + " "));
    }
    match spelling.plain {
        Some(plain) if !matches!(&*plain, "" | "<<") => writer.push(&plain),
        _ => string(&key.as_str().unwrap_or_default(), writer),
    }
    if writer.output.len() - start > MAX_SIMPLE_KEY {
        writer.output.splice(start..start, *b"? ");
        writer.push("\n");
        indent(depth, writer);
    }
    writer.push(":");
}

pub fn other_scalar(value: &Value, writer: &mut Writer) -> Result<()> {
    let start = writer.output.len();
    match value {
        Value::Float(float) if float.is_nan() => writer.push(".nan"),
        Value::Float(float) if float.is_infinite() => writer.push(if *float > 0.0 { ".inf" } else { "-.inf" }),
        _ => print::write_text(value, writer.output)?,
    }
    // To YAML 1.1, an exponent makes a number only after a point and with a sign.
    let exponent = writer.output[start..].iter().position(|byte| byte.eq_ignore_ascii_case(&b'e'));
    if let Some(exponent) = exponent.filter(|_| value.kind() == Kind::Number).map(|offset| start + offset) {
        if writer.output[exponent + 1].is_ascii_digit() {
            writer.output.insert(exponent + 1, b'+');
        }
        if !writer.output[start..].contains(&b'.') {
            writer.output.splice(exponent..exponent, *b".0");
        }
    }
    Ok(())
}

/// Control characters, and those that YAML 1.1 takes for line breaks or marks.
pub fn is_special(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
}

pub fn starts_plain(text: &str) -> bool {
    !text.starts_with(|first: char| "-?:,[]{}#&*!|>'\"%@` ".contains(first)) && !text.starts_with("...")
}

pub fn goes_on_plain(text: &str) -> bool {
    !text.ends_with([' ', ':'])
        && !text.as_bytes().windows(2).any(|pair| pair == b": " || pair == b" #")
        && !text.contains(is_special)
}

fn string(text: &str, writer: &mut Writer) {
    if starts_plain(text) && goes_on_plain(text) && !is_ambiguous(text) {
        return writer.push(text);
    }
    quoted(text, '"', writer);
}

/// Single quotes have no escapes, so text that needs one gets double quotes.
pub fn quoted(text: &str, quote: char, writer: &mut Writer) {
    if quote == '\'' && !text.contains(is_special) {
        return writer.push(&format!("'{}'", text.replace('\'', "''")));
    }
    writer.push("\"");
    for character in text.chars() {
        match character {
            '"' => writer.push("\\\""),
            '\\' => writer.push("\\\\"),
            '\n' => writer.push("\\n"),
            '\t' => writer.push("\\t"),
            '\r' => writer.push("\\r"),
            _ if is_special(character) => writer.push(&format!("\\u{:04x}", u32::from(character))),
            _ => writer.push(character.encode_utf8(&mut [0; 4])),
        }
    }
    writer.push("\"");
}

/// Scripts and certificates read best as literal blocks. Anything that a block might blur is quoted.
fn suits_block(text: &str) -> bool {
    text.contains('\n')
        && !text.starts_with(char::is_whitespace)
        && !text.ends_with("\n\n")
        && text.split('\n').all(|line| {
            !line.ends_with([' ', '\t']) && !line.contains(|character| character != '\t' && is_special(character))
        })
}

fn block(text: &str, depth: usize, writer: &mut Writer) {
    writer.push(if text.ends_with('\n') { "|" } else { "|-" });
    for line in text.lines() {
        writer.push("\n");
        indent(if line.is_empty() { 0 } else { depth }, writer);
        writer.push(line);
    }
}
