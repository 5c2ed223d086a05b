//! The commands, as clap reads them. Help, the man page and completions all come from here.

use clap::{Args, CommandFactory, Parser, Subcommand};

use super::arguments::{CheckArguments, ModeArguments, ProjectArguments, RunArguments, TestArguments};
use super::describe::DescribeArguments;
use super::explore::ExploreArguments;
use super::help;

/// Run a jq program over JSON, YAML, TOML, XML, CSV and more
///
/// With no command, jstage is jq 1.8: it takes jq's command line, and gives its output and its statuses.
///
/// The commands filter, transform, split and project are modes. In a mode each message succeeds or fails whole, and
/// results are written as NDJSON in input order. A message that fails is reported with its file and line, and the run
/// goes on.
#[derive(Parser)]
#[command(
    name = "jstage",
    version,
    override_usage = USAGE,
    arg_required_else_help = true,
    args_override_self = true,
    after_help = "\
Examples:
  jstage .name package.json
  jstage filter '.payload.temperature > 30' readings.ndjson
  kubectl get pods -o yaml | jstage split --from yaml -r '.items[].metadata.name'
  jstage run pipeline.yaml readings.ndjson"
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Keep the messages for which PROGRAM gives true, unchanged
    #[command(after_help = "\
Examples:
  jstage filter '.payload.temperature > 30' readings.ndjson
  jstage filter --all -q '.spec.replicas >= 2' deployments.yaml
  tail -f app.log | jstage filter '.level == \"error\"'")]
    Filter(ModeArguments),
    /// Replace each message with the one value that PROGRAM gives
    #[command(after_help = "\
Examples:
  jstage transform '{device: .payload.deviceId, topic}' readings.ndjson
  jstage transform --at .payload '.fahrenheit = .temperature * 9 / 5 + 32' readings.ndjson
  jstage transform -s 'map(.payload.temperature) | max' readings.ndjson")]
    Transform(ModeArguments),
    /// Replace each message with all the values that PROGRAM gives, or with none if it fails
    #[command(after_help = "\
Examples:
  jstage split '.orders[] | {id, total}' batches.ndjson
  jstage split --at .payload '.values[]' readings.ndjson
  jstage split '.items[] | select(.status == \"fault\")' export.json.gz")]
    Split(ModeArguments),
    /// Cut each message down to a list of paths, keeping their nesting
    #[command(after_help = "\
Examples:
  jstage project '.topic, .payload.deviceId' readings.ndjson
  jstage project '.payload.values[].tag' readings.ndjson
  jstage project --target kpow '.key, .value.trade.currency' records.ndjson")]
    Project(ProjectArguments),
    /// Run the stages of a pipeline file, or of an Azure, Conductor or Nervix definition
    #[command(after_help = "\
Examples:
  jstage run pipeline.yaml readings.ndjson
  jstage run --skip lookup azure-pipeline.json readings.ndjson
  jstage run --stage parcel_codec codecs.nspl bodies.json")]
    Run(RunArguments),
    /// Compile every program in some definitions, or one program, without reading messages
    #[command(
        override_usage = "jstage check [OPTIONS] DEFINITION...\n       jstage check [OPTIONS] --mode MODE PROGRAM",
        after_help = "\
Examples:
  jstage check pipelines/*.yaml workflows/*.json
  jstage check --target conductor --mode transform '.total | round'"
    )]
    Check(CheckArguments),
    /// Run suites of test cases
    #[command(after_help = "\
Examples:
  jstage test suite.yaml
  jstage test --junit report.xml tests/*.yaml")]
    Test(TestArguments),
    /// Show the paths in some data, with their types and values
    #[command(after_help = "\
Examples:
  jstage describe readings.ndjson
  kubectl get pods -o json | jstage describe
  jstage describe --json-schema orders.csv > orders.schema.json")]
    Describe(DescribeArguments),
    /// Write a program while watching its results, and print the finished command
    #[command(after_help = "\
Examples:
  jstage explore readings.ndjson
  jstage explore --mode filter '.payload.temperature > 30' readings.ndjson
  kubectl get pods -o json | jstage explore")]
    Explore(ExploreArguments),
    /// Print a completion script for a shell
    #[command(after_help = "\
Examples:
  jstage completions bash > ~/.local/share/bash-completion/completions/jstage
  jstage completions fish > ~/.config/fish/completions/jstage.fish")]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
    /// Print the man page
    #[command(after_help = "\
Examples:
  jstage man | man -l -")]
    Man,
    /// With no mode.
    #[command(skip)]
    Jq(ModeArguments),
    /// An answer to a question such as `--version`.
    #[command(skip)]
    Say(&'static str),
}

/// The command line with no mode. It is built alone, since start-up pays for every definition.
pub fn jq_command() -> clap::Command {
    ModeArguments::augment_args(clap::Command::new("jstage").no_binary_name(true).args_override_self(true))
        .override_usage(USAGE)
        // Here the program comes after `--`, so any other word that starts with `-` is an option.
        .mut_args(|argument| if argument.is_positional() { argument.allow_hyphen_values(false) } else { argument })
}

/// Both command lines, for help and completions.
pub fn whole_command() -> clap::Command {
    let command = ModeArguments::augment_args(Arguments::command()).mut_args(help::with_no_mode);
    command.args_conflicts_with_subcommands(true).subcommand_required(false).subcommand_negates_reqs(true)
}

const USAGE: &str = "jstage [OPTIONS] PROGRAM [FILE]...\n       jstage COMMAND [OPTIONS] ...";
