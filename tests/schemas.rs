//! Checking our own value, by the quick way or the full one, gives the verdict of the library on serde_json's.

use std::path::Path;
use std::rc::Rc;

use fastrand::Rng;
use fearless_simd::Level;
use jstage::definition::{Pipeline, Recipe, Request, SchemaName};
use jstage::program::with_stack;
use jstage::stage::{JsonSchema, Mode, Runner, Validator};
use jstage::value::print::{self, Style};
use jstage::value::{Demand, Document, Skimmer};
use serde_json::{Map, Value, json};

const KEYS: [&str; 4] = ["a", "b", "é\n", "const"];

fn pick<T: Clone>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())].clone()
}

fn some<T>(random: &mut Rng, mut make: impl FnMut(&mut Rng) -> T) -> Vec<T> {
    (0..random.usize(..4)).map(|_| make(random)).collect()
}

fn instance(random: &mut Rng, depth: usize) -> Value {
    match random.u8(..if depth == 0 { 4 } else { 8 }) {
        0 => pick(random, &[json!(null), json!(true), json!(false)]),
        1 | 2 => pick(random, &[json!(0), json!(1), json!(2), json!(-3), json!(1.0), json!(1.5)]),
        3 => pick(random, &["", "a", "ab", "éé", "a\n", "2031-02-03"]).into(),
        4 => some(random, |random| instance(random, depth - 1)).into(),
        _ => Map::from_iter(some(random, |random| (pick(random, &KEYS).into(), instance(random, depth - 1)))).into(),
    }
}

