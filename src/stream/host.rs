//! A run in sequence as its programs see it: the next message, standard error and the trace.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use super::chain::Chain;
use super::editing::SequenceEdits;
use super::members::Members;
use super::notice::{Notice, Origin};
use super::ordered::lock;
use super::outcome::Outcome;
use super::pull::Puller;
use super::shared::Shared;
use super::transaction::{Transaction, Turn};
use crate::program::{Flow, Host, Runtime};
use crate::stage::{Barrier, Batch};
use crate::value::{Cause, Result, Value, print};

/// The values of one message that a trace shows.
const TRACE_LIMIT: usize = 200;

pub struct Sequence {
    shared: Arc<Shared>,
    runtime: Weak<Runtime>,
    puller: RefCell<Puller>,
    pub transaction: RefCell<Transaction>,
    /// The messages that have been taken since this was last emptied.
    pub taken: RefCell<Members>,
    edits: Option<RefCell<SequenceEdits>>,
    slurps_inputs: Cell<Option<Batch>>,
    trace: RefCell<Vec<(String, String, &'static str)>>,
}

impl Sequence {
    /// Becomes the host of `runtime`.
    pub fn new(shared: &Arc<Shared>, puller: Puller, runtime: &Rc<Runtime>) -> Rc<Sequence> {
        let sequence = Rc::new(Sequence {
            shared: shared.clone(),
            runtime: Rc::downgrade(runtime),
            puller: RefCell::new(puller),
            transaction: RefCell::new(shared.transaction(Turn::Always, Outcome::default())),
            taken: RefCell::default(),
            edits: SequenceEdits::new(&shared.settings, shared.stages()).map(RefCell::new),
            slurps_inputs: Cell::new(shared.settings.slurps_inputs),
            trace: RefCell::default(),
        });
        runtime.host.get_or_init(|| Box::new(sequence.clone()));
        sequence
    }

    /// The message is for a program if that `is_asking`, with `input`, and otherwise for the run.
    pub fn next_message(&self, is_asking: bool) -> Result<Option<Value>> {
        let (mut puller, mut transaction) = (self.puller.borrow_mut(), self.transaction.borrow_mut());
        loop {
            if let Some(value) = puller.next_value() {
                return value.into_result().map(Some);
            }
            let Some(pulled) = puller.next_message(&mut transaction, is_asking)? else {
                return if self.shared.settings.is_cancelled() { Err(Cause::Cancelled.into()) } else { Ok(None) };
            };
            if let Some(runtime) = pulled.starts_input.then(|| self.runtime.upgrade()).flatten() {
                runtime.source_name.replace(pulled.origin.source.name.as_str().into());
            }
            let added = self.taken.borrow_mut().add(|| pulled.origin.clone(), pulled.text);
            added.map_err(|error| transaction.stuck(error))?;
            if let Some((edits, slot)) = self.edits.as_ref().zip(pulled.slot) {
                let message = slot.original.message.clone();
                edits.borrow_mut().add(slot);
                puller.pass_over_values();
                return Ok(Some(message));
            }
        }
    }

    pub fn push(&self, chain: &Chain, result: &mut Value) -> Flow {
        match &self.edits {
            None => chain.push(result, &mut self.transaction.borrow_mut()),
            Some(edits) => edits.borrow_mut().push(chain, result, &mut self.transaction.borrow_mut()),
        }
    }

    pub fn settle_edits(&self, is_at_end: bool) {
        self.edits.iter().for_each(|edits| edits.borrow_mut().settle(is_at_end, &mut self.transaction.borrow_mut()));
    }

    /// Where to say that a message stands: at its first member, or under `-n` at the last that `input` took.
    pub fn origin(&self, first: Option<Origin>) -> Origin {
        first
            .filter(|_| !self.shared.settings.null_input)
            .or_else(|| self.puller.borrow().last.clone())
            .unwrap_or_else(Origin::nowhere)
    }

    /// Shows a notice after all that has been committed.
    fn notify(&self, notice: Notice) {
        self.transaction.borrow_mut().hand_over(true);
        lock(&self.shared.sink).notify(notice);
    }

    /// Shows the message of `halt_error`.
    pub fn show_last_words(&self, message: &Value) {
        let text = message.as_str().map_or_else(|| format!("{message}\n"), String::from);
        self.notify(Notice::Printed { text: &text, redacted: &format!("halt_error ({})\n", message.kind().name()) });
    }

    pub fn begin_trace(&self, message: &Value) {
        if self.shared.settings.trace {
            self.trace.take();
            self.record("input", message);
        }
    }

    fn record(&self, step: &str, value: &Value) {
        let mut trace = self.trace.borrow_mut();
        match trace.len() {
            TRACE_LIMIT => {
                trace.push(("...".into(), "(further values are left out)".into(), "(further values are left out)"))
            }
            length if length < TRACE_LIMIT => {
                trace.push((step.into(), value.unobserved(|| print::abbreviated(value, 200)), value.kind().name()))
            }
            _ => {}
        }
    }

    pub fn end_trace(&self, first: impl FnOnce() -> Option<Origin>) {
        let trace = self.trace.take();
        if !trace.is_empty() {
            self.notify(Notice::Trace(&self.origin(first()), &trace));
        }
    }
}

impl Host for Rc<Sequence> {
    fn next_input(&self) -> Result<Option<Value>> {
        let Some(batch) = self.slurps_inputs.take() else { return self.next_message(true) };
        let (mut gatherer, mut closed) = (batch.start(), Vec::new());
        while let Some(message) = self.next_message(true)? {
            gatherer.add(message, &mut closed)?;
        }
        gatherer.finish(&mut closed);
        Ok(closed.pop().map(|(_, all)| all))
    }

    fn show(&self, value: &Value, is_debug: bool) {
        let kind = value.kind().name();
        let (text, redacted) = match is_debug {
            true => (format!("[\"DEBUG:\",{value}]\n"), format!("[\"DEBUG:\",\"<{kind}>\"]\n")),
            false => (value.as_str().map_or_else(|| value.to_string(), String::from), format!("<{kind}>")),
        };
        self.notify(Notice::Printed { text: &text, redacted: &redacted });
    }

    fn line(&self) -> usize {
        self.puller.borrow().line_number
    }

    fn trace(&self, step: &str, value: &Value) {
        self.record(step, value);
    }
}
