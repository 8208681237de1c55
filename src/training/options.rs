//! Where runs find their data and keep their files, and what they run on.

use std::path::PathBuf;
use std::time::Duration;

use super::Machine;

pub struct Options {
    /// What `{data}` stands for in the recipe.
    pub data: PathBuf,
    pub cache: Cache,
    pub machine: Machine,
    pub checkpoint_every: Duration,
    /// Whether to ignore this run's checkpoint.
    pub restart: bool,
}

/// Holds downloaded encoders, and a folder for each run.
pub struct Cache(pub PathBuf);

impl Default for Cache {
    fn default() -> Self {
        Self(dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("plotline"))
    }
}

impl Cache {
    pub(super) fn encoder(&self, name: &str) -> PathBuf {
        self.0.join("encoders").join(name)
    }

    pub(super) fn runs(&self) -> PathBuf {
        self.0.join("runs")
    }

    pub(super) fn checkpoint(&self, run: &str) -> PathBuf {
        self.runs().join(run).join("checkpoint.safetensors")
    }

    pub(super) fn system(&self, run: &str) -> PathBuf {
        self.runs().join(run).join("system.safetensors")
    }

    pub(super) fn model(&self, run: &str) -> PathBuf {
        self.runs().join(run).join("plotline.model")
    }

    /// Written last, so it marks a finished run.
    pub(super) fn figures(&self, run: &str) -> PathBuf {
        self.runs().join(run).join("validation.json")
    }
}

/// Where a recipe names an earlier run, it may give the path of a model file instead.
pub fn is_model_file(run: &str) -> bool {
    run.ends_with(".model")
}
