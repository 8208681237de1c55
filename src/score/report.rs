//! Every figure for one file of gold records.

use std::collections::BTreeMap;
use std::fmt;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::{Confidence, Confusion, Prediction, SpanScore, SpanTally, ratio};
use crate::corpus::{Annotation, Record};
use crate::{Role, Verdict};

const RESAMPLES: usize = 1000;
const CALIBRATION_BINS: usize = 10;

/// A figure with its 95% bootstrap interval over texts.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub texts: usize,
    /// Over the texts that are conspiracy or criticism.
    pub two_class: Option<TwoClass>,
    /// Over the texts whose spans are known.
    pub spans: Option<Spans>,
    /// What users would be shown, for each gold kind or category.
    pub verdicts: BTreeMap<String, Shown>,
    pub confidence: Option<Honesty>,
}

#[derive(Debug, Serialize)]
pub struct TwoClass {
    pub mcc: Estimate,
    pub f1_conspiracy: f64,
    pub f1_critical: f64,
    pub f1_macro: f64,
}

#[derive(Debug, Serialize)]
pub struct Spans {
    pub f1_published: Estimate,
    pub f1_leaderboard: Estimate,
    pub published: BTreeMap<Role, SpanScore>,
    pub leaderboard: BTreeMap<Role, SpanScore>,
}

#[derive(Debug, Serialize)]
pub struct Shown {
    pub texts: usize,
    pub right: Estimate,
    pub conspiracy: f64,
    pub critical: f64,
    pub neither: f64,
    pub unsupported_language: f64,
}

#[derive(Debug, Serialize)]
pub struct Honesty {
    pub calibration_error: Estimate,
    pub unsure: f64,
    pub right_when_sure: Estimate,
}

type Pair<'a> = (&'a Record, &'a Prediction);

impl Report {
    pub fn new<'a>(gold: impl IntoIterator<Item = &'a Record>, predictions: &'a [Prediction]) -> Self {
        let pairs: Vec<Pair> = gold.into_iter().zip(predictions).collect();
        let mut kinds: BTreeMap<String, Vec<Pair>> = BTreeMap::new();
        for &pair in &pairs {
            let category = if pair.0.may_be_neither { "NO CONSPIRACY" } else { pair.0.category.name() };
            kinds.entry(pair.0.kind.as_deref().unwrap_or(category).into()).or_default().push(pair);
        }
        Self {
            texts: pairs.len(),
            two_class: two_class(&pairs),
            spans: spans(&pairs),
            verdicts: kinds.into_iter().map(|(kind, pairs)| (kind, shown(&pairs))).collect(),
            confidence: honesty(&pairs),
        }
    }

    /// The headline figures on one line.
    pub fn summary(&self) -> String {
        let right: f64 = self.verdicts.values().map(|shown| shown.right.value * shown.texts as f64).sum();
        let mut line = format!("{} texts", self.texts);
        if !self.verdicts.is_empty() {
            line += &format!(", {:.1}% right", 100.0 * ratio(right, self.texts as f64));
        }
        line.extend(self.two_class.as_ref().map(|two_class| format!(", MCC {:.3}", two_class.mcc.value)));
        line.extend(self.spans.as_ref().map(|spans| format!(", span-F1 {:.3}", spans.f1_published.value)));
        line
    }
}

fn estimate<T>(items: &[T], figure: impl Fn(&[&T]) -> f64) -> Estimate {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut resampled = || items.iter().map(|_| &items[random.random_range(0..items.len())]).collect::<Vec<_>>();
    let mut figures: Vec<f64> = (0..RESAMPLES).map(|_| figure(&resampled())).collect();
    figures.sort_by(f64::total_cmp);
    let tail = RESAMPLES / 40;
    Estimate { value: figure(&Vec::from_iter(items)), low: figures[tail], high: figures[RESAMPLES - 1 - tail] }
}

fn share<T>(items: &[T], test: impl Fn(&T) -> bool) -> f64 {
    ratio(items.iter().filter(|item| test(item)).count() as f64, items.len() as f64)
}

fn two_class(pairs: &[Pair]) -> Option<TwoClass> {
    let pairs: Vec<Pair> = pairs.iter().copied().filter(|(gold, _)| gold.category.is_oppositional()).collect();
    let count = |pairs: &[&Pair]| {
        let mut confusion = Confusion::default();
        for (gold, predicted) in pairs {
            confusion.0[usize::from(gold.category == Verdict::Conspiracy)][usize::from(predicted.is_conspiracy)] += 1.0;
        }
        confusion
    };
    let confusion = count(&Vec::from_iter(&pairs));
    (!pairs.is_empty()).then(|| TwoClass {
        mcc: estimate(&pairs, |pairs| count(pairs).mcc()),
        f1_conspiracy: confusion.f1(true),
        f1_critical: confusion.f1(false),
        f1_macro: (confusion.f1(true) + confusion.f1(false)) / 2.0,
    })
}

