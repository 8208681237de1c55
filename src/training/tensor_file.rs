//! Reads and writes safetensors, which hold pretrained encoders, checkpoints and saved systems.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::weights::Floats;
use super::{TrainError, write};

/// The key of our JSON among the file's metadata.
const NOTES: &str = "plotline";

/// A safetensors file whose names may or may not have `prefix`.
pub struct TensorFile<'a> {
    bytes: &'a [u8],
    tensors: SafeTensors<'a>,
    path: PathBuf,
    prefix: &'a str,
}

impl<'a> TensorFile<'a> {
    pub fn open(bytes: &'a [u8], path: &Path, prefix: &'a str) -> Result<Self, TrainError> {
        let tensors = SafeTensors::deserialize(bytes).map_err(TrainError::invalid(path))?;
        Ok(Self { bytes, tensors, path: path.into(), prefix })
    }

    pub fn notes<T: DeserializeOwned>(&self) -> Result<T, TrainError> {
        let metadata = SafeTensors::read_metadata(self.bytes).ok().and_then(|(_, header)| header.metadata().clone());
        let json = metadata.and_then(|mut metadata| metadata.remove(NOTES));
        let json = json.ok_or("train did not write this file").map_err(TrainError::invalid(&self.path))?;
        serde_json::from_str(&json).map_err(TrainError::invalid(&self.path))
    }

    pub fn bytes(&self, name: &str) -> Result<&'a [u8], TrainError> {
        Ok(self.tensors.tensor(name).map_err(TrainError::invalid(&self.path))?.data())
    }

    /// The first `rows` rows of a tensor.
    pub fn rows(&self, name: &str, rows: usize, columns: usize) -> Result<Vec<f32>, TrainError> {
        let tensor = self.tensors.tensor(name).or_else(|_| self.tensors.tensor(&format!("{}{name}", self.prefix))).ok();
        let bytes = tensor
            .filter(|tensor| tensor.dtype() == Dtype::F32 && tensor.shape().last() == Some(&columns))
            .and_then(|tensor| tensor.data().get(..rows * columns * 4))
            .ok_or_else(|| format!("it has no tensor {name} of {rows} by {columns} 32-bit floats"))
            .map_err(TrainError::invalid(&self.path))?;
        Ok(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
    }

    /// What [`Writer::parts`] stored, which must have the sizes of `like`.
    pub fn parts<'b>(&self, kind: &str, like: impl IntoIterator<Item = &'b Floats>) -> Result<Vec<Floats>, TrainError> {
        let part = |(index, part): (usize, &Floats)| {
            let half = |half: &str, rows| self.rows(&format!("{kind}.{index}.{half}"), rows, part.bias.len());
            Ok(Floats { weight: half("weight", part.weight.len() / part.bias.len())?, bias: half("bias", 1)? })
        };
        like.into_iter().enumerate().map(part).collect()
    }
}

#[derive(Default)]
pub struct Writer<'a>(Vec<(String, TensorView<'a>)>);

impl<'a> Writer<'a> {
    pub fn bytes(&mut self, name: &str, bytes: &'a [u8]) {
        self.add(name.into(), Dtype::U8, vec![bytes.len()], bytes);
    }

    pub fn floats(&mut self, name: String, values: &'a [f32], columns: usize) {
        self.add(name, Dtype::F32, vec![values.len() / columns, columns], bytemuck::cast_slice(values));
    }

    pub fn parts(&mut self, kind: &str, parts: impl IntoIterator<Item = &'a Floats>) {
        for (index, Floats { weight, bias }) in parts.into_iter().enumerate() {
            self.floats(format!("{kind}.{index}.weight"), weight, bias.len());
            self.floats(format!("{kind}.{index}.bias"), bias, bias.len());
        }
    }

    fn add(&mut self, name: String, kind: Dtype, shape: Vec<usize>, bytes: &'a [u8]) {
        self.0.push((name, TensorView::new(kind, shape, bytes).expect("the shape comes from the length")));
    }

    pub fn save(self, path: &Path, notes: &impl Serialize) -> Result<(), TrainError> {
        let metadata = HashMap::from([(NOTES.into(), serde_json::to_string(notes).expect("notes are plain data"))]);
        write(path, &safetensors::serialize(self.0, Some(metadata)).expect("the tensors are well formed"))
    }
}
