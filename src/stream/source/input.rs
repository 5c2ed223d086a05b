//! Opening an input: files and standard input, and archives.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use same_file::Handle;

use super::job::CUT_SHORT;
use crate::format::{self, Bytes, Characters, Format, Reading, as_utf8, may_need_converting};
use crate::stream::system;

#[derive(Clone, Debug)]
pub enum Input {
    Standard,
    File(PathBuf),
    Memory { name: String, bytes: Vec<u8> },
}

pub(super) struct Stream {
    bytes: Bytes,
    /// The pipe or terminal behind it, if reading can wait.
    live: Option<Arc<Handle>>,
    /// A file whose bytes are the text, so that any thread can read any range of it, and where the text starts.
    pub plain: Option<(Arc<Handle>, u64)>,
    /// The size of the text, if that is known.
    pub size: Option<u64>,
    pub characters: Characters,
}

impl Input {
    pub fn name(&self) -> String {
        match self {
            Input::Standard => "<stdin>".into(),
            Input::File(path) => path.display().to_string(),
            Input::Memory { name, .. } => name.clone(),
        }
    }

    pub fn format(&self) -> &'static dyn Format {
        if let Input::File(path) = self { format::of_file(path) } else { format::JSON }
    }

    /// Whether opening it may have to wait for a writer.
    pub(super) fn may_be_live(&self) -> bool {
        match self {
            Input::Standard => true,
            Input::File(path) => !path.is_file(),
            Input::Memory { .. } => false,
        }
    }

    /// `progress` counts the bytes that are read, before any decompression, unless the file is plain.
    pub(super) fn open(
        self,
        format: &'static dyn Format,
        reading: &Reading,
        cancelled: &Arc<AtomicBool>,
        progress: &Arc<AtomicU64>,
    ) -> io::Result<Stream> {
        let (name, options, rewriter) = (self.name(), reading.options, format.rewriter(reading));
        let rewritten = |bytes: Bytes| if let Some(rewrite) = rewriter { rewrite(bytes, reading) } else { bytes };
        let stream =
            |bytes: Bytes| Stream { bytes, live: None, plain: None, size: None, characters: Characters::default() };
        let handle = Arc::new(match self {
            Input::Standard => Handle::stdin()?,
            Input::File(path) => Handle::from_file(File::open(path)?)?,
            Input::Memory { bytes, .. } => {
                progress.fetch_add(bytes.len() as u64, Relaxed);
                return Ok(stream(rewritten(Box::new(Cursor::new(bytes)))));
            }
        });
        let mut file = handle.as_file();
        let size = file.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
        let live = size.is_none().then(|| handle.clone()).inspect(|handle| system::widen(handle.as_file()));
        let raw =
            Raw { handle: handle.clone(), size, taken: 0, cancelled: cancelled.clone(), progress: progress.clone() };
        let (bytes, size) = (decompressed(&name, Box::new(raw))?, size.filter(|_| !is_archive(&name)));
        if let Some(size) = size.filter(|&size| size > format.chunk_size() as u64 && rewriter.is_none()) {
            let (start, mut first) = (file.stream_position()?, [0]);
            system::read_at(file, &mut first, start)?;
            if !may_need_converting(&first, format, options) {
                // Standard input is shared with the shell, and a reader leaves it at its end.
                file.seek(io::SeekFrom::End(0))?;
                return Ok(Stream {
                    plain: Some((handle, start)),
                    size: Some(size.saturating_sub(start)),
                    ..stream(bytes)
                });
            }
        }
        let (mut bytes, characters) = as_utf8(bytes, format, options)?;
        let is_utf8 = characters.encoding == encoding_rs::UTF_8;
        if reading.is_lenient && format == format::TEXT && is_utf8 && characters.has_mark {
            bytes = Box::new("\u{FEFF}".as_bytes().chain(bytes));
        }
        Ok(Stream {
            live,
            size: size.filter(|_| is_utf8 && rewriter.is_none()),
            characters,
            ..stream(rewritten(bytes))
        })
    }
}

pub fn is_archive(name: &str) -> bool {
    [".gz", ".zst"].iter().any(|extension| name.to_lowercase().ends_with(extension))
}

/// The content of the file `name`, which is `bytes` unless it is an archive.
pub fn decompressed(name: &str, bytes: Bytes) -> io::Result<Bytes> {
    if !is_archive(name) {
        return Ok(bytes);
    } else if name.to_lowercase().ends_with(".gz") {
        return Ok(Box::new(flate2::bufread::MultiGzDecoder::new(BufReader::with_capacity(64 << 10, bytes))));
    }
    let mut decoder = zstd::Decoder::new(bytes)?;
    decoder.window_log_max(if cfg!(target_pointer_width = "64") { 31 } else { 30 })?;
    Ok(Box::new(decoder))
}

impl Stream {
    /// Reads the text at `offset`, which only a plain file may choose freely.
    pub fn read(&mut self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let Some((file, start)) = &self.plain else { return self.bytes.read(buffer) };
        match system::read_at(file.as_file(), buffer, start + offset)? {
            0 if Some(file.as_file().metadata()?.len().saturating_sub(*start)) < self.size => {
                Err(io::Error::other(CUT_SHORT))
            }
            length => Ok(length),
        }
    }

    pub fn is_live(&self) -> bool {
        self.live.is_some()
    }

    /// Whether the next read may have to wait.
    pub fn has_paused(&self) -> bool {
        self.live.as_ref().is_some_and(|handle| !system::is_readable(handle.as_file(), 0).unwrap_or(false))
    }
}

/// A file whose reads can be cancelled, and that notices if it is cut short.
struct Raw {
    handle: Arc<Handle>,
    size: Option<u64>,
    /// The bytes that have been read.
    taken: u64,
    cancelled: Arc<AtomicBool>,
    progress: Arc<AtomicU64>,
}

impl Read for Raw {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.handle.as_file();
        while self.size.is_none() && system::is_readable(file, 50) == Some(false) {
            if self.cancelled.load(Relaxed) {
                return Err(io::Error::other("interrupted"));
            }
        }
        let length = file.read(buffer)?;
        self.progress.fetch_add(length as u64, Relaxed);
        self.taken += length as u64;
        if length == 0 && Some(self.taken) < self.size && Some(file.metadata()?.len()) < self.size {
            return Err(io::Error::other(CUT_SHORT));
        }
        Ok(length)
    }
}
