//! Classroom exercises, the file that a set is saved in, and marking roles word by word.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::layout::Mark;
use crate::{Role, Verdict, text};

const FORMAT: &str = "plotline-exercises";
const VERSION: u32 = 1;
pub const MAX_FILE_BYTES: usize = 5_000_000;
pub const MAX_EXERCISES: usize = 200;
/// Every word of an exercise is a button.
pub const MAX_EXERCISE_CHARACTERS: usize = 3000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ExerciseSet {
    #[serde(default)]
    pub title: String,
    pub exercises: Vec<Exercise>,
}

/// A message with its answer key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exercise {
    pub text: String,
    pub verdict: Verdict,
    #[serde(default)]
    pub spans: Vec<Mark>,
    #[serde(default)]
    pub question: String,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SetError {
    #[error("this is not a Plotline exercise set")]
    Foreign,
    #[error("the set is damaged near line {0}")]
    Damaged(usize),
    #[error("the set was saved by a newer Plotline")]
    Newer,
    #[error("the set is too large")]
    TooLarge,
    #[error("exercise {0} has no text, too much, or a role outside it")]
    Exercise(usize),
}

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    format: String,
    version: u32,
    #[serde(flatten)]
    contents: T,
}

impl ExerciseSet {
    pub fn from_json(json: &str) -> Result<Self, SetError> {
        let json = json.trim_start_matches('\u{feff}');
        let damaged = |error: serde_json::Error| {
            if json.contains(FORMAT) { SetError::Damaged(error.line()) } else { SetError::Foreign }
        };
        let envelope: Envelope<()> = serde_json::from_str(json).map_err(damaged)?;
        if envelope.format != FORMAT {
            return Err(SetError::Foreign);
        }
        if envelope.version > VERSION {
            return Err(SetError::Newer);
        }
        let set: Self = serde_json::from_str(json).map_err(damaged)?;
        match set.exercises.iter().position(|exercise| !exercise.is_valid()) {
            _ if set.exercises.len() > MAX_EXERCISES => Err(SetError::TooLarge),
            Some(index) => Err(SetError::Exercise(index + 1)),
            None => Ok(set),
        }
    }

    /// Adds the exercises whose text is new, and takes the other's title if this set has none.
    /// Returns how many were passed over for being here already with another key.
    pub fn absorb(&mut self, other: Self) -> Result<usize, SetError> {
        let mut differing = 0;
        for exercise in other.exercises {
            match self.exercises.iter().find(|own| own.text == exercise.text) {
                Some(own) => differing += usize::from(*own != exercise),
                None => self.exercises.push(exercise),
            }
        }
        if self.title.is_empty() {
            self.title = other.title;
        }
        if self.exercises.len() > MAX_EXERCISES { Err(SetError::TooLarge) } else { Ok(differing) }
    }

    pub fn to_json(&self) -> String {
        let envelope = Envelope { format: FORMAT.into(), version: VERSION, contents: self };
        serde_json::to_string_pretty(&envelope).expect("a set has only strings and numbers")
    }
}

impl Exercise {
    pub fn is_valid(&self) -> bool {
        let length = self.text.chars().count();
        !self.text.trim().is_empty()
            && length <= MAX_EXERCISE_CHARACTERS
            && Verdict::CLASSES.contains(&self.verdict)
            && self.spans.iter().all(|span| span.start < span.end && span.end <= length)
    }
}

/// The words that a person can mark.
pub fn markable_words(message: &str) -> Vec<Range<usize>> {
    let mut places: Vec<_> =
        text::words(message).into_iter().filter(|word| !word.is_sign()).map(|word| word.place).collect();
    places.dedup();
    places
}

/// Gives or takes away a role on the words at `chosen`. Neighbouring words with one role make one mark.
pub fn paint(marks: &[Mark], words: &[Range<usize>], chosen: Range<usize>, role: Role, on: bool) -> Vec<Mark> {
    let (own, mut painted): (Vec<Mark>, Vec<Mark>) = marks.iter().partition(|mark| mark.role == role);
    let has_role =
        |(index, word)| if chosen.contains(&index) { on } else { own.iter().any(|mark| mark.overlaps(word)) };
    let flagged: Vec<_> = words.iter().zip(words.iter().enumerate().map(has_role)).collect();
    for run in flagged.split(|&(_, has_role)| !has_role) {
        if let (Some((first, _)), Some((last, _))) = (run.first(), run.last()) {
            painted.push(Mark { start: first.start, end: last.end, role });
        }
    }
    painted.sort();
    painted
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERSION_1: &str = include_str!("../tests/fixtures/exercises-v1.json");

    #[test]
    fn a_version_1_set_opens_whole_and_saves_the_same() {
        let set = ExerciseSet::from_json(VERSION_1).unwrap();
        assert_eq!(set.exercises[0].spans, [Mark { start: 2, end: 17, role: Role::Agent }]);
        assert_eq!(set.to_json(), VERSION_1.trim_end());
        assert_eq!(ExerciseSet::from_json(&format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"))), Ok(set));
    }

    #[test]
    fn each_kind_of_bad_set_is_named() {
        for (json, expected) in [
            (String::new(), SetError::Foreign),
            (r#"{"format": "other", "version": 1}"#.into(), SetError::Foreign),
            (VERSION_1[..60].into(), SetError::Damaged(4)),
            (VERSION_1.replace("\"version\": 1", "\"version\": 2"), SetError::Newer),
            (VERSION_1.replace("\"end\": 17", "\"end\": 900"), SetError::Exercise(1)),
        ] {
            assert_eq!(ExerciseSet::from_json(&json), Err(expected));
        }
    }

    #[test]
    fn painting_joins_and_splits_marks_and_leaves_other_roles() {
        let words = markable_words("the old, tired men");
        let mark = |start, end, role| Mark { start, end, role };
        let marks = paint(&[mark(0, 3, Role::Agent), mark(4, 7, Role::Victim)], &words, 1..4, Role::Agent, true);
        assert_eq!(marks, [mark(0, 18, Role::Agent), mark(4, 7, Role::Victim)]);
        let marks = paint(&marks, &words, 1..2, Role::Agent, false);
        assert_eq!(marks, [mark(0, 3, Role::Agent), mark(4, 7, Role::Victim), mark(9, 18, Role::Agent)]);
    }
}
