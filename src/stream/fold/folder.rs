//! The half of a fold that runs in input order: all its totals, and then the rest of the program and the later stages.

use std::io;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::accumulator::{Accumulator, Combiners};
use super::groups::Groups;
use super::steps::parts_of;
use super::stores::StoreTable;
use crate::program::{Code, Combiner, Flow, Fold, Runtime};
use crate::stream::chain::Chain;
use crate::stream::records::Records;
use crate::stream::shared::Shared;
use crate::stream::transaction::Transaction;
use crate::value::packed::is_error;
use crate::value::{Value, budget, path};

pub struct Folder<'a> {
    shared: &'a Shared,
    pub runtime: Rc<Runtime>,
    pub chain: Chain<'a>,
    restore: Option<Code>,
    combiners: Rc<Combiners>,
    stores: Rc<StoreTable>,
    /// For each total, the one that makes its groups, if it is a total of groups.
    grouped_by: Vec<Option<usize>>,
    accumulators: Vec<Accumulator>,
    groups: Vec<Option<Groups>>,
    /// The time that the program has had so far, on all threads.
    elapsed: Duration,
}

impl<'a> Folder<'a> {
    pub fn new(shared: &'a Shared, fold: Arc<Fold>) -> Folder<'a> {
        let (runtime, settings) = (shared.runtime(), &shared.settings);
        let stores = Rc::new(StoreTable::new(settings.style()));
        runtime.stores.get_or_init(|| Box::new(stores.clone()));
        let mut grouped_by = Vec::<Option<usize>>::new();
        for parent in fold.totals.iter().map(|total| total.parent) {
            let makes_groups = |&parent: &usize| matches!(fold.totals[parent].combiner, Combiner::Groups);
            grouped_by.push(parent.filter(makes_groups).or_else(|| grouped_by[parent?]));
        }
        let mut folder = Folder {
            shared,
            chain: Chain::new(shared.stages(), 0..shared.stages().len(), settings, &runtime)
                .with_first_code(fold.rest.plan(&runtime)),
            restore: fold.restore.as_ref().map(|restore| restore.plan(&runtime)),
            combiners: Rc::new(Combiners::new(fold, settings, &runtime)),
            runtime,
            stores,
            grouped_by,
            accumulators: Vec::new(),
            groups: Vec::new(),
            elapsed: Duration::ZERO,
        };
        folder.start();
        folder
    }

    /// Forgets all entries so far.
    pub fn start(&mut self) {
        let (combiners, grouped_by) = (&self.combiners, &self.grouped_by);
        let accumulator = |total: usize| match grouped_by[total] {
            Some(_) => Accumulator::Nothing,
            None => Accumulator::new(total, combiners, true),
        };
        let groups = |total: usize| {
            let end = grouped_by.iter().rposition(|&groups| groups == Some(total)).unwrap_or(total) + 1;
            matches!(combiners.fold.totals[total].combiner, Combiner::Groups)
                .then(|| Groups::new(total + 1..end, combiners))
        };
        self.accumulators = (0..grouped_by.len()).map(accumulator).collect();
        self.groups = (0..grouped_by.len()).map(groups).collect();
        self.elapsed = Duration::ZERO;
        self.stores.clear();
    }

    pub fn add(&mut self, entries: &Records, positions: Range<usize>) -> io::Result<()> {
        if positions.is_empty() || self.is_overdue() {
            return Ok(());
        }
        let started = self.shared.settings.timeout.map(|_| Instant::now());
        self.runtime.start_message();
        for entry in positions.map(|position| entries.get(position)) {
            let (total, local, rest) = parts_of(entry);
            match (&mut self.groups[self.grouped_by[total].unwrap_or(total)], self.grouped_by[total]) {
                (Some(groups), Some(_)) => groups.add(entry, &self.combiners)?,
                (Some(groups), None) if !is_error(rest) => groups.start(local, rest, &self.combiners)?,
                _ => self.accumulators[total].add(total, rest, &self.combiners)?,
            }
        }
        self.spend(started.map_or(Duration::ZERO, |started| started.elapsed()));
        Ok(())
    }

    /// Counts time that a worker has spent on the steps.
    pub fn spend(&mut self, time: Duration) {
        self.elapsed += time;
    }

    pub fn is_overdue(&self) -> bool {
        self.shared.settings.timeout.is_some_and(|timeout| self.elapsed > timeout)
    }

    fn results(&mut self) -> io::Result<Value> {
        let mut results = vec![Value::Integer(0)];
        for (total, (accumulator, groups)) in self.accumulators.drain(..).zip(self.groups.drain(..)).enumerate() {
            results.push(match (accumulator, groups) {
                (Accumulator::Nothing, Some(groups)) => groups.finish(&self.combiners, &self.stores)?,
                (accumulator, _) => accumulator.finish(total, &self.combiners, Some(&self.stores))?,
            });
        }
        Ok(results.into())
    }

    /// Runs the rest, on `message` with the results at `keys`. The caller commits or aborts, and then starts afresh.
    pub fn finish(&mut self, mut message: Value, keys: &[String], transaction: &mut Transaction) -> Flow {
        let settings = &self.shared.settings;
        if let Some(timeout) = settings.timeout.filter(|_| self.is_overdue()) {
            self.chain.runner.blame_first();
            return Err(budget::timed_out(timeout).into());
        }
        let results = self.results().map_err(|error| transaction.stuck(error))?;
        path::set(&mut message, &Vec::from_iter(keys.iter().map(|key| Value::from(key.as_str()))), results)?;
        let flow = self.chain.runner.run(&mut message, &mut |result| {
            if let Some(restore) = &self.restore {
                *result = restore.only(result)?;
            }
            match settings.encoding.as_ref().filter(|_| self.stores.has_arrays()) {
                Some(encoding) => self.stores.push(result, encoding, transaction),
                None => self.chain.push(result, transaction),
            }
        });
        self.stores.trouble.take().map_or(flow, |error| Err(transaction.stuck(error).into()))
    }
}

impl Drop for Folder<'_> {
    /// The stores hold the combiners, and those the runtime, which holds the stores.
    fn drop(&mut self) {
        self.stores.clear();
    }
}
