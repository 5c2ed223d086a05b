//! Builtins on dates: seconds since 1970, C's broken-down time as an array, and text.

mod calendar;
mod read;
mod write;

use jiff::Timestamp;

use super::{Builtin, reads};
use crate::value::{Error, Kind, Result, Value, budget};
use calendar::{Time, Zone};
use write::Moment;

pub const BUILTINS: &[Builtin] = &[
    reads("now", 0, |_, _| Ok((Timestamp::now().as_microsecond() as f64 / 1e6).into())),
    reads("gmtime", 0, |input, _| break_down(input, "gmtime() requires numeric inputs", None)),
    reads("localtime", 0, |input, _| break_down(input, "localtime() requires numeric inputs", Some(Zone::local()?))),
    reads("mktime", 0, |input, _| make_time(input)),
    reads("strftime", 1, |input, layout| format("strftime", input, layout[0].as_bytes().as_deref(), None)),
    reads("strflocaltime", 1, |input, layout| {
        format("strflocaltime", input, layout[0].as_bytes().as_deref(), Some(Zone::local()?))
    }),
    reads("strptime", 1, |input, layout| parse(input, &layout[0])),
    reads("todateiso8601", 0, |input, _| format("strftime", input, Some(ISO_8601.as_bytes()), None)),
    reads("fromdateiso8601", 0, |input, _| from_date(input)),
    reads("_fromdate_as_jq", 0, |input, _| from_date_as_jq(input)),
];

const ISO_8601: &str = "%Y-%m-%dT%H:%M:%SZ";

fn out_of_range() -> Error {
    Error::new("error converting number of seconds since epoch to datetime")
}

fn whole(seconds: f64) -> i64 {
    if seconds.is_nan() { i64::MAX } else { seconds as i64 }
}

/// `whole + fraction`, kept below the next second even where the sum would round up to it.
fn with_fraction(whole: i64, fraction: f64) -> Value {
    Value::Float((whole as f64 + fraction).min((whole as f64 + 1.0).next_down()))
}

fn fields(time: Time, second: Value) -> impl Iterator<Item = Value> {
    let before = [time.year, time.month, time.day, time.hour, time.minute].map(Value::Integer);
    before.into_iter().chain([second, Value::Integer(time.weekday), Value::Integer(time.day_of_year)])
}

fn break_down(input: &Value, complaint: &'static str, zone: Option<Zone>) -> Result<Value> {
    let seconds = input.as_f64().ok_or_else(|| Error::new(complaint))?;
    let time =
        zone.map_or_else(|| Time::at(whole(seconds)), |zone| zone.time_at(whole(seconds))).ok_or_else(out_of_range)?;
    Ok(fields(time, with_fraction(time.second, seconds - seconds.floor())).collect())
}

/// The time in a broken-down array. `function` and `arity` are for jq's error.
fn assemble(array: &Value, function: &str, arity: &str) -> Result<Time> {
    let unfit = || Error::new(format!("{function}{arity} requires parsed datetime inputs"));
    let mut fields = [1900, 0, 0, 0, 0, 0, 0, 0];
    for (field, element) in fields.iter_mut().zip(array.elements().ok_or_else(unfit)?) {
        *field = element.as_index().ok_or_else(unfit)?.clamp(i32::MIN.into(), i32::MAX.into());
    }
    let [year, month, day, hour, minute, second, weekday, day_of_year] = fields;
    Ok(Time { year, month, day, hour, minute, second, weekday, day_of_year })
}

fn make_time(input: &Value) -> Result<Value> {
    if input.kind() != Kind::Array {
        return Err(Error::new("mktime requires array inputs"));
    }
    Ok(Value::Integer(assemble(input, "mktime", "")?.seconds()))
}

fn format(function: &str, input: &Value, layout: Option<&[u8]>, zone: Option<Zone>) -> Result<Value> {
    let seconds = match (input.as_f64(), &zone) {
        (Some(seconds), _) => whole(seconds),
        (None, Some(zone)) => zone.seconds(&assemble(input, function, "/1")?),
        (None, None) => assemble(input, function, "/1")?.seconds(),
    };
    let local = zone.map(|zone| zone.offset_at(seconds));
    // C calls UTC "GMT".
    let (offset, zone_name) = local.as_ref().map_or((0, "GMT"), |(offset, name)| (*offset, name));
    let time = seconds.checked_add(offset).and_then(Time::at).ok_or_else(out_of_range)?;
    let layout = layout.ok_or_else(|| Error::new(format!("{function}/1 requires a string format")))?;
    // jq gives up 100 bytes past the layout's length. This leaves room for any layout without absurd widths.
    let most = 12 * layout.len() + 1024;
    budget::claim_text(4 * most)?;
    let mut text = Vec::with_capacity(layout.len() + 24);
    write::write(&Moment { time, offset, zone_name }, layout, most, &mut text);
    if text.len() > most {
        return Err(Error::new(format!("{function}/1: unknown system failure")));
    }
    Ok(Value::from_utf8_vec(text))
}

fn parse(input: &Value, layout: &Value) -> Result<Value> {
    let Some((text, directives)) = input.as_bytes().zip(layout.as_bytes()) else {
        return Err(Error::new("strptime/1 requires string inputs and arguments"));
    };
    budget::claim(text.len())?;
    let mut failure = None;
    let mut local_time = |seconds| Zone::local().map_err(|error| failure = Some(error)).ok()?.time_at(seconds);
    match read::read(&text, &directives, &mut local_time).filter(|(_, rest)| rest.first().is_none_or(read::is_space)) {
        Some((time, rest)) => Ok(fields(time, Value::Integer(time.second))
            .chain((!rest.is_empty()).then(|| Value::from_utf8(rest)))
            .collect()),
        None => Err(failure
            .unwrap_or_else(|| Error::about("date \"{text}\" does not match format \"{text}\"", [input, layout]))),
    }
}

fn from_date_as_jq(input: &Value) -> Result<Value> {
    make_time(&parse(input, &ISO_8601.into())?)
}

/// Takes all of RFC 3339, where jq takes only whole seconds and `Z`.
fn from_date(input: &Value) -> Result<Value> {
    let text = input.as_str().unwrap_or_default();
    // jiff would move a leap second back, where C carries it forward.
    let leap_second = i64::from(text.get(16..19) == Some(":60"));
    let pieces = jiff::fmt::temporal::Pieces::parse(&*text).ok();
    let Some((date, time, offset)) =
        pieces.and_then(|pieces| Some((pieces.date(), pieces.time()?, pieces.to_numeric_offset()?)))
    else {
        return from_date_as_jq(input);
    };
    let [month, day, hour, minute, second] =
        [date.month() - 1, date.day(), time.hour(), time.minute(), time.second()].map(i64::from);
    let local =
        Time { year: date.year().into(), month, day, hour, minute, second: second + leap_second, ..Time::default() };
    let seconds = local.seconds() - i64::from(offset.seconds());
    Ok(match time.subsec_nanosecond() {
        0 => Value::Integer(seconds),
        nanoseconds => with_fraction(seconds, f64::from(nanoseconds) / 1e9),
    })
}
