//! A large JSON document under `-i`, in flat memory. A program that edits the elements of its bulk runs on each
//! fragment. One that edits the rest runs once, on the two ends of the document put together.

use std::ops::Range;

use super::Edits;
use crate::edit::{Original, Placement};
use crate::format::{Bulk, Fragment};
use crate::program::{Flow, Reach, Stop};
use crate::stage::{Counts, Mode, Stage};
use crate::stream::chain::Chain;
use crate::stream::members::Members;
use crate::stream::notice::Origin;
use crate::stream::ordered::lock;
use crate::stream::outcome::{EditedFragment, Event, Outcome};
use crate::stream::parse::{Log, Parsed};
use crate::stream::records::Mark;
use crate::stream::settings::Settings;
use crate::stream::shared::Shared;
use crate::stream::transaction::{Transaction, Turn};
use crate::stream::work::Worker;
use crate::value::{Error, Value};

/// Which part of the document the program edits, or `None` if the document must be held whole. It must also for
/// rejects, a timeout and a schema, which are about all of it.
pub fn reach(stages: &[Stage], bulk: &Bulk, settings: &Settings) -> Option<Reach> {
    let (options, [stage]) = (settings.editing.as_ref()?.options, stages) else { return None };
    let keeps_layout = !(options.is_afresh || options.is_compact || options.style.sort_keys);
    let is_plain = settings.rejects.is_none() && settings.timeout.is_none() && stage.validator.is_none();
    let program = stage.program_on_message().filter(|_| keeps_layout && is_plain)?;
    // The members of an object cannot be edited fragment by fragment, since a key may come again in a later one.
    let reach = program.reach(&bulk.keys).filter(|reach| !bulk.is_object || *reach != Reach::Elements);
    reach.filter(|_| matches!(stage.mode, Mode::Transform | Mode::Split))
}

/// Where the elements of the bulk stand in the text of `message`, without the white space after them.
fn inside(message: &Value, bulk: &Bulk) -> Option<Range<usize>> {
    let found = bulk.keys.iter().try_fold(message.clone(), |value, key| value.get(key))?;
    let (Value::Span(_, root, document), Value::Span(_, node, _)) = (message, found) else { return None };
    let (start, text) = (document.range_of(node).start + 1 - document.range_of(*root).start, document.text_of(node));
    Some(start..start + text.get(1..text.len() - 1)?.trim_ascii_end().len())
}

fn repeated_key() -> Stop {
    Error::limit("the document is too large to edit with a repeated key on the way to its bulk".into()).into()
}

impl Edits {
    fn edited(&self, original: &Original, chain: &Chain) -> Flow<Vec<u8>> {
        let mut text = Vec::new();
        chain.runner.run(&mut original.message.clone(), &mut |result| {
            text = self.editor.borrow_mut().stored(original, Placement::Own, Some(original), result)?.into();
            Ok(())
        })?;
        Ok(text)
    }

    pub fn fragment(
        &self,
        shared: &Shared,
        parsed: Parsed,
        fragment: &Fragment,
        chain: &mut Chain,
        outcome: Outcome,
    ) -> Outcome {
        let mut transaction = shared.transaction(Turn::Never, outcome);
        let edits_elements = reach(shared.stages(), &fragment.bulk, &shared.settings) == Some(Reach::Elements);
        parsed.for_each_message(&mut transaction, |transaction, item, message| {
            // The item leaves out the brackets that were added to the fragment.
            let Value::Span(_, root, document) = &message else { return true };
            let (old, offset, origin) = (document.text_of(*root), document.range_of(*root).start, parsed.origin(item));
            // The bulk must be the one that was opened for this fragment, and the one that was closed.
            let range = inside(message, &fragment.bulk).filter(|range| {
                (fragment.is_first || range.start == fragment.prefix_length)
                    && (fragment.is_last || old[range.end..].trim_ascii().len() == fragment.suffix_length)
            });
            let original = Original { text: old.into(), message: message.clone(), ..Original::default() };
            let edited = match (range.clone(), edits_elements) {
                (None, _) => Err(repeated_key()),
                (_, false) => Ok(None),
                (Some(range), true) => self.edited(&original, chain).map(|new| {
                    (new != old).then(|| {
                        let closer = old.len() - old[range.end..].trim_ascii_start().len();
                        new[range.start..new.len() - (old.len() - closer)].trim_ascii_end().to_vec()
                    })
                }),
            };
            let (text, failure) = match edited {
                Err(Stop::Error(error)) => {
                    (None, Some(chain.failure(&error, None, origin.clone(), Members::default())))
                }
                edited => (edited.ok().flatten(), None),
            };
            let Range { start, end } = range.unwrap_or_default();
            let range = parsed.byte(offset + start)..parsed.byte(offset + end);
            let (before, after) = (old[..start].into(), old[end..].into());
            transaction.note(Event::EditedFragment(Box::new(EditedFragment {
                fragment: fragment.clone(),
                origin,
                range,
                text,
                before,
                after,
                failure,
            })));
            true
        });
        // To the stage the whole document is one message, which `gather` counts.
        chain.runner.take_counts().for_each(drop);
        transaction.finish()
    }

