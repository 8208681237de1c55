//! The instruction sets that the int8 product can use, and which of them this machine has.

#[cfg(target_arch = "aarch64")]
#[path = "arm.rs"]
mod machine;
#[cfg(target_arch = "wasm32")]
#[path = "wasm.rs"]
mod machine;
#[cfg(target_arch = "x86_64")]
#[path = "x86.rs"]
mod machine;
#[cfg(not(any(target_arch = "aarch64", target_arch = "wasm32", target_arch = "x86_64")))]
mod machine {
    pub fn available() -> Vec<super::Instructions> {
        Vec::new()
    }
}

use super::product::{Dot, PackedLinear, product};

/// An instruction set. A value exists only if this machine has it.
#[derive(Clone, Copy)]
pub struct Instructions {
    name: &'static str,
    panel_columns: usize,
    product: unsafe fn(&[f32], &PackedLinear) -> Vec<f32>,
}

impl Instructions {
    const PORTABLE: Self = Self { name: "portable", panel_columns: 4, product: product::<Portable, 2, 4, 4> };

    /// Fastest first.
    pub fn available() -> Vec<Self> {
        [machine::available(), vec![Self::PORTABLE]].concat()
    }

    pub fn fastest() -> Self {
        Self::available()[0]
    }

    pub fn name(self) -> &'static str {
        self.name
    }

    pub(super) fn panel_columns(self) -> usize {
        self.panel_columns
    }

    pub(super) fn product(self, rows: &[f32], linear: &PackedLinear) -> Vec<f32> {
        // SAFETY: only `available` makes values of this type.
        unsafe { (self.product)(rows, linear) }
    }
}

struct Portable;

impl Dot for Portable {
    const COLUMNS: usize = 1;
    type Wide = Self;
    type Input = i8;
    type Vector = i32;

    unsafe fn zero() -> i32 {
        0
    }

    unsafe fn load_weights(weights: *const u8) -> i32 {
        unsafe { weights.cast::<i32>().read_unaligned() }
    }

    unsafe fn load_inputs(inputs: *const i8) -> i32 {
        unsafe { inputs.cast::<i32>().read_unaligned() }
    }

    unsafe fn accumulate(sums: i32, weights: i32, inputs: i32) -> i32 {
        let [weights, inputs] = [weights, inputs].map(|four| bytemuck::cast::<_, [i8; 4]>(four).map(i32::from));
        sums + weights.iter().zip(inputs).map(|(weight, input)| weight * input).sum::<i32>()
    }

    unsafe fn store(sums: i32, columns: *mut i32) {
        unsafe { columns.write(sums) }
    }
}
