//! Int8 dot products on 64-bit Arm, which always has NEON.

use std::arch::aarch64::*;

use super::{Dot, Instructions, product};

pub fn available() -> Vec<Instructions> {
    vec![Instructions { name: "neon", panel_columns: 16, product: product::<Neon, 4, 4, 16> }]
}

struct Neon;

impl Dot for Neon {
    const COLUMNS: usize = 4;
    type Wide = Self;
    type Input = i8;
    type Vector = int32x4_t;

    #[inline(always)]
    unsafe fn zero() -> int32x4_t {
        unsafe { vdupq_n_s32(0) }
    }

    #[inline(always)]
    unsafe fn load_weights(weights: *const u8) -> int32x4_t {
        unsafe { vreinterpretq_s32_u8(vld1q_u8(weights)) }
    }

    #[inline(always)]
    unsafe fn load_inputs(inputs: *const i8) -> int32x4_t {
        unsafe { vdupq_n_s32(inputs.cast::<i32>().read_unaligned()) }
    }

    #[inline(always)]
    unsafe fn accumulate(sums: int32x4_t, weights: int32x4_t, inputs: int32x4_t) -> int32x4_t {
        unsafe {
            let (weights, inputs) = (vreinterpretq_s8_s32(weights), vreinterpretq_s8_s32(inputs));
            let low = vmull_s8(vget_low_s8(weights), vget_low_s8(inputs));
            vpadalq_s16(sums, vpaddq_s16(low, vmull_high_s8(weights, inputs)))
        }
    }

    #[inline(always)]
    unsafe fn store(sums: int32x4_t, columns: *mut i32) {
        unsafe { vst1q_s32(columns, sums) }
    }
}
