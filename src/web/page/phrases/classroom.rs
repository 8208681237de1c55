//! The words of the classroom views.

use super::Phrase;
use crate::exercise::{MAX_EXERCISES, SetError};

pub const INVENTED: Phrase = Phrase(
    "These messages and their answer key were written by a language model. None describes real events.",
    "Estos mensajes y sus soluciones los escribió un modelo de lenguaje. Ninguno describe hechos reales.",
);
pub const UNTITLED: Phrase = Phrase("Untitled set", "Colección sin título");
pub const USE_BUILT_IN: Phrase = Phrase("Back to the invented examples", "Volver a los ejemplos inventados");
pub const OPEN: Phrase = Phrase("Open a saved set", "Abrir una colección");
pub const EXERCISES: Phrase = Phrase("Exercises", "Ejercicios");
pub const EXERCISE: Phrase = Phrase("Exercise {}", "Ejercicio {}");
pub const DONE: Phrase = Phrase(", done", ", hecho");
pub const WORDS: Phrase = Phrase("The words of the message", "Las palabras del mensaje");
pub const MARK_ROLES: Phrase =
    Phrase("Choose a role, then mark its words above", "Elige un papel y marca arriba sus palabras");
pub const HOW_TO_MARK: Phrase = Phrase(
    "Tap words, drag across them, or use the arrow keys and Space.",
    "Toca las palabras, arrastra sobre ellas o usa las flechas y Espacio.",
);
pub const REMOVE: Phrase = Phrase("Remove", "Quitar");
pub const WHICH_VERDICT: Phrase = Phrase("How is the message framed?", "¿Cómo se plantea el mensaje?");
pub const CHECK: Phrase = Phrase("Check", "Comprobar");
pub const NEXT: Phrase = Phrase("Next exercise", "Siguiente ejercicio");
pub const CHANGE_ANSWER: Phrase = Phrase("Change my answer", "Cambiar mi respuesta");
pub const AGREES: Phrase = Phrase(
    "Your verdict matches the key. Now compare the roles.",
    "Tu resultado coincide con las soluciones. Ahora compara los papeles.",
);
pub const DIFFERS: Phrase = Phrase(
    "Your verdict differs from the key. Which words decide it?",
    "Tu resultado no coincide con las soluciones. ¿Qué palabras lo deciden?",
);
pub const YOUR_ANSWER: Phrase = Phrase("Your answer", "Tu respuesta");
pub const KEY: Phrase = Phrase("Answer key", "Soluciones");
pub const MODEL_READING: Phrase = Phrase("The model (it can be wrong)", "El modelo (puede fallar)");
pub const DISCUSS: Phrase = Phrase("To discuss:", "Para debatir:");
pub const STORED: Phrase = Phrase(
    "Your answers and sets are kept in this browser only.",
    "Tus respuestas y colecciones se guardan solo en este navegador.",
);
pub const ERASE: Phrase = Phrase("Erase answers and sets", "Borrar respuestas y colecciones");
pub const ERASED: Phrase = Phrase("Erased from this browser.", "Borradas de este navegador.");
pub const UNDO: Phrase = Phrase("Undo", "Deshacer");
pub const LESSON: Phrase = Phrase("A 45-minute lesson plan", "Una clase de 45 minutos");
pub const YOUR_SET: Phrase = Phrase("Your own set of exercises", "Tu propia colección de ejercicios");
pub const TITLE: Phrase = Phrase("Title", "Título");
pub const NEW_MESSAGE: Phrase = Phrase("A message to add", "Un mensaje para añadir");
pub const ADD: Phrase = Phrase("Add to the set", "Añadir a la colección");
pub const ADD_STORES: Phrase =
    Phrase("Adding a message saves it in this browser.", "Al añadir un mensaje, se guarda en este navegador.");
pub const MESSAGE_TOO_LONG: Phrase =
    Phrase("An exercise can have up to {} characters.", "Un ejercicio puede tener hasta {} caracteres.");
pub const ADD_BUILT_IN: Phrase = Phrase("Add the invented examples", "Añadir los ejemplos inventados");
pub const CORRECT: Phrase = Phrase(
    "The key of a new message starts as the model's suggestion. Correct it.",
    "La solución de un mensaje nuevo parte de lo que sugiere el modelo. Corrígela.",
);
pub const QUESTION: Phrase = Phrase("A question to discuss", "Una pregunta para debatir");
pub const REMOVE_EXERCISE: Phrase = Phrase("Remove this exercise", "Quitar este ejercicio");
pub const PASSED_OVER: Phrase = Phrase(
    "Already in your set with another key, and left as they were: {}. Remove them first to take the other version.",
    "Ya estaban en tu colección con otra solución y se han dejado igual: {}. Quítalos antes si prefieres la otra versión.",
);
pub const SAVE: Phrase = Phrase("Save as a file", "Guardar como archivo");
pub const PRACTISE_SET: Phrase = Phrase("Practise this set", "Practicar esta colección");
pub const PRINT_WORKSHEET: Phrase = Phrase("Print worksheet", "Imprimir ficha");
pub const PRINT_KEY: Phrase = Phrase("Print key", "Imprimir soluciones");
pub const WORKSHEET: Phrase = Phrase("Worksheet", "Ficha");
pub const WORKSHEET_TASK: Phrase = Phrase(
    "Tick how each message is framed. Underline the roles that you find, and write their names beneath.",
    "Marca cómo se plantea cada mensaje. Subraya los papeles que encuentres y escribe debajo su nombre.",
);

pub fn set_error(error: &SetError) -> String {
    match error {
        SetError::Foreign => Phrase(
            "That file is not a Plotline exercise set.",
            "Ese archivo no es una colección de ejercicios de Plotline.",
        )
        .get()
        .into(),
        SetError::Damaged(line) => {
            Phrase("That set is damaged near line {}.", "Esa colección está dañada cerca de la línea {}.").with(line)
        }
        SetError::Newer => {
            Phrase("That set needs a newer Plotline.", "Esa colección necesita un Plotline más reciente.").get().into()
        }
        SetError::TooLarge => Phrase(
            "A set can have up to {} exercises and 5 MB.",
            "Una colección puede tener hasta {} ejercicios y 5 MB.",
        )
        .with(MAX_EXERCISES),
        SetError::Exercise(number) => Phrase(
            "Exercise {} of that set has no text, too much, or a role outside it.",
            "El ejercicio {} de esa colección no tiene texto, tiene demasiado o marca un papel fuera de él.",
        )
        .with(number),
    }
}
