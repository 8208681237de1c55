//! Quantised weights: small integers, packed bit to bit, with one scale a row.

#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    pub(super) columns: usize,
    pub(super) bits: u8,
    pub(super) scales: Vec<f32>,
    /// Every eight values fill `bits` bytes, lowest bits first, each stored as `value + 2^(bits - 1)`.
    pub(super) packed: Vec<u8>,
}

/// A linear map with one row of weights for each output.
#[derive(Clone, Debug, PartialEq)]
pub struct Linear {
    pub weights: Matrix,
    pub bias: Vec<f32>,
}

impl Linear {
    /// The relaxed wasm dot product is only defined when one side fits seven bits.
    pub const MAX_BITS: u8 = 7;
}

impl Matrix {
    pub const BITS: std::ops::RangeInclusive<u8> = 2..=8;

    /// `columns` must be a multiple of eight.
    pub fn quantise(values: &[f32], columns: usize, bits: u8) -> Self {
        Self::quantise_by(values, columns, bits, |_, _| ())
    }

    /// `adjust` may change each row before it is rounded. It is given the function from a value to its rounding.
    pub fn quantise_by(
        values: &[f32],
        columns: usize,
        bits: u8,
        adjust: impl Fn(&mut [f32], &dyn Fn(f32) -> f32),
    ) -> Self {
        assert!(columns.is_multiple_of(8) && Self::BITS.contains(&bits));
        let half = f32::from(1u8 << (bits - 1));
        let level = |value: f32, scale: f32| (value / scale).round_ties_even().clamp(-half, half - 1.0);
        let mut matrix = Self { columns, bits, scales: Vec::new(), packed: Vec::new() };
        for row in values.chunks_exact(columns) {
            // Clipping a few outliers often costs less than the coarser steps that would hold them.
            let widest = row.iter().fold(1e-12, |widest, value| value.abs().max(widest)) / (half - 1.0);
            let error =
                |scale: f32| row.iter().map(|&value| (level(value, scale) * scale - value).powi(2)).sum::<f32>();
            let candidates = [1.0, 0.93, 0.86, 0.78, 0.7, 0.6].map(|share| (error(widest * share), widest * share));
            let scale = candidates.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(widest, |best| best.1);
            matrix.scales.push(scale);
            let mut row = row.to_vec();
            adjust(&mut row, &|value| level(value, scale) * scale);
            for group in row.as_chunks::<8>().0 {
                let word =
                    group.iter().rev().fold(0, |word, &value| word << bits | (level(value, scale) + half) as u64);
                matrix.packed.extend(&word.to_le_bytes()[..bits.into()]);
            }
        }
        matrix
    }

    pub fn rows(&self) -> usize {
        self.scales.len()
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    pub fn scales(&self) -> &[f32] {
        &self.scales
    }

    /// Writes the integers of one row.
    pub fn unpack(&self, row: usize, levels: &mut [i8]) {
        let bits = usize::from(self.bits);
        // Eight values reach their bytes together, as halves, then quarters, then eighths of a word move apart.
        let moves = [(4, 1), (2, 0x0000_0001_0000_0001), (1, 0x0001_0001_0001_0001)]
            .map(|(count, places): (usize, u64)| (count, ((1 << (count * bits)) - 1) * places));
        let [signs, halves] = [0x80, 1 << (bits - 1)].map(|byte| u64::from_le_bytes([byte; 8]));
        let packed = &self.packed[row * self.columns / 8 * bits..];
        for (index, group) in levels.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let bytes = &packed[index * bits..];
            let word = match bytes.first_chunk() {
                Some(eight) => u64::from_le_bytes(*eight),
                None => bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
            };
            let spread = moves
                .iter()
                .fold(word, |word, &(count, mask)| word & mask | (word >> (count * bits) & mask) << (count * 8));
            *group = bytemuck::cast(((spread + (signs - halves)) ^ signs).to_le_bytes());
        }
    }

    /// The value at one place.
    pub fn get(&self, row: usize, column: usize) -> f32 {
        let bit = (row * self.columns + column) * usize::from(self.bits);
        let pair = u16::from_le_bytes([self.packed[bit / 8], self.packed.get(bit / 8 + 1).copied().unwrap_or(0)]);
        let stored = pair >> (bit % 8) & ((1 << self.bits) - 1);
        (f32::from(stored) - f32::from(1u8 << (self.bits - 1))) * self.scales[row]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{check, noise};

    #[test]
    fn any_bytes_unpack_as_they_read_one_by_one() {
        check((Matrix::BITS, any::<[u8; 24]>()), |(bits, bytes)| {
            let matrix = Matrix { columns: 24, bits, scales: vec![1.0], packed: bytes[..3 * usize::from(bits)].into() };
            let mut levels = [0; 24];
            matrix.unpack(0, &mut levels);
            prop_assert_eq!(levels.map(f32::from), std::array::from_fn(|column| matrix.get(0, column)));
            Ok(())
        });
    }

    #[test]
    fn values_come_back_within_about_a_step() {
        check((1..5usize, 1..6usize, 4..=8u8, any::<u32>()), |(rows, groups, bits, seed)| {
            let values = noise(rows * groups * 8, seed);
            let matrix = Matrix::quantise(&values, groups * 8, bits);
            let mut levels = vec![0; groups * 8];
            for (row, expected) in values.chunks(groups * 8).enumerate() {
                matrix.unpack(row, &mut levels);
                for (column, &level) in levels.iter().enumerate() {
                    prop_assert_eq!(f32::from(level) * matrix.scales[row], matrix.get(row, column));
                    prop_assert!((matrix.get(row, column) - expected[column]).abs() <= 2.0 * matrix.scales[row]);
                }
            }
            Ok(())
        });
    }
}
