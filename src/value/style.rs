//! The choices in writing JSON: layout, spelling and colours.

use std::cell::Cell;

use super::{Document, Kind};

/// The default is compact, with untouched parts as they were written.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Style {
    pub pretty: bool,
    /// What `pretty` indents by.
    pub indent: Indent,
    pub sort_keys: bool,
    pub color: bool,
    /// `None` for jq's usual colours.
    pub palette: Option<&'static Palette>,
    /// jq's own escapes and no repeated keys, as `tojson` gives.
    pub canonical: bool,
    /// Numbers as jq spells them: `1E+3` for `1e3`. It goes with `canonical`.
    pub respells_numbers: bool,
    /// An escape for every character outside ASCII.
    pub ascii: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Indent {
    Spaces(u8),
    Tab,
}

impl Default for Indent {
    fn default() -> Indent {
        Indent::Spaces(2)
    }
}

thread_local! {
    static RESPELLS_NUMBERS_IN_TEXT: Cell<bool> = const { Cell::new(false) };
}

/// Chooses how the programs on this thread spell the numbers that they turn into text. It is not passed along,
/// because any operation may quote a value in its error.
pub fn respell_numbers_in_text(respells: bool) {
    RESPELLS_NUMBERS_IN_TEXT.set(respells);
}

impl Style {
    pub const CANONICAL: Style = Style {
        pretty: false,
        indent: Indent::Spaces(2),
        sort_keys: false,
        color: false,
        palette: None,
        canonical: true,
        respells_numbers: false,
        ascii: false,
    };

    /// For the JSON inside a string that a program makes.
    #[inline]
    pub fn of_text() -> Style {
        Style { respells_numbers: RESPELLS_NUMBERS_IN_TEXT.get(), ..Style::CANONICAL }
    }

    pub fn is_colored(&self) -> bool {
        self.color
    }

    /// Whether it asks for more than indentation and jq's spelling.
    #[inline(always)]
    pub fn is_decorated(&self) -> bool {
        self.sort_keys | self.color | self.ascii
    }

    /// Whether it writes a node as the document has it, less its white space.
    #[inline(always)]
    pub fn copies(&self, document: &Document, node: u32) -> bool {
        let may_respell = self.canonical && !document.is_canonical;
        !(self.is_decorated() || may_respell || (self.pretty && document.node(node).tag.is_container()))
    }

    /// Whether it can write most containers without a look inside them.
    #[inline(always)]
    pub fn is_compact(&self) -> bool {
        !(self.pretty | self.is_decorated())
    }

    #[inline(always)]
    pub fn is_verbatim(&self) -> bool {
        self.is_compact() & !self.canonical
    }
}

/// The parameters of a terminal's escape sequence for each [`Ink`].
#[derive(PartialEq, Eq)]
pub struct Palette([&'static str; 8]);

/// In the order of `JQ_COLORS`.
#[derive(Clone, Copy)]
pub(super) enum Ink {
    Null,
    False,
    True,
    Number,
    String,
    Array,
    Object,
    Key,
}

impl Ink {
    pub fn of_scalar(kind: Kind, is_truthy: bool) -> Ink {
        match kind {
            Kind::Null => Ink::Null,
            Kind::Bool if is_truthy => Ink::True,
            Kind::Bool => Ink::False,
            Kind::Number => Ink::Number,
            _ => Ink::String,
        }
    }
}

impl Palette {
    pub(super) const USUAL: Palette = Palette(["0;90", "0;39", "0;39", "0;39", "0;32", "1;39", "1;39", "1;34"]);

    /// Reads the value of `JQ_COLORS`. The colours that it leaves out stay as usual.
    pub fn parse(text: &'static str) -> Option<Palette> {
        let mut palette = Palette::USUAL;
        palette.0.iter_mut().zip(text.split_terminator(':')).for_each(|(color, given)| *color = given);
        palette.0.concat().bytes().all(|byte| byte.is_ascii_digit() || byte == b';').then_some(palette)
    }

    pub(super) fn color(&self, ink: Ink) -> &'static str {
        self.0[ink as usize]
    }
}
