//! Patching what stands after a `=` in TOML.

use std::ops::Range;

use toml_datetime::Datetime;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::plan::{Pair, plan};
use super::{Patcher, reordering};
use crate::edit::compare::{Action, are_comparable, changes};
use crate::edit::draft::{Draft, afresh, in_radix_of};
use crate::edit::list::List;
use crate::edit::sameness::is_same;
use crate::format::TOML;
use crate::format::toml::tree::Id;
use crate::format::toml::write;
use crate::value::{Kind, Result, Value, descend};

/// The tokens from `start` on, each with the number of brackets that are open after it.
fn tokens(source: &str, start: usize) -> impl Iterator<Item = (TokenKind, Range<usize>, usize)> {
    Source::new(&source[start..]).lex().scan(0_usize, move |depth, token| {
        match token.kind() {
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => *depth += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => *depth = depth.checked_sub(1)?,
            _ => {}
        }
        Some((token.kind(), start + token.span().start()..start + token.span().end(), *depth))
    })
}

fn is_trivia(kind: TokenKind) -> bool {
    matches!(kind, TokenKind::Whitespace | TokenKind::Comment | TokenKind::Newline | TokenKind::Eof)
}

/// For a pair whose key, or last part of one, is at `key`: where the key ends, and where the value stands.
pub fn split_pair(source: &str, key: usize) -> (usize, Range<usize>) {
    let ends =
        |(kind, _, depth): &(TokenKind, _, usize)| *depth == 0 && matches!(kind, TokenKind::Newline | TokenKind::Comma);
    let mut tokens = tokens(source, key).take_while(|token| !ends(token)).filter(|(kind, ..)| !is_trivia(*kind));
    let key_end =
        tokens.by_ref().take_while(|(kind, ..)| *kind != TokenKind::Equals).last().map_or(key, |(_, part, _)| part.end);
    let first = tokens.next().map_or(key_end..key_end, |(_, range, _)| range);
    (key_end, first.start..tokens.last().map_or(first.end, |(_, last, _)| last.end))
}

/// Where the header that starts at `start` ends.
pub fn header_end(source: &str, start: usize) -> usize {
    let is_last = |(kind, _, depth): &(TokenKind, _, usize)| *kind == TokenKind::RightSquareBracket && *depth == 0;
    tokens(source, start).find(is_last).map_or(start, |(_, bracket, _)| bracket.end)
}

fn entries(source: &str, inside: usize) -> Vec<Range<usize>> {
    let (mut entries, mut is_open) = (Vec::<Range<usize>>::new(), false);
    for (kind, range, depth) in tokens(source, inside).filter(|(kind, ..)| !is_trivia(*kind)) {
        let is_separator = kind == TokenKind::Comma && depth == 0;
        match entries.last_mut().filter(|_| is_open) {
            _ if is_separator => {}
            Some(entry) => entry.end = range.end,
            None => entries.push(range),
        }
        is_open = !is_separator;
    }
    entries
}

pub fn dotted_key(parts: &[Value]) -> Result<String> {
    let parts = parts.iter().map(|part| afresh(TOML, |writer| write::write_key(part, writer)));
    Ok(parts.collect::<Result<Vec<_>>>()?.join("."))
}

