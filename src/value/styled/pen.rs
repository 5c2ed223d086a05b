//! Appending many short pieces of text, quicker than a `Vec` does it: the length stays in a register, and each piece
//! is copied as one block.

/// The output is made this much longer than it needs to be whenever a block does not fit.
const SLACK: usize = 512;

/// Stands for the true end of an output, which has spare bytes after that until [`Pen::lift`].
pub struct Pen {
    pub length: usize,
}

impl Pen {
    #[inline(always)]
    pub fn at_end_of(output: &[u8]) -> Pen {
        Pen { length: output.len() }
    }

    /// Appends the first `length` bytes of `source`.
    #[inline(always)]
    pub fn put<const BLOCK: usize>(&mut self, source: &[u8], length: usize, output: &mut Vec<u8>) {
        match (source.first_chunk::<BLOCK>(), output.get_mut(self.length..).and_then(<[u8]>::first_chunk_mut)) {
            (Some(block), Some(place)) if length <= BLOCK => *place = *block,
            _ => put_slowly(&source[..length], self.length, output),
        }
        self.length += length;
    }

    #[inline(always)]
    pub fn lift(&self, output: &mut Vec<u8>) {
        output.truncate(self.length);
    }
}

#[inline(never)]
fn put_slowly(text: &[u8], start: usize, output: &mut Vec<u8>) {
    match output.get_mut(start..start + text.len() + SLACK / 4) {
        Some(place) => place[..text.len()].copy_from_slice(text),
        None => {
            output.truncate(start);
            output.extend_from_slice(text);
            output.resize(output.len() + SLACK, 0);
        }
    }
}
