//! jq's grammar below its operators: literals, constructors, calls, keyword forms and their suffixes.

use bstr::ByteSlice;

use super::lexer::Token;
use super::parser::{Parsed, Parser};
use super::{Expression, Form, Problem, Step};
use crate::value::unescape;

const KEYWORDS: [&str; 12] =
    ["as", "def", "then", "elif", "else", "end", "and", "or", "catch", "label", "import", "include"];

impl Parser<'_> {
    pub(super) fn term(&mut self) -> Parsed {
        let start = self.span.start;
        let form = if self.takes("-") {
            Form::Negate(Box::new(self.nested(Parser::term)?))
        } else if self.takes("try") {
            let body = Box::new(self.nested(Parser::term)?);
            let handler = if self.takes("catch") { Some(Box::new(self.nested(Parser::term)?)) } else { None };
            Form::Try { body, handler }
        } else {
            let primary = self.primary()?;
            return self.suffixes(primary);
        };
        Ok(self.finish(start, form))
    }

    fn suffixes(&mut self, mut target: Expression) -> Parsed {
        let start = target.span.start;
        loop {
            let form = if self.takes("?") {
                Form::Try { body: Box::new(target), handler: None }
            } else if let Some(step) = self.step(matches!(target.form, Form::Identity))? {
                Form::Access { target: Box::new(target), step, optional: self.takes("?") }
            } else {
                return Ok(target);
            };
            self.deepen()?;
            target = self.finish(start, form);
        }
    }

    fn step(&mut self, after_lone_dot: bool) -> Parsed<Option<Step>> {
        let span = self.span.clone();
        if let Token::Field(name) = self.token {
            self.advance();
            return Ok(Some(Step::Index(Box::new(Expression { span, form: Form::String(name.into()) }))));
        }
        let dotted = self.takes(".");
        if (dotted || after_lone_dot) && (self.sees("\"") || matches!(self.token, Token::Format(_))) {
            return Ok(Some(Step::Index(Box::new(self.key()?))));
        }
        if !self.takes("[") {
            return if dotted { Err(self.unexpected("a key after `.`")) } else { Ok(None) };
        }
        let bound =
            |parser: &mut Self, absent: &str| (!parser.sees(absent)).then(|| parser.query().map(Box::new)).transpose();
        let step = if self.sees("]") {
            Step::Iterate
        } else {
            match (bound(self, ":")?, self.takes(":")) {
                (Some(index), false) => Step::Index(index),
                (None, _) => Step::Slice(None, Some(Box::new(self.query()?))),
                (start, true) => Step::Slice(start, bound(self, "]")?),
            }
        };
        self.expect("]")?;
        Ok(Some(step))
    }

    fn primary(&mut self) -> Parsed {
        let (token, start) = (self.token, self.span.start);
        match token {
            // The field is read as a suffix of an implied `.`, whose span is empty.
            Token::Field(_) => return Ok(Expression { span: start..start, form: Form::Identity }),
            Token::Symbol("\"") => return self.string(None),
            Token::Symbol("." | ".." | "(" | "[" | "{") | Token::Number(_) | Token::Variable(_) | Token::Format(_) => {}
            Token::Name(name) if !KEYWORDS.contains(&name) => {}
            _ => return Err(self.unexpected("an expression")),
        }
        self.advance();
        let form = match token {
            Token::Symbol("..") => Form::Descendants,
            Token::Symbol("(") => Form::Group(self.query_before(")")?),
            Token::Symbol("[") if self.takes("]") => Form::Array(None),
            Token::Symbol("[") => Form::Array(Some(self.query_before("]")?)),
            Token::Symbol("{") => self.object()?,
            Token::Number(text) => Form::Number(text.into()),
            Token::Variable(name) => Form::Variable(name.into()),
            Token::Format(name) if self.sees("\"") => self.string(Some(name))?.form,
            Token::Format(name) => Form::Format(name.into()),
            Token::Name("if") => self.conditional()?,
            Token::Name("break") => Form::Break(self.variable()?),
            Token::Name(keyword @ ("reduce" | "foreach")) => self.fold(keyword)?,
            Token::Name(name) => Form::Call { name: name.into(), arguments: self.arguments()? },
            _ => Form::Identity,
        };
        Ok(self.finish(start, form))
    }

    fn query_before(&mut self, closer: &str) -> Parsed<Box<Expression>> {
        let query = self.query()?;
        self.expect(closer)?;
        Ok(Box::new(query))
    }

    fn arguments(&mut self) -> Parsed<Vec<Expression>> {
        if !self.takes("(") {
            return Ok(Vec::new());
        }
        let arguments = self.separated(";", Parser::query)?;
        self.expect(")")?;
        Ok(arguments)
    }

    /// What follows `if` or `elif`.
    fn conditional(&mut self) -> Parsed<Form> {
        let condition = self.query_before("then")?;
        let then = Box::new(self.query()?);
        let start = self.span.start;
        let otherwise = if self.takes("elif") {
            let form = self.nested(Parser::conditional)?;
            Some(Box::new(self.finish(start, form)))
        } else if self.takes("else") {
            Some(self.query_before("end")?)
        } else {
            self.expect("end")?;
            None
        };
        Ok(Form::If { condition, then, otherwise })
    }

    fn fold(&mut self, keyword: &str) -> Parsed<Form> {
        let source = self.expression()?;
        let binding = self.binding(source)?;
        self.expect("(")?;
        let initial = self.query_before(";")?;
        if keyword == "reduce" {
            return Ok(Form::Reduce { binding, initial, update: self.query_before(")")? });
        }
        let update = Box::new(self.query()?);
        let extract = if self.takes(";") { Some(Box::new(self.query()?)) } else { None };
        self.expect(")")?;
        Ok(Form::Foreach { binding, initial, update, extract })
    }

    fn object(&mut self) -> Parsed<Form> {
        let mut members = Vec::new();
        while !self.takes("}") {
            let key = self.key()?;
            members.push(match &key.form {
                _ if self.takes(":") => (key, Some(self.chain("|", Parser::expression, Form::Pipe)?)),
                Form::Variable(name) => {
                    (Expression { span: key.span.clone(), form: Form::String(name.clone()) }, Some(key))
                }
                Form::Group(_) => return Err(self.unexpected("`:`")),
                _ => (key, None),
            });
            if !self.takes(",") && !self.sees("}") {
                return Err(self.unexpected("`,` or `}`"));
            }
        }
        Ok(Form::Object(members))
    }

    /// The key of a member, in an object or a pattern.
    pub(super) fn key(&mut self) -> Parsed {
        let key = match self.token {
            Token::Name(name) => {
                let span = self.span.clone();
                self.advance();
                return Ok(Expression { span, form: Form::String(name.into()) });
            }
            Token::Symbol("\"" | "(") | Token::Variable(_) | Token::Format(_) => self.primary()?,
            Token::Field(name) => {
                let help = format!(
                    "write `{name}` for the key \"{name}\", or `(.{name})` to use that field's value as the key"
                );
                return Err(self.unexpected("a key").with_help(help));
            }
            _ => return Err(self.unexpected("a key")),
        };
        match key.literal() {
            Some(value) if value.as_bytes().is_none() => {
                Err(Problem::new(format!("Cannot use {} ({value}) as object key", value.kind().name()), key.span))
            }
            _ => Ok(key),
        }
    }

    pub fn string(&mut self, format: Option<&str>) -> Parsed {
        if !self.sees("\"") {
            return Err(self.unexpected("a string"));
        }
        let start = self.span.start;
        let mut pieces = Vec::new();
        loop {
            let text = self.string_text(start, self.span.end)?;
            let end = text.span.end;
            pieces.push(text);
            if self.text[end..].starts_with('"') {
                self.resume_at(end + 1);
                break;
            }
            self.resume_at(end + 2);
            pieces.push((self.hole)(self)?);
            if !self.sees(")") {
                return Err(self.unexpected("`)`"));
            }
        }
        let form = match pieces.len() {
            1 => pieces.remove(0).form,
            _ => Form::Interpolation { format: format.map(String::from), pieces },
        };
        Ok(self.finish(start, form))
    }

    /// The text from `start` up to the closing quote or the next `\(`.
    fn string_text(&self, opening: usize, start: usize) -> Parsed {
        let bytes = self.text.as_bytes();
        let mut end = start;
        loop {
            end += match &bytes[end..] {
                [] | [b'\\'] => {
                    return Err(Problem::new("syntax error: this string is never closed", opening..bytes.len()));
                }
                [b'"', ..] | [b'\\', b'(', ..] => break,
                [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
                [b'\\', b'u', digits @ ..]
                    if digits.get(..4).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit)) =>
                {
                    6
                }
                [b'\\', ..] => {
                    let span = end..self.text.ceil_char_boundary(end + 2);
                    let help = format!(
                        "a backslash meant for a regular expression is doubled: `\\{}`",
                        &self.text[span.clone()]
                    );
                    return Err(Problem::new("syntax error: invalid escape in a string", span).with_help(help));
                }
                _ => 1,
            };
        }
        Ok(Expression {
            span: start..end,
            form: Form::String(unescape(&bytes[start..end]).to_str_lossy().into_owned()),
        })
    }
}
