//! The float kernels between the products. Rows are a multiple of sixteen long.
//!
//! Nothing fuses a multiply with an add, and sums run in sixteen lanes whatever the vector width, so that every
//! machine rounds alike.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

use crate::model::Norm;

/// Adding this leaves the nearest integer in the low bits, which is far cheaper than a saturating cast.
pub const ROUNDER: f32 = 12_582_912.0;

/// In wasm, `max` minds NaN and signed zeros, and takes eight instructions for it.
#[inline(always)]
pub fn larger<S: Simd>(left: S::f32s, right: S::f32s) -> S::f32s {
    left.simd_lt(right).select(right, left)
}

#[inline(always)]
fn smaller<S: Simd>(left: S::f32s, right: S::f32s) -> S::f32s {
    right.simd_lt(left).select(right, left)
}

/// Approximations of smooth functions, with their constants loaded ahead of the loops that use them.
#[derive(Clone, Copy)]
pub struct Curves<S: Simd> {
    exp2: [S::f32s; 6],
    normal: [S::f32s; 5],
}

impl<S: Simd> Curves<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        // Hidden from the optimiser, since browsers build a visible vector constant anew at every use.
        let (exp2, normal) = std::hint::black_box((
            [-60.0, ROUNDER, 0.055_171_665, 0.242_611_12, 0.693_261, 0.999_928_07],
            [36.0, 0.001_014_263, 0.106_775_72, 2.301_121_3, 1.0],
        ));
        Self {
            exp2: exp2.map(|value| S::f32s::splat(simd, value)),
            normal: normal.map(|value| S::f32s::splat(simd, value)),
        }
    }

    /// Two to the power of `exponent`, which must be below 127, within 0.01%.
    #[inline(always)]
    pub fn exp2(&self, exponent: S::f32s) -> S::f32s {
        let [floor, rounder, cubic, square, linear, constant] = self.exp2;
        let exponent = larger::<S>(exponent, floor);
        let rounded = exponent + rounder;
        let rest = exponent - (rounded - rounder);
        let near_one = (rest * cubic + square) * (rest * rest) + (rest * linear + constant);
        (near_one.bitcast::<S::u32s>() + (rounded.bitcast::<S::u32s>() << 23)).bitcast()
    }

    /// One over the normal distribution function, which is within 0.0001 of a logistic of an odd polynomial.
    #[inline(always)]
    pub fn normal_cdf_reciprocal(&self, value: S::f32s) -> S::f32s {
        let [.., one] = self.normal;
        self.exp2(self.normal_exponent(value)) + one
    }

    #[inline(always)]
    fn normal_exponent(&self, value: S::f32s) -> S::f32s {
        let [ceiling, quintic, cubic, linear, _] = self.normal;
        let square = smaller::<S>(value * value, ceiling);
        smaller::<S>(((square * quintic - cubic) * square - linear) * value, ceiling)
    }
}

// Not inlined, for the same reason as `attend`.
#[inline(never)]
pub fn gelu(values: &mut [f32]) {
    #[inline(always)]
    fn run<S: Simd>(simd: S, values: &mut [f32]) {
        let curves = Curves::new(simd);
        let [.., one] = curves.normal;
        // In three short loops, since a core cannot overlap many rounds of one long chain.
        let mut steps = [S::f32s::splat(simd, 0.0); 64];
        for block in values.chunks_mut(steps.len() * S::f32s::LEN) {
            for (step, chunk) in steps.iter_mut().zip(block.chunks_exact(S::f32s::LEN)) {
                *step = curves.normal_exponent(S::f32s::from_slice(simd, chunk));
            }
            for step in &mut steps {
                *step = curves.exp2(*step);
            }
            for (&step, chunk) in steps.iter().zip(block.chunks_exact_mut(S::f32s::LEN)) {
                (S::f32s::from_slice(simd, chunk) / (step + one)).store_slice(chunk);
            }
        }
    }
    dispatch!(Level::new(), simd => run(simd, values));
}

/// The mean of `left[i] * right[i]`.
#[inline(always)]
pub fn mean_product<S: Simd>(simd: S, left: &[f32], right: &[f32]) -> f32 {
    let mut sums = f32x16::splat(simd, 0.0);
    for (left, right) in left.as_chunks::<16>().0.iter().zip(right.as_chunks::<16>().0) {
        sums += f32x16::from_slice(simd, left) * f32x16::from_slice(simd, right);
    }
    sums.iter().sum::<f32>() / left.len() as f32
}

#[inline(always)]
pub fn mean<S: Simd>(simd: S, row: &[f32]) -> f32 {
    let mut sums = f32x16::splat(simd, 0.0);
    for chunk in row.as_chunks::<16>().0 {
        sums += f32x16::from_slice(simd, chunk);
    }
    sums.iter().sum::<f32>() / row.len() as f32
}

/// Brings a row to mean zero and variance one, and returns the factor that it was scaled by.
#[inline(always)]
pub fn standardise<S: Simd>(simd: S, row: &mut [f32], epsilon: f32) -> f32 {
    let centre = mean(simd, row);
    row.iter_mut().for_each(|value| *value -= centre);
    let factor = 1.0 / (mean_product(simd, row, row) + epsilon).sqrt();
    row.iter_mut().for_each(|value| *value *= factor);
    factor
}

/// Replaces `rows` with the layer norm of `rows + update`.
pub fn add_norm(rows: &mut [f32], update: &[f32], norm: &Norm, epsilon: f32) {
    let width = norm.gain.len();
    dispatch!(Level::new(), simd => {
        for (row, update) in rows.chunks_exact_mut(width).zip(update.chunks_exact(width)) {
            row.iter_mut().zip(update).for_each(|(value, update)| *value += update);
            standardise(simd, row, epsilon);
            for ((value, gain), bias) in row.iter_mut().zip(&norm.gain).zip(&norm.bias) {
                *value = *value * gain + bias;
            }
        }
    });
}
