//! Stock jaq: the engine of `--target jaq`, and of Nervix's codecs.

pub mod convert;
mod guards;
mod program;

use std::rc::Rc;
use std::sync::Arc;

use convert::{from_jaq, to_jaq};
pub use program::{Failure, JaqProgram, contained};

use crate::program::syntax::{self, Problem};
use crate::program::{Code, Options, Path, Runtime, reads_of};
use crate::stage::Engine;
use crate::value::{Error, Packed};

pub struct Jaq {
    program: Arc<JaqProgram>,
    variables: Vec<Packed>,
    reads: Vec<Path>,
}

impl Jaq {
    pub fn compile(text: &str, options: &Options) -> Result<Jaq, Vec<Problem>> {
        let (names, variables): (Vec<_>, _) =
            options.variables.iter().map(|(name, value)| (format!("${name}"), value.clone())).unzip();
        let source = syntax::parse(text);
        // jaq's parser has no limit on nesting, so a text that is long enough to nest too deeply must pass ours first.
        if let Some(problem) = source.as_ref().err().filter(|_| text.len() > syntax::MAX_NESTING) {
            return Err(vec![problem.clone()]);
        }
        let program = Arc::new(JaqProgram::compile(text, &names, "jaq")?);
        Ok(Jaq { program, variables, reads: source.map(|source| reads_of(&source.body)).unwrap_or_default() })
    }
}

impl Engine for Jaq {
    fn code(&self, runtime: &Rc<Runtime>) -> Code {
        let (program, runtime) = (self.program.clone(), runtime.clone());
        let variables = Vec::from_iter(self.variables.iter().map(|value| to_jaq(&value.unpack())));
        Code::Many(Box::new(move |input, emit| {
            let mut flow = Ok(());
            let outcome = program.run(to_jaq(input), &variables, &runtime, &mut |result| {
                flow = from_jaq(&result)
                    .map_err(|cause| Error::new(cause).into())
                    .and_then(|mut result| emit(&mut result));
                flow.is_ok()
            });
            outcome.map_err(|failure| match failure {
                Failure::Limit(limit) => limit,
                Failure::Program(message) => Error::about("{text}", [&message.into()]),
            })?;
            flow
        }))
    }

    fn reads(&self) -> Vec<Path> {
        self.reads.clone()
    }
}
