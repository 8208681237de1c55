//! The kernels for training on the CPU, as custom burn operations with their own gradients.
//!
//! They use every core, keep no padding and few intermediates, and multiply in bfloat16 where the CPU can.

mod attention;
#[cfg(target_arch = "x86_64")]
mod bfloat;
mod norm;
mod operation;

use std::cell::Cell;

use burn::tensor::{Device, Tensor};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use operation::operation;
use rayon::prelude::*;

use super::machine::Dropout;
use crate::model::cpu::float::{Curves, gelu};
use crate::model::tensor::{Affine, matrix};
use crate::model::{Kernels, Shape};

const VALUES_A_TASK: usize = 1 << 15;

/// Runs a batch of windows laid end to end.
pub struct Fused {
    shape: Shape,
    lengths: Vec<usize>,
    /// Its seed moves on with each use.
    dropout: Cell<Dropout>,
}

impl Fused {
    /// Returns the kernels and their input.
    pub fn new(windows: &[Vec<f32>], shape: Shape, dropout: Dropout, device: &Device) -> (Self, Tensor<2>) {
        let lengths = windows.iter().map(|window| window.len() / shape.width).collect();
        (Self { shape, lengths, dropout: Cell::new(dropout) }, matrix(windows.concat(), shape.width, device))
    }

    pub fn starts(&self) -> Vec<usize> {
        self.lengths.iter().scan(0, |next, length| Some(std::mem::replace(next, *next + length))).collect()
    }
}

impl Kernels for Fused {
    type Rows = Tensor<2>;
    type Linear = Affine;
    type Norm = Affine;

    fn linear(&self, rows: &Tensor<2>, linear: &Affine) -> Tensor<2> {
        #[cfg(target_arch = "x86_64")]
        if let Some(instructions) = bfloat::Bfloat::detect() {
            return instructions.linear(rows, linear);
        }
        linear.apply(rows)
    }

    fn gelu(&self, rows: Tensor<2>) -> Tensor<2> {
        operation([rows], |[input]| {
            let mut output = vec![0.0; input.len()];
            output.par_chunks_mut(VALUES_A_TASK).zip(input.par_chunks(VALUES_A_TASK)).for_each(|(output, input)| {
                output.copy_from_slice(input);
                gelu(output);
            });
            (output, move |gradient: &[f32]| {
                let mut result = vec![0.0; input.len()];
                (result.par_chunks_mut(VALUES_A_TASK), input.par_chunks(VALUES_A_TASK), gradient.par_chunks(VALUES_A_TASK))
                    .into_par_iter()
                    .for_each(|(result, input, gradient)| dispatch!(Level::new(), simd => gelu_gradient(simd, input, gradient, result)));
                [result]
            })
        })
    }

    fn attention(&self, query_key_value: Tensor<2>) -> Tensor<2> {
        attention::attention(query_key_value, self.shape, self.lengths.clone())
    }

    fn add_norm(&self, update: Tensor<2>, residual: Tensor<2>, norm: &Affine) -> Tensor<2> {
        let Dropout { chance, seed } = self.dropout.get();
        self.dropout.set(Dropout { chance, seed: super::groups::mix(seed.wrapping_add(1)) });
        norm::add_norm(update, residual, norm, self.shape.norm_epsilon, self.dropout.get())
    }
}

#[inline(always)]
fn gelu_gradient<S: Simd>(simd: S, input: &[f32], gradient: &[f32], result: &mut [f32]) {
    const PEAK_DENSITY: f32 = 0.398_942_3;
    let (size, curves) = (S::f32s::LEN, Curves::new(simd));
    for ((result, input), gradient) in
        result.chunks_exact_mut(size).zip(input.chunks_exact(size)).zip(gradient.chunks_exact(size))
    {
        let (value, gradient) = (S::f32s::from_slice(simd, input), S::f32s::from_slice(simd, gradient));
        let density = curves.exp2(value * value * (-0.5 * std::f32::consts::LOG2_E)) * PEAK_DENSITY;
        (gradient / curves.normal_cdf_reciprocal(value) + gradient * value * density).store_slice(result);
    }
}

#[cfg(test)]
mod tests;