fn schema(random: &mut Rng, depth: usize, may_refer: bool) -> Value {
    let keyword = |random: &mut Rng| {
        let inner = |random: &mut Rng| schema(random, depth - 1, may_refer);
        let types = ["null", "boolean", "integer", "number", "string", "array", "object"];
        let (name, operand) = match random.u8(..if depth == 0 { 9 } else { 17 }) {
            0 => ("type", pick(random, &types).into()),
            1 => ("type", types.into_iter().filter(|&name| name == "object" || random.bool()).collect()),
            2 => (
                pick(random, &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"]),
                pick(random, &[json!(1), json!(1.5)]),
            ),
            3 => (
                pick(random, &["minLength", "maxLength", "minItems", "maxItems", "minProperties"]),
                random.u8(..3).into(),
            ),
            4 => ("enum", json!(["a\n", instance(random, 1)])),
            5 => ("const", instance(random, 1)),
            6 => ("required", json!([pick(random, &KEYS)])),
            7 => pick(
                random,
                &[
                    ("format", json!("date")),
                    ("pattern", json!("^a")),
                    ("multipleOf", json!(0.5)),
                    ("uniqueItems", json!(true)),
                ],
            ),
            8 if may_refer => ("$ref", json!("#/definitions/part")),
            8 => ("title", json!("no rule")),
            9 => ("items", inner(random)),
            10 | 11 => ("additionalProperties", if random.bool() { inner(random) } else { json!(false) }),
            12 => (pick(random, &["anyOf", "oneOf"]), json!([inner(random), inner(random)])),
            _ => (
                "properties",
                Map::from_iter(some(random, |random| (pick(random, &KEYS).into(), inner(random)))).into(),
            ),
        };
        (name.to_owned(), operand)
    };
    Map::from_iter(some(random, keyword)).into()
}

/// With nodes for no more than is demanded.
fn skimmed(instance: &Value, demand: &Demand, skimmer: &mut Skimmer) -> jstage::value::Value {
    let (text, mut document) = (instance.to_string(), Document::default());
    document.load(text.clone().into(), text.len());
    skimmer.skim_at(Level::new(), &mut document, demand).unwrap();
    Rc::new(document).value(0)
}

#[test]
fn verdicts_agree_with_the_library_on_its_own_values() {
    let folder = tempfile::tempdir().unwrap();
    let (file, mut verdicts) = (folder.path().join("schema.json"), [0; 2]);
    for seed in 0..1500 {
        let random = &mut Rng::with_seed(seed);
        let mut whole = schema(random, 2, true);
        whole["definitions"] = json!({"part": schema(random, 1, false)});
        if random.bool() {
            whole["$schema"] = json!("http://json-schema.org/draft-07/schema#");
        }
        let Ok(theirs) = jsonschema::options().should_validate_formats(true).build(&whole) else { continue };
        std::fs::write(&file, whole.to_string()).unwrap();
        let load = |path: &Path| Ok(serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap());
        let ours = JsonSchema::open(&file, None, load).unwrap();
        let (admit, mut skimmer) = (ours.for_thread(), Skimmer::default());
        let demand = if seed % 4 == 0 { Demand::WHOLE } else { ours.demand() };
        // Only messages whose keys are plain and keep one order are checked by place.
        let is_tidy = seed % 3 > 0;
        for _ in 0..40 {
            let mut instance = instance(random, 2);
            if is_tidy {
                instance = serde_json::from_str(&instance.to_string().replace("é\\n", "é")).unwrap();
                instance.sort_all_objects();
            }
            let mut value = jstage::value::Value::parse(instance.to_string().as_bytes()).unwrap();
            if value.is_container() && random.u8(..3) > 0 {
                value = skimmed(&instance, &demand, &mut skimmer);
            } else if random.bool() {
                // Opened, as a program leaves it.
                value.object_mut();
                value.array_mut();
            }
            let verdict = theirs.is_valid(&instance);
            assert_eq!(admit(&mut value, 0).is_ok(), verdict, "seed {seed}: {instance} against {whole}");
            verdicts[usize::from(verdict)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 5000), "{verdicts:?}");
}

#[test]
fn a_result_that_is_never_built_is_checked_as_one_that_is() {
    const PROGRAMS: [&str; 3] =
        ["{a: .[0], b: .[1]}", ".[] | {a: {b: ., const: (.a? // 1.5)}}", "{const: {}, x: .[1], a: {a: .}}"];
    let folder = tempfile::tempdir().unwrap();
    let (file, mut verdicts) = (folder.path().join("schema.json"), [0; 2]);
    with_stack(|| {
        for seed in 0..1500 {
            let random = &mut Rng::with_seed(seed);
            std::fs::write(&file, schema(random, 2, false).to_string()).unwrap();
            let request = Request { schema: Some(SchemaName::new(file.clone())), ..Request::default() };
            let pipeline = Pipeline::of_recipe(Recipe::new(Mode::Split, pick(random, &PROGRAMS).into()), &request);
            let [built, mut written] = [(); 2].map(|()| Runner::new(&pipeline.stages, &Rc::default(), 10, false));
            let style = Style { pretty: random.bool(), ..Style::default() };
            let Some(write) = written.write_text(style) else { continue };
            for _ in 0..10 {
                // Some objects come to repeat a key.
                let text = json!([instance(random, 2), instance(random, 2)]).to_string().replace("const", "a");
                let message = || jstage::value::Value::parse(text.as_bytes()).unwrap();
                let [mut expected, mut found] = [Vec::new(), Vec::new()];
                let verdict = built.run(&mut message(), &mut |result| Ok(print::write(result, style, &mut expected)?));
                let flow = written.run(&mut message(), &mut |input| write(input, &mut found));
                assert_eq!(format!("{flow:?}"), format!("{verdict:?}"), "seed {seed}: {text}");
                // It may leave out more of the values that do not count, but no fewer.
                let values = |text: &[u8]| {
                    Vec::from_iter(serde_json::Deserializer::from_slice(text).into_iter::<Value>().flatten())
                };
                let is_alike =
                    found == expected || (found.len() < expected.len() && values(&found) == values(&expected));
                assert!(flow.is_err() || is_alike, "seed {seed}: {text}");
                verdicts[usize::from(flow.is_ok())] += 1;
            }
        }
    });
    assert!(verdicts.iter().all(|&count| count > 500), "{verdicts:?}");
}

#[test]
fn the_validator_sees_all_of_a_skimmed_part_of_a_built_result() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("schema.json");
    std::fs::write(&file, "{}").unwrap();
    // A number on its bound leaves the quick check unsure.
    let ours = JsonSchema::open(&file, None, |_| {
        Ok(json!({"properties": {"n": {"maximum": 1.5}, "list": {"items": {"required": ["a"]}}}}))
    });
    let list = || skimmed(&json!([{"a": 1}]), &Demand::default(), &mut Skimmer::default());
    let mut result = jstage::value::Value::record([("n", 1.5.into()), ("list", list())]);
    assert!(ours.unwrap().admit(&mut result, 0).is_ok());
    assert!(result.get("list").unwrap().completed().is_none() && list().completed().is_some());
}
