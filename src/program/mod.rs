//! From jq text to something that runs.
//!
//! `syntax` parses, `resolve` turns the tree into terms with jq's meaning, and each thread builds a
//! `plan` of closures from those. What the plan does not cover goes to the `interpreter`, jaq-core.

mod analysis;
mod borrowed;
mod builtins;
mod dialect;
mod flow;
mod interpreter;
mod memory;
mod modules;
mod plan;
mod prelude;
mod regex;
mod resolve;
mod runtime;
mod suggestions;
pub mod syntax;
mod term;

use std::path::PathBuf;
use std::rc::Rc;

pub use analysis::{
    Combiner, Effects, Elements, Fold, Keep, Path, Pulled, Reach, Reduction, Runs, Segment, Subprogram, Total, Wish,
    reads_of,
};
pub use builtins::{Builtin, reads, takes};
pub use dialect::Dialect;
pub use flow::{Code, Emit, Flow, Inspector, Stop, TextCode, Update, Values, Write, lend};
pub use memory::available_memory;
pub use modules::read_text;
pub use prelude::public_names;
pub use regex::{Groups, Pattern};
pub use runtime::{Host, Runtime, STACK_SIZE, Stores, with_stack};
pub use suggestions::{nearest, replaced, spliced};
use syntax::{Problem, Source, Span};
use term::{Node, Term};

use crate::value::print::Style;
use crate::value::{Demand, Packed};

#[derive(Clone, Default)]
pub struct Options {
    /// Global variables, without `$`, each with its value.
    pub variables: Vec<(String, Packed)>,
    /// The folders to look for modules in.
    pub library: Vec<PathBuf>,
    /// The folder of the program's file, which is searched after those.
    pub folder: PathBuf,
    /// Whether the program must fail wherever it would in jq, and nowhere else.
    pub is_jq_script: bool,
    /// A module that the program includes without naming it, as jq does `~/.jq`.
    pub included: Option<PathBuf>,
    /// Set for a program that is bound for another system. It then lacks the builtins that jstage adds to jq's.
    pub dialect: Option<&'static Dialect>,
    /// Whether to report the values after each step of the main pipe to the [`Host`].
    pub trace: bool,
    /// Whether results will be YAML, so that an edited value must keep its tag.
    pub keeps_tags: bool,
    /// Whether the program is a gate, which must not pass by comparing a path that no message has.
    pub is_gate: bool,
}

/// The builtins that jq lacks.
const ADDITIONS: [&str; 4] = ["count_by", "mean", "median", "percentile"];

impl Options {
    fn lacks(&self, name: &str) -> bool {
        self.dialect.is_some() && ADDITIONS.contains(&name)
    }

    fn refusal(&self, name: &str, call: &Span) -> Option<Problem> {
        (self.dialect?.refuse)(name, call.clone())
    }
}

/// A checked program, which any number of threads can make code from.
pub struct Program {
    pub source: Source,
    term: Term,
    files: Vec<PathBuf>,
    pub effects: Effects,
    /// For a gate, the paths that it compares with `<` and its kin. [`Runtime::compared`] says which of those
    /// comparisons a run has reached.
    pub compared: Vec<Vec<Segment>>,
}

impl Program {
    pub fn compile(text: &str, options: &Options) -> Result<Program, Vec<Problem>> {
        let source = syntax::parse(text).map_err(|problem| vec![problem])?;
        // Refused builtins are sought in the syntax tree, since the resolver skips a function that is never called.
        let calls = options.dialect.map(|_| source.body.builtin_calls()).unwrap_or_default();
        let refusals = Vec::from_iter(calls.into_iter().filter_map(|(name, _, span)| options.refusal(name, span)));
        let imports = match options.dialect {
            Some(dialect) => modules::load_built_in(&source.imports, dialect),
            None => modules::load_all(&source, options),
        };
        let imports = imports.map_err(|problem| [vec![problem], refusals.clone()].concat())?;
        let mut term = match resolve::resolve(text, &source, &imports, options) {
            Ok(term) if refusals.is_empty() => term,
            resolved => return Err([refusals, resolved.err().unwrap_or_default()].concat()),
        };
        let compared = if options.is_gate { analysis::watch_comparisons(&mut term) } else { Vec::new() };
        Ok(Program { source, effects: Effects::of(&term), compared, term, files: modules::files(&imports) })
    }

    /// Every module and data file that the program imports, directly or not.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The code that runs it. That code may consume its input, so a caller that still needs the input passes a copy.
    pub fn plan(&self, runtime: &Rc<Runtime>) -> Code {
        plan::build(&self.term, runtime)
    }

    /// For a program that ends by building an object: code for all before that, and a writer of the object.
    pub fn plan_for_text(
        &self,
        style: Style,
        inspector: Option<Box<dyn Inspector>>,
        runtime: &Rc<Runtime>,
    ) -> Option<TextCode> {
        plan::build_for_text(&self.term, style, inspector, runtime)
    }

    /// The whole program on jaq-core: slower than [`Program::plan`], and what that is tested against.
    pub fn interpret(&self, runtime: &Rc<Runtime>) -> Code {
        Code::Many(interpreter::compile(&self.term, &[], Vec::new(), runtime))
    }

    /// Given that only `output` of its results is used: what it reads of its input, and what of the messages that
    /// `input` and `inputs` give.
    pub fn demands(&self, output: &Demand) -> (Demand, Demand) {
        let mut demands = analysis::Demands::default();
        (demands.of_program(&self.term, output), demands.inputs)
    }

    /// The program as steps for each element and totals. `None` if it has effects, or does not take its elements
    /// from where `elements` says.
    pub fn fold(&self, elements: Elements, wish: Wish) -> Option<Fold> {
        analysis::split(&self.term, elements, wish)
    }

    /// For a large document whose bulk is at `keys`: which part of it the program edits, if that can be told.
    pub fn reach(&self, keys: &[String]) -> Option<Reach> {
        analysis::reach(&self.term, keys)
    }

    /// For a run on null that reads `inputs` in one place: the steps that follow there, and the rest.
    pub fn pulled(&self) -> Option<Pulled> {
        Pulled::of(&self.term)
    }

    /// The keys, if the program starts with `.key.key[]` and so sees nothing but those elements.
    pub fn iterated_path(&self) -> Option<Vec<String>> {
        let mut term = &self.term;
        while let Node::Define(_, body) = &term.node {
            term = body;
        }
        let keys = Vec::from_iter(term.steps().iter().map_while(Term::as_field).map(String::from));
        let next = term.steps().get(keys.len())?;
        (matches!(next.node, Node::Iterate) || next.is_optional_iterate()).then_some(keys)
    }
}
