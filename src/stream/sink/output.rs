//! Writing results, and counting those that really were written.

use std::io::{self, Write};
use std::ops::Range;

use crate::format::{JoinError, Joined, Joiner};
use crate::stream::records::{Mark, Records};

/// A run of results at least this long is written from where it is.
const DIRECT: usize = 32 << 10;

pub struct Output {
    /// `None` once it has failed.
    writer: Option<Box<dyn Write + Send>>,
    joiner: Option<Box<dyn Joiner>>,
    /// Why the joiner takes no more results, until the sink has dealt with it.
    pub join_error: Option<JoinError>,
    buffer: Records,
    pub written: u64,
}

impl Output {
    pub fn new(writer: Box<dyn Write + Send>, joiner: Option<Box<dyn Joiner>>) -> Output {
        Output { writer: Some(writer), joiner, join_error: None, buffer: Records::default(), written: 0 }
    }

    pub fn results(&mut self, records: &Records, positions: Range<usize>) -> io::Result<()> {
        match &mut self.joiner {
            Some(joiner) => {
                for position in positions {
                    match joiner.join(records.get(position), &mut self.buffer.bytes) {
                        Ok(Joined::Written) => self.buffer.close(records.mark_of(position)),
                        Ok(Joined::Waiting) => {}
                        Err(error) => {
                            self.joiner.take_if(|_| matches!(error, JoinError::TemporaryFile(_)));
                            self.join_error = Some(error);
                            break;
                        }
                    }
                }
            }
            None if records.bytes_of(positions.clone()).len() < DIRECT => self.buffer.extend(records, positions),
            None => return self.flush().and_then(|()| self.write(records, positions)),
        }
        if self.buffer.size() > 4 * DIRECT { self.flush() } else { Ok(()) }
    }

    /// Writes text that is no result.
    pub fn text(&mut self, text: &[u8]) {
        self.buffer.push(text, Mark::Unfinished);
    }

    pub fn flush(&mut self) -> io::Result<()> {
        let mut buffer = std::mem::take(&mut self.buffer);
        let written = self.write(&buffer, 0..buffer.count());
        buffer.truncate(0);
        self.buffer = buffer;
        written
    }

    pub fn finish(&mut self) -> io::Result<()> {
        while let Some(joiner) = self.joiner.as_mut().filter(|_| self.writer.is_some()) {
            match joiner.release(&mut self.buffer.bytes) {
                Ok(true) => self.buffer.close(Mark::Truthy),
                end => {
                    self.buffer.close(Mark::Unfinished);
                    (self.joiner, self.join_error) = (None, end.err());
                }
            }
            if self.buffer.size() > 4 * DIRECT {
                self.flush()?;
            }
        }
        self.flush()?;
        self.writer.take().map_or(Ok(()), |mut writer| writer.flush())
    }

    fn write(&mut self, records: &Records, positions: Range<usize>) -> io::Result<()> {
        let Some(writer) = &mut self.writer else { return Ok(()) };
        let mut rest = records.bytes_of(positions.clone());
        while !rest.is_empty() {
            let error = match writer.write(rest) {
                Ok(0) => io::ErrorKind::WriteZero.into(),
                Ok(length) => {
                    rest = &rest[length..];
                    continue;
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => error,
            };
            let end = records.start_of(positions.end) - rest.len();
            let whole = positions.clone().take_while(|position| records.start_of(position + 1) <= end).count();
            self.written += records.results_in(positions.start..positions.start + whole);
            self.writer = None;
            return Err(error);
        }
        self.written += records.results_in(positions);
        Ok(())
    }
}
