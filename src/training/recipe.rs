//! The recipe file: everything that decides what a run produces. docs/training.md describes each setting.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::TrainError;
use super::design::Design;
use super::ngrams::NgramFit;
use super::options::is_model_file;
use crate::model::{Linear, Matrix};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Recipe {
    /// Names the model in every result, and the run's folder.
    pub name: String,
    pub seed: u64,
    /// A Hugging Face name, or a folder.
    pub encoder: String,
    /// An earlier run whose weights replace the encoder's.
    pub start_from: Option<String>,
    pub window: usize,
    pub validation_share: f64,
    pub design: Design,
    pub learning: Learning,
    pub augment: Augment,
    pub export: Export,
    #[serde(rename = "source")]
    pub sources: Vec<Source>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Learning {
    pub passes: usize,
    /// A budget, which takes the place of `passes`.
    pub tokens: Option<usize>,
    pub batch_tokens: usize,
    pub batch_windows: Option<usize>,
    pub rate: f64,
    /// Each layer learns at this share of the rate of the one above.
    pub layer_decay: f64,
    /// This many of the lowest layers stay as they are, which spares their gradients.
    pub frozen_layers: usize,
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
    /// Of an extra span view, or one of an ordinary text, being a few sentences, not the whole text.
    pub sentences: f64,
    /// Of each word in an extra span view being replaced by another word that has the same roles.
    pub replace_word: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Export {
    /// Where to copy the model, besides the run's folder.
    pub path: Option<PathBuf>,
    pub vocabulary: usize,
    pub embedding_bits: u8,
    pub weight_bits: u8,
    /// How much training text guides the rounding of weights.
    pub rounding_tokens: usize,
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
    #[serde(default = "one")]
    pub views: f64,
    /// Further views of each text with gold spans, which teach spans alone.
    #[serde(default)]
    pub span_views: f64,
    /// The weight of its gold spans in the loss.
    #[serde(default = "one")]
    pub span_weight: f32,
    /// The chance of a view being set among the NEITHER texts of the sources that leave this at zero.
    #[serde(default)]
    pub surround: f64,
    /// Earlier runs whose mean prediction stands in for its unknown spans.
    #[serde(default)]
    pub teachers: Vec<String>,
    /// How many new texts the teachers label for each of its own, cut and joined from them. A pass sees each once.
    #[serde(default)]
    pub collages: f64,
    /// Whether its validation spans choose the span thresholds.
    #[serde(default)]
    pub tunes_spans: bool,
}

fn one<T: From<u8>>() -> T {
    T::from(1)
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            name: String::new(),
            seed: 1,
            encoder: String::new(),
            start_from: None,
            window: 256,
            validation_share: 0.1,
            design: Design::default(),
            learning: Learning::default(),
            augment: Augment::default(),
            export: Export::default(),
            sources: Vec::new(),
        }
    }
}

impl Default for Learning {
    /// The usual settings for BERT, which the task's organisers used too.
    fn default() -> Self {
        Self {
            passes: 3,
            tokens: None,
            batch_tokens: 4096,
            batch_windows: None,
            rate: 2e-5,
            layer_decay: 1.0,
            frozen_layers: 0,
            head_rate: 1.0,
            warm_up: 0.1,
            weight_decay: 0.01,
            dropout: 0.1,
            span_weight: 1.0,
        }
    }
}

impl Default for Export {
    fn default() -> Self {
        Self {
            path: None,
            vocabulary: 40_000,
            embedding_bits: 8,
            weight_bits: 7,
            rounding_tokens: 12_000,
            ngram_buckets: 1 << 18,
            sure_accuracy: 0.0,
        }
    }
}

fn read_settings(path: &Path) -> Result<toml::Table, TrainError> {
    let text = std::fs::read_to_string(path).map_err(TrainError::at(path))?;
    // As a recipe first, so that a wrong setting is reported with its own file and line.
    toml::from_str::<Recipe>(&text).and_then(|_| text.parse()).map_err(TrainError::invalid(path))
}

