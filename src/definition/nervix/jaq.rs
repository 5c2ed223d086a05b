//! Stock jaq, with our limits put where its programs can loop.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use jaq_core::box_iter::box_once;
use jaq_core::data::HasLut;
use jaq_core::load::{self, Arena, File, Loader};
use jaq_core::{Compiler, Ctx, DataT, Exn, Filter, Lut, Native, Vars};
use jaq_json::Val;

use crate::program::Runtime;
use crate::program::syntax::{self, Form, Problem};
use crate::value::Error;

/// Its looping builtins, made to pass `_enter` on each round. That native changes nothing else.
const GUARDS: &str = "
    def _range($start; $end; $step): range($start; $end; $step);
    def range($start; $end; $step): _range($start; $end; $step) | _enter;
    def range($start; $end): range($start; $end; 1);
    def range($end): range(0; $end);
    def _repeat(f): repeat(f);
    def repeat(f): _repeat(_enter | f);
    def _recurse(f): recurse(f);
    def recurse(f): _recurse(_enter | f);
    def recurse(f; condition): recurse(f | select(condition));
    def _while(condition; f): while(condition; f);
    def while(condition; f): _while(condition; _enter | f);
    def _until(condition; f): until(condition; f);
    def until(condition; f): _until(condition; _enter | f);";

struct Stock;

struct Run<'a> {
    lut: &'a Lut<Stock>,
    runtime: &'a Runtime,
    /// Why `_enter` ended the run.
    limit: Cell<Option<Error>>,
}

impl DataT for Stock {
    type V<'a> = Val;
    type Data<'a> = &'a Run<'a>;
}

impl<'a> HasLut<'a, Stock> for &'a Run<'a> {
    fn lut(&self) -> &'a Lut<Stock> {
        self.lut
    }
}

/// A halt, since `try` cannot catch that.
fn enter<'a>(run: &Run) -> Result<(), Exn<'a, Val>> {
    run.runtime.enter().map_err(|limit| {
        run.limit.set(Some(limit));
        Exn::halt(0)
    })
}

pub struct JaqProgram(Filter<Stock>);

pub enum Failure {
    /// With jaq's message.
    Program(String),
    Limit(Error),
}

impl JaqProgram {
    pub fn compile(text: &str) -> Result<JaqProgram, Vec<Problem>> {
        // Our parser bounds the nesting and knows where functions start. It takes all that jaq's does.
        let source = syntax::parse(text).map_err(|problem| vec![problem])?;
        let definitions = source
            .body
            .descendants()
            .flat_map(|part| if let Form::Define { definitions, .. } = &part.form { &definitions[..] } else { &[] });
        let mut starts = Vec::from_iter(definitions.map(|definition| definition.body.span.start));
        starts.sort_unstable();
        let plain = compile(text)?;
        if starts.is_empty() {
            return Ok(plain);
        }
        let pieces = [0]
            .iter()
            .chain(&starts)
            .zip(starts.iter().copied().chain([text.len()]))
            .map(|(&start, end)| &text[start..end]);
        Ok(compile(&Vec::from_iter(pieces).join(" _enter | ")).unwrap_or(plain))
    }

    /// The results, up to one more than `most`.
    pub fn run(&self, input: Val, most: usize, runtime: &Runtime) -> Result<Vec<Val>, Failure> {
        let run = Run { lut: &self.0.lut, runtime, limit: Cell::new(None) };
        let results = contained(|| {
            let results = self.0.id.run((Ctx::<Stock>::new(&run, Vars::new([])), input)).take(most + 1);
            results
                .collect::<Result<_, _>>()
                .map_err(|stop| stop.get_err().map_or("halted".into(), |error| error.to_string()))
        });
        let results = results.unwrap_or(Err("jaq itself failed".into()));
        results.map_err(|message| run.limit.take().map_or(Failure::Program(message), Failure::Limit))
    }
}

fn compile(text: &str) -> Result<JaqProgram, Vec<Problem>> {
    let guards = load::parse(GUARDS, |parser| parser.defs()).unwrap_or_default();
    let definitions = jaq_core::defs().chain(jaq_std::defs()).chain(jaq_json::defs()).chain(guards);
    let problem = |message: String, part: &str| Problem::new(message, load::span(text, part));
    let arena = Arena::default();
    let modules = Loader::new(definitions).load(&arena, File { code: text, path: () }).map_err(|errors| {
        let expected =
            |wanted: &str, found| problem(format!("syntax error: Nervix runs jaq, which expects {wanted} here"), found);
        Vec::from_iter(errors.into_iter().flat_map(|(_, error)| {
            match error {
                load::Error::Io(imports) => {
                    Vec::from_iter(imports.into_iter().map(|(path, _)| problem("Nervix loads no modules".into(), path)))
                }
                load::Error::Lex(faults) => faults
                    .into_iter()
                    .map(|(wanted, rest)| expected(wanted.as_str(), &rest[..rest.ceil_char_boundary(1)]))
                    .collect(),
                load::Error::Parse(faults) => faults
                    .into_iter()
                    .map(|(wanted, found)| {
                        expected(wanted.as_str(), if found.is_empty() { &text[text.len()..] } else { found })
                    })
                    .collect(),
            }
        }))
    })?;
    let guard = Native::<Stock>::new(|(context, input)| box_once(enter(context.data()).map(|()| input)))
        .with_paths(|(context, input)| box_once(enter(context.data()).map(|()| input)))
        .with_update(|(context, input), update| {
            enter(context.data()).map_or_else(|stop| box_once(Err(stop)), |()| update(input))
        });
    let natives = jaq_core::funs().chain(jaq_std::funs()).chain(jaq_json::funs()).chain(jaq_fmts::funs());
    let filter = Compiler::default().with_funs(natives.chain([("_enter", Box::default(), guard)])).compile(modules);
    filter.map(JaqProgram).map_err(|errors| {
        let undefined = errors.into_iter().flat_map(|(_, undefined)| undefined);
        undefined
            .map(|(name, kind)| {
                problem(format!("Nervix runs jaq, which has no such {}: `{name}`", kind.as_str()), name)
            })
            .collect()
    })
}

/// jaq panics on some inputs, such as certain regular expressions. That must cost one message, quietly.
pub fn contained<T>(work: impl FnOnce() -> T) -> Option<T> {
    thread_local!(static IS_CONTAINED: Cell<bool> = const { Cell::new(false) });
    static QUIETEN: Once = Once::new();
    QUIETEN.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_CONTAINED.get() {
                usual(info);
            }
        }));
    });
    IS_CONTAINED.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work)).ok();
    IS_CONTAINED.set(false);
    outcome
}
