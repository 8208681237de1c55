//! Collects what a reader finds, and applies the rules that all formats share.

use super::{ImportError, Imported, Message, Options, Skipped, dates};
use crate::check_length;

#[derive(Default)]
pub struct Entries {
    /// Dates are still as the file spells them.
    imported: Imported,
    count: usize,
}

impl Entries {
    /// An entry with no id of its own is numbered. An empty date or sender is none.
    pub fn add(&mut self, id: Option<String>, text: &str, date: &str, sender: &str) {
        self.count += 1;
        if text.trim().is_empty() {
            return self.skip(Skipped::NoText, 1);
        }
        let present = |value: &str| Some(value.trim().to_string()).filter(|value| !value.is_empty());
        // Some programs write whole numbers as 12.0.
        let id =
            id.as_deref().map(|id| id.strip_suffix(".0").filter(|whole| whole.parse::<u64>().is_ok()).unwrap_or(id));
        let id = id.and_then(present).unwrap_or_else(|| self.count.to_string());
        self.imported.messages.push(Message { id, text: text.into(), date: present(date), sender: present(sender) });
    }

    pub fn is_empty(&self) -> bool {
        self.imported.messages.is_empty()
    }

    pub fn skip(&mut self, reason: Skipped, count: usize) {
        if count > 0 {
            *self.imported.skipped.entry(reason).or_default() += count;
        }
    }

    pub fn finish(mut self, options: &Options) -> Result<Imported, ImportError> {
        for message in &mut self.imported.messages {
            if check_length(&message.text).is_err() {
                return Err(ImportError::TooLong { id: message.id.clone(), characters: message.text.chars().count() });
            }
            message.sender.take_if(|_| !options.senders);
        }
        for reason in dates::settle(&mut self.imported.messages, options.dates) {
            self.skip(reason, 1);
        }
        if self.is_empty() { Err(ImportError::Empty) } else { Ok(self.imported) }
    }
}
