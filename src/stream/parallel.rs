//! Running on several threads. Each reads a piece, works on it, and commits whatever is next in order.
//!
//! A piece is decoded and encoded on the assumption that those before it change nothing: that no broken
//! value reaches into it, and that `-m` leaves room. When its turn shows otherwise, it is done again.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread::{self, Scope};

use super::notice::Notice;
use super::outcome::{Event, Located, Outcome, Room};
use super::reader::{Piece, Reader};
use super::sink::Sink;
use super::worker::Worker;
use super::{Settings, lock};
use crate::format::{Content, Decoded, Part, Recovery, decode};
use crate::program::{Runtime, STACK_SIZE};
use crate::stage::Stage;

/// Less input than this is done before a thread could start.
const SMALL_INPUT: u64 = 48 << 10;

pub fn run(stages: &[Stage], reader: Reader, settings: &Settings, sink: &Mutex<Sink>) {
    let assumed = Assumption { recovery: Recovery::default(), room: lock(sink).room(false) };
    let queue = Queue { next: 0, taken: 0, window: 1, ready: BTreeMap::new(), spare: Vec::new(), assumed };
    let shared = Shared {
        stages,
        settings,
        sink,
        reader: Mutex::new((reader, 0)),
        queue: Mutex::new(queue),
        advanced: Condvar::new(),
    };
    thread::scope(|scope| shared.work(Some(scope)));
}

struct Shared<'a> {
    stages: &'a [Stage],
    settings: &'a Settings,
    sink: &'a Mutex<Sink>,
    /// With the number of the next piece.
    reader: Mutex<(Reader, u64)>,
    queue: Mutex<Queue>,
    advanced: Condvar,
}

struct Queue {
    /// The number of the piece whose turn it is.
    next: u64,
    /// How many pieces have been started. At most `window` are unfinished, which bounds the memory.
    taken: u64,
    window: u64,
    ready: BTreeMap<u64, Box<Job>>,
    #[allow(clippy::vec_box)] // They move in and out of `ready`.
    spare: Vec<Box<Job>>,
    /// How things stand after the last piece that was committed.
    assumed: Assumption,
}

#[derive(Clone, Copy, Default)]
struct Assumption {
    recovery: Recovery,
    room: Room,
}

#[derive(Default)]
struct Job {
    piece: Piece,
    outcome: Outcome,
    assumed: Assumption,
    reached: Assumption,
    lines: usize,
    had_faults: bool,
    overflowed: bool,
}

impl<'a> Shared<'a> {
    /// The first thread has the `scope`, and starts the others once the input proves large.
    fn work<'scope>(&'scope self, mut scope: Option<&'scope Scope<'scope, '_>>) {
        let runtime = Rc::new(Runtime::new(self.settings.timeout, self.settings.cancelled.clone()));
        let mut worker = Worker::new(self.stages, 0..self.stages.len(), self.settings, &runtime);
        let mut decoded = Decoded::default();
        while let Some((number, mut job)) = self.take() {
            if let Some(scope) = scope.take_if(|_| {
                job.piece.progress.max(job.piece.offset) > SMALL_INPUT || self.settings.chunk_size.is_some()
            }) {
                self.start_threads(scope);
            }
            job.assumed = lock(&self.queue).assumed;
            self.process(&mut job, &mut worker, &mut decoded);
            let mut queue = lock(&self.queue);
            queue.ready.insert(number, job);
            // The turn passes on only when its piece is committed, so one thread commits at a time.
            while let Some(mut job) = {
                let next = queue.next;
                queue.ready.remove(&next)
            } {
                let recovery = queue.assumed.recovery;
                drop(queue);
                let assumed = self.commit(&mut job, recovery, &mut worker, &mut decoded);
                queue = lock(&self.queue);
                (queue.next, queue.assumed) = (queue.next + 1, assumed);
                queue.spare.push(job);
                if queue.taken + 1 >= queue.next + queue.window && queue.window > 1 {
                    self.advanced.notify_all();
                }
            }
        }
    }

    fn start_threads<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>) {
        let threads = self.settings.threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from));
        lock(&self.queue).window = 2 * threads as u64 + 2;
        // If the system has no room for a thread, those that did start do the work.
        (1..threads)
            .map_while(|_| thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, || self.work(None)).ok())
            .for_each(drop);
    }

    fn take(&self) -> Option<(u64, Box<Job>)> {
        let is_full = |queue: &mut Queue| queue.taken >= queue.next + queue.window;
        let mut queue = self.advanced.wait_while(lock(&self.queue), is_full).unwrap_or_else(PoisonError::into_inner);
        queue.taken += 1;
        let mut job = queue.spare.pop().unwrap_or_default();
        drop(queue);
        let (reader, number) = &mut *lock(&self.reader);
        reader.halvings += u32::from(std::mem::take(&mut job.overflowed) && job.piece.chunk.length > 0);
        if !reader.next(&mut job.piece) {
            lock(&self.queue).taken -= 1;
            self.advanced.notify_all();
            return None;
        }
        *number += 1;
        Some((*number - 1, job))
    }

    fn process(&self, job: &mut Job, worker: &mut Worker, decoded: &mut Decoded) {
        let Job { piece, outcome, assumed, .. } = job;
        if piece.chunk.starts_input {
            assumed.recovery = Recovery::default();
        }
        let mut recovery = assumed.recovery;
        decode(piece.source.format, &self.settings.reading, &mut piece.chunk, &mut recovery, decoded);
        worker.room = assumed.room;
        worker.piece(Located { piece, decoded, lines_before: 0, keeps_text: self.settings.rejects.is_some() }, outcome);
        decoded.release(&mut piece.chunk);
        job.reached = Assumption { recovery, room: worker.room };
        job.lines = decoded.lines;
        job.had_faults = outcome.events.iter().any(|(_, event)| matches!(event, Event::Failed(_)))
            && decoded.items.iter().any(|item| !matches!(item.content, Content::Message(_)));
        job.overflowed |= worker.overflowed;
    }

    /// Returns how things stand afterwards.
    fn commit(&self, job: &mut Job, recovery: Recovery, worker: &mut Worker<'a>, decoded: &mut Decoded) -> Assumption {
        let chunk = &job.piece.chunk;
        let recovery = if chunk.starts_input { Recovery::default() } else { recovery };
        let mut sink = lock(self.sink);
        if chunk.starts_input {
            sink.lines_before = job.piece.source.lines_before;
        }
        let room = sink.room(matches!(&chunk.part, Part::Fragment(fragment) if fragment.supersedes));
        let used = job.assumed.room.results - job.reached.room.results;
        let had_room = room == job.assumed.room
            || (room.is_first == job.assumed.room.is_first && used < room.results && job.reached.room.results > 0);
        let mut reached = recovery
            .after(job.assumed.recovery, job.reached.recovery, job.had_faults)
            .filter(|_| had_room && !job.overflowed);
        if reached.is_none() && !sink.is_stopped() {
            drop(sink);
            job.outcome.clear();
            (job.assumed, worker.direct) = (Assumption { recovery, room }, Some(self.sink));
            self.process(job, worker, decoded);
            (reached, worker.direct, sink) = (Some(job.reached.recovery), None, lock(self.sink));
        }
        sink.commit(&mut job.outcome);
        sink.flush();
        sink.lines_before += job.lines;
        sink.totals.bytes = job.piece.progress;
        sink.notify(Notice::Progress(job.piece.progress));
        Assumption { recovery: reached.unwrap_or_default(), room: sink.room(false) }
    }
}
