//! Plans every batch of a run from the seed, so that a resumed run sees what an unbroken one would.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::dataset::{RoleTargets, Text};
use super::recipe::Recipe;
use super::views::{View, Viewer};
use crate::Verdict;
use crate::text::{self, Vocabulary, windows};

/// One window, with its targets.
pub struct Example {
    /// With the enclosing tokens.
    pub ids: Vec<u32>,
    /// Like `roles`, one for each token but the enclosing ones, or empty if unknown.
    pub verdicts: Vec<Verdict>,
    pub roles: Vec<RoleTargets>,
    pub span_weight: f32,
}

pub type Batch = Vec<Example>;

/// The batches of each pass.
pub fn plan(recipe: &Recipe, texts: &[Text], vocabulary: &Vocabulary) -> Vec<Vec<Batch>> {
    let texts: Vec<_> = texts.par_iter().map(|text| (text, text::language(&text.words, vocabulary))).collect();
    let viewer = Viewer::new(recipe, texts.iter().copied());
    let random = &mut ChaCha8Rng::seed_from_u64(recipe.seed);
    // Each text's fractional views carry over between passes, so none is seen again before all have been seen.
    let phases: Vec<f64> = texts.iter().map(|_| random.random()).collect();
    let mut plan_pass = |pass: usize| {
        let mut examples = Vec::new();
        for (&(text, language), phase) in texts.iter().zip(&phases) {
            let source = &recipe.sources[text.source];
            let due =
                |views: f64| (phase + views * (pass + 1) as f64) as usize - (phase + views * pass as f64) as usize;
            let has_gold_spans = text.record.annotations.is_some();
            for _ in 0..due(source.views) {
                let mut windows = cut(&viewer.whole(text, language, random), vocabulary, recipe.window);
                // One window stands for a long text, most often the first, which tends to set its frame.
                let chosen = if random.random_bool(0.5) { 0 } else { random.random_range(0..windows.len()) };
                examples.push(windows.swap_remove(chosen));
                if has_gold_spans {
                    examples.extend(windows.into_iter().map(|example| Example { verdicts: Vec::new(), ..example }));
                }
            }
            for _ in 0..if has_gold_spans { due(source.span_views) } else { 0 } {
                examples.extend(cut(&viewer.spans_only(text, language, random), vocabulary, recipe.window));
            }
        }
        examples.shuffle(random);
        fill_batches(examples, recipe.learning.batch_tokens)
    };
    (0..recipe.learning.passes).map(&mut plan_pass).collect()
}

fn cut(view: &View, vocabulary: &Vocabulary, size: usize) -> Vec<Example> {
    let (words, roles): (Vec<_>, Vec<_>) = view.words.iter().cloned().unzip();
    let tokens = vocabulary.tokenise(&words);
    let example = |window: text::Window| Example {
        ids: vocabulary.enclose(&tokens.ids[window.tokens.clone()]),
        verdicts: (tokens.words[window.tokens.clone()].iter())
            .filter_map(|word| {
                view.verdict.map(|verdict| if view.own.contains(word) { verdict } else { Verdict::Neither })
            })
            .collect(),
        roles: tokens.words[window.tokens].iter().filter(|_| view.span_weight > 0.0).map(|&word| roles[word]).collect(),
        span_weight: view.span_weight,
    };
    windows(tokens.ids.len(), size).into_iter().map(example).collect()
}

fn fill_batches(examples: Vec<Example>, batch_tokens: usize) -> Vec<Batch> {
    let mut batches: Vec<Batch> = Vec::new();
    for example in examples {
        match batches.last_mut() {
            Some(batch) if tokens(batch) + example.ids.len() <= batch_tokens => batch.push(example),
            _ => batches.push(vec![example]),
        }
    }
    batches
}

pub fn tokens(batch: &Batch) -> usize {
    batch.iter().map(|example| example.ids.len()).sum()
}
