//! A document that comes in fragments, and still succeeds or fails as one message.

use std::io::Write;

use tempfile::SpooledTempFile;

use super::Settings;
use super::notice::{Failure, Origin};
use super::outcome::{Rejection, Streamed, Tally};
use super::spool::{OUTPUT, TEMPORARY, Written, copy, spool, writing};
use crate::stage::Runner;

pub struct LargeDocument {
    pub origin: Origin,
    /// As it was written, if rejects are kept.
    pub text: SpooledTempFile,
    pub output: SpooledTempFile,
    pub tally: Tally,
    pub results: u64,
    pub rejection: Option<Box<Rejection>>,
}

impl LargeDocument {
    pub fn new(origin: Origin) -> LargeDocument {
        LargeDocument { origin, text: spool(), output: spool(), tally: Tally::default(), results: 0, rejection: None }
    }

    /// `held` has the fragment's first results, if it had many. Only `--partial` writes to `output`.
    pub fn add(
        &mut self,
        streamed: Streamed,
        held: Option<SpooledTempFile>,
        settings: &Settings,
        output: &mut impl Write,
    ) -> Written {
        if streamed.fragment.supersedes && settings.partial && self.tally.written > 0 {
            self.fail("the document repeats the key of the array, whose first results --partial has written".into());
        } else if streamed.fragment.supersedes {
            (self.output, self.tally, self.results, self.rejection) = (spool(), Tally::default(), 0, None);
        }
        writing(TEMPORARY, self.text.write_all(&streamed.text))?;
        if self.rejection.is_some() {
            return Ok(());
        }
        if settings.partial {
            writing(OUTPUT, output.write_all(&streamed.output))?;
        } else {
            writing(TEMPORARY, held.map_or(Ok(0), |mut held| copy(&mut held, &mut self.output)))?;
            writing(TEMPORARY, self.output.write_all(&streamed.output))?;
        }
        self.tally += streamed.tally;
        self.results += streamed.results;
        self.rejection = streamed.rejection;
        if self.rejection.is_none() && self.results > settings.max_outputs {
            self.fail(Runner::too_many_results(settings.max_outputs).text(true));
        }
        Ok(())
    }

    fn fail(&mut self, text: String) {
        let failure = Failure { redacted: text.clone(), text, stage: Some(0), messages: 1, ..Failure::default() };
        self.rejection = Some(Box::new(Rejection { failure, ..Rejection::default() }));
    }
}
