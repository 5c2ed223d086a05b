//! Whatever the threads and chunks, the output is the same and every message is accounted for once.

use base64::{Engine, prelude::BASE64_STANDARD};
use fastrand::Rng;
use jstage::format::JSON;
use jstage::stage::Mode;
use jstage::stream::{InputFormat, Settings};
use serde_json::{Value, json};

use crate::chunked::chunked;
use crate::{Run, generate, run, seeded};

/// The run, and the original text of each reject.
fn run_with_rejects(program: &str, input: &[u8], settings: Settings) -> (Run, Vec<Vec<u8>>, Vec<u8>) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let done = run(Mode::Split, program, input, Settings { rejects: Some(file.path().into()), ..settings });
    let records = std::fs::read(file.path()).unwrap();
    let text = |record: Value| {
        record["input"]
            .as_str()
            .map_or_else(|| BASE64_STANDARD.decode(record["input_base64"].as_str().unwrap()).unwrap(), Vec::from)
    };
    (
        done,
        serde_json::Deserializer::from_slice(&records).into_iter().map(|record| text(record.unwrap())).collect(),
        records,
    )
}

fn varied(random: &mut Rng, largest_chunk: usize) -> Settings {
    Settings {
        threads: Some(random.usize(1..5)),
        from: chunked(JSON, random.usize(largest_chunk / 100 + 1..largest_chunk)),
        ..Settings::default()
    }
}

#[test]
fn threads_and_chunks_change_nothing() {
    const LITTER: [&str; 12] =
        ["oops\n", "{\n", "}\n", "[1,\n", "\"open\n", "  ", "\n", "\r\n", ",", "{\"a\":\n", "200 OK\n", "]"];
    for (seed, mut random) in seeded(300) {
        let (layout, litter) = (random.u32(..4), [0, 0, 3, 30][random.usize(..4)]);
        let mut input = String::new();
        for _ in 0..random.usize(..40) {
            let value = generate::value(&mut random, 2);
            input +=
                &if layout == 0 || (layout == 1 && random.bool()) { format!("{value:#}") } else { value.to_string() };
            input += if layout == 2 { generate::pick(&mut random, &[" ", "\n", "\n\n"]) } else { "\n" };
            input += if random.u32(..100) < litter { generate::pick(&mut random, &LITTER) } else { "" };
        }
        let program = "if type == \"boolean\" then 1, error(\"no\") else ., length end";
        let max_results = (random.u32(..4) == 0).then(|| random.u64(..30));
        let (partial, stops_on_error) = (random.bool(), random.u32(..8) == 0 && litter == 0);
        let observe = |program: &str, settings: Settings| {
            let (done, rejects, _) = run_with_rejects(
                program,
                input.as_bytes(),
                Settings { max_results, partial, stops_on_error, ..settings },
            );
            let rejects = Vec::from_iter(rejects.iter().map(|text| String::from_utf8_lossy(text).into_owned()));
            (
                String::from_utf8(done.output).unwrap(),
                done.reports,
                rejects,
                [done.totals.read, done.totals.written, done.totals.failed],
            )
        };
        let whole = observe(program, Settings::default());
        assert_eq!(observe(program, varied(&mut random, 200)), whole, "seed {seed}:\n{input}");
        let in_sequence = format!("input_line_number as $line | {program}");
        assert_eq!(observe(&in_sequence, varied(&mut random, 200)), whole, "in sequence, seed {seed}:\n{input}");
    }
}

