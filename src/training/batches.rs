//! Plans every batch of a run from the seed, so that a resumed run sees what an unbroken one would.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::dataset::{RoleTargets, Text};
use super::design::Tasks;
use super::recipe::{Learning, Recipe};
use super::views::{View, Viewer};
use crate::Verdict;
use crate::text::{self, Vocabulary, windows};

/// One window, with its targets.
#[derive(Default)]
pub struct Example {
    /// With the enclosing tokens.
    pub ids: Vec<u32>,
    /// Like `roles`, one for each token but the enclosing ones, or empty if unknown.
    pub verdicts: Vec<Verdict>,
    /// Whether NEITHER is as right as those.
    pub may_be_neither: bool,
    /// As [`Text::leaning`].
    pub leaning: Option<f32>,
    pub roles: Vec<RoleTargets>,
    pub span_weight: f32,
}

pub type Batch = Vec<Example>;

/// Ends the search for a budget's tokens among views that give none.
const MOST_PASSES: usize = 10_000;

/// The batches of each pass.
pub fn plan(recipe: &Recipe, texts: &[Text], vocabulary: &Vocabulary) -> Vec<Vec<Batch>> {
    let teaching = texts.par_iter().filter(|text| recipe.design.tasks != Tasks::Spans || text.roles.is_some());
    let texts: Vec<_> = teaching.map(|text| (text, text::language(&text.words, vocabulary))).collect();
    let viewer = Viewer::new(recipe, texts.iter().copied());
    let random = &mut ChaCha8Rng::seed_from_u64(recipe.seed);
    // Each text's fractional views carry over between passes, so none is seen again before all have been seen.
    let phases: Vec<f64> = texts.iter().map(|_| random.random()).collect();
    let plan_pass = |pass: usize| {
        let mut examples = Vec::new();
        for (&(text, language), phase) in texts.iter().zip(&phases) {
            if text.is_collage {
                examples.extend(cut(&viewer.plain(text, None), vocabulary, recipe));
                continue;
            }
            let source = &recipe.sources[text.source];
            let due =
                |views: f64| (phase + views * (pass + 1) as f64) as usize - (phase + views * pass as f64) as usize;
            let has_gold_spans = text.record.annotations.is_some();
            for _ in 0..due(source.views) {
                let mut windows = cut(&viewer.whole(text, language, random), vocabulary, recipe);
                // One window stands for a long text, most often the first, which tends to set its frame.
                let chosen = if random.random_bool(0.5) { 0 } else { random.random_range(0..windows.len()) };
                examples.push(windows.swap_remove(chosen));
                if has_gold_spans {
                    examples.extend(windows.into_iter().map(|example| Example { verdicts: Vec::new(), ..example }));
                }
            }
            for _ in 0..if has_gold_spans { due(source.span_views) } else { 0 } {
                examples.extend(cut(&viewer.spans_only(text, language, random), vocabulary, recipe));
            }
        }
        examples.shuffle(random);
        fill_batches(examples, &recipe.learning)
    };
    match recipe.learning.tokens {
        None => (0..recipe.learning.passes).map(plan_pass).collect(),
        Some(budget) => within(budget, (0..MOST_PASSES).map(plan_pass)),
    }
}

/// The first batches of `passes` that reach `budget` tokens.
fn within(mut budget: usize, mut passes: impl Iterator<Item = Vec<Batch>>) -> Vec<Vec<Batch>> {
    let mut kept = Vec::new();
    while budget > 0
        && let Some(mut pass) = passes.next()
    {
        pass.retain(|batch| {
            let left = budget.saturating_sub(tokens(batch));
            std::mem::replace(&mut budget, left) > 0
        });
        kept.push(pass);
    }
    kept
}

fn cut(view: &View, vocabulary: &Vocabulary, recipe: &Recipe) -> Vec<Example> {
    let (words, roles): (Vec<_>, Vec<_>) = view.words.iter().cloned().unzip();
    let mut examples = Vec::new();
    for passage in recipe.design.context.split(&words) {
        let tokens = vocabulary.tokenise(&words[passage.clone()]);
        examples.extend(windows(tokens.ids.len(), recipe.window).into_iter().map(|window| {
            let words = tokens.words[window.tokens.clone()].iter().map(|word| passage.start + word);
            let verdict_of =
                |word| view.verdict.map(|own| if view.own.contains(&word) { own } else { Verdict::Neither });
            Example {
                ids: vocabulary.enclose(&tokens.ids[window.tokens]),
                verdicts: words.clone().filter_map(verdict_of).collect(),
                may_be_neither: view.may_be_neither,
                leaning: view.leaning.filter(|_| recipe.design.tasks != Tasks::Spans),
                roles: words.filter(|_| view.span_weight > 0.0).map(|word| roles[word]).collect(),
                span_weight: view.span_weight,
            }
        }));
    }
    examples
}

fn fill_batches(examples: Vec<Example>, learning: &Learning) -> Vec<Batch> {
    let mut batches: Vec<Batch> = Vec::new();
    for example in examples {
        let fits = |batch: &Batch| {
            tokens(batch) + example.ids.len() <= learning.batch_tokens && Some(batch.len()) != learning.batch_windows
        };
        match batches.last_mut() {
            Some(batch) if fits(batch) => batch.push(example),
            _ => batches.push(vec![example]),
        }
    }
    batches
}

pub fn tokens(batch: &Batch) -> usize {
    batch.iter().map(|example| example.ids.len()).sum()
}
