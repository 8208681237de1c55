//! Whole chats and spreadsheets in, results out.

mod job;
mod results;
mod save;

pub use job::Job;
use leptos::ev::DragEvent;
use leptos::prelude::*;

use self::job::Stage;
use self::results::Results;
use self::save::Save;
use super::browser::take_file;
use super::phrases::{files as say, is_spanish, read, shell, t};
use crate::batch::{DateOrder, ImportError, Skipped};
use crate::export::charts;

#[component]
pub fn Files() -> impl IntoView {
    let job: Job = expect_context();
    let has_rows = Memo::new(move |_| job.done.get() > 0 && *job.stage.read() != Stage::Opening);
    let summary = move || {
        job.done.track();
        charts(&job.summary.read_value(), is_spanish())
    };
    view! {
        <section class="card drop">
            <h2>{t(say::TITLE)}</h2>
            <p class="quiet">{t(say::FORMATS)}</p>
            <div class="toolbar">
                <label class="button primary">
                    {t(say::CHOOSE)}
                    <input class="unseen" type="file" on:change=move |event| take_file(&event).into_iter().for_each(|file| job.open(file)) />
                </label>
                <span class="file-name" translate="no">{move || job.file.get().map_or(say::OR_DROP.get().into(), |file| file.name())}</span>
            </div>
            <Progress />
            <Choices />
        </section>
        <Show when=move || has_rows.get()>
            <section class="card">
                <h2 translate="no">{move || job.source.get().map(|file| file.name())}</h2>
                <div class="charts" inner_html=summary></div>
                <p class="small quiet">{t(read::FRAMING)}</p>
                <Save />
            </section>
            <Results />
        </Show>
    }
}

/// A file dropped anywhere opens here. Left to the browser, it would replace the page and all that is in it.
pub fn accept_drops(job: Job) {
    let has_file =
        |event: &DragEvent| event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0));
    window_event_listener(leptos::ev::dragover, move |event| _ = has_file(&event).then(|| event.prevent_default()));
    window_event_listener(leptos::ev::drop, move |event| {
        if let Some(file) = event.data_transfer().and_then(|data| data.files()?.get(0)) {
            event.prevent_default();
            job.open(file);
            _ = window().location().set_hash("files");
        }
    });
}

#[component]
fn Progress() -> impl IntoView {
    let job: Job = expect_context();
    let total = move || job.rows.read_value().len();
    let tally = move || say::TALLY.with(job.done.get()).replacen("{}", &total().to_string(), 1);
    move || {
        match job.stage.get() {
        Stage::NoFile => ().into_any(),
        Stage::Opening => view! { <label class="loading">{t(say::OPENING)}<progress></progress></label> }.into_any(),
        Stage::Analysing => view! {
            <div class="loading">
                <span id="tally">{tally}</span>
                <progress aria-labelledby="tally" max=total() value=job.done></progress>
                <button on:click=move |_| job.end(Stage::Cancelled)>{t(say::CANCEL)}</button>
            </div>
        }
        .into_any(),
        Stage::Done => view! { <p role="status">{tally}</p> }.into_any(),
        Stage::Cancelled => view! {
            <div class="toolbar"><span role="status">{tally}</span><button on:click=move |_| job.resume()>{t(say::RESUME)}</button></div>
        }
        .into_any(),
        Stage::Failed => view! {
            <div class="notice problem" role="alert">{t(say::FAILED)}<button on:click=move |_| job.resume()>{t(shell::RETRY)}</button></div>
        }
        .into_any(),
        Stage::Refused(ImportError::ChooseColumn(names)) => {
            let option = move |name: String| {
                let column = name.clone();
                view! { <button on:click=move |_| job.reopen(|options| options.column = Some(column.clone()))>{name}</button> }
            };
            view! { <fieldset><legend>{t(say::WHICH_COLUMN)}</legend><div class="chips">{names.into_iter().map(option).collect_view()}</div></fieldset> }.into_any()
        }
        Stage::Refused(error) => view! { <p class="notice problem" role="alert">{move || say::refusal(&error)}</p> }.into_any(),
    }
    }
}

/// What was left out, and the options that can bring it back.
#[component]
fn Choices() -> impl IntoView {
    let job: Job = expect_context();
    let is_read = Memo::new(move |_| matches!(*job.stage.read(), Stage::Analysing | Stage::Cancelled | Stage::Done));
    let is_one_text = move || match &*job.stage.read() {
        Stage::Refused(error) => matches!(error, ImportError::TooLong { .. }),
        _ => is_read.get() && matches!(&job.rows.read_value()[..], [only] if only.message.text.trim().contains('\n')),
    };
    let skipped = move || {
        job.skipped
            .get()
            .into_iter()
            .map(|(reason, count)| view! { <li>{say::skipped(reason).with(count)}</li> })
            .collect_view()
    };
    let order = move |order, label| view! { <button on:click=move |_| job.reopen(|options| options.dates = Some(order))>{t(label)}</button> };
    view! {
        <Show when=move || is_read.get()>
            <ul class="skipped small quiet">{skipped}</ul>
            <Show when=move || job.skipped.read().contains_key(&Skipped::AmbiguousDate)>
                <div class="chips">{order(DateOrder::DayFirst, say::DAY_FIRST)} {order(DateOrder::MonthFirst, say::MONTH_FIRST)}</div>
            </Show>
            <label>
                <input type="checkbox" prop:checked=move || job.options.read().senders on:change=move |event| job.reopen(|options| options.senders = event_target_checked(&event)) />
                " " {t(say::SENDERS)}
            </label>
        </Show>
        <Show when=move || is_one_text() && !job.options.read().lines>
            <button on:click=move |_| job.reopen(|options| options.lines = true)>{t(say::LINES)}</button>
        </Show>
    }
}
