//! Scores texts with a network in training, as floats or quantised, and reports on the validation split.

use rayon::prelude::*;

use super::dataset::Text;
use super::machine::{Dropout, Machine};
use super::recipe::Recipe;
use super::weights::{Weights, values};
use crate::decode::{Calibration, Passage, Scores};
use crate::model::cpu::{Cpu, Instructions};
use crate::model::{Linear, Network, Norm, OUTPUTS, Reader};
use crate::score::{Prediction, Report};

const TEXTS_A_FLOAT_BATCH: usize = 16;

pub fn quantised_scores(reader: &Reader, network: &Network<Linear, Norm>, texts: &[&Text]) -> Vec<Scores> {
    let cpu = Cpu::new(network, reader.shape, Instructions::fastest());
    let score = |text: &&Text| {
        let passage = Passage::new(reader, &text.words);
        passage.scores(&passage.embedded().map(|window| cpu.run(window)).collect::<Vec<_>>())
    };
    texts.par_iter().map(score).collect()
}

pub fn float_scores(reader: &Reader, weights: &Weights, machine: &Machine, texts: &[Text]) -> Vec<Scores> {
    let network = weights.to_tensors(&machine.device());
    let mut scores = Vec::new();
    for texts in texts.chunks(TEXTS_A_FLOAT_BATCH) {
        let passages: Vec<_> = texts.iter().map(|text| Passage::new(reader, &text.words)).collect();
        let windows: Vec<_> = passages.iter().flat_map(Passage::embedded).collect();
        let (logits, starts) = machine.forward(&network, reader.shape, &windows, Dropout::default());
        let logits = values(&logits);
        let mut logits = windows
            .iter()
            .zip(starts)
            .map(|(window, start)| logits[start * OUTPUTS..][..window.len() / reader.shape.width * OUTPUTS].to_vec());
        for passage in &passages {
            scores.push(passage.scores(&logits.by_ref().take(passage.window_count()).collect::<Vec<_>>()));
        }
    }
    scores
}

/// A report for each source that has validation texts.
pub fn reports(recipe: &Recipe, calibration: &Calibration, texts: &[Text], scores: &[Scores]) -> Vec<(String, Report)> {
    let report = |source: usize| {
        let own = texts.iter().zip(scores).filter(|(text, _)| text.source == source);
        let predict =
            |(text, scores): (&Text, _)| Prediction::from(calibration.decode(&text.record.text, &text.words, scores));
        Report::new(own.clone().map(|(text, _)| &text.record), &own.map(predict).collect::<Vec<_>>())
    };
    let all = recipe.sources.iter().enumerate().map(|(index, source)| (source.path.clone(), report(index)));
    all.filter(|(_, report)| report.texts > 0).collect()
}
