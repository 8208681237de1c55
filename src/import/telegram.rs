//! Telegram Desktop's `result.json`, for one chat or a whole account.

use serde::Deserialize;
use serde_json::Value;

use super::{Entries, Skipped};

#[derive(Deserialize)]
struct Export {
    messages: Option<Vec<Entry>>,
    chats: Option<Chats>,
    left_chats: Option<Chats>,
}

#[derive(Deserialize)]
struct Chats {
    list: Vec<Chat>,
}

#[derive(Deserialize)]
struct Chat {
    #[serde(default)]
    messages: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default, deserialize_with = "joined")]
    id: String,
    #[serde(default, deserialize_with = "joined")]
    date: String,
    #[serde(default, deserialize_with = "joined")]
    date_unixtime: String,
    #[serde(default, deserialize_with = "joined")]
    from: String,
    #[serde(default, deserialize_with = "joined")]
    text: String,
    #[serde(default, deserialize_with = "joined")]
    rich_message: String,
}

/// `None` if the text is anything but a valid export.
pub fn read(text: &str) -> Option<Entries> {
    let Export { messages, chats, left_chats } = serde_json::from_str(text).ok()?;
    let account = [chats, left_chats].into_iter().flatten().flat_map(|chats| chats.list).map(|chat| chat.messages);
    let chats: Vec<Vec<Entry>> = messages.into_iter().chain(account).collect();
    let several = chats.len().checked_sub(1)? > 0;
    let is_certain = several || chats.iter().flatten().all(|entry| matches!(&*entry.kind, "message" | "service"));
    let mut entries = Entries::default();
    for (chat, entry) in (1..).zip(chats).flat_map(|(number, chat)| chat.into_iter().map(move |entry| (number, entry)))
    {
        if entry.kind.trim().eq_ignore_ascii_case("service") {
            entries.skip(Skipped::Notice, 1);
            continue;
        }
        // Ids repeat across chats. A chat's own id can be a person's, so its place in the file stands in.
        let id = (!entry.id.is_empty()).then(|| if several { format!("{chat}/{}", entry.id) } else { entry.id });
        let either = |first: String, second: String| if first.is_empty() { second } else { first };
        entries.add(id, &either(entry.text, entry.rich_message), &either(entry.date, entry.date_unixtime), &entry.from);
    }
    // Other JSON can have this outline, with its text under another name.
    (is_certain || !entries.is_empty()).then_some(entries)
}

fn joined<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(text_of(&Value::deserialize(deserializer)?))
}

/// Formatted text is a list of strings and `{type, text}` objects. A rich message nests those in blocks, a line each.
fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        Value::Array(parts) => parts.iter().map(text_of).collect(),
        Value::Object(fields) => {
            let lines = fields.iter().flat_map(|(name, value)| match value {
                _ if name == "text" => vec![text_of(value)],
                Value::Array(blocks) => blocks.iter().map(text_of).collect(),
                Value::Object(_) => vec![text_of(value)],
                _ => Vec::new(),
            });
            lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
        }
        _ => String::new(),
    }
}
