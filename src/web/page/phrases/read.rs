//! The words of the first screen.

use super::Phrase;
use crate::Role;
pub use crate::wording::FRAMING;

pub const PROMPT: Phrase = Phrase("Conspiracy story, or plain criticism?", "¿Relato conspirativo o simple crítica?");
pub const PLACEHOLDER: Phrase =
    Phrase("Paste or type a message in English or Spanish", "Pega o escribe un mensaje en español o en inglés");
pub const EXAMPLES: Phrase = Phrase("Or try an invented example:", "O prueba un ejemplo inventado:");
pub const INTRODUCTION: Phrase = Phrase(
    "Plotline sorts a message into one of three kinds, and shows who is cast in which role",
    "Plotline clasifica un mensaje en uno de tres tipos y muestra qué papel se da a cada cual",
);
pub const READING: Phrase = Phrase("Reading…", "Leyendo…");
pub const WAITING: Phrase = Phrase("Waiting for the model…", "Esperando al modelo…");
pub const TOO_LONG: Phrase = Phrase(
    "This message is over the limit of 100,000 characters. Try it in parts.",
    "Este mensaje supera el límite de 100 000 caracteres. Prueba por partes.",
);
pub const RESULT: Phrase = Phrase("How this message is framed", "Cómo se plantea este mensaje");
pub const UNSURE_MEANING: Phrase = Phrase(
    "The model cannot tell how this message is framed. Read it and judge for yourself.",
    "El modelo no distingue cómo se plantea este mensaje. Léelo y juzga por tu cuenta.",
);
pub const RAN_ON_CPU: Phrase =
    Phrase("Read on this device's processor (CPU).", "Leído con el procesador (CPU) de este dispositivo.");
pub const RAN_ON_GPU: Phrase =
    Phrase("Read on this device's graphics chip (WebGPU).", "Leído con el chip gráfico (WebGPU) de este dispositivo.");
pub const KEEP: Phrase = Phrase("Keep to compare", "Guardar para comparar");
pub const KEPT: Phrase = Phrase("Kept: now edit the message", "Guardado: ahora edita el mensaje");
pub const DISCARD: Phrase = Phrase("Stop comparing", "Dejar de comparar");
pub const ROLES: Phrase = Phrase("Roles", "Papeles");
pub const CHOOSE_ROLE: Phrase = Phrase(
    "Choose a role to see it alone and learn what it means.",
    "Elige un papel para verlo por separado y saber qué significa.",
);
pub const NARRATIVE: Phrase = Phrase("The story as the message tells it", "La historia tal como la cuenta el mensaje");
pub const NOT_FOUND: Phrase = Phrase("none found", "no encontrado");
pub const MORE: Phrase = Phrase("and {} more", "y {} más");
pub const WHY: Phrase = Phrase("Why this verdict?", "¿Por qué este resultado?");
pub const WHY_METHOD: Phrase = Phrase(
    "The model read the message again without each part. This is how each one moved it towards or away from “{}”.",
    "El modelo ha releído el mensaje quitando cada parte. Así lo acerca o lo aleja cada una de «{}».",
);
pub const ONE_SENTENCE: Phrase = Phrase(
    "This message has a single part, so there is nothing to leave out. Change a word and see what happens.",
    "Este mensaje tiene una sola parte, así que no hay nada que quitar. Cambia una palabra y mira qué pasa.",
);
pub const TOWARDS: Phrase = Phrase("Towards", "Acerca");
pub const AWAY: Phrase = Phrase("Away", "Aleja");
pub const NO_PUSH: Phrase = Phrase("Little effect", "Apenas influye");

pub const NARRATIVE_PARTS: [(Role, Phrase); 6] = [
    (Role::Agent, Phrase("Who", "Quién")),
    (Role::Facilitator, Phrase("helped by", "con ayuda de")),
    (Role::Objective, Phrase("is said to want", "busca, se dice,")),
    (Role::NegativeEffect, Phrase("causing", "causando")),
    (Role::Victim, Phrase("to", "a")),
    (Role::Campaigner, Phrase("opposed by", "con la oposición de")),
];

/// A label, a language and a message. None is in the training data.
pub type Example = (Phrase, &'static str, &'static str);

pub const EXAMPLE_MESSAGES: [Example; 6] = [
    (
        Phrase("A plot?", "¿Un complot?"),
        "EN",
        "The blackout was no accident. The power companies planned it to push us all onto smart meters, and the newspapers are paid to keep quiet. Pensioners froze in their homes while the engineers who spoke out were silenced.",
    ),
    (
        Phrase("A complaint", "Una queja"),
        "EN",
        "The transport ministry has cut the night trains without asking anyone. Nurses on late shifts now wait two hours in the cold, and the passengers' association is right to protest.",
    ),
    (
        Phrase("A rebuttal", "Un desmentido"),
        "EN",
        "No, the new street lamps are not spying on anyone. That rumour has been checked, and they contain nothing but a bulb and a timer.",
    ),
    (
        Phrase("A plot?", "¿Un complot?"),
        "ES",
        "La sequía no es natural. Las grandes eléctricas vacían los pantanos en secreto para subir el precio de la luz, y la televisión lo tapa. Los pueblos se quedan sin agua y a los vecinos que lo denuncian los llaman locos.",
    ),
    (
        Phrase("A complaint", "Una queja"),
        "ES",
        "El ayuntamiento ha cerrado el centro de salud del barrio sin dar ninguna alternativa. Los mayores tienen que coger dos autobuses para ver al médico. Es una pésima decisión.",
    ),
    (
        Phrase("A recipe", "Una receta"),
        "ES",
        "El secreto de una buena tortilla es pochar las patatas a fuego lento y dejarlas reposar con el huevo diez minutos.",
    ),
];
