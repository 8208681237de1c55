//! Reads the messages in a file: a PAN list, JSON Lines, or plain text, which is one message.

use serde_json::Value;

use crate::corpus::{json_records, label};

#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub id: String,
    pub text: String,
}

#[derive(Debug, Default, PartialEq)]
pub struct Imported {
    pub messages: Vec<Message>,
    /// Entries whose text is empty or null.
    pub blank: usize,
}

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("it is not UTF-8 text (see line {0}): save it as UTF-8")]
    NotText(usize),
    #[error("it is not valid JSON: {0}")]
    Syntax(#[from] serde_json::Error),
    #[error("record {0} has no \"text\" string")]
    NoText(usize),
}

pub fn read(bytes: &[u8]) -> Result<Imported, ImportError> {
    let not_text =
        |offset: usize| ImportError::NotText(1 + bytes[..offset].iter().filter(|&&byte| byte == b'\n').count());
    let text = std::str::from_utf8(bytes).map_err(|error| not_text(error.valid_up_to()))?;
    if let Some(offset) = text.find('\0') {
        return Err(not_text(offset));
    }
    let text = text.trim_start_matches('\u{feff}');
    let records =
        if opens_like_records(text) { json_records(text)? } else { vec![serde_json::json!({ "text": text })] };
    let mut imported = Imported::default();
    for (position, record) in (1..).zip(records) {
        match record.get("text") {
            Some(Value::String(text)) if !text.trim().is_empty() => {
                let id = label(&record["id"]).unwrap_or_else(|| position.to_string());
                imported.messages.push(Message { id, text: text.clone() });
            }
            Some(Value::String(_) | Value::Null) => imported.blank += 1,
            _ => return Err(ImportError::NoText(position)),
        }
    }
    Ok(imported)
}

/// A message may well start with `[BREAKING]`, but not with `{"` or `[{"`.
fn opens_like_records(text: &str) -> bool {
    let opening: String = text.chars().filter(|character| !character.is_whitespace()).take(3).collect();
    opening.starts_with("{\"") || opening == "[{\"" || opening == "[]"
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(file: &[u8]) -> Result<Vec<String>, String> {
        let messages = read(file).map_err(|error| error.to_string())?.messages;
        Ok(messages.into_iter().map(|message| format!("{}={}", message.id, message.text)).collect())
    }

    #[test]
    fn lists_lines_and_plain_text_are_told_apart() {
        for (file, expected) in [
            ("\u{feff}[\n {\"id\": 7, \"text\": \"a\"}, {\"text\": \" \"}, {\"text\": \"b\"}]", &["7=a", "3=b"][..]),
            ("{\"id\": \"x\", \"text\": \"a\"}\r\n\r\n{\"text\": \"b\"}\r\n", &["x=a", "2=b"]),
            ("[BREAKING] one\ntwo", &["1=[BREAKING] one\ntwo"]),
            ("[]", &[]),
        ] {
            assert_eq!(texts(file.as_bytes()).unwrap(), expected);
        }
    }

    #[test]
    fn bad_files_get_their_cause_and_place() {
        for (file, expected) in [
            (&b"ok\ncaf\xe9"[..], "it is not UTF-8 text (see line 2): save it as UTF-8"),
            (b"h\0i\0", "it is not UTF-8 text (see line 1): save it as UTF-8"),
            (b"[{\"text\": \"a\"},\n{\"body\": 1}]", "record 2 has no \"text\" string"),
            (b"[{\"text\": \"a\"},\n", "it is not valid JSON: EOF while parsing a value at line 2 column 0"),
        ] {
            assert_eq!(texts(file).unwrap_err(), expected);
        }
    }
}
