//! Ctrl-C and SIGTERM. The first ends the run in good order and a second ends it at once. Either way the process
//! then dies of the signal, so that a shell loop around it stops too.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use same_file::Handle;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::stream::{Input, is_writable};

/// How long a run that has been told to end may go without writing anything.
const PATIENCE: Duration = Duration::from_millis(500);
/// Any pipe that can be written at all takes this much without waiting.
const SMALL_OUTPUT: usize = 512;

#[derive(Clone, Default)]
pub struct Signals {
    received: Arc<AtomicUsize>,
    writes: Arc<AtomicUsize>,
}

impl Signals {
    pub fn watch(cancelled: &Arc<AtomicBool>, inputs: &[Input]) -> io::Result<Signals> {
        let (signals, was_signalled) = (Signals::default(), Arc::new(AtomicBool::new(false)));
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, was_signalled.clone())?;
            flag::register(signal, was_signalled.clone())?;
            flag::register_usize(signal, signals.received.clone(), signal as usize)?;
            flag::register(signal, cancelled.clone())?;
        }
        // Opening a named pipe waits for its writer.
        if inputs.iter().any(|input| matches!(input, Input::File(path) if !path.is_file())) {
            signals.guard_against_blocking();
        }
        Ok(signals)
    }

    pub fn received(&self) -> Option<i32> {
        Some(self.received.load(Relaxed) as i32).filter(|&signal| signal != 0)
    }

    /// Ends the process by the signal that it has received, if any.
    pub fn obey(&self) {
        if let Some(signal) = self.received() {
            let _ = low_level::emulate_default_handler(signal);
            std::process::exit(128 + signal);
        }
    }

    /// The system takes up a blocked call again after a signal, so only another thread can end it.
    fn guard_against_blocking(&self) {
        let signals = self.clone();
        let _ = std::thread::Builder::new().spawn(move || {
            loop {
                let (was_signalled, writes) = (signals.received().is_some(), signals.writes.load(Relaxed));
                std::thread::sleep(if was_signalled { PATIENCE } else { PATIENCE / 5 });
                if was_signalled && signals.writes.load(Relaxed) == writes {
                    signals.obey();
                }
            }
        });
    }
}

/// Standard output, without the standard library's line buffer and its silence about a descriptor that is not
/// open for writing.
pub struct StandardOutput {
    handle: Handle,
    signals: Signals,
    /// The thread that guards against blocking starts only once a write could block, since it would slow a small run.
    is_unguarded: bool,
}

impl StandardOutput {
    pub fn new(signals: &Signals) -> io::Result<StandardOutput> {
        Ok(StandardOutput { handle: Handle::stdout()?, signals: signals.clone(), is_unguarded: true })
    }
}

impl Write for StandardOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (mut file, is_first) = (self.handle.as_file(), self.signals.writes.fetch_add(1, Relaxed) == 0);
        if self.is_unguarded && !(is_first && bytes.len() <= SMALL_OUTPUT && is_writable(file, 0)) {
            self.is_unguarded = false;
            self.signals.guard_against_blocking();
        }
        loop {
            match file.write(&bytes[..bytes.len().min(256 << 10)]) {
                // Another process may have made the descriptor non-blocking, as Node.js does.
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => is_writable(file, 50),
                written => return written,
            };
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
