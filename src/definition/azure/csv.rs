//! Azure's `csv` format: cells are placed in records by `columns`.

use super::envelope;
use crate::definition::{Finding, Node, bytes};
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

pub struct Csv {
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
        let usual = || super::place(&format!(".{}", Value::from(name.as_str()))).map_err(|cause| node.invalid(cause));
        Ok(Column {
            place: node.get("path").map_or_else(usual, |path| envelope::place(&path))?,
            parse: node.get("type").map_or(Ok(TYPES[0].1), |kind| envelope::choice(&kind, "column type", &TYPES))?,
            name,
        })
    }
}

impl Csv {
    pub fn read(node: &Node) -> Result<Csv, Finding> {
        Ok(Csv {
            has_header: node
                .get("header")
                .map_or(Ok(false), |flag| flag.expect(Kind::Bool).map(|it| it.value.is_truthy()))?,
            columns: node.require("columns")?.list()?.iter().map(Column::read).collect::<Result<_, _>>()?,
        })
    }

    /// An array of records. A header that has every column's name says where they are.
    pub fn decode(&self, payload: &[u8]) -> Result<Value> {
        let text = str::from_utf8(payload).map_err(|_| Error::new("the CSV payload is not valid UTF-8"))?;
        let mut rows = rows(text.trim_start_matches('\u{feff}'))?.into_iter().zip(1..);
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

/// RFC 4180, without blank lines.
fn rows(text: &str) -> Result<Vec<Vec<String>>> {
    let (mut rows, mut row, mut cell) = (Vec::new(), Vec::new(), None::<String>);
    let (mut characters, mut is_quoted) = (text.chars().chain(['\n']).peekable(), false);
    while let Some(character) = characters.next() {
        match character {
            '"' if is_quoted && characters.next_if_eq(&'"').is_none() => is_quoted = false,
            _ if is_quoted => cell.get_or_insert_default().push(character),
            '"' if cell.is_none() => (cell, is_quoted) = (Some(String::new()), true),
            ',' => row.push(cell.take().unwrap_or_default()),
            '\r' | '\n' if row.is_empty() && cell.is_none() => {}
            '\r' | '\n' => {
                row.push(cell.take().unwrap_or_default());
                rows.push(std::mem::take(&mut row));
            }
            _ => cell.get_or_insert_default().push(character),
        }
    }
    if is_quoted { Err(Error::new("a quote in the CSV payload is never closed")) } else { Ok(rows) }
}
