//! One case. Its keys become a command line, so it runs exactly as that command would.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use super::difference;
use super::keys::{COMMANDS, Keys};
use crate::cli::console::Console;
use crate::cli::job::Job;
use crate::cli::{report, words};
use crate::definition::{Finding, Findings, Location, Node, Pipeline};
use crate::format::{self, decode_all};
use crate::stream::{self, Input, InputFormat, Notice, Reporter, Settings};
use crate::value::{Kind, Value};

const OWN_KEYS: [&str; 7] = ["name", "input", "input_file", "expect", "expect_file", "fails", "tolerance"];
/// The options that bear on results, and those of them that name files.
const OPTIONS: [&str; 20] = [
    "at",
    "into",
    "batch",
    "target",
    "stage",
    "skip",
    "until",
    "emit",
    "from",
    "slurp",
    "null_input",
    "raw_input",
    "partial",
    "on_error",
    "max_count",
    "timeout",
    "max_outputs",
    "max_message_size",
    "arg",
    "argjson",
];
const FILE_OPTIONS: [&str; 6] = ["schema", "library_path", "proto", "slurpfile", "rawfile", "dataset"];
const VARIABLES: [&str; 4] = ["arg", "argjson", "slurpfile", "rawfile"];

pub struct Case {
    pub name: String,
    pub location: Location,
    /// Every file that it reads.
    pub files: Vec<PathBuf>,
    /// Its position in the suite, unless it expects the messages of a file.
    pub updatable_at: Option<usize>,
    job: Job,
    expected: Option<Vec<Value>>,
    /// A piece of the error that it must fail with.
    fails: Option<String>,
    /// How far a number may be from the one expected.
    tolerance: f64,
}

impl Case {
    /// Reports the keys that no case has.
    pub fn knows_keys(node: &Node, findings: &mut Findings) -> bool {
        node.allow_only(&[&COMMANDS[..], &OWN_KEYS, &OPTIONS, &FILE_OPTIONS].concat(), findings)
    }

    pub fn read(keys: &Keys, findings: &mut Findings) -> Option<Case> {
        Case::knows_keys(&keys.case, findings).then(|| findings.take(Case::new(keys))).flatten()
    }

    fn new(keys: &Keys) -> Result<Case, Finding> {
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
        Ok(Case { name, location: node.location(), files, updatable_at, job, expected, fails, tolerance })
    }

