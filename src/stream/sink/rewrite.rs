//! The files of `-i` and `--diff`, one after another. Work says only which ranges give way to what. The rest is
//! read again and copied, so what lies between messages keeps its bytes, and memory stays flat.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::ops::Range;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use encoding_rs::Encoding;
use foldhash::HashMap;
use similar::TextDiff;

use super::Sink;
use crate::edit::csv::{self, Table};
use crate::edit::{Recoder, Replacement, Target};
use crate::stream::notice::{Notice, Source};
use crate::stream::outcome::Event;
use crate::stream::records::{Mark, Records, take_field, take_number};
use crate::stream::settings::Destination;
use crate::stream::settings::Settings;
use crate::stream::source::reread;

/// The two ends of a range, and the length of its new text.
const SPLICE_HEAD: usize = 24;
/// A sync mostly waits for the disk, which takes many at once as quickly as one.
const MOST_STORING: usize = 16;
/// After this long, a diff is still right but may no longer be the shortest.
const DIFF_PATIENCE: Duration = Duration::from_secs(2);

pub struct Rewrite {
    settings: Arc<Settings>,
    targets: Arc<HashMap<String, Target>>,
    is_dry: bool,
    /// The file whose messages are coming, unless it has failed.
    current: Option<Arc<Source>>,
    /// Made at its first change.
    copy: Option<Copy>,
    /// A long splice comes in pieces.
    pending: Vec<u8>,
    table: Option<Table>,
    /// The results for the current file, which count as written only if it is stored.
    pub results: u64,
    /// Files that are being synced, each with its name and the number of its results.
    storing: VecDeque<(String, u64, JoinHandle<io::Result<()>>)>,
}

struct Copy {
    original: BufReader<Box<dyn Read + Send>>,
    position: u64,
    content: Content,
}

enum Content {
    File(Recoder<Replacement>),
    Memory(Vec<u8>),
}

/// Why a file was left as it was.
pub type Trouble = String;

impl Sink {
    pub(super) fn edit(&mut self, edit: impl FnOnce(&mut Rewrite) -> Result<(), Trouble>) {
        if let Some(Err(trouble)) = self.rewrite.as_mut().map(edit) {
            self.event(Event::Trouble(trouble));
        }
    }

    pub(super) fn begin(&mut self, source: &Arc<Source>, start: &[u8]) {
        self.store(MOST_STORING);
        if let Some(rewrite) = &mut self.rewrite {
            rewrite.current = rewrite.targets.contains_key(&source.name).then(|| source.clone());
            let options = self.settings.reading.options;
            rewrite.table = csv::is_csv(source.format).then(|| Table::new(source.format, options, start)).flatten();
        } else if csv::is_csv(source.format) {
            let mut head = Records::default();
            head.push(&[&[csv::HEAD], start].concat(), Mark::Unfinished);
            let written = self.output.results(&head, 0..1);
            self.check_output(written);
        }
    }

    /// All the messages of the current file have come. At most `most` files are left to be stored meanwhile.
    fn store(&mut self, most: usize) {
        let is_finished = !self.settings.is_cancelled();
        match self.rewrite.as_mut().filter(|_| is_finished).map(Rewrite::finish) {
            Some(Ok(Some(diff))) => {
                self.totals.has_diff = true;
                self.output.text(diff.as_bytes());
            }
            Some(Err(trouble)) => self.event(Event::Trouble(trouble)),
            Some(Ok(None)) | None => {}
        }
        if let Some(rewrite) = &mut self.rewrite {
            let results = std::mem::take(&mut rewrite.results);
            self.output.written += if is_finished && rewrite.current.is_some() { results } else { 0 };
        }
        while let Some(rewrite) = self.rewrite.as_mut().filter(|rewrite| rewrite.storing.len() > most)
            && let Some((name, results, storing)) = rewrite.storing.pop_front()
        {
            if let Ok(Err(error)) = storing.join() {
                self.output.written -= results;
                self.totals.had_trouble = true;
                self.notify(Notice::Trouble(&trouble(&name, &error)));
            }
        }
    }

    pub(super) fn finish_editing(&mut self) {
        self.store(0);
        let unfinished = self
            .rewrite
            .take()
            .filter(|rewrite| rewrite.copy.is_some() || rewrite.table.is_some())
            .and_then(|rewrite| rewrite.current);
        if let Some(source) = unfinished.filter(|_| self.totals.halt_status.is_some()) {
            self.totals.had_trouble = true;
            self.notify(Notice::Trouble(&format!("the program halted, so {} is left as it was", source.name)));
        }
    }
}

impl Rewrite {
    pub fn new(settings: &Arc<Settings>) -> Option<Rewrite> {
        let Destination::Files { ref targets, is_dry } = settings.editing.as_ref()?.destination else { return None };
        let (current, copy, pending, table, storing) = Default::default();
        Some(Rewrite {
            settings: settings.clone(),
            targets: targets.clone(),
            is_dry,
            current,
            copy,
            pending,
            table,
            results: 0,
            storing,
        })
    }

    /// Leaves the current file as it is.
    pub fn abandon(&mut self) {
        (self.current, self.copy, self.table) = (None, None, None);
        self.pending.clear();
    }

