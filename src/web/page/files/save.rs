//! Saves the results so far, in the file's order.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Job;
use crate::export::{Exporter, Format, Style};
use crate::web::page::browser::{pause, save_file};
use crate::web::page::phrases::{Phrase, files as say, is_spanish, t};

const ROWS_A_TASK: usize = 300;
const FORMATS: [(Format, Phrase, &str, &str); 4] = [
    (Format::Csv, say::SPREADSHEET, "plotline-results.csv", "text/csv"),
    (Format::Html, say::REPORT, "plotline-report.html", "text/html"),
    (Format::Jsonl, Phrase("JSON Lines", "JSON Lines"), "plotline-results.jsonl", "application/jsonl"),
    (Format::Pan, Phrase("PAN JSON", "JSON de PAN"), "plotline-pan.json", "application/json"),
];

#[component]
pub fn Save() -> impl IntoView {
    let job: Job = expect_context();
    let button = move |(format, label, name, media_type): (Format, Phrase, &'static str, &'static str)| {
        let save = move |_| {
            let style = Style { colour: false, spanish: is_spanish() };
            spawn_local(async move {
                _ = export(job, format, style).await.and_then(|text| save_file(name, media_type, &text))
            });
        };
        view! { <button on:click=save>{t(label)}</button> }
    };
    view! { <div class="toolbar divided"><strong>{t(say::SAVE)}</strong>{FORMATS.map(button)}</div> }
}

/// `None` if another file is opened meanwhile.
async fn export(job: Job, format: Format, style: Style) -> Option<String> {
    let mut exporter = Exporter::begin(Vec::new(), format, style).ok()?;
    let (file, total) = (job.source.get_untracked(), job.rows.read_value().len());
    for start in (0..total).step_by(ROWS_A_TASK) {
        for row in job.rows.read_value().get(start..total.min(start + ROWS_A_TASK))? {
            row.reading.iter().try_for_each(|reading| exporter.write(&row.message, reading)).ok()?;
        }
        pause().await;
    }
    String::from_utf8(exporter.finish().ok()?).ok().filter(|_| job.source.get_untracked() == file)
}
