//! The table of a file's results, a page at a time. Any row opens into the full view.

use leptos::prelude::*;

use super::Job;
use crate::listing::{Order, Query};
use crate::summary::SHOWN;
use crate::web::page::phrases::{Phrase, files as say, likelihood, t};
use crate::web::page::read::Findings;
use crate::wording::{shown_name, tone};
use crate::{Analysis, Verdict};

const ROWS_A_PAGE: usize = 25;
const EXCERPT_CHARACTERS: usize = 180;
const ORDERS: [(Order, Phrase); 4] = [
    (Order::File, say::FILE_ORDER),
    (Order::Newest, say::NEWEST),
    (Order::Likeliest(Verdict::Conspiracy), say::MOST_CONSPIRACY),
    (Order::Likeliest(Verdict::Critical), say::MOST_CRITICAL),
];

#[component]
pub fn Results() -> impl IntoView {
    let job: Job = expect_context();
    let (query, page, open) = (RwSignal::new(Query::default()), RwSignal::new(0), RwSignal::new(None));
    let selected = Memo::new(move |_| {
        job.done.track();
        query.read().select(&job.rows.read_value())
    });
    let change = move |edit: &dyn Fn(&mut Query)| {
        edit(&mut query.write());
        page.set(0);
    };
    let chosen = |event| event_target_value(&event).parse::<usize>().ok();
    let pages = move || selected.read().len().div_ceil(ROWS_A_PAGE).max(1);
    let visible =
        move || selected.read().iter().copied().skip(page.get() * ROWS_A_PAGE).take(ROWS_A_PAGE).collect::<Vec<_>>();
    let row = move |index: usize| {
        let rows = job.rows.read_value();
        let row = rows.get(index)?;
        let analysis = row.reading.as_ref()?.present(&row.message);
        Some(view! { <Row analysis index open /> })
    };
    let options = |names: Vec<Phrase>| {
        (0..).zip(names).map(|(index, name)| view! { <option value=index>{t(name)}</option> }).collect_view()
    };
    view! {
        <section class="card results" aria-label=t(say::MESSAGE)>
            <div class="filters">
                <label class="field">{t(say::SEARCH)}
                    <input type="search" autocomplete="off" spellcheck="false" on:input=move |event| change(&|query| query.search = event_target_value(&event)) />
                </label>
                <label class="field">{t(say::SHOW)}
                    <select on:change=move |event| { let shown = chosen(event).map(|index| SHOWN[index]); change(&|query| query.shown = shown) }>
                        <option value="">{t(say::ALL)}</option>
                        {options(SHOWN.map(shown_name).into())}
                    </select>
                </label>
                <label class="field">{t(say::ORDER)}
                    <select on:change=move |event| { let order = ORDERS[chosen(event).unwrap_or(0)].0; change(&|query| query.order = order) }>
                        {options(ORDERS.map(|(_, name)| name).into())}
                    </select>
                </label>
            </div>
            <table>
                <thead><tr><th scope="col">{t(say::RESULT)}</th><th scope="col">{t(say::MESSAGE)}</th></tr></thead>
                <tbody><For each=visible key=|index| *index children=row /></tbody>
            </table>
            <div class="toolbar">
                <button disabled=move || page.get() == 0 on:click=move |_| *page.write() -= 1>{t(say::PREVIOUS)}</button>
                <button disabled=move || { page.get() + 1 >= pages() } on:click=move |_| *page.write() += 1>{t(say::NEXT)}</button>
                <span class="quiet">{move || format!("{} / {} · {}", page.get() + 1, pages(), say::MATCHING.with(selected.read().len()))}</span>
            </div>
        </section>
    }
}

#[component]
fn Row(analysis: Analysis, index: usize, open: RwSignal<Option<usize>>) -> impl IntoView {
    let is_open = Memo::new(move |_| open.get() == Some(index));
    let (shown, text) = (analysis.shown(), &analysis.text);
    let probability =
        shown.filter(|shown| Verdict::CLASSES.contains(shown)).map(|shown| analysis.probabilities.of(shown));
    let excerpt: String =
        text.chars().take(EXCERPT_CHARACTERS).chain(text.chars().nth(EXCERPT_CHARACTERS).map(|_| '…')).collect();
    let source = Vec::from_iter(
        [format!("#{}", analysis.id)].into_iter().chain(analysis.date.clone()).chain(analysis.sender.clone()),
    )
    .join(" · ");
    view! {
        <tr data-tone=tone(shown)>
            <td><strong>{t(shown_name(shown))}</strong> " " <span class="quiet">{move || probability.map(likelihood)}</span></td>
            <td translate="no">
                <button aria-expanded=move || is_open.get().to_string() on:click=move |_| open.set((!is_open.get()).then_some(index))>{excerpt}</button>
                <small class="quiet">{source}</small>
            </td>
        </tr>
        {move || is_open.get().then(|| view! { <tr><td colspan="2"><div class="card"><Findings analysis=analysis.clone() /></div></td></tr> })}
    }
}
