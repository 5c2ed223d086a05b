//! Generators of JSON and of jq programs.

use fastrand::Rng;
use serde_json::{Value, json};

pub fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

/// Text that some format or other would take for something else.
const AWKWARD: [&str; 44] = [
    "",
    " ",
    "a",
    "b",
    "no",
    "on",
    "y",
    "~",
    "null",
    "1e3",
    "0644",
    "0x1F",
    "1_000",
    "12:30",
    "2031-02-03",
    ".inf",
    "<<",
    "- x",
    "a: b",
    "a #b",
    "# c",
    "---",
    "...",
    "'",
    "\"",
    "\\",
    "\n",
    "a\nb\n",
    "\t",
    "\r\n",
    "<&>",
    "]]>",
    "é",
    "東京",
    "🦊",
    "\u{85}",
    "\u{2028}",
    "\u{7f}",
    "{",
    "[1]",
    "*a",
    "!t",
    "0123456789abcdef",
    "a.b",
];

pub fn text(random: &mut Rng) -> String {
    let pieces = [1, 1, 1, 2, 3, 12][random.usize(..6)];
    (0..pieces).map(|_| pick(random, &AWKWARD)).collect()
}

pub fn value(random: &mut Rng, depth: u32) -> Value {
    let length = [0, 1, 2, 3, 4, 40][random.usize(..if depth == 1 { 6 } else { 5 })];
    match random.u32(..if depth == 0 { 7 } else { 12 }) {
        0 => Value::Null,
        1 => json!(random.bool()),
        2 => json!(random.i64(-20..20)),
        3 => json!(random.i64(..) >> random.u32(..64)),
        4 => json!((random.f64() + 0.001) * 10f64.powi(random.i32(-30..12))),
        5 | 6 => json!(text(random)),
        7 | 8 => (0..length).map(|_| value(random, depth - 1)).collect(),
        _ => (0..length).map(|_| (text(random), value(random, depth - 1))).collect::<serde_json::Map<_, _>>().into(),
    }
}

/// Small values with few keys, so that generated programs find what they look for.
pub fn message(random: &mut Rng, depth: u32) -> String {
    let length = random.usize(..4);
    match random.u32(if depth == 3 { 2 } else { 0 }..if depth == 0 { 2 } else { 6 }) {
        0 | 1 => pick(random, &SCALARS).into(),
        2 | 3 => format!("[{}]", Vec::from_iter((0..length).map(|_| message(random, depth - 1))).join(",")),
        _ => {
            let mut keys = ["a", "b", "c", "key", "value"];
            random.shuffle(&mut keys[..if length == 2 { 5 } else { 3 }]);
            format!(
                "{{{}}}",
                Vec::from_iter(
                    keys[..length.max(1)].iter().map(|key| format!("\"{key}\":{}", message(random, depth - 1)))
                )
                .join(",")
            )
        }
    }
}

const SCALARS: [&str; 18] = [
    "null",
    "true",
    "false",
    "0",
    "1",
    "2",
    "3",
    "-1",
    "1.5",
    "-2.25",
    "10",
    "\"a\"",
    "\"b\"",
    "\"\"",
    "\"a,b c\"",
    "\"12\"",
    "\"é🦊\\n\"",
    "\"[1]\"",
];

const PATHS: [&str; 20] = [
    ".",
    ".a",
    ".b",
    ".c",
    ".[0]",
    ".[1]",
    ".[-1]",
    ".[]",
    ".[]?",
    ".a?",
    ".[1:]",
    ".[:1]",
    "..",
    ".a.b",
    ".a[0]",
    ".[]?.a?",
    "first",
    "last",
    "empty",
    "getpath([\"a\",\"b\"])",
];

const FUNCTIONS: &str = "length type keys keys_unsorted values not add any all flatten reverse sort unique min max floor abs tostring tojson fromjson \
    tonumber toboolean to_entries from_entries paths tostream ascii_upcase explode implode trim ltrim utf8bytelength transpose scalars iterables \
    numbers strings arrays objects nulls error isnan infinite sqrt round todate gmtime @csv @tsv @sh @uri @html @base64 @json @text -. $x $y";

