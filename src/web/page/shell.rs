//! The frame around every view: navigation, settings, and the state that views share.

use leptos::prelude::*;

use super::about::About;
use super::browser::remembered;
use super::classroom::{Classroom, Practise, Teach};
use super::files::{Files, Job, accept_drops};
use super::model::{Model, ModelStatus};
use super::phrases::{Phrase, is_spanish, set_spanish, shell as say, t};
use super::read::{Desk, Read};

/// Each view's place in the address, and its name.
const VIEWS: [(&str, Phrase); 5] = [
    ("#read", say::READ),
    ("#files", say::FILES),
    ("#practise", say::PRACTISE),
    ("#teach", say::TEACH),
    ("#about", say::ABOUT),
];

#[component]
pub fn Shell() -> impl IntoView {
    let model = Model::start();
    provide_context(model);
    provide_context(Desk::new(model));
    provide_context(Classroom::new());
    let job = Job::new();
    provide_context(job);
    accept_drops(job);

    let addressed = || {
        let hash = window().location().hash().unwrap_or_default();
        VIEWS.into_iter().find(|(place, _)| *place == hash).unwrap_or(VIEWS[0])
    };
    let current = RwSignal::new(addressed());
    window_event_listener(leptos::ev::hashchange, move |_| {
        current.set(addressed());
        window().scroll_to_with_x_and_y(0.0, 0.0);
    });
    Effect::new(move || document().set_title(&format!("Plotline · {}", current.get().1.get())));
    let link = move |(place, name): (&'static str, Phrase)| {
        view! { <a href=place aria-current=move || (current.get().0 == place).then_some("page")>{t(name)}</a> }
    };
    view! {
        <header class="masthead">
            <h1>"Plotline"</h1>
            <nav aria-label=t(say::VIEWS)>{VIEWS.map(link)}</nav>
            <Settings />
        </header>
        <main>
            <ModelStatus />
            {move || match current.get().0 {
                "#files" => Files().into_any(),
                "#practise" => Practise().into_any(),
                "#teach" => Teach().into_any(),
                "#about" => About().into_any(),
                _ => Read().into_any(),
            }}
        </main>
        <footer>{t(say::PROMISE)}</footer>
    }
}

/// Language and theme follow the browser until the visitor chooses.
#[component]
fn Settings() -> impl IntoView {
    let (spanish, dark) = (remembered::<Option<bool>>("spanish"), remembered::<Option<bool>>("dark"));
    let large = remembered::<bool>("large-type");
    let prefers_dark =
        || window().match_media("(prefers-color-scheme: dark)").ok().flatten().is_some_and(|query| query.matches());
    let is_dark = move || dark.get().unwrap_or_else(prefers_dark);
    let apply = move || {
        set_spanish(spanish.get());
        let root = document().document_element()?;
        root.set_attribute("lang", if is_spanish() { "es" } else { "en" }).ok()?;
        root.toggle_attribute_with_force("data-dark", is_dark()).ok()?;
        root.toggle_attribute_with_force("data-large", large.get()).ok()
    };
    Effect::new(move || _ = apply());
    view! {
        <div class="settings">
            <button lang=move || if is_spanish() { "en" } else { "es" } on:click=move |_| spanish.set(Some(!is_spanish()))>
                {t(say::OTHER_LANGUAGE)}
            </button>
            <button aria-pressed=move || large.get().to_string() on:click=move |_| large.set(!large.get())>{t(say::LARGE_TYPE)}</button>
            <button aria-pressed=move || is_dark().to_string() on:click=move |_| dark.set(Some(!is_dark()))>{t(say::DARK)}</button>
        </div>
    }
}
