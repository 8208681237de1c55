//! The model: its weights, its file, and the kernels that run its one forward pass.

pub mod cpu;
mod embeddings;
mod file;
#[cfg(feature = "gpu")]
pub mod gpu;
mod matrix;
mod network;
mod ngrams;
#[cfg(any(feature = "gpu", feature = "train"))]
pub mod tensor;

pub use embeddings::Embeddings;
pub use file::{FORMAT_VERSION, ModelError};
pub use matrix::{Linear, Matrix};
pub use network::{Kernels, Layer, Network, Norm, OUTPUTS, Shape};
pub use ngrams::{Counts, Ngrams};

use crate::decode::Calibration;
use crate::text::Vocabulary;

/// Everything that a model file holds.
pub struct Model {
    pub reader: Reader,
    pub network: Network<Linear, Norm>,
}

/// The parts of a model around the network, which stay on the CPU whichever back end runs it.
pub struct Reader {
    pub name: String,
    pub shape: Shape,
    pub vocabulary: Vocabulary,
    pub embeddings: Embeddings,
    pub ngrams: Ngrams,
    pub calibration: Calibration,
}
