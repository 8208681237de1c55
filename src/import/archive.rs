//! Zip files: a workbook, or a chat export with its attachments.

use std::io::{self, Cursor, Read, Write};

use zip::ZipArchive;

use super::{Entries, ImportError, MAX_FILE_BYTES, Options, read_text, workbook};

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub fn damaged(error: impl ToString) -> ImportError {
    ImportError::Damaged(error.to_string())
}

pub fn read(bytes: &[u8], options: &Options) -> Result<Entries, ImportError> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let names: Vec<String> = archive.file_names().flatten().map(String::from).collect();
    if names.iter().any(|name| name == "xl/workbook.xml") {
        unpack(&mut archive, &Vec::from_iter(&names), io::sink())?;
        return workbook::read(bytes, options);
    }
    let matching = |test: fn(&str) -> bool| -> Vec<&String> {
        names.iter().filter(|name| !name.starts_with("__MACOSX/") && test(&name.to_lowercase())).collect()
    };
    let mut chats = matching(|name| {
        name.ends_with("_chat.txt")
            || name.ends_with("result.json")
            || name.contains("whatsapp") && name.ends_with(".txt")
    });
    if chats.is_empty() {
        chats = matching(|name| name.ends_with(".txt"));
    }
    match chats[..] {
        [] => Err(ImportError::WrongKind),
        [chat] => {
            let mut contents = Vec::new();
            unpack(&mut archive, &chats, &mut contents)?;
            read_text(chat, &contents, options)
        }
        _ => Err(ImportError::SeveralChats(chats.len())),
    }
}

/// Refuses at once by the sizes that the zip states, and stops at the limit if they were false.
fn unpack(archive: &mut Archive, names: &[&String], mut output: impl Write) -> Result<(), ImportError> {
    let mut room = MAX_FILE_BYTES as u64;
    for name in names {
        let file = archive.by_name(name).map_err(damaged)?;
        if file.size() > room {
            return Err(ImportError::TooLarge);
        }
        let size = io::copy(&mut file.take(room + 1), &mut output).map_err(damaged)?;
        room = room.checked_sub(size).ok_or(ImportError::TooLarge)?;
    }
    Ok(())
}