fn lay_over(settings: &mut toml::Table, changes: toml::Table) {
    for (key, change) in changes {
        match (settings.get_mut(&key), change) {
            (Some(toml::Value::Table(table)), toml::Value::Table(changes)) => lay_over(table, changes),
            (_, change) => drop(settings.insert(key, change)),
        }
    }
}

impl Recipe {
    /// `changes` is a file of settings that replace the recipe's. The result is another run, with files of its own.
    pub fn read(path: &Path, changes: Option<&Path>) -> Result<Self, TrainError> {
        let mut settings = read_settings(path)?;
        if let Some(changes) = changes {
            if let Some(toml::Value::Table(export)) = settings.get_mut("export") {
                export.remove("path");
            }
            lay_over(&mut settings, read_settings(changes)?);
        }
        let mut recipe: Self = settings.try_into().map_err(TrainError::invalid(path))?;
        if let Some(suffix) = changes.and_then(Path::file_stem) {
            recipe = recipe.variant(&suffix.to_string_lossy().replace(' ', "-"));
        }
        recipe.first_fault().map_or(Ok(recipe), |rule| Err(TrainError::invalid(path)(rule)))
    }

    /// Adds a suffix to this run's name, and to those of the runs that it learns from.
    pub(super) fn variant(&self, suffix: &str) -> Self {
        let mut variant = self.clone();
        let teachers = variant.sources.iter_mut().flat_map(|source| &mut source.teachers);
        let earlier = variant.start_from.iter_mut().chain(teachers).filter(|run| !is_model_file(run));
        earlier.chain([&mut variant.name]).for_each(|run| *run = format!("{run}-{suffix}"));
        variant
    }

    pub(super) fn earlier_runs(&self) -> impl Iterator<Item = &String> {
        self.start_from.iter().chain(self.sources.iter().flat_map(|source| &source.teachers))
    }

    fn first_fault(&self) -> Option<&'static str> {
        let Self { design, learning, augment, export, sources, .. } = self;
        let is_name = |name: &String| {
            name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
        };
        let mut chances =
            [augment.lower_case, augment.add_link, augment.sentences, augment.replace_word, learning.warm_up]
                .into_iter()
                .chain([export.sure_accuracy, learning.layer_decay])
                .chain(sources.iter().map(|source| source.surround));
        let mut views = sources.iter().flat_map(|source| [source.views, source.span_views, source.collages]);
        let rules = [
            (is_name(&self.name), "it needs a name, of letters, digits, '-', '_' and '.'"),
            (design.ngrams_alone || !self.encoder.is_empty(), "it needs an encoder"),
            (
                export.path.is_none() || design.fits_a_model_file(),
                "a model file cannot hold this design, so export.path must be left out",
            ),
            ((16..=512).contains(&self.window), "window must be from 16 to 512"),
            (
                self.validation_share > 0.0 && self.validation_share <= 0.5,
                "validation_share must be above 0, up to 0.5",
            ),
            (learning.passes > 0 && learning.rate > 0.0, "passes and rate must be above 0"),
            (
                learning.tokens != Some(0) && learning.batch_windows != Some(0),
                "tokens and batch_windows must be above 0",
            ),
            (learning.batch_tokens >= self.window, "batch_tokens must be at least the window"),
            ((0.0..1.0).contains(&learning.dropout), "dropout must be from 0 to below 1"),
            (chances.all(|chance| (0.0..=1.0).contains(&chance)), "chances and shares must be from 0 to 1"),
            (
                !sources.is_empty() && views.all(|views| (0.0..=100.0).contains(&views)),
                "sources need views from 0 to 100",
            ),
            (
                sources.iter().all(|source| source.collages == 0.0 || !source.teachers.is_empty()),
                "collages need teachers",
            ),
            (Matrix::BITS.contains(&export.embedding_bits), "embedding_bits must be from 2 to 8"),
            ((2..=Linear::MAX_BITS).contains(&export.weight_bits), "weight_bits must be from 2 to 7"),
            (NgramFit::allows(export.ngram_buckets), "ngram_buckets must be a multiple of 8, up to 2^24"),
        ];
        rules.into_iter().chain(design.rules()).find(|(holds, _)| !holds).map(|(_, rule)| rule)
    }
}
