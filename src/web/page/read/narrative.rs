//! A picture of the story: who is said to want what, doing what harm, to whom, and against whose resistance.

use std::collections::HashSet;

use leptos::prelude::*;

use crate::web::page::browser::focus;
use crate::web::page::highlighted::Selection;
use crate::web::page::phrases::{read as say, t};
use crate::{Role, Span};

const MOST_MENTIONS: usize = 4;

#[component]
pub fn Narrative(spans: Vec<Span>, selection: Selection) -> impl IntoView {
    let mention = |span: &Span| {
        let mark = span.into();
        let find = move |_| {
            selection.role.set(None);
            selection.mark.set(Some(mark));
            focus(".mark.found");
        };
        view! { <button translate="no" on:click=find>{span.text.clone()}</button> }
    };
    let part = |(role, title)| {
        let mut seen = HashSet::new();
        let own: Vec<&Span> =
            spans.iter().filter(|span| span.role == role && seen.insert(span.text.to_lowercase())).collect();
        let unshown = own.len().saturating_sub(MOST_MENTIONS);
        view! {
            <li data-colour=Role::name(role) class:absent=own.is_empty()>
                <h4>{t(title)}</h4>
                {own.iter().copied().take(MOST_MENTIONS).map(mention).collect_view()}
                {own.is_empty().then(|| view! { <span class="quiet">{t(say::NOT_FOUND)}</span> })}
                {(unshown > 0).then(|| view! { <span class="quiet">{move || say::MORE.with(unshown)}</span> })}
            </li>
        }
    };
    view! {
        <h3>{t(say::NARRATIVE)}</h3>
        <ol class="narrative">{say::NARRATIVE_PARTS.map(part)}</ol>
    }
}
