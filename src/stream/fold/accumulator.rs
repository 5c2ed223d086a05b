//! One total, as its entries are added up in input order.

use std::collections::VecDeque;
use std::io;
use std::rc::Rc;
use std::sync::Arc;

use super::sorter::{Merge, Resources, Sorter};
use super::stores::StoreTable;
use crate::program::{Combiner, Flow, Fold, Keep, Runs, Runtime, Stop, Total, Update};
use crate::stream::records::{Mark, take_field};
use crate::stream::settings::Settings;
use crate::stream::spool::{Cursor, Spool};
use crate::stream::system;
use crate::value::packed::{is_error, unpack};
use crate::value::{Arithmetic, Array, Error, Value};

/// What all the accumulators of a fold on one thread share.
pub struct Combiners {
    pub fold: Arc<Fold>,
    /// By total, for each `reduce`.
    updates: Vec<Option<Update>>,
    pub resources: Resources,
    runtime: Rc<Runtime>,
}

impl Combiners {
    pub fn new(fold: Arc<Fold>, settings: &Arc<Settings>, runtime: &Rc<Runtime>) -> Combiners {
        let updates = fold.totals.iter().map(|total| match &total.combiner {
            Combiner::Reduce(reduction) => Some(reduction.plan(runtime)),
            _ => None,
        });
        let spills = |total: &&Total| matches!(total.combiner, Combiner::Sort { .. } | Combiner::Groups);
        let resources = Resources { settings: settings.clone(), sharers: fold.totals.iter().filter(spills).count() };
        Combiners { updates: updates.collect(), fold, resources, runtime: runtime.clone() }
    }
}

pub enum Accumulator {
    /// The first error, for a total that gives nothing else then.
    Failed(Error),
    Nothing,
    Count(i64),
    State(Value),
    Best(Option<(Value, Value)>),
    List(Vec<Value>),
    Window(VecDeque<Value>),
    /// With whether it has ended in an error.
    Spool(Box<Spool>, bool),
    Text(Box<Spool>),
    Sorter(Box<Sorter>),
}

impl Accumulator {
    /// A total that is one of many, in groups, must not open a file of its own.
    pub fn new(total: usize, combiners: &Combiners, may_spill: bool) -> Accumulator {
        match &combiners.fold.totals[total].combiner {
            Combiner::Map | Combiner::Groups => Accumulator::Nothing,
            Combiner::Count => Accumulator::Count(0),
            Combiner::Sum(_) => Accumulator::State(Value::Null),
            Combiner::Reduce(reduction) => Accumulator::State(reduction.initial.unpack()),
            Combiner::Extreme { .. } => Accumulator::Best(None),
            Combiner::Collect => Accumulator::List(Vec::new()),
            Combiner::Window(_) => Accumulator::Window(VecDeque::new()),
            Combiner::Spool => Accumulator::Spool(Box::default(), false),
            Combiner::Text { .. } => Accumulator::Text(Box::default()),
            &Combiner::Sort { runs, keep } => {
                let resources = Resources {
                    sharers: combiners.resources.sharers * usize::from(may_spill),
                    ..combiners.resources.clone()
                };
                Accumulator::Sorter(Box::new(Sorter::new(runs, keep, resources)))
            }
        }
    }

