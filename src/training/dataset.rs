//! Loads a recipe's sources, and splits each into training and held-out texts.

use std::path::{Path, PathBuf};

use super::design::{Design, Input, Tasks};
use super::folds::{self, Fold};
use super::groups::group_keys;
use super::recipe::Recipe;
use super::{TrainError, tags};
use crate::Role;
use crate::corpus::{Elaboration, Record, read_labelled};
use crate::text::{Word, words};

pub type RoleTargets = [f32; Role::COUNT];

pub struct Text {
    pub record: Record,
    /// Its index among the recipe's sources.
    pub source: usize,
    pub words: Vec<Word>,
    /// For each word, from the gold spans or from teachers.
    pub roles: Option<Vec<RoleTargets>>,
    /// A collage has only its teachers' labels. Its record is that of a text that it stands beside.
    pub is_collage: bool,
    /// For a collage, the teachers' logit of conspiracy against criticism.
    pub leaning: Option<f32>,
}

#[derive(Default)]
pub struct Dataset {
    pub training: Vec<Text>,
    pub validation: Vec<Text>,
    /// What cross-validation scores. Neither the weights nor the calibration see it.
    pub fold: Vec<Text>,
}

impl Dataset {
    /// The split does not depend on the seed, the design or other sources, so runs can teach each other or be compared.
    pub fn load(recipe: &Recipe, data: &Path, fold: Option<Fold>) -> Result<Self, TrainError> {
        let mut dataset = Self::default();
        for (index, source) in recipe.sources.iter().enumerate() {
            let source = PathBuf::from(source.path.replace("{data}", &data.to_string_lossy()));
            let mut texts = Vec::new();
            for path in files(&source)? {
                texts.extend(read_labelled(&path)?.into_iter().map(|record| Text::new(record, index)));
            }
            texts.retain(|text| !text.words.is_empty());
            let keys = group_keys(&texts);
            let strata = Vec::from_iter(texts.iter().map(|text| (text.record.category, text.roles.is_some())));
            let folds = folds::assign(&keys, &strata, fold.map_or(1, |fold| fold.count));
            // Partial labels could not calibrate three classes.
            let only_trains = texts.iter().any(|text| text.record.may_be_neither);
            for ((text, key), own_fold) in texts.into_iter().zip(keys).zip(folds) {
                let side = if only_trains {
                    &mut dataset.training
                } else if fold.is_some_and(|fold| fold.index == own_fold) {
                    &mut dataset.fold
                } else if (key as f64) < recipe.validation_share * u64::MAX as f64 {
                    &mut dataset.validation
                } else {
                    &mut dataset.training
                };
                side.extend(Some(text.read_by(&recipe.design, &source)?).filter(|text| !text.words.is_empty()));
            }
        }
        if dataset.training.is_empty() || dataset.validation.is_empty() || fold.is_some() && dataset.fold.is_empty() {
            return Err(TrainError::TooFewTexts);
        }
        Ok(dataset)
    }
}

impl Text {
    pub fn new(record: Record, source: usize) -> Self {
        Self::of_words(words(&record.text), record, source)
    }

    /// The text as a design reads it, without the labels that it does not learn. `path` is where it came from.
    pub fn read_by(self, design: &Design, path: &Path) -> Result<Self, TrainError> {
        let Self { mut record, source, words, .. } = self;
        record.annotations.take_if(|_| design.tasks == Tasks::Verdicts);
        match (design.input, &record.elaboration) {
            (Input::Text, _) => Ok(Self::of_words(words, record, source)),
            (Input::TaggedText, _) => Ok(Self::of_words(tags::tag(words), record, source)),
            (input, Some(Elaboration { intent, argument_style })) => {
                let kept = if input == Input::Elaboration { "" } else { &record.text };
                record.text = format!("{kept}\n{intent}\n{argument_style}");
                Ok(Self::new(record, source))
            }
            (_, None) => {
                Err(TrainError::invalid(path)(format!("id {:?} has no elaboration: run `train elaborate`", record.id)))
            }
        }
    }

    fn of_words(words: Vec<Word>, record: Record, source: usize) -> Self {
        let roles = record.annotations.as_ref().map(|annotations| {
            let has = |word: &Word, role| {
                annotations
                    .iter()
                    .any(|a| a.role == role && a.place.start < word.place.end && word.place.start < a.place.end)
            };
            words.iter().map(|word| Role::ALL.map(|role| f32::from(has(word, role)))).collect()
        });
        Self { record, source, words, roles, is_collage: false, leaning: None }
    }

    pub fn collage(beside: &Self, words: Vec<Word>) -> Self {
        let record = Record { annotations: None, ..beside.record.clone() };
        Self { is_collage: true, ..Self::of_words(words, record, beside.source) }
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
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_input_has_its_own_words() {
        let fields =
            serde_json::json!({ "text": "See @a", "category": "CRITICAL", "intent": "Warn", "argument_style": "calm" });
        for (input, expected) in [
            (Input::Text, "See @ a"),
            (Input::TaggedText, "see user"),
            (Input::Elaboration, "Warn calm"),
            (Input::TextAndElaboration, "See @ a Warn calm"),
        ] {
            let text = Text::new(Record::from_json("1", fields.clone()).unwrap(), 0);
            let words = text.read_by(&Design { input, ..Design::default() }, Path::new("")).unwrap().words;
            assert_eq!(Vec::from_iter(words.into_iter().map(|word| word.text)).join(" "), expected);
        }
    }
}
