//! Results for a person at a terminal.

use std::io::{self, Write};

use crate::{Analysis, Verdict};

const EXCERPT_CHARACTERS: usize = 100;

pub fn entry(output: &mut impl Write, analysis: &Analysis) -> io::Result<()> {
    let Analysis { id, text, verdict, unsure, probabilities, spans, .. } = analysis;
    let shares = Verdict::CLASSES
        .map(|class| format!("{} {:.0}%", class.name().to_lowercase(), 100.0 * probabilities.of(class)));
    let result = match verdict {
        Verdict::UnsupportedLanguage => format!("{}  Plotline reads English and Spanish", verdict.name()),
        _ => format!("{}  {}", if *unsure { "UNSURE" } else { verdict.name() }, shares.join(", ")),
    };
    let excerpt: String = text.trim().chars().take(EXCERPT_CHARACTERS).collect();
    let ellipsis = if excerpt.len() < text.trim().len() { "…" } else { "" };
    writeln!(output, "{}  {result}\n    {}{ellipsis}", harmless(id), harmless(&excerpt))?;
    for span in spans {
        writeln!(output, "    {:16} {}", span.role.name(), harmless(&span.text))?;
    }
    writeln!(output)
}

/// Puts text on one line, and keeps it from moving the cursor, sending escape codes or reversing the line.
pub fn harmless(text: &str) -> String {
    let defuse = |character: char| match character {
        _ if character.is_whitespace() => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        _ if character.is_control() => '\u{fffd}',
        _ => character,
    };
    text.chars().map(defuse).collect()
}
