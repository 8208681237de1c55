//! Turns words into token ids.

use tokenizers::models::unigram::Unigram;
use tokenizers::pipeline::{Model, PostProcessor, PreTokenizer};
use tokenizers::vocab::AddedVocabulary;
use tokenizers::{EncodeOptions, Tokenizer};

use super::Word;

/// SentencePiece's mark for a piece that opens a word.
pub const WORD_START: char = '▁';

/// A word longer than this is tokenised in parts, which keeps the time linear.
const LONGEST_WORD: usize = 256;

pub struct Vocabulary {
    tokenizer: Tokenizer,
    /// The JSON of a Hugging Face tokeniser that is kept whole. SentencePiece, which can be pruned, has none.
    json: Option<String>,
    /// The ids that open and close a window.
    enclosing: [u32; 2],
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
        let tokenizer = Tokenizer::from_parts(
            AddedVocabulary::new(),
            Vec::new(),
            None,
            PreTokenizer::None,
            Model::Unigram(Unigram::from(pieces, Some(Self::UNKNOWN), false).ok()?),
            PostProcessor::default(),
            None,
            Default::default(),
            None,
            None,
        );
        Some(Self { tokenizer, json: None, enclosing: [0, 2] })
    }

    /// Takes a `tokenizer.json`. The browser builds leave this out, to stay small.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn of_tokenizer(json: String) -> Option<Self> {
        let tokenizer = tokenizers::from_str(&json).ok()?;
        let mut enclosing = Vec::new();
        tokenizer.encode_into("", &bare().with_add_special_tokens(true), &mut enclosing).ok()?;
        let enclosing = <[_; 2]>::try_from(enclosing).ok()?.map(u32::from);
        let size = tokenizer.get_vocab_size(true) as u32;
        let is_dense = tokenizer.get_vocab(true).map(|(_, id)| id).chain(enclosing).all(|id| id < size);
        is_dense.then_some(Self { tokenizer, json: Some(json), enclosing })
    }

    #[cfg(target_arch = "wasm32")]
    pub fn of_tokenizer(_json: String) -> Option<Self> {
        None
    }

    /// What it was made from: pieces, or else a `tokenizer.json`.
    pub fn source(&self) -> (&[(String, f64)], Option<&str>) {
        match (self.tokenizer.get_model(), self.json.as_deref()) {
            (Model::Unigram(unigram), None) => (unigram.vocab(), None),
            (_, json) => (&[], json),
        }
    }

    pub fn size(&self) -> usize {
        self.tokenizer.get_vocab_size(true)
    }

    /// Spacing is not consulted: a word is read as if after a space, and a sign as if after none.
    pub fn tokenise(&self, words: &[Word]) -> Tokens {
        let (space, options) = (if self.json.is_some() { ' ' } else { WORD_START }, bare());
        let (mut tokens, mut text, mut found) = (Tokens::default(), String::new(), Vec::new());
        for (index, word) in words.iter().enumerate() {
            let (mut rest, before) = (word.text.as_str(), tokens.ids.len());
            text.extend((!word.is_sign()).then_some(space));
            while !rest.is_empty() {
                let part;
                (part, rest) = rest.split_at(rest.floor_char_boundary(LONGEST_WORD));
                text.push_str(part);
                // A part that cannot be encoded adds nothing.
                let _ = self.tokenizer.encode_into(&text, &options, &mut found);
                tokens.ids.extend(found.drain(..).map(u32::from));
                text.clear();
            }
            if tokens.ids.len() == before {
                tokens.ids.push(Self::UNKNOWN.min(self.size() as u32 - 1));
            }
            tokens.words.resize(tokens.ids.len(), index);
        }
        tokens
    }

    /// What the encoder reads: the ids between an opening and a closing token.
    pub fn enclose(&self, ids: &[u32]) -> Vec<u32> {
        [&self.enclosing[..1], ids, &self.enclosing[1..]].concat()
    }
}

/// Overrides whatever a `tokenizer.json` would add or cut.
fn bare() -> EncodeOptions {
    EncodeOptions::no_specials().without_padding().without_truncation()
}
