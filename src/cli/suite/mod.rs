//! `jstage test`.

mod capture;
mod case;
mod command_line;
mod difference;
mod junit;
mod keys;
mod update;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use case::Case;
use keys::Keys;
use update::Update;

use super::arguments::TestArguments;
use super::console::{Console, harmless, harmless_lines};
use super::overwrite::ensure_no_input;
use super::status::Status;
use crate::definition::{DefinitionFile, Finding, Findings, Node};
use crate::edit::Target;
use crate::stream::Input;
use crate::value::Kind;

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

pub fn test(TestArguments { suites: paths, keyword, update, junit, display }: TestArguments) -> Result<Status> {
    let mut findings = Findings::default();
    let targets = Vec::from_iter(paths.iter().map(|path| update.then(|| Target::new(path))));
    let files = Vec::from_iter(paths.iter().map(|path| DefinitionFile::open_with_data(path, Some("input"))));
    let mut cases = Vec::from_iter(files.iter().map(|file| read(file.as_ref(), &mut findings)));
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
    if let Some(keyword) = keyword {
        cases.iter_mut().for_each(|cases| cases.retain(|case| case.name.contains(&keyword)));
        ensure!(cases.iter().any(|cases| !cases.is_empty()), "no case has `{keyword}` in its name");
    }
    let mut suites = Vec::new();
    let mut updated = 0;
    for ((path, cases), target) in paths.iter().zip(cases).zip(targets) {
        let mut updates = Vec::new();
        let verdicts = cases.into_iter().map(|case| run(case, display.redact, update.then_some(&mut updates)));
        let verdicts = verdicts.collect::<Result<_>>()?;
        updated += updates.len();
        if let Some(target) = target.filter(|_| !updates.is_empty()) {
            update::apply(path, &target?, updates).with_context(|| format!("cannot update {}", path.display()))?;
        }
        suites.push(Suite { name: path.display().to_string(), verdicts });
    }
    let (total, failed) =
        suites.iter().fold((0, 0), |(total, failed), suite| (total + suite.verdicts.len(), failed + suite.failures()));
    let updates = if update { format!(", {updated} updated") } else { String::new() };
    super::print(format!("{} passed{updates}, {failed} failed\n", total - failed - updated).as_bytes())?;
    if let Some(path) = junit {
        std::fs::write(&path, junit::report(&suites)?).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(if failed == 0 { Status::Success } else { Status::GateFailed })
}

fn read<'a>(file: Result<&'a DefinitionFile, &Finding>, findings: &mut Findings) -> Vec<Case<'a>> {
    let Some(file) = findings.take(file.map_err(Finding::clone)) else { return Vec::new() };
    let root = file.root();
    let (list, defaults) = (root.get("cases").unwrap_or(root.clone()), root.get("defaults"));
    if root.get("cases").is_some() {
        root.allow_only(&["defaults", "cases"], findings);
    }
    let is_usable = |defaults: &Node| {
        findings.take(defaults.expect(Kind::Object)).is_some() && Case::knows_keys(defaults, findings)
    };
    if !defaults.as_ref().is_none_or(is_usable) {
        return Vec::new();
    }
    let nodes =
        if list.value.count().unwrap_or(0) == 0 { Err(list.invalid("the suite has no cases")) } else { list.list() };
    let help = "a suite is a list of cases, or a mapping with `defaults` and `cases`";
    let nodes = findings.take(nodes.map_err(|finding: Finding| finding.with_help(help.to_owned())));
    nodes
        .into_iter()
        .flatten()
        .filter_map(|case| Case::read(&Keys { case, defaults: defaults.clone() }, findings))
        .collect()
}

fn run(case: Case, redacts: bool, updates: Option<&mut Vec<Update>>) -> Result<Verdict> {
    let (name, node, started) = (case.name.clone(), case.node.clone(), Instant::now());
    let (position, (mut complaints, results)) = (case.updatable_at, case.run(redacts));
    let is_updated = updates.zip(position.zip(results)).map(|(updates, update)| updates.push(update)).is_some();
    let heading = match complaints.is_empty() {
        true => format!("ok    {name}"),
        false => format!("{}  {name} ({})", if is_updated { "NEW " } else { "FAIL" }, node.location()),
    };
    let details = complaints
        .iter()
        .flat_map(|complaint| complaint.lines())
        .map(|line| format!("      {}\n", harmless_lines(line)));
    super::print(format!("{}\n{}", harmless(&heading), String::from_iter(details)).as_bytes())?;
    complaints.retain(|_| !is_updated);
    Ok(Verdict { name, time: started.elapsed(), complaints })
}

impl Suite {
    fn failures(&self) -> usize {
        self.verdicts.iter().filter(|verdict| !verdict.complaints.is_empty()).count()
    }
}
