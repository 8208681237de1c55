//! Logistic regression, for the n-gram branch and for calibration.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::dataset::Text;
use crate::Verdict;
use crate::decode::sigmoid;
use crate::model::{Counts, Matrix, Ngrams};

/// How much the n-gram weights trust the data against staying small, as scikit-learn's `C`.
const NGRAM_TRUST: f32 = 10.0;
const NGRAM_SMOOTHING: f64 = 2.0;

/// Minimises `|w|² / 2 + trust × Σ log-loss` by dual coordinate ascent, which needs no learning rate.
pub fn fit(samples: &[(Counts, bool)], features: usize, trust: f32, passes: usize) -> Vec<f32> {
    let mut weights = vec![0.0; features];
    let mut duals = vec![0.0; samples.len()];
    let mut order: Vec<usize> = (0..samples.len()).collect();
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for _ in 0..passes {
        order.shuffle(&mut random);
        for &index in &order {
            let (sample, positive) = &samples[index];
            let sign = if *positive { 1.0 } else { -1.0 };
            let margin = sign * sample.iter().map(|&(feature, value)| weights[feature as usize] * value).sum::<f32>();
            let curvature = trust * sample.iter().map(|(_, value)| value * value).sum::<f32>();
            let (mut low, mut high) = (0.0f32, 1.0);
            for _ in 0..20 {
                let middle = low.midpoint(high);
                let too_high = middle > sigmoid(-margin - curvature * (middle - duals[index]));
                *if too_high { &mut high } else { &mut low } = middle;
            }
            let change = trust * sign * (low - std::mem::replace(&mut duals[index], low));
            sample.iter().for_each(|&(feature, value)| weights[feature as usize] += change * value);
        }
    }
    weights
}

pub fn fit_ngrams(texts: &[Text], buckets: usize) -> Ngrams {
    let oppositional = texts.iter().filter(|text| text.record.category.is_oppositional());
    let counted: Vec<_> = oppositional
        .map(|text| (Ngrams::count(&text.words, buckets), text.record.category == Verdict::Conspiracy))
        .collect();
    // Scaling by naive Bayes ratios (Wang and Manning, 2012) scores higher here than inverse document frequency.
    let [conspiracy, critical] = [true, false].map(|class| {
        let mut texts_with = vec![NGRAM_SMOOTHING; buckets];
        let own = counted.iter().filter(|(_, own)| *own == class).flat_map(|(counts, _)| counts);
        own.for_each(|&(bucket, _)| texts_with[bucket as usize] += 1.0);
        let total: f64 = texts_with.iter().sum();
        texts_with.into_iter().map(move |with| with / total)
    });
    let importance: Vec<f32> = conspiracy.zip(critical).map(|(a, b)| (a / b).ln().abs() as f32).collect();
    let samples: Vec<_> = counted
        .iter()
        .map(|(counts, class)| (Ngrams::features(counts.clone(), |bucket| importance[bucket]), *class))
        .collect();
    let weights = fit(&samples, buckets, NGRAM_TRUST, 15);
    Ngrams(Matrix::quantise(&[importance, weights].concat(), buckets, 8))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_intercept_finds_the_base_rate() {
        let samples: Vec<_> = (0..2000).map(|index| (vec![(0, 1.0)], index % 4 != 0)).collect();
        assert!((sigmoid(fit(&samples, 1, 1.0, 50)[0]) - 0.75).abs() < 0.01);
    }
}
