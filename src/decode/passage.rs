//! Feeds a message's windows to the network, and joins what comes back into one set of scores.

use super::sigmoid;
use crate::Role;
use crate::model::{OUTPUTS, Reader};
use crate::text::{Tokens, Vocabulary, Window, Word, windows};

pub struct Passage<'a> {
    reader: &'a Reader,
    words: &'a [Word],
    tokens: Tokens,
    windows: Vec<Window>,
}

#[derive(Clone, Debug)]
pub struct Scores {
    /// For each word, the probability of each role.
    pub roles: Vec<[f32; Role::COUNT]>,
    pub evidence: Option<Evidence>,
}

/// Uncalibrated logits for the two questions behind a verdict.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Evidence {
    /// Conspiracy or criticism, against neither. N-grams get no say here: they would learn topic and source.
    pub oppositional: f32,
    /// Conspiracy against criticism, by the network.
    pub conspiracy: f32,
    /// Conspiracy against criticism, by n-grams.
    pub ngrams: f32,
}

impl Evidence {
    pub fn for_oppositional(&self) -> [f32; 2] {
        [self.oppositional, 1.0]
    }

    pub fn for_conspiracy(&self) -> [f32; 3] {
        [self.conspiracy, self.ngrams, 1.0]
    }

    /// One strongly oppositional window carries a message, but many faint ones do not add up: the odds are averaged.
    /// Which kind of opposition it is, the oppositional windows decide.
    fn of_message(windows: &[Self]) -> Option<Self> {
        let peak = windows.iter().map(|window| window.oppositional).reduce(f32::max)?;
        let odds = windows.iter().map(|window| (window.oppositional - peak).exp()).sum::<f32>() / windows.len() as f32;
        let weight = |window: &Self| sigmoid(window.oppositional).powi(3).max(1e-20);
        let total: f32 = windows.iter().map(weight).sum();
        let mean = |logit: fn(&Self) -> f32| windows.iter().map(|window| weight(window) / total * logit(window)).sum();
        Some(Self { oppositional: peak + odds.ln(), conspiracy: mean(|w| w.conspiracy), ngrams: mean(|w| w.ngrams) })
    }
}

impl<'a> Passage<'a> {
    pub fn new(reader: &'a Reader, words: &'a [Word]) -> Self {
        let tokens = reader.vocabulary.tokenise(words);
        Self { windows: windows(tokens.ids.len(), reader.shape.window), reader, words, tokens }
    }

    pub fn window_count(&self) -> usize {
        self.windows.len()
    }

    /// The network's input for each window.
    pub fn embedded(&self) -> impl Iterator<Item = Vec<f32>> {
        self.windows.iter().map(|window| {
            let ids = Vocabulary::enclose(&self.tokens.ids[window.tokens.clone()]);
            self.reader.embeddings.embed(&ids, &self.reader.shape)
        })
    }

    /// Takes the network's output for each window.
    pub fn scores(&self, logits: &[Vec<f32>]) -> Scores {
        let mut sums = vec![([0.0; Role::COUNT], 0.0); self.words.len()];
        let mut evidence = Vec::new();
        for (window, logits) in self.windows.iter().zip(logits) {
            let rows = logits.as_chunks::<OUTPUTS>().0;
            for token in window.owned.clone() {
                let [_, _, _, roles @ ..] = rows[1 + token - window.tokens.start];
                let (sum, count) = &mut sums[self.tokens.words[token]];
                sum.iter_mut().zip(roles).for_each(|(sum, logit)| *sum += logit);
                *count += 1.0;
            }
            let [conspiracy, critical, neither] =
                std::array::from_fn(|class| rows.iter().map(|row| row[class]).sum::<f32>() / rows.len() as f32);
            let words = &self.words[self.tokens.words[window.tokens.start]..=self.tokens.words[window.tokens.end - 1]];
            evidence.push(Evidence {
                oppositional: conspiracy.max(critical) + (-(conspiracy - critical).abs()).exp().ln_1p() - neither,
                conspiracy: conspiracy - critical,
                ngrams: self.reader.ngrams.logit(words),
            });
        }
        let roles = sums.into_iter().map(|(sum, count)| sum.map(|sum| sigmoid(sum / count))).collect();
        Scores { roles, evidence: Evidence::of_message(&evidence) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ORDINARY: Evidence = Evidence { oppositional: -2.0, conspiracy: -4.0, ngrams: -1.0 };

    #[test]
    fn many_ordinary_windows_say_what_one_says() {
        let joined = Evidence::of_message(&[ORDINARY; 100]).unwrap();
        assert!((joined.oppositional + 2.0).abs() < 1e-4 && (joined.conspiracy + 4.0).abs() < 1e-3, "{joined:?}");
    }

    #[test]
    fn one_conspiracy_window_carries_a_long_message() {
        let mut windows = [ORDINARY; 30];
        windows[11] = Evidence { oppositional: 6.0, conspiracy: 4.0, ngrams: 1.0 };
        let joined = Evidence::of_message(&windows).unwrap();
        assert!(joined.oppositional > 2.0 && joined.conspiracy > 3.0, "{joined:?}");
    }
}
