//! The rejects file: one line of JSON per failed message. `source/replay.rs` is the way back from it.

use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter, Cursor, Read, Seek, Write};
use std::path::Path;

use base64::prelude::BASE64_STANDARD;
use bstr::ByteSlice;
use tempfile::SpooledTempFile;

use crate::stream::members::Member;
use crate::stream::outcome::Rejection;
use crate::stream::spool::SPOOL_MEMORY;

pub struct Rejects {
    file: BufWriter<File>,
    /// A record whose text may go on: all of it but the text, and the text so far.
    open: Option<(String, SpooledTempFile)>,
}

impl Rejects {
    /// Rejects hold the data itself, so only their owner may read them.
    pub fn open(path: &Path) -> io::Result<Rejects> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.append(true).create(true).open(path)?;
        if file.metadata()?.is_file() && ends_mid_line(path).unwrap_or(false) {
            file.write_all(b"\n")?;
        }
        #[cfg(unix)]
        if file.metadata()?.is_file() {
            file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
        }
        Ok(Rejects { file: BufWriter::with_capacity(64 << 10, file), open: None })
    }

    pub fn add(&mut self, rejection: &mut Rejection) -> io::Result<()> {
        self.close()?;
        let Rejection { failure, stage_name, members, earlier_text, is_open } = rejection;
        let head = |source: &[u8], line: usize, format: &[u8], layout: &[u8]| {
            let (source, format) = (source.to_str_lossy(), format.to_str_lossy());
            let mut head = serde_json::json!({"source": source, "line": line, "format": format, "stage": stage_name, "error": failure.text});
            if let Ok(layout) = serde_json::from_slice(layout) {
                head["layout"] = layout;
            }
            head.to_string()
        };
        self.open = earlier_text.take().map(|(origin, text)| {
            (head(origin.source.name.as_bytes(), origin.line, origin.source.format.name().as_bytes(), b""), text)
        });
        members.for_each(|Member { source, format, layout, line, text }| {
            if self.open.is_none() && !*is_open {
                return self.append(&head(source, line, format, layout), &mut Cursor::new(text));
            }
            self.open.get_or_insert_with(|| (head(source, line, format, layout), SpooledTempFile::new(SPOOL_MEMORY)));
            self.go_on(text)
        })?;
        if *is_open { Ok(()) } else { self.close() }
    }

    /// Adds to the text of the record that was left open.
    pub fn go_on(&mut self, text: &[u8]) -> io::Result<()> {
        self.open.as_mut().map_or(Ok(()), |(_, open)| open.write_all(text))
    }

    pub fn close(&mut self) -> io::Result<()> {
        self.open.take().map_or(Ok(()), |(head, mut text)| self.append(&head, &mut text))
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }

    /// `input` may be too large to hold, so it is read twice: to see if it is text, and to write it.
    fn append(&mut self, head: &str, input: &mut (impl Read + Seek)) -> io::Result<()> {
        self.file.write_all(&head.as_bytes()[..head.len() - 1])?;
        if for_each_text(input, |_| Ok(()))? {
            self.file.write_all(b",\"input\":\"")?;
            for_each_text(input, |text| {
                let quoted = serde_json::to_vec(text)?;
                self.file.write_all(&quoted[1..quoted.len() - 1])
            })?;
        } else {
            self.file.write_all(b",\"input_base64\":\"")?;
            input.rewind()?;
            let mut encoder = base64::write::EncoderWriter::new(&mut self.file, &BASE64_STANDARD);
            io::copy(input, &mut encoder)?;
            encoder.finish()?;
        }
        self.file.write_all(b"\"}\n")
    }
}

/// A run that was killed may have left half a record, which must not take the next one with it.
fn ends_mid_line(path: &Path) -> io::Result<bool> {
    let (mut file, mut last) = (File::open(path)?, [0]);
    file.seek(io::SeekFrom::End(-1))?;
    file.read_exact(&mut last).map(|()| last != *b"\n")
}

/// Visits `input` from its start in pieces of whole characters. Returns whether all of it is UTF-8.
fn for_each_text(input: &mut (impl Read + Seek), mut visit: impl FnMut(&str) -> io::Result<()>) -> io::Result<bool> {
    input.rewind()?;
    let mut block = Vec::new();
    while input.take(64 << 10).read_to_end(&mut block)? > 0 {
        let text = block.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        if block.len() - text.len() >= 4 {
            return Ok(false);
        }
        visit(text)?;
        block.drain(..text.len());
    }
    Ok(block.is_empty())
}
