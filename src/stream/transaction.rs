//! A message is a transaction: its results are pushed, and then all committed or all taken back.
//!
//! This is the one place that decides what is held, what is spilled and when it goes to the sink, for a line, a
//! batch, a streamed document and a whole run under `-n` alike.

use std::io;
use std::sync::{Arc, Mutex};

use super::notice::Origin;
use super::ordered::{Ordered, Ticket, lock};
use super::outcome::{Event, Outcome, Tally};
use super::parse::Log;
use super::records::{Mark, Records};
use super::settings::Settings;
use super::sink::Sink;
use super::spool::{SPOOL_MEMORY, Spool, temporary_file_trouble};
use crate::program::{Flow, Stop};
use crate::stage::Runner;
use crate::value::{Cause, Error};

/// How many bytes of results come between two looks at whether they can be handed on.
const STEP: usize = 128 << 10;
/// With this many bytes of committed results, work waits for its turn.
const MOST_WAITING: usize = 4 << 20;

/// When results may go to the sink before the work is done.
pub enum Turn {
    Always,
    Of(Arc<Ordered>, Ticket),
    Never,
}

pub struct Transaction {
    settings: Arc<Settings>,
    sink: Arc<Mutex<Sink>>,
    turn: Turn,
    /// Whether each result is committed as it is pushed.
    pub is_partial: bool,
    outcome: Outcome,
    /// How many of the outcome's records are committed. All its events come before the others.
    committed: usize,
    /// Results of the open message that come before its records.
    held: Vec<Arc<Spool>>,
    /// The results of the open message, those that are committed included.
    results: u64,
    /// How many more results `-m` allows, as far as this transaction can know, and the same at the last commit.
    room: u64,
    committed_room: u64,
    next_look: usize,
    tally: Tally,
}

impl Transaction {
    /// `outcome` is empty, and is given for its memory.
    pub fn new(settings: &Arc<Settings>, sink: &Arc<Mutex<Sink>>, turn: Turn, outcome: Outcome) -> Transaction {
        let room = settings.max_results.unwrap_or(u64::MAX);
        Transaction {
            settings: settings.clone(),
            sink: sink.clone(),
            turn,
            is_partial: settings.partial,
            outcome,
            committed: 0,
            held: Vec::new(),
            results: 0,
            room,
            committed_room: room,
            next_look: STEP,
            tally: Tally::default(),
        }
    }

    /// Adds the result that `encode` writes. It breaks off the program once no more are wanted.
    #[inline(always)]
    pub fn push(&mut self, encode: impl FnOnce(&mut Vec<u8>) -> Flow<Mark>) -> Flow {
        self.count_results(1)?;
        let records = &mut self.outcome.records;
        match encode(&mut records.bytes) {
            Ok(mark) if self.room > 0 => records.close(mark),
            // Past `-m`, the rest still decides whether the message succeeds.
            encoded => {
                records.truncate(records.count());
                return encoded.map(drop);
            }
        }
        self.room -= 1;
        self.pushed()
    }

    /// Adds results that another transaction has encoded.
    pub fn extend(&mut self, records: &Records) -> Flow {
        let results = records.results_in(0..records.count());
        self.count_results(results)?;
        if self.room > 0 {
            self.outcome.records.extend(records, 0..records.count());
        }
        self.room = self.room.saturating_sub(results);
        self.pushed()
    }

    #[inline(always)]
    fn count_results(&mut self, more: u64) -> Flow {
        self.results += more;
        if self.results > self.settings.max_outputs {
            return Err(Runner::too_many_results(self.settings.max_outputs).into());
        }
        Ok(())
    }

    #[inline(always)]
    fn pushed(&mut self) -> Flow {
        if self.is_partial {
            self.keep();
            if self.room == 0 {
                return Err(Stop::Break);
            }
        }
        if self.outcome.records.size() > self.next_look { self.relieve() } else { Ok(()) }
    }

    /// Hands on what is committed if it can, and spills what is not if that is much.
    #[cold]
    fn relieve(&mut self) -> Flow {
        if self.committed > 0 {
            self.hand_over(self.outcome.records.size() > MOST_WAITING);
        }
        let records = &self.outcome.records;
        let open = self.committed..records.count();
        if !self.held.is_empty() || records.bytes_of(open.clone()).len() + 8 * open.len() > SPOOL_MEMORY {
            self.hold(0)?;
        }
        self.next_look = self.outcome.records.size() + STEP;
        if self.settings.is_cancelled() && self.is_partial { Err(Error::from(Cause::Cancelled).into()) } else { Ok(()) }
    }

    /// Moves the open results to a spool. A new one starts a file past `memory`.
    fn hold(&mut self, memory: usize) -> Flow {
        if self.held.last_mut().and_then(Arc::get_mut).is_none() {
            self.held.push(Arc::new(Spool::new(memory)));
        }
        let (records, spool) = (&mut self.outcome.records, self.held.last_mut().and_then(Arc::get_mut));
        let spilled = spool.map_or(Ok(()), |spool| spool.extend(records, self.committed..records.count()));
        records.truncate(self.committed);
        spilled.map_err(|error| self.stuck(error).into())
    }

