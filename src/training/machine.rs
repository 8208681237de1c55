//! Where the float network runs while it is trained.

use burn::tensor::{Device, Tensor};

use super::fused::Fused;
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

    /// The logits of embedded windows, and the row at which each window starts.
    pub fn forward(
        &self,
        network: &Tensors,
        shape: Shape,
        windows: &[Vec<f32>],
        dropout: Dropout,
    ) -> (Tensor<2>, Vec<usize>) {
        let device = self.device();
        match self {
            Self::Cpu => {
                let (kernels, rows) = Fused::new(windows, shape, dropout, &device);
                (network.forward(&kernels, rows), kernels.starts())
            }
            Self::Burn(_) => {
                device.seed(dropout.seed);
                let (kernels, rows) = Padded::new(windows, shape, dropout.chance, &device);
                (network.forward(&kernels, rows), (0..windows.len()).map(|index| index * kernels.stride).collect())
            }
        }
    }
}
