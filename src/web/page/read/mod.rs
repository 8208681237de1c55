//! The first screen: a text box and its result.

mod desk;
mod legend;
mod narrative;
mod why;

pub use desk::Desk;
use leptos::prelude::*;

use self::desk::Outcome;
use self::legend::Legend;
use self::narrative::Narrative;
use self::why::Why;
use super::highlighted::Selection;
use super::model::Model;
use super::phrases::{read as say, t, verdict_name};
use super::verdict::ModelReading;
use crate::wording::shown_name;
use crate::{Analysis, Verdict, check_length};

#[component]
pub fn Read() -> impl IntoView {
    let (desk, model): (Desk, Model) = (expect_context(), expect_context());
    let example = move |(label, language, text): say::Example| {
        view! {
            <button class="chip" on:click=move |_| desk.text.set(text.into())>
                {t(label)} " " <small>{language}</small>
            </button>
        }
    };
    let announcement = move || Some(shown_name(desk.outcome.read().as_ref()?.analysis.shown()).get());
    let is_blank = Memo::new(move |_| desk.text.read().trim().is_empty());
    let is_too_long = Memo::new(move |_| check_length(&desk.text.read()).is_err());
    let result = move || {
        match desk.outcome.get() {
        Some(outcome) => view! { <Result outcome /> }.into_any(),
        None if is_blank.get() => view! { <Introduction /> }.into_any(),
        None if is_too_long.get() => view! { <p class="notice problem" role="alert">{t(say::TOO_LONG)}</p> }.into_any(),
        None => view! { <p class="card pending quiet">{move || if model.is_ready() { say::READING } else { say::WAITING }.get()}</p> }.into_any(),
    }
    };
    let kept = move || {
        desk.kept.get().map(|analysis| {
            view! {
                <section class="card kept" aria-labelledby="kept-title">
                    <div class="card-head">
                        <h2 id="kept-title">{t(say::KEPT)}</h2>
                        <button on:click=move |_| desk.kept.set(None)>{t(say::DISCARD)}</button>
                    </div>
                    <ModelReading analysis />
                </section>
            }
        })
    };
    // Spell checkers and form history would send or store the message.
    view! {
        <div class="reading" class:comparing=move || desk.kept.read().is_some()>
            <section class="composer">
                <h2><label for="message">{t(say::PROMPT)}</label></h2>
                <textarea
                    id="message" rows="6" spellcheck="false" autocomplete="off" translate="no"
                    placeholder=t(say::PLACEHOLDER)
                    prop:value=desk.text
                    on:input=move |event| desk.text.set(event_target_value(&event))
                ></textarea>
                <div class="chips" role="group" aria-labelledby="examples-title">
                    <span id="examples-title" class="quiet">{t(say::EXAMPLES)}</span>
                    {say::EXAMPLE_MESSAGES.map(example)}
                </div>
            </section>
            {kept}
            <div class="outcome">{result}</div>
            <p class="unseen" role="status">{announcement}</p>
        </div>
    }
}

#[component]
fn Introduction() -> impl IntoView {
    let kind = |verdict: Verdict| {
        view! { <div data-tone=verdict.name()><dt>{t(verdict_name(verdict))}</dt><dd>{t(super::phrases::verdict_meaning(verdict))}</dd></div> }
    };
    view! {
        <section class="card introduction">
            <h2>{t(say::INTRODUCTION)}</h2>
            <dl>{Verdict::CLASSES.map(kind)}</dl>
            <p class="quiet">{t(say::FRAMING)}</p>
        </section>
    }
}

#[component]
fn Result(outcome: Outcome) -> impl IntoView {
    let desk: Desk = expect_context();
    let Outcome { analysis, backend } = outcome;
    let is_read = analysis.verdict != Verdict::UnsupportedLanguage;
    let ran_on = if backend == "webgpu" { say::RAN_ON_GPU } else { say::RAN_ON_CPU };
    let keep = move |_| desk.kept.set(desk.outcome.get().map(|outcome| outcome.analysis));
    view! {
        <section class="card" aria-labelledby="result-title" data-verdict=analysis.verdict.name() data-unsure=analysis.unsure.to_string() data-backend=backend>
            <div class="card-head">
                <h2 id="result-title">{t(say::RESULT)}</h2>
                {is_read.then(|| view! { <button on:click=keep>{t(say::KEEP)}</button> })}
            </div>
            <Findings analysis=analysis.clone() />
            <p class="small quiet">{t(say::FRAMING)} " " {t(ran_on)}</p>
        </section>
    }
}

/// The full view of one message.
#[component]
pub fn Findings(analysis: Analysis) -> impl IntoView {
    let selection = Selection::default();
    let Analysis { verdict, text, spans, .. } = analysis.clone();
    view! {
        <ModelReading analysis selection />
        {verdict.is_oppositional().then(|| view! { <Legend spans=spans.clone() selection /> })}
        {(!spans.is_empty()).then(|| view! { <Narrative spans selection /> })}
        {(verdict != Verdict::UnsupportedLanguage).then(|| view! { <Why text /> })}
    }
}
