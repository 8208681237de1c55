//! The words around every view.

use super::Phrase;

pub const VIEWS: Phrase = Phrase("Views", "Secciones");
pub const READ: Phrase = Phrase("Read", "Leer");
pub const FILES: Phrase = Phrase("Files", "Archivos");
pub const PRACTISE: Phrase = Phrase("Practise", "Practicar");
pub const TEACH: Phrase = Phrase("Teach", "Enseñar");
pub const ABOUT: Phrase = Phrase("How it works", "Cómo funciona");
pub const OTHER_LANGUAGE: Phrase = Phrase("Español", "English");
pub const LARGE_TYPE: Phrase = Phrase("Large type", "Letra grande");
pub const DARK: Phrase = Phrase("Dark", "Oscuro");
pub const PROMISE: Phrase = Phrase(
    "Plotline runs on your own device. Nothing that you type or open is sent anywhere.",
    "Plotline funciona en tu propio dispositivo. Nada de lo que escribes o abres se envía a ningún sitio.",
);
pub const LOADING: Phrase =
    Phrase("Getting the model ready. You can start typing.", "Preparando el modelo. Ya puedes escribir.");
pub const NOT_LOADED: Phrase = Phrase(
    "The model could not be loaded. Check your connection. Your text is still here.",
    "No se ha podido cargar el modelo. Revisa la conexión. Tu texto sigue aquí.",
);
pub const STOPPED: Phrase = Phrase(
    "The model stopped, perhaps for lack of memory. Your text is still here.",
    "El modelo se ha detenido, quizá por falta de memoria. Tu texto sigue aquí.",
);
pub const RETRY: Phrase = Phrase("Try again", "Reintentar");
