//! `strptime` as the GNU C library has it in the C locale, which takes far more spellings than jiff does.

use std::ops::RangeInclusive;

use super::calendar::{MONTHS, Time, WEEKDAYS, expansion};

/// The text that is left, and the fields that have been read.
#[derive(Default)]
struct TimeParser<'a> {
    rest: &'a [u8],
    /// The year and the time of day. The rest is settled at the end.
    time: Time,
    month: Option<i64>,
    day: Option<i64>,
    weekday: Option<i64>,
    day_of_year: Option<i64>,
    century: Option<i64>,
    has_short_year: bool,
    /// Whether any part of a date was given, from which the weekday follows.
    has_date: bool,
    /// The week of the year, and the weekday on which weeks start.
    week: Option<(i64, i64)>,
    has_twelve_hours: bool,
    is_afternoon: bool,
}

pub fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// The time, and the text that is left over. `local_time` is for `%s`.
pub fn read<'a>(
    text: &'a [u8],
    layout: &[u8],
    local_time: &mut dyn FnMut(i64) -> Option<Time>,
) -> Option<(Time, &'a [u8])> {
    // jq leaves these two out of range when the text holds neither them nor a date.
    let time = Time { year: 1900, weekday: 8, day_of_year: 367, ..Time::default() };
    let mut parser = TimeParser { rest: text, time, ..TimeParser::default() };
    parser.layout(layout, local_time)?;
    Some((parser.settle(), parser.rest))
}

