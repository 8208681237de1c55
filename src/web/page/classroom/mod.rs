//! Practice for learners, and making sets for teachers.

mod actions;
mod marker;
mod practise;
mod sheet;
mod teach;

use std::collections::BTreeMap;

use leptos::prelude::*;
pub use practise::Practise;
use serde::{Deserialize, Serialize};
pub use teach::Teach;

use super::browser::remembered;
use super::phrases::Phrase;
use crate::Verdict;
use crate::exercise::ExerciseSet;
use crate::layout::Mark;

const BUILT_IN: Phrase =
    Phrase(include_str!("../../../../www/exercises/en.json"), include_str!("../../../../www/exercises/es.json"));

/// All that the classroom views keep in this browser.
#[derive(Clone, Copy)]
pub struct Classroom {
    /// The teacher's own set.
    draft: RwSignal<ExerciseSet>,
    /// The set being practised, unless it is the built-in one.
    opened: RwSignal<Option<ExerciseSet>>,
    progress: RwSignal<Progress>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Progress {
    position: usize,
    /// By the exercise's text, so that they survive a change of set or language.
    attempts: BTreeMap<String, Attempt>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Attempt {
    verdict: Option<Verdict>,
    spans: Vec<Mark>,
    checked: bool,
}

impl Classroom {
    pub fn new() -> Self {
        Self { draft: remembered("draft"), opened: remembered("opened"), progress: remembered("progress") }
    }

    fn practise(self, set: Option<ExerciseSet>) {
        self.opened.set(set);
        self.progress.write().position = 0;
    }
}

fn built_in() -> ExerciseSet {
    ExerciseSet::from_json(BUILT_IN.get()).unwrap_or_default()
}
