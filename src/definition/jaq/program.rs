//! Stock jaq, with our limits put where its programs can loop.

use std::cell::Cell;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use jaq_core::box_iter::box_once;
use jaq_core::data::HasLut;
use jaq_core::load::{self, Arena, File, Loader, parse::Def};
use jaq_core::{Compiler, Ctx, DataT, Exn, Filter, Lut, Native, ValX, Vars, native};
use jaq_json::Val;
use jaq_std::ValT;

use super::guards::limits::{self, Limits};
use super::guards::{CHAINED, Guards};
use crate::program::Runtime;
use crate::program::syntax::Problem;
use crate::value::{Error, MAX_ARRAY_LENGTH};

/// Tells jaq-core the types of stock jaq's values and of what the guards can reach.
struct Stock;

struct Run<'a> {
    lut: &'a Lut<Stock>,
    runtime: &'a Runtime,
    limits: Limits,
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

/// A native that hands its input on if `$check` succeeds, and works in path expressions and updates too. `$check` is
/// given the run, the input and the operand, if there is one.
macro_rules! guard {
    ($name:literal, |$run:pat_param, $input:pat_param $(, $operand:ident)?| $check:expr) => {{
        fn check<'a>(#[allow(unused_mut)] mut context: Ctx<'a, Stock>, $input: &Val) -> Result<(), Exn<'a, Val>> {
            $(let $operand = context.pop_var();)?
            let $run = *context.data();
            halt_at($check, context.data())
        }
        let native = Native::<Stock>::new(|(context, input)| box_once(check(context, &input).map(|()| input)))
            .with_paths(|(context, input)| box_once(check(context, &input.0).map(|()| input)))
            .with_update(|(context, input), update| match check(context, &input) {
                Ok(()) => update(input),
                Err(stop) => box_once(Err(stop)),
            });
        ($name, native::v(<[&str]>::len(&[$(stringify!($operand))?])), native)
    }};
}

fn guards() -> [native::Fun<Stock>; 8] {
    fn count(number: &Val) -> usize {
        number.as_isize().unwrap_or_default().unsigned_abs()
    }
    [
        guard!("_enter", |run, _| run.runtime.enter()),
        guard!("_enter_with_filters", |run, _, chained| run.runtime.enter_with_filters(count(&chained))),
        guard!("_factor", |run, operand, place| run.limits.factor(&place, operand)),
        guard!("_built", |run, value| run.limits.built(value)),
        guard!("_addend", |_, operand| limits::addend(operand)),
        guard!("_copying", |_, value, each| limits::copying(value, count(&each))),
        guard!("_printing", |_, value| limits::printing(value)),
        ("_collect", [jaq_core::Bind::Fun(())].into(), Native::new(|call| box_once(collect(call)))),
    ]
}

/// `[f]`, which fails where jaq's own would end the process.
fn collect<'a>((mut context, input): jaq_core::Cv<'a, Stock>) -> ValX<'a, Val> {
    let (run, (filter, context), mut elements) = (*context.data(), context.pop_fun(), Vec::new());
    for element in filter.run((context, input)) {
        let room = match elements.len() {
            MAX_ARRAY_LENGTH => Err(Error::array_too_long()),
            _ => elements.try_reserve(1).map_err(Error::out_of_memory),
        };
        halt_at(room.and_then(|()| run.runtime.tick()), run)?;
        elements.push(element?);
    }
    let array = Val::Arr(elements.into());
    halt_at(run.limits.built(&array), run).map(|()| array)
}

pub struct JaqProgram(Filter<Stock>);

pub enum Failure {
    /// With jaq's message.
    Program(String),
    Limit(Error),
}

impl JaqProgram {
    /// `variables` are names with their `$`. `subject` is what complaints call jaq. The caller bounds the nesting.
    pub fn compile(text: &str, variables: &[String], subject: &str) -> Result<JaqProgram, Vec<Problem>> {
        let variables = Vec::from_iter(variables.iter().map(String::as_str).chain([CHAINED]));
        // Whether the program is valid is for jaq to say, on the text as it stands.
        compile(text, &variables, subject).map(|plain| compile_guarded(text, &variables).unwrap_or(plain))
    }

