//! The options that belong to particular formats.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};
use clap::{Args, ValueHint};
use encoding_rs::Encoding;

use crate::format::protobuf::{self, MessageType};
use crate::format::{self, Format, FormatOptions};
use crate::stream::{Input, InputFormat};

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
    /// What `--slurpfile` needs.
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

    /// Refuses an option that no format of the run has. `other_files` are read by their extensions.
    pub fn resolve(
        &self,
        from: InputFormat,
        inputs: &[Input],
        other_files: &[PathBuf],
        to: &'static dyn Format,
    ) -> Result<&'static FormatOptions> {
        let reads = |is_meant: &dyn Fn(&'static dyn Format) -> bool| {
            other_files.iter().any(|path| is_meant(format::of_file(path)))
                || match from {
                    InputFormat::Extension => inputs.iter().any(|input| is_meant(input.format())),
                    InputFormat::Format(format) => is_meant(format),
                    InputFormat::Rejects => true,
                }
        };
        let is_csv = |format| format == format::CSV || format == format::TSV;
        let (reads_csv, writes_rows) = (reads(&is_csv), is_csv(to) || to == format::TABLE);
        let uses = |meant: &'static dyn Format| to == meant || reads(&|format| format == meant);
        let csv_input = "CSV or TSV input, which --from csv names where no extension does";
        let protobuf = "--from protobuf or --to protobuf";
        let purposes = [
            ("--encoding", self.character_encoding.is_some() && !reads(&|format| !format.is_binary()), "text input"),
            ("--delimiter", self.delimiter.is_some() && !reads_csv && to != format::CSV, "CSV, as input or output"),
            ("--no-header", self.no_header && !reads_csv && !writes_rows, "CSV, TSV or a table"),
            ("--skip-lines", self.skip_lines.is_some() && !reads_csv, csv_input),
            ("--text", !self.text.is_empty() && !reads_csv, csv_input),
            ("--no-infer", self.no_infer && !reads_csv, csv_input),
            ("--decimal-comma", self.decimal_comma && !reads_csv, csv_input),
            ("--columns", !self.columns.is_empty() && !writes_rows, "--to csv, tsv or table"),
            ("--no-formula-guard", self.no_formula_guard && !is_csv(to) && !reads_csv, "--to csv or tsv"),
            ("--xml", self.xml.is_some() && !uses(format::XML), "XML, as input or output"),
            ("--message", self.message.is_some() && !uses(format::PROTOBUF), protobuf),
            ("--delimited", self.delimited && !uses(format::PROTOBUF), protobuf),
        ];
        if let Some((option, _, purpose)) = purposes.iter().find(|(_, is_misplaced, _)| *is_misplaced) {
            bail!("{option} goes with {purpose}");
        }
        let is_named = to == format::PROTOBUF || from == InputFormat::Format(format::PROTOBUF);
        ensure!(!is_named || !self.proto.is_empty(), "Protobuf needs its schema: give --proto FILE and --message NAME");
        let has_message_type = !self.proto.is_empty() && uses(format::PROTOBUF);
        let terminal = (to == format::TABLE).then(|| terminal_size::terminal_size_of(std::io::stdout())).flatten();
        Ok(lasting(FormatOptions {
            columns: self.columns.clone(),
            writes_header: !self.no_header || reads_csv,
            guards_formulas: !self.no_formula_guard,
            width: terminal.map(|(width, _)| width.0.into()),
            message_type: has_message_type.then(|| self.message_type()).transpose()?.map(lasting),
            ..self.for_reading().clone()
        }))
    }

    fn message_type(&self) -> Result<MessageType> {
        let schema = protobuf::Schema::compile(&self.proto, &self.proto_path).map_err(|cause| anyhow!(cause))?;
        schema.message_type(self.message.as_deref()).map_err(|cause| anyhow!(cause))
    }
}
