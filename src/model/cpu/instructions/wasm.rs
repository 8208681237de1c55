//! Int8 dot products in WebAssembly. A module only loads where all its instructions exist, so nothing is detected.

use std::arch::wasm32::*;

use super::{Dot, Instructions, product};

pub fn available() -> Vec<Instructions> {
    let plain = Instructions { name: "simd128", panel_columns: 4, product: product::<Simd128, 4, 2, 4> };
    [
        #[cfg(feature = "relaxed-simd")]
        relaxed::available(),
        vec![plain],
    ]
    .concat()
}

/// Multiplies 16-bit pairs, so each column has two lanes that are added at the end.
struct Simd128;

impl Dot for Simd128 {
    const COLUMNS: usize = 2;
    type Wide = Self;
    type Input = i16;
    type Vector = v128;

    #[inline(always)]
    unsafe fn zero() -> v128 {
        i32x4_splat(0)
    }

    #[inline(always)]
    unsafe fn load_weights(weights: *const u8) -> v128 {
        unsafe { i16x8_load_extend_u8x8(weights) }
    }

    #[inline(always)]
    unsafe fn load_inputs(inputs: *const i16) -> v128 {
        unsafe { v128_load64_splat(inputs.cast()) }
    }

    #[inline(always)]
    unsafe fn accumulate(sums: v128, weights: v128, inputs: v128) -> v128 {
        i32x4_add(sums, i32x4_dot_i16x8(weights, inputs))
    }

    #[inline(always)]
    unsafe fn store(sums: v128, columns: *mut i32) {
        let whole = i32x4_add(i32x4_shuffle::<0, 2, 0, 2>(sums, sums), i32x4_shuffle::<1, 3, 1, 3>(sums, sums));
        unsafe { v128_store64_lane::<0>(whole, columns.cast()) }
    }
}

#[cfg(feature = "relaxed-simd")]
mod relaxed {
    use super::*;
    use crate::model::cpu::product::PackedLinear;

    pub fn available() -> Vec<Instructions> {
        let fours = Instructions { name: "relaxed-simd", panel_columns: 8, product: in_fours };
        let pairs = Instructions { name: "relaxed-simd-pairs", panel_columns: 12, product: in_pairs };
        if builds_fours_from_pairs() { vec![pairs, fours] } else { vec![fours, pairs] }
    }

    /// Out of its defined range, the dot product shows how it is made: only 16-bit pairs saturate.
    #[target_feature(enable = "relaxed-simd")]
    fn builds_fours_from_pairs() -> bool {
        let [inputs, weights] = std::hint::black_box([i8x16_splat(i8::MIN), u8x16_splat(u8::MAX)]);
        let sums = i32x4_relaxed_dot_i8x16_i7x16_add(inputs, weights, i32x4_splat(0));
        i32x4_extract_lane::<0>(sums) == 2 * i32::from(i16::MIN)
    }

    #[target_feature(enable = "relaxed-simd")]
    unsafe fn in_fours(rows: &[f32], linear: &PackedLinear) -> Vec<f32> {
        unsafe { product::<Relaxed, 4, 2, 8>(rows, linear) }
    }

    #[target_feature(enable = "relaxed-simd")]
    unsafe fn in_pairs(rows: &[f32], linear: &PackedLinear) -> Vec<f32> {
        unsafe { product::<RelaxedPairs, 3, 3, 12>(rows, linear) }
    }

    struct Relaxed;

    impl Dot for Relaxed {
        const COLUMNS: usize = 4;
        type Wide = Self;
        type Input = i8;
        type Vector = v128;

        #[inline(always)]
        unsafe fn zero() -> v128 {
            i32x4_splat(0)
        }

        #[inline(always)]
        unsafe fn load_weights(weights: *const u8) -> v128 {
            unsafe { v128_load(weights.cast()) }
        }

        #[inline(always)]
        unsafe fn load_inputs(inputs: *const i8) -> v128 {
            unsafe { v128_load32_splat(inputs.cast()) }
        }

        #[inline(always)]
        unsafe fn accumulate(sums: v128, weights: v128, inputs: v128) -> v128 {
            i32x4_relaxed_dot_i8x16_i7x16_add(inputs, weights, sums)
        }

        #[inline(always)]
        unsafe fn store(sums: v128, columns: *mut i32) {
            unsafe { v128_store(columns.cast(), sums) }
        }
    }

    /// For x86 without VNNI, where the dot product of fours costs two multiplies.
    struct RelaxedPairs;

    impl Dot for RelaxedPairs {
        const COLUMNS: usize = 4;
        const SUMS_PAIRS: bool = true;
        type Wide = Relaxed;
        type Input = i8;
        type Vector = v128;

        #[inline(always)]
        unsafe fn zero() -> v128 {
            unsafe { Relaxed::zero() }
        }

        #[inline(always)]
        unsafe fn load_weights(weights: *const u8) -> v128 {
            unsafe { Relaxed::load_weights(weights) }
        }

        #[inline(always)]
        unsafe fn load_inputs(inputs: *const i8) -> v128 {
            unsafe { Relaxed::load_inputs(inputs) }
        }

        #[inline(always)]
        unsafe fn accumulate(sums: v128, weights: v128, inputs: v128) -> v128 {
            i16x8_add(sums, i16x8_relaxed_dot_i8x16_i7x16(inputs, weights))
        }

        #[inline(always)]
        unsafe fn store(sums: v128, columns: *mut i32) {
            unsafe { Relaxed::store(i32x4_extadd_pairwise_i16x8(sums), columns) }
        }
    }
}
