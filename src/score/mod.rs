//! Scores predictions against gold labels: MCC, F1, span-F1 in both forms, and calibration.

mod report;
mod spans;

pub use report::{Estimate, Report};
pub use spans::{SpanScore, SpanTally};

use crate::corpus::{Annotation, Record};
use crate::{Reading, Verdict};

/// What a model, or a file of predictions, says about one record.
#[derive(Clone, Debug)]
pub struct Prediction {
    /// What a user is shown.
    pub verdict: Verdict,
    /// The answer to the PAN task, which has two classes.
    pub is_conspiracy: bool,
    pub annotations: Vec<Annotation>,
    pub confidence: Option<Confidence>,
}

#[derive(Clone, Copy, Debug)]
pub struct Confidence {
    /// Of the verdict.
    pub probability: f32,
    pub unsure: bool,
}

impl From<Reading> for Prediction {
    fn from(reading: Reading) -> Self {
        let verdict = reading.verdict();
        Self {
            verdict,
            is_conspiracy: reading.probabilities.likelier_oppositional() == Verdict::Conspiracy,
            annotations: reading
                .spans
                .iter()
                .map(|span| Annotation { role: span.role, place: span.start..span.end })
                .collect(),
            confidence: Some(Confidence { probability: reading.probabilities.of(verdict), unsure: reading.unsure }),
        }
    }
}

impl From<&Record> for Prediction {
    fn from(record: &Record) -> Self {
        Self {
            verdict: record.category,
            is_conspiracy: record.category == Verdict::Conspiracy,
            annotations: record.annotations.clone().unwrap_or_default(),
            confidence: None,
        }
    }
}

/// Counts of the two-class task, as `[gold is conspiracy][predicted is conspiracy]`.
#[derive(Default)]
struct Confusion([[f64; 2]; 2]);

impl Confusion {
    fn mcc(&self) -> f64 {
        let [[critics, accused], [missed, found]] = self.0;
        let spread = (found + accused) * (found + missed) * (critics + accused) * (critics + missed);
        ratio(found * critics - accused * missed, spread.sqrt())
    }

    fn f1(&self, conspiracy: bool) -> f64 {
        let right = self.0[usize::from(conspiracy)][usize::from(conspiracy)];
        ratio(2.0 * right, 2.0 * right + self.0[0][1] + self.0[1][0])
    }
}

fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mcc_and_f1_follow_their_definitions() {
        let confusion = Confusion([[3.0, 1.0], [2.0, 6.0]]);
        assert!((confusion.mcc() - 16.0 / 1120f64.sqrt()).abs() < 1e-12);
        assert_eq!((confusion.f1(true), confusion.f1(false)), (12.0 / 15.0, 6.0 / 9.0));
        assert_eq!(Confusion([[4.0, 0.0], [2.0, 0.0]]).mcc(), 0.0);
    }
}
