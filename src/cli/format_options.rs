//! The options that belong to particular formats.

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use clap::{Args, ValueHint};
use encoding_rs::Encoding;

use super::formats_in_use::{FormatsInUse, refuse_first_misplaced};
use crate::edit::csv::is_csv;
use crate::format::protobuf::{self, MessageType};
use crate::format::{self, Format, FormatOptions};
use crate::stream::InputFormat;

#[derive(Args, Default)]
#[command(next_help_heading = "Formats")]
pub struct FormatArguments {
    /// The encoding of text that has no byte order mark, such as windows-1252 [default: utf-8]
    #[arg(long = "encoding", value_name = "LABEL", value_parser = encoding)]
    pub character_encoding: Option<&'static Encoding>,
    /// The separator of CSV: one character, or `tab` [default: the one in the header; a comma in output]
    #[arg(long, value_name = "CHARACTER", value_parser = delimiter)]
    pub delimiter: Option<u8>,
    /// CSV has no header, so rows are arrays; with other input, write no header
    #[arg(long)]
    pub no_header: bool,
    /// Pass over this many lines at the start of each CSV file
    #[arg(long, value_name = "N")]
    pub skip_lines: Option<usize>,
    /// Read these columns of CSV as text, even where they look like numbers
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    pub text: Vec<String>,
    /// Read every cell of CSV as text
    #[arg(long)]
    pub no_infer: bool,
    /// Read 1,5 in CSV as a number
    #[arg(long, conflicts_with = "no_infer")]
    pub decimal_comma: bool,
    /// Write these columns of CSV or of a table [default: those of all results]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    pub columns: Vec<String>,
    /// Write text that a spreadsheet would run as it is, without a leading '
    #[arg(long)]
    pub no_formula_guard: bool,
    /// The shape of XML: {t, a, c} for each element, or its name as a key [default: tree]
    #[arg(long, value_name = "SHAPE", value_parser = ["tree", "names"])]
    pub xml: Option<String>,
    /// A .proto file that defines the messages of Protobuf; may be repeated
    #[arg(long, value_name = "FILE")]
    pub proto: Vec<PathBuf>,
    /// Look for the imports of .proto files in this folder first; may be repeated
    #[arg(long, value_name = "DIR", requires = "proto", value_hint = ValueHint::DirPath)]
    pub proto_path: Vec<PathBuf>,
    /// The type of the messages of Protobuf [default: the only one]
    #[arg(long, value_name = "NAME", requires = "proto")]
    pub message: Option<String>,
    /// Each message of Protobuf follows its length, as a varint
    #[arg(long)]
    pub delimited: bool,
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    let encoding = Encoding::for_label_no_replacement(label.as_bytes());
    encoding
        .or_else(|| Encoding::for_label_no_replacement(label.replace(['-', '_'], "").as_bytes()))
        .ok_or("expected the name of an encoding, such as windows-1252, latin1, shift_jis or utf-16le")
}

fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] if !b"\"\r\n\0".contains(&byte) && !byte.is_ascii_alphanumeric() => Ok(byte),
        _ => Err("expected one ASCII character that is no letter, digit, quote or line break, or `tab`"),
    }
}

/// Options last as long as the process, as the formats do, so that every thread can hold them without counting.
fn lasting<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

impl FormatArguments {
    /// The options that reading alone needs, unchecked, for files such as that of `--slurpfile`.
    pub fn for_reading(&self) -> &'static FormatOptions {
        lasting(FormatOptions {
            character_encoding: self.character_encoding,
            delimiter: self.delimiter,
            reads_header: !self.no_header,
            skipped_lines: self.skip_lines.unwrap_or(0),
            infers_types: !self.no_infer,
            text_columns: self.text.clone(),
            has_decimal_comma: self.decimal_comma,
            has_xml_names: self.xml.as_deref() == Some("names"),
            is_delimited: self.delimited,
            ..FormatOptions::USUAL.clone()
        })
    }

    /// Refuses an option that no format of the run has.
    pub fn resolve(&self, formats: &FormatsInUse) -> Result<&'static FormatOptions> {
        let (to, has_protobuf) = (formats.to, formats.includes(format::PROTOBUF));
        let (reads_csv, writes_rows) = (formats.read().any(is_csv), is_csv(to) || to == format::TABLE);
        let writes_csv = formats.writes(format::CSV) || formats.writes(format::TSV);
        let csv_input = "CSV or TSV input, which --from csv names where no extension does";
        let protobuf = "--from protobuf or --to protobuf";
        refuse_first_misplaced(&[
            ("--encoding", self.character_encoding.is_some() && formats.read().all(Format::is_binary), "text input"),
            ("--delimiter", self.delimiter.is_some() && !reads_csv && to != format::CSV, "CSV, as input or output"),
            ("--no-header", self.no_header && !reads_csv && !writes_rows, "CSV, TSV or a table"),
            ("--skip-lines", self.skip_lines.is_some() && !reads_csv, csv_input),
            ("--text", !self.text.is_empty() && !reads_csv, csv_input),
            ("--no-infer", self.no_infer && !reads_csv, csv_input),
            ("--decimal-comma", self.decimal_comma && !reads_csv, csv_input),
            ("--columns", !self.columns.is_empty() && !writes_rows, "--to csv, tsv or table"),
            ("--no-formula-guard", self.no_formula_guard && !writes_csv, "--to csv or tsv"),
            ("--xml", self.xml.is_some() && !formats.includes(format::XML), "XML, as input or output"),
            ("--proto", !self.proto.is_empty() && !has_protobuf, protobuf),
            ("--message", self.message.is_some() && !has_protobuf, protobuf),
            ("--delimited", self.delimited && !has_protobuf, protobuf),
        ])?;
        let is_named = to == format::PROTOBUF || formats.from == InputFormat::Format(format::PROTOBUF);
        ensure!(!is_named || !self.proto.is_empty(), "Protobuf needs its schema: give --proto FILE and --message NAME");
        let terminal = (to == format::TABLE).then(|| terminal_size::terminal_size_of(std::io::stdout())).flatten();
        Ok(lasting(FormatOptions {
            columns: self.columns.clone(),
            writes_header: !self.no_header || reads_csv,
            guards_formulas: !self.no_formula_guard,
            width: terminal.map(|(width, _)| width.0.into()),
            message_type: (!self.proto.is_empty()).then(|| self.message_type()).transpose()?.map(lasting),
            ..self.for_reading().clone()
        }))
    }

    fn message_type(&self) -> Result<MessageType> {
        let schema = protobuf::Schema::compile(&self.proto, &self.proto_path).map_err(|cause| anyhow!(cause))?;
        schema.message_type(self.message.as_deref()).map_err(|cause| anyhow!(cause))
    }
}
