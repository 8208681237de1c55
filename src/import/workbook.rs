//! Excel workbooks. The first sheet that holds messages is read.

use std::io::Cursor;

use calamine::{DataRef, DataType, Reader, Xlsx, XlsxError};

use super::archive::damaged;
use super::table::{self, Row};
use super::{Entries, ImportError, Options, Skipped};
use crate::batch::MAX_COLUMNS;

pub fn read(bytes: &[u8], options: &Options) -> Result<Entries, ImportError> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = Vec::new();
    for name in workbook.sheet_names() {
        sheets.extend(Some(rows(&mut workbook, &name)?).filter(|rows| !rows.is_empty()));
    }
    let chosen = sheets.iter().find(|rows| table::named_header(rows, options).is_some()).or(sheets.first());
    let mut entries = table::read(chosen.ok_or(ImportError::Empty)?, options)?;
    entries.skip(Skipped::OtherSheet, sheets.len() - 1);
    Ok(entries)
}

/// Goes cell by cell: a sheet's stated size can be vast when it is nearly empty.
fn rows(workbook: &mut Xlsx<Cursor<&[u8]>>, sheet: &str) -> Result<Vec<Row>, ImportError> {
    let mut reader = match workbook.worksheet_cells_reader(sheet) {
        Err(XlsxError::NotAWorksheet(_)) => return Ok(Vec::new()),
        other => other.map_err(damaged)?,
    };
    let mut rows: Vec<Row> = Vec::new();
    while let Some(cell) = reader.next_cell().map_err(damaged)? {
        let text = match cell.get_value() {
            DataRef::DateTime(moment) => {
                let (year, month, day, ..) = moment.to_ymd_hms_milli();
                format!("{year}-{month}-{day}")
            }
            DataRef::DateTimeIso(moment) => moment.clone(),
            other => other.as_string().unwrap_or_default(),
        };
        let (number, column) = (cell.get_position().0 as usize + 1, cell.get_position().1 as usize);
        if text.trim().is_empty() {
            continue;
        } else if column >= MAX_COLUMNS {
            return Err(ImportError::TooWide);
        }
        let mut cells = rows.pop_if(|row| row.number == number).map(|row| row.cells).unwrap_or_default();
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = text.trim().into();
        rows.push(Row { number, cells });
    }
    // Cells cannot run into each other here, so a note beside the table is just a column with no name.
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    rows.iter_mut().take(table::SAMPLE_ROWS).for_each(|row| row.cells.resize(width, String::new()));
    Ok(rows)
}
