//! The source messages that stand or fall together: one, a batch, or all that `inputs` has taken.

use std::io;

use super::notice::Origin;
use super::records::{Mark, put_field, put_number, take_field, take_number};
use super::spool::Spool;

#[derive(Default)]
pub struct Members {
    pub count: u64,
    pub first: Option<Origin>,
    /// Each as a [`Member`], if rejects are kept.
    kept: Option<Box<Spool>>,
}

/// What the rejects need of a message.
pub struct Member<'a> {
    pub source: &'a [u8],
    pub format: &'a [u8],
    /// Empty if its input has none.
    pub layout: &'a [u8],
    pub line: usize,
    pub text: &'a [u8],
}

impl Members {
    /// `text` is given if rejects are kept.
    pub fn one(origin: Origin, text: Option<&[u8]>) -> Members {
        // One message is in memory already, so it gains nothing from a file.
        let mut members = Members { kept: text.map(|_| Box::new(Spool::new(usize::MAX))), ..Members::default() };
        let _ = members.add(|| origin, text);
        members
    }

    #[inline]
    pub fn add(&mut self, origin: impl FnOnce() -> Origin, text: Option<&[u8]>) -> io::Result<()> {
        self.count += 1;
        if self.first.is_some() && text.is_none() {
            return Ok(());
        }
        let origin = origin();
        if let Some(text) = text {
            self.kept.get_or_insert_default().push_with(Mark::Truthy, |record| {
                put_field(origin.source.name.as_bytes(), record);
                put_field(origin.source.format.name().as_bytes(), record);
                put_field(origin.source.layout.as_deref().unwrap_or_default().as_bytes(), record);
                put_number(origin.line, record);
                record.extend_from_slice(text);
            })?;
        }
        self.first.get_or_insert(origin);
        Ok(())
    }

    pub fn append(&mut self, later: Members) -> io::Result<()> {
        self.count += later.count;
        self.first = self.first.take().or(later.first);
        later.kept.map_or(Ok(()), |later| {
            let kept = self.kept.get_or_insert_default();
            later.for_each_block(|block| kept.extend(block, 0..block.count()).map(|()| true))
        })
    }

    pub fn for_each(&self, mut visit: impl FnMut(Member) -> io::Result<()>) -> io::Result<()> {
        let Some(kept) = &self.kept else { return Ok(()) };
        kept.for_each_block(|block| {
            for position in 0..block.count() {
                let mut record = block.get(position);
                let [source, format, layout] = [(); 3].map(|()| take_field(&mut record));
                visit(Member { source, format, layout, line: take_number(&mut record), text: record })?;
            }
            Ok(true)
        })
    }
}
