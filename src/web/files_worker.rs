//! The worker that reads files, so that a large one never holds up the page. `www/js/worker.js` calls it.

use wasm_bindgen::prelude::*;

use crate::import::{self, Message};

/// Few enough for the page to take in without a pause.
const BYTES_A_REPLY: usize = 100_000;

pub fn start() {
    console_error_panic_hook::set_once();
}

#[wasm_bindgen(js_name = Engine)]
pub struct FileReader {
    bytes: Vec<u8>,
    messages: std::vec::IntoIter<Message>,
}

#[wasm_bindgen(js_class = Engine)]
impl FileReader {
    pub fn open(bytes: Vec<u8>) -> Self {
        Self { bytes, messages: Default::default() }
    }

    /// Answers with what was skipped, or with the error. The messages wait for [`Self::take`].
    pub fn read(&mut self, name: &str, options: &str) -> Result<String, JsError> {
        let outcome =
            import::read(name, &std::mem::take(&mut self.bytes), &serde_json::from_str(options)?).map(|imported| {
                self.messages = imported.messages.into_iter();
                imported.skipped
            });
        Ok(serde_json::to_string(&outcome)?)
    }

    /// The next few messages, or none at the end.
    pub fn take(&mut self) -> Result<String, JsError> {
        let (mut reply, mut bytes) = (Vec::new(), 0);
        while bytes < BYTES_A_REPLY
            && let Some(message) = self.messages.next()
        {
            bytes += message.text.len() + size_of::<Message>();
            reply.push(message);
        }
        Ok(serde_json::to_string(&reply)?)
    }
}
