//! C's broken-down time, for any year that fits its `int`.
//!
//! jiff stops at the year 9999, which a time in milliseconds passes. The calendar repeats every 400 years, weekdays
//! and the rules of zones included, so a far date is worked out in a nearer cycle.

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use crate::value::{Error, Result};

const YEARS_PER_CYCLE: i64 = 400;
const SECONDS_PER_CYCLE: i64 = 146_097 * 86_400;
const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

/// Months, weekdays from Sunday and days of the year count from 0.
#[derive(Clone, Copy, Default)]
pub struct Time {
    pub year: i64,
    pub month: i64,
    pub day: i64,
    pub hour: i64,
    pub minute: i64,
    pub second: i64,
    pub weekday: i64,
    pub day_of_year: i64,
}

/// A time within jiff's range, and by how many cycles it was moved back.
fn nearer(seconds: i64) -> (i64, i64) {
    let cycles = seconds / SECONDS_PER_CYCLE;
    let moved = cycles - cycles.clamp(-10, 10);
    (seconds - moved * SECONDS_PER_CYCLE, moved)
}

fn civil(near_seconds: i64) -> DateTime {
    EPOCH.saturating_add(SignedDuration::from_secs(near_seconds))
}

impl Time {
    /// In UTC.
    pub fn at(seconds: i64) -> Option<Time> {
        let (near, moved) = nearer(seconds);
        let time = civil(near);
        let year = i64::from(time.year()) + moved * YEARS_PER_CYCLE;
        i32::try_from(year - 1900).ok().map(|_| Time {
            year,
            month: i64::from(time.month()) - 1,
            day: time.day().into(),
            hour: time.hour().into(),
            minute: time.minute().into(),
            second: time.second().into(),
            weekday: time.weekday().to_sunday_zero_offset().into(),
            day_of_year: i64::from(time.day_of_year()) - 1,
        })
    }

    /// In UTC. Fields out of their range carry over, as in C: day 0 is the last of the month before.
    pub fn seconds(&self) -> i64 {
        let year = self.year + self.month.div_euclid(12);
        let first = Date::constant(year.rem_euclid(YEARS_PER_CYCLE) as i16, self.month.rem_euclid(12) as i8 + 1, 1);
        let start = first.duration_since(EPOCH.date()).as_secs() + year.div_euclid(YEARS_PER_CYCLE) * SECONDS_PER_CYCLE;
        start + (((self.day - 1) * 24 + self.hour) * 60 + self.minute) * 60 + self.second
    }

    /// The year and the week of ISO 8601, which are those of the week's Thursday.
    pub fn iso_week(&self) -> (i64, i64) {
        let thursday = Time { day: self.day + 3 - (self.weekday + 6) % 7, ..*self };
        Time::at(thursday.seconds()).map_or((self.year, 1), |thursday| (thursday.year, thursday.day_of_year / 7 + 1))
    }
}

pub struct Zone(TimeZone);

impl Zone {
    /// A machine that names no zone is in UTC. A `TZ` that cannot be read must not pass for that.
    pub fn local() -> Result<Zone> {
        TimeZone::try_system().map(Zone).or_else(|_| match std::env::var_os("TZ") {
            Some(_) => Err(Error::new("TZ is neither a known time zone nor a complete POSIX rule")),
            None => Ok(Zone(TimeZone::UTC)),
        })
    }

    /// How many seconds its clocks are ahead of UTC at a moment, and what that time is called.
    pub fn offset_at(&self, seconds: i64) -> (i64, String) {
        let offset = self.0.to_offset_info(Timestamp::constant(nearer(seconds).0, 0));
        (offset.offset().seconds().into(), offset.abbreviation().into())
    }

    pub fn time_at(&self, seconds: i64) -> Option<Time> {
        Time::at(seconds.checked_add(self.0.to_offset(Timestamp::constant(nearer(seconds).0, 0)).seconds().into())?)
    }

    /// The moment at which its clocks show `time`.
    pub fn seconds(&self, time: &Time) -> i64 {
        let (near, moved) = nearer(time.seconds());
        self.0.to_timestamp(civil(near)).map_or(near, Timestamp::as_second) + moved * SECONDS_PER_CYCLE
    }
}

pub const WEEKDAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// What a directive stands for in the C locale, if it stands for several.
pub fn expansion(letter: u8) -> Option<&'static str> {
    Some(match letter {
        b'c' => "%a %b %e %H:%M:%S %Y",
        b'D' | b'x' => "%m/%d/%y",
        b'F' => "%Y-%m-%d",
        b'r' => "%I:%M:%S %p",
        b'R' => "%H:%M",
        b'T' | b'X' => "%H:%M:%S",
        _ => return None,
    })
}
