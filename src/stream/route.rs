//! Choosing how the work of a run is shared out.

use std::sync::Arc;

use super::editing::large;
use super::notice::Strategy;
use super::settings::{InputFormat, Settings};
use super::source::Input;
use crate::format::{self, Bulk, Encoding, Reading};
use crate::program::{Elements, Fold, Pulled, Wish};
use crate::stage::{Batch, Mode, Stage};
use crate::value::Demand;

#[derive(Clone)]
pub enum Route {
    /// Each message goes through all stages on any thread.
    Messages,
    /// Any thread runs the steps of the first stage's totals, and one adds them up and runs the rest.
    Folded(Arc<Fold>, Batching),
    /// Any thread parses, and keeps what is read of each message. One thread runs the stages.
    Pulled(Arc<Pulling>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Batching {
    Of(usize),
    All,
    /// All, but the first error ends the reading, as it ends `[inputs | ...]`.
    Inputs,
}

pub struct Pulling {
    pub demand: Demand,
    /// Set if the first stage's steps after `inputs` run with the parsing.
    pub split: Option<Pulled>,
}

impl Route {
    pub fn choose(stages: &[Stage], settings: &Settings) -> Route {
        if !settings.null_input && !settings.trace && !stages.iter().any(Stage::is_sequential) {
            return Route::Messages;
        }
        let batch = stages.first().and_then(|first| first.barrier.as_ref()?.batch());
        let batching = match (batch, settings.null_input && stages.first().is_some_and(|first| first.barrier.is_none()))
        {
            (Some(Batch::All), _) if !settings.null_input => Some((Batching::All, Elements::Array(&[]))),
            (Some(Batch::Of(size)), _) if !settings.null_input => Some((Batching::Of(size), Elements::Array(&[]))),
            (_, true) if settings.slurps_inputs.is_none() => Some((Batching::Inputs, Elements::Inputs)),
            _ => None,
        };
        if let Some((batching, elements)) = batching
            && let Some(fold) = fold(stages, elements, !matches!(batching, Batching::Of(_)), settings)
        {
            return Route::Folded(Arc::new(fold), batching);
        }
        let first = stages.first().filter(|_| may_take_apart(settings) && settings.slurps_inputs.is_none());
        let others_read = stages.iter().skip(1).any(Stage::reads_inputs);
        let split = first
            .filter(|_| matches!(batching, Some((Batching::Inputs, _))) && !others_read)
            .and_then(|first| first.program_on_message()?.pulled());
        let demand = match (&split, first.filter(|_| !others_read)) {
            (Some(split), _) => split.demand.clone(),
            (_, Some(first)) => first.demand_on_source(settings.null_input),
            _ => Demand::WHOLE,
        };
        Route::Pulled(Arc::new(Pulling { demand, split }))
    }

    /// What the workers read of each message.
    pub fn demand(&self, stages: &[Stage], settings: &Settings) -> Demand {
        match self {
            Route::Messages if !may_take_apart(settings) || settings.editing.is_some() => Demand::WHOLE,
            Route::Messages => {
                let written = if copies_results(settings) { Demand::COPIED } else { Demand::WHOLE };
                stages.iter().rfold(written, |output, stage| stage.demand(&output))
            }
            Route::Pulled(pulling) if pulling.split.is_none() && settings.editing.is_some() => Demand::WHOLE,
            Route::Folded(fold, _) => fold.demand.clone(),
            Route::Pulled(pulling) => pulling.demand.clone(),
        }
    }

    pub fn strategy(&self) -> Strategy {
        match self {
            Route::Messages => Strategy::Messages,
            Route::Folded(fold, _) => Strategy::of_fold(fold),
            Route::Pulled(pulling) if pulling.split.as_ref().is_some_and(|split| split.is_folded) => Strategy::Folded,
            Route::Pulled(pulling) if pulling.demand.is_whole => Strategy::Whole,
            Route::Pulled(_) => Strategy::Pruned,
        }
    }
}

/// Whether values must keep how their input spelt them, since they may be written that way again.
pub fn keeps_spelling(inputs: &[Input], settings: &Settings) -> bool {
    let writes_yaml = settings.encoding.as_ref().is_some_and(|encoding| encoding.format == format::YAML);
    let has_spellings = |format| format == format::YAML || format == format::TOML;
    let may_have_spellings = match settings.from {
        InputFormat::Extension => inputs.iter().map(Input::format).any(has_spellings),
        InputFormat::Format(format) => has_spellings(format),
        InputFormat::Rejects => true,
    };
    settings.edits_files() || (writes_yaml && may_have_spellings)
}

fn copies_results(settings: &Settings) -> bool {
    let is_compact = |encoding: &Encoding| encoding.format == format::JSON && encoding.style.is_compact();
    settings.editing.is_none() && settings.encoding.as_ref().is_none_or(is_compact)
}

/// A trace shows whole messages, a gate looks for paths in them, and spellings belong to the spans of the input.
fn may_take_apart(settings: &Settings) -> bool {
    !settings.trace && !settings.reports_dropped && !settings.reading.keeps_spelling
}

fn fold(stages: &[Stage], elements: Elements, may_be_large: bool, settings: &Settings) -> Option<Fold> {
    let (first, later) = stages.split_first().filter(|_| may_take_apart(settings))?;
    let (keeps_message, is_alone) = (first.mode == Mode::Filter, later.is_empty() && first.validator.is_none());
    if later.iter().any(Stage::is_sequential) || (keeps_message && !is_alone) {
        return None;
    }
    let is_json = settings.encoding.as_ref().is_none_or(|encoding| {
        encoding.format == format::JSON && !encoding.style.is_colored() && !encoding.is_sequence
    });
    let (allows_text, copies_results) = (is_alone && is_json && may_be_large, is_alone && copies_results(settings));
    first.fold(elements, Wish { keeps_message, allows_text, copies_results })
}

fn iterated_bulk(stages: &[Stage]) -> Option<Bulk> {
    Some(Bulk { keys: stages.first()?.streamed_path()?, is_object: false })
}

/// How a large document is folded, unless the stages can take its fragments as they are.
pub fn fold_of_document(stages: &[Stage], bulk: &Bulk, settings: &Settings) -> Option<Fold> {
    let elements = if bulk.is_object { Elements::Object(&bulk.keys) } else { Elements::Array(&bulk.keys) };
    let is_iterated = iterated_bulk(stages).as_ref() == Some(bulk);
    (!is_iterated).then(|| fold(stages, elements, true, settings)).flatten().filter(|fold| !fold.holds_everything())
}

/// See [`crate::format::ChooseBulk`].
pub fn choose_bulk(stages: &[Stage], seen: Option<Bulk>, settings: &Settings) -> Option<Bulk> {
    if settings.edits_files() {
        return seen.filter(|bulk| large::reach(stages, bulk, settings).is_some());
    }
    let holds_one_document = settings.encoding.as_ref().is_some_and(|encoding| encoding.holds_one_document());
    let iterated = iterated_bulk(stages).filter(|_| !holds_one_document);
    let seen = match (seen, iterated) {
        (Some(seen), None) => seen,
        (Some(seen), Some(iterated)) if seen.is_object && seen.keys == iterated.keys => seen,
        (_, iterated) => return iterated,
    };
    // A limit that the user has lowered is on the whole message, since a total holds no element to measure.
    if settings.reading.max_message_size < Reading::USUAL_MAX_MESSAGE_SIZE
        || (holds_one_document && iterated_bulk(stages).is_some())
    {
        return None;
    }
    // The document may start with a large part that the program passes by, on its way to one that it reads.
    let demand = stages.first()?.demand_on_source(false);
    let is_read = seen.keys.iter().try_fold(&demand, |demand, key| demand.member(key.as_bytes())).is_some();
    let bulk = demand.first_iterated().filter(|_| !is_read).map_or(seen, |keys| Bulk { keys, is_object: false });
    fold_of_document(stages, &bulk, settings).map(|_| bulk)
}
