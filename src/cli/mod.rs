//! The `plotline` command.

mod analyse;
mod engine;
mod evaluate;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

use crate::AnalyseError;
use crate::corpus::CorpusError;
use crate::import::ImportError;

/// Says whether a message tells a conspiracy story, is plain criticism, or is neither. It describes framing, never truth.
#[derive(Parser)]
#[command(name = "plotline", version)]
enum Command {
    /// Give each message a verdict and spans
    #[command(alias = "analyze")]
    Analyse(analyse::Arguments),
    /// Score the model, or a file of predictions, against gold labels
    Evaluate(evaluate::Arguments),
}

pub fn run() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Analyse(arguments) => analyse::run(arguments),
        Command::Evaluate(arguments) => evaluate::run(arguments),
    };
    match outcome {
        Err(error)
            if error.downcast_ref::<std::io::Error>().is_none_or(|error| error.kind() != ErrorKind::BrokenPipe) =>
        {
            eprintln!("plotline: {}", crate::export::harmless(&format!("{error:#}")));
            exit_code(&error)
        }
        _ => ExitCode::SUCCESS,
    }
}

/// 3 blames the contents of the input, and 1 anything else. clap gives 2 for a wrong command line.
fn exit_code(error: &anyhow::Error) -> ExitCode {
    let is_too_long = matches!(error.downcast_ref(), Some(AnalyseError::TooLong(_)));
    ExitCode::from(if is_too_long || error.is::<ImportError>() || error.is::<CorpusError>() { 3 } else { 1 })
}
