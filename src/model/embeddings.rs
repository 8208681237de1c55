//! Looks tokens up. Embeddings are frozen, so every back end and training share this step on the CPU.

use super::cpu::float::add_norm;
use super::{Matrix, Norm, Shape};

#[derive(Clone, Debug, PartialEq)]
pub struct Embeddings {
    pub tokens: Matrix,
    pub positions: Matrix,
    pub norm: Norm,
}

impl Embeddings {
    /// One row for each token of a window.
    pub fn embed(&self, ids: &[u32], shape: &Shape) -> Vec<f32> {
        let mut tokens = look_up(&self.tokens, ids.iter().map(|&id| id as usize));
        add_norm(&mut tokens, &look_up(&self.positions, 0..ids.len()), &self.norm, shape.norm_epsilon);
        tokens
    }
}

fn look_up(table: &Matrix, rows: impl ExactSizeIterator<Item = usize>) -> Vec<f32> {
    let mut values = Vec::with_capacity(rows.len() * table.columns());
    let mut levels = vec![0; table.columns()];
    for row in rows {
        table.unpack(row, &mut levels);
        let scale = table.scales()[row];
        values.extend(levels.iter().map(|&level| f32::from(level) * scale));
    }
    values
}
