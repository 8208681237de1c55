//! The kernels as burn tensor operations, for the GPU and for training.

use std::cmp::Reverse;
use std::ops::Range;

use burn::tensor::{Device, Distribution, Tensor, TensorData, activation, module};

use super::{Kernels, Shape};

/// A linear map, with `weight` as `[inputs, outputs]`, or a layer norm, with `weight` as `[1, width]`.
#[derive(Clone, Debug)]
pub struct Affine {
    pub weight: Tensor<2>,
    /// What to multiply each output by when `weight` holds quantised integers.
    pub scales: Option<Tensor<2>>,
    pub bias: Tensor<2>,
}

impl Affine {
    pub fn apply(&self, rows: &Tensor<2>) -> Tensor<2> {
        let product = rows.clone().matmul(self.weight.clone());
        self.scales.iter().cloned().fold(product, Tensor::mul) + self.bias.clone()
    }
}

pub fn matrix(values: Vec<f32>, columns: usize, device: &Device) -> Tensor<2> {
    let shape = [values.len() / columns, columns];
    Tensor::from_data(TensorData::new(values, shape), device)
}

/// Runs a batch of windows in lines of `stride` rows. Short windows share a line, and padding fills the rest.
pub struct Padded {
    shape: Shape,
    stride: usize,
    /// The rows of each window.
    pub places: Vec<Range<usize>>,
    /// `[lines, 1, stride, stride]`: added to attention scores, so that a token sees only its own window.
    mask: Tensor<4>,
    dropout: f64,
}

impl Padded {
    /// Few distinct lengths mean few shaders to compile.
    const LENGTH_STEP: usize = 32;

    /// Returns the kernels and their input.
    pub fn new(windows: &[Vec<f32>], shape: Shape, dropout: f64, device: &Device) -> (Self, Tensor<2>) {
        let lengths = Vec::from_iter(windows.iter().map(|window| window.len() / shape.width));
        let stride = lengths.iter().max().unwrap_or(&1).next_multiple_of(Self::LENGTH_STEP);
        let (places, lines) = pack(&lengths, stride);
        let mut rows = vec![0.0; lines * stride * shape.width];
        let mut mask = vec![-1e4; lines * stride * stride];
        for (window, place) in windows.iter().zip(&places) {
            rows[place.start * shape.width..][..window.len()].copy_from_slice(window);
            place.clone().for_each(|row| mask[row * stride + place.start % stride..][..place.len()].fill(0.0));
        }
        let mask = matrix(mask, stride, device).reshape([lines, 1, stride, stride]);
        (Self { shape, stride, places, mask, dropout }, matrix(rows, shape.width, device))
    }
}

/// Puts each window, longest first, in the first line with room. Returns their rows, and the number of lines.
fn pack(lengths: &[usize], stride: usize) -> (Vec<Range<usize>>, usize) {
    let mut order = Vec::from_iter(0..lengths.len());
    order.sort_by_key(|&window| Reverse(lengths[window]));
    let (mut places, mut filled) = (vec![0..0; lengths.len()], vec![0; lengths.len()]);
    for window in order {
        let line = filled.iter().position(|filled| filled + lengths[window] <= stride).expect("a line for each window");
        let start = line * stride + filled[line];
        places[window] = start..start + lengths[window];
        filled[line] += lengths[window];
    }
    (places, filled.partition_point(|&filled| filled > 0))
}

impl Kernels for Padded {
    type Rows = Tensor<2>;
    type Linear = Affine;
    type Norm = Affine;

    fn linear(&self, rows: &Tensor<2>, linear: &Affine) -> Tensor<2> {
        linear.apply(rows)
    }

    fn gelu(&self, rows: Tensor<2>) -> Tensor<2> {
        activation::gelu(rows)
    }

    fn attention(&self, query_key_value: Tensor<2>) -> Tensor<2> {
        let Shape { width, attention_heads, .. } = self.shape;
        let (lines, head_width) = (self.mask.dims()[0], self.shape.head_width());
        let heads = query_key_value.reshape([lines, self.stride, 3 * attention_heads, head_width]).swap_dims(1, 2);
        let [queries, keys, values] =
            [0, 1, 2].map(|part| heads.clone().narrow(1, part * attention_heads, attention_heads));
        let scores = queries.div_scalar((head_width as f32).sqrt()).matmul(keys.transpose()) + self.mask.clone();
        activation::softmax(scores, 3).matmul(values).swap_dims(1, 2).reshape([lines * self.stride, width])
    }

    fn add_norm(&self, mut update: Tensor<2>, residual: Tensor<2>, norm: &Affine) -> Tensor<2> {
        if self.dropout > 0.0 {
            let kept = update.random_like(Distribution::Bernoulli(1.0 - self.dropout));
            update = update * kept.div_scalar(1.0 - self.dropout);
        }
        let [gain, bias] = [&norm.weight, &norm.bias].map(|row| row.clone().reshape([self.shape.width]));
        module::layer_norm(update + residual, gain, Some(bias), self.shape.norm_epsilon.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_windows_share_lines_and_never_straddle_one() {
        assert_eq!(pack(&[10, 32, 20, 15, 12], 32), (vec![79..89, 0..32, 32..52, 64..79, 52..64], 3));
    }
}
