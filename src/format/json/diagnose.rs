//! Input that fails as JSON because it is something else.

use bstr::ByteSlice;

use crate::format::item::{Content, Item};
use crate::value::fault::Flaw;

/// Adds a hint to the first fault of an input that yielded no message at all.
pub fn name_the_format(text: &[u8], items: &mut [Item]) {
    if items.iter().any(|item| matches!(item.content, Content::Message(_))) {
        return;
    }
    if let Some(Item { content: Content::Malformed(malformed), .. }) = items.first_mut() {
        let is_flow_yaml =
            [Flaw::TrailingComma, Flaw::SingleQuote].iter().any(|flaw| malformed.cause == flaw.to_string());
        let lenient = is_flow_yaml.then_some("YAML allows this and reads JSON too: try --from yaml");
        malformed.hint = guess(text).or(lenient).or(malformed.hint);
    }
}

fn guess(text: &[u8]) -> Option<&'static str> {
    let line = text.lines().map(<[u8]>::trim_ascii).find(|line| !line.is_empty() && !line.starts_with(b"#"))?;
    let after_name =
        |name: &[u8]| name.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || b"_-./".contains(&byte)).count();
    let (name, rest) = line.split_at(after_name(line));
    Some(match (text, name, rest) {
        ([0x1F, 0x8B, ..], ..) => "this is gzip: give the file a name that ends in .gz, or pipe it through `gzip -d`",
        ([0x28, 0xB5, 0x2F, 0xFD, ..], ..) => {
            "this is zstd: give the file a name that ends in .zst, or pipe it through `zstd -d`"
        }
        ([0, 1..0x80, ..] | [1..0x80, 0, ..], ..) => {
            "this looks like UTF-16 without a byte order mark: save it as UTF-8"
        }
        ([0x80..0xC2, ..] | [0xD9, 0xD9, 0xF7, ..], ..) => "this looks like CBOR: try --from cbor",
        (_, [], [b'<', ..]) => "this looks like XML: try --from xml",
        (_, b"---" | b"-", _) | (_, [_, ..], [b':'] | [b':', b' ', ..]) | (_, [], [b'%', b'Y', ..]) => {
            "this looks like YAML: try --from yaml"
        }
        (_, [_, ..], _) if rest.trim_ascii_start().starts_with(b"=") => "this looks like TOML: try --from toml",
        (_, [], [b'[', b'a'..=b'z' | b'A'..=b'Z', .., b']'] | [b'[', b'[', b'a'..=b'z', .., b']'])
            if text.contains(&b'=') =>
        {
            "this looks like TOML: try --from toml"
        }
        (_, [b'a'..=b'z' | b'A'..=b'Z', ..], _) => "to read each line of text as a string, use -R",
        _ => return None,
    })
}
