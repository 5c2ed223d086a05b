//! Lines of text.

use memchr::{memchr, memrchr};

use super::frame::{Cut, Framer, Want};
use super::item::{Step, utf8};
use crate::value::Builder;

#[derive(Default)]
pub struct LineFramer {
    searched: usize,
}

impl Framer for LineFramer {
    fn cut(&mut self, pending: &[u8], want: Want) -> Option<Cut> {
        let start = std::mem::replace(&mut self.searched, pending.len());
        let newline =
            if want == Want::First { memchr(b'\n', &pending[start..]) } else { memrchr(b'\n', &pending[start..]) }?;
        self.searched = 0;
        Some(Cut::at(start + newline + 1))
    }

    fn forget(&mut self, _: &[u8]) -> usize {
        std::mem::take(&mut self.searched)
    }
}

pub(super) fn read(text: &[u8], keeps_line_end: bool, builder: &mut Builder) -> Step {
    let whole = &text[..memchr(b'\n', text).map_or(text.len(), |newline| newline + 1)];
    let line = whole.strip_suffix(b"\r\n").or(whole.strip_suffix(b"\n")).filter(|_| !keeps_line_end).unwrap_or(whole);
    Step::new(Some(whole.len()), utf8(line).map(|line| builder.string(line)))
}
