//! The usual kind of YAML, read several times faster than the general parser does it: block collections, literal
//! blocks, and scalars and flow collections that end on their line.
//!
//! At anything else, and at any fault, it gives up, and the document goes to the general parser. So does one that
//! starts with a directive, which is how a test holds the two equal.

use std::borrow::Cow;

use super::decoder::YamlDecoder;

/// Deeper documents are left to the general parser, which knows the limit.
const MAX_DEPTH: usize = 100;
/// The specification allows a key 1,024 characters as it is written, which escapes can make twice its text.
const LONGEST_KEY: usize = 500;

/// The bytes at which an unquoted scalar may end or stop being usual: 1 anywhere, 2 inside brackets.
const STOPS: [u8; 256] = {
    let (mut stops, mut byte) = ([0; 256], 0);
    while byte < 256 {
        stops[byte] = match byte as u8 {
            b':' | b'#' | b'\n' | b'\r' | b'\t' => 3,
            b',' | b'[' | b']' | b'{' | b'}' => 2,
            _ => 0,
        };
        byte += 1;
    }
    stops
};

/// `None` if it gave up. The caller must then take back what has been written.
pub fn read(text: &str, decoder: &mut YamlDecoder) -> Option<()> {
    // Only the general parser knows where a byte order mark may stand.
    if !text.is_ascii() && text.contains('\u{FEFF}') {
        return None;
    }
    let mut parser = BlockParser { text, position: 0, indent: None, depth: 0, decoder };
    parser.start_line();
    if parser.indent == Some(0) && text[parser.position..].starts_with("---") {
        parser.position += 3;
        parser.end_line()?;
    }
    parser.node(parser.indent?, None)?;
    parser.indent.is_none().then_some(())
}

/// Its text, and whether it is unquoted.
type Scalar<'a> = (Cow<'a, str>, bool);

struct BlockParser<'a, 'b, 'c> {
    text: &'a str,
    position: usize,
    /// That of the line which is being read. `None` at the end.
    indent: Option<usize>,
    depth: usize,
    decoder: &'b mut YamlDecoder<'c>,
}

impl<'a> BlockParser<'a, '_, '_> {
    /// The end of the text reads as line breaks.
    #[inline(always)]
    fn at(&self, position: usize) -> u8 {
        self.text.as_bytes().get(position).copied().unwrap_or(b'\n')
    }

    #[inline(always)]
    fn is_blank_at(&self, position: usize) -> bool {
        matches!(self.at(position), b' ' | b'\n' | b'\r')
    }

    #[inline(always)]
    fn skip_spaces(&mut self) -> usize {
        let start = self.position;
        while self.at(self.position) == b' ' {
            self.position += 1;
        }
        self.position - start
    }

    /// Where the next line starts, if nothing but a comment is left of this one.
    #[inline(always)]
    fn after_line(&self) -> Option<usize> {
        let mut end = self.position;
        if self.at(end) == b'#' && (end == 0 || self.is_blank_at(end - 1)) {
            end =
                memchr::memchr2(b'\n', b'\r', &self.text.as_bytes()[end..]).map_or(self.text.len(), |more| end + more);
        }
        end += usize::from(self.at(end) == b'\r');
        (self.at(end) == b'\n').then_some(end + 1)
    }

    /// From the start of a line to the next content.
    #[inline(always)]
    fn start_line(&mut self) {
        while self.position < self.text.len() {
            self.indent = Some(self.skip_spaces());
            let Some(next) = self.after_line() else { return };
            (self.position, self.decoder.line) = (next, self.decoder.line + 1);
        }
        self.indent = None;
    }

    /// Moves on to the next content, if the line has no more.
    #[inline(always)]
    fn end_line(&mut self) -> Option<()> {
        self.skip_spaces();
        (self.position, self.decoder.line) = (self.after_line()?, self.decoder.line + 1);
        self.start_line();
        Some(())
    }

    #[inline(always)]
    fn is_at_dash(&self) -> bool {
        self.at(self.position) == b'-' && self.is_blank_at(self.position + 1)
    }

    #[inline(always)]
    fn open(&mut self, is_mapping: bool) -> Option<()> {
        self.decoder.open(is_mapping, 0, None);
        self.depth += 1;
        (self.depth < MAX_DEPTH).then_some(())
    }

    #[inline(always)]
    fn close(&mut self) -> Option<()> {
        self.depth -= 1;
        self.decoder.close().ok()
    }

    #[inline(always)]
    fn value(&mut self, (text, is_plain): Scalar) -> Option<()> {
        self.decoder.scalar(&text, is_plain, None).ok()
    }

    /// A node that starts in `column`, in a collection that is indented by `outer`.
    fn node(&mut self, column: usize, outer: Option<usize>) -> Option<()> {
        if self.is_at_dash() {
            return self.sequence(column);
        } else if matches!(self.at(self.position), b'[' | b'{' | b'|') {
            return self.rest_of_line(outer?);
        }
        let scalar = self.scalar(false)?;
        if self.at(self.position) == b':' {
            return self.mapping(column, scalar);
        }
        outer.and(self.value(scalar))?;
        self.end_line()
    }

    /// What stands on the lines after a key or a dash.
    #[inline(always)]
    fn below(&mut self, outer: usize) -> Option<()> {
        match self.indent {
            Some(indent) if indent > outer => self.node(indent, Some(outer)),
            _ => self.value(("".into(), true)),
        }
    }

    fn sequence(&mut self, column: usize) -> Option<()> {
        self.open(false)?;
        loop {
            self.position += 1;
            let spaces = self.skip_spaces();
            match self.end_line() {
                Some(()) => self.below(column)?,
                None => self.node(column + 1 + spaces, Some(column))?,
            }
            if self.indent != Some(column) || !self.is_at_dash() {
                return self.close().filter(|()| self.indent <= Some(column));
            }
        }
    }

