//! Moving messages: from the inputs, through the stages on any number of threads, to the output in order.
//!
//! ```text
//! source -> chunks -> work: decode, stages, encode -> in order -> sink: output, rejects, reports
//!                     on any thread
//! ```

mod chain;
mod document;
mod editing;
mod host;
mod members;
mod notice;
mod ordered;
mod outcome;
mod parse;
mod pull;
mod records;
mod sections;
mod settings;
mod shared;
mod sink;
mod source;
mod spool;
mod system;
mod transaction;
mod work;

use std::io::Write;
use std::sync::{Arc, Mutex, Weak};
use std::thread;

pub use editing::{Destination, Editing, takes_several};
pub use notice::{Failure, Notice, Origin, Reporter, Source, Totals};
pub use settings::{InputFormat, Settings};
pub use shared::Stages;
pub use source::Input;
pub use system::{is_writable, use_huge_pages};

use crate::format::{self, Bulk};
use crate::program::STACK_SIZE;
use crate::stage::Stage;
use crate::value::Demand;
use ordered::{Ordered, lock};
use pull::{Packer, Puller};
use shared::Shared;
use sink::Sink;
use source::Inputs;
use work::Worker;

/// How the work of a run is shared out.
#[derive(Clone)]
enum Route {
    /// Each message goes through all stages on any thread.
    Messages,
    /// Any thread parses, and keeps this much of each message. One thread runs the stages.
    Pulled(Arc<Demand>),
}

/// Runs the inputs through the stages. It must be called within [`crate::program::with_stack`].
pub fn run(
    stages: Stages,
    inputs: Vec<Input>,
    mut settings: Settings,
    output: Box<dyn Write + Send>,
    reporter: Box<dyn Reporter>,
) -> Totals {
    let list = (*stages).as_ref();
    let is_sequential = settings.null_input || settings.trace || list.iter().any(Stage::is_sequential);
    let route = if is_sequential { Route::Pulled(Arc::new(Demand::WHOLE)) } else { Route::Messages };
    let output_format = settings.encoding.as_ref().map(|encoding| encoding.format);
    let may_stream = !is_sequential
        && !settings.edits_files()
        && !settings.encoding.is_some_and(|encoding| encoding.holds_one_document());
    if let Some(keys) = list.first().filter(|_| may_stream).and_then(Stage::streamed_path) {
        settings.reading.choose_bulk = Some(Arc::new(move |_| Some(Bulk { keys: keys.clone(), is_object: false })));
    }
    settings.reading.keeps_spelling = output_format == Some(format::YAML) || settings.edits_files();
    settings.reading.output_format = output_format;
    let settings = Arc::new(settings);
    let sink = Arc::new(Mutex::new(Sink::new(list.len(), &settings, output, reporter)));
    let shared = Arc::new_cyclic(|shared: &Weak<Shared>| {
        let (shared, own_route) = (shared.clone(), route.clone());
        let recruit = Box::new(move || shared.upgrade().map_or(1, |shared| recruit(&shared, &own_route)));
        let ordered = Arc::new(Ordered::new(Inputs::new(inputs, &settings), recruit, is_sequential));
        Shared { stages, settings, ordered, sink }
    });
    match &route {
        Route::Messages => {
            serve(&shared, &route);
            shared.ordered.await_end();
        }
        Route::Pulled(demand) => sections::run(&shared, Puller::new(Packer::new(&shared, demand))),
    }
    let totals = lock(&shared.sink).finish();
    shared.ordered.close();
    totals
}

/// Starts the other threads. They are never joined, since one may be waiting for a pipe that no one needs any more.
fn recruit(shared: &Arc<Shared>, route: &Route) -> usize {
    let threads = shared.settings.threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from));
    let start = |_| {
        let (shared, route) = (shared.clone(), route.clone());
        thread::Builder::new().stack_size(STACK_SIZE).spawn(move || serve(&shared, &route)).ok()
    };
    // If the system has no room for a thread, those that did start do the work.
    1 + (1..threads).map_while(start).count()
}

fn serve(shared: &Arc<Shared>, route: &Route) {
    match route {
        Route::Messages => shared.ordered.serve(&mut Worker::new(shared), |outcome, worker| {
            if outcome.fragment.is_some() {
                document::gather(shared, worker, outcome);
            }
            lock(&shared.sink).write(outcome, outcome.records.count());
        }),
        Route::Pulled(demand) => shared.ordered.serve(&mut Packer::new(shared, demand), |_, _| {}),
    }
}
