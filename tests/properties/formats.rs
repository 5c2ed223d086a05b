//! What is written in a format reads back the same.

use fastrand::Rng;
use jstage::format::protobuf::Schema;
use jstage::format::{self, Encoding, Format, FormatOptions, Reading};
use jstage::stage::Mode;
use jstage::stream::Settings;
use serde_json::{Value, json};

use crate::chunked::chunked;
use crate::{Run, generate, run, seeded};

fn options(change: impl FnOnce(&mut FormatOptions)) -> &'static FormatOptions {
    let options = Box::leak(Box::new(FormatOptions::USUAL.clone()));
    change(options);
    options
}

type Formats = [&'static dyn Format; 2];

fn convert(bytes: &[u8], [from, to]: Formats, options: &'static FormatOptions, chunk_size: usize) -> Run {
    let settings = Settings {
        from: chunked(from, chunk_size),
        reading: Reading { options, ..Reading::default() },
        encoding: Some(Encoding { format: to, options, ..Encoding::default() }),
        threads: Some(2),
        ..Settings::default()
    };
    run(Mode::Transform, ".", bytes, settings)
}

fn assert_round_trips(format: &'static dyn Format, most_messages: usize, generate: fn(&mut Rng) -> Value) {
    assert_round_trips_with(format, FormatOptions::USUAL, most_messages, generate)
}

fn assert_round_trips_with(
    format: &'static dyn Format,
    options: &'static FormatOptions,
    most_messages: usize,
    generate: fn(&mut Rng) -> Value,
) {
    for (seed, mut random) in seeded(200) {
        let values = Vec::from_iter((0..random.usize(1..=most_messages)).map(|_| generate(&mut random)));
        let json = String::from_iter(values.iter().map(|value| format!("{value}\n")));
        let mut convert = |bytes: &[u8], formats: Formats| {
            let done = convert(bytes, formats, options, random.usize(1..500));
            assert_eq!(done.reports, "", "seed {seed}: {}", String::from_utf8_lossy(bytes));
            assert_eq!(done.totals.written, values.len() as u64, "seed {seed}: {}", String::from_utf8_lossy(bytes));
            done.output
        };
        let written = convert(json.as_bytes(), [format::JSON, format]);
        let rewritten = convert(&written, [format, format]);
        for bytes in [written, rewritten] {
            let read = convert(&bytes, [format, format::JSON]);
            let read = serde_json::Deserializer::from_slice(&read)
                .into_iter::<Value>()
                .map(|value| format!("{}\n", value.unwrap()));
            assert_eq!(String::from_iter(read), json, "seed {seed}:\n{}", String::from_utf8_lossy(&bytes));
        }
    }
}

/// Text of up to `most` pieces.
fn soup(random: &mut Rng, pieces: &[&str], most: usize) -> String {
    (0..random.usize(..=most)).map(|_| generate::pick(random, pieces)).collect()
}

#[test]
fn csv_and_tsv() {
    fn row(random: &mut Rng) -> Value {
        let mut cell = || match random.usize(..6) {
            0 | 1 => Value::Null,
            2 => json!(random.bool()),
            3 => json!(random.i64(..) >> random.u32(..64)),
            4 => json!(random.f64() * 1e6),
            _ => json!(
                soup(random, &["\"", ",", "\t", "\n", "\r", " ", ";", "\\", "=", "é"], 4)
                    + &generate::text(random)
                    + "x"
            ),
        };
        json!({"id": cell(), "a;b": cell(), " \"c\"\n": cell()})
    }
    let unguarded = options(|options| options.guards_formulas = false);
    assert_round_trips_with(format::CSV, unguarded, 12, row);
    assert_round_trips_with(format::TSV, unguarded, 12, row);
}

/// This holds the framer's quick look at quotes equal to the reader of rows, on damaged text too.
#[test]
fn csv_reads_the_same_wherever_chunks_end() {
    for (seed, mut random) in seeded(1500) {
        let mut pieces = vec![",", ",", "\n", "\r\n", "\r", "1", "text", ",\"a,\nb\"\"\",", ",\"\"\n", "1,2,3\n"];
        pieces.extend(["\"", " ", "\t", ";"].into_iter().filter(|_| random.bool()));
        let text = generate::pick(&mut random, &["a,b,c\n", "a, b, c\r", "a\n", ""]).to_owned()
            + &soup(&mut random, &pieces, 90);
        let format = [format::CSV, format::TSV][random.usize(..2)];
        let [whole, cut] = [1 << 20, random.usize(1..90)].map(|size| {
            let done = convert(text.as_bytes(), [format, format::JSON], FormatOptions::USUAL, size);
            (String::from_utf8(done.output).unwrap(), done.reports)
        });
        assert_eq!(whole, cut, "seed {seed}: {text:?}");
    }
}

#[test]
fn short_rows_under_a_wide_header_are_cut_into_small_chunks() {
    let text = format!("{},b\n{}", "a".repeat(100_000), "1\n\"x\ny\"\n".repeat(200));
    let mut framer = format::CSV.framer(&Reading::default());
    assert!(framer.boundary(text.as_bytes(), format::Want::Late).unwrap().length < text.len() - 1000);
    let done = run(
        Mode::Transform,
        "first(.[])",
        text.as_bytes(),
        Settings { from: chunked(format::CSV, 1 << 20), ..Settings::default() },
    );
    assert_eq!(String::from_utf8(done.output).unwrap(), "1\n\"x\\ny\"\n".repeat(200));
}

/// After a quote that is out of place, the reader takes no row for a usual one.
#[test]
fn usual_rows_read_as_any_other() {
    for (seed, mut random) in seeded(300) {
        let cells = [
            "",
            "",
            "1",
            "-2.50",
            "007",
            "TRUE",
            "false",
            "text",
            " ",
            "\"\"",
            "\"a,b\"",
            "\"a\"\"\"",
            "\"\n\"",
            "\\",
            "é\t",
        ];
        let row = |_| {
            let width = [3, 3, 3, 3, 2, 4][random.usize(..6)];
            let row = Vec::from_iter((0..width).map(|_| generate::pick(&mut random, &cells))).join(",");
            row + generate::pick(&mut random, &["\n", "\r\n", "\r", "\n\n"])
        };
        let rows = String::from_iter((0..20).map(row));
        let options = options(|options| options.reads_header = random.bool());
        let [usual, other] = ["'", "\""].map(|stray| {
            let done = convert(
                format!("a,b,c\n1,2,3{stray}\n{rows}").as_bytes(),
                [format::CSV, format::JSON],
                options,
                1 << 20,
            );
            (String::from_utf8(done.output).unwrap().replacen("3\\\"", "3'", usize::from(stray == "\"")), done.reports)
        });
        assert_eq!(usual, other, "seed {seed}: {rows:?}");
    }
}

/// The reader of CSV makes its nodes itself, and they must be those that the index would.
#[test]
fn a_cell_is_a_number_exactly_if_json_says_so() {
    for (seed, mut random) in seeded(60) {
        let cells = Vec::from_iter((0..50).map(|_| {
            "0".repeat(random.usize(..2))
                + &soup(&mut random, &["-", "0", "1", "9", "1234567", ".", "e", "+", "/", ":", "é"], 5)
        }));
        let csv = String::from_iter(cells.iter().map(|cell| format!("{cell},7\n")));
        let json = String::from_iter(cells.iter().map(|cell| match jstage::value::Value::parse(cell.as_bytes()) {
            _ if cell.is_empty() => "{\"a\":null,\"b\":7}\n".into(),
            Ok(_) => format!("{{\"a\":{cell},\"b\":7}}\n"),
            Err(_) => format!("{{\"a\":\"{cell}\",\"b\":7}}\n"),
        }));
        let program = "[., keys, (.a | type, try (. + 1) catch 0, tojson)]";
        let [from_csv, from_json] =
            [(format::CSV, format!("a,b\n{csv}")), (format::JSON, json)].map(|(format, text)| {
                let settings = Settings { from: chunked(format, 1 << 20), ..Settings::default() };
                String::from_utf8(run(Mode::Transform, program, text.as_bytes(), settings).output).unwrap()
            });
        assert_eq!(from_csv, from_json, "seed {seed}");
    }
}

/// A total over CSV is given only the columns that it reads.
#[test]
fn columns_that_are_left_out_change_no_total() {
    let programs = [
        "[inputs | .a] | add",
        "[inputs] | group_by(.b) | map({b: .[0].b, c: map(.c)})",
        "[inputs] | sort_by(.a) | .[:3]",
        "[inputs | select(.a > 3) | keys] | unique",
        "[inputs] | length",
        "reduce inputs as $row (0; . + $row.a)",
        "[inputs | select(.a > 8) | . + 1]",
        "[inputs | select(.a > 8) | .[0]]",
        "input as $first | [inputs | .c + $first.b]",
    ];
    for (seed, mut random) in seeded(5) {
        let rows =
            Vec::from_iter((0..60).map(|number| json!({"a": number / 6, "b": random.u8(..3), "c": random.u8(..)})));
        let json = String::from_iter(rows.iter().map(|row| format!("\n{row}")));
        let csv = convert(json.as_bytes(), [format::JSON, format::CSV], FormatOptions::USUAL, 100).output;
        for program in programs {
            let [from_csv, from_json] =
                [(format::CSV, &csv[..]), (format::JSON, json.as_bytes())].map(|(format, text)| {
                    let settings = Settings { from: chunked(format, 40), null_input: true, ..Settings::default() };
                    let done = run(Mode::Split, program, text, settings);
                    (String::from_utf8(done.output).unwrap(), done.reports)
                });
            assert_eq!(from_csv, from_json, "seed {seed}: {program}");
        }
    }
}

#[test]
fn jsonc() {
    assert_round_trips(format::JSONC, 3, |random| generate::value(random, 3));
    for (seed, mut random) in seeded(200) {
        let value = generate::value(&mut random, 3);
        let lines = Vec::from_iter(format!("{value:#}").split('\n').map(String::from));
        let decorate = |(position, line): (usize, &String)| {
            let is_last_child = lines.get(position + 1).is_some_and(|next| next.trim_start().starts_with([']', '}']));
            let comma = if is_last_child && random.bool() { "/**/," } else { "" };
            format!("{line}{comma}{}\n", generate::pick(&mut random, &["", " // \"a\", /*", "/* ,\n// ] */"]))
        };
        let text = String::from_iter(lines.iter().enumerate().map(decorate));
        let read = convert(text.as_bytes(), [format::JSONC, format::JSON], FormatOptions::USUAL, 50).output;
        assert_eq!(serde_json::from_slice::<Value>(&read).ok(), Some(value), "seed {seed}:\n{text}");
    }
}

#[test]
fn msgpack() {
    assert_round_trips(format::MSGPACK, 5, |random| generate::value(random, 3));
}

#[test]
fn protobuf() {
    let folder = tempfile::tempdir().unwrap();
    let text = "syntax = 'proto3'; import 'google/protobuf/timestamp.proto';
        message Tree { optional string own_name = 1; optional sint64 size = 2; map<string, Tree> children = 3; google.protobuf.Timestamp at = 4; }";
    std::fs::write(folder.path().join("tree.proto"), text).unwrap();
    let message_type = Schema::compile(&[folder.path().join("tree.proto")], &[]).unwrap().message_type(None).unwrap();
    let options = options(|options| {
        (options.message_type, options.is_delimited) = (Some(&*Box::leak(Box::new(message_type))), true)
    });
    fn tree(random: &mut Rng, depth: u32) -> Value {
        let mut built = json!({"ownName": generate::text(random), "size": random.i64(..).to_string()});
        match depth > 0 && random.bool() {
            true => built["children"] = json!({"a": tree(random, depth - 1), "b": {}, "c": tree(random, depth - 1)}),
            false => built["at"] = json!("2031-02-03T04:05:06Z"),
        }
        built
    }
    assert_round_trips_with(format::PROTOBUF, options, 4, |random| tree(random, 3));
    for (seed, mut random) in seeded(20) {
        let json = tree(&mut random, 3).to_string();
        let [first, second] =
            [(); 2].map(|()| convert(json.as_bytes(), [format::JSON, format::PROTOBUF], options, 500).output);
        assert_eq!(first, second, "seed {seed}");
    }
}

#[test]
fn xml_by_names() {
    fn content(random: &mut Rng, depth: u32) -> Value {
        let text = json!(generate::text(random) + ".");
        match random.usize(..if depth == 0 { 3 } else { 5 }) {
            0 => Value::Null,
            1 => text,
            2 => json!({"@id": generate::text(random), "#text": text}),
            3 => {
                json!({"a": [content(random, depth - 1), content(random, depth - 1)], "ns:b": content(random, depth - 1)})
            }
            _ => json!({"@id": "1", "a": content(random, depth - 1), "#text": text}),
        }
    }
    let names = options(|options| options.has_xml_names = true);
    assert_round_trips_with(format::XML, names, 1, |random| json!({"root": content(random, 3)}));
}

/// A directive sends a document to the general parser.
#[test]
fn usual_yaml_reads_as_the_general_parser_has_it() {
    const SCALARS: [&str; 24] = [
        "a",
        "b c",
        "1",
        "-2.5",
        "0644",
        "~",
        "no",
        "x:y",
        "x#y",
        "'q''s'",
        "\"\\n\\\"\"",
        "é",
        ".inf",
        "<<",
        "[]",
        "[a, {b: c},]",
        "{k: [1, 'x']}",
        "--flag",
        "|",
        "|-",
        "[a:b, c d]",
        "a, [b]",
        "''",
        "",
    ];
    const ODDITIES: [&str; 20] = [
        " ", ":", ": ", "#", " # c", "-", "- ", "\t", "'", "\"", "\r", ",", "]", "}", "?", "&x ", "\n", "\n  ",
        "\u{FEFF}", "...",
    ];
    fn collection(random: &mut Rng, indent: usize, depth: u32, text: &mut String) {
        let is_mapping = random.bool();
        for number in 0..random.usize(1..4) {
            *text += &" ".repeat(if text.ends_with("- ") { 0 } else { indent });
            let key = generate::pick(random, &["k", "a b", "'q'", "1", "k:"]);
            *text += &if is_mapping {
                format!("{}:", key.replace(['k', 'b', 'q', '1'], &format!("{number}k")))
            } else {
                "-".into()
            };
            if depth > 0 && random.bool() {
                let is_compact = !is_mapping && random.bool();
                *text += if is_compact { " " } else { generate::pick(random, &["\n", " # c\n", "\n\n# c\n"]) };
                let deeper = if is_compact { 2 } else { random.usize(usize::from(!is_mapping)..4) };
                collection(random, indent + deeper, depth - 1, text);
                continue;
            }
            let scalar = generate::pick(random, &SCALARS);
            *text += &format!(" {scalar}{}\n", generate::pick(random, &["", "", " ", " # c"]));
            for _ in 0..if scalar.starts_with('|') { random.usize(..4) } else { 0 } {
                *text += &format!(
                    "{}{}\n",
                    " ".repeat(indent + random.usize(1..4)),
                    generate::pick(random, &["t: x", "", "# t", "\tt"])
                );
            }
        }
    }
    for (seed, mut random) in seeded(60) {
        let document = |_| {
            let mut text = String::new();
            collection(&mut random, 0, 3, &mut text);
            for _ in 0..random.usize(..3) {
                let position = text.floor_char_boundary(random.usize(..text.len()));
                text.insert_str(position, generate::pick(&mut random, &ODDITIES));
            }
            if random.usize(..5) == 0 { text.replace('\n', "\r\n") } else { text }
        };
        let documents = Vec::from_iter((0..50).map(document));
        let to = [format::JSON, format::YAML][random.usize(..2)];
        let [usual, general] = ['#', '%'].map(|start| {
            let text = String::from_iter(documents.iter().map(|text| format!("{start}YAML 1.2\n---\n{text}...\n")));
            let done = convert(text.as_bytes(), [format::YAML, to], FormatOptions::USUAL, 1 << 20);
            (String::from_utf8(done.output).unwrap(), done.reports)
        });
        assert_eq!(usual, general, "seed {seed}: {documents:?}");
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
