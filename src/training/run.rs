//! The stages of a run, in order.

use std::path::Path;

use serde_json::json;

use super::calibrate::calibrate;
use super::checkpoint::Checkpoint;
use super::dataset::{Dataset, Text};
use super::figures::{self, predict};
use super::fine_tune::fine_tune;
use super::folds::Fold;
use super::ngrams::NgramFit;
use super::options::is_model_file;
use super::pretrained::Pretrained;
use super::system::{Body, System, read_model};
use super::validate::Judge;
use super::weights::Weights;
use super::{Options, Recipe, TrainError, heads, hub, prune, rounding, teachers, write};
use crate::decode::Calibration;
use crate::model::{Model, Reader, Shape};

pub fn train(recipe: &Recipe, options: &Options) -> Result<(), TrainError> {
    run(recipe, options, Dataset::load(recipe, &options.data, None)?).map(drop)
}

/// Makes a run for each fold, and reports on their pooled predictions for the texts that each one never saw.
pub fn cross_validate(recipe: &Recipe, options: &Options, count: usize) -> Result<(), TrainError> {
    if let Some(path) = recipe.earlier_runs().find(|run| is_model_file(run)) {
        return Err(TrainError::invalid(Path::new(path))("a model file may have seen the folds: name a run instead"));
    }
    let mut folds = Vec::new();
    for index in 0..count {
        let mut recipe = recipe.variant(&format!("fold-{}-of-{count}", index + 1));
        recipe.export.path = None;
        let mut dataset = Dataset::load(&recipe, &options.data, Some(Fold { index, count }))?;
        let texts = std::mem::take(&mut dataset.fold);
        let system = run(&recipe, options, dataset)?;
        folds.push((system.scores(&options.machine, &Vec::from_iter(&texts)), system.calibration().clone(), texts));
    }
    let (mut pooled, mut each) = (Vec::new(), Vec::new());
    for (number, (scores, calibration, texts)) in (1..).zip(&folds) {
        let outcomes = predict(calibration, &Vec::from_iter(texts), scores);
        each.push(figures::by_source(&format!("Fold {number}"), recipe, &outcomes));
        pooled.extend(outcomes);
    }
    let figures = json!({ "scores": figures::by_source("All folds", recipe, &pooled), "folds": each });
    export(&options.cache.figures(&format!("{}-{count}-fold", recipe.name)), format!("{figures:#}\n").as_bytes())
}

fn run(recipe: &Recipe, options: &Options, mut dataset: Dataset) -> Result<System, TrainError> {
    let (design, Dataset { training, validation, .. }) = (recipe.design, &mut dataset);
    eprintln!("{}: {} texts to train on, {} to validate on", recipe.name, training.len(), validation.len());
    let validation = Vec::from_iter(&*validation);
    let fit = NgramFit::new(training, design.ngrams, recipe.export.ngram_buckets);
    if design.ngrams_alone {
        let body = Body::Ngrams { fit, calibration: Calibration::default() };
        return finish(recipe, options, System { design, body }, None, &validation);
    }
    let (reader, mut weights) = prepare(recipe, options, training, &fit)?;
    if let Some(run) = &recipe.start_from {
        weights = earlier_weights(run, options, reader.shape, weights)?;
    }
    teachers::teach(training, recipe, options)?;
    let weights = fine_tune(recipe, options, &reader, weights, training, &validation)?;
    let model = Box::new(Model { network: rounding::quantise(&weights, &reader, training, &recipe.export), reader });
    let body = Body::Network { model, extras: weights.extras.clone() };
    finish(recipe, options, System { design, body }, Some(&weights), &validation)
}

/// Embeddings are frozen, so they are pruned and quantised first, and the layers learn from them as they will be.
fn prepare(
    recipe: &Recipe,
    options: &Options,
    texts: &[Text],
    fit: &NgramFit,
) -> Result<(Reader, Weights), TrainError> {
    let pretrained = Pretrained::load(&hub::locate(&recipe.encoder, &options.cache)?, recipe.window)?;
    let words = texts.iter().map(|text| text.words.as_slice());
    let (vocabulary, embeddings) =
        prune::prune(&pretrained, words, recipe.export.vocabulary, recipe.export.embedding_bits);
    let (name, shape, calibration) = (recipe.name.clone(), pretrained.shape, Calibration::default());
    let extras = heads::new_extras(&recipe.design, shape.width, recipe.seed);
    let reader = Reader { name, shape, vocabulary, embeddings, ngrams: fit.quantise(), calibration };
    Ok((reader, Weights { network: pretrained.network, extras }))
}

fn earlier_weights(run: &str, options: &Options, shape: Shape, fresh: Weights) -> Result<Weights, TrainError> {
    if !is_model_file(run) {
        let [weights, _, _] = Checkpoint::load(&options.cache.checkpoint(run), &fresh, None)?.state;
        return Ok(weights);
    }
    let Model { reader, network } = read_model(Path::new(run))?;
    if reader.shape.sizes() != shape.sizes() {
        return Err(TrainError::invalid(Path::new(run))("it was made from another encoder"));
    }
    Ok(Weights::restore(&network, fresh.extras))
}

/// Calibrates and saves. A design that can ship is also scored as `floats`, which shows what quantisation costs.
fn finish(
    recipe: &Recipe,
    options: &Options,
    mut system: System,
    floats: Option<&Weights>,
    validation: &[&Text],
) -> Result<System, TrainError> {
    let Options { cache, machine, .. } = options;
    let scores = system.scores(machine, validation);
    system.calibrate(calibrate(recipe, validation, &scores));
    system.save(&cache.system(&recipe.name))?;
    let report = |title, scores| figures::by_source(title, recipe, &predict(system.calibration(), validation, scores));
    let mut figures = json!({ "calibration": system.calibration(), "scores": report("Validation", &scores) });
    if let (Body::Network { model, .. }, Some(floats), true) = (&system.body, floats, system.design.fits_a_model_file())
    {
        let scores = Judge { design: &system.design, reader: &model.reader, machine }.floats(floats, validation);
        let outcomes = predict(system.calibration(), validation, &scores);
        figures["float_scores"] = json!(figures::by_source("Validation before quantisation", recipe, &outcomes));
        let bytes = model.to_bytes();
        [cache.model(&recipe.name)].iter().chain(&recipe.export.path).try_for_each(|path| export(path, &bytes))?;
    }
    export(&cache.figures(&recipe.name), format!("{figures:#}\n").as_bytes())?;
    Ok(system)
}

fn export(path: &Path, bytes: &[u8]) -> Result<(), TrainError> {
    write(path, bytes).inspect(|()| eprintln!("Wrote {}", path.display()))
}