    /// Gives each result to `take`, for as long as that wants more.
    pub fn run(
        &self,
        input: Val,
        variables: &[Val],
        runtime: &Runtime,
        take: &mut dyn FnMut(Val) -> bool,
    ) -> Result<(), Failure> {
        let run = Run { lut: &self.0.lut, runtime, limits: Limits::default(), limit: Cell::new(None) };
        let variables = Vars::new(variables.iter().cloned().chain([Val::from(0_isize)]));
        let failure = |message: String| run.limit.take().map_or(Failure::Program(message), Failure::Limit);
        let crash = || failure("jaq itself failed".into());
        let mut results = contained(|| self.0.id.run((Ctx::<Stock>::new(&run, variables), input))).ok_or_else(crash)?;
        while let Some(result) = contained(|| results.next()).ok_or_else(crash)? {
            let value =
                result.map_err(|stop| failure(stop.get_err().map_or("halted".into(), |error| beginning_of(&error))))?;
            limits::printing(&value).map_err(Failure::Limit)?;
            if !take(value) {
                break;
            }
        }
        Ok(())
    }
}

/// The first 64 KB of jaq's message. It quotes values whole, and one whose parts are shared can be vast when printed.
fn beginning_of(error: &jaq_core::Error<Val>) -> String {
    struct Beginning(String);
    impl fmt::Write for Beginning {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            let room = (64_usize << 10).saturating_sub(self.0.len());
            self.0 += &text[..text.floor_char_boundary(room)];
            if text.len() <= room { Ok(()) } else { Err(fmt::Error) }
        }
    }
    let mut beginning = Beginning(String::new());
    let _ = fmt::write(&mut beginning, format_args!("{error}"));
    beginning.0
}

fn definitions() -> impl Iterator<Item = Def> {
    jaq_core::defs().chain(jaq_std::defs()).chain(jaq_json::defs())
}

fn natives() -> impl Iterator<Item = native::Fun<Stock>> {
    jaq_core::funs().chain(jaq_std::funs()).chain(jaq_json::funs()).chain(jaq_fmts::funs())
}

fn compile_guarded(text: &str, variables: &[&str]) -> Option<JaqProgram> {
    let (arena, products) = (&Arena::default(), &Cell::new(0));
    let mut definitions: Vec<Def<&str>> = definitions().collect();
    definitions.iter_mut().for_each(|definition| Guards { arena, is_stock: true, products }.definition(definition));
    let mut body = load::parse(text, |parser| parser.term())?;
    Guards { arena, is_stock: false, products }.term(&mut body);
    // jaq-core takes a ready-made term only as the body of a definition.
    definitions.push(Def { name: "_main", args: Vec::new(), body });
    let modules = Loader::new(definitions).load(arena, File { code: "_main", path: () }).ok()?;
    Compiler::default()
        .with_funs(natives().chain(guards()))
        .with_global_vars(variables.iter().copied())
        .compile(modules)
        .map(JaqProgram)
        .ok()
}

fn compile(text: &str, variables: &[&str], subject: &str) -> Result<JaqProgram, Vec<Problem>> {
    let problem = |message: String, part: &str| Problem::new(message, load::span(text, part));
    let arena = Arena::default();
    let modules = Loader::new(definitions()).load(&arena, File { code: text, path: () }).map_err(|errors| {
        let expected = |wanted: &str, found| problem(format!("syntax error: {subject} expects {wanted} here"), found);
        Vec::from_iter(errors.into_iter().flat_map(|(_, error)| {
            match error {
                load::Error::Io(imports) => Vec::from_iter(
                    imports
                        .into_iter()
                        .map(|(path, _)| problem(format!("{subject} is given no modules to load"), path)),
                ),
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
    let filter = Compiler::default().with_funs(natives()).with_global_vars(variables.iter().copied()).compile(modules);
    filter.map(JaqProgram).map_err(|errors| {
        let undefined = errors.into_iter().flat_map(|(_, undefined)| undefined);
        undefined
            .map(|(name, kind)| problem(format!("{subject} has no such {}: `{name}`", kind.as_str()), name))
            .collect()
    })
}

/// jaq panics on some inputs, such as certain regular expressions. That must cost one message, quietly.
pub fn contained<T>(work: impl FnOnce() -> T) -> Option<T> {
    thread_local!(static IS_CONTAINED: Cell<bool> = const { Cell::new(false) });
    static QUIETEN: Once = Once::new();
    QUIETEN.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_CONTAINED.get() {
                usual(panic);
            }
        }));
    });
    IS_CONTAINED.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work)).ok();
    IS_CONTAINED.set(false);
    outcome
}
