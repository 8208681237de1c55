//! A teacher turns their own messages into a set, correcting the model's suggestions into a key.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::actions::{Erase, OpenSet};
use super::marker::{Marker, VerdictChoice};
use super::sheet::{Printing, Sheet};
use super::{Classroom, built_in};
use crate::Verdict;
use crate::exercise::{Exercise, ExerciseSet, MAX_EXERCISE_CHARACTERS, MAX_EXERCISES, SetError};
use crate::layout::Mark;
use crate::web::page::browser::save_file;
use crate::web::page::model::Model;
use crate::web::page::phrases::{Phrase, classroom as say, t, verdict_name};

const LESSON: Phrase =
    Phrase(include_str!("../../../../www/lesson/en.html"), include_str!("../../../../www/lesson/es.html"));

#[component]
pub fn Teach() -> impl IntoView {
    let classroom: Classroom = expect_context();
    let draft = classroom.draft;
    // The text of the exercise that is open for editing. No two in a set have the same.
    let editing = RwSignal::new(None::<String>);
    let (printing, passed_over) = (RwSignal::new(None), RwSignal::new(0));
    let is_empty = move || draft.read().exercises.is_empty();
    let add = Callback::new(move |set: ExerciseSet| {
        let mut merged = draft.get_untracked();
        passed_over.set(merged.absorb(set)?);
        draft.set(merged);
        Ok::<_, SetError>(())
    });
    let print = move |what: Printing| {
        printing.set(Some(what));
        request_animation_frame(|| _ = window().print());
    };
    let practise = move |_| {
        classroom.practise(Some(draft.get()));
        _ = window().location().set_hash("practise");
    };
    let save = move |_| _ = save_file("plotline-exercises.json", "application/json", &draft.read().to_json());
    let texts = move || draft.read().exercises.iter().map(|exercise| exercise.text.clone()).collect::<Vec<_>>();
    let printed = window_event_listener(leptos::ev::afterprint, move |_| printing.set(None));
    on_cleanup(move || printed.remove());
    view! {
        <div class="teach" class:unprinted=move || printing.read().is_some()>
            <details class="card lesson"><summary>{t(say::LESSON)}</summary><div class="prose" inner_html=t(LESSON)></div></details>
            <section class="card">
                <h2>{t(say::YOUR_SET)}</h2>
                <label class="field">{t(say::TITLE)}
                    <input type="text" maxlength="120" autocomplete="off" prop:value=move || draft.read().title.clone() on:input=move |event| draft.write().title = event_target_value(&event) />
                </label>
                <ol class="exercises"><For each=texts key=String::clone children=move |text| view! { <Editor text editing /> } /></ol>
                <AddMessage add editing />
                <div class="toolbar">
                    <button on:click=move |_| _ = add.run(built_in())>{t(say::ADD_BUILT_IN)}</button>
                    <OpenSet on_open=add />
                </div>
                <Show when=move || { passed_over.get() > 0 }><p class="notice" role="status">{move || say::PASSED_OVER.with(passed_over.get())}</p></Show>
                <div class="toolbar divided">
                    <button class="primary" disabled=is_empty on:click=save>{t(say::SAVE)}</button>
                    <button disabled=is_empty on:click=practise>{t(say::PRACTISE_SET)}</button>
                    <button disabled=is_empty on:click=move |_| print(Printing::Worksheet)>{t(say::PRINT_WORKSHEET)}</button>
                    <button disabled=is_empty on:click=move |_| print(Printing::Key)>{t(say::PRINT_KEY)}</button>
                </div>
            </section>
            <Erase />
        </div>
        {move || printing.get().map(|what| view! { <Sheet set=draft.get_untracked() what /> })}
    }
}

