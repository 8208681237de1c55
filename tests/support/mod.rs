//! Runs the binaries as a user would.

use std::io::Write;
use std::process::{Command, Stdio};

pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(command: &mut Command, input: &[u8]) -> Outcome {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

pub fn plotline(arguments: &[&str], input: &[u8]) -> Outcome {
    run(Command::new(env!("CARGO_BIN_EXE_plotline")).args(arguments), input)
}
