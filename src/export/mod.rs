//! Writes results as they come, in one of several formats, for the page and the CLI alike.

mod charts;
mod csv;
mod pan;
mod report;
mod table;

use std::io::{self, Write};

pub use charts::charts;
pub use table::harmless;

use crate::Reading;
use crate::batch::Message;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    /// For reading in a terminal
    Table,
    /// One JSON object a message
    Jsonl,
    /// One row a message, for spreadsheets
    Csv,
    /// The PAN task's JSON list
    Pan,
    /// A printable report in one file
    Html,
}

#[derive(Clone, Copy, Default)]
pub struct Style {
    /// Whether the table may use terminal colours.
    pub colour: bool,
    /// For the report's language, and the separators that a Spanish Excel expects.
    pub spanish: bool,
}

pub struct Exporter<W> {
    output: W,
    format: Format,
    style: Style,
    written: usize,
    /// A report opens with its summary, so it waits here until the end.
    report: report::Report,
}

impl<W: Write> Exporter<W> {
    pub fn begin(mut output: W, format: Format, style: Style) -> io::Result<Self> {
        match format {
            Format::Csv => csv::header(&mut output, style.spanish)?,
            Format::Pan => write!(output, "[")?,
            Format::Table | Format::Jsonl | Format::Html => {}
        }
        Ok(Self { output, format, style, written: 0, report: report::Report::default() })
    }

    pub fn write(&mut self, message: &Message, reading: &Reading) -> io::Result<()> {
        let (output, Style { colour, spanish }) = (&mut self.output, self.style);
        self.written += 1;
        match self.format {
            Format::Table => table::entry(output, &reading.present(message), colour),
            Format::Jsonl => writeln!(output, "{}", serde_json::to_string(&reading.present(message))?),
            Format::Csv => csv::row(output, &reading.present(message), spanish),
            Format::Pan => {
                write!(output, "{}\n{}", if self.written > 1 { "," } else { "" }, pan::record(&message.id, reading))
            }
            Format::Html => {
                self.report.add(message, reading, spanish);
                Ok(())
            }
        }
    }

    pub fn finish(mut self) -> io::Result<W> {
        match self.format {
            Format::Pan => writeln!(self.output, "\n]")?,
            Format::Html => self.report.write(&mut self.output, self.style.spanish)?,
            Format::Table | Format::Jsonl | Format::Csv => {}
        }
        self.output.flush().map(|()| self.output)
    }
}
