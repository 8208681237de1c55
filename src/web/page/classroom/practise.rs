//! The learner answers first, then sees the key and the model's reading side by side.

use leptos::prelude::*;

use super::actions::{Erase, OpenSet};
use super::marker::{Marker, VerdictChoice};
use super::{Attempt, Classroom, built_in};
use crate::Verdict;
use crate::exercise::Exercise;
use crate::layout::Mark;
use crate::web::page::browser::focus;
use crate::web::page::highlighted::Highlighted;
use crate::web::page::model::Model;
use crate::web::page::phrases::{Phrase, classroom as say, read, t, verdict_name};
use crate::web::page::verdict::ModelReading;

#[component]
pub fn Practise() -> impl IntoView {
    let classroom: Classroom = expect_context();
    let Classroom { opened, progress, .. } = classroom;
    let set = Memo::new(move |_| opened.get().filter(|set| !set.exercises.is_empty()).unwrap_or_else(built_in));
    let total = move || set.read().exercises.len();
    let position = Memo::new(move |_| progress.read().position.min(total().saturating_sub(1)));
    let exercise = Memo::new(move |_| set.read().exercises.get(position.get()).cloned());
    let step = move |index: usize| {
        let is_done = move || {
            let text = set.read().exercises.get(index).map(|exercise| exercise.text.clone()).unwrap_or_default();
            progress.read().attempts.get(&text).is_some_and(|attempt| attempt.checked)
        };
        view! {
            <button class:done=is_done aria-current=move || (position.get() == index).then_some("step") on:click=move |_| progress.write().position = index>
                {index + 1} <span class="unseen">{move || is_done().then(t(say::DONE))}</span>
            </button>
        }
    };
    let next = Callback::new(move |()| {
        let following = (position.get() + 1) % total();
        progress.write().position = following;
        focus("#exercise-title");
    });
    let open = Callback::new(move |set| {
        classroom.practise(Some(set));
        Ok(())
    });
    view! {
        <div class="toolbar">
            <h2>{move || Some(set.read().title.clone()).filter(|title| !title.trim().is_empty()).unwrap_or(say::UNTITLED.get().into())}</h2>
            <Show when=move || opened.read().is_some()>
                <button on:click=move |_| classroom.practise(None)>{t(say::USE_BUILT_IN)}</button>
            </Show>
            <OpenSet on_open=open />
        </div>
        <Show when=move || opened.read().is_none()><p class="quiet">{t(say::INVENTED)}</p></Show>
        <nav class="steps" aria-label=t(say::EXERCISES)><For each=move || 0..total() key=|index| *index children=step /></nav>
        <section class="card" aria-labelledby="exercise-title">
            <h3 id="exercise-title" tabindex="-1">{move || say::EXERCISE.with(position.get() + 1)}</h3>
            {move || exercise.get().map(|exercise| view! { <Question exercise next /> })}
        </section>
        <Erase />
    }
}

#[component]
fn Question(exercise: Exercise, next: Callback<()>) -> impl IntoView {
    let Classroom { progress, .. } = expect_context();
    let text = StoredValue::new(exercise.text.clone());
    let attempt = Memo::new(move |_| progress.read().attempts.get(&*text.read_value()).cloned().unwrap_or_default());
    let edit =
        move |change: &dyn Fn(&mut Attempt)| change(progress.write().attempts.entry(text.get_value()).or_default());
    let checked = Memo::new(move |_| attempt.read().checked);
    let set_checked = move |checked: bool| {
        edit(&|attempt| attempt.checked = checked);
        focus("#exercise-title");
    };
    move || {
        match checked.get() {
        false => view! {
            <Marker
                text=text.get_value()
                marks=Signal::derive(move || attempt.get().spans)
                on_change=Callback::new(move |marks: Vec<Mark>| edit(&|attempt| attempt.spans.clone_from(&marks)))
            />
            <VerdictChoice
                verdict=Signal::derive(move || attempt.read().verdict)
                on_change=Callback::new(move |verdict| edit(&|attempt| attempt.verdict = Some(verdict)))
            />
            <button class="primary" disabled=move || attempt.read().verdict.is_none() on:click=move |_| set_checked(true)>{t(say::CHECK)}</button>
        }
        .into_any(),
        true => view! {
            <Review exercise=exercise.clone() attempt=attempt.get_untracked() />
            <div class="toolbar">
                <button class="primary" on:click=move |_| next.run(())>{t(say::NEXT)}</button>
                <button on:click=move |_| set_checked(false)>{t(say::CHANGE_ANSWER)}</button>
            </div>
        }
        .into_any(),
    }
    }
}

#[component]
fn Review(exercise: Exercise, attempt: Attempt) -> impl IntoView {
    let model: Model = expect_context();
    let Exercise { text, verdict, spans, question } = exercise;
    let message = StoredValue::new(text);
    let reading = LocalResource::new(move || {
        let text = model.is_ready().then(|| message.get_value());
        async move { model.analyse(&text?).await }
    });
    let answer = move |title: Phrase, verdict: Verdict, marks: Vec<Mark>| {
        view! {
            <section>
                <h4>{t(title)}</h4>
                <div class="verdict" data-tone=verdict.name()><p class="verdict-name">{t(verdict_name(verdict))}</p></div>
                <Highlighted text=message.get_value() marks />
            </section>
        }
    };
    view! {
        <p role="status">{t(if attempt.verdict == Some(verdict) { say::AGREES } else { say::DIFFERS })}</p>
        <div class="side-by-side">
            {answer(say::YOUR_ANSWER, attempt.verdict.unwrap_or(Verdict::Neither), attempt.spans)}
            {answer(say::KEY, verdict, spans)}
            <section>
                <h4>{t(say::MODEL_READING)}</h4>
                {move || match reading.get().flatten() {
                    Some(analysis) => view! { <ModelReading analysis /> }.into_any(),
                    None => view! { <p class="quiet">{t(read::WAITING)}</p> }.into_any(),
                }}
            </section>
        </div>
        {(!question.trim().is_empty()).then(|| view! { <p class="notice discuss"><strong>{t(say::DISCUSS)}</strong> " " {question}</p> })}
    }
}
