//! `plotline analyse`

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use super::engine::{Engine, read_all};
use crate::export::{Exporter, Format, Style, harmless};
use crate::import::{self, ImportError, MAX_FILE_BYTES, Message, Options};
use crate::{check_length, whole_file};

#[derive(clap::Args)]
pub struct Arguments {
    /// Telegram or WhatsApp exports, CSV, TSV, xlsx, JSON, JSON Lines or plain text. Standard input if there is no file and no --text
    files: Vec<PathBuf>,
    /// A message to analyse
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,
    /// By default, what the ending of --out says, or else a table
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write to this file, whole or not at all
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write the report in Spanish, and CSV with the semicolons and decimal commas of a Spanish Excel
    #[arg(long)]
    spanish: bool,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    engine: Engine,
}

pub fn run(Arguments { mut files, text, format, out, spanish, options, engine }: Arguments) -> Result<()> {
    if files.is_empty() && text.is_none() {
        files.push("-".into());
    }
    if let Some(out) = &out {
        refuse_overwrite(out, files.iter().chain(&engine.model))?;
    }
    let format = format.map_or_else(|| format_of(out.as_deref()), Ok)?;
    let mut inputs = Vec::new();
    if let Some(text) = text {
        check_length(&text)?;
        ensure!(!text.trim().is_empty(), ImportError::Empty);
        inputs.push(vec![Message { id: "1".into(), text, ..Message::default() }]);
    }
    for path in &files {
        let name = if path == "-" { "standard input".into() } else { path.display().to_string() };
        inputs.push(read_file(path, &name, &options).context(name)?);
    }
    let messages = joined(inputs);
    let texts: Vec<&str> = messages.iter().map(|message| &*message.text).collect();
    let analyser = engine.start(texts.iter().map(|text| text.len()).sum())?;

    let colour = out.is_none()
        && io::stdout().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let write = |output: &mut dyn Write| {
        let mut exporter = Exporter::begin(output, format, Style { colour, spanish })?;
        read_all(&analyser, &texts, |index, reading| Ok(exporter.write(&messages[index], &reading)?))?;
        anyhow::Ok(exporter.finish().map(drop)?)
    };
    match &out {
        Some(out) => {
            whole_file::replace(out, |file| write(&mut BufWriter::new(file))).with_context(|| out.display().to_string())
        }
        None => write(&mut io::stdout().lock()),
    }
}

fn format_of(out: Option<&Path>) -> Result<Format> {
    match out.and_then(Path::extension).map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
        None | Some("txt") => Ok(Format::Table),
        Some(ending) => Format::from_str(ending, true)
            .ok()
            .with_context(|| format!("say which --format to write in a .{ending} file")),
    }
}

/// Where two inputs have an id in common, every id gets its input's number in front.
fn joined(inputs: Vec<Vec<Message>>) -> Vec<Message> {
    let mut owners = HashMap::new();
    let clash = (inputs.iter().enumerate())
        .any(|(input, messages)| messages.iter().any(|message| *owners.entry(&message.id).or_insert(input) != input));
    let numbered =
        (1..).zip(inputs).flat_map(|(number, messages)| messages.into_iter().map(move |message| (number, message)));
    numbered
        .map(
            |(number, message)| {
                if clash { Message { id: format!("{number}/{}", message.id), ..message } } else { message }
            },
        )
        .collect()
}

fn refuse_overwrite<'a>(out: &Path, inputs: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
    let Ok(target) = out.canonicalize() else { return Ok(()) };
    ensure!(target.is_file(), "--out {} is not an ordinary file", out.display());
    let mut inputs = inputs.map(|path| if path == "-" { Path::new("/dev/stdin") } else { path });
    ensure!(
        !inputs.any(|input| input.canonicalize().is_ok_and(|input| input == target)),
        "--out {} is also an input",
        out.display()
    );
    Ok(())
}

fn read_file(path: &Path, name: &str, options: &Options) -> Result<Vec<Message>> {
    let input: Box<dyn Read> = if path == "-" {
        if io::stdin().is_terminal() {
            eprintln!("Paste a message, then press Ctrl-D on a new line.");
        }
        Box::new(io::stdin())
    } else {
        ensure!(path.metadata()?.len() <= MAX_FILE_BYTES as u64, ImportError::TooLarge);
        Box::new(File::open(path)?)
    };
    let mut bytes = Vec::new();
    input.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    let imported = import::read(name, &bytes, options)?;
    for (reason, count) in imported.skipped {
        eprintln!("{}: {}: {count}", harmless(name), reason.describe());
    }
    Ok(imported.messages)
}
