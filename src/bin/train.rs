//! Trains a Plotline model from a recipe.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};
use plotline::training::{Cache, Chat, Machine, Options, Recipe, compare, cross_validate, elaborate, train};

// Each step frees and takes gigabytes, which the system allocator would hand back to the kernel every time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// mimalloc too hands memory back after a second, and a large encoder's step takes longer than that.
fn keep_freed_memory() {
    // SAFETY: no other thread has started.
    unsafe { libmimalloc_sys::mi_option_set(libmimalloc_sys::mi_option_purge_delay, 60_000) };
}

/// Fine-tunes, quantises and calibrates a Plotline model. Run it again to resume after an interruption.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    training: Training,
}

#[derive(Args)]
struct Training {
    /// Recipe files, run in order
    #[arg(required = true)]
    recipes: Vec<PathBuf>,
    /// A file of settings that replace those of every recipe. Its name is added to each run's
    #[arg(long, value_name = "FILE")]
    with: Option<PathBuf>,
    /// Cross-validate over this many stratified folds
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u8).range(2..))]
    folds: Option<u8>,
    /// The folder that {data} stands for in a recipe
    #[arg(long, default_value = "data")]
    data: PathBuf,
    /// The folder for downloaded encoders and runs
    #[arg(long, default_value_os_t = Cache::default().0)]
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

#[derive(Subcommand)]
enum Command {
    /// Tabulate finished runs, with 95% bootstrap intervals
    Compare {
        /// Names of runs. All of them by default
        runs: Vec<String>,
        /// Score the saved systems on these labelled files, in place of their validation figures
        #[arg(long, value_name = "FILE", num_args = 1..)]
        on: Vec<PathBuf>,
        /// The folder for downloaded encoders and runs
        #[arg(long, default_value_os_t = Cache::default().0)]
        cache: PathBuf,
    },
    /// Send each text to a language model, and store what it says of the intent and the style of argument
    #[command(after_help = "PLOTLINE_API_KEY, if set, is sent as the bearer token.")]
    Elaborate {
        /// Labelled PAN JSON or JSON Lines
        corpus: PathBuf,
        /// The JSON Lines file to write, or to go on with
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        /// The base of an OpenAI-compatible API, such as http://localhost:8080/v1
        #[arg(long)]
        url: String,
        /// The model's name at that API
        #[arg(long, value_name = "NAME")]
        model: String,
        /// Keep to the first N texts
        #[arg(long, value_name = "N")]
        limit: Option<usize>,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum Backend {
    Cpu,
    #[cfg(feature = "gpu")]
    Gpu,
}

fn main() -> anyhow::Result<()> {
    keep_freed_memory();
    let Arguments { command, training } = Arguments::parse();
    match command {
        None => run_recipes(training),
        Some(Command::Compare { runs, on, cache }) => {
            Ok(std::io::stdout().write_all(compare(&runs, &on, &Cache(cache))?.as_bytes())?)
        }
        Some(Command::Elaborate { corpus, out, url, model, limit }) => {
            Ok(elaborate(&corpus, &out, limit, &Chat::new(&url, model, std::env::var("PLOTLINE_API_KEY").ok()))?)
        }
    }
}

fn run_recipes(training: Training) -> anyhow::Result<()> {
    let Training { recipes, with, folds, data, cache, backend, checkpoint_every, restart } = training;
    let recipes = recipes.iter().map(|path| Recipe::read(path, with.as_deref())).collect::<Result<Vec<_>, _>>()?;
    let machine = match backend {
        Backend::Cpu => Machine::Cpu,
        #[cfg(feature = "gpu")]
        Backend::Gpu => {
            Machine::Burn(futures_lite::future::block_on(plotline::device::open(plotline::device::Software::Allow))?)
        }
    };
    let checkpoint_every = Duration::from_secs(checkpoint_every);
    let options = Options { data, cache: Cache(cache), machine, checkpoint_every, restart };
    let run = |recipe| match folds {
        None => train(recipe, &options),
        Some(count) => cross_validate(recipe, &options, count.into()),
    };
    Ok(recipes.iter().try_for_each(run)?)
}
