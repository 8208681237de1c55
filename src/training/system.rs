//! A trained system of any design, which can be saved, loaded again and scored. docs/formats.md describes its file.

use std::path::Path;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::dataset::Text;
use super::design::Design;
use super::ngrams::NgramFit;
use super::options::{Cache, is_model_file};
use super::tensor_file::{TensorFile, Writer};
use super::validate::Judge;
use super::weights::Floats;
use super::{Machine, TrainError, heads, read};
use crate::Language;
use crate::decode::{Calibration, Evidence, Scores};
use crate::model::Model;

const VERSION: u32 = 1;

pub struct System {
    pub design: Design,
    pub body: Body,
}

pub enum Body {
    Network { model: Box<Model>, extras: Vec<Floats> },
    Ngrams { fit: NgramFit, calibration: Calibration },
}

#[derive(Serialize, Deserialize)]
struct Notes {
    version: u32,
    design: Design,
    /// The number of buckets and the calibration, where no model holds them.
    ngrams: Option<(usize, Calibration)>,
}

impl System {
    pub fn calibration(&self) -> &Calibration {
        match &self.body {
            Body::Network { model, .. } => &model.reader.calibration,
            Body::Ngrams { calibration, .. } => calibration,
        }
    }

    pub fn calibrate(&mut self, fitted: Calibration) {
        match &mut self.body {
            Body::Network { model, .. } => model.reader.calibration = fitted,
            Body::Ngrams { calibration, .. } => *calibration = fitted,
        }
    }

    pub fn scores(&self, machine: &Machine, texts: &[&Text]) -> Vec<Scores> {
        match &self.body {
            Body::Network { model, extras } => {
                Judge { design: &self.design, reader: &model.reader, machine }.quantised(&model.network, extras, texts)
            }
            Body::Ngrams { fit, .. } => {
                let ngrams = fit.quantise();
                let score = |text: &&Text| Scores {
                    roles: vec![Default::default(); text.words.len()],
                    evidence: Some(Evidence { oppositional: 0.0, conspiracy: 0.0, ngrams: ngrams.logit(&text.words) }),
                    by_word: Vec::new(),
                    // With no vocabulary to judge by, no language is refused.
                    language: Language::English,
                };
                texts.par_iter().map(score).collect()
            }
        }
    }

    pub fn save(&self, path: &Path) -> Result<(), TrainError> {
        let model_file;
        let mut file = Writer::default();
        let ngrams = match &self.body {
            Body::Network { model, extras } => {
                model_file = model.to_bytes();
                file.bytes("model", &model_file);
                file.parts("extras", extras);
                None
            }
            Body::Ngrams { fit, calibration } => {
                file.floats("ngrams".into(), &fit.0, fit.buckets());
                Some((fit.buckets(), calibration.clone()))
            }
        };
        file.save(path, &Notes { version: VERSION, design: self.design, ngrams })
    }

    /// Takes the name of a finished run, or the path of a model file.
    pub fn of_run(run: &str, cache: &Cache) -> Result<Self, TrainError> {
        if !is_model_file(run) {
            return Self::load(&cache.system(run));
        }
        let body = Body::Network { model: Box::new(read_model(Path::new(run))?), extras: Vec::new() };
        Ok(Self { design: Design::default(), body })
    }

    fn load(path: &Path) -> Result<Self, TrainError> {
        let bytes = read(path)?;
        let file = TensorFile::open(&bytes, path, "")?;
        if file.notes::<serde_json::Value>()?["version"] != VERSION {
            return Err(TrainError::invalid(path)("it is not a system of a version that this Plotline reads"));
        }
        let Notes { design, ngrams, .. } = file.notes()?;
        let body = match ngrams {
            Some((buckets, calibration)) if NgramFit::allows(buckets) => {
                Body::Ngrams { fit: NgramFit(file.rows("ngrams", 2, buckets)?), calibration }
            }
            _ => {
                let model = Box::new(Model::from_bytes(file.bytes("model")?).map_err(TrainError::invalid(path))?);
                let extras = file.parts("extras", &heads::new_extras(&design, model.reader.shape.width, 0))?;
                Body::Network { model, extras }
            }
        };
        Ok(Self { design, body })
    }
}

pub fn read_model(path: &Path) -> Result<Model, TrainError> {
    Model::from_bytes(&read(path)?).map_err(TrainError::invalid(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_files_open_whole() {
        for name in ["bigru", "ngrams"] {
            let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/{name}-v1.safetensors"));
            let copy = tempfile::NamedTempFile::new().unwrap();
            System::load(&path).unwrap().save(copy.path()).unwrap();
            assert!(read(copy.path()).unwrap() == read(&path).unwrap(), "{name}");
        }
    }
}
