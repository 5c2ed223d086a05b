//! `jstage test`.

mod case;
mod difference;
mod junit;

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use case::Case;

use super::arguments::TestArguments;
use super::console::{Console, harmless, harmless_lines};
use super::overwrite::ensure_no_input;
use super::status::Status;
use crate::definition::{DefinitionFile, Finding, Findings};
use crate::stream::Input;

struct Suite {
    name: String,
    verdicts: Vec<Verdict>,
}

struct Verdict {
    name: String,
    time: Duration,
    /// Empty if the case passed.
    complaints: Vec<String>,
}

pub fn test(TestArguments { suites: paths, junit, display }: TestArguments) -> Result<Status> {
    let mut findings = Findings::default();
    let cases = Vec::from_iter(paths.iter().map(|path| read(path, &mut findings)));
    findings.iter().for_each(|finding| Console::standard(display.color).finding(finding));
    if findings.worst().is_some() {
        return Ok(Status::Usage);
    }
    if let Some(report) = &junit {
        // In `--junit *.yaml` the report's name has been forgotten, and the first suite would take its place.
        let extension = report.extension().unwrap_or_default().to_ascii_lowercase();
        let is_suite = report.exists() && ["yaml", "yml", "json", "toml"].iter().any(|known| extension == *known);
        ensure!(!is_suite, "--junit {} would overwrite what looks like a suite: name an .xml file", report.display());
        let used = cases.iter().flatten().flat_map(|case| &case.files);
        ensure_no_input("--junit", report, paths.iter().chain(used).cloned().map(Input::File))?;
    }
    let mut suites = Vec::new();
    for (path, cases) in paths.iter().zip(cases) {
        let verdicts = cases.into_iter().map(|case| run(case, display.redact)).collect::<Result<_>>()?;
        suites.push(Suite { name: path.display().to_string(), verdicts });
    }
    let (total, failed) =
        suites.iter().fold((0, 0), |(total, failed), suite| (total + suite.verdicts.len(), failed + suite.failures()));
    super::print(format!("{} passed, {failed} failed\n", total - failed).as_bytes())?;
    if let Some(path) = junit {
        std::fs::write(&path, junit::report(&suites)?).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(if failed == 0 { Status::Success } else { Status::GateFailed })
}

fn read(path: &Path, findings: &mut Findings) -> Vec<Case> {
    let Some(file) = findings.take(DefinitionFile::open_with_data(path, Some("input"))) else { return Vec::new() };
    let root = file.root();
    let nodes =
        if root.value.count().unwrap_or(0) == 0 { Err(root.invalid("the suite has no cases")) } else { root.list() };
    let nodes =
        findings.take(nodes.map_err(|finding: Finding| finding.with_help("a suite is a list of cases".to_owned())));
    nodes.into_iter().flatten().filter_map(|node| Case::read(&node, findings)).collect()
}

fn run(case: Case, redacts: bool) -> Result<Verdict> {
    let (name, location, started) = (case.name.clone(), case.location.to_string(), Instant::now());
    let complaints = case.run(redacts);
    let heading = if complaints.is_empty() { format!("ok    {name}") } else { format!("FAIL  {name} ({location})") };
    let details = complaints
        .iter()
        .flat_map(|complaint| complaint.lines())
        .map(|line| format!("      {}\n", harmless_lines(line)));
    super::print(format!("{}\n{}", harmless(&heading), String::from_iter(details)).as_bytes())?;
    Ok(Verdict { name, time: started.elapsed(), complaints })
}

impl Suite {
    fn failures(&self) -> usize {
        self.verdicts.iter().filter(|verdict| !verdict.complaints.is_empty()).count()
    }
}
