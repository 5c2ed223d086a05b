//! Moving messages: from the inputs, through the stages on any number of threads, to the output in order.
//!
//! ```text
//! source -> chunks -> work: decode, stages, encode -> in order -> sink: output, rejects, reports
//!                     on any thread
//! ```

mod chain;
mod document;
mod editing;
mod element;
mod fold;
mod host;
mod keyed_sums;
mod members;
mod notice;
mod ordered;
mod outcome;
mod parse;
mod pull;
mod records;
mod route;
mod sections;
mod settings;
mod shared;
mod sink;
mod source;
mod spool;
mod survey;
mod system;
mod transaction;
mod work;

use std::io::Write;
use std::sync::{Arc, Weak};
use std::thread;

pub use editing::takes_several;
pub use notice::{Failure, Notice, Origin, Reporter, Signature, Source, Strategy, Totals};
pub use settings::{Destination, Editing, InputFormat, Settings};
pub use shared::Stages;
pub use source::{Input, decompressed, is_archive};
pub use survey::{Survey, survey};
pub use system::{is_writable, use_huge_pages};

use crate::program::STACK_SIZE;
use fold::BatchWorker;
use ordered::{Ordered, lock};
use pull::{Packer, Puller};
use route::Route;
use shared::Shared;
use sink::Sink;
use source::Inputs;
use work::Worker;

/// Runs the inputs through the stages. It must be called within [`crate::program::with_stack`].
pub fn run(
    stages: Stages,
    inputs: Vec<Input>,
    mut settings: Settings,
    output: Box<dyn Write + Send>,
    reporter: Box<dyn Reporter>,
) -> Totals {
    settings.reading.keeps_spelling = route::keeps_spelling(&inputs, &settings);
    // Of the readers that mind the output, only that of XML has something to say to an edit in place.
    let in_place = settings.edits_files().then_some(crate::format::XML);
    settings.reading.output_format = settings.encoding.as_ref().map(|encoding| encoding.format).or(in_place);
    let route = Route::choose((*stages).as_ref(), &settings);
    if let Route::Messages = route {
        let (stages, own) = (stages.clone(), settings.clone());
        settings.reading.choose_bulk = Some(Arc::new(move |seen| route::choose_bulk((*stages).as_ref(), seen, &own)));
    }
    settings.reading.demand = route.demand((*stages).as_ref(), &settings);
    let settings = Arc::new(settings);
    let mut sink = Sink::new((*stages).as_ref().len(), &settings, output, reporter);
    sink.set_strategy(route.strategy());
    let shared = Arc::new_cyclic(|shared: &Weak<Shared>| {
        let (shared, own_route) = (shared.clone(), route.clone());
        let recruit = Box::new(move || shared.upgrade().map_or(1, |shared| recruit(&shared, &own_route)));
        let ordered = Ordered::new(Inputs::new(inputs, &settings), recruit, !matches!(route, Route::Messages));
        Shared::new(stages, settings, ordered, sink)
    });
    match &route {
        Route::Messages => {
            serve(&shared, &route);
            shared.ordered.await_end();
        }
        Route::Folded(fold, batching) => fold::run_batches(&shared, fold, *batching),
        Route::Pulled(pulling) => {
            sections::run(&shared, Puller::new(Packer::new(&shared, pulling)), pulling.split.as_ref())
        }
    }
    let totals = lock(&shared.sink).finish();
    shared.ordered.close();
    totals
}

fn recruit(shared: &Arc<Shared>, route: &Route) -> usize {
    let (threads, shared, route) = (shared.settings.threads(), shared.clone(), route.clone());
    start_threads(threads, move || serve(&shared, &route))
}

/// Starts the other threads. They are never joined, since one may be waiting for a pipe that no one needs any more.
fn start_threads(threads: usize, serve: impl FnOnce() + Clone + Send + 'static) -> usize {
    let start = |_| thread::Builder::new().stack_size(STACK_SIZE).spawn(serve.clone()).ok();
    // If the system has no room for a thread, those that did start do the work.
    1 + (1..threads).map_while(start).count()
}

fn serve(shared: &Arc<Shared>, route: &Route) {
    match route {
        Route::Messages => shared.ordered.serve(&mut Worker::new(shared), |outcome, worker| {
            editing::large::gather(shared, worker, outcome);
            document::gather(shared, worker, outcome);
            lock(&shared.sink).write(outcome, outcome.records.count());
        }),
        // On the other routes the first thread keeps the turn.
        Route::Folded(fold, batching) => {
            shared.ordered.serve(&mut BatchWorker::new(shared, fold, *batching), |_, _| {})
        }
        Route::Pulled(pulling) => shared.ordered.serve(&mut Packer::new(shared, pulling), |_, _| {}),
    }
}
