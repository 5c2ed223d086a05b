//! Editing where one thread runs the stages on all messages in turn, as under `-s`, `--batch` and `input`.

use std::rc::Rc;

use foldhash::HashMap;

use super::{Edits, Slot, takes_several};
use crate::edit::{Placement, one_of_several, traced_document};
use crate::program::Flow;
use crate::stage::{Mode, Stage};
use crate::stream::chain::Chain;
use crate::stream::settings::Settings;
use crate::stream::transaction::Transaction;
use crate::value::{Document, Error, Value};

/// Where the stages take several messages together, the results fill their slots in turn,
/// each with the text of the message that it comes from.
pub struct SequenceEdits {
    edits: Edits,
    is_grouped: bool,
    /// Whether a result may be just one of several messages, in place of them all.
    may_pick: bool,
    slots: Vec<Slot<'static>>,
    /// The slot of each message, by the document that its values are spans of.
    by_document: HashMap<*const Document, usize>,
    results: usize,
}

impl SequenceEdits {
    pub fn new(settings: &Settings, stages: &[Stage]) -> Option<SequenceEdits> {
        let is_grouped = settings.null_input || stages.iter().any(takes_several);
        let edits = Edits::new(settings).filter(|edits| edits.is_in_files || !is_grouped)?;
        let is_forced = settings.editing.as_ref()?.options.is_forced;
        let may_pick = is_forced || stages.iter().any(|stage| stage.mode != Mode::Transform);
        Some(SequenceEdits {
            edits,
            is_grouped,
            may_pick,
            slots: Vec::new(),
            by_document: HashMap::default(),
            results: 0,
        })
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
        if !self.may_pick && self.slots.len() > 1 && source.is_some() && matches!(result, Value::Span(..)) {
            return Err(one_of_several().into());
        }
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
