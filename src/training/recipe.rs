//! The recipe file: everything that decides what a run produces. docs/training.md describes each setting.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::TrainError;
use crate::model::{Linear, Matrix};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// Names the model in every result, and the run's folder.
    pub name: String,
    pub seed: u64,
    /// A Hugging Face name, or a folder.
    pub encoder: String,
    /// An earlier run whose weights replace the encoder's.
    pub start_from: Option<String>,
    /// Earlier runs whose mean prediction stands in for unknown spans.
    #[serde(default)]
    pub teachers: Vec<String>,
    pub window: usize,
    pub validation_share: f64,
    pub learning: Learning,
    #[serde(default)]
    pub augment: Augment,
    pub export: Export,
    #[serde(rename = "source")]
    pub sources: Vec<Source>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Learning {
    pub passes: usize,
    pub batch_tokens: usize,
    pub rate: f64,
    /// Each layer learns at this share of the rate of the one above.
    pub layer_decay: f64,
    /// The heads learn at this multiple of the rate.
    pub head_rate: f64,
    pub warm_up: f64,
    pub weight_decay: f32,
    pub dropout: f64,
    pub span_weight: f32,
}

/// Chances, each for one view of a text.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Augment {
    pub lower_case: f64,
    pub add_link: f64,
    /// Of an extra span view being a few sentences, not the whole text.
    pub sentences: f64,
    /// Of each word in an extra span view being replaced by another word that has the same roles.
    pub replace_word: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Export {
    /// Where to copy the model, besides the run's folder.
    pub path: Option<PathBuf>,
    pub vocabulary: usize,
    pub embedding_bits: u8,
    pub weight_bits: u8,
    pub ngram_buckets: usize,
    /// How often the verdicts that are not unsure must be right, in every source's validation split.
    pub sure_accuracy: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    /// A file, or a folder of files. `{data}` stands for `train --data`.
    pub path: String,
    /// How often a pass sees each text, on average.
    pub views: f64,
    /// Further views of each text with gold spans, which teach spans alone.
    #[serde(default)]
    pub span_views: f64,
    /// The weight of its gold spans in the loss.
    #[serde(default = "full_weight")]
    pub span_weight: f32,
    /// The chance of a view being set among the NEITHER texts of the sources that leave this at zero.
    #[serde(default)]
    pub surround: f64,
    /// Whether its validation spans choose the span thresholds.
    #[serde(default)]
    pub tunes_spans: bool,
}

fn full_weight() -> f32 {
    1.0
}

impl Recipe {
    pub fn read(path: &Path) -> Result<Self, TrainError> {
        let invalid = |reason: String| TrainError::Invalid { path: path.into(), reason };
        let text = std::fs::read_to_string(path).map_err(TrainError::at(path))?;
        let recipe: Self = toml::from_str(&text).map_err(|error| invalid(error.to_string()))?;
        recipe.first_fault().map_or(Ok(recipe), |rule| Err(invalid(rule.into())))
    }

    fn first_fault(&self) -> Option<&'static str> {
        let Self { learning, augment, export, sources, .. } = self;
        let is_name = |name: &String| {
            name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
        };
        let mut chances =
            [augment.lower_case, augment.add_link, augment.sentences, augment.replace_word, learning.warm_up]
                .into_iter()
                .chain([export.sure_accuracy, learning.layer_decay])
                .chain(sources.iter().map(|source| source.surround));
        let mut views = sources.iter().flat_map(|source| [source.views, source.span_views]);
        let rules = [
            (is_name(&self.name), "name may hold only letters, digits, '-', '_' and '.'"),
            ((16..=512).contains(&self.window), "window must be from 16 to 512"),
            (
                self.validation_share > 0.0 && self.validation_share <= 0.5,
                "validation_share must be above 0, up to 0.5",
            ),
            (learning.passes > 0 && learning.rate > 0.0, "passes and rate must be above 0"),
            (learning.batch_tokens >= self.window, "batch_tokens must be at least the window"),
            ((0.0..1.0).contains(&learning.dropout), "dropout must be from 0 to below 1"),
            (chances.all(|chance| (0.0..=1.0).contains(&chance)), "chances and shares must be from 0 to 1"),
            (
                !sources.is_empty() && views.all(|views| (0.0..=100.0).contains(&views)),
                "sources need views from 0 to 100",
            ),
            (Matrix::BITS.contains(&export.embedding_bits), "embedding_bits must be from 2 to 8"),
            ((2..=Linear::MAX_BITS).contains(&export.weight_bits), "weight_bits must be from 2 to 7"),
            (export.ngram_buckets > 0 && export.ngram_buckets % 8 == 0, "ngram_buckets must be a multiple of 8"),
        ];
        rules.into_iter().find(|(holds, _)| !holds).map(|(_, rule)| rule)
    }
}
