//! One step of learning: the loss of a batch, its gradient, and an AdamW update.

use burn::optim::{AdamWConfig, AdamWState, AdaptiveMomentumState, Optimizer};
use burn::tensor::Tensor;
use rayon::prelude::*;

use super::batches::Batch;
use super::checkpoint::Checkpoint;
use super::loss::loss;
use super::machine::{Dropout, Machine};
use super::recipe::Recipe;
use super::weights::{Tensors, Weights};
use crate::model::Reader;
use crate::model::tensor::Affine;

const GRADIENT_NORM_LIMIT: f32 = 2.0;

pub struct Learner<'a> {
    recipe: &'a Recipe,
    machine: &'a Machine,
    reader: &'a Reader,
    total_steps: usize,
    pub steps_done: usize,
    /// The weights, then AdamW's two moments, outside the autodiff graph.
    state: [Tensors; 3],
}

impl<'a> Learner<'a> {
    pub fn new(
        recipe: &'a Recipe,
        machine: &'a Machine,
        reader: &'a Reader,
        total_steps: usize,
        from: &Checkpoint,
    ) -> Self {
        let state = from.state.each_ref().map(|weights| weights.to_tensors(&machine.device().inner()));
        Self { recipe, machine, reader, total_steps, steps_done: from.steps_done, state }
    }

    pub fn weights(&self) -> Weights {
        self.state[0].to_floats()
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { steps_done: self.steps_done, state: self.state.each_ref().map(Tensors::to_floats) }
    }

    /// Returns the loss.
    pub fn step(&mut self, batch: &Batch) -> f32 {
        let Reader { embeddings, shape, .. } = self.reader;
        let learning = &self.recipe.learning;
        let frozen = learning.frozen_layers.min(shape.layers) * Tensors::PARTS_A_LAYER;
        let track = |(index, part)| {
            affine(pair(part).map(|tensor| Tensor::from_inner(tensor).set_require_grad(index >= frozen)))
        };
        let tracked = self.state[0].refill(self.state[0].parts().into_iter().enumerate().map(track).collect());
        let windows: Vec<_> = batch.par_iter().map(|example| embeddings.embed(&example.ids, shape)).collect();
        let dropout =
            Dropout { chance: learning.dropout, seed: self.recipe.seed.rotate_left(32) ^ self.steps_done as u64 };
        let (logits, rows) = self.machine.forward(&self.recipe.design, &tracked, *shape, &windows, dropout);
        let loss = loss(logits, &rows, batch, learning);
        let mut gradients = loss.backward();
        let mut gradient =
            |tensor: Tensor<2>| tensor.grad_remove(&mut gradients).expect("every weight affects the loss");
        let gradients = tracked.parts()[frozen..].iter().map(|part| pair(part).map(&mut gradient)).collect();
        self.update(frozen, gradients);
        self.steps_done += 1;
        loss.into_scalar()
    }

    /// `gradients` are those of the parts after the first `frozen`.
    fn update(&mut self, frozen: usize, gradients: Vec<[Tensor<2>; 2]>) {
        // A GPU has a queue for each thread, and queues that share tensors wait on each other.
        let parts_a_task = if self.machine.is_cpu() { 1 } else { usize::MAX };
        let tensors = gradients.as_flattened().par_iter().with_min_len(parts_a_task);
        let squares: Vec<Tensor<1>> = tensors.map(|tensor| tensor.clone().square().sum()).collect();
        let norm = Tensor::cat(squares, 0).sum().into_scalar::<f32>().sqrt();
        let clip = (GRADIENT_NORM_LIMIT / norm).min(1.0);
        let learning = &self.recipe.learning;
        let [weights, first, second] = self.state.each_ref().map(Tensors::parts);
        let layers = self.reader.shape.layers;
        let update_part = |(index, gradients): (usize, [Tensor<2>; 2])| {
            let layers_above = (layers - 1).checked_sub(index / Tensors::PARTS_A_LAYER);
            let rate =
                self.rate() * layers_above.map_or(learning.head_rate, |above| learning.layer_decay.powi(above as i32));
            let [weights, first, second] = [&weights, &first, &second].map(|parts| pair(parts[index]));
            let [weight, bias] = [0, 1].map(|half| {
                // Biases and norms, which are single rows, do not decay.
                let decay = if weights[half].dims()[0] > 1 { learning.weight_decay } else { 0.0 };
                let optimiser =
                    AdamWConfig::new().with_epsilon(1e-7).with_beta_2(0.99).with_weight_decay(decay).build();
                let state = AdamWState::new(AdaptiveMomentumState::new(
                    self.steps_done,
                    first[half].clone(),
                    second[half].clone(),
                ));
                let (weight, state) =
                    optimiser.step(rate, weights[half].clone(), gradients[half].clone() * clip, Some(state));
                let momentum = state.expect("AdamW keeps a state").momentum;
                [weight, momentum.moment_1, momentum.moment_2]
            });
            [0, 1, 2].map(|kind| affine([weight[kind].clone(), bias[kind].clone()]))
        };
        let updated: Vec<[Affine; 3]> = (frozen..weights.len())
            .into_par_iter()
            .zip(gradients)
            .with_min_len(parts_a_task)
            .map(update_part)
            .collect();
        self.state = [0, 1, 2].map(|kind| {
            let kept = self.state[kind].parts().into_iter().take(frozen);
            self.state[kind].refill(kept.chain(updated.iter().map(|part| &part[kind])).cloned().collect())
        });
    }

    /// Rises linearly through the warm-up, then falls linearly to zero.
    fn rate(&self) -> f64 {
        let learning = &self.recipe.learning;
        let progress = (self.steps_done as f64 + 0.5) / self.total_steps as f64;
        learning.rate * (progress / learning.warm_up).min((1.0 - progress) / (1.0 - learning.warm_up))
    }
}

fn pair(part: &Affine) -> [Tensor<2>; 2] {
    [part.weight.clone(), part.bias.clone()]
}

fn affine([weight, bias]: [Tensor<2>; 2]) -> Affine {
    Affine { weight, scales: None, bias }
}
