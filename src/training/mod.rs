//! Makes a model: a [`Recipe`] and a pretrained encoder go in, and a quantised, calibrated model file comes out.

mod batches;
mod calibrate;
mod checkpoint;
mod dataset;
mod fused;
mod hub;
mod learner;
mod logistic;
mod loss;
mod machine;
mod pretrained;
mod progress;
mod prune;
mod recipe;
#[cfg(test)]
mod reference;
mod run;
mod teachers;
mod validate;
mod views;
mod weights;

use std::path::{Path, PathBuf};

pub use machine::Machine;
pub use recipe::Recipe;
pub use run::{Options, default_cache, train};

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
    #[error("there are too few texts to have both a training and a validation split")]
    TooFewTexts,
    #[error("{} comes from other settings or data: rename the recipe, or pass --restart to discard it", .0.display())]
    OtherRun(PathBuf),
    #[error("the loss stopped being a number at step {0}: lower the rate")]
    Diverged(usize),
}

impl TrainError {
    fn at(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |cause| Self::File { path: path.into(), cause }
    }
}
