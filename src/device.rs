//! Opens the GPU, and trusts it only after it has matched the CPU on a known message.

use burn::tensor::Device;
use burn::tensor::wgpu::wgpu::DeviceType;

use crate::Analyser;
use crate::analyser::Backend;
use crate::decode::Passage;
use crate::model::Model;
use crate::model::cpu::{Cpu, Instructions};
use crate::model::gpu::{Gpu, GpuError};
use crate::text::words;

const KNOWN_MESSAGE: &str = "The bankers planned the crash to rob us, y la prensa calla.";
/// The mean difference in logits that is allowed. The CPU rounds activations and the GPU does not.
const TOLERANCE: f32 = 0.25;

/// Whether an adapter that only emulates a GPU will do.
#[derive(Clone, Copy, PartialEq)]
pub enum Software {
    Allow,
    Refuse,
}

pub async fn open(software: Software) -> Result<Device, GpuError> {
    let (device, setup) = Device::wgpu_options()
        .init_with_setup_async()
        .await
        .map_err(|error| GpuError::Unavailable(error.to_string()))?;
    if software == Software::Refuse && setup.adapter.get_info().device_type == DeviceType::Cpu {
        return Err(GpuError::Software);
    }
    Ok(device)
}

impl Analyser {
    /// Some drivers give wrong results without an error, so this runs one message on both back ends first.
    pub async fn on_gpu(Model { reader, network }: Model, device: Device) -> Result<Self, GpuError> {
        let words = words(KNOWN_MESSAGE);
        let passage = Passage::new(&reader, &words);
        let cpu = Cpu::new(&network, reader.shape, Instructions::fastest());
        let expected: Vec<f32> = passage.embedded().flat_map(|window| cpu.run(window)).collect();
        drop(cpu);
        let gpu = Gpu::new(&network, reader.shape, device);
        compare(&gpu.run(passage.embedded()).await?.concat(), &expected)?;
        Ok(Self { reader, backend: Backend::Gpu(Box::new(gpu)) })
    }
}

fn compare(found: &[f32], expected: &[f32]) -> Result<(), GpuError> {
    let error = found.iter().zip(expected).map(|(found, expected)| (found - expected).abs()).sum::<f32>()
        / expected.len() as f32;
    if error < TOLERANCE { Ok(()) } else { Err(GpuError::WrongAnswer(error)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_check_passes_rounding_and_fails_zeros_or_nan() {
        let expected = [2.0, -3.0, -5.0];
        assert!(compare(&[2.03, -2.95, -5.0], &expected).is_ok());
        assert!(compare(&[0.0; 3], &expected).is_err());
        assert!(compare(&[2.0, f32::NAN, -5.0], &expected).is_err());
    }
}
