//! The grammar. Where it refuses what jq takes, it says so and gives a form that works.

use crate::program::syntax::{
    self, Binding, Definition, Expression, Form, Grouping, Operator, Parsed, Parser, Pattern, Problem, Span, Step,
    Token, operator_of, precedence_in_jq,
};

const KEYWORDS: [&str; 17] = [
    "and", "as", "catch", "def", "elif", "else", "end", "false", "foreach", "if", "label", "null", "or", "reduce",
    "then", "true", "try",
];
const LACKS: &str = "syntax error: Conductor's jq has no";

pub fn parse(text: &str) -> Parsed {
    let mut parser = Parser::with_holes(text, query);
    parser.precedence = precedence;
    if let Token::Name("import" | "include" | "module") = parser.token
        && syntax::parse(text).is_ok_and(|source| !source.imports.is_empty() || source.metadata.is_some())
    {
        return Err(lacks("modules", parser.span, "write the definitions into the program"));
    }
    let parsed = query(&mut parser).and_then(|program| match parser.token {
        Token::End => Ok(program),
        _ => Err(parser.unexpected("an operator or the end of the program")),
    });
    parsed.map_err(|problem| match &problem.help {
        // The shared parser advises `IN`, which Conductor lacks.
        Some(help) if help.contains("IN(") => {
            problem.with_help("to test for one of several values, write `.a == 1 or .a == 2`")
        }
        None if syntax::parse(text).is_ok() => problem.with_help("jq takes this, but Conductor's older jq does not"),
        _ => problem,
    })
}

fn lacks(what: &str, span: Span, help: &str) -> Problem {
    Problem::new(format!("{LACKS} {what}"), span).with_help(help)
}

/// Fails if the next token is `word`.
fn refuse(parser: &Parser, word: &str, what: &str, help: &str) -> Parsed<()> {
    if parser.sees(word) { Err(lacks(what, parser.span.clone(), help)) } else { Ok(()) }
}

fn query(parser: &mut Parser) -> Parsed {
    pipe(parser, |parser| parser.chain(",", expression, Form::Comma))
}

/// `as` binds all of the step before it, commas included.
fn pipe<'a>(parser: &mut Parser<'a>, step: fn(&mut Parser<'a>) -> Parsed) -> Parsed {
    parser.nested(|parser| {
        let (start, mut steps) = (parser.span.start, Vec::new());
        while steps.is_empty() || parser.takes("|") {
            parser.deepen()?;
            let source = step(parser)?;
            if !parser.sees("as") {
                steps.push(source);
                continue;
            }
            let (start, binding) = (source.span.start, binding(parser, source)?);
            parser.expect("|")?;
            let body = Box::new(pipe(parser, step)?);
            steps.push(parser.finish(start, Form::Bind { binding, body }));
        }
        Ok(if steps.len() == 1 { steps.remove(0) } else { parser.finish(start, Form::Pipe(steps)) })
    })
}

fn expression(parser: &mut Parser) -> Parsed {
    parser.operators(0, term)
}

fn precedence(operator: Operator) -> (u8, Grouping) {
    match operator {
        _ if operator.is_assignment() => (0, Grouping::Right),
        Operator::Alternative => (1, Grouping::Left),
        Operator::And | Operator::Or => (2, Grouping::Left),
        _ => (precedence_in_jq(operator).0, Grouping::Left),
    }
}

fn inner_term(parser: &mut Parser) -> Parsed<Box<Expression>> {
    parser.nested(term).map(Box::new)
}

fn term(parser: &mut Parser) -> Parsed {
    let start = parser.span.start;
    refuse(
        parser,
        "label",
        "`label` or `break $name`",
        "use first(f), limit(n; f), or a bare `break` inside `foreach`",
    )?;
    let form = if parser.sees("def") {
        let mut definitions = Vec::new();
        while parser.takes("def") {
            definitions.push(definition(parser)?);
        }
        Form::Define { definitions, body: inner_term(parser)? }
    } else if parser.takes("-") {
        Form::Negate(inner_term(parser)?)
    } else if parser.takes("try") {
        let body = Box::new(query(parser)?);
        Form::Try { body, handler: parser.takes("catch").then(|| inner_term(parser)).transpose()? }
    } else if parser.takes("if") {
        conditional(parser)?
    } else if parser.sees("reduce") || parser.sees("foreach") {
        fold(parser)?
    } else if parser.takes("..") {
        Form::Descendants
    } else {
        return with_steps(parser);
    };
    if sees_step(parser) {
        return Err(lacks(
            "step directly after this",
            parser.span.clone(),
            "put a pipe before it, as in `| .a` or `| .[0]`",
        ));
    }
    refuse_question(parser, start)?;
    Ok(parser.finish(start, form))
}

