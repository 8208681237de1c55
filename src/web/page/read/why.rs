//! Which sentences pushed towards the verdict, and which away. It is worked out only when asked for.

use leptos::prelude::*;

use crate::web::page::model::Model;
use crate::web::page::phrases::{read as say, t, verdict_name};
use crate::{Explanation, Influence};

/// A change in log-odds smaller than this is within the model's rounding.
const NOTICEABLE: f32 = 0.15;

#[component]
pub fn Why(text: String) -> impl IntoView {
    let model: Model = expect_context();
    let text = StoredValue::new(text);
    let asked = RwSignal::new(false);
    let is_due = Memo::new(move |_| asked.get() && model.is_ready());
    let explanation = LocalResource::new(move || {
        let text = is_due.get().then(|| text.get_value());
        async move { model.explain(&text?).await }
    });
    let answer = move || match explanation.get().flatten() {
        None => view! { <p class="quiet">{t(say::READING)}</p> }.into_any(),
        Some(Explanation { parts, .. }) if parts.is_empty() => view! { <p>{t(say::ONE_SENTENCE)}</p> }.into_any(),
        Some(Explanation { verdict, parts }) => {
            let characters: Vec<char> = text.read_value().chars().collect();
            let strongest = parts.iter().map(|part| part.push.abs()).fold(1.0, f32::max);
            let row = |Influence { start, end, push }| {
                let (direction, label) = match push {
                    _ if push > NOTICEABLE => ("towards", say::TOWARDS),
                    _ if push < -NOTICEABLE => ("away", say::AWAY),
                    _ => ("none", say::NO_PUSH),
                };
                view! {
                    <li data-push=direction>
                        <span class="small">{t(label)}<span class="bar" style=("--share", (push.abs() / strongest).to_string())></span></span>
                        <span translate="no">{String::from_iter(&characters[start..end])}</span>
                    </li>
                }
            };
            view! {
                <p class="quiet">{move || say::WHY_METHOD.with(verdict_name(verdict).get())}</p>
                <ol class="influences" data-tone=verdict.name()>{parts.into_iter().map(row).collect_view()}</ol>
            }
            .into_any()
        }
    };
    view! {
        <details on:toggle=move |_| asked.set(true)>
            <summary>{t(say::WHY)}</summary>
            {answer}
        </details>
    }
}
