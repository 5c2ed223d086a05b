//! jq's grammar from the top down to its operators: modules, definitions, pipes and bindings.

use super::lexer::{Token, token_at};
use super::{Binding, Definition, Expression, Form, Import, Operator, Pattern, Problem, Source, Span};
use crate::value::{Arithmetic, Comparison, descend};

/// Every later pass recurses over the tree, so its depth is bounded here.
pub const MAX_NESTING: usize = 4000;

pub type Parsed<T = Expression> = Result<T, Problem>;

/// How operators of the same level go together.
#[derive(Clone, Copy, PartialEq)]
pub enum Grouping {
    Left,
    Right,
    Refused,
}

/// An operator's level, where a higher one binds more tightly.
pub type Precedence = fn(Operator) -> (u8, Grouping);

pub fn parse(text: &str) -> Parsed<Source> {
    parse_with(text, precedence_in_jq)
}

pub fn parse_with(text: &str, precedence: Precedence) -> Parsed<Source> {
    let mut parser = Parser::new(text);
    parser.precedence = precedence;
    let source = parser.source()?;
    match parser.token {
        Token::End => Ok(source),
        _ => Err(parser.unexpected("an operator or the end of the program")),
    }
}

/// Reads the `def` that `text` starts with.
pub fn parse_definition(text: &str) -> Parsed<Definition> {
    let mut parser = Parser::new(text);
    parser.expect("def")?;
    parser.definition()
}