fn sees_step(parser: &Parser) -> bool {
    parser.sees("[") || parser.sees(".") || matches!(parser.token, Token::Field(_))
}

fn refuse_question(parser: &Parser, start: usize) -> Parsed<()> {
    if !parser.sees("?") {
        return Ok(());
    }
    let help = format!("put parentheses before it: ({})?", &parser.text[start..parser.end]);
    Err(lacks("`?` here, but only after a key, an index or parentheses", parser.span.clone(), &help))
}

fn with_steps(parser: &mut Parser) -> Parsed {
    let (start, is_group) = (parser.span.start, parser.sees("("));
    let mut target = primary(parser)?;
    while let Some(step) = step(parser, matches!(target.form, Form::Identity))? {
        let form = Form::Access { target: Box::new(target), step, optional: parser.takes("?") };
        parser.deepen()?;
        target = parser.finish(start, form);
    }
    if is_group && parser.takes("?") {
        target = parser.finish(start, Form::Try { body: Box::new(target), handler: None });
        if sees_step(parser) {
            return Err(lacks("step after `(...)?`", parser.span.clone(), "put a pipe before it, as in `(f)? | .a`"));
        }
    }
    refuse_question(parser, start)?;
    Ok(target)
}

fn step(parser: &mut Parser, follows_lone_dot: bool) -> Parsed<Option<Step>> {
    let span = parser.span.clone();
    if let Token::Field(name) = parser.token {
        parser.advance();
        return Ok(Some(Step::Index(Box::new(Expression { span, form: Form::String(name.into()) }))));
    }
    if parser.takes(".") {
        refuse(parser, "[", "`.[` after another step", "leave out the dot, as in `.a[0]`")?;
        return Ok(Some(Step::Index(Box::new(string(parser, None)?))));
    } else if follows_lone_dot && parser.sees("\"") {
        return Ok(Some(Step::Index(Box::new(string(parser, None)?))));
    } else if !parser.takes("[") {
        return Ok(None);
    }
    let bound =
        |parser: &mut Parser| (!parser.sees(":") && !parser.sees("]")).then(|| query(parser).map(Box::new)).transpose();
    let (start, is_slice) = (bound(parser)?, parser.takes(":"));
    let step = match (start, if is_slice { bound(parser)? } else { None }) {
        (None, None) => Step::Iterate,
        (Some(index), None) if !is_slice => Step::Index(index),
        (start, end) => Step::Slice(start, end),
    };
    parser.expect("]")?;
    Ok(Some(step))
}

fn primary(parser: &mut Parser) -> Parsed {
    let (start, token) = (parser.span.start, parser.token);
    let form = match token {
        // The field is read as a step from an implied `.`, whose span is empty.
        Token::Field(_) => return Ok(Expression { span: start..start, form: Form::Identity }),
        Token::Symbol("\"") => return string(parser, None),
        Token::Variable(_) | Token::Symbol("$") => Form::Variable(variable(parser)?),
        Token::Format(_) | Token::Symbol("@") => match name_after_sigil(parser)? {
            name if parser.sees("\"") => string(parser, Some(&name))?.form,
            name => Form::Format(name),
        },
        Token::Number(text) => number(parser, text)?,
        Token::Name(name @ ("true" | "false" | "null")) => {
            parser.advance();
            Form::Call { name: name.into(), arguments: Vec::new() }
        }
        Token::Name(name) if !KEYWORDS.contains(&name) => call(parser)?,
        _ if parser.takes(".") => Form::Identity,
        _ if parser.takes("(") => Form::Group(query_before(parser, ")")?),
        _ if parser.takes("[") => Form::Array((!parser.takes("]")).then(|| query_before(parser, "]")).transpose()?),
        _ if parser.takes("{") => object(parser)?,
        _ => return Err(parser.unexpected("an expression")),
    };
    Ok(parser.finish(start, form))
}

