//! What `www/js/worker.js` calls. Results cross to JavaScript as JSON.

use wasm_bindgen::prelude::*;

use crate::model::Model;
use crate::{AnalyseError, Analyser};

pub fn start() {
    console_error_panic_hook::set_once();
}

#[wasm_bindgen]
pub struct Engine(Analyser);

#[wasm_bindgen]
impl Engine {
    /// `www/js/gpu.js` has already decided that the adapter will do.
    pub async fn open(model_file: Vec<u8>) -> Result<Engine, JsError> {
        let model = Model::from_bytes(&model_file)?;
        drop(model_file);
        #[cfg(feature = "gpu")]
        let analyser = Analyser::on_gpu(model, crate::device::open(crate::device::Software::Allow).await?).await?;
        #[cfg(not(feature = "gpu"))]
        let analyser = Analyser::on_cpu(model);
        Ok(Self(analyser))
    }

    pub async fn analyse(&self, message: String) -> Result<String, JsValue> {
        reply(self.0.analyse(&message).await)
    }

    pub async fn read(&self, message: String) -> Result<String, JsValue> {
        reply(self.0.read(&message).await)
    }

    pub async fn explain(&self, message: String) -> Result<String, JsValue> {
        reply(self.0.explain(&message).await)
    }

    /// How many tokens the message has, for benchmarks.
    pub fn count(&self, message: &str) -> String {
        self.0.reader.vocabulary.tokenise(&crate::text::words(message)).ids.len().to_string()
    }
}

/// A `RangeError` blames the message. Any other error means that this worker should not be used again.
fn reply(outcome: Result<impl serde::Serialize, AnalyseError>) -> Result<String, JsValue> {
    match outcome {
        Ok(value) => Ok(serde_json::to_string(&value).map_err(JsError::from)?),
        Err(error @ AnalyseError::TooLong(_)) => Err(js_sys::RangeError::new(&error.to_string()).into()),
        #[cfg(feature = "gpu")]
        Err(error @ AnalyseError::Gpu(_)) => Err(JsError::from(error).into()),
    }
}
