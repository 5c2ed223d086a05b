//! Running on one thread, for what depends on order: batches, `input`, `debug`, `halt` and `--trace`.

use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::context::{Context, Members};
use super::outcome::Outcome;
use super::reader::Reader;
use super::sink::Sink;
use super::worker::Worker;
use super::{Settings, lock};
use crate::program::{Runtime, Stop};
use crate::stage::{Gatherer, Group, Stage};
use crate::value::{Error, Value};

pub fn run(stages: &[Stage], reader: Reader, settings: &Settings, sink: &Arc<Mutex<Sink>>) {
    let runtime = Rc::new(Runtime::new(settings.timeout, settings.cancelled.clone()));
    let context = Rc::new(Context::new(reader, settings, sink, &runtime));
    runtime.host.get_or_init(|| Box::new(context.clone()));

    // A section starts at each barrier. The first has none, and may have no stages either.
    let starts = Vec::from_iter((0..stages.len()).filter(|&position| stages[position].barrier.is_some()));
    let bounds = [0].into_iter().chain(starts.clone()).zip(starts.into_iter().chain([stages.len()]));
    let sections = bounds.enumerate().map(|(number, (start, end))| {
        let mut worker = Worker::new(stages, start..end, settings, &runtime);
        worker.direct = Some(sink);
        let gatherer = stages.get(start).filter(|_| number > 0).and_then(|stage| Some(stage.barrier.as_ref()?.start()));
        Section { worker, first_stage: start, gatherer, groups: HashMap::default() }
    });
    let mut run = Run { sections: sections.collect(), context: &context, outcome: Outcome::default() };

    if settings.null_input {
        run.message(0, Value::Null, Members::default());
    } else {
        while let Some((message, members)) = context.next_message() {
            run.message(0, message, members);
        }
    }
    run.finish();
}

struct Section<'a> {
    worker: Worker<'a>,
    first_stage: usize,
    gatherer: Option<Box<dyn Gatherer + 'a>>,
    groups: HashMap<u64, Members>,
}

struct Run<'a> {
    sections: Vec<Section<'a>>,
    context: &'a Context,
    outcome: Outcome,
}

impl Run<'_> {
    /// Runs a message through one section, and its results through the barrier after it.
    fn message(&mut self, section: usize, message: Value, mut members: Members) {
        let is_last = section + 1 == self.sections.len();
        let worker = &mut self.sections[section].worker;
        let mut gathered = smallvec::SmallVec::<[Value; 1]>::new();
        // Before a barrier at the very start there are no stages, and nothing to show.
        if !worker.stages.is_empty() {
            self.context.begin_trace(&message);
        }
        let flow = if is_last {
            worker.room = lock(&self.context.sink).room(false);
            worker.message(&mut message.clone(), &mut self.outcome)
        } else {
            let flow = worker.runner.run(&mut message.clone(), &mut |result| {
                gathered.push(std::mem::take(result));
                Ok(())
            });
            flow.map(|()| gathered.len() as u64)
        };
        let (consumed, unlisted) = self.context.consumed.take();
        members.extend(consumed);
        self.context.end_trace(|| self.context.origin_of(&members));
        match flow {
            Ok(0) => worker.dropped(|| self.context.origin_of(&members), &mut self.outcome),
            Ok(_) | Err(Stop::Break) => {}
            Err(Stop::Error(error)) => {
                gathered.clear();
                self.fail(section, error, Some(&message), &members, unlisted);
            }
        }
        if is_last || !self.outcome.events.is_empty() {
            lock(&self.context.sink).commit(&mut self.outcome);
        }
        gathered.into_iter().for_each(|result| self.gather(section + 1, result, &members));
    }

    fn gather(&mut self, section: usize, message: Value, members: &Members) {
        let Section { gatherer: Some(gatherer), groups, .. } = &mut self.sections[section] else { return };
        let mut closed = Vec::new();
        match gatherer.add(message, &mut closed) {
            Ok(group) => groups.entry(group).or_default().extend(members.iter().cloned()),
            Err(error) => {
                self.fail(section, error, None, members, 0);
                lock(&self.context.sink).commit(&mut self.outcome);
            }
        }
        self.close(section, closed);
    }

    fn close(&mut self, section: usize, closed: Vec<Group>) {
        for (group, message) in closed {
            let members = self.sections[section].groups.remove(&group).unwrap_or_default();
            if !lock(&self.context.sink).is_stopped() {
                self.message(section, message, members);
            }
        }
    }

    /// Rejects each of `members` that has not been rejected already.
    fn fail(&mut self, section: usize, error: Error, message: Option<&Value>, members: &Members, unlisted: u64) {
        let fresh = members.iter().filter(|member| !member.is_rejected.replace(true));
        let inputs = Vec::from_iter(fresh.map(|member| (member.origin.clone(), member.text.clone())));
        let messages = (inputs.len() as u64 + unlisted).max(u64::from(members.is_empty()));
        let event =
            self.sections[section].worker.failure(error, message, self.context.origin_of(members), inputs, messages);
        self.outcome.push(event);
    }

    fn finish(&mut self) {
        for section in 1..self.sections.len() {
            let mut closed = Vec::new();
            if !self.context.settings.cancelled.load(Relaxed) {
                self.sections[section].gatherer.iter_mut().for_each(|gatherer| gatherer.finish(&mut closed));
            }
            self.close(section, closed);
        }
        let mut sink = lock(&self.context.sink);
        sink.commit(&mut self.outcome);
        self.context.finish(&mut sink);
        for Section { worker, first_stage, .. } in &self.sections {
            sink.totals.stages[*first_stage..]
                .iter_mut()
                .zip(worker.runner.take_counts())
                .for_each(|(total, counts)| *total = counts);
        }
    }
}
