//! The `plotline` command.

mod analyse;
mod engine;
mod evaluate;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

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
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