fn query_before(parser: &mut Parser, closer: &str) -> Parsed<Box<Expression>> {
    let inner = query(parser)?;
    parser.expect(closer)?;
    Ok(Box::new(inner))
}

fn number(parser: &mut Parser, text: &str) -> Parsed<Form> {
    let (span, mantissa) = (parser.span.clone(), text.split(['e', 'E']).next().unwrap_or(text));
    if mantissa.ends_with('.') || matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]) {
        return Err(lacks("numbers with a leading zero or a final point", span, "write 1 or 1.0"));
    } else if !text.contains(['.', 'e', 'E']) && text.parse::<i64>().is_err() {
        return Err(lacks("integers beyond 64 bits", span, &format!("write it as a double: {text}.0")));
    }
    parser.advance();
    Ok(Form::Number(text.into()))
}

fn string(parser: &mut Parser, format: Option<&str>) -> Parsed {
    let string = parser.string(format)?;
    let pieces = match &string.form {
        Form::Interpolation { pieces, .. } => pieces,
        _ => std::slice::from_ref(&string),
    };
    let raw = pieces.iter().step_by(2).find_map(|Expression { span, .. }| {
        Some(span.start + parser.text[span.clone()].find(['\t', '\n', '\r', '\u{8}', '\u{c}'])?)
    });
    raw.map_or(Ok(string), |at| Err(lacks("raw tab or line break in a string", at..at + 1, "write \\t or \\n")))
}

fn identifier(parser: &mut Parser, wanted: &str) -> Parsed<String> {
    match parser.token {
        Token::Name(name) if !KEYWORDS.contains(&name) && !name.contains("::") => {
            parser.advance();
            Ok(name.into())
        }
        _ => Err(parser.unexpected(wanted)),
    }
}

/// After `$` or `@`, which may stand apart from it.
fn name_after_sigil(parser: &mut Parser) -> Parsed<String> {
    if let Token::Symbol(_) = parser.token {
        parser.advance();
    }
    let (Token::Name(name) | Token::Variable(name) | Token::Format(name)) = parser.token else {
        return Err(parser.unexpected("a name"));
    };
    parser.advance();
    Ok(name.into())
}

fn sees_variable(parser: &Parser) -> bool {
    matches!(parser.token, Token::Variable(_) | Token::Symbol("$"))
}

fn variable(parser: &mut Parser) -> Parsed<String> {
    let span = parser.span.clone();
    match sees_variable(parser).then(|| name_after_sigil(parser)).transpose()? {
        None => Err(parser.unexpected("a `$name`")),
        Some(name) if KEYWORDS.contains(&name.as_str()) || name.contains("::") => {
            Err(lacks("keywords as the names of variables", span, "choose another name"))
        }
        Some(name) => Ok(name),
    }
}

fn call(parser: &mut Parser) -> Parsed<Form> {
    let (name, mut arguments) = (identifier(parser, "an expression")?, Vec::new());
    if name == "break" && sees_variable(parser) {
        return Err(lacks(
            "`break $name`",
            parser.span.clone(),
            "a bare `break` ends the nearest `reduce` or `foreach`",
        ));
    } else if parser.takes("(") && !parser.takes(")") {
        arguments = parser.separated(";", query)?;
        parser.expect(")")?;
    }
    Ok(Form::Call { name, arguments })
}

fn definition(parser: &mut Parser) -> Parsed<Definition> {
    let (name, mut parameters) = (identifier(parser, "the name of the function")?, Vec::new());
    if parser.takes("(") {
        parameters = parser.separated(";", |parser| match sees_variable(parser) {
            true => variable(parser).map(|name| format!("${name}")),
            false => identifier(parser, "a parameter"),
        })?;
        parser.expect(")")?;
    }
    parser.expect(":")?;
    Ok(Definition { name, parameters, body: *query_before(parser, ";")? })
}

/// What follows `if` or `elif`.
fn conditional(parser: &mut Parser) -> Parsed<Form> {
    let (condition, then) = (query_before(parser, "then")?, Box::new(query(parser)?));
    let start = parser.span.start;
    refuse(parser, "end", "`if` without `else`", "add `else .` before `end`")?;
    let otherwise = if parser.takes("elif") {
        let form = parser.nested(conditional)?;
        Box::new(parser.finish(start, form))
    } else {
        parser.expect("else")?;
        query_before(parser, "end")?
    };
    Ok(Form::If { condition, then, otherwise: Some(otherwise) })
}

