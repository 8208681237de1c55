//! Linear maps with AVX-512 BF16: inputs rounded to bfloat16, sums in 32 bits, at twice the rate of floats.

use std::arch::x86_64::*;

use burn::tensor::Tensor;
use rayon::prelude::*;

use super::operation::operation;
use crate::model::tensor::Affine;

const VECTORS: usize = 3;
const PANEL: usize = VECTORS * 16;
const TILE_ROWS: usize = 8;

/// A value exists only if the CPU has the instructions.
#[derive(Clone, Copy)]
pub struct Bfloat(());

/// One side of a product, in panels of [`PANEL`] lines. A `u32` holds two neighbouring terms of a line's sum.
struct Operand {
    pairs: Vec<u32>,
    lines: usize,
    depth: usize,
    /// Within a panel, between lines and between pairs.
    strides: (usize, usize),
}

impl Bfloat {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx512bf16") && is_x86_feature_detected!("avx512bw")).then_some(Self(()))
    }

    pub fn linear(self, rows: &Tensor<2>, linear: &Affine) -> Tensor<2> {
        let [inputs, outputs] = linear.weight.dims();
        operation([rows.clone(), linear.weight.clone(), linear.bias.clone()], |[rows, weight, bias]| {
            let output = self.multiply(&self.rows(&rows, inputs), &self.columns(&weight, outputs), &bias);
            (output, move |gradient: &[f32]| {
                let zeros = vec![0.0; inputs.max(outputs)];
                let weight_rows = self.rows(&weight, outputs).interleaved();
                let of_rows = self.multiply(&self.rows(gradient, outputs), &weight_rows, &zeros);
                let (of_weight, of_bias) = rayon::join(
                    || self.multiply(&self.columns(&rows, inputs), &self.columns(gradient, outputs), &zeros),
                    // SAFETY: `self` shows that the CPU has the instructions, here and below.
                    || unsafe { column_sums(gradient, outputs) },
                );
                [of_rows, of_weight, of_bias]
            })
        })
    }

    /// Each row is a line.
    fn rows(self, values: &[f32], columns: usize) -> Operand {
        let (lines, depth) = (values.len() / columns, columns.div_ceil(2));
        let mut pairs = vec![0; lines.next_multiple_of(PANEL) * depth];
        let panels = pairs.par_chunks_mut(PANEL * depth).zip(values.par_chunks(PANEL * columns));
        panels.for_each(|(panel, values)| unsafe { pack_rows(values, columns, panel) });
        Operand { pairs, lines, depth, strides: (depth, 1) }
    }

    /// Each column is a line.
    fn columns(self, values: &[f32], columns: usize) -> Operand {
        // Several panels a task, so that each reads whole runs of a row.
        const PANELS: usize = 4;
        let depth = (values.len() / columns).div_ceil(2);
        let mut pairs = vec![0; columns.next_multiple_of(PANEL) * depth];
        pairs.par_chunks_mut(PANELS * PANEL * depth).enumerate().for_each(|(task, panels)| unsafe {
            pack_columns(values, columns, task * PANELS * PANEL, panels);
        });
        Operand { pairs, lines: columns, depth, strides: (1, PANEL) }
    }

    /// `bias` plus every line of `left` times every line of `right`, which must be interleaved.
    fn multiply(self, left: &Operand, right: &Operand, bias: &[f32]) -> Vec<f32> {
        assert!(left.depth == right.depth && right.strides == (1, PANEL) && bias.len() >= right.lines);
        let mut product = vec![0.0; left.lines * right.lines];
        let tasks = product.par_chunks_mut(PANEL * right.lines).zip(left.pairs.par_chunks(PANEL * left.depth));
        tasks.for_each(|(product, panel)| unsafe { multiply_panel(panel, left.strides, right, bias, product) });
        product
    }
}

impl Operand {
    /// With the lines of a panel side by side, as the right side of a product needs them.
    fn interleaved(self) -> Self {
        let mut pairs = vec![0; self.pairs.len()];
        let size = PANEL * self.depth;
        pairs.par_chunks_mut(size).zip(self.pairs.par_chunks(size)).for_each(|(panel, source)| {
            for (step, lines) in panel.as_chunks_mut::<PANEL>().0.iter_mut().enumerate() {
                *lines = std::array::from_fn(|line| source[line * self.strides.0 + step * self.strides.1]);
            }
        });
        Self { pairs, strides: (1, PANEL), ..self }
    }
}

