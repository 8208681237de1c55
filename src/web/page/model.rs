//! The page's handle on the model, which runs in workers behind `www/js/plotline.js`.

use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use super::phrases::{shell as say, t};
use crate::{Analysis, Explanation};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = plotlineHost, js_name = loadModel, catch)]
    async fn load_model(on_progress: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_namespace = plotlineHost, js_name = startPool, catch)]
    pub async fn start_pool(messages: usize) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_namespace = plotlineHost, js_name = startReader, catch)]
    pub async fn start_reader(file: &web_sys::File) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_namespace = plotlineHost, js_name = isSingleFile)]
    pub fn is_single_file() -> bool;

    /// What those three return: the model, or the file reader, which has only the last three methods.
    #[derive(Clone)]
    pub type Worker;

    #[wasm_bindgen(method, getter)]
    fn backend(this: &Worker) -> String;
    #[wasm_bindgen(method, catch)]
    async fn analyse(this: &Worker, text: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub async fn read(this: &Worker, text: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn explain(this: &Worker, text: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn measure(this: &Worker) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = readFile)]
    pub async fn read_file(this: &Worker, name: &str, options: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub async fn take(this: &Worker) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method)]
    pub fn close(this: &Worker);
}

pub fn parse<T: DeserializeOwned>(reply: Result<JsValue, JsValue>) -> Result<T, JsValue> {
    Ok(serde_json::from_str(&String::from(js_sys::JSON::stringify(&reply?)?)).map_err(JsError::from)?)
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Loading,
    Ready,
    NotLoaded,
    Stopped,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Measurement {
    pub cpu: f64,
    pub webgpu: Option<f64>,
}

/// Its calls give `None` while the model is not ready, and [`ModelStatus`] then tells the visitor why.
#[derive(Clone, Copy)]
pub struct Model {
    plotline: StoredValue<Option<Worker>, LocalStorage>,
    status: RwSignal<Status>,
    progress: RwSignal<f64>,
}

impl Model {
    pub fn start() -> Self {
        let model = Self {
            plotline: StoredValue::new_local(None),
            status: RwSignal::new(Status::Loading),
            progress: RwSignal::new(0.0),
        };
        model.load();
        model
    }

    pub fn is_ready(self) -> bool {
        self.status.get() == Status::Ready
    }

    pub fn backend(self) -> String {
        self.plotline.get_value().map(|plotline| plotline.backend()).unwrap_or_default()
    }

    pub async fn analyse(self, text: &str) -> Option<Analysis> {
        self.receive(self.plotline.get_value()?.analyse(text).await)
    }

    pub async fn explain(self, text: &str) -> Option<Explanation> {
        self.receive(self.plotline.get_value()?.explain(text).await)
    }

    pub async fn measure(self) -> Option<Measurement> {
        self.receive(self.plotline.get_value()?.measure().await)
    }

    fn load(self) {
        self.status.set(Status::Loading);
        self.progress.set(0.0);
        let on_progress = Closure::<dyn Fn(f64)>::new(move |share| self.progress.set(share)).into_js_value();
        spawn_local(async move {
            match load_model(&on_progress).await {
                Ok(plotline) => {
                    self.plotline.set_value(Some(plotline.unchecked_into()));
                    self.status.set(Status::Ready);
                }
                Err(error) => self.fail(Status::NotLoaded, &error),
            }
        });
    }

    fn receive<T: DeserializeOwned>(self, reply: Result<JsValue, JsValue>) -> Option<T> {
        parse(reply).inspect_err(|error| self.fail(Status::Stopped, error)).ok()
    }

    fn fail(self, status: Status, error: &JsValue) {
        web_sys::console::error_1(error);
        self.plotline.write_value().take().inspect(|plotline| plotline.close());
        self.status.set(status);
    }
}

#[component]
pub fn ModelStatus() -> impl IntoView {
    let model: Model = expect_context();
    move || match model.status.get() {
        Status::Ready => ().into_any(),
        Status::Loading => view! {
            <label class="notice loading">
                <span>{t(say::LOADING)}</span>
                <progress max="1" value=move || model.progress.get()></progress>
            </label>
        }
        .into_any(),
        failure => view! {
            <div class="notice problem" role="alert">
                <span>{t(if failure == Status::Stopped { say::STOPPED } else { say::NOT_LOADED })}</span>
                <button on:click=move |_| model.load()>{t(say::RETRY)}</button>
            </div>
        }
        .into_any(),
    }
}
