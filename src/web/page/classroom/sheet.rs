//! A set on paper: the worksheet, or its key.

use leptos::prelude::*;

use crate::exercise::{Exercise, ExerciseSet};
use crate::web::page::highlighted::Highlighted;
use crate::web::page::phrases::{classroom as say, role_meaning, role_name, t, verdict_name};
use crate::{Role, Verdict};

#[derive(Clone, Copy, PartialEq)]
pub enum Printing {
    Worksheet,
    Key,
}

#[component]
pub fn Sheet(set: ExerciseSet, what: Printing) -> impl IntoView {
    let is_key = what == Printing::Key;
    let entry = move |Exercise { text, verdict, spans, question }| {
        let option = move |option: Verdict| {
            view! { <span>{if is_key && option == verdict { "☒ " } else { "☐ " }} {t(verdict_name(option))}</span> }
        };
        view! {
            <li>
                <Highlighted text marks=if is_key { spans } else { Vec::new() } />
                <p class="boxes">{Verdict::CLASSES.map(option)}</p>
                // A question for discussion often gives the verdict away.
                {is_key.then(|| view! { <p>{question}</p> })}
            </li>
        }
    };
    let meaning = |role: Role| view! { <li><strong>{t(role_name(role))} ". "</strong>{t(role_meaning(role))}</li> };
    view! {
        <section class="sheet" class:worksheet=!is_key>
            <h2>{t(if is_key { say::KEY } else { say::WORKSHEET })} {(!set.title.trim().is_empty()).then(|| format!(": {}", set.title))}</h2>
            {(!is_key).then(|| view! { <p>{t(say::WORKSHEET_TASK)}</p><ul class="small">{Role::ALL.map(meaning)}</ul> })}
            <ol>{set.exercises.into_iter().map(entry).collect_view()}</ol>
        </section>
    }
}