    /// What is wrong with the outcome, and the results if nothing but they are wrong.
    pub fn run(self, redacts: bool) -> (Vec<String>, Option<Vec<Value>>) {
        let redacts = redacts || self.job.display.redact;
        let (results, errors) = outcome(self.job);
        let mut complaints = Vec::new();
        if !self.fails.as_ref().is_some_and(|piece| errors.iter().any(|(text, _)| text.contains(piece))) {
            complaints.extend(self.fails.iter().map(|piece| {
                format!(
                    "expected a failure{}",
                    if redacts || piece.is_empty() { String::new() } else { format!(" with: {piece}") }
                )
            }));
            complaints
                .extend(errors.into_iter().take(10).map(|(text, redacted)| if redacts { redacted } else { text }));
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

fn command_line(keys: &Keys, files: &mut Vec<PathBuf>) -> Result<Vec<OsString>, Finding> {
    let node = &keys.case;
    let Some(command) = keys.holder("run").one_program_of(&COMMANDS) else {
        return Err(node.invalid("a case has exactly one of filter, transform, split, project and run"));
    };
    // Results are compared as values, whatever format a codec would emit them in.
    let mut words = Vec::from_iter(["jstage", &command.key(), "--to=json", "--color=never"].map(OsString::from));
    for option in OPTIONS.iter().chain(&FILE_OPTIONS).filter_map(|key| keys.get(key)) {
        let (key, flag) = (option.key(), format!("--{}", option.key().replace('_', "-")));
        let mut word = |value: &Node| -> Result<OsString, Finding> {
            let text = if key == "argjson" { value.value.to_string() } else { value.as_written()? };
            let is_file = FILE_OPTIONS.contains(&key.as_str());
            Ok(if is_file { files.push_mut(node.resolve(&text)).clone().into() } else { text.into() })
        };
        // Attached to its option, a value that the option does not take cannot pass for the program.
        let attached = |value: OsString| OsString::from_iter([format!("{flag}=").into(), value]);
        match option.value.kind() {
            _ if VARIABLES.contains(&key.as_str()) => {
                for value in option.expect(Kind::Object)?.children() {
                    words.extend([flag.clone().into(), value.key().into(), word(&value)?]);
                }
            }
            _ if key == "dataset" => {
                for value in option.expect(Kind::Object)?.children() {
                    words.push(attached(OsString::from_iter([format!("{}=", value.key()).into(), word(&value)?])));
                }
            }
            Kind::Bool => words.extend(option.value.is_truthy().then(|| flag.into())),
            Kind::Array => {
                for value in option.children() {
                    words.push(attached(word(&value)?));
                }
            }
            _ => words.push(attached(word(&option)?)),
        }
    }
    let subject = if command.key() == "run" {
        files.push_mut(node.resolve(&command.text()?)).clone().into()
    } else {
        command.program()?.into()
    };
    words.extend(["--".into(), subject]);
    Ok(words)
}

fn read_messages(path: PathBuf) -> Result<Vec<Value>, String> {
    let pipeline = Arc::new(Pipeline::default());
    let (results, mut errors) = capture(&pipeline, vec![Input::File(path)], Settings::default());
    errors.pop().map_or(Ok(results), |(_, redacted)| Err(redacted))
}

/// Each error as it stands, and without data.
type Errors = Vec<(String, String)>;

fn outcome(Job { pipeline, inputs, settings, .. }: Job) -> (Vec<Value>, Errors) {
    if pipeline.findings.worst().is_none() {
        return capture(&Arc::new(pipeline), inputs, settings);
    }
    let findings = pipeline.findings.iter().map(|finding| Console::PLAIN.render_finding(finding));
    (Vec::from_iter(pipeline.refusal_output()), findings.map(|text| (text.clone(), text)).collect())
}

fn capture(pipeline: &Arc<Pipeline>, inputs: Vec<Input>, settings: Settings) -> (Vec<Value>, Errors) {
    let ((output, written), (errors, reported), (printed, shown)) = (mpsc::channel(), mpsc::channel(), mpsc::channel());
    let totals = stream::run(
        pipeline.clone(),
        inputs,
        settings,
        Box::new(Captured(output)),
        Box::new(Collector { errors: errors.clone(), printed, pipeline: pipeline.clone() }),
    );
    if let Some(status) = totals.halt_status.filter(|&status| status != 0) {
        let redacted = format!("error: the program halted with status {status}");
        let _ = errors.send((format!("{redacted}: {}", shown.try_iter().last().unwrap_or_default()), redacted));
    }
    (
        decode_all(format::JSON, written.try_iter().flatten().collect()).unwrap_or_default().0,
        reported.try_iter().collect(),
    )
}

struct Captured(mpsc::Sender<Vec<u8>>);

impl Write for Captured {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.send(bytes.to_vec()).map(|()| bytes.len()).map_err(std::io::Error::other)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

struct Collector {
    errors: mpsc::Sender<(String, String)>,
    /// The last of these is the message of `halt_error`.
    printed: mpsc::Sender<String>,
    pipeline: Arc<Pipeline>,
}

impl Reporter for Collector {
    fn wants(&mut self, notice: &Notice) -> bool {
        matches!(notice, Notice::Failed(_) | Notice::Trouble(_) | Notice::Printed { .. })
    }

    fn show(&mut self, notice: Notice) {
        let _ = match notice {
            Notice::Failed(failure) => self.errors.send(
                [false, true]
                    .map(|redacts| format!("error: {}", report::title(failure, &self.pipeline, redacts)))
                    .into(),
            ),
            Notice::Trouble(reason) => self.errors.send((reason.into(), reason.into())),
            Notice::Printed { text, .. } => return drop(self.printed.send(text.into())),
            _ => Ok(()),
        };
    }
}
