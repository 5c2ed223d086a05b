//! Drawing the state. Whatever came from the input or the prompt goes through `harmless` on its way.

use std::time::Duration;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Borders, Paragraph};
use unicode_width::UnicodeWidthStr;

use super::evaluation::Diagnostic;
use super::explorer::{Explorer, Pane, TIME_LIMIT};
use super::sample::Extent;
use super::text::{json, wrapped, wrapped_program};
use crate::cli::console::harmless;
use crate::cli::summary::counted;

/// A run that is over sooner is never said to be running.
const NOTICEABLE: Duration = Duration::from_millis(150);
const PROMPT: &str = "> ";
/// An error can quote a whole message.
const LONGEST_DIAGNOSTIC: usize = 300;

const HELP: [(&str, &str); 14] = [
    ("Tab, Shift-Tab", "Complete a key or a builtin; again for the next one, or the one before"),
    ("Ctrl-R", "Replace the program with the one that the hint offers"),
    ("Ctrl-O", "The next mode: filter, transform, split, project"),
    ("Ctrl-T", "The next target, or none"),
    ("Ctrl-S", "All messages as one array, as with -s"),
    ("Ctrl-F", "Show the failed messages"),
    ("Ctrl-N", "Show the input"),
    ("Ctrl-P", "Indent the results, or put each on one line"),
    ("Up, Down, PgUp, PgDn", "Scroll; Shift-Left and Shift-Right scroll sideways"),
    ("Left, Right, Home, End", "Move the cursor, and so choose the step that is shown"),
    ("Ctrl-W, Ctrl-K, Ctrl-U", "Delete a word, the rest, or all; Ctrl-Y puts it back"),
    ("Enter", "Leave, and print the command"),
    ("Esc, Ctrl-C", "Leave, and print nothing"),
    ("F1, Ctrl-G", "Show this help"),
];

impl Explorer {
    pub fn draw(&mut self, frame: &mut Frame) {
        let (width, height) = (usize::from(frame.area().width), usize::from(frame.area().height));
        let is_marked = |position: usize| {
            let mut spans = self.diagnostics.iter().flat_map(|diagnostic| &diagnostic.spans);
            spans.any(|span| span.contains(&position) || span.start == position)
        };
        let style_at = |position| if is_marked(position) { Style::new().red().underlined() } else { Style::new() };
        let (program, (column, row)) =
            wrapped_program(self.prompt.value(), self.cursor(), width.saturating_sub(PROMPT.len()), style_at);
        let mut diagnostics = self.diagnostic_lines(width);
        diagnostics.truncate(if self.pane == Pane::Help { 0 } else { height / 3 });
        let program_rows = program.len().min(height / 4).max(1);
        let [header, prompt, completions, step, pane, trouble, keys] = Layout::vertical([
            Constraint::Length(1),
            Constraint::Length(program_rows as u16),
            Constraint::Length(1),
            Constraint::Length(if height < 12 { 0 } else { 3 }),
            Constraint::Fill(1),
            Constraint::Length(if diagnostics.is_empty() { 0 } else { diagnostics.len() as u16 + 1 }),
            Constraint::Length(1),
        ])
        .areas(frame.area());

        self.draw_header(frame, header);
        let [sign, prompt] =
            Layout::horizontal([Constraint::Length(PROMPT.len() as u16), Constraint::Fill(1)]).areas(prompt);
        let hidden_rows = (row + 1).saturating_sub(program_rows);
        frame.render_widget(PROMPT.bold(), sign);
        frame.render_widget(Paragraph::new(Vec::from_iter(program.into_iter().skip(hidden_rows))), prompt);
        frame.set_cursor_position((prompt.x + column as u16, prompt.y + (row - hidden_rows) as u16));
        frame.render_widget(self.completion_line(width), completions);
        self.draw_step(frame, step);
        self.draw_pane(frame, pane);
        frame.render_widget(Paragraph::new(diagnostics).block(section("")), trouble);
        frame.render_widget(self.key_line(width), keys);
        if !self.uses_color {
            frame.buffer_mut().content.iter_mut().for_each(|cell| cell.fg = Color::Reset);
        }
    }

