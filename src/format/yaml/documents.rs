//! Where documents end. `---` and `...` at the start of a line are markers wherever they stand, so a
//! stream can be cut without parsing it, and a broken document does not cost the next.

use bstr::ByteSlice;
use memchr::memrchr_iter;

use crate::format::chunk::{Boundary, Framer, Want};
use crate::format::interface::{JoinError, Joined, Joiner};
use crate::format::item::BYTE_ORDER_MARK;
use crate::value::index::is_space;

/// Files that were saved with a byte order mark and then joined have one before a marker.
fn without_mark(line: &[u8]) -> &[u8] {
    line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line)
}

/// To YAML a carriage return ends a line too.
fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = memchr::memchr2(b'\n', b'\r', text)
            .map_or(text.len(), |end| end + 1 + usize::from(text[end..].starts_with(b"\r\n")));
        text.split_off(..length).filter(|line| !line.is_empty())
    })
}

fn is_marker(line: &[u8], marker: &[u8]) -> bool {
    line.strip_prefix(marker).is_some_and(|rest| rest.first().is_none_or(|&next| is_space(next)))
}

/// YAML has the white space of JSON, which leaves out the form feed.
fn is_blank(line: &[u8]) -> bool {
    line.iter().find(|&&byte| !is_space(byte)).is_none_or(|&first| first == b'#')
}

/// The length of the first document in `text`, and how much of that comes before its content.
pub fn first_document(text: &[u8]) -> (usize, usize) {
    let (mut length, mut content, mut has_begun) = (0, None, false);
    for whole in lines(text) {
        let line = without_mark(whole);
        let is_start = is_marker(line, b"---");
        if is_start && has_begun {
            break;
        }
        let is_directive = !has_begun && line.starts_with(b"%");
        if content.is_none() && !is_directive && !is_blank(if is_start { &line[3..] } else { line }) {
            content = Some(length);
        }
        has_begun |= is_start || content.is_some();
        length += whole.len();
        if is_marker(line, b"...") {
            break;
        }
    }
    (length, content.unwrap_or(0))
}

#[derive(Default)]
pub struct YamlFramer {
    searched: usize,
}

/// Where to cut at the whole line that starts at `start`, if it is a marker.
fn cut_at_line(text: &[u8], start: usize) -> Option<usize> {
    let rest = &text[start..];
    if is_marker(rest, b"...") {
        return lines(rest).next().filter(|line| line.ends_with(b"\n")).map(|line| start + line.len());
    }
    // Directives and comments that follow no open document belong to the one that the marker starts.
    let mut before = text[..start].rsplit(|byte| b"\r\n".contains(byte)).map(without_mark);
    let is_content = |line: &[u8]| !line.starts_with(b"%") && !is_marker(line, b"...");
    let mut follows_content = || before.find(|line| !is_blank(line)).is_some_and(is_content);
    (rest.len() > 3 && is_marker(rest, b"---") && follows_content()).then_some(start)
}

impl Framer for YamlFramer {
    fn boundary(&mut self, pending: &[u8], want: Want) -> Option<Boundary> {
        let start = self.searched;
        let mut cuts =
            memrchr_iter(b'\n', &pending[start..]).filter_map(|newline| cut_at_line(pending, start + newline + 1));
        let cut = if want == Want::First { cuts.next_back() } else { cuts.next() };
        // The last line may yet become a marker, so it is searched again if it could.
        let last_line = pending[start..].rfind_byte(b'\n').map(|newline| start + newline);
        let is_open = |&newline: &usize| pending.len() - newline <= 4 || pending[newline + 1..].starts_with(b"...");
        self.searched = if cut.is_some() { 0 } else { last_line.filter(is_open).unwrap_or(pending.len()) };
        cut.map(Boundary::at)
    }

    fn boundary_ahead(&self, window: &[u8]) -> Option<usize> {
        // The first line may be the end of a comment or a directive, so it shows nothing.
        let lines = &window[window.find_byte(b'\n')? + 1..];
        let boundary = memchr::memchr_iter(b'\n', lines).find_map(|newline| cut_at_line(lines, newline + 1))?;
        Some(window.len() - lines.len() + boundary)
    }

    fn forget(&mut self, _: &[u8]) -> usize {
        // One byte stays, to show that a marker after it follows content.
        let forgotten = self.searched.saturating_sub(1);
        self.searched -= forgotten;
        forgotten
    }
}

/// Stands for the `---` that every document but the first needs. No text holds this byte.
pub const DOCUMENT_START: u8 = 0xFF;

#[derive(Default)]
pub struct YamlJoiner {
    has_written: bool,
}

impl Joiner for YamlJoiner {
    fn join(&mut self, encoded: &[u8], output: &mut Vec<u8>) -> Result<Joined, JoinError> {
        let document = encoded.strip_prefix(&[DOCUMENT_START]);
        if std::mem::replace(&mut self.has_written, true) && document.is_some() {
            output.extend_from_slice(b"---\n");
        }
        output.extend_from_slice(document.unwrap_or(encoded));
        Ok(Joined::Written)
    }
}
