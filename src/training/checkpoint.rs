//! Saves a run's state as safetensors, so that it can go on after a kill or be the start of another.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use super::TrainError;
use super::pretrained::TensorFile;
use super::weights::{Floats, Weights};
use crate::whole_file;

const KINDS: [&str; 3] = ["weights", "first_moment", "second_moment"];

pub struct Checkpoint {
    pub steps_done: usize,
    /// In the order of [`KINDS`].
    pub state: [Weights; 3],
}

impl Checkpoint {
    pub fn at_start(weights: Weights) -> Self {
        let zeros =
            weights.map_all(|part| Floats { weight: vec![0.0; part.weight.len()], bias: vec![0.0; part.bias.len()] });
        Self { steps_done: 0, state: [weights, zeros.clone(), zeros] }
    }

    /// `fingerprint` identifies the settings and batches that led here.
    pub fn save(&self, path: &Path, fingerprint: &str) -> Result<(), TrainError> {
        let mut tensors = Vec::new();
        for (kind, weights) in KINDS.iter().zip(&self.state) {
            for (index, part) in weights.parts().into_iter().enumerate() {
                for (half, values) in [("weight", &part.weight), ("bias", &part.bias)] {
                    let shape = vec![values.len() / part.bias.len(), part.bias.len()];
                    let view = TensorView::new(Dtype::F32, shape, bytemuck::cast_slice(values));
                    tensors.push((format!("{kind}.{index}.{half}"), view.expect("the shape comes from the length")));
                }
            }
        }
        let notes = HashMap::from([
            ("fingerprint".into(), fingerprint.into()),
            ("steps_done".into(), self.steps_done.to_string()),
        ]);
        let bytes = safetensors::serialize(tensors, Some(notes)).expect("the tensors are well formed");
        whole_file::replace(path, |file| file.write_all(&bytes)).map_err(TrainError::at(path))
    }

    /// Reads a checkpoint of a network shaped as `like`, with its fingerprint.
    pub fn load(path: &Path, like: &Weights) -> Result<(Self, String), TrainError> {
        let bytes = std::fs::read(path).map_err(TrainError::at(path))?;
        let file = TensorFile::open(&bytes, path, "")?;
        let notes = SafeTensors::read_metadata(&bytes).ok().and_then(|(_, header)| header.metadata().clone());
        let (steps_done, fingerprint) = notes
            .and_then(|mut notes| Some((notes.get("steps_done")?.parse().ok()?, notes.remove("fingerprint")?)))
            .ok_or_else(|| TrainError::Invalid { path: path.into(), reason: "not a Plotline checkpoint".into() })?;
        let [weights, first, second] = KINDS.map(|kind| {
            let parts = like.parts().into_iter().enumerate().map(|(index, part)| {
                let columns = part.bias.len();
                let half = |half: &str, rows| file.rows(&format!("{kind}.{index}.{half}"), rows, columns);
                Ok(Floats { weight: half("weight", part.weight.len() / columns)?, bias: half("bias", 1)? })
            });
            parts.collect::<Result<_, TrainError>>().map(|parts| like.refill(parts))
        });
        Ok((Self { steps_done, state: [weights?, first?, second?] }, fingerprint))
    }
}
