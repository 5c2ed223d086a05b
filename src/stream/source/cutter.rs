//! Cutting one input into chunks, where its format's framer says.

use std::io;
use std::sync::Arc;

use super::input::Stream;
use super::job::Job;
use crate::format::{Boundary, ChunkKind, Framer, Reading, Want};
use crate::stream::notice::Source;
use crate::stream::system;
use crate::value::PADDING;

/// A message is given this much room even if the limit is lower, since it is measured again when decoded.
const SMALLEST_REFUSAL: usize = 2 << 20;

pub struct Cutter {
    source: Arc<Source>,
    stream: Stream,
    framer: Box<dyn Framer>,
    /// Its first `length` bytes were read beyond the last boundary, but for a prefix that the framer put there.
    pending: Vec<u8>,
    length: usize,
    prefix_length: usize,
    /// Where the last boundary stands in the input.
    pub offset: u64,
    starts_input: bool,
    is_mid_line: bool,
    /// Whether a message that is too large is being passed over.
    is_skipping: bool,
    /// No boundary is looked for ahead before this offset, since the last look found none.
    next_look_ahead: u64,
    /// How the stream ended, once it has.
    end: Option<io::Result<()>>,
    pub is_finished: bool,
}

impl Cutter {
    pub fn new(source: Source, stream: Stream, reading: &Reading) -> Cutter {
        Cutter {
            framer: source.format.framer(reading),
            source: Arc::new(source),
            stream,
            pending: Vec::new(),
            length: 0,
            prefix_length: 0,
            offset: 0,
            starts_input: true,
            is_mid_line: false,
            is_skipping: false,
            next_look_ahead: 0,
            end: None,
            is_finished: false,
        }
    }

    pub fn is_plain(&self) -> bool {
        self.stream.plain.is_some()
    }

    /// Makes `job` the next chunk. Returns false if that would mean waiting, and it may not.
    pub fn fill(&mut self, job: &mut Job, reading: &Reading, may_wait: bool) -> bool {
        if let Some(length) = self.length_ahead() {
            job.unread = self.stream.plain.clone().map(|(file, start)| (file, start + self.offset));
            self.length = 0;
            self.describe(job, length, Boundary::at(length));
            return true;
        }
        // A framer may leave more than a chunk behind, and reading on would then only add to that.
        let mut is_fresh = self.length > self.source.format.chunk_size();
        let boundary = loop {
            let has_paused = self.end.is_none() && (self.length > 0 || !may_wait) && self.stream.has_paused();
            if self.length > 0
                && (is_fresh || has_paused || self.end.is_some())
                && let Some(boundary) = self.boundary(has_paused, reading)
            {
                break boundary;
            }
            match self.end.take() {
                None if has_paused && !may_wait => return false,
                None => self.read(&mut job.chunk.buffer),
                Some(end) => break self.finish(end, job),
            }
            is_fresh = true;
        };
        self.cut(job, boundary);
        true
    }

    /// The length of the next chunk of a plain file, found by reading only around its end.
    fn length_ahead(&mut self) -> Option<usize> {
        let size = self.source.format.chunk_size();
        let is_between_messages = !self.is_mid_line && !self.is_skipping && self.end.is_none();
        let goal = self.offset + size as u64;
        if !self.is_plain()
            || !is_between_messages
            || self.offset < self.next_look_ahead
            || Some(goal) >= self.stream.size
        {
            return None;
        }
        let found = [2 << 10, 32 << 10].into_iter().find_map(|width| {
            let mut window = vec![0; width];
            let length = self.stream.read(&mut window, goal).ok()?;
            self.framer.boundary_ahead(&window[..length])
        });
        if found.is_none() {
            self.next_look_ahead = goal + 8 * size as u64;
        }
        found.map(|boundary| size + boundary)
    }

    fn boundary(&mut self, has_paused: bool, reading: &Reading) -> Option<Boundary> {
        let pending = &self.pending[..self.length];
        let is_small = pending.len() <= self.source.format.chunk_size() && !self.framer.may_swell(pending);
        let want = match self.end {
            _ if self.is_skipping => Want::First,
            Some(Err(_)) => Want::Last,
            _ if has_paused => Want::Last,
            // A small rest is one chunk, unless a large document ends in it.
            Some(Ok(())) if !self.is_mid_line && is_small => return None,
            _ => Want::Late,
        };
        if let Some(boundary) = self.framer.boundary(pending, want) {
            let was_skipping = std::mem::take(&mut self.is_skipping);
            return Some(if was_skipping { Boundary { kind: ChunkKind::Remainder, ..boundary } } else { boundary });
        }
        let (most, kind) = match self.is_skipping {
            true => (self.source.format.chunk_size(), ChunkKind::Remainder),
            false => (reading.max_message_size.max(SMALLEST_REFUSAL), ChunkKind::Refused(reading.too_large())),
        };
        if pending.len() <= most {
            return None;
        }
        let was_skipping = std::mem::replace(&mut self.is_skipping, true);
        Some(Boundary { kind, is_mid_line: true, ..Boundary::at(self.framer.forget(pending)) })
            .filter(|boundary| boundary.length > 0 || !was_skipping)
    }

