//! CSV and TSV, with whichever separator the file turns out to use.

use super::table::{self, Row, SAMPLE_ROWS};
use super::{Entries, ImportError, Options};
use crate::batch::MAX_COLUMNS;

/// In no text, so it reads a file as one column.
const NO_SEPARATOR: u8 = 0;

/// Whether a text that has no telling name is a table: one with several columns, of which one is named as messages.
pub fn opens(text: &str) -> bool {
    let options = Options::default();
    let sample: Vec<Row> = rows(text, separator(text, &options), true).take(SAMPLE_ROWS).collect();
    let header = table::named_header(&sample, &options).map(|index| &sample[index..]);
    matches!(header, Some([header, next, ..]) if header.filled() > 1 && header.cells.len() == next.cells.len())
}

pub fn read(text: &str, options: &Options) -> Result<Entries, ImportError> {
    let separator = separator(text, options);
    // Tab-separated text and bare lines often have no quoting, and then a quotation mark is just text.
    let stray = stray_quote(text, separator);
    if let Some(line) = stray.filter(|_| ![b'\t', NO_SEPARATOR].contains(&separator)) {
        return Err(ImportError::OpenQuote { line });
    }
    let mut rows: Vec<Row> = rows(text, separator, stray.is_none()).collect();
    if rows.iter().any(|row| row.cells.len() > MAX_COLUMNS) {
        return Err(ImportError::TooWide);
    }
    rows.iter_mut().flat_map(|row| &mut row.cells).for_each(|cell| *cell = cell.trim().into());
    table::read(&rows, options)
}

/// The line of a quoted cell that does not end at its closing mark. The csv crate would run it into the next rows.
fn stray_quote(text: &str, separator: u8) -> Option<usize> {
    let bytes = text.as_bytes();
    let is_border = |byte: Option<&u8>| byte.is_none_or(|byte| [separator, b'\n', b'\r'].contains(byte));
    let mut quotes = text.match_indices('"').map(|(at, _)| at).peekable();
    while let Some(opening) = quotes.find(|&at| is_border(bytes[..at].last())) {
        let closing = loop {
            let next = quotes.next();
            if quotes.next_if(|&after| Some(after - 1) == next).is_none() {
                break next;
            }
        };
        if !closing.is_some_and(|at| is_border(bytes[at + 1..].iter().find(|&&byte| byte != b' '))) {
            return Some(1 + text[..opening].matches('\n').count());
        }
    }
    None
}

fn rows(text: &str, separator: u8, quoting: bool) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .quoting(quoting)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    // Reading a string with no fixed width cannot fail.
    let records = reader.into_records().flatten();
    // A record's position is before any line breaks that precede it.
    let line = |position: &csv::Position| {
        let breaks = text.as_bytes()[position.byte() as usize..].iter().take_while(|byte| b"\r\n".contains(byte));
        position.line() as usize + breaks.filter(|&&byte| byte == b'\n').count()
    };
    let row = move |record: csv::StringRecord| Row {
        number: record.position().map_or(0, line),
        cells: record.iter().map(String::from).collect(),
    };
    // Excel may open a file with a line that names the separator.
    records.map(row).filter(|row| row.filled() > 0 && !(row.number == 1 && row.cells[0].starts_with("sep=")))
}

/// The separator that reveals a header, or else the one that cuts nearly all rows into equally many cells.
fn separator(text: &str, options: &Options) -> u8 {
    let merit = |&separator: &u8| {
        let sample: Vec<Row> = rows(text, separator, true).take(SAMPLE_ROWS).collect();
        let header = table::named_header(&sample, options).map(|index| sample[index].cells.len());
        let agreeing = |width: usize| sample.iter().filter(|row| row.cells.len() == width).count();
        let most = sample.iter().map(|row| row.cells.len()).filter(|&width| width > 1).map(agreeing).max().unwrap_or(0);
        // Prose has a space after its commas, and a table seldom has.
        let is_prose = sample.iter().flat_map(|row| &row.cells[1..]).all(|cell| cell.starts_with(' '));
        let is_table =
            header.map_or(most + 3 >= sample.len() * 9 / 10 && 2 * most > sample.len() && !is_prose, |width| width > 1);
        (is_table, header.is_some(), if is_table { most } else { 0 })
    };
    // Of equals, the last wins.
    [b'|', b',', b';', b'\t', NO_SEPARATOR].into_iter().max_by_key(merit).unwrap_or(NO_SEPARATOR)
}
