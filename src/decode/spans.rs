//! Turns each word's probability of a role into spans.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::text::Word;
use crate::{Role, Span};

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

/// Where one phrase is cast as two kinds of people, such as facilitator and campaigner, keeps the likelier. The corpus
/// almost never casts it twice, nor its opening words apart from it. `spans` must be in order of their starts.
pub fn cast_once(spans: &mut Vec<Span>) {
    let names_people = |span: &Span| !matches!(span.role, Role::Objective | Role::NegativeEffect);
    let mut is_outcast = vec![false; spans.len()];
    for (index, span) in spans.iter().enumerate().filter(|(_, span)| names_people(span)) {
        for (later, other) in (index + 1..).zip(&spans[index + 1..]).take_while(|(_, other)| other.start < span.end) {
            let (shared, covered) = (span.end.min(other.end) - other.start, span.end.max(other.end) - span.start);
            if names_people(other) && (other.start == span.start || 2 * shared > covered) {
                is_outcast[if other.score > span.score { index } else { later }] = true;
            }
        }
    }
    let mut is_outcast = is_outcast.into_iter();
    spans.retain(|_| is_outcast.next() == Some(false));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::words;

    #[test]
    fn a_phrase_names_one_kind_of_people() {
        let span = |(role, start, end, score)| Span { role, start, end, score, text: String::new() };
        let outcasts = [(Role::Facilitator, 0, 20, 0.4), (Role::Agent, 5, 8, 0.6)].map(span);
        let kept = [(Role::NegativeEffect, 0, 20, 0.3), (Role::Campaigner, 5, 20, 0.9), (Role::Victim, 15, 20, 0.5)];
        let mut spans = [&outcasts[..], &kept.map(span)].concat();
        spans.sort_by_key(|span| span.start);
        cast_once(&mut spans);
        assert_eq!(spans, kept.map(span));
    }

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
