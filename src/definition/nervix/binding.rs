//! Whether a codec's schema, wire schema and `ENCODE` fit together.

use super::schema::{Field, Schema, Type};

pub fn check(internal: &Schema, wire: Option<&Schema>, encoded: &[(String, &str)]) -> Result<(), String> {
    for (position, (name, rule)) in encoded.iter().enumerate() {
        let kind = if *rule == "RFC3339" { Type::Datetime } else { Type::Bytes };
        let is_repeated = encoded[..position].iter().any(|(earlier, _)| earlier == name);
        if is_repeated || internal.field(name).is_none_or(|field| field.kind != kind) {
            return Err(format!("ENCODE AS {rule} may name only {kind} fields, once each, which `{name}` is not"));
        }
    }
    let Some(wire) = wire else { return Ok(()) };
    if let Some(Field { name, .. }) = wire.fields.iter().find(|field| internal.field(&field.name).is_none()) {
        return Err(format!("the wire schema's field `{name}` is not in the schema `{}`", internal.name));
    }
    internal.fields.iter().try_for_each(|Field { name, kind, is_optional, .. }| {
        let on_wire =
            wire.field(name).ok_or_else(|| format!("the field `{name}` is not in the wire schema `{}`", wire.name))?;
        if on_wire.is_optional != *is_optional {
            return Err(format!("the field `{name}` is OPTIONAL in only one of the two schemas"));
        }
        let misfit = format!("the field `{name}` is {} on the wire, which does not bind {kind}", on_wire.kind);
        match (&on_wire.kind, kind) {
            (Type::Wire("string"), Type::Datetime | Type::Bytes) if encoded.iter().any(|(field, _)| field == name) => {
                Ok(())
            }
            (Type::Wire("string"), Type::Datetime) => Err(format!("{misfit} without ENCODE {name} AS RFC3339")),
            (Type::Wire("string"), Type::Bytes) => Err(format!("{misfit} without ENCODE {name} AS BASE64")),
            (Type::Wire("string"), Type::String)
            | (Type::Wire("integer"), Type::Signed(_) | Type::Unsigned(_))
            | (Type::Wire("number"), Type::F32 | Type::F64)
            | (Type::Wire("boolean"), Type::Bool)
            | (Type::Wire("array"), Type::List(..)) => Ok(()),
            (exact, _) if exact == kind => Ok(()),
            _ => Err(misfit),
        }
    })
}
