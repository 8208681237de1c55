//! Choosing a verdict and marking roles, by mouse, touch or keyboard.

use leptos::ev::{KeyboardEvent, MouseEvent};
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use crate::exercise::{markable_words, paint};
use crate::layout::Mark;
use crate::web::page::phrases::{classroom as say, role_meaning, role_name, t, verdict_name};
use crate::{Role, Verdict};

#[component]
pub fn VerdictChoice(verdict: Signal<Option<Verdict>>, on_change: Callback<Verdict>) -> impl IntoView {
    let option = move |option: Verdict| {
        view! {
            <label class="choice" data-tone=option.name()>
                <input type="radio" name="verdict" prop:checked=move || verdict.get() == Some(option) on:change=move |_| on_change.run(option) />
                {t(verdict_name(option))}
            </label>
        }
    };
    view! { <fieldset><legend>{t(say::WHICH_VERDICT)}</legend><div class="chips">{Verdict::CLASSES.map(option)}</div></fieldset> }
}

#[component]
pub fn Marker(text: String, marks: Signal<Vec<Mark>>, on_change: Callback<Vec<Mark>>) -> impl IntoView {
    let characters = StoredValue::new(text.chars().collect::<Vec<_>>());
    let slice =
        move |start: usize, end: usize| String::from_iter(characters.read_value().get(start..end).unwrap_or_default());
    let words = StoredValue::new(markable_words(&text));
    let count = words.read_value().len();
    let (brush, cursor) = (RwSignal::new(Role::Agent), RwSignal::new(0usize));
    // The word where a drag began, and whether it gives the role or takes it away.
    let anchor = StoredValue::new(None);
    let has = move |index: usize, role: Option<Role>| {
        marks
            .read()
            .iter()
            .any(|mark| role.is_none_or(|role| mark.role == role) && mark.overlaps(&words.read_value()[index]))
    };
    let apply = move |from: usize, to: usize, on: bool| {
        let painted = paint(&marks.get(), &words.read_value(), from.min(to)..from.max(to) + 1, brush.get(), on);
        on_change.run(painted);
    };
    let word = move |index: usize| {
        let place = words.read_value()[index].clone();
        let gap = slice(
            place.end,
            words.read_value().get(index + 1).map_or(characters.read_value().len(), |next| next.start),
        );
        // A full stop stays on its word's line.
        let (attached, loose) = gap.split_at(gap.find(char::is_whitespace).unwrap_or(gap.len()));
        let is_painted = move || has(index, Some(brush.get()));
        let drag = move |event: MouseEvent| {
            if let (1, Some((from, on))) = (event.buttons(), anchor.get_value()) {
                apply(from, index, on);
            }
        };
        view! {
            <span><button
                class:marked=move || has(index, None)
                aria-pressed=move || is_painted().to_string()
                tabindex=move || if cursor.get() == index { "0" } else { "-1" }
                on:focus=move |_| cursor.set(index)
                on:click=move |_| apply(index, index, !is_painted())
                on:mousedown=move |_| anchor.set_value(Some((index, !is_painted())))
                on:mouseenter=drag
            >
                {slice(place.start, place.end)}
            </button>{attached.to_string()}</span>
            {loose.to_string()}
        }
    };
    let field = NodeRef::<Div>::new();
    let step = move |event: KeyboardEvent| {
        let target = match &*event.key() {
            "ArrowRight" | "ArrowDown" => cursor.get() + 1,
            "ArrowLeft" | "ArrowUp" => cursor.get().checked_sub(1)?,
            "Home" => 0,
            "End" => count.checked_sub(1)?,
            _ => return None,
        };
        event.prevent_default();
        field
            .get()?
            .query_selector_all("button")
            .ok()?
            .item(target as u32)?
            .dyn_into::<HtmlElement>()
            .ok()?
            .focus()
            .ok()
    };
    let role_option = move |role: Role| {
        view! {
            <label class="choice" data-colour=role.name()>
                <input type="radio" name="role" prop:checked=move || brush.get() == role on:change=move |_| brush.set(role) />
                {t(role_name(role))}
            </label>
        }
    };
    let removable = move |mark: Mark| {
        let remove = move |_| on_change.run(marks.get().into_iter().filter(|other| *other != mark).collect());
        view! {
            <button class="chip role" data-colour=mark.role.name() on:click=remove>
                <span class="unseen">{t(say::REMOVE)} " "</span>
                <strong>{t(role_name(mark.role))}</strong> " " {slice(mark.start, mark.end)} <span aria-hidden="true">" ×"</span>
            </button>
        }
    };
    let release = window_event_listener(leptos::ev::mouseup, move |_| anchor.set_value(None));
    on_cleanup(move || release.remove());
    let opening = slice(0, words.read_value().first().map_or(text.chars().count(), |first| first.start));
    view! {
        <div class="markable" role="toolbar" translate="no" node_ref=field aria-label=t(say::WORDS) data-colour=move || brush.get().name() on:keydown=move |event| _ = step(event)>
            {opening} {(0..count).map(word).collect_view()}
        </div>
        <fieldset>
            <legend>{t(say::MARK_ROLES)}</legend>
            <div class="chips">{Role::ALL.map(role_option)}</div>
            <p class="small quiet">{move || role_meaning(brush.get()).get()} " " {t(say::HOW_TO_MARK)}</p>
        </fieldset>
        <div class="chips">{move || marks.get().into_iter().map(removable).collect_view()}</div>
    }
}
