//! The int8 matrix product, written once over the few instructions that differ between machines.

use super::float::ROUNDER;
use super::pairs::{Runs, tile_in_runs};
use crate::model::Linear;

/// Weights are stored with this added, in `0..=127`: unsigned for x86, seven bits for wasm, and no pair overflows.
pub const WEIGHT_OFFSET: i8 = 64;

/// A dot product of four inputs with four weights in each of `COLUMNS` columns.
///
/// # Safety
/// The methods need the machine to have the implementation's instructions, and pointers to a whole operand.
pub trait Dot {
    const COLUMNS: usize;
    /// Whether a column's sum is two 16-bit lanes, which only [`tile_in_runs`] may use.
    const SUMS_PAIRS: bool = false;
    /// The same product with sums that cannot overflow.
    type Wide: Dot<Input = Self::Input>;
    /// The type in which quantised inputs are best stored.
    type Input: bytemuck::Pod + Default + From<i8>;
    type Vector: Copy;

    unsafe fn zero() -> Self::Vector;
    unsafe fn load_weights(weights: *const u8) -> Self::Vector;
    /// Repeats four inputs for every column.
    unsafe fn load_inputs(inputs: *const Self::Input) -> Self::Vector;
    unsafe fn accumulate(sums: Self::Vector, weights: Self::Vector, inputs: Self::Vector) -> Self::Vector;
    unsafe fn store(sums: Self::Vector, columns: *mut i32);
}

/// A linear map laid out in the order that the product reads it: `[panel][input / 4][column][input % 4]`.
pub struct PackedLinear {
    inputs: usize,
    outputs: usize,
    panels: Vec<[u8; 4]>,
    /// Like `bias`, padded to whole panels.
    scales: Vec<f32>,
    bias: Vec<f32>,
    /// The largest of each panel's [`Runs::lengths`].
    lengths: Vec<u32>,
}

impl PackedLinear {
    pub fn new(Linear { weights, bias }: &Linear, panel_columns: usize) -> Self {
        let (inputs, outputs) = (weights.columns(), weights.rows());
        let padded = outputs.next_multiple_of(panel_columns);
        let mut panels = vec![[0; 4]; padded * inputs / 4];
        let (mut levels, mut lengths) = (vec![0; inputs], vec![0; padded / panel_columns]);
        for output in 0..outputs {
            weights.unpack(output, &mut levels);
            let length = &mut lengths[output / panel_columns];
            *length = Runs::of(&levels, inputs).map_or(0, |runs| runs.lengths[0]).max(*length);
            levels.iter_mut().for_each(|level| *level += WEIGHT_OFFSET);
            let column = output % panel_columns;
            let slots = panels[(output - column) * inputs / 4..].chunks_exact_mut(panel_columns);
            slots.zip(levels.as_chunks::<4>().0).for_each(|(slots, four)| slots[column] = bytemuck::cast(*four));
        }
        let pad = |values: &[f32]| [values, &vec![0.0; padded - outputs]].concat();
        Self { inputs, outputs, panels, scales: pad(weights.scales()), bias: pad(bias), lengths }
    }
}

