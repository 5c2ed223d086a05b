//! Arguments resolved once into everything that a run needs. Nothing below this sees clap.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::arguments::{
    DisplayOptions, Invocation, ModeArguments, ProgramOptions, RunArguments, StageOptions, StreamOptions,
};
use super::commands::Command;
use super::editing::editing;
use super::formats_in_use::FormatsInUse;
use super::input_options::inputs_of;
use super::jq;
use super::misplaced::refuse_misplaced;
use super::output::encoding;
use super::overwrite::ensure_no_input;
use super::variables::Loader;
use crate::definition::{Finding, Location, Pipeline, Recipe, Request, SchemaName, Target};
use crate::format::{self, Encoding, FormatOptions, OnMalformed, Reading, Unrolling};
use crate::program::{Options, read_text};
use crate::stage::{Batch, Mode};
use crate::stream::{Input, InputFormat, Settings};

pub struct Job {
    pub pipeline: Pipeline,
    pub inputs: Vec<Input>,
    pub settings: Settings,
    /// What the programs were compiled with, so that hints can compile corrected ones.
    pub options: Options,
    pub display: DisplayOptions,
    pub gates_on_result: bool,
    pub shows_stats: bool,
    pub invocation: Invocation,
}

impl Job {
    /// For the modes and `run`.
    pub fn new(command: Command) -> Result<Job> {
        match command {
            Command::Filter(arguments) => Job::of_mode(Mode::Filter, arguments),
            Command::Transform(arguments) => Job::of_mode(Mode::Transform, arguments),
            Command::Split(arguments) => Job::of_mode(Mode::Split, arguments),
            Command::Project(project) => Job::of_mode(Mode::Project, project.arguments),
            // With `transform`, a `select` cannot delete the other documents of a file.
            Command::Jq(arguments) if arguments.stream.edit.edits_files() => Job::of_mode(Mode::Transform, arguments),
            Command::Jq(arguments) => Job::of_mode(Mode::Split, arguments),
            Command::Run(arguments) => Job::of_definition(arguments),
            _ => bail!("this command runs no messages"),
        }
    }

    fn of_mode(
        mode: Mode,
        ModeArguments { program, files, stage, program_options, stream }: ModeArguments,
    ) -> Result<Job> {
        ensure!(!stream.all || mode == Mode::Filter, "--all goes with filter only");
        ensure!(
            !stream.partial || mode == Mode::Split || program_options.target.is_some(),
            "--partial goes with split only"
        );
        ensure!(program_options.dataset.is_empty(), "--dataset goes with run, for an Azure pipeline");
        let mut files = Vec::from_iter(program.into_iter().chain(files));
        let program = stage.from_file.is_none().then(|| files.remove(0));
        let mut request = request_with(&program_options, reading_beside(&stream, &files), &mut files)?;
        let recipe = recipe(mode, program, &stage, &mut request)?;
        let text = recipe.program.clone();
        let mut pipeline = Pipeline::of_recipe(recipe, &with_stream_options(request.clone(), &stream));
        if pipeline.findings.worst().is_some() {
            pipeline.findings.extend(other_meaning(&text, stream.invocation));
        }
        Job::assemble(
            pipeline,
            request.options,
            files,
            stream,
            other_inputs(&program_options).chain(stage.from_file).collect(),
        )
    }

    fn of_definition(
        RunArguments { definition, mut files, choice, emit, program_options, stream }: RunArguments,
    ) -> Result<Job> {
        let request = Request {
            stages: choice.only_stage,
            skip: choice.skip,
            until: choice.until,
            emit,
            proto: stream.input.formats.proto.clone(),
            proto_path: stream.input.formats.proto_path.clone(),
            ..request_with(&program_options, reading_beside(&stream, &files), &mut files)?
        };
        let pipeline = Pipeline::of_file(&definition, &with_stream_options(request.clone(), &stream));
        ensure!(!stream.all || pipeline.only_filters(), "--all goes with filter stages only");
        let may_be_azure = pipeline.target == Some(Target::Azure) || pipeline.findings.worst().is_some();
        ensure!(request.datasets.is_empty() || may_be_azure, "--dataset goes with an Azure pipeline");
        ensure!(
            !pipeline.reads_no_input || files.is_empty(),
            "the task has no placeholders, so it reads no input: leave out the files"
        );
        Job::assemble(
            pipeline,
            request.options,
            files,
            stream,
            other_inputs(&program_options).chain([definition]).collect(),
        )
    }

