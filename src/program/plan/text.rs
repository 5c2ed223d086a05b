//! A program that ends by building an object can write its JSON instead, and never build it.

use super::Planner;
use super::values::{Operand, constant_keys};
use crate::program::flow::{Flow, Inspector, Write};
use crate::program::term::{Node, Term};
use crate::value::Value;
use crate::value::print::{self, Fixed, Style};
use crate::value::view::View;

/// A value, with the number of objects around it, after the punctuation and the key that lead up to it.
struct Piece {
    lead: Fixed,
    value: Operand,
    depth: usize,
    inspector: Option<Box<dyn Inspector>>,
}

/// The keys and values, if `term` is an object whose keys are known.
fn members(term: &Term) -> Option<impl Iterator<Item = (&str, &Term)>> {
    let Node::Object(operands) = &term.node else { return None };
    Some(constant_keys(operands)?.into_iter().zip(operands.iter().skip(1).step_by(2)))
}

impl<'a> Planner<'a> {
    pub(super) fn writer(
        &mut self,
        term: &'a Term,
        style: Style,
        inspector: Option<Box<dyn Inspector>>,
    ) -> Option<Write<'static>> {
        let (mut pieces, mut text) = (Vec::new(), Vec::new());
        members(term).and_then(|_| self.add_pieces(term, &style, 0, inspector, &mut text, &mut pieces))?;
        let end = Fixed::new(text);
        let write = move |input: &mut Value, output: &mut Vec<u8>| {
            pieces.iter().try_for_each(|piece| piece.write(input, &style, output)).map(|()| end.write(output))
        };
        Some(Box::new(move |input, output| {
            let (start, repeats) = (output.len(), input.repeats_met());
            write(input, output)?;
            if input.repeats_met() == repeats {
                return Ok(());
            }
            // A later member has read an object with a repeated key, which an earlier one may have copied whole.
            output.truncate(start);
            write(input, output)
        }))
    }

    /// `text` is what has come since the last value.
    fn add_pieces(
        &mut self,
        term: &'a Term,
        style: &Style,
        depth: usize,
        inspector: Option<Box<dyn Inspector>>,
        text: &mut Vec<u8>,
        pieces: &mut Vec<Piece>,
    ) -> Option<()> {
        let Some(members) = members(term) else {
            let (lead, value) = (Fixed::new(std::mem::take(text)), self.operand(term, false));
            pieces.push(Piece { lead, value, depth, inspector });
            return Some(());
        };
        let (keys, values): (Vec<_>, Vec<_>) = members.unzip();
        let mut inspectors = inspector.map_or(Some(Vec::new()), |inspector| inspector.of_members(&keys))?.into_iter();
        let mut is_empty = true;
        text.push(b'{');
        for (key, value) in keys.into_iter().zip(values) {
            text.extend((!std::mem::take(&mut is_empty)).then_some(b','));
            print::write_new_line(style, depth + 1, text);
            text.extend(format!("{}:{}", Value::from(key), if style.pretty { " " } else { "" }).bytes());
            self.add_pieces(value, style, depth + 1, inspectors.next(), text, pieces)?;
        }
        if !is_empty {
            print::write_new_line(style, depth, text);
        }
        text.push(b'}');
        Some(())
    }
}

impl Piece {
    #[inline(always)]
    fn write(&self, input: &mut Value, style: &Style, output: &mut Vec<u8>) -> Flow {
        self.lead.write(output);
        match &self.value {
            Operand::Fields(fields, _)
                if let Some((document, node)) = input.node_at(fields)
                    && style.copies(document, node) =>
            {
                self.inspect(View::Node(document, node));
                print::write_node(document, node, output);
                Ok(())
            }
            _ => self.write_computed(input, style, output),
        }
    }

    #[inline(never)]
    fn write_computed(&self, input: &mut Value, style: &Style, output: &mut Vec<u8>) -> Flow {
        self.value.with(input, |value, _| {
            self.inspect(View::of(value));
            Ok(print::write_at(value, style, self.depth, output)?)
        })
    }

    #[inline(always)]
    fn inspect(&self, value: View) {
        if let Some(inspector) = &self.inspector {
            inspector.inspect(value);
        }
    }
}
