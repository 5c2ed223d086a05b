//! Stock jaq, with our limits put where its programs can loop.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use jaq_core::box_iter::box_once;
use jaq_core::data::HasLut;
use jaq_core::load::{self, Arena, File, Loader};
use jaq_core::{Compiler, Ctx, DataT, Exn, Filter, Lut, Native, Vars};
use jaq_json::Val;

use super::guards::{self, Factors};

use crate::program::Runtime;
use crate::program::syntax::{self, Problem};
use crate::value::Error;

struct Stock;

struct Run<'a> {
    lut: &'a Lut<Stock>,
    runtime: &'a Runtime,
    factors: RefCell<Factors>,
    /// Why a guard ended the run.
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

/// A limit becomes a halt, since `try` cannot catch that.
fn halt_at<'a>(checked: Result<(), Error>, run: &Run) -> Result<(), Exn<'a, Val>> {
    checked.map_err(|limit| {
        run.limit.set(Some(limit));
        Exn::halt(0)
    })
}

/// A native that hands its input on, in any kind of expression, if `$check` allows.
macro_rules! guard {
    ($check:ident) => {
        Native::<Stock>::new(|(context, input)| box_once($check(context, &input).map(|()| input)))
            .with_paths(|(context, input)| box_once($check(context, &input.0).map(|()| input)))
            .with_update(|(context, input), update| match $check(context, &input) {
                Ok(()) => update(input),
                Err(stop) => box_once(Err(stop)),
            })
    };
}

fn enter<'a>(context: Ctx<'a, Stock>, _: &Val) -> Result<(), Exn<'a, Val>> {
    halt_at(context.data().runtime.enter(), context.data())
}

fn factor<'a>(mut context: Ctx<'a, Stock>, operand: &Val) -> Result<(), Exn<'a, Val>> {
    let place = context.pop_var();
    halt_at(context.data().factors.borrow_mut().admit(&place, operand), context.data())
}

pub struct JaqProgram(Filter<Stock>);

pub enum Failure {
    /// With jaq's message.
    Program(String),
    Limit(Error),
}

impl JaqProgram {
    pub fn compile(text: &str) -> Result<JaqProgram, Vec<Problem>> {
        // Our parser bounds the nesting and knows where the guards go. It takes all that jaq's does.
        let source = syntax::parse(text).map_err(|problem| vec![problem])?;
        let (plain, guarded) = (compile(text)?, guards::inserted(text, &source.body));
        Ok(if guarded == text { plain } else { compile(&guarded).unwrap_or(plain) })
    }

    /// The results, up to one more than `most`.
    pub fn run(&self, input: Val, most: usize, runtime: &Runtime) -> Result<Vec<Val>, Failure> {
        let run = Run { lut: &self.0.lut, runtime, factors: RefCell::default(), limit: Cell::new(None) };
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
    let guards = load::parse(guards::LOOPS, |parser| parser.defs()).unwrap_or_default();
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
    let checks = [("_enter", Box::default(), guard!(enter)), ("_factor", jaq_core::native::v(1), guard!(factor))];
    let natives = jaq_core::funs().chain(jaq_std::funs()).chain(jaq_json::funs()).chain(jaq_fmts::funs());
    let filter = Compiler::default().with_funs(natives.chain(checks)).compile(modules);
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
