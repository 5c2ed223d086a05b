//! Stages that must see their messages in order: those after a barrier, and programs with effects.
//!
//! The parts of one source message may fall into several batches. Their results are then held until the last of
//! those is done, and one failure takes back them all. So a rejected message has had no part in what was written.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::chain::Chain;
use super::host::Sequence;
use super::members::Members;
use super::notice::Origin;
use super::pull::Puller;
use super::shared::Shared;
use crate::program::{Pulled, Stop};
use crate::stage::{Gatherer, Group};
use crate::value::{Cause, Error, Value};

/// Source messages that were taken together. Whatever is derived from them holds a reference to this.
#[derive(Default)]
struct Ancestor {
    first: Option<Origin>,
    members: RefCell<Members>,
    is_rejected: Cell<bool>,
    /// Whether it is among [`Run::unsettled`].
    is_unsettled: Cell<bool>,
}

type Ancestors = SmallVec<[Rc<Ancestor>; 1]>;

/// The stages from one barrier to the next.
struct Section<'a> {
    chain: Chain<'a>,
    gatherer: Option<Box<dyn Gatherer + 'a>>,
    groups: HashMap<u64, Ancestors>,
}

struct Run<'a> {
    shared: &'a Shared,
    sequence: Rc<Sequence>,
    sections: Vec<Section<'a>>,
    /// The ancestors of the results that are not committed. The first `settled` have no parts left under way.
    unsettled: Vec<Rc<Ancestor>>,
    settled: usize,
}

/// `split` is the first stage's program, if the packers run a part of it.
pub fn run(shared: &Arc<Shared>, puller: Puller, split: Option<&Pulled>) {
    let (stages, runtime) = (shared.stages(), shared.runtime());
    let sequence = Sequence::new(shared, puller, &runtime);
    // The first section has no barrier, and may have no stages either.
    let starts = Vec::from_iter((0..stages.len()).filter(|&position| stages[position].barrier.is_some()));
    let bounds = [0].into_iter().chain(starts.clone()).zip(starts.into_iter().chain([stages.len()]));
    let sections = bounds.enumerate().map(|(number, (start, end))| Section {
        chain: match split.filter(|_| number == 0) {
            Some(split) => {
                Chain::new(stages, start..end, &shared.settings, &runtime).with_first_code(split.rest.plan(&runtime))
            }
            None => Chain::new(stages, start..end, &shared.settings, &runtime),
        },
        gatherer: stages.get(start).filter(|_| number > 0).and_then(|stage| Some(stage.barrier.as_ref()?.start())),
        groups: HashMap::default(),
    });
    let mut run = Run { shared, sequence, sections: sections.collect(), unsettled: Vec::new(), settled: 0 };
    if shared.settings.null_input {
        run.message(0, Value::Null, Ancestors::new());
        run.settle();
    } else {
        while let Ok(Some(message)) = run.sequence.next_message(false) {
            run.message(0, message, Ancestors::new());
            run.settle();
            run.sequence.settle_edits(false);
        }
    }
    run.finish();
}

fn first_origin(ancestors: &Ancestors) -> Option<Origin> {
    ancestors.first().and_then(|ancestor| ancestor.first.clone())
}