    /// Takes the bytes of records that `stream/editing` wrote.
    pub fn add(&mut self, records: &[u8]) -> Result<(), Trouble> {
        let mut pending = std::mem::take(&mut self.pending);
        pending.extend_from_slice(records);
        let mut rest = &pending[..];
        while rest.len() >= SPLICE_HEAD && rest.len() - SPLICE_HEAD >= take_number(&mut &rest[16..]) {
            let range = take_number(&mut rest) as u64..take_number(&mut rest) as u64;
            self.splice(range, take_field(&mut rest))?;
        }
        pending.drain(..pending.len() - rest.len());
        self.pending = pending;
        Ok(())
    }

    pub fn splice(&mut self, range: Range<u64>, text: &[u8]) -> Result<(), Trouble> {
        let spliced = match &mut self.table {
            Some(table) => table.hold(range, text),
            None => self.write(range, text),
        };
        spliced.map_err(|error| self.trouble(error))
    }

    fn write(&mut self, range: Range<u64>, text: &[u8]) -> io::Result<()> {
        let Some(source) = &self.current else { return Ok(()) };
        match &mut self.copy {
            Some(copy) => copy.splice(range, text),
            None => self.open(source).and_then(|copy| self.copy.insert(copy).splice(range, text)),
        }
    }

    fn open(&self, source: &Source) -> io::Result<Copy> {
        let target = &self.targets[&source.name];
        let (encoding, mark) = encoding_of(target, source)?;
        let content = match self.is_dry {
            true => Content::Memory(Vec::new()),
            false => Content::File(Recoder::new(Replacement::new(target)?, encoding, &mark)?),
        };
        let original = BufReader::with_capacity(128 << 10, reread(&target.path, source, &self.settings)?);
        Ok(Copy { original, position: 0, content })
    }

    fn trouble(&mut self, error: io::Error) -> Trouble {
        let name = self.current.take().map(|source| source.name.clone()).unwrap_or_default();
        self.abandon();
        trouble(&name, &error)
    }

    /// Stores the current file. Under `--diff` it gives the diff instead, if there is one.
    fn finish(&mut self) -> Result<Option<String>, Trouble> {
        if let Some(table) = self.table.take() {
            table.replay(|range, text| self.write(range, text)).map_err(|error| self.trouble(error))?;
        }
        let Some((source, mut copy)) = self.current.clone().zip(self.copy.take()) else { return Ok(None) };
        let finished = io::copy(&mut copy.original, copy.content.writer()).and_then(|_| match copy.content {
            Content::File(file) => {
                let (file, targets, name) = (file.finish()?, self.targets.clone(), source.name.clone());
                let storing =
                    thread::Builder::new().stack_size(256 << 10).spawn(move || file.store(&targets[&name]))?;
                self.storing.push_back((source.name.clone(), self.results, storing));
                Ok(None)
            }
            Content::Memory(new) => self.diff(&source, &new),
        });
        finished.map_err(|error| self.trouble(error))
    }

    fn diff(&self, source: &Source, new: &[u8]) -> io::Result<Option<String>> {
        let (target, mut old) = (&self.targets[&source.name], Vec::new());
        reread(&target.path, source, &self.settings)?.read_to_end(&mut old)?;
        // `patch` must find the first line as it is in the file.
        let mark = String::from_utf8(encoding_of(target, source)?.1).unwrap_or_default();
        let [old, new] = [&old[..], new].map(|text| mark.clone() + &String::from_utf8_lossy(text));
        let diff = TextDiff::configure().timeout(DIFF_PATIENCE).diff_lines(&old, &new);
        Ok((old != new).then(|| diff.unified_diff().header(&source.name, &source.name).to_string()))
    }
}

fn trouble(name: &str, error: &io::Error) -> Trouble {
    format!("cannot edit {name}, which is left as it was: {error}")
}

/// With the file's byte order mark.
fn encoding_of(target: &Target, source: &Source) -> io::Result<(&'static Encoding, Vec<u8>)> {
    let mut mark = Vec::new();
    File::open(&target.path)?.take(if source.format.is_binary() { 0 } else { 3 }).read_to_end(&mut mark)?;
    let (encoding, length) = Encoding::for_bom(&mark).unwrap_or((source.characters.encoding, 0));
    mark.truncate(length);
    Ok((encoding, mark))
}

impl Content {
    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Content::File(file) => file,
            Content::Memory(bytes) => bytes,
        }
    }
}

impl Copy {
    fn splice(&mut self, range: Range<u64>, text: &[u8]) -> io::Result<()> {
        while self.position < range.end {
            let is_kept = self.position < range.start;
            let (wanted, block) =
                (if is_kept { range.start } else { range.end } - self.position, self.original.fill_buf()?);
            let length = wanted.min(block.len() as u64) as usize;
            if length == 0 {
                return Err(io::Error::other("it was cut short in the meantime"));
            } else if is_kept {
                self.content.writer().write_all(&block[..length])?;
            }
            self.original.consume(length);
            self.position += length as u64;
        }
        self.content.writer().write_all(text)
    }
}
