//! Appending many short pieces of text, quicker than a `Vec` does it: the length stays in a register, and each piece
//! is copied as one block.

/// The output is made this much longer than it needs to be whenever a block does not fit.
const SLACK: usize = 512;
/// The longest piece that is copied as a block.
pub const BLOCK: usize = 32;

/// Stands for the true end of an output, which has spare bytes after that until [`Pen::lift`].
pub struct Pen {
    pub length: usize,
}

impl Pen {
    #[inline(always)]
    pub fn at_end_of(output: &[u8]) -> Pen {
        Pen { length: output.len() }
    }

    /// Appends each piece, which is the start of some text and its length.
    #[inline(always)]
    pub fn put<const COUNT: usize>(&mut self, pieces: [(&[u8], usize); COUNT], output: &mut Vec<u8>) {
        let are_blocks = pieces.iter().all(|(text, length)| *length <= BLOCK && text.len() >= BLOCK);
        if are_blocks && let Some(mut room) = output.get_mut(self.length..self.length + COUNT * BLOCK) {
            for (text, length) in pieces {
                room[..BLOCK].copy_from_slice(&text[..BLOCK]);
                (room, self.length) = (&mut room[length..], self.length + length);
            }
        } else {
            for (text, length) in pieces {
                self.length = put_slowly(&text[..length], self.length, output);
            }
        }
    }

    #[inline(always)]
    pub fn lift(&self, output: &mut Vec<u8>) {
        output.truncate(self.length);
    }
}

/// Returns the end of the text.
#[inline(never)]
fn put_slowly(text: &[u8], start: usize, output: &mut Vec<u8>) -> usize {
    match output.get_mut(start..start + text.len() + SLACK / 4) {
        Some(place) => place[..text.len()].copy_from_slice(text),
        None => {
            output.truncate(start);
            output.extend_from_slice(text);
            output.resize(output.len() + SLACK, 0);
        }
    }
    start + text.len()
}

/// `text` with enough after it to be copied as a block, even from its second byte.
pub const fn block(text: &[u8]) -> [u8; BLOCK + 1] {
    let mut block = [0; BLOCK + 1];
    block.split_at_mut(text.len()).0.copy_from_slice(text);
    block
}
