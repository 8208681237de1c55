//! Reads the messages in a file, for the page and the CLI alike. docs/files.md lists the formats.

mod archive;
mod dates;
mod delimited;
mod entries;
mod json;
mod table;
mod telegram;
mod whatsapp;
mod workbook;

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use entries::Entries;

pub use crate::batch::{DateOrder, ImportError, Imported, MAX_FILE_BYTES, Message, Options, Skipped};

/// Enough to tell one encoding from another.
const ENCODING_SAMPLE_BYTES: usize = 1 << 20;

/// `name` is the file's name, whose ending can say that it is a table.
pub fn read(name: &str, bytes: &[u8], options: &Options) -> Result<Imported, ImportError> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(ImportError::TooLarge);
    }
    let entries =
        if bytes.starts_with(b"PK\x03\x04") { archive::read(bytes, options) } else { read_text(name, bytes, options) };
    entries?.finish(options)
}

fn read_text(name: &str, bytes: &[u8], options: &Options) -> Result<Entries, ImportError> {
    let text = decode(bytes)?;
    let extension = name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).unwrap_or_default();
    match &*extension {
        "pdf" | "doc" | "xls" | "xlsx" | "zip" | "rtf" | "html" | "htm" => Err(ImportError::WrongKind),
        "csv" | "tsv" => delimited::read(&text, options),
        "json" | "jsonl" | "ndjson" => json::read(&text, options),
        _ if json::opens(&text) => json::read(&text, options),
        _ if whatsapp::opens(&text) => Ok(whatsapp::read(&text)),
        _ if options.column.is_some() || delimited::opens(&text) => delimited::read(&text, options),
        _ => Ok(plain(&text, options)),
    }
}

fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, ImportError> {
    let telling = &bytes[bytes.iter().position(|byte| !byte.is_ascii()).unwrap_or(0).saturating_sub(16)..];
    let sample = &telling[..telling.len().min(ENCODING_SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == telling.len());
    let (text, encoding, damaged) = detector.guess(Some(b"es"), Utf8Detection::Allow).decode(bytes);
    // UTF-8 with one bad byte passes for a legacy encoding, and then every accent comes out as Ã and a sign.
    let is_garbled = |offset: usize| {
        encoding.is_single_byte() && text[offset..].chars().nth(1).is_some_and(|next| ('¡'..='¿').contains(&next))
    };
    let fault = text.match_indices(['\0', '\u{fffd}', 'Ã']).find(|&(offset, found)| match found {
        "Ã" => is_garbled(offset),
        _ => found == "\0" || damaged,
    });
    match fault {
        Some((offset, _)) => Err(ImportError::NotText { line: 1 + text[..offset].matches('\n').count() }),
        None => Ok(text),
    }
}

fn plain(text: &str, options: &Options) -> Entries {
    let mut entries = Entries::default();
    if options.lines {
        text.split(['\n', '\r'])
            .filter(|line| !line.trim().is_empty())
            .for_each(|line| entries.add(None, line, "", ""));
    } else {
        entries.add(None, text, "", "");
    }
    entries
}

#[cfg(test)]
mod tests;
