//! `train compare`: finished runs in one Markdown table, with bootstrap intervals.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::dataset::Text;
use super::figures::{predict, report};
use super::system::System;
use super::{Cache, Machine, TrainError, read};
use crate::corpus::read_labelled;

const COLUMNS: [(&str, &str); 3] = [
    ("MCC", "/two_class/mcc"),
    ("Span-F1, published", "/spans/f1_published"),
    ("Span-F1, leaderboard", "/spans/f1_leaderboard"),
];

/// Tabulates `runs`, or every finished run if there are none: their validation figures, or their scores on `gold`.
pub fn compare(runs: &[String], gold: &[PathBuf], cache: &Cache) -> Result<String, TrainError> {
    let runs = if runs.is_empty() { finished_runs(cache, !gold.is_empty())? } else { runs.into() };
    let mut table = format!("| Run | Data | Texts | {} |\n", COLUMNS.map(|(title, _)| title).join(" | "));
    table += &format!("|{}\n", "---|".repeat(3 + COLUMNS.len()));
    for run in &runs {
        for (data, report) in if gold.is_empty() { stored(run, cache)? } else { scored(run, gold, cache)? } {
            let cells = COLUMNS.map(|(_, pointer)| report.pointer(pointer).and_then(interval).unwrap_or_default());
            if cells.iter().any(|cell| !cell.is_empty()) {
                let data = data.trim_start_matches("{data}/");
                table += &format!("| {run} | {data} | {} | {} |\n", report["texts"], cells.join(" | "));
            }
        }
    }
    Ok(table)
}

/// Cross-validation leaves figures with no one system behind them.
fn finished_runs(cache: &Cache, need_system: bool) -> Result<Vec<String>, TrainError> {
    let names =
        cache.runs().read_dir().into_iter().flatten().filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let mut runs: Vec<String> =
        names.filter(|run| cache.figures(run).exists() && (!need_system || cache.system(run).exists())).collect();
    runs.sort();
    if runs.is_empty() { Err(TrainError::invalid(&cache.runs())("there is no finished run here")) } else { Ok(runs) }
}

fn stored(run: &str, cache: &Cache) -> Result<Vec<(String, Value)>, TrainError> {
    let path = cache.figures(run);
    let figures: Value = serde_json::from_slice(&read(&path)?).map_err(TrainError::invalid(&path))?;
    let reports = figures["scores"].as_object().ok_or("it has no scores").map_err(TrainError::invalid(&path))?;
    Ok(reports.clone().into_iter().collect())
}

fn scored(run: &str, gold: &[PathBuf], cache: &Cache) -> Result<Vec<(String, Value)>, TrainError> {
    let system = System::of_run(run, cache)?;
    let score = |path: &Path| {
        eprintln!("Scoring {run} on {}", path.display());
        let texts = read_labelled(path)?.into_iter().map(|record| Text::new(record, 0).read_by(&system.design, path));
        let texts = texts.collect::<Result<Vec<_>, _>>()?;
        let texts = Vec::from_iter(texts.iter().filter(|text| !text.words.is_empty()));
        let outcomes = predict(system.calibration(), &texts, &system.scores(&Machine::Cpu, &texts));
        Ok((path.display().to_string(), json!(report(&system.design, &outcomes))))
    };
    gold.iter().map(|path| score(path)).collect()
}

fn interval(estimate: &Value) -> Option<String> {
    let [value, low, high] = ["value", "low", "high"].map(|field| estimate[field].as_f64());
    Some(format!("{:.3} ({:.3}–{:.3})", value?, low?, high?))
}
