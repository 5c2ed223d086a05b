//! Reading the inputs in turn and cutting them into pieces for the workers.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::input::{Input, Stream};
use super::notice::Source;
use super::{InputFormat, Settings, rejects};
use crate::format::{Chunk, Cut, Format, Framer, Part, Want};
use crate::value::index::PADDING;

/// A message is given this much room even if the limit is lower, since it is measured again when decoded.
const SMALLEST_REFUSAL: usize = 2 << 20;
const LARGEST_KEPT_BUFFER: usize = 8 << 20;

/// A chunk, and where it comes from.
#[derive(Default)]
pub struct Piece {
    pub chunk: Chunk,
    pub source: Arc<Source>,
    /// Where the chunk's source text starts in its input.
    pub offset: u64,
    /// The bytes that had been read from all inputs.
    pub progress: u64,
    /// Why the input could not be read beyond this piece.
    pub trouble: Option<String>,
}

pub struct Reader {
    inputs: std::vec::IntoIter<Input>,
    settings: Settings,
    current: Option<Open>,
    replayed: VecDeque<Piece>,
    progress: Arc<AtomicU64>,
    /// How often the size of chunks has been halved because their results did not fit in memory.
    pub halvings: u32,
}

struct Open {
    source: Arc<Source>,
    stream: Stream,
    framer: Box<dyn Framer>,
    /// What was read beyond the last cut, after `prefix_length` bytes that the framer put there.
    carry: Vec<u8>,
    prefix_length: usize,
    offset: u64,
    starts_input: bool,
    is_mid_line: bool,
    /// Whether a message that is too large is being passed over.
    is_skipping: bool,
    /// How the stream ended, once it has.
    end: Option<io::Result<()>>,
}

impl Reader {
    pub fn new(inputs: Vec<Input>, settings: &Settings) -> Reader {
        Reader {
            inputs: inputs.into_iter(),
            settings: settings.clone(),
            current: None,
            replayed: VecDeque::new(),
            progress: Arc::default(),
            halvings: 0,
        }
    }

    /// Fills `piece`, reusing its memory. Returns false at the end of the inputs or of the run.
    pub fn next(&mut self, piece: &mut Piece) -> bool {
        while !self.settings.cancelled.load(Relaxed) {
            if let Some(replayed) = self.replayed.pop_front() {
                *piece = replayed;
                return true;
            }
            if !self.next_of_input(piece) {
                break;
            }
            piece.progress = self.progress.load(Relaxed);
            if self.settings.from != InputFormat::Rejects || !matches!(piece.chunk.part, Part::Messages) {
                return !self.settings.cancelled.load(Relaxed);
            }
            self.replayed = rejects::replay(piece);
        }
        false
    }

    fn next_of_input(&mut self, piece: &mut Piece) -> bool {
        piece.trouble = None;
        if piece.chunk.buffer.capacity() > LARGEST_KEPT_BUFFER {
            piece.chunk.buffer = Vec::new();
        }
        let mut open = match self.current.take() {
            Some(open) => open,
            None => {
                let Some(input) = self.inputs.next() else { return false };
                let name = input.name();
                match self.open(input) {
                    Ok(open) => open,
                    Err(error) => {
                        *piece = Piece { trouble: Some(format!("cannot read {name}: {error}")), ..Piece::default() };
                        return true;
                    }
                }
            }
        };
        let size =
            self.settings.chunk_size.unwrap_or((open.source.format.chunk_size() >> self.halvings.min(8)).max(1024));
        if open.fill(piece, size, &self.settings) {
            self.current = Some(open);
        }
        true
    }

    fn open(&self, input: Input) -> io::Result<Open> {
        let format = match self.settings.from {
            InputFormat::Extension => input.format(),
            InputFormat::Format(format) => format,
            InputFormat::Rejects => Format::Text,
        };
        let source = Arc::new(Source { name: input.name(), format, lines_before: 0 });
        let stream = input.open(format != Format::Cbor, &self.settings.cancelled, &self.progress)?;
        let framer = format.framer(&self.settings.reading);
        Ok(Open {
            source,
            stream,
            framer,
            carry: Vec::new(),
            prefix_length: 0,
            offset: 0,
            starts_input: true,
            is_mid_line: false,
            is_skipping: false,
            end: None,
        })
    }
}

