//! What is written in a format reads back the same.

use fastrand::Rng;
use jstage::format::{self, Encoding, Format};
use jstage::stage::Mode;
use jstage::stream::Settings;
use serde_json::{Value, json};

use crate::chunked::chunked;
use crate::{generate, run, seeded};

fn convert(bytes: &[u8], from: &'static dyn Format, to: &'static dyn Format, chunk_size: usize) -> Vec<u8> {
    let encoding = Some(Encoding { format: to, ..Encoding::default() });
    let settings = Settings { from: chunked(from, chunk_size), encoding, threads: Some(2), ..Settings::default() };
    let done = run(Mode::Transform, ".", bytes, settings);
    assert_eq!(done.reports, "", "{}", String::from_utf8_lossy(bytes));
    done.output
}

fn assert_round_trips(format: &'static dyn Format, most_messages: usize, generate: fn(&mut Rng) -> Value) {
    for (seed, mut random) in seeded(200) {
        let values = Vec::from_iter((0..random.usize(1..=most_messages)).map(|_| generate(&mut random)));
        let json = String::from_iter(values.iter().map(|value| format!("{value}\n")));
        let written = convert(json.as_bytes(), format::JSON, format, random.usize(1..500));
        let rewritten = convert(&written, format, format, random.usize(1..500));
        for bytes in [written, rewritten] {
            let read = convert(&bytes, format, format::JSON, random.usize(1..500));
            let read = serde_json::Deserializer::from_slice(&read)
                .into_iter::<Value>()
                .map(|value| format!("{}\n", value.unwrap()));
            assert_eq!(String::from_iter(read), json, "seed {seed}:\n{}", String::from_utf8_lossy(&bytes));
        }
    }
}

#[test]
fn yaml() {
    assert_round_trips(format::YAML, 5, |random| generate::value(random, 3));
}

#[test]
fn cbor() {
    assert_round_trips(format::CBOR, 5, |random| generate::value(random, 3));
}

#[test]
fn toml() {
    fn without_nulls(value: Value) -> Value {
        match value {
            Value::Null => json!({"was": "null"}),
            Value::Array(elements) => elements.into_iter().map(without_nulls).collect(),
            Value::Object(members) => {
                Value::Object(members.into_iter().map(|(key, member)| (key, without_nulls(member))).collect())
            }
            other => other,
        }
    }
    assert_round_trips(format::TOML, 1, |random| {
        without_nulls(json!({"first": generate::value(random, 3), "": generate::value(random, 4)}))
    });
}

#[test]
fn xml() {
    fn element(random: &mut Rng, depth: u32) -> Value {
        let mut built = json!({"t": generate::pick(random, &["a", "ns:b", "é-1"])});
        if random.bool() {
            built["a"] = json!({"id": generate::text(random), "xml:lang": generate::text(random)});
        }
        if depth > 0 && random.bool() {
            // Text beside text would read back as one piece.
            let others = [
                json!({"comment": " c "}),
                json!({"cdata": "<&"}),
                json!({"pi": {"target": "p", "content": "x"}}),
                element(random, depth - 1),
            ];
            built["c"] = (0..random.usize(..4))
                .flat_map(|_| [json!(generate::text(random) + "."), others[random.usize(..4)].clone()])
                .collect();
        }
        built
    }
    assert_round_trips(format::XML, 1, |random| element(random, 3));
}
