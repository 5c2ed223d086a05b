//! Arguments resolved once into everything that a run needs. Nothing below this sees clap.

use std::ffi::OsString;
use std::io::{Cursor, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::arguments::{
    DisplayOptions, Invocation, ModeArguments, ProgramOptions, RunArguments, StageOptions, StreamOptions,
};
use super::commands::Command;
use super::console::{Console, uses_color};
use super::editing::editing;
use super::jq;
use super::misplaced::refuse_misplaced;
use super::overwrite::ensure_no_input;
use crate::definition::{Finding, Location, Pipeline, Recipe, Request, SchemaName};
use crate::format::{self, Encoding, FormatOptions, OnMalformed, Reading, Unrolling, as_utf8, decode_all_with};
use crate::program::{Options, read_text};
use crate::stage::{Batch, Mode};
use crate::stream::{Input, InputFormat, Settings};
use crate::value::fault::Fault;
use crate::value::print::{Indent, Palette, Style};
use crate::value::{Object, Packed, Value, lenient};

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
        let mut request = request(&program_options, stream.formats.for_reading(), &mut files)?;
        let recipe = recipe(mode, program, &stage, &mut request)?;
        let text = recipe.program.clone();
        let mut pipeline = Pipeline::of_recipe(recipe, &with_stream_options(request.clone(), &stream));
        if stream.invocation == Invocation::NoMode && pipeline.findings.worst().is_some() {
            pipeline.findings.extend(jq::hint(&text));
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
            proto: stream.formats.proto.clone(),
            proto_path: stream.formats.proto_path.clone(),
            ..request(&program_options, stream.formats.for_reading(), &mut files)?
        };
        let pipeline = Pipeline::of_file(&definition, &with_stream_options(request.clone(), &stream));
        ensure!(!stream.all || pipeline.only_filters(), "--all goes with filter stages only");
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
        let mut inputs = Vec::from_iter(
            files.into_iter().map(|file| if file == "-" { Input::Standard } else { Input::File(file.into()) }),
        );
        if inputs.is_empty() {
            inputs.push(Input::Standard);
        }
        if let Some(rejects) = &stream.rejects {
            ensure_no_input(
                "--rejects",
                rejects,
                inputs.iter().cloned().chain(
                    other_inputs
                        .iter()
                        .chain(&stream.formats.proto)
                        .cloned()
                        .chain(pipeline.files().cloned())
                        .map(Input::File),
                ),
            )?;
        }
        ensure!(!stream.all || stream.max_count.is_none(), "--all must see every message, so it does not go with -m");
        ensure!(
            !stream.all || !pipeline.writes_on_failure(),
            "--all does not go with --target conductor, which answers every message"
        );
        let from = stream
            .from
            .or(stream.raw_input.then_some(format::TEXT).or(pipeline.input_format).map(InputFormat::Format))
            .or((stream.invocation == Invocation::Link).then_some(InputFormat::Format(format::JSON)))
            .unwrap_or_default();
        let unrolling = unrolling(&stream, from, &inputs)?;
        let is_jq = stream.invocation.is_jq();
        // Each of these asks to go on after malformed input, which takes the reader of the modes.
        let is_lenient =
            is_jq && stream.stops_on_error != Some(false) && stream.malformed.is_none() && stream.rejects.is_none();
        let to = stream.to.or(pipeline.encoding.map(|encoding| encoding.format)).unwrap_or_default();
        if to == format::PROTOBUF || [InputFormat::Format(format::PROTOBUF), InputFormat::Rejects].contains(&from) {
            stream.formats.message = stream.formats.message.or(pipeline.message_type.clone());
        }
        refuse_misplaced(&stream, from, &inputs, to)?;
        let format_options = stream.formats.resolve(from, &inputs, &other_inputs, to)?;
        let encoding = Encoding { options: format_options, ..pipeline.encoding.unwrap_or(encoding(&stream)?) };
        if stream.malformed == Some(OnMalformed::Pass) {
            let obstacles = [
                (stream.slurp, "-s"),
                (pipeline.stages.iter().any(|stage| stage.validator.is_some()), "a schema"),
                (stream.all || stream.exit_status, "a gate"),
                (encoding.format != format::JSON || stream.raw_output0, "output other than lines of JSON or text"),
            ];
            if let Some((_, obstacle)) = obstacles.iter().find(|(is_given, _)| *is_given) {
                bail!("--malformed pass writes lines that nothing has checked, so it does not go with {obstacle}");
            }
        }
        let editing = editing(&stream, &pipeline, &encoding, &mut inputs)?;
        let usual = Settings::default();
        let settings = Settings {
            from,
            reading: Reading {
                max_message_size: stream.max_message_size.unwrap_or(if is_jq {
                    Reading::LARGEST_MAX_MESSAGE_SIZE
                } else {
                    usual.reading.max_message_size
                }),
                is_lenient,
                unrolling,
                on_malformed: stream.malformed.unwrap_or_default(),
                keeps_line_ends: stream.raw_input && stream.slurp,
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
            threads: stream.threads.map(usize::from),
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

fn batch(stream: &StreamOptions) -> Option<Batch> {
    let all = if stream.raw_input { Batch::Text } else { Batch::All };
    stream.batch.map(|size| Batch::Of(size.get())).or(stream.slurp.then_some(all))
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
    ensure!(stream.malformed.is_none(), "--malformed reads lines, so it does not go with --stream or --seq");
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

fn encoding(stream: &StreamOptions) -> Result<Encoding> {
    let (format, raw) = (stream.to.unwrap_or_default(), stream.raw_output || stream.join_output || stream.raw_output0);
    ensure!(!raw || !format.is_binary(), "raw output does not go with --to {}", format.name());
    let color = !stream.monochrome_output
        && (stream.color_output || uses_color(stream.display.color, || std::io::stdout().is_terminal()));
    let is_jq = stream.invocation.is_jq();
    let style = Style {
        pretty: stream.asks_for_indentation() || (is_jq && !stream.compact_output),
        indent: stream.tab.then_some(Indent::Tab).or(stream.indent).unwrap_or_default(),
        sort_keys: stream.sort_keys,
        color,
        palette: color.then(|| palette(stream)).flatten(),
        canonical: is_jq,
        respells_numbers: is_jq,
        ascii: stream.ascii_output,
    };
    let terminator = if stream.raw_output0 { Some(0) } else { Some(b'\n').filter(|_| !stream.join_output) };
    Ok(Encoding { format, style, is_sequence: stream.seq, raw, terminator, ..Encoding::default() })
}

fn palette(stream: &StreamOptions) -> Option<&'static Palette> {
    let palette = Palette::parse(std::env::var_os("JQ_COLORS")?.to_string_lossy().into_owned().leak());
    if palette.is_none() {
        let note = Finding::note("JQ_COLORS is ignored: it must be colours such as 1;31, separated by colons");
        Console::standard(stream.display.color).finding(&note);
    }
    Some(Box::leak(Box::new(palette?)))
}

/// The stage of a mode command. `program` is `None` if it is in a file.
pub fn recipe(mode: Mode, program: Option<OsString>, stage: &StageOptions, request: &mut Request) -> Result<Recipe> {
    let text = match (&stage.from_file, program) {
        (Some(path), _) => {
            request.options.folder = path.parent().unwrap_or(Path::new("")).into();
            read(path)?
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

fn read(path: impl AsRef<Path>) -> Result<String> {
    read_text(path.as_ref()).with_context(|| format!("cannot read {}", path.as_ref().display()))
}

fn slurp(
    path: &str,
    options: &'static FormatOptions,
    invocation: Invocation,
    notes: &mut Vec<Finding>,
) -> Result<Value> {
    let format = if invocation == Invocation::Link { format::JSON } else { format::of_file(path.as_ref()) };
    let (saved, mut bytes) = (std::fs::read(path).with_context(|| format!("cannot read {path}"))?, Vec::new());
    // `--encoding` is about the inputs, and would garble a file beside them that is UTF-8.
    let encoding = if str::from_utf8(&saved).is_ok() && !saved.contains(&0) { FormatOptions::USUAL } else { options };
    as_utf8(Box::new(Cursor::new(saved)), format, encoding)?.0.read_to_end(&mut bytes)?;
    let (values, warnings) =
        decode_all_with(format, &Reading { options, is_lenient: invocation.is_jq(), ..Reading::default() }, bytes)
            .map_err(|(line, cause)| anyhow!("{path}:{line}: {cause}"))?;
    let place = |line: usize| Location { file: path.into(), line: line + 1 };
    notes.extend(warnings.iter().map(|warning| Finding::note(warning.text).at(place(warning.line))));
    Ok(values.into())
}

/// Takes the values of `--args` off the end of `files`.
pub fn request(
    options: &ProgramOptions,
    formats: &'static FormatOptions,
    files: &mut Vec<OsString>,
) -> Result<Request> {
    // The value is not quoted, since secrets are passed this way.
    let is_jq = options.invocation.is_jq();
    let json = |what: &str, text: &str| {
        let refusal = |fault: Fault| anyhow!("{what} is not JSON: {}", fault.describe(text));
        let leniently = || is_jq.then(|| lenient::parse(text.as_bytes()).ok()).flatten();
        Value::parse(text.as_bytes()).or_else(|fault| leniently().ok_or_else(|| refusal(fault)))
    };
    let (mut named, mut notes) = (Object::default(), Vec::new());
    for (option, name, text) in &options.variables {
        // As in jq, the first of a name counts.
        if named.get(name.as_bytes()).is_some() {
            continue;
        }
        let value = match *option {
            "arg" => text.as_str().into(),
            "argjson" => json(&format!("the value of --argjson {name}"), text)?,
            "slurpfile" => slurp(text, formats, options.invocation, &mut notes)?,
            _ if is_jq => lenient::string(&std::fs::read(text).with_context(|| format!("cannot read {text}"))?),
            _ => read(text)?.into(),
        };
        named.insert(name.as_str().into(), value);
    }

    let trailing = files.split_off(files.len().saturating_sub(options.trailing_arguments.len()));
    let texts = trailing.iter().map(|argument| argument.to_string_lossy());
    let positional = texts
        .zip(&options.trailing_arguments)
        .map(|(text, &is_json)| if is_json { json("a value of --jsonargs", &text) } else { Ok(Value::from(&*text)) });
    let all = Value::record([("positional", positional.collect::<Result<Value>>()?), ("named", named.clone().into())]);
    let variables = named.iter().map(|(name, value)| (name.as_str().unwrap_or_default().into(), Packed::of(value)));
    let mut datasets = Vec::new();
    for (name, path) in &options.dataset {
        datasets.push((name.clone(), slurp(path, formats, options.invocation, &mut notes)?));
    }
    // jq lets no option give these two names another value.
    let variables = variables.filter(|(name, _): &(String, _)| !is_jq || (name != "ENV" && name != "ARGS"));
    let variables = [("ARGS".into(), Packed::of(&all))].into_iter().chain(variables);
    let mut program_options =
        Options { variables: variables.collect(), library: options.library_path.clone(), ..Options::default() };
    if is_jq {
        jq::adapt(&mut program_options, options.invocation);
    }
    Ok(Request {
        target: options.target,
        datasets,
        options: program_options,
        schema: options.schema.clone().map(SchemaName::new),
        notes,
        ..Request::default()
    })
}

fn other_inputs(options: &ProgramOptions) -> impl Iterator<Item = PathBuf> {
    let named = options.slurpfile.chunks(2).chain(options.rawfile.chunks(2)).map(|pair| PathBuf::from(&pair[1]));
    named
        .chain(options.dataset.iter().map(|(_, path)| path.into()))
        .chain(options.schema.clone().map(|schema| SchemaName::new(schema).file))
}