/// `E` is an expression, `P` a path expression, and `S` an expression that is most often a scalar.
const FORMS: &[&str] = &[
    "E | E",
    "E | E",
    "E | E",
    "E | E",
    "E, E",
    "E, E",
    "[E]",
    "[E]",
    "{a: (E), b: (E)}",
    "{(S | .): (E)}",
    "{a, b: (E)}",
    "{$x, \"c\"}",
    "(E) + (E)",
    "(E) - (S)",
    "(S) * (S)",
    "(E) / (S)",
    "(S) % (S)",
    "(E) == (E)",
    "(E) != (S)",
    "(E) < (E)",
    "(S) >= (S)",
    "(E) and (E)",
    "(E) or (E)",
    "(E) // (E)",
    "(E)?",
    "try (E) catch (E)",
    "try (E) catch .",
    "if E then E else E end",
    "if E then E end",
    "if S then E elif S then E else E end",
    "(E) as $x | E",
    "(E) as $y | E",
    "(E) as [$x, $y] | E",
    "(E) as {a: $x, $y} | E",
    "(E) as {b: [$x]} | E",
    "[(E) as [$x] ?// {a: $x} ?// $x | E]",
    "reduce (E) as $x (first(S); E)",
    "reduce (E) as [$x, $y] (first(S); E)",
    "foreach (E) as $x (first(S); E)",
    "foreach (E) as $y (first(S); E; E)",
    "label $out | E, break $out, E",
    "label $out | (E) | if S then break $out end",
    "\"<\\(E)|\\(S)>\"",
    "@json \"v=\\(E)\"",
    ".[S]",
    ".[S]?",
    "(E)[S:S]",
    "(P) = (E)",
    "(P) = (S)",
    "(P) |= (E)",
    "(P) |= (E)",
    "(P) += (S)",
    "(P) //= (S)",
    "del(P)",
    "del(P, P)",
    "path(P)",
    "[paths(E)]",
    "pick(P)",
    "delpaths([path(P)])",
    "setpath([S]; E)",
    "getpath([S, S])",
    "map(E)",
    "map_values(E)",
    "select(E)",
    "with_entries(E)",
    "with_entries(.value |= (E))",
    "sort_by(E)",
    "group_by(E)",
    "unique_by(E)",
    "min_by(E)",
    "max_by(E)",
    "any(E)",
    "all(E)",
    "any(E; E)",
    "first(E)",
    "last(E)",
    "limit(2; E)",
    "skip(1; E)",
    "nth(1; E)",
    "isempty(E)",
    "add(E)",
    "walk(S)",
    "limit(6; recurse(E))",
    "limit(3; repeat(S, 1))",
    "limit(5; while(S; E))",
    "until(type != \"array\"; .[]?)",
    "limit(4; range(S))",
    "limit(4; range(S; 3))",
    "has(S)",
    "in(E)",
    "contains(E)",
    "inside(E)",
    "index(S)",
    "indices(S)",
    "join(S)",
    "split(S)",
    "ltrimstr(S)",
    "startswith(S)",
    "test(\"^[a-c]\")",
    "[match(\"(a)|(?<n>b)\"; \"g\")]",
    "gsub(\"[a,]\"; S)",
    "sub(\"(?<a>.)\"; E)",
    "[scan(\"\\\\w\")]",
    "[splits(\", *\")]",
    "flatten(S)",
    "IN(E)",
    "INDEX(E)",
    "fromstream(tostream)",
    "error(S)",
    "bsearch(S)",
    "def f: E; f | f",
    "def f(g): g, (E | g); f(E)",
    "def f($x; g): [$x, g]; f(E; E)",
    "def f: if type == \"array\" then map(f) else E end; f",
    "def f($n): if $n > 0 then (E) as $x | f($n - 1) | [., $x] else . end; f(2)",
    "def f($n): if $n > 0 then E | f($n - 1) else . end; f(2)",
    "def f(g): if type == \"array\" then .[] | f(g | g) else g end; f(S)",
    "def f: ., (.[]? | f); path(f)",
    "def f(g): g, (.[]? | f(g)); f(E)",
    "def f($n; g): if $n > 0 then g | f($n - 1; g) else . end; (E) as $x | f(2; E, $x)",
    "def f(g): def h(g): f(g); if type == \"array\" then map(h(E)) else g end; f(S)",
    "def f($n): if $n > 0 then (select($n % 40 == 1) | S), f($n - 1) else E end; f(80)",
];

const PATH_FORMS: [&str; 14] = [
    "P | P",
    "P | P",
    "P | P",
    "P, P",
    "select(E)",
    "(P) // (P)",
    "if E then P else P end",
    "first(P)",
    "limit(2; P)",
    "(P)?",
    ".[S]",
    "(S) as $x | P",
    ".a, .b",
    "recurse(.[]?; S)",
];

fn expand(form: &str, random: &mut Rng, depth: u32) -> String {
    let is_hole = |position: usize| {
        !form[..position].ends_with(char::is_uppercase) && !form[position + 1..].starts_with(char::is_uppercase)
    };
    let fill = |(position, character): (usize, char)| match character {
        'E' if is_hole(position) => expression(random, depth - 1),
        'P' if is_hole(position) => path(random, depth - 1),
        'S' if random.u32(..4) > 0 => pick(random, &SCALARS).into(),
        'S' => expression(random, 0),
        other => other.into(),
    };
    form.char_indices().map(fill).collect()
}

fn path(random: &mut Rng, depth: u32) -> String {
    if depth == 0 || random.bool() {
        pick(random, &PATHS).into()
    } else {
        format!("({})", expand(pick(random, &PATH_FORMS), random, depth))
    }
}

fn expression(random: &mut Rng, depth: u32) -> String {
    match random.u32(..if depth == 0 { 7 } else { 20 }) {
        0..4 => pick(random, &PATHS).into(),
        4 => pick(random, &SCALARS).into(),
        5 | 6 => pick(random, &Vec::from_iter(FUNCTIONS.split_whitespace())).into(),
        _ => format!("({})", expand(pick(random, FORMS), random, depth)),
    }
}

/// A program that ends, and whose errors are values.
pub fn program(random: &mut Rng) -> String {
    let depth = random.u32(1..4);
    format!("1 as $x | \"a\" as $y | try limit(200; {}) catch {{error: .}}", expand(pick(random, FORMS), random, depth))
}
