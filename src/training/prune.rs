//! Cuts a multilingual vocabulary down to the pieces that English and Spanish need.

use super::pretrained::Pretrained;
use crate::model::{Embeddings, Matrix};
use crate::text::{Vocabulary, WORD_START, Word};

/// Only a SentencePiece vocabulary is cut. Any other is kept whole.
pub fn prune<'a>(
    pretrained: &Pretrained,
    texts: impl Iterator<Item = &'a [Word]>,
    size: usize,
    bits: u8,
) -> (Vocabulary, Embeddings) {
    let (vocabulary, kept) = match pretrained.vocabulary.source() {
        (_, Some(json)) => (Vocabulary::of_tokenizer(json.into()), (0..pretrained.vocabulary.size()).collect()),
        (pieces, None) => {
            let kept = choose(&pretrained.vocabulary, pieces, texts, size);
            // The model file stores scores as 32-bit floats, and training must tokenise as inference will.
            let pieces = kept.iter().map(|&id| (pieces[id].0.clone(), f64::from(pieces[id].1 as f32)));
            (Vocabulary::of_pieces(pieces.collect()), kept)
        }
    };
    let width = pretrained.shape.width;
    let rows: Vec<f32> =
        kept.iter().flat_map(|id| &pretrained.token_embeddings[id * width..][..width]).copied().collect();
    let embeddings = Embeddings {
        tokens: Matrix::quantise(&rows, width, bits),
        positions: Matrix::quantise(&pretrained.position_embeddings, width, 8),
        norm: pretrained.embedding_norm.clone(),
    };
    (vocabulary.expect("the special pieces are kept"), embeddings)
}

/// Keeps every Latin letter, digit and sign, so that any word still tokenises, then the pieces that `texts` use most,
/// then the likeliest other Latin pieces, up to `size`.
fn choose<'a>(
    vocabulary: &Vocabulary,
    pieces: &[(String, f64)],
    texts: impl Iterator<Item = &'a [Word]>,
    size: usize,
) -> Vec<usize> {
    let mut texts_with = vec![0usize; pieces.len()];
    for words in texts {
        let mut ids = vocabulary.tokenise(words).ids;
        ids.sort_unstable();
        ids.dedup();
        ids.into_iter().for_each(|id| texts_with[id as usize] += 1);
    }
    let is_latin = |id: usize| pieces[id].0.chars().all(|c| c <= 'ÿ' || c == WORD_START || c == '€');
    let is_essential = |id: usize| id < Vocabulary::SPECIAL.len() || is_latin(id) && pieces[id].0.chars().count() == 1;
    let (mut kept, mut optional): (Vec<_>, Vec<_>) =
        (0..pieces.len()).filter(|&id| is_latin(id)).partition(|&id| is_essential(id));
    optional.sort_by(|&a, &b| texts_with[b].cmp(&texts_with[a]).then(pieces[b].1.total_cmp(&pieces[a].1)));
    kept.extend(optional.into_iter().take(size.saturating_sub(kept.len())));
    kept.sort_unstable();
    kept
}
