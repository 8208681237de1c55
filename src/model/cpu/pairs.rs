//! The product's fast path where the machine multiplies pairs into 16 bits, and needs a second multiply to widen them.
//!
//! Sums stay in 16 bits for a run of inputs. They may wrap on the way, and are right at the end of a run if the true sum
//! fits, which the lengths of its two operands prove. A tile without that proof is summed in 32 bits, to the same result.

use super::product::{Dot, WEIGHT_OFFSET, tile};

/// The inputs of a run. Each column has two lanes: one for the first pair of every four, one for the second.
const RUN: usize = 64;

/// What the fast path needs to know about rows of inputs or of weights.
pub struct Runs {
    runs_a_row: usize,
    /// Where each run's lanes start, so that the weights' offset cancels.
    openings: Vec<[i16; 2]>,
    /// For each row, the largest squared length of what one lane takes in one run.
    pub lengths: Vec<u32>,
}

impl Runs {
    /// `None` if rows of `depth` are not whole runs.
    #[inline(always)]
    pub fn of(levels: &[i8], depth: usize) -> Option<Self> {
        if !depth.is_multiple_of(RUN) {
            return None;
        }
        let mut runs = Self {
            runs_a_row: depth / RUN,
            openings: vec![[0; 2]; levels.len() / RUN],
            lengths: vec![0; levels.len() / depth],
        };
        let rows = levels.chunks_exact(depth).zip(runs.openings.chunks_exact_mut(depth / RUN));
        for ((row, openings), length) in rows.zip(&mut runs.lengths) {
            for (run, opening) in row.as_chunks::<RUN>().0.iter().zip(openings) {
                let (mut sums, mut squares) = ([0i32; 2], [0i32; 2]);
                for four in run.as_chunks::<4>().0 {
                    let [a, b, c, d] = four.map(i32::from);
                    sums = [sums[0] + a + b, sums[1] + c + d];
                    squares = [squares[0] + a * a + b * b, squares[1] + c * c + d * d];
                }
                *opening = sums.map(|sum| (-sum * i32::from(WEIGHT_OFFSET)) as i16);
                *length = (squares[0].max(squares[1]) as u32).max(*length);
            }
        }
        Some(runs)
    }

    /// The openings of some rows, if no lane's sum with weights of this length can pass 16 bits, by Cauchy and Schwarz.
    #[inline(always)]
    pub fn openings(&self, first: usize, rows: usize, weights: u32) -> Option<&[[i16; 2]]> {
        let inputs = self.lengths[first..first + rows].iter().fold(0, |most, &length| length.max(most));
        let fits = u64::from(inputs) * u64::from(weights) <= (i16::MAX as u64).pow(2);
        fits.then(|| &self.openings[first * self.runs_a_row..][..rows * self.runs_a_row])
    }
}

/// The dot products of `ROWS` rows with a panel's weights, without their offset.
///
/// # Safety
/// As for [`tile`]. `D` must sum pairs, and `openings` must be those of the rows.
// Chromium makes a far slower loop of this inside a larger function.
#[cfg_attr(
    all(target_arch = "wasm32", feature = "relaxed-simd"),
    target_feature(enable = "relaxed-simd"),
    inline(never)
)]
#[cfg_attr(not(all(target_arch = "wasm32", feature = "relaxed-simd")), inline(always))]
pub unsafe fn tile_in_runs<D: Dot, const ROWS: usize, const VECTORS: usize, const PANEL: usize>(
    levels: &[D::Input],
    panel: &[[u8; 4]],
    openings: &[[i16; 2]],
) -> [[i32; PANEL]; ROWS] {
    let (depth, runs) = (levels.len() / ROWS, openings.len() / ROWS);
    let mut totals = [[0; PANEL]; ROWS];
    for (run, panel) in panel.chunks_exact(PANEL * RUN / 4).enumerate() {
        // SAFETY: the caller vouches for the lengths. Two openings are as wide as the four inputs that `D` loads.
        let sums = unsafe {
            let mut starts = [D::zero(); ROWS];
            for (row, start) in starts.iter_mut().enumerate() {
                *start = D::load_inputs(openings.as_ptr().add(row * runs + run).cast());
            }
            tile::<D, ROWS, VECTORS, PANEL>(levels.as_ptr().add(run * RUN), depth, panel, starts)
        };
        totals.as_flattened_mut().iter_mut().zip(sums.as_flattened()).for_each(|(total, sum)| *total += sum);
    }
    totals
}
