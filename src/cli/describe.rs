//! `jstage describe`: what is in the data, as a table, as rows in any format, or as a schema.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::{Args, ValueHint};
use unicode_width::UnicodeWidthStr;

use super::arguments::DisplayOptions;
use super::console::{Console, harmless, uses_color};
use super::help;
use super::hints::Hints;
use super::input_options::InputOptions;
use super::parsers::output_format;
use super::report::Report;
use super::run;
use super::signals::{Signals, StandardOutput};
use super::status::Status;
use crate::definition::Pipeline;
use crate::describe::{Row, Shape};
use crate::format::{self, Encoding, Format};
use crate::stream::{self, Input, Settings, Totals};
use crate::value::print::Style;
use crate::value::{Kind, Value};

/// The most strings that one row names.
const SHOWN_STRINGS: usize = 5;
/// A longer path or list of types moves the rest of its own row, not the whole column.
const WIDEST_COLUMN: usize = 48;

#[derive(Args)]
#[command(mut_args(help::in_commands))]
pub struct DescribeArguments {
    /// Files to read; none, or -, means standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<OsString>,
    /// Write {path, present, types, min, max} for each path in this format [default: table]
    #[arg(long, value_name = "FORMAT", help_heading = "Output", value_parser = output_format())]
    to: Option<&'static dyn Format>,
    /// Write a JSON Schema that the input fits
    #[arg(long, help_heading = "Output")]
    json_schema: bool,
    /// Show common values in the table, even if it does not go to a terminal
    #[arg(long, conflicts_with_all = ["to", "json_schema"], help_heading = "Output")]
    values: bool,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    display: DisplayOptions,
}

pub fn describe(
    DescribeArguments { files, to, json_schema, values, input, display }: DescribeArguments,
) -> Result<Status> {
    let format = to.unwrap_or(if json_schema { format::JSON } else { format::TABLE });
    let is_table = format == format::TABLE && !json_schema;
    // The table is laid out here, so the options of `--to table` do not reach it.
    ensure!(!is_table || input.formats.columns.is_empty(), "with describe, --columns goes with --to csv or tsv");
    let (inputs, settings) = input.resolve(&files, if is_table { format::JSON } else { format })?;
    super::overwrite::ensure_standard_output_is_no_input(&inputs)?;
    let (console, is_terminal) = (Console::standard(display.color), std::io::stdout().is_terminal());
    let signals = Signals::watch(&settings.cancelled, &inputs)?;
    let no_stages = Arc::new(Pipeline::default());
    let report = || {
        let hints = Arc::new(Hints::new(no_stages.clone(), Default::default()));
        Box::new(Report::new(console, no_stages.clone(), hints, display.redact, console.is_terminal && !display.redact))
    };
    let mut reading_report = report();
    if console.is_terminal {
        reading_report.show_progress(run::total_size(&inputs));
    }
    let shows_values = is_table && (values || is_terminal) && !display.redact;
    let options = settings.reading.options;
    let (shape, totals) = crate::describe::describe(inputs, settings, reading_report, shows_values);

    let mut status = run::status(&totals, false);
    if is_table {
        let width = terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| usize::from(width.0));
        super::print(table(&shape.rows(), !display.redact, shows_values, width).as_bytes())?;
    } else {
        let results = match json_schema {
            true => vec![shape.json_schema()],
            false => shape.rows().iter().map(|row| row.to_value(!display.redact)).collect(),
        };
        // A run with no stages writes them as it would any results.
        let bytes = String::from_iter(results.iter().map(|result| format!("{result}\n"))).into_bytes();
        let style = Style { pretty: json_schema, color: uses_color(display.color, || is_terminal), ..Style::default() };
        let encoding = Some(Encoding { format, style, options, ..Encoding::default() });
        let written = stream::run(
            no_stages.clone(),
            vec![Input::Memory { name: "<description>".into(), bytes }],
            Settings { encoding, stops_on_error: true, ..Settings::default() },
            Box::new(StandardOutput::new(&signals)?),
            report(),
        );
        status = status.max(run::status(&written, false));
    }
    let is_interrupted = signals.received().is_some();
    if totals.failed > 0 || totals.skipped > 0 || is_interrupted {
        let ending = if is_interrupted { "; interrupted" } else { "" };
        let (described, Totals { failed, skipped, .. }) = (shape.present(), totals);
        console.print(&format!("jstage: {described} described, {failed} failed, {skipped} skipped{ending}\n"));
    }
    signals.obey();
    Ok(status)
}

