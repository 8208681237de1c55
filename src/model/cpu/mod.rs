//! The CPU back end: int8 products in SIMD, with floats between them.
//!
//! Every instruction set does the same arithmetic in the same order, so all give the same bits.

pub mod attention;
pub mod float;
mod instructions;
mod pairs;
mod product;

pub use instructions::Instructions;
use product::PackedLinear;

use super::{Kernels, Linear, Network, Norm, Shape};

/// The network, packed for one instruction set.
pub struct Cpu {
    kernels: Int8,
    network: Network<PackedLinear, Norm>,
}

impl Cpu {
    pub fn new(network: &Network<Linear, Norm>, shape: Shape, instructions: Instructions) -> Self {
        let network = network.map(|linear| PackedLinear::new(linear, instructions.panel_columns()), Norm::clone);
        Self { kernels: Int8 { shape, instructions }, network }
    }

    /// The logits of one embedded window.
    pub fn run(&self, embedded: Vec<f32>) -> Vec<f32> {
        self.network.forward(&self.kernels, embedded)
    }
}

struct Int8 {
    shape: Shape,
    instructions: Instructions,
}

impl Kernels for Int8 {
    type Rows = Vec<f32>;
    type Linear = PackedLinear;
    type Norm = Norm;

    fn linear(&self, rows: &Vec<f32>, linear: &PackedLinear) -> Vec<f32> {
        self.instructions.product(rows, linear)
    }

    fn gelu(&self, mut rows: Vec<f32>) -> Vec<f32> {
        float::gelu(&mut rows);
        rows
    }

    fn attention(&self, query_key_value: Vec<f32>) -> Vec<f32> {
        let mut attended = vec![0.0; query_key_value.len() / 3];
        attention::attend(&query_key_value, &self.shape, &mut attended);
        attended
    }

    fn add_norm(&self, update: Vec<f32>, mut residual: Vec<f32>, norm: &Norm) -> Vec<f32> {
        float::add_norm(&mut residual, &update, norm, self.shape.norm_epsilon);
        residual
    }
}

#[cfg(test)]
mod tests;
