//! What the command line asks of a definition, and which of its stages that picks.

use std::path::PathBuf;

use super::{Finding, Findings, Location, SchemaName};
use crate::program::{self, nearest};
use crate::stage::Batch;
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Azure,
    Conductor,
    Nervix,
    Kpow,
    Jaq,
}

impl Target {
    pub const ALL: [Target; 5] = [Target::Azure, Target::Conductor, Target::Nervix, Target::Kpow, Target::Jaq];

    pub fn name(self) -> &'static str {
        match self {
            Target::Azure => "azure",
            Target::Conductor => "conductor",
            Target::Nervix => "nervix",
            Target::Kpow => "kpow",
            Target::Jaq => "jaq",
        }
    }
}

#[derive(Clone, Default)]
pub struct Request {
    pub target: Option<Target>,
    pub options: program::Options,
    /// The stages to build, or none for all.
    pub stages: Vec<String>,
    pub skip: Vec<String>,
    /// The last stage to build.
    pub until: Option<String>,
    /// Whether a Nervix codec runs in the direction of writing.
    pub emit: bool,
    /// For Azure's `enrich`: each name, with an array of the values in its file.
    pub datasets: Vec<(String, Value)>,
    /// For Nervix's Protobuf codecs: the files that define their messages, and the folders of those files' imports.
    pub proto: Vec<PathBuf>,
    pub proto_path: Vec<PathBuf>,
    /// Whether the user chose an output format, which then stands in for a codec's own.
    pub has_output_format: bool,
    /// Goes before the first stage.
    pub batch: Option<Batch>,
    /// Goes after the last stage.
    pub schema: Option<SchemaName>,
    /// When checking, all the files that were given. Every stage in a file is then built, not one chain.
    pub checked_files: Option<Vec<PathBuf>>,
    /// Remarks on the files that options name, to be reported with the definition's findings.
    pub notes: Vec<Finding>,
}

impl Request {
    pub(super) fn is_checking(&self) -> bool {
        self.checked_files.is_some()
    }

    /// The stages of a chain that `--stage`, `--skip` and `--until` leave, each given with its names.
    pub(super) fn select<T>(&self, chain: Vec<(Vec<&str>, T)>) -> Vec<T> {
        let last = chain.iter().position(|(names, _)| self.until.as_deref().is_some_and(|name| names.contains(&name)));
        let reached = chain.into_iter().take(last.map_or(usize::MAX, |last| last + 1));
        reached.filter(|(names, _)| self.includes(names)).map(|(_, stage)| stage).collect()
    }

    /// Whether a stage with these names is to be built, by `--stage` and `--skip`.
    fn includes(&self, names: &[&str]) -> bool {
        let is_among = |list: &[String]| list.iter().any(|name| names.contains(&name.as_str()));
        (self.stages.is_empty() || is_among(&self.stages)) && !is_among(&self.skip)
    }

    /// Reports each name in `--stage`, `--skip` and `--until` that the file does not have.
    pub(super) fn check_names(&self, known: &[&str], location: Location, findings: &mut Findings) {
        for name in
            self.stages.iter().chain(&self.skip).chain(&self.until).filter(|name| !known.contains(&name.as_str()))
        {
            let help = nearest(name, known.iter().copied())
                .map_or_else(|| format!("it has: {}", known.join(", ")), |meant| format!("did you mean `{meant}`?"));
            findings
                .push(Finding::invalid(format!("nothing here is named `{name}`")).at(location.clone()).with_help(help));
        }
    }

    /// Picks among parts that each run alone, such as tasks or codecs. `check` takes all that are included, and a run
    /// needs exactly one.
    pub(super) fn choose<T>(
        &self,
        what: &str,
        parts: Vec<(Vec<&str>, T)>,
        location: Location,
        findings: &mut Findings,
    ) -> Vec<T> {
        self.check_names(
            &Vec::from_iter(parts.iter().flat_map(|(names, _)| names.iter().copied())),
            location.clone(),
            findings,
        );
        findings.extend(
            self.until
                .as_ref()
                .map(|_| Finding::invalid(format!("--until is for pipelines: pick a {what} with --stage"))),
        );
        let (names, chosen): (Vec<_>, Vec<_>) =
            parts.into_iter().filter(|(names, _)| self.includes(names)).map(|(names, part)| (names[0], part)).unzip();
        match names.len() {
            _ if self.is_checking() => return chosen,
            1 => return chosen,
            // `check_names` has reported the name.
            0 if self.stages.iter().any(|name| !self.skip.contains(name)) => {}
            0 => findings.push(Finding::invalid(format!("there is no {what} to run")).at(location)),
            _ => findings.push(
                Finding::invalid(format!("there is more than one {what}"))
                    .at(location)
                    .with_help(format!("pick one with --stage: {}", names.join(", "))),
            ),
        }
        Vec::new()
    }
}
