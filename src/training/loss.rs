//! The loss of both tasks: cross-entropy on a text's mean verdict logits, and on each token's roles.

use std::ops::Range;

use burn::tensor::{Tensor, activation};

use super::batches::Example;
use super::recipe::Learning;
use crate::decode::sigmoid;
use crate::model::tensor::matrix;
use crate::{Role, Verdict};

/// About the tokens of one message, which puts the two losses on one scale.
const TOKENS_A_VERDICT: f32 = 100.0;

/// The weight of each token also having to say whether its text is oppositional, which locates a paragraph.
const LOCAL_WEIGHT: f32 = 0.5;
/// Softens both sides' logits, so that a sure teacher still says how sure it is.
const TEMPERATURE: f32 = 2.0;
const CLASSES: usize = Verdict::CLASSES.len();

/// `windows` gives each example's rows in `logits`.
/// The sums are divided by the batch's capacity, so an example weighs the same whatever it is batched with.
pub fn loss(logits: Tensor<2>, windows: &[Range<usize>], examples: &[Example], learning: &Learning) -> Tensor<1> {
    let classes = logits.clone().narrow(1, 0, CLASSES);
    let verdicts = verdict_loss(classes.clone(), windows, examples) + leaning_loss(classes, windows, examples);
    let spans = span_loss(logits.clone().narrow(1, CLASSES, logits.dims()[1] - CLASSES), windows, examples);
    (verdicts * TOKENS_A_VERDICT + spans * learning.span_weight) / learning.batch_tokens as f32
}

fn verdict_loss(logits: Tensor<2>, windows: &[Range<usize>], examples: &[Example]) -> Tensor<1> {
    let (device, rows) = (logits.device(), logits.dims()[0]);
    // Each example has a pool for each class. Only a text set among ordinary sentences fills more than one.
    let mut pooling = vec![0.0; examples.len() * CLASSES * rows];
    let mut right_for_pool = vec![[true; CLASSES]; examples.len() * CLASSES];
    let mut right_for_token = vec![[true; CLASSES]; rows];
    let mut shares = vec![0.0; rows];
    for (index, (example, window)) in examples.iter().zip(windows).enumerate() {
        let counts = Verdict::CLASSES.map(|class| example.verdicts.iter().filter(|&&verdict| verdict == class).count());
        for (row, &verdict) in (window.start + 1..).zip(&example.verdicts) {
            let (class, pool) = (verdict as usize, index * CLASSES + verdict as usize);
            let is_also_right = |other| example.may_be_neither && other == Verdict::Neither;
            shares[row] = 1.0 / counts[class] as f32;
            pooling[pool * rows + row] = shares[row];
            right_for_pool[pool] = Verdict::CLASSES.map(|other| other == verdict || is_also_right(other));
            right_for_token[row] = Verdict::CLASSES
                .map(|other| other.is_oppositional() == verdict.is_oppositional() || is_also_right(other));
        }
    }
    let pooled = matrix(pooling, rows, &device).matmul(logits.clone());
    surprise(pooled, &right_for_pool).sum()
        + (surprise(logits, &right_for_token) * matrix(shares, 1, &device)).sum() * LOCAL_WEIGHT
}

/// Cross-entropy against the teachers' choice between conspiracy and criticism. It says nothing of NEITHER.
fn leaning_loss(logits: Tensor<2>, windows: &[Range<usize>], examples: &[Example]) -> Tensor<1> {
    let (device, rows) = (logits.device(), logits.dims()[0]);
    let mut pooling = vec![0.0; examples.len() * rows];
    for (pool, window) in pooling.chunks_mut(rows).zip(windows) {
        pool[window.start + 1..window.end - 1].fill(1.0 / (window.len() - 2) as f32);
    }
    let [conspiracy, critical] =
        [Verdict::Conspiracy, Verdict::Critical].map(|class| logits.clone().narrow(1, class as usize, 1));
    let leanings = matrix(pooling, rows, &device).matmul(conspiracy - critical) / TEMPERATURE;
    let [yes, no] = [TEMPERATURE, -TEMPERATURE].map(|scale| {
        examples.iter().map(|example| example.leaning.map_or(0.0, |leaning| sigmoid(leaning / scale))).collect()
    });
    binary_cross_entropy(leanings, yes, no) * TEMPERATURE
}

