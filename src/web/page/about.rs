//! How it works and where it fails, with the figures of `models/scores.json`.

use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_json::Value;

use super::model::{Measurement, Model, is_single_file};
use super::phrases::{Phrase, about as say, percent, t};

const SCORES: &str = include_str!("../../../models/scores.json");

#[component]
pub fn About() -> impl IntoView {
    let items = |phrases: &[Phrase]| phrases.iter().map(|&phrase| view! { <li>{t(phrase)}</li> }).collect_view();
    view! {
        <article class="card prose">
            <h2>{t(say::TITLE)}</h2>
            {say::HOW.map(|paragraph| view! { <p>{t(paragraph)}</p> })}
            <h3>{t(say::ACCURACY)}</h3>
            <Accuracy />
            <h3>{t(say::FAILS)}</h3>
            <ul>{items(&say::FAILURES)}</ul>
            <h3>{t(say::OFFLINE)}</h3>
            <p>{t(say::PRIVACY)}</p>
            {(!is_single_file()).then(|| view! {
                <p>{t(say::SINGLE_FILE)}</p>
                <p><a class="button primary" href="plotline-offline.html" download="">{t(say::DOWNLOAD)}</a></p>
            })}
            <h3>{t(say::SPEED)}</h3>
            <Measure />
            <h3>{t(say::CREDIT)}</h3>
            <ul>{items(&say::CREDITS)}</ul>
        </article>
    }
}

#[component]
fn Accuracy() -> impl IntoView {
    let scores: Value = serde_json::from_str(SCORES).unwrap_or_default();
    let row = |(label, file, kind): (Phrase, &str, &str)| {
        let shown = &scores[file]["verdicts"][kind];
        let cell = |verdict: &str| {
            let share = shown[verdict].as_f64();
            view! { <td>{move || share.map(percent)}</td> }
        };
        view! { <tr><th scope="row">{t(label)} " " <small>"(" {shown["texts"].as_u64()} ")"</small></th>{["conspiracy", "critical", "neither"].map(cell)}</tr> }
    };
    let figure = |file: &str, pointer: &str| scores[file].pointer(pointer).and_then(Value::as_f64).unwrap_or(f64::NAN);
    let both = |pointer| ["test_en.json", "test_es.json"].map(|file| figure(file, pointer));
    let pair = |phrase: Phrase, [english, spanish]: [f64; 2]| {
        move || phrase.get().replacen("{}", &say::decimal(english), 1).replacen("{}", &say::decimal(spanish), 1)
    };
    view! {
        <p>{t(say::TABLE_METHOD)}</p>
        <table>
            <thead><tr>{say::COLUMNS.map(|column| view! { <th scope="col">{t(column)}</th> })}</tr></thead>
            <tbody>{say::ROWS.map(row)}</tbody>
        </table>
        <p>{pair(say::MCC, both("/two_class/mcc/value"))} " " {pair(say::SPAN_F1, both("/spans/f1_published/value"))}</p>
    }
}

#[component]
fn Measure() -> impl IntoView {
    let model: Model = expect_context();
    let (busy, measurement) = (RwSignal::new(false), RwSignal::new(None));
    let measure = move |_| {
        busy.set(true);
        spawn_local(async move {
            measurement.try_set(model.measure().await);
            busy.try_set(false);
        });
    };
    let report = move || {
        let Measurement { cpu, webgpu } = measurement.get()?;
        let gpu = webgpu.map_or(say::NO_GPU.get().into(), |time| say::GPU_TIME.with(time.round()));
        Some(format!("{} {gpu}", say::CPU_TIME.with(cpu.round())))
    };
    view! {
        <p><button disabled=move || busy.get() || !model.is_ready() on:click=measure>{t(say::MEASURE)}</button></p>
        <p role="status">{report}</p>
    }
}
