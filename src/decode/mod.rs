//! From the network's logits to a verdict and spans.

mod passage;
pub mod second_look;
mod spans;

pub use passage::{Evidence, Passage, Scores};
use serde::{Deserialize, Serialize};
pub use spans::{Thresholds, find_spans};

use crate::text::Word;
use crate::{Language, Probabilities, Reading, Role, Span};

/// The settings that `train` fits on the validation split.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// Weights of [`Evidence::for_oppositional`].
    pub oppositional: [f32; 2],
    /// Weights of [`Evidence::for_conspiracy`].
    pub conspiracy: [f32; 3],
    /// A verdict less probable than this is unsure.
    pub sure_from: f32,
    pub roles: [Thresholds; Role::COUNT],
}

impl Default for Calibration {
    /// Takes the network at its word.
    fn default() -> Self {
        let roles = [Thresholds { peak: 0.5, extent: 0.3 }; Role::COUNT];
        Self { oppositional: [1.0, 0.0], conspiracy: [1.0, 0.0, 0.0], sure_from: 0.0, roles }
    }
}

impl Calibration {
    /// The caller fills in the model's name.
    pub fn decode(&self, message: &str, words: &[Word], scores: &Scores) -> Reading {
        let probabilities = self.probabilities(scores.evidence);
        let characters: Vec<char> = message.chars().collect();
        let mut spans = Vec::new();
        for (role, thresholds) in Role::ALL.into_iter().zip(self.roles) {
            for (place, score) in find_spans(words, &scores.roles, role, thresholds) {
                let text = characters[place.clone()].iter().collect();
                spans.push(Span { role, start: place.start, end: place.end, text, score });
            }
        }
        spans.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end), span.role));
        spans::cast_once(&mut spans);
        let unsure = scores.language != Language::Other && probabilities.of(probabilities.likeliest()) < self.sure_from;
        Reading { language: scores.language, probabilities, unsure, spans, model: String::new() }
    }

    /// A message without words, which has no evidence, opposes nothing.
    pub fn probabilities(&self, evidence: Option<Evidence>) -> Probabilities {
        let Some(evidence) = evidence else { return Probabilities { conspiracy: 0.0, critical: 0.0, neither: 1.0 } };
        let weigh = |weights: &[f32], values: &[f32]| sigmoid(weights.iter().zip(values).map(|(w, v)| w * v).sum());
        let oppositional = weigh(&self.oppositional, &evidence.for_oppositional());
        let conspiracy = weigh(&self.conspiracy, &evidence.for_conspiracy());
        Probabilities {
            conspiracy: oppositional * conspiracy,
            critical: oppositional * (1.0 - conspiracy),
            neither: 1.0 - oppositional,
        }
    }
}

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
