//! The interface's words, and the language that they are shown in.

pub mod about;
pub mod classroom;
pub mod files;
pub mod read;
pub mod shell;

use std::sync::LazyLock;

use leptos::prelude::*;

pub use crate::wording::{Phrase, role_meaning, role_name, verdict_meaning, verdict_name};

static SPANISH: LazyLock<ArcRwSignal<bool>> = LazyLock::new(|| ArcRwSignal::new(browser_prefers_spanish()));

fn browser_prefers_spanish() -> bool {
    let mut languages = window().navigator().languages().into_iter().filter_map(|language| language.as_string());
    let known = languages.find_map(|tag| match tag.split('-').next()? {
        "en" => Some(false),
        "es" => Some(true),
        _ => None,
    });
    known.unwrap_or(false)
}

pub fn is_spanish() -> bool {
    SPANISH.get()
}

/// `None` follows the browser.
pub fn set_spanish(choice: Option<bool>) {
    let spanish = choice.unwrap_or_else(browser_prefers_spanish);
    if SPANISH.get_untracked() != spanish {
        SPANISH.set(spanish);
    }
}

impl Phrase {
    pub fn get(self) -> &'static str {
        self.say(is_spanish())
    }

    /// Fills in its `{}`.
    pub fn with(self, value: impl ToString) -> String {
        self.get().replacen("{}", &value.to_string(), 1)
    }
}

/// A phrase for a view, which follows the language.
pub fn t(phrase: Phrase) -> impl Fn() -> &'static str + Copy + Send + Sync + 'static {
    move || phrase.get()
}

/// The model is never certain, so this stops at 99%.
pub fn likelihood(probability: f32) -> String {
    percent(probability.min(0.99).into())
}

pub fn percent(share: f64) -> String {
    Phrase("{}%", "{}\u{a0}%").with((100.0 * share).round() as u32)
}