    /// Adds the start of the result that is pushed next: some bytes, and then more that are in a spool already.
    pub fn push_start(&mut self, bytes: &[u8], more: &Arc<Spool>) -> Flow {
        if self.room > 0 {
            self.outcome.records.push(bytes, Mark::Unfinished);
            self.hold(SPOOL_MEMORY)?;
            self.held.push(more.clone());
        }
        Ok(())
    }

    /// For work that gives the entries of a fold in place of results.
    pub fn entries(&mut self) -> &mut Records {
        &mut self.outcome.records
    }

    pub fn has_results(&self) -> bool {
        self.results > 0
    }

    /// Counts a message that has given no result.
    #[inline]
    pub fn drop_message(&mut self, origin: impl FnOnce() -> Origin) {
        self.tally.dropped += 1;
        if self.settings.reports_dropped {
            self.note(Event::Dropped(origin()));
        }
    }

    /// Ends the run because a temporary file failed, and gives the error that stops the program.
    pub fn stuck(&mut self, error: io::Error) -> Error {
        self.relay(Event::Stuck(temporary_file_trouble(error)));
        Cause::Cancelled.into()
    }

    #[inline(always)]
    fn keep(&mut self) {
        if !self.held.is_empty() {
            let spools = self.held.drain(..).map(|spool| (self.committed, Event::Spooled(spool)));
            self.outcome.events.extend(spools);
            (self.committed, self.committed_room) = (self.outcome.records.count(), self.room);
            // Each spool is an open file, so they must not pile up.
            self.hand_over(true);
        }
        (self.committed, self.committed_room) = (self.outcome.records.count(), self.room);
        if self.settings.unbuffered {
            self.hand_over(true);
        }
    }

    /// Lets the results of the open message stand, and returns how many it gave.
    #[inline(always)]
    pub fn commit(&mut self) -> u64 {
        self.keep();
        std::mem::take(&mut self.results)
    }

    /// Takes back the results of the open message that are not committed.
    pub fn abort(&mut self) {
        self.outcome.records.truncate(self.committed);
        self.held.clear();
        (self.results, self.room) = (0, self.committed_room);
    }

    /// Counts the results of a new message from here on, while those before it stay open.
    pub fn take_results(&mut self) -> u64 {
        std::mem::take(&mut self.results)
    }

    /// Whether `-m` is sure to want no more.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.committed_room == 0
    }

    /// The same, should the open message stand.
    pub fn has_enough(&self) -> bool {
        self.room == 0
    }

    /// Whether a result that is pushed now would be the first of the whole output.
    pub fn is_first(&mut self) -> bool {
        self.hand_over(true);
        self.outcome.records.count() == 0 && self.held.is_empty() && !lock(&self.sink).has_results()
    }

    /// Gives the sink what is committed, if it is this transaction's turn or it `waits` for that.
    pub fn hand_over(&mut self, waits: bool) {
        let has_turn = match &self.turn {
            Turn::Always => true,
            Turn::Of(ordered, ticket) => ordered.has_turn(*ticket, waits),
            Turn::Never => false,
        };
        if has_turn {
            lock(&self.sink).write(&mut self.outcome, self.committed);
            if self.committed > 0 {
                self.outcome.records.remove_first(std::mem::take(&mut self.committed));
                self.next_look = self.next_look.min(self.outcome.records.size() + STEP);
            }
        }
    }

    /// Takes on an event of work that was done elsewhere. One that may end the run goes to the sink at once.
    pub fn relay(&mut self, event: Event) {
        let may_end_run = match event {
            Event::Counted(Tally { read, dropped, skipped, stages }) => {
                let own = &mut self.tally;
                (own.read, own.dropped, own.skipped) = (own.read + read, own.dropped + dropped, own.skipped + skipped);
                return own.stages.extend(stages);
            }
            Event::Failed(ref rejection) => self.settings.stops_at(&rejection.failure),
            Event::Trouble(_) => self.settings.stops_on_error,
            Event::Stuck(_) | Event::Halt(_) | Event::Cancelled => true,
            _ => false,
        };
        self.note(event);
        if may_end_run {
            self.hand_over(true);
        }
    }

    /// Reports the tally, which the sink takes as that of all results up to here.
    pub fn count(&mut self) {
        let tally = std::mem::take(&mut self.tally);
        self.note(Event::Counted(tally));
    }

    /// What has been committed and not handed over.
    pub fn finish(&mut self) -> Outcome {
        self.abort();
        self.count();
        self.hand_over(false);
        self.committed = 0;
        std::mem::take(&mut self.outcome)
    }
}

impl Log for Transaction {
    /// The event comes before any results that are still open.
    fn note(&mut self, event: Event) {
        self.outcome.events.push_back((self.committed, event));
    }

    #[inline]
    fn tally(&mut self) -> &mut Tally {
        &mut self.tally
    }
}
