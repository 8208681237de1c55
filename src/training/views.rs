//! The varied views of a text that training sees, so that it learns from meaning and not from form or source.

use std::collections::HashMap;
use std::ops::Range;

use rand::RngExt;
use rand::distr::{Alphanumeric, SampleString};
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::dataset::{RoleTargets, Text};
use super::design::Tasks;
use super::recipe::Recipe;
use crate::text::{self, Word};
use crate::{Language, Role, Verdict};

const NO_ROLE: RoleTargets = [0.0; Role::COUNT];
const LINK_HOSTS: [&str; 5] = ["t.me", "youtu.be", "bit.ly", "www.example.com/news", "twitter.com/i/status"];

pub struct View {
    /// Each with its roles, which count for nothing if `span_weight` is zero.
    pub words: Vec<(Word, RoleTargets)>,
    pub verdict: Option<Verdict>,
    pub may_be_neither: bool,
    pub leaning: Option<f32>,
    /// The words that have the verdict. Any others are ordinary text set around them.
    pub own: Range<usize>,
    pub span_weight: f32,
}

pub struct Viewer<'a> {
    recipe: &'a Recipe,
    ordinary: HashMap<Language, Vec<&'a [Word]>>,
    /// Every word with gold roles, by its language, roles and whether it has a capital.
    replacements: HashMap<(Language, [bool; Role::COUNT], bool), Vec<&'a Word>>,
}

impl<'a> Viewer<'a> {
    pub fn new(recipe: &'a Recipe, texts: impl Iterator<Item = (&'a Text, Language)>) -> Self {
        let mut viewer = Self { recipe, ordinary: HashMap::new(), replacements: HashMap::new() };
        for (text, language) in texts {
            if is_ordinary(recipe, text) {
                viewer.ordinary.entry(language).or_default().push(&text.words);
            }
            let gold = text.roles.iter().flatten().filter(|_| text.record.annotations.is_some());
            for (word, roles) in text.words.iter().zip(gold).filter(|(word, _)| word.is_letters()) {
                viewer.replacements.entry(replacement_key(language, word, roles)).or_default().push(word);
            }
        }
        viewer
    }

    /// The whole text, for its verdict and any spans.
    pub fn whole(&self, text: &Text, language: Language, random: &mut ChaCha8Rng) -> View {
        let mut view = self.plain(text, (self.recipe.design.tasks != Tasks::Spans).then_some(text.record.category));
        // Any part of an ordinary text is ordinary.
        if is_ordinary(self.recipe, text) {
            self.shorten(&mut view, text, random);
        }
        if random.random_bool(self.recipe.augment.add_link) {
            let host = LINK_HOSTS[random.random_range(0..LINK_HOSTS.len())];
            let link = text::words(&format!("https://{host}/{}", Alphanumeric.sample_string(random, 5)));
            let at = if random.random_bool(0.2) { 0 } else { view.words.len() };
            view.words.splice(at..at, link.into_iter().map(|word| (word, NO_ROLE)));
        }
        if random.random_bool(self.recipe.sources[text.source].surround) {
            self.surround(&mut view, language, random);
        }
        self.vary_case(view, random)
    }

    /// A further view for spans alone: a part of a text need not have the verdict of the whole.
    pub fn spans_only(&self, text: &Text, language: Language, random: &mut ChaCha8Rng) -> View {
        let mut view = self.plain(text, None);
        self.shorten(&mut view, text, random);
        for (word, roles) in &mut view.words {
            if word.is_letters() && random.random_bool(self.recipe.augment.replace_word) {
                let options = self.replacements.get(&replacement_key(language, word, roles));
                *word = options.and_then(|options| options.choose(random).copied()).unwrap_or(word).clone();
            }
        }
        self.vary_case(view, random)
    }

    pub fn plain(&self, text: &Text, verdict: Option<Verdict>) -> View {
        let roles = text.roles.iter().flatten().copied().chain(std::iter::repeat(NO_ROLE));
        let span_weight = if text.roles.is_some() { self.recipe.sources[text.source].span_weight } else { 0.0 };
        let words = text.words.iter().cloned().zip(roles).collect();
        let (may_be_neither, leaning) = (text.record.may_be_neither, text.leaning);
        View { words, verdict, may_be_neither, leaning, own: 0..usize::MAX, span_weight }
    }

    /// May keep only a few sentences of a view that is still the whole `text`.
    fn shorten(&self, view: &mut View, text: &Text, random: &mut ChaCha8Rng) {
        if random.random_bool(self.recipe.augment.sentences) {
            let sentences = text::sentences(&text.words);
            let first = random.random_range(0..sentences.len());
            let last = (first + random.random_range(0..4)).min(sentences.len() - 1);
            view.words = view.words.drain(sentences[first].start..sentences[last].end).collect();
        }
    }

    /// Sets the text among ordinary sentences, as a paragraph is in a long message, keeping to about one window.
    fn surround(&self, view: &mut View, language: Language, random: &mut ChaCha8Rng) {
        let Some(ordinary) = self.ordinary.get(&language) else { return };
        let room = (self.recipe.window * 2 / 3).saturating_sub(view.words.len());
        let wanted = random.random_range(room / 4..=room);
        let mut filler: Vec<Word> = Vec::new();
        while filler.len() < wanted {
            filler.extend(ordinary[random.random_range(0..ordinary.len())].iter().take(wanted - filler.len()).cloned());
        }
        let breaks: Vec<usize> = text::sentences(&filler).iter().map(|sentence| sentence.end).chain([0]).collect();
        let at = breaks[random.random_range(0..breaks.len())];
        let mut words: Vec<_> = filler.into_iter().map(|word| (word, NO_ROLE)).collect();
        view.own = at..at + view.words.len();
        words.splice(at..at, view.words.drain(..));
        view.words = words;
    }

    fn vary_case(&self, mut view: View, random: &mut ChaCha8Rng) -> View {
        if random.random_bool(self.recipe.augment.lower_case) {
            view.words.iter_mut().for_each(|(word, _)| word.text = word.text.to_lowercase());
        }
        view
    }
}

fn is_ordinary(recipe: &Recipe, text: &Text) -> bool {
    text.record.category == Verdict::Neither && recipe.sources[text.source].surround == 0.0
}

fn replacement_key(language: Language, word: &Word, roles: &RoleTargets) -> (Language, [bool; Role::COUNT], bool) {
    (language, roles.map(|target| target > 0.5), word.text.starts_with(char::is_uppercase))
}
