//! A folded, a pruned and a spilled evaluation give the bytes and the first error of the plain one.

use fastrand::Rng;
use jstage::format::{Encoding, JSON};
use jstage::stage::{Batch, Mode};
use jstage::stream::{Settings, Strategy};
use jstage::value::print::Style;

use crate::chunked::chunked;
use crate::generate::pick;
use crate::{Run, run_batched, seeded};

const NUMBERS: [&str; 18] = [
    "0",
    "-0",
    "1",
    "1.0",
    "10e-1",
    "2",
    "-3",
    "0.1",
    "0.2",
    "2.50",
    "0.10000000000000001",
    "1e400",
    "10000000000000000.5",
    "9007199254740993",
    "9007199254740992",
    "18446744073709551615",
    "-1e-400",
    "0.00001",
];
const STRINGS: [&str; 11] = [
    r#""a key that is longer than a prefix, 1""#,
    r#""a key that is longer than a prefix, 2""#,
    r#""a""#,
    r#""b""#,
    r#""\u0061""#,
    r#""""#,
    r#""a\u0000""#,
    r#""é""#,
    r#""a rather long key, 1""#,
    r#""a rather long key, 2""#,
    "\"\x7f\"",
];

fn element(random: &mut Rng, odd: u32) -> String {
    let any = |random: &mut Rng| match random.u32(..6) {
        0 => pick(
            random,
            &["null", "true", "false", "[]", "{}", "[1, \"a\"]", "{\"b\":1,\"a\":[2]}", "{\"a\":[2], \"b\":1}"],
        ),
        1 | 2 => pick(random, &STRINGS),
        _ => pick(random, &NUMBERS),
    };
    if random.u32(..100) < odd {
        return any(random).into();
    }
    let number = if random.u32(..100) < odd { any(random) } else { pick(random, &NUMBERS) };
    let tags = Vec::from_iter(
        (0..random.usize(..3)).map(|_| format!("{{\"t\":{},\"v\":{}}}", pick(random, &STRINGS), random.u8(..4))),
    );
    let (key, text, id) = (any(random), pick(random, &STRINGS), random.u16(..));
    format!(
        "{{\"id\":{id},\"k\":{key},\"s\": {text},\"n\":{number},\"in\":{{\"x\":{},\"tags\":[{}]}}}}",
        id % 5,
        tags.join(",")
    )
}

const KEYS: [&str; 10] = [
    ".k",
    ".s",
    ".n",
    "-.n",
    ".in.x",
    "[.in.x, .s]",
    ".s, .id",
    "if .in.x == 1 then nan else .in.x end",
    ".n * $c",
    ".in",
];
/// From objects to objects, and from objects to anything.
const FILTERS: [&str; 7] = [
    ".",
    "select(.in.x > 1)",
    ".n += 1",
    "{id, k, s, n, in}",
    ".in.tags[] as $t | .s = $t.t",
    "., .",
    "select(.n + 1 > $c)",
];
const PICKS: [&str; 10] = [".n", ".s", ".k", ".id", ".in", ".in.tags[].v", ".n + 1", "{s, n}", ".in.tags", "tojson"];

fn map(random: &mut Rng, steps: &str) -> String {
    pick(random, &["map(@)", "[.[] | @]", "[.[]? | @]", "[.[] as $e | $e | @]", "(def each(f): map(f); each(@))"])
        .replace('@', &format!("({steps})"))
}

