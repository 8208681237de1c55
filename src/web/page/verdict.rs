//! A verdict in words, with its probabilities.

use leptos::prelude::*;

use super::highlighted::{Highlighted, Selection};
use super::phrases::{percent, read as say, t, verdict_meaning, verdict_name};
use crate::layout::Mark;
use crate::{Analysis, Verdict};

/// The verdict and the highlighted message.
#[component]
pub fn ModelReading(analysis: Analysis, #[prop(optional)] selection: Selection) -> impl IntoView {
    let Analysis { verdict, unsure, probabilities, text, spans, .. } = analysis;
    let (tone, name, meaning) = match unsure {
        true => ("UNSURE", say::UNSURE, say::UNSURE_MEANING),
        false => (verdict.name(), verdict_name(verdict), verdict_meaning(verdict)),
    };
    let bar = move |class: Verdict| {
        let share = probabilities.of(class);
        view! {
            <li data-tone=class.name()>
                <span>{t(verdict_name(class))}</span>
                <span class="bar" style=("--share", share.to_string())></span>
                <span class="figure">{move || percent(share.into())}</span>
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