#[component]
fn AddMessage(add: Callback<ExerciseSet, Result<(), SetError>>, editing: RwSignal<Option<String>>) -> impl IntoView {
    let model: Model = expect_context();
    let Classroom { draft, .. } = expect_context();
    let message = RwSignal::new(String::new());
    let problem = move || match message.read().trim() {
        text if text.chars().count() > MAX_EXERCISE_CHARACTERS => {
            Some(say::MESSAGE_TOO_LONG.with(MAX_EXERCISE_CHARACTERS))
        }
        _ if draft.read().exercises.len() >= MAX_EXERCISES => Some(say::set_error(&SetError::TooLarge)),
        _ => None,
    };
    let submit = move |_| {
        let text = message.read().trim().to_string();
        spawn_local(async move {
            let suggestion = model.analyse(&text).await.filter(|analysis| analysis.verdict.is_oppositional());
            let (verdict, spans) =
                suggestion.map_or((Verdict::Neither, Vec::new()), |found| (found.verdict, found.spans));
            let exercise = Exercise {
                text: text.clone(),
                verdict,
                spans: spans.iter().map(Mark::from).collect(),
                question: String::new(),
            };
            if add.try_run(ExerciseSet { title: String::new(), exercises: vec![exercise] }) == Some(Ok(())) {
                message.set(String::new());
                editing.set(Some(text));
            }
        });
    };
    view! {
        <label class="field">{t(say::NEW_MESSAGE)}
            <textarea rows="3" spellcheck="false" autocomplete="off" prop:value=message on:input=move |event| message.set(event_target_value(&event))></textarea>
        </label>
        {move || problem().map(|problem| view! { <p class="notice problem" role="alert">{problem}</p> })}
        <div class="toolbar">
            <button class="primary" disabled=move || message.read().trim().is_empty() || problem().is_some() || !model.is_ready() on:click=submit>{t(say::ADD)}</button>
            <span class="small quiet">{t(say::ADD_STORES)}</span>
        </div>
    }
}

#[component]
fn Editor(text: String, editing: RwSignal<Option<String>>) -> impl IntoView {
    let Classroom { draft, .. } = expect_context();
    let text = StoredValue::new(text);
    let is_own = move |exercise: &Exercise| exercise.text == *text.read_value();
    let exercise = Memo::new(move |_| draft.read().exercises.iter().find(|exercise| is_own(exercise)).cloned());
    let edit = move |change: &dyn Fn(&mut Exercise)| {
        draft.write().exercises.iter_mut().filter(|exercise| is_own(exercise)).for_each(change)
    };
    let verdict = Signal::derive(move || exercise.read().as_ref().map(|exercise| exercise.verdict));
    let is_open = move || editing.read().as_ref() == Some(&*text.read_value());
    view! {
        <li>
            <button class="exercise-summary" aria-expanded=move || is_open().to_string() on:click=move |_| editing.set((!is_open()).then(|| text.get_value()))>
                <strong data-tone=move || verdict.get().map(Verdict::name)>{move || verdict.get().map(|verdict| verdict_name(verdict).get())}</strong>
                " " <span translate="no">{text.get_value()}</span>
            </button>
            <Show when=is_open>
                <p class="small quiet">{t(say::CORRECT)}</p>
                <Marker
                    text=text.get_value()
                    marks=Signal::derive(move || exercise.get().map(|exercise| exercise.spans).unwrap_or_default())
                    on_change=Callback::new(move |marks: Vec<Mark>| edit(&|exercise| exercise.spans.clone_from(&marks)))
                />
                <VerdictChoice verdict on_change=Callback::new(move |verdict| edit(&|exercise| exercise.verdict = verdict)) />
                <label class="field">{t(say::QUESTION)}
                    <input
                        type="text" maxlength="500" autocomplete="off"
                        prop:value=move || exercise.get().map(|exercise| exercise.question).unwrap_or_default()
                        on:input=move |event| edit(&|exercise| exercise.question = event_target_value(&event))
                    />
                </label>
                <button on:click=move |_| draft.write().exercises.retain(|exercise| !is_own(exercise))>{t(say::REMOVE_EXERCISE)}</button>
            </Show>
        </li>
    }
}
