//! The names and meanings that the page and its reports share. They describe framing, never truth or the writer.

use crate::{Role, Verdict};

/// English, then Spanish.
#[derive(Clone, Copy)]
pub struct Phrase(pub &'static str, pub &'static str);

impl Phrase {
    pub fn say(self, spanish: bool) -> &'static str {
        if spanish { self.1 } else { self.0 }
    }
}

pub const FRAMING: Phrase = Phrase(
    "This is about how a message is framed, not whether it is true or who wrote it. Real conspiracies exist, criticism is healthy, and the model can be wrong.",
    "Esto trata de cómo se plantea un mensaje, no de si es cierto ni de quién lo escribió. Existen conspiraciones reales, criticar es sano y el modelo puede equivocarse.",
);
const UNSURE: Phrase = Phrase("Not sure", "Sin resultado claro");

/// The name of what a user is shown: a verdict, or `None` for an unsure result.
pub fn shown_name(shown: Option<Verdict>) -> Phrase {
    shown.map_or(UNSURE, verdict_name)
}

/// The `data-tone` by which the styles colour it.
pub fn tone(shown: Option<Verdict>) -> &'static str {
    shown.map_or("UNSURE", Verdict::name)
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
