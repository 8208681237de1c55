//! The six roles. Choosing one isolates it in the text and explains it.

use leptos::prelude::*;

use crate::web::page::highlighted::Selection;
use crate::web::page::phrases::{read as say, role_meaning, role_name, t};
use crate::{Role, Span};

#[component]
pub fn Legend(spans: Vec<Span>, selection: Selection) -> impl IntoView {
    let entry = |role: Role| {
        let is_chosen = move || selection.role.get() == Some(role);
        view! {
            <button
                class="chip role" data-colour=role.name()
                aria-pressed=move || is_chosen().to_string()
                on:click=move |_| selection.role.set((!is_chosen()).then_some(role))
            >
                {t(role_name(role))} " " <small>{spans.iter().filter(|span| span.role == role).count()}</small>
            </button>
        }
    };
    view! {
        <div class="legend">
            <div class="chips" role="group" aria-label=t(say::ROLES)>{Role::ALL.map(entry)}</div>
            <p class="quiet" aria-live="polite">{move || selection.role.get().map_or(say::CHOOSE_ROLE, role_meaning).get()}</p>
        </div>
    }
}
