//! Tells English from Spanish, and both from a message that is clearly in neither.

use whatlang::{Detector, Lang};

use super::Word;
use crate::Language;

/// Detection gains nothing from more words than these, taken from all through the message.
const SAMPLE_WORDS: usize = 300;
/// Fewer Latin letters than these cannot show clearly that a message is foreign.
const FEWEST_LETTERS: usize = 30;

pub fn language(words: &[Word]) -> Language {
    let prose = prose(words);
    let step = prose.len().div_ceil(SAMPLE_WORDS).max(1);
    let sample = prose.into_iter().step_by(step).collect::<Vec<_>>().join(" ");
    let among = |languages: &[Lang]| Detector::with_allowlist(languages.to_vec()).detect(&sample);
    match whatlang::detect_script(&sample) {
        None | Some(whatlang::Script::Latin) => {}
        Some(_) => return Language::Other,
    }
    let clearly_beats_both = |foreign: Lang| {
        [Lang::Eng, Lang::Spa].iter().all(|&own| {
            among(&[foreign, own]).is_some_and(|winner| winner.lang() != own && winner.confidence() >= 1.0)
        })
    };
    match whatlang::detect_lang(&sample) {
        Some(Lang::Eng) | None => Language::English,
        Some(Lang::Spa) => Language::Spanish,
        Some(foreign) if sample.len() >= FEWEST_LETTERS && clearly_beats_both(foreign) => Language::Other,
        Some(_) if among(&[Lang::Eng, Lang::Spa]).is_some_and(|own| own.lang() == Lang::Spa) => Language::Spanish,
        Some(_) => Language::English,
    }
}

/// The words that are not part of a link, a handle or a hashtag, which are in no language.
fn prose(words: &[Word]) -> Vec<&str> {
    let is_glue = |word: Option<&Word>| word.is_some_and(|word| matches!(&*word.text, "/" | "_" | "@" | "#" | "=" | "-"));
    (0..words.len())
        .filter(|&index| {
            words[index].is_letters()
                && !matches!(&*words[index].text, "http" | "https")
                && !is_glue(words[..index].last())
                && !is_glue(words.get(index + 1))
        })
        .map(|index| words[index].text.as_str())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::words;

    #[test]
    fn only_clearly_foreign_messages_are_refused() {
        for (text, expected) in [
            ("The council closed the library without asking anyone who uses it.", Language::English),
            ("El ayuntamiento cerró la biblioteca sin preguntar a los vecinos.", Language::Spanish),
            ("Le gouvernement nous cache la vérité depuis des années et les journaux se taisent.", Language::Other),
            ("Die Regierung verschweigt uns seit Jahren die Wahrheit und die Zeitungen schweigen.", Language::Other),
            ("Правительство скрывает правду https://example.org/some/long/link/in/latin", Language::Other),
            ("政府隐瞒了真相", Language::Other),
        ] {
            assert_eq!(language(&words(text)), expected, "{text}");
        }
        for text in ["ok", "jajaja vale", "5G = control", "12345", "bro no manches, they are hiding la verdad otra vez"] {
            assert_ne!(language(&words(text)), Language::Other, "{text}");
        }
    }
}
