//! The words of the files view.

use super::Phrase;
use crate::batch::{ImportError, MAX_COLUMNS, MAX_FILE_BYTES, Skipped};

pub const TITLE: Phrase = Phrase("Read a whole chat or spreadsheet", "Lee un chat o una hoja de cálculo enteros");
pub const FORMATS: Phrase = Phrase(
    "A Telegram or WhatsApp export, a spreadsheet (CSV, TSV, xlsx), JSON or plain text. The file stays on this device.",
    "Un chat exportado de Telegram o WhatsApp, una hoja de cálculo (CSV, TSV, xlsx), JSON o texto. El archivo no sale de este dispositivo.",
);
pub const CHOOSE: Phrase = Phrase("Choose a file", "Elegir un archivo");
pub const OR_DROP: Phrase = Phrase("or drop one on this page", "o suéltalo en esta página");
pub const OPENING: Phrase = Phrase("Opening the file…", "Abriendo el archivo…");
pub const TALLY: Phrase = Phrase("Messages read: {} of {}", "Mensajes leídos: {} de {}");
pub const CANCEL: Phrase = Phrase("Cancel", "Cancelar");
pub const RESUME: Phrase = Phrase("Read the rest", "Leer el resto");
pub const FAILED: Phrase = Phrase(
    "Reading stopped, for lack of memory or of a connection. The results so far are kept.",
    "La lectura se ha detenido por falta de memoria o de conexión. Se conservan los resultados obtenidos.",
);
pub const WHICH_COLUMN: Phrase = Phrase("Which column holds the messages?", "¿Qué columna contiene los mensajes?");
pub const DAY_FIRST: Phrase = Phrase("01/02 is 1 February", "01/02 es el 1 de febrero");
pub const MONTH_FIRST: Phrase = Phrase("01/02 is 2 January", "01/02 es el 2 de enero");
pub const SENDERS: Phrase = Phrase("Include senders' names and numbers", "Incluir nombres y números de los remitentes");
pub const LINES: Phrase = Phrase("Read each line as a message", "Leer cada línea como un mensaje");
pub const SEARCH: Phrase = Phrase("Search", "Buscar");
pub const SHOW: Phrase = Phrase("Show", "Mostrar");
pub const ALL: Phrase = Phrase("All messages", "Todos los mensajes");
pub const ORDER: Phrase = Phrase("Order", "Orden");
pub const FILE_ORDER: Phrase = Phrase("As in the file", "Como en el archivo");
pub const NEWEST: Phrase = Phrase("Newest first", "Más recientes primero");
pub const MOST_CONSPIRACY: Phrase = Phrase("Likeliest conspiracy story", "Relato conspirativo más probable");
pub const MOST_CRITICAL: Phrase = Phrase("Likeliest criticism", "Crítica más probable");
pub const RESULT: Phrase = Phrase("Framing", "Enfoque");
pub const MESSAGE: Phrase = Phrase("Message", "Mensaje");
pub const PREVIOUS: Phrase = Phrase("Previous", "Anterior");
pub const NEXT: Phrase = Phrase("Next", "Siguiente");
pub const MATCHING: Phrase = Phrase("messages: {}", "mensajes: {}");
pub const SAVE: Phrase = Phrase("Save as", "Guardar como");
pub const SPREADSHEET: Phrase = Phrase("Spreadsheet (CSV)", "Hoja de cálculo (CSV)");
pub const REPORT: Phrase = Phrase("Printable report", "Informe para imprimir");

pub fn skipped(reason: Skipped) -> Phrase {
    match reason {
        Skipped::NoText => Phrase("Entries skipped for having no text: {}", "Entradas omitidas por no tener texto: {}"),
        Skipped::Attachment => {
            Phrase("Attachments and deleted messages skipped: {}", "Adjuntos y mensajes eliminados omitidos: {}")
        }
        Skipped::Notice => Phrase("Service notices skipped: {}", "Avisos del sistema omitidos: {}"),
        Skipped::Heading => {
            Phrase("Rows skipped as a title or header: {}", "Filas omitidas por ser título o encabezado: {}")
        }
        Skipped::OtherSheet => Phrase("Other sheets not read: {}", "Otras hojas sin leer: {}"),
        Skipped::UnreadableDate => Phrase("Dates left out as unreadable: {}", "Fechas omitidas por ilegibles: {}"),
        Skipped::AmbiguousDate => Phrase(
            "Dates left out, as day or month could come first: {}",
            "Fechas omitidas porque no se sabe si va antes el día o el mes: {}",
        ),
    }
}

pub fn refusal(error: &ImportError) -> String {
    match error {
        ImportError::TooLarge => Phrase(
            "The file is over the limit of {} MB, packed or unpacked.",
            "El archivo supera el límite de {} MB, comprimido o no.",
        )
        .with(MAX_FILE_BYTES / 1_000_000),
        ImportError::NotText { line } => Phrase(
            "This is not a text file, or it is damaged or mixes encodings (see line {}).",
            "No es un archivo de texto, o está dañado o mezcla codificaciones (mira la línea {}).",
        )
        .with(line),
        ImportError::WrongKind => Phrase(
            "Plotline cannot read this kind of file. Use one of those listed above.",
            "Plotline no puede leer este tipo de archivo. Usa uno de los indicados arriba.",
        )
        .get()
        .into(),
        ImportError::Damaged(cause) => {
            Phrase("The zip or workbook is damaged ({}).", "El zip o el libro está dañado ({}).").with(cause)
        }
        ImportError::SeveralChats(count) => Phrase(
            "The zip has {} text files. Unpack it and choose the chat.",
            "El zip tiene {} archivos de texto. Descomprímelo y elige el chat.",
        )
        .with(count),
        ImportError::Json { line, .. } => Phrase(
            "The JSON is broken at line {}. If it is a chat, export it again.",
            "El JSON está mal formado en la línea {}. Si es un chat, expórtalo de nuevo.",
        )
        .with(line),
        ImportError::OpenQuote { line } => Phrase(
            "The quotation marks of a cell at line {} do not match.",
            "Las comillas de una celda de la línea {} no están emparejadas.",
        )
        .with(line),
        ImportError::ExtraCells { row } => Phrase(
            "Row {} has more cells than the header. Put quotation marks around a cell that holds the separator.",
            "La fila {} tiene más celdas que el encabezado. Pon entre comillas la celda que contenga el separador.",
        )
        .with(row),
        ImportError::TooWide => {
            Phrase("The file has more than {} columns.", "El archivo tiene más de {} columnas.").with(MAX_COLUMNS)
        }
        ImportError::TooLong { id, .. } => Phrase(
            "Message {} is over the limit of 100,000 characters.",
            "El mensaje {} supera el límite de 100 000 caracteres.",
        )
        .with(id),
        ImportError::Empty => {
            Phrase("The file has no message with any text.", "El archivo no tiene ningún mensaje con texto.")
                .get()
                .into()
        }
        ImportError::ChooseColumn(_) => WHICH_COLUMN.get().into(),
    }
}