    fn assemble(
        pipeline: Pipeline,
        options: Options,
        files: Vec<OsString>,
        mut stream: StreamOptions,
        other_inputs: Vec<PathBuf>,
    ) -> Result<Job> {
        let mut inputs = inputs_of(&files);
        if let Some(rejects) = &stream.rejects {
            let files = other_inputs.iter().chain(&stream.input.formats.proto).chain(pipeline.files());
            ensure_no_input("--rejects", rejects, inputs.iter().cloned().chain(files.cloned().map(Input::File)))?;
        }
        ensure!(!stream.all || stream.max_count.is_none(), "--all must see every message, so it does not go with -m");
        ensure!(
            !stream.all || !pipeline.writes_on_failure(),
            "--all does not go with --target conductor, which answers every message"
        );
        let from = stream
            .input
            .named_format()
            .or(pipeline.input_format.map(InputFormat::Format))
            .or((stream.invocation == Invocation::Link).then_some(InputFormat::Format(format::JSON)))
            .unwrap_or_default();
        let unrolling = unrolling(&stream, from, &inputs)?;
        let is_jq = stream.invocation.is_jq();
        // Each of these asks to go on after malformed input, which takes the reader of the modes.
        let is_lenient = is_jq
            && stream.stops_on_error != Some(false)
            && stream.input.malformed.is_none()
            && stream.rejects.is_none();
        let to = stream.to.or(pipeline.encoding.map(|encoding| encoding.format)).unwrap_or_default();
        if to == format::PROTOBUF || [InputFormat::Format(format::PROTOBUF), InputFormat::Rejects].contains(&from) {
            stream.input.formats.message = stream.input.formats.message.or(pipeline.message_type.clone());
        } else if pipeline.target == Some(Target::Nervix) {
            // The files were for its codecs, which have read them.
            stream.input.formats.proto.clear();
        }
        let mut formats = FormatsInUse::new(from, &inputs, to);
        formats.of_other_files = other_inputs.iter().map(|path| format::of_file(path)).collect();
        formats.edits_files = stream.edit.edits_files();
        refuse_misplaced(&stream, &formats)?;
        let format_options = stream.input.formats.resolve(&formats)?;
        let encoding = Encoding { options: format_options, ..pipeline.encoding.unwrap_or(encoding(&stream)?) };
        if stream.input.malformed == Some(OnMalformed::Pass) {
            ensure_lines_may_pass(&stream, &pipeline, &encoding)?;
        }
        let editing = editing(&stream, from, &pipeline, &encoding, &mut inputs)?;
        let usual = Settings::default();
        let settings = Settings {
            from,
            reading: Reading {
                max_message_size: stream.input.max_message_size.unwrap_or(if is_jq {
                    Reading::LARGEST_MAX_MESSAGE_SIZE
                } else {
                    usual.reading.max_message_size
                }),
                is_lenient,
                unrolling,
                on_malformed: stream.input.malformed.unwrap_or_default(),
                keeps_line_ends: stream.input.raw_input && stream.slurp,
                options: format_options,
                transcoder: pipeline.transcoder(),
                ..Reading::default()
            },
            encoding: Some(encoding).filter(|_| !stream.quiet && !stream.edit.edits_files()),
            editing,
            null_input: stream.null_input || pipeline.reads_no_input,
            slurps_inputs: batch(&stream).filter(|_| stream.null_input),
            partial: stream.partial || is_jq || pipeline.writes_on_failure(),
            validates_documents_first: is_jq && !stream.partial,
            unbuffered: stream.unbuffered,
            respells_numbers: is_jq,
            stops_on_malformed: is_lenient,
            stops_on_error: stream.stops_on_error.unwrap_or(!is_lenient && (stream.slurp || pipeline.reads_inputs())),
            max_results: stream.max_count,
            reports_dropped: stream.all,
            rejects: stream.rejects,
            trace: stream.trace,
            threads: stream.input.threads.map(usize::from),
            memory: stream.memory,
            timeout: stream.timeout,
            max_outputs: stream.max_outputs.unwrap_or(if is_jq { u64::MAX } else { usual.max_outputs }),
            ..usual
        };
        let display = DisplayOptions { redact: stream.display.redact || pipeline.is_sensitive, ..stream.display };
        Ok(Job {
            pipeline,
            inputs,
            settings,
            options,
            display,
            gates_on_result: stream.exit_status,
            shows_stats: stream.stats,
            invocation: stream.invocation,
        })
    }
}

fn ensure_lines_may_pass(stream: &StreamOptions, pipeline: &Pipeline, encoding: &Encoding) -> Result<()> {
    let obstacles = [
        (stream.slurp, "-s"),
        (pipeline.stages.iter().any(|stage| stage.validator.is_some()), "a schema"),
        (stream.all || stream.exit_status, "a gate"),
        (encoding.format != format::JSON || stream.raw_output0, "output other than lines of JSON or text"),
    ];
    if let Some((_, obstacle)) = obstacles.iter().find(|(is_given, _)| *is_given) {
        bail!("--malformed pass writes lines that nothing has checked, so it does not go with {obstacle}");
    }
    Ok(())
}

fn batch(stream: &StreamOptions) -> Option<Batch> {
    let all = if stream.input.raw_input { Batch::Text } else { Batch::All };
    stream.batch.map(|size| Batch::Of(size.get())).or(stream.slurp.then_some(all))
}