impl TimeParser<'_> {
    fn layout(&mut self, layout: &[u8], local_time: &mut dyn FnMut(i64) -> Option<Time>) -> Option<()> {
        let mut layout = layout.iter().copied();
        while let Some(wanted) = layout.next() {
            match wanted {
                b'%' => {
                    // Flags and widths are for writing.
                    let letter = match layout.find(|flag| !matches!(flag, b'_' | b'-' | b'^' | b'#' | b'0'..=b'9'))? {
                        b'E' => layout.next().filter(|letter| b"cCyYxX".contains(letter))?,
                        b'O' => layout.next().filter(|letter| b"deHImMSUWVwybBh".contains(letter))?,
                        letter => letter,
                    };
                    self.directive(letter, local_time)?;
                }
                space if is_space(&space) => drop(self.take_while(usize::MAX, is_space)),
                _ => self.rest = self.rest.strip_prefix(&[wanted])?,
            }
        }
        Some(())
    }

    fn directive(&mut self, letter: u8, local_time: &mut dyn FnMut(i64) -> Option<Time>) -> Option<()> {
        match letter {
            b'Y' => (self.time.year, self.has_short_year) = (self.number(0..=9999)?, false),
            b'y' => (self.time.year, self.has_short_year) = (1969 + (self.number(0..=99)? + 31) % 100, true),
            b'C' => self.century = Some(self.number(0..=99)?),
            b'm' => self.month = Some(self.number(1..=12)? - 1),
            b'b' | b'B' | b'h' => self.month = Some(self.name(&MONTHS)?),
            b'd' | b'e' => self.day = Some(self.number(1..=31)?),
            b'j' => self.day_of_year = Some(self.number(1..=366)? - 1),
            b'U' | b'W' => self.week = Some((self.number(0..=53)?, (letter == b'W').into())),
            b'a' | b'A' => self.weekday = Some(self.name(&WEEKDAYS)?),
            b'u' => self.weekday = Some(self.number(1..=7)? % 7),
            b'w' => self.weekday = Some(self.number(0..=6)?),
            b'H' | b'k' => (self.time.hour, self.has_twelve_hours) = (self.number(0..=23)?, false),
            b'I' | b'l' => (self.time.hour, self.has_twelve_hours) = (self.number(1..=12)? % 12, true),
            b'p' => self.is_afternoon = self.name(&["AM", "PM"])? == 1,
            b'M' => self.time.minute = self.number(0..=59)?,
            b'S' => self.time.second = self.number(0..=61)?,
            b's' => {
                let seconds = str::from_utf8(self.take_while(usize::MAX, u8::is_ascii_digit)).ok()?.parse().ok()?;
                *self = TimeParser { rest: self.rest, time: local_time(seconds)?, ..TimeParser::default() };
            }
            b'n' | b't' => drop(self.take_while(usize::MAX, is_space)),
            b'%' => self.rest = self.rest.strip_prefix(b"%")?,
            // The rest are read and ignored.
            b'V' => drop(self.number(0..=53)?),
            b'g' => drop(self.number(0..=99)?),
            b'G' => drop(self.take_while(usize::MAX, u8::is_ascii_digit).first()?),
            b'z' => self.offset()?,
            b'Z' => {
                self.take_while(usize::MAX, is_space);
                self.take_while(usize::MAX, |byte| !is_space(byte));
            }
            _ => self.layout(expansion(letter)?.as_bytes(), local_time)?,
        }
        self.has_date |= b"YyCmbBhde".contains(&letter);
        Some(())
    }

    fn take_while(&mut self, most: usize, fits: impl Fn(&u8) -> bool) -> &[u8] {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.iter().take(most).take_while(|byte| fits(byte)).count());
        taken
    }

    /// Stops before a digit that could not be in range, so that `%m%d` reads `315`.
    fn number(&mut self, range: RangeInclusive<i64>) -> Option<i64> {
        self.take_while(usize::MAX, is_space);
        let mut number = i64::from(self.take_while(1, u8::is_ascii_digit).first()? - b'0');
        for _ in 0..range.end().ilog10() {
            let Some(digit) = self.take_while((number * 10 <= *range.end()).into(), u8::is_ascii_digit).first() else {
                break;
            };
            number = number * 10 + i64::from(digit - b'0');
        }
        range.contains(&number).then_some(number)
    }

    /// One of `names`, whole or in three letters, in any case.
    fn name(&mut self, names: &[&str]) -> Option<i64> {
        let mut spellings = names
            .iter()
            .zip(0..)
            .flat_map(|(name, position)| [*name, &name[..name.len().min(3)]].map(|name| (name, position)));
        let (name, position) = spellings.find(|(name, _)| {
            self.rest.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name.as_bytes()))
        })?;
        self.rest = &self.rest[name.len()..];
        Some(position)
    }

    fn offset(&mut self) -> Option<()> {
        self.take_while(usize::MAX, is_space);
        let is_digit = u8::is_ascii_digit;
        self.rest = match self.rest {
            [b'Z', rest @ ..] => rest,
            [b'+' | b'-', hours @ ..] if hours.get(..2)?.iter().all(is_digit) => {
                let minutes = hours[2..].strip_prefix(b":").unwrap_or(&hours[2..]);
                match minutes {
                    [b'0'..=b'5', b'0'..=b'9', rest @ ..] => rest,
                    [b'0'..=b'9', ..] => return None,
                    rest => rest,
                }
            }
            _ => return None,
        };
        Some(())
    }

    /// Works out the fields that follow from those given.
    fn settle(&self) -> Time {
        let mut time = self.time;
        time.hour += if self.has_twelve_hours && self.is_afternoon { 12 } else { 0 };
        if let Some(century) = self.century {
            time.year = century * 100 + if self.has_short_year { time.year % 100 } else { 0 };
        }
        let date = |month, day| Time { year: time.year, month, day, ..Time::default() }.seconds().div_euclid(86_400);
        let weekday_of = |days: i64| (days + 4).rem_euclid(7);
        let by_week = self.week.zip(self.weekday).map(|((week, first), weekday)| {
            (first - weekday_of(date(0, 1))).rem_euclid(7) + (week - 1) * 7 + (weekday - first).rem_euclid(7)
        });
        let (mut month, mut day) = (time.month, time.day);
        let ordinal = self.day_of_year.or(by_week);
        if let Some(ordinal) = ordinal.filter(|_| by_week.is_some() || (self.has_date && self.weekday.is_none())) {
            month = (1..12).take_while(|&month| date(month, 1) - date(0, 1) <= ordinal).count() as i64;
            day = ordinal + 1 - (date(month, 1) - date(0, 1));
        }
        let (month, day) = (self.month.unwrap_or(month), self.day.unwrap_or(day));
        let days = self.has_date.then(|| date(month, day));
        Time {
            month,
            day,
            weekday: self.weekday.or(days.map(weekday_of)).unwrap_or(time.weekday),
            day_of_year: self
                .day_of_year
                .or(by_week)
                .or(days.map(|days| days - date(0, 1)))
                .unwrap_or(time.day_of_year),
            ..time
        }
    }
}
