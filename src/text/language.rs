//! Tells English from Spanish, and both from a message that is clearly in neither.

use whatlang::{Detector, Lang};

use super::{Vocabulary, Word};
use crate::Language;

/// Detection gains nothing from more words than these, taken from all through the message.
const SAMPLE_WORDS: usize = 300;
/// Fewer Latin letters than these cannot show clearly that a message is foreign.
const FEWEST_LETTERS: usize = 30;
/// Below this many letters the detector takes some English for French, so the vocabulary must find them foreign too.
const RELIABLE_LETTERS: usize = 64;
/// The English and Spanish vocabulary breaks other languages into pieces shorter than this.
const FAMILIAR_LETTERS_A_TOKEN: usize = 3;

pub fn language(words: &[Word], vocabulary: &Vocabulary) -> Language {
    let prose = prose(words);
    let step = prose.len().div_ceil(SAMPLE_WORDS).max(1);
    let prose: Vec<Word> = prose.into_iter().step_by(step).cloned().collect();
    let sample = prose.iter().map(|word| &*word.text).collect::<Vec<_>>().join(" ");
    let letters = sample.chars().count() + 1 - prose.len();
    let may_be_foreign = || match letters {
        ..FEWEST_LETTERS => false,
        FEWEST_LETTERS..RELIABLE_LETTERS => letters < FAMILIAR_LETTERS_A_TOKEN * vocabulary.tokenise(&prose).ids.len(),
        _ => true,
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
