//! Builtins on dates: seconds since 1970, C's broken-down time as an array, and text.

use jiff::civil::{Date, DateTime};
use jiff::fmt::strtime::{BrokenDownTime, Config, PosixCustom};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};

use super::{Builtin, reads};
use crate::value::{Error, Kind, Result, Value};

pub const BUILTINS: &[Builtin] = &[
    reads("now", 0, |_, _| Ok((Timestamp::now().as_microsecond() as f64 / 1e6).into())),
    reads("gmtime", 0, |input, _| break_down(input, "gmtime() requires numeric inputs", None)),
    reads("localtime", 0, |input, _| break_down(input, "localtime() requires numeric inputs", Some(local_zone()?))),
    reads("mktime", 0, |input, _| make_time(input)),
    reads("strftime", 1, |input, layout| format("strftime", input, &layout[0], None)),
    reads("strflocaltime", 1, |input, layout| format("strflocaltime", input, &layout[0], Some(local_zone()?))),
    reads("strptime", 1, |input, layout| parse(input, &layout[0])),
    reads("todateiso8601", 0, |input, _| match input.as_f64().map(|seconds| civil(seconds, None)) {
        Some(Ok(time)) if time.year() >= 1000 => Ok(format!("{time}Z").into()),
        _ => format("strftime", input, &ISO_8601.into(), None),
    }),
    reads("fromdateiso8601", 0, |input, _| from_date(input)),
];

const ISO_8601: &str = "%Y-%m-%dT%H:%M:%SZ";

fn out_of_range<E>(_: E) -> Error {
    Error::new("error converting number of seconds since epoch to datetime")
}

/// A machine that names no zone is in UTC. A `TZ` that cannot be read must not pass for that.
fn local_zone() -> Result<TimeZone> {
    TimeZone::try_system().or_else(|_| match std::env::var_os("TZ") {
        Some(_) => Err(Error::new("TZ is neither a known time zone nor a complete POSIX rule")),
        None => Ok(TimeZone::UTC),
    })
}

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

/// No zone means UTC, which is worked out without jiff's timestamps: those stop short of `9999-12-31`.
fn civil(seconds: f64, zone: Option<&TimeZone>) -> Result<DateTime> {
    let seconds = if seconds.is_nan() { i64::MAX } else { seconds as i64 };
    match zone {
        Some(zone) => Timestamp::from_second(seconds).map(|moment| zone.to_datetime(moment)),
        None => EPOCH.checked_add(SignedDuration::from_secs(seconds)),
    }
    .map_err(out_of_range)
}

fn weekday_and_day_of_year(date: Date) -> [i64; 2] {
    [date.weekday().to_sunday_zero_offset().into(), i64::from(date.day_of_year()) - 1]
}

fn break_down(input: &Value, complaint: &'static str, zone: Option<TimeZone>) -> Result<Value> {
    let seconds = input.as_f64().ok_or_else(|| Error::new(complaint))?;
    let time = civil(seconds, zone.as_ref())?;
    let whole = [time.year(), (time.month() - 1).into(), time.day().into(), time.hour().into(), time.minute().into()];
    let second = Value::Float(f64::from(time.second()) + (seconds - seconds.floor()));
    let whole = whole.into_iter().map(|field| Value::Integer(field.into()));
    Ok(whole.chain([second]).chain(weekday_and_day_of_year(time.date()).map(Value::Integer)).collect())
}

/// Fields out of their range carry over, as in C: day 0 is the last of the month before.
fn normalize([year, month, day, hour, minute, second]: [i64; 6]) -> Option<DateTime> {
    let first = Date::new(i16::try_from(year + month.div_euclid(12)).ok()?, month.rem_euclid(12) as i8 + 1, 1).ok()?;
    DateTime::from(first)
        .checked_add(SignedDuration::from_secs((((day - 1) * 24 + hour) * 60 + minute) * 60 + second))
        .ok()
}