impl Open {
    /// Reads until there is a chunk, and returns whether more may follow.
    fn fill(&mut self, piece: &mut Piece, size: usize, settings: &Settings) -> bool {
        let mut length = self.carry.len();
        let buffer = &mut piece.chunk.buffer;
        buffer.resize(buffer.len().max(length), 0);
        buffer[..length].copy_from_slice(&self.carry);
        let mut is_fresh = false;
        let (cut, has_more) = loop {
            let has_paused = length > 0 && self.end.is_none() && self.stream.has_paused();
            if length > 0
                && (is_fresh || has_paused || self.end.is_some())
                && let Some(cut) = self.cut(&buffer[..length], has_paused, settings)
            {
                break (cut, true);
            }
            let part = match self.end.take() {
                None => {
                    self.read(buffer, &mut length, size);
                    is_fresh = true;
                    continue;
                }
                Some(Ok(())) if self.is_skipping => Part::Remainder,
                Some(Ok(())) => self.framer.finish(&buffer[..length]),
                Some(Err(error)) => {
                    piece.trouble = Some(format!("cannot read {}: {error}", self.source.name));
                    let is_blank = buffer[..length].trim_ascii().is_empty();
                    if is_blank || self.is_skipping {
                        Part::Remainder
                    } else {
                        Part::Refused("the input breaks off here".into())
                    }
                }
            };
            break (Cut { part, ..Cut::at(length) }, false);
        };
        self.finish_piece(piece, cut, length);
        has_more
    }

    fn cut(&mut self, pending: &[u8], has_paused: bool, settings: &Settings) -> Option<Cut> {
        let is_broken_off = matches!(self.end, Some(Err(_)));
        let want = if self.is_skipping {
            Want::First
        } else if has_paused || is_broken_off {
            Want::Last
        } else {
            Want::Late
        };
        if let Some(cut) = self.framer.cut(pending, want) {
            return Some(if std::mem::take(&mut self.is_skipping) {
                Cut { part: Part::Remainder, ..cut }
            } else {
                cut
            });
        }
        if pending.len()
            <= if self.is_skipping {
                settings.chunk_size.unwrap_or(64 << 10)
            } else {
                settings.reading.max_message_size.max(SMALLEST_REFUSAL)
            }
        {
            return None;
        }
        let part = if self.is_skipping { Part::Remainder } else { Part::Refused(settings.reading.too_large()) };
        self.is_skipping = true;
        Some(Cut { part, is_mid_line: true, ..Cut::at(self.framer.forget(pending)) })
            .filter(|cut| cut.length > 0 || !matches!(cut.part, Part::Remainder))
    }

    /// Reads up to `size` more bytes: from a file all of them, and from a pipe what is there.
    fn read(&mut self, buffer: &mut Vec<u8>, length: &mut usize, size: usize) {
        let left = self.stream.size.map(|total| (total.saturating_sub(self.offset) as usize).saturating_sub(*length));
        // Clearing a whole chunk would be most of the work for a small input.
        let step = size.min(left.unwrap_or(self.offset as usize + *length).saturating_add(4096));
        if *length > SMALLEST_REFUSAL && buffer.capacity() < *length + step + PADDING {
            super::use_huge_pages(true);
            // A large message: grow in few steps, since each one copies it.
            let more = left.map_or(*length, |left| left.min(128 * *length)) + step + PADDING;
            if let Err(error) = buffer.try_reserve_exact(more).or_else(|_| buffer.try_reserve(step + PADDING)) {
                return self.end = Some(Err(io::Error::other(error)));
            }
        }
        let goal = *length + step;
        buffer.resize(buffer.len().max(goal + PADDING), 0);
        while *length < goal {
            match self.stream.bytes.read(&mut buffer[*length..goal]) {
                Ok(0) => return self.end = Some(Ok(())),
                Ok(read) => *length += read,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return self.end = Some(Err(error)),
            }
            if self.stream.is_live() {
                return;
            }
        }
    }

    fn finish_piece(&mut self, piece: &mut Piece, cut: Cut, read: usize) {
        let Cut { mut length, part, is_mid_line, suffix, next_prefix } = cut;
        let buffer = &mut piece.chunk.buffer;
        let prefix_length = std::mem::replace(&mut self.prefix_length, next_prefix.len());
        self.carry.clear();
        self.carry.extend_from_slice(&next_prefix);
        self.carry.extend_from_slice(&buffer[length..read]);
        (piece.source, piece.offset) = (self.source.clone(), self.offset);
        self.offset += length.saturating_sub(prefix_length) as u64;
        if !suffix.is_empty() {
            length += suffix.len() - 1;
            buffer.resize(buffer.len().max(length), 0);
            buffer[length - suffix.len()..length].copy_from_slice(&suffix);
        } else if prefix_length > 0 && !matches!(part, Part::Fragment(_)) {
            buffer.drain(..prefix_length);
            length -= prefix_length;
        }
        let chunk = &mut piece.chunk;
        (chunk.length, chunk.part, chunk.starts_input) = (length, part, std::mem::take(&mut self.starts_input));
        (chunk.starts_mid_line, chunk.ends_mid_line) =
            (std::mem::replace(&mut self.is_mid_line, is_mid_line), is_mid_line);
    }
}
