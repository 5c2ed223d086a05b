//! Properties over generated inputs and programs. Each test is seeded; `PROPERTY_ROUNDS=100` runs longer.

mod accounting;
#[path = "../common/chunked.rs"]
mod chunked;
mod command_lines;
mod edits;
mod engines;
mod formats;
mod generate;
mod index;
mod layouts;
mod printer;
mod search;
mod skim;
#[path = "../common/skimmed.rs"]
mod skimmed;
mod streams;
mod totals;

use std::io::Write;
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use jstage::definition::{Pipeline, Recipe, Request};
use jstage::program::with_stack;
use jstage::stage::{Batch, Mode};
use jstage::stream::{self, Input, Notice, Reporter, Settings, Totals};

/// One generator per round, so that a failure can name its seed.
fn seeded(rounds: u64) -> impl Iterator<Item = (u64, Rng)> {
    let factor = std::env::var("PROPERTY_ROUNDS").map_or(1, |factor| factor.parse().unwrap());
    (0..rounds * factor).map(|seed| (seed, Rng::with_seed(seed)))
}

#[derive(Clone, Default)]
struct Shared(Arc<Mutex<Vec<u8>>>);

impl Write for Shared {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

impl Reporter for Shared {
    fn wants(&mut self, notice: &Notice) -> bool {
        matches!(notice, Notice::Failed(_))
    }

    fn show(&mut self, notice: Notice) {
        if let Notice::Failed(failure) = notice {
            writeln!(self, "{}: {}", failure.origin, failure.text).unwrap();
        }
    }
}

struct Run {
    output: Vec<u8>,
    reports: String,
    totals: Totals,
}

/// A whole run in this process.
fn run(mode: Mode, program: &str, input: &[u8], settings: Settings) -> Run {
    run_batched(mode, program, input, None, settings)
}

fn run_batched(mode: Mode, program: &str, input: &[u8], batch: Option<Batch>, settings: Settings) -> Run {
    with_stack(|| {
        let pipeline = Pipeline::of_recipe(Recipe::new(mode, program.into()), &Request { batch, ..Request::default() });
        assert_eq!(pipeline.stages.len(), 1, "{program}");
        let (output, reports) = (Shared::default(), Shared::default());
        let inputs = vec![Input::Memory { name: "input".into(), bytes: input.into() }];
        let totals =
            stream::run(Arc::new(pipeline), inputs, settings, Box::new(output.clone()), Box::new(reports.clone()));
        let [output, reports] = [output, reports].map(|shared| shared.0.lock().unwrap().clone());
        Run { output, reports: String::from_utf8(reports).unwrap(), totals }
    })
}