impl Patcher<'_> {
    /// Writes an old pair whose key starts at `start`, and returns where its value ended.
    pub(super) fn pair(&self, draft: &mut Draft, start: usize, node: Id, pair: &Pair) -> Result<usize> {
        let (key_end, value) = split_pair(self.source, start);
        match pair.is_renamed {
            true => draft.write(&dotted_key(&pair.key)?),
            false => draft.copy(start..key_end),
        }
        draft.copy(key_end..value.start);
        self.value(draft, node, value.clone(), &pair.old, &pair.new)?;
        Ok(value.end)
    }

    fn value(&self, draft: &mut Draft, node: Id, range: Range<usize>, old: &Value, new: &Value) -> Result<()> {
        let source = self.source;
        if is_same(old, new) {
            draft.copy(range);
            return Ok(());
        }
        if !are_comparable(old, new) || (old.count() == Some(0) && range.len() == 2) {
            return self.write_new(draft, new, Some((&source[range], old)), 0);
        }
        let inside = range.start + 1..range.end - 1;
        let list = List { entries: entries(source, inside.start), inside: inside.clone(), spacing: " ", step: None };
        draft.copy(range.start..inside.start);
        if old.kind() == Kind::Array {
            let nodes = Vec::from_iter(self.tree.children(node));
            let last = list.entries.last().map(|last| &source[last.clone()]).zip(old.at(-1));
            let like = last.as_ref().map(|(text, value)| (*text, value));
            list.arrange(draft, &changes(old, new), |draft, change| match change.action {
                Action::Set(origin) | Action::Move(origin) | Action::Keep(origin) => {
                    self.value(draft, nodes[origin], list.entries[origin].clone(), &change.old, &change.new)
                }
                _ => self.write_new(draft, &change.new, like, 0),
            })?;
        } else {
            let (nodes, pairs) = (self.pairs_of(node), plan(self.tree, node, old, new).swap_remove(0).pairs);
            let mut next = pairs.iter();
            let changes = reordering(&nodes, pairs.iter().map(|pair| pair.origin));
            list.arrange(draft, &changes, |draft, change| match (next.next(), change.origin()) {
                (Some(pair), Some(origin)) => {
                    self.pair(draft, list.entries[origin].start, nodes[origin], pair).map(drop)
                }
                (Some(pair), None) => {
                    let last = list.entries.last().map(|last| split_pair(source, last.start));
                    draft.write(&dotted_key(&pair.key)?);
                    draft.text += last.map_or(" = ", |(key_end, value)| &source[key_end..value.start]);
                    self.write_new(draft, &pair.new, None, 0)
                }
                (None, _) => Ok(()),
            })?;
        }
        draft.copy(inside.end..range.end);
        Ok(())
    }

    /// `like` is the text and the value of what it replaces or follows.
    pub(super) fn write_new(
        &self,
        draft: &mut Draft,
        new: &Value,
        like: Option<(&str, &Value)>,
        depth: usize,
    ) -> Result<()> {
        let Some(children) = new.entries() else {
            draft.text += &scalar(new, like)?;
            return Ok(());
        };
        draft.check_size(depth)?;
        let is_table = new.kind() == Kind::Object;
        let padding = if is_table && self.pads_tables && new.count() > Some(0) { " " } else { "" };
        draft.text.push(if is_table { '{' } else { '[' });
        for (position, (key, child)) in children.enumerate() {
            draft.text += if position == 0 { padding } else { ", " };
            if is_table {
                draft.write(&(dotted_key(&[key])? + " = "));
            }
            descend(|| self.write_new(draft, &child, None, depth + 1))?;
        }
        draft.text += padding;
        draft.text.push(if is_table { '}' } else { ']' });
        Ok(())
    }
}

fn scalar(new: &Value, like: Option<(&str, &Value)>) -> Result<String> {
    let usual = afresh(TOML, |writer| write::write_inline(new, writer))?;
    let Some((old_text, old)) = like.filter(|(_, old)| old.kind() == new.kind()) else { return Ok(usual) };
    let Some(text) = new.as_str().filter(|_| usual.starts_with('"')) else {
        // Arithmetic on a float gives a float, even where that is whole.
        let is_whole = |number: &str| number.bytes().all(|byte| byte.is_ascii_digit() || b"+-_".contains(&byte));
        let stays_float = matches!(new, Value::Float(_)) && is_whole(&usual) && !is_whole(old_text);
        return Ok(in_radix_of(old_text, &usual).unwrap_or(if stays_float { usual + ".0" } else { usual }));
    };
    let is_date = |text: &str| {
        text.parse::<Datetime>()
            .is_ok_and(|date| date.to_string() == text && date.time.is_none_or(|time| time.second.is_some()))
    };
    let has_controls =
        text.replace("\r\n", "\n").contains(|character: char| character.is_control() && !"\n\t".contains(character));
    let delimiter = old_text.get(..3).filter(|start| matches!(*start, "'''" | "\"\"\""));
    Ok(match delimiter {
        _ if old.spelling().is_some_and(|spelling| spelling.is_date) && new.spelling().is_none() && is_date(&text) => {
            text.into()
        }
        _ if has_controls => usual,
        Some(delimiter) if delimiter == "\"\"\"" || !text.contains("'''") => {
            let old_break = ["\r\n", "\n"].into_iter().find(|line_end| old_text[3..].starts_with(line_end));
            let first_break = old_break.unwrap_or(if text.starts_with(['\r', '\n']) { "\n" } else { "" });
            let text =
                if delimiter == "'''" { text.into() } else { text.replace('\\', "\\\\").replace("\"\"\"", "\"\"\\\"") };
            [delimiter, first_break, &text, delimiter].concat()
        }
        None if old_text.starts_with('\'') && !text.contains(['\'', '\n']) => format!("'{text}'"),
        _ => usual,
    })
}