impl Run<'_> {
    /// Runs a message through one section, and its results through the barrier after it.
    fn message(&mut self, section: usize, message: Value, mut ancestors: Ancestors) {
        let (sequence, is_last) = (&self.sequence, section + 1 == self.sections.len());
        let (chain, mut gathered) = (&self.sections[section].chain, SmallVec::<[Value; 1]>::new());
        // Before a barrier at the very start there are no stages, and nothing to show.
        if !chain.stages.is_empty() {
            sequence.begin_trace(&message);
        }
        let flow = chain.runner.run(&mut message.clone(), &mut |result| match is_last {
            true => sequence.push(chain, result),
            false => {
                gathered.push(std::mem::take(result));
                Ok(())
            }
        });
        let taken = sequence.taken.take();
        if taken.count > 0 {
            ancestors.push(Rc::new(Ancestor {
                first: taken.first.clone(),
                members: taken.into(),
                ..Ancestor::default()
            }));
        }
        sequence.end_trace(|| first_origin(&ancestors));
        let results = if is_last { sequence.transaction.borrow_mut().take_results() } else { gathered.len() as u64 };
        match flow {
            Err(Stop::Error(error)) => return self.fail(section, &error, Some(&message), &ancestors),
            _ if results == 0 => {
                sequence.transaction.borrow_mut().drop_message(|| sequence.origin(first_origin(&ancestors)))
            }
            _ if is_last && !self.shared.settings.partial => {
                self.unsettled.extend(ancestors.iter().filter(|ancestor| !ancestor.is_unsettled.replace(true)).cloned())
            }
            _ => {}
        }
        for result in gathered {
            if !self.is_doomed(&ancestors) {
                self.gather(section + 1, result, &ancestors);
            }
        }
    }

    fn is_doomed(&self, ancestors: &Ancestors) -> bool {
        !self.shared.settings.partial && ancestors.iter().any(|ancestor| ancestor.is_rejected.get())
    }

    fn gather(&mut self, section: usize, message: Value, ancestors: &Ancestors) {
        let Section { gatherer: Some(gatherer), groups, .. } = &mut self.sections[section] else { return };
        let mut closed = Vec::new();
        match gatherer.add(message, &mut closed) {
            Ok(group) => {
                let group = groups.entry(group).or_default();
                let is_known = |ancestor: &Rc<Ancestor>| group.last().is_some_and(|last| Rc::ptr_eq(last, ancestor));
                if !ancestors.last().is_some_and(is_known) {
                    group.extend(ancestors.iter().cloned());
                }
            }
            Err(error) => self.fail(section, &error, None, ancestors),
        }
        self.close(section, closed);
    }

    fn close(&mut self, section: usize, closed: Vec<Group>) {
        for (group, message) in closed {
            let ancestors = self.sections[section].groups.remove(&group).unwrap_or_default();
            if self.is_doomed(&ancestors) {
                self.fail(
                    section,
                    &Error::new("the batch holds a part of a message that has failed"),
                    None,
                    &ancestors,
                );
            } else if !self.shared.settings.is_cancelled() {
                self.message(section, message, ancestors);
                self.settle();
            }
        }
    }

    /// Commits, unless a message that has had a part in the open results has more parts under way.
    fn settle(&mut self) {
        let is_settled = |ancestor: &&Rc<Ancestor>| Rc::strong_count(ancestor) == 1;
        self.settled += self.unsettled[self.settled..].iter().take_while(is_settled).count();
        if self.settled == self.unsettled.len() {
            let mut transaction = self.sequence.transaction.borrow_mut();
            transaction.commit();
            self.unsettled.clear();
            self.settled = 0;
            if self.shared.settings.max_results.is_some() && transaction.is_full() {
                transaction.hand_over(true);
            }
        }
    }

    fn fail(&mut self, section: usize, error: &Error, message: Option<&Value>, ancestors: &Ancestors) {
        if let Cause::Halt { message, .. } = error.cause() {
            self.sequence.transaction.borrow_mut().commit();
            message
                .iter()
                .filter(|message| !message.is_null())
                .for_each(|message| self.sequence.show_last_words(message));
        }
        let origin = self.sequence.origin(first_origin(ancestors));
        let mut transaction = self.sequence.transaction.borrow_mut();
        let mut fallen = Vec::new();
        if section + 1 == self.sections.len() || ancestors.iter().any(|ancestor| ancestor.is_unsettled.get()) {
            transaction.abort();
            (fallen, self.settled) = (std::mem::take(&mut self.unsettled), 0);
        }
        let mut members = Members::default();
        for ancestor in fallen.iter().chain(ancestors).filter(|ancestor| !ancestor.is_rejected.replace(true)) {
            if let Err(error) = members.append(ancestor.members.take()) {
                transaction.stuck(error);
            }
        }
        // A run on no input fails as one message, and a batch of nothing but rejected ones has nothing to add.
        members.count += u64::from(ancestors.is_empty());
        if members.count > 0 || !error.is_catchable() {
            transaction.relay(self.sections[section].chain.failure(error, message, origin, members));
        }
    }

    fn finish(&mut self) {
        for section in 1..self.sections.len() {
            let mut closed = Vec::new();
            if !self.shared.settings.is_cancelled() {
                self.sections[section].gatherer.iter_mut().for_each(|gatherer| gatherer.finish(&mut closed));
            }
            self.close(section, closed);
        }
        self.sequence.settle_edits(true);
        let mut transaction = self.sequence.transaction.borrow_mut();
        self.sections.iter().for_each(|section| section.chain.count(&mut *transaction));
        transaction.finish();
    }
}
