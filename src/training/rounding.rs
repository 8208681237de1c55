//! Quantises so that each weight makes up for the rounding of the others, on the inputs that real texts give it.
//!
//! This is GPTQ (Frantar et al., 2022). Plain rounding would undo a gentle run that started from a model file, whose
//! weights move by less than a step.

use std::cell::RefCell;

use burn::tensor::Tensor;
use rayon::prelude::*;

use super::dataset::Text;
use super::fused::Fused;
use super::machine::{Dropout, Machine};
use super::recipe::Export;
use super::weights::{Weights, transposed, values};
use crate::decode::Passage;
use crate::model::tensor::Affine;
use crate::model::{Kernels, Linear, Network, Norm, Reader};

/// Added to each input's own square, as a share of their mean, so that directions which the sample lacks still count.
const DAMPING: f32 = 0.02;
/// Steps through the texts of all sources. It is prime, so none comes twice.
const STRIDE: usize = 1_000_003;

pub fn quantise(weights: &Weights, reader: &Reader, texts: &[Text], export: &Export) -> Network<Linear, Norm> {
    let texts = (0..texts.len()).map(|index| &texts[index * STRIDE % texts.len()]);
    let mut windows = texts.filter_map(|text| Passage::new(reader, &text.words).embedded().next());
    let (mut sample, mut tokens) = (Vec::new(), 0);
    while tokens < export.rounding_tokens
        && let Some(window) = windows.next()
    {
        tokens += window.len() / reader.shape.width;
        sample.push(window);
    }
    if sample.is_empty() {
        return weights.quantise(export.weight_bits);
    }
    let device = Machine::Cpu.device();
    let (kernels, rows) = Fused::new(&sample, reader.shape, Dropout::default(), &device);
    let watching = Watching { kernels, products: RefCell::default() };
    weights.to_tensors(&device).network.forward(&watching, rows);
    let factors: Vec<_> = watching.products.into_inner().into_par_iter().map(cholesky).collect();
    weights.quantise_by(export.weight_bits, |linear, row, snap| round(row, &factors[linear], snap))
}

/// Keeps, for each linear map in turn, the sums of the products of every two of its inputs.
struct Watching {
    kernels: Fused,
    products: RefCell<Vec<Vec<f32>>>,
}

impl Kernels for Watching {
    type Rows = Tensor<2>;
    type Linear = Affine;
    type Norm = Affine;

    fn linear(&self, rows: &Tensor<2>, linear: &Affine) -> Tensor<2> {
        self.products.borrow_mut().push(values(&rows.clone().transpose().matmul(rows.clone())));
        self.kernels.linear(rows, linear)
    }

    fn gelu(&self, rows: Tensor<2>) -> Tensor<2> {
        self.kernels.gelu(rows)
    }

    fn attention(&self, query_key_value: Tensor<2>) -> Tensor<2> {
        self.kernels.attention(query_key_value)
    }

    fn add_norm(&self, update: Tensor<2>, residual: Tensor<2>, norm: &Affine) -> Tensor<2> {
        self.kernels.add_norm(update, residual, norm)
    }
}

/// The factor of the damped matrix, in the lower triangle.
fn cholesky(mut matrix: Vec<f32>) -> Vec<f32> {
    let size = matrix.len().isqrt();
    let damping = (DAMPING * matrix.iter().step_by(size + 1).sum::<f32>() / size as f32).max(1e-12);
    for index in 0..size {
        let (row, below) = matrix[index * size..].split_at_mut(size);
        row[index] = row[index].max(0.0) + damping;
        let root = row[index].sqrt();
        row[index..].iter_mut().for_each(|value| *value /= root);
        for (later, other) in (index + 1..).zip(below.chunks_exact_mut(size)) {
            let share = row[later];
            other[later..].iter_mut().zip(&row[later..]).for_each(|(value, own)| *value -= share * own);
        }
    }
    transposed(&matrix, size)
}

/// Snaps the weights of one output from last to first, each after taking on what the later ones got wrong.
fn round(row: &mut [f32], factor: &[f32], snap: &dyn Fn(f32) -> f32) {
    let mut owed = vec![0.0; row.len()];
    for (input, factor) in factor.chunks_exact(row.len()).enumerate().rev() {
        let snapped = snap(row[input] + owed[input] / factor[input]);
        let error = std::mem::replace(&mut row[input], snapped) - snapped;
        owed[..input].iter_mut().zip(factor).for_each(|(owed, share)| *owed += error * share);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_below_a_step_add_up_where_inputs_go_together() {
        let mut row = [0.25; 16];
        round(&mut row, &cholesky(vec![1.0; 16 * 16]), &f32::round);
        assert!(row.iter().all(|weight| weight.fract() == 0.0) && row.iter().sum::<f32>() == 4.0, "{row:?}");
    }

    #[test]
    fn unrelated_inputs_are_rounded_plainly() {
        let mut row = [0.4, 0.4, -1.6];
        round(&mut row, &cholesky(vec![1.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 3.0]), &f32::round);
        assert_eq!(row, [0.0, 0.0, -2.0]);
    }
}
