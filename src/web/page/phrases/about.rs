//! The words of "How it works and where it fails".

use super::Phrase;

pub const TITLE: Phrase = Phrase("How it works and where it fails", "Cómo funciona y dónde falla");
pub const ACCURACY: Phrase = Phrase("How often it is right", "Cuánto acierta");
pub const TABLE_METHOD: Phrase = Phrase(
    "Each row is a group of test messages that the model never learned from, with their number. The columns show its likeliest verdict. The invented messages, on topics kept out of training, were written and labelled by a language model, and are easier than real ones.",
    "Cada fila es un grupo de mensajes de prueba con los que el modelo nunca aprendió, con su número. Las columnas muestran su resultado más probable. Los mensajes inventados, de temas excluidos del entrenamiento, los escribió y etiquetó un modelo de lenguaje, y son más fáciles que los reales.",
);
pub const MCC: Phrase = Phrase(
    "On the COVID posts, its verdicts have a Matthews correlation of {} in English and {} in Spanish, where 1 is perfect and 0 is guessing.",
    "En los mensajes sobre la COVID, sus resultados tienen una correlación de Matthews de {} en inglés y {} en español, donde 1 es perfecto y 0 es azar.",
);
pub const SPAN_F1: Phrase = Phrase(
    "Its highlights score {} and {} out of 1 (span-F1), so expect about half of them to differ from a trained person's.",
    "Sus marcas obtienen {} y {} sobre 1 (F1 de fragmentos): cuenta con que cerca de la mitad difieran de las de una persona formada.",
);
pub const FAILS: Phrase = Phrase("Where it fails", "Dónde falla");
pub const OFFLINE: Phrase = Phrase("Private, and with no network", "Privado y sin red");
pub const PRIVACY: Phrase = Phrase(
    "Your text is analysed on this device and is never sent anywhere. It is stored only if you add it to an exercise set. After one visit over https, the page works with no connection and can be installed.",
    "Tu texto se analiza en este dispositivo y nunca se envía a ningún sitio. Solo se guarda si lo añades a una colección de ejercicios. Tras una visita por https, la página funciona sin conexión y se puede instalar.",
);
pub const SINGLE_FILE: Phrase = Phrase(
    "For a classroom with no internet, all of Plotline fits in one file. Copy it to a USB stick and open it with a double click.",
    "Para un aula sin internet, todo Plotline cabe en un archivo. Cópialo a una memoria USB y ábrelo con doble clic.",
);
pub const DOWNLOAD: Phrase = Phrase("Download Plotline as one file", "Descargar Plotline en un archivo");
pub const SPEED: Phrase = Phrase("Speed", "Velocidad");
pub const MEASURE: Phrase = Phrase("Measure this device", "Medir este dispositivo");
pub const CPU_TIME: Phrase =
    Phrase("A typical message takes {} ms on the processor.", "Un mensaje típico tarda {} ms en el procesador.");
pub const GPU_TIME: Phrase = Phrase("It takes {} ms on the graphics chip.", "Tarda {} ms en el chip gráfico.");
pub const NO_GPU: Phrase = Phrase(
    "This browser offers no graphics chip that Plotline can use.",
    "Este navegador no ofrece un chip gráfico que Plotline pueda usar.",
);
pub const CREDIT: Phrase = Phrase("Credit", "Créditos");

pub const HOW: [Phrase; 2] = [
    Phrase(
        "A small language model reads the message once and does two jobs: it weighs the three verdicts, and it marks the words that play each of six roles. When no verdict is likely enough, it says that it is not sure.",
        "Un pequeño modelo de lenguaje lee el mensaje una vez y hace dos tareas: sopesa los tres resultados y marca las palabras que cumplen cada uno de seis papeles. Si ningún resultado es lo bastante probable, dice que no lo tiene claro.",
    ),
    Phrase(
        "It learned from Telegram posts about COVID-19 that people labelled, from ordinary texts, and from invented messages on other topics. It knows no facts: a true account of a real cover-up is framed as a conspiracy story too.",
        "Aprendió de mensajes de Telegram sobre la COVID-19 etiquetados por personas, de textos corrientes y de mensajes inventados sobre otros temas. No conoce los hechos: el relato cierto de un encubrimiento real también se plantea como relato conspirativo.",
    ),
];

