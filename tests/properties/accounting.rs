//! Whatever the threads, the chunks and the damage, the bytes are those of one thread and the counts are true.

use std::io::Write;
use std::sync::Arc;

use fastrand::Rng;
use jstage::definition::{Pipeline, Recipe, Request};
use jstage::format::{JSON, OnMalformed, Reading};
use jstage::program::with_stack;
use jstage::stage::{Batch, Mode};
use jstage::stream::{self, Input, Settings};

use crate::chunked::chunked;
use crate::generate::pick;
use crate::{Shared, run_batched, seeded};

/// A program, whether it runs on null, and its batch.
const SHAPES: [(&str, bool, Option<Batch>); 12] = [
    (".n, (10 / .n | empty), .id", false, None),
    ("select(.n > 2) | range(.n * 40)", false, None),
    ("[.id, (input | 10 / .n)]", false, None),
    ("inputs | .id, 10 / .n", true, None),
    ("foreach inputs as $m (0; . + 10 / $m.n)", true, None),
    ("limit(20; inputs | select(.n > 0) | .id)", true, None),
    ("input.id, ([inputs | 10 / .n] | add)", true, None),
    ("[inputs | 10 / .n] | length, add", true, None),
    ("reduce inputs as $m ({}; .[\"k\\($m.n)\"] += 1)", true, None),
    ("map(10 / .n) | .[]", false, Some(Batch::Of(3))),
    (".[] | input_line_number as $line | .id, 10 / .n", false, Some(Batch::Of(4))),
    ("sort_by(.n)[] | .id, 10 / .n", false, Some(Batch::All)),
];

fn damaged_lines(random: &mut Rng) -> String {
    const LITTER: [&str; 6] = ["oops", "{\"id\":", "[1,", "", "12 x", "  at handler"];
    let (indentation, litter, zeros) =
        (pick(random, &["", "", "  "]), [0, 3, 20][random.usize(..3)], [0, 0, 4][random.usize(..3)]);
    let line = |id: usize| match random.u32(..100) {
        roll if roll < litter && id > 0 => format!("{}\n", pick(random, &LITTER)),
        roll => format!("{indentation}{{\"id\":{id},\"n\":{}}}\n", if roll >= 100 - zeros { 0 } else { 1 + roll % 5 }),
    };
    (0..60).map(line).collect()
}

#[test]
fn every_way_of_running_writes_and_counts_as_one_thread_does() {
    for (seed, mut random) in seeded(500) {
        let ((program, null_input, batch), input) = (SHAPES[seed as usize % SHAPES.len()], damaged_lines(&mut random));
        let on_malformed =
            [OnMalformed::Fail, OnMalformed::Fail, OnMalformed::Skip, OnMalformed::Pass][random.usize(..4)];
        let settings = Settings {
            null_input,
            partial: random.bool(),
            stops_on_error: random.u32(..3) == 0,
            max_results: (random.u32(..4) == 0).then(|| random.u64(1..40)),
            reading: Reading { on_malformed, ..Reading::default() },
            ..Settings::default()
        };
        let varied = Settings {
            threads: Some(random.usize(1..5)),
            from: chunked(JSON, random.usize(10..400)),
            cancelled: Arc::default(),
            ..settings.clone()
        };
        let [alone, shared] = [Settings { threads: Some(1), ..settings }, varied].map(|settings| {
            let rejects = tempfile::NamedTempFile::new().unwrap();
            let done = run_batched(
                Mode::Split,
                program,
                input.as_bytes(),
                batch,
                Settings { rejects: Some(rejects.path().into()), ..settings },
            );
            let (output, totals) = (String::from_utf8(done.output).unwrap(), done.totals);
            let rejects = std::fs::read_to_string(rejects.path()).unwrap();
            let context = format!("seed {seed}: {program}\n{input}");
            assert_eq!(output.lines().count() as u64, totals.written + totals.passed, "{context}");
            assert!(rejects.lines().count() as u64 == totals.failed || (null_input && totals.read == 0), "{context}");
            (output, done.reports, rejects, [totals.read, totals.dropped, totals.failed, totals.skipped])
        });
        assert_eq!(shared, alone, "seed {seed}: {program}\n{input}");
    }
}

/// Takes so many bytes, and then fails as a full disk does.
struct Full(Shared, usize);

impl Write for Full {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        let length = bytes.len().min(self.1);
        self.1 -= length;
        if length == 0 { Err(std::io::ErrorKind::StorageFull.into()) } else { self.0.write(&bytes[..length]) }
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_result_counts_as_written_only_once_it_is() {
    for (seed, mut random) in seeded(40) {
        let (output, bytes) =
            (Shared::default(), String::from_iter((0..3000).map(|number| format!("{number}\n"))).into());
        let pipeline = Pipeline::of_recipe(Recipe::new(Mode::Split, "., \"x\" * 30".into()), &Request::default());
        let settings =
            Settings { threads: Some(3), from: chunked(JSON, random.usize(10..9000)), ..Settings::default() };
        let (inputs, full) =
            (vec![Input::Memory { name: "input".into(), bytes }], Full(output.clone(), random.usize(..100_000)));
        let totals = with_stack(|| {
            stream::run(Arc::new(pipeline), inputs, settings, Box::new(full), Box::new(Shared::default()))
        });
        let lines = output.0.lock().unwrap().iter().filter(|&&byte| byte == b'\n').count();
        assert_eq!((totals.written, totals.had_trouble), (lines as u64, true), "seed {seed}");
    }
}
