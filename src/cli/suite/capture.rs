//! Running a job with its results and errors kept in memory.

use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use crate::cli::console::Console;
use crate::cli::job::Job;
use crate::cli::report;
use crate::definition::Pipeline;
use crate::format::{self, decode_all};
use crate::stream::{self, Input, Notice, Reporter, Settings};
use crate::value::Value;

pub fn read_messages(path: PathBuf) -> Result<Vec<Value>, String> {
    let pipeline = Arc::new(Pipeline::default());
    let (results, mut errors) = capture(&pipeline, vec![Input::File(path)], Settings::default());
    errors.pop().map_or(Ok(results), |error| Err(error.redacted))
}

pub struct ErrorText {
    pub full: String,
    /// Without any data.
    pub redacted: String,
}

impl ErrorText {
    fn without_data(text: String) -> ErrorText {
        ErrorText { full: text.clone(), redacted: text }
    }
}

pub fn outcome(Job { pipeline, inputs, settings, .. }: Job) -> (Vec<Value>, Vec<ErrorText>) {
    if pipeline.findings.worst().is_none() {
        return capture(&Arc::new(pipeline), inputs, settings);
    }
    let findings = pipeline.findings.iter().map(|finding| Console::PLAIN.render_finding(finding));
    (Vec::from_iter(pipeline.refusal_output()), findings.map(ErrorText::without_data).collect())
}

fn capture(pipeline: &Arc<Pipeline>, inputs: Vec<Input>, settings: Settings) -> (Vec<Value>, Vec<ErrorText>) {
    let ((output, written), (errors, reported), (printed, shown)) = (mpsc::channel(), mpsc::channel(), mpsc::channel());
    let totals = stream::run(
        pipeline.clone(),
        inputs,
        settings,
        Box::new(OutputCollector(output)),
        Box::new(ErrorCollector { errors: errors.clone(), printed, pipeline: pipeline.clone() }),
    );
    if let Some(status) = totals.halt_status.filter(|&status| status != 0) {
        let redacted = format!("error: the program halted with status {status}");
        let _ = errors
            .send(ErrorText { full: format!("{redacted}: {}", shown.try_iter().last().unwrap_or_default()), redacted });
    }
    (
        decode_all(format::JSON, written.try_iter().flatten().collect()).unwrap_or_default().0,
        reported.try_iter().collect(),
    )
}

struct OutputCollector(mpsc::Sender<Vec<u8>>);

impl Write for OutputCollector {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.send(bytes.to_vec()).map(|()| bytes.len()).map_err(std::io::Error::other)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

struct ErrorCollector {
    errors: mpsc::Sender<ErrorText>,
    /// The last of these is the message of `halt_error`.
    printed: mpsc::Sender<String>,
    pipeline: Arc<Pipeline>,
}

impl Reporter for ErrorCollector {
    fn wants(&mut self, notice: &Notice) -> bool {
        matches!(notice, Notice::Failed(_) | Notice::Trouble(_) | Notice::Printed { .. })
    }

    fn show(&mut self, notice: Notice) {
        let _ = match notice {
            Notice::Failed(failure) => {
                let text = |redacts| format!("error: {}", report::title(failure, &self.pipeline, redacts));
                self.errors.send(ErrorText { full: text(false), redacted: text(true) })
            }
            Notice::Trouble(reason) => self.errors.send(ErrorText::without_data(reason.into())),
            Notice::Printed { text, .. } => return drop(self.printed.send(text.into())),
            _ => Ok(()),
        };
    }
}
