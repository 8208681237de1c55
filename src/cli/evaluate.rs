//! `plotline evaluate`

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::engine::{Engine, read_all};
use crate::Analyser;
use crate::corpus::{Record, read_labelled, read_predictions};
use crate::score::{Prediction, Report};

#[derive(clap::Args)]
pub struct Arguments {
    /// Labelled PAN JSON or JSON Lines. Each file is scored on its own
    #[arg(required = true)]
    gold: Vec<PathBuf>,
    /// Score this PAN-format file instead of running the model
    #[arg(long, value_name = "FILE", conflicts_with = "model")]
    predictions: Option<PathBuf>,
    /// Print one JSON object, with a report for each file
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: Engine,
}

pub fn run(Arguments { gold, predictions, json, engine }: Arguments) -> Result<()> {
    let files = gold.iter().map(|path| read_labelled(path)).collect::<Result<Vec<_>, _>>()?;
    let predicted: Vec<Vec<Prediction>> = match predictions {
        Some(path) => files.iter().map(|records| look_up(records, &path)).collect::<Result<_>>()?,
        None => {
            let analyser = engine.start(files.iter().flatten().map(|record| record.text.len()).sum())?;
            files.iter().map(|records| predict(records, &analyser)).collect::<Result<_>>()?
        }
    };
    let reports = files.iter().zip(&predicted).map(|(records, predictions)| Report::new(records, predictions));
    // Folders are left out where names alone tell the files apart, so that saved reports hold no local path.
    let short_names: HashSet<_> = gold.iter().filter_map(|path| path.file_name()).collect();
    let name = |path: &PathBuf| {
        path.file_name().filter(|_| short_names.len() == gold.len()).unwrap_or(path.as_os_str()).display().to_string()
    };
    let mut reports = gold.iter().map(name).zip(reports);
    let mut output = std::io::stdout().lock();
    if json {
        let reports: serde_json::Value = reports.map(|(name, report)| (name, serde_json::json!(report))).collect();
        return Ok(writeln!(output, "{reports:#}")?);
    }
    Ok(reports.try_for_each(|(name, report)| writeln!(output, "{name}: {report}"))?)
}

fn look_up(gold: &[Record], path: &Path) -> Result<Vec<Prediction>> {
    let predictions = read_predictions(path)?;
    let by_id: HashMap<&str, &Record> = predictions.iter().map(|record| (&*record.id, record)).collect();
    let find = |record: &Record| {
        let found =
            by_id.get(&*record.id).with_context(|| format!("{}: no prediction has id {:?}", path.display(), record.id));
        Ok(Prediction::from(*found?))
    };
    gold.iter().map(find).collect()
}

fn predict(gold: &[Record], analyser: &Analyser) -> Result<Vec<Prediction>> {
    let mut predictions = Vec::new();
    read_all(analyser, &Vec::from_iter(gold.iter().map(|record| &*record.text)), |_, reading| {
        predictions.push(reading.into());
        Ok(())
    })?;
    Ok(predictions)
}
