//! New texts for teachers to label, cut from real ones and joined in pairs. Many fall between the classes, where a
//! student has the most to learn.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::text::{Word, sentences};

const MOST_WORDS_A_CUTTING: usize = 80;

/// A cutting from one of `texts`, or half the time from two. None of them may be empty.
pub fn collage(texts: &[&[Word]], random: &mut ChaCha8Rng) -> Vec<Word> {
    let chosen = Vec::from_iter((0..random.random_range(1..=2)).filter_map(|_| texts.choose(random)));
    chosen.into_iter().flat_map(|words| cutting(words, random)).cloned().collect()
}

/// One to four sentences in a row.
fn cutting<'a>(words: &'a [Word], random: &mut ChaCha8Rng) -> &'a [Word] {
    let sentences = sentences(words);
    let count = random.random_range(1..=4).min(sentences.len());
    let first = random.random_range(0..=sentences.len() - count);
    let words = &words[sentences[first].start..sentences[first + count - 1].end];
    &words[..words.len().min(MOST_WORDS_A_CUTTING)]
}
