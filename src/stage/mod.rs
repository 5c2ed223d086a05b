//! A stage holds a program to the contract of its mode. A pipeline is a list of stages.

mod batch;
mod late_check;
mod place;
mod project;
mod runner;
mod schema;
mod watch;

use std::cell::Cell;
use std::rc::Rc;

pub use batch::Batch;
pub use place::Place;
pub use project::Projection;
pub use runner::{Counts, Runner};
pub use schema::{JsonSchema, to_serde};
pub use watch::{Watch, sample};

use crate::program::syntax::{Expression, Form, Operator};
use crate::program::{Code, Elements, Fold, Inspector, Path, Program, Runtime, Segment, TextCode, Wish, reads_of};
use crate::value::print::Style;
use crate::value::{Demand, Result, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Filter,
    Transform,
    Split,
    Project,
}

impl Mode {
    pub const ALL: [Mode; 4] = [Mode::Filter, Mode::Transform, Mode::Split, Mode::Project];

    pub fn name(self) -> &'static str {
        match self {
            Mode::Filter => "filter",
            Mode::Transform => "transform",
            Mode::Split => "split",
            Mode::Project => "project",
        }
    }
}

pub struct Stage {
    /// What errors and rejects call it.
    pub name: String,
    pub mode: Mode,
    /// The program as written, which the sites of errors refer to.
    pub text: String,
    pub engine: Box<dyn Engine>,
    pub at: Option<Place>,
    pub into: Option<Place>,
    /// Gathers messages before the stage sees them.
    pub barrier: Option<Box<dyn Barrier>>,
    pub validator: Option<Box<dyn Validator>>,
    pub watch: Watch,
}

impl Stage {
    fn admit(&self) -> Option<Admit<'_>> {
        self.validator.as_ref().map(|validator| validator.for_thread())
    }

    pub fn new(name: &str, mode: Mode, text: &str, engine: Box<dyn Engine>) -> Stage {
        // Two mistakes show only in the data: `|=` where `split` needs `=`, and a number compared with text.
        let is_suspect = |part: &Expression| {
            matches!(
                (mode, &part.form),
                (Mode::Split, Form::Binary(_, Operator::Update, _))
                    | (Mode::Filter, Form::Binary(_, Operator::Comparison(_), _))
            )
        };
        let needs_samples = |program: &Program| program.source.body.descendants().any(is_suspect);
        let compared = engine.program().map(|program| program.compared.clone()).unwrap_or_default();
        let watch = Watch::new(engine.reads(), engine.program().is_some_and(needs_samples), compared);
        Stage {
            name: name.into(),
            mode,
            text: text.into(),
            engine,
            at: None,
            into: None,
            barrier: None,
            validator: None,
            watch,
        }
    }

    /// Whether the stage must see the messages one after another, on one thread.
    pub fn is_sequential(&self) -> bool {
        self.barrier.is_some() || self.has_effects()
    }

    pub fn reads_inputs(&self) -> bool {
        self.engine.program().is_some_and(|program| program.effects.input_calls > 0)
    }

    /// The program, if it is given the whole message and its results are the stage's own.
    pub fn program_on_message(&self) -> Option<&Program> {
        self.engine.program().filter(|_| self.at.is_none() && self.into.is_none())
    }

    /// What it reads of a message, if `output` is read of what it passes on. Its program has no effects.
    pub fn demand(&self, output: &Demand) -> Demand {
        let output = &self.validator.iter().fold(output.clone(), |output, validator| output.and(validator.demand()));
        match (self.mode, &self.at, &self.into) {
            (Mode::Filter, at, _) => {
                let segments = at.as_ref().map(Place::segments).unwrap_or_default();
                Segment::demand(segments, self.engine.demand(&Demand::default())).and(output.clone())
            }
            (_, None, None) => self.engine.demand(output),
            _ => Demand::WHOLE,
        }
    }

    pub fn fold(&self, elements: Elements, wish: Wish) -> Option<Fold> {
        (self.at.is_none() && self.into.is_none()).then(|| self.engine.fold(elements, wish))?
    }

    /// What it reads or writes of each source message, as the first stage.
    pub fn demand_on_source(&self, is_input_null: bool) -> Demand {
        let Some((message, inputs)) = self.program_on_message().map(|program| program.demands(&Demand::WHOLE)) else {
            return Demand::WHOLE;
        };
        let message = match self.barrier.as_ref().map(|barrier| barrier.batch()) {
            None if is_input_null => Demand::default(),
            _ if self.mode == Mode::Filter => Demand::WHOLE,
            None => message,
            Some(Some(Batch::All | Batch::Of(_))) => message.of_children(),
            Some(_) => Demand::WHOLE,
        };
        message.and(inputs)
    }

    pub fn has_effects(&self) -> bool {
        self.engine.program().is_some_and(|program| program.effects.any())
    }

    /// The files that it was built from, besides its own text.
    pub fn files(&self) -> impl Iterator<Item = &std::path::PathBuf> {
        let modules = self.engine.program().map(Program::files).unwrap_or_default();
        modules.iter().chain(self.validator.as_ref().map(|validator| validator.files()).unwrap_or_default())
    }

    /// The keys to the array whose elements can be given to the stage a few at a time.
    pub fn streamed_path(&self) -> Option<Vec<String>> {
        self.program_on_message().filter(|_| self.mode == Mode::Split)?.iterated_path()
    }
}