fn assemble(array: &Value, function: &str) -> Result<DateTime> {
    let unfit = || Error::new(format!("{function} requires parsed datetime inputs"));
    let mut fields = [1900, 0, 0, 0, 0, 0, 0, 0];
    for (field, element) in fields.iter_mut().zip(array.elements().ok_or_else(unfit)?) {
        *field = element.as_index().ok_or_else(unfit)?.clamp(i32::MIN.into(), i32::MAX.into());
    }
    let [civil @ .., _, _] = fields;
    normalize(civil).ok_or_else(|| Error::new("invalid gmtime representation"))
}

fn make_time(input: &Value) -> Result<Value> {
    if input.kind() != Kind::Array {
        return Err(Error::new("mktime requires array inputs"));
    }
    Ok(Value::Integer(assemble(input, "mktime")?.duration_since(EPOCH).as_secs()))
}

fn format(function: &str, input: &Value, layout: &Value, zone: Option<TimeZone>) -> Result<Value> {
    let time = input
        .as_f64()
        .map_or_else(|| assemble(input, &format!("{function}/1")), |seconds| civil(seconds, zone.as_ref()))?;
    let zoned = match (zone, input.as_f64()) {
        (Some(zone), Some(seconds)) => {
            Some(Timestamp::from_second(seconds as i64).map_err(out_of_range)?.to_zoned(zone))
        }
        (Some(zone), None) => Some(time.to_zoned(zone).map_err(out_of_range)?),
        (None, _) => None,
    };
    let mut fields = zoned.as_ref().map_or_else(|| time.into(), BrokenDownTime::from);
    fields.set_offset(fields.offset().or(Some(Offset::UTC)));
    let layout = layout.as_str().ok_or_else(|| Error::new(format!("{function}/1 requires a string format")))?;
    // C does not pad a short year.
    let layout = if time.year() < 1000 { layout.replace("%Y", "%-Y").into() } else { layout };
    // That is the name that C gives UTC.
    let layout = if zoned.is_none() && layout.contains("%Z") { layout.replace("%Z", "GMT").into() } else { layout };
    let mut text = String::with_capacity(layout.len() + 24);
    let config = Config::new().custom(PosixCustom::new()).lenient(true);
    let written = fields.format_with_config(&config, &*as_in_c(&layout), &mut text);
    written.map_err(|_| Error::new(format!("{function}/1: unknown system failure")))?;
    Ok(text.into())
}

/// jiff has directives that C prints as they stand, and lacks C's modifiers, which change nothing.
fn as_in_c(layout: &str) -> std::borrow::Cow<'_, str> {
    if !layout
        .as_bytes()
        .windows(2)
        .any(|pair| matches!(pair, [b'%', b'f' | b'N' | b'Q' | b'q' | b'E' | b'O' | b'.' | b':' | b'0'..=b'9']))
    {
        return layout.into();
    }
    let (mut rewritten, mut rest) = (String::new(), layout);
    while let Some((before, after)) = rest.split_once('%') {
        let letter = after.trim_start_matches(|flag: char| "-_^#".contains(flag) || flag.is_ascii_digit());
        let (flags, letter) = (&after[..after.len() - letter.len()], letter.strip_prefix(['E', 'O']).unwrap_or(letter));
        let length = letter.chars().next().map_or(0, char::len_utf8);
        let percent = if letter.starts_with(['f', 'N', 'Q', 'q', '.', ':']) { "%%" } else { "%" };
        rewritten.extend([before, percent, flags, &letter[..length]]);
        rest = &letter[length..];
    }
    (rewritten + rest).into()
}