/// A place in a program's tokens. The grammars of other systems' languages are built on it too.
pub struct Parser<'a> {
    pub text: &'a str,
    pub token: Token<'a>,
    pub span: Span,
    /// Where the last token that was taken ends.
    pub end: usize,
    nesting: usize,
    pub precedence: Precedence,
    /// Reads what stands inside `\(...)`.
    pub(super) hole: fn(&mut Parser<'a>) -> Parsed,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Parser<'a> {
        Parser::with_holes(text, Parser::query)
    }

    /// For another grammar, which reads what stands inside `\(...)` with `hole`.
    pub fn with_holes(text: &'a str, hole: fn(&mut Parser<'a>) -> Parsed) -> Parser<'a> {
        let (token, span) = token_at(text, 0);
        Parser { text, token, span, end: 0, nesting: 0, precedence: precedence_in_jq, hole }
    }

    pub fn resume_at(&mut self, position: usize) {
        self.end = position;
        (self.token, self.span) = token_at(self.text, position);
    }

    pub fn advance(&mut self) {
        self.resume_at(self.span.end);
    }

    pub fn sees(&self, word: &str) -> bool {
        matches!(self.token, Token::Symbol(text) | Token::Name(text) if text == word)
    }

    pub fn takes(&mut self, word: &str) -> bool {
        let seen = self.sees(word);
        if seen {
            self.advance();
        }
        seen
    }

    pub fn expect(&mut self, word: &str) -> Parsed<()> {
        if self.takes(word) { Ok(()) } else { Err(self.unexpected(&format!("`{word}`"))) }
    }

    pub fn unexpected(&self, wanted: &str) -> Problem {
        let found = match self.token {
            Token::End => "the end of the program".into(),
            _ => format!("`{}`", &self.text[self.span.clone()]),
        };
        let problem = Problem::new(format!("syntax error: expected {wanted}, found {found}"), self.span.clone());
        let (before, rest) = self.text.split_at(self.span.start);
        let unclosed = (wanted == "`end`").then_some("every `if` closes with `end`, and a further test is `elif`");
        Problem { help: super::foreign::advice(before, rest).or(unclosed).map(String::from), ..problem }
    }

    /// An expression that spans from `start` to the last token taken.
    pub fn finish(&self, start: usize, form: Form) -> Expression {
        Expression { span: start..self.end.max(start), form }
    }

    /// Counts one more level of the tree, until the enclosing [`Parser::nested`] returns.
    pub fn deepen(&mut self) -> Parsed<()> {
        self.nesting += 1;
        match self.nesting > MAX_NESTING {
            true => Err(Problem::new(
                format!("the program nests deeper than the limit of {MAX_NESTING}"),
                self.span.clone(),
            )),
            false => Ok(()),
        }
    }

    /// Runs `parse` one level deeper, on more stack if that is needed.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = self.nesting;
        self.deepen()?;
        let parsed = descend(|| parse(self));
        self.nesting = outer;
        parsed
    }

    /// One or more items with `separator` between them.
    pub fn separated<T>(&mut self, separator: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.takes(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Like [`Parser::separated`], where a single item stands for itself.
    pub fn chain(
        &mut self,
        separator: &str,
        item: fn(&mut Self) -> Parsed,
        form: fn(Vec<Expression>) -> Form,
    ) -> Parsed {
        let start = self.span.start;
        let mut items = self.separated(separator, item)?;
        Ok(if items.len() == 1 { items.remove(0) } else { self.finish(start, form(items)) })
    }

    fn source(&mut self) -> Parsed<Source> {
        let metadata = if self.takes("module") { self.metadata()? } else { None };
        let mut imports = Vec::new();
        while self.sees("import") || self.sees("include") {
            imports.push(self.import()?);
        }
        let body = if self.token == Token::End { self.finish(self.end, Form::Identity) } else { self.query()? };
        Ok(Source { metadata, imports, body })
    }

    fn import(&mut self) -> Parsed<Import> {
        let start = self.span.start;
        let has_alias = self.sees("import");
        self.advance();
        let Form::String(path) = self.string(None)?.form else {
            return Err(Problem::new("an import path must be a constant string", start..self.end));
        };
        let (mut alias, mut is_data) = (None, false);
        if has_alias {
            self.expect("as")?;
            let (Token::Name(name) | Token::Variable(name)) = self.token else { return Err(self.unexpected("a name")) };
            (alias, is_data) = (Some(name.into()), matches!(self.token, Token::Variable(_)));
            self.advance();
        }
        Ok(Import { span: start..self.end, path, alias, is_data, metadata: self.metadata()? })
    }

    fn metadata(&mut self) -> Parsed<Option<Expression>> {
        if self.takes(";") {
            return Ok(None);
        }
        let metadata = self.query()?;
        if metadata.literal().and_then(|value| value.members()).is_none() {
            return Err(Problem::new("module metadata must be a constant object", metadata.span));
        }
        self.expect(";")?;
        Ok(Some(metadata))
    }

    /// A whole expression, with its `|` and `,`.
    pub fn query(&mut self) -> Parsed {
        self.nested(|parser| parser.chain("|", |parser| parser.chain(",", Parser::scoped, Form::Comma), Form::Pipe))
    }

    /// An operand of `,` or `|`. Definitions, labels and bindings reach as far right as they can.
    fn scoped(&mut self) -> Parsed {
        let start = self.span.start;
        let form = if self.sees("def") {
            let mut definitions = Vec::new();
            while self.takes("def") {
                definitions.push(self.definition()?);
            }
            let body = if self.token == Token::End { self.finish(self.end, Form::Identity) } else { self.query()? };
            Form::Define { definitions, body: Box::new(body) }
        } else if self.takes("label") {
            let name = self.variable()?;
            self.expect("|")?;
            Form::Label { name, body: Box::new(self.query()?) }
        } else {
            let source = self.expression()?;
            if !self.sees("as") {
                return Ok(source);
            }
            let binding = self.binding(source)?;
            self.expect("|")?;
            Form::Bind { binding, body: Box::new(self.query()?) }
        };
        Ok(self.finish(start, form))
    }

    fn definition(&mut self) -> Parsed<Definition> {
        let Token::Name(name) = self.token else { return Err(self.unexpected("the name of the function")) };
        self.advance();
        let mut parameters = Vec::new();
        if self.takes("(") {
            parameters = self.separated(";", |parser| {
                let (Token::Name(_) | Token::Variable(_)) = parser.token else {
                    return Err(parser.unexpected("a parameter"));
                };
                let parameter = parser.text[parser.span.clone()].to_owned();
                parser.advance();
                Ok(parameter)
            })?;
            self.expect(")")?;
        }
        self.expect(":")?;
        let body = self.query()?;
        self.expect(";")?;
        Ok(Definition { name: name.into(), parameters, body })
    }

    pub fn variable(&mut self) -> Parsed<String> {
        let Token::Variable(name) = self.token else { return Err(self.unexpected("a `$name`")) };
        self.advance();
        Ok(name.into())
    }

    pub fn binding(&mut self, source: Expression) -> Parsed<Binding> {
        self.expect("as")?;
        let mut patterns = vec![self.pattern()?];
        while self.takes("?") {
            self.expect("//")?;
            patterns.push(self.pattern()?);
        }
        Ok(Binding { source: Box::new(source), patterns })
    }

    fn pattern(&mut self) -> Parsed<Pattern> {
        let span = self.span.clone();
        let parts = if self.takes("[") {
            let elements = self.nested(|parser| parser.separated(",", Parser::pattern))?;
            self.expect("]")?;
            Pattern::indexed(elements, &span)
        } else if self.takes("{") {
            let members = self.nested(|parser| parser.separated(",", Parser::member_pattern))?;
            self.expect("}")?;
            members.concat()
        } else {
            return self.variable().map(Pattern::Variable);
        };
        self.deepen()?;
        Ok(Pattern::Parts(parts))
    }

    /// `$name: pattern` binds one key twice, and so gives two parts.
    fn member_pattern(&mut self) -> Parsed<Vec<(Expression, Pattern)>> {
        let mut key = self.key()?;
        let mut parts = Vec::new();
        if let Form::Variable(name) = key.form {
            key.form = Form::String(name.clone());
            parts.push((key.clone(), Pattern::Variable(name)));
            if !self.sees(":") {
                return Ok(parts);
            }
        }
        self.expect(":")?;
        parts.push((key, self.pattern()?));
        Ok(parts)
    }

    /// Operators, without `,` and `|`.
    pub fn expression(&mut self) -> Parsed {
        self.operators(0, Parser::term)
    }

    /// The operator that comes next, with its level and grouping.
    fn operator(&self) -> Option<(Operator, (u8, Grouping))> {
        operator_of(self.token).map(|operator| (operator, (self.precedence)(operator)))
    }

    /// Terms, with operators from the level `loosest` up between them.
    pub fn operators(&mut self, loosest: u8, term: fn(&mut Self) -> Parsed) -> Parsed {
        self.nested(|parser| {
            let start = parser.span.start;
            let mut left = term(parser)?;
            while let Some((operator, (level, grouping))) =
                parser.operator().filter(|(_, (level, _))| *level >= loosest)
            {
                parser.advance();
                parser.deepen()?;
                let right = parser.operators(if grouping == Grouping::Right { level } else { level + 1 }, term)?;
                left = parser.finish(start, Form::Binary(Box::new(left), operator, Box::new(right)));
                if grouping == Grouping::Refused && parser.operator().is_some_and(|(_, (next, _))| next == level) {
                    let problem =
                        Problem::new("syntax error: this operator cannot follow one of its kind", parser.span.clone());
                    return Err(problem.with_help("add parentheses, or join the two with `and` or `|`"));
                }
            }
            Ok(left)
        })
    }
}

pub fn precedence_in_jq(operator: Operator) -> (u8, Grouping) {
    match operator {
        Operator::Alternative => (0, Grouping::Right),
        Operator::Assign | Operator::Update | Operator::UpdateWith(_) | Operator::UpdateAlternative => {
            (1, Grouping::Refused)
        }
        Operator::Or => (2, Grouping::Left),
        Operator::And => (3, Grouping::Left),
        Operator::Comparison(_) => (4, Grouping::Refused),
        Operator::Arithmetic(Arithmetic::Add | Arithmetic::Subtract) => (5, Grouping::Left),
        Operator::Arithmetic(_) => (6, Grouping::Left),
    }
}

pub fn operator_of(token: Token) -> Option<Operator> {
    let (Token::Symbol(text) | Token::Name(text)) = token else { return None };
    Some(match text {
        "//" => Operator::Alternative,
        "=" => Operator::Assign,
        "|=" => Operator::Update,
        "//=" => Operator::UpdateAlternative,
        "+=" => Operator::UpdateWith(Arithmetic::Add),
        "-=" => Operator::UpdateWith(Arithmetic::Subtract),
        "*=" => Operator::UpdateWith(Arithmetic::Multiply),
        "/=" => Operator::UpdateWith(Arithmetic::Divide),
        "%=" => Operator::UpdateWith(Arithmetic::Remainder),
        "or" => Operator::Or,
        "and" => Operator::And,
        "==" => Operator::Comparison(Comparison::Equal),
        "!=" => Operator::Comparison(Comparison::NotEqual),
        "<" => Operator::Comparison(Comparison::Less),
        "<=" => Operator::Comparison(Comparison::LessOrEqual),
        ">" => Operator::Comparison(Comparison::Greater),
        ">=" => Operator::Comparison(Comparison::GreaterOrEqual),
        "+" => Operator::Arithmetic(Arithmetic::Add),
        "-" => Operator::Arithmetic(Arithmetic::Subtract),
        "*" => Operator::Arithmetic(Arithmetic::Multiply),
        "/" => Operator::Arithmetic(Arithmetic::Divide),
        "%" => Operator::Arithmetic(Arithmetic::Remainder),
        _ => return None,
    })
}
