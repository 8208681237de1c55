//! A verdict in words, with its probabilities.

use leptos::prelude::*;

use super::highlighted::{Highlighted, Selection};
use super::phrases::{likelihood, read as say, t, verdict_meaning, verdict_name};
use crate::layout::Mark;
use crate::wording::{shown_name, tone};
use crate::{Analysis, Verdict};

/// The verdict and the highlighted message.
#[component]
pub fn ModelReading(analysis: Analysis, #[prop(optional)] selection: Selection) -> impl IntoView {
    let shown = analysis.shown();
    let Analysis { verdict, probabilities, text, spans, .. } = analysis;
    let (tone, name, meaning) = (tone(shown), shown_name(shown), shown.map_or(say::UNSURE_MEANING, verdict_meaning));
    let bar = move |class: Verdict| {
        let share = probabilities.of(class);
        view! {
            <li data-tone=class.name()>
                <span>{t(verdict_name(class))}</span>
                <span class="bar" style=("--share", share.to_string())></span>
                <span class="figure">{move || likelihood(share)}</span>
            </li>
        }
    };
    view! {
        <div class="verdict" data-tone=tone>
            <div>
                <p class="verdict-name">{t(name)}</p>
                <p class="quiet">{t(meaning)}</p>
            </div>
            {(verdict != Verdict::UnsupportedLanguage).then(|| view! { <ul class="probabilities">{Verdict::CLASSES.map(bar)}</ul> })}
        </div>
        <Highlighted text marks=spans.iter().map(Mark::from).collect() selection />
    }
}
