//! The loss of both tasks: cross-entropy on a text's mean verdict logits, and on each token's roles.

use burn::tensor::{Tensor, activation};

use super::batches::Example;
use super::recipe::Learning;
use crate::model::tensor::matrix;
use crate::{Role, Verdict};

/// About the tokens of one message, which puts the two losses on one scale.
const TOKENS_A_VERDICT: f32 = 100.0;

/// The weight of each token also having to say whether its text is oppositional, which locates a paragraph.
const LOCAL_WEIGHT: f32 = 0.5;
const CLASSES: usize = Verdict::CLASSES.len();

/// `starts` gives each example's first row in `logits`.
/// The sums are divided by the batch's capacity, so an example weighs the same whatever it is batched with.
pub fn loss(logits: Tensor<2>, starts: &[usize], examples: &[Example], learning: &Learning) -> Tensor<1> {
    let verdicts = verdict_loss(logits.clone().narrow(1, 0, CLASSES), starts, examples);
    let spans = span_loss(logits.narrow(1, CLASSES, Role::COUNT), starts, examples);
    (verdicts * TOKENS_A_VERDICT + spans * learning.span_weight) / learning.batch_tokens as f32
}

fn verdict_loss(logits: Tensor<2>, starts: &[usize], examples: &[Example]) -> Tensor<1> {
    let (device, rows) = (logits.device(), logits.dims()[0]);
    // Each example has a pool for each class. Only a text set among ordinary sentences fills more than one.
    let mut pooling = vec![0.0; examples.len() * CLASSES * rows];
    let mut pool_classes = vec![[0.0; CLASSES]; examples.len() * CLASSES];
    let mut allowed = vec![[1.0; CLASSES]; rows];
    let mut shares = vec![0.0; rows];
    for (index, (example, &start)) in examples.iter().zip(starts).enumerate() {
        let counts = Verdict::CLASSES.map(|class| example.verdicts.iter().filter(|&&verdict| verdict == class).count());
        for (row, &verdict) in (start + 1..).zip(&example.verdicts) {
            let (class, pool) = (verdict as usize, index * CLASSES + verdict as usize);
            shares[row] = 1.0 / counts[class] as f32;
            pooling[pool * rows + row] = shares[row];
            pool_classes[pool][class] = 1.0;
            allowed[row] =
                Verdict::CLASSES.map(|other| f32::from(other.is_oppositional() == verdict.is_oppositional()));
        }
    }
    let pooled = activation::log_softmax(matrix(pooling, rows, &device).matmul(logits.clone()), 1);
    let local =
        (activation::softmax(logits, 1) * matrix(allowed.concat(), CLASSES, &device)).sum_dim(1).add_scalar(1e-9).log();
    -(pooled * matrix(pool_classes.concat(), CLASSES, &device)).sum()
        - (local * matrix(shares, 1, &device)).sum() * LOCAL_WEIGHT
}

fn span_loss(logits: Tensor<2>, starts: &[usize], examples: &[Example]) -> Tensor<1> {
    let (device, rows) = (logits.device(), logits.dims()[0]);
    let mut roles = vec![[0.0; Role::COUNT]; rows];
    let mut weights = vec![0.0; rows];
    for (example, &start) in examples.iter().zip(starts) {
        roles[start + 1..][..example.roles.len()].copy_from_slice(&example.roles);
        weights[start + 1..][..example.roles.len()].fill(example.span_weight);
    }
    let absent = -matrix(roles.concat(), Role::COUNT, &device) + 1.0;
    ((logits.clone() * absent - activation::log_sigmoid(logits)) * matrix(weights, 1, &device)).sum()
}
