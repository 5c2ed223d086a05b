//! A program that ends by building an object can write its JSON instead, and never build it.

use super::Planner;
use super::values::{Operand, constant_keys};
use crate::program::flow::{Flow, Write};
use crate::program::term::{Node, Term};
use crate::value::Value;
use crate::value::print::{self, Style};

enum Piece {
    /// Punctuation and keys.
    Fixed(Vec<u8>),
    /// With the number of objects around it.
    Value(Operand, usize),
}

/// The keys and values, if `term` is an object whose keys are known.
fn members(term: &Term) -> Option<impl Iterator<Item = (&str, &Term)>> {
    let Node::Object(operands) = &term.node else { return None };
    Some(constant_keys(operands)?.into_iter().zip(operands.iter().skip(1).step_by(2)))
}

impl<'a> Planner<'a> {
    pub(super) fn writer(&mut self, term: &'a Term, style: Style) -> Option<Write> {
        let mut pieces = Vec::new();
        members(term).map(|_| self.add_pieces(term, &style, 0, &mut pieces))?;
        Some(Box::new(move |input, output| {
            let (start, repeats) = (output.len(), input.repeats_met());
            pieces.iter().try_for_each(|piece| piece.write(input, &style, output))?;
            if input.repeats_met() == repeats {
                return Ok(());
            }
            // A later member has read an object with a repeated key, which an earlier one may have copied whole.
            output.truncate(start);
            pieces.iter().try_for_each(|piece| piece.write(input, &style, output))
        }))
    }

    fn add_pieces(&mut self, term: &'a Term, style: &Style, depth: usize, pieces: &mut Vec<Piece>) {
        let add_text = |pieces: &mut Vec<Piece>, text: &[u8]| match pieces.last_mut() {
            Some(Piece::Fixed(fixed)) => fixed.extend(text),
            _ => pieces.push(Piece::Fixed(text.into())),
        };
        let Some(members) = members(term) else { return pieces.push(Piece::Value(self.operand(term, false), depth)) };
        let (mut text, mut is_empty) = (b"{".to_vec(), true);
        for (key, value) in members {
            text.extend((!std::mem::take(&mut is_empty)).then_some(b','));
            print::write_new_line(style, depth + 1, &mut text);
            text.extend(format!("{}:{}", Value::from(key), if style.pretty { " " } else { "" }).bytes());
            add_text(pieces, &std::mem::take(&mut text));
            self.add_pieces(value, style, depth + 1, pieces);
        }
        if !is_empty {
            print::write_new_line(style, depth, &mut text);
        }
        text.push(b'}');
        add_text(pieces, &text);
    }
}

impl Piece {
    #[inline(always)]
    fn write(&self, input: &mut Value, style: &Style, output: &mut Vec<u8>) -> Flow {
        match self {
            Piece::Fixed(text) => output.extend_from_slice(text),
            Piece::Value(Operand::Fields(names, _), _)
                if style.is_verbatim()
                    && let Some((document, node)) = input.node_at(names) =>
            {
                print::write_node(document, node, output);
            }
            Piece::Value(operand, depth) => {
                operand.with(input, |value, _| Ok(print::write_at(value, style, *depth, output)?))?
            }
        }
        Ok(())
    }
}
