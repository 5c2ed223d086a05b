//! The rejects file: one line of JSON per failed message, and the way back from it.

use std::collections::VecDeque;
use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::Path;
use std::sync::Arc;

use base64::{Engine, prelude::BASE64_STANDARD};
use bstr::ByteSlice;

use super::notice::{Origin, Source};
use super::reader::Piece;
use crate::format::{Chunk, Format, Part};
use crate::value::Value;

pub struct Rejects(BufWriter<File>);

/// All of a record but the message.
pub struct Record {
    pub origin: Origin,
    pub stage: Option<String>,
    pub error: String,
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
        Ok(Rejects(BufWriter::with_capacity(64 << 10, file)))
    }

    /// `input` may be too large to hold, so it is read twice: to see if it is text, and to write it.
    pub fn append(
        &mut self,
        Record { origin, stage, error }: &Record,
        input: &mut (impl Read + Seek),
    ) -> io::Result<()> {
        let source = &origin.source;
        let head = serde_json::json!({"source": source.name, "line": origin.line, "format": source.format.name(), "stage": stage, "error": error});
        let head = head.to_string();
        self.0.write_all(&head.as_bytes()[..head.len() - 1])?;
        if for_each_text(input, |_| Ok(()))? {
            self.0.write_all(b",\"input\":\"")?;
            for_each_text(input, |text| {
                let quoted = serde_json::to_vec(text)?;
                self.0.write_all(&quoted[1..quoted.len() - 1])
            })?;
        } else {
            self.0.write_all(b",\"input_base64\":\"")?;
            input.rewind()?;
            let mut encoder = base64::write::EncoderWriter::new(&mut self.0, &BASE64_STANDARD);
            io::copy(input, &mut encoder)?;
            encoder.finish()?;
        }
        self.0.write_all(b"\"}\n")?;
        self.0.flush()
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

/// Each line of `lines` as a piece of its own, which names the place that the message first came from.
pub fn replay(lines: &mut Piece) -> VecDeque<Piece> {
    let text = &lines.chunk.buffer[..lines.chunk.length];
    let piece = |line: &[u8]| {
        let (source, buffer, part) = match read_record(line) {
            Some((source, input)) => (source, input, Part::Messages),
            None => {
                let byte = lines.offset + (line.as_ptr().addr() - text.as_ptr().addr()) as u64;
                let cause = format!("the line at byte {byte} is not a record of --rejects");
                (Source { name: lines.source.name.clone(), ..Source::default() }, line.to_vec(), Part::Refused(cause))
            }
        };
        let chunk = Chunk { length: buffer.len(), buffer, part, starts_input: true, ..Chunk::default() };
        Piece { chunk, source: Arc::new(source), progress: lines.progress, ..Piece::default() }
    };
    let mut pieces = VecDeque::from_iter(text.lines().filter(|line| !line.trim_ascii().is_empty()).map(piece));
    pieces.extend(lines.trouble.take().map(|trouble| Piece { trouble: Some(trouble), ..Piece::default() }));
    pieces
}

fn read_record(line: &[u8]) -> Option<(Source, Vec<u8>)> {
    let record = Value::parse(line).ok()?;
    let text = |key: &str| Some(record.get(key)?.as_str()?.into_owned());
    let input = text("input").map(String::into_bytes).or_else(|| BASE64_STANDARD.decode(text("input_base64")?).ok())?;
    let format = Format::from_name(&text("format")?)?;
    // `line` is where the content began, and the text may have comments or `---` before that.
    let lead = if text("stage").is_some() { format.lines_before_content(&input) } else { 0 };
    let lines_before = record.get("line")?.as_count().saturating_sub(1 + lead).min(usize::MAX / 2);
    Some((Source { name: text("source")?, format, lines_before }, input))
}
