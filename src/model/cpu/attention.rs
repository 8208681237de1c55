//! Self-attention over one window, a block of queries at a time.
//!
//! Each query of a block has its own SIMD lane, so the softmax needs no sum across lanes and the block stays in cache.

use std::f32::consts::LOG2_E;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::float::{Curves, larger};
use crate::model::Shape;

/// One value for each query of a block.
pub type Lanes<S> = [<S as Simd>::f32s; 2];

// Browsers optimise a wasm function only between calls, so a kernel must not be part of the loop over windows.
#[inline(never)]
pub fn attend(query_key_value: &[f32], shape: &Shape, attended: &mut [f32]) {
    #[inline(always)]
    fn run<S: Simd>(simd: S, query_key_value: &[f32], shape: &Shape, attended: &mut [f32]) {
        let mut block = Block::new(simd, attended.len() / shape.width, shape);
        let mut mixed = zeros(simd, shape.head_width());
        let size = Block::<S>::QUERIES * shape.width;
        for column in (0..shape.width).step_by(shape.head_width()) {
            block.load_head(query_key_value, column);
            for (queries, attended) in query_key_value.chunks(3 * size).zip(attended.chunks_mut(size)) {
                let shares = block.weigh(&queries[column..]);
                multiply(simd, &block.values, (1, mixed.len()), &block.weights, &mut mixed);
                for lanes in &mut mixed {
                    *lanes = [lanes[0] * shares[0], lanes[1] * shares[1]];
                }
                from_lanes::<S>(&mixed, &mut attended[column..], shape.width);
            }
        }
    }
    dispatch!(Level::new(), simd => run(simd, query_key_value, shape, attended));
}

/// One head's keys and values, and the attention that a block of queries pays to them.
pub struct Block<S: Simd> {
    simd: S,
    width: usize,
    /// One row a token.
    pub keys: Vec<f32>,
    pub values: Vec<f32>,
    queries: Vec<Lanes<S>>,
    /// One for each key.
    pub weights: Vec<Lanes<S>>,
}

impl<S: Simd> Block<S> {
    pub const QUERIES: usize = 2 * S::f32s::LEN;

    #[inline(always)]
    pub fn new(simd: S, tokens: usize, shape: &Shape) -> Self {
        let head = vec![0.0; tokens * shape.head_width()];
        let (queries, weights) = (zeros(simd, shape.head_width()), zeros(simd, tokens));
        Self { simd, width: shape.width, keys: head.clone(), values: head, queries, weights }
    }

    /// Copies out the head that starts at `column`: at their own stride its rows would evict each other from cache.
    #[inline(always)]
    pub fn load_head(&mut self, query_key_value: &[f32], column: usize) {
        let head_width = self.queries.len();
        for (part, copy) in [(1, &mut self.keys), (2, &mut self.values)] {
            for (row, copy) in query_key_value.chunks_exact(3 * self.width).zip(copy.chunks_exact_mut(head_width)) {
                copy.copy_from_slice(&row[part * self.width + column..][..head_width]);
            }
        }
    }

    /// Fills `weights` for the first rows of `queries`, and returns the factor that makes each lane sum to one.
    #[inline(always)]
    pub fn weigh(&mut self, queries: &[f32]) -> Lanes<S> {
        let (simd, head_width) = (self.simd, self.queries.len());
        to_lanes::<S>(queries, 3 * self.width, LOG2_E / (head_width as f32).sqrt(), &mut self.queries);
        multiply(simd, &self.keys, (head_width, 1), &self.queries, &mut self.weights);
        let mut peaks = self.weights[0];
        for scores in &self.weights {
            peaks = [larger::<S>(peaks[0], scores[0]), larger::<S>(peaks[1], scores[1])];
        }
        let curves = Curves::new(simd);
        let mut totals = [S::f32s::splat(simd, 0.0); 2];
        for scores in &mut self.weights {
            *scores = [curves.exp2(scores[0] - peaks[0]), curves.exp2(scores[1] - peaks[1])];
            totals = [totals[0] + scores[0], totals[1] + scores[1]];
        }
        let one = S::f32s::splat(simd, 1.0);
        [one / totals[0], one / totals[1]]
    }
}

#[inline(always)]
pub fn zeros<S: Simd>(simd: S, count: usize) -> Vec<Lanes<S>> {
    vec![[S::f32s::splat(simd, 0.0); 2]; count]
}

/// Transposes a block of rows, `stride` apart, into lanes. Lanes past the last row keep what they held.
#[inline(always)]
pub fn to_lanes<S: Simd>(rows: &[f32], stride: usize, factor: f32, lanes: &mut [Lanes<S>]) {
    for (query, row) in rows.chunks(stride).take(Block::<S>::QUERIES).enumerate() {
        for (lanes, value) in lanes.iter_mut().zip(row) {
            lanes[query / S::f32s::LEN].as_mut_slice()[query % S::f32s::LEN] = value * factor;
        }
    }
}

#[inline(always)]
pub fn from_lanes<S: Simd>(lanes: &[Lanes<S>], rows: &mut [f32], stride: usize) {
    for (query, row) in rows.chunks_mut(stride).take(Block::<S>::QUERIES).enumerate() {
        for (lanes, value) in lanes.iter().zip(row) {
            *value = lanes[query / S::f32s::LEN].as_slice()[query % S::f32s::LEN];
        }
    }
}

/// `product[row] = Σ left[row * strides.0 + step * strides.1] * right[step]`
// Chromium makes a slower loop of this inside a larger function.
#[cfg_attr(target_arch = "wasm32", inline(never))]
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
pub fn multiply<S: Simd>(simd: S, left: &[f32], strides: (usize, usize), right: &[Lanes<S>], product: &mut [Lanes<S>]) {
    const TILE: usize = 4;
    let last = product.len() - 1;
    assert!(last * strides.0 + (right.len() - 1) * strides.1 < left.len());
    for first in (0..=last).step_by(TILE) {
        // A ragged last tile repeats its last row.
        let rows: [usize; TILE] = std::array::from_fn(|row| (first + row).min(last));
        let mut sums = [[S::f32s::splat(simd, 0.0); 2]; TILE];
        for (step, right) in right.iter().enumerate() {
            for (sums, row) in sums.iter_mut().zip(rows) {
                // SAFETY: the assertion above covers the largest index.
                let factor = S::f32s::splat(simd, unsafe { *left.get_unchecked(row * strides.0 + step * strides.1) });
                *sums = [sums[0] + right[0] * factor, sums[1] + right[1] * factor];
            }
        }
        for (sums, row) in sums.into_iter().zip(rows) {
            product[row] = sums;
        }
    }
}
