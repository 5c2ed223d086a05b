//! Text in any encoding, as UTF-8.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

use super::interface::Format;
use super::options::FormatOptions;

/// How far into a text the name of its encoding may stand.
const DECLARATION_LENGTH: u64 = 256;

pub type Bytes = Box<dyn Read + Send>;

/// How a text was saved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Characters {
    pub encoding: &'static Encoding,
    pub has_mark: bool,
}

impl Default for Characters {
    fn default() -> Characters {
        Characters { encoding: UTF_8, has_mark: false }
    }
}

fn may_have_mark(first: &[u8]) -> bool {
    matches!(first, [0xEF | 0xFE | 0xFF, ..])
}

/// Whether [`as_utf8`] might change an input that starts with this byte.
pub fn may_need_converting(first: &[u8], format: &dyn Format, options: &FormatOptions) -> bool {
    let is_named = options.character_encoding.is_some() || format.declared_encoding().is_some();
    !format.is_binary() && (is_named || may_have_mark(first))
}

/// The encoding is that of the byte order mark, which is dropped, or else of the options, or else the one declared.
/// Waiting for a whole mark would stall a live `1\n`, so the first byte is read alone.
pub fn as_utf8(mut bytes: Bytes, format: &dyn Format, options: &FormatOptions) -> io::Result<(Bytes, Characters)> {
    if format.is_binary() {
        return Ok((bytes, Characters::default()));
    }
    let (mut start, find_label) = (Vec::new(), format.declared_encoding());
    bytes.by_ref().take(if find_label.is_some() { DECLARATION_LENGTH } else { 1 }).read_to_end(&mut start)?;
    if may_have_mark(&start) {
        bytes.by_ref().take(2).read_to_end(&mut start)?;
    }
    // Text whose declaration can be read as ASCII is not UTF-16, whatever it says.
    let declared = || Encoding::for_label_no_replacement(find_label?(&start)?).map(Encoding::output_encoding);
    let unmarked = || (options.character_encoding.or_else(declared).unwrap_or(UTF_8), 0);
    let (encoding, length) = Encoding::for_bom(&start).unwrap_or_else(unmarked);
    let (rest, characters) =
        (Cursor::new(start.split_off(length)).chain(bytes), Characters { encoding, has_mark: length > 0 });
    if encoding == UTF_8 {
        return Ok((Box::new(rest), characters));
    }
    let (bytes, decoder) = (BufReader::with_capacity(64 << 10, rest), encoding.new_decoder_without_bom_handling());
    Ok((Box::new(Converted { bytes, decoder: Some(decoder), text: Cursor::default() }), characters))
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
