//! Social-media preprocessing: lower case, with one tag in place of each link, mention and hashtag.
//!
//! It works on words and not on spacing, so the corpus's `https :// t . me / x` is a link too.

use crate::text::Word;

pub fn tag(mut words: Vec<Word>) -> Vec<Word> {
    words.iter_mut().for_each(|word| word.text = word.text.to_lowercase());
    // The parts of `5G` or `don't` share a place, and stay or go together.
    let wholes: Vec<&[Word]> = words.chunk_by(|a, b| a.place == b.place).collect();
    let spelled: Vec<&str> = wholes.iter().map(|parts| &*parts[0].text).collect();
    let (mut tagged, mut index) = (Vec::new(), 0);
    while index < wholes.len() {
        match tag_at(&spelled[index..]) {
            Some((tag, length)) => {
                let place = wholes[index][0].place.start..wholes[index + length - 1][0].place.end;
                tagged.push(Word { text: tag.into(), place });
                index += length;
            }
            None => {
                tagged.extend_from_slice(wholes[index]);
                index += 1;
            }
        }
    }
    tagged
}

/// The tag for what `words` start with, and how many of them it replaces.
fn tag_at(words: &[&str]) -> Option<(&'static str, usize)> {
    let is_name = |word: &str| word.starts_with(char::is_alphanumeric);
    let (tag, opening, joiners) = match words {
        ["http" | "https", ":", "/", "/", name, ..] if is_name(name) => ("url", 5, "./-_?=&%#"),
        ["www", ".", name, ..] if is_name(name) => ("url", 3, "./-_?=&%#"),
        ["@", name, ..] if is_name(name) => ("user", 2, "_"),
        ["#", name, ..] if is_name(name) => ("hashtag", 2, "_"),
        _ => return None,
    };
    let mut in_path = false;
    let continues = |&&[sign, name]: &&[&str; 2]| {
        in_path |= sign == "/";
        // After the host, a full stop more often ends the sentence.
        let ends_sentence = in_path && sign == "." && !matches!(name, "html" | "htm" | "php" | "pdf");
        sign.len() == 1 && joiners.contains(sign) && is_name(name) && !ends_sentence
    };
    Some((tag, opening + 2 * words[opening..].as_chunks().0.iter().take_while(continues).count()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::words;

    #[test]
    fn links_mentions_and_hashtags_become_tags_however_spaced() {
        for (text, expected) in [
            ("See https://t.me/Ab_3x?s=1. They DON'T", "see url . they don ' t"),
            ("See https :// t . me / Ab_3x . They", "see url . they"),
            ("www.example.com/a-b.html, @Some_One2 #NoMore", "url , user hashtag"),
            ("at # ! https: @", "at # ! https : @"),
        ] {
            assert_eq!(Vec::from_iter(tag(words(text)).into_iter().map(|word| word.text)).join(" "), expected);
        }
    }

    #[test]
    fn a_tag_has_the_place_of_all_that_it_replaces() {
        assert_eq!(Vec::from_iter(tag(words("🔥 @a_b lies")).into_iter().map(|word| word.place)), [2..6, 7..11]);
    }
}
