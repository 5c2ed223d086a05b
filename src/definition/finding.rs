//! What is wrong with a definition. All findings are gathered, so that one run of `check` shows them all.

use std::fmt;

use crate::program::syntax::{Problem, Span};
use crate::value::fault::line_and_column;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Something that is not checked or not run. It stops nothing.
    Note,
    /// A program is refused.
    Refused,
    /// The definition, a schema or the command line is invalid.
    Invalid,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    pub file: String,
    pub line: usize,
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}", self.file, self.line)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub severity: Severity,
    pub message: String,
    pub help: Option<String>,
    pub location: Option<Location>,
    pub stage: Option<String>,
    /// A program, and the parts of it to underline.
    pub snippet: Option<Box<(String, Vec<Span>)>>,
}

impl Finding {
    pub fn invalid(message: impl Into<String>) -> Finding {
        Finding {
            severity: Severity::Invalid,
            message: message.into(),
            help: None,
            location: None,
            stage: None,
            snippet: None,
        }
    }

    pub fn note(message: impl Into<String>) -> Finding {
        Finding { severity: Severity::Note, ..Finding::invalid(message) }
    }

    /// `text` is the program that `problem` was found in, unless that was in a module.
    pub fn refused(problem: Problem, text: &str) -> Finding {
        let Problem { message, spans, help, module } = problem;
        let (file, text) = module.map_or((None, text.into()), |module| (Some(module.0), module.1));
        let location = file.map(|file| Location { file, line: lines_before(&text, &spans) + 1 });
        Finding {
            severity: Severity::Refused,
            help,
            location,
            snippet: Some(Box::new((text, spans))),
            ..Finding::invalid(message)
        }
    }

    /// Gives it a location, unless it has one.
    pub fn at(self, location: impl Into<Option<Location>>) -> Finding {
        Finding { location: self.location.or(location.into()), ..self }
    }

    /// Moves a finding in a program down to its own line, where the file holds the program line for line.
    pub fn at_line_of_program(self, start: Option<Location>) -> Finding {
        let lines = self.snippet.as_deref().map_or(0, |(text, spans)| lines_before(text, spans));
        self.at(start.map(|start| Location { line: start.line + lines, ..start }))
    }

    pub fn in_stage(self, name: &str) -> Finding {
        Finding { stage: Some(name.into()), ..self }
    }

    pub fn with_help(self, help: impl Into<Option<String>>) -> Finding {
        Finding { help: help.into(), ..self }
    }
}

fn lines_before(text: &str, spans: &[Span]) -> usize {
    line_and_column(text.as_bytes(), spans.first().map_or(0, |span| span.start)).0 - 1
}

#[derive(Default)]
pub struct Findings(Vec<Finding>);

impl Findings {
    pub fn push(&mut self, finding: Finding) {
        if !self.0.contains(&finding) {
            self.0.push(finding);
        }
    }

    /// The value, or else nothing and one more finding.
    pub fn take<T>(&mut self, result: Result<T, Finding>) -> Option<T> {
        result.map_err(|finding| self.push(finding)).ok()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Finding> {
        self.0.iter()
    }

    /// The worst, if it stops the definition from running.
    pub fn worst(&self) -> Option<Severity> {
        self.iter().map(|finding| finding.severity).max().filter(|&severity| severity > Severity::Note)
    }
}

impl Extend<Finding> for Findings {
    fn extend<I: IntoIterator<Item = Finding>>(&mut self, findings: I) {
        findings.into_iter().for_each(|finding| self.push(finding));
    }
}
