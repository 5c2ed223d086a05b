//! Failing a message that is about to use up the memory, since a failed allocation would end the process.

use std::collections::TryReserveError;
use std::time::{Duration, Instant};

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::value::{Error, Result};

/// How often the system is asked for the memory in use. Asking is slow, so a quicker message is never measured.
const INTERVAL: Duration = Duration::from_millis(10);
/// More than a program can fill in one interval.
const HEADROOM: usize = 64 << 20;

#[derive(Default)]
pub struct MemoryGauge {
    last_look: Option<Instant>,
    resident: Option<u64>,
    /// The handle for asking, and the limit in bytes. Both are found on first use.
    system: Option<(System, u64)>,
}

impl MemoryGauge {
    pub fn check(&mut self, is_new_message: bool) -> Result<()> {
        if is_new_message {
            (self.last_look, self.resident) = (None, None);
        }
        if self.last_look.get_or_insert_with(Instant::now).elapsed() < INTERVAL {
            return Ok(());
        }
        self.last_look = None;
        let Some((resident, limit)) = self.measure() else { return Ok(()) };
        if resident > HEADROOM as u64 {
            // What an earlier message freed may be in pieces, so many small blocks will do in place of one large.
            try_headroom(HEADROOM).or_else(|_| try_headroom(HEADROOM / 128)).map_err(Error::out_of_memory)?;
        }
        // What an earlier message freed may still be resident, so only one that adds to it is to blame.
        if self.resident.replace(resident).is_some_and(|before| resident > before.max(limit)) {
            return Err(Error::limit(format!("out of memory: the limit is {} MB, 7/8 of all there is", limit >> 20)));
        }
        Ok(())
    }

    /// The memory of the process, and its limit.
    fn measure(&mut self) -> Option<(u64, u64)> {
        let id = sysinfo::get_current_pid().ok()?;
        let refresh = |system: &mut System| {
            let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
            system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, memory);
        };
        if self.system.is_none() {
            let mut system = System::new().ok()?;
            system.refresh_memory();
            refresh(&mut system);
            let container = system.process(id)?.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
            let total = Some(system.total_memory().min(container)).filter(|&total| total > 0)?;
            self.system = Some((system, total / 8 * 7));
        }
        let (system, limit) = self.system.as_mut()?;
        refresh(system);
        Some((system.process(id)?.memory(), *limit))
    }
}

/// What the process may use: the machine's memory, the container's, or what `ulimit -v` leaves.
pub fn available_memory() -> usize {
    let mut available = MemoryGauge::default().measure().map_or(4 << 30, |(_, limit)| (limit / 7 * 8) as usize);
    // Only the allocator knows of `ulimit -v`, so the figure is halved until half of it can be reserved.
    while available > HEADROOM && std::hint::black_box(&mut Vec::<u8>::new()).try_reserve(available / 2).is_err() {
        available /= 2;
    }
    available
}

/// Reserves [`HEADROOM`] in pieces and lets it go. Under `ulimit -v` only the allocator knows what is left.
/// Memory that is never touched costs nothing.
fn try_headroom(piece_size: usize) -> std::result::Result<(), TryReserveError> {
    let mut pieces = vec![Vec::<u8>::new(); HEADROOM / piece_size];
    std::hint::black_box(&mut pieces).iter_mut().try_for_each(|piece| piece.try_reserve(piece_size))
}