/// Multiplies in tiles of `ROWS` rows by `VECTORS` vectors, which make a panel of `PANEL` columns.
///
/// # Safety
/// The machine must have `D`'s instructions.
#[inline(always)]
pub unsafe fn product<D: Dot, const ROWS: usize, const VECTORS: usize, const PANEL: usize>(
    rows: &[f32],
    linear: &PackedLinear,
) -> Vec<f32> {
    const { assert!(VECTORS * D::COLUMNS == PANEL) };
    let PackedLinear { inputs, outputs, .. } = *linear;
    let count = rows.len() / inputs;
    let mut levels = vec![D::Input::default(); count.next_multiple_of(ROWS) * inputs];
    let mut steps = vec![(0.0, 0); count];
    for ((row, levels), step) in rows.chunks_exact(inputs).zip(levels.chunks_exact_mut(inputs)).zip(&mut steps) {
        *step = quantise(row, levels);
    }
    let runs = if D::SUMS_PAIRS { Runs::of(bytemuck::cast_slice(&levels), inputs) } else { None };
    let mut result = vec![0.0; count * outputs];
    for (index, panel) in linear.panels.chunks_exact(PANEL * inputs / 4).enumerate() {
        let (scales, bias) = (linear.scales.as_chunks::<PANEL>().0[index], linear.bias.as_chunks::<PANEL>().0[index]);
        let tiles = levels.chunks_exact(ROWS * inputs).zip(steps.chunks(ROWS)).zip(result.chunks_mut(ROWS * outputs));
        for (number, ((levels, steps), result)) in tiles.enumerate() {
            let openings = runs.as_ref().and_then(|runs| runs.openings(number * ROWS, ROWS, linear.lengths[index]));
            // SAFETY: the caller vouches for the instructions, and both chunks are whole.
            let sums = unsafe {
                match openings {
                    Some(openings) => tile_in_runs::<D, ROWS, VECTORS, PANEL>(levels, panel, openings),
                    None => {
                        tile::<D::Wide, ROWS, VECTORS, PANEL>(levels.as_ptr(), inputs, panel, [D::Wide::zero(); ROWS])
                    }
                }
            };
            for (row, (sums, &(step, excess))) in sums.iter().zip(steps).enumerate() {
                let excess = if openings.is_some() { 0 } else { excess };
                let mut values = [0.0; PANEL];
                for column in 0..PANEL {
                    values[column] = (sums[column] - excess) as f32 * step * scales[column] + bias[column];
                }
                let result = &mut result[row * outputs + index * PANEL..(row + 1) * outputs];
                match result.first_chunk_mut() {
                    Some(whole) => *whole = values,
                    None => result.iter_mut().zip(values).for_each(|(slot, value)| *slot = value),
                }
            }
        }
    }
    result
}

/// Rounds a row to `-127..=127`. Returns its step, and what the weights' offset adds to each of its dot products.
#[inline(always)]
fn quantise<T: From<i8>>(row: &[f32], levels: &mut [T]) -> (f32, i32) {
    // Magnitudes are ordered as their bits are, and an integer maximum vectorises where a float one does not.
    let peak = f32::from_bits(row.iter().fold(0, |peak, value| value.abs().to_bits().max(peak))).max(1e-20);
    let per_step = 127.0 / peak;
    let mut total = 0i32;
    for (slot, value) in levels.iter_mut().zip(row) {
        let level = (value * per_step + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i32;
        total = total.wrapping_add(level);
        *slot = T::from(level as i8);
    }
    (peak / 127.0, total.wrapping_mul(WEIGHT_OFFSET.into()))
}

/// Each row's sums begin at its own of `starts`.
///
/// # Safety
/// `levels` must hold `ROWS` rows as deep as `panel`, `stride` apart, and the machine must have `D`'s instructions.
#[inline(always)]
pub unsafe fn tile<D: Dot, const ROWS: usize, const VECTORS: usize, const PANEL: usize>(
    levels: *const D::Input,
    stride: usize,
    panel: &[[u8; 4]],
    starts: [D::Vector; ROWS],
) -> [[i32; PANEL]; ROWS] {
    let mut columns = [[0; PANEL]; ROWS];
    // SAFETY: every offset is below the lengths that the caller vouches for.
    unsafe {
        let mut sums = starts.map(|start| [start; VECTORS]);
        let mut weights = [D::zero(); VECTORS];
        for step in 0..panel.len() / PANEL {
            for (vector, weights) in weights.iter_mut().enumerate() {
                *weights = D::load_weights(panel.as_ptr().add(step * PANEL + vector * D::COLUMNS).cast());
            }
            for (row, sums) in sums.iter_mut().enumerate() {
                let inputs = D::load_inputs(levels.add(row * stride + step * 4));
                for (sums, &weights) in sums.iter_mut().zip(&weights) {
                    *sums = D::accumulate(*sums, weights, inputs);
                }
            }
        }
        for (sums, columns) in sums.iter().zip(&mut columns) {
            for (vector, &sums) in sums.iter().enumerate() {
                D::store(sums, columns.as_mut_ptr().add(vector * D::COLUMNS));
            }
        }
    }
    columns
}
