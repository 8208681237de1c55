//! A linear model on hashed word and character n-grams, which helps to tell conspiracy from criticism.

use super::Matrix;
use crate::text::Word;

/// Two rows with a column for each hash bucket: its importance, then its weight.
#[derive(Clone, Debug, PartialEq)]
pub struct Ngrams(pub Matrix);

/// How often each bucket occurs, as `(bucket, 1 + ln count)`, in order of bucket.
pub type Counts = Vec<(u32, f32)>;

impl Ngrams {
    /// The logit of conspiracy against criticism.
    pub fn logit(&self, words: &[Word]) -> f32 {
        let features = Self::features(Self::count(words, self.0.columns()), |bucket| self.0.get(0, bucket));
        features.iter().map(|&(bucket, value)| value * self.0.get(1, bucket as usize)).sum()
    }

    /// Counts words, pairs of words, and runs of three to five bytes within a word.
    pub fn count(words: &[Word], buckets: usize) -> Counts {
        let mut hashes = Vec::new();
        let mut previous = 0;
        for word in words {
            let padded = format!(" {} ", word.text.to_lowercase()).into_bytes();
            let whole = hash(1, &padded);
            hashes.extend([whole, hash(previous, &padded)]);
            previous = whole;
            if word.is_letters() {
                hashes.extend((3..=5).flat_map(|length| padded.windows(length)).map(|run| hash(2, run)));
            }
        }
        let mut hits: Vec<u32> =
            hashes.into_iter().map(|hash| ((u64::from(hash) * buckets as u64) >> 32) as u32).collect();
        hits.sort_unstable();
        hits.chunk_by(u32::eq).map(|run| (run[0], 1.0 + (run.len() as f32).ln())).collect()
    }

    /// Weighs counts by importance and scales them to unit length.
    pub fn features(mut counts: Counts, importance: impl Fn(usize) -> f32) -> Counts {
        counts.iter_mut().for_each(|(bucket, value)| *value *= importance(*bucket as usize));
        let length = counts.iter().map(|(_, value)| value * value).sum::<f32>().sqrt().max(1e-9);
        counts.iter_mut().for_each(|(_, value)| *value /= length);
        counts
    }
}

/// FNV-1a with a final mix. Saved models depend on it, so it cannot be a hasher that may change.
fn hash(seed: u32, bytes: &[u8]) -> u32 {
    let hash = bytes.iter().fold(seed ^ 0x811c_9dc5, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    (hash ^ hash >> 15).wrapping_mul(0x2c1b_3c6d)
}
