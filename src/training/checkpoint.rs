//! Saves a run's state, so that it can go on after a kill or be the start of another.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::tensor_file::{TensorFile, Writer};
use super::weights::{Floats, Weights};
use super::{TrainError, read};

const KINDS: [&str; 3] = ["weights", "first_moment", "second_moment"];

pub struct Checkpoint {
    pub steps_done: usize,
    /// In the order of [`KINDS`].
    pub state: [Weights; 3],
}

#[derive(Serialize, Deserialize)]
struct Notes {
    steps_done: usize,
    fingerprint: String,
}

impl Checkpoint {
    pub fn at_start(weights: Weights) -> Self {
        let zeros =
            weights.map_all(|part| Floats { weight: vec![0.0; part.weight.len()], bias: vec![0.0; part.bias.len()] });
        Self { steps_done: 0, state: [weights, zeros.clone(), zeros] }
    }

    /// `fingerprint` identifies the settings and batches that led here.
    pub fn save(&self, path: &Path, fingerprint: &str) -> Result<(), TrainError> {
        let mut file = Writer::default();
        KINDS.iter().zip(&self.state).for_each(|(kind, weights)| file.parts(kind, weights.parts()));
        file.save(path, &Notes { steps_done: self.steps_done, fingerprint: fingerprint.into() })
    }

    /// Reads a checkpoint of a network shaped as `like`. If `fingerprint` is given, the checkpoint must have it.
    pub fn load(path: &Path, like: &Weights, fingerprint: Option<&str>) -> Result<Self, TrainError> {
        let bytes = read(path)?;
        let file = TensorFile::open(&bytes, path, "")?;
        let notes: Notes = file.notes()?;
        if fingerprint.is_some_and(|fingerprint| fingerprint != notes.fingerprint) {
            return Err(TrainError::OtherRun(path.into()));
        }
        let [weights, first, second] = KINDS.map(|kind| file.parts(kind, like.parts()).map(|parts| like.refill(parts)));
        Ok(Self { steps_done: notes.steps_done, state: [weights?, first?, second?] })
    }
}
