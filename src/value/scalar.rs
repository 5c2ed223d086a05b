//! The grammar of JSON's strings, numbers and words, for each way of finding where their plain stretches end.

use super::Tag;
use super::fault::{Fault, Flaw, fault};

/// By the letter after the backslash. A `match` on that would jump to one of many places, which cannot be predicted.
static IS_USUAL_ESCAPE: [bool; 256] = {
    let (mut table, mut letter) = ([false; 256], 0);
    while letter < table.len() {
        table[letter] = matches!(letter as u8, b'"' | b'\\' | b'b' | b'f' | b'n' | b'r' | b't');
        letter += 1;
    }
    table
};

/// Reads text that ends in padding. Each method returns the tag of a scalar and the position after it.
pub(super) trait Scalars {
    fn text(&self) -> &[u8];

    /// The first quote, backslash or control character from `start` on.
    fn stop_in_string(&mut self, start: usize) -> usize;

    /// The end of the run of digits at `start`, of which there is at least one.
    fn end_of_digits(&mut self, start: usize) -> usize;

    /// Called for each scalar that jq might spell otherwise, but for a string that holds DEL.
    fn note_other_spelling(&mut self) {}

    #[inline(always)]
    fn string(&mut self, opening: usize) -> Result<(Tag, usize), Fault> {
        let mut stop = self.stop_in_string(opening + 1);
        if self.text()[stop] == b'"' {
            return Ok((Tag::String, stop + 1));
        }
        std::hint::cold_path();
        while self.text()[stop] != b'"' {
            match self.text()[stop..stop + 6] {
                [b'\\', letter, ..] if IS_USUAL_ESCAPE[usize::from(letter)] => {}
                [b'\\', b'/', ..] => self.note_other_spelling(),
                [b'\\', b'u', ref digits @ ..] if digits.iter().all(u8::is_ascii_hexdigit) => {
                    self.note_other_spelling()
                }
                [b'\\', ..] => return fault(stop, Flaw::BadEscape),
                _ => return fault(stop, Flaw::ControlCharacter),
            }
            stop = self.stop_in_string(stop + 2);
        }
        Ok((Tag::EscapedString, stop + 1))
    }

    /// `whole` is its first digit.
    #[inline(always)]
    fn number(&mut self, whole: usize, is_negative: bool) -> Result<(Tag, usize), Fault> {
        let mut end = self.end_of_digits(whole);
        let is_zero = self.text()[whole] == b'0';
        if is_zero & (end > whole + 1) {
            return fault(whole + 1, Flaw::BadNumber);
        }
        let mut tag = if (end - whole > 18) | (is_zero & is_negative) { Tag::Number } else { Tag::Integer };
        if self.text()[end] == b'.' {
            if self.text()[end + 1..].starts_with(b"000000") && is_zero {
                self.note_other_spelling();
            }
            (tag, end) = (Tag::Number, self.digits(end + 1)?);
        }
        if self.text()[end] | 0x20 == b'e' {
            std::hint::cold_path();
            self.note_other_spelling();
            let is_signed = matches!(self.text()[end + 1], b'+' | b'-');
            (tag, end) = (Tag::Number, self.digits(end + 1 + usize::from(is_signed))?);
        }
        Ok((tag, end))
    }

    /// Anything that starts with neither a quote nor a digit.
    #[inline(always)]
    fn rarer_scalar(&mut self, start: usize) -> Result<(Tag, usize), Fault> {
        match &self.text()[start..start + 5] {
            [b'-', b'0'..=b'9', ..] => self.number(start + 1, true),
            [b'-', ..] => fault(start + 1, Flaw::BadNumber),
            [word @ .., _] if word == b"null" => Ok((Tag::Null, start + 4)),
            [word @ .., _] if word == b"true" => Ok((Tag::True, start + 4)),
            word if word == b"false" => Ok((Tag::False, start + 5)),
            _ => fault(start, Flaw::ExpectedValue),
        }
    }

    #[inline(always)]
    fn digits(&mut self, start: usize) -> Result<usize, Fault> {
        if self.text()[start].is_ascii_digit() { Ok(self.end_of_digits(start)) } else { fault(start, Flaw::BadNumber) }
    }
}
