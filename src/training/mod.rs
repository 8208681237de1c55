//! Makes a model: a [`Recipe`] and a pretrained encoder go in, and a quantised, calibrated model file comes out.
//!
//! The same loop runs the task's published systems, which [`compare`] sets side by side.

mod batches;
mod calibrate;
mod chat;
mod checkpoint;
mod collage;
mod compare;
mod dataset;
mod design;
mod elaborate;
mod figures;
mod fine_tune;
mod folds;
mod fused;
mod groups;
mod heads;
mod hub;
mod learner;
mod logistic;
mod loss;
mod machine;
mod ngrams;
mod options;
mod pretrained;
mod progress;
mod prune;
mod recipe;
mod recurrent;
#[cfg(test)]
mod reference;
mod rounding;
mod run;
mod system;
mod tags;
mod teachers;
mod tensor_file;
mod validate;
mod views;
mod weights;

use std::io::Write;
use std::path::{Path, PathBuf};

pub use chat::{Chat, ChatError};
pub use compare::compare;
pub use elaborate::elaborate;
pub use machine::Machine;
pub use options::{Cache, Options};
pub use recipe::Recipe;
pub use run::{cross_validate, train};

#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    #[error(transparent)]
    Corpus(#[from] crate::corpus::CorpusError),
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: std::io::Error },
    #[error("{}: {reason}", path.display())]
    Invalid { path: PathBuf, reason: String },
    #[error("could not download {url}: {cause}")]
    Download { url: String, cause: ureq::Error },
    #[error("there are too few texts to train on some and hold out others")]
    TooFewTexts,
    #[error("no training text has views, and labels for the recipe's tasks")]
    NothingToLearn,
    #[error("{} comes from other settings or data: rename the recipe, or pass --restart to discard it", .0.display())]
    OtherRun(PathBuf),
    #[error("the loss stopped being a number at step {0}: lower the rate")]
    Diverged(usize),
    #[error("{0}")]
    Chat(ChatError),
    #[error("texts left without an elaboration: {0}. The rest are saved, and the same command tries these again")]
    Skipped(usize),
}

impl From<ChatError> for TrainError {
    fn from(error: ChatError) -> Self {
        Self::Chat(error)
    }
}

impl TrainError {
    fn at(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |cause| Self::File { path: path.into(), cause }
    }

    fn invalid<R: ToString>(path: &Path) -> impl Fn(R) -> Self {
        move |reason| Self::Invalid { path: path.into(), reason: reason.to_string() }
    }
}

fn read(path: &Path) -> Result<Vec<u8>, TrainError> {
    std::fs::read(path).map_err(TrainError::at(path))
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), TrainError> {
    crate::whole_file::replace(path, |file| file.write_all(bytes)).map_err(TrainError::at(path))
}
