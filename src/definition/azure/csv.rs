//! Azure's `csv` format: cells are placed in records by `columns`.

use std::sync::LazyLock;

use super::settings;
use crate::definition::{Finding, Node, bytes};
use crate::format::{CSV, FormatOptions, Reading, decode_all_with};
use crate::stage::Place;
use crate::value::{Error, Kind, Object, Result, Value};

type Parse = fn(&str) -> Option<Value>;

const TYPES: [(&str, Parse); 5] = [
    ("string", |cell| Some(cell.into())),
    ("integer", |cell| cell.parse().ok().map(Value::Integer)),
    ("float", |cell| cell.parse().ok().filter(|float: &f64| float.is_finite()).map(Value::Float)),
    ("boolean", |cell| match cell.to_lowercase().as_str() {
        "true" | "t" | "1" => Some(true.into()),
        "false" | "f" | "0" => Some(false.into()),
        _ => None,
    }),
    ("bytes", |cell| Some(bytes::mark(cell.as_bytes()).into())),
];

pub struct CsvColumns {
    has_header: bool,
    columns: Vec<Column>,
}

struct Column {
    name: String,
    place: Place,
    parse: Parse,
}

impl Column {
    fn read(node: &Node) -> Result<Column, Finding> {
        let name = node.require("name")?.text()?;
        let usual = || settings::place_of_key(&name, node);
        Ok(Column {
            place: node.get("path").map_or_else(usual, |path| settings::place(&path))?,
            parse: node.get("type").map_or(Ok(TYPES[0].1), |kind| settings::choice(&kind, "column type", &TYPES))?,
            name,
        })
    }
}

impl CsvColumns {
    pub fn read(node: &Node) -> Result<CsvColumns, Finding> {
        Ok(CsvColumns {
            has_header: node
                .get("header")
                .map_or(Ok(false), |flag| flag.expect(Kind::Bool).map(|flag| flag.value.is_truthy()))?,
            columns: node.require("columns")?.list()?.iter().map(Column::read).collect::<Result<_, _>>()?,
        })
    }

    /// An array of records. A header that has every column's name says where they are.
    pub fn decode(&self, payload: Vec<u8>) -> Result<Value> {
        let mut rows = rows(payload)?.into_iter().zip(1..);
        let header = self.has_header.then(|| rows.next()).flatten().map(|(header, _)| header).unwrap_or_default();
        let named = self.columns.iter().map(|column| header.iter().position(|name| *name == column.name));
        let (positions, width) = Option::<Vec<_>>::from_iter(named)
            .map_or_else(|| (Vec::from_iter(0..self.columns.len()), self.columns.len()), |found| (found, header.len()));
        let record = |(cells, number): (Vec<String>, usize)| {
            if cells.len() != width {
                return Err(Error::new(format!(
                    "row {number} of the CSV payload has {} cells, not {width}",
                    cells.len()
                )));
            }
            let mut record = Object::default().into();
            for (Column { name, place, parse }, &position) in self.columns.iter().zip(&positions) {
                let misfit =
                    || Error::new(format!("`{name}` in row {number} of the CSV payload does not fit its type"));
                let cell = &cells[position];
                place.write(&mut record, parse(cell).or(cell.is_empty().then_some(Value::Null)).ok_or_else(misfit)?)?;
            }
            Ok(record)
        };
        rows.map(record).collect()
    }

    /// One record, or an array of them.
    pub fn encode(&self, value: &Value, output: &mut Vec<u8>) {
        if self.has_header {
            write_row(self.columns.iter().map(|column| column.name.clone()), output);
        }
        for record in value.clone().into_elements().unwrap_or_else(|one| vec![one]) {
            let cell = |column: &Column| {
                let cell = column.place.find(&record).filter(|cell| !cell.is_null())?;
                Some(cell.as_str().map_or_else(|| cell.to_string(), String::from))
            };
            write_row(self.columns.iter().map(|column| cell(column).unwrap_or_default()), output);
        }
    }
}

fn write_row(cells: impl Iterator<Item = String>, output: &mut Vec<u8>) {
    let quoted = |cell: String| match cell.contains([',', '"', '\r', '\n']) || cell.starts_with([' ', '\t']) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell,
    };
    output.extend((Vec::from_iter(cells.map(quoted)).join(",") + "\n").bytes());
}

fn rows(payload: Vec<u8>) -> Result<Vec<Vec<String>>> {
    static AS_TEXT: LazyLock<FormatOptions> = LazyLock::new(|| FormatOptions {
        delimiter: Some(b','),
        reads_header: false,
        infers_types: false,
        ..FormatOptions::USUAL.clone()
    });
    let payload = payload.strip_prefix("\u{feff}".as_bytes()).map(Vec::from).unwrap_or(payload);
    let (rows, _) = decode_all_with(CSV, &Reading { options: &AS_TEXT, ..Reading::default() }, payload)
        .map_err(|(line, cause)| Error::new(format!("line {line} of the CSV payload: {cause}")))?;
    let text = |cell: &Value| cell.as_str().unwrap_or_default().into_owned();
    Ok(rows.into_iter().map(|row| row.into_elements().unwrap_or_default().iter().map(text).collect()).collect())
}
