//! The real terminal, which is put back as it was however the prompt ends.
//!
//! The screen is on standard error, so that the command can be captured from standard output. Keys come from the
//! terminal itself when the data is piped in.

use std::io::{self, BufWriter};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Result};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, DisableBracketedPaste, EnableBracketedPaste};
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute, style};
use signal_hook::consts::TERM_SIGNALS;

use super::background;
use super::explorer::{Ending, Event, Explorer};

/// How often the loop wakes without an event, to notice a signal or a run that is taking long.
const TICK: Duration = Duration::from_millis(100);

pub fn run(explorer: &mut Explorer) -> Result<Ending> {
    let received = Arc::new(AtomicUsize::new(0));
    #[cfg(unix)]
    let signals = TERM_SIGNALS.iter().chain(&[signal_hook::consts::SIGHUP]);
    #[cfg(not(unix))]
    let signals = TERM_SIGNALS.iter();
    for &signal in signals {
        signal_hook::flag::register_usize(signal, received.clone(), signal as usize)?;
    }
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        restore();
        report(panic);
    }));
    let ending = converse(explorer, || received.load(Relaxed) != 0);
    restore();
    if let signal @ 1.. = received.load(Relaxed) {
        signal_hook::low_level::emulate_default_handler(signal as i32)?;
    }
    ending.context("cannot use the terminal")
}

fn converse(explorer: &mut Explorer, is_signalled: impl Fn() -> bool) -> io::Result<Ending> {
    terminal::enable_raw_mode()?;
    // Pasted line breaks must not count as Enter.
    execute!(io::stderr(), EnterAlternateScreen, EnableBracketedPaste)?;
    // `--color` has decided already, NO_COLOR included.
    style::force_color_output(true);
    // `Terminal`'s drop shows the cursor, and prints a complaint if that fails. Once the terminal has gone, printing
    // panics. So it is never dropped, and `restore` shows the cursor.
    let mut screen = std::mem::ManuallyDrop::new(Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(
        1 << 16,
        io::stderr(),
    )))?);
    let events = explorer.sender();
    background::spawn(move || {
        while event::read().is_ok_and(|event| events.send(Event::Terminal(event)).is_ok()) {}
        let _ = events.send(Event::Closed);
    })?;
    let mut has_changed = true;
    while !is_signalled() {
        if has_changed || explorer.evaluator.busy_for().is_some() {
            screen.draw(|frame| explorer.draw(frame))?;
        }
        has_changed = explorer.advance(TICK);
        if let Some(ending) = explorer.take_ending() {
            return Ok(ending);
        }
    }
    Ok(Ending::Abandoned)
}

fn restore() {
    let _ = execute!(io::stderr(), DisableBracketedPaste, LeaveAlternateScreen, cursor::Show);
    let _ = terminal::disable_raw_mode();
}
