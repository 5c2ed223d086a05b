//! Telling keys that name fields from keys that are data.

/// How much a key looks like data. Folding one class of an object's keys folds those before it too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum KeyClass {
    /// An id, a date or an address. These are always folded.
    #[default]
    Data,
    /// Any other key with a digit, such as `404`, `sensor-7` or `address2`.
    Numbered,
    Word,
}

const LONGEST_NAME: usize = 128;

impl KeyClass {
    pub fn of(key: &str) -> KeyClass {
        let digits = key.bytes().filter(u8::is_ascii_digit).count();
        let is_mail = || key.split_once('@').is_some_and(|(name, host)| !name.is_empty() && host.contains('.'));
        // A number, a date, a time, an IP address or a telephone number.
        let is_numeric = || key.bytes().all(|byte| byte.is_ascii_digit() || b"-+/.: TZ".contains(&byte));
        // A hash or a UUID.
        let is_hexadecimal = || key.len() >= 16 && key.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
        match digits {
            _ if key.len() > LONGEST_NAME || is_mail() => KeyClass::Data,
            0 => KeyClass::Word,
            5.. if is_numeric() => KeyClass::Data,
            _ if is_hexadecimal() || key.parse::<std::net::IpAddr>().is_ok() => KeyClass::Data,
            _ => KeyClass::Numbered,
        }
    }
}
