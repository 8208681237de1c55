//! Int8 dot products on x86-64.

use std::arch::x86_64::*;

use super::{Dot, Instructions, PackedLinear, product};

pub fn available() -> Vec<Instructions> {
    let mut found = Vec::new();
    if is_x86_feature_detected!("avx512vnni") && is_x86_feature_detected!("avx512bw") {
        found.push(Instructions { name: "avx512-vnni", panel_columns: 64, product: with_vnni });
    }
    if is_x86_feature_detected!("avx2") {
        found.push(Instructions { name: "avx2", panel_columns: 16, product: with_avx2 });
    }
    found
}

#[target_feature(enable = "avx512vnni,avx512bw")]
unsafe fn with_vnni(rows: &[f32], linear: &PackedLinear) -> Vec<f32> {
    unsafe { product::<Vnni, 6, 4, 64>(rows, linear) }
}

#[target_feature(enable = "avx2")]
unsafe fn with_avx2(rows: &[f32], linear: &PackedLinear) -> Vec<f32> {
    unsafe { product::<Avx2Pairs, 4, 2, 16>(rows, linear) }
}

struct Vnni;

impl Dot for Vnni {
    const COLUMNS: usize = 16;
    type Wide = Self;
    type Input = i8;
    type Vector = __m512i;

    #[inline(always)]
    unsafe fn zero() -> __m512i {
        unsafe { _mm512_setzero_si512() }
    }

    #[inline(always)]
    unsafe fn load_weights(weights: *const u8) -> __m512i {
        unsafe { _mm512_loadu_si512(weights.cast()) }
    }

    #[inline(always)]
    unsafe fn load_inputs(inputs: *const i8) -> __m512i {
        unsafe { _mm512_set1_epi32(inputs.cast::<i32>().read_unaligned()) }
    }

    #[inline(always)]
    unsafe fn accumulate(sums: __m512i, weights: __m512i, inputs: __m512i) -> __m512i {
        unsafe { _mm512_dpbusd_epi32(sums, weights, inputs) }
    }

    #[inline(always)]
    unsafe fn store(sums: __m512i, columns: *mut i32) {
        unsafe { _mm512_storeu_si512(columns.cast(), sums) }
    }
}

struct Avx2;

impl Dot for Avx2 {
    const COLUMNS: usize = 8;
    type Wide = Self;
    type Input = i8;
    type Vector = __m256i;

    #[inline(always)]
    unsafe fn zero() -> __m256i {
        unsafe { _mm256_setzero_si256() }
    }

    #[inline(always)]
    unsafe fn load_weights(weights: *const u8) -> __m256i {
        unsafe { _mm256_loadu_si256(weights.cast()) }
    }

    #[inline(always)]
    unsafe fn load_inputs(inputs: *const i8) -> __m256i {
        unsafe { _mm256_set1_epi32(inputs.cast::<i32>().read_unaligned()) }
    }

    #[inline(always)]
    unsafe fn accumulate(sums: __m256i, weights: __m256i, inputs: __m256i) -> __m256i {
        unsafe {
            _mm256_add_epi32(sums, _mm256_madd_epi16(_mm256_maddubs_epi16(weights, inputs), _mm256_set1_epi16(1)))
        }
    }

    #[inline(always)]
    unsafe fn store(sums: __m256i, columns: *mut i32) {
        unsafe { _mm256_storeu_si256(columns.cast(), sums) }
    }
}

/// Leaves out the second multiply, which widens.
struct Avx2Pairs;

impl Dot for Avx2Pairs {
    const COLUMNS: usize = 8;
    const SUMS_PAIRS: bool = true;
    type Wide = Avx2;
    type Input = i8;
    type Vector = __m256i;

    #[inline(always)]
    unsafe fn zero() -> __m256i {
        unsafe { Avx2::zero() }
    }

    #[inline(always)]
    unsafe fn load_weights(weights: *const u8) -> __m256i {
        unsafe { Avx2::load_weights(weights) }
    }

    #[inline(always)]
    unsafe fn load_inputs(inputs: *const i8) -> __m256i {
        unsafe { Avx2::load_inputs(inputs) }
    }

    #[inline(always)]
    unsafe fn accumulate(sums: __m256i, weights: __m256i, inputs: __m256i) -> __m256i {
        unsafe { _mm256_add_epi16(sums, _mm256_maddubs_epi16(weights, inputs)) }
    }

    #[inline(always)]
    unsafe fn store(sums: __m256i, columns: *mut i32) {
        unsafe { Avx2::store(_mm256_madd_epi16(sums, _mm256_set1_epi16(1)), columns) }
    }
}
