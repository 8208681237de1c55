//! The one training loop, with its checkpoints.

use std::time::Instant;

use super::batches::{self, Batch};
use super::calibrate::calibrate;
use super::checkpoint::Checkpoint;
use super::dataset::Text;
use super::figures::{self, predict};
use super::learner::Learner;
use super::progress::Progress;
use super::validate::Judge;
use super::weights::Weights;
use super::{Options, Recipe, TrainError};
use crate::model::Reader;

/// Validation follows a pass only once this many tokens have been learned for each word that it reads.
const TOKENS_A_VALIDATED_WORD: usize = 6;

pub fn fine_tune(
    recipe: &Recipe,
    options: &Options,
    reader: &Reader,
    weights: Weights,
    training: &[Text],
    validation: &[&Text],
) -> Result<Weights, TrainError> {
    let passes = batches::plan(recipe, training, &reader.vocabulary);
    let (path, fingerprint) = (options.cache.checkpoint(&recipe.name), fingerprint(recipe, &passes));
    let total_steps = passes.iter().map(Vec::len).sum();
    if total_steps == 0 {
        return Err(TrainError::NothingToLearn);
    }
    eprintln!("{total_steps} steps over {} tokens", passes.iter().flatten().map(batches::tokens).sum::<usize>());
    let start = if options.restart || !path.exists() {
        Checkpoint::at_start(weights)
    } else {
        Checkpoint::load(&path, &weights, Some(&fingerprint))
            .inspect(|checkpoint| eprintln!("Resuming after step {}", checkpoint.steps_done))?
    };
    let mut learner = Learner::new(recipe, &options.machine, reader, total_steps, &start);
    drop(start);
    let (mut progress, mut saved) = (Progress::new(total_steps), Instant::now());
    let validate_after = TOKENS_A_VALIDATED_WORD * validation.iter().map(|text| text.words.len()).sum::<usize>();
    let (mut pass_start, mut unvalidated) = (0, 0);
    for (number, pass) in (1..).zip(&passes) {
        for batch in pass.get(learner.steps_done - pass_start..).unwrap_or_default() {
            let loss = learner.step(batch);
            if !loss.is_finite() {
                return Err(TrainError::Diverged(learner.steps_done));
            }
            if saved.elapsed() >= options.checkpoint_every || learner.steps_done == total_steps {
                learner.checkpoint().save(&path, &fingerprint)?;
                saved = Instant::now();
            }
            progress.record(learner.steps_done, loss, batches::tokens(batch));
            unvalidated += batches::tokens(batch);
        }
        pass_start += pass.len();
        if unvalidated >= validate_after && number < passes.len() {
            let (judge, weights) =
                (Judge { design: &recipe.design, reader, machine: &options.machine }, learner.weights());
            let scores = judge.quantised(&weights.quantise(recipe.export.weight_bits), &weights.extras, validation);
            let outcomes = predict(&calibrate(recipe, validation, &scores), validation, &scores);
            figures::by_source(&format!("Validation after pass {number}"), recipe, &outcomes);
            unvalidated = 0;
        }
    }
    Ok(learner.weights())
}

/// Covers what shapes the weights. The other settings may change, and a finished run then only exports again.
fn fingerprint(recipe: &Recipe, passes: &[Vec<Batch>]) -> String {
    let Recipe { seed, encoder, start_from, design, learning, export, .. } = recipe;
    let heads = (design.recurrent, design.verdict, design.roles);
    let settings = serde_json::json!([seed, encoder, start_from, heads, learning, export.embedding_bits]);
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(settings.to_string().as_bytes());
    for example in passes.iter().flatten().flatten() {
        hasher.update(bytemuck::cast_slice(&example.ids));
        hasher.update(&Vec::from_iter(example.verdicts.iter().map(|&verdict| verdict as u8)));
        hasher.update(&[example.may_be_neither.into()]);
        hasher.update(bytemuck::cast_slice(example.leaning.as_slice()));
        hasher.update(bytemuck::cast_slice(&example.roles));
        hasher.update(&example.span_weight.to_le_bytes());
    }
    format!("{:08x}", hasher.finalize())
}
