//! A second look at a long message that seems ordinary. Its context can drown one paragraph, so the likeliest
//! sentences are read again alone.

use std::ops::Range;

use super::{Calibration, Scores};
use crate::Verdict;
use crate::text::{Word, sentences};

const MOST_EXCERPTS: usize = 3;
/// The most words by which an excerpt grows on each side to reach the end of a sentence.
const REACH: usize = 24;
/// A stretch whose oppositional logit in context is below this is left alone: it may be a theory that the text refutes.
const FAINTEST: f32 = -2.0;
/// How probable a conspiracy story an excerpt must be, to speak for the whole message.
const CONVINCING: f32 = 0.75;

/// The ranges of `words` that are worth reading alone, likeliest first.
pub fn excerpts(words: &[Word], scores: &Scores, calibration: &Calibration) -> Vec<Range<usize>> {
    if scores.stretches.len() < 2 || calibration.probabilities(scores.evidence).likeliest() != Verdict::Neither {
        return Vec::new();
    }
    let sentences = sentences(words);
    let around = |word: usize| &sentences[sentences.partition_point(|sentence| sentence.end <= word)];
    let mut stretches: Vec<_> =
        scores.stretches.iter().filter(|(_, evidence)| evidence.oppositional > FAINTEST).collect();
    stretches.sort_by(|(_, a), (_, b)| b.oppositional.total_cmp(&a.oppositional));
    let widen = |words: &Range<usize>| {
        around(words.start).start.max(words.start.saturating_sub(REACH))
            ..around(words.end - 1).end.min(words.end + REACH)
    };
    stretches.into_iter().take(MOST_EXCERPTS).map(|(words, _)| widen(words)).collect()
}

/// Lets the excerpt decide the message if, read alone, it clearly tells a conspiracy story. Returns whether it did.
pub fn adopt(scores: &mut Scores, excerpt: Range<usize>, alone: &Scores, calibration: &Calibration) -> bool {
    let is_convincing = calibration.probabilities(alone.evidence).conspiracy >= CONVINCING;
    if is_convincing {
        scores.evidence = alone.evidence;
        scores.roles[excerpt].copy_from_slice(&alone.roles);
    }
    is_convincing
}
