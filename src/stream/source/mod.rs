//! The start of the line: files, pipes, archives and rejects, one after another, as chunks.

mod cutter;
mod input;
mod job;
mod replay;
mod reread;

use std::collections::VecDeque;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use cutter::Cutter;
pub use input::{Input, decompressed, is_archive};
pub use job::{Job, Standing};
pub use reread::reread;

use super::notice::Source;
use super::settings::{InputFormat, Settings};
use crate::format::{self, ChunkKind, Reading};

const LARGEST_KEPT_BUFFER: usize = 8 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Next {
    Ready,
    /// There is no chunk without waiting for a pipe.
    NotYet,
    End,
}

pub struct Inputs {
    unopened: VecDeque<Input>,
    settings: Arc<Settings>,
    current: Option<Cutter>,
    replayed: VecDeque<Job>,
    progress: Arc<AtomicU64>,
    standing: Arc<OnceLock<Standing>>,
}

impl Inputs {
    pub fn new(inputs: Vec<Input>, settings: &Arc<Settings>) -> Inputs {
        let (current, replayed, progress) = Default::default();
        let standing = Arc::new(Standing::default().into());
        Inputs { unopened: inputs.into(), settings: settings.clone(), current, replayed, progress, standing }
    }

    /// Fills `job`, reusing its memory.
    pub fn next(&mut self, job: &mut Job, may_wait: bool) -> Next {
        loop {
            if let Some(replayed) = self.replayed.pop_front() {
                *job = replayed;
                break;
            }
            match self.next_of_input(job, may_wait) {
                _ if self.settings.is_cancelled() => return Next::End,
                Next::Ready => job.progress = self.progress.load(Relaxed),
                other => return other,
            }
            if self.settings.from != InputFormat::Rejects || !matches!(job.chunk.kind, ChunkKind::Messages) {
                break;
            }
            job.load();
            self.replayed = replay::replay(job, self.settings.reading.options);
        }
        job.after = Arc::default();
        job.before = std::mem::replace(&mut self.standing, job.after.clone());
        Next::Ready
    }

    fn next_of_input(&mut self, job: &mut Job, may_wait: bool) -> Next {
        job.trouble = None;
        if job.chunk.buffer.capacity() > LARGEST_KEPT_BUFFER {
            job.chunk.buffer = Vec::new();
        }
        let mut cutter = match self.current.take() {
            _ if self.settings.is_cancelled() => return Next::End,
            Some(cutter) => cutter,
            None if !may_wait && self.unopened.front().is_some_and(Input::may_be_live) => return Next::NotYet,
            None => {
                let Some(input) = self.unopened.pop_front() else { return Next::End };
                let name = input.name();
                match self.open(input) {
                    Ok(cutter) => cutter,
                    Err(error) => {
                        *job = Job::of_trouble(format!("cannot read {name}: {error}"));
                        return Next::Ready;
                    }
                }
            }
        };
        let is_filled = cutter.fill(job, &self.settings.reading, may_wait);
        if is_filled && cutter.is_plain() {
            self.progress.fetch_add(cutter.offset - job.offset, Relaxed);
        }
        self.current = Some(cutter).filter(|cutter| !cutter.is_finished);
        if is_filled { Next::Ready } else { Next::NotYet }
    }

    fn open(&self, input: Input) -> io::Result<Cutter> {
        let format = match self.settings.from {
            InputFormat::Extension => input.format(),
            InputFormat::Format(format) => format,
            InputFormat::Rejects => format::TEXT,
        };
        let name = input.name();
        // Rejects are UTF-8, whatever the input in them was.
        let usual = Reading::default();
        let reading = if self.settings.from == InputFormat::Rejects { &usual } else { &self.settings.reading };
        let stream = input.open(format, reading, &self.settings.cancelled, &self.progress)?;
        let source = Source { name, format, characters: stream.characters, ..Source::default() };
        Ok(Cutter::new(source, stream, &self.settings.reading))
    }
}
