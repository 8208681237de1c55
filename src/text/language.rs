//! Tells English from Spanish, and both from a message that is clearly in neither.

use whatlang::{Detector, Lang};

use super::{Vocabulary, Word};
use crate::Language;

/// Detection gains nothing from more words than these, taken from all through the message.
const SAMPLE_WORDS: usize = 300;
/// Fewer Latin letters than these cannot show clearly that a message is foreign.
const FEWEST_LETTERS: usize = 30;
/// The detector takes some English, and some mixes of English and Spanish, for French. So the vocabulary must find a
/// message foreign too, by breaking it into fewer letters a token than these: one for short messages, one for the rest.
const FAMILIAR_LETTERS_A_TOKEN: [f32; 2] = [3.0, 3.5];
const SHORT_LETTERS: usize = 64;

pub fn language(words: &[Word], vocabulary: &Vocabulary) -> Language {
    let prose = prose(words);
    let step = prose.len().div_ceil(SAMPLE_WORDS).max(1);
    let prose: Vec<Word> = prose.into_iter().step_by(step).cloned().collect();
    let sample = prose.iter().map(|word| &*word.text).collect::<Vec<_>>().join(" ");
    let letters = sample.chars().count() + 1 - prose.len();
    let may_be_foreign = || {
        let familiar = FAMILIAR_LETTERS_A_TOKEN[usize::from(letters >= SHORT_LETTERS)];
        letters >= FEWEST_LETTERS && (letters as f32) < familiar * vocabulary.tokenise(&prose).ids.len() as f32
    };
    let among = |languages: &[Lang]| Detector::with_allowlist(languages.to_vec()).detect(&sample);
    match whatlang::detect_script(&sample) {
        None | Some(whatlang::Script::Latin) => {}
        Some(_) => return Language::Other,
    }
    let clearly_beats_both = |foreign: Lang| {
        [Lang::Eng, Lang::Spa]
            .iter()
            .all(|&own| among(&[foreign, own]).is_some_and(|winner| winner.lang() != own && winner.confidence() >= 1.0))
    };
    match whatlang::detect_lang(&sample) {
        Some(Lang::Eng) | None => Language::English,
        Some(Lang::Spa) => Language::Spanish,
        Some(foreign) if may_be_foreign() && clearly_beats_both(foreign) => Language::Other,
        Some(_) if among(&[Lang::Eng, Lang::Spa]).is_some_and(|own| own.lang() == Lang::Spa) => Language::Spanish,
        Some(_) => Language::English,
    }
}

/// The words that are not part of a link, a handle or a hashtag, which are in no language.
fn prose(words: &[Word]) -> Vec<&Word> {
    let is_glue =
        |word: Option<&Word>| word.is_some_and(|word| matches!(&*word.text, "/" | "_" | "@" | "#" | "=" | "-"));
    (0..words.len())
        .filter(|&index| {
            words[index].is_letters()
                && !matches!(&*words[index].text, "http" | "https")
                && !is_glue(words[..index].last())
                && !is_glue(words.get(index + 1))
        })
        .map(|index| &words[index])
        .collect()
}
