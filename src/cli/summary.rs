//! The last lines of a run: totals and `--stats`.

use std::time::Duration;

use super::console::harmless;
use crate::stage::Stage;
use crate::stream::{Strategy, Totals};

pub fn counted((count, noun): (usize, &str)) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn totals(
    Totals { read, written, dropped, failed, skipped, passed, is_cut_short, .. }: &Totals,
    is_interrupted: bool,
) -> String {
    let ending = if is_interrupted {
        "; interrupted"
    } else if *is_cut_short {
        "; stopped early"
    } else {
        ""
    };
    let unparsed = [(skipped, "skipped"), (passed, "passed on")].into_iter().filter(|(count, _)| **count > 0);
    let unparsed = String::from_iter(unparsed.map(|(count, fate)| format!(", {count} {fate}")));
    format!("jstage: {read} read, {written} written, {dropped} dropped, {failed} failed{unparsed}{ending}\n")
}

pub fn statistics(stages: &[Stage], totals: &Totals, elapsed: Duration) -> String {
    let width = stages.iter().map(|stage| harmless(&stage.name).chars().count()).fold("stage".len(), usize::max);
    let row = |name: &str, [first, second, third, fourth]: [String; 4]| {
        format!("{name:width$} {first:>12} {second:>12} {third:>12} {fourth:>12}\n")
    };
    let mut table = row("stage", ["read", "written", "dropped", "failed"].map(String::from));
    for (stage, counts) in stages.iter().zip(&totals.stages) {
        table += &row(
            &harmless(&stage.name),
            [counts.received, counts.passed, counts.dropped, counts.failed].map(|count| count.to_string()),
        );
    }
    let (megabytes, seconds) = (totals.bytes as f64 / 1e6, elapsed.as_secs_f64().max(1e-6));
    let strategy = match totals.strategy {
        Strategy::Messages => "each message whole, on all cores",
        Strategy::Streamed => "streamed on all cores, a few elements at a time",
        Strategy::Folded => "folded on all cores",
        Strategy::Pruned => "pruned: parsed on all cores, keeping only what is read, and run on one",
        Strategy::Whole => "whole: parsed on all cores, keeping everything, and run on one",
    };
    table
        + &format!("ran: {strategy}\n")
        + &format!(
            "{megabytes:.1} MB in {seconds:.3} s: {:.1} MB/s, {:.0} messages/s\n",
            megabytes / seconds,
            totals.read as f64 / seconds
        )
}