    /// Runs the program on the document without its bulk.
    fn outside(
        &self,
        first: &EditedFragment,
        last: &EditedFragment,
        chain: &Chain,
        transaction: &mut Transaction,
    ) -> Flow {
        let old = [&first.before[..], &last.after].concat();
        let message = Value::parse(&old).map_err(|_| repeated_key())?;
        let new = self.edited(&Original { text: (&old).into(), message, ..Original::default() }, chain)?;
        let bulk =
            Value::parse(&new).ok().and_then(|new| inside(&new, &first.fragment.bulk)).ok_or_else(repeated_key)?;
        let (before, after) = new.split_at(bulk.start);
        if before != first.before {
            transaction
                .note(Event::Spliced(first.range.start - first.before.len() as u64..first.range.start, before.into()));
        }
        if after != last.after {
            transaction.note(Event::Spliced(last.range.end..last.range.end + last.after.len() as u64, after.into()));
        }
        chain.runner.take_counts().for_each(drop);
        Ok(())
    }
}

fn take_edited(outcome: &mut Outcome) -> Option<Box<EditedFragment>> {
    let position = outcome.events.iter().position(|(_, event)| matches!(event, Event::EditedFragment(_)))?;
    if let (_, Event::EditedFragment(edited)) = outcome.events.remove(position)? { Some(edited) } else { None }
}

/// If `outcome` is the first fragment of a document, takes the others from the driver. The caller has the turn.
/// A failure leaves the whole file as it is, so no splice has to wait for the end.
pub fn gather(shared: &Shared, worker: &mut Worker, outcome: &mut Outcome) {
    let (mut first, mut failure, mut has_elements) = (None::<Box<EditedFragment>>, None, false);
    while let Some(mut edited) = shared.settings.edits_files().then(|| take_edited(outcome)).flatten() {
        lock(&shared.sink).write(outcome, 0);
        let mut transaction = shared.transaction(Turn::Always, Outcome::default());
        failure = failure.or(edited.failure.take());
        // Each fragment but the first follows a comma, which must go if no element is left on one side of it.
        let (is_empty, comma) = (edited.text.as_ref().is_some_and(Vec::is_empty), edited.range.start.saturating_sub(1));
        if first.is_some() && (is_empty || !has_elements) {
            transaction.note(Event::Spliced(comma..comma + 1, Vec::new()));
        }
        has_elements |= !is_empty;
        edited.text.take().into_iter().for_each(|text| transaction.note(Event::Spliced(edited.range.clone(), text)));
        if edited.fragment.is_last {
            return finish(shared, worker, first.as_deref().unwrap_or(&edited), &edited, failure, transaction);
        }
        transaction.finish();
        first.get_or_insert(edited);
        if !shared.ordered.pull(worker, outcome) {
            return;
        }
    }
}

fn finish(
    shared: &Shared,
    worker: &mut Worker,
    first: &EditedFragment,
    last: &EditedFragment,
    mut failure: Option<Event>,
    mut transaction: Transaction,
) {
    let work = &mut worker.messages;
    let edits_outside = reach(shared.stages(), &first.fragment.bulk, &shared.settings) == Some(Reach::Outside);
    if let Some(edits) = work.edits.as_ref().filter(|_| edits_outside && failure.is_none())
        && let Err(Stop::Error(error)) = edits.outside(first, last, &work.chain, &mut transaction)
    {
        failure = Some(work.chain.failure(&error, None, Origin::default(), Members::default()));
    }
    let failed = u64::from(failure.is_some());
    transaction.tally().read += 1;
    transaction.tally().stages.push((0, Counts { received: 1, passed: 1 - failed, dropped: 0, failed }));
    if let Some(Event::Failed(rejection)) = &mut failure {
        (rejection.failure.origin, rejection.failure.messages) = (first.origin.clone(), 1);
    }
    match failure {
        Some(failure) => transaction.note(failure),
        None => drop(transaction.push(|_| Ok(Mark::Truthy)).map(|()| transaction.commit())),
    }
    transaction.finish();
}
