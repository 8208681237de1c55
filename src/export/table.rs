//! Results for a person at a terminal.

use std::io::{self, Write};

use crate::layout::{Mark, pieces};
use crate::wording::tone;
use crate::{Analysis, Role, Verdict};

pub fn entry(output: &mut impl Write, analysis: &Analysis, colour: bool) -> io::Result<()> {
    let Analysis { id, text, verdict, probabilities, spans, date, sender, .. } = analysis;
    let paint = |text: &str, role: Option<Role>| match role.filter(|_| colour) {
        Some(role) => format!("\u{1b}[4;{}m{}\u{1b}[0m", [31, 33, 34, 32, 36, 35][role as usize], harmless(text)),
        None => harmless(text),
    };
    let shares = Verdict::CLASSES
        .map(|class| format!("{} {:.0}%", class.name().to_lowercase(), 100.0 * probabilities.of(class)));
    let detail = if *verdict == Verdict::UnsupportedLanguage {
        "Plotline reads English and Spanish".into()
    } else {
        shares.join(", ")
    };
    let source: Vec<String> = [id].into_iter().chain(date).chain(sender).map(|part| harmless(part)).collect();
    let pieces = pieces(text, &Vec::from_iter(spans.iter().map(Mark::from)));
    let text: String =
        pieces.iter().map(|piece| paint(&piece.text, piece.marks.first().map(|(mark, _)| mark.role))).collect();
    writeln!(output, "{}  {}  {detail}\n    {}", source.join("  "), tone(analysis.shown()), text.trim())?;
    for span in spans {
        writeln!(output, "    {:16} {}", span.role.name(), paint(&span.text, Some(span.role)))?;
    }
    writeln!(output)
}

/// Puts text on one line, and keeps it from moving the cursor, sending escape codes or reversing the line.
pub fn harmless(text: &str) -> String {
    let defuse = |character: char| match character {
        _ if character.is_whitespace() => Some(' '),
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => None,
        _ if character.is_control() => Some('\u{fffd}'),
        _ => Some(character),
    };
    text.chars().filter_map(defuse).collect()
}
