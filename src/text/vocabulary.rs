//! Turns words into token ids.

use tokenizers::Model;
use tokenizers::models::unigram::Unigram;

use super::Word;

/// SentencePiece's mark for a piece that opens a word.
pub const WORD_START: char = '▁';

/// A word longer than this is tokenised in parts, which keeps the time linear.
const LONGEST_WORD: usize = 256;

pub struct Vocabulary {
    pieces: Pieces,
    /// The ids that open and close a window.
    enclosing: [u32; 2],
}

enum Pieces {
    /// SentencePiece, which can be pruned and is all that the page needs.
    Unigram(Box<Unigram>),
    /// Any other Hugging Face tokeniser, kept whole, with its JSON.
    #[cfg(not(target_arch = "wasm32"))]
    Whole(Box<tokenizers::Tokenizer>, String),
}

/// The tokens of a message.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tokens {
    pub ids: Vec<u32>,
    /// For each token, the index of its word.
    pub words: Vec<usize>,
}

impl Vocabulary {
    /// The pieces that a SentencePiece vocabulary starts with.
    pub const SPECIAL: [&str; 4] = ["<s>", "<pad>", "</s>", "<unk>"];
    pub const UNKNOWN: u32 = 3;

    /// Takes pieces with their log probabilities. `None` if they do not start with [`Self::SPECIAL`].
    pub fn of_pieces(pieces: Vec<(String, f64)>) -> Option<Self> {
        if !pieces.iter().map(|(piece, _)| piece).take(Self::SPECIAL.len()).eq(Self::SPECIAL) {
            return None;
        }
        let unigram = Unigram::from(pieces, Some(Self::UNKNOWN as usize), false).ok()?;
        Some(Self { pieces: Pieces::Unigram(Box::new(unigram)), enclosing: [0, 2] })
    }

    /// Takes a `tokenizer.json`. The browser builds leave this out, to stay small.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn of_tokenizer(json: String) -> Option<Self> {
        let mut tokenizer: tokenizers::Tokenizer = json.parse().ok()?;
        tokenizer.with_padding(None).with_truncation(None).ok()?;
        let enclosing: [u32; 2] = tokenizer.encode_fast("", true).ok()?.get_ids().try_into().ok()?;
        let size = tokenizer.get_vocab_size(true) as u32;
        let is_dense = tokenizer.get_vocab(true).into_values().chain(enclosing).all(|id| id < size);
        is_dense.then(|| Self { pieces: Pieces::Whole(Box::new(tokenizer), json), enclosing })
    }

    #[cfg(target_arch = "wasm32")]
    pub fn of_tokenizer(_json: String) -> Option<Self> {
        None
    }

    /// What it was made from: pieces, or else a `tokenizer.json`.
    pub fn source(&self) -> (Vec<&(String, f64)>, Option<&str>) {
        match &self.pieces {
            Pieces::Unigram(unigram) => (unigram.iter().collect(), None),
            #[cfg(not(target_arch = "wasm32"))]
            Pieces::Whole(_, json) => (Vec::new(), Some(json)),
        }
    }

    pub fn size(&self) -> usize {
        match &self.pieces {
            Pieces::Unigram(unigram) => unigram.get_vocab_size(),
            #[cfg(not(target_arch = "wasm32"))]
            Pieces::Whole(tokenizer, _) => tokenizer.get_vocab_size(true),
        }
    }

    /// Spacing is not consulted: a word is read as if after a space, and a sign as if after none.
    pub fn tokenise(&self, words: &[Word]) -> Tokens {
        let mut tokens = Tokens::default();
        for (index, word) in words.iter().enumerate() {
            let (mut rest, mut after_space, before) = (word.text.as_str(), !word.is_sign(), tokens.ids.len());
            while !rest.is_empty() {
                let part;
                (part, rest) = rest.split_at(rest.floor_char_boundary(LONGEST_WORD));
                tokens.ids.extend(self.ids(part, std::mem::take(&mut after_space)).unwrap_or_default());
            }
            if tokens.ids.len() == before {
                tokens.ids.push(Self::UNKNOWN.min(self.size() as u32 - 1));
            }
            tokens.words.resize(tokens.ids.len(), index);
        }
        tokens
    }

    fn ids(&self, text: &str, after_space: bool) -> tokenizers::Result<Vec<u32>> {
        let after = |mark: char| String::from_iter(after_space.then_some(mark)) + text;
        Ok(match &self.pieces {
            Pieces::Unigram(unigram) => unigram.tokenize(&after(WORD_START))?.iter().map(|piece| piece.id).collect(),
            #[cfg(not(target_arch = "wasm32"))]
            Pieces::Whole(tokenizer, _) => tokenizer.encode_fast(after(' '), false)?.get_ids().into(),
        })
    }

    /// What the encoder reads: the ids between an opening and a closing token.
    pub fn enclose(&self, ids: &[u32]) -> Vec<u32> {
        [&self.enclosing[..1], ids, &self.enclosing[1..]].concat()
    }
}
