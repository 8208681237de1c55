//! Every word of the interface, in English and Spanish. The wording describes framing, never truth or the writer.

pub mod about;
pub mod classroom;
pub mod read;
pub mod shell;

use std::sync::LazyLock;

use leptos::prelude::*;

use crate::{Role, Verdict};

/// English, then Spanish.
#[derive(Clone, Copy)]
pub struct Phrase(pub &'static str, pub &'static str);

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
        if is_spanish() { self.1 } else { self.0 }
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

pub fn percent(share: f64) -> String {
    Phrase("{}%", "{}\u{a0}%").with((100.0 * share).round() as u32)
}

pub fn verdict_name(verdict: Verdict) -> Phrase {
    match verdict {
        Verdict::Conspiracy => Phrase("Conspiracy story", "Relato conspirativo"),
        Verdict::Critical => Phrase("Criticism", "Crítica"),
        Verdict::Neither => Phrase("Neither", "Ninguno de los dos"),
        Verdict::UnsupportedLanguage => Phrase("Another language", "Otro idioma"),
    }
}

pub fn verdict_meaning(verdict: Verdict) -> Phrase {
    match verdict {
        Verdict::Conspiracy => Phrase(
            "It presents events as the hidden plan of a powerful group.",
            "Presenta los hechos como el plan oculto de un grupo poderoso.",
        ),
        Verdict::Critical => Phrase(
            "It opposes a decision or a common view, and alleges no plot.",
            "Se opone a una decisión o a una idea extendida, sin hablar de complots.",
        ),
        Verdict::Neither => Phrase(
            "It reads as news, a question, a rebuttal or everyday talk.",
            "Parece una noticia, una pregunta, un desmentido o charla cotidiana.",
        ),
        Verdict::UnsupportedLanguage => {
            Phrase("Plotline reads only English and Spanish.", "Plotline solo lee inglés y español.")
        }
    }
}

pub fn role_name(role: Role) -> Phrase {
    match role {
        Role::Agent => Phrase("Agent", "Agente"),
        Role::Facilitator => Phrase("Facilitator", "Facilitador"),
        Role::Victim => Phrase("Victim", "Víctima"),
        Role::Campaigner => Phrase("Campaigner", "Activista"),
        Role::Objective => Phrase("Objective", "Objetivo"),
        Role::NegativeEffect => Phrase("Harm", "Daño"),
    }
}

pub fn role_meaning(role: Role) -> Phrase {
    match role {
        Role::Agent => Phrase("Those whom the message holds responsible.", "A quienes el mensaje hace responsables."),
        Role::Facilitator => Phrase(
            "Those said to help the agents, such as media or officials.",
            "Quienes, según el mensaje, ayudan a los agentes, como medios o autoridades.",
        ),
        Role::Victim => Phrase("Those said to suffer.", "Quienes, según el mensaje, salen perjudicados."),
        Role::Campaigner => {
            Phrase("Those shown as resisting or speaking out.", "Quienes aparecen resistiendo o alzando la voz.")
        }
        Role::Objective => Phrase("What the agents are said to want.", "Lo que se dice que buscan los agentes."),
        Role::NegativeEffect => Phrase("The damage said to follow.", "El perjuicio que se dice que causan."),
    }
}
