//! Splits a message into normalised words, the same however the message was spaced or encoded.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{decompose_compatible, is_combining_mark};
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeEmoji, UnicodeGeneralCategory};

/// A run of letters, a run of digits, or one sign.
#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    pub text: String,
    /// The code points of the original text that light up with this word. The parts of `don't` or `5G` share one.
    pub place: Range<usize>,
}

impl Word {
    pub fn is_sign(&self) -> bool {
        !self.text.starts_with(char::is_alphanumeric)
    }

    pub fn is_letters(&self) -> bool {
        self.text.starts_with(char::is_alphabetic)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Letter,
    Digit,
    Sign,
    /// Accents and invisible characters, which belong to whatever they follow.
    Attached,
    /// Spaces, line breaks and pictures: the training corpus has lost them, so the model never sees them.
    Gap,
}

pub fn words(text: &str) -> Vec<Word> {
    let mut words = rejoin_contractions(split(text));
    for word in &mut words {
        // Shouting falls into many rare tokens and says more about the source than the story. Short acronyms stay.
        if word.text.chars().all(char::is_uppercase) && word.text.chars().count() > 3 {
            word.text = word.text.to_lowercase();
        }
    }
    share_places(&mut words);
    words
}

/// Ranges of `words` that end at a full stop, question mark or exclamation mark before a capital.
pub fn sentences(words: &[Word]) -> Vec<Range<usize>> {
    let opens_sentence = |index: usize| {
        matches!(words[index - 1].text.as_str(), "." | "?" | "!")
            && words[index].text.starts_with(|first: char| first.is_uppercase() || matches!(first, '¿' | '¡'))
    };
    let mut start = 0;
    (1..=words.len())
        .filter(|&end| end == words.len() || opens_sentence(end))
        .map(|end| std::mem::replace(&mut start, end)..end)
        .collect()
}

fn split(text: &str) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let mut open = Kind::Gap;
    for (offset, original) in text.chars().enumerate() {
        fold(original, |character| match (kind(character), words.last_mut()) {
            (Kind::Gap, _) => open = Kind::Gap,
            (Kind::Attached, Some(word)) if open != Kind::Gap => {
                if is_combining_mark(character) {
                    word.place.end = offset + 1;
                    word.text.extend((open == Kind::Letter).then_some(character));
                }
            }
            (Kind::Attached, _) => {}
            (kind, Some(word)) if kind == open && kind != Kind::Sign => {
                word.text.push(character);
                word.place.end = offset + 1;
            }
            (kind, _) => {
                words.push(Word { text: character.into(), place: offset..offset + 1 });
                open = kind;
            }
        });
    }
    for word in words.iter_mut().filter(|word| !word.text.is_ascii()) {
        // A mark that composes with nothing is decoration, such as a strike-through.
        word.text = word.text.nfc().filter(|&character| !is_combining_mark(character)).collect();
    }
    words
}

/// Emits the plain spelling of a character.
fn fold(character: char, mut emit: impl FnMut(char)) {
    match character {
        '‘' | '’' | '‚' | '‛' | 'ʼ' | '´' | '`' | '′' | '‹' | '›' => emit('\''),
        '“' | '”' | '„' | '‟' | '«' | '»' | '″' => emit('"'),
        '‐'..='―' | '−' => emit('-'),
        _ if character.is_ascii() => emit(character),
        _ if character == '•' || character.is_emoji_char() || kind(character) == Kind::Gap => emit(' '),
        _ => decompose_compatible(character, emit),
    }
}

fn kind(character: char) -> Kind {
    use {GeneralCategory as Category, GeneralCategoryGroup as Group};
    match character {
        'a'..='z' | 'A'..='Z' => Kind::Letter,
        ' ' => Kind::Gap,
        _ => match (character.general_category_group(), character.general_category()) {
            (Group::Letter, _) => Kind::Letter,
            (Group::Number, _) => Kind::Digit,
            (Group::Punctuation, _) | (_, Category::MathSymbol | Category::CurrencySymbol) => Kind::Sign,
            (Group::Mark, _) | (_, Category::Format) => Kind::Attached,
            _ => Kind::Gap,
        },
    }
}

