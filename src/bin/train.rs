//! Trains a Plotline model from a recipe.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Parser, ValueEnum};
use plotline::training::{Machine, Options, Recipe, default_cache, train};

// Each step frees and takes gigabytes, which the system allocator would hand back to the kernel every time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Fine-tunes, quantises and calibrates a Plotline model. Run it again to resume after an interruption.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// Recipe files, run in order
    #[arg(required = true)]
    recipes: Vec<PathBuf>,
    /// The folder that {data} stands for in a recipe
    #[arg(long, default_value = "data")]
    data: PathBuf,
    /// The folder for downloaded encoders and checkpoints
    #[arg(long, default_value_os_t = default_cache())]
    cache: PathBuf,
    #[arg(long, value_enum, default_value_t = Backend::Cpu)]
    backend: Backend,
    /// Seconds between checkpoints
    #[arg(long, default_value_t = 120)]
    checkpoint_every: u64,
    /// Start from the beginning, and overwrite any checkpoint
    #[arg(long)]
    restart: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Backend {
    Cpu,
    #[cfg(feature = "gpu")]
    Gpu,
}

fn main() -> anyhow::Result<()> {
    let Arguments { recipes, data, cache, backend, checkpoint_every, restart } = Arguments::parse();
    let recipes = recipes.iter().map(|path| Recipe::read(path)).collect::<Result<Vec<_>, _>>()?;
    let machine = match backend {
        Backend::Cpu => Machine::Cpu,
        #[cfg(feature = "gpu")]
        Backend::Gpu => {
            Machine::Burn(futures_lite::future::block_on(plotline::device::open(plotline::device::Software::Allow))?)
        }
    };
    let options = Options { data, cache, machine, checkpoint_every: Duration::from_secs(checkpoint_every), restart };
    Ok(recipes.iter().try_for_each(|recipe| train(recipe, &options))?)
}
