//! JSON with comments and trailing commas, as editors and compilers take for their settings.

use std::path::Path;

use bstr::ByteSlice;

use super::interface::{Decoding, Format};
use super::item::{Content, Item, Malformed, count_lines};
use super::json::Json;
use super::line_table::LineTable;
use super::writer::Writer;
use super::yaml;
use crate::value::fault::{Flaw, check_utf8};
use crate::value::{Result, Stops, Value};

pub struct Jsonc;

impl Format for Jsonc {
    fn name(&self) -> &'static str {
        "jsonc"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["jsonc", "code-workspace", "code-snippets"]
    }

    fn claims(&self, name: &str, path: &Path) -> bool {
        let is_vscode = |folder: &Path| folder.file_name().map(|name| name.eq_ignore_ascii_case(".vscode"));
        name.starts_with("tsconfig")
            || matches!(name, "jsconfig.json" | "devcontainer.json" | ".devcontainer.json")
            || path.parent().and_then(is_vscode).or_else(|| is_vscode(std::path::absolute(path).ok()?.parent()?))
                == Some(true)
    }

    /// The values are spans of the text with its comments blanked, so they stand where they do in the input.
    fn decode(&self, Decoding { chunk, recovery, document, items, .. }: Decoding) -> usize {
        let source = &chunk.buffer[..chunk.length];
        document.load(blanked(source), source.len());
        let (mut end, mut counted, mut line, mut stops) = (0, 0, 0, Stops::default());
        while let Some(space) = document.text()[end..].find_not_byteset(b" \t\r\n") {
            let start = end + space;
            line += count_lines(&source[std::mem::replace(&mut counted, start)..start]);
            let indexed = document.index(start, &mut stops);
            let content =
                match indexed.and_then(|found| check_utf8(&document.text()[start..found.end], start).and(Ok(found))) {
                    Ok(found) => {
                        end = found.end;
                        Content::Message(found.node)
                    }
                    Err(fault) => {
                        recovery.abandon();
                        end = source.len();
                        let cause = if fault.flaw == Flaw::Comment {
                            "the comment is never closed".into()
                        } else {
                            fault.flaw.to_string()
                        };
                        Malformed { is_open: true, ..Malformed::new(cause, fault.position) }.into()
                    }
                };
            items.push(Item { range: start..end, line, content });
        }
        count_lines(source)
    }

    fn encode(&self, value: &Value, writer: &mut Writer) -> Result<()> {
        Json.encode(value, writer)
    }

    fn line_table(&self, text: &str) -> LineTable {
        yaml::line_table(&blanked(text.as_bytes()).to_str_lossy())
    }
}

/// The text with spaces in place of its comments and trailing commas. All else keeps its position and its line.
pub fn blanked(source: &[u8]) -> Vec<u8> {
    let (mut text, mut position) = (source.to_vec(), 0);
    // The last byte of the last token, and where that stands if it is a comma after a value.
    let (mut last, mut comma) = (b'[', None);
    while let Some(&byte) = source.get(position) {
        let rest = &source[position..];
        let comment_length = match rest {
            [b'/', b'/', ..] => Some(rest.find_byteset(b"\r\n").unwrap_or(rest.len())),
            [b'/', b'*', inside @ ..] => match inside.find("*/") {
                Some(length) => Some(length + 4),
                None => break,
            },
            _ => None,
        };
        if let Some(length) = comment_length {
            text[position..position + length].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
            position += length;
            continue;
        }
        if let (b']' | b'}', Some(comma)) = (byte, comma) {
            text[comma] = b' ';
        }
        if !byte.is_ascii_whitespace() {
            (last, comma) = (byte, (byte == b',' && !b"[{,:".contains(&last)).then_some(position));
        }
        position += if byte == b'"' { string_length(rest) } else { 1 };
    }
    text
}

/// A string that is not closed ends with its line.
fn string_length(text: &[u8]) -> usize {
    let mut length = 1;
    while let Some(found) = text.get(length..).and_then(|rest| memchr::memchr3(b'"', b'\\', b'\n', rest)) {
        length += found + 1;
        if text[length - 1] != b'\\' {
            return length;
        }
        length += 1;
    }
    text.len()
}

/// Names this format for each fault of JSON that it would not have.
pub(super) fn recommend(items: &mut [Item]) {
    for item in items {
        if let Content::Malformed(fault) = &mut item.content
            && [Flaw::Comment, Flaw::TrailingComma].iter().any(|flaw| fault.cause == flaw.to_string())
        {
            fault.hint = Some("for JSON with comments and trailing commas, use --from jsonc");
        }
    }
}
