//! Writes results as they come, in one of several formats.

mod csv;
mod pan;
mod table;

use std::io::{self, Write};

pub use table::harmless;

use crate::import::Message;
use crate::{Analyser, Reading};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// For reading
    Table,
    /// One JSON object a message
    Jsonl,
    /// One row a message, for spreadsheets
    Csv,
    /// The PAN task's JSON list
    Pan,
}

pub struct Exporter<W> {
    output: W,
    format: Format,
    written: usize,
}

impl<W: Write> Exporter<W> {
    pub fn begin(mut output: W, format: Format) -> io::Result<Self> {
        match format {
            Format::Csv => csv::header(&mut output)?,
            Format::Pan => write!(output, "[")?,
            Format::Table | Format::Jsonl => {}
        }
        Ok(Self { output, format, written: 0 })
    }

    pub fn write(&mut self, analyser: &Analyser, message: &Message, reading: Reading) -> io::Result<()> {
        let present = |reading| analyser.present(&message.id, &message.text, reading);
        let output = &mut self.output;
        self.written += 1;
        match self.format {
            Format::Table => table::entry(output, &present(reading)),
            Format::Jsonl => writeln!(output, "{}", serde_json::to_string(&present(reading))?),
            Format::Csv => csv::row(output, &present(reading)),
            Format::Pan => {
                write!(output, "{}\n{}", if self.written > 1 { "," } else { "" }, pan::record(&message.id, &reading))
            }
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        if self.format == Format::Pan {
            writeln!(self.output, "\n]")?;
        }
        self.output.flush()
    }
}
