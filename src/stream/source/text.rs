//! Text with a byte order mark, as UTF-8.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Decoder, DecoderResult, UTF_8};

pub type Bytes = Box<dyn Read + Send>;

/// Whether text that starts with this byte may start with a byte order mark.
pub fn may_have_mark(first: &[u8]) -> bool {
    matches!(first, [0xEF | 0xFE | 0xFF, ..])
}

/// Drops the mark and converts UTF-16, which it reports. Waiting for a whole mark would stall a live `1\n`, so
/// the first byte is read alone.
pub fn as_utf8(mut bytes: Bytes) -> io::Result<(Bytes, bool)> {
    let mut start = Vec::new();
    bytes.by_ref().take(1).read_to_end(&mut start)?;
    if may_have_mark(&start) {
        bytes.by_ref().take(2).read_to_end(&mut start)?;
    }
    let (encoding, length) = encoding_rs::Encoding::for_bom(&start).unwrap_or((UTF_8, 0));
    let rest = Cursor::new(start.split_off(length)).chain(bytes);
    if encoding == UTF_8 {
        return Ok((Box::new(rest), false));
    }
    let (bytes, decoder) = (BufReader::with_capacity(64 << 10, rest), encoding.new_decoder_without_bom_handling());
    Ok((Box::new(Converted { bytes, decoder: Some(decoder), text: Cursor::default() }), true))
}

/// What cannot be decoded becomes a byte that no UTF-8 has, so that it fails its own message and no other.
struct Converted<R> {
    bytes: BufReader<R>,
    /// `None` after the end.
    decoder: Option<Decoder>,
    text: Cursor<Vec<u8>>,
}

impl<R: Read> Read for Converted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.text.fill_buf()?.is_empty()
            && let Some(decoder) = &mut self.decoder
        {
            let mut input = self.bytes.fill_buf()?;
            let (length, mut text) = (input.len(), Vec::new());
            loop {
                let mut block = [0; 4096];
                let (result, read, written) =
                    decoder.decode_to_utf8_without_replacement(input, &mut block, length == 0);
                text.extend_from_slice(&block[..written]);
                input = &input[read..];
                match result {
                    DecoderResult::InputEmpty => break,
                    DecoderResult::Malformed(..) => text.push(0xFF),
                    DecoderResult::OutputFull => {}
                }
            }
            self.bytes.consume(length);
            self.text = Cursor::new(text);
            self.decoder.take_if(|_| length == 0);
        }
        self.text.read(buffer)
    }
}