/// It is 0% or 100% only when that is exact, since the one odd message is what is being looked for.
fn share(part: u64, whole: u64) -> String {
    match (100.0 * part as f64 / whole as f64).round() {
        0.0 if part > 0 => "<1%".into(),
        100.0 if part < whole => ">99%".into(),
        percent => format!("{percent}%"),
    }
}

fn types(shape: &Shape) -> String {
    match &shape.kinds()[..] {
        [(only, _)] => only.name().into(),
        several => {
            let with_share =
                |(kind, count): &(Kind, u64)| format!("{} {}", kind.name(), share(*count, shape.present()));
            Vec::from_iter(several.iter().map(with_share)).join(", ")
        }
    }
}

fn range(shape: &Shape) -> Option<String> {
    shape
        .range()
        .map(|(least, greatest)| if least == greatest { least.to_string() } else { format!("{least} to {greatest}") })
}

fn common_values(shape: &Shape) -> Vec<String> {
    let with_share = |text: &str, count: u64| match shape.present() {
        1 => text.into(),
        present => format!("{text} {}", share(count, present)),
    };
    let truths = [("true", shape.trues), ("false", shape.count(Kind::Bool) - shape.trues)];
    let mut values =
        Vec::from_iter(truths.iter().filter(|(_, count)| *count > 0).map(|(text, count)| with_share(text, *count)));
    let strings = shape.strings.most_frequent_first();
    let is_exact = strings.iter().map(|string| string.count).sum::<u64>() == shape.count(Kind::String);
    for string in strings.iter().take(SHOWN_STRINGS) {
        let text = harmless(&Value::from(&*string.start).to_string()) + if string.is_cut { "..." } else { "" };
        values.push(if is_exact && !string.is_cut { with_share(&text, string.count) } else { text });
    }
    values.extend((!is_exact || strings.len() > SHOWN_STRINGS).then(|| "...".into()));
    values
}

/// Values are cut at `width`. Paths are never cut, since they are there to be copied.
fn table(rows: &[Row], shows_range: bool, shows_values: bool, width: Option<usize>) -> String {
    let cells = |Row { path, shape, objects }: &Row| {
        let present = objects.map(|objects| share(shape.present(), objects)).unwrap_or_default();
        let common = if shows_values { common_values(shape) } else { Vec::new() };
        let values = Vec::from_iter(range(shape).filter(|_| shows_range).into_iter().chain(common));
        ([harmless(path), shape.present().to_string(), present, types(shape)], values)
    };
    let header =
        (["path", "count", "present", "types"].map(String::from), Vec::from_iter(shows_range.then(|| "values".into())));
    let lines = Vec::from_iter([header].into_iter().chain(rows.iter().map(cells)));
    let widest = |column: usize| {
        lines.iter().map(|(cells, _)| cells[column].width()).filter(|&width| width <= WIDEST_COLUMN).max().unwrap_or(0)
    };
    let widths = [0, 1, 2, 3].map(widest);
    let line = |([path, count, present, types], values): &([String; 4], Vec<String>)| {
        let gap = " ".repeat(widths[0].saturating_sub(path.width()));
        let mut line =
            format!("{path}{gap}  {count:>0$}  {present:>1$}  {types:2$}  ", widths[1], widths[2], widths[3]);
        let (values, room) = (values.join(", "), width.map_or(usize::MAX, |width| width.saturating_sub(line.width())));
        if values.width() <= room {
            line += &values;
        } else if let Some(room) = room.checked_sub("...".len()) {
            let ends = values.char_indices().map(|(end, _)| end).take_while(|&end| values[..end].width() <= room);
            line = line + &values[..ends.last().unwrap_or(0)] + "...";
        }
        format!("{}\n", line.trim_end())
    };
    lines.iter().map(line).collect()
}
