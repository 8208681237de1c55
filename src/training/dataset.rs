//! Loads a recipe's sources, and splits each into training and validation texts.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::TrainError;
use super::recipe::Recipe;
use crate::Role;
use crate::corpus::{Record, read_labelled};
use crate::text::{Word, words};

pub type RoleTargets = [f32; Role::COUNT];

pub struct Text {
    pub record: Record,
    /// Its index among the recipe's sources.
    pub source: usize,
    pub words: Vec<Word>,
    /// For each word, from the gold spans or from teachers.
    pub roles: Option<Vec<RoleTargets>>,
}

#[derive(Default)]
pub struct Dataset {
    pub training: Vec<Text>,
    pub validation: Vec<Text>,
}

impl Dataset {
    /// The split does not depend on the seed or on other sources, so teachers and students share it.
    pub fn load(recipe: &Recipe, data: &Path) -> Result<Self, TrainError> {
        let mut dataset = Self::default();
        for (index, source) in recipe.sources.iter().enumerate() {
            let mut texts = Vec::new();
            for path in files(Path::new(&source.path.replace("{data}", &data.to_string_lossy())))? {
                texts.extend(read_labelled(&path)?.into_iter().map(|record| Text::new(record, index)));
            }
            for (key, text) in group_keys(&texts).into_iter().zip(texts).filter(|(_, text)| !text.words.is_empty()) {
                let held_out = (key as f64) < recipe.validation_share * u64::MAX as f64;
                if held_out { &mut dataset.validation } else { &mut dataset.training }.push(text);
            }
        }
        if dataset.training.is_empty() || dataset.validation.is_empty() {
            return Err(TrainError::TooFewTexts);
        }
        Ok(dataset)
    }
}

impl Text {
    pub fn new(record: Record, source: usize) -> Self {
        let words = words(&record.text);
        let roles = record.annotations.as_ref().map(|annotations| {
            let has = |word: &Word, role| {
                annotations
                    .iter()
                    .any(|a| a.role == role && a.place.start < word.place.end && word.place.start < a.place.end)
            };
            words.iter().map(|word| Role::ALL.map(|role| f32::from(has(word, role)))).collect()
        });
        Self { record, source, words, roles }
    }
}

fn files(path: &Path) -> Result<Vec<PathBuf>, TrainError> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let entries = path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(TrainError::at(path))?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "json" || extension == "jsonl"));
    files.sort();
    Ok(files)
}

/// A random number for each text, shared by the texts of one group and by near-duplicates.
fn group_keys(texts: &[Text]) -> Vec<u64> {
    let signatures: Vec<_> = texts.iter().map(|text| signature(&text.words)).collect();
    let mut leaders: Vec<usize> = (0..texts.len()).collect();
    let find = |leaders: &[usize], mut text: usize| {
        while leaders[text] != text {
            text = leaders[text];
        }
        text
    };
    let (mut first_of_group, mut first_of_band) = (HashMap::new(), HashMap::new());
    for (index, (text, signature)) in texts.iter().zip(&signatures).enumerate() {
        let agreement = |other: usize| signature.iter().zip(&signatures[other]).filter(|(a, b)| a == b).count();
        let alike = signature.chunks(2).map(|band| *first_of_band.entry(band).or_insert(index));
        let grouped = text.record.group.iter().map(|group| *first_of_group.entry(group).or_insert(index));
        for other in alike.filter(|&other| 2 * agreement(other) >= signature.len()).chain(grouped) {
            let (own, other) = (find(&leaders, index), find(&leaders, other));
            leaders[own.max(other)] = own.min(other);
        }
    }
    let key = |Record { group, id, .. }: &Record| mix(crc32fast::hash(group.as_ref().unwrap_or(id).as_bytes()).into());
    (0..texts.len()).map(|index| key(&texts[find(&leaders, index)].record)).collect()
}

/// MinHash of three-word runs: two texts agree at about the share of runs that they have in common.
fn signature(words: &[Word]) -> [u64; 48] {
    let spelled: Vec<String> =
        words.iter().filter(|word| !word.is_sign()).map(|word| word.text.to_lowercase()).collect();
    let runs: Vec<u64> = spelled
        .windows(spelled.len().clamp(1, 3))
        .map(|run| crc32fast::hash(run.join(" ").as_bytes()).into())
        .collect();
    std::array::from_fn(|salt| runs.iter().map(|run| mix(run | (salt as u64) << 32)).min().unwrap_or(0))
}

/// SplitMix64's finaliser.
pub fn mix(value: u64) -> u64 {
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Verdict;

    #[test]
    fn groups_and_near_duplicates_share_a_side() {
        let story =
            "the council closed the old library on the hill last week without asking any of the people who use it";
        let texts =
            [(story, None), ("a b c", Some("g")), (&format!("WOW: {story}!! share"), None), ("d e f", Some("g"))];
        let texts = texts.iter().enumerate().map(|(id, &(text, group))| {
            let (id, text, group) = (id.to_string(), text.into(), group.map(String::from));
            Text::new(Record { id, text, category: Verdict::Critical, annotations: None, group, kind: None }, 0)
        });
        let keys = group_keys(&texts.collect::<Vec<_>>());
        assert!(keys[0] == keys[2] && keys[1] == keys[3] && keys[0] != keys[1], "{keys:?}");
    }
}