/// Undoes the splits that the corpus's tokeniser made inside English words: `do n't`, `gon na`, `i m`.
fn rejoin_contractions(words: Vec<Word>) -> Vec<Word> {
    const PRONOUNS: &[&str] = &["i", "you", "he", "she", "it", "we", "they", "that", "there", "what", "who"];
    let is_one_of = |word: &Word, options: &[&str]| options.iter().any(|option| word.text.eq_ignore_ascii_case(option));
    let mut joined: Vec<Word> = Vec::with_capacity(words.len());
    let mut rest = words.into_iter();
    while let Some(word) = rest.next() {
        let before_t = matches!(rest.as_slice(), [mark, t, ..] if mark.text == "'" && is_one_of(t, &["t"]));
        let continues = |host: &Word| {
            (host.is_letters() && (is_one_of(&word, &["nt"]) || before_t && is_one_of(&word, &["n"])))
                || (is_one_of(&word, &["m", "re", "ve", "s", "ll", "d"]) && is_one_of(host, PRONOUNS))
                || [("can", "not"), ("gon", "na"), ("got", "ta")]
                    .iter()
                    .any(|(first, second)| is_one_of(host, &[first]) && is_one_of(&word, &[second]))
        };
        match joined.last_mut() {
            Some(host) if continues(host) => {
                host.text.push_str(&word.text);
                host.place.end = word.place.end;
            }
            _ => joined.push(word),
        }
    }
    joined
}

/// Widens places to what a reader takes for one word, so that no span starts or ends inside it.
fn share_places(words: &mut [Word]) {
    let touches_next = |words: &[Word], index: usize| words[index].place.end >= words[index + 1].place.start;
    let is_inside_word: Vec<bool> = (0..words.len())
        .map(|index| {
            !words[index].is_sign()
                || (words[index].text == "'"
                    && (1..words.len() - 1).contains(&index)
                    && [index - 1, index + 1].iter().all(|&side| !words[side].is_sign())
                    && touches_next(words, index - 1)
                    && touches_next(words, index))
        })
        .collect();
    let mut first = 0;
    for last in 0..words.len() {
        let runs_on = last + 1 < words.len()
            && (words[last].place.end > words[last + 1].place.start
                || is_inside_word[last] && is_inside_word[last + 1] && touches_next(words, last));
        if !runs_on {
            let place = words[first].place.start..words[last].place.end;
            words[first..=last].iter_mut().for_each(|word| word.place = place.clone());
            first = last + 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::check;

    fn spelled(text: &str) -> String {
        words(text).into_iter().map(|word| word.text).collect::<Vec<_>>().join(" ")
    }

    fn places(text: &str) -> Vec<String> {
        let mut places: Vec<_> = words(text).into_iter().map(|word| word.place).collect();
        places.dedup();
        places.into_iter().map(|place| text.chars().take(place.end).skip(place.start).collect()).collect()
    }

    #[test]
    fn corpus_and_typed_spellings_give_the_same_words() {
        for (corpus, typed, expected) in [
            ("do n't", "don't", "don ' t"),
            ("I ca n’t , we 've", "I can't, we’ve", "I can ' t , we ' ve"),
            ("DO N'T", "DON'T", "DON ' T"),
            ("COVID - 19", "COVID–19", "covid - 19"),
            ("https :// t . me / x", "https://t.me/x", "https : / / t . me / x"),
            ("can not , gon na , i m , do nt", "cannot, gonna, im, dont", "cannot , gonna , im , dont"),
            ("5 G", "5G", "5 G"),
            ("one two", "one\r\n\n🔥👨‍👩‍👧 two ❤️", "one two"),
            ("\" sí \" ...", "«si\u{301}»…", "\" sí \" . . ."),
            ("bold vacuna", "𝐛𝐨𝐥𝐝 va\u{ad}cu\u{200b}n\u{336}a", "bold vacuna"),
        ] {
            assert_eq!((spelled(corpus).as_str(), spelled(typed).as_str()), (expected, expected));
        }
    }

    #[test]
    fn places_are_whole_words_of_the_original() {
        assert_eq!(
            places("🔥 They\ndon’t 'like' 5G, cafe\u{301}…"),
            ["They", "don’t", "'", "like", "'", "5G", ",", "cafe\u{301}", "…"]
        );
    }

    #[test]
    fn sentences_do_not_break_inside_links() {
        assert_eq!(sentences(&words("See t.me now. ¿Qué? Yes")), [0..6, 6..9, 9..10]);
    }

    #[test]
    fn places_are_ordered_and_inside_any_text() {
        check(r"(\PC|[ a'n\u{301}\u{200d}\n…½]){0,40}", |text| {
            let words = words(&text);
            for word in &words {
                prop_assert!(!word.text.is_empty() && !word.place.is_empty() && word.place.end <= text.chars().count());
            }
            for pair in words.windows(2) {
                prop_assert!(pair[0].place == pair[1].place || pair[0].place.end <= pair[1].place.start);
            }
            Ok(())
        });
    }

    #[test]
    fn spacing_around_signs_and_composition_change_nothing() {
        check("[a-zA-Záñü0-9 .,'/:¿?-]{0,40}", |text| {
            let spaced: String =
                text.chars().map(|c| if c.is_alphanumeric() { c.to_string() } else { format!(" {c}\n") }).collect();
            prop_assert_eq!(spelled(&spaced.nfd().collect::<String>()), spelled(&text));
            Ok(())
        });
    }
}
