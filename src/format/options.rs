//! The options that belong to particular formats, for reading and writing alike.

use encoding_rs::Encoding;

use super::proto::MessageType;

#[derive(Clone, Debug, PartialEq)]
pub struct FormatOptions {
    /// The encoding of text without a byte order mark, if it is not UTF-8.
    pub character_encoding: Option<&'static Encoding>,
    pub delimiter: Option<u8>,
    pub reads_header: bool,
    pub skipped_lines: usize,
    pub infers_types: bool,
    /// The columns whose cells are never numbers, booleans or null.
    pub text_columns: Vec<String>,
    pub has_decimal_comma: bool,
    /// The columns to write. If there are none, all are written.
    pub columns: Vec<String>,
    pub writes_header: bool,
    pub guards_formulas: bool,
    /// The width of the terminal that a table goes to.
    pub width: Option<usize>,
    /// Whether XML has the shape of `--xml names`.
    pub has_xml_names: bool,
    pub message_type: Option<&'static MessageType>,
    /// Whether each message of Protobuf follows its length.
    pub is_delimited: bool,
}

impl FormatOptions {
    pub const USUAL: &FormatOptions = &FormatOptions {
        character_encoding: None,
        delimiter: None,
        reads_header: true,
        skipped_lines: 0,
        infers_types: true,
        text_columns: Vec::new(),
        has_decimal_comma: false,
        columns: Vec::new(),
        writes_header: true,
        guards_formulas: true,
        width: None,
        has_xml_names: false,
        message_type: None,
        is_delimited: false,
    };
}