    /// `entry` is what follows the numbers of the total and the group.
    #[inline]
    pub fn add(&mut self, total: usize, mut entry: &[u8], combiners: &Combiners) -> io::Result<()> {
        let (combiner, entry) = (&combiners.fold.totals[total].combiner, &mut entry);
        let flow: Flow = match (&mut *self, combiner) {
            (Accumulator::Failed(_) | Accumulator::Spool(_, true), _) => Ok(()),
            (Accumulator::Spool(spool, has_failed), _) => {
                *has_failed = is_error(entry);
                return spool.push(entry, Mark::Truthy);
            }
            (Accumulator::Window(values), &Combiner::Window(keep)) => {
                if !matches!(keep, Keep::First(most) if values.len() >= most)
                    && !matches!(values.back(), Some(Value::Raised(_)))
                {
                    values.reserve_exact(usize::from(values.is_empty()));
                    values.push_back(unpack(entry));
                }
                if matches!(keep, Keep::Last(most) if values.len() > most) {
                    values.pop_front();
                }
                Ok(())
            }
            _ if is_error(entry) => unpack(entry).into_result().map(drop).map_err(Stop::from),
            (Accumulator::Count(count), _) => {
                *count += unpack(entry).as_index().unwrap_or_default();
                Ok(())
            }
            (Accumulator::State(sum), Combiner::Sum(site)) => {
                let mut added = Ok(());
                while added.is_ok() && !entry.is_empty() {
                    added = Arithmetic::add_to(sum, &unpack(entry));
                }
                added.map_err(|error| error.at(site).into())
            }
            (Accumulator::State(state), _) => {
                let updated =
                    combiners.updates[total].as_ref().map_or(Ok(()), |update| update(state, &mut unpack(entry)));
                updated.and_then(|()| Ok(combiners.runtime.tick()?))
            }
            (Accumulator::Best(best), &Combiner::Extreme { is_greatest }) => {
                let key = unpack(entry);
                if best.as_ref().is_none_or(|(best, _)| key.beats(best, is_greatest)) {
                    *best = Some((key, unpack(entry)));
                }
                Ok(())
            }
            (Accumulator::List(values), _) => {
                if values.len() == 16 << 10 {
                    system::use_huge_pages(true);
                }
                Array::push(values, unpack(entry)).and_then(|()| combiners.runtime.tick()).map_err(Stop::from)
            }
            (Accumulator::Text(spool), _) => return StoreTable::add_text(spool, entry),
            (Accumulator::Sorter(sorter), _) => {
                let equals_itself = unpack(entry).is_truthy();
                return sorter.push(take_field(entry), equals_itself, entry);
            }
            _ => Ok(()),
        };
        if let Err(Stop::Error(error)) = flow {
            *self = Accumulator::Failed(error);
        }
        Ok(())
    }

    /// What `_total` or `_items` is to find. Without `stores`, items are given as an array.
    pub fn finish(self, total: usize, combiners: &Combiners, stores: Option<&StoreTable>) -> io::Result<Value> {
        let combiner = &combiners.fold.totals[total].combiner;
        Ok(match (self, combiner, stores) {
            (Accumulator::Failed(error), ..) => Value::Raised(Rc::new(error)),
            (Accumulator::Count(count), ..) => Value::Integer(count),
            (Accumulator::State(value) | Accumulator::Best(Some((_, value))), ..) => value,
            (Accumulator::List(values), ..) => values.into(),
            (Accumulator::Window(values), ..) => Vec::from(values).into(),
            (Accumulator::Text(spool), &Combiner::Text { depth }, Some(stores)) => stores.add_array(*spool, depth),
            (Accumulator::Spool(spool, _), _, Some(stores)) => {
                let spool = Rc::new(*spool);
                stores.add_items(move || {
                    let (spool, mut cursor) = (spool.clone(), Cursor::new(&spool)?);
                    Ok(move || {
                        let item = cursor.record(&spool).map(|mut record| unpack(&mut record));
                        cursor.advance(&spool).map(|()| item)
                    })
                })
            }
            (Accumulator::Sorter(sorter), &Combiner::Sort { runs, .. }, _) => {
                let sorted = sorter.finish();
                let start = move || Merge::new(sorted.clone()).map(|mut merge| move || next_sorted(&mut merge, runs));
                match stores {
                    Some(stores) => stores.add_items(start),
                    None => {
                        let mut next = start()?;
                        std::iter::from_fn(|| next().transpose()).collect::<io::Result<_>>()?
                    }
                }
            }
            _ => Value::Null,
        })
    }
}

#[inline]
fn next_sorted(merge: &mut Merge, runs: Runs) -> io::Result<Option<Value>> {
    let Some((_, mut payload)) = merge.peek() else { return Ok(None) };
    let mut group = Vec::new();
    let first = (runs != Runs::Grouped).then(|| unpack(&mut payload));
    match runs {
        Runs::Kept => merge.advance()?,
        Runs::Unique => merge.for_each_of_next_key(|_| Ok(()))?,
        Runs::Grouped => merge.for_each_of_next_key(|mut payload| {
            group.push(unpack(&mut payload));
            Ok(())
        })?,
    }
    Ok(first.or_else(|| Some(group.into())))
}
