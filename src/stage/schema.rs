//! JSON Schema.

use std::path::{Path, PathBuf};

use jsonschema::{Retrieve, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::Validator;
use crate::value::{Error, Kind, Number, Result, Value, path, print};

/// Reads a schema file, in whatever format it is.
pub type Load = fn(&Path) -> Result<serde_json::Value, String>;

pub struct JsonSchema(jsonschema::Validator);

/// Follows `$ref` to other files, and to nowhere else.
struct LocalFiles {
    folder: PathBuf,
    load: Load,
}

/// Stands for the schema's folder in the addresses that `$ref` is resolved against.
const BASE: &str = "file:///schema/schema/schema/schema/";
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_').remove(b'/').remove(b'$').remove(b'~');

impl Retrieve for LocalFiles {
    fn retrieve(&self, address: &Uri<String>) -> Result<serde_json::Value, Box<dyn std::error::Error + Send + Sync>> {
        let mut folder = self.folder.clone();
        let mut base = BASE;
        while !address.as_str().starts_with(base) {
            base = base.strip_suffix("schema/").ok_or("only files are read: jstage never uses the network")?;
            folder.push("..");
        }
        Ok((self.load)(&folder.join(&*percent_decode_str(&address.as_str()[base.len()..]).decode_utf8()?))?)
    }
}

impl JsonSchema {
    /// `name` picks a definition under `$defs` or `definitions`, or is a JSON pointer.
    pub fn open(file: &Path, name: Option<&str>, load: Load) -> Result<JsonSchema, String> {
        let mut schema = load(file)?;
        let own_address =
            format!("{BASE}{}", utf8_percent_encode(&file.file_name().unwrap_or_default().to_string_lossy(), ESCAPED));
        if let Some(name) = name {
            let mut pointers = [format!("/$defs/{name}"), format!("/definitions/{name}"), name.into()].into_iter();
            let pointer = pointers
                .find(|pointer| schema.pointer(pointer).is_some())
                .ok_or(format!("it has no definition `{name}`"))?;
            schema = serde_json::json!({"$ref": format!("{own_address}#{}", utf8_percent_encode(&pointer, ESCAPED))});
        }
        let options = jsonschema::options()
            .with_base_uri(if name.is_some() { BASE.into() } else { own_address })
            .with_retriever(LocalFiles { folder: file.parent().unwrap_or(file).into(), load })
            .should_validate_formats(true);
        options
            .build(&schema)
            .map(JsonSchema)
            .map_err(|error| format!("invalid schema at #{}: {error}", error.instance_path()))
    }
}

impl Validator for JsonSchema {
    fn admit(&self, result: &mut Value, position: u64) -> Result<()> {
        let instance = to_serde(result, 0)?;
        let Err(error) = self.0.validate(&instance) else { return Ok(()) };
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

pub fn to_serde(value: &Value, depth: usize) -> Result<serde_json::Value> {
    Ok(match (value.kind(), value.as_number()) {
        (_, Some(Number::Integer(integer))) => integer.into(),
        (_, Some(Number::Large(large))) => large.into(),
        (_, Some(Number::Float(float))) => float.clamp(f64::MIN, f64::MAX).into(),
        (Kind::Bool, _) => value.is_truthy().into(),
        (Kind::String, _) => value.as_str().unwrap_or_default().into(),
        (Kind::Array, _) => {
            print::check_depth(depth)?;
            value.iterate()?.map(|element| to_serde(&element, depth + 1)).collect::<Result<_>>()?
        }
        (Kind::Object, _) => {
            print::check_depth(depth)?;
            let member = |(key, member): (Value, Value)| {
                Ok((key.as_str().unwrap_or_default().into_owned(), to_serde(&member, depth + 1)?))
            };
            value.members().into_iter().flatten().map(member).collect::<Result<serde_json::Map<_, _>>>()?.into()
        }
        _ => serde_json::Value::Null,
    })
}
