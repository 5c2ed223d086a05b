//! Azure's jq: functions that it blocks, a `binary` module, and operations that refuse binary values.

use std::sync::LazyLock;

use super::binary;
use crate::program::syntax::{self, Definition, Operator, Problem, Span};
use crate::program::{Dialect, Options, Program};
use crate::value::Arithmetic;

pub static DIALECT: Dialect = Dialect { refuse, module, builtins: binary::BUILTINS, function, operator };

const BLOCKED: [&str; 6] = ["modulemeta", "range", "recurse", "until", "walk", "while"];

/// Binary values are strings here, which jq would add and update without complaint.
static GUARDED: LazyLock<Vec<Definition>> = LazyLock::new(|| {
    let text = r#"
        def map(f): _not_binary("map") | map(f);
        def map_values(f): _not_binary("map_values") | map_values(f);
        def add: add(.[] | _not_binary("add"));
        def _add(left; right): (left | _not_binary("+")) + (right | _not_binary("+"));
        def _update(paths; f): paths |= (_not_binary("|=") | f);
        def _add_to(paths; more): (more | _not_binary("+=")) as $more | paths |= (_not_binary("+=") + $more);
        def _default_to(paths; usual): usual as $usual | paths |= (_not_binary("//=") // $usual);
    "#;
    syntax::parse(text).expect("the definitions are valid jq").body.definitions().to_vec()
});

pub fn compile(text: &str, options: &Options) -> Result<Program, Vec<Problem>> {
    Program::compile(text, &Options { dialect: Some(&DIALECT), ..options.clone() })
}

fn refuse(name: &str, call: Span) -> Option<Problem> {
    if BLOCKED.contains(&name) {
        return Some(Problem::new(format!("Azure blocks the function `{name}`"), call.start..call.start + name.len()));
    }
    matches!(name, "input" | "inputs").then(|| {
        Problem::new(format!("Azure gives a stage one message at a time, so there is no `{name}`"), call)
            .with_help("combine messages in an aggregate stage")
    })
}

fn module(name: &str) -> Result<String, String> {
    (name == "binary").then(binary::module).ok_or_else(|| format!("Azure has no module `{name}`"))
}

fn find(name: &str, arity: usize) -> Option<&'static Definition> {
    GUARDED.iter().find(|definition| definition.is_named(name, arity))
}

fn function(name: &str, arity: usize) -> Option<&'static Definition> {
    find(name, arity).filter(|_| !name.starts_with('_'))
}

fn operator(operator: Operator) -> Option<&'static Definition> {
    let name = match operator {
        Operator::Arithmetic(Arithmetic::Add) => "_add",
        Operator::Update => "_update",
        Operator::UpdateWith(Arithmetic::Add) => "_add_to",
        Operator::UpdateAlternative => "_default_to",
        _ => return None,
    };
    find(name, 2)
}
