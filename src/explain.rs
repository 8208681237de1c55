//! Why a message got its verdict: what the model says when each sentence is left out.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::text::{self, Word};
use crate::{AnalyseError, Analyser, Verdict, check_length};

/// Each part costs a reading of the whole message, so a long one is cut into fewer, longer parts.
const WORDS_TO_REREAD: usize = 8000;
const PARTS: Range<usize> = 2..16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    pub verdict: Verdict,
    /// In the order of the message. Empty if it has only one sentence and one clause.
    pub parts: Vec<Influence>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Influence {
    pub start: usize,
    pub end: usize,
    /// How much the verdict's log-odds fall without this part. Negative if it pushed away from the verdict.
    pub push: f32,
}

impl Analyser {
    pub async fn explain(&self, message: &str) -> Result<Explanation, AnalyseError> {
        check_length(message)?;
        let words = text::words(message);
        let probabilities = async |words: &[Word]| {
            Ok::<_, AnalyseError>(self.reader.calibration.probabilities(self.score(words).await?.evidence))
        };
        let whole = probabilities(&words).await?;
        let verdict = whole.likeliest();
        let mut influences = Vec::new();
        for part in parts(message, &words) {
            let without = probabilities(&[&words[..part.start], &words[part.end..]].concat()).await?;
            let push = log_odds(whole.of(verdict)) - log_odds(without.of(verdict));
            influences.push(Influence {
                start: words[part.start].place.start,
                end: words[part.end - 1].place.end,
                push,
            });
        }
        Ok(Explanation { verdict, parts: influences })
    }
}

fn log_odds(probability: f32) -> f32 {
    let probability = probability.clamp(1e-6, 1.0 - 1e-6);
    (probability / (1.0 - probability)).ln()
}

/// Sentences and lines as a reader sees them, or clauses if there is only one.
fn parts(message: &str, words: &[Word]) -> Vec<Range<usize>> {
    let characters: Vec<char> = message.chars().collect();
    let starts_after = |marks: &[&str]| -> Vec<usize> {
        let opens = |&index: &usize| {
            let gap = characters.get(words[index - 1].place.end..words[index].place.start).unwrap_or_default();
            let last = words[..index].iter().rev().take(2).find(|word| !matches!(&*word.text, "\"" | "'" | ")"));
            gap.contains(&'\n') || !gap.is_empty() && last.is_some_and(|word| marks.contains(&&*word.text))
        };
        (1..words.len()).filter(opens).collect()
    };
    let mut starts = starts_after(&[".", "?", "!"]);
    if starts.is_empty() {
        starts = starts_after(&[",", ";", ":"]);
    }
    if starts.is_empty() {
        return Vec::new();
    }
    starts.insert(0, 0);
    let most = (WORDS_TO_REREAD / words.len()).clamp(PARTS.start, PARTS.end);
    let borders: Vec<usize> =
        starts.iter().copied().step_by(starts.len().div_ceil(most)).chain([words.len()]).collect();
    borders.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_are_sentences_or_else_clauses() {
        for (message, expected) in [
            ("see t.me now. \"why?\" ok, go\nend", vec![0..6, 6..10, 10..13, 13..14]),
            ("one, two", vec![0..2, 2..3]),
            ("just one.", vec![]),
            ("", vec![]),
        ] {
            assert_eq!(parts(message, &text::words(message)), expected, "{message}");
        }
        let long = "Again and again. ".repeat(500);
        assert_eq!(parts(&long, &text::words(&long)).len(), 4);
    }
}
