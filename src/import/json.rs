//! JSON and JSON Lines: a Telegram export, or records such as PAN's.

use serde_json::Value;

use super::table::{self, Row};
use super::{Entries, ImportError, Options, telegram};
use crate::batch::MAX_COLUMNS;

/// A message may well start with `[BREAKING]`, but not with `{"`, `[{` or `["`.
pub fn opens(text: &str) -> bool {
    let opening: String = text.chars().filter(|character| !character.is_whitespace()).take(2).collect();
    matches!(&*opening, "{\"" | "[{" | "[\"" | "[]")
}

pub fn read(text: &str, options: &Options) -> Result<Entries, ImportError> {
    if let Some(entries) = telegram::read(text) {
        return Ok(entries);
    }
    let mut header = Row { number: 0, cells: Vec::new() };
    let mut rows = Vec::new();
    let values = serde_json::Deserializer::from_str(text).into_iter();
    let mut values = values
        .map(|value| value.map_err(|error| ImportError::Json { line: error.line(), reason: error.to_string() }))
        .peekable();
    while let Some(value) = values.next() {
        let is_alone = rows.is_empty() && values.peek().is_none();
        for record in records(value?, is_alone, options) {
            rows.push(Row { number: rows.len() + 1, cells: cells(record, &mut header.cells)? });
        }
    }
    table::read_under(&header, &rows, options)
}

/// A list, a lone record, or an object that only wraps a list of records, as in `{"data": […]}`.
fn records(value: Value, is_alone: bool, options: &Options) -> Vec<Value> {
    let is_records = |value: &Value| value.as_array().is_some_and(|list| list.first().is_some_and(Value::is_object));
    let holds_text = |(name, value): (&String, &Value)| value.is_string() && table::names_text(name, options);
    match value {
        Value::Array(list) => list,
        Value::Object(fields)
            if is_alone
                && fields.values().filter(|value| is_records(value)).count() == 1
                && !fields.iter().any(holds_text) =>
        {
            fields.into_values().filter(is_records).flat_map(|list| records(list, false, options)).collect()
        }
        record => vec![record],
    }
}

/// Puts each string or number of a record in its field's column, adding new fields to `names`.
fn cells(record: Value, names: &mut Vec<String>) -> Result<Vec<String>, ImportError> {
    let fields = match record {
        Value::Object(fields) => fields,
        other => [("text".into(), other)].into_iter().collect(),
    };
    let mut cells = Vec::new();
    for (name, value) in fields {
        let text = match value {
            Value::String(text) => text,
            Value::Number(number) => number.to_string(),
            _ => continue,
        };
        let column = names.iter().position(|known| known.eq_ignore_ascii_case(&name)).unwrap_or(names.len());
        if column >= MAX_COLUMNS {
            return Err(ImportError::TooWide);
        } else if column == names.len() {
            names.push(name);
        }
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = text;
    }
    Ok(cells)
}
