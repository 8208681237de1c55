//! Fits the linear model on n-grams, which tells conspiracy from criticism.

use super::dataset::Text;
use super::design::NgramWeighting;
use super::logistic;
use crate::Verdict;
use crate::model::{Counts, Matrix, Ngrams};

/// How much the weights trust the data against staying small, as scikit-learn's `C`.
const TRUST: f32 = 10.0;
const SMOOTHING: f64 = 2.0;
const FEWEST_BUCKETS: usize = 8;

/// Each bucket's importance, then each one's weight.
pub struct NgramFit(pub Vec<f32>);

impl NgramFit {
    /// With no weighting, it is a model that says nothing.
    pub fn new(texts: &[Text], weighting: Option<NgramWeighting>, buckets: usize) -> Self {
        let Some(weighting) = weighting else { return Self(vec![0.0; 2 * FEWEST_BUCKETS]) };
        let oppositional = texts.iter().filter(|text| text.record.category.is_oppositional());
        let counted: Vec<_> = oppositional
            .map(|text| (Ngrams::count(&text.words, buckets), text.record.category == Verdict::Conspiracy))
            .collect();
        let importance = importance(&counted, weighting, buckets);
        let features = |(counts, class)| (Ngrams::features(counts, |bucket| importance[bucket]), class);
        let weights = logistic::fit(&Vec::from_iter(counted.into_iter().map(features)), buckets, TRUST, 15);
        Self([importance, weights].concat())
    }

    pub fn allows(buckets: usize) -> bool {
        (1..=1 << 24).contains(&buckets) && buckets.is_multiple_of(FEWEST_BUCKETS)
    }

    pub fn buckets(&self) -> usize {
        self.0.len() / 2
    }

    pub fn quantise(&self) -> Ngrams {
        Ngrams(Matrix::quantise(&self.0, self.buckets(), 8))
    }
}

fn importance(counted: &[(Counts, bool)], weighting: NgramWeighting, buckets: usize) -> Vec<f32> {
    let mut texts_with = vec![[0.0; 2]; buckets];
    for (counts, class) in counted {
        counts.iter().for_each(|&(bucket, _)| texts_with[bucket as usize][usize::from(*class)] += 1.0);
    }
    let totals = [0, 1].map(|class| texts_with.iter().map(|with| with[class] + SMOOTHING).sum::<f64>());
    let of_bucket = |&[critical, conspiracy]: &[f64; 2]| match weighting {
        // Wang and Manning, 2012.
        NgramWeighting::NaiveBayes => {
            ((conspiracy + SMOOTHING) / totals[1] / ((critical + SMOOTHING) / totals[0])).ln().abs()
        }
        // What no training text has is left out, as it would be from a vocabulary.
        NgramWeighting::TfIdf if critical + conspiracy == 0.0 => 0.0,
        NgramWeighting::TfIdf => ((1.0 + counted.len() as f64) / (1.0 + critical + conspiracy)).ln() + 1.0,
    };
    texts_with.iter().map(|with| of_bucket(with) as f32).collect()
}