fn parse(input: &Value, layout: &Value) -> Result<Value> {
    let Some((text, directives)) = input.as_str().zip(layout.as_str()) else {
        return Err(Error::new("strptime/1 requires string inputs and arguments"));
    };
    let mismatch = || Error::about("date \"{text}\" does not match format \"{text}\"", [input, layout]);
    let (directives, attempt) =
        (for_parsing(&directives), |layout: &str| BrokenDownTime::parse_prefix(layout, &*text).ok());
    let is_whole = |(_, used): &(BrokenDownTime, usize)| *used == text.len();
    let parsed = attempt(&directives)
        .filter(is_whole)
        .or_else(|| readings(&directives).iter().filter_map(|layout| attempt(layout)).max_by_key(|(_, used)| *used));
    let (mut time, used) = parsed.ok_or_else(mismatch)?;
    let rest = text
        .get(used..)
        .filter(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace))
        .ok_or_else(mismatch)?;
    if let Some(moment) = time.timestamp() {
        time = local_zone()?.to_datetime(moment).into();
    } else if time.day().is_none()
        && let Ok(date) = time.to_date()
    {
        time.set_month(Some(date.month())).and_then(|()| time.set_day(Some(date.day()))).map_err(out_of_range)?;
    }
    let small = |field: Option<i8>| field.map_or(0, i64::from);
    let (year, month, day) =
        (time.year().map_or(1900, i64::from), small(time.month().map(|month| month - 1)), small(time.day()));
    // jq leaves these two out of range when the text holds neither them nor a date.
    let mut derived = [
        time.weekday().map_or(8, |day| day.to_sunday_zero_offset().into()),
        time.day_of_year().map_or(367, |day| i64::from(day) - 1),
    ];
    if let Some(date) = normalize([year, month, day, 0, 0, 0])
        .filter(|_| time.year().is_some() || time.month().or(time.day()).is_some())
    {
        derived = weekday_and_day_of_year(date.date());
        derived[1] = if i64::from(date.year()) < year { -1 } else { derived[1] };
    }
    // Without AM or PM, C reads twelve on a twelve-hour clock as midnight.
    let hour = small(time.hour()) % if time.meridiem().is_none() && directives.contains("%I") { 12 } else { 24 };
    let fields = [year, month, day, hour, small(time.minute()), small(time.second())];
    Ok(fields.into_iter().chain(derived).map(Value::Integer).chain((!rest.is_empty()).then(|| rest.into())).collect())
}

/// Spells out the directives that jiff prints but does not parse. Like C, we read a zone and ignore it.
fn for_parsing(layout: &str) -> std::borrow::Cow<'_, str> {
    const SPELT_OUT: [(&str, &str); 6] =
        [("%Z", "%Q"), ("%h", "%b"), ("%c", "%a %b %e %T %Y"), ("%x", "%D"), ("%X", "%T"), ("%r", "%I:%M:%S %p")];
    if !layout.contains(['Z', 'h', 'c', 'x', 'X', 'r']) {
        return layout.into();
    }
    let spell = |part: &str| SPELT_OUT.iter().fold(part.to_owned(), |part, (short, long)| part.replace(short, long));
    Vec::from_iter(layout.split("%%").map(spell)).join("%%").into()
}

/// To C each of these directives takes several spellings, for which jiff has one directive each.
fn readings(layout: &str) -> Vec<String> {
    const CHOICES: [(&str, &[&str]); 6] = [
        ("%z", &["%:z", "%:::z", "Z", " %z", " %:z", " Z"]),
        ("%Q", &["%:z", "%z", " %Q", ""]),
        ("%b", &["%B"]),
        ("%B", &["%b"]),
        ("%a", &["%A"]),
        ("%A", &["%a"]),
    ];
    CHOICES.iter().filter(|(directive, _)| layout.contains(directive)).fold(
        vec![layout.to_owned()],
        |layouts, (directive, others)| {
            let varied = others.iter().flat_map(|other| layouts.iter().map(|layout| layout.replace(directive, other)));
            varied.chain(layouts.iter().cloned()).collect()
        },
    )
}

/// Takes all of RFC 3339, where jq takes only whole seconds and `Z`.
fn from_date(input: &Value) -> Result<Value> {
    let text = input.as_str().unwrap_or_default();
    // jiff would move a leap second back, where C carries it forward.
    let leap_second = i64::from(text.get(16..19) == Some(":60"));
    match text.parse::<Timestamp>() {
        Ok(moment) if moment.subsec_nanosecond() == 0 => Ok(Value::Integer(moment.as_second() + leap_second)),
        Ok(moment) => {
            Ok(Value::Float((moment.as_second() + leap_second) as f64 + f64::from(moment.subsec_nanosecond()) / 1e9))
        }
        Err(_) => make_time(&parse(input, &ISO_8601.into())?),
    }
}