#[inline(always)]
fn pair(first: f32, second: f32) -> u32 {
    first.to_bits().wrapping_add(0x8000) >> 16 | second.to_bits().wrapping_add(0x8000) & 0xffff_0000
}

#[target_feature(enable = "avx512bw")]
fn pack_rows(values: &[f32], columns: usize, panel: &mut [u32]) {
    for (row, line) in values.chunks_exact(columns).zip(panel.chunks_exact_mut(columns.div_ceil(2))) {
        let halves: &mut [u16] = bytemuck::cast_slice_mut(line);
        halves.iter_mut().zip(row).for_each(|(half, &value)| *half = pair(value, 0.0) as u16);
    }
}

#[target_feature(enable = "avx512bw")]
fn pack_columns(values: &[f32], columns: usize, first_column: usize, panels: &mut [u32]) {
    let depth = (values.len() / columns).div_ceil(2);
    let zeros = vec![0.0; columns];
    for (step, two_rows) in values.chunks(2 * columns).enumerate() {
        let (first, second) = two_rows.split_at(columns);
        let second = if second.is_empty() { &zeros } else { second };
        let runs = first[first_column..].chunks(PANEL).zip(second[first_column..].chunks(PANEL));
        for (panel, (first, second)) in panels.chunks_exact_mut(PANEL * depth).zip(runs) {
            let slots = &mut panel.as_chunks_mut::<PANEL>().0[step];
            match (first.first_chunk::<PANEL>(), second.first_chunk::<PANEL>()) {
                (Some(first), Some(second)) => {
                    (0..PANEL).for_each(|line| slots[line] = pair(first[line], second[line]))
                }
                _ => slots.iter_mut().zip(first.iter().zip(second)).for_each(|(slot, (&a, &b))| *slot = pair(a, b)),
            }
        }
    }
}

#[target_feature(enable = "avx512bw")]
fn column_sums(values: &[f32], columns: usize) -> Vec<f32> {
    let mut sums = vec![0.0; columns];
    for row in values.chunks_exact(columns) {
        sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
    }
    sums
}

/// # Safety
/// `left` must be a whole panel with those strides, as deep as `right`, and `bias` must cover `right`'s lines.
#[target_feature(enable = "avx512bf16,avx512bw")]
unsafe fn multiply_panel(left: &[u32], strides: (usize, usize), right: &Operand, bias: &[f32], product: &mut [f32]) {
    let columns = right.lines;
    for (index, panel) in right.pairs.chunks_exact(PANEL * right.depth).enumerate() {
        let starts: [usize; VECTORS] = std::array::from_fn(|vector| (index * PANEL + vector * 16).min(columns));
        let masks = starts.map(|start| ((1u32 << (columns - start).min(16)) - 1) as u16);
        for (tile, product) in product.chunks_mut(TILE_ROWS * columns).enumerate() {
            let rows = product.len() / columns;
            // SAFETY: panels are whole, and the masks keep loads and stores inside a row.
            unsafe {
                let left = left.as_ptr().add(tile * TILE_ROWS * strides.0);
                let biases: [_; VECTORS] =
                    std::array::from_fn(|v| _mm512_maskz_loadu_ps(masks[v], bias.as_ptr().add(starts[v])));
                let mut sums = [biases; TILE_ROWS];
                for (step, lines) in panel.as_chunks::<PANEL>().0.iter().enumerate() {
                    let lines = std::mem::transmute::<[u32; PANEL], [__m512bh; VECTORS]>(*lines);
                    for (row, sums) in sums.iter_mut().enumerate() {
                        let repeated = _mm512_set1_epi32(*left.add(row * strides.0 + step * strides.1) as i32);
                        for (sum, line) in sums.iter_mut().zip(lines) {
                            *sum = _mm512_dpbf16_ps(*sum, std::mem::transmute::<__m512i, __m512bh>(repeated), line);
                        }
                    }
                }
                for (row, sums) in sums.into_iter().enumerate() {
                    for vector in (0..VECTORS).filter(|_| row < rows) {
                        _mm512_mask_storeu_ps(
                            product.as_mut_ptr().add(row * columns + starts[vector]),
                            masks[vector],
                            sums[vector],
                        );
                    }
                }
            }
        }
    }
}
