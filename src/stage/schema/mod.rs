//! JSON Schema.

mod by_place;
mod files;
mod instance;
mod keywords;
mod numbers;
mod parts;
mod quick_check;
mod words;

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::{Admit, Validator};
use crate::program::Inspector;
use crate::value::view::View;
use crate::value::{Demand, Error, Kind, Result, Value, budget, path};
use by_place::ByPlace;
use files::{Load, LocalFiles};
use instance::ViewJson;
pub use keywords::to_serde;
use parts::Part;
use quick_check::QuickCheck;

pub struct JsonSchema {
    validator: jsonschema::Validator<ViewJson>,
    quick_check: Option<Arc<QuickCheck>>,
    files: Vec<PathBuf>,
}

fn build(
    schema: &serde_json::Value,
    address: &str,
    files: &LocalFiles,
) -> Result<jsonschema::Validator<ViewJson>, String> {
    let mut options = jsonschema::options_for::<ViewJson>()
        .with_base_uri(address)
        .with_retriever(files.clone())
        .should_validate_formats(true);
    for name in keywords::KEYWORDS {
        options = options.with_keyword(name, move |schema, _, _| keywords::keyword(name, schema));
    }
    options.build(schema).map_err(|error| format!("invalid schema at #{}: {error}", error.instance_path()))
}

impl JsonSchema {
    /// `name` picks a definition under `$defs` or `definitions`, or is a JSON pointer.
    pub fn open(file: &Path, name: Option<&str>, load: Load) -> Result<JsonSchema, String> {
        let (files, schema, address) = LocalFiles::open(file, load)?;
        let (validator, part) = match name {
            None => (build(&schema, &address, &files)?, &schema),
            Some(name) => {
                let mut pointers = [format!("/$defs/{name}"), format!("/definitions/{name}"), name.into()].into_iter();
                let (part, pointer) = pointers
                    .find_map(|pointer| Some((schema.pointer(&pointer)?, pointer)))
                    .ok_or(format!("it has no definition `{name}`"))?;
                let reference = serde_json::json!({"$ref": format!("{address}#{}", files::escaped(&pointer))});
                (build(&reference, "file:///", &files)?, part)
            }
        };
        let delegate = |part: &serde_json::Value| {
            let mut part = part.as_object()?.clone();
            part.extend(schema.get("$schema").map(|draft| ("$schema".into(), draft.clone())));
            build(&part.into(), &address, &files).ok()
        };
        Ok(JsonSchema {
            validator,
            quick_check: QuickCheck::of(&schema, part, &delegate).map(Arc::new),
            files: files.paths(),
        })
    }

    #[cold]
    fn explain(&self, result: &Value, position: u64) -> Result<()> {
        let Err(error) = self.validator.validate(View::of(result)) else { return Ok(()) };
        // A pointer does not say whether `0` is an index or a key, so the value has to.
        let (mut keys, mut misfit) = (Vec::new(), result.clone());
        for token in error.instance_path().as_str().split('/').skip(1) {
            let index = token.parse().ok().filter(|_| misfit.kind() == Kind::Array).map(Value::Integer);
            let key = index.unwrap_or_else(|| token.replace("~1", "/").replace("~0", "~").into());
            misfit = misfit.index(&key)?;
            keys.push(key);
        }
        let reason = error.masked_with(format!("the {}", misfit.kind().name()));
        Err(Error::new(format!(
            "result {} does not fit the schema at {}: {reason}",
            position + 1,
            path::display(&keys)
        ))
        .with_input(&misfit))
    }
}

impl Validator for JsonSchema {
    /// The schema's own file, and every one that a `$ref` led to.
    fn files(&self) -> &[PathBuf] {
        &self.files
    }

    fn demand(&self) -> Demand {
        self.quick_check.as_ref().map_or(Demand::WHOLE, |check| check.demand())
    }

    fn for_thread(&self) -> Admit<'_> {
        let by_place = self.quick_check.as_deref().map(|check| RefCell::new(ByPlace::new(check)));
        Box::new(move |result, position| {
            let fits = |by_place: &RefCell<ByPlace>| by_place.borrow_mut().surely_fits(result);
            if budget::interruptible(|| by_place.as_ref().is_some_and(fits))? {
                Ok(())
            } else {
                self.admit(result, position)
            }
        })
    }

    fn inspector(&self, is_in_doubt: Rc<Cell<bool>>) -> Option<Box<dyn Inspector>> {
        Some(Box::new(Part { check: Some(self.quick_check.clone()?), is_in_doubt }))
    }

    fn admit(&self, result: &mut Value, position: u64) -> Result<()> {
        // The validator cannot return our errors, so a timeout in a long check unwinds out of it.
        budget::interruptible(|| {
            if let Some(check) = &self.quick_check {
                if check.surely_fits(View::of(result)) {
                    return Ok(());
                }
                // The validator may look at more than the quick check demands.
                result.completed_throughout()?.into_iter().for_each(|whole| *result = whole);
            }
            if self.validator.is_valid(View::of(result)) { Ok(()) } else { self.explain(result, position) }
        })?
    }
}
