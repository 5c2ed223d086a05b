//! Results as edits of their messages: kept text for `--to`, and splices into the files for `-i` and `--diff`.

pub mod large;
mod sequence;

use std::cell::RefCell;

use crate::edit::{Editor, Original, Placement, csv};
use crate::format::{self, Format, Item, Joiner};
use crate::program::Flow;
use crate::stage::Stage;
use crate::stream::chain::Chain;
use crate::stream::notice::Source;
use crate::stream::outcome::Event;
use crate::stream::parse::{Log, Parsed};
use crate::stream::records::{Mark, put_field, put_number};
use crate::stream::settings::{Destination, Editing, Settings};
use crate::stream::transaction::Transaction;
use crate::value::Value;
pub use sequence::SequenceEdits;

impl Settings {
    pub(super) fn edits(&self, format: &'static dyn Format) -> bool {
        match self.editing.as_ref().map(|editing| &editing.destination) {
            Some(Destination::Output(output)) => *output == format,
            destination => destination.is_some(),
        }
    }

    pub(super) fn joiner(&self) -> Option<Box<dyn Joiner>> {
        match self.encoding? {
            rows if csv::is_csv(rows.format) && self.edits(rows.format) => Some(Box::new(csv::Printed::new(rows))),
            encoding => encoding.joiner(),
        }
    }

    pub(super) fn edits_files(&self) -> bool {
        matches!(self.editing, Some(Editing { destination: Destination::Files { .. }, .. }))
    }
}

/// The event for the start of an input. For CSV it carries the first chunk, in which the sink finds the header.
pub fn began(parsed: Parsed) -> Event {
    let start = csv::is_csv(parsed.job.source.format).then(|| parsed.decoded.source(&parsed.job.chunk));
    Event::Began(parsed.job.source.clone(), start.unwrap_or_default().into())
}

/// A message, and the place in its input that results can take.
#[derive(Clone)]
pub struct Slot<'a> {
    pub original: Original<'a>,
    pub offset: u64,
    /// The text before and after it that belongs to no message, such as a document of nothing but comments.
    pub margins: [&'a [u8]; 2],
}

impl<'a> Slot<'a> {
    pub fn new(parsed: Parsed<'a>, item: &Item, message: Value) -> Slot<'a> {
        let (text, items) = (parsed.decoded.source(&parsed.job.chunk), &parsed.decoded.items);
        let range = Original::extent(parsed.job.source.format, text, item.range.clone());
        let position = items.element_offset(item).unwrap_or_default();
        let next = items.get(position + 1).map_or(text.len(), |next| next.range.start);
        let before = &text[..if position == 0 { range.start } else { 0 }];
        let margins = [before, text.get(range.end..next).unwrap_or_default()];
        Slot { margins, ..Slot::of_text(&parsed.job.source, &text[range], parsed.byte(item.range.start), message) }
    }

    pub fn of_text(source: &'a Source, text: &'a [u8], offset: u64, message: Value) -> Slot<'a> {
        let (format, characters, layout) = (source.format, source.characters, source.layout.as_deref().map(Into::into));
        Slot {
            original: Original { format, characters, layout, text: text.into(), message },
            offset,
            margins: [&[], &[]],
        }
    }

    fn take_in_margins(&mut self) {
        let [before, after] = std::mem::take(&mut self.margins);
        self.original.text = [before, &self.original.text, after].concat().into();
        self.offset -= before.len() as u64;
    }
}

/// One thread's means of editing.
pub struct Edits {
    editor: RefCell<Editor>,
    is_in_files: bool,
}

impl Edits {
    pub fn new(settings: &Settings) -> Option<Edits> {
        let editor = RefCell::new(Editor::new(settings.editing.as_ref()?.options, &settings.reading));
        Some(Edits { editor, is_in_files: settings.edits_files() })
    }

    /// Runs one message through `chain`.
    #[inline(never)]
    pub fn run(
        &self,
        parsed: Parsed,
        item: &Item,
        mut message: Value,
        chain: &Chain,
        transaction: &mut Transaction,
    ) -> Flow {
        let (mut slot, mut is_first) = (Slot::new(parsed, item, message.clone()), true);
        if self.is_in_files && self.editor.borrow().scrubs(slot.original.format) {
            slot.take_in_margins();
        }
        chain.runner.run(&mut message, &mut |result| {
            self.push(&slot, std::mem::take(&mut is_first), chain, result, transaction)
        })?;
        if is_first {
            self.remove(&slot, transaction);
        }
        Ok(())
    }

    /// Like [`Chain::push`], for a result of the message in `slot`.
    fn push(
        &self,
        slot: &Slot,
        is_first: bool,
        chain: &Chain,
        result: &mut Value,
        transaction: &mut Transaction,
    ) -> Flow {
        if self.is_in_files {
            let placement = if is_first { Placement::Own } else { Placement::After };
            return self.splice(slot, placement, Some(&slot.original), result, transaction);
        }
        let format = slot.original.format;
        // A second document is left to the usual writer, which refuses it.
        let is_refused = format.holds_one_document(format::FormatOptions::USUAL) && !transaction.is_first();
        let text = (!is_refused).then(|| self.editor.borrow_mut().printed(&slot.original, result)).flatten();
        let Some(text) = text else { return chain.push(result, transaction) };
        let text = match slot.margins {
            [[], []] => text,
            _ if csv::is_csv(format) => text,
            [before, after] => [before, &text, after].concat().into(),
        };
        // After a document, directives need its end to be marked.
        let needs_end = format == format::YAML && Original::has_directives(&text) && !transaction.is_first();
        transaction.push(|output| {
            output.extend_from_slice(if needs_end { b"...\n" } else { b"" });
            slot.original.print(&text, output);
            Ok(mark_of(result))
        })
    }

    /// The record is the range of the input that gives way, and the text for it. It is empty if nothing changes.
    fn splice(
        &self,
        slot: &Slot,
        placement: Placement,
        source: Option<&Original>,
        result: &Value,
        transaction: &mut Transaction,
    ) -> Flow {
        let text = self.editor.borrow_mut().stored(&slot.original, placement, source, result)?;
        let (start, end) = (slot.offset, slot.offset + slot.original.replaceable() as u64);
        transaction.push(|record| {
            if placement == Placement::After || text != slot.original.text {
                put_number(if placement == Placement::After { end } else { start } as usize, record);
                put_number(end as usize, record);
                put_field(&text, record);
            }
            Ok(mark_of(result))
        })
    }

    /// For a message that gave no result.
    fn remove(&self, slot: &Slot, transaction: &mut Transaction) {
        if self.is_in_files {
            transaction.note(Event::Spliced(slot.offset..slot.offset + slot.original.removable() as u64, Vec::new()));
        }
    }
}

/// Whether a result of the stage may come from more than one message.
pub fn takes_several(stage: &Stage) -> bool {
    stage.barrier.is_some() || stage.engine.program().is_some_and(|program| program.effects.input_calls > 0)
}

fn mark_of(result: &Value) -> Mark {
    if result.is_truthy() { Mark::Truthy } else { Mark::Falsy }
}
