//! Fits probabilities, the unsure cut and span thresholds to the validation split.

use super::dataset::Text;
use super::logistic;
use super::recipe::Recipe;
use crate::corpus::Annotation;
use crate::decode::{Calibration, Evidence, Scores, Thresholds, find_spans};
use crate::score::SpanTally;
use crate::{Role, Verdict};

/// A role has few validation spans, so its peak leaves the shared one only for this much F1 per unit of distance.
const PULL_TO_SHARED_PEAK: f64 = 0.1;

pub fn calibrate(recipe: &Recipe, texts: &[&Text], scores: &[Scores]) -> Calibration {
    let scored = texts.iter().copied().zip(scores);
    let judged: Vec<(&Text, Evidence)> =
        scored.clone().filter_map(|(text, scores)| Some((text, scores.evidence?))).collect();
    let oppositional = judged.iter().filter(|(text, _)| text.record.category.is_oppositional());
    let tuning = scored.filter(|(text, _)| recipe.sources[text.source].tunes_spans);
    let mut calibration = Calibration {
        oppositional: fit(judged
            .iter()
            .map(|(text, e)| (e.for_oppositional(), text.record.category.is_oppositional()))),
        conspiracy: fit(oppositional.map(|(text, e)| (e.for_conspiracy(), text.record.category == Verdict::Conspiracy))),
        sure_from: 0.0,
        roles: span_thresholds(&tuning.collect::<Vec<_>>()),
    };
    for source in 0..recipe.sources.len() {
        let verdicts = judged.iter().filter(|(text, _)| text.source == source).map(|&(text, evidence)| {
            let probabilities = calibration.probabilities(Some(evidence));
            (probabilities.of(probabilities.likeliest()), probabilities.likeliest() == text.record.category)
        });
        calibration.sure_from = sure_from(verdicts.collect(), recipe.export.sure_accuracy).max(calibration.sure_from);
    }
    calibration
}

fn fit<const N: usize>(samples: impl Iterator<Item = ([f32; N], bool)>) -> [f32; N] {
    let samples: Vec<_> = samples.map(|(values, class)| ((0..).zip(values).collect(), class)).collect();
    let weights = logistic::fit(&samples, N, 0.3, 300);
    std::array::from_fn(|index| weights[index])
}

/// The lowest probability above which verdicts are right at least as often as `accuracy`.
/// A few hundred outcomes are noisy, so each verdict counts half by its outcome and half by its probability.
fn sure_from(mut verdicts: Vec<(f32, bool)>, accuracy: f64) -> f32 {
    verdicts.sort_by(|a, b| a.0.total_cmp(&b.0));
    let credit = |&(probability, right): &(f32, bool)| f64::from(probability).midpoint(right.into());
    let mut right: f64 = verdicts.iter().map(credit).sum();
    let mut cut = 0.0;
    for (dropped, verdict) in verdicts.iter().enumerate() {
        if right >= accuracy * (verdicts.len() - dropped) as f64 {
            break;
        }
        right -= credit(verdict);
        cut = verdict.0.next_up();
    }
    cut
}

/// Chooses by the published form of span-F1, which chopping spans up cannot inflate.
fn span_thresholds(texts: &[(&Text, &Scores)]) -> [Thresholds; Role::COUNT] {
    let f1 = |role: Role, thresholds: Thresholds| {
        let tallies = texts.iter().filter_map(|(text, scores)| {
            let found = find_spans(&text.words, &scores.roles, role, thresholds).into_iter().map(|(place, _)| place);
            Some(SpanTally::of_text(Annotation::places(text.record.annotations.as_ref()?, role), found))
        });
        tallies.sum::<SpanTally>().published().f1
    };
    let best = |options: Vec<Thresholds>, merit: &dyn Fn(Thresholds) -> f64| {
        let rated = options.into_iter().map(|option| (merit(option), option)).filter(|(merit, _)| *merit > 0.0);
        // Of equals, the one nearest the middle has the most room for error.
        let rank = |(merit, option): &(f64, Thresholds)| merit - 1e-6 * f64::from((option.peak - 0.5).abs());
        rated.max_by(|a, b| rank(a).total_cmp(&rank(b))).map_or(Calibration::default().roles[0], |(_, option)| option)
    };
    let with_extent = |extent: f32| {
        (4..=18u8).map(move |step| Thresholds { peak: f32::from(step) / 20.0, extent }).filter(|t| t.peak >= t.extent)
    };
    // Below these extents, spans run on over words that a reader would not mark, though the score hardly minds.
    let options = [0.2, 0.25, 0.3, 0.4, 0.5].into_iter().flat_map(with_extent).collect();
    let shared = best(options, &|thresholds| Role::ALL.iter().map(|&role| f1(role, thresholds)).sum());
    Role::ALL.map(|role| {
        let merit = |own: Thresholds| f1(role, own) - PULL_TO_SHARED_PEAK * f64::from((own.peak - shared.peak).abs());
        best(with_extent(shared.extent).collect(), &merit)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_unsure_cut_drops_just_enough() {
        let verdicts = vec![(0.9, true), (0.5, false), (0.8, true), (0.6, false), (0.7, true), (0.55, true)];
        assert_eq!(sure_from(verdicts.clone(), 0.6), 0.0);
        assert_eq!(sure_from(verdicts.clone(), 0.7), 0.5f32.next_up());
        assert_eq!(sure_from(verdicts, 0.85), 0.6f32.next_up());
    }
}