    fn draw_header(&self, frame: &mut Frame, area: Rect) {
        let target = self.draft.target.map(|target| format!(" --target {}", target.name())).unwrap_or_default();
        let command =
            format!("jstage {}{target}{}", self.draft.mode.name(), if self.draft.slurps { " -s" } else { "" });
        let messages = counted((self.sample.count(), "message"));
        let extent = match self.sample.extent {
            Extent::Whole => messages.into(),
            Extent::Growing => format!("{messages} so far").yellow(),
            Extent::FirstMessages => format!("a sample, the first {messages}").yellow(),
            Extent::PartOfDocument => {
                format!("a sample, the first {:.1} MB", self.sample.text.len() as f64 / 1e6).yellow()
            }
        };
        let [left, right] =
            Layout::horizontal([Constraint::Length(command.len() as u16 + 2), Constraint::Fill(1)]).areas(area);
        frame.render_widget(command.bold(), left);
        // A line that is aligned to the right loses its start, which is the folder.
        frame.render_widget(
            Line::from_iter([format!("{}: ", harmless(&self.source_name)).into(), extent]).right_aligned(),
            right,
        );
    }

    fn completion_line(&self, width: usize) -> Line<'static> {
        let completions = &self.inspection.completions;
        let typed = self.prompt.value().get(completions.span.clone());
        if matches!(&completions.candidates[..], [only] if Some(only.as_str()) == typed) {
            return Line::default();
        }
        let shown = Vec::from_iter(completions.candidates.iter().map(|candidate| harmless(candidate)));
        let chosen = self.chosen.unwrap_or(0);
        let reaches_chosen =
            |first: &usize| shown[*first..=chosen].iter().map(|text| text.width() + 2).sum::<usize>() <= width;
        let first = (0..chosen).find(reaches_chosen).unwrap_or(chosen);
        let spans = shown.into_iter().enumerate().skip(first).flat_map(|(position, text)| {
            [Span::raw("  "), if Some(position) == self.chosen { text.cyan().reversed() } else { text.cyan() }]
        });
        spans.collect()
    }

    fn draw_step(&self, frame: &mut Frame, area: Rect) {
        let Some(step) = &self.inspection.step else { return frame.render_widget(section("Step"), area) };
        let row = |label: &'static str, value: &str| {
            Line::from_iter([label.dim()].into_iter().chain(json(value.as_bytes(), area.width.into())))
        };
        // The probes run on jstage's own engine.
        let rules = if self.draft.target.is_some() { ", by jq's rules" } else { "" };
        let title = format!("Step{rules}: {}", harmless(&Vec::from_iter(step.text.split_whitespace()).join(" ")));
        frame.render_widget(
            Paragraph::new(vec![row(" in  ", &step.input), row("out  ", &step.output)]).block(section(&title)),
            area,
        );
    }

    fn counts(&self) -> String {
        let totals = self.run.as_ref().map(|run| &run.totals);
        let counts = totals.map(|totals| {
            let (read, failed) = (totals.read + self.sample.fault_count, totals.failed + self.sample.fault_count);
            format!("{read} read, {} written, {} dropped, {failed} failed", totals.written, totals.dropped)
        });
        match counts {
            _ if self.evaluator.busy_for().is_some_and(|time| time > NOTICEABLE) => "running".into(),
            None => String::new(),
            Some(_) if self.is_refused => "of the last program that ran".into(),
            Some(counts) if self.is_out_of_time => format!("{counts}; stopped after {} s", TIME_LIMIT.as_secs()),
            Some(counts) => counts,
        }
    }

    fn draw_pane(&mut self, frame: &mut Frame, area: Rect) {
        let columns = self.left + usize::from(area.width);
        let (sample, run) = (&self.sample, self.run.as_ref());
        let message = |position: usize| sample.message(position).map(|(line, _)| json(line, columns));
        let mut written = Vec::new();
        let (title, count) = match self.pane {
            Pane::Results => ("Results", run.map_or(0, |run| run.output.count() + usize::from(run.is_output_cut))),
            Pane::Input => ("Input", sample.count()),
            Pane::Failures => {
                written.extend(sample.faults.iter().map(|(fault, _)| Line::from(shortened(fault).red())));
                for (title, position) in run.iter().flat_map(|run| &run.failures) {
                    written.extend([Line::from(shortened(title).red())].into_iter().chain(position.and_then(message)));
                }
                ("Failed messages", written.len())
            }
            Pane::Help => {
                written
                    .extend(HELP.map(|(keys, effect)| Line::from_iter([format!("{keys:24}").bold(), effect.into()])));
                ("Keys", written.len())
            }
        };
        let page = usize::from(area.height.saturating_sub(1));
        let top = self.top.min(count.saturating_sub(page));
        let line = |position: usize| match (self.pane, run) {
            (Pane::Results, Some(run)) if position < run.output.count() => json(run.output.get(position), columns),
            (Pane::Results, _) => "(the rest is counted, but not shown)".dim().into(),
            (Pane::Input, _) => message(position).unwrap_or_default(),
            _ => written[position].clone(),
        };
        let lines = Vec::from_iter((top..count.min(top + page)).map(line));
        let title = match &self.assumed_end {
            Some(end) if self.pane == Pane::Results => format!("{title}, if it ends with {end}"),
            _ => title.into(),
        };
        let title = if top > 0 { format!("{title}, from line {}", top + 1) } else { title };
        let counts = Some(self.counts()).filter(|counts| !counts.is_empty()).map(|counts| format!(" {counts} "));
        let block = section(&title).title(Line::from(counts.unwrap_or_default()).not_dim().right_aligned());
        let style = if self.is_refused && self.pane == Pane::Results { Style::new().dim() } else { Style::new() };
        let left = u16::try_from(self.left).unwrap_or(u16::MAX / 2).min(u16::MAX / 2);
        frame.render_widget(Paragraph::new(lines).style(style).scroll((0, left)).block(block), area);
        (self.top, self.page) = (top, page);
    }

    fn diagnostic_lines(&self, width: usize) -> Vec<Line<'static>> {
        let fault = self.sample.faults.first().map(|(text, _)| Diagnostic {
            help: self.sample.faults.iter().find_map(|(_, hint)| *hint).into_iter().map(String::from).collect(),
            ..Diagnostic::error(text.clone())
        });
        let labelled = |label: Span<'static>, text: &str| {
            let rows = wrapped(&shortened(text), width.saturating_sub(label.width())).into_iter();
            let labels = [label.clone()].into_iter().chain(std::iter::repeat(" ".repeat(label.width()).into()));
            Vec::from_iter(labels.zip(rows).map(|(label, row)| Line::from_iter([label, row.into()])))
        };
        let lines = |diagnostic: &Diagnostic| {
            let label = if diagnostic.is_error { "error: ".red() } else { "warning: ".yellow() };
            let help = diagnostic.help.iter().flat_map(|help| labelled(" help: ".cyan().bold(), help));
            Vec::from_iter(labelled(label.bold(), &diagnostic.text).into_iter().chain(help))
        };
        self.diagnostics.iter().chain(&fault).flat_map(lines).collect()
    }

    /// As many as fit, the most needed first.
    fn key_line(&self, width: usize) -> Line<'static> {
        let correction = self.correction().map(|_| ("^R", "take hint"));
        let leaving =
            [("F1", "help"), ("Enter", "print"), ("Esc", if self.pane == Pane::Results { "quit" } else { "back" })];
        let others = [
            ("Tab", "complete"),
            ("^O", "mode"),
            ("^T", "target"),
            ("^F", "failed"),
            ("^N", "input"),
            ("^S", "slurp"),
            ("^P", "indent"),
        ];
        let mut line = Line::default();
        for (key, effect) in leaving.into_iter().chain(correction).chain(others) {
            if line.width() + key.len() + 1 + effect.len() <= width {
                line.extend([key.bold(), format!(" {effect}  ").dim()]);
            }
        }
        line
    }
}

fn section(title: &str) -> Block<'static> {
    let title = if title.is_empty() { String::new() } else { format!("{title} ") };
    Block::new().borders(Borders::TOP).border_style(Style::new().dim()).title(title.bold().not_dim())
}

fn shortened(text: &str) -> String {
    let end = text.floor_char_boundary(LONGEST_DIAGNOSTIC);
    harmless(&text[..end]) + if end < text.len() { "..." } else { "" }
}
