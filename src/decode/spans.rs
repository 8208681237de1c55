//! Turns each word's probability of a role into spans.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Role;
use crate::text::Word;

/// A span is a run of words above `extent` in which at least one is above `peak`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    pub peak: f32,
    pub extent: f32,
}

/// The place in the original text and the highest probability of each span of one role, in order.
pub fn find_spans(
    words: &[Word],
    probabilities: &[[f32; Role::COUNT]],
    role: Role,
    thresholds: Thresholds,
) -> Vec<(Range<usize>, f32)> {
    let scored: Vec<(&Word, f32)> = words.iter().zip(probabilities.iter().map(|roles| roles[role as usize])).collect();
    let mut spans: Vec<(Range<usize>, f32)> = Vec::new();
    for run in scored.split(|&(_, probability)| probability < thresholds.extent) {
        // Punctuation may lie inside a span, but not at its edge.
        let mut content =
            run.iter().filter(|(word, _)| !word.is_sign() || matches!(&*word.text, "%" | "$" | "€" | "£"));
        let peak = content.clone().map(|&(_, probability)| probability).fold(0.0, f32::max);
        let Some((first, _)) = content.next().filter(|_| peak >= thresholds.peak) else { continue };
        let end = content.next_back().map_or(first.place.end, |(last, _)| last.place.end);
        match spans.last_mut() {
            Some((place, score)) if first.place.start < place.end => (place.end, *score) = (end, score.max(peak)),
            _ => spans.push((first.place.start..end, peak)),
        }
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::words;

    #[test]
    fn runs_need_a_peak_and_end_on_whole_words() {
        for (text, scores, expected) in [
            ("the old men met", &[0.4, 0.9, 0.4, 0.1][..], &[(0..11, 0.9)][..]),
            ("the old men met", &[0.4, 0.5, 0.1, 0.7], &[(12..15, 0.7)]),
            ("🔥 \"they\", ok", &[0.9, 0.8, 0.9, 0.9, 0.1], &[(3..7, 0.8)]),
            ("NASA's 5G", &[0.7, 0.1, 0.8, 0.1, 0.1], &[(0..6, 0.8)]),
            ("a ! b", &[0.1, 0.9, 0.1], &[]),
        ] {
            let probabilities: Vec<_> = scores.iter().map(|&score| [score; Role::COUNT]).collect();
            let found = find_spans(&words(text), &probabilities, Role::Agent, Thresholds { peak: 0.6, extent: 0.3 });
            assert_eq!(found, expected, "{text}");
        }
    }
}