/// A total of an array of objects.
fn total(random: &mut Rng, depth: u32) -> String {
    let (key, picked, count) = (pick(random, &KEYS), pick(random, &PICKS), random.u32(..5));
    let (mapped, filter) = (map(random, picked), pick(random, &FILTERS));
    let inner = |random: &mut Rng| if depth == 0 { "length".into() } else { total(random, depth - 1) };
    match random.u32(..20) {
        0..=2 => {
            let ends = [
                "length",
                "add",
                "min",
                "max",
                "unique",
                "sort",
                "any",
                "all",
                "first",
                "last",
                "unique | length",
                "mean",
                "median",
                ".",
                "sort | reverse | .[0]",
            ];
            format!("{mapped} | {}", pick(random, &ends))
        }
        3 => format!("{}({key}) | .id?", pick(random, &["min_by", "max_by"])),
        4 => format!("{}({key}) | {}", pick(random, &["sort_by", "unique_by"]), inner(random)),
        5 => {
            let ends =
                [".[:@]", ".[-@:]", ".[@]", "reverse | .[:@]", "[limit(@; .[])]", ".[1:@]", "last", ".", "[.[].id]"];
            format!("sort_by({key}) | {}", pick(random, &ends).replace('@', &count.to_string()))
        }
        6..=8 => format!("group_by({key}) | map({{k: .[0].k, total: ({})}})", inner(random)),
        9 => format!("[group_by({key})[] | {}]", inner(random)),
        10 => format!("{{a: ({}), b: ({})}}", inner(random), inner(random)),
        11 => format!("{} | {}", map(random, filter), inner(random)),
        12 => format!("try ({}) catch [.]", inner(random)),
        13 => format!(". as $all | [({}), ($all | {})]", inner(random), inner(random)),
        14 => {
            let folds = [
                "reduce (.[] | @) as $x (0; . * 0.5 + $x)",
                "add(.[] | @)",
                "[limit(3; .[] | @)]",
                "[first(.[] | @)]",
                "any(.[]; @ | . == 2)",
                "[foreach (.[] | @) as $x (0; . + 1; [., $x])]",
                "[last(.[] | @)]",
                "[nth(2; .[] | @)]",
            ];
            pick(random, &folds).replace('@', &format!("({picked})"))
        }
        15 => pick(
            random,
            &[
                "INDEX(.s) | map_values(.id)",
                "reduce .[] as {$s, $n} ({}; .[$s] += $n)",
                "map({key: .s, value: .n}) | from_entries",
            ],
        )
        .into(),
        16 => format!("count_by({key})"),
        17 => format!("({}) as $t | map([.id, $t]) | .[-2:]", inner(random)),
        18 => pick(
            random,
            &[
                ".[].n = 1",
                "del(.[] | select(.in.x == 2))",
                "map_values(.in.tags[0])",
                ".[].in.tags[].v += $c",
                ".",
                ".[-2].id",
                ".[1:]",
            ],
        )
        .into(),
        _ => format!("if length > 3 then ({}) else ({}) end", inner(random), inner(random)),
    }
}

fn varied(random: &mut Rng, encoding: Encoding) -> Settings {
    Settings {
        from: chunked(JSON, random.usize(50..1500)),
        threads: Some(random.usize(1..4)),
        memory: random.bool().then(|| random.usize(1..3000)),
        encoding: Some(encoding),
        stops_on_error: true,
        ..Settings::default()
    }
}

struct Example {
    elements: Vec<String>,
    program: String,
    encoding: Encoding,
}

fn example(random: &mut Rng) -> Example {
    let (odd, count) = ([0, 0, 2, 10][random.usize(..4)], [0, 3, 20, 70][random.usize(..4)]);
    let [sort_keys, pretty, canonical] = [5, 3, 3].map(|odds| random.u32(..odds) == 0);
    let style = Style { sort_keys, pretty, canonical, ..Style::default() };
    let program = format!("{}{}", total(random, 2), pick(random, &["", "", "", " | .[]?"]));
    Example {
        elements: (0..count).map(|_| element(random, odd)).collect(),
        program,
        encoding: Encoding { style, ..Encoding::default() },
    }
}

/// The output, and each error without its place.
fn observed(done: &Run) -> (String, Vec<String>) {
    let errors = done.reports.lines().map(|report| report.split_once(": ").unwrap_or_default().1.into());
    (String::from_utf8(done.output.clone()).unwrap(), errors.collect())
}

