//! Reading a file of rejects: each record becomes an input of its own, under the place that it first came from.

use std::collections::VecDeque;
use std::io::{Cursor, Read};
use std::sync::Arc;

use base64::{Engine, prelude::BASE64_STANDARD};
use bstr::ByteSlice;

use super::job::Job;
use crate::format::{self, Chunk, ChunkKind, FormatOptions, as_utf8, count_lines};
use crate::stream::notice::Source;
use crate::value::Value;

pub fn replay(lines: &mut Job, options: &FormatOptions) -> VecDeque<Job> {
    let text = &lines.chunk.buffer[..lines.chunk.length];
    let job = |line: &[u8]| {
        let (source, buffer, kind) = match read_record(line, options) {
            Some((source, input)) => (source, input, ChunkKind::Messages),
            None => {
                let byte = lines.offset + (line.as_ptr().addr() - text.as_ptr().addr()) as u64;
                let cause = format!("the line at byte {byte} is not a record of --rejects");
                let source = Source { name: lines.source.name.clone(), ..Source::default() };
                (source, line.to_vec(), ChunkKind::Refused(cause))
            }
        };
        let layout = source.layout.clone();
        let chunk = Chunk { length: buffer.len(), buffer, kind, starts_input: true, layout, ..Chunk::default() };
        Job { chunk, source: Arc::new(source), progress: lines.progress, ..Job::default() }
    };
    let mut jobs = VecDeque::from_iter(text.lines().filter(|line| !line.trim_ascii().is_empty()).map(job));
    jobs.extend(lines.trouble.take().map(Job::of_trouble));
    jobs
}

fn read_record(line: &[u8], options: &FormatOptions) -> Option<(Source, Vec<u8>)> {
    let record = Value::parse(line).ok()?;
    let text = |key: &str| Some(record.get(key)?.as_str()?.into_owned());
    let format = format::named(&text("format")?)?;
    // Text that failed for not being UTF-8 may have been given its encoding by now.
    let converted = || {
        let (bytes, mut input) = (BASE64_STANDARD.decode(text("input_base64")?).ok()?, Vec::new());
        if options.character_encoding.is_none() {
            return Some(bytes);
        }
        as_utf8(Box::new(Cursor::new(bytes)), format, options).ok()?.0.read_to_end(&mut input).ok().and(Some(input))
    };
    let input = text("input").map(String::into_bytes).or_else(converted)?;
    let layout = record.get("layout").map(|layout| layout.to_string().into());
    // `line` is where the content began, and the text may have comments or `---` before that.
    let lead = if text("stage").is_some() { count_lines(&input[..format.lead(&input)]) } else { 0 };
    let lines_before = record.get("line")?.as_count().saturating_sub(1 + lead).min(usize::MAX / 2);
    Some((Source { name: text("source")?, format, lines_before, layout, ..Source::default() }, input))
}
