//! The model and back end that a command runs on.

use std::path::PathBuf;

use anyhow::{Context, Result};
use futures_lite::future::block_on;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use crate::model::Model;
use crate::{Analyser, Reading};

/// Enough that cores seldom wait for one long message, and few enough that results stream.
const MESSAGES_A_CORE: usize = 32;
/// Starting the GPU takes seconds, in which the CPU gets through about this much text.
const BYTES_WORTH_A_GPU: usize = 2_000_000;

#[derive(clap::Args)]
pub struct Engine {
    /// Where the model runs. `auto` uses a hardware GPU for large inputs
    #[arg(long, value_enum, default_value_t = Backend::Auto)]
    backend: Backend,
    /// A model file to use instead of the built-in one
    #[arg(long, value_name = "PATH")]
    pub model: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Backend {
    Auto,
    Cpu,
    Gpu,
}

impl Engine {
    pub fn start(&self, input_bytes: usize) -> Result<Analyser> {
        match self.backend {
            Backend::Gpu => self.on_gpu(),
            Backend::Auto if input_bytes >= BYTES_WORTH_A_GPU => {
                self.on_gpu().or_else(|_| Ok(Analyser::on_cpu(self.model()?)))
            }
            Backend::Auto | Backend::Cpu => Ok(Analyser::on_cpu(self.model()?)),
        }
    }

    fn model(&self) -> Result<Model> {
        let Some(path) = &self.model else { return Ok(Model::from_bytes(crate::SHIPPED_MODEL)?) };
        let read = || anyhow::Ok(Model::from_bytes(&std::fs::read(path)?)?);
        read().with_context(|| path.display().to_string())
    }

    #[cfg(feature = "gpu")]
    fn on_gpu(&self) -> Result<Analyser> {
        use crate::device::{Software, open};
        let device = block_on(open(if self.backend == Backend::Gpu { Software::Allow } else { Software::Refuse }))?;
        Ok(block_on(Analyser::on_gpu(self.model()?, device))?)
    }

    #[cfg(not(feature = "gpu"))]
    fn on_gpu(&self) -> Result<Analyser> {
        anyhow::bail!("this build has no GPU support")
    }
}

/// Reads texts on all cores, and hands over each reading in order with its index.
pub fn read_all(
    analyser: &Analyser,
    texts: &[&str],
    mut deliver: impl FnMut(usize, Reading) -> Result<()>,
) -> Result<()> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} messages, {eta} left")?;
    let bar = ProgressBar::new(texts.len() as u64).with_style(style);
    let size = MESSAGES_A_CORE * rayon::current_num_threads();
    for (first, texts) in (0..).step_by(size).zip(texts.chunks(size)) {
        let lots = texts.par_chunks(analyser.messages_at_once()).with_max_len(1);
        let readings = lots.map(|lot| block_on(analyser.read_together(lot))).collect::<Result<Vec<_>, _>>()?;
        let mut readings = (first..).zip(readings.into_iter().flatten());
        bar.suspend(|| readings.try_for_each(|(index, reading)| deliver(index, reading)))?;
        bar.inc(texts.len() as u64);
    }
    bar.finish_and_clear();
    Ok(())
}
