//! `strftime` as the GNU C library has it in the C locale. jiff's directives and flags differ in many small ways.

use super::calendar::{MONTHS, Time, WEEKDAYS, expansion};

/// A time with its zone.
pub struct Moment<'a> {
    pub time: Time,
    pub offset: i64,
    pub zone_name: &'a str,
}

/// What one letter after `%` stands for.
#[derive(Clone, Copy)]
enum Directive<'a> {
    /// With its usual width and padding.
    Number(i64, usize, u8),
    Text(&'a str),
    Layout(&'static str),
    Offset,
}

/// Stops once `text` is longer than `most`.
pub fn write(moment: &Moment, layout: &[u8], most: usize, text: &mut Vec<u8>) {
    let mut rest = layout;
    while let Some((&first, after)) = rest.split_first().filter(|_| text.len() <= most) {
        if first != b'%' {
            text.push(first);
            rest = after;
            continue;
        }
        // The commonest case by far.
        if let [letter @ (b'm' | b'd' | b'H' | b'M' | b'S'), later @ ..] = after
            && let Some(Directive::Number(number, ..)) = directive(moment, *letter)
        {
            text.extend_from_slice(&[b'0' + (number / 10) as u8, b'0' + (number % 10) as u8]);
            rest = later;
            continue;
        }
        let (flags, after) = after.split_at(after.iter().take_while(|flag| b"_-0^#".contains(flag)).count());
        let (digits, after) = after.split_at(after.iter().take_while(|digit| digit.is_ascii_digit()).count());
        let width = digits.iter().fold(0, |width: usize, digit| (width * 10 + usize::from(digit - b'0')).min(most + 1));
        // `E` and `O` ask for a locale's other numerals, where the directive has any.
        let (letter, length) = match *after {
            [b'E', letter, ..] => (Some(letter).filter(|letter| b"cCnpPrRstTuxXyYzZ%".contains(letter)), 2),
            [b'O', letter, ..] => (Some(letter).filter(|letter| !b"aAcDFxXY".contains(letter)), 2),
            [letter, ..] => (Some(letter), 1),
            [] => (None, 0),
        };
        let (written, later) = rest.split_at(rest.len() - after.len() + length);
        rest = later;
        let (start, padding) = (text.len(), flags.iter().rfind(|flag| b"_-0".contains(flag)).copied());
        let directive = letter.and_then(|letter| directive(moment, letter));
        match directive {
            Some(Directive::Number(number, usual, filler)) => {
                write_number(number, usual, width, padding.unwrap_or(filler), text)
            }
            Some(Directive::Offset) => {
                text.push(if moment.offset < 0 { b'-' } else { b'+' });
                pad(text, start, width, padding);
                let minutes = moment.offset.abs() / 60;
                write_number(minutes / 60 * 100 + minutes % 60, 4, width, padding.unwrap_or(b'0'), text);
            }
            Some(Directive::Text(name)) => text.extend_from_slice(name.as_bytes()),
            Some(Directive::Layout(layout)) => write(moment, layout.as_bytes(), most, text),
            None => text.extend_from_slice(written),
        }
        pad(text, start, width, padding);
        match letter.filter(|_| directive.is_some()) {
            _ if flags.is_empty() => {}
            Some(b'P') => {}
            Some(b'p' | b'Z') if flags.contains(&b'#') => text[start..].make_ascii_lowercase(),
            Some(b'a' | b'A' | b'b' | b'B' | b'h') if flags.contains(&b'#') => text[start..].make_ascii_uppercase(),
            _ if flags.contains(&b'^') => text[start..].make_ascii_uppercase(),
            _ => {}
        }
    }
}

fn directive<'a>(Moment { time, offset, zone_name }: &Moment<'a>, letter: u8) -> Option<Directive<'a>> {
    let (two_digits, hour_of_twelve) = (|number| Directive::Number(number, 2, b'0'), (time.hour + 11) % 12 + 1);
    Some(match letter {
        b'Y' => Directive::Number(time.year, 1, b'0'),
        b'C' => Directive::Number(time.year.div_euclid(100), 1, b'0'),
        b'y' => two_digits(time.year.rem_euclid(100)),
        b'G' => Directive::Number(time.iso_week().0, 1, b'0'),
        b'g' => two_digits(time.iso_week().0.rem_euclid(100)),
        b'm' => two_digits(time.month + 1),
        b'B' => Directive::Text(MONTHS[time.month as usize]),
        b'b' | b'h' => Directive::Text(&MONTHS[time.month as usize][..3]),
        b'V' => two_digits(time.iso_week().1),
        b'U' => two_digits((time.day_of_year + 7 - time.weekday) / 7),
        b'W' => two_digits((time.day_of_year + 7 - (time.weekday + 6) % 7) / 7),
        b'j' => Directive::Number(time.day_of_year + 1, 3, b'0'),
        b'd' => two_digits(time.day),
        b'e' => Directive::Number(time.day, 2, b'_'),
        b'A' => Directive::Text(WEEKDAYS[time.weekday as usize]),
        b'a' => Directive::Text(&WEEKDAYS[time.weekday as usize][..3]),
        b'u' => Directive::Number((time.weekday + 6) % 7 + 1, 1, b'0'),
        b'w' => Directive::Number(time.weekday, 1, b'0'),
        b'H' => two_digits(time.hour),
        b'k' => Directive::Number(time.hour, 2, b'_'),
        b'I' => two_digits(hour_of_twelve),
        b'l' => Directive::Number(hour_of_twelve, 2, b'_'),
        b'p' => Directive::Text(if time.hour < 12 { "AM" } else { "PM" }),
        b'P' => Directive::Text(if time.hour < 12 { "am" } else { "pm" }),
        b'M' => two_digits(time.minute),
        b'S' => two_digits(time.second),
        b's' => Directive::Number(time.seconds() - offset, 1, b'_'),
        b'z' => Directive::Offset,
        b'Z' => Directive::Text(zone_name),
        b'n' => Directive::Text("\n"),
        b't' => Directive::Text("\t"),
        b'%' => Directive::Text("%"),
        _ => Directive::Layout(expansion(letter)?),
    })
}

fn write_number(number: i64, usual: usize, width: usize, padding: u8, text: &mut Vec<u8>) {
    let (start, width) = (text.len(), if padding == b'-' { width } else { width.max(usual) });
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(number).as_bytes();
    // Zeros go after the sign.
    let (sign, digits) = digits.split_at(usize::from(number < 0 && padding == b'0'));
    text.extend_from_slice(sign);
    text.resize(
        text.len().max((start + width).saturating_sub(digits.len())),
        if padding == b'0' { b'0' } else { b' ' },
    );
    text.extend_from_slice(digits);
}

/// Widens what was written from `start` on.
#[inline]
fn pad(text: &mut Vec<u8>, start: usize, width: usize, padding: Option<u8>) {
    if let Some(missing @ 1..) = (start + width).checked_sub(text.len()) {
        text.splice(start..start, std::iter::repeat_n(if padding == Some(b'0') { b'0' } else { b' ' }, missing));
    }
}