/// For a program that was refused: a note if it was more likely meant as a file or as a command.
fn other_meaning(program: &str, invocation: Invocation) -> Option<Finding> {
    if Path::new(program).is_file() {
        return Some(Finding::note(
            "this is the name of a file: put a program such as `.` before it, or -f if it holds one",
        ));
    }
    (invocation == Invocation::NoMode).then(|| jq::similar_command(program)).flatten()
}

fn unrolling(stream: &StreamOptions, from: InputFormat, inputs: &[Input]) -> Result<Option<Unrolling>> {
    let gives_events = stream.events || stream.stream_errors;
    if !gives_events && !stream.seq {
        return Ok(None);
    }
    let reads_json = match from {
        InputFormat::Extension => inputs.iter().all(|input| input.format() == format::JSON),
        // jq takes both options with -R, which leaves them nothing to do.
        InputFormat::Format(format) => format == format::JSON || (format == format::TEXT && stream.invocation.is_jq()),
        InputFormat::Rejects => false,
    };
    ensure!(reads_json || !gives_events, "--stream reads JSON only; `tostream` gives the events of any value");
    ensure!(stream.input.malformed.is_none(), "--malformed reads lines, so it does not go with --stream or --seq");
    let unrolling = Unrolling { is_sequence: stream.seq, gives_events, gives_errors: stream.stream_errors };
    // Rejects hold plain messages, whatever they came from.
    Ok(Some(unrolling).filter(|_| from != InputFormat::Rejects))
}

fn with_stream_options(mut request: Request, stream: &StreamOptions) -> Request {
    (request.options.trace, request.options.is_gate) = (stream.trace, stream.all);
    request.options.keeps_tags = stream.to == Some(format::YAML) || stream.edit.edits_files();
    Request {
        batch: batch(stream).filter(|_| !stream.null_input),
        has_output_format: stream.to.is_some() || stream.asks_for_indentation(),
        ..request
    }
}

/// The stage of a mode command. `program` is `None` if it is in a file.
pub fn recipe(mode: Mode, program: Option<OsString>, stage: &StageOptions, request: &mut Request) -> Result<Recipe> {
    let text = match (&stage.from_file, program) {
        (Some(path), _) => {
            request.options.folder = path.parent().unwrap_or(Path::new("")).into();
            read_text(path).with_context(|| format!("cannot read {}", path.display()))?
        }
        (None, program) => {
            program.unwrap_or_default().into_string().map_err(|_| anyhow!("the program is not UTF-8"))?
        }
    };
    let location = stage.from_file.as_ref().map(|path| Location { file: path.display().to_string(), line: 1 });
    Ok(Recipe {
        at: stage.at.clone(),
        into: stage.into.clone(),
        location,
        is_verbatim: true,
        ..Recipe::new(mode, text)
    })
}

/// Takes the values of `--args` off the end of `files`.
pub fn request(
    options: &ProgramOptions,
    formats: &'static FormatOptions,
    files: &mut Vec<OsString>,
) -> Result<Request> {
    request_with(options, Reading { options: formats, ..Reading::default() }, files)
}

/// How to read files such as that of `--slurpfile`. YAML that goes into YAML keeps its tags and its spellings, such
/// as `0644`, whose meaning would otherwise change.
fn reading_beside(stream: &StreamOptions, files: &[OsString]) -> Reading {
    let from = stream.input.named_format().unwrap_or_default();
    let edits_yaml = || FormatsInUse::new(from, &inputs_of(files), format::JSON).has_input_in(format::YAML);
    let keeps_spelling = stream.to == Some(format::YAML) || (stream.edit.edits_files() && edits_yaml());
    Reading { options: stream.input.formats.for_reading(), keeps_spelling, ..Reading::default() }
}

fn request_with(options: &ProgramOptions, reading: Reading, files: &mut Vec<OsString>) -> Result<Request> {
    let reading = Reading { is_lenient: options.invocation.is_jq(), ..reading };
    let mut loader = Loader { reading, invocation: options.invocation, notes: Vec::new() };
    let trailing = files.split_off(files.len().saturating_sub(options.trailing_arguments.len()));
    let variables = loader.variables(options, &trailing)?;
    let datasets = options.dataset.iter().map(|(name, path)| Ok((name.clone(), loader.slurp(path)?)));
    let datasets = datasets.collect::<Result<_>>()?;
    let mut program_options = Options { variables, library: options.library_path.clone(), ..Options::default() };
    if options.invocation.is_jq() {
        jq::adapt(&mut program_options, options.invocation);
    }
    Ok(Request {
        target: options.target,
        datasets,
        options: program_options,
        schema: options.schema.clone().map(SchemaName::new),
        notes: loader.notes,
        ..Request::default()
    })
}

/// The files besides the inputs that the options name for reading.
fn other_inputs(options: &ProgramOptions) -> impl Iterator<Item = PathBuf> {
    let named = options.slurpfile.chunks(2).chain(options.rawfile.chunks(2)).map(|pair| PathBuf::from(&pair[1]));
    named
        .chain(options.dataset.iter().map(|(_, path)| path.into()))
        .chain(options.schema.clone().map(|schema| SchemaName::new(schema).file))
}
