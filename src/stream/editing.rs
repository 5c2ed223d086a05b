//! Results as edits of their messages: kept text for `--to`, and splices into the files for `-i` and `--diff`.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::chain::Chain;
use super::outcome::Event;
use super::parse::{Log, Parsed};
use super::records::{Mark, put_field, put_number};
use super::settings::Settings;
use super::transaction::Transaction;
use crate::edit::{self, Editor, Original, Placement, Target, traced_document};
use crate::format::{self, Format, Item};
use crate::program::Flow;
use crate::stage::Stage;
use crate::value::{Document, Error, Value};

#[derive(Clone)]
pub struct Editing {
    pub options: edit::Options,
    pub destination: Destination,
}

#[derive(Clone)]
pub enum Destination {
    /// The output, for messages that are in its format.
    Output(&'static dyn Format),
    /// The files, by their names as inputs. With `is_dry`, the output gets their diffs instead.
    Files { targets: Arc<HashMap<String, Target>>, is_dry: bool },
}

impl Settings {
    pub(super) fn edits(&self, format: &'static dyn Format) -> bool {
        match self.editing.as_ref().map(|editing| &editing.destination) {
            Some(Destination::Output(output)) => *output == format,
            destination => destination.is_some(),
        }
    }

    pub(super) fn edits_files(&self) -> bool {
        matches!(self.editing, Some(Editing { destination: Destination::Files { .. }, .. }))
    }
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
        let (format, source) = (parsed.job.source.format, parsed.decoded.source(&parsed.job.chunk));
        let (original, items) = (Original::new(format, source, item.range.clone(), message), &parsed.decoded.items);
        let position = items.element_offset(item).unwrap_or_default();
        let next = items.get(position + 1).map_or(source.len(), |next| next.range.start);
        let before = &source[..if position == 0 { item.range.start } else { 0 }];
        let after = source.get(item.range.start + original.text.len()..next).unwrap_or_default();
        Slot { original, offset: parsed.byte(item.range.start), margins: [before, after] }
    }

    pub fn of_text(format: &'static dyn Format, text: &'a [u8], offset: u64, message: Value) -> Slot<'a> {
        Slot { original: Original { format, text: text.into(), message }, offset, margins: [&[], &[]] }
    }

    fn range(&self) -> Range<u64> {
        self.offset..self.offset + self.original.text.len() as u64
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
        let (slot, mut is_first) = (Slot::new(parsed, item, message.clone()), true);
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
        let is_refused = format.holds_one_document(format::FormatOptions::USUAL) && !transaction.is_first();
        let text = (!is_refused).then(|| self.editor.borrow_mut().printed(&slot.original, result)).flatten();
        let Some(text) = text else { return chain.push(result, transaction) };
        let text = match slot.margins {
            [[], []] => text,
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
        let Range { start, end } = slot.range();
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
            transaction.note(Event::Removed(slot.offset..slot.offset + slot.original.removable() as u64));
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

/// The same for a run in sequence. Where the stages take several messages together, the results fill their slots in
/// turn, each with the text of the message that it comes from.
pub struct SequenceEdits {
    edits: Edits,
    is_grouped: bool,
    slots: Vec<Slot<'static>>,
    by_document: HashMap<*const Document, usize>,
    results: usize,
}

impl SequenceEdits {
    pub fn new(settings: &Settings, stages: &[Stage]) -> Option<SequenceEdits> {
        let is_grouped = settings.null_input || stages.iter().any(takes_several);
        let edits = Edits::new(settings).filter(|edits| edits.is_in_files || !is_grouped)?;
        Some(SequenceEdits { edits, is_grouped, slots: Vec::new(), by_document: HashMap::default(), results: 0 })
    }

    pub fn add(&mut self, slot: Slot) {
        if let Value::Span(_, _, document) = &slot.original.message {
            self.by_document.insert(Rc::as_ptr(document), self.slots.len());
        }
        self.slots.push(Slot { original: slot.original.into_owned(), offset: slot.offset, margins: [&[], &[]] });
    }

    pub fn push(&mut self, chain: &Chain, result: &mut Value, transaction: &mut Transaction) -> Flow {
        let Some(slot) = self.slots.get(self.results).or(self.slots.last()) else {
            return match self.edits.is_in_files {
                true => Err(Error::new("the file has no message whose place the result could take").into()),
                false => chain.push(result, transaction),
            };
        };
        self.results += 1;
        if !self.is_grouped {
            return self.edits.push(slot, self.results == 1, chain, result, transaction);
        }
        let source = traced_document(result).and_then(|document| self.by_document.get(&document).copied());
        let placement = match source {
            _ if self.results > self.slots.len() => Placement::After,
            Some(source) if source + 1 == self.results => Placement::Own,
            _ => Placement::Instead,
        };
        self.edits.splice(slot, placement, source.map(|source| &self.slots[source].original), result, transaction)
    }

    /// Removes the messages whose places no result took, if no more results can come.
    pub fn settle(&mut self, is_at_end: bool, transaction: &mut Transaction) {
        if is_at_end || !self.is_grouped {
            self.slots
                .drain(..)
                .skip(std::mem::take(&mut self.results))
                .for_each(|slot| self.edits.remove(&slot, transaction));
            self.by_document.clear();
        }
    }
}
