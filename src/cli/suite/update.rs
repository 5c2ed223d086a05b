//! `test --update`: writes results into the `expect` of their cases, and leaves the rest of the text alone.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, anyhow};

use crate::definition::DefinitionFile;
use crate::edit::{Anchors, Editor, Options, Original, Placement, Recoder, Replacement, Target};
use crate::format::Reading;
use crate::value::{Value, path};

/// The results of the case at this position in its suite.
pub type Update = (usize, Vec<Value>);

/// `target` was taken before the suite was read, so that a change made since then is noticed.
pub fn apply(suite: &Path, target: &Target, updates: Vec<Update>) -> Result<()> {
    let file = DefinitionFile::open_with_data(suite, Some("input")).map_err(|finding| anyhow!(finding.message))?;
    let original = Original {
        format: file.format,
        text: file.text.as_bytes().into(),
        message: file.root().value,
        ..Original::default()
    };
    let (mut updated, list) = (original.message.clone(), original.message.get("cases").map(|_| Value::from("cases")));
    let edit = || {
        for (position, results) in updates {
            let place = Vec::from_iter(list.clone().into_iter().chain([position.into(), "expect".into()]));
            path::set(&mut updated, &place, results.into())?;
        }
        // A case that shares its `expect` with another must not change that one.
        let options = Options { anchors: Anchors::Detach, is_forced: true, ..Options::default() };
        Editor::new(options, &Reading::default()).stored(&original, Placement::Own, Some(&original), &updated)
    };
    let text = edit().map_err(|error| anyhow!(error.text(true)))?;

    let stored = std::fs::read(&target.path)?;
    let (encoding, mark) = encoding_rs::Encoding::for_bom(&stored).unwrap_or((encoding_rs::UTF_8, 0));
    let mut output = Recoder::new(Replacement::new(target)?, encoding, &stored[..mark])?;
    output.write_all(&text)?;
    output.finish()?.store(target).context("it is left as it was")
}
