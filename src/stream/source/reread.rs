//! A file's text once more, just as its chunks had it, for copying what an edit leaves alone.

use std::io::{self, Read};
use std::path::Path;

use super::input::{Input, Stream};
use crate::stream::notice::Source;
use crate::stream::settings::Settings;

pub fn reread(path: &Path, source: &Source, settings: &Settings) -> io::Result<Box<dyn Read + Send>> {
    let stream =
        Input::File(path.into()).open(source.format, &settings.reading, &settings.cancelled, &Default::default())?;
    Ok(Box::new(InTurn { stream, offset: 0 }))
}

struct InTurn {
    stream: Stream,
    offset: u64,
}

impl Read for InTurn {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer, self.offset).inspect(|&length| self.offset += length as u64)
    }
}
