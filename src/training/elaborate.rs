//! `train elaborate`: adds a language model's account of each text's intent and style of argument to a corpus.

use std::collections::HashMap;
use std::path::Path;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::chat::{Chat, ChatError};
use super::{TrainError, write};
use crate::corpus::{Elaboration, Record, read_labelled};

/// Neither names a class, so that the label cannot leak into the answer.
const INTENT: &str = "In one or two sentences, what does the writer of this message want its readers to believe or do?";
const ARGUMENT_STYLE: &str =
    "In one or two sentences, how does this message argue? Describe its tone and its evidence.";

const SAVE_EVERY: Duration = Duration::from_secs(5);
/// More failures in a row than this, before anything has worked, come from the settings and not from the texts.
const MOST_OPENING_FAILURES: usize = 5;

/// Writes the first `limit` records of `corpus` to `out` with their elaborations, keeping those that `out` already has.
pub fn elaborate(corpus: &Path, out: &Path, limit: Option<usize>, chat: &Chat) -> Result<(), TrainError> {
    let mut records = read_labelled(corpus)?;
    if out.exists() {
        resume(&mut records, out)?;
    }
    let wanted = 0..records.len().min(limit.unwrap_or(usize::MAX));
    let missing = Vec::from_iter(wanted.filter(|&index| records[index].elaboration.is_none()));
    eprintln!("{} texts to elaborate", missing.len());
    let (bar, mut saved, mut skipped) = (ProgressBar::new(missing.len() as u64), Instant::now(), 0);
    for index in bar.wrap_iter(missing.into_iter()) {
        let has_worked = || records.iter().any(|record| record.elaboration.is_some());
        match ask(chat, &records[index].text) {
            Ok(elaboration) => records[index].elaboration = Some(elaboration),
            Err(error) if error.concerns_one_text() && (skipped < MOST_OPENING_FAILURES || has_worked()) => {
                bar.suspend(|| eprintln!("Skipped id {:?}: {error}", records[index].id));
                skipped += 1;
            }
            Err(error) => return save(&records, out).and(Err(error.into())),
        }
        if saved.elapsed() >= SAVE_EVERY {
            save(&records, out)?;
            saved = Instant::now();
        }
    }
    save(&records, out)?;
    if skipped > 0 { Err(TrainError::Skipped(skipped)) } else { Ok(()) }
}

fn ask(chat: &Chat, text: &str) -> Result<Elaboration, ChatError> {
    let ask = |question| chat.ask(&format!("Message:\n\"\"\"\n{text}\n\"\"\"\n\n{question}"));
    Ok(Elaboration { intent: ask(INTENT)?, argument_style: ask(ARGUMENT_STYLE)? })
}

/// Refuses a file that holds anything but elaborations of these records, since saving would lose it.
fn resume(records: &mut [Record], out: &Path) -> Result<(), TrainError> {
    let places: HashMap<String, usize> = records.iter().map(|record| record.id.clone()).zip(0..).collect();
    for done in read_labelled(out)? {
        let place =
            places.get(&done.id).filter(|&&place| records[place].text == done.text && done.elaboration.is_some());
        let fault = || format!("id {:?} is not an elaborated text of this corpus: choose another --out", done.id);
        records[*place.ok_or_else(fault).map_err(TrainError::invalid(out))?].elaboration = done.elaboration;
    }
    Ok(())
}

fn save(records: &[Record], out: &Path) -> Result<(), TrainError> {
    let done = records.iter().filter(|record| record.elaboration.is_some());
    let lines: String = done.map(|record| format!("{}\n", record.to_json())).collect();
    if lines.is_empty() { Ok(()) } else { write(out, lines.as_bytes()) }
}
