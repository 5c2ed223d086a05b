//! Text back in the encoding that its file had, after the same byte order mark.

use std::io::{self, Write};

use encoding_rs::{EncoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// Takes UTF-8, cut anywhere.
pub struct Recoder<W> {
    output: W,
    encoding: &'static Encoding,
    /// The start of a character that is not whole yet.
    pending: Vec<u8>,
}

impl<W: Write> Recoder<W> {
    pub fn new(mut output: W, encoding: &'static Encoding, mark: &[u8]) -> io::Result<Recoder<W>> {
        output.write_all(mark)?;
        Ok(Recoder { output, encoding, pending: Vec::new() })
    }

    pub fn finish(self) -> io::Result<W> {
        if self.pending.is_empty() { Ok(self.output) } else { Err(self.undecodable()) }
    }

    fn undecodable(&self) -> io::Error {
        io::Error::other(format!("it is not valid {}", self.encoding.name()))
    }

    fn encode(&self, text: &str) -> io::Result<Vec<u8>> {
        if [UTF_16LE, UTF_16BE].contains(&self.encoding) {
            let bytes = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return Ok(text.encode_utf16().flat_map(bytes).collect());
        }
        let mut encoder = self.encoding.new_encoder();
        let mut bytes =
            Vec::with_capacity(encoder.max_buffer_length_from_utf8_without_replacement(text.len()).unwrap_or(0));
        match encoder.encode_from_utf8_to_vec_without_replacement(text, &mut bytes, true).0 {
            EncoderResult::Unmappable(character) => Err(io::Error::other(format!(
                "its encoding, {}, has no U+{:04X}",
                self.encoding.name(),
                u32::from(character)
            ))),
            _ => Ok(bytes),
        }
    }
}

impl<W: Write> Write for Recoder<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.encoding == UTF_8 {
            return self.output.write(bytes);
        }
        self.pending.extend_from_slice(bytes);
        let text = self.pending.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let (encoded, length) = (self.encode(text)?, text.len());
        self.output.write_all(&encoded)?;
        self.pending.drain(..length);
        if self.pending.len() < 4 { Ok(bytes.len()) } else { Err(self.undecodable()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
