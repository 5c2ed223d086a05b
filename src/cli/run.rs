//! Running a job against the real streams, and the status that it earns.

use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use anyhow::Result;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::console::Console;
use super::hints::Hints;
use super::job::Job;
use super::report::Report;
use super::status::Status;
use super::summary;
use crate::stage::Mode;
use crate::stream::{self, Input, Totals};

pub fn run(Job { pipeline, inputs, settings, options, display, gates_on_result, shows_stats }: Job) -> Result<Status> {
    let console = Console::standard(display.color);
    pipeline.findings.iter().for_each(|finding| console.finding(finding));
    if let Some(severity) = pipeline.findings.worst() {
        if let Some(output) = pipeline.refusal_output().filter(|_| settings.encoding.is_some()) {
            super::print(format!("{output}\n").as_bytes())?;
        }
        return Ok(severity.into());
    }
    if settings.encoding.is_some() && !settings.null_input {
        super::overwrite::ensure_standard_output_is_no_input(&inputs)?;
    }
    let signal = watch_signals(&settings.cancelled)?;
    let (pipeline, started) = (Arc::new(pipeline), Instant::now());
    let hints = Arc::new(Hints::new(pipeline.clone(), options));
    let quotes_data = !display.redact && (console.is_terminal || settings.trace);
    let mut report = Report::new(console, pipeline.clone(), hints.clone(), display.redact, quotes_data);
    if console.is_terminal && !settings.trace && (settings.encoding.is_none() || !std::io::stdout().is_terminal()) {
        report.show_progress(total_size(&inputs));
    }
    let wants_all = settings.reports_dropped;
    let totals = stream::run(&pipeline.stages, inputs, settings, Box::new(std::io::stdout()), Box::new(report));

    hints.at_end(&totals).iter().for_each(|hint| console.hint(hint));
    let signal = Some(signal.load(Relaxed)).filter(|&signal| signal != 0);
    if shows_stats {
        console.print(&summary::statistics(&pipeline.stages, &totals, started.elapsed()));
    }
    if totals.failed > 0 || signal.is_some() || shows_stats || (wants_all && (totals.dropped > 0 || totals.read == 0)) {
        console.print(&summary::totals(&totals, signal.is_some()));
    }
    let is_filter = pipeline.stages.last().is_some_and(|stage| stage.mode == Mode::Filter);
    let is_gate_failed = (wants_all && (totals.read == 0 || totals.dropped > 0))
        || (gates_on_result
            && totals.halt_status.is_none()
            && (totals.written == 0 || !(is_filter || totals.last_is_truthy)));
    Ok(signal.map_or_else(|| status(&totals, is_gate_failed), Status::Signalled))
}

fn status(totals: &Totals, is_gate_failed: bool) -> Status {
    match totals.halt_status {
        Some(status) if status != 0 => Status::Halted(status),
        _ if totals.had_trouble => Status::Usage,
        _ if totals.failed > 0 => Status::MessageFailed,
        _ if is_gate_failed => Status::GateFailed,
        _ => Status::Success,
    }
}

/// The first signal ends the run in good order, and is returned. A second ends the process at once.
fn watch_signals(cancelled: &Arc<AtomicBool>) -> Result<Arc<AtomicUsize>> {
    let (received, was_signalled) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicBool::new(false)));
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(signal, 128 + signal, was_signalled.clone())?;
        flag::register(signal, was_signalled.clone())?;
        flag::register_usize(signal, received.clone(), signal as usize)?;
        flag::register(signal, cancelled.clone())?;
    }
    Ok(received)
}

fn total_size(inputs: &[Input]) -> Option<u64> {
    let size = |input: &Input| match input {
        Input::File(path) => path.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len()),
        _ => None,
    };
    inputs.iter().map(size).sum()
}
