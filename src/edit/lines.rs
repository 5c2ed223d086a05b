//! Entries that have lines of their own, as in YAML's block style and in TOML.

use super::compare::{Action, Change};
use super::draft::{Draft, ends_with_blank_line, line_start, next_line, without_blank_lines};
use crate::value::Result;

/// The lines of one entry. What stands between two entries belongs to neither, and stays where it is.
#[derive(Clone, Copy)]
pub struct Lines {
    /// The start of the comment directly above it, or else the same as `start`.
    pub lead: usize,
    pub start: usize,
    pub end: usize,
}

impl Lines {
    /// For an entry at `column` of the line at `start`. Its comment cannot begin before `floor`.
    pub fn new(text: &str, floor: usize, start: usize, column: usize, end: usize) -> Lines {
        let mut lead = start;
        while lead > floor {
            let above = line_start(text, lead - 1);
            if comment_column(&text[above..lead]).is_none_or(|comment| comment > column) {
                break;
            }
            lead = above;
        }
        // A comment that opens the file is about the file.
        let is_header = lead < start && text[..lead].lines().all(is_preamble);
        Lines { lead: if is_header { start } else { lead }, start, end }
    }
}

fn is_preamble(line: &str) -> bool {
    let line = line.trim_start_matches('\u{FEFF}').trim_ascii_end();
    line.is_empty() || line == "---" || line.starts_with('%')
}

/// Where the `#` stands, if the text starts with a line that has only a comment.
pub fn comment_column(line: &str) -> Option<usize> {
    let comment = line.trim_start_matches([' ', '\t']);
    comment.starts_with('#').then_some(line.len() - comment.len())
}

/// Whether blank lines part all the entries, so that a new one needs them too.
pub fn are_spaced(text: &str, entries: &[Lines]) -> bool {
    let is_spaced = |pair: &[Lines]| text[pair[0].end..pair[1].lead].lines().any(|line| line.trim_ascii().is_empty());
    entries.len() > 1 && entries.windows(2).all(is_spaced)
}

/// Writes from the first entry's comment to the last entry's end. `write` gives an entry without the comment
/// above it. `is_spaced` says whether one that comes to a new place gets a blank line.
pub fn arrange(
    draft: &mut Draft,
    entries: &[Lines],
    changes: &[Change],
    mut is_spaced: impl FnMut(&Change) -> bool,
    mut write: impl FnMut(&mut Draft, &Change) -> Result<()>,
) -> Result<()> {
    let (source, start) = (draft.source, draft.text.len());
    let (mut written, mut follows_removal, mut owes_blank_line) = (0, false, false);
    // The next entry whose text before it is yet to copy.
    let mut next = 1;
    for change in changes {
        // What comes in place of a removed entry must not cut in before the comments that followed that.
        let is_due = change.place() == Some(next) || (follows_removal && change.place().is_none());
        let between = entries.get(next).filter(|_| is_due).map(|entry| &source[entries[next - 1].end..entry.lead]);
        if let Some(between) = between.filter(|between| change.place().is_some() || comment_column(between).is_some()) {
            let would_double = follows_removal && (draft.text.len() == start || ends_with_blank_line(&draft.text));
            copy_lines(draft, if would_double { without_blank_lines(between) } else { between });
            next += 1;
        }
        follows_removal = change.is_removal();
        if follows_removal {
            continue;
        }
        let needs_space = !change.stays() && is_spaced(change);
        if (needs_space || owes_blank_line) && draft.text.len() > start && !ends_with_blank_line(&draft.text) {
            draft.write("\n");
        }
        owes_blank_line = needs_space;
        if let Some(origin) = change.origin() {
            copy_lines(draft, &source[entries[origin].lead..entries[origin].start]);
        }
        write(draft, change)?;
        written = draft.text.len();
    }
    let end = entries.last().map_or(0, |last| last.end);
    let has_moves = || changes.iter().any(|change| matches!(change.action, Action::Move(_)));
    if follows_removal && (source[end..next_line(source, end)].trim_ascii().is_empty() || has_moves()) {
        // The blank lines that set the last entry apart go with it.
        while draft.text.len() > written && ends_with_blank_line(&draft.text) {
            draft.text.truncate(line_start(&draft.text, draft.text.len() - 1));
        }
    }
    Ok(())
}

/// After the dash of a YAML sequence, a line has been begun and indented already.
fn copy_lines(draft: &mut Draft, lines: &str) {
    draft.text += if !lines.is_empty() && draft.is_mid_line() { lines.trim_ascii_start() } else { lines };
}
