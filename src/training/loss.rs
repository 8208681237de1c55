//! The loss of both tasks: cross-entropy on each window's mean verdict logits, and on each token's roles.

use burn::tensor::{Tensor, activation};

use super::batches::Example;
use super::recipe::Learning;
use crate::model::tensor::matrix;
use crate::{Role, Verdict};

/// About the tokens of one message, which puts the two losses on one scale.
const TOKENS_A_VERDICT: f32 = 100.0;

/// `starts` gives each example's first row in `logits`.
/// Both sums are divided by the batch's capacity, so an example weighs the same whatever it is batched with.
pub fn loss(logits: Tensor<2>, starts: &[usize], examples: &[Example], learning: &Learning) -> Tensor<1> {
    const CLASSES: usize = Verdict::CLASSES.len();
    let (device, rows) = (logits.device(), logits.dims()[0]);
    let mut pooling = vec![0.0; examples.len() * rows];
    let mut verdicts = Vec::new();
    let mut roles = vec![[0.0; Role::COUNT]; rows];
    let mut weights = vec![0.0; rows];
    for (index, (example, &start)) in examples.iter().zip(starts).enumerate() {
        pooling[index * rows + start..][..example.ids.len()].fill(1.0 / example.ids.len() as f32);
        verdicts.extend(Verdict::CLASSES.map(|class| f32::from(example.verdict == Some(class))));
        roles[start + 1..][..example.roles.len()].copy_from_slice(&example.roles);
        weights[start + 1..][..example.roles.len()].fill(example.span_weight * learning.span_weight);
    }
    let pooled = matrix(pooling, rows, &device).matmul(logits.clone().narrow(1, 0, CLASSES));
    let verdict_loss = -(activation::log_softmax(pooled, 1) * matrix(verdicts, CLASSES, &device)).sum();

    let role_logits = logits.narrow(1, CLASSES, Role::COUNT);
    let absent = -matrix(roles.concat(), Role::COUNT, &device) + 1.0;
    let role_losses = role_logits.clone() * absent - activation::log_sigmoid(role_logits);
    let span_loss = (role_losses * matrix(weights, 1, &device)).sum();
    (verdict_loss * TOKENS_A_VERDICT + span_loss) / learning.batch_tokens as f32
}
