//! Input that fails as JSON because it is something else.

use bstr::ByteSlice;

use crate::format::recovery::Phase;
use crate::format::{cbor, csv, msgpack};
use crate::value::fault::Flaw;

#[derive(Clone, Copy)]
pub struct Guess {
    pub hint: &'static str,
    /// How to pass over the rest, if pieces of that format could be taken for JSON.
    pub phase: Option<Phase>,
}

/// What an input may be, whose very first value has this flaw.
pub fn guess(text: &[u8], flaw: Flaw) -> Option<Guess> {
    let line = text.lines().map(<[u8]>::trim_ascii).find(|line| !line.is_empty() && !line.starts_with(b"#"))?;
    let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-./".contains(byte);
    let (name, rest) = line.split_at(line.iter().take_while(is_name).count());
    let foreign = Some(Phase::Foreign { is_yaml: false });
    let is_table = matches!(line, [b'[', b'a'..=b'z' | b'A'..=b'Z', .., b']'] | [b'[', b'[', b'a'..=b'z', .., b']']);
    let (hint, phase) = match (text, name, rest) {
        ([0, 1..0x80, 0, ..] | [1..0x80, 0, _, 0, ..], ..) => {
            ("this looks like UTF-16 without a byte order mark: save it as UTF-8", foreign)
        }
        _ if msgpack::starts_with_collections(text) && !cbor::starts_with_collections(text) => {
            ("this looks like MessagePack: try --from msgpack", Some(Phase::Abandoned))
        }
        // A log that was cut in the middle of a character starts with such a byte too, and must be read on.
        ([0x80..0xC2, ..] | [0xD9, 0xD9, 0xF7, ..], ..) => {
            let is_certain = text[0] == 0xD9 || cbor::starts_with_collections(text);
            ("this looks like CBOR: try --from cbor", if is_certain { Some(Phase::Abandoned) } else { foreign })
        }
        (_, [], [b'<', ..]) => ("this looks like XML: try --from xml", foreign),
        (_, b"---" | b"-", _) | (_, [_, ..], [b':'] | [b':', b' ', ..]) | (_, [], [b'%', b'Y', ..]) => {
            ("this looks like YAML: try --from yaml", Some(Phase::Foreign { is_yaml: true }))
        }
        _ if (!name.is_empty() && rest.trim_ascii_start().starts_with(b"=")) || (is_table && text.contains(&b'=')) => {
            ("this looks like TOML: try --from toml", foreign)
        }
        _ if text.lines().any(|line| line.starts_with(b"{\"") && line.trim_ascii_end().ends_with(b"}"))
            && !name.is_empty() =>
        {
            ("for a log that mixes JSON and text, use --malformed skip or --malformed pass", None)
        }
        _ if flaw == Flaw::Comment => ("for JSON with comments, use --from jsonc", foreign),
        _ if let Some(separator) = csv::separator_of_table(text) => match separator {
            b'\t' => ("this looks like TSV: try --from tsv", foreign),
            _ => ("this looks like CSV: try --from csv", foreign),
        },
        (_, [b'a'..=b'z' | b'A'..=b'Z', ..], _) => ("to read each line of text as a string, use -R", None),
        _ if matches!(flaw, Flaw::TrailingComma | Flaw::SingleQuote) => {
            ("YAML allows this and reads JSON too: try --from yaml", None)
        }
        _ => return None,
    };
    Some(Guess { hint, phase })
}
