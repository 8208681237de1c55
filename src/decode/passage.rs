//! Feeds a message's windows to the network, and joins what comes back into one set of scores.

use super::sigmoid;
use crate::model::{OUTPUTS, Reader};
use crate::text::{Tokens, Window, Word, language, windows};
use crate::{Language, Role};

/// A message of up to this many tokens is judged as a whole. A longer one is judged in stretches, so that one paragraph
/// is not drowned by the rest.
const JUDGED_WHOLE: usize = 96;
const STRETCH: usize = 24;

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
    /// What each word shows in its context. It is empty for a message that is judged as a whole.
    pub by_word: Vec<Evidence>,
    pub language: Language,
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

    /// The mean over some tokens, each given as its three verdict logits and its window's n-gram logit.
    fn of_stretch(tokens: &[[f32; 4]]) -> Self {
        let [conspiracy, critical, neither, ngrams] =
            std::array::from_fn(|column| tokens.iter().map(|token| token[column]).sum::<f32>() / tokens.len() as f32);
        let either = conspiracy.max(critical) + (-(conspiracy - critical).abs()).exp().ln_1p();
        Self { oppositional: either - neither, conspiracy: conspiracy - critical, ngrams }
    }

    /// One strongly oppositional stretch carries a message, but many faint ones do not add up: the odds are averaged.
    /// Which kind of opposition it is, the oppositional stretches decide.
    fn of_message(stretches: Vec<Self>) -> Option<Self> {
        let peak = stretches.iter().map(|stretch| stretch.oppositional).reduce(f32::max)?;
        let odds =
            stretches.iter().map(|stretch| (stretch.oppositional - peak).exp()).sum::<f32>() / stretches.len() as f32;
        let weight = |stretch: &Self| sigmoid(stretch.oppositional).powi(3).max(1e-20);
        let total: f32 = stretches.iter().map(weight).sum();
        let mean =
            |logit: fn(&Self) -> f32| stretches.iter().map(|stretch| weight(stretch) / total * logit(stretch)).sum();
        Some(Self { oppositional: peak + odds.ln(), conspiracy: mean(|s| s.conspiracy), ngrams: mean(|s| s.ngrams) })
    }
}

impl<'a> Passage<'a> {
    pub fn new(reader: &'a Reader, words: &'a [Word]) -> Self {
        let tokens = reader.vocabulary.tokenise(words);
        Self { windows: windows(tokens.ids.len(), reader.shape.window), reader, words, tokens }
    }

    /// The network's input for each window.
    pub fn embedded(&self) -> impl Iterator<Item = Vec<f32>> {
        self.windows.iter().map(|window| {
            let ids = self.reader.vocabulary.enclose(&self.tokens.ids[window.tokens.clone()]);
            self.reader.embeddings.embed(&ids, &self.reader.shape)
        })
    }

    /// Takes the network's output for the windows of each passage in turn.
    pub fn scores_of_each(passages: &[Self], mut logits: &[Vec<f32>]) -> Vec<Scores> {
        let own = |passage: &Self| Some(passage.scores(logits.split_off(..passage.windows.len())?));
        passages.iter().filter_map(own).collect()
    }

    /// Takes the network's output for each window.
    pub fn scores(&self, logits: &[Vec<f32>]) -> Scores {
        let mut sums = vec![([0.0; Role::COUNT], 0.0); self.words.len()];
        let mut verdict_logits = Vec::new();
        for (window, logits) in self.windows.iter().zip(logits) {
            let words = &self.words[self.tokens.words[window.tokens.start]..=self.tokens.words[window.tokens.end - 1]];
            let ngrams = self.reader.ngrams.logit(words);
            for token in window.owned.clone() {
                let [conspiracy, critical, neither, roles @ ..] =
                    logits.as_chunks::<OUTPUTS>().0[1 + token - window.tokens.start];
                verdict_logits.push([conspiracy, critical, neither, ngrams]);
                let (sum, count) = &mut sums[self.tokens.words[token]];
                sum.iter_mut().zip(roles).for_each(|(sum, logit)| *sum += logit);
                *count += 1.0;
            }
        }
        let length = verdict_logits.len();
        let count = if length > JUDGED_WHOLE { length / STRETCH } else { length.min(1) };
        let stretch = |index: usize| &verdict_logits[length * index / count..length * (index + 1) / count];
        let evidence = Evidence::of_message((0..count).map(stretch).map(Evidence::of_stretch).collect());
        let mut tokens = &verdict_logits[..];
        let words = self.tokens.words.chunk_by(|a, b| a == b).filter(|_| count > 1);
        let by_word = words.filter_map(|word| tokens.split_off(..word.len())).map(Evidence::of_stretch).collect();
        let roles = sums.into_iter().map(|(sum, count)| sum.map(|sum| sigmoid(sum / count))).collect();
        Scores { roles, evidence, by_word, language: language(self.words, &self.reader.vocabulary) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ORDINARY: Evidence = Evidence { oppositional: -2.0, conspiracy: -4.0, ngrams: -1.0 };

    #[test]
    fn many_ordinary_stretches_say_what_one_says() {
        let joined = Evidence::of_message(vec![ORDINARY; 100]).unwrap();
        assert!((joined.oppositional + 2.0).abs() < 1e-4 && (joined.conspiracy + 4.0).abs() < 1e-3, "{joined:?}");
    }

    #[test]
    fn one_conspiracy_stretch_carries_a_long_message() {
        let mut stretches = vec![ORDINARY; 100];
        stretches[11] = Evidence { oppositional: 6.0, conspiracy: 4.0, ngrams: 1.0 };
        let joined = Evidence::of_message(stretches).unwrap();
        assert!(joined.oppositional > 1.0 && joined.conspiracy > 2.5, "{joined:?}");
    }
}