fn run(mode: Mode, program: &str, input: &str, batch: Option<Batch>, settings: Settings) -> Run {
    run_batched(mode, &format!("(\"2\" | tonumber) as $c | {program}"), input.as_bytes(), batch, settings)
}

/// A small message is evaluated as it stands.
fn plain(mode: Mode, program: &str, input: &str, encoding: Encoding) -> (String, Vec<String>) {
    observed(&run(mode, program, input, None, Settings { encoding: Some(encoding), ..Settings::default() }))
}

#[test]
fn messages_are_folded_as_they_would_be_slurped() {
    let mut folded = 0;
    for (seed, mut random) in seeded(600) {
        let Example { elements, program, encoding } = example(&mut random);
        let (lines, array) = (elements.join("\n"), format!("[{}]", elements.join(",")));
        let (expected, context) =
            (plain(Mode::Split, &program, &array, encoding), format!("seed {seed}: {program}\n{array}"));
        let slurped = run(Mode::Split, &program, &lines, Some(Batch::All), varied(&mut random, encoding));
        assert_eq!(observed(&slurped), expected, "-s, {context}");
        assert_eq!(slurped.totals.read, elements.len() as u64, "{context}");
        folded += u32::from(slurped.totals.strategy == Strategy::Folded);

        // An effect keeps the program whole, so that its messages are only pruned.
        let pruned = format!("input_line_number as $line | {program}");
        assert_eq!(
            observed(&run(Mode::Split, &pruned, &lines, Some(Batch::All), varied(&mut random, encoding))),
            expected,
            "pruned, {context}"
        );

        let size = random.usize(1..30);
        let batches = String::from_iter(elements.chunks(size).map(|batch| format!("[{}]\n", batch.join(","))));
        let settings = Settings { stops_on_error: false, ..varied(&mut random, encoding) };
        let batched = run(Mode::Split, &program, &lines, Some(Batch::Of(size)), settings);
        assert_eq!(observed(&batched), plain(Mode::Split, &program, &batches, encoding), "--batch {size}, {context}");
    }
    assert!(folded > 400, "only {folded} programs were folded");
}

#[test]
fn inputs_are_folded_as_they_would_be_collected() {
    const USES: [&str; 6] = [
        "[@] | TOTAL",
        "[@] as $all | $all | TOTAL",
        "[limit(4; @)] | TOTAL",
        "reduce (@) as $m ({}; .[$m.s] += $m.n)",
        "first(@)",
        "@ | [.id, $__loc__]",
    ];
    for (seed, mut random) in seeded(300) {
        let Example { elements, program, encoding } = example(&mut random);
        let (usage, filter) = (pick(&mut random, &USES).replace("TOTAL", &program), pick(&mut random, &FILTERS));
        let with = |source: &str| usage.replace('@', &format!("{source} | ({filter})"));
        let expected = plain(
            Mode::Split,
            &format!(". as $inputs | {}", with("$inputs[]")),
            &format!("[{}]", elements.join(",")),
            encoding,
        );
        let settings = Settings { null_input: true, ..varied(&mut random, encoding) };
        let done = run(Mode::Split, &with("inputs"), &elements.join("\n"), None, settings);
        assert_eq!(observed(&done), expected, "seed {seed}: {}\n{}", with("inputs"), elements.join("\n"));
    }
}

