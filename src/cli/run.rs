//! Running a job against the real streams, and the status that it earns.

use std::io::IsTerminal;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::console::Console;
use super::hints::Hints;
use super::job::Job;
use super::report::{Report, hint_lines};
use super::signals::{Signals, StandardOutput};
use super::status::Status;
use super::summary;
use crate::definition::Finding;
use crate::program::Segment;
use crate::stage::Mode;
use crate::stream::{self, Destination, Editing, Input, Totals};

/// A file of less than this is one chunk in every format, so it is read whole before anything is written.
const SMALL_FILE: u64 = 32 << 10;

pub fn run(
    Job { pipeline, inputs, mut settings, options, display, gates_on_result, shows_stats, invocation }: Job,
) -> Result<Status> {
    let console = Console::standard(display.color);
    // A script that was written for jq may take anything on standard error for a failure, or for data.
    let gives_advice = !invocation.is_jq() || console.is_terminal;
    if gives_advice || pipeline.findings.worst().is_some() {
        pipeline.findings.iter().for_each(|finding| console.finding(finding));
    }
    if let Some(severity) = pipeline.findings.worst() {
        if let Some(output) = pipeline.refusal_output().filter(|_| settings.encoding.is_some()) {
            super::print(format!("{output}\n").as_bytes())?;
        }
        return Ok(severity.into());
    }
    // jq lets a script append to a file that it has read to the end before it writes.
    let is_read_first =
        invocation.is_jq() && inputs.len() == 1 && total_size(&inputs).is_some_and(|size| size < SMALL_FILE);
    if settings.encoding.is_some() && (!settings.null_input || pipeline.reads_inputs()) && !is_read_first {
        super::overwrite::ensure_standard_output_is_no_input(&inputs)?;
    }
    let signals = Signals::watch(&settings.cancelled, &inputs)?;
    let (pipeline, started) = (Arc::new(pipeline), Instant::now());
    let hints = Arc::new(Hints::new(pipeline.clone(), options));
    let quotes_data = !display.redact && (console.is_terminal || settings.trace);
    let mut report = Report::new(console, pipeline.clone(), hints.clone(), display.redact, quotes_data);
    if console.is_terminal && !settings.trace && (settings.encoding.is_none() || !std::io::stdout().is_terminal()) {
        report.show_progress(total_size(&inputs));
    }
    let wants_all = settings.reports_dropped;
    let is_filter = pipeline.stages.last().is_some_and(|stage| stage.mode == Mode::Filter);
    // `-e` on a filter is decided by the first result.
    settings.outlasts_output = wants_all || (gates_on_result && !is_filter);
    let transforms_files = matches!(settings.editing, Some(Editing { destination: Destination::Files { .. }, .. }))
        && pipeline.stages.iter().all(|stage| stage.mode == Mode::Transform);
    let output = Box::new(StandardOutput::new(&signals)?);
    let totals = stream::run(pipeline.clone(), inputs, settings, output, Box::new(report));

    let compared_in_vain = Vec::from_iter(pipeline.stages.iter().flat_map(|stage| stage.watch.compared_in_vain()));
    for path in &compared_in_vain {
        let text = format!("the gate compares {}, which no message has", Segment::join(path));
        console.finding(
            &Finding::invalid(text)
                .with_help("if it may be absent, give it a default, as in `(.count // 0) <= 5`".to_owned()),
        );
    }
    if gives_advice {
        hints.at_end(&totals).iter().for_each(|hint| console.warning(hint_lines(hint, &pipeline, display.redact)));
    }
    let is_interrupted = signals.received().is_some();
    if transforms_files && totals.read == 0 && !totals.had_trouble && !is_interrupted {
        console.finding(&Finding::note(
            "the input holds no message, so nothing was edited; an empty file can start as `{}`",
        ));
    }
    if shows_stats {
        console.print(&summary::statistics(&pipeline.stages, &totals, started.elapsed()));
    }
    let is_incomplete = wants_all && (totals.dropped > 0 || totals.read == 0);
    if (gives_advice && (totals.failed > 0 || is_interrupted)) || shows_stats || is_incomplete {
        console.print(&summary::totals(&totals, is_interrupted));
    }
    signals.obey();
    let is_result_false = totals.last_is_truthy.is_none_or(|is_truthy| !is_truthy && !is_filter);
    let is_gate_failed = is_incomplete
        || totals.has_diff
        || !compared_in_vain.is_empty()
        || (gates_on_result && totals.halt_status.is_none() && is_result_false);
    Ok(match status(&totals, is_gate_failed) {
        Status::GateFailed if invocation.is_jq() && totals.last_is_truthy.is_none() => Status::NoResult,
        Status::Halted(status) if invocation.is_jq() && status < 0 => {
            if gates_on_result {
                Status::Halted(status.wrapping_abs())
            } else {
                Status::Success
            }
        }
        status => status,
    })
}

pub fn status(totals: &Totals, is_gate_failed: bool) -> Status {
    match totals.halt_status {
        Some(status) if status != 0 => Status::Halted(status),
        _ if totals.had_trouble => Status::Usage,
        _ if totals.failed > 0 => Status::MessageFailed,
        _ if is_gate_failed => Status::GateFailed,
        _ => Status::Success,
    }
}

pub fn total_size(inputs: &[Input]) -> Option<u64> {
    let size = |input: &Input| match input {
        Input::File(path) => path.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len()),
        _ => None,
    };
    inputs.iter().map(size).sum()
}
