//! What to write for Conductor where jq's way fails there.

use super::access::BAD_INDEX;
use super::builtins::NO_ENTRY_KEY;
use super::operators::{NO_PRODUCT, NO_REMAINDER};
use super::regex::ENDLESS_GSUB;
use super::steps::{ABSENT_INDEX, ABSENT_PARENT, BAD_SLICE};
use crate::program::syntax::parse_definition;
use crate::value::{Cause, Error, Kind};

pub const REMAINDER: &str = "Conductor's `%` takes only integers, and `floor` gives a double: write (floor + 0) % n";
pub const FRACTION: &str = "Conductor's indexes must be whole numbers: add `| floor`";
pub const REPEAT: &str = "Conductor repeats text only as \"text\" * n, with the text first";
pub const EMPTY_MATCH: &str = "make the pattern match at least one character, as `\\\\s+` does, or use sub";

/// Definitions of jq's builtins that work in Conductor.
const DEFINITIONS: [&str; 21] = [
    "def round: if . < 0 then -(-. + 0.5 | floor) else . + 0.5 | floor + 0 end;",
    "def ceil: -(-. | floor);",
    "def trunc: if . < 0 then -(-. | floor) else floor + 0 end;",
    "def abs: if . < 0 then -. else . end;",
    "def fabs: length;",
    "def log: log2 * 0.6931471805599453;",
    "def exp: pow(2.718281828459045; .);",
    r#"def trim: gsub("^\\s+|\\s+$"; "");"#,
    r#"def ltrim: sub("^\\s+"; "");"#,
    r#"def rtrim: sub("\\s+$"; "");"#,
    "def trimstr($s): ltrimstr($s) | rtrimstr($s);",
    r#"def toboolean: tostring | if . == "true" or . == "false" then . == "true" else error("no boolean") end;"#,
    "def error: error(.);",
    "def add(f): [f] | add;",
    "def isempty(f): [f] == [];",
    "def skip($n; f): [f][$n:][];",
    "def IN(s): . as $x | any(s; . == $x);",
    "def INDEX(f): map({(f | tostring): .}) | add // {};",
    "def INDEX(s; f): [s | {(f | tostring): .}] | add // {};",
    "def getpath($p): reduce $p[] as $k (.; .[$k]);",
    "def setpath($p; $v): if $p == [] then $v else .[$p[0]] |= setpath($p[1:]; $v) end;",
];

/// How to do without a function of jq's.
pub fn for_function(name: &str, arity: usize) -> Option<String> {
    let is_meant = |text: &&&str| parse_definition(text).is_ok_and(|parsed| parsed.is_named(name, arity));
    if let Some(definition) = DEFINITIONS.iter().find(is_meant) {
        return Some(format!("start the program with: {definition}"));
    }
    Some(String::from(match name {
        "pick" => "build the object, as in {a, b: {c: .b.c}}",
        "delpaths" => "write del(.a) | del(.b)",
        "env" | "now" | "input" | "inputs" => "pass the value in as one of the task's inputParameters",
        _ if name.contains("time") || name.contains("date") => {
            "Conductor's jq has no dates: compare or cut them as text"
        }
        _ => return None,
    }))
}

/// For a failure that jq would not have had, and that showed only in the data.
pub fn advice_on(error: &Error) -> Option<&'static str> {
    let (text, kinds) = match error.cause() {
        Cause::Described(text, operands) => (&**text, Vec::from_iter(operands.iter().map(|operand| operand.kind()))),
        Cause::Limit(text) => (text.as_str(), Vec::new()),
        _ => return None,
    };
    Some(match (text, &kinds[..]) {
        (NO_REMAINDER, [Kind::Number, Kind::Number]) => REMAINDER,
        (NO_PRODUCT, [Kind::Number, Kind::String]) => REPEAT,
        (BAD_INDEX, [_, Kind::Number]) | (BAD_SLICE, _) => FRACTION,
        (NO_ENTRY_KEY, _) => "Conductor's from_entries needs a string under `key` or `name`: add `.key |= tostring`",
        (ABSENT_PARENT | ABSENT_INDEX, _) => {
            "jq allows that, but Conductor does not: test first, as in if .a then del(.a.b) else . end"
        }
        (ENDLESS_GSUB, _) => EMPTY_MATCH,
        _ => match text.split_once(" is not applicable to ")? {
            ("has", found) if found.starts_with("NULL") => {
                "unlike jq, Conductor refuses null here: write (. // {}) | has(...)"
            }
            ("reverse" | "index" | "rindex" | "indices", found) if found.starts_with("NULL") => {
                "unlike jq, Conductor refuses null here: give it (. // [])"
            }
            ("ltrimstr" | "rtrimstr", _) => "Conductor trims only strings: test with if type == \"string\"",
            _ => return None,
        },
    })
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::super::{parse, run};
    use super::DEFINITIONS;
    use crate::program::{Options, Program, with_stack};
    use crate::value::Value;

    #[test]
    fn each_definition_gives_what_jq_does() {
        let text = "[(-2.5, 2.5, 3 | round, ceil, trunc, abs, fabs), (1 | log), (0 | exp),
            (\" a \" | trim, ltrim, rtrim, trimstr(\" \")), (\"true\" | toboolean), (try (\"x\" | error) catch .),
            add(1, 2), isempty(empty), skip(1; 5, 6), (2 | IN(1, 2)), ([{k: 1}] | INDEX(.k), INDEX(.[]; .k)),
            ({a: [7]} | getpath([\"a\", 0]), setpath([\"b\", 1]; 2))]";
        with_stack(|| {
            let runtime = Rc::default();
            let jq =
                Program::compile(text, &Options::default()).unwrap().plan(&runtime).only(&mut Value::Null).unwrap();
            let program = parse(&(DEFINITIONS.concat() + text)).unwrap();
            assert_eq!(run(&program, Value::Null, Vec::new(), None, &runtime).unwrap(), [jq]);
        });
    }
}
