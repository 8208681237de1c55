//! Logistic regression, for the n-gram branch and for calibration.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::decode::sigmoid;
use crate::model::Counts;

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_intercept_finds_the_base_rate() {
        let samples: Vec<_> = (0..2000).map(|index| (vec![(0, 1.0)], index % 4 != 0)).collect();
        assert!((sigmoid(fit(&samples, 1, 1.0, 50)[0]) - 0.75).abs() < 0.01);
    }
}
