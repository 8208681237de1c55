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
const DATE_NAMES: &[&str] =
    &["date", "fecha", "datetime", "timestamp", "createdat", "fechayhora", "marcatemporal", "time"];
const SENDER_NAMES: &[&str] =
    &["sender", "from", "author", "user", "username", "name", "remitente", "autor", "usuario", "nombre", "de"];
const OTHER_NAMES: [&[&str]; 3] = [&["id"], DATE_NAMES, SENDER_NAMES];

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

    /// Whether every cell is short and no number, as the names of columns mostly are.
    fn is_labels(&self) -> bool {
        self.cells.iter().all(|cell| cell.split_whitespace().count() <= 3 && !is_figure(cell))
    }

    fn known_names(&self) -> usize {
        OTHER_NAMES.iter().filter(|names| !self.named(names).is_empty()).count()
    }

    fn named(&self, names: &[&str]) -> Vec<usize> {
        (0..self.cells.len()).filter(|&column| names.contains(&&*simplified(&self.cells[column]))).collect()
    }
}

fn is_figure(cell: &str) -> bool {
    cell.trim_start().starts_with(|first: char| first.is_ascii_digit())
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
    let first_wide = first_wide_row(sample);
    let is_header = |&index: &usize| {
        let (row, below) = (&sample[index], &sample[index + 1..]);
        let is_unique = |&column: &usize| {
            below.iter().all(|other| other.cell(column) != row.cell(column) || other.cells == row.cells)
        };
        row.named(&names).iter().any(is_unique) && (index <= first_wide || row.is_labels() || row.known_names() > 0)
    };
    // A title can hold such a name too, but the header holds more of them, or more cells.
    let likeness = |&index: &usize| (sample[index].known_names(), sample[index].filled(), std::cmp::Reverse(index));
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
    let below = &rows[first + 1..rows.len().min(first + SAMPLE_ROWS)];
    let heads_figures = |column| {
        top.cell(column).starts_with(char::is_alphabetic) && below.iter().all(|row| is_figure(row.cell(column)))
    };
    let looks_like_header =
        top.is_labels() || top.known_names() > 0 || below.len() > 1 && (0..top.cells.len()).any(heads_figures);
    let has_header = named.is_some() || !below.is_empty() && looks_like_header;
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
    let [id, date, sender] = OTHER_NAMES.map(find);
    let mut entries = Entries::default();
    for row in rows {
        // Files joined end to end repeat their header.
        if header.cells.len() > 1 && row.cells == header.cells {
            entries.skip(Skipped::Heading, 1);
            continue;
        }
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
    let wordiness = |column: usize| {
        let is_word = |word: &&str| word.contains(char::is_alphabetic) && !word.contains("://");
        sample(column).flat_map(str::split_whitespace).filter(is_word).count() as f32
            / sample(column).count().max(1) as f32
    };
    let used: Vec<usize> = (0..width).filter(|&column| sample(column).next().is_some()).collect();
    let others = header.named(&OTHER_NAMES.concat());
    let wordy: Vec<(usize, f32)> =
        used.iter().filter(|column| !others.contains(column)).map(|&column| (column, wordiness(column))).collect();
    let most = wordy.iter().map(|&(_, words)| words).fold(0.0, f32::max);
    // A column named "post" may hold only numbers or links, with the words beside it.
    let named = Vec::from_iter(
        header
            .named(TEXT_NAMES)
            .into_iter()
            .filter(|&column| wordiness(column) > 0.0 || most < 3.0 || !used.contains(&column)),
    );
    let candidates = match &options.column {
        Some(asked) => match (header.named(&[&simplified(asked)]), asked.parse::<usize>()) {
            (named, Ok(number)) if named.is_empty() && (1..=width).contains(&number) => vec![number - 1],
            (named, _) => named,
        },
        None if used.is_empty() => return Err(ImportError::Empty),
        None if named.is_empty() => {
            wordy.iter().filter(|&&(_, words)| 2.0 * words >= most).map(|&(column, _)| column).collect()
        }
        None => named,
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

pub fn names_text(name: &str, options: &Options) -> bool {
    let name = simplified(name);
    options.column.as_deref().map_or(TEXT_NAMES.contains(&&*name), |asked| simplified(asked) == name)
}
