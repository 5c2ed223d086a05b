//! A format that is cut into chunks of any size, so that small inputs meet every boundary.

use jstage::format::{Decoding, FindLabel, Format, Framer, Reading, Writer};
use jstage::stream::InputFormat;
use jstage::value::{Result, Value};

struct Chunked(&'static dyn Format, usize);

pub fn chunked(format: &'static dyn Format, size: usize) -> InputFormat {
    InputFormat::Format(Box::leak(Box::new(Chunked(format, size))))
}

impl Format for Chunked {
    fn name(&self) -> &'static str {
        self.0.name()
    }

    fn extensions(&self) -> &'static [&'static str] {
        self.0.extensions()
    }

    fn is_binary(&self) -> bool {
        self.0.is_binary()
    }

    fn declared_encoding(&self) -> Option<FindLabel> {
        self.0.declared_encoding()
    }

    fn chunk_size(&self) -> usize {
        self.1
    }

    fn framer(&self, reading: &Reading) -> Box<dyn Framer> {
        self.0.framer(reading)
    }

    fn decode(&self, decoding: Decoding) -> usize {
        self.0.decode(decoding)
    }

    fn encode(&self, value: &Value, writer: &mut Writer) -> Result<()> {
        self.0.encode(value, writer)
    }
}
