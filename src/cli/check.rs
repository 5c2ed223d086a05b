//! `jstage check`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::arguments::CheckArguments;
use super::console::Console;
use super::formats_in_use::refuse_first_misplaced;
use super::job;
use super::status::Status;
use crate::definition::{Pipeline, Request, Target};

pub fn check(
    CheckArguments { mut definitions, mode, proto, choice, stage, program_options, display }: CheckArguments,
) -> Result<Status> {
    let mut request = Request {
        stages: choice.only_stage,
        skip: choice.skip,
        until: choice.until,
        proto,
        ..job::request(&program_options, crate::format::FormatOptions::USUAL, &mut Vec::new())?
    };
    let pipelines = if let Some(mode) = mode {
        ensure!(
            definitions.len() == usize::from(stage.from_file.is_none()),
            "--mode takes one program, or -f and its file"
        );
        let purpose = "definition files, not with --mode";
        refuse_first_misplaced(&[
            ("--stage", !request.stages.is_empty(), purpose),
            ("--skip", !request.skip.is_empty(), purpose),
            ("--until", request.until.is_some(), purpose),
        ])?;
        let recipe = job::recipe(mode, definitions.pop(), &stage, &mut request)?;
        request.checked_files = Some(Vec::new());
        vec![Pipeline::of_recipe(recipe, &request)]
    } else {
        ensure!(
            stage.from_file.is_none() && stage.at.is_none() && stage.into.is_none(),
            "-f, --at and --into go with --mode"
        );
        let files = Vec::from_iter(definitions.into_iter().map(PathBuf::from));
        request.checked_files = Some(files.clone());
        files.iter().map(|file| Pipeline::of_file(file, &request)).collect()
    };
    // The system of a file that could not be read is not known.
    let may_be_for = |target| {
        pipelines.iter().any(|pipeline| pipeline.target == Some(target) || pipeline.findings.worst().is_some())
    };
    refuse_first_misplaced(&[
        ("--proto", !request.proto.is_empty() && !may_be_for(Target::Nervix), "Nervix codecs"),
        ("--dataset", !request.datasets.is_empty() && !may_be_for(Target::Azure), "an Azure pipeline"),
    ])?;
    let console = Console::standard(display.color);
    let findings = Vec::from_iter(pipelines.iter().flat_map(|pipeline| pipeline.findings.iter()));
    findings.iter().for_each(|finding| console.finding(finding));
    let statuses = Vec::from_iter(
        findings.iter().map(|finding| Status::from(finding.severity)).filter(|&status| status != Status::Success),
    );
    if mode.is_none() {
        let stages: usize = pipelines.iter().map(|pipeline| pipeline.stages.len()).sum();
        let [files, stages, errors] = [(pipelines.len(), "file"), (stages, "valid stage"), (statuses.len(), "error")]
            .map(super::summary::counted);
        console.print(&format!("jstage: {files}, {stages}, {errors}\n"));
    }
    Ok(statuses.into_iter().max().unwrap_or(Status::Success))
}
