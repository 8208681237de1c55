//! The stages of a run, in order.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::batches::{self, Batch};
use super::calibrate::calibrate;
use super::checkpoint::Checkpoint;
use super::dataset::{Dataset, Text};
use super::learner::Learner;
use super::pretrained::Pretrained;
use super::progress::Progress;
use super::weights::Weights;
use super::{Machine, Recipe, TrainError, hub, logistic, prune, teachers, validate};
use crate::decode::{Calibration, Scores};
use crate::model::{Model, Reader};
use crate::whole_file;

const CHECKPOINT: &str = "checkpoint.safetensors";
const MODEL: &str = "plotline.model";

pub struct Options {
    /// What `{data}` stands for in the recipe.
    pub data: PathBuf,
    /// Holds downloaded encoders, and a folder for each run.
    pub cache: PathBuf,
    pub machine: Machine,
    pub checkpoint_every: Duration,
    /// Whether to ignore this run's checkpoint.
    pub restart: bool,
}

impl Options {
    fn run_file(&self, run: &str, file: &str) -> PathBuf {
        self.cache.join("runs").join(run).join(file)
    }
}

pub fn default_cache() -> PathBuf {
    dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("plotline")
}

pub fn train(recipe: &Recipe, options: &Options) -> Result<(), TrainError> {
    let mut dataset = Dataset::load(recipe, &options.data)?;
    eprintln!("{} texts to train on, {} to validate on", dataset.training.len(), dataset.validation.len());
    let (reader, mut weights) = prepare(recipe, options, &dataset.training)?;
    if let Some(run) = &recipe.start_from {
        [weights, _, _] = Checkpoint::load(&options.run_file(run, CHECKPOINT), &weights)?.0.state;
    }
    teachers::label(
        &mut dataset.training,
        &Vec::from_iter(recipe.teachers.iter().map(|run| options.run_file(run, MODEL))),
    )?;
    let passes = batches::plan(recipe, &dataset.training, &reader.vocabulary);
    let weights = fine_tune(recipe, options, &reader, weights, &passes, &dataset.validation)?;
    export(recipe, options, reader, &weights, &dataset.validation)
}

/// Embeddings are frozen, so they are pruned and quantised first, and the layers learn from them as they will be.
fn prepare(recipe: &Recipe, options: &Options, texts: &[Text]) -> Result<(Reader, Weights), TrainError> {
    let pretrained = Pretrained::load(&hub::locate(&recipe.encoder, &options.cache)?, recipe.window)?;
    let words = texts.iter().map(|text| text.words.as_slice());
    let (vocabulary, embeddings) =
        prune::prune(&pretrained, words, recipe.export.vocabulary, recipe.export.embedding_bits);
    let ngrams = logistic::fit_ngrams(texts, recipe.export.ngram_buckets);
    let (name, shape, calibration) = (recipe.name.clone(), pretrained.shape, Calibration::default());
    Ok((Reader { name, shape, vocabulary, embeddings, ngrams, calibration }, pretrained.weights))
}

fn fine_tune(
    recipe: &Recipe,
    options: &Options,
    reader: &Reader,
    weights: Weights,
    passes: &[Vec<Batch>],
    validation: &[Text],
) -> Result<Weights, TrainError> {
    let (path, fingerprint) = (options.run_file(&recipe.name, CHECKPOINT), fingerprint(recipe, passes));
    let total_steps = passes.iter().map(Vec::len).sum();
    eprintln!("{total_steps} steps over {} tokens", passes.iter().flatten().map(batches::tokens).sum::<usize>());
    let start = if options.restart || !path.exists() {
        Checkpoint::at_start(weights)
    } else {
        resume(&path, &weights, &fingerprint)?
    };
    let mut learner = Learner::new(recipe, &options.machine, reader, total_steps, &start);
    drop(start);
    let (mut progress, mut saved) = (Progress::new(total_steps), Instant::now());
    let mut pass_start = 0;
    for (number, pass) in (1..).zip(passes) {
        let remaining = pass.get(learner.steps_done - pass_start..).unwrap_or_default();
        for batch in remaining {
            let loss = learner.step(batch);
            if !loss.is_finite() {
                return Err(TrainError::Diverged(learner.steps_done));
            }
            if saved.elapsed() >= options.checkpoint_every || learner.steps_done == total_steps {
                learner.checkpoint().save(&path, &fingerprint)?;
                saved = Instant::now();
            }
            progress.record(learner.steps_done, loss, batches::tokens(batch));
        }
        pass_start += pass.len();
        if !remaining.is_empty() && number < passes.len() {
            let network = learner.weights().quantise(recipe.export.weight_bits);
            let scores = validate::quantised_scores(reader, &network, &Vec::from_iter(validation));
            report(
                &format!("after pass {number}"),
                recipe,
                &calibrate(recipe, validation, &scores),
                validation,
                &scores,
            );
        }
    }
    Ok(learner.weights())
}

