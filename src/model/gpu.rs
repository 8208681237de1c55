//! The GPU back end, through burn and wgpu. Weights stay quantised in GPU memory, and are multiplied as floats.

use burn::tensor::quantization::{QuantScheme, QuantValue};
use burn::tensor::{Device, Tensor, TensorData};

use super::tensor::{Affine, Padded, matrix};
use super::{Linear, Network, Norm, OUTPUTS, Shape};

/// A pass takes no more windows once it has this many tokens, which bounds its memory.
const TOKENS_A_PASS: usize = 2048;

#[derive(Debug, thiserror::Error)]
pub enum GpuError {
    #[error("no GPU is available: {0}")]
    Unavailable(String),
    #[error("the only GPU is a software one, which is far slower than the CPU")]
    Software,
    #[error("the GPU gave a wrong answer to the start-up check (off by {0})")]
    WrongAnswer(f32),
    #[error("the GPU stopped working: {0}")]
    Lost(String),
}

pub struct Gpu {
    device: Device,
    shape: Shape,
    network: Network<Affine, Affine>,
}

impl Gpu {
    pub fn new(network: &Network<Linear, Norm>, shape: Shape, device: Device) -> Self {
        let row = |values: &[f32]| matrix(values.to_vec(), values.len(), &device);
        let network = network.map(
            |linear| Affine {
                weight: upload(linear, &device),
                scales: Some(row(linear.weights.scales())),
                bias: row(&linear.bias),
            },
            |norm| Affine { weight: row(&norm.gain), scales: None, bias: row(&norm.bias) },
        );
        Self { device, shape, network }
    }

    /// The logits of each embedded window, with one read-back a pass.
    pub async fn run(&self, mut windows: impl Iterator<Item = Vec<f32>>) -> Result<Vec<Vec<f32>>, GpuError> {
        let mut results = Vec::new();
        loop {
            let (mut batch, mut tokens) = (Vec::new(), 0);
            while tokens < TOKENS_A_PASS
                && let Some(window) = windows.next()
            {
                tokens += window.len() / self.shape.width;
                batch.push(window);
            }
            if batch.is_empty() {
                return Ok(results);
            }
            let (kernels, rows) = Padded::new(&batch, self.shape, 0.0, &self.device);
            let data = self.network.forward(&kernels, rows).into_data_async().await;
            let logits: Vec<f32> = data.map_err(|error| GpuError::Lost(error.to_string()))?.iter().collect();
            if !logits.iter().all(|logit| logit.is_finite()) {
                return Err(GpuError::Lost("its results are not numbers".into()));
            }
            results.extend(kernels.places.iter().map(|rows| logits[rows.start * OUTPUTS..rows.end * OUTPUTS].to_vec()));
        }
    }
}

/// The integers of a linear map as `[inputs, outputs]`.
fn upload(Linear { weights, .. }: &Linear, device: &Device) -> Tensor<2> {
    let (inputs, outputs) = (weights.columns(), weights.rows());
    let mut levels = vec![0i8; inputs * outputs];
    let mut row = vec![0; inputs];
    for output in 0..outputs {
        weights.unpack(output, &mut row);
        levels[output..].iter_mut().step_by(outputs).zip(&row).for_each(|(slot, &level)| *slot = level);
    }
    if outputs == OUTPUTS {
        // The heads are too narrow for burn to pack, and too small for it to matter.
        return matrix(levels.into_iter().map(f32::from).collect(), outputs, device);
    }
    // burn's per-row scales are slow, so its scale is one, and ours are applied to the product.
    let scheme = QuantScheme::default().with_value(QuantValue::Q8F);
    Tensor::from_data(TensorData::quantized(levels, [inputs, outputs], scheme, &[1.0], None), device)
}