pub const FAILURES: [Phrase; 4] = [
    Phrase(
        "It sometimes calls criticism a conspiracy story. That is its worst mistake, so never use it to label, rank or moderate people.",
        "A veces toma una crítica por un relato conspirativo. Es su peor error, así que nunca lo uses para etiquetar, clasificar o moderar a personas.",
    ),
    Phrase(
        "Irony, jokes, fiction and quotations can be read as if the writer meant them.",
        "Puede leer la ironía, los chistes, la ficción y las citas como si fueran en serio.",
    ),
    Phrase(
        "Neutral news about COVID-19 rules or vaccines can be taken for criticism, because critical channels shared so much of it.",
        "Puede tomar por crítica una noticia neutra sobre vacunas o normas de la COVID-19, porque los canales críticos compartían muchas.",
    ),
    Phrase(
        "Very short messages, hints and coded words give it little to go on. It sees no pictures and opens no links.",
        "Los mensajes muy breves, las insinuaciones y las palabras en clave le dan pocas pistas. No ve imágenes ni abre enlaces.",
    ),
];

pub const CREDITS: [Phrase; 3] = [
    Phrase(
        "Labelled posts: the PAN 2024 Oppositional Thinking Analysis corpus, by Korenčić, Chulvi, Bonet Casals, Taulé, Rosso and Rangel and their annotators (CC BY-SA 4.0).",
        "Mensajes etiquetados: el corpus Oppositional Thinking Analysis de PAN 2024, de Korenčić, Chulvi, Bonet Casals, Taulé, Rosso y Rangel y su equipo de anotación (CC BY-SA 4.0).",
    ),
    Phrase(
        "Ordinary texts: TICO-19, XQuAD, the Spanish Fake News Corpus (its genuine news), COWS-L2H, UD English EWT, Constraint 2021 and XLM-T.",
        "Textos corrientes: TICO-19, XQuAD, el Spanish Fake News Corpus (sus noticias auténticas), COWS-L2H, UD English EWT, Constraint 2021 y XLM-T.",
    ),
    Phrase(
        "Starting point: paraphrase-multilingual-MiniLM-L12-v2 by Sentence Transformers (Apache 2.0), with help from XLM-RoBERTa (MIT). Plotline's model is CC BY-SA 4.0, and its code is MIT.",
        "Punto de partida: paraphrase-multilingual-MiniLM-L12-v2, de Sentence Transformers (Apache 2.0), con ayuda de XLM-RoBERTa (MIT). El modelo de Plotline es CC BY-SA 4.0 y su código, MIT.",
    ),
];

pub const COLUMNS: [Phrase; 4] = [
    Phrase("Messages", "Mensajes"),
    Phrase("Conspiracy", "Conspirativo"),
    Phrase("Criticism", "Crítica"),
    Phrase("Neither", "Ninguno"),
];

/// A label, a file in `models/scores.json`, and a kind in that file.
pub const ROWS: [(Phrase, &str, &str); 9] = [
    (
        Phrase("COVID conspiracy posts, English", "Mensajes conspirativos sobre la COVID, inglés"),
        "test_en.json",
        "CONSPIRACY",
    ),
    (
        Phrase("COVID conspiracy posts, Spanish", "Mensajes conspirativos sobre la COVID, español"),
        "test_es.json",
        "CONSPIRACY",
    ),
    (Phrase("COVID criticism, English", "Críticas sobre la COVID, inglés"), "test_en.json", "CRITICAL"),
    (Phrase("COVID criticism, Spanish", "Críticas sobre la COVID, español"), "test_es.json", "CRITICAL"),
    (Phrase("Ordinary texts", "Textos corrientes"), "test.jsonl", "NEITHER"),
    (Phrase("Invented conspiracy stories", "Relatos conspirativos inventados"), "held-out-topics.jsonl", "conspiracy"),
    (Phrase("Invented criticism", "Críticas inventadas"), "held-out-topics.jsonl", "criticism"),
    (Phrase("Invented rebuttals", "Desmentidos inventados"), "held-out-topics.jsonl", "debunk"),
    (
        Phrase("Invented reports about a theory", "Textos inventados que hablan de una teoría"),
        "held-out-topics.jsonl",
        "report",
    ),
];

pub fn decimal(value: f64) -> String {
    format!("{value:.2}").replace('.', Phrase(".", ",").get())
}
