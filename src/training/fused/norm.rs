//! Dropout, the residual sum and layer norm in one operation.

use burn::tensor::Tensor;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::operation::operation;
use crate::model::cpu::float::{mean, mean_product, standardise};
use crate::model::tensor::Affine;
use crate::training::machine::Dropout;

const ROWS_A_TASK: usize = 64;

/// Dropout's factors for one task's values. They come from a hash, so the gradient can make them again.
#[derive(Clone, Copy)]
struct Mask {
    first: u32,
    drop_below: u32,
    kept_factor: f32,
}

impl Mask {
    fn new(dropout: Dropout, offset: usize) -> Self {
        Self {
            first: (dropout.seed as u32).wrapping_add(offset as u32),
            drop_below: (dropout.chance * f64::from(u32::MAX)) as u32,
            kept_factor: (1.0 / (1.0 - dropout.chance)) as f32,
        }
    }

    #[inline(always)]
    fn factor(self, index: usize) -> f32 {
        let hash = self.first.wrapping_add(index as u32).wrapping_mul(0x9e37_79b1);
        let hash = (hash ^ hash >> 16).wrapping_mul(0x7feb_352d);
        if (hash ^ hash >> 15).wrapping_mul(0x846c_a68b) < self.drop_below { 0.0 } else { self.kept_factor }
    }
}

/// What one task keeps for the gradient.
struct Standardised {
    rows: Vec<f32>,
    factors: Vec<f32>,
    mask: Mask,
}

pub fn add_norm(update: Tensor<2>, residual: Tensor<2>, norm: &Affine, epsilon: f32, dropout: Dropout) -> Tensor<2> {
    operation([update, residual, norm.weight.clone(), norm.bias.clone()], |[update, residual, gain, bias]| {
        let size = ROWS_A_TASK * gain.len();
        let mut output = vec![0.0; update.len()];
        let tasks = (output.par_chunks_mut(size), update.par_chunks(size), residual.par_chunks(size)).into_par_iter();
        let kept: Vec<Standardised> = tasks
            .enumerate()
            .map(|(task, (output, update, residual))| {
                let mask = Mask::new(dropout, task * size);
                dispatch!(Level::new(), simd => forward(simd, update, residual, [&gain, &bias], epsilon, mask, output))
            })
            .collect();
        (output, move |gradient: &[f32]| {
            let (mut of_update, mut of_residual) = (vec![0.0; gradient.len()], vec![0.0; gradient.len()]);
            let partial_sums: Vec<[Vec<f32>; 2]> =
                (&kept, gradient.par_chunks(size), of_update.par_chunks_mut(size), of_residual.par_chunks_mut(size))
                    .into_par_iter()
                    .map(|(kept, gradient, of_update, of_residual)| dispatch!(Level::new(), simd => backward(simd, kept, &gain, gradient, of_update, of_residual)))
                    .collect();
            let total =
                |half: usize| (0..gain.len()).map(|at| partial_sums.iter().map(|sums| sums[half][at]).sum()).collect();
            [of_update, of_residual, total(0), total(1)]
        })
    })
}

#[inline(always)]
fn forward<S: Simd>(
    simd: S,
    update: &[f32],
    residual: &[f32],
    norm: [&[f32]; 2],
    epsilon: f32,
    mask: Mask,
    output: &mut [f32],
) -> Standardised {
    let [gain, bias] = norm;
    let mut kept = Standardised { rows: residual.to_vec(), factors: Vec::new(), mask };
    for (index, (value, update)) in kept.rows.iter_mut().zip(update).enumerate() {
        *value += update * mask.factor(index);
    }
    for (row, output) in kept.rows.chunks_exact_mut(gain.len()).zip(output.chunks_exact_mut(gain.len())) {
        kept.factors.push(standardise(simd, row, epsilon));
        for (((output, value), gain), bias) in output.iter_mut().zip(&*row).zip(gain).zip(bias) {
            *output = value * gain + bias;
        }
    }
    kept
}

/// Returns this task's share of the gradients of the gain and the bias.
#[inline(always)]
fn backward<S: Simd>(
    simd: S,
    kept: &Standardised,
    gain: &[f32],
    gradient: &[f32],
    of_update: &mut [f32],
    of_residual: &mut [f32],
) -> [Vec<f32>; 2] {
    let width = gain.len();
    let (mut of_gain, mut of_bias) = (vec![0.0; width], vec![0.0; width]);
    for (index, result) in of_residual.chunks_exact_mut(width).enumerate() {
        let (row, gradient) = (&kept.rows[index * width..][..width], &gradient[index * width..][..width]);
        let (of_gain, of_bias) = (&mut of_gain[..width], &mut of_bias[..width]);
        for at in 0..width {
            of_gain[at] += gradient[at] * row[at];
            of_bias[at] += gradient[at];
            result[at] = gradient[at] * gain[at];
        }
        let (shift, stretch, factor) = (mean(simd, result), mean_product(simd, result, row), kept.factors[index]);
        for (result, value) in result.iter_mut().zip(row) {
            *result = (*result - shift - value * stretch) * factor;
        }
    }
    for (index, (of_update, of_residual)) in of_update.iter_mut().zip(&*of_residual).enumerate() {
        *of_update = of_residual * kept.mask.factor(index);
    }
    [of_gain, of_bias]
}
