//! The browser's storage, saving and opening files, and moving the focus.

use leptos::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsCast;
use web_sys::{Blob, BlobPropertyBag, File, HtmlAnchorElement, HtmlElement, HtmlInputElement, Url};

/// A signal that outlives a reload. Nothing is stored while it has its default value, or if storage fails.
pub fn remembered<T>(name: &str) -> RwSignal<T>
where
    T: Serialize + DeserializeOwned + Default + PartialEq + Send + Sync + 'static,
{
    let key = StoredValue::new(format!("plotline.{name}.v1"));
    let storage = || window().local_storage().ok().flatten();
    let stored = move || {
        let json = storage().and_then(|storage| storage.get_item(&key.read_value()).ok().flatten());
        json.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
    };
    let signal: RwSignal<T> = RwSignal::new(stored());
    let store = move |value: &T| match serde_json::to_string(value) {
        Ok(json) if *value != T::default() => storage()?.set_item(&key.read_value(), &json).ok(),
        _ => storage()?.remove_item(&key.read_value()).ok(),
    };
    Effect::watch(move || signal.track(), move |_, _, _| signal.with_untracked(store), false);
    // Otherwise a second tab would overwrite this one's work with its own older copy.
    window_event_listener(leptos::ev::storage, move |_| {
        let value = stored();
        if *signal.read_untracked() != value {
            signal.set(value);
        }
    });
    signal
}

pub fn save_file(name: &str, media_type: &str, contents: &str) -> Option<()> {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    let blob = Blob::new_with_str_sequence_and_options(&js_sys::Array::of1(&contents.into()), &options).ok()?;
    let url = Url::create_object_url_with_blob(&blob).ok()?;
    let link: HtmlAnchorElement = document().create_element("a").ok()?.dyn_into().ok()?;
    link.set_href(&url);
    link.set_download(name);
    link.click();
    set_timeout(move || drop(Url::revoke_object_url(&url)), std::time::Duration::from_secs(60));
    Some(())
}

/// Takes the file out of a file input, so that choosing it again counts as a change.
pub fn take_file(event: &web_sys::Event) -> Option<File> {
    let input: HtmlInputElement = event_target(event);
    let file = input.files()?.get(0);
    input.set_value("");
    file
}

/// Focuses an element once the view has caught up, which also scrolls it into sight.
pub fn focus(selector: &'static str) {
    request_animation_frame(move || {
        let element = document().query_selector(selector).ok().flatten();
        element.and_then(|element| element.dyn_into::<HtmlElement>().ok()?.focus().ok());
    });
}

/// Lets the browser draw and handle input before long work goes on.
pub async fn pause() {
    let timer = js_sys::Promise::new(&mut |resolve, _| _ = window().set_timeout_with_callback(&resolve));
    _ = wasm_bindgen_futures::JsFuture::from(timer).await;
}