    fn mapping(&mut self, column: usize, mut key: Scalar<'a>) -> Option<()> {
        self.open(true)?;
        loop {
            self.key(key)?;
            match self.end_line() {
                Some(()) if self.indent == Some(column) && self.is_at_dash() => self.sequence(column)?,
                Some(()) => self.below(column)?,
                None => self.rest_of_line(column)?,
            }
            if self.indent != Some(column) {
                return self.close().filter(|()| self.indent < Some(column));
            }
            key = self.scalar(false)?;
        }
    }

    /// Takes the colon after it too.
    #[inline(always)]
    fn key(&mut self, (text, is_plain): Scalar) -> Option<()> {
        let is_key = self.at(self.position) == b':' && self.is_blank_at(self.position + 1);
        self.position += 1;
        (is_key && text.len() < LONGEST_KEY).then(|| self.decoder.key(&text, is_plain, None).ok())?
    }

    #[inline(always)]
    fn rest_of_line(&mut self, outer: usize) -> Option<()> {
        match self.at(self.position) {
            b'|' => return self.literal(outer),
            b'[' | b'{' => self.flow()?,
            _ => self.scalar(false).and_then(|scalar| self.value(scalar))?,
        }
        self.end_line()
    }

    fn flow(&mut self) -> Option<()> {
        let opener = self.at(self.position);
        if !matches!(opener, b'[' | b'{') {
            return self.scalar(true).and_then(|scalar| self.value(scalar));
        }
        self.open(opener == b'{')?;
        self.position += 1;
        self.skip_spaces();
        while self.at(self.position) != opener + 2 {
            if opener == b'{' {
                self.scalar(true).and_then(|key| self.key(key))?;
                self.skip_spaces();
            }
            self.flow()?;
            self.skip_spaces();
            match self.at(self.position) {
                b',' => self.position += 1,
                other if other != opener + 2 => return None,
                _ => {}
            }
            self.skip_spaces();
        }
        self.position += 1;
        self.close()
    }

    #[inline(always)]
    fn scalar(&mut self, is_in_flow: bool) -> Option<Scalar<'a>> {
        let start = self.position;
        match self.at(start) {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'/' | b'_' | b'$' | b'(' | b'+' | b'~' | b'<' | 0x80.. => {}
            b'-' | b'.' if self.at(start + 1).is_ascii_alphanumeric() || self.at(start + 1) == b'/' => {}
            b'-' if self.at(start + 1) == b'-' && self.at(start + 2).is_ascii_alphanumeric() => {}
            quote @ (b'"' | b'\'') => return self.quoted(quote).map(|text| (text, false)),
            _ => return None,
        }
        let (mut end, kind) = (start, if is_in_flow { 2 } else { 1 });
        loop {
            let rest = &self.text.as_bytes()[end..];
            end += rest.iter().position(|&byte| STOPS[usize::from(byte)] & kind != 0).unwrap_or(rest.len());
            match self.at(end) {
                b'\t' => return None,
                // A byte order mark.
                b':' if is_in_flow && STOPS[usize::from(self.at(end + 1))] == 2 => return None,
                b':' if !self.is_blank_at(end + 1) => end += 1,
                b'#' if self.at(end - 1) != b' ' => end += 1,
                _ => break,
            }
        }
        let text = self.text[start..end].trim_ascii_end();
        self.position = start + text.len();
        // The general parser has a rule of its own for a dash before a bracket or a comma.
        (!is_in_flow || !text.ends_with('-')).then_some((text.into(), true))
    }

    fn quoted(&mut self, quote: u8) -> Option<Cow<'a, str>> {
        let (mut text, mut start) = (Cow::Borrowed(""), self.position + 1);
        loop {
            let is_special = |byte: u8| byte == quote || byte < b' ' || (byte == b'\\' && quote == b'"');
            let end = start + self.text[start..].bytes().position(is_special)?;
            text += &self.text[start..end];
            let escaped = match (self.at(end), self.at(end + 1)) {
                (b'\'', b'\'') => '\'',
                (b'\\', byte @ (b'"' | b'\\' | b'/')) => byte.into(),
                (b'\\', b'n') => '\n',
                (b'\\', b't') => '\t',
                (byte, _) => {
                    self.position = end + 1;
                    return (byte == quote).then_some(text);
                }
            };
            text.to_mut().push(escaped);
            start = end + 2;
        }
    }

    /// A block that starts with `|` or `|-`, and has text on its first line.
    fn literal(&mut self, outer: usize) -> Option<()> {
        let keeps_line_break = self.at(self.position + 1) != b'-';
        self.position += if keeps_line_break { 1 } else { 2 };
        self.skip_spaces();
        self.position = self.after_line().filter(|&next| next < self.text.len())?;
        let indent = self.text[self.position..].bytes().take_while(|&byte| byte == b' ').count();
        if indent <= outer || self.at(self.position + indent) <= b' ' {
            return None;
        }
        let (mut text, mut length) = (String::new(), 0);
        for whole in self.text[self.position..].split_inclusive('\n') {
            let line = whole.strip_suffix("\r\n").or(whole.strip_suffix('\n')).filter(|line| !line.contains('\r'))?;
            let spaces = line.bytes().take(indent).take_while(|&byte| byte == b' ').count();
            if spaces < indent && spaces < line.len() {
                break;
            }
            text += &line[spaces..];
            length = if spaces < line.len() { text.len() } else { length };
            text.push('\n');
            (self.position, self.decoder.line) = (self.position + whole.len(), self.decoder.line + 1);
        }
        self.decoder.line += 1;
        self.value((text[..length + usize::from(keeps_line_break)].into(), false))?;
        self.start_line();
        Some(())
    }
}
