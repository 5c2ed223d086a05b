//! Reading a file of rejects: each record becomes an input of its own, under the place that it first came from.

use std::collections::VecDeque;
use std::sync::Arc;

use base64::{Engine, prelude::BASE64_STANDARD};
use bstr::ByteSlice;

use super::job::Job;
use crate::format::{self, Chunk, ChunkKind, count_lines};
use crate::stream::notice::Source;
use crate::value::Value;

pub fn replay(lines: &mut Job) -> VecDeque<Job> {
    let text = &lines.chunk.buffer[..lines.chunk.length];
    let job = |line: &[u8]| {
        let (source, buffer, kind) = match read_record(line) {
            Some((source, input)) => (source, input, ChunkKind::Messages),
            None => {
                let byte = lines.offset + (line.as_ptr().addr() - text.as_ptr().addr()) as u64;
                let cause = format!("the line at byte {byte} is not a record of --rejects");
                let source = Source { name: lines.source.name.clone(), ..Source::default() };
                (source, line.to_vec(), ChunkKind::Refused(cause))
            }
        };
        let chunk = Chunk { length: buffer.len(), buffer, kind, starts_input: true, ..Chunk::default() };
        Job { chunk, source: Arc::new(source), progress: lines.progress, ..Job::default() }
    };
    let mut jobs = VecDeque::from_iter(text.lines().filter(|line| !line.trim_ascii().is_empty()).map(job));
    jobs.extend(lines.trouble.take().map(Job::of_trouble));
    jobs
}

fn read_record(line: &[u8]) -> Option<(Source, Vec<u8>)> {
    let record = Value::parse(line).ok()?;
    let text = |key: &str| Some(record.get(key)?.as_str()?.into_owned());
    let input = text("input").map(String::into_bytes).or_else(|| BASE64_STANDARD.decode(text("input_base64")?).ok())?;
    let format = format::named(&text("format")?)?;
    // `line` is where the content began, and the text may have comments or `---` before that.
    let lead = if text("stage").is_some() { count_lines(&input[..format.lead(&input)]) } else { 0 };
    let lines_before = record.get("line")?.as_count().saturating_sub(1 + lead).min(usize::MAX / 2);
    Some((Source { name: text("source")?, format, lines_before, is_utf16: false }, input))
}
