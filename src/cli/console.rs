//! Writing diagnostics to standard error. Whatever came from a user is made harmless to a terminal first.

use std::io::{IsTerminal, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use clap::ColorChoice;

use super::hints::reworded;
use crate::definition::{Finding, Severity};
use crate::format::table::is_dangerous;
use crate::program::syntax::Span;

/// An error's text can hold a whole message.
const LONGEST_TITLE: usize = 2000;

pub fn uses_color(choice: ColorChoice, is_terminal: impl FnOnce() -> bool) -> bool {
    let is_unwanted = || std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    choice == ColorChoice::Always || (choice == ColorChoice::Auto && is_terminal() && !is_unwanted())
}

/// One line, with control characters and changes of direction spelt out.
pub fn harmless(text: &str) -> String {
    let spell = |character: char| {
        if is_dangerous(character) { character.escape_default().to_string() } else { character.into() }
    };
    text.chars().map(spell).collect()
}

/// The same for text of several lines.
pub fn harmless_lines(text: &str) -> String {
    Vec::from_iter(text.split('\n').map(|line| Vec::from_iter(line.split('\t').map(harmless)).join("\t"))).join("\n")
}

#[derive(Clone, Copy)]
pub struct Console {
    pub is_terminal: bool,
    uses_color: bool,
}

/// A diagnostic before it is laid out.
pub struct Diagnostic<'a> {
    pub level: Level<'a>,
    pub title: String,
    /// Text, the parts of it to underline, and the number of its first line.
    pub snippet: Option<(&'a str, Vec<Span>, usize)>,
    pub footers: Vec<(Level<'a>, String)>,
}

impl Console {
    pub const PLAIN: Console = Console { is_terminal: false, uses_color: false };

    pub fn standard(color: ColorChoice) -> Console {
        let is_terminal = std::io::stderr().is_terminal();
        Console { is_terminal, uses_color: uses_color(color, || is_terminal) }
    }

    /// If standard error is closed there is nowhere to say so.
    pub fn print(&self, text: &str) {
        let _ = std::io::stderr().write_all(text.as_bytes());
    }

    pub fn finding(&self, finding: &Finding) {
        self.print(&self.render_finding(finding));
    }

    /// The first line is the warning, and the others say what to do.
    pub fn warning(&self, lines: Vec<String>) {
        let mut lines = lines.into_iter();
        let (title, footers) = (lines.next().unwrap_or_default(), lines.map(|help| (Level::HELP, help)).collect());
        self.print(&self.render(Diagnostic { level: Level::WARNING, title, snippet: None, footers }));
    }

    pub fn render_finding(&self, finding: &Finding) -> String {
        let Some(Finding { severity, message, help, location, stage, snippet }) = &reworded(finding) else {
            return String::new();
        };
        let place = location
            .iter()
            .map(|location| format!("{location}: "))
            .chain(stage.iter().map(|stage| format!("stage `{stage}`: ")));
        self.render(Diagnostic {
            level: if *severity == Severity::Note { Level::NOTE } else { Level::ERROR },
            title: String::from_iter(place) + message,
            snippet: snippet.as_deref().map(|(text, spans)| (text.as_str(), spans.clone(), 1)),
            footers: help.iter().map(|help| (Level::HELP, help.clone())).collect(),
        })
    }

    pub fn render(&self, Diagnostic { level, title, snippet, footers }: Diagnostic) -> String {
        let cut = title.floor_char_boundary(LONGEST_TITLE);
        let title = harmless(&title[..cut]) + if cut < title.len() { "..." } else { "" };
        let mut group = Group::with_title(level.primary_title(title));
        if let Some((text, spans, first_line)) = snippet {
            // The spans count bytes, so what is replaced must keep its length.
            let blank = |character: char| {
                if is_dangerous(character) && !character.is_ascii_whitespace() {
                    "?".repeat(character.len_utf8())
                } else {
                    character.into()
                }
            };
            let shown = String::from_iter(text.chars().map(blank));
            let clamp =
                |span: &Span| shown.floor_char_boundary(span.start)..shown.ceil_char_boundary(span.end.max(span.start));
            let annotations = Vec::from_iter(spans.iter().map(|span| AnnotationKind::Primary.span(clamp(span))));
            group = group.element(Snippet::source(shown).line_start(first_line).fold(true).annotations(annotations));
        }
        group = group.elements(footers.into_iter().map(|(level, text)| level.message(harmless_lines(&text))));
        if self.uses_color { Renderer::styled() } else { Renderer::plain() }.render(&[group]) + "\n"
    }
}