/// What a stage runs on each message: a jq program, a projection, or a target's own engine.
pub trait Engine: Send + Sync {
    /// Code for one thread.
    fn code(&self, runtime: &Rc<Runtime>) -> Code;

    /// The program, if the code yields just what it does.
    fn program(&self) -> Option<&Program> {
        None
    }

    /// The style is not decorated. An inspector must see every part of a result.
    fn code_for_text(&self, _: Style, _: Option<Box<dyn Inspector>>, _: &Rc<Runtime>) -> Option<TextCode> {
        None
    }

    /// What it reads of its input, if `output` is read of its results.
    fn demand(&self, _output: &Demand) -> Demand {
        Demand::WHOLE
    }

    /// How it can take the elements of its input as they pass, if it can.
    fn fold(&self, _: Elements, _: Wish) -> Option<Fold> {
        None
    }

    /// The paths that it expects to find in a message.
    fn reads(&self) -> Vec<Path> {
        Vec::new()
    }
}

impl Engine for Program {
    fn code(&self, runtime: &Rc<Runtime>) -> Code {
        self.plan(runtime)
    }

    fn code_for_text(
        &self,
        style: Style,
        inspector: Option<Box<dyn Inspector>>,
        runtime: &Rc<Runtime>,
    ) -> Option<TextCode> {
        self.plan_for_text(style, inspector, runtime)
    }

    fn program(&self) -> Option<&Program> {
        Some(self)
    }

    fn demand(&self, output: &Demand) -> Demand {
        self.demands(output).0
    }

    fn fold(&self, elements: Elements, wish: Wish) -> Option<Fold> {
        Program::fold(self, elements, wish)
    }

    fn reads(&self) -> Vec<Path> {
        reads_of(&self.source.body)
    }
}

/// See [`Validator::for_thread`].
pub type Admit<'a> = Box<dyn Fn(&mut Value, u64) -> Result<()> + 'a>;

/// A schema.
pub trait Validator: Send + Sync {
    /// Checks a result, and may cut it down to fit. `position` counts the results of its message from 0.
    fn admit(&self, result: &mut Value, position: u64) -> Result<()>;

    /// [`Validator::admit`] for one thread, which may learn from its results how to check the next ones sooner.
    fn for_thread(&self) -> Admit<'_> {
        Box::new(|result, position| self.admit(result, position))
    }

    /// Something that sets `is_in_doubt` unless a result surely fits as it is.
    fn inspector(&self, _is_in_doubt: Rc<Cell<bool>>) -> Option<Box<dyn Inspector>> {
        None
    }

    /// What it reads of a result.
    fn demand(&self) -> Demand {
        Demand::WHOLE
    }

    /// The files that it was read from.
    fn files(&self) -> &[std::path::PathBuf] {
        &[]
    }
}

/// Something that turns several messages into one.
pub trait Barrier: Send + Sync {
    fn start(&self) -> Box<dyn Gatherer + '_>;

    /// Itself, if it only puts messages together as they are.
    fn batch(&self) -> Option<Batch> {
        None
    }
}

/// A gathered message, with the number of its group.
pub type Group = (u64, Value);

pub trait Gatherer {
    /// Takes a message and returns the number of its group. Groups that are complete go to `closed`.
    fn add(&mut self, message: Value, closed: &mut Vec<Group>) -> Result<u64>;

    /// Closes what is left at the end of the input.
    fn finish(&mut self, closed: &mut Vec<Group>);
}