fn resume(path: &Path, like: &Weights, fingerprint: &str) -> Result<Checkpoint, TrainError> {
    let (checkpoint, saved_fingerprint) = Checkpoint::load(path, like)?;
    if saved_fingerprint != fingerprint {
        return Err(TrainError::OtherRun(path.into()));
    }
    eprintln!("Resuming after step {}", checkpoint.steps_done);
    Ok(checkpoint)
}

/// Covers what shapes the weights. The other export settings may change, and a finished run then only exports again.
fn fingerprint(recipe: &Recipe, passes: &[Vec<Batch>]) -> String {
    let Recipe { seed, encoder, start_from, teachers, learning, export, .. } = recipe;
    let settings = serde_json::json!([seed, encoder, start_from, teachers, learning, export.embedding_bits]);
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(settings.to_string().as_bytes());
    for example in passes.iter().flatten().flatten() {
        hasher.update(bytemuck::cast_slice(&example.ids));
        hasher.update(&Vec::from_iter(example.verdicts.iter().map(|&verdict| verdict as u8)));
        hasher.update(bytemuck::cast_slice(&example.roles));
        hasher.update(&example.span_weight.to_le_bytes());
    }
    format!("{:08x}", hasher.finalize())
}

fn export(
    recipe: &Recipe,
    options: &Options,
    mut reader: Reader,
    weights: &Weights,
    validation: &[Text],
) -> Result<(), TrainError> {
    let network = weights.quantise(recipe.export.weight_bits);
    let scores = validate::quantised_scores(&reader, &network, &Vec::from_iter(validation));
    reader.calibration = calibrate(recipe, validation, &scores);
    let float_scores = validate::float_scores(&reader, weights, &options.machine, validation);
    let float = report("before quantisation", recipe, &reader.calibration, validation, &float_scores);
    let quantised = report("of the quantised model", recipe, &reader.calibration, validation, &scores);
    let figures = serde_json::json!({ "calibration": reader.calibration, "float": float, "quantised": quantised });
    write(&options.run_file(&recipe.name, "validation.json"), format!("{figures:#}\n").as_bytes())?;
    let bytes = Model { reader, network }.to_bytes();
    [options.run_file(&recipe.name, MODEL)].iter().chain(&recipe.export.path).try_for_each(|path| write(path, &bytes))
}

/// Prints each source's headline figures, and returns all of them.
fn report(
    when: &str,
    recipe: &Recipe,
    calibration: &Calibration,
    texts: &[Text],
    scores: &[Scores],
) -> serde_json::Value {
    eprintln!("Validation {when}:");
    let reports = validate::reports(recipe, calibration, texts, scores);
    reports.iter().for_each(|(source, report)| eprintln!("  {source}: {}", report.summary()));
    reports.into_iter().map(|(source, report)| (source, serde_json::json!(report))).collect()
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), TrainError> {
    whole_file::replace(path, |file| file.write_all(bytes)).map_err(TrainError::at(path))?;
    eprintln!("Wrote {}", path.display());
    Ok(())
}
