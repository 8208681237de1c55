//! `plotline analyse`

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::engine::{Engine, read_all};
use crate::check_length;
use crate::export::{Exporter, Format};
use crate::import::{self, Message};

#[derive(clap::Args)]
pub struct Arguments {
    /// PAN JSON, JSON Lines, or plain text, which is one message. Standard input if there is no file and no --text
    files: Vec<PathBuf>,
    /// A message to analyse
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,
    #[command(flatten)]
    engine: Engine,
}

pub fn run(Arguments { mut files, text, format, engine }: Arguments) -> Result<()> {
    if files.is_empty() && text.is_none() {
        files.push("-".into());
    }
    let mut messages = Vec::new();
    if let Some(text) = text {
        ensure!(!text.trim().is_empty(), "--text is empty");
        check_length(&text)?;
        messages.push(Message { id: "1".into(), text });
    }
    for path in &files {
        let name = if path == "-" { "standard input".into() } else { path.display().to_string() };
        messages.extend(read_file(path, &name).context(name)?);
    }
    let texts: Vec<&str> = messages.iter().map(|message| &*message.text).collect();
    let analyser = engine.start(texts.iter().map(|text| text.len()).sum())?;
    let mut exporter = Exporter::begin(io::stdout().lock(), format)?;
    read_all(&analyser, &texts, |index, reading| Ok(exporter.write(&analyser, &messages[index], reading)?))?;
    Ok(exporter.finish()?)
}

fn read_file(path: &Path, name: &str) -> Result<Vec<Message>> {
    let imported = import::read(&if path == "-" { standard_input()? } else { std::fs::read(path)? })?;
    ensure!(!imported.messages.is_empty(), "it has no message with any text");
    for message in &imported.messages {
        check_length(&message.text).with_context(|| format!("id {:?}", message.id))?;
    }
    if imported.blank > 0 {
        eprintln!("{name}: entries skipped for having no text: {}", imported.blank);
    }
    Ok(imported.messages)
}

fn standard_input() -> io::Result<Vec<u8>> {
    if io::stdin().is_terminal() {
        eprintln!("Paste a message, then press Ctrl-D on a new line.");
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(bytes)
}
