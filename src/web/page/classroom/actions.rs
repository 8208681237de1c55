//! The buttons that both classroom views have: opening a set, and erasing what is stored.

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;

use super::Classroom;
use crate::exercise::{ExerciseSet, MAX_FILE_BYTES, SetError};
use crate::web::page::browser::take_file;
use crate::web::page::phrases::{classroom as say, t};

#[component]
pub fn OpenSet(on_open: Callback<ExerciseSet, Result<(), SetError>>) -> impl IntoView {
    let problem = RwSignal::new(None);
    let open = move |event| {
        let Some(file) = take_file(&event) else { return };
        spawn_local(async move {
            let set = match file.size() > MAX_FILE_BYTES as f64 {
                true => Err(SetError::TooLarge),
                false => ExerciseSet::from_json(
                    &JsFuture::from(file.text()).await.ok().and_then(|text| text.as_string()).unwrap_or_default(),
                ),
            };
            problem.try_set(set.and_then(|set| on_open.try_run(set).unwrap_or(Ok(()))).err());
        });
    };
    view! {
        <label class="button">{t(say::OPEN)}<input class="unseen" type="file" accept=".json,application/json" on:change=open /></label>
        {move || problem.get().map(|error| view! { <p class="notice problem" role="alert">{say::set_error(&error)}</p> })}
    }
}

/// Erases at once. Until the view is left, the data can be put back from memory.
#[component]
pub fn Erase() -> impl IntoView {
    let Classroom { draft, opened, progress } = expect_context();
    let erased = RwSignal::new(None);
    let is_empty = move || {
        *draft.read() == Default::default() && opened.read().is_none() && *progress.read() == Default::default()
    };
    let can_undo = move || erased.read().is_some() && is_empty();
    let swap = move |_| {
        let (new_draft, new_opened, new_progress) = erased.get().filter(|_| can_undo()).unwrap_or_default();
        erased.set((!is_empty()).then(|| (draft.get(), opened.get(), progress.get())));
        draft.set(new_draft);
        opened.set(new_opened);
        progress.set(new_progress);
    };
    view! {
        <div class="toolbar erase">
            <span class="small quiet" role="status">{move || if can_undo() { say::ERASED } else { say::STORED }.get()}</span>
            <button on:click=swap>{move || if can_undo() { say::UNDO } else { say::ERASE }.get()}</button>
        </div>
    }
}