    /// The last chunk.
    fn finish(&mut self, end: io::Result<()>, job: &mut Job) -> Boundary {
        let pending = &self.pending[..self.length];
        job.trouble = end.err().map(|error| format!("cannot read {}: {error}", self.source.name));
        self.is_finished = true;
        let kind = match job.trouble {
            _ if self.is_skipping => ChunkKind::Remainder,
            None => self.framer.finish(pending),
            Some(_) if pending.trim_ascii().is_empty() => ChunkKind::Remainder,
            Some(_) => ChunkKind::Refused("the input breaks off here".into()),
        };
        Boundary { kind, ..Boundary::at(self.length) }
    }

    /// Reads up to a chunk more: from a file all of it, and from a pipe what is there.
    fn read(&mut self, spare: &mut Vec<u8>) {
        let (buffer, length) = (&mut self.pending, self.length);
        // The worker's own buffer is in its cache, and needs no clearing.
        if length < spare.len() / 2 && buffer.len() < spare.len() {
            spare[..length].copy_from_slice(&buffer[..length]);
            std::mem::swap(buffer, spare);
        }
        let read = self.offset + (length - self.prefix_length) as u64;
        let left = self.stream.size.map(|total| total.saturating_sub(read) as usize);
        // Clearing a whole chunk would be most of the work for a small input.
        let step = self.source.format.chunk_size().min(left.unwrap_or(read as usize).saturating_add(4096));
        if length > SMALLEST_REFUSAL && buffer.capacity() < length + step + PADDING {
            system::use_huge_pages(true);
            // A large message: grow in few steps, since each one copies it.
            let more = left.map_or(length, |left| left.min(128 * length)) + step + PADDING;
            if let Err(error) = buffer.try_reserve_exact(more).or_else(|_| buffer.try_reserve(step + PADDING)) {
                return self.end = Some(Err(io::Error::other(error)));
            }
        }
        let goal = length + step;
        buffer.resize(buffer.len().max(goal + PADDING), 0);
        while self.length < goal {
            match self.stream.read(&mut buffer[self.length..goal], read + (self.length - length) as u64) {
                Ok(0) => return self.end = Some(Ok(())),
                Ok(more) => self.length += more,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return self.end = Some(Err(error)),
            }
            if self.stream.is_live() {
                return;
            }
        }
    }

    /// Gives `job` the pending bytes up to `boundary`, and keeps the rest.
    fn cut(&mut self, job: &mut Job, boundary: Boundary) {
        let (buffer, mut length) = (&mut job.chunk.buffer, boundary.length);
        std::mem::swap(buffer, &mut self.pending);
        let prefix_length = std::mem::replace(&mut self.prefix_length, boundary.next_prefix.len());
        self.pending.clear();
        self.pending.extend_from_slice(&boundary.next_prefix);
        self.pending.extend_from_slice(&buffer[length..self.length]);
        self.length = self.pending.len();
        let consumed = length.saturating_sub(prefix_length);
        if !boundary.suffix.is_empty() {
            length += boundary.suffix.len() - 1;
            buffer.resize(buffer.len().max(length), 0);
            buffer[length - boundary.suffix.len()..length].copy_from_slice(&boundary.suffix);
        } else if prefix_length > 0 && !matches!(boundary.kind, ChunkKind::Fragment(_)) {
            buffer.drain(..prefix_length);
            length -= prefix_length;
        }
        self.describe(job, consumed, Boundary { length, ..boundary });
    }

    /// `consumed` is how much of the input the chunk stands for.
    fn describe(&mut self, job: &mut Job, consumed: usize, Boundary { length, kind, is_mid_line, .. }: Boundary) {
        if self.starts_input
            && let Some(source) = Arc::get_mut(&mut self.source)
        {
            source.layout = self.framer.layout();
        }
        job.chunk.layout = self.source.layout.clone().filter(|_| !self.starts_input);
        (job.source, job.offset) = (self.source.clone(), self.offset);
        self.offset += consumed as u64;
        let chunk = &mut job.chunk;
        (chunk.length, chunk.kind, chunk.starts_input) = (length, kind, std::mem::take(&mut self.starts_input));
        (chunk.starts_mid_line, chunk.ends_mid_line) =
            (std::mem::replace(&mut self.is_mid_line, is_mid_line), is_mid_line);
    }
}
