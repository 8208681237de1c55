//! Turns words into the token ids of a SentencePiece vocabulary.

use tokenizers::Model;
use tokenizers::models::unigram::Unigram;

use super::Word;

/// SentencePiece's mark for a piece that opens a word.
pub const WORD_START: char = '▁';

/// A word longer than this is tokenised in parts, which keeps the time linear.
const LONGEST_WORD: usize = 256;

pub struct Vocabulary {
    unigram: Unigram,
}

/// The tokens of a message.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tokens {
    pub ids: Vec<u32>,
    /// For each token, the index of its word.
    pub words: Vec<usize>,
}

impl Vocabulary {
    /// The pieces that every vocabulary starts with.
    pub const SPECIAL: [&str; 4] = ["<s>", "<pad>", "</s>", "<unk>"];
    const OPEN: u32 = 0;
    const CLOSE: u32 = 2;
    pub const UNKNOWN: u32 = 3;

    /// Takes pieces with their log probabilities. `None` if they do not start with [`Self::SPECIAL`].
    pub fn new(pieces: Vec<(String, f64)>) -> Option<Self> {
        if !pieces.iter().map(|(piece, _)| piece).take(Self::SPECIAL.len()).eq(Self::SPECIAL) {
            return None;
        }
        Unigram::from(pieces, Some(Self::UNKNOWN as usize), false).ok().map(|unigram| Self { unigram })
    }

    pub fn pieces(&self) -> impl Iterator<Item = &(String, f64)> {
        self.unigram.iter()
    }

    pub fn size(&self) -> usize {
        self.unigram.get_vocab_size()
    }

    /// Spacing is not consulted: a word is read as if after a space, and a sign as if after none.
    pub fn tokenise(&self, words: &[Word]) -> Tokens {
        let mut tokens = Tokens::default();
        for (index, word) in words.iter().enumerate() {
            let spelled = if word.is_sign() { word.text.clone() } else { format!("{WORD_START}{}", word.text) };
            let mut rest = spelled.as_str();
            while !rest.is_empty() {
                let part;
                (part, rest) = rest.split_at(rest.floor_char_boundary(LONGEST_WORD));
                match self.unigram.tokenize(part) {
                    Ok(pieces) => tokens.ids.extend(pieces.iter().map(|piece| piece.id)),
                    Err(_) => tokens.ids.push(Self::UNKNOWN),
                }
            }
            tokens.words.resize(tokens.ids.len(), index);
        }
        tokens
    }

    /// What the encoder reads: the ids between an opening and a closing token.
    pub fn enclose(ids: &[u32]) -> Vec<u32> {
        [&[Self::OPEN], ids, &[Self::CLOSE]].concat()
    }
}