fn spans(pairs: &[Pair]) -> Option<Spans> {
    type Tallies = [SpanTally; Role::COUNT];
    type Form = fn(&SpanTally) -> SpanScore;
    let tally = |(gold, predicted): &Pair| {
        let (gold, predicted) = (gold.annotations.as_ref()?, &predicted.annotations);
        Some(
            Role::ALL
                .map(|role| SpanTally::of_text(Annotation::places(gold, role), Annotation::places(predicted, role))),
        )
    };
    let texts: Vec<Tallies> = pairs.iter().filter_map(tally).collect();
    let by_role = |texts: &[&Tallies], form: Form| {
        BTreeMap::from(Role::ALL.map(|role| (role, form(&texts.iter().map(|text| text[role as usize]).sum()))))
    };
    let mean =
        |form| estimate(&texts, |texts| by_role(texts, form).values().map(|s| s.f1).sum::<f64>() / Role::COUNT as f64);
    (!texts.is_empty()).then(|| Spans {
        f1_published: mean(SpanTally::published),
        f1_leaderboard: mean(SpanTally::leaderboard),
        published: by_role(&Vec::from_iter(&texts), SpanTally::published),
        leaderboard: by_role(&Vec::from_iter(&texts), SpanTally::leaderboard),
    })
}

fn shown(pairs: &[Pair]) -> Shown {
    let called = |verdict| share(pairs, |(_, predicted)| predicted.verdict == verdict);
    Shown {
        texts: pairs.len(),
        right: estimate(pairs, |pairs| share(pairs, |(gold, predicted)| gold.is_right(predicted.verdict))),
        conspiracy: called(Verdict::Conspiracy),
        critical: called(Verdict::Critical),
        neither: called(Verdict::Neither),
        unsupported_language: called(Verdict::UnsupportedLanguage),
    }
}

fn honesty(pairs: &[Pair]) -> Option<Honesty> {
    let judged: Vec<(Confidence, bool)> = pairs
        .iter()
        .filter(|(_, predicted)| predicted.verdict != Verdict::UnsupportedLanguage)
        .filter_map(|(gold, predicted)| Some((predicted.confidence?, gold.is_right(predicted.verdict))))
        .collect();
    let calibration_error = |judged: &[&(Confidence, bool)]| {
        let mut gaps = [0.0; CALIBRATION_BINS];
        for (Confidence { probability, .. }, right) in judged {
            let bin = ((probability * CALIBRATION_BINS as f32) as usize).min(CALIBRATION_BINS - 1);
            gaps[bin] += f64::from(*probability) - f64::from(*right);
        }
        gaps.iter().map(|gap| gap.abs()).sum::<f64>() / judged.len() as f64
    };
    let sure: Vec<bool> = judged.iter().filter(|(confidence, _)| !confidence.unsure).map(|&(_, right)| right).collect();
    (!judged.is_empty()).then(|| Honesty {
        calibration_error: estimate(&judged, calibration_error),
        unsure: share(&judged, |(confidence, _)| confidence.unsure),
        right_when_sure: estimate(&sure, |sure| share(sure, |right| **right)),
    })
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.4} ({:.3} to {:.3})", self.value, self.low, self.high)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{} texts, with 95% bootstrap intervals in brackets", self.texts)?;
        if let Some(TwoClass { mcc, f1_conspiracy, f1_critical, f1_macro }) = &self.two_class {
            writeln!(f, "\nMCC                    {mcc}")?;
            writeln!(
                f,
                "F1                     macro {f1_macro:.4}, CONSPIRACY {f1_conspiracy:.4}, CRITICAL {f1_critical:.4}"
            )?;
        }
        if let Some(spans) = &self.spans {
            writeln!(f, "span-F1, published     {}", spans.f1_published)?;
            writeln!(f, "span-F1, leaderboard   {}", spans.f1_leaderboard)?;
            writeln!(
                f,
                "\n{:28}{:>16}{:>16}\n{:18} precision  recall      F1  recall      F1",
                "", "published", "leaderboard", "role"
            )?;
            for ((role, published), leaderboard) in spans.published.iter().zip(spans.leaderboard.values()) {
                let figures = [published.precision, published.recall, published.f1, leaderboard.recall, leaderboard.f1];
                writeln!(f, "{:20}{}", role.name(), figures.map(|figure| format!("{figure:8.4}")).concat())?;
            }
        }
        writeln!(f, "\n{:14} texts  CONSPIRACY    CRITICAL     NEITHER UNSUPPORTED", "gold \\ shown")?;
        for (kind, shown) in &self.verdicts {
            let shares = [shown.conspiracy, shown.critical, shown.neither, shown.unsupported_language];
            let shares = shares.map(|share| format!("{:11.1}%", 100.0 * share)).concat();
            writeln!(f, "{:14}{:6}{shares}", kind.escape_debug().to_string(), shown.texts)?;
        }
        if let Some(Honesty { calibration_error, unsure, right_when_sure }) = &self.confidence {
            writeln!(f, "\ncalibration error      {calibration_error}")?;
            writeln!(f, "unsure                 {unsure:.4}\nright when sure        {right_when_sure}")?;
        }
        Ok(())
    }
}