#[test]
fn every_message_is_written_dropped_or_rejected_once() {
    for (seed, mut random) in seeded(150) {
        let (mut input, mut written, mut rejected, mut dropped) = (Vec::new(), String::new(), Vec::new(), 0);
        for id in 0..random.u64(1..80) {
            let fate = generate::pick(&mut random, &["keep", "keep", "keep", "drop", "fail", "damage"]);
            let mut line =
                json!({"id": id, "fate": fate, "data": generate::value(&mut random, 2)}).to_string().into_bytes();
            match (fate, random.usize(8..line.len()), random.u32(..3)) {
                ("keep", ..) => written += &format!("{id}\n"),
                ("drop", ..) => dropped += 1,
                // The first lines of an input decide whether it is a document, so only later ones are cut.
                ("damage", position, 0) if id > 0 && !written.is_empty() => {
                    line = line[..position].trim_ascii_end().into()
                }
                ("damage", position, 1) => line.insert(position, 0xFF),
                ("damage", ..) => line.extend(b" x"),
                _ => {}
            }
            rejected.extend(matches!(fate, "fail" | "damage").then(|| line.clone()));
            input.extend(line.into_iter().chain(*b"\n"));
        }
        let program = "if .fate == \"keep\" then .id elif .fate == \"drop\" then empty else .id, error end";
        let (done, rejects, records) = run_with_rejects(program, &input, varied(&mut random, 2000));
        let shown = String::from_utf8_lossy(&input);
        assert_eq!(String::from_utf8(done.output).unwrap(), written, "seed {seed}:\n{shown}");
        assert_eq!(rejects, rejected, "seed {seed}:\n{shown}");
        let totals = done.totals;
        assert_eq!(
            (totals.dropped, totals.failed, totals.read),
            (dropped, rejected.len() as u64, totals.written + totals.dropped + totals.failed)
        );

        let (_, replayed, _) =
            run_with_rejects("error", &records, Settings { from: InputFormat::Rejects, ..varied(&mut random, 2000) });
        assert_eq!(replayed, rejected, "replayed, seed {seed}");
    }
}

/// Large enough to be streamed in several fragments.
fn elements(random: &mut Rng, separator: &str) -> String {
    let some =
        Vec::from_iter((0..40).map(|_| {
            json!({"items": [generate::value(random, 2)], "text": "], \\\"items\": [".repeat(20)}).to_string()
        }));
    let block = some.join(separator);
    vec![block.as_str(); 2_400_000 / block.len()].join(separator)
}

#[test]
fn a_streamed_document_gives_what_a_held_one_does() {
    for (seed, mut random) in seeded(10) {
        let separator = generate::pick(&mut random, &[",", ",\n  ", " , "]);
        let items = elements(&mut random, separator);
        let before = generate::pick(&mut random, &["", "\n", "{\"a\":{\"items\":[7]}}\n"]);
        let document = match seed % 10 {
            0 => format!("{{\"other\":[{items}],\"a\":{{\"items\":[1,2]}}}}"),
            1 => format!("{{\"a\":{{\"items\":[{items}],\"items\":[1]}}}}"),
            2 => format!("{{\"a\":{{\"items\":[\"fail\",{items}]}},\"\\u0061\":{{\"items\":[{items}]}}}}"),
            3 => format!("{{\"a\":{{\"items\":[{items},\"fail\",{items}]}}}}"),
            4 => format!("{{\"a\":{{\"items\":[{items},]}}}}"),
            5 => format!("{{\"a\":{{\"items\":[{items},oops,{items}]}}}}"),
            6 => format!("{{\"a\":{{\"items\":[{items}"),
            7 => format!("{{\"a\":{{\"items\":[{items}]}},\"a\":null}}"),
            _ => format!("{{ \"z\": {{\"items\": [0]}}, \"a\": {{\"n\": 1, \"items\": [ {items} ], \"m\": [2, 3]}} }}"),
        };
        let input = format!("{before}{document}\n{{\"a\":{{\"items\":[8]}}}}\n");
        let mut observe = |start: &str| {
            let program = format!("{start}.a.items[] | if . == \"fail\" then error else .items? // . end");
            let (done, rejects, _) = run_with_rejects(&program, input.as_bytes(), varied(&mut random, 500_000));
            (
                done.output,
                rejects.concat().into_iter().filter(|byte| !byte.is_ascii_whitespace()).collect::<Vec<_>>(),
                done.totals.written,
            )
        };
        let (streamed, held) = (observe(""), observe("first(.) | "));
        assert!(
            streamed == held,
            "seed {seed}: {:?} against {:?}",
            (streamed.2, streamed.1.len()),
            (held.2, held.1.len())
        );
    }
}

#[test]
fn a_long_line_of_values_is_cut_between_them() {
    for (seed, mut random) in seeded(3) {
        let values = elements(&mut random, ["", " ", " 12 \"a b\" "][seed as usize % 3]);
        let count = serde_json::Deserializer::from_str(&values).into_iter::<Value>().count() as u64;
        let (done, rejects, _) =
            run_with_rejects("1", format!("{values} oops {values}\n2\n").as_bytes(), varied(&mut random, 500_000));
        assert_eq!((done.totals.written, done.totals.failed), (count + 1, 1), "seed {seed}");
        assert!(rejects[0].trim_ascii() == format!("oops {values}").as_bytes(), "seed {seed}");
    }
}
