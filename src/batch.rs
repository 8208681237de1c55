//! What passes between the file readers and their callers: options in, and messages or an error out.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::text::MAX_CHARACTERS;

/// Of a file, and of what is read from inside a zip.
pub const MAX_FILE_BYTES: usize = 512_000_000;
pub const MAX_COLUMNS: usize = 1000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub id: String,
    pub text: String,
    /// `YYYY-MM-DD`
    pub date: Option<String>,
    pub sender: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "cli", group(skip))]
pub struct Options {
    /// The column or field that holds the messages, by name or by number from 1
    #[cfg_attr(feature = "cli", arg(long))]
    pub column: Option<String>,
    /// Read each line of plain text as a message
    #[cfg_attr(feature = "cli", arg(long))]
    pub lines: bool,
    /// How to read a date such as 01/02/2024, where the file does not show it
    #[cfg_attr(feature = "cli", arg(long))]
    pub dates: Option<DateOrder>,
    /// Keep senders' names and numbers, which are left out otherwise
    #[cfg_attr(feature = "cli", arg(long))]
    pub senders: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Imported {
    pub messages: Vec<Message>,
    pub skipped: BTreeMap<Skipped, usize>,
}

/// Why something in a file is not in the results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Skipped {
    NoText,
    Attachment,
    Notice,
    Heading,
    OtherSheet,
    UnreadableDate,
    AmbiguousDate,
}

impl Skipped {
    pub fn describe(self) -> &'static str {
        match self {
            Self::NoText => "entries skipped for having no text",
            Self::Attachment => "attachments and deleted messages skipped",
            Self::Notice => "service notices skipped",
            Self::Heading => "rows skipped as a title or header",
            Self::OtherSheet => "other sheets not read",
            Self::UnreadableDate => "dates left out as unreadable",
            Self::AmbiguousDate => "dates left out, as day or month could come first (use --dates)",
        }
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
pub enum ImportError {
    #[error("it is over the limit of {} MB, packed or unpacked", MAX_FILE_BYTES / 1_000_000)]
    TooLarge,
    #[error("it is not a text file, or it is damaged or mixes encodings (see line {line})")]
    NotText { line: usize },
    #[error("Plotline reads chat exports, CSV, TSV, xlsx, JSON and plain text, and this is none of them")]
    WrongKind,
    #[error("the zip or workbook is damaged: {0}")]
    Damaged(String),
    #[error("it has {0} text files, and which is the chat is not clear: unpack it and choose one")]
    SeveralChats(usize),
    #[error("it is not valid JSON ({reason}): if it is a chat export, export it again")]
    Json { line: usize, reason: String },
    #[error("the quotation marks of a cell at line {line} do not match")]
    OpenQuote { line: usize },
    #[error("row {row} has more cells than the header: put quotation marks around a cell that holds the separator")]
    ExtraCells { row: usize },
    #[error("it has more than {MAX_COLUMNS} columns")]
    TooWide,
    #[error("say which column holds the messages, with --column: {}", .0.join(", "))]
    ChooseColumn(Vec<String>),
    #[error("message {id:?} has {characters} characters, and the limit is {MAX_CHARACTERS}")]
    TooLong { id: String, characters: usize },
    #[error("it has no message with any text")]
    Empty,
}
