//! The characters that XML allows, in names and at all.

pub fn is_name(name: &str) -> bool {
    let is_letter = |character: char| {
        character.is_ascii_alphabetic()
            || matches!(character, '_' | ':' | '\u{C0}'..='\u{EFFFF}') && !character.is_whitespace()
    };
    name.starts_with(is_letter)
        && name.chars().all(|character| is_letter(character) || matches!(character, '0'..='9' | '-' | '.' | '\u{B7}'))
}

pub fn is_forbidden(character: char) -> bool {
    matches!(character, '\0'..='\u{8}' | '\u{B}' | '\u{C}' | '\u{E}'..='\u{1F}' | '\u{FFFE}' | '\u{FFFF}')
}

/// Where UTF-8 first holds a character that [`is_forbidden`].
pub fn find_forbidden(text: &[u8]) -> Option<usize> {
    let is_suspect = |byte: u8| (byte < 0x20) & (byte != b'\n') & (byte != b'\r') & (byte != b'\t') | (byte == 0xEF);
    let blocks =
        text.chunks(64).enumerate().filter(|(_, block)| block.iter().fold(false, |any, &byte| any | is_suspect(byte)));
    blocks.flat_map(|(number, block)| 64 * number..64 * number + block.len()).find(|&position| match text[position..] {
        [0xEF, 0xBF, 0xBE | 0xBF, ..] => true,
        [byte, ..] => is_forbidden(byte.into()),
        [] => false,
    })
}