/// `yes` and `no` weigh each logit's two outcomes.
fn binary_cross_entropy(logits: Tensor<2>, yes: Vec<f32>, no: Vec<f32>) -> Tensor<1> {
    let [yes, no] = [yes, no].map(|weights| matrix(weights, logits.dims()[1], &logits.device()));
    (logits.clone() * no.clone() - activation::log_sigmoid(logits) * (yes + no)).sum()
}

/// Cross-entropy for each row, where any of several classes may be right.
fn surprise(logits: Tensor<2>, right: &[[bool; CLASSES]]) -> Tensor<2> {
    let right = matrix(right.as_flattened().iter().map(|&right| right.into()).collect(), CLASSES, &logits.device());
    -(activation::softmax(logits, 1) * right).sum_dim(1).add_scalar(1e-9).log()
}

/// Binary cross-entropy on each role. BIO heads have further columns, for whether a token with the role begins a span.
fn span_loss(logits: Tensor<2>, windows: &[Range<usize>], examples: &[Example]) -> Tensor<1> {
    let [rows, columns] = logits.dims();
    let (mut yes, mut no) = (vec![0.0; rows * columns], vec![0.0; rows * columns]);
    for (example, window) in examples.iter().zip(windows) {
        let mut before = [0.0; Role::COUNT];
        for (row, &roles) in (window.start + 1..).zip(&example.roles) {
            for column in 0..columns {
                let (has, had) = (roles[column % Role::COUNT], before[column % Role::COUNT]);
                let (whole, part) = if column < Role::COUNT { (1.0, has) } else { (has, (has - had).max(0.0)) };
                yes[row * columns + column] = example.span_weight * part;
                no[row * columns + column] = example.span_weight * (whole - part);
            }
            before = roles;
        }
    }
    binary_cross_entropy(logits, yes, no)
}

#[cfg(test)]
mod tests {
    use burn::tensor::Device;

    use super::*;

    fn loss_of(example: Example, row: &[f32], loss: fn(Tensor<2>, &[Range<usize>], &[Example]) -> Tensor<1>) -> f32 {
        let logits = matrix(row.repeat(5), row.len(), &Device::flex());
        loss(logits, std::slice::from_ref(&(0..5)), &[example]).into_scalar()
    }

    #[test]
    fn a_partial_label_costs_only_the_probability_of_conspiracy() {
        let example = Example { verdicts: vec![Verdict::Critical; 3], may_be_neither: true, ..Example::default() };
        let found = loss_of(example, &[1f32, 2.0, 7.0].map(f32::ln), verdict_loss);
        assert!((found + 0.9f32.ln()).abs() < 1e-5, "{found}");
    }

    #[test]
    fn a_leaning_costs_least_where_the_teachers_are_matched() {
        let cost = |leaning, row: [f32; 3]| loss_of(Example { leaning, ..Example::default() }, &row, leaning_loss);
        let matched = cost(Some(3.0), [4.0, 1.0, 0.0]);
        assert!(matched < cost(Some(3.0), [4.5, 1.0, 0.0]) && matched < cost(Some(3.0), [3.5, 1.0, 0.0]));
        assert_eq!(matched, cost(Some(3.0), [4.0, 1.0, 9.0]));
        assert_eq!(cost(None, [4.0, 1.0, 0.0]), 0.0);
    }

    #[test]
    fn bio_heads_pay_for_each_token_s_tag() {
        let roles = [0.0, 1.0, 1.0].map(|has| [has; Role::COUNT]).into();
        // O is a quarter likely, and so is B among the rest.
        let row = [[3f32.ln(); Role::COUNT], [-(3f32.ln()); Role::COUNT]].concat();
        let found = loss_of(Example { roles, span_weight: 1.0, ..Example::default() }, &row, span_loss);
        let tags: f32 = 0.25 * (0.75 * 0.25) * (0.75 * 0.75);
        assert!((found + Role::COUNT as f32 * tags.ln()).abs() < 1e-4, "{found}");
    }
}
