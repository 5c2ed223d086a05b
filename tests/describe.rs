//! `describe` on generated and on large inputs. Small cases are in `cases/describe.jsonl`.

#[path = "common/chunked.rs"]
mod chunked;
mod common;
#[allow(dead_code)] // Only its values are needed here.
#[path = "properties/generate.rs"]
mod generate;

use common::Folder;
use fastrand::Rng;
use jstage::describe::{Shape, describe};
use jstage::format::JSON;
use jstage::stream::{Input, Notice, Reporter, Settings};
use predicates::str::contains;
use serde_json::{Value, json};

struct Silent;

impl Reporter for Silent {
    fn wants(&mut self, _: &Notice) -> bool {
        false
    }

    fn show(&mut self, _: Notice) {}
}

fn shape_of(text: &str, chunk_size: usize, threads: usize) -> Shape {
    let settings = Settings { from: chunked::chunked(JSON, chunk_size), threads: Some(threads), ..Settings::default() };
    describe(vec![Input::Memory { name: "input".into(), bytes: text.into() }], settings, Box::new(Silent), true).0
}

fn rows(shape: &Shape) -> Vec<String> {
    shape.rows().iter().map(|row| row.to_value(true).to_string()).collect()
}

fn lines(messages: &[Value]) -> String {
    messages.iter().map(|message| format!("{message}\n")).collect()
}

fn messages(random: &mut Rng) -> Vec<Value> {
    let message = |random: &mut Rng| match random.u32(..4) {
        0 => generate::value(random, 3),
        1 => {
            let keys = [1, 3, 30][random.usize(..3)];
            let member = |_| {
                (format!("{}{}", generate::pick(random, &["u", ""]), random.u32(..20_000)), generate::value(random, 1))
            };
            json!({"a": serde_json::Map::from_iter((0..keys).map(member))})
        }
        _ => serde_json::from_str(&generate::message(random, 3)).unwrap_or_default(),
    };
    (0..[1, 2, 5, 40][random.usize(..4)]).map(|_| message(random)).collect()
}

fn validator(shape: &Shape) -> jsonschema::Validator {
    jsonschema::validator_for(&serde_json::from_str(&shape.json_schema().to_string()).unwrap()).unwrap()
}

#[test]
fn the_input_fits_its_schema() {
    for seed in 0..200 {
        let messages = messages(&mut Rng::with_seed(seed));
        let shape = shape_of(&lines(&messages), 200, 2);
        let validator = validator(&shape);
        assert!(messages.iter().all(|message| validator.is_valid(message)), "seed {seed}: {}", shape.json_schema());
    }
}

#[test]
fn the_schema_refuses_other_data() {
    let validator = validator(&shape_of("{\"a\":1,\"b\":[\"x\"]}\n{\"a\":2}\n", 1000, 1));
    assert!(validator.is_valid(&json!({"a": 9, "c": null})));
    for other in [json!({}), json!({"a": 1.5}), json!({"a": 1, "b": [1]}), json!([])] {
        assert!(!validator.is_valid(&other), "{other}");
    }
}

#[test]
fn chunks_and_threads_change_no_count() {
    let counts = |shape: Shape| {
        let mut counts = Vec::from_iter(shape.rows().iter().map(|row| (row.path.clone(), row.shape.kinds())));
        counts.sort();
        counts
    };
    for seed in 0..100 {
        let text = lines(&messages(&mut Rng::with_seed(seed)));
        assert_eq!(counts(shape_of(&text, 64, 3)), counts(shape_of(&text, 1 << 20, 1)), "seed {seed}");
    }
}

fn large_document(last: Value) -> String {
    let items = Vec::from_iter((0..30_000).map(|number| json!({"n": number, "pad": "x".repeat(40)})).chain([last]));
    json!({"head": 1, "data": {"items": items, "next": null}, "tail": true}).to_string()
}

#[test]
fn a_large_document_is_one_message_or_none() {
    let document = large_document(json!({"n": "odd"}));
    let whole = rows(&shape_of(&document, 1 << 26, 1));
    assert!(whole.contains(&r#"{"path":".data.items","present":1,"types":{"array":1}}"#.into()));
    assert_eq!(rows(&shape_of(&document, 1 << 16, 2)), whole);
    let cut = format!("{}\n7\n", &document[..document.len() - 100]);
    assert_eq!(rows(&shape_of(&cut, 1 << 16, 2)), rows(&shape_of("7", 1 << 16, 1)));
}

#[test]
fn paths_are_bounded() {
    let word = |number: usize| String::from_iter(number.to_string().bytes().map(|digit| char::from(digit + 49)));
    let messages = Vec::from_iter(
        (0..40_000).map(|number| json!({"kept": 1, "by": {word(number % 200): {word(number / 200): number}}})),
    );
    let shape = shape_of(&lines(&messages), 1 << 16, 2);
    assert!(shape.rows().len() < 1000 && shape.rows()[1].path == ".kept");
    let validator = validator(&shape);
    assert!(messages.iter().all(|message| validator.is_valid(message)));
}

#[test]
fn an_element_of_a_large_document_is_counted_from_its_start() {
    let folder = Folder::new();
    folder.write("large.json", large_document(json!({"n": "odd"})));
    for program in [".data.items[] | .n + 1", ".data.items | map(.n + 1) | add"] {
        folder.jstage(&["split", program, "large.json"]).assert().code(5).stderr(contains("in .data.items[30000]\n"));
    }
    let mut slurping = folder.jstage(&["split", "-s", "map(. + 1) | add"]);
    slurping.write_stdin("1234567\n".repeat(100_000) + "[]").assert().code(5).stderr(contains("in .[100000]\n"));
}
