//! Finds the header and the message column of any table: delimited text, a sheet, or JSON records.

use unicode_normalization::UnicodeNormalization;

use super::{Entries, ImportError, Options, Skipped};

const TEXT_NAMES: &[&str] = &[
    "text",
    "texto",
    "message",
    "mensaje",
    "messages",
    "mensajes",
    "content",
    "contenido",
    "body",
    "tweet",
    "post",
    "comment",
    "comentario",
    "fulltext",
    "messagetext",
    "textodelmensaje",
];
const DATE_NAMES: &[&str] = &["date", "fecha", "datetime", "timestamp", "createdat", "fechayhora", "time"];
const SENDER_NAMES: &[&str] = &["sender", "from", "author", "user", "username", "remitente", "autor", "usuario", "de"];

/// A header is looked for this far down, and columns are judged on this many rows.
pub const SAMPLE_ROWS: usize = 50;

pub struct Row {
    /// As the user's program shows it.
    pub number: usize,
    pub cells: Vec<String>,
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.trim().is_empty()).count()
    }

    fn named(&self, names: &[&str]) -> Vec<usize> {
        (0..self.cells.len()).filter(|&column| names.contains(&&*simplified(&self.cells[column]))).collect()
    }
}

/// Without case, accents, spaces or signs.
fn simplified(name: &str) -> String {
    name.nfd().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).take(64).collect()
}

/// The row that names the message column. A name that repeats down its column is a value.
pub fn named_header(rows: &[Row], options: &Options) -> Option<usize> {
    let sample = &rows[..rows.len().min(SAMPLE_ROWS)];
    let asked = options.column.as_deref().filter(|column| column.parse::<usize>().is_err()).map(simplified);
    let names = asked.as_deref().map_or(TEXT_NAMES.to_vec(), |name| vec![name]);
    let is_header = |index: &usize| {
        let is_unique =
            |&column: &usize| sample[index + 1..].iter().all(|row| row.cell(column) != sample[*index].cell(column));
        sample[*index].named(&names).iter().any(is_unique)
    };
    let first_wide = first_wide_row(sample);
    // A title can hold such a name too, but the header holds more of them, or more cells.
    let likeness = |&index: &usize| {
        let known = [TEXT_NAMES, DATE_NAMES, SENDER_NAMES, &["id"]]
            .iter()
            .filter(|names| !sample[index].named(names).is_empty());
        (known.count(), sample[index].filled(), std::cmp::Reverse(index))
    };
    // Above the wide rows there may be the header of one column whose messages hold commas. A plural there is a title.
    (first_wide..sample.len()).take(5).filter(is_header).max_by_key(likeness).or_else(|| {
        (0..first_wide).filter(is_header).rfind(|&index| sample[index].named(&["messages", "mensajes"]).is_empty())
    })
}

/// Titles have fewer cells than the rows below them.
fn first_wide_row(sample: &[Row]) -> usize {
    let mut widths: Vec<usize> = sample.iter().map(Row::filled).collect();
    widths.sort_unstable();
    sample.iter().position(|row| 2 * row.filled() > widths[widths.len() * 3 / 4]).unwrap_or(0)
}

/// Takes rows that each have something in them.
pub fn read(rows: &[Row], options: &Options) -> Result<Entries, ImportError> {
    let named = named_header(rows, options);
    let first = named.unwrap_or_else(|| first_wide_row(&rows[..rows.len().min(SAMPLE_ROWS)]));
    let top = rows.get(first).ok_or(ImportError::Empty)?;
    let is_label =
        |cell: &String| cell.split_whitespace().count() <= 3 && !cell.starts_with(|c: char| c.is_ascii_digit());
    let has_header = named.is_some() || rows.len() > first + 1 && top.cells.iter().all(is_label);
    let start = first + usize::from(has_header);
    let no_header = Row { number: 0, cells: Vec::new() };
    let mut entries = read_under(if has_header { top } else { &no_header }, &rows[start..], options)?;
    entries.skip(Skipped::Heading, if named.is_some() { first } else { start });
    Ok(entries)
}

pub fn read_under(header: &Row, rows: &[Row], options: &Options) -> Result<Entries, ImportError> {
    let text = text_column(header, rows, options)?;
    let find =
        |names: &[&str]| names.iter().find_map(|name| header.named(&[name]).into_iter().find(|&column| column != text));
    let (id, date, sender) = (find(&["id"]), find(DATE_NAMES), find(SENDER_NAMES));
    let mut entries = Entries::default();
    for row in rows {
        if !header.cells.is_empty() && row.cells.iter().skip(header.cells.len()).any(|cell| !cell.trim().is_empty()) {
            return Err(ImportError::ExtraCells { row: row.number });
        }
        let cell = |column: Option<usize>| column.map_or("", |column| row.cell(column));
        entries.add(Some(cell(id).into()), row.cell(text), cell(date), cell(sender));
    }
    Ok(entries)
}

fn text_column(header: &Row, rows: &[Row], options: &Options) -> Result<usize, ImportError> {
    let width = rows.iter().chain([header]).map(|row| row.cells.len()).max().unwrap_or(0);
    let sample = |column: usize| {
        rows.iter().map(move |row| row.cell(column)).filter(|cell| !cell.trim().is_empty()).take(SAMPLE_ROWS)
    };
    let is_prose = |&column: &usize| {
        let words = sample(column).flat_map(str::split_whitespace).filter(|word| word.contains(char::is_alphabetic));
        words.count() >= 3 * sample(column).count().max(1)
    };
    let used: Vec<usize> = (0..width).filter(|&column| sample(column).next().is_some()).collect();
    let candidates = match &options.column {
        Some(asked) => match (header.named(&[&simplified(asked)]), asked.parse::<usize>()) {
            (named, Ok(number)) if named.is_empty() && (1..=width).contains(&number) => vec![number - 1],
            (named, _) => named,
        },
        None if used.is_empty() => return Err(ImportError::Empty),
        None => [header.named(TEXT_NAMES), used.iter().copied().filter(is_prose).collect(), used.clone()]
            .into_iter()
            .find(|columns| !columns.is_empty())
            .unwrap_or_default(),
    };
    let name = |&column: &usize| match header.cell(column).trim() {
        name if !name.is_empty() && header.named(&[&simplified(name)]).len() == 1 => name.to_string(),
        _ => (column + 1).to_string(),
    };
    match candidates[..] {
        [column] => Ok(column),
        [] => Err(ImportError::ChooseColumn(used.iter().map(name).collect())),
        _ => Err(ImportError::ChooseColumn(candidates.iter().map(name).collect())),
    }
}

pub fn names_text(name: &str) -> bool {
    TEXT_NAMES.contains(&&*simplified(name))
}
