//! Where the float network runs while it is trained.

use std::ops::Range;

use burn::tensor::{Device, Tensor};

use super::design::Design;
use super::fused::Fused;
use super::heads;
use super::weights::Tensors;
use crate::model::Shape;
use crate::model::tensor::Padded;

pub enum Machine {
    /// With our fused kernels.
    Cpu,
    /// With burn's own operations, on any of its devices.
    Burn(Device),
}

#[derive(Clone, Copy, Default)]
pub struct Dropout {
    pub chance: f64,
    pub seed: u64,
}

impl Machine {
    pub fn device(&self) -> Device {
        match self {
            Self::Cpu => Device::flex().autodiff(),
            Self::Burn(device) => device.clone().autodiff(),
        }
    }

    pub(super) fn is_cpu(&self) -> bool {
        matches!(self, Self::Cpu)
    }

    /// The logits of embedded windows, and the rows of each window among them.
    pub(super) fn forward(
        &self,
        design: &Design,
        weights: &Tensors,
        shape: Shape,
        windows: &[Vec<f32>],
        dropout: Dropout,
    ) -> (Tensor<2>, Vec<Range<usize>>) {
        let device = self.device();
        let (states, starts) = match self {
            Self::Cpu => {
                let (kernels, rows) = Fused::new(windows, shape, dropout, &device);
                (weights.network.encode(&kernels, rows), kernels.starts())
            }
            Self::Burn(_) => {
                device.seed(dropout.seed);
                let (kernels, rows) = Padded::new(windows, shape, dropout.chance, &device);
                let starts = kernels.places.iter().map(|rows| rows.start).collect();
                (weights.network.encode(&kernels, rows), starts)
            }
        };
        let rows = starts.into_iter().zip(windows).map(|(start, window)| start..start + window.len() / shape.width);
        let rows = Vec::from_iter(rows);
        (heads::logits(design, weights, states, &rows), rows)
    }
}
