//! A system's figures on texts that it was not trained on.

use std::collections::BTreeMap;

use super::dataset::Text;
use super::design::{Design, Tasks};
use super::recipe::Recipe;
use crate::decode::{Calibration, Scores};
use crate::score::{Prediction, Report};

pub type Outcome<'a> = (&'a Text, Prediction);

pub fn predict<'a>(calibration: &Calibration, texts: &[&'a Text], scores: &[Scores]) -> Vec<Outcome<'a>> {
    let decode =
        |(&text, scores): (&&'a Text, _)| (text, calibration.decode(&text.record.text, &text.words, scores).into());
    texts.iter().zip(scores).map(decode).collect()
}

/// Leaves out the figures of a task that the design does not learn.
pub fn report<'a>(design: &Design, outcomes: impl IntoIterator<Item = &'a Outcome<'a>>) -> Report {
    let (gold, predictions): (Vec<_>, Vec<_>) =
        outcomes.into_iter().map(|(text, prediction)| (&text.record, prediction.clone())).unzip();
    let report = Report::new(gold, &predictions);
    match design.tasks {
        Tasks::Spans => Report { two_class: None, verdicts: BTreeMap::new(), confidence: None, ..report },
        Tasks::Verdicts => Report { spans: None, ..report },
        Tasks::Both => report,
    }
}

/// Prints each source's headline figures under `title`, and returns all of them.
pub fn by_source(title: &str, recipe: &Recipe, outcomes: &[Outcome]) -> BTreeMap<String, Report> {
    eprintln!("{title}:");
    let mut reports = BTreeMap::new();
    for (index, source) in recipe.sources.iter().enumerate() {
        let report = report(&recipe.design, outcomes.iter().filter(|(text, _)| text.source == index));
        if report.texts > 0 {
            eprintln!("  {}: {}", source.path, report.summary());
            reports.insert(source.path.clone(), report);
        }
    }
    reports
}
