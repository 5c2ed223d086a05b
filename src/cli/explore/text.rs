//! Text on its way to the screen: kept by lines, made harmless, coloured and wrapped.

use bstr::ByteSlice;
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthChar;

use crate::cli::console::harmless;

/// Text whose lines can be reached without reading those before them.
#[derive(Default)]
pub struct Lines {
    text: Vec<u8>,
    breaks: Vec<usize>,
}

impl Lines {
    pub fn extend(&mut self, more: &[u8]) {
        self.breaks.extend(memchr::memchr_iter(b'\n', more).map(|position| self.text.len() + position));
        self.text.extend_from_slice(more);
    }

    pub fn size(&self) -> usize {
        self.text.len()
    }

    pub fn count(&self) -> usize {
        self.breaks.len() + usize::from(self.text.last().is_some_and(|&last| last != b'\n'))
    }

    pub fn get(&self, position: usize) -> &[u8] {
        let start = position.checked_sub(1).map_or(0, |before| self.breaks[before] + 1);
        &self.text[start..self.breaks.get(position).copied().unwrap_or(self.text.len())]
    }
}

/// A line of JSON, as far as it can fill `columns`.
pub fn json(line: &[u8], columns: usize) -> Line<'static> {
    let text = harmless(&line[..line.len().min(4 * columns + 4)].to_str_lossy());
    let (mut spans, mut rest) = (Vec::new(), text.as_str());
    while !rest.is_empty() {
        let (length, style) = match rest.strip_prefix('"') {
            None => (rest.find('"').unwrap_or(rest.len()), Style::new()),
            Some(inside) => {
                let mut is_escaped = false;
                let closes = |byte: u8| {
                    let is_plain = !is_escaped;
                    is_escaped = is_plain && byte == b'\\';
                    is_plain && byte == b'"'
                };
                let length = inside.bytes().position(closes).map_or(rest.len(), |end| end + 2);
                (length, Style::new().fg(if rest[length..].starts_with(':') { Color::Blue } else { Color::Green }))
            }
        };
        spans.push(Span::styled(rest[..length].to_owned(), style));
        rest = &rest[length..];
    }
    spans.into()
}

/// The program in rows of `width` columns, and the column and row of the cursor. `style_at` takes a byte's position.
pub fn wrapped_program(
    text: &str,
    cursor: usize,
    width: usize,
    style_at: impl Fn(usize) -> Style,
) -> (Vec<Line<'static>>, (usize, usize)) {
    let (mut rows, mut column, mut place) = (vec![Line::default()], 0, (0, 0));
    // The space at the end gives the cursor somewhere to stand, and an error there something to underline.
    for (position, character) in text.char_indices().chain([(text.len(), ' ')]) {
        let shown = if character.is_ascii_whitespace() { " ".into() } else { harmless(&character.to_string()) };
        let columns: usize = shown.chars().filter_map(UnicodeWidthChar::width).sum();
        if column + columns > width || text[..position].ends_with('\n') {
            rows.push(Line::default());
            column = 0;
        }
        if position == cursor {
            place = (column, rows.len() - 1);
        }
        column += columns;
        rows.last_mut().into_iter().for_each(|row| row.push_span(Span::styled(shown.clone(), style_at(position))));
    }
    (rows, place)
}

/// Text in rows of `width` columns, broken between words where it has any.
pub fn wrapped(text: &str, width: usize) -> Vec<String> {
    let (mut rows, mut rest) = (Vec::new(), text);
    while !rest.is_empty() {
        let mut columns = 0;
        let overflows = |&(position, character): &(usize, char)| {
            columns += character.width().unwrap_or(0);
            columns > width && position > 0
        };
        let end =
            rest.char_indices().find(overflows).map(|(end, _)| rest[..end].rfind(' ').map_or(end, |space| space + 1));
        let (row, later) = rest.split_at(end.unwrap_or(rest.len()));
        rows.push(row.into());
        rest = later;
    }
    rows
}
