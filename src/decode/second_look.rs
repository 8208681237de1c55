//! A second look at a long message that seems ordinary. Its context can drown one paragraph, so the likeliest
//! sentences are read again alone.

use std::ops::Range;

use super::{Calibration, Evidence, Scores};
use crate::Verdict;
use crate::text::{Word, sentences};

const MOST_EXCERPTS: usize = 3;
/// A sentence of more words than this is weighed in parts.
const LONGEST_PART: usize = 40;
const EXCERPT_WORDS: Range<usize> = 20..120;
/// A part less suspicious than this in its context is left alone: it may be a theory that the text refutes.
const FAINTEST: f32 = -1.0;
/// How far below its most suspicious part an excerpt's other parts may be.
const SPREAD: f32 = 4.0;
/// How probable a conspiracy story an excerpt must be, to speak for the whole message.
const CONVINCING: f32 = 0.75;

/// The ranges of `words` that are worth reading alone, likeliest first.
pub fn excerpts(words: &[Word], scores: &Scores, calibration: &Calibration) -> Vec<Range<usize>> {
    if scores.by_word.is_empty() || calibration.probabilities(scores.evidence).likeliest() != Verdict::Neither {
        return Vec::new();
    }
    let parts = Vec::from_iter(sentences(words).into_iter().flat_map(in_parts));
    let of_word = |word: &Evidence| word.oppositional + word.conspiracy / 2.0;
    let of_part =
        |part: &Range<usize>| scores.by_word[part.clone()].iter().map(of_word).sum::<f32>() / part.len() as f32;
    let suspicion = Vec::from_iter(parts.iter().map(of_part));
    let mut seeds = Vec::from_iter((0..parts.len()).filter(|&part| suspicion[part] > FAINTEST));
    seeds.sort_by(|&a, &b| suspicion[b].total_cmp(&suspicion[a]));
    let mut excerpts: Vec<Range<usize>> = Vec::new();
    for seed in seeds {
        if excerpts.len() < MOST_EXCERPTS && !excerpts.iter().any(|excerpt| excerpt.contains(&parts[seed].start)) {
            excerpts.push(grow(seed, &parts, &suspicion));
        }
    }
    excerpts
}

fn in_parts(sentence: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let (start, length, count) = (sentence.start, sentence.len(), sentence.len().div_ceil(LONGEST_PART));
    (0..count).map(move |part| start + length * part / count..start + length * (part + 1) / count)
}

/// Takes in the more suspicious neighbour, again and again, which tends to find the paragraph's edges.
fn grow(seed: usize, parts: &[Range<usize>], suspicion: &[f32]) -> Range<usize> {
    let (mut first, mut last) = (seed, seed);
    loop {
        let excerpt = parts[first].start..parts[last].end;
        let neighbours = first.checked_sub(1).into_iter().chain((last + 1 < parts.len()).then_some(last + 1));
        let belongs = |&next: &usize| {
            suspicion[next] >= suspicion[seed] - SPREAD && excerpt.len() + parts[next].len() <= EXCERPT_WORDS.end
        };
        let likelier = neighbours.max_by(|&a, &b| suspicion[a].total_cmp(&suspicion[b]));
        match likelier.filter(|next| excerpt.len() < EXCERPT_WORDS.start || belongs(next)) {
            Some(next) => (first, last) = (first.min(next), last.max(next)),
            None => return excerpt,
        }
    }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Language, text};

    #[test]
    fn an_excerpt_is_the_run_of_suspicious_sentences() {
        let words = text::words(&"One two three four five six seven eight nine. ".repeat(12));
        let evidence = |oppositional| Evidence { oppositional, conspiracy: 0.0, ngrams: 0.0 };
        let sentences = [-6.0, -6.0, 1.0, 3.0, 0.0, -6.0, -6.0, -5.0, 0.5, -6.0, -6.0, -2.0];
        let by_word = sentences.into_iter().flat_map(|logit| [evidence(logit); 10]).collect();
        let scores = Scores { roles: Vec::new(), evidence: Some(evidence(-3.0)), by_word, language: Language::English };
        assert_eq!(excerpts(&words, &scores, &Calibration::default()), [20..50, 70..90]);
    }
}
