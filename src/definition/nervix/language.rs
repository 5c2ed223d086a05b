//! Nervix has jaq-core 3.1, whose operators group otherwise than in the version that we link. So a program is parsed
//! with Nervix's precedence, and parentheses are put in wherever our jaq would group it differently.

use crate::definition::jaq::JaqProgram;
use crate::program::syntax::{self, Form, Grouping, Operator, Problem, Source};
use crate::value::{Arithmetic, Comparison};

fn precedence(operator: Operator) -> (u8, Grouping) {
    match operator {
        Operator::Assign | Operator::Update | Operator::UpdateWith(_) | Operator::UpdateAlternative => {
            (0, Grouping::Right)
        }
        Operator::Alternative => (1, Grouping::Left),
        Operator::Or => (2, Grouping::Left),
        Operator::And => (3, Grouping::Left),
        Operator::Comparison(Comparison::Equal | Comparison::NotEqual) => (4, Grouping::Left),
        Operator::Comparison(_) => (5, Grouping::Left),
        Operator::Arithmetic(Arithmetic::Add | Arithmetic::Subtract) => (6, Grouping::Left),
        Operator::Arithmetic(Arithmetic::Multiply | Arithmetic::Divide) => (7, Grouping::Left),
        Operator::Arithmetic(Arithmetic::Remainder) => (8, Grouping::Left),
    }
}

/// The parentheses to insert, in order, each with its position.
fn parentheses(source: &Source) -> Vec<(usize, char)> {
    let mut marks = Vec::new();
    for part in source.body.descendants() {
        let Form::Binary(left, outer, right) = &part.form else { continue };
        for operand in [left, right] {
            let Form::Binary(_, inner, _) = &operand.form else { continue };
            let would_regroup = match (outer, inner) {
                (_, Operator::Alternative) => outer.is_assignment(),
                (Operator::Comparison(_), Operator::Comparison(_)) => true,
                (
                    Operator::Arithmetic(Arithmetic::Multiply | Arithmetic::Divide),
                    Operator::Arithmetic(Arithmetic::Remainder),
                ) => true,
                _ => false,
            };
            marks.extend([(operand.span.start, '('), (operand.span.end, ')')].into_iter().filter(|_| would_regroup));
        }
    }
    marks.sort_unstable();
    marks
}

pub fn compile(text: &str) -> Result<(JaqProgram, Source), Vec<Problem>> {
    // This also bounds the nesting, which jaq's parser does not.
    let source = syntax::parse_with(text, precedence).map_err(|problem| vec![problem])?;
    let (mut grouped, mut inserted, mut copied) = (String::new(), Vec::new(), 0);
    for (position, mark) in parentheses(&source) {
        grouped += &text[std::mem::replace(&mut copied, position)..position];
        inserted.push(grouped.len());
        grouped.push(mark);
    }
    grouped += &text[copied..];
    let original = |position: usize| position - inserted.partition_point(|&mark| mark < position);
    let restore = |problem: Problem| Problem {
        spans: problem.spans.iter().map(|span| original(span.start)..original(span.end)).collect(),
        ..problem
    };
    let program = JaqProgram::compile(&grouped, &[], "Nervix runs jaq, which");
    Ok((program.map_err(|problems| Vec::from_iter(problems.into_iter().map(restore)))?, source))
}
