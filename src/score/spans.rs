//! Span-F1 with partial credit, as published (Da San Martino et al., 2019) and as on PAN's leaderboard.

use std::ops::Range;

use serde::Serialize;

use super::ratio;

/// The sums behind one role's score, over any number of texts.
#[derive(Clone, Copy, Debug, Default)]
pub struct SpanTally {
    predicted: f64,
    gold: f64,
    /// Each overlap as a share of its predicted span.
    of_predicted: f64,
    /// Each overlap as a share of its gold span.
    of_gold: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct SpanScore {
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
}

impl SpanTally {
    pub fn of_text(gold: impl Iterator<Item = Range<usize>>, predicted: impl Iterator<Item = Range<usize>>) -> Self {
        // The task counts the character at a span's end as inside it, and merges predictions that then touch.
        let widen = |place: Range<usize>| place.start..place.end.saturating_add(1);
        let mut predicted: Vec<_> = predicted.map(widen).collect();
        predicted.sort_by_key(|place| place.start);
        predicted.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        let mut tally = Self { predicted: predicted.len() as f64, ..Self::default() };
        for gold in gold.map(widen) {
            tally.gold += 1.0;
            for predicted in &predicted {
                let common = gold.end.min(predicted.end).saturating_sub(gold.start.max(predicted.start)) as f64;
                tally.of_predicted += ratio(common, predicted.len() as f64);
                tally.of_gold += ratio(common, gold.len() as f64);
            }
        }
        tally
    }

    pub fn published(&self) -> SpanScore {
        self.score(self.of_gold)
    }

    /// The task's evaluator uses precision's numerator for recall too, so chopping spans up inflates this form.
    pub fn leaderboard(&self) -> SpanScore {
        self.score(self.of_predicted)
    }

    fn score(&self, recalled: f64) -> SpanScore {
        let (precision, recall) = (ratio(self.of_predicted, self.predicted), ratio(recalled, self.gold));
        SpanScore { precision, recall, f1: ratio(2.0 * precision * recall, precision + recall) }
    }
}

impl std::iter::Sum for SpanTally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |sum, tally| Self {
            predicted: sum.predicted + tally.predicted,
            gold: sum.gold + tally.gold,
            of_predicted: sum.of_predicted + tally.of_predicted,
            of_gold: sum.of_gold + tally.of_gold,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chopping_a_span_inflates_only_the_leaderboard_form() {
        let tally = SpanTally::of_text(std::iter::once(0..19), [0..4, 10..14].into_iter());
        assert_eq!((tally.published().precision, tally.published().recall), (1.0, 0.5));
        assert_eq!(tally.leaderboard().recall, 2.0);
    }

    #[test]
    fn predictions_one_character_apart_are_merged() {
        let tally = SpanTally::of_text(std::iter::once(0..9), [5..9, 0..4].into_iter());
        assert_eq!(tally.leaderboard(), SpanScore { precision: 1.0, recall: 1.0, f1: 1.0 });
    }
}
