//! What kind of system a recipe makes. The defaults are what the page and the CLI can run.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::text::{Word, sentences};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Design {
    pub tasks: Tasks,
    pub input: Input,
    pub context: Context,
    /// Whether a bidirectional GRU lies between the encoder and the heads.
    pub recurrent: bool,
    pub verdict: VerdictHead,
    pub roles: RoleHeads,
    pub ngrams: Option<NgramWeighting>,
    /// Whether the n-grams decide with no network.
    pub ngrams_alone: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tasks {
    #[default]
    Both,
    Verdicts,
    Spans,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Input {
    #[default]
    Text,
    /// In lower case, with tags for links, mentions and hashtags.
    TaggedText,
    Elaboration,
    TextAndElaboration,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Context {
    #[default]
    Text,
    Sentence,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum VerdictHead {
    #[default]
    Mean,
    FirstToken,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RoleHeads {
    #[default]
    Sigmoid,
    Bio,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NgramWeighting {
    NaiveBayes,
    TfIdf,
}

impl Design {
    /// Whether the model file's own heads are all that follows the encoder.
    pub fn has_plain_heads(&self) -> bool {
        !self.recurrent && self.verdict == VerdictHead::Mean && self.roles == RoleHeads::Sigmoid
    }

    pub fn fits_a_model_file(&self) -> bool {
        Self { tasks: self.tasks, ngrams: self.ngrams, ..Self::default() } == *self
    }

    pub fn rules(&self) -> [(bool, &'static str); 3] {
        let (verdicts_only, is_elaborated) =
            (self.tasks == Tasks::Verdicts, matches!(self.input, Input::Elaboration | Input::TextAndElaboration));
        [
            (verdicts_only || !is_elaborated, "an elaboration has no spans, so it needs tasks = \"verdicts\""),
            (
                self.tasks == Tasks::Spans || self.context == Context::Text,
                "a sentence has no verdict, so that context needs tasks = \"spans\"",
            ),
            (
                !self.ngrams_alone || verdicts_only && self.ngrams.is_some(),
                "ngrams_alone needs ngrams, and tasks = \"verdicts\"",
            ),
        ]
    }
}

impl Context {
    /// The ranges of `words` that are each read on their own.
    pub fn split(self, words: &[Word]) -> Vec<Range<usize>> {
        match self {
            Self::Text => std::iter::once(0..words.len()).collect(),
            Self::Sentence => sentences(words),
        }
    }
}
