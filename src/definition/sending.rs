//! An output format that a definition describes, and that the command line cannot name.

use crate::format::{Decoding, Encoding, Format, Writer};
use crate::value::{Result, Value};

struct Sending<F>(F);

pub fn encoding(encode: impl Fn(&Value, &mut Writer) -> Result<()> + Sync + 'static) -> Encoding {
    // A format must be `'static`. Leaking is harmless, since a definition makes only one.
    Encoding { format: Box::leak(Box::new(Sending(encode))), ..Encoding::default() }
}

impl<F: Fn(&Value, &mut Writer) -> Result<()> + Sync> Format for Sending<F> {
    fn name(&self) -> &'static str {
        "the definition's format"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &[]
    }

    fn decode(&self, _: Decoding) -> usize {
        unreachable!("nothing is read in this format")
    }

    fn encode(&self, value: &Value, writer: &mut Writer) -> Result<()> {
        self.0(value, writer)
    }
}