#[test]
fn amounts_that_are_gathered_by_key_add_up_as_they_do_in_turn() {
    const UPDATES: [&str; 10] = [
        ".[$m.s] += $m.n",
        ".[$m.s] += 1",
        ".[$m.k] += $m.in.x",
        ".[$m.s].sum += $m.n * $c",
        ".by[$m.s] += $m.k",
        "$m.s as $s | $m.id as $id | .[$s + \"!\"] += $id",
        "$m.n as $n | $m.s as $s | .[$s] += $n",
        "$m.in.x as $unused | .sum += $m.n",
        ". + $m.n",
        ".[$m.s] += $m.in.tags[0].v",
    ];
    for (seed, mut random) in seeded(300) {
        let (odd, encoding) = ([0, 0, 3][random.usize(..3)], Encoding::default());
        let elements = Vec::from_iter((0..70).map(|_| element(&mut random, odd)));
        let initial =
            pick(&mut random, &["{}", "null", "null", "{a: 0.1, b: 9223372036854775807}", "{b: \"x\"}", "0.1"]);
        let program = format!("reduce @ as $m ({initial}; {})", pick(&mut random, &UPDATES));
        let (lines, array) = (elements.join("\n"), format!("[{}]", elements.join(",")));
        let (over_array, context) = (program.replace('@', ".[]"), format!("seed {seed}: {program}\n{lines}"));
        let expected = plain(Mode::Split, &over_array, &array, encoding);
        let slurped = run(Mode::Split, &over_array, &lines, Some(Batch::All), varied(&mut random, encoding));
        assert_eq!(observed(&slurped), expected, "-s, {context}");
        // An effect keeps the program whole. The error must name the same line as it does then.
        let [gathered, in_turn] = ["", "input_line_number as $line | "].map(|effect| {
            let settings = Settings { null_input: true, ..varied(&mut random, encoding) };
            let done = run(Mode::Split, &(effect.to_owned() + &program.replace('@', "inputs")), &lines, None, settings);
            (String::from_utf8(done.output).unwrap(), done.reports)
        });
        assert_eq!(gathered, in_turn, "inputs, {context}");
    }
}

#[test]
fn a_large_document_is_folded_as_a_small_one_is_evaluated() {
    const USES: [(Mode, &str); 9] = [
        (Mode::Split, ".a.items | @"),
        (Mode::Split, ".a | {n, total: [.items | @]}"),
        (Mode::Transform, ".a.items |= (@) | .z = 1"),
        (Mode::Split, ".a.items = (.a.items | @) | del(.m)"),
        (Mode::Transform, ".a.items[].seen = .m | .a.items[].id += 1"),
        (Mode::Transform, "[.m, keys, (.a.items | length), .a.n]"),
        (Mode::Filter, "[.a.items | @] | length > 0"),
        (Mode::Split, "."),
        (Mode::Project, ".a.items[].in.x, .m"),
    ];
    let mut streamed = 0;
    for (seed, mut random) in seeded(45) {
        let Example { elements, program, encoding } = example(&mut random);
        let (mode, program) =
            (USES[seed as usize % USES.len()].0, USES[seed as usize % USES.len()].1.replace('@', &program));
        let members =
            Vec::from_iter(elements.iter().enumerate().map(|(key, element)| format!("\"k{}\":{element}", key % 50)));
        let (items, members) = (elements.join(","), members.join(","));
        let document = match random.u32(..8) {
            0 => format!("{{\"a\":{{\"items\":{{~{members}}},\"n\":1}},\"m\":2}}"),
            1 if program != "." && mode != Mode::Filter => {
                format!("{{\"a\":{{\"items\":[~{items}],\"items\":[{{\"id\":1}}]}}}}")
            }
            2 if program != "." && mode != Mode::Filter => {
                format!("{{\"a\":{{\"items\":[~7,8,{items}]}},\"m\":2,\"a\":{{\"items\":[{items}]}}}}")
            }
            _ => format!("{{\"m\": [1], \"a\": {{\"items\": [~{items}], \"n\": 1}}}}"),
        };
        let small = document.replace('~', "");
        let run = |input: &str, settings| match mode {
            Mode::Project => run_batched(mode, &program, input.as_bytes(), None, settings),
            _ => run(mode, &program, input, None, settings),
        };
        let done = run(&document.replace('~', &" ".repeat(1 << 20)), varied(&mut random, encoding));
        let expected = run(&small, Settings { encoding: Some(encoding), ..Settings::default() });
        assert_eq!(observed(&done), observed(&expected), "seed {seed}: {program}\n{small}");
        streamed += u32::from(done.totals.strategy != Strategy::Messages);
    }
    assert!(streamed > 15, "only {streamed} documents were streamed");
}
