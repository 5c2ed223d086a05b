//! One case. Its keys become a command line, so it runs exactly as that command would.

use std::path::PathBuf;

use super::capture::{outcome, read_messages};
use super::command_line::{FILE_OPTIONS, OPTIONS, command_line};
use super::difference;
use super::keys::{COMMANDS, Keys};
use crate::cli::job::Job;
use crate::cli::words;
use crate::definition::{Finding, Findings, Node};
use crate::format;
use crate::stream::{Input, InputFormat};
use crate::value::{Kind, Value};

const OWN_KEYS: [&str; 7] = ["name", "input", "input_file", "expect", "expect_file", "fails", "tolerance"];

pub struct Case<'a> {
    pub name: String,
    /// Where it is written.
    pub node: Node<'a>,
    /// Every file that it reads.
    pub files: Vec<PathBuf>,
    /// Its position in the suite, if it has an `expect` for `--update` to rewrite.
    pub updatable_at: Option<usize>,
    job: Job,
    expected: Option<Vec<Value>>,
    /// A piece of the error that it must fail with.
    fails: Option<String>,
    /// How far a number may be from the one expected.
    tolerance: f64,
}

impl<'a> Case<'a> {
    /// Reports the keys that no case has.
    pub fn knows_keys(node: &Node, findings: &mut Findings) -> bool {
        node.allow_only(&[&COMMANDS[..], &OWN_KEYS, &OPTIONS, &FILE_OPTIONS].concat(), findings)
    }

    pub fn read(keys: &Keys<'a>, findings: &mut Findings) -> Option<Case<'a>> {
        Case::knows_keys(&keys.case, findings).then(|| findings.take(Case::new(keys))).flatten()
    }

    fn new(keys: &Keys<'a>) -> Result<Case<'a>, Finding> {
        let node = &keys.case;
        node.expect(Kind::Object)?;
        let mut files = Vec::new();
        let command = words::parse(&command_line(keys, &mut files)?);
        let command = command.map_err(|error| {
            node.invalid(error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: "))
        })?;
        let mut job = Job::new(command).map_err(|error| node.invalid(format!("{error:#}")))?;

        let input_file = file(keys.holder("input"), "input", &mut files)?;
        let memory = |text: String| Input::Memory { name: "input".into(), bytes: text.into() };
        job.inputs = vec![match (input_file, keys.get("input")) {
            (Some(path), _) => Input::File(path),
            (_, Some(text)) if text.value.kind() == Kind::String => memory(text.text()?),
            (_, Some(messages)) => {
                job.settings.from = InputFormat::Format(format::JSON);
                memory(messages.list()?.iter().map(|message| format!("{}\n", message.value)).collect())
            }
            _ if job.settings.null_input || keys.get("fails").is_some() => memory(String::new()),
            _ => return Err(node.invalid("the case has no `input` or `input_file`")),
        }];
        let expected = match (file(keys.holder("expect"), "expect", &mut files)?, keys.get("expect")) {
            (Some(path), _) => Some(read_messages(path).map_err(|cause| node.invalid(cause))?),
            (_, Some(expected)) => Some(expected.list()?.into_iter().map(|result| result.value).collect()),
            _ => None,
        };
        let fails = keys
            .get("fails")
            .filter(|fails| fails.value.is_truthy())
            .map(|fails| if fails.value == true.into() { Ok(String::new()) } else { fails.text() })
            .transpose()?;
        if expected.is_none() && fails.is_none() {
            return Err(node.invalid("the case has no `expect`, `expect_file` or `fails`, so it would test nothing"));
        }
        let tolerance = keys.get("tolerance").map_or(Ok(0.0), |tolerance| {
            let number = tolerance.value.as_f64().filter(|number| number.is_finite() && *number >= 0.0);
            number.ok_or_else(|| tolerance.invalid("`tolerance` must be a number from 0 up"))
        })?;
        let position = node.key().parse().unwrap_or(0);
        let name = keys.get("name").map_or_else(|| Ok(format!("case {}", position + 1)), |name| name.text())?;
        let updatable_at = keys.get("expect").map(|_| position);
        Ok(Case { name, node: node.clone(), files, updatable_at, job, expected, fails, tolerance })
    }

    /// Returns what is wrong with the outcome. If only the results are wrong, it returns those too, for `--update`.
    pub fn run(self, redacts: bool) -> (Vec<String>, Option<Vec<Value>>) {
        let redacts = redacts || self.job.display.redact;
        let (results, errors) = outcome(self.job);
        let mut complaints = Vec::new();
        if !self.fails.as_ref().is_some_and(|piece| errors.iter().any(|error| error.full.contains(piece))) {
            complaints.extend(self.fails.iter().map(|piece| {
                format!(
                    "expected a failure{}",
                    if redacts || piece.is_empty() { String::new() } else { format!(" with: {piece}") }
                )
            }));
            complaints
                .extend(errors.into_iter().take(10).map(|error| if redacts { error.redacted } else { error.full }));
        }
        let fails_as_expected = complaints.is_empty();
        complaints.extend(
            self.expected.iter().flat_map(|expected| difference::between(expected, &results, self.tolerance, redacts)),
        );
        let results = Some(results).filter(|_| fails_as_expected && !complaints.is_empty());
        (complaints, results)
    }
}

/// The path under `{key}_file`, which stands in place of `key`.
fn file(node: &Node, key: &str, files: &mut Vec<PathBuf>) -> Result<Option<PathBuf>, Finding> {
    let Some(member) = node.get(&format!("{key}_file")) else { return Ok(None) };
    let path = node.resolve(&member.text()?);
    if node.get(key).is_some() {
        return Err(member.invalid(format!("a case has `{key}` or `{key}_file`, not both")));
    }
    path.metadata().map_err(|error| member.invalid(format!("cannot read {}: {error}", path.display())))?;
    files.push(path.clone());
    Ok(Some(path))
}
