//! From the encoder's output to logits, for every design.

use std::ops::Range;

use burn::tensor::{Tensor, activation};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::design::{Design, RoleHeads, VerdictHead};
use super::recurrent::{self, pick_rows};
use super::weights::{Floats, Tensors};
use crate::{Role, Verdict};

/// Fewer words begin a span than lie inside one.
const BEGIN_PRIOR_LOGIT: f32 = -5.0;

/// The untrained parts that a design adds to the network: the GRU's, then the logits of the B tags.
pub fn new_extras(design: &Design, width: usize, seed: u64) -> Vec<Floats> {
    let (mut random, bound) = (ChaCha8Rng::seed_from_u64(seed), (2.0 / width as f32).sqrt());
    let mut extras = Vec::new();
    if design.recurrent {
        extras.extend(recurrent::sizes(width).map(|(inputs, outputs)| Floats {
            weight: (0..inputs * outputs).map(|_| random.random_range(-bound..bound)).collect(),
            bias: vec![0.0; outputs],
        }));
    }
    if design.roles == RoleHeads::Bio {
        extras.push(Floats { weight: vec![0.0; width * Role::COUNT], bias: vec![BEGIN_PRIOR_LOGIT; Role::COUNT] });
    }
    extras
}

/// Each row gets the model file's outputs. BIO heads add, for each role, the logit of B against I.
pub fn logits(design: &Design, weights: &Tensors, mut states: Tensor<2>, windows: &[Range<usize>]) -> Tensor<2> {
    if design.recurrent {
        states = recurrent::both_ways(&weights.extras[..recurrent::PARTS], &states, windows);
    }
    let (plain, classes) = (weights.network.heads.apply(&states), Verdict::CLASSES.len());
    let mut columns = vec![plain.clone().narrow(1, 0, classes), plain.narrow(1, classes, Role::COUNT)];
    if design.verdict == VerdictHead::FirstToken {
        let mut firsts = vec![0; states.dims()[0]];
        windows.iter().for_each(|rows| firsts[rows.clone()].fill(rows.start));
        columns[0] = pick_rows(columns[0].clone(), firsts);
    }
    if let Some(begins) = weights.extras.last().filter(|_| design.roles == RoleHeads::Bio) {
        let inside = columns.remove(1);
        columns.extend(as_two_choices(begins.apply(&states), inside));
    }
    Tensor::cat(columns, 1)
}

/// A softmax over B, I and O, whose logit is zero, as the logits of B or I against O, and of B against I.
fn as_two_choices(begin: Tensor<2>, inside: Tensor<2>) -> [Tensor<2>; 2] {
    let begin_against_inside = begin.clone() - inside;
    [begin - activation::log_sigmoid(begin_against_inside.clone()), begin_against_inside]
}

#[cfg(test)]
mod tests {
    use burn::tensor::Device;

    use super::*;
    use crate::decode::sigmoid;
    use crate::model::tensor::matrix;
    use crate::training::weights::values;

    #[test]
    fn two_choices_give_the_probabilities_of_the_softmax() {
        let [begin, inside] = [2f32, 5.0].map(|odds| matrix(vec![odds.ln()], 1, &Device::flex()));
        let [tagged, begins] = as_two_choices(begin, inside).map(|logit| sigmoid(values(&logit)[0]));
        assert!((tagged - 7.0 / 8.0).abs() < 1e-6 && (tagged * begins - 2.0 / 8.0).abs() < 1e-6);
    }
}