fn fold(parser: &mut Parser) -> Parsed<Form> {
    let is_reduce = parser.sees("reduce");
    parser.advance();
    let source = *inner_term(parser)?;
    if operator_of(parser.token).is_some() {
        return Err(lacks("operators before this `as`", parser.span.clone(), "put the source in parentheses"));
    }
    let binding = binding(parser, source)?;
    parser.expect("(")?;
    let initial = query_before(parser, ";")?;
    if is_reduce {
        return Ok(Form::Reduce { binding, initial, update: query_before(parser, ")")? });
    }
    let update = Box::new(query(parser)?);
    let extract = parser.takes(";").then(|| query(parser).map(Box::new)).transpose()?;
    parser.expect(")")?;
    Ok(Form::Foreach { binding, initial, update, extract })
}

fn binding(parser: &mut Parser, source: Expression) -> Parsed<Binding> {
    parser.expect("as")?;
    let patterns = vec![pattern(parser)?];
    refuse(parser, "?", "`?//`", "choose by the value's `type` with `if`")?;
    Ok(Binding { source: Box::new(source), patterns })
}

fn pattern(parser: &mut Parser) -> Parsed<Pattern> {
    let span = parser.span.clone();
    let (parts, closer) = if parser.takes("[") {
        (Pattern::indexed(parser.nested(|parser| parser.separated(",", pattern))?, &span), "]")
    } else if parser.takes("{") {
        let member = |parser: &mut Parser| {
            if let Token::Variable(name) = parser.token {
                return Err(lacks("`{$name}` in a pattern", parser.span.clone(), &format!("write {name}: ${name}")));
            }
            let key = key(parser)?;
            parser.expect(":")?;
            Ok((key, pattern(parser)?))
        };
        (parser.nested(|parser| parser.separated(",", member))?, "}")
    } else {
        return variable(parser).map(Pattern::Variable);
    };
    parser.expect(closer)?;
    Ok(Pattern::Parts(parts))
}

fn key(parser: &mut Parser) -> Parsed {
    match parser.token {
        Token::Name(name) if !name.contains("::") => {
            let span = parser.span.clone();
            parser.advance();
            Ok(Expression { span, form: Form::String(name.into()) })
        }
        Token::Symbol("\"" | "(") => primary(parser),
        Token::Format(name) => {
            parser.advance();
            string(parser, Some(name))
        }
        _ => Err(parser.unexpected("a key")),
    }
}

fn object(parser: &mut Parser) -> Parsed<Form> {
    if parser.takes("}") {
        return Ok(Form::Object(Vec::new()));
    }
    let members = parser.separated(",", member)?;
    if parser.takes("}") { Ok(Form::Object(members)) } else { Err(parser.unexpected("`,` or `}`")) }
}

/// `{$name}` is a member with that variable for its key and no value.
fn member(parser: &mut Parser) -> Parsed<(Expression, Option<Expression>)> {
    let start = parser.span.start;
    refuse(parser, "}", "comma after the last member", "leave it out")?;
    if sees_variable(parser) {
        let name = name_after_sigil(parser)?;
        refuse(parser, ":", "bare variable as a key", &format!("put it in parentheses: (${name})"))?;
        return Ok((parser.finish(start, Form::Variable(name)), None));
    }
    let key = key(parser)?;
    if !parser.sees(":") && !matches!(key.form, Form::Group(_)) {
        return Ok((key, None));
    }
    parser.expect(":")?;
    if !parser.sees("(") {
        let value = pipe(parser, expression)?;
        if parser.sees(":") && matches!(value.steps().last(), Some(Expression { form: Form::Try { .. }, .. })) {
            return Err(lacks("end to a `try` at a comma", value.span, "put the `try` in parentheses"));
        }
        return Ok((key, Some(value)));
    }
    let value = primary(parser)?;
    if !parser.sees(",") && !parser.sees("}") && parser.token != Token::End {
        let help = "put the whole value in parentheses, as in {k: ((.a + .b) * 2)}";
        return Err(lacks("more of a key's value after its opening `(...)`", parser.span.clone(), help));
    }
    Ok((key, Some(value)))
}
