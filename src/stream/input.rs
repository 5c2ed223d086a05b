//! Opening an input: files and standard input, archives, byte order marks.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use encoding_rs_io::DecodeReaderBytesBuilder;
use same_file::Handle;

use super::system;
use crate::format::Format;

#[derive(Clone, Debug)]
pub enum Input {
    Standard,
    File(PathBuf),
    Memory { name: String, bytes: Vec<u8> },
}

pub(super) struct Stream {
    pub bytes: Box<dyn Read + Send>,
    /// The pipe or terminal behind it, if reading can wait.
    live: Option<Arc<Handle>>,
    /// The size of a plain file.
    pub size: Option<u64>,
}

impl Input {
    pub fn name(&self) -> String {
        match self {
            Input::Standard => "<stdin>".into(),
            Input::File(path) => path.display().to_string(),
            Input::Memory { name, .. } => name.clone(),
        }
    }

    pub(super) fn format(&self) -> Format {
        if let Input::File(path) = self { Format::of_file(path) } else { Format::Json }
    }

    /// `progress` counts the bytes that are read, before any decompression.
    pub(super) fn open(
        self,
        is_text: bool,
        cancelled: &Arc<AtomicBool>,
        progress: &Arc<AtomicU64>,
    ) -> io::Result<Stream> {
        let name = self.name().to_lowercase();
        let handle = Arc::new(match self {
            Input::Standard => Handle::stdin()?,
            Input::File(path) => Handle::from_file(File::open(path)?)?,
            Input::Memory { bytes, .. } => {
                return Ok(Stream { bytes: Box::new(Cursor::new(bytes)), live: None, size: None });
            }
        });
        let metadata = handle.as_file().metadata().ok();
        let size = metadata.filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
        let live = size.is_none().then(|| handle.clone()).inspect(|handle| system::widen(handle.as_file()));
        let raw = Raw { handle, size, cancelled: cancelled.clone(), progress: progress.clone() };
        let (bytes, size): (Box<dyn Read + Send>, _) = if name.ends_with(".gz") {
            (Box::new(flate2::bufread::MultiGzDecoder::new(BufReader::with_capacity(64 << 10, raw))), None)
        } else if name.ends_with(".zst") {
            let mut decoder = zstd::Decoder::new(raw)?;
            decoder.window_log_max(if cfg!(target_pointer_width = "64") { 31 } else { 30 })?;
            (Box::new(decoder), None)
        } else {
            (Box::new(raw), size)
        };
        Ok(Stream { bytes: if is_text { as_utf8(bytes)? } else { bytes }, live, size })
    }
}

/// The decoder waits for three bytes, which would stall a live `1\n`. So it gets only what may have a mark.
fn as_utf8(mut bytes: Box<dyn Read + Send>) -> io::Result<Box<dyn Read + Send>> {
    let mut first = vec![0; 1];
    let length = bytes.read(&mut first)?;
    first.truncate(length);
    let may_have_mark = matches!(first[..], [0xEF | 0xFE | 0xFF]);
    let whole = Cursor::new(first).chain(bytes);
    Ok(if may_have_mark {
        Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(whole))
    } else {
        Box::new(whole)
    })
}

impl Stream {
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
        if length == 0 && self.size.is_some() && Some(file.metadata()?.len()) < self.size {
            return Err(io::Error::other("the file was cut short while it was being read"));
        }
        Ok(length)
    }
}
