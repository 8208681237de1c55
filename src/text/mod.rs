//! The one text pipeline of training and inference: a message becomes words, tokens, then windows.
//!
//! Every word keeps its place in the pasted text, so no normalisation can shift a highlight.

mod language;
mod vocabulary;
mod windows;
mod words;

pub use language::language;
pub use vocabulary::{Tokens, Vocabulary, WORD_START};
pub use windows::{Window, windows};
pub use words::{Word, sentences, words};

/// The longest message that is analysed, in code points.
pub const MAX_CHARACTERS: usize = 100_000;
