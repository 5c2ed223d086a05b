//! Whether and how a run edits: the files that it may replace, and the options that do not go with that.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use foldhash::{HashMap, HashSet};

use super::arguments::StreamOptions;
use crate::definition::Pipeline;
use crate::edit::csv::is_csv;
use crate::edit::{Anchors, Options, Target, can_edit, keeps_printed_text};
use crate::format::{self, Encoding, OnMalformed};
use crate::stage::Mode;
use crate::stream::{Destination, Editing, Input, InputFormat, is_archive, takes_several};

/// How results keep the text of their messages, if they do. A file that is named twice is taken out of `inputs`.
pub fn editing(
    stream: &StreamOptions,
    from: InputFormat,
    pipeline: &Pipeline,
    encoding: &Encoding,
    inputs: &mut Vec<Input>,
) -> Result<Option<Editing>> {
    let edit = &stream.edit;
    let options = Options {
        anchors: edit.anchors.unwrap_or(if edit.edits_files() { Anchors::Refuse } else { Anchors::Detach }),
        is_forced: edit.force,
        is_afresh: stream.asks_for_indentation() || pipeline.stages.iter().any(|stage| stage.mode == Mode::Project),
        is_compact: stream.compact_output,
        style: encoding.style,
    };
    let has_own_formats = pipeline.encoding.is_some() || pipeline.transcoder().is_some();
    if !edit.edits_files() {
        ensure!(!edit.force, "--force goes with -i or --diff");
        // Kept rows need the header of their file, and a kept prolog the encoding that it names. A reject has neither.
        let lacks_context = |format| from == InputFormat::Rejects && (is_csv(format) || format == format::XML);
        let format = stream.to.filter(|&format| keeps_printed_text(format) && !lacks_context(format));
        let format = format
            .filter(|_| !options.is_afresh && !has_own_formats && !encoding.raw && !stream.quiet && !stream.null_input);
        return Ok(format.map(|format| Editing { options, destination: Destination::Output(format) }));
    }
    let option = if edit.diff { "--diff" } else { "-i" };
    let is_grouped = pipeline.stages.iter().any(takes_several);
    let obstacles = [
        (stream.max_count.is_some(), "-m, which would drop the other messages"),
        (stream.events || stream.stream_errors || stream.seq, "--stream or --seq, whose messages would not read back"),
        (stream.quiet, "-q, which would drop every result"),
        (stream.null_input || pipeline.reads_no_input, "-n, whose results come from no file"),
        (encoding.raw, "-r or -j, whose text would not read back"),
        (
            stream.input.malformed == Some(OnMalformed::Skip),
            "--malformed skip, which would drop lines (pass keeps them)",
        ),
        (is_grouped && inputs.len() > 1, "-s, batches or `input` over several files, which would mix them"),
        (from == InputFormat::Rejects, "--from rejects, whose messages come from other files"),
        (has_own_formats || pipeline.writes_on_failure(), "this target, which writes results in its own way"),
    ];
    if let Some((_, obstacle)) = obstacles.iter().find(|(is_given, _)| *is_given) {
        bail!("{option} does not go with {obstacle}");
    }
    let (mut targets, mut paths, mut distinct) = (HashMap::default(), HashSet::default(), Vec::new());
    for input in inputs.drain(..) {
        let (name, Input::File(path)) = (input.name(), &input) else {
            bail!("{option} needs a file, and cannot edit standard input")
        };
        let format = if let InputFormat::Format(format) = from { format } else { input.format() };
        ensure!(!is_archive(&name), "{option} cannot edit {name}, which is compressed: decompress it first");
        ensure!(can_edit(format), "{option} cannot edit {name}: write {} to a new file with --to", format.name());
        ensure!(!edit.diff || !format.is_binary(), "--diff is for text formats, and {name} is {}", format.name());
        if let Some(to) = stream.to.filter(|to| *to != format) {
            bail!("{option} keeps {name} in its own format, so it does not go with --to {}", to.name());
        }
        // A file that is not there is reported in its turn, and the others go on.
        if let Some(target) =
            path.exists().then(|| Target::new(path)).transpose().with_context(|| format!("cannot read {name}"))?
        {
            ensure!(target.is_file(), "{option} cannot edit {name}, which is not a plain file");
            if !paths.insert(target.path.clone()) {
                continue;
            }
            ensure!(
                targets.insert(name.clone(), target).is_none(),
                "{option} cannot tell two files called {name} apart"
            );
        }
        distinct.push(input);
    }
    *inputs = distinct;
    Ok(Some(Editing { options, destination: Destination::Files { targets: Arc::new(targets), is_dry: edit.diff } }))
}
