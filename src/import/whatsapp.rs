//! WhatsApp's exported chat, from Android or iOS, on an English or Spanish phone.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Entries, Skipped};

const DIRECTION_MARKS: [char; 5] = ['\u{200e}', '\u{200f}', '\u{202a}', '\u{202c}', '\u{feff}'];

/// The stamp that opens an entry. Either group is the date.
static STAMP: LazyLock<Regex> = LazyLock::new(|| {
    let (marks, space) = ("[\u{200e}\u{200f}\u{feff}]*", "[ \u{a0}\u{202f}]");
    let date = r"(\d{1,4}[/.-]\d{1,2}[/.-]\d{1,4})";
    let half_of_day = format!(r"[AaPp]\.?{space}?[Mm]\.?|del?(?: la)? (?:mañana|tarde|noche|madrugada|mediodía)");
    let time = format!(r"\d{{1,2}}[:.]\d\d(?:[:.]\d\d)?(?:{space}?(?:{half_of_day}))?");
    // Text copied from WhatsApp Web has the time first.
    let moment = format!(r"(?:{date}[,.]?{space}+{time}|{time},{space}{date})");
    Regex::new(&format!(r"^{marks}\[?{marks}{moment}(?:\]|{space}[-–]){space}?")).expect("a valid pattern")
});

/// What stands in place of a message. A caption follows it on Android, and comes before it on iOS.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    let kinds = [
        "<[^<>]*(omitted|omitid[oa])>",
        "<(attached|adjunto): [^<>]*>",
        r".* \((file attached|archivo adjunto)\)",
        "(image|video|v[ií]deo|audio|sticker|gif|document|contact card|imagen|documento|tarjeta de contacto) (omitted|omitid[oa])",
        r"(this message was deleted|you deleted this message|se eliminó este mensaje|eliminaste este mensaje|este mensaje fue eliminado)\.?",
        "null",
    ];
    Regex::new(&format!("(?i)^(?:{})$", kinds.join("|"))).expect("a valid pattern")
});

const EDIT_NOTES: [&str; 3] = ["<This message was edited>", "<Se editó este mensaje.>", "<Se editó este mensaje>"];
const ENCRYPTION_NOTICES: [&str; 2] =
    ["Messages and calls are end-to-end encrypted", "Los mensajes y las llamadas están cifrados"];

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

/// A title may stand above the chat.
pub fn opens(text: &str) -> bool {
    let stamped: Vec<bool> =
        lines(text).filter(|line| !line.trim().is_empty()).take(6).map(|line| STAMP.is_match(line)).collect();
    stamped.first() == Some(&true) || stamped.iter().filter(|&&stamped| stamped).count() > 1
}

pub fn read(text: &str) -> Entries {
    let mut entries = Entries::default();
    let mut open: Option<(&str, String)> = None;
    for line in lines(text) {
        let stamp = STAMP
            .captures(line)
            .and_then(|stamp| Some((stamp.get(1).or(stamp.get(2))?.as_str(), line[stamp.get(0)?.end()..].into())));
        match (stamp, &mut open) {
            (Some(next), _) => open.replace(next).into_iter().for_each(|(date, entry)| add(&mut entries, date, &entry)),
            (None, Some((_, entry))) => entry.extend(["\n", line]),
            (None, None) => entries.skip(Skipped::Heading, usize::from(!line.trim().is_empty())),
        }
    }
    open.into_iter().for_each(|(date, entry)| add(&mut entries, date, &entry));
    entries
}

fn add(entries: &mut Entries, date: &str, entry: &str) {
    // A notice has no sender, though it may quote a group's name with a colon in it.
    let is_sender = |name: &str| !name.contains('\n') && name.matches(['"', '“', '”']).count().is_multiple_of(2);
    let colon = entry
        .match_indices(':')
        .map(|(at, _)| at)
        .find(|&at| entry[at + 1..].chars().next().is_none_or(char::is_whitespace));
    let Some((sender, body)) =
        colon.map(|at| (&entry[..at], entry[at + 1..].trim())).filter(|(name, _)| is_sender(name))
    else {
        return entries.skip(Skipped::Notice, 1);
    };
    let body = EDIT_NOTES.iter().find_map(|note| body.strip_suffix(note)).unwrap_or(body);
    let caption = caption(body);
    let text = caption.unwrap_or(plain(body));
    // iOS gives notices a sender, and opens them with a direction mark.
    let is_notice = caption.is_none() && body.starts_with('\u{200e}')
        || ENCRYPTION_NOTICES.iter().any(|notice| text.starts_with(notice));
    match caption {
        Some("") => entries.skip(Skipped::Attachment, 1),
        _ if is_notice => entries.skip(Skipped::Notice, 1),
        _ => entries.add(None, text, date, plain(sender)),
    }
}

/// `None` if the message is no attachment.
fn caption(body: &str) -> Option<&str> {
    let (first_line, rest) = body.split_once('\n').unwrap_or((body, ""));
    if PLACEHOLDER.is_match(plain(first_line)) {
        return Some(plain(rest));
    }
    let (before, placeholder) = plain(body).rsplit_once('\u{200e}').filter(|(_, after)| PLACEHOLDER.is_match(after))?;
    // A document has its file name there instead.
    let is_document = placeholder.starts_with("document") || before.contains(" • ");
    Some(if is_document { "" } else { plain(before) })
}

fn plain(text: &str) -> &str {
    text.trim_matches(|character: char| character.is_whitespace() || DIRECTION_MARKS.contains(&character))
}
