//! CSV that Excel opens as UTF-8, and in which no message can become a formula.

use std::io::{self, Write};

use super::harmless;
use crate::{Analysis, Role, Verdict};

pub fn header(output: &mut impl Write, spanish: bool) -> io::Result<()> {
    let fixed =
        ["\u{feff}id", "date", "sender", "text", "language", "verdict", "unsure", "conspiracy", "critical", "neither"];
    let names = fixed.into_iter().chain(Role::ALL.map(Role::name)).chain(["model"]);
    line(output, names.map(str::to_lowercase), spanish)
}

pub fn row(output: &mut impl Write, analysis: &Analysis, spanish: bool) -> io::Result<()> {
    let Analysis { id, text, language, verdict, unsure, probabilities, spans, model, date, sender } = analysis;
    let given = [id, date.as_deref().unwrap_or_default(), sender.as_deref().unwrap_or_default(), text].map(cell);
    let found = [language.code().into(), verdict.name().into(), unsure.to_string()];
    let decimal = |class| format!("{:.4}", probabilities.of(class)).replace('.', if spanish { "," } else { "." });
    let named = |role| {
        cell(&spans.iter().filter(|span| span.role == role).map(|span| &*span.text).collect::<Vec<_>>().join(" | "))
    };
    let cells = given.into_iter().chain(found).chain(Verdict::CLASSES.map(decimal)).chain(Role::ALL.map(named));
    line(output, cells.chain([cell(model)]), spanish)
}

fn line(output: &mut impl Write, cells: impl Iterator<Item = String>, spanish: bool) -> io::Result<()> {
    write!(output, "{}\r\n", cells.collect::<Vec<_>>().join(if spanish { ";" } else { "," }))
}

/// A spreadsheet that expects the other separator ignores our quotation marks, and starts a cell after each `,`, `;` or
/// line break in the text. So a formula's opening sign is guarded in all those places.
fn cell(text: &str) -> String {
    let mut cell = String::from('"');
    let mut could_open_cell = true;
    for character in text.lines().map(harmless).collect::<Vec<_>>().join("\n").chars() {
        match character {
            '=' | '+' | '-' | '@' if could_open_cell => cell.push('\''),
            '"' => cell.push('"'),
            _ => {}
        }
        cell.push(character);
        could_open_cell = matches!(character, ',' | ';' | '\n') || could_open_cell && matches!(character, ' ' | '"');
    }
    cell + "\""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_quoted_and_never_formulas() {
        for (text, expected) in [
            ("a,\"b\"\r\nc", "\"a,\"\"b\"\"\nc\""),
            ("@\u{2068}Ana\u{2069}", "\"'@Ana\""),
            ("=1+1", "\"'=1+1\""),
            ("\t@SUM(A1)", "\" '@SUM(A1)\""),
            ("a-b;=1\n+2", "\"a-b;'=1\n'+2\""),
        ] {
            assert_eq!(cell(text), expected);
        }
    }
}
