//! The grammar of `--stream`: from tokens to jq's events, `[path, leaf]` and, when a container closes, `[path]`.

use crate::value::MAX_DEPTH;
use crate::value::lenient::{MISSING_SEPARATOR, TOO_DEEP, Verdict};

/// White space to JSON, and no part of any string.
pub const END_OF_RECORD: u8 = b'\r';

#[derive(Default)]
pub struct Events {
    /// The steps as JSON, with commas between them.
    path: Vec<u8>,
    /// For each open container, where its step starts in `path`.
    steps: Vec<(usize, Step)>,
    /// A scalar, until the next symbol shows whether it is a key, a leaf or a fault.
    pending: Vec<u8>,
    last: Token,
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Index(u64),
    Key,
    AwaitsKey,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Token {
    #[default]
    Opener,
    Comma,
    Colon,
    Value,
}

impl Events {
    pub fn is_closed(&self) -> bool {
        self.steps.is_empty()
    }

    #[inline]
    pub fn scalar(&mut self, token: &[u8], output: &mut Vec<u8>) -> Verdict {
        if self.is_closed() {
            self.write(token, output);
        } else if std::mem::replace(&mut self.last, Token::Value) == Token::Value {
            return Err(MISSING_SEPARATOR);
        } else {
            self.pending.extend_from_slice(token);
        }
        Ok(())
    }

    pub fn symbol(&mut self, symbol: u8, output: &mut Vec<u8>) -> Verdict {
        use {Step::*, Token::*};
        let step = self.steps.last().map(|&(_, step)| step);
        match (symbol, step, self.last) {
            (b'[', Some(AwaitsKey), Opener) => return Err("Expected string key after '{', not '['"),
            (b'{', Some(AwaitsKey), Opener) => return Err("Expected string key after '{', not '{'"),
            (b'[', Some(AwaitsKey), Comma) => return Err("Expected string key after ',' in object, not '['"),
            (b'{', Some(AwaitsKey), Comma) => return Err("Expected string key after ',' in object, not '{'"),
            (b'[' | b'{', Some(_), Value) => return Err("Expected a separator between values"),
            (b'[' | b'{', ..) if self.steps.len() == MAX_DEPTH => return Err(TOO_DEEP),
            (b'[' | b'{', ..) => {
                self.path.extend(step.map(|_| b','));
                self.steps.push((self.path.len(), AwaitsKey));
                self.set_step(if symbol == b'[' { Index(0) } else { AwaitsKey });
                self.last = Opener;
            }
            (b':', None | Some(Index(_)), _) => return Err("':' not as part of an object"),
            (b':', ..) if self.pending.is_empty() => return Err("Expected string key before ':'"),
            (b':', ..) if self.pending[0] != b'"' => return Err("Object keys must be strings"),
            (b':', Some(Key), _) => return Err("':' should follow a key"),
            (b':', ..) => {
                self.set_step(Key);
                self.last = Colon;
            }
            (b',', None, _) | (b',', _, Opener | Comma | Colon) => return Err("Expected value before ','"),
            (b',' | b'}', Some(AwaitsKey), Value) => return Err("Objects must consist of key:value pairs"),
            (b',', Some(step), _) => {
                self.write_pending(output);
                self.set_step(if let Index(index) = step { Index(index + 1) } else { AwaitsKey });
                self.last = Comma;
            }
            (b']', None, _) => return Err("Unmatched ']' at the top-level"),
            (b']', _, Comma) => return Err("Expected another array element"),
            (b']', Some(Key | AwaitsKey), _) => return Err("Unmatched ']' in the middle of an object"),
            (b']', ..) => self.close(b"[]", output),
            (_, None, _) => return Err("Unmatched '}' at the top-level"),
            (_, _, Comma) => return Err("Expected another key:value pair"),
            (_, Some(Index(_)), _) => return Err("Unmatched '}' in the middle of an array"),
            (_, _, Colon) => return Err("Missing value in key:value pair"),
            _ => self.close(b"{}", output),
        }
        Ok(())
    }

    #[inline]
    fn set_step(&mut self, new: Step) {
        let Some((start, step)) = self.steps.last_mut() else { return };
        *step = new;
        self.path.truncate(*start);
        match new {
            Step::Index(index) => self.path.extend_from_slice(itoa::Buffer::new().format(index).as_bytes()),
            Step::Key => self.path.append(&mut self.pending),
            Step::AwaitsKey => self.path.extend_from_slice(b"null"),
        }
    }

    fn close(&mut self, empty: &[u8], output: &mut Vec<u8>) {
        let is_empty = std::mem::replace(&mut self.last, Token::Value) == Token::Opener;
        if !is_empty {
            self.write_pending(output);
            self.write(b"", output);
        }
        self.path.truncate(self.steps.pop().map_or(0, |(start, _)| start.saturating_sub(1)));
        if is_empty {
            self.write(empty, output);
        }
    }

    #[inline]
    fn write_pending(&mut self, output: &mut Vec<u8>) {
        if !self.pending.is_empty() {
            self.write(&self.pending, output);
            self.pending.clear();
        }
    }

    /// Without a leaf, the event closes a container.
    #[inline]
    fn write(&self, leaf: &[u8], output: &mut Vec<u8>) {
        output.extend_from_slice(b"[[");
        output.extend_from_slice(&self.path);
        output.push(b']');
        if !leaf.is_empty() {
            output.push(b',');
            output.extend_from_slice(leaf);
        }
        output.extend_from_slice(&[b']', END_OF_RECORD]);
    }

    /// The event of `--stream-errors`. `cause` is a string in JSON.
    pub fn write_error(&self, cause: &str, output: &mut Vec<u8>) {
        output.extend([b"[", cause.as_bytes(), b",[", &self.path, b"]]", &[END_OF_RECORD]].concat());
    }
}
